import pickle

import numpy as np
import pytest
from scipy import stats

from rstyle import Gamma, binomial, gaussian, inverse_gaussian, names, poisson
from rstyle.numerics.families import FAMILIES, resolve_family
from rstyle.numerics.links import LINKS

MU = np.array([0.01, 0.3, 0.5, 0.97])


@pytest.mark.parametrize("name", LINKS)
def test_a_link_has_its_inverse_and_slope(name):
    family = gaussian(name)
    eta = family.linkfun(MU)
    step = 1e-6 * np.maximum(np.abs(eta), 0.01)
    assert family.linkinv(eta) == pytest.approx(MU)
    assert family.mu_eta(eta) == pytest.approx((family.linkinv(eta + step) - family.linkinv(eta - step)) / (2 * step))


@pytest.mark.parametrize("name", ["logit", "probit", "cauchit", "cloglog"])
def test_probabilities_stay_inside_their_range(name):
    eta = np.array([-1e20, -800, 800, 1e20])
    assert binomial(name).validmu(binomial(name).linkinv(eta))
    assert (binomial(name).mu_eta(eta) > 0).all()


@pytest.mark.parametrize("name", FAMILIES)
def test_the_deviance_has_the_slope_that_the_variance_implies(name):
    family, y = resolve_family(name), MU[::-1]
    slope = (family.dev_resids(y, MU + 1e-8, 3.0) - family.dev_resids(y, MU - 1e-8, 3.0)) / 2e-8
    assert slope == pytest.approx(-6 * (y - MU) / family.variance(MU), rel=1e-5)


def test_aic_is_the_likelihood():
    y, ones = np.array([1.0, 2, 4, 3]), np.ones(4)
    assert poisson().aic(y, ones, MU, ones, 0) == pytest.approx(-2 * stats.poisson.logpmf(y, MU).sum())
    assert binomial().aic(y / 4, ones, MU, 4 * ones, 0) == pytest.approx(-2 * stats.binom.logpmf(y, 4, MU).sum())
    assert Gamma().aic(y, ones, MU, ones, 2) == pytest.approx(2 - 2 * stats.gamma.logpdf(y, 2, scale=MU / 2).sum())


def test_ways_to_name_a_family():
    assert resolve_family(binomial) == resolve_family("binom") == pickle.loads(pickle.dumps(binomial("logit")))
    assert resolve_family("inverse_gaussian") == resolve_family("inverse.gaussian") == inverse_gaussian()
    assert "dev.resids" in names(poisson())
    assert poisson()["mu.eta"](0.0) == 1
    with pytest.raises(ValueError, match="did you mean 'binomial'"):
        resolve_family("binomal")
    with pytest.raises(ValueError, match="did you mean 'probit'"):
        binomial("probitt")

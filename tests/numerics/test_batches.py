"""Models fitted together give what each gives by itself."""

import itertools
import warnings

import numpy as np
import pytest

from rstyle import binomial, gaussian, poisson
from rstyle.numerics.batches import fit_subsets
from rstyle.numerics.irls import GlmProblem, irls


@pytest.mark.parametrize("rows", [40, 9000])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("family", [binomial(), binomial("cloglog"), poisson(), binomial("probit"), gaussian()])
def test_every_subset_has_its_own_rank_and_deviance(rows, intercept, family):
    rng = np.random.default_rng(rows)
    x = rng.normal(size=(rows, 4))
    x[:, 3] = x[:, 0] - x[:, 1]
    y = (rng.logistic(size=rows) < x[:, 0]) if family.family == "binomial" else 1 + rng.poisson(np.exp(x[:, 0] / 2))
    problem = GlmProblem(family, y.astype(float), rng.integers(0, 3, rows).astype(float), rng.random(rows) / 5)
    masks = [np.array(mask) for mask in itertools.product([False, True], repeat=4)]
    with warnings.catch_warnings(action="ignore"):
        alone = [irls(x[:, mask], intercept, problem) for mask in masks]
        together = list(fit_subsets(x, intercept, problem, masks))
    np.testing.assert_allclose(together, [(each.step.rank, each.deviance) for each in alone], rtol=1e-10)


def test_separation_is_warned_of():
    x = np.arange(20.0)[:, None]
    problem = GlmProblem(binomial(), (x[:, 0] > 9).astype(float), np.ones(20), np.zeros(20))
    with pytest.warns(UserWarning, match="numerically 0 or 1|did not converge"):
        (_, flat), (_, separated) = fit_subsets(x, True, problem, [np.array([False]), np.array([True])])
    assert flat == pytest.approx(40 * np.log(2))
    assert separated < 1e-6

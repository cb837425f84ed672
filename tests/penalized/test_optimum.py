"""Without a penalty a fit has one right answer, which collinear columns keep coordinate descent far from."""

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import lsq_linear

from rstyle import Gamma, Surv, bigGlm, binomial, coef, data, glmnet
from rstyle.penalized.fitting import deviances as objectives

ROWS = 400
FAMILIES = ["gaussian", "mgaussian", "binomial", "poisson", "multinomial", "cox", Gamma("log"), binomial("probit")]


def collinear(family, seed=0):
    """Columns that are all but the same, the well-conditioned basis that they are made from, and a response."""
    rng = np.random.default_rng(seed)
    basis = rng.normal(size=(ROWS, 4))
    mixing = np.array([[1, 1, 1, 0], [0, 1e-4, 0, 0], [0, 0, 3e-4, 0], [0, 0, 0, 1]])
    eta = basis @ [0.5, 0.6, -0.4, 0.3]
    noisy = eta[:, None] * [1, -1, 0] + rng.gumbel(size=(ROWS, 3))
    responses = {
        "gaussian": noisy[:, 0],
        "mgaussian": noisy[:, :2],
        "binomial": 1 * (noisy[:, 0] > noisy[:, 2]),
        "poisson": rng.poisson(np.exp(eta)),
        "multinomial": noisy.argmax(axis=1),
        "cox": Surv(rng.exponential(np.exp(-eta)), rng.random(ROWS) < 0.8),
        "Gamma": rng.gamma(3, np.exp(eta)),
    }
    return basis @ mixing, basis, responses[getattr(family, "family", family)]


def links(fit, x, **options):
    eta = np.asarray(fit.predict(x, **options)).reshape(ROWS, -1)
    return eta - eta.mean(axis=1, keepdims=True) if eta.shape[1] == 3 else eta


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: getattr(family, "link", family))
@pytest.mark.parametrize("form", ["plain", "sparse", "no intercept", "wide"])
def test_every_family_reaches_its_optimum(family, form, monkeypatch):
    x, basis, y = collinear(family)
    options = {"family": family, "weights": np.arange(ROWS) % 3, "intercept": form != "no intercept"}
    best = glmnet(basis, y, lambda_=0, thresh=1e-20, **options)
    if form == "wide":
        monkeypatch.setattr(objectives, "_MOST_GRAM_COLUMNS", 0)
    given = sparse.csc_array(x) if form in ("sparse", "wide") else x
    for fit in (glmnet(given, y, lambda_=0, **options), bigGlm(given, y, path=True, **options)):
        np.testing.assert_allclose(links(fit, x), links(best, basis), atol=2e-3)
        assert np.asarray(fit.dev_ratio) == pytest.approx(np.asarray(best.dev_ratio), abs=1e-6)


@pytest.mark.parametrize("family", ["gaussian", "poisson", "multinomial"])
def test_offsets_and_excluded_columns_are_kept(family):
    x, basis, y = collinear(family)
    offset = np.random.default_rng(1).normal(size=(ROWS, 3) if family == "multinomial" else ROWS) / 3
    options = {"family": family, "offset": offset, "exclude": [4]}
    fit, best = bigGlm(x, y, **options), bigGlm(basis, y, thresh=1e-20, **options)
    np.testing.assert_allclose(links(fit, x, newoffset=offset), links(best, basis, newoffset=offset), atol=1e-5)


@pytest.mark.parametrize("seed", range(12))
def test_limits_give_bounded_least_squares(seed):
    x, _, y = collinear("gaussian", seed)
    rng = np.random.default_rng(seed)
    lower, upper = -rng.choice([0, 500, np.inf], 4), rng.choice([300, 3000, np.inf], 4)
    best = lsq_linear(x - x.mean(axis=0), y - y.mean(), (lower, upper), method="bvls", tol=1e-15).x
    found = np.ravel(coef(bigGlm(x, y, lower_limits=lower, upper_limits=upper)))[1:]
    stop = np.ravel(coef(bigGlm(x, y, lower_limits=lower, upper_limits=upper, thresh=1e-7)))[1:]
    is_close = np.abs((stop - best) * x.std(axis=0)).max() <= 0.05 * np.abs(best * x.std(axis=0)).max()
    np.testing.assert_allclose(found, stop if is_close else best, rtol=1e-5, atol=1e-8)


def test_an_aliased_column_does_not_stand_in_the_way():
    x, basis, y = collinear("gaussian")
    x = np.column_stack([x, x[:, 0] + x[:, 3]])
    np.testing.assert_allclose(links(bigGlm(x, y), x), links(bigGlm(basis, y, thresh=1e-20), basis), atol=1e-6)


def test_rs_digits_stay_under_a_penalty_or_a_given_threshold():
    x, _, y = collinear("gaussian")
    for options in ({"lambda_": 0, "thresh": 1e-7}, {"lambda_": 0, "control": {"thresh": 1e-7}}, {"lambda_": [1, 0]}):
        assert np.abs(np.asarray(coef(glmnet(x, y, **options)))).max() < 10
    assert np.abs(np.asarray(coef(glmnet(x, y, lambda_=0, relax=True), gamma=0))).max() > 1000


@pytest.mark.parametrize(
    ("formula", "name", "family"),
    [
        ("mpg ~ .", "mtcars", "gaussian"),  # close enough
        ("am ~ wt + qsec + gear", "mtcars", "binomial"),  # separated, so without an optimum
        ("vs ~ factor(cyl) + wt", "mtcars", "binomial"),  # separated in one level
        ("Species ~ .", "iris", "multinomial"),
    ],
)
def test_rs_digits_stay_where_they_are_close_or_there_is_no_optimum(formula, name, family):
    fits = [glmnet(formula, data(name), family=family, lambda_=0, thresh=thresh) for thresh in (None, 1e-7)]
    assert repr(coef(fits[0])) == repr(coef(fits[1]))

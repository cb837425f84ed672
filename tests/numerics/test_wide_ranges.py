"""Every route through moments keeps its digits, whatever the scales, offsets and weights."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from rstyle import (
    Gamma,
    add1,
    coef,
    cv_glmnet,
    cv_regsubsets,
    drop1,
    glm,
    glmnet,
    lm,
    pcr,
    plsr,
    rank_predictors,
    regsubsets,
    step,
    summary,
    vif,
)
from rstyle.numerics.moments import fold_moments, moments_of
from tests.numerics.wide_ranges import FOLDS, FORMULA, KINDS, NAMES, Exact, floats, sample

pytestmark = pytest.mark.filterwarnings("ignore:attempting model selection")

SEEDS = [0]
# Few rows go through a QR decomposition or the stacked folds, and many through the moments, also in each partition.
COPIES = {"few rows": 1, "many rows": 150, "dask": 150}
DIGITS = 1e-9
# Residuals of 1e-7 of the response have only nine digits themselves.
SQUARES_DIGITS = 1e-7


@pytest.fixture(params=[(kind, seed, route) for kind in KINDS for seed in SEEDS for route in COPIES], ids=str)
def case(request):
    kind, seed, route = request.param
    made = sample(kind, seed, COPIES[route])
    return made.dask() if route == "dask" else made.frame, made.distinct


def close(got, expected, rtol=SQUARES_DIGITS):
    np.testing.assert_allclose(np.ravel(got), expected, rtol=rtol)


def best_subset(exact, size):
    return min(combinations(exact.all, size), key=exact.squared_error)


def folds_of(rows):
    return [(Exact(rows[rows.fold != k]), Exact(rows[rows.fold == k])) for k in range(1, FOLDS + 1)]


def test_lm_and_its_neighbours(case):
    data, rows = case
    exact = Exact(rows)
    # R's tolerance would set aside the columns that lie far from zero.
    fit, small = lm(FORMULA, data, weights="w", tol=0), lm("y ~ b", data, weights="w", tol=0)
    assert exact.slope_error(coef(fit)[1:], exact.slopes(exact.all)) < DIGITS
    close(vif(fit), exact.inflation(), DIGITS)
    close(drop1(fit)["RSS"], [exact.squared_error(kept) for kept in [(0, 1, 2), (1, 2), (0, 2), (0, 1)]])
    close(add1(small, "~ . + a + c")["RSS"], [exact.squared_error(kept) for kept in [(1,), (0, 1), (1, 2)]])
    chosen = step(small, FORMULA, direction="forward", k=0, trace=0)
    close(chosen.anova["Resid. Dev"].iloc[-1], exact.squared_error(exact.all))


def test_subsets(case):
    data, rows = case
    exact, folds = Exact(rows), folds_of(rows)
    fit = regsubsets(FORMULA, data, weights="w")
    assert exact.slope_error(coef(fit, 3)[1:], exact.slopes(exact.all)) < DIGITS
    close(summary(fit).rss, [exact.squared_error(best_subset(exact, size)) for size in (1, 2, 3)])
    errors = [sum(own.squared_error(best_subset(own, size), out) for own, out in folds) for size in (1, 2, 3)]
    close(cv_regsubsets(FORMULA, data, weights="w", foldid="fold").cvm, np.array(errors) / float(exact.weight))


def test_glmnet(case):
    data, rows = case
    exact = Exact(rows)
    spread = float(exact.scatter[3, 3] / exact.weight) ** 0.5
    options = {"data": data, "weights": "w", "alpha": 0, "thresh": 1e-28}
    ridge = glmnet(FORMULA, lambda_=0.25 * spread, **options)
    assert exact.slope_error(np.ravel(coef(ridge))[1:], exact.slopes(exact.all, 0.25)) < DIGITS
    error = sum(own.squared_error(exact.all, out) for own, out in folds_of(rows)) / float(exact.weight)
    # glmnet predicts from an intercept, which is itself rounded at the size of the offsets.
    rounding = 8 * np.finfo(float).eps * abs(np.ravel(coef(ridge))[0]) / error**0.5
    fit = cv_glmnet(FORMULA, lambda_=[spread, 0], foldid="fold", **options)
    close(np.ravel(fit.cvm)[-1], error, SQUARES_DIGITS + rounding)


@pytest.mark.parametrize("copies", [1, 150])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", SEEDS)
def test_ranking(kind, seed, copies):
    made = sample(kind, seed, copies)
    exact = Exact(made.distinct)
    table = rank_predictors(FORMULA, made.frame, weights="w").loc[NAMES]
    shares = [1 - exact.squared_error([j]) / float(exact.scatter[3, 3]) for j in exact.all]
    np.testing.assert_allclose(table["r.squared"], shares, atol=DIGITS)


@pytest.mark.parametrize("copies", [1, 150])
@pytest.mark.parametrize("seed", SEEDS)
def test_glm_with_working_weights_over_thirty_decades(seed, copies):
    rng = np.random.default_rng(seed)
    a = 10 ** rng.uniform(0, 15, 120)
    rows = pd.DataFrame({"a": a, "b": rng.uniform(size=120), "c": rng.uniform(size=120), "count": copies})
    rows["y"] = (5 + 2 * a + rows.b) * rng.gamma(400, 1 / 400, 120)
    data = rows.iloc[rng.permutation(np.repeat(np.arange(120), copies))].reset_index(drop=True)
    fit = glm(FORMULA, Gamma("identity"), data, epsilon=1e-13, maxit=50)
    # Under the identity link, the estimates are those of least squares with their own working weights.
    exact = Exact(rows.assign(w=np.asarray(fit.predict(rows)) ** -2))
    assert exact.slope_error(coef(fit)[1:], exact.slopes(exact.all)) < 1e-7
    close(vif(fit), exact.inflation())
    smaller = glm("y ~ a + c", Gamma("identity"), data, epsilon=1e-13, maxit=50)
    close(drop1(fit, "~ b")["Deviance"], [fit.deviance, smaller.deviance], DIGITS)


@pytest.mark.parametrize(("fitter", "method"), [(pcr, "svdpc"), (plsr, "kernelpls"), (plsr, "simpls")])
@pytest.mark.parametrize("copies", [1, 150])
@pytest.mark.parametrize("kind", ["scales", "offsets", "inverse squares", "sentinels"])
@pytest.mark.parametrize("seed", SEEDS)
def test_components(fitter, method, kind, seed, copies):
    made = sample(kind, seed, copies)
    rows, data = made.distinct.assign(w=1.0), made.frame
    segments = [np.flatnonzero(data.fold == k) + 1 for k in range(1, FOLDS + 1)]
    exact, fit = Exact(rows), fitter(FORMULA, data=data, method=method, validation="CV", segments=segments)
    for count in (1, 2, 3):
        assert exact.slope_error(coef(fit, count), exact.component_slopes(fitter.__name__, count)) < DIGITS
    press = sum(own.squared_error(exact.all, out) for own, out in folds_of(rows))
    # The predictions are rounded at the size of the offsets.
    rounding = 8 * np.finfo(float).eps * np.abs(floats(exact.mean) * [*floats(exact.slopes(exact.all)), 1]).sum()
    close(np.ravel(fit.validation["PRESS"])[-1], press, SQUARES_DIGITS + rounding / (press / len(data)) ** 0.5)


@pytest.mark.parametrize("fitter", [pcr, plsr])
@pytest.mark.parametrize(("rows", "columns"), [(40, 6), (6, 14)])
@pytest.mark.parametrize("seed", SEEDS)
def test_components_of_groups_of_columns_far_apart_in_size(fitter, rows, columns, seed):
    rng = np.random.default_rng(seed)
    sizes = rng.permutation([1e15, 1e15, 1.0, 1.0, *[1e-15] * (columns - 4)])
    x = rng.normal(size=(rows, columns))
    data = pd.DataFrame(x * sizes).add_prefix("x").assign(y=x.sum(axis=1) + rng.normal(size=rows))
    fit = fitter("y ~ .", data=data)
    exact = Exact(data.assign(w=1.0, count=1), list(data)[:-1])
    for count in range(1, fit.ncomp + 1):
        assert exact.slope_error(coef(fit, count), exact.component_slopes(fitter.__name__, count)) < DIGITS


@pytest.mark.parametrize("fitter", [pcr, plsr])
def test_components_beside_huge_columns_that_add_nothing(fitter):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(50, 4)), columns=[*NAMES, "y"]).assign(a=lambda d: d.a * 1e17)
    expected = coef(lm(FORMULA, data))[["b", "c"]]
    extra = data.assign(constant=1.7e18, twice=2 * data.a, rounding=1.7e30 + 2.0**48 * rng.integers(2, size=50))
    close(np.ravel(coef(fitter("y ~ .", data=extra)))[1:3], expected, DIGITS)


@pytest.mark.parametrize("fitter", [pcr, plsr])
def test_components_without_the_segment_of_the_outliers(fitter):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.normal(size=(400, 4)), columns=[*NAMES, "y"]).assign(w=1.0, count=1)
    rows.loc[:299, "a"] += 1e13
    first, second = Exact(rows[:300]), Exact(rows[300:])
    fit = fitter(FORMULA, data=rows, validation="CV", segments=[np.arange(1, 301), np.arange(301, 401)])
    press = first.squared_error(first.all, second) + second.squared_error(first.all, first)
    close(np.ravel(fit.validation["PRESS"])[-1], press, DIGITS)


def test_moments_notice_that_the_sampled_rows_were_outliers():
    rng = np.random.default_rng(0)
    x, weights = rng.normal(size=(80_001, 1)), np.ones(80_001)
    x[::10_000], weights[::10_000] = 1e9 / 3, 0.02
    mean = np.average(x[:, 0], weights=weights)
    close(moments_of(x, None, weights).scatter, weights @ (x[:, 0] - mean) ** 2, 1e-13)


def test_small_folds_notice_that_their_first_row_has_no_weight_to_speak_of():
    x, weights, folds = np.arange(20.0)[:, None], np.ones(20), np.arange(20) % 2 + 1
    x[:2], weights[:2] = 1e9, 1e-40
    close([part.scatter for part in fold_moments(x, None, weights, folds)], [240, 240], 1e-13)

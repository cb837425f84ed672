import copy
import pickle

import numpy as np
import pandas as pd
import pytest

from rstyle.components import MSEP, R2, pcr, plsr
from rstyle.datasets import data
from rstyle.rng import set_seed

both = pytest.mark.parametrize("fitter", [pcr, plsr])


def made(n, p, condition=1.0, noise=1.0):
    rng = np.random.default_rng(n + p)
    x = rng.standard_normal((n, p)) * np.geomspace(1, 1 / condition, p) @ np.linalg.qr(rng.standard_normal((p, p)))[0]
    return pd.DataFrame(x + 5).add_prefix("x").assign(y=x.sum(axis=1) + noise * rng.standard_normal(n))


def least_squares(table):
    x = np.column_stack([np.ones(len(table)), table.drop(columns="y")])
    return x @ np.linalg.lstsq(x, table["y"], rcond=1e-12)[0]


@both
@pytest.mark.parametrize(("n", "p", "condition"), [(40, 6, 1), (3000, 40, 1), (3000, 40, 1e7), (100, 400, 1e3)])
def test_all_components_give_least_squares(fitter, n, p, condition):
    table = made(n, p, condition)
    np.testing.assert_allclose(fitter("y ~ .", data=table).fitted()[:, 0, -1], least_squares(table), atol=1e-6)


@both
@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize(("n", "p", "segments"), [(50, 5, 50), (900, 8, 3), (30, 90, 7), (30, 25, 5)])
def test_cross_validation_equals_refitting(fitter, scale, n, p, segments):
    table = made(n, p, 100)
    set_seed(1)
    validation = fitter("y ~ .", 4, data=table, scale=scale, validation="CV", segments=segments).validation
    adjustment = 0
    for held in validation["segments"].values():
        predicted = fitter("y ~ .", 4, data=table, scale=scale, subset=-held).predict(table)
        np.testing.assert_allclose(validation["pred"][held - 1], predicted[held - 1], atol=1e-9)
        adjustment += len(held) / n * ((predicted - table["y"]) ** 2).mean(axis=0)
    np.testing.assert_allclose(validation["adj"], adjustment, rtol=1e-9)


@both
def test_components_beyond_the_rank_change_nothing(fitter):
    table = made(60, 3)
    table = table.assign(total=table["x0"] + table["x1"], same=1.0)
    fit = fitter("y ~ .", data=table, validation="LOO")
    np.testing.assert_allclose(fit.fitted()[:, 0, -1], least_squares(table), atol=1e-10)
    np.testing.assert_allclose(MSEP(fit).val[:, 0, 5], MSEP(fit).val[:, 0, 3])


@both
@pytest.mark.parametrize("p", [3, 40])
def test_a_predictor_that_is_constant_without_a_segment_drops_out_of_that_fit(fitter, p):
    table = made(30, p)
    options = {"ncomp": 2, "scale": True, "validation": "LOO"}
    rare = fitter("y ~ .", data=table.assign(rare=np.eye(30)[0]), **options)
    assert rare.validation["pred"][0] == pytest.approx(fitter("y ~ .", data=table, **options).validation["pred"][0])


@both
def test_a_predictor_far_from_zero_hides_no_small_one(fitter):
    table = made(60, 3)
    table = table.assign(x0=table["x0"].mul(1000).round(), x1=table["x1"] / 1000)
    far = fitter("y ~ .", data=table.assign(x0=table["x0"] + 1.7e12))
    np.testing.assert_allclose(far.fitted()[:, 0, -1], least_squares(table), atol=1e-5)


@both
def test_a_close_fit_keeps_the_digits_of_its_error(fitter):
    table = made(50, 4, noise=1e-8)
    expected = np.mean((table["y"] - least_squares(table)) ** 2)
    assert MSEP(fitter("y ~ .", data=table)).val["train", "y", "4 comps"] == pytest.approx(expected, rel=1e-4, abs=0)


def test_predictions_pair_with_a_vector_row_by_row():
    table = made(20, 3)
    predicted = pcr("y ~ .", data=table).predict(table, ncomp=2)
    expected = np.mean((np.ravel(predicted) - table["y"].to_numpy()) ** 2)
    for y in (table["y"], table["y"].to_numpy(), table[["y"]]):
        assert np.mean((predicted - y) ** 2) == np.mean((y - predicted) ** 2) == pytest.approx(expected)


def test_new_columns_are_matched_by_name():
    table = made(20, 3)
    fit = plsr("y ~ .", data=table)
    for newdata in (table[["x2", "x0", "x1"]], table.iloc[:, ::-1], table.to_numpy()[:, :3]):
        np.testing.assert_allclose(fit.predict(newdata), fit.fitted())


def test_results_copy_and_stand_apart_from_the_data():
    table = made(20, 3)
    fit = plsr("y ~ .", data=table, validation="LOO")
    expected = repr(plsr("y ~ .", data=table.copy()).residuals)
    table.iloc[:, :] = 0.0
    assert repr(fit.residuals) == expected
    for result in (fit, fit.summary(), MSEP(fit), fit.coef()):
        assert repr(pickle.loads(pickle.dumps(result))) == repr(copy.deepcopy(result)) == repr(result)
    assert all(fit[name] is not None for name in fit.keys())  # noqa: SIM118


def test_tables():
    fit = plsr("cbind(mpg, hp) ~ wt + qsec", data=data("mtcars"), validation="LOO")
    row = fit.tidy([1, 2]).set_index(["response", "term", "ncomp"]).loc["hp", "wt", 1]
    assert row["estimate"] == fit.coef(1)["wt", "hp", 0] == fit.coefficients.to_frame().loc["wt", "hp.1 comps"]
    assert MSEP(fit).tidy().iloc[-1].tolist() == ["hp", "adjCV", "2 comps", MSEP(fit).val[-1, -1, -1]]
    assert fit.formula() == "cbind(mpg, hp) ~ wt + qsec"
    assert "RMSEP of hp" in fit.summary().to_markdown()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda d: pcr("y ~ .", d), "data="),
        (lambda d: pcr("y ~ 1", data=d), "no predictors"),
        (lambda d: pcr("y ~ x0 + offset(x1)", data=d), "offset"),
        (lambda d: pcr("factor(y > 0) ~ x0", data=d), "factor"),
        (lambda d: pcr("y ~ .", data=d.assign(k=0.1), scale=True), "constant 'k'"),
        (lambda d: pcr("y ~ .", data=d, scale=[1, 2]), "scale has 2"),
        (lambda d: pcr("y ~ .", data=d, scale=[1, 0, 1]), "positive"),
        (lambda d: pcr("y ~ .", data=d, validation="CV", segments=21), "only 20 rows"),
        (lambda d: pcr("y ~ .", data=d, validation="CV", segments=[1, 2] * 10), "occurs 10 times"),
        (lambda d: pcr("y ~ .", data=d.iloc[:2], validation="LOO"), "too few rows"),
        (lambda d: pcr("y ~ .", data=d).predict(d, ncomp=0), "from 1 to 3"),
        (lambda d: pcr("y ~ .", data=d).predict(np.ones((2, 4))), "3 predictors"),
        (lambda d: MSEP(pcr("y ~ .", data=d), "CV"), "no cross-validation"),
        (lambda d: R2(pcr("y ~ .", data=d), "test"), "newdata"),
        (lambda d: MSEP(d), "pcr or plsr"),
    ],
)
def test_bad_input(call, words):
    with pytest.raises((ValueError, TypeError), match=words):
        call(made(20, 3))


def test_cross_validation_may_reduce_ncomp():
    with pytest.warns(UserWarning, match="reduced to 4"):
        assert pcr("y ~ .", 5, data=made(6, 8), validation="LOO").ncomp == 4

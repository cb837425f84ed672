import copy
import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose

from rstyle import coef, data, leaps, lm, predict, regsubsets, vcov
from tests.subsets.problems import chosen, regression

METHODS = ["exhaustive", "forward", "backward", "seqrep"]


@pytest.mark.parametrize("method", METHODS)
def test_forced_columns(method):
    x, y = regression(0)
    fit = regsubsets(x, y, force_in=["g", "b"], force_out=1, method=method, nvmax=None)
    assert fit.xnames == ["(Intercept)", *"bgcdefhia"]
    assert [len(columns) for columns in chosen(fit)] == [3, 4, 5, 6, 7, 8]
    assert all(columns[:2] == (1, 6) and 0 not in columns for columns in chosen(fit))
    assert_allclose(fit.summary().rss, [fit.refit(id).deviance for id in range(1, 7)])


@pytest.mark.filterwarnings("ignore:.*linear dependencies")
@pytest.mark.parametrize("method", METHODS)
def test_a_column_that_depends_on_forced_ones_is_never_chosen(method):
    x, y = regression(0, p=4)
    fit = regsubsets(np.column_stack([x, x[:, 0] / 3 + x[:, 1]]), y, force_in=[1, 2], method=method)
    assert chosen(fit)[-1] == (0, 1, 2, 3)


@pytest.mark.parametrize("method", METHODS)
def test_a_single_column(method):
    fit = regsubsets("mpg ~ wt", data("mtcars"), method=method)
    assert_allclose(coef(fit, 1), coef(lm("mpg ~ wt", data("mtcars"))))


def test_every_form_of_x_gives_the_same():
    x, y = regression(1)
    x = x.astype(np.float32)
    forms = [x, np.asfortranarray(x, float), pd.DataFrame(x), sp.csr_array(x), x.tolist()]
    for form in forms:
        assert_allclose(regsubsets(form, y).summary().rss, regsubsets(x.astype(float), y).summary().rss)
    assert_allclose(regsubsets(x, y, subset=-np.arange(1, 11)).sserr, regsubsets(x[10:], y[10:]).sserr)


def test_scales_of_the_columns_do_not_matter():
    x, y = regression(2)
    assert chosen(regsubsets(x * np.geomspace(1e-60, 1e60, 9), y * 1e-40)) == chosen(regsubsets(x, y))


def test_later_edits_change_nothing():
    x, y = regression(0)
    fit = regsubsets(x, y)
    before = predict(fit, id=3), fit.refit(3).fitted_values, fit.summary().rss
    x[:], y[:] = 0, 0
    for old, new in zip(before, (predict(fit, id=3), fit.refit(3).fitted_values, fit.summary().rss), strict=True):
        assert_allclose(old, new)


def test_results_pickle_and_copy():
    swiss = data("swiss")
    fit = regsubsets("Fertility ~ .", swiss, nbest=2)
    for result in (fit, fit.summary(), coef(fit, 2, vcov=True), leaps(swiss.iloc[:, 1:], swiss["Fertility"])):
        assert repr(pickle.loads(pickle.dumps(result))) == repr(copy.deepcopy(result)) == repr(result)
        assert "<table" in result.to_html()


def test_the_call_names_the_data():
    swiss = data("swiss")
    fit = regsubsets("Fertility ~ .", swiss, nvmax=3)
    assert str(fit).splitlines()[1] == "Call: regsubsets.formula(Fertility ~ ., data = swiss, nvmax = 3)"


def test_coefficients_carry_their_covariance():
    fit = regsubsets("mpg ~ .", data("mtcars"))
    assert_allclose(coef(fit, 3, vcov=True).vcov, vcov(lm("mpg ~ wt + qsec + am", data("mtcars"))))


def test_prediction_needs_only_the_chosen_values():
    cars = data("mtcars")
    fit = regsubsets("mpg ~ wt + qsec + am + drat + offset(hp / 100)", cars)
    table = predict(fit, cars.assign(drat=np.nan), id=[1, 4])
    assert_allclose(table[1], predict(lm("mpg ~ wt + offset(hp / 100)", cars)))
    assert table[4].isna().all()


def test_cp_measures_against_every_column():
    swiss = data("swiss")
    whole, forced = regsubsets("Fertility ~ .", swiss), regsubsets("Fertility ~ .", swiss, force_out="Examination")
    assert_allclose(forced.summary().cp, whole.summary().cp.iloc[:4])


def test_leaps_honours_df():
    x, y = regression(0, p=3)
    unexplained = 1 - leaps(x, y, method="r2", nbest=1).r2
    assert_allclose(leaps(x, y, method="adjr2", nbest=1, df=20).adjr2, 1 - unexplained * 19 / np.array([18, 17, 16]))


X, Y = regression(0, p=4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: regsubsets(X), "response y"),
        (lambda: regsubsets("mpg ~ .", data("mtcars"), data=data("mtcars")), "give it once"),
        (lambda: regsubsets("mpg ~ 1", data("mtcars")), "no column to choose"),
        (lambda: regsubsets(X, Y, force_in=[1, 2], force_out=[3, 4]), "no column to choose"),
        (lambda: regsubsets(X, Y, force_in=[1, 2], nvmax=2), "must be above 2"),
        (lambda: regsubsets(X, Y, force_out=9), "force_out"),
        (lambda: regsubsets(X, Y, nbest=0), "nbest"),
        (lambda: regsubsets(X, Y, nvmax=2.5), "nvmax"),
        (lambda: regsubsets(X, Y, method="forwrd"), "did you mean 'forward'"),
        (lambda: regsubsets(X, Y, nv_max=2), "did you mean 'nvmax'"),
        (lambda: regsubsets(X, np.full(60, 0.1)), "'y' is constant"),
        (lambda: regsubsets(X, Y, weights=np.zeros(60)), "weight"),
        (lambda: regsubsets(np.ones((60, 2)), Y), "nothing to choose"),
        (lambda: regsubsets(np.hstack([X, X]), Y, force_in=[1, 5]), "force_in holds 'e'"),
        (lambda: regsubsets(np.where(X > 2, np.nan, X), Y), "missing value in column"),
        (lambda: regsubsets(*regression(0, p=40), nbest=10**6, nvmax=None), "the most is 1,000,000"),
        (lambda: regsubsets(X, Y).coef(), "from 1 to 4"),
        (lambda: regsubsets(X, Y).coef(5), "last is 4"),
        (lambda: regsubsets(X, Y).predict(X, 0), "count from 1"),
        (lambda: regsubsets(X, Y).refit([1, 2]), "one id"),
        (lambda: leaps(*regression(0, p=32)), "strictly_compatible"),
        (lambda: leaps(X, Y, names=["a"]), "names must have 4"),
        (lambda: leaps("mpg ~ .", data("mtcars")), "regsubsets"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*linear dependencies")
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.parametrize(("rows", "scale"), [(60, 1e-200), (60, 1e200), (5000, 1e-200), (5000, 1e200)])
@pytest.mark.parametrize("method", METHODS)
def test_the_units_of_a_column_do_not_matter(method, rows, scale):
    x, y = regression(0, n=rows)
    units = np.where(np.arange(9) % 2, scale, 1.0)
    fit, expected = regsubsets(x * units, y, method=method, nvmax=9), regsubsets(x, y, method=method, nvmax=9)
    assert chosen(fit) == chosen(expected)
    assert_allclose(coef(fit, 9).iloc[1:] * units, coef(expected, 9).iloc[1:], 1e-9)
    with pytest.raises(ValueError, match="rescale"):
        regsubsets(x, y * scale, method=method)


def test_a_search_that_would_fill_the_memory_is_refused():
    with pytest.raises(ValueError, match="2 of 20,000 columns needs 10 GB"):
        regsubsets(*regression(0, n=5, p=20_000, correlation=0), nvmax=2, really_big=True)


@pytest.mark.parametrize(
    ("x", "names", "message"), [([[1, 2], [3]], None, "must be a matrix"), (np.eye(2), 3, "names must have 2")]
)
def test_leaps_names_the_bad_argument(x, names, message):
    with pytest.raises((ValueError, TypeError), match=message):
        leaps(x, [1, 2], names=names)


def test_a_pickled_search_refits_without_the_unused_columns():
    frame = data("airquality").assign(note="a secret")
    fit = regsubsets("Temp ~ Ozone + Wind", frame, weights="Day", subset="Month > 5")
    stored = pickle.dumps(fit)
    assert b"a secret" not in stored
    assert str(pickle.loads(stored).refit(1).summary()) == str(fit.refit(1).summary())


def test_predictions_from_a_bare_matrix_keep_their_rows_in_a_frame():
    cars = data("mtcars").reset_index(drop=True)
    x = cars.iloc[:, 1:].to_numpy()
    assigned = cars.assign(predicted=predict(regsubsets(x, cars["mpg"]), x, 1))
    assert_allclose(assigned["predicted"], lm("mpg ~ wt", cars).fitted_values)

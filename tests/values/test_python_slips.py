"""Natural lines of Python and numpy on R values are right, or are refused."""

import pickle

import numpy as np
import pandas as pd
import pytest

from rstyle import coef, data, lm, pcr, predict, r, regsubsets, rows

Y = np.array([1.0, 0.0, 1.0])


def column():
    return r.matrix(r.c(0.9, 0.2, 0.4))


@pytest.mark.parametrize(
    "line",
    [
        lambda p: np.where(p > 0.5, 1, 0) == Y,
        lambda p: np.where(p > 0.5, Y, -p),
        lambda p: (p > 0.5).astype(int) == Y,
        lambda p: np.logical_and(p > 0.3, Y > 0),
        lambda p: np.round(p) == Y,
        lambda p: p.round(1) - Y,
        lambda p: Y * np.log(p),
        lambda p: np.exp(p) - Y,
        lambda p: np.abs(p - Y) / (Y + 1),
        lambda p: (Y - p) * Y,
        lambda p: np.maximum(p, Y),
        lambda p: np.subtract(Y, p),
        lambda p: np.clip(p, 0.3, 0.8) - Y,
        lambda p: np.isclose(p, Y, atol=0.3),
    ],
)
def test_a_column_never_makes_a_square_table(line):
    assert np.asarray(line(column())).ravel().tolist() == line(np.array([0.9, 0.2, 0.4])).tolist()


def test_products_and_arrays_of_one_column_make_no_square_table_either():
    x, b = np.ones((3, 2)), r.matrix(r.c(1, 2))
    assert (x @ b - Y).tolist() == (np.dot(x, b) - Y).tolist() == [[2], [3], [2]]
    assert (np.where(column() > 0.5, "yes", "no") == np.array(["yes", "no", "yes"])).tolist() == [True, True, False]
    cars = data("mtcars")
    for fit in (pcr("mpg ~ wt + hp", data=cars), r.pcr("mpg ~ wt + hp", data=cars)):
        predicted = fit.predict(cars, ncomp=2)
        assert (np.where(predicted > 20, 1, 0) == cars["am"].to_numpy()).size == 32
        assert (np.log(predicted) - cars["mpg"].to_numpy()).size == 32


def test_numpy_positions_are_not_taken_for_the_numbers_of_subsets():
    bic = regsubsets("mpg ~ .", data("mtcars")).summary().bic
    for key in (np.argsort(bic)[:2], np.where(bic < -46)[0]):
        with pytest.raises(ValueError, match="iloc"):
            bic[key]


def test_a_pickle_of_some_text_lacks_the_rest():
    part = r.as_data_frame(pd.DataFrame({"id": ["kept", "secret"]})).r[1, :, r.keep_dims]
    assert b"secret" not in pickle.dumps(part)
    assert r.identical(pickle.loads(pickle.dumps(part)), part)


def test_a_sparse_model_matrix_keeps_its_names():
    assert r.colnames(r.model_matrix("~ wt", data("mtcars"), sparse=True)).tolist() == ["(Intercept)", "wt"]


def test_np_where_refuses_a_missing_condition():
    with pytest.raises(ValueError, match=r"r\.ifelse"):
        np.where(r.c(3, r.NA) > 2, 1, 0)


@pytest.mark.parametrize(
    ("key", "value"),
    [(np.s_[:], [7, 8]), (np.s_[:2], [[1, 2], [3, 4]]), (np.s_[:], Y[:, None]), (np.s_[:, 1], Y), (0, 5)],
)
def test_plain_brackets_assign_as_numpy_does(key, value):
    expected = np.arange(6.0).reshape(3, 2)
    m = r.as_matrix(expected)
    m[key] = expected[key] = value
    assert m.tolist() == expected.tolist()


def test_plain_brackets_neither_recycle_nor_lose_an_assignment():
    with pytest.raises(ValueError, match="broadcast"):
        r.c(1, 2, 3, 4)[:] = [7, 8]
    with pytest.raises(ValueError, match="read-only"):
        r.diag(2)[0][1] = 5


@pytest.mark.parametrize("find", [np.argmin, np.argmax, np.argsort, lambda v: v.argmax()])
def test_r_brackets_refuse_numpy_positions(find):
    v = r.c(2, 1, 3)
    with pytest.raises(ValueError, match="count from 0"):
        v.r[find(v)]


def test_argmin_of_an_r_value_means_its_own_place():
    cars = data("mtcars")
    fitted = predict(lm("mpg ~ wt", {name: cars[name].to_numpy() for name in cars}))
    assert list(rows(cars, np.argmin(fitted)).index) == ["Lincoln Continental"]
    assert len(coef(regsubsets("mpg ~ .", cars), np.argmin(r.c(3, 1, 2)))) == 3


@pytest.mark.parametrize(
    "find",
    [
        lambda: r.sample(r.seq(1, 3), 2),
        lambda: r.match(r.c("b", "a"), r.letters),
        lambda: r.max(r.which(r.c(True, True))),
        lambda: r.setdiff(r.seq(1, 3), r.sample(3, 1)),
    ],
)
def test_more_positions_are_marked(find):
    with pytest.raises((IndexError, TypeError)):
        np.arange(9)[find()]


def test_smaller_slips():
    assert 10 in r.factor(r.c(10, 20))
    with pytest.raises(TypeError, match="exclusive or"):
        r.length(Y) ^ 2
    frame = r.data_frame(a=Y, b=Y + 1)
    with pytest.raises(TypeError, match="to_pandas"):
        frame.mean()
    assert np.sum(frame) == 7

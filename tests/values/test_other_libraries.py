"""numpy, pandas, scipy, scikit-learn and matplotlib take R values, and give what they give for plain arrays."""

import copy
import math
import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import scipy.stats
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import accuracy_score, mean_squared_error, roc_auc_score
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.preprocessing import StandardScaler

from rstyle import r

NUMBERS = np.array([3.0, 1.5, 4.0, 1.0, 5.5, 9.0])
GROUPS = np.array(["b", "a", "b", "a", "a", "b"], dtype=object)
GRID = np.column_stack([NUMBERS**2, np.sqrt(NUMBERS)])


def frame():
    """Its labels are in another order than its rows, so that pairing by label would show."""
    return pd.DataFrame({"y": np.arange(6.0)}, index=[5, 3, 1, 0, 2, 4])


def assigned(v):
    d = frame()
    d["v"] = v
    d.loc[d["y"] > 2, "v"] = 0
    return d["v"]


def subtracted_in_place(v):
    y = frame()["y"].copy()
    y -= v
    return y


OF_NUMBERS = [
    assigned,
    subtracted_in_place,
    lambda v: frame()["y"] - v,
    lambda v: v - frame()["y"],
    lambda v: frame()["y"].sub(v),
    lambda v: frame()["y"] > v,
    lambda v: frame()["y"].where(v > 2, v),
    lambda v: frame().assign(v=v)["v"],
    lambda v: frame()[v > 2]["y"],
    lambda v: frame().loc[(v > 2) & (frame()["y"] > 0), "y"],
    lambda v: frame().iloc[~(v > 2)]["y"],
    lambda v: frame().groupby(v > 2)["y"].sum(),
    lambda v: pd.Series(v),
    lambda v: pd.DataFrame({"v": v})["v"],
    lambda v: pd.cut(v, 2, labels=False),
    lambda v: pd.crosstab(v > 2, frame()["y"] > 2),
    lambda v: NUMBERS[v > 2],
    lambda v: NUMBERS - v,
    lambda v: NUMBERS @ v,
    lambda v: GRID * np.asarray(v)[:, None],
    lambda v: v[1:4],
    lambda v: v[-1],
    lambda v: v[v > 2],
    lambda v: v[[0, 2]],
    lambda v: v.reshape(2, 3),
    lambda v: np.where(v > 2, v, 0),
    lambda v: np.column_stack([v, v]),
    lambda v: np.concatenate([v, v]),
    lambda v: np.polyfit(v, NUMBERS**2, 1),
    lambda v: np.percentile(v, 30),
    lambda v: np.maximum(v, 3),
    lambda v: np.round(v, 0),
    lambda v: np.clip(v, 2, 5),
    lambda v: np.average(NUMBERS, weights=v),
    lambda v: [sum(v), max(v), min(v), len(v), math.fsum(v)],
    lambda v: (v > 2).sum() + (v > 2).mean() + np.sum(v > 2),
    lambda v: (v > 2).astype(int),
    lambda v: sorted(v),
    lambda v: scipy.stats.pearsonr(v, NUMBERS**2)[0],
    lambda v: scipy.stats.norm.cdf(v),
    lambda v: mean_squared_error(v, NUMBERS**2),
    lambda v: roc_auc_score(v > 2, v),
    lambda v: LinearRegression().fit(GRID, v).coef_,
    lambda v: cross_val_score(LinearRegression(), GRID, v, cv=2),
    lambda v: train_test_split(v, random_state=0)[0],
    lambda v: plt.plot(v, v)[0].get_xydata(),
    lambda v: plt.scatter(v, v, c=v).get_offsets(),
    lambda v: plt.hist(v)[0],
    lambda v: [bar.get_height() for bar in plt.bar(range(6), v)],
    lambda v: pickle.loads(pickle.dumps(v)),
    lambda v: copy.deepcopy(v),
    *(np.mean, np.std, np.median, np.cumsum, np.sort, np.argsort, np.diff, np.log, np.unique, np.linalg.norm, np.diag),
]
OF_GROUPS = [
    lambda g: frame().assign(g=g).groupby("g")["y"].mean(),
    lambda g: frame()[g == "a"]["y"],
    lambda g: pd.crosstab(g, NUMBERS > 2),
    lambda g: pd.get_dummies(g),
    lambda g: np.unique(g, return_counts=True)[1],
    lambda g: np.mean(GROUPS[::-1] == g),
    lambda g: accuracy_score(g, GROUPS[::-1]),
    lambda g: LogisticRegression().fit(GRID, g).coef_,
]
OF_GRIDS = [
    lambda m: m.T @ m,
    lambda m: m - GRID.mean(axis=0),
    lambda m: m[:, 1],
    lambda m: m[NUMBERS > 2],
    lambda m: m.mean(axis=0),
    lambda m: pd.DataFrame(m),
    lambda m: np.linalg.lstsq(m, NUMBERS)[0],
    lambda m: StandardScaler().fit_transform(m),
    lambda m: LinearRegression().fit(m, NUMBERS).predict(m),
    lambda m: cross_val_score(LinearRegression(), m, NUMBERS, cv=2),
    lambda m: plt.imshow(m).get_array(),
]


def assert_same(use, value, plain):
    np.testing.assert_allclose(np.asarray(use(value), float), np.asarray(use(plain), float), atol=1e-12)


@pytest.mark.parametrize("use", OF_NUMBERS)
@pytest.mark.parametrize("names", [None, list("uvwxyz")])
def test_numbers(use, names):
    assert_same(use, r.setNames(NUMBERS, names), NUMBERS)


@pytest.mark.parametrize("use", OF_GROUPS)
@pytest.mark.parametrize("make", [r.c, r.factor])
def test_text_and_factors(use, make):
    assert_same(use, make(GROUPS), GROUPS)


@pytest.mark.parametrize("use", OF_GRIDS)
def test_matrices(use):
    assert_same(use, r.cbind(a=GRID[:, 0], b=GRID[:, 1]), GRID)


@pytest.mark.parametrize("use", OF_GRIDS[6:10])
def test_data_frames(use):
    assert_same(use, r.data_frame(a=GRID[:, 0], b=GRID[:, 1]), GRID)


def test_groupby_refuses_an_r_vector_and_takes_its_array():
    groups = r.factor(GROUPS)
    with pytest.raises(TypeError):
        frame().groupby(groups)["y"].sum()
    assert frame().groupby(groups.to_numpy())["y"].sum().to_dict() == {"a": 8, "b": 7}


@pytest.mark.parametrize(
    "use",
    [
        lambda i: NUMBERS[i],
        lambda i: GRID[i, :],
        lambda i: np.take(NUMBERS, i),
        lambda i: np.delete(NUMBERS, i),
        lambda i: frame().iloc[i],
        lambda i: frame().take(i),
        lambda i: frame()["y"].iloc[i],
        lambda i: r.c(NUMBERS)[i],
        lambda i: NUMBERS[-i],
        lambda i: NUMBERS.tolist()[i],
    ],
)
@pytest.mark.parametrize("positions", [lambda: r.which(NUMBERS < 4), lambda: r.which_min(NUMBERS)])
def test_positions_from_one_are_refused_where_python_counts_from_zero(use, positions):
    with pytest.raises((TypeError, IndexError, ValueError)):
        use(positions())


def test_positions_less_one_are_pythons():
    assert NUMBERS[r.which(NUMBERS < 2) - 1].tolist() == [1.5, 1.0]
    assert frame()["y"].iloc[r.which_min(NUMBERS) - 1] == 3


def test_a_logical_vector_is_never_taken_for_positions():
    with pytest.raises(TypeError, match="no list of positions"):
        frame().take(r.c(NUMBERS > 2))


def test_values_share_no_memory_with_the_caller():
    given = NUMBERS.copy()
    x = r.as_numeric(given)
    given[0] = -1
    np.asarray(x)[1] = -1
    y = r.copy(x)
    y.r[3] = -1
    x.r[4] = -1
    assert (x.tolist()[:4], y.tolist()[:4], given[1:4].tolist()) == ([3, 1.5, 4, -1], [3, 1.5, -1, 1], [1.5, 4, 1])


def test_the_method_std_is_rs_and_numpys_function_is_numpys():
    x = r.c(NUMBERS)
    assert (x.std(), x.var(), np.std(x)) == (NUMBERS.std(ddof=1), NUMBERS.var(ddof=1), NUMBERS.std())

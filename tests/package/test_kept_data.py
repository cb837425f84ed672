"""What a pickle gives away, and what a refit sees of later edits."""

import copy
import pickle

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose

import rstyle as r

SECRET = 1234.5678


def table():
    """Every fifth row is private, by its label, its values and its levels, and is incomplete."""
    rng, private = np.random.default_rng(1), np.arange(60) % 5 == 0
    groups = np.where(private, "PRIVATE level", rng.choice(["a", "b"], 60))
    numbers = {name: np.where(private, SECRET, rng.uniform(1, 2, 60)) for name in "xzw"}
    columns = {
        "y": np.where(private, np.nan, rng.uniform(size=60)),
        **numbers,
        "g": pd.Categorical(groups),
        "s": groups,
    }
    labels = [f"PRIVATE {i}" if hidden else f"row {i}" for i, hidden in enumerate(private)]
    return pd.DataFrame({**columns, "ssn": [f"PRIVATE {i}" for i in range(60)]}, index=labels)


def halved(x):
    return x / 2


def restored(fit):
    stored = pickle.dumps(fit)
    assert b"PRIVATE" not in stored
    assert np.float64(SECRET).tobytes() not in stored
    return pickle.loads(stored)


@pytest.mark.parametrize("name", ["lm", "glm", "regsubsets", "cv_regsubsets", "glmnet", "cv_glmnet", "pcr", "plsr"])
@pytest.mark.parametrize(
    "formula",
    [
        "y ~ . - ssn - s",
        "y ~ halved(x) + factor(s)",
        "d$y ~ d$x + d$g",
        "y[rows] ~ x[rows] + z[rows]",
        "y ~ v + I(g == 'a')",
        "d[rows, ]$y ~ v[rows] + d$z[rows]",
    ],
)
def test_a_pickle_holds_only_what_the_fit_used(name, formula):
    d = table()
    if name in ("glmnet", "cv_glmnet", "pcr", "plsr"):  # As in R, these give every level a coefficient.
        d = d.assign(s=d["s"].str.lower(), g=d["g"].cat.rename_categories(str.lower))
    v, rows = d["x"], np.flatnonzero(d["y"].notna()) + 1  # noqa: F841 - read by the formulas
    fit = getattr(r, name)(formula, data=d)
    assert repr(restored(restored(fit))) == repr(fit)


@pytest.mark.parametrize(
    "form", [pd.DataFrame, dict, pl.from_pandas, pa.table, lambda d: d.set_index(["s", "g"], drop=False)]
)
@pytest.mark.parametrize("subset", [None, "x < 3", table()["x"] < 3])
def test_an_unpickled_fit_predicts_and_refits(form, subset):
    d = table()
    subset = subset if subset is None or isinstance(subset, str) else subset.to_numpy()
    fit = r.lm("y ~ x + z + g", form(d), subset=subset, weights=d["w"].to_numpy())
    again = restored(fit)
    assert repr(r.residuals(again)) == repr(r.residuals(fit))
    assert r.residuals(again).tolist() == r.residuals(fit).tolist()
    assert_allclose(r.predict(again, d[1:4]), r.predict(fit, d[1:4]))
    smaller = restored(r.update(again, "~ . - z"))
    assert str(r.summary(smaller)) == str(r.summary(r.update(fit, "~ . - z")))
    assert_allclose(r.coef(r.step(smaller, trace=0)), r.coef(r.step(r.update(fit, "~ . - z"), trace=0)))


@pytest.mark.parametrize(
    "term", ["relevel(factor(s), 'b')", "ordered(s)", "C(g, sum)", "halved(x)", "poly(u, 2)", "t", "g:x"]
)
def test_an_unpickled_fit_pads_and_predicts_as_before(term):
    d = table().reset_index(drop=True)
    d = d.assign(u=np.arange(60.0), t=pd.date_range("2024-01-01", periods=60, freq="6h"), won=d["y"] > 0.5)
    fit = r.glm(f"factor(won) ~ {term}", r.binomial, d, na_action="na.exclude", weights="1 + 0 * y")
    again = restored(fit)
    pd.testing.assert_series_equal(r.fitted(again), r.fitted(fit))
    assert_allclose(r.predict(again, d[4:5]), r.predict(fit, d[4:5]))
    if "(x)" not in term and "poly" not in term:
        assert_allclose(r.coef(r.update(again)), r.coef(fit))


def test_an_unpickled_fit_refits_on_the_columns_that_it_read():
    d = table()
    fit = r.lm("d$y ~ d$x + d$z")
    again, expected = restored(fit), r.coef(r.update(fit, "~ . - d$z"))
    assert_allclose(r.coef(r.step(again, trace=0)), r.coef(r.step(fit, trace=0)))
    assert_allclose(r.coef(r.update(again, "~ . - d$z")), expected)
    assert_allclose(r.predict(again, {"d": d[1:4]}), r.fitted(fit)[:3])


def test_a_refit_that_needs_the_other_rows_is_refused():
    d = table()
    fit = r.lm("z ~ x + y", d)
    for change in ({"formula": "~ . - y"}, {"formula": "~ . + scale(x)"}, {"subset": "x > 1.5"}):
        with pytest.raises(ValueError, match="pickled fit"):
            r.update(restored(fit), **change)
    assert r.nobs(r.update(restored(fit), "~ . - y", data=d)) == r.nobs(r.update(copy.deepcopy(fit), "~ . - y")) == 60


def test_a_pickle_holds_no_dask_graph():
    fit = r.lm("y ~ x + g", dd.from_pandas(table().reset_index(drop=True), npartitions=3), weights="w")
    assert r.AIC(restored(fit)) == r.AIC(fit)
    assert str(r.summary(restored(fit))) == str(r.summary(fit))


def test_a_small_frame_is_refitted_as_it_was():
    cells = np.random.default_rng(1).normal(size=(50, 3))
    frame = pd.DataFrame(cells, columns=list("yxz"), copy=False)
    fit, expected = r.lm("y ~ x", frame), r.coef(r.lm("y ~ x + z", frame))
    cells[7] = 9
    assert_allclose(r.coef(r.update(fit, "~ . + z")), expected)


@pytest.mark.parametrize("form", [lambda columns: pd.DataFrame(columns, copy=False), pl.DataFrame, pa.table])
@pytest.mark.parametrize(("name", "rows"), [("y", 7), ("x", 7), ("w", 7), ("z", slice(None))])
def test_an_edit_to_a_large_frame_is_refused(form, name, rows):
    columns = dict(zip("yxzw", np.random.default_rng(1).normal(size=(4, 50_000)), strict=True))
    fit = r.lm("y ~ x + exp(w)", form(columns))
    assert len(r.coef(r.update(fit, "~ . + log(abs(z))"))) == 4
    columns[name][rows] *= 5
    with pytest.raises(ValueError, match="edited"):
        r.update(fit, "~ . + z")
    with pytest.raises(ValueError, match="edited"):
        r.step(fit, "~ . + z", trace=0)


def test_the_pickle_of_an_updated_fit_lacks_what_its_formula_carried():
    from rstyle import data, formula, lm, step, update

    change = formula(". ~ . + I(hp^k)", k=2, other=["a secret"])
    fit = lm("mpg ~ wt", data("mtcars"))
    for refit in (update(fit, change), step(update(fit, change), trace=0), step(fit, change, trace=0)):
        assert b"a secret" not in pickle.dumps(refit)

"""A loaded model gives what its fit gave, to the last bit."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

import rstyle as rs
from tests.storage.random_models import PATH_FAMILIES, random_case, table

pytestmark = pytest.mark.filterwarnings("ignore::rstyle.errors.RWarning")


@pytest.fixture
def reloaded(tmp_path):
    def save_and_load(fit):
        rs.save_model(fit, tmp_path / "model.json")
        return rs.load_model(tmp_path / "model.json")

    return save_and_load


def assert_same(saved, live):
    assert type(saved) is type(live)
    if isinstance(live, dict):
        assert list(saved) == list(live)
        for key in live:
            assert_same(saved[key], live[key])
        return
    assert repr(saved) == repr(live)
    if np.asarray(live).dtype != object:
        np.testing.assert_array_equal(np.asarray(saved), np.asarray(live), strict=True)


@pytest.mark.parametrize("seed", range(100))
def test_random_formulas_and_families(seed, tmp_path):
    case, path, again = random_case(seed), tmp_path / "model.json", tmp_path / "again.json"
    rs.save_model(case.fit, path)
    model = rs.load_model(path)
    for arguments in (case.choice, *case.variants):
        for new in (case.new, case.new.iloc[:1]):
            assert_same(rs.predict(model, new, **arguments), rs.predict(case.fit, new, **arguments))
    assert_same(rs.coef(model, **case.choice), rs.coef(case.fit, **case.choice))
    assert model.to_r(**case.choice) == case.fit.to_r(**case.choice)
    assert repr(model).startswith("Saved ")
    text = path.read_text("utf-8")
    assert "PRIVATE" not in text
    assert "private" not in text
    rs.save_model(model, again)
    assert again.read_text("utf-8") == text


@pytest.mark.parametrize("family", [family for _, family in PATH_FAMILIES], ids=str)
@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame, sp.csc_matrix])
def test_a_path_from_a_matrix(family, form, reloaded):
    d = table(np.random.default_rng(1))
    x = form(d[["x", "z", "count"]])
    responses = {"mgaussian": d[["y", "size"]], "cox": rs.Surv(d["size"], d.binary), "multinomial": d.kind}
    fit = rs.glmnet(x, responses.get(family, d.binary), family=family, nlambda=5)
    model = reloaded(fit)
    for arguments in ({}, {"type": "response", "s": [0.02, 0.01]}, {"type": "coefficients"}):
        assert_same(model.predict(x, **arguments), fit.predict(x, **arguments))
    assert repr(model.predict(type="nonzero")) == repr(fit.predict(type="nonzero"))


def test_covariances(reloaded):
    cars = rs.data("mtcars")
    for fit in (rs.lm("mpg ~ wt + I(2 * wt) + poly(hp, 2)", cars), rs.glm("carb ~ wt", rs.quasipoisson, cars)):
        model = reloaded(fit)
        assert_same(rs.vcov(model), rs.vcov(fit))
        assert_same(rs.coef(model, complete=False), rs.coef(fit, complete=False))
        assert (rs.nobs(model), rs.sigma(model), rs.formula(model)) == (32, rs.sigma(fit), rs.formula(fit))
    fit = rs.regsubsets(cars[["wt", "hp", "qsec"]], cars.mpg, intercept=False)
    assert_same(reloaded(fit).coef(2, vcov=True), fit.coef(2, vcov=True))
    assert_same(reloaded(fit).predict(cars, 2), fit.predict(cars, 2))


def test_a_row_that_is_not_estimable_is_still_refused(reloaded):
    cars = rs.data("mtcars").assign(twice=lambda d: 2 * d.wt)
    with pytest.raises(ValueError, match="not estimable"):
        reloaded(rs.lm("mpg ~ wt + twice", cars)).predict({"wt": [1], "twice": [3]})


def test_offsets(reloaded):
    cars = rs.data("mtcars")
    fit = rs.glm("carb ~ wt", rs.poisson, cars, offset="log(hp / mean(hp))")
    assert_same(reloaded(fit).predict(cars[:3]), fit.predict(cars[:3]))
    fit = rs.glm("carb ~ wt", rs.poisson, cars, offset=np.log(cars.hp))
    assert_same(reloaded(fit).predict(cars[:3], offset=2), fit.predict(cars[:3], offset=2))
    with pytest.raises(ValueError, match="offset"):
        reloaded(fit).predict(cars)


@pytest.mark.parametrize("formula", ["mpg ~ 1", "mpg ~ 0", "mpg ~ .", "mpg ~ .^2", "mpg ~ . - hp + wt:hp:qsec"])
def test_the_smallest_and_the_saturated(formula, reloaded):
    cars = rs.data("mtcars")
    fit = rs.lm(formula, cars)
    assert_same(reloaded(fit).predict(cars, se_fit=True), fit.predict(cars, se_fit=True))


def test_variables_of_the_caller(reloaded):
    cars = rs.data("mtcars")
    y, X, g = cars.mpg, cars[["wt", "hp"]].to_numpy(), cars.cyl.astype(int).astype(str)  # noqa: F841
    fit, new = rs.lm("y ~ X + g"), {"X": X[:2], "g": ["4", "8"]}
    assert_same(reloaded(fit).predict(new), fit.predict(new))


def test_a_fit_on_partitions(reloaded):
    dd = pytest.importorskip("dask.dataframe")
    cars = rs.data("mtcars").reset_index(drop=True)
    fit = rs.lm("mpg ~ log(wt) + factor(cyl)", dd.from_pandas(pd.DataFrame(cars), npartitions=2))
    assert_same(reloaded(fit).predict(cars, se_fit=True), fit.predict(cars, se_fit=True))


@pytest.mark.parametrize("options", [{}, {"scale": True, "rank_": 2}, {"center": False, "retx": False}])
@pytest.mark.parametrize("form", ["formula", "table", "array"])
def test_saved_principal_components_give_the_same_scores(form, options, tmp_path):
    arrests = rs.data("USArrests")
    rows = arrests.to_numpy() if form == "array" else arrests
    fit = (
        rs.prcomp("~ log(Murder) + Assault + Rape", rows, **options)
        if form == "formula"
        else rs.prcomp(rows, **options)
    )
    rs.save_model(fit, tmp_path / "m.json")
    model = rs.load_model(tmp_path / "m.json")
    for new in (rows, rows[:1]):
        np.testing.assert_array_equal(model.predict(new), fit.predict(new))
    assert (rs.nobs(model), model.to_r()) == (50, fit.to_r())
    assert "Alabama" not in (tmp_path / "m.json").read_text()

"""A formulaic.Formula is Python's dialect, and gives the columns that formulaic gives."""

import math
import pickle

import formulaic
import numpy as np
import pytest
from formulaic import Formula

import rstyle
from rstyle import coef, data, glm, lm, model_matrix, predict, step, update, vif

Auto = data("Auto").assign(
    region=lambda d: d["origin"].map({1: "us", 2: "Europe", 3: "japan"}), **{"a b": np.arange(392.0)}
)
knots = [80, 120]


def halved(x):
    return x / 2


FORMULAS = [
    "np.log(mpg) ~ weight + I(year**2) + {horsepower / weight}",
    "mpg ~ C(origin) * center(weight) + region",
    "mpg ~ bs(horsepower, df=5) + poly(year, 2) + scale(`a b`)",
    "mpg ~ C(origin, contr.sum) + weight + weight:C(region, contr.treatment(base='us'))",
    "mpg ~ halved(weight) + bs(horsepower, knots=knots) + {year * math.pi} + Q('a b')",
    "mpg ~ weight + year - 1",
]


@pytest.mark.parametrize("text", FORMULAS)
def test_the_columns_and_their_names_are_formulaics(text):
    y, x = Formula(text).get_model_matrix(Auto, context={"halved": halved, "knots": knots, "math": math})
    fit = lm(Formula(text), Auto)
    assert list(coef(fit).index) == ["(Intercept)" if name == "Intercept" else name for name in x.columns]
    np.testing.assert_allclose(model_matrix(Formula(text), Auto), x, atol=1e-12)
    np.testing.assert_allclose(fit.fitted_values + fit.residuals, y.iloc[:, 0])


@pytest.mark.parametrize("text", FORMULAS)
def test_new_rows_get_the_stored_transforms(text):
    fit = lm(Formula(text), Auto)
    for rows in (Auto.tail(3), Auto.tail(1)):
        np.testing.assert_allclose(predict(fit, rows), fit.fitted_values.loc[rows.index])


def test_the_call_shows_the_formula_as_it_was_written():
    assert "formula = np.log(mpg) ~ C(origin), data = Auto" in str(lm(Formula("np.log(mpg) ~ C(origin)"), Auto).call)


def test_vif_has_a_row_for_each_term():
    ours = vif(lm(Formula("mpg ~ C(origin) + np.log(weight) + poly(year, 2)"), Auto))
    assert list(ours.index) == ["C(origin)", "np.log(weight)", "poly(year, 2)"]
    np.testing.assert_allclose(ours, vif(lm("mpg ~ factor(origin) + log(weight) + poly(year, 2)", Auto)))


@pytest.mark.parametrize("name", ["regsubsets", "glmnet", "pcr", "plsr"])
def test_every_family_takes_one(name):
    fit, options = getattr(rstyle, name), {"regsubsets": {"id": 2}, "glmnet": {"s": 0.1}}.get(name, {"ncomp": 2})
    python, r = Formula("mpg ~ np.log(weight) + C(origin)"), "mpg ~ log(weight) + factor(origin)"
    got, wanted = (predict(fit(each, data=Auto), newdata=Auto.head(4), **options) for each in (python, r))
    np.testing.assert_allclose(np.ravel(got), np.ravel(wanted))


def test_subsets_missing_rows_step_update_and_pickles():
    holed = Auto.assign(year=Auto["year"].mask(Auto["year"] == 75), heavy=np.where(Auto["weight"] > 3000, "y", "n"))
    fit = lm(Formula("np.log(mpg) ~ np.log(weight) + year + acceleration + C(origin)"), holed, subset="cylinders > 3")
    same = lm("log(mpg) ~ log(weight) + year + acceleration + factor(origin)", holed, subset="cylinders > 3")
    np.testing.assert_allclose(coef(step(fit, k=8, trace=0)), coef(step(same, k=8, trace=0)))
    np.testing.assert_allclose(coef(update(fit, ". ~ . - year")), coef(update(same, ". ~ . - year")))
    np.testing.assert_allclose(predict(pickle.loads(pickle.dumps(fit)), Auto.head()), predict(same, Auto.head()))
    logistic = glm(Formula("heavy ~ np.sqrt(mpg)"), "binomial", holed)
    np.testing.assert_allclose(coef(logistic), coef(glm("factor(heavy) ~ sqrt(mpg)", "binomial", holed)))


def test_a_new_level_and_a_formula_of_several_parts_are_refused():
    with pytest.raises(ValueError, match="new level"):
        predict(lm(Formula("mpg ~ C(origin)"), Auto), {"origin": [7]})
    with pytest.raises(ValueError, match="one right side"):
        lm(formulaic.Formula("mpg ~ weight | year"), Auto)


def test_a_string_never_runs_as_python():
    with pytest.raises(ValueError, match="could not find function"):
        lm('mpg ~ .python("print(weight)", weight)', Auto)
    with pytest.raises(ValueError, match="not a factor"):
        update(lm(Formula("mpg ~ year"), Auto), '. ~ .python("print(weight)", weight)')

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

from rstyle import anova, coef, data, formula, lm, predict, regsubsets, summary, update
from tests.subsets.problems import regression


@pytest.mark.parametrize(
    ("model", "name", "options"),
    [
        ("Sales ~ .", "Carseats", {}),
        ("Sales ~ .", "Carseats", {"intercept": False, "weights": "Age", "subset": "Price > 90"}),
        ("Sales ~ ShelveLoc + Price - 1", "Carseats", {}),
        ("sqrt(Sales) ~ (Price + ShelveLoc + US)^2 + poly(Age, 3) + offset(Income / 99)", "Carseats", {}),
        ("Temp ~ .", "airquality", {"weights": np.arange(153) % 3}),
        ("Temp ~ Ozone + factor(Month) + Solar.R", "airquality", {"na_action": "na.exclude"}),
    ],
)
def test_the_refit_is_the_subset(model, name, options):
    frame = data(name)
    fit = regsubsets(model, frame, **options)
    for id in range(1, len(fit.subsets) + 1):
        refit, new = pickle.loads(pickle.dumps(fit.refit(id))), frame.iloc[:9]
        assert list(coef(refit).index) == list(coef(fit, id).index)
        assert_allclose(coef(refit), coef(fit, id))
        assert_allclose(predict(refit, new), predict(fit, new, id))
        assert_allclose(summary(refit).sigma ** 2 * refit.df_residual, summary(fit).rss.loc[id])
        assert_allclose(coef(update(refit, ". ~ .")), coef(refit))
        assert "Residuals" in str(anova(refit))
        assert "Call:\nlm(formula = " in str(summary(refit))


def test_whole_terms_give_the_lm_that_one_would_write():
    Credit = data("Credit")
    fit = regsubsets("Balance ~ .", Credit)
    assert str(fit.refit(3)) == str(lm("Balance ~ Income + Rating + Student", Credit))
    assert "Age" in coef(update(fit.refit(3), "~ . + Age"))


def test_part_of_a_factor_needs_only_its_own_variables():
    refit = regsubsets("Sales ~ .", data("Carseats")).refit(2)
    assert formula(refit) == "Sales ~ Price + ShelveLocGood"
    expected = coef(refit) @ [1, 100, 1]
    assert_allclose(predict(refit, {"Price": [100], "ShelveLoc": ["Good"]}), expected)
    assert_allclose(predict(refit, {"Price": [100], "ShelveLocGood": [1]}), expected)


def test_the_matrix_form():
    x, y = regression(0, p=26)
    x[:, 24] += y
    fit = regsubsets(x, y, weights=np.arange(60.0))
    refit = fit.refit(2)
    assert "y" in coef(refit)
    assert_allclose(predict(refit, x[:5]), predict(fit, x[:5], 2))
    assert_allclose(predict(refit, dict.fromkeys(coef(refit).index[1:], 1.0)), coef(fit, 2).sum())


def test_a_column_far_from_zero_is_kept():
    cars = data("Auto").assign(year=lambda frame: frame["year"] + 1e9)
    fit = regsubsets("mpg ~ weight + year", cars)
    assert_allclose(coef(fit.refit(2)), coef(fit, 2), 1e-6)

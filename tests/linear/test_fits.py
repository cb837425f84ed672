import copy
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from rstyle import AIC, Gamma, anova, binomial, cv_glm, data, glm, lm, names, poisson, predict, summary, update


@pytest.fixture
def cars():
    return data("mtcars")


@pytest.fixture(params=["lm", "glm"])
def fit(request, cars):
    if request.param == "lm":
        return lm("mpg ~ wt + factor(cyl) + I(2 * wt)", cars, weights="carb")
    return glm("carb ~ wt + factor(cyl) + offset(log(gear))", poisson, cars)


def test_every_listed_component_is_there(fit):
    for result in (fit, summary(fit, correlation=True), fit.alias()):
        for name in names(result):
            assert result[name] is not None or name in ("offset", "contrasts")


def test_results_pickle_and_copy(fit, cars):
    for result in (fit, summary(fit), anova(fit), fit.logLik(), fit.alias(), cv_glm(cars, fit, K=8)):
        assert repr(pickle.loads(pickle.dumps(result))) == repr(copy.deepcopy(result)) == repr(result)
    assert "hp" in update(pickle.loads(pickle.dumps(fit)), "~ . + hp", data=cars).coefficients


def test_reports_escape_names(cars):
    fit = lm("mpg ~ `<b>|$x$`", cars.rename(columns={"wt": "<b>|$x$"}))
    for result in (fit, summary(fit), anova(fit), fit.tidy()):
        assert "<b>" not in result.to_html()
        assert "&lt;b&gt;" in result.to_html()
    assert "***" in summary(fit).to_html()


def test_later_edits_change_nothing(cars):
    columns, weights = {name: cars[name].to_numpy().copy() for name in ("mpg", "wt")}, np.arange(1.0, 33)
    fit = lm("mpg ~ wt", columns, weights=weights)
    expected = lm("mpg ~ wt", cars, weights=weights.copy())
    columns["wt"][:], columns["mpg"][:], weights[:] = 0, 1, 2
    for vector in (fit.fitted_values, fit.fitted(), fit.predict(), fit.coefficients, fit.hatvalues()):
        vector[:] = 99
    assert fit.residuals.to_numpy() == pytest.approx(expected.residuals.to_numpy())
    assert fit.hatvalues().to_numpy() == pytest.approx(expected.hatvalues().to_numpy())
    assert update(fit).coefficients.to_numpy() == pytest.approx(expected.coefficients.to_numpy())


def test_update_echoes_its_changes(cars):
    heavy = cars[cars["wt"] > 3]
    fit = update(lm("mpg ~ wt", cars, weights="carb"), "~ . + hp", data=heavy, weights=None)
    assert str(fit.call) == "lm(formula = mpg ~ wt + hp, data = heavy)"
    assert fit.nobs() == len(heavy)
    assert fit.weights is None


def test_several_criteria_are_labelled_with_the_models_names(cars):
    small, large = lm("mpg ~ wt", cars), lm("mpg ~ wt + hp", cars)
    assert list(AIC(small, large).index) == ["small", "large"]


def test_influence_is_that_of_refitting_without_the_row(cars):
    fit = lm("mpg ~ wt + hp", cars, weights="carb")
    without = update(fit, subset=-20)
    moved = (predict(without, cars) - fit.fitted()).to_numpy()
    assert fit.cooks_distance().iloc[19] == pytest.approx(cars["carb"] @ moved**2 / (3 * fit.dispersion))
    assert fit.augment()[".sigma"].iloc[19] == pytest.approx(without.sigma())


def test_influence_with_zero_weights_and_excluded_rows(cars):
    gappy = cars.assign(wt=cars["wt"].mask(cars["hp"] == 110))
    studentised = lm("mpg ~ wt", gappy, weights="gear - 3", na_action="na.exclude").rstudent()
    expected = lm("mpg ~ wt", gappy[gappy["gear"] > 3], weights="gear - 3").rstudent()
    pd.testing.assert_series_equal(studentised.dropna(), expected)
    assert studentised.isna().sum() == 3


def test_an_offset_given_as_numbers_is_given_again_for_new_rows(cars):
    fit = lm("mpg ~ wt", cars, offset=cars["qsec"].to_numpy())
    assert predict(fit, cars, offset=cars["qsec"]).to_numpy() == pytest.approx(fit.fitted().to_numpy())


@pytest.mark.parametrize("formula", ["mpg ~ wt + hp", "mpg ~ ns(wt, 3)", "mpg ~ I(abs(wt - mean(wt)))"])
def test_leave_one_out_is_that_of_refitting(cars, formula):
    errors = [cars["mpg"].iloc[i] - predict(lm(formula, cars.drop(cars.index[i])), cars).iloc[i] for i in range(32)]
    assert cv_glm(cars, lm(formula, cars)).delta[1] == pytest.approx(np.mean(np.square(errors)))


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (lambda d: glm("am ~ mpg + wt + qsec", binomial, d), "numerically 0 or 1"),
        (lambda d: glm("am ~ wt", binomial, d, maxit=2), "did not converge"),
        (lambda d: glm("I(carb / 8) ~ wt", binomial, d), "non-integer #successes"),
        (lambda d: glm("mpg ~ wt", poisson, d), "non-integer"),
        (lambda d: summary(lm("I(3 * wt + 1) ~ wt", d)), "essentially perfect fit"),
        (lambda d: anova(lm("mpg ~ wt", d), lm("hp ~ wt", d)), "response differs"),
        (lambda d: AIC(lm("mpg ~ wt", d), lm("mpg ~ wt", d[1:])), "same number of observations"),
        (lambda d: cv_glm(d, glm("mpg ~ wt", data=d), K=7), "set to 8"),
    ],
)
def test_warnings(cars, code, words):
    with pytest.warns(UserWarning) as caught:
        code(cars)
    assert any(words in str(warning.message) and warning.filename == __file__ for warning in caught)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (lambda d: lm("mpg ~ wt", d, weight="carb"), "did you mean 'weights'"),
        (lambda d: lm("mpg ~ wt", d, weights="0 * wt"), "weights"),
        (lambda d: lm("mpg ~ wt + I(2 * wt)", d, singular_ok=False), r"singular.*I\(2 \* wt\)"),
        (lambda d: glm("am ~ wt", d), "family must be"),
        (lambda d: glm("am ~ wt", Gamma, d), "positive response, but 'am'"),
        (lambda d: glm("I(-carb) ~ wt", poisson, d), "negative"),
        (lambda d: glm("cbind(am, vs, gear) ~ wt", binomial, d), "3 columns"),
        (lambda d: glm("cbind(am, 3 - gear) ~ wt", binomial, d), "negative count"),
        (lambda d: glm("am ~ wt", binomial("log"), d), "start="),
        (lambda d: glm("am ~ wt", binomial, d, start=[0]), "must have 2"),
        (lambda d: glm("am ~ wt", binomial, d, control={"maxiter": 5}), "did you mean 'maxit'"),
        (lambda d: update(lm("am ~ wt", d), family=binomial), "no argument 'family'"),
        (lambda d: anova(lm("mpg ~ wt", d), lm("mpg ~ wt", d[1:])), "same size"),
        (lambda d: anova(lm("mpg ~ wt", d), glm("mpg ~ wt", data=d)), "lm fits"),
        (lambda d: anova(glm("carb ~ wt", poisson, d), glm("carb ~ wt", Gamma, d)), "across families"),
        (lambda d: lm("mpg ~ wt", d).confint(level=95), "between 0 and 1"),
        (lambda d: lm("mpg ~ wt", d).confint("weight"), "parm names 'weight'"),
        (lambda d: lm("mpg ~ wt", d).augment(d[1:]), "newdata="),
        (lambda d: cv_glm(d[::-1], glm("mpg ~ wt", data=d)), "not the data"),
        (lambda d: cv_glm(d, glm("mpg ~ wt", data=d), 10), "K="),
        (lambda d: cv_glm(d, glm("mpg ~ factor(carb)", data=d)), "Ferrari Dino|Maserati Bora"),
    ],
)
def test_errors(cars, code, words):
    with pytest.raises((ValueError, TypeError), match=words):
        code(cars)


def test_a_profile_that_leaves_the_range_of_the_means_has_no_limit():
    fit = glm("y ~ x", poisson("identity"), {"y": [1, 0, 0, 3, 5, 4], "x": [0, 0, 0, 1, 1, 1]})
    lower, upper = fit.confint(1, level=0.99)
    assert np.isnan(lower)
    assert upper > fit.coefficients.iloc[0]


def test_fitting_loads_no_heavy_library():
    code = """
import sys
from rstyle import binomial, glm, lm, summary
d = dict(y=[0, 1, 0, 1, 1, 0], x=[1, 2, 3, 4, 5, 6])
repr(summary(lm("y ~ x", d))), repr(summary(glm("y ~ x", binomial, d)))
print(sorted({"numba", "matplotlib", "statsmodels", "scipy.stats"} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


def test_a_setting_given_both_in_control_and_beside_it_must_agree():
    cars = data("mtcars")
    with pytest.raises(TypeError, match="maxit is 2 in control= but 20 beside it"):
        glm("am ~ wt", "binomial", cars, control={"maxit": 2}, maxit=20)
    assert glm("am ~ wt", "binomial", cars, control={"maxit": 20}, maxit=20).converged


def test_predictions_with_standard_errors_print_as_an_r_list():
    predicted = lm("mpg ~ wt", data("mtcars")).predict({"wt": [2, 3]}, se_fit=True)
    assert " ".join(repr(predicted).split()) == (
        "$fit 1 2 26.59618 21.25171 $se.fit 1 2 0.8678067 0.5519713 $df [1] 30 $residual.scale [1] 3.045882"
    )

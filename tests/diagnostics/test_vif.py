"""vif against its definitions, through each way of calling it."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from rstyle import binomial, data, glm, lm, model_matrix, plot, summary, tidy, vif


@pytest.fixture
def cars():
    frame = data("mtcars")
    return frame.assign(cyl=frame["cyl"].astype(str))


def test_plain_factors_come_from_auxiliary_regressions():
    longley = data("longley").drop(columns="Employed")
    expected = [1 / (1 - summary(lm(f"{name} ~ .", longley)).r_squared) for name in longley]
    np.testing.assert_allclose(vif("~ .", longley), expected, rtol=1e-9)


def test_generalised_factors_are_ratios_of_determinants_under_any_contrasts(cars):
    correlation = model_matrix("~ cyl + wt + hp", cars).iloc[:, 1:].corr().to_numpy()
    expected = np.linalg.det(correlation[:2, :2]) * np.linalg.det(correlation[2:, 2:]) / np.linalg.det(correlation)
    for contrast in ("contr.treatment", "contr.helmert"):
        assert vif("~ cyl + wt + hp", cars, contrasts={"cyl": contrast}).loc["cyl", "GVIF"] == pytest.approx(expected)


def test_a_formula_may_have_a_factor_as_its_response(cars):
    pd.testing.assert_series_equal(vif("cyl ~ wt + hp", cars), vif(lm("mpg ~ wt + hp", cars)))


def test_statsmodels_formulas_are_grouped_by_term(cars):
    ours = vif(lm("mpg ~ cyl + wt + hp", cars, weights="carb"))
    theirs = vif(smf.wls("mpg ~ cyl + wt + hp", cars, weights=cars["carb"]).fit(cov_type="HC3"))
    pd.testing.assert_frame_equal(theirs, ours)


@pytest.mark.parametrize(
    "fit", [lambda y, x: sm.Logit(y, x).fit(disp=0), lambda y, x: sm.GLM(y, x, sm.families.Binomial()).fit()]
)
def test_statsmodels_arrays_with_the_constant_last(cars, fit):
    theirs = vif(fit(cars["am"], sm.add_constant(cars[["drat", "hp", "qsec"]], prepend=False)))
    ours = vif(glm("am ~ drat + hp + qsec", binomial, cars, epsilon=1e-14))
    pd.testing.assert_series_equal(theirs, ours, rtol=1e-4)


def test_no_intercept_warns(cars):
    with pytest.warns(UserWarning, match="No intercept"):
        ours = vif(lm("mpg ~ 0 + wt + hp", cars))
    with pytest.warns(UserWarning, match="No intercept"):
        pd.testing.assert_series_equal(vif(sm.OLS(cars["mpg"], cars[["wt", "hp"]]).fit()), ours)


@pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")
def test_refusals_name_their_cause(cars):
    cars["total"] = cars["wt"] + cars["hp"]
    for arguments in [("~ wt + hp + total", cars), (smf.ols("mpg ~ wt + hp + total", cars).fit(),)]:
        with pytest.raises(ValueError, match=r"aliased.*'total'"):
            vif(*arguments)
    with pytest.raises(ValueError, match=r"fewer than 2 terms.*'cyl'"):
        vif("mpg ~ cyl", cars)
    with pytest.raises(ValueError, match="fewer than 2 terms"):
        vif(lm("mpg ~ 1", cars), "predictor")
    with pytest.raises(TypeError, match="DataFrame"):
        vif(cars)
    with pytest.raises(TypeError, match="fit"):
        vif(smf.ols("mpg ~ wt + hp", cars))
    with pytest.raises(TypeError, match="weights= with a formula only"):
        vif(lm("mpg ~ wt + hp", cars), weights="carb")


def test_bars_show_the_factors_with_guides(cars):
    factors = vif("~ wt + `$h$`", cars.rename(columns={"hp": "$h$"}))
    ax = plot(factors)
    assert [bar.get_width() for bar in ax.patches] == list(factors)
    assert [label.get_text() for label in ax.get_yticklabels()] == ["wt", r"`\$h\$`"]
    assert [line.get_xdata()[0] for line in ax.lines] == [5, 10]
    assert ax.get_xlim()[1] > 10


def test_generalised_bars_are_per_coefficient(cars):
    table = vif("~ wt + cyl", cars)
    np.testing.assert_allclose([bar.get_width() for bar in table.plot().patches], table["GVIF"] ** (1 / table["Df"]))


def test_results_tidy_and_pickle(cars):
    vector, table = vif("~ wt + hp", cars), vif("~ wt * hp + cyl", cars, "predictor")
    assert list(tidy(vector).columns) == ["term", "vif"]
    assert list(tidy(table).columns) == ["term", "gvif", "df", "adjusted.gvif", "interacts.with", "other.predictors"]
    for result in (vector, table):
        assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


def test_a_gee_may_have_fewer_clusters_than_columns():
    formula, cars = "mpg ~ wt + hp + drat + qsec + disp", data("mtcars")
    np.testing.assert_allclose(vif(smf.gee(formula, "am", cars).fit()), vif(lm(formula, cars)))


@pytest.fixture
def counts():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(400, 3)) @ np.triu(np.ones((3, 3))), columns=["a", "b", "c"])
    return frame.assign(y=rng.poisson(np.exp(1 + frame["a"] / 2)) * (rng.random(400) < 0.7), group=np.arange(400) // 5)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ["ZeroInflatedPoisson", "HurdleCountModel"])
def test_a_model_of_two_parts_gives_the_factors_of_its_counts(counts, kind):
    fit = getattr(sm, kind).from_formula("y ~ a + b + c", counts).fit(disp=0, maxiter=200)
    covariance = np.asarray(fit.cov_params())[-3:, -3:]
    assert list(vif(fit).index) == ["a", "b", "c"]
    np.testing.assert_allclose(vif(fit), covariance.diagonal() * np.linalg.inv(covariance).diagonal())


def test_a_gee_of_independent_rows_has_the_factors_of_its_glm(counts):
    fit = smf.gee("y ~ a + b + c", "group", counts, family=sm.families.Poisson()).fit()
    np.testing.assert_allclose(vif(fit), vif(glm("y ~ a + b + c", "poisson", counts)), rtol=1e-4)


def test_a_time_series_model_is_refused(counts):
    with pytest.raises(TypeError, match="time-series"):
        vif(sm.tsa.AutoReg(counts["y"], 2, exog=counts[["a", "b"]]).fit())

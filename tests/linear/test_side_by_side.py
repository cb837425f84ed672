"""Several fits in one table."""

import numpy as np
import pytest

from rstyle import coef, compare_fits, confint, data, glm, glmnet, lm, r

pytestmark = pytest.mark.filterwarnings("ignore:glm.fit")

CARS = data("mtcars")
CRUDE, ADJUSTED = (glm(formula, "binomial", CARS) for formula in ("am ~ wt", "am ~ hp + wt"))


def test_the_numbers_are_those_of_coef_and_confint():
    table = compare_fits(CRUDE, ADJUSTED, exponentiate=True, level=0.9).tidy()
    own = table[table["model"] == "Model 2"]
    np.testing.assert_allclose(own["estimate"], np.exp(coef(ADJUSTED)))
    np.testing.assert_allclose(own[["conf.low", "conf.high"]], np.exp(confint(ADJUSTED, level=0.9)))


def test_rows_are_matched_by_name_and_can_be_chosen_and_labelled():
    fits = {"Crude": CRUDE, "Adjusted": ADJUSTED}
    table = compare_fits(fits, exponentiate=True, terms={"hp": "Power", "wt": "Weight"}, p_values=True)
    lines = table.to_markdown(digits=3).splitlines()
    assert [cell.strip() for cell in lines[2].split("|")[1:-1]] == ["Power", "", "", "1.04 (1.01, 1.09)", "0.041"]
    assert lines[3].startswith("| Weight")
    assert lines[-1] == "Odds ratios, with 95% confidence limits."


def test_an_aliased_coefficient_is_na_and_measures_that_differ_are_named():
    counts = glm("carb ~ wt + I(2 * wt)", "poisson", CARS)
    lines = repr(compare_fits(CRUDE, counts, names=["a", "b"], exponentiate=True)).splitlines()
    assert lines[3].split()[-1] == "NA"
    assert lines[-1].startswith("Odds ratios for a, rate ratios for b")


def test_a_cox_fit_gives_hazard_ratios():
    from statsmodels.duration.hazard_regression import PHReg

    fit = PHReg(CARS["mpg"], CARS[["wt"]], CARS["vs"]).fit()
    table = compare_fits(fit, exponentiate=True)
    np.testing.assert_allclose(table.tidy()[["conf.low", "conf.high"]], np.exp(fit.conf_int()))
    assert "Hazard ratios" in repr(table)


def test_it_is_the_same_through_r():
    fit = r.lm("mpg ~ wt", CARS)
    expected = compare_fits({"a": lm("mpg ~ wt", CARS), "b": CRUDE}).to_latex()
    assert r.compare_fits(r.list(a=fit, b=CRUDE)).to_latex() == expected
    assert r.compare_fits(fit, CRUDE, names=r.c("a", "b")).to_latex() == expected


def test_bad_input_is_named():
    with pytest.raises(TypeError, match="at least one fit"):
        compare_fits()
    with pytest.raises(TypeError, match="Model 2 must be an lm"):
        compare_fits(CRUDE, glmnet(CARS[["wt", "hp"]], CARS["mpg"]))
    with pytest.raises(ValueError, match="a different name for each"):
        compare_fits(CRUDE, ADJUSTED, names=["a", "a"])
    with pytest.raises(ValueError, match="'weight'"):
        compare_fits(CRUDE, terms=["weight"])

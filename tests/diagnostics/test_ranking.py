"""rank_predictors against one lm for each term."""

import numpy as np
import pandas as pd
import pytest

from rstyle import data, lm, rank_predictors, summary


def test_rows_equal_single_regressions_on_the_common_rows():
    air = data("airquality").assign(late=lambda d: d["Day"] > 15, w=lambda d: d["Day"] % 3)
    table = rank_predictors("Temp ~ Ozone + Solar.R + late + factor(Month) + offset(Wind)", air, weights="w")
    assert table["r.squared"].is_monotonic_decreasing
    for term, row in table.iterrows():
        alone = summary(lm(f"I(Temp - Wind) ~ {term}", air.dropna(), weights="w"))
        assert row["r.squared"] == pytest.approx(alone.r_squared)
        assert row["statistic"] ** 2 == pytest.approx(alone.fstatistic.iloc[0])
        if term == "factor(Month)":
            assert np.isnan(row["estimate"])
        else:
            np.testing.assert_allclose(row.iloc[:3], alone.coefficients.iloc[1, [0, 2, 3]])


def test_wide_data_with_awkward_columns():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.normal(size=(30, 200))).add_prefix("x")
    y = rng.normal(size=30)
    frame = frame.assign(flat=0.1, near=y + 1e-7 * rng.normal(size=30), far=frame["x0"] + 1e9, y=y)
    table = rank_predictors("y ~ .", frame)
    assert (table.index[0], table.index[-1]) == ("near", "flat")
    assert table.loc["flat"].isna().tolist() == [True, True, True, False]
    assert table.loc["near", "statistic"] == pytest.approx(summary(lm("y ~ near", frame)).coefficients.iloc[1, 2])
    np.testing.assert_allclose(table.loc["far"], table.loc["x0"], rtol=1e-4)
    np.testing.assert_allclose(table.loc["x199", "r.squared"], frame["x199"].corr(frame["y"]) ** 2)


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("Petal.Width ~ . - 1", "intercept"),
        ("Petal.Width ~ 1", "no term"),
        ("Species ~ .", "Species"),
        ("I(0 * Petal.Width) ~ Species", "does not vary"),
    ],
)
def test_refusals(formula, words):
    with pytest.raises(ValueError, match=words):
        rank_predictors(formula, data("iris"))


def test_an_interaction_is_ranked_as_if_it_stood_alone():
    cars = data("mtcars").assign(g=lambda d: d.cyl.astype(int).astype(str), manual=lambda d: d.am > 0)
    cars.loc["Valiant", "hp"] = None
    table = rank_predictors("mpg ~ hp + g * manual + wt * g + wt:qsec + offset(vs)", cars, weights="carb")
    for term in table.index:
        alone = lm(f"I(mpg - vs) ~ {term}", cars.dropna(), weights="carb").summary()
        assert table.loc[term, ["r.squared", "p.value"]].tolist() == pytest.approx([alone.r_squared, alone.f_p_value])

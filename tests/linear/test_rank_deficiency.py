"""Rows that a rank-deficient fit cannot estimate, in cross-validation and in wide fits."""

import numpy as np
import pandas as pd
import pytest

from rstyle import cv_glm, data, glm, lm, predict

MTCARS = data("mtcars")
LONE = np.arange(32) == 4


@pytest.mark.parametrize("column", [1 * LONE, 1 * ~LONE, LONE])
def test_a_lone_dummy_has_no_effect_on_its_own_row(column):
    cars = MTCARS.assign(lone=column)
    with pytest.warns(Warning, match="does not vary without rows 'Hornet Sportabout'"):
        delta = cv_glm(cars, glm("mpg ~ wt + lone", data=cars)).delta
    np.testing.assert_allclose(delta, [10.27328, 10.24705], rtol=1e-6)


@pytest.mark.parametrize("column", [np.where(LONE, "z", "a"), np.where(LONE, "a", "z"), MTCARS["wt"] + LONE])
def test_a_lone_level_or_a_lone_break_in_a_dependence_is_refused(column):
    cars = MTCARS.assign(lone=column)
    with pytest.raises(ValueError, match="'Hornet Sportabout' cannot be predicted"):
        cv_glm(cars, glm("mpg ~ wt + lone", data=cars))


def test_a_wide_fit_predicts_only_within_the_span_of_its_rows():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.normal(size=(10, 5000))).add_prefix("x").assign(y=rng.normal(size=10))
    new = pd.DataFrame(rng.dirichlet(np.ones(10), 120) @ rows.to_numpy(), columns=rows.columns)
    new.loc[[3, 110], "x4000"] += 1
    predicted = predict(lm("y ~ .", rows), new, rankdeficient="NA")
    np.testing.assert_allclose(predicted, new["y"].mask(new.index.isin([3, 110])), atol=1e-9)

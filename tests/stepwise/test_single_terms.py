"""The order of the arguments of ``add1`` and ``drop1``, and deletions beside a nearly aliased column."""

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from rstyle import add1, data, drop1, glm, lm

MTCARS = data("mtcars")


def test_an_lm_takes_all_cols_fourth():
    fit = lm("mpg ~ wt + hp + I(2 * wt)", MTCARS)
    assert_frame_equal(drop1(fit, "~ .", 0, False, "F", 3), drop1(fit, "~ .", all_cols=False, test="F", k=3))
    with pytest.raises((TypeError, ValueError), match="all_cols"):
        drop1(fit, "~ .", 0, "F")


def test_a_glm_takes_its_test_fourth():
    fit = glm("carb ~ wt + hp", "poisson", MTCARS)
    named = drop1(fit, "~ .", test="Chisq", k=3)
    assert_frame_equal(drop1(fit, "~ .", 0, "Chisq", 3), named)
    assert_frame_equal(drop1(fit, "~ .", 0, "Chisq", k=3), named)
    assert_frame_equal(drop1(fit, "~ .", 0, 3, test="Chisq"), named)
    assert_frame_equal(drop1(fit, "~ .", 0, "Chisq"), drop1(fit, test="Chisq"))


def test_add1_takes_its_penalty_sixth():
    fit = lm("mpg ~ wt", MTCARS)
    assert_frame_equal(add1(fit, "~ . + hp", 0, "F", None, 3), add1(fit, "~ . + hp", test="F", k=3))
    with pytest.raises(TypeError, match="k="):
        add1(fit, "~ . + hp", 0, "F", 3)


@pytest.mark.parametrize("partitions", [0, 3])
def test_a_nearly_aliased_column_takes_the_place_of_a_dropped_one(partitions):
    import dask.dataframe as dd

    cars = data("Auto")[["mpg", "weight", "year"]].reset_index(drop=True).assign(yr=lambda d: d["year"] + 1900)
    cars = dd.from_pandas(cars, npartitions=partitions) if partitions else cars
    table = drop1(lm("mpg ~ yr + I(yr^2) + I(yr^3) + weight", cars))
    in_r = [4303.68569454, 4303.92727660, 4303.80676918, 4303.68569454, 15064.89786604]
    np.testing.assert_allclose(table["RSS"], in_r, rtol=1e-9)
    assert table["Df"].tolist()[1:] == [0, 0, 0, 1]

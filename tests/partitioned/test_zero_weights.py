"""A partition whose weights are all zero counts for nothing, but is no error."""

import dask.dataframe as dd
import numpy as np
import pytest

from rstyle import AIC, coef, cv_glmnet, cv_regsubsets, data, glmnet, lm, vif

FORMULA = "mpg ~ weight + horsepower + factor(origin)"
RESULTS = {
    "lm": lambda d: coef(lm(FORMULA, d, weights="w")),
    "AIC": lambda d: AIC(lm(FORMULA, d, weights="w")),
    "subset": lambda d: coef(lm(FORMULA, d, "weight > 2000", weights="w")),
    "vif": lambda d: vif(lm(FORMULA, d, weights="w")),
    "glmnet": lambda d: coef(glmnet(FORMULA, d, weights="w")),
    "cv_glmnet": lambda d: cv_glmnet(FORMULA, d, weights="w", foldid="fold").cvm,
    "cv_regsubsets": lambda d: cv_regsubsets(FORMULA, d, weights="w", foldid="fold").cvm,
}


def cars():
    frame = data("Auto")[["mpg", "weight", "horsepower", "origin", "year"]].reset_index(drop=True)
    return frame.assign(w=1.0 * (frame["year"] > 72), fold=np.arange(len(frame)) % 5 + 1)


@pytest.mark.parametrize("name", RESULTS)
def test_results_are_those_in_memory(name):
    result = RESULTS[name]
    np.testing.assert_allclose(result(dd.from_pandas(cars(), npartitions=7)), result(cars()), rtol=1e-9)


@pytest.mark.parametrize("fitter", [lm, glmnet])
def test_weights_that_are_zero_everywhere_are_refused(fitter):
    with pytest.raises(ValueError, match="weights are all zero"):
        fitter(FORMULA, dd.from_pandas(cars().assign(w=0.0), npartitions=7), weights="w")

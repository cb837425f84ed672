import numpy as np
import pytest

from rstyle import Gamma, binomial, data, gaussian, glm, inverse_gaussian, lm, poisson, quasibinomial, quasipoisson

TIGHT = {"epsilon": 1e-14, "maxit": 100}
MODELS = {
    "plain": lambda d: lm("mpg ~ wt + factor(cyl)", d),
    "weighted": lambda d: lm("mpg ~ wt + I(2 * wt) + hp + offset(qsec)", d, weights="gear - 3"),
    "no intercept": lambda d: lm("mpg ~ 0 + factor(cyl) + wt", d),
    "factor": lambda d: glm("factor(am) ~ wt", binomial, d, **TIGHT),
    "counts": lambda d: glm("cbind(carb, gear) ~ wt", binomial("probit"), d, weights="cyl", **TIGHT),
    "proportions": lambda d: glm("I(carb / 8) ~ wt", binomial("cloglog"), d, weights="8 + 0 * wt", **TIGHT),
    "quasibinomial": lambda d: glm("cbind(carb, gear) ~ wt", quasibinomial("cauchit"), d, **TIGHT),
    "poisson": lambda d: glm("carb ~ wt + offset(log(gear))", poisson, d, weights="gear - 3", **TIGHT),
    "quasipoisson": lambda d: glm("carb ~ wt", quasipoisson("sqrt"), d, **TIGHT),
    "gamma": lambda d: glm("mpg ~ wt", Gamma, d, weights="carb", **TIGHT),
    "inverse gaussian": lambda d: glm("mpg ~ wt", inverse_gaussian, d, **TIGHT),
    "gaussian": lambda d: glm("mpg ~ wt", gaussian("log"), d, **TIGHT),
}


@pytest.mark.parametrize("name", MODELS)
def test_statsmodels_has_the_same_model(name):
    fit = MODELS[name](data("mtcars"))
    exported, table = fit.to_statsmodels(), fit.summary().coefficients
    assert list(exported.params.index) == list(table.index)
    assert exported.df_resid == fit.df_residual
    np.testing.assert_allclose(
        np.column_stack([exported.params, exported.bse, exported.pvalues]), table.iloc[:, [0, 1, 3]], 1e-4
    )
    if fit.call.name == "lm":
        assert exported.rsquared == pytest.approx(fit.summary().r_squared)
    else:
        assert exported.deviance == pytest.approx(fit.deviance)


def test_robust_errors_are_the_sandwich():
    fit = lm("mpg ~ wt", data("mtcars"))
    spread = fit.summary().cov_unscaled.to_numpy() @ fit.x.to_numpy().T * fit.residuals.to_numpy()
    np.testing.assert_allclose(fit.to_statsmodels().HC0_se, np.linalg.norm(spread, axis=1))

"""A glm's search moves from optimum to optimum, and must arrive where fits from the family's start do."""

import numpy as np
import pytest

from rstyle import AIC, binomial, coef, data, glm, na_omit, poisson, step

SEARCHES = {
    "backward": ("Carseats", "US ~ .", binomial, None),
    "forward": ("Carseats", "US ~ 1", binomial, "~ Sales + Advertising + Population + Price + ShelveLoc + Age"),
    "interactions": ("Credit", "Cards ~ (Rating + Region + Student + Limit)^2", poisson, "~ ."),
    "no intercept": ("Carseats", "US ~ 0 + Urban + ShelveLoc + Advertising + Age", binomial, "~ ."),
    "a margin absent": ("Hitters", "League ~ Division + Division:Hits + Years + HmRun + Salary", binomial, "~ ."),
}


@pytest.mark.parametrize(("name", "formula", "family", "scope"), SEARCHES.values(), ids=SEARCHES)
def test_each_model_on_the_path_is_its_own_fit(name, formula, family, scope):
    d, stops = na_omit(data(name)), []
    chosen = step(glm(formula, family, d), scope, trace=0, keep=lambda fit, aic: stops.append((fit.formula, aic)))
    fresh = [glm(each, family, d) for each, _ in stops]
    assert len(stops) > 1
    np.testing.assert_allclose([aic for _, aic in stops], [AIC(fit) for fit in fresh], rtol=1e-10)
    np.testing.assert_allclose(chosen.anova["Resid. Dev"], [fit.deviance for fit in fresh], rtol=1e-10)
    np.testing.assert_array_equal(coef(chosen), coef(fresh[-1]))

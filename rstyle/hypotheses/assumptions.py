"""Tests of a linear model's assumptions: normal errors, and a constant variance."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rstyle.design import build_model
from rstyle.errors import ArgumentError, InputError
from rstyle.hypotheses.normality import shapiro_wilk
from rstyle.hypotheses.result import HypothesisTest, named
from rstyle.hypotheses.samples import DataName, observed
from rstyle.linear import LinearModel, lm
from rstyle.linear.estimates import solved_for
from rstyle.runtime.argument_types import TableLike
from rstyle.runtime.arguments import flag, public, unwrapped

_FEWEST, _MOST = 3, 5000


@public
def shapiro_test(x: ArrayLike) -> HypothesisTest:
    """The Shapiro-Wilk test of normality.

    Mirrors R's ``stats::shapiro.test``.

    Parameters
    ----------
    x : vector
        From 3 to 5,000 values, not counting missing ones.

    Returns
    -------
    HypothesisTest

    Examples
    --------
    >>> from rstyle import data, shapiro_test
    >>> round(shapiro_test(data("mtcars")["mpg"]).p_value, 4)
    0.1229
    """
    values = observed(x, "x")
    if not _FEWEST <= len(values) <= _MOST:
        raise InputError(f"sample size must be between {_FEWEST} and {_MOST}, not {len(values)}")
    if not np.ptp(values):
        raise InputError("all 'x' values are identical")
    statistic, p_value = shapiro_wilk(values)
    return HypothesisTest(
        ("statistic", "p.value", "method", "data.name"),
        "Shapiro-Wilk normality test",
        DataName.of(shapiro_test, x=x),
        named("W", statistic),
        p_value,
    )


@public
def bptest(
    formula: str | LinearModel,
    varformula: str | None = None,
    studentize: bool = True,
    data: TableLike | None = None,
    weights: ArrayLike | None = None,
) -> HypothesisTest:
    """The Breusch-Pagan test of whether the error variance depends on the predictors.

    Mirrors R's ``lmtest::bptest``. For a weighted fit the test is of the weighted residuals, so that it asks whether
    the weights have made the variance constant.

    Parameters
    ----------
    formula : str or result of lm
        The model.
    varformula : str, optional
        A one-sided formula for what the variance may depend on; by default the model's predictors.
    studentize : bool
        Whether to use Koenker's version, which does not assume normal errors.
    data : DataFrame or dict, optional
        Where the formulas' variables are looked up. For a fit, by default its own data.
    weights : array or str, optional
        The weights for a model that is given as a formula.

    Returns
    -------
    HypothesisTest

    Examples
    --------
    >>> from rstyle import bptest, data, lm
    >>> round(float(bptest(lm("mpg ~ wt + hp", data("mtcars"))).p_value), 4)
    0.6438
    """
    studentize = flag(studentize, "studentize")
    fit = lm(formula, data, weights=weights) if isinstance(formula, str) else unwrapped(formula)
    if not isinstance(fit, LinearModel):
        raise ArgumentError(f"bptest() takes a formula or a fit from lm, not a {type(fit).__name__}")
    if weights is not None and not isinstance(formula, str):
        raise ArgumentError("a fit has its own weights; give weights only with a formula")
    model = fit.model_data
    precisions = np.ones(model.n_rows) if model.weights is None else model.weights
    squares = (precisions * np.asarray(fit.residuals) ** 2)[precisions > 0]
    if not (fit.df_residual and np.ptp(squares)):
        raise InputError("the residuals are all of one size, so there is no variance to explain")
    predictors = model.x if varformula is None else _variance_predictors(fit, varformula, data)
    auxiliary = solved_for(predictors[precisions > 0], squares / squares.mean(), True) if predictors.size else None
    if auxiliary is None or auxiliary.rank < 2:
        raise InputError("the variance needs at least one predictor that is not constant")
    explained, df = float(np.sum(auxiliary.effects[1:] ** 2)), auxiliary.rank - 1
    statistic = len(squares) * explained / (explained + auxiliary.rss) if studentize else explained / 2
    return HypothesisTest(
        ("statistic", "parameter", "method", "p.value", "data.name"),
        "studentized Breusch-Pagan test" if studentize else "Breusch-Pagan test",
        DataName.of(bptest, formula=formula),
        named("BP", statistic),
        named("BP", special.chdtrc(df, statistic)),
        named("df", df),
    )


def _variance_predictors(fit: LinearModel, varformula: str, data: object) -> np.ndarray:
    """The columns of the variance's formula, on the rows that were fitted."""
    rows = build_model(varformula, fit.arguments.get("data") if data is None else data, na_action="na.pass")
    columns = fit.model_data.align(rows.x, "varformula")
    if not np.isfinite(columns).all():
        raise InputError("varformula has missing or infinite values on rows that were fitted")
    return columns

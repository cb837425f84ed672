"""Small functions of an ``lm`` or ``glm`` fit, and what the packages that examine such fits share."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
from scipy import special

from rstyle.design import matrix_model
from rstyle.errors import ArgumentError
from rstyle.linear.glm_result import GeneralizedLinearModel
from rstyle.linear.intervals import confidence_level, limits_table
from rstyle.linear.result import LinearModel
from rstyle.numerics.least_squares import LeastSquares, least_squares
from rstyle.results import RMatrix
from rstyle.runtime.argument_types import SelectionLike
from rstyle.runtime.arguments import public, unwrapped

LinearFit: TypeAlias = LinearModel | GeneralizedLinearModel


def linear_fit(given: object, function: str) -> LinearFit:
    """The argument of `function`, which must be a fit of either kind."""
    fit = unwrapped(given)
    if not isinstance(fit, LinearModel | GeneralizedLinearModel):
        raise ArgumentError(f"{function}() takes a fit from lm or glm, not a {type(fit).__name__}")
    return fit


def solved_for(x: np.ndarray, y: np.ndarray, intercept: bool) -> LeastSquares:
    """The least-squares fit of y to the columns of x."""
    return least_squares(matrix_model(x, y, intercept=intercept).triangle(), intercept)


@public
def df_residual(object: LinearFit) -> int:
    """The residual degrees of freedom.

    Mirrors R's ``stats::df.residual``.

    Parameters
    ----------
    object : result of lm or glm
        The fit.

    Returns
    -------
    int

    Examples
    --------
    >>> from rstyle import data, df_residual, lm
    >>> df_residual(lm("mpg ~ wt", data("mtcars")))
    30
    """
    return linear_fit(object, "df_residual").df_residual


@public
def confint_default(object: LinearFit, parm: SelectionLike | None = None, level: float = 0.95) -> RMatrix:
    """Wald intervals for the coefficients: each estimate, plus and minus a normal quantile times its standard error.

    Mirrors R's ``stats::confint.default``.

    Parameters
    ----------
    object : result of lm or glm
        The fit.
    parm : names or positions from 1, optional
        Which coefficients; by default all.
    level : float
        The confidence level.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> from rstyle import binomial, confint_default, data, glm
    >>> confint_default(glm("am ~ wt", binomial, data("mtcars")), "wt")
           2.5 %    97.5 %
    wt -6.839293 -1.208647
    """
    fit, level = linear_fit(object, "confint_default"), confidence_level(level)
    estimates = fit.coef()
    names, centres = estimates.index, estimates.to_numpy()
    margin = special.ndtri((1 + level) / 2) * np.sqrt(np.diagonal(fit.vcov()))
    chosen = fit.chosen_positions(parm)
    return limits_table(np.column_stack([centres - margin, centres + margin])[chosen], names[chosen], level)

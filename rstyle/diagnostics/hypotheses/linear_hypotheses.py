"""Wald tests of linear equations in a model's coefficients."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rstyle.design import formula_lines
from rstyle.diagnostics.hypotheses.covariances import CovarianceLike, covariance_root, wald_squares
from rstyle.diagnostics.hypotheses.equations import equation_text, left_side, read_equations
from rstyle.diagnostics.hypotheses.tables import HypothesisTest
from rstyle.diagnostics.observations import require_residual_df
from rstyle.errors import ArgumentError, InputError, listing
from rstyle.linear import LinearModel
from rstyle.linear.estimates import LinearFit, linear_fit
from rstyle.numerics.tails import upper_chi_squared, upper_f
from rstyle.results import RMatrix
from rstyle.runtime.argument_types import NumbersLike
from rstyle.runtime.arguments import flag, match_option, public


@public
def linearHypothesis(
    model: LinearFit,
    hypothesis_matrix: str | Sequence[str] | ArrayLike | pd.DataFrame,
    rhs: NumbersLike | None = None,
    test: str | None = None,
    vcov_: CovarianceLike | None = None,
    white_adjust: bool | str = False,
    singular_ok: bool = False,
) -> HypothesisTest:
    """Test that the coefficients satisfy some linear equations.

    Mirrors R's ``car::linearHypothesis``.

    Parameters
    ----------
    model : lm or glm fit
        The model.
    hypothesis_matrix : str, list of str, vector or matrix
        Equations in the coefficients' names, such as ``"2 * wt - hp = 1"``, where a missing right side is 0. Or a
        matrix with a row for each equation and a column for each coefficient; labelled columns are matched by name.
    rhs : float or vector, optional
        The right sides that go with a matrix; by default 0.
    test : {"F", "Chisq"}, optional
        By default ``"F"`` for an ``lm`` and ``"Chisq"`` for a ``glm``.
    vcov_ : matrix or function, optional
        The coefficients' covariance, or a function that makes it from the model.
    white_adjust : bool or {"hc0", "hc1", "hc2", "hc3", "hc4"}
        For an ``lm``, whether to allow for unequal variances. True is ``"hc3"``.
    singular_ok : bool
        Whether the model may have aliased coefficients. The equations are then about the others.

    Returns
    -------
    DataFrame
        It prints as R's table. Its attribute ``value`` holds each left side less its right side, and ``vcov`` their
        covariance.

    Examples
    --------
    >>> from rstyle import data, linearHypothesis, lm
    >>> table = linearHypothesis(lm("mpg ~ wt + hp", data("mtcars")), "wt = -3")
    >>> round(float(table["Pr(>F)"].iloc[1]), 3)
    0.176
    """
    fit = linear_fit(model, "linearHypothesis")
    if fit.solution.aliased.any() and not flag(singular_ok, "singular_ok"):
        raise InputError("there are aliased coefficients in the model; drop their terms, or give singular_ok=True")
    is_linear = isinstance(fit, LinearModel)
    statistic = match_option(test or ("F" if is_linear else "Chisq"), ("F", "Chisq"), "test")
    if statistic == "F" or fit.dispersion_df != np.inf:
        require_residual_df(fit, "linearHypothesis")
    if fit.dispersion == 0:
        raise InputError("the residual sum of squares is 0, so there is nothing to test the hypothesis against")
    names = [fit.model_data.design.coefficient_names[column] for column in fit.solution.kept]
    matrix, constants, labels = _equations(hypothesis_matrix, rhs, names)
    supplied = covariance_root(fit, vcov_, white_adjust)
    root = matrix @ (fit.sigma() * fit.solution.inverse if supplied is None else supplied)
    gaps = matrix @ fit.solution.estimates - constants
    wald = float(wald_squares(root, gaps).sum())

    columns = _columns(fit, wald, len(gaps), statistic, with_squares=is_linear and supplied is None)
    written = labels or [""] * len(gaps)
    equations = "\n".join(equation_text(matrix[i], constants[i], names, written[i]) for i in range(len(gaps)))
    formula = "\n".join(formula_lines(fit.model_data.design.formula))
    note = "" if supplied is None else "\nNote: Coefficient covariance matrix supplied.\n"
    heading = f"\nLinear hypothesis test:\n{equations}\n\nModel 1: restricted model\nModel 2: {formula}\n{note}"
    table = HypothesisTest(columns, index=pd.RangeIndex(1, 3), dtype=float)
    table.heading = heading
    table.equations = tuple((left_side(row, names), float(side)) for row, side in zip(matrix, constants, strict=True))
    table.value, table.vcov = RMatrix(gaps[:, None], index=labels), RMatrix(root @ root.T, index=labels, columns=labels)
    return table


def _equations(given: object, rhs: object, names: list[str]) -> tuple[np.ndarray, np.ndarray, list[str] | None]:
    """The multipliers, the right sides, and the equations' own names if they have any."""
    cells = np.asarray(given)
    if cells.size == 0:
        raise InputError("hypothesis_matrix is empty; give at least one equation")
    if cells.dtype.kind in "OUT" and all(isinstance(cell, str) for cell in cells.ravel().tolist()):
        texts = cells.ravel().tolist()
        matrix, constants = read_equations(texts, names)
        if rhs is not None and any("=" in text for text in texts):
            raise ArgumentError("give the right sides either in the equations or as rhs, not both")
        return matrix, constants if rhs is None else constants + _right_sides(rhs, len(matrix)), texts
    if cells.dtype.kind not in "biuf" or cells.ndim > 2 or not np.isfinite(cells).all():
        raise ArgumentError("hypothesis_matrix must be equations as text, or a vector or matrix of finite numbers")
    matrix = np.atleast_2d(cells).astype(float)
    if matrix.shape[1] != len(names):
        raise InputError(
            f"hypothesis_matrix has {matrix.shape[1]} columns, but the model has {len(names)} coefficients: "
            f"{listing(names)}"
        )
    if isinstance(given, pd.DataFrame | pd.Series) and set(given.axes[-1]) == set(names):
        matrix = matrix[:, given.axes[-1].get_indexer(pd.Index(names))]
    return matrix, np.zeros(len(matrix)) if rhs is None else _right_sides(rhs, len(matrix)), None


def _right_sides(rhs: object, count: int) -> np.ndarray:
    values = np.ravel(np.asarray(rhs))
    if values.dtype.kind not in "biuf" or len(values) not in (1, count) or not np.isfinite(values).all():
        raise InputError(f"rhs must be a finite number for each of the {count} equations")
    return np.resize(values.astype(float), count)


def _columns(fit: LinearFit, wald: float, df: int, statistic: str, with_squares: bool) -> dict[str, list[float]]:
    columns: dict[str, list[float]] = {"Res.Df": [fit.df_residual + df, fit.df_residual]}
    gain = wald * fit.dispersion
    if with_squares:
        columns["RSS"] = [fit.deviance + gain, fit.deviance]
    columns["Df"] = [np.nan, df]
    if with_squares:
        columns["Sum of Sq"] = [np.nan, gain]
    if statistic == "F":
        return columns | {"F": [np.nan, wald / df], "Pr(>F)": [np.nan, float(upper_f(wald / df, df, fit.df_residual))]}
    return columns | {"Chisq": [np.nan, wald], "Pr(>Chisq)": [np.nan, float(upper_chi_squared(wald, df))]}

"""The covariance of the coefficients that a Wald test uses, held as a square root, and the test's statistic."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rstyle.diagnostics.observations import Observations
from rstyle.errors import ArgumentError, InputError, listing
from rstyle.linear import LinearModel
from rstyle.linear.estimates import LinearFit
from rstyle.numerics.triangle import triangularise
from rstyle.runtime.arguments import flag, match_option

CovarianceLike: TypeAlias = ArrayLike | pd.DataFrame | Callable[[LinearFit], ArrayLike | pd.DataFrame]
"""A covariance matrix for a fit's coefficients, or a function that makes one from the fit."""

# A hypothesis follows from those before it if no more than this share of its standard error is its own.
_SINGULAR = 1e-10


def covariance_root(fit: LinearFit, vcov: CovarianceLike | None, white_adjust: bool | str | None) -> np.ndarray | None:
    """A matrix A whose AA' is the requested covariance of the estimable coefficients, or None if none is."""
    if not isinstance(white_adjust, str):
        white_adjust = "hc3" if flag(white_adjust, "white_adjust") else None
    if white_adjust is None:
        return None if vcov is None else _root(given_covariance(fit, vcov))
    if vcov is not None:
        raise ArgumentError("give either vcov_ or white_adjust, not both")
    if not isinstance(fit, LinearModel):
        raise ArgumentError("white_adjust applies to a fit of lm; for a glm, give the covariance matrix as vcov_")
    return _sandwich_root(fit, match_option(white_adjust, ("hc0", "hc1", "hc2", "hc3", "hc4"), "white_adjust"))


def given_covariance(fit: LinearFit, vcov: CovarianceLike | None) -> np.ndarray:
    """The caller's covariance matrix, or what its function makes of the fit, for the estimable coefficients."""
    given = vcov(fit) if callable(vcov) else vcov
    names, kept = np.array(fit.model_data.design.coefficient_names), fit.solution.kept
    if isinstance(given, pd.DataFrame) and not isinstance(given.columns, pd.RangeIndex):
        absent = [name for name in names[kept].tolist() if name not in given.columns]
        if absent:
            raise InputError(f"vcov_ has no column for the coefficients {listing(absent)}")
        if given.shape[0] == given.shape[1]:
            places = given.columns.get_indexer(pd.Index(names[kept]))
            given = given.iloc[places, places]
    matrix = np.asarray(given, dtype=float)
    if matrix.shape == (len(names), len(names)):
        matrix = matrix[np.ix_(kept, kept)]
    if matrix.shape != (len(kept), len(kept)):
        raise InputError(f"vcov_ must be a {len(kept)} x {len(kept)} matrix, but its shape is {matrix.shape}")
    if not np.isfinite(matrix).all() or (matrix.diagonal() <= 0).any():
        raise InputError("vcov_ must be finite, with positive variances on its diagonal")
    return matrix


def _root(covariance: np.ndarray) -> np.ndarray:
    # Working on the correlations keeps coefficients of very different sizes accurate.
    errors = np.sqrt(covariance.diagonal())
    correlation = covariance / np.outer(errors, errors)
    values, vectors = np.linalg.eigh(correlation)
    if values.min(initial=0) < -1e-6 or not np.allclose(correlation, correlation.T, atol=1e-6):
        raise InputError("vcov_ is no covariance matrix: it must be symmetric and positive semi-definite")
    return errors[:, None] * vectors * np.sqrt(np.maximum(values, 0))


def _sandwich_root(fit: LinearModel, kind: str) -> np.ndarray:
    """White's covariance, with the small-sample corrections of MacKinnon and White, and of Cribari-Neto."""
    rows, solution = Observations(fit), fit.solution
    hat = rows.measure(fit.hatvalues())
    if (hat == 1).any():
        raise InputError(f"white_adjust is undefined, since the rows {listing(rows.labels[hat == 1])} have leverage 1")
    squares = rows.residuals("pearson") ** 2
    if kind == "hc1":
        squares *= len(hat) / fit.df_residual
    elif kind != "hc0":
        power = {"hc2": 1, "hc3": 2, "hc4": np.minimum(4, hat / hat.mean())}[kind]
        squares /= (1 - hat) ** power
    scores = np.sqrt(rows.weights * squares)[:, None] * solution.combine(rows.x, solution.inverse)
    return solution.inverse @ triangularise(scores).T


def wald_squares(root: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The terms of the Wald statistic of values whose covariance is ``root @ root.T``.

    Each term is what one value adds to the statistic of those before it.
    """
    triangle = triangularise(root.T)
    lengths = np.linalg.norm(root, axis=1)
    if len(triangle) < len(values) or (np.abs(triangle.diagonal()) <= _SINGULAR * lengths).any():
        raise InputError("the hypotheses cannot be tested together: one is empty, or follows from the others")
    return np.linalg.solve(triangle.T, values) ** 2

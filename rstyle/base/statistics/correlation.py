"""Variances, covariances and correlations, of vectors and of the columns of tables."""

from __future__ import annotations

from itertools import product

import numpy as np
import pandas as pd

from rstyle.base.registry import Numbers, r_function
from rstyle.base.sums import precise_covariance, precise_sum
from rstyle.errors import InputError, warn
from rstyle.runtime.arguments import match_option
from rstyle.values import NA_REAL, DataFrame, Matrix, Vector, as_numeric_matrix, double, matrix_of, require_memory
from rstyle.values.strictness import IN_FORMULA

_USES = ("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs")
_METHODS = ("pearson", "kendall", "spearman")


def variance(values: np.ndarray, na_rm: bool = False) -> float:
    if (gaps := np.isnan(values)).any():
        values = values[~gaps] if na_rm else values[:0]
    return precise_covariance(values, values) if len(values) > 1 else NA_REAL


@r_function("sd", reach="summary")
def _sd(x: Numbers, na_rm: bool = False) -> Vector:
    return double(np.sqrt([variance(x, na_rm)]))


@r_function("var", reach="summary")
def _var(x: Vector, y: Vector | None = None, na_rm: bool = False, use: str | None = None) -> Vector:
    if y is None and use is None and x.is_number and x.dim is None:
        return double([variance(x.numbers(), na_rm)])
    return _association(
        x, x if y is None else y, use or ("na.or.complete" if na_rm else "everything"), "pearson", False
    )


def _enter(name: str, scaled: bool) -> None:
    @r_function(name, reach="summary")
    def association(x: Vector, y: Vector | None = None, use: str = "everything", method: str = "pearson") -> Vector:
        if y is None and not isinstance(x, Matrix | DataFrame):
            raise InputError(f"{name}() needs both x and y, or a matrix or a data frame as x")
        return _association(x, x if y is None else y, use, match_option(method, _METHODS, "method"), scaled)


_enter("cov", False)
_enter("cor", True)


def _association(x: Vector, y: Vector, use: str, method: str, scaled: bool) -> Vector:
    left = as_numeric_matrix(x)
    right = left if y is x else as_numeric_matrix(y)
    if left.nrow != right.nrow:
        raise InputError(f"x has {left.nrow} values, but y has {right.nrow}")
    require_memory(24 * left.ncol * right.ncol, f"a matrix of {left.ncol:,} by {right.ncol:,}")
    first = left.grid()
    grid = _without_gaps(first, first if y is x else right.grid(), match_option(use, _USES, "use"), method, scaled)
    has_columns = isinstance(x, Matrix | DataFrame) or isinstance(y, Matrix | DataFrame)
    # In a formula, a single column such as scale(x) stands for a vector.
    if not has_columns or (grid.size == 1 and IN_FORMULA.get()):
        return double(grid)
    return matrix_of(grid, left.labels(1), right.labels(1))


def _without_gaps(x: np.ndarray, y: np.ndarray, use: str, method: str, scaled: bool) -> np.ndarray:
    """The association of each column of x with each of y, with missing values treated as `use` says."""
    gaps_x, gaps_y = np.isnan(x), np.isnan(y)
    if not (gaps_x.any() or gaps_y.any()):
        return _of_complete(x, y, method, scaled)
    if use == "all.obs":
        raise InputError("missing observations in cov/cor")
    if use in ("complete.obs", "na.or.complete"):
        rows = ~(gaps_x.any(axis=1) | gaps_y.any(axis=1))
        if use == "complete.obs" and not rows.any():
            raise InputError("no complete element pairs")
        kept = x[rows]
        return _of_complete(kept, kept if y is x else y[rows], method, scaled)
    result = np.full((x.shape[1], y.shape[1]), NA_REAL)
    whole_x, whole_y = ~gaps_x.any(axis=0), ~gaps_y.any(axis=0)
    kept = x[:, whole_x]
    result[np.ix_(whole_x, whole_y)] = _of_complete(kept, kept if y is x else y[:, whole_y], method, scaled)
    if use == "everything":
        if scaled and y is x:
            np.fill_diagonal(result, 1)
        return result
    for i, j in product(range(x.shape[1]), range(y.shape[1])):
        if y is x and j < i:
            result[i, j] = result[j, i]
        elif not (whole_x[i] and whole_y[j]):
            rows = ~(gaps_x[:, i] | gaps_y[:, j])
            result[i, j] = _of_complete(x[rows, i, None], y[rows, j, None], method, scaled).item()
    return result


def _of_complete(x: np.ndarray, y: np.ndarray, method: str, scaled: bool) -> np.ndarray:
    if len(x) < 2:
        return np.full((x.shape[1], y.shape[1]), NA_REAL)
    if method == "kendall":
        products, squares_x, squares_y = _concordances(x, y)
    else:
        left = _centred(x, method)
        right = left if y is x else _centred(y, method)
        products = (
            precise_sum((left * right).ravel()).reshape(1, 1) if left.size == right.size == len(x) else left.T @ right
        )
        products = products / (len(x) - 1)
        if not scaled:
            return np.asarray(products)
        squares_x, squares_y = (
            products.diagonal() if y is x else precise_sum(side * side) / (len(x) - 1) for side in (left, right)
        )
    if not scaled:
        return products
    result = (products / np.outer(np.sqrt(squares_x), np.sqrt(squares_y))).clip(-1, 1)
    if not (squares_x.all() and squares_y.all()):
        warn("the standard deviation is zero")
        result[squares_x == 0] = result[:, squares_y == 0] = NA_REAL
    if y is x:
        np.fill_diagonal(result, 1)
    return np.asarray(result)


def _centred(columns: np.ndarray, method: str) -> np.ndarray:
    if method == "spearman":
        columns = pd.DataFrame(columns).rank().to_numpy()
    # The second pass takes out what rounding left of the mean, so that a constant column is exactly zero.
    centred = columns - columns.mean(axis=0)
    centred -= centred.mean(axis=0)
    return np.asarray(centred)


def _concordances(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Over all ordered pairs of rows: the concordant less the discordant, and those not tied in x and in y."""
    from scipy.stats import kendalltau

    def untied(column: np.ndarray) -> float:
        return float(len(column) ** 2 - (np.unique(column, return_counts=True)[1] ** 2).sum())

    pairs_x, pairs_y = (np.array([untied(column) for column in side.T]) for side in (x, y))
    products = np.zeros((x.shape[1], y.shape[1]))
    for i, j in product(np.flatnonzero(pairs_x), np.flatnonzero(pairs_y)):
        products[i, j] = np.rint(kendalltau(x[:, i], y[:, j]).statistic * np.sqrt(pairs_x[i] * pairs_y[j]))
    return products, pairs_x, pairs_y


@r_function("cov2cor", reach="summary")
def _cov2cor(V: Vector) -> Vector:
    if not (isinstance(V, Matrix) and V.nrow == V.ncol):
        raise InputError("cov2cor() needs a square numeric matrix")
    grid = as_numeric_matrix(V).grid()
    scales = np.sqrt(1 / grid.diagonal())
    if not np.isfinite(scales).all():
        warn("diag(V) had non-positive or NA entries; the non-finite result may be dubious")
    result = scales[:, None] * grid * scales
    np.fill_diagonal(result, 1)
    return V.like(double(result))

"""Solving linear systems: inverses, determinants, and Cholesky's factor."""

from __future__ import annotations

import math
import sys

import numpy as np

from rstyle.base.registry import r_function
from rstyle.errors import InputError
from rstyle.values import (
    NA_REAL,
    DataFrame,
    List,
    Matrix,
    Names,
    Vector,
    as_numbers,
    as_numeric_matrix,
    character,
    double,
    integer,
    logical,
    matrix_of,
)


def square_matrix(x: Vector, name: str) -> Matrix:
    matrix = as_numeric_matrix(x)
    if matrix.nrow != matrix.ncol:
        raise InputError(f"'{name}' ({matrix.nrow} x {matrix.ncol}) must be square")
    return matrix


def require_finite(grid: np.ndarray) -> np.ndarray:
    if not np.isfinite(grid).all():
        raise InputError("infinite or missing values in 'x'")
    if not grid.size:
        raise InputError("a dimension is zero")
    return grid


def right_sides(b: Vector, rows: int) -> np.ndarray:
    grid = as_numeric_matrix(b).grid()
    if len(grid) != rows:
        raise InputError(f"the right-hand side has {len(grid)} rows, but the matrix has {rows}")
    return grid


def solution_like(b: Vector, grid: np.ndarray, names: Names) -> Vector:
    """The solution as a matrix if the right-hand side was one, and otherwise as a vector."""
    if isinstance(b, Matrix | DataFrame):
        return matrix_of(grid, names, as_numeric_matrix(b).labels(1))
    return double(grid, names)


def lu_factors(grid: np.ndarray, norm: str = "1") -> tuple[np.ndarray, np.ndarray, float]:
    """The LU decomposition with its pivots, and LAPACK's estimate of the reciprocal condition number."""
    from scipy.linalg import lapack

    factors, pivots, zero_pivot = lapack.dgetrf(grid)
    if zero_pivot:
        return factors, pivots, 0.0
    if not np.isfinite(grid).all():
        return factors, pivots, math.nan
    return factors, pivots, lapack.dgecon(factors, lapack.dlange(norm, grid), norm=norm)[0]


def solve_matrix(a: Vector, b: Vector | None = None, tol: float = sys.float_info.epsilon) -> Vector:
    from scipy.linalg import lapack

    matrix = square_matrix(a, "a")
    if not matrix.nrow:
        raise InputError("'a' has no rows")
    if b is None:
        b = matrix_of(np.eye(matrix.nrow), None, matrix.labels(0))
    sides = right_sides(b, matrix.nrow)
    factors, pivots, reciprocal = lu_factors(matrix.grid())
    if len(zeros := np.flatnonzero(factors.diagonal() == 0) + 1):
        raise InputError(f"system is exactly singular: U[{zeros[0]},{zeros[0]}] = 0")
    if reciprocal < tol:
        raise InputError(f"system is computationally singular: reciprocal condition number = {reciprocal:g}")
    return solution_like(b, lapack.dgetrs(factors, pivots, sides)[0], matrix.labels(1))


def _log_determinant(x: Vector) -> tuple[float, float]:
    if not isinstance(x, Matrix):
        raise InputError("a determinant needs a square matrix; for a data frame, use as.matrix()")
    grid = square_matrix(x, "x").grid()
    if np.isnan(grid).any():
        return 1, NA_REAL
    sign, modulus = np.linalg.slogdet(grid)
    return sign or 1, modulus


@r_function("det", reach="summary")
def _det(x: Vector) -> Vector:
    sign, modulus = _log_determinant(x)
    return double([sign * np.exp(modulus)])


@r_function("determinant")
def _determinant(x: Vector, logarithm: bool = True) -> Vector:
    """The determinant's modulus, by default as its logarithm, and its sign."""
    sign, modulus = _log_determinant(x)
    size = double([modulus if logarithm else np.exp(modulus)]).with_attributes({"logarithm": logical([logarithm])})
    return List([size, integer([sign])], ["modulus", "sign"]).with_attributes({"class": character(["det"])})


@r_function("chol", reach="ranks")
def _chol(x: Vector) -> Matrix:
    """The upper triangular R for which ``t(R) %*% R`` is x. Only the upper triangle of x is read."""
    from scipy.linalg import lapack

    matrix = square_matrix(x, "x")
    require_finite(np.triu(matrix.grid()))
    factor, failed_order = lapack.dpotrf(matrix.grid(), clean=True)
    if failed_order:
        raise InputError(f"the leading minor of order {failed_order} is not positive")
    return matrix_of(factor, matrix.labels(0), matrix.labels(1))


def _leading_triangle(x: Vector, size: int | None) -> np.ndarray:
    grid = as_numeric_matrix(x).grid()
    size = grid.shape[1] if size is None else size
    if not 1 <= size <= min(grid.shape):
        raise InputError(f"a matrix of {len(grid)} x {grid.shape[1]} has no triangle of size {size}")
    if len(zeros := np.flatnonzero(grid.diagonal()[:size] == 0)):
        raise InputError(f"the matrix is singular: element {zeros[0] + 1} of its diagonal is zero")
    return grid[:size, :size]


@r_function("chol2inv", reach="ranks")
def _chol2inv(x: Vector, size: int | None = None) -> Matrix:
    """The inverse of ``t(x) %*% x``, for an upper triangular x."""
    from scipy.linalg import lapack

    upper = np.triu(lapack.dpotri(_leading_triangle(x, size))[0])
    return matrix_of(upper + np.triu(upper, 1).T)


@r_function("backsolve", reach="ranks")
def _backsolve(r: Vector, x: Vector, k: int | None = None, upper_tri: bool = True, transpose: bool = False) -> Vector:
    """The solution of a triangular system."""
    from scipy.linalg import lapack

    triangle, sides = _leading_triangle(r, k), as_numeric_matrix(x).grid()
    if len(sides) < len(triangle):
        raise InputError(f"the right-hand side has {len(sides)} rows, but the triangle has {len(triangle)}")
    solution = lapack.dtrtrs(triangle, sides[: len(triangle)], lower=not upper_tri, trans=transpose)[0]
    return matrix_of(solution) if isinstance(x, Matrix) else double(solution)


@r_function("forwardsolve", reach="ranks")
def _forwardsolve(
    l: Vector,  # noqa: E741
    x: Vector,
    k: int | None = None,
    upper_tri: bool = False,
    transpose: bool = False,
) -> Vector:
    return _backsolve(l, x, k, upper_tri, transpose)


@r_function("ginv")
def _ginv(X: Vector, tol: float = math.sqrt(sys.float_info.epsilon)) -> Matrix:
    """The Moore-Penrose inverse, as in MASS. Singular values below `tol` times the largest count as zero."""
    return matrix_of(np.linalg.pinv(require_finite(as_numeric_matrix(X).grid()), tol))


@r_function("mahalanobis")
def _mahalanobis(x: Vector, center: Vector, cov: Vector, inverted: bool = False) -> Vector:
    """The squared distance of each row of x from the centre, measured by a covariance matrix."""
    rows = as_numeric_matrix(x) if isinstance(x, Matrix | DataFrame) else matrix_of(as_numbers(x)[None, :])
    precision = square_matrix(cov if inverted else solve_matrix(cov), "cov").grid()
    if not rows.ncol == center.length == len(precision):
        raise InputError(f"x has {rows.ncol} columns, center has {center.length} values and cov {len(precision)} rows")
    centred = rows.grid() - as_numbers(center)
    return double(np.sum(centred @ precision * centred, axis=1), rows.labels(0))

"""R's QR decomposition, which finds the rank by moving negligible columns to the end, and what it solves."""

from __future__ import annotations

import sys
from dataclasses import dataclass

import numpy as np

from rstyle.base.matrices.linear_systems import require_finite, right_sides, solution_like, solve_matrix
from rstyle.base.registry import r_function
from rstyle.errors import InputError, NotPorted
from rstyle.numerics.lapack import dger, dtrtrs
from rstyle.runtime.threads import one_blas_thread
from rstyle.values import (
    NA_REAL,
    List,
    Matrix,
    Names,
    Positions,
    Vector,
    as_int,
    as_numbers,
    as_numeric_matrix,
    character,
    double,
    integer,
    logical,
    matrix_of,
    require_memory,
)

_TOLERANCE = 1e-7


@dataclass(frozen=True)
class Householder:
    """A decomposition in R's compact form."""

    packed: np.ndarray
    """R in the upper triangle. Below it, each column has its reflection's normal, but for the first entry."""
    heads: np.ndarray
    """The first entry of each normal."""
    pivot: np.ndarray
    """The columns' original places, from 0."""
    rank: int
    row_names: Names
    column_names: Names
    """In the pivoted order."""

    def triangle(self) -> np.ndarray:
        return np.triu(self.packed[: min(self.packed.shape)])

    def as_list(self, tolerance: float | None = None) -> List:
        """R's object of class "qr". That of a fit has its `tolerance` too, and another order."""
        parts: dict[str, Vector] = {"qr": matrix_of(self.packed, self.row_names, self.column_names)}
        rank = {"rank": integer([self.rank])}
        steps = {"qraux": double(self.heads), "pivot": Positions(self.pivot + 1)}
        parts |= {**rank, **steps} if tolerance is None else {**steps, "tol": double([tolerance]), **rank}
        return List(parts.values(), parts).with_attributes({"class": character(["qr"])})

    def rotated(self, y: np.ndarray, transposed: bool) -> np.ndarray:
        """Q, or its transpose, times the columns of y."""
        y = y.copy()
        steps = range(min(self.rank, len(y) - 1))
        for k in steps if transposed else reversed(steps):
            if self.heads[k]:
                normal = np.append(self.heads[k], self.packed[k + 1 :, k])
                y[k:] -= np.outer(normal, normal @ y[k:] / normal[0])
        return y


def decompose(x: Matrix, tolerance: float = _TOLERANCE) -> Householder:
    packed = np.array(require_finite(x.grid()), order="F")
    rows, columns = packed.shape
    # Each step calls numpy's BLAS and then SciPy's, whose threads would fight over the cores.
    with one_blas_thread():
        lengths = np.array([_length(column) for column in packed.T])
        least = tolerance * np.where(lengths == 0, 1, lengths)
        pivot, heads, kept = np.arange(columns), np.zeros(columns), columns
        for k in range(min(rows, columns)):
            while k < kept and _length(packed[k:, k]) < least[pivot[k]]:
                packed[:, k:], pivot[k:] = np.roll(packed[:, k:], -1, axis=1), np.roll(pivot[k:], -1)
                kept -= 1
            if k < rows - 1:
                heads[k] = _reflect(packed, k)
    # Columns that no reflection reached keep the length of what is left of them.
    heads[rows - 1 :] = np.abs(packed[-1, rows - 1 :])
    names = x.labels(1)
    return Householder(packed, heads, pivot, min(kept, rows), x.labels(0), None if names is None else names[pivot])


def _length(column: np.ndarray) -> float:
    from scipy.linalg.blas import dnrm2

    return float(dnrm2(column))


def _reflect(packed: np.ndarray, k: int) -> float:
    """Clear column k below the diagonal, and keep the normal there. Give the normal's first entry."""
    length = _length(packed[k:, k])
    if length == 0:
        return 0.0
    signed = -length if packed[k, k] < 0 else length
    normal = np.zeros(len(packed))
    normal[k:] = packed[k:, k] * (1 / signed)
    normal[k] += 1
    if (rest := packed[:, k + 1 :]).size:
        dger(1.0, normal, -(normal @ rest) / normal[k], a=rest, overwrite_a=True)
    packed[k, k], packed[k + 1 :, k] = -signed, normal[k + 1 :]
    return float(normal[k])


@r_function("qr")
def _qr(x: Vector, tol: float = _TOLERANCE) -> Vector:
    """The QR decomposition, as a list with ``qr``, ``rank``, ``qraux`` and ``pivot``."""
    return decompose(as_numeric_matrix(x), tol).as_list()


@r_function("is.qr")
def _is_qr(x: Vector) -> bool:
    return "qr" in x.classes


def unpacked(qr: Vector) -> Householder:
    if not (isinstance(qr, List) and _is_qr(qr)):
        raise InputError("argument is not a QR decomposition; make one with qr()")
    packed = as_numeric_matrix(qr.get("qr"))
    heads, pivot = as_numbers(qr.get("qraux")), as_numbers(qr.get("pivot")).astype(np.intp) - 1
    return Householder(packed.grid(), heads, pivot, as_int(qr.get("rank")), packed.labels(0), packed.labels(1))


def decomposition_of(x: Vector, tolerance: float = _TOLERANCE) -> Householder:
    """That of a matrix, or the one that x already is."""
    return unpacked(x) if _is_qr(x) else decompose(as_numeric_matrix(x), tolerance)


@r_function("qr.R")
def _qr_r(qr: Vector, complete: bool = False) -> Matrix:
    found = unpacked(qr)
    triangle = np.triu(found.packed) if complete else found.triangle()
    return matrix_of(
        triangle, None if found.row_names is None else found.row_names[: len(triangle)], found.column_names
    )


@r_function("qr.Q")
def _qr_q(qr: Vector, complete: bool = False) -> Matrix:
    found = unpacked(qr)
    rows = len(found.packed)
    columns = rows if complete else min(found.packed.shape)
    require_memory(24 * rows * columns, f"a matrix of {rows:,} by {columns:,}")
    return matrix_of(found.rotated(np.eye(rows, columns), transposed=False))


def _coefficients(found: Householder, y: Vector, aliased: float) -> Vector:
    effects, rank = found.rotated(right_sides(y, len(found.packed)), transposed=True), found.rank
    solution = np.full((len(found.pivot), effects.shape[1]), aliased)
    if rank:
        solution[found.pivot[:rank]] = dtrtrs(found.packed[:rank, :rank], effects[:rank])[0]
    names = found.column_names
    return solution_like(y, solution, None if names is None else names[np.argsort(found.pivot)])


@r_function("qr.coef")
def _qr_coef(qr: Vector, y: Vector) -> Vector:
    """The least-squares coefficients, with NA for aliased columns."""
    return _coefficients(unpacked(qr), y, NA_REAL)


def _enter_projection(name: str, is_fitted: bool) -> None:
    @r_function(name)
    def project(qr: Vector, y: Vector) -> Vector:
        found = unpacked(qr)
        effects = found.rotated(right_sides(y, len(found.packed)), transposed=True)
        effects[slice(found.rank, None) if is_fitted else slice(found.rank)] = 0
        return solution_like(y, found.rotated(effects, transposed=False), as_numeric_matrix(y).labels(0))


_enter_projection("qr.fitted", is_fitted=True)
_enter_projection("qr.resid", is_fitted=False)


@r_function("qr.solve")
def _qr_solve(a: Vector, b: Vector | None = None, tol: float = _TOLERANCE) -> Vector:
    """The solution of a system of full rank, by least squares if it has more rows than columns."""
    found = decomposition_of(a, tol)
    rows, columns = found.packed.shape
    if found.rank < min(rows, columns):
        raise InputError("singular matrix 'a' in solve")
    if b is None:
        if rows != columns:
            raise InputError("only square matrices can be inverted")
        b = matrix_of(np.eye(rows))
    return _coefficients(found, b, 0.0)


@r_function("lsfit")
def _lsfit(x: Vector, y: Vector, *, intercept: bool = True, tolerance: float = _TOLERANCE) -> List:
    """The least-squares fit of one response on the columns of x, which may have no missing values."""
    given, response = as_numeric_matrix(x), as_numbers(y)
    labels = given.labels(1)
    names = labels if labels is not None else ["X"] if given.ncol == 1 else [f"X{j + 1}" for j in range(given.ncol)]
    if len(response) != given.nrow or np.isnan(response).any() or np.isnan(given.grid()).any():
        raise NotPorted("lsfit() is ported only for one response and complete rows; call lm()")
    columns = np.column_stack([np.ones((given.nrow, int(intercept))), given.grid()])
    found = decompose(matrix_of(columns, given.labels(0), [*["Intercept"] * intercept, *names]), tolerance)
    effects = found.rotated(response[:, None], transposed=True)
    residuals = found.rotated(np.where(np.arange(given.nrow)[:, None] < found.rank, 0, effects), transposed=False)
    qr = found.as_list(tolerance)
    order = ["qr", "qraux", "rank", "pivot", "tol"]
    parts = {
        "coefficients": _coefficients(found, double(response), 0.0),
        "residuals": double(residuals.ravel()),
        "intercept": logical([intercept]),
        "qr": List([double(effects.ravel()), *map(qr.get, order)], ["qt", *order]).with_attributes(qr.attributes),
    }
    return List(parts.values(), parts)


@r_function("solve", reach="ranks")
def _solve(a: Vector, b: Vector | None = None, tol: float = sys.float_info.epsilon) -> Vector:
    """The x for which ``a %*% x`` is b; without b, the inverse of a."""
    return _qr_solve(a, b) if _is_qr(a) else solve_matrix(a, b, tol)

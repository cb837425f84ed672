"""Turning and multiplying matrices, and the positions of their cells."""

from __future__ import annotations

import numpy as np

from rstyle.base.objects.conversions import as_matrix
from rstyle.base.objects.dimensions import shape_of
from rstyle.base.registry import r_function
from rstyle.errors import InputError
from rstyle.values import (
    Array,
    DataFrame,
    Factor,
    Matrix,
    Vector,
    as_numbers,
    as_numeric_matrix,
    describe,
    matrix_of,
    require_memory,
)
from rstyle.values.vectors import FactorMatrix


def _permuted(x: Array, axes: list[int]) -> Array:
    if type(x.storage) is np.ndarray:
        cells = Vector(x.grid().transpose(axes).ravel("F"), x.type)
    else:
        cells = x.pick(np.arange(x.length).reshape(x.dim, order="F").transpose(axes).ravel("F"))
    titles = None if x.titles is None else [x.titles[axis] for axis in axes]
    result = cells.with_dim([x.dim[axis] for axis in axes], [x.labels(axis) for axis in axes], titles)
    result.attributes = x.attributes
    return result


@r_function("t", reach="neighbours")
def transpose(x: Vector) -> Array:
    """The transpose. A vector becomes one row, and a data frame a matrix."""
    if x.type == "NULL" or len(x.dim or ()) > 2:
        raise InputError("argument is not a matrix")
    if isinstance(x, DataFrame):
        x = as_matrix(x)
    if isinstance(x, Matrix):
        return _permuted(x.with_dim(x.dim, x.dimnames) if isinstance(x, Factor) else x, [1, 0])
    row = x.with_dim((1, x.length), (None, x.names), None if x.titles is None else ("", *x.titles))
    row.attributes = x.attributes
    return FactorMatrix.of(x, row) if isinstance(x, Factor) else row


@r_function("aperm")
def _aperm(a: Vector, perm: Vector | None = None) -> Array:
    """The array with its dimensions in another order, given by number or by name; reversed, by default."""
    if not isinstance(a, Array):
        raise InputError(f"aperm() needs an array, not {describe(a)}")
    in_order = list(range(len(a.dim)))
    if perm is None:
        return _permuted(a, in_order[::-1])
    titles = a.titles or ()
    if perm.type == "character":
        axes = [titles.index(title) if title in titles else -1 for title in perm.data]
    else:
        axes = (as_numbers(perm) - 1).tolist()
    if sorted(axes) != in_order:
        raise InputError(f"perm must name each of the {len(in_order)} dimensions once")
    return _permuted(a, list(map(int, axes)))


def _factor_of_product(x: Vector) -> Matrix:
    if not x.is_number:
        raise InputError(f"requires numeric matrix/vector arguments, not {describe(x)}")
    return as_numeric_matrix(x if isinstance(x, Matrix) else x.bare())


def _product(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    if a.shape[1] != len(b):
        raise InputError(f"non-conformable arguments: {a.shape[1]} against {len(b)}")
    require_memory(8 * len(a) * b.shape[1], f"a matrix of {len(a):,} by {b.shape[1]:,}")
    return (b.T @ a.T).T  # type: ignore[no-any-return]


@r_function("crossprod", reach="neighbours")
def _crossprod(x: Vector, y: Vector | None = None) -> Matrix:
    """``t(x) %*% y``, or ``t(x) %*% x``."""
    left = _factor_of_product(x)
    right = left if y is None else _factor_of_product(y)
    a, b = left.grid().T, right.grid()
    if y is not None and a.shape[1] != len(b):
        # A vector is a row where it does not fit as a column.
        a, b = (a, b.T) if len(x) == 1 and y.dim is None else (a.T, b) if x.dim is None else (a, b)
    return matrix_of(_product(a, b), left.labels(1), right.labels(1))


@r_function("tcrossprod", reach="neighbours")
def _tcrossprod(x: Vector, y: Vector | None = None) -> Matrix:
    """``x %*% t(y)``, or ``x %*% t(x)``."""
    left = _factor_of_product(x)
    right = left if y is None else _factor_of_product(y)
    a, b = left.grid(), right.grid().T
    if y is not None and a.shape[1] != len(b):
        a, b = (a.T, b) if x.dim is None else (a, b.T) if y.dim is None else (a, b)
    return matrix_of(_product(a, b), left.labels(0), right.labels(0))


def _cell_positions(shape: tuple[int, ...]) -> np.ndarray:
    """The row and the column of each cell, from 1."""
    if len(shape) != 2:
        raise InputError("a matrix or a data frame is needed here")
    return np.indices(shape) + 1


@r_function("row")
def _row(x: Vector) -> Matrix:
    return matrix_of(_cell_positions(shape_of(x))[0])


@r_function("col")
def _col(x: Vector) -> Matrix:
    return matrix_of(_cell_positions(shape_of(x))[1])


def _above_diagonal(x: Vector) -> np.ndarray:
    """How far each cell is to the right of the diagonal."""
    rows, columns = _cell_positions(shape if len(shape := shape_of(x)) == 2 else (x.length, 1))
    return columns - rows  # type: ignore[no-any-return]


@r_function("upper.tri", mask=True)
def _upper_tri(x: Vector, diag: bool = False) -> Matrix:
    return matrix_of(_above_diagonal(x) >= (0 if diag else 1))


@r_function("lower.tri", mask=True)
def _lower_tri(x: Vector, diag: bool = False) -> Matrix:
    return matrix_of(_above_diagonal(x) <= (0 if diag else -1))

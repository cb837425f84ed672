"""Making vectors, matrices and arrays of a given size, and diagonal and outer products."""

from __future__ import annotations

import math

import numpy as np

from rstyle.base.arguments import Dots
from rstyle.base.matrices.sparse import is_sparse
from rstyle.base.matrices.sparse import sparse as as_sparse
from rstyle.base.objects.conversions import as_matrix
from rstyle.base.objects.dimensions import checked_shape
from rstyle.base.objects.naming import set_dimnames
from rstyle.base.registry import Numbers, RFunction, r_function
from rstyle.errors import InputError
from rstyle.values import (
    Array,
    DataFrame,
    Factor,
    List,
    Matrix,
    Vector,
    as_int,
    as_numbers,
    as_numeric_matrix,
    as_text,
    as_vector,
    assign,
    character,
    describe,
    double,
    integer,
    missing_values,
    recycle,
    refuse_in_formula,
    require_memory,
)
from rstyle.values.operators import ARITHMETIC, COMPARISONS

_DTYPES = {"double": np.float64, "integer": np.int64, "logical": np.bool_}
_NA = missing_values("logical")


@r_function("vector", scalar=False)
def _vector(mode: str = "logical", length: int = 0) -> Vector:
    """A vector to be filled in: of zeros, FALSE, empty text, or NULL items."""
    if length < 0:
        raise InputError(f"a length cannot be {length}")
    require_memory(8 * length, f"a vector of {length:,} elements")
    if mode in ("list", "character"):
        return List([None] * length) if mode == "list" else character(np.full(length, "", object))
    type = "double" if mode == "numeric" else mode
    if type not in _DTYPES:
        raise InputError(f"cannot make a vector of mode {mode!r}")
    return Vector(np.zeros(length, _DTYPES[type]), type)  # type: ignore[arg-type]


def _enter_mode(mode: str) -> None:
    @r_function(mode, reach="row", scalar=False)
    def make(length: int = 0) -> Vector:
        return _vector(mode, length)


for _mode in ("numeric", "double", "integer", "logical", "character"):
    _enter_mode(_mode)


def _filled(data: Vector, shape: list[int]) -> Vector:
    """The cells, recycled to fill that shape. Factors give their labels, and dates their numbers."""
    if data.type == "NULL":
        raise InputError("'data' must be of a vector type, was 'NULL'")
    size = math.prod(shape)
    require_memory(16 * size, f"an array of {' by '.join(f'{extent:,}' for extent in shape)}")
    cells = as_text(data) if isinstance(data, Factor) else data.bare() if data.timed is None else double(data.numbers())
    if cells.length == 1 and cells.is_number:
        return Vector(np.full(size, cells.data[0]), cells.type)
    return recycle(cells, size)


@r_function("matrix", reach="row")
def matrix(
    data: Vector = _NA,
    nrow: int | None = None,
    ncol: int | None = None,
    byrow: bool = False,
    dimnames: Vector | None = None,
) -> Vector:
    """A matrix, filled column by column unless `byrow`."""
    if min(nrow or 0, ncol or 0) < 0:
        raise InputError("nrow and ncol cannot be negative")
    count = data.length
    if nrow is None:
        ncol = 1 if ncol is None else ncol
        nrow = math.ceil(count / max(ncol, 1))
    elif ncol is None:
        ncol = math.ceil(count / max(nrow, 1))
    if count not in (1, nrow * ncol):
        message = f"{count} values do not fill a matrix of that nrow and ncol"
        refuse_in_formula(message, _misfit(count, nrow, ncol))
    cells = _filled(data, [nrow, ncol])
    if byrow:
        cells = cells.pick(np.arange(nrow * ncol).reshape(nrow, ncol).ravel("F"))
    result = cells.with_dim((nrow, ncol))
    return result if dimnames is None else set_dimnames(result, dimnames)


@r_function("Matrix")
def _sparse_matrix(
    data: Vector = _NA,
    nrow: int | None = None,
    ncol: int | None = None,
    byrow: bool = False,
    dimnames: Vector | None = None,
    sparse: bool | None = None,
) -> Vector:
    """A sparse matrix if `sparse`, which by default it is if most cells are zero; otherwise an ordinary one."""
    if isinstance(data, Matrix | DataFrame) and nrow is None and ncol is None:
        dense = as_numeric_matrix(data) if dimnames is None else set_dimnames(as_numeric_matrix(data), dimnames)
    else:
        dense = as_numeric_matrix(matrix(data, nrow, ncol, byrow, dimnames))
    if sparse is None:
        sparse = is_sparse(data) or 2 * int(np.count_nonzero(dense.data)) < dense.length
    return as_sparse(dense) if sparse else dense


def _misfit(count: int, nrow: int, ncol: int) -> str | None:
    """R's warning for data that do not go into a matrix a whole number of times."""
    if not count or (nrow * ncol and nrow * ncol % count == 0):
        return None
    for size, what in ((nrow, "rows"), (ncol, "columns")):
        if size and max(count, size) % min(count, size):
            return f"data length [{count}] is not a sub-multiple or multiple of the number of {what} [{size}]"
    return f"data length differs from size of matrix: [{count} != {nrow} x {ncol}]"


@r_function("array")
def _array(data: Vector = _NA, dim: Numbers | None = None, dimnames: Vector | None = None) -> Vector:
    shape = [data.length] if dim is None else checked_shape(dim)
    return set_dimnames(_filled(data, shape).with_dim(shape), dimnames)


def _diagonal_places(nrow: int, ncol: int) -> np.ndarray:
    return np.arange(min(nrow, ncol)) * (nrow + 1)


@r_function("diag", reach="neighbours")
def _diag(x: Vector | None = None, nrow: int | None = None, ncol: int | None = None, names: bool = True) -> Vector:
    """The diagonal of a matrix; a matrix with this diagonal; or, for one number, the identity matrix of that size."""
    if isinstance(x, Matrix):
        if nrow is not None or ncol is not None:
            raise InputError("'nrow' or 'ncol' cannot be specified when 'x' is a matrix")
        diagonal = x.pick(_diagonal_places(*x.dim))
        rows, columns, count = x.labels(0), x.labels(1), diagonal.length
        agree = rows is not None and columns is not None and (rows[:count] == columns[:count]).all()
        return diagonal.with_names(rows[:count] if names and agree else None)  # type: ignore[index]
    if x is not None and x.length == 1 and nrow is None and ncol is None:
        x, nrow = None, as_int(x)
    if x is None:
        x = double([1])
    if not x.is_number or len(x.dim or ()) > 1:
        raise InputError(f"diag() needs a matrix or a vector of numbers, not {describe(x)}")
    nrow = x.length if nrow is None else nrow
    shape = checked_shape(np.array([nrow, nrow if ncol is None else ncol]))
    require_memory(8 * math.prod(shape), f"a matrix of {shape[0]:,} by {shape[1]:,}")
    cells = np.zeros(math.prod(shape), x.data.dtype)
    cells[_diagonal_places(*shape)] = recycle(x, min(shape)).data
    return Vector(cells, x.type).with_dim(shape)


@r_function("diag<-")
def _set_diag(x: Vector, value: Vector) -> Vector:
    if not isinstance(x, Matrix):
        raise InputError("only matrix diagonals can be replaced")
    places = _diagonal_places(*x.dim)
    if value.length not in (1, len(places)):
        raise InputError("replacement diagonal has wrong length")
    result = x.copy()
    assign(result, [integer(places + 1)], value)
    return result


@r_function("outer", reach="row")
def _outer(X: Vector, Y: Vector, FUN: RFunction | None = None, dots: Dots = Dots()) -> Vector:  # noqa: B008
    """FUN of every pair of an element of X and one of Y. It is called once, on two long vectors."""
    name = "*" if FUN is None else "" if FUN.entry is None else FUN.entry.name
    if name not in (*ARITHMETIC, *COMPARISONS):
        refuse_in_formula(f"FUN must be an operator in quotes, such as '^', not {name or 'a function'!r}")
    X, Y = (as_matrix(side) if isinstance(side, DataFrame) else side for side in (X, Y))
    require_memory(40 * X.length * Y.length, f"a matrix of {X.length:,} by {Y.length:,}")
    if name == "*":
        cells = double(np.outer(as_numbers(Y), as_numbers(X)).ravel())
    else:
        assert FUN is not None
        left = X.bare().pick(np.tile(np.arange(X.length), Y.length))
        cells = as_vector(FUN(left, Y.bare().pick(np.arange(Y.length).repeat(X.length)), dots=dots))
    if cells.length != X.length * Y.length:
        raise InputError(f"FUN must work element by element, but gave {cells.length} values for {X.length * Y.length}")
    sides = [side if isinstance(side, Array) else side.with_dim([side.length], [side.names]) for side in (X, Y)]
    labels = [side.labels(axis) for side in sides for axis in range(len(side.dim))]
    titles = [title for side in sides for title in side.titles or [""] * len(side.dim)]
    return cells.with_dim(sides[0].dim + sides[1].dim, labels, titles if any(titles) else None)


@r_function("%o%", reach="row")
def _outer_product(X: Vector, Y: Vector) -> Vector:
    return _outer(X, Y)

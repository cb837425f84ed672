"""The Matrix package's sparse matrices, such as glmnet's coefficients.

One is a `Matrix` with the class "dgCMatrix". Its zeros are held like any other cell, so everything that works on a
matrix works on it; the class decides how it prints, and gives it slots.
"""

from __future__ import annotations

import numpy as np

from rstyle.base.objects.conversions import as_matrix, as_mode
from rstyle.base.registry import r_function
from rstyle.errors import InputError, listing
from rstyle.values import (
    List,
    Matrix,
    RObject,
    Vector,
    as_numbers,
    as_numeric_matrix,
    character,
    describe,
    double,
    integer,
)

SPARSE_CLASS = "dgCMatrix"
_SLOTS = ("i", "p", "Dim", "Dimnames", "x")


def is_sparse(x: RObject) -> bool:
    return isinstance(x, Matrix) and SPARSE_CLASS in x.classes


def sparse(x: Vector) -> Matrix:
    """The numbers of a matrix as a sparse one."""
    return as_numeric_matrix(x).with_attributes({"class": character([SPARSE_CLASS])})


@r_function("as")
def _as(object: Vector, Class: str) -> Vector:
    """The object as a sparse matrix, an ordinary matrix, or a vector of some type."""
    if Class in (SPARSE_CLASS, "sparseMatrix", "CsparseMatrix"):
        return sparse(object)
    return as_matrix(object) if Class == "matrix" else as_mode(object, Class)


@r_function("slot", "@", scalar=False)
def _slot(object: RObject, name: str) -> Vector:
    """R's ``x@name`` for a sparse matrix. The rows in ``i`` and the offsets in ``p`` count from 0, as they do in R."""
    if not (isinstance(object, Matrix) and is_sparse(object)):
        raise InputError(f"only a sparse matrix has slots, and this is {describe(object)}")
    if name not in _SLOTS:
        raise InputError(f"a sparse matrix has no slot {name!r}; it has {listing(_SLOTS)}")
    if name == "Dim":
        return integer(object.dim)
    if name == "Dimnames":
        return List(None if labels is None else character(labels) for labels in object.dimnames or (None, None))
    stored = np.flatnonzero(object.data != 0)
    if name == "p":
        return integer(np.searchsorted(stored, np.arange(object.ncol + 1) * object.nrow))
    return double(object.data[stored]) if name == "x" else integer(stored % max(object.nrow, 1))


@r_function("nnzero")
def _nnzero(x: Vector, na_counted: bool | None = None) -> Vector:
    """How many cells are not zero. It is NA if any is missing, unless `na_counted` says how to count those."""
    numbers = as_numbers(x)
    gaps = np.count_nonzero(np.isnan(numbers))
    if gaps and na_counted is None:
        return integer([np.nan])
    return integer([np.count_nonzero(numbers) - (0 if na_counted else gaps)])

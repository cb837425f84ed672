"""The length and the dimensions of a value, to read and to replace."""

from __future__ import annotations

import math

import numpy as np

from rstyle.base.arguments import Dots
from rstyle.base.fitted_objects import is_fit
from rstyle.base.registry import Numbers, r_function
from rstyle.errors import InputError
from rstyle.values import (
    DataFrame,
    Language,
    Matrix,
    RObject,
    Vector,
    drop_dimensions,
    integer,
    logical,
    refuse_in_formula,
    require_memory,
)


def length_of(x: RObject) -> int:
    if isinstance(x, Vector):
        return x.length
    if is_fit(x):
        return len(list(x.keys()))
    if isinstance(x, Language):
        # A formula is a call of ~ on one side or two.
        return 2 if x.lstrip().startswith("~") else 3
    return 0 if x is None else 1


def shape_of(x: RObject) -> tuple[int, ...]:
    """R's ``dim``, which is empty for what has none."""
    if isinstance(x, DataFrame):
        return x.nrow, x.ncol
    return x.dim or () if isinstance(x, Vector) else ()


def _count(number: int) -> Vector:
    return Vector(np.array([number]), "integer")


@r_function("length", reach="summary")
def _length(x: RObject) -> Vector:
    is_survival = isinstance(x, Vector) and x.attributes and "Surv" in x.classes
    return _count(len(x) if is_survival else length_of(x))  # type: ignore[arg-type]


@r_function("lengths", reach="row")
def _lengths(x: Vector, use_names: bool = True) -> Vector:
    counts = integer([length_of(item) for item in x.data] if x.type == "list" else np.ones(x.length))
    if x.dim is not None:
        return counts.with_dim(x.dim, x.dimnames if use_names else None)
    return counts.with_names(x.names if use_names else None)


@r_function("length<-")
def _set_length(x: Vector, value: int) -> Vector:
    """x cut to that length, or filled up with NA."""
    if value < 0:
        raise InputError(f"a length cannot be {value}")
    require_memory(24 * value, f"a vector of {value:,} elements")
    places = np.arange(value)
    if x.type == "NULL":
        x = Vector(np.empty(0, object), "list") if value else x
    result = x.pick(np.where(places < x.length, places, -1), any_missing=True)
    if result.names is not None:
        result.names = np.where(places < x.length, result.names, "")
    return result


@r_function("dim", reach="summary")
def dim(x: RObject) -> Vector | None:
    return integer(shape) if (shape := shape_of(x)) else None


def checked_shape(sizes: np.ndarray) -> list[int]:
    if not len(sizes) or not ((sizes >= 0) & (sizes < 2**31)).all():
        raise InputError("dimensions must be one or more counts, none of them negative or missing")
    return [int(size) for size in sizes]


@r_function("dim<-")
def set_dim(x: Vector, value: Numbers | None) -> Vector:
    if isinstance(x, DataFrame):
        raise InputError("a data frame's dimensions cannot be set")
    if value is None:
        result = x.with_names(x.names if x.dim is None else None)
    elif math.prod(shape := checked_shape(value)) == x.length:
        result = x.with_dim(shape)
    else:
        raise InputError(f"dims [product {math.prod(shape)}] do not match the length of object [{x.length}]")
    result.attributes = x.attributes
    return result


@r_function("nrow", reach="summary")
def _nrow(x: RObject) -> Vector | None:
    return _count(shape[0]) if (shape := shape_of(x)) else None


@r_function("ncol", reach="summary")
def _ncol(x: RObject) -> Vector | None:
    if not (shape := shape_of(x)):
        return None
    return _count(shape[1]) if len(shape) > 1 else integer([np.nan])


@r_function("NROW", reach="summary")
def _rows_of_anything(x: RObject) -> Vector:
    return _count(shape[0] if (shape := shape_of(x)) else length_of(x))


@r_function("NCOL", reach="summary")
def _columns_of_anything(x: RObject) -> Vector:
    return _count(shape[1] if len(shape := shape_of(x)) > 1 else int(x is not None))


@r_function("drop", reach="row")
def _drop(x: Vector) -> Vector:
    """An array without its dimensions of length one."""
    result = drop_dimensions(x)
    kept = {name: value for name, value in x.attributes.items() if name != "class" or result.dim is not None}
    return result.with_attributes(kept)


@r_function("complete.cases", reach="row", mask=True)
def _complete_cases(dots: Dots) -> Vector:
    """Which rows have no missing value, in any of these vectors, matrices and data frames."""
    dots.refuse_names("complete.cases")
    gaps = [rows for x in dots.vectors() for rows in incomplete_rows(x)]
    if len({len(rows) for rows in gaps}) != 1:
        raise InputError("the arguments of complete.cases() differ in length" if gaps else "there are no cases here")
    return logical(~np.logical_or.reduce(gaps))


def incomplete_rows(x: Vector) -> list[np.ndarray]:
    if shape_of(x)[1:] == (0,):
        refuse_in_formula("there are no columns here to work on")
        return [np.zeros(len(x), bool)]
    if isinstance(x, Matrix):
        return [np.asarray(x.is_na().reshape(x.ncol, x.nrow).any(axis=0))]
    if x.type == "list":
        return [rows for item in x.data if isinstance(item, Vector) for rows in incomplete_rows(item)]
    return [] if x.type == "NULL" else [x.is_na()]

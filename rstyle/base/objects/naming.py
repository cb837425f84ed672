"""The names of elements, rows and columns, to read and to replace."""

from __future__ import annotations

import numpy as np
import pandas as pd

from rstyle.base.fitted_objects import is_fit
from rstyle.base.objects.conversions import as_character
from rstyle.base.objects.dimensions import shape_of
from rstyle.base.registry import r_function
from rstyle.errors import InputError, listing
from rstyle.values import (
    Array,
    DataFrame,
    Factor,
    List,
    Names,
    RObject,
    Vector,
    as_vector,
    character,
    describe,
    objects,
    refuse_in_formula,
)


def _as_text(names: Names) -> Vector | None:
    return None if names is None else character(names)


def _as_labels(value: RObject) -> Names:
    return None if value is None else as_character(value).data


@r_function("names", reach="row")
def names(x: RObject) -> Vector | None:
    if is_fit(x):
        return character(x.keys())
    return _as_text(x.names) if isinstance(x, Vector) else None


@r_function("names<-")
def set_names(x: Vector, value: RObject) -> Vector:
    labels = _as_labels(value)
    if labels is not None and len(labels) != x.length:
        if len(labels) > x.length:
            raise InputError(f"'names' attribute [{len(labels)}] must be the same length as the vector [{x.length}]")
        labels = objects([*labels, *[None] * (x.length - len(labels))])
    if isinstance(x, Array) and len(x.dim) == 1:
        return _with_labels(x, 0, labels)
    result = x.copy()
    # A data frame's columns always have names here, so taking them away leaves empty ones.
    result.names = np.full(x.length, "", object) if labels is None and isinstance(x, DataFrame) else labels
    return result


@r_function("setNames", reach="row")
def _with_names(object: Vector | None = None, nm: RObject = None) -> Vector:
    """The object with these names. Without an object, the names name themselves."""
    return set_names(as_vector(nm) if object is None else object, nm)


@r_function("unname", reach="row")
def _unname(obj: RObject) -> RObject:
    if not isinstance(obj, Vector):
        return obj
    return set_dimnames(obj, None) if isinstance(obj, Array) else set_names(obj, None)


def _labels_along(x: RObject, axis: int) -> Names:
    if isinstance(x, DataFrame):
        return x.names if axis else x.row_labels()
    return x.labels(axis) if isinstance(x, Array) and axis < len(x.dim) else None


def _axis_names(x: RObject, axis: int, may_be_null: bool, prefix: str) -> Vector | None:
    labels = _labels_along(x, axis)
    if labels is None and not may_be_null:
        count = (*(shape_of(x) or [as_vector(x).length]), 1)[axis]
        return character(f"{prefix}{number}" for number in range(1, count + 1))
    return _as_text(labels)


@r_function("rownames", reach="row")
def _rownames(x: RObject, do_NULL: bool = True, prefix: str = "row") -> Vector | None:
    found = _axis_names(x, 0, do_NULL, prefix)
    if found is None:
        refuse_in_formula("only a data frame has row names, or a matrix that was given them")
    return found


@r_function("row.names", reach="row")
def _row_names(x: RObject) -> Vector | None:
    return _rownames(x)


@r_function("colnames", reach="summary")
def _colnames(x: RObject, do_NULL: bool = True, prefix: str = "col") -> Vector | None:
    return _axis_names(x, 1, do_NULL, prefix)


@r_function("dimnames")
def dimnames(x: RObject) -> List | None:
    if isinstance(x, DataFrame):
        return List([character(x.row_labels()), character(x.names)])
    if not isinstance(x, Array) or x.dimnames is None:
        return None
    return List(map(_as_text, x.dimnames), x.titles)


def _relabelled(x: Array, labels: list[Names], titles: tuple[str, ...] | None) -> Vector:
    for axis, (given, size) in enumerate(zip(labels, x.dim, strict=True), 1):
        if given is not None and len(given) not in (0, size):
            raise InputError(f"length of 'dimnames' [{axis}] not equal to array extent: {len(given)} names for {size}")
    result = x.with_dim(x.dim, [given if given is not None and len(given) else None for given in labels], titles)
    result.attributes = x.attributes
    return result


def _with_labels(x: Vector, axis: int, labels: Names) -> Vector:
    if not isinstance(x, Array) or axis >= len(x.dim):
        if labels is None:
            return x
        raise InputError(f"{('row', 'column')[axis]} names cannot be set on what is {describe(x)}")
    return _relabelled(x, [labels if other == axis else x.labels(other) for other in range(len(x.dim))], x.titles)


@r_function("dimnames<-")
def set_dimnames(x: Vector, value: Vector | None) -> Vector:
    if value is not None and value.type != "list":
        raise InputError(f"'dimnames' must be a list, not {describe(value)}")
    if isinstance(x, DataFrame):
        if value is None or value.length != 2:
            raise InputError("a data frame's dimnames are a list of its row names and its column names")
        return set_names(set_rownames(x, value.data[0]), value.data[1])
    if not isinstance(x, Array):
        if value is None:
            return x
        raise InputError("'dimnames' applied to non-array")
    given = [] if value is None else list(map(_as_labels, value.data))
    spare = len(x.dim) - len(given)
    if spare < 0:
        raise InputError(f"length of 'dimnames' [{len(given)}] must match that of 'dims' [{len(x.dim)}]")
    titles = None if value is None or value.names is None else (*value.names, *[""] * spare)
    result = _relabelled(x, [*given, *[None] * spare], titles)
    if given and result.dimnames is None:
        # As in R, a list of NULLs is kept.
        result.dimnames = (None,) * len(x.dim)
    return result


@r_function("colnames<-")
def _set_colnames(x: Vector, value: RObject) -> Vector:
    return set_names(x, value) if isinstance(x, DataFrame) else _with_labels(x, 1, _as_labels(value))


@r_function("rownames<-", "row.names<-")
def set_rownames(x: Vector, value: RObject) -> Vector:
    if not isinstance(x, DataFrame):
        return _with_labels(x, 0, _as_labels(value))
    result = x.copy()
    result.row_names = range(1, x.nrow + 1) if value is None else frame_row_names(as_vector(value), x.nrow)
    return result


def frame_row_names(given: Vector, rows: int) -> range | np.ndarray:
    """The row names as a data frame holds them, once it is clear that they tell its rows apart."""
    if given.length != rows:
        raise InputError(f"invalid 'row.names' length: {given.length} names for {rows} rows")
    if given.is_na().any():
        raise InputError("missing values in 'row.names' are not allowed")
    is_integer = given.type == "integer" and not isinstance(given, Factor)
    labels = given.data.astype(np.int64) if is_integer else as_character(given).data
    repeated = pd.Series(labels, dtype=labels.dtype).duplicated().to_numpy()
    if repeated.any():
        raise InputError(f"duplicate 'row.names' are not allowed: {listing(dict.fromkeys(labels[repeated]))}")
    return labels

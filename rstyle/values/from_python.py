"""From Python's values to R's."""

from __future__ import annotations

import math
import sys
from collections.abc import Mapping, Set, ValuesView
from datetime import date, timedelta
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.values.coded import Coded, label_of
from rstyle.values.coercion import concatenate
from rstyle.values.dates import Timed
from rstyle.values.making import character, from_storage, logical
from rstyle.values.masks import Mask
from rstyle.values.memory import require_memory
from rstyle.values.missing import NA_REAL, nan_as_na
from rstyle.values.operators import LARGEST_INTEGER
from rstyle.values.protocols import Language
from rstyle.values.reading import read_cells
from rstyle.values.scalars import Double, Integer, Logical, Position
from rstyle.values.tables import is_table, read_table
from rstyle.values.vectors import DataFrame, List, Names, Positions, RObject, Vector, objects

if TYPE_CHECKING:
    from scipy.sparse import sparray

_SCALARS = (int, float, str, np.generic, Logical, Position, date, timedelta, type(pd.NA))
_CONTAINERS = (list, tuple, range, Set, ValuesView, np.ndarray, pd.Index, pd.api.extensions.ExtensionArray)


def as_value(raw: object) -> RObject:
    """Any Python object as an R value that shares no memory with it. Functions, formulas and fits stay as they are.

    A plain int is R's double, a list of single values is ``c(...)``, and any other list or a dict is an R list.
    """
    kind = type(raw)
    if isinstance(raw, Vector):
        return None if raw.type == "NULL" else raw
    if kind is int and abs(raw) > sys.float_info.max:  # type: ignore[arg-type]
        # Python's ints have no limit, and R's doubles overflow.
        return as_value(np.inf if raw > 0 else -np.inf)  # type: ignore[operator]
    if kind is Double or kind is float or kind is int:
        return Vector(np.array([raw if raw == raw else NA_REAL], np.float64), "double")
    if raw is None or isinstance(raw, Language):
        return raw
    if isinstance(raw, str):
        return character([str(raw)])
    if kind is bool or kind is Logical:
        return logical([bool(raw)])
    if kind is Integer:
        return Vector(np.array([int(raw)]), "integer")  # type: ignore[call-overload]
    if isinstance(raw, Position):
        return Positions(np.array([raw.number]))
    if isinstance(raw, Mask) and raw.vector is not None:
        return raw.vector
    return _converted(raw)


def _converted(raw: object) -> RObject:
    if hasattr(type(raw), "to_r_value"):
        return raw.to_r_value()  # type: ignore[attr-defined]
    if isinstance(raw, pd.Series):
        return _named(_cells(raw, str(raw.name)), index_names(raw.index))
    if hasattr(type(raw), "tocsc"):
        return _sparse(raw)  # type: ignore[arg-type]
    if isinstance(raw, Mapping):
        return List(map(as_value, raw.values()), map(str, raw))
    if isinstance(raw, list | tuple):
        return _sequence(raw)
    if is_table(raw):
        return frame_value(raw)
    is_foreign_column = type(raw).__module__.startswith(("polars", "pyarrow", "narwhals"))
    return _cells(raw, "x") if is_foreign_column or isinstance(raw, _SCALARS + _CONTAINERS) else raw


def _sparse(raw: sparray) -> Vector:
    """One of scipy's sparse matrices, as a "dgCMatrix". An R value holds its zeros too."""
    require_memory(16 * math.prod(raw.shape), "this sparse matrix as an R value", "; keep it in scipy's form")
    cells = Vector(nan_as_na(raw.astype(np.float64).toarray(order="F").ravel("F")), "double")
    names = getattr(raw, "columns", None)
    return cells.with_dim((*raw.shape, 1)[:2], (None, names)).with_attributes({"class": character(["dgCMatrix"])})


def _named(x: Vector, names: Names) -> Vector:
    return x if names is None else x.with_names(names)


def _sequence(items: list[object] | tuple[object, ...]) -> Vector:
    kinds = set(map(type, items))
    if kinds <= {int, float, Double}:
        return Vector(nan_as_na(np.array(items, np.float64)), "double")
    parts = [as_value(np.nan if item is None else item) for item in items]
    if not all(isinstance(part, Vector) and part.length == 1 and part.type != "list" for part in parts):
        return List(map(as_value, items))
    # A missing value takes the type of the others.
    singles: list[Vector] = [logical([False], np.ones(1, bool)) if part.is_na()[0] else part for part in parts]  # type: ignore[attr-defined, misc]
    joined = concatenate(singles)
    return Positions(joined.data) if kinds == {Position} else joined


def _cells(raw: object, name: str) -> Vector:
    """A copy of a vector or an array of any library."""
    if isinstance(raw, np.ndarray) and raw.ndim > 1:
        flat = raw.ravel("F") if isinstance(raw, np.ma.MaskedArray) else np.asarray(raw).ravel("F")
        return _cells(flat, name).with_dim(raw.shape)
    cells = read_cells(raw, name)
    if isinstance(cells, Coded):
        return from_storage(Coded(cells.codes.copy(), cells.levels, cells.kind, cells.contrast))
    if isinstance(cells, Timed):
        return Vector(cells.like(nan_as_na(np.array(cells))), "double")
    if (
        cells.dtype.kind in "iu"
        and cells.min(initial=0) >= -LARGEST_INTEGER
        and cells.max(initial=0) <= LARGEST_INTEGER
    ):
        return Vector(cells.astype(np.int64), "integer")
    is_nullable_integer = getattr(getattr(raw, "dtype", None), "kind", "") in ("i", "u") and cells.dtype.kind == "f"
    if is_nullable_integer and np.nanmax(np.abs(cells), initial=0) <= LARGEST_INTEGER:
        return Vector(cells.copy(), "integer")
    return Vector(nan_as_na(cells.copy() if cells.dtype.kind == "f" else cells.astype(np.float64)), "double")


def is_counted(index: pd.Index) -> bool:
    """Whether the labels only count the rows, from 0 or from 1, and so are no names."""
    return isinstance(index, pd.RangeIndex) and index.start in (0, 1) and index.step == 1


def index_names(index: pd.Index) -> Names:
    """pandas' labels as R's names."""
    return None if is_counted(index) else objects(map(label_of, index.tolist()))


def frame_value(raw: object) -> DataFrame:
    """A pandas, polars or pyarrow frame as an R data frame."""
    table = read_table(raw, "the data frame")
    columns = [_cells(table.fetch(place), name) for place, name in enumerate(table.names)]
    labels = table.labels
    if labels is None or is_counted(labels):
        return DataFrame(columns, table.names, None if labels is None else range(1, len(labels) + 1))
    return DataFrame(
        columns, table.names, labels.to_numpy(copy=True) if labels.dtype.kind in "iu" else index_names(labels)
    )

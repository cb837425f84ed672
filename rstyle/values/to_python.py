"""From R's values to Python's."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike

from rstyle.errors import ArgumentError, InputError
from rstyle.rtext.numbers import round_decimals
from rstyle.values.coded import Coded
from rstyle.values.coercion import as_numbers, as_numeric_matrix, describe, flat_names
from rstyle.values.dates import Dates
from rstyle.values.indexing import items_of
from rstyle.values.making import double
from rstyle.values.masks import Mask
from rstyle.values.scalars import FALSE, TRUE, Double, Integer, Position, Text, refuse_integer_dtype
from rstyle.values.vectors import Array, DataFrame, Factor, Matrix, Names, RObject, Vector, objects

Labelled: TypeAlias = "pd.Series | pd.DataFrame | np.ndarray | list[object] | dict[str, object]"
_TRUTHS = dict.fromkeys(("TRUE", "true", "True", "T"), True) | dict.fromkeys(("FALSE", "false", "False", "F"), False)


def simplify(value: RObject, as_mask: bool = False) -> RObject:
    """The value as Python code receives it: NULL as None, and one plain element as a scalar.

    With `as_mask`, logicals without NA come as a `Mask`.
    """
    if not isinstance(value, Vector):
        return value
    if value.length == 1 and value.names is None and value.dim is None and not value.attributes:
        scalar = scalar_at(value, 0)
        if scalar is not None:
            return scalar
    if as_mask and value.type == "logical" and not value.is_na().any():
        return Mask.of(value)
    return None if value.type == "NULL" else value


def scalar_at(x: Vector, place: int) -> object | None:
    """The cell as a scalar; None if it is missing or needs its vector, as a date or a factor's level does."""
    cells = x.cells
    if type(cells) is not np.ndarray:
        is_text = isinstance(cells, Coded) and cells.kind == "text" and cells.codes[place] >= 0
        return Text(cells.levels[cells.codes[place]]) if is_text else None  # type: ignore[union-attr]
    cell = cells.item(place)
    if x.type == "list" or cell is None or cell != cell:
        return None
    if x.type == "double":
        return Double(cell)
    if x.type == "integer":
        return Position(int(cell)) if x.counts_from_one else Integer(cell)
    return Text(cell) if x.type == "character" else TRUE if cell else FALSE


def each(x: Vector) -> Iterator[RObject]:
    """The elements that R's ``for`` visits. Later changes to x do not reach them."""
    x = x.copy()
    if x.type == "list":
        return map(simplify, x.data)
    if isinstance(x, Factor):
        x = Vector(x.strings(), "character")
    if x.type == "character" or x.timed is not None or x.counts_from_one or x.is_na().any():
        return map(simplify, items_of(x.with_names(None)) if not x.counts_from_one else _positions(x))
    if x.type == "logical":
        return (TRUE if cell else FALSE for cell in x.data.tolist())
    return map(Double if x.type == "double" else Integer, x.data.tolist())


def _positions(x: Vector) -> Iterator[Vector]:
    return (x.pick(np.array([place])).with_names(None) for place in range(x.length))


def iterate(x: Vector) -> Iterator[object]:
    """Python's ``for``: the names of a data frame, the rows of a matrix, and otherwise the elements."""
    if isinstance(x, DataFrame):
        return iter(x.names.tolist())
    is_plain = x.type == "list" or (x.type != "logical" and x.timed is None and not x.is_na().any())
    return each(x) if is_plain and x.ndim == 1 else iter(to_numpy(x))


def to_numpy(x: Vector, dtype: DTypeLike | None = None) -> np.ndarray:
    """A copy of the cells, in the value's shape."""
    if x.counts_from_one:
        refuse_integer_dtype(dtype)
        return np.array(x.numbers(), dtype)
    if x.type == "logical" and dtype is not None and np.dtype(dtype).kind in "iu":
        raise TypeError(
            "a logical vector is no list of positions; for a mask use np.asarray(x), and for 0 and 1, x * 1"
        )
    if isinstance(x, DataFrame):
        is_numeric = all(column.is_number and column.timed is None for column in x.column_values())
        return np.array(as_numeric_matrix(x).grid() if is_numeric else _pandas_frame(x), dtype)
    return np.array(_flat_array(x).reshape(x.shape, order="F"), dtype)


def _flat_array(x: Vector) -> np.ndarray:
    if x.type == "list":
        return objects(map(simplify, x.copy().data))
    if x.type == "character" or isinstance(x, Factor):
        return x.strings()
    if isinstance(dates := x.timed, Dates):
        return np.asarray(dates.times())
    cells = np.asarray(x.storage)
    if x.type in ("logical", "integer") and cells.dtype.kind == "f" and not np.isnan(cells).any():
        return cells.astype(bool if x.type == "logical" else np.int64)
    return cells


def to_list(x: Vector) -> list[object]:
    return (np.asarray(x.data, np.int64) if x.counts_from_one and not x.is_na().any() else to_numpy(x)).tolist()  # type: ignore[no-any-return]


def pandas_array(x: Vector) -> np.ndarray | pd.api.extensions.ExtensionArray:
    """A copy of the cells in the form that a pandas column takes."""
    if isinstance(x, Factor):
        dtype = pd.CategoricalDtype(pd.Index(x.levels, dtype=str), ordered=x.ordered)
        return pd.Categorical.from_codes(x.coded().codes.copy(), dtype=dtype)
    if isinstance(dates := x.timed, Dates):
        return dates.times().array
    if x.type == "logical" and (gaps := x.is_na()).any():
        return pd.arrays.BooleanArray(x.data == 1, gaps)
    return np.array(_flat_array(x))


def _index(names: Names, title: str | None = None) -> pd.Index | None:
    return None if names is None else pd.Index(names.tolist(), name=title or None)


def to_pandas(x: Vector) -> Labelled:
    """The labelled form. Where R has no names, pandas' default labels from 0 stand."""
    if isinstance(x, DataFrame):
        return _pandas_frame(x)
    if x.type == "list" and x.dim is None:
        items = [simplify(item) for item in x.data]
        items = [to_pandas(item) if isinstance(item, Vector) else item for item in items]
        return items if x.names is None else dict(zip(x.names.tolist(), items, strict=True))
    titles = x.titles or (None, None)
    if isinstance(x, Matrix):
        return pd.DataFrame(to_numpy(x), _index(x.labels(0), titles[0]), _index(x.labels(1), titles[1]), copy=False)
    if isinstance(x, Array) and len(x.dim) > 2:
        return to_numpy(x)
    return pd.Series(pandas_array(x), _index(x.names, titles[0]), copy=False)


def _pandas_frame(frame: DataFrame) -> pd.DataFrame:
    """pandas has no matrix as a column, so one is spread out."""
    names, columns = [], []
    for name, column in zip(frame.names, frame.column_values(), strict=True):
        names += flat_names(name, column)
        columns += list(to_numpy(column).T) if isinstance(column, Matrix) else [pandas_array(column)]
    rows = pd.RangeIndex(frame.nrow) if isinstance(frame.row_names, range) else _index(frame.row_names)
    return pd.DataFrame(dict(enumerate(columns)), rows).set_axis(names, axis=1)


def as_condition(x: Vector) -> bool:
    if x.length != 1:
        raise InputError(
            "the condition has length > 1; use any() or all()" if x.length else "argument is of length zero"
        )
    if x.type == "list":
        return bool(x.data[0])
    if x.is_na()[0]:
        raise InputError("missing value where TRUE/FALSE needed")
    if x.type != "character":
        return bool(x.data[0])
    if x.data[0] not in _TRUTHS:
        raise InputError("argument is not interpretable as logical")
    return _TRUTHS[x.data[0]]


def only_number(x: Vector) -> float:
    if x.length != 1 or not x.is_number:
        raise ArgumentError(f"a single number is needed, but this is {describe(x)} of length {x.length}")
    return float(x.numbers()[0])


def rounded(x: Vector, digits: int) -> RObject:
    if isinstance(x, DataFrame):
        columns = [round(column, digits) if column.type == "double" else column for column in x.column_values()]
        return DataFrame(columns, x.names, x.row_names)  # type: ignore[arg-type]
    return x.like(double(round_decimals(as_numbers(x), digits)))

"""R's data frames as pandas' own. Columns pair with rows by position, whatever names or times they carry."""

import math
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from rstyle.datasets.saved.placeholders import Convert
from rstyle.datasets.saved.tree import NA_INTEGER, Container, RObject, Vector
from rstyle.datasets.saved.vectors import Values, flat_values, labels_of, shape_of
from rstyle.errors import InputError, listing
from rstyle.values import DataFrame

_MOST_JOINED_ROWS = 20_000


def refuse_repeats(names: Iterable[object]) -> None:
    """Items are kept by name, so only the last of those that share one would remain."""
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(
            f"a list or data frame has items that share a name: {listing(repeated)}; "
            "save it again after R's make.unique(names(...))"
        )


def column_names(frame: Container) -> list[str]:
    names = frame.text_attribute("names") or [f"V{place + 1}" for place in range(len(frame.items))]
    if len(names) != len(frame.items):
        raise InputError(f"a data frame has {len(names)} names for {len(frame.items)} columns")
    return ["NA" if name is None else name for name in names]


def row_count(labels: RObject | None) -> int | None:
    """n, if the row names are 1, ..., n in R's short form: the pair NA, n or NA, -n."""
    if not (isinstance(labels, Vector) and labels.type == "integer" and len(labels.values) == 2):
        return None
    return abs(int(labels.values[1])) if labels.values[0] == NA_INTEGER else None


def has_matrix_column(frame: Container) -> bool:
    """Whether a column has several values to a row, which pandas cannot keep under one name."""
    for column in frame.items:
        if isinstance(column, Vector | Container) and "dim" in column.attributes:
            length = len(column.values if isinstance(column, Vector) else column.items)
            if math.prod(shape_of(column, length)[1:]) != 1:
                return True
    return False


def data_frame(frame: Container, convert: Convert) -> pd.DataFrame:
    """A frame without matrix columns. ``convert`` gives the Python value of what is not an atomic vector."""
    columns: list[tuple[str, Values]] = []
    for name, column in zip(column_names(frame), frame.items, strict=True):
        columns += _flat_columns(name, column, convert)
    refuse_repeats(name for name, _ in columns)
    index = _row_labels(frame.attributes.get("row.names"), len(columns[0][1]) if columns else 0)
    for name, values in columns:
        if len(values) != len(index):
            raise InputError(f"column {name!r} of a data frame has {len(values)} values for {len(index)} rows")
    # With the columns of each type in one array, pandas copies and indexes the frame several times as fast.
    return pd.DataFrame(dict(columns), index=index, copy=len(index) <= _MOST_JOINED_ROWS)


def _row_labels(labels: RObject | None, rows: int) -> pd.Index:
    if (count := row_count(labels)) is not None:
        return pd.RangeIndex(1, count + 1)
    if isinstance(labels, Vector) and (index := labels_of(labels, len(labels.values))) is not None:
        return index
    return pd.RangeIndex(1, rows + 1)


def _flat_columns(name: str, column: RObject | None, convert: Convert) -> list[tuple[str, Values]]:
    if isinstance(column, Vector):
        return [(name, _column_values(column))]
    classes = column.text_attribute("class") if column else []
    if "data.frame" in classes or "POSIXlt" in classes:
        value = convert(column)
        if isinstance(value, DataFrame):
            value = value.to_pandas()
        if isinstance(value, pd.DataFrame):
            return [(f"{name}.{part}", values.array) for part, values in value.items()]
        if isinstance(value, pd.arrays.DatetimeArray):
            return [(name, value)]
    if isinstance(column, Container) and column.type in ("list", "expression"):
        return [(name, np.fromiter(map(convert, column.items), object, len(column.items)))]
    raise InputError(f"column {name!r} of a data frame is not a vector, but {column.type if column else 'NULL'}")


def _column_values(column: Vector) -> Values:
    values = flat_values(column)
    if column.type == "logical" and values.dtype == np.float64:
        return pd.arrays.BooleanArray(column.values != 0, column.values == NA_INTEGER)
    return values

"""R's data frames as pandas' own. Columns pair with rows by position, whatever names or times they carry."""

import math
from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from rstyle.datasets.saved.tree import NA_INTEGER, Container, RObject, Vector
from rstyle.datasets.saved.vectors import Values, axis_names, flat_values, labels_of, shape_of
from rstyle.errors import InputError, listing

Convert = Callable[[RObject | None], object]

# A matrix without rows takes no room in the file, however many columns it claims.
_MOST_EMPTY_COLUMNS = 10_000


def refuse_repeats(names: Iterable[object]) -> None:
    """Items are kept by name, so only the last of those that share one would remain."""
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(
            f"a list or data frame has items that share a name: {listing(repeated)}; "
            "save it again after R's make.unique(names(...))"
        )


def data_frame(frame: Container, convert: Convert) -> pd.DataFrame:
    """The frame with flat columns. ``convert`` gives the Python value of what is not an atomic vector."""
    names = frame.text_attribute("names") or [f"V{place + 1}" for place in range(len(frame.items))]
    if len(names) != len(frame.items):
        raise InputError(f"a data frame has {len(names)} names for {len(frame.items)} columns")
    columns: list[tuple[str, Values]] = []
    for name, column in zip(names, frame.items, strict=True):
        columns += _flat_columns("NA" if name is None else name, column, convert)
    refuse_repeats(name for name, _ in columns)
    index = _row_labels(frame.attributes.get("row.names"), len(columns[0][1]) if columns else 0)
    for name, values in columns:
        if len(values) != len(index):
            raise InputError(f"column {name!r} of a data frame has {len(values)} values for {len(index)} rows")
    return pd.DataFrame(dict(columns), index=index, copy=False)


def _row_labels(labels: RObject | None, rows: int) -> pd.Index:
    if isinstance(labels, Vector):
        # R stores the labels 1, ..., n as the pair NA, n or NA, -n.
        if labels.type == "integer" and len(labels.values) == 2 and labels.values[0] == NA_INTEGER:
            return pd.RangeIndex(1, abs(int(labels.values[1])) + 1)
        if (index := labels_of(labels, len(labels.values))) is not None:
            return index
    return pd.RangeIndex(1, rows + 1)


def _flat_columns(name: str, column: RObject | None, convert: Convert) -> list[tuple[str, Values]]:
    if isinstance(column, Vector):
        return _split(name, column, _column_values(column))
    classes = column.text_attribute("class") if column else []
    if "data.frame" in classes or "POSIXlt" in classes:
        value = convert(column)
        if isinstance(value, pd.DataFrame):
            return [(f"{name}.{part}", values.array) for part, values in value.items()]
        if isinstance(value, pd.arrays.DatetimeArray):
            return [(name, value)]
    if isinstance(column, Container) and column.type in ("list", "expression"):
        return _split(name, column, np.fromiter(map(convert, column.items), object, len(column.items)))
    raise InputError(f"column {name!r} of a data frame is not a vector, but {column.type if column else 'NULL'}")


def _column_values(column: Vector) -> Values:
    values = flat_values(column)
    if column.type == "logical" and values.dtype == np.float64:
        return pd.arrays.BooleanArray(column.values != 0, column.values == NA_INTEGER)
    return values


def _split(name: str, column: RObject, values: Values) -> list[tuple[str, Values]]:
    """One column for a vector, and for a matrix the columns ``name.1``, ``name.2``, ... or ``name.`` and its own."""
    shape = shape_of(column, len(values))
    rows, width = shape[0], math.prod(shape[1:])
    if width == 1:
        return [(name, values)]
    if rows == 0 and width > _MOST_EMPTY_COLUMNS:
        raise InputError(f"column {name!r} of a data frame is a matrix of {width:,} columns and no rows")
    own_names = axis_names(column, shape)[1] if len(shape) == 2 else None
    parts = [""] * width if own_names is None else own_names.tolist()
    return [
        (f"{name}.{part or place + 1}", values[place * rows : (place + 1) * rows]) for place, part in enumerate(parts)
    ]

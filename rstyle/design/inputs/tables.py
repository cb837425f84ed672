"""Named columns, whichever library holds them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstyle.design.inputs.columns import read_column
from rstyle.design.inputs.labels import common_labels, labels_of
from rstyle.design.values import Coded, Matrix, Value, copied
from rstyle.errors import ArgumentError, InputError, listing, suggestion

_REPEATED = -1


class Table:
    """A data frame or an R list. Columns are converted only when they are asked for."""

    def __init__(self, names: Sequence[Any], fetch: Callable[[int], Any], labels: pd.Index | None) -> None:
        self.names = tuple(map(str, names))
        self.fetch = fetch
        self.labels = labels
        """None for a dict of unlabelled columns, whose lengths may differ."""
        self.places = dict(zip(self.names, range(len(self.names)), strict=True))
        if len(self.places) < len(self.names):
            self.places.update({name: _REPEATED for name, count in Counter(self.names).items() if count > 1})

    @classmethod
    def of_columns(cls, names: Sequence[Any], columns: Sequence[Any], labels: pd.Index | None) -> Table:
        return cls(names, list(columns).__getitem__, labels)

    def __reduce__(self) -> tuple[Any, ...]:
        return Table.of_columns, (self.names, [self.fetch(j) for j in range(len(self.names))], self.labels)

    def require(self, name: str, owner: str = "data") -> Any:
        """The column as its library holds it."""
        place = self.places.get(name)
        if place is None:
            hint = suggestion(name, self.names) or f"; its columns are {listing(self.names)}"
            raise InputError(f"no column {name!r} in {owner}{hint}")
        if place == _REPEATED:
            raise InputError(f"{owner} has more than one column named {name!r}; rename or drop one")
        return self.fetch(place)

    def value(self, name: str) -> Value | Table:
        return read_value(self.require(name), name)

    def numeric_columns(self, names: Sequence[str | None]) -> list[Any]:
        """Each of these columns that needs no conversion, and None for any other name."""
        fetch, places = self.fetch, self.places
        columns = [fetch(j) if (j := places.get(name, _REPEATED)) >= 0 else None for name in names]  # type: ignore[arg-type]
        return [
            part if type(part) is np.ndarray and part.ndim == 1 and part.dtype.kind in "fiu" else None
            for part in columns
        ]

    def snapshot(self) -> Table:
        """A copy that later changes to the caller's data do not reach."""
        columns = [self.fetch(j) for j in range(len(self.names))]
        return Table.of_columns(self.names, [_snapshot(column) for column in columns], self.labels)

    def as_matrix(self, owner: str) -> Matrix:
        """R's ``as.matrix``, for numeric and logical columns."""
        columns = [read_value(self.fetch(j), name) for j, name in enumerate(self.names)]
        cells = []
        for name, column in zip(self.names, columns, strict=True):
            if isinstance(column, Coded) and column.kind == "logical":
                column = column.spread([0.0, 1.0], np.nan)
            if not isinstance(column, np.ndarray):
                raise InputError(
                    f"column {name!r} of {owner} is not numeric; drop it, or code it with a formula or model_matrix()"
                )
            cells.append(column)
        if len({len(column) for column in cells}) != 1:
            raise InputError(f"{owner} must have one or more columns, all of one length")
        return Matrix(np.array(cells, dtype=np.float64).T, self.names)


def _snapshot(column: Any) -> Any:
    if isinstance(column, Coded | Matrix):
        return copied(column)
    return column.copy() if hasattr(column, "copy") else column


def read_value(raw: Any, name: str) -> Value | Table:
    """Any object of the caller's as a vector, a matrix or a table."""
    if type(raw) is np.ndarray and raw.dtype.names is None:
        return read_column(raw, name)
    if isinstance(raw, Coded | Matrix | Table):
        return raw
    return read_table(raw, name) if is_table(raw) else read_column(raw, name)


def is_table(raw: Any) -> bool:
    if isinstance(raw, np.ndarray):
        return raw.dtype.names is not None
    return isinstance(raw, Mapping | Table) or (hasattr(type(raw), "columns") and not hasattr(raw, "tocsc"))


def read_table(data: Any, name: str) -> Table:
    """A pandas, polars or pyarrow frame, a dict of columns or a structured array."""
    if isinstance(data, pd.DataFrame):
        # The public data[name] builds a Series, which costs as much as all else that is done with a short column.
        fetch: Any = data._get_column_array
        return Table(np.asarray(data.columns, dtype=object).tolist(), fetch, data.index)
    if isinstance(data, Table):
        return data
    if isinstance(data, Mapping):
        labelled = {f"{name}[{key!r}]": found for key, part in data.items() if (found := labels_of(part)) is not None}
        return Table.of_columns(list(data), list(data.values()), common_labels(labelled))
    if isinstance(data, np.ndarray) and data.dtype.names:
        return Table.of_columns(data.dtype.names, [data[field] for field in data.dtype.names], None)
    import narwhals as nw

    frame = nw.from_native(data, eager_only=True, pass_through=True)
    if not isinstance(frame, nw.DataFrame):
        raise ArgumentError(
            f"{name} must be a data frame in memory (pandas, polars or pyarrow) or a dict of columns, "
            f"not a {type(data).__name__}"
        )
    columns = [column.to_native() for column in frame.iter_columns()]
    return Table.of_columns(frame.columns, columns, pd.RangeIndex(1, len(frame) + 1))

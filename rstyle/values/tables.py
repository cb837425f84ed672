"""Named columns, whichever library holds them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd

from rstyle.errors import ArgumentError, InputError, listing, suggestion
from rstyle.values.coded import Coded
from rstyle.values.columns import Matrix, Value, copied
from rstyle.values.dates import DAY, Dates
from rstyle.values.labels import common_labels, labels_of, positional_labels
from rstyle.values.reading import read_column
from rstyle.values.variables import Variables, outside, spans

_REPEATED = -1
_LEAST_BLOCK = 16
WITHHELD: Any = Ellipsis
"""Stands for a column that a pickle left out."""


@lru_cache(maxsize=8)
def _placed(names: tuple[str, ...]) -> tuple[tuple[str, ...], Mapping[str, int]]:
    """The names and where each is. Equal names come back as the same objects, which later compare at no cost."""
    places = dict(zip(names, range(len(names)), strict=True))
    if len(places) < len(names):
        places.update({name: _REPEATED for name, count in Counter(names).items() if count > 1})
    return names, places


class Table:
    """A data frame or an R list. Columns are converted only when they are asked for."""

    def __init__(self, names: tuple[str, ...], fetch: Callable[[int], Any], labels: pd.Index | None) -> None:
        self.names, self.places = _placed(names)
        self.fetch = fetch
        self.labels = labels
        """None for a dict of unlabelled columns, whose lengths may differ."""

    @classmethod
    def of_columns(cls, names: Sequence[Any], columns: Sequence[Any], labels: pd.Index | None) -> Table:
        return cls(tuple(map(str, names)), list(columns).__getitem__, labels)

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

    def numeric_columns(self, names: Sequence[str | None]) -> Variables:
        """Those of the named columns that need no conversion, by their position among the names."""
        blocks = self._numeric_blocks(names)
        singles = {start: block[0] for start, block in blocks.items()}
        fetch, places = self.fetch, self.places
        for i in outside(spans(blocks), len(names)):
            part = fetch(j) if (j := places.get(names[i], _REPEATED)) >= 0 else None  # type: ignore[arg-type]
            if type(part) is np.ndarray and part.ndim == 1 and part.dtype.kind in "fiu":
                singles[i] = part
        return Variables(singles, blocks)

    def _numeric_blocks(self, names: Sequence[str | None]) -> dict[int, np.ndarray]:
        """Stretches of these names that are columns of one numeric array, each with a row a name, by its start."""
        return {}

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
            cells.append(column.in_unit(DAY) if isinstance(column, Dates) else column)
        if len({len(column) for column in cells}) != 1:
            raise InputError(f"{owner} must have one or more columns, all of one length")
        return Matrix(np.array(cells, dtype=np.float64).T, self.names)


class WatchedTable(Table):
    """A table of the caller's that notes which columns are read, since a pickle is to hold no others."""

    def __init__(self, table: Table) -> None:
        self._table: Table = table._table if isinstance(table, WatchedTable) else table
        self.read: dict[int, Any] = {}
        super().__init__(table.names, self._fetch, table.labels)

    def _fetch(self, place: int) -> Any:
        if place not in self.read:
            column = self._table.fetch(place)
            if column is WITHHELD:
                raise InputError(f"a pickled fit keeps only the columns that it uses, so lacks {self.names[place]!r}")
            self.read[place] = WatchedTable(read_table(column, self.names[place])) if is_table(column) else column
        return self.read[place]


class _PandasTable(Table):
    """Read through pandas' private parts: ``data[name]`` builds a Series, which costs more than a short column."""

    def __init__(self, data: Any) -> None:
        names = np.asarray(data.columns, dtype=object).tolist()
        is_text = data.columns.inferred_type == "string" and not data.columns.hasnans
        super().__init__(tuple(names if is_text else map(str, names)), data._get_column_array, data.index)
        self._data = data

    def _numeric_blocks(self, names: Sequence[str | None]) -> dict[int, np.ndarray]:
        if min(len(names), len(self.names)) < _LEAST_BLOCK:
            return {}
        manager = self._data._mgr
        places = np.fromiter(map(self.places.get, names, repeat(_REPEATED)), np.intp, len(names))  # type: ignore[arg-type]
        holders, lines = manager.blknos[places], manager.blklocs[places]
        follows = (np.diff(holders) == 0) & (np.diff(lines) == 1) & (places[1:] >= 0) & (places[:-1] >= 0)
        starts = np.flatnonzero(np.append(True, ~follows))
        counts = np.diff(starts, append=len(names))
        blocks = {}
        for start, count in np.column_stack([starts, counts])[counts >= _LEAST_BLOCK].tolist():
            array = manager.blocks[holders[start]].values
            if type(array) is np.ndarray and array.dtype.kind in "fiu":
                blocks[start] = array[lines[start] : lines[start] + count]
        return blocks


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
    if hasattr(raw, "tocsc"):  # A sparse matrix may have columns, or be a dict.
        return False
    return hasattr(type(raw), "columns") or isinstance(raw, Mapping | Table) or _is_records(raw)


def _is_records(raw: Any) -> bool:
    """Whether it is as ``DataFrame.to_dict`` gives it: a list of dicts, or a dict of dicts, of single values."""
    if not isinstance(raw, Mapping | list) or not raw:
        return False
    parts = raw.values() if isinstance(raw, Mapping) else raw
    return all(isinstance(part, Mapping) and all(map(pd.api.types.is_scalar, part.values())) for part in parts)


def read_table(data: Any, name: str) -> Table:
    """A pandas, polars or pyarrow frame, a dict of columns, a list of rows as dicts, or a structured array."""
    if isinstance(data, pd.DataFrame):
        return _PandasTable(data)
    if isinstance(data, Table):
        return data
    if _is_records(data):
        return _PandasTable(pd.DataFrame(data))
    if isinstance(data, Mapping):
        if unordered := [key for key, part in data.items() if isinstance(part, set | frozenset)]:
            raise InputError(f"{name}[{unordered[0]!r}] is a set, whose values are in no order; give a list")
        labelled = {f"{name}[{key!r}]": found for key, part in data.items() if (found := labels_of(part)) is not None}
        return Table.of_columns(list(data), list(data.values()), common_labels(labelled))
    if isinstance(data, np.ndarray) and data.dtype.names:
        return Table.of_columns(data.dtype.names, [data[field] for field in data.dtype.names], None)
    import narwhals as nw

    frame = nw.from_native(data, eager_only=True, pass_through=True)
    if not isinstance(frame, nw.DataFrame):
        raise ArgumentError(
            f"{name} must be a data frame in memory (pandas, polars or pyarrow) or a dict of columns, "
            f"not a {'Dask ' * hasattr(data, 'dask')}{type(data).__name__}"
        )
    columns = [column.to_native() for column in frame.iter_columns()]
    return Table.of_columns(frame.columns, columns, positional_labels(len(frame)))

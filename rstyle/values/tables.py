"""Named columns, whichever library holds them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from typing import TypeGuard

import numpy as np
import pandas as pd

from rstyle.errors import ArgumentError, InputError, listing, suggestion
from rstyle.values.coded import Coded
from rstyle.values.coercion import as_numeric_matrix
from rstyle.values.columns import Column, column_of, copied, value_of
from rstyle.values.dates import DAY, Dates
from rstyle.values.labels import common_labels, labels_of, labels_of_value, positional_labels
from rstyle.values.making import matrix_of
from rstyle.values.reading import read_cells
from rstyle.values.variables import Variables, outside, spans
from rstyle.values.vectors import DataFrame, List, Matrix, Vector

_REPEATED = -1
_LEAST_TOGETHER = 10
"""Asking pandas for several columns at once costs about as much as asking for this many one by one."""
_LEAST_BLOCK = 16
_LEAST_MIXED = 32
"""Among fewer columns of several types, looking for blocks costs more than it saves."""
_SHORT_COLUMN = 4096
"""Copying a column of fewer rows costs less than asking pandas for it by itself."""
WITHHELD = Ellipsis
"""Stands for a column that a pickle left out."""


@lru_cache(maxsize=8)
def _placed(names: tuple[str, ...]) -> tuple[tuple[str, ...], Mapping[str, int]]:
    """The names and where each is. Equal names come back as the same objects, which later compare at no cost."""
    places = dict(zip(names, range(len(names)), strict=True))
    if len(places) < len(names):
        places.update({name: _REPEATED for name, count in Counter(names).items() if count > 1})
    return names, places


class Table:
    """A data frame or a list of the caller's. Columns are converted only when they are asked for."""

    def __init__(self, names: tuple[str, ...], fetch: Callable[[int], object], labels: pd.Index | None) -> None:
        self.names, self.places = _placed(names)
        self.fetch = fetch
        """The column at a place, as its library holds it."""
        self.labels = labels
        """None for a dict of unlabelled columns, whose lengths may differ."""

    @classmethod
    def of_columns(cls, names: Iterable[object], columns: Iterable[object], labels: pd.Index | None) -> Table:
        return cls(tuple(map(str, names)), list(columns).__getitem__, labels)

    def __reduce__(self) -> tuple[object, ...]:
        return Table.of_columns, (self.names, [self.fetch(j) for j in range(len(self.names))], self.labels)

    def require(self, name: str, owner: str = "data") -> object:
        """The column as its library holds it."""
        place = self.places.get(name)
        if place is None:
            hint = suggestion(name, self.names) or f"; its columns are {listing(self.names)}"
            raise InputError(f"no column {name!r} in {owner}{hint}")
        if place == _REPEATED:
            raise InputError(f"{owner} has more than one column named {name!r}; rename or drop one")
        return self.fetch(place)

    def value(self, name: str) -> Column | Table:
        return read_value(self.require(name), name)

    def numeric_columns(self, names: Sequence[str | None]) -> Variables:
        """Those of the named columns that need no conversion, by their position among the names."""
        blocks = self._numeric_blocks(names)
        singles = {start: block[0] for start, block in blocks.items()}
        fetch, places = self.fetch, self.places
        for i in outside(spans(blocks), len(names)):
            part = fetch(j) if (j := places.get(names[i], _REPEATED)) >= 0 else None  # type: ignore[arg-type]
            if type(part) is Vector and part.type in ("double", "integer"):
                part = part.storage
            if type(part) is np.ndarray and part.ndim == 1 and part.dtype.kind in "fiu":
                singles[i] = part
        return Variables(singles, blocks)

    def _numeric_blocks(self, names: Sequence[str | None]) -> dict[int, np.ndarray]:
        """Stretches of these names as numeric arrays with a row for each name, by the position of the first."""
        return {}

    def snapshot(self) -> Table:
        """A copy that later changes to the caller's data do not reach."""
        return Table.of_columns(self.names, [_snapshot(self.fetch(j)) for j in range(len(self.names))], self.labels)

    def as_matrix(self, owner: str) -> Matrix:
        """R's ``as.matrix``, for numeric and logical columns."""
        columns = []
        for j, name in enumerate(self.names):
            column = read_value(self.fetch(j), name)
            if isinstance(column, Table):
                column = column.as_matrix(owner)
            columns.append(value_of(column.in_unit(DAY) if isinstance(column, Dates) else column))
        if len(set(map(len, columns))) != 1:
            raise InputError(f"{owner} must have one or more columns, all of one length")
        return as_numeric_matrix(DataFrame(columns, self.names), owner)


class WatchedTable(Table):
    """A table of the caller's that notes which columns are read, since a pickle is to hold no others."""

    def __init__(self, table: Table) -> None:
        self.watched: Table = table.watched if isinstance(table, WatchedTable) else table
        self.read: dict[int, object] = {}
        super().__init__(table.names, self._fetch, table.labels)

    def _fetch(self, place: int) -> object:
        if place not in self.read:
            column = self.watched.fetch(place)
            if column is WITHHELD:
                raise InputError(f"a pickled fit keeps only the columns that it uses, so lacks {self.names[place]!r}")
            self.read[place] = WatchedTable(read_table(column, self.names[place])) if is_table(column) else column
        return self.read[place]


class _PandasTable(Table):
    def __init__(self, data: pd.DataFrame) -> None:
        self._data, self._columns = data, dict[int, object]()
        self._keys = np.asarray(data.columns.array, dtype=object).tolist()
        is_text = set(map(type, self._keys)) == {str}
        super().__init__(tuple(self._keys if is_text else map(str, self._keys)), self._column, data.index)
        self._has_plain_keys = is_text and len(self.places) == len(self.names)

    def _column(self, place: int) -> object:
        if place not in self._columns:
            series = self._data[self._keys[place]] if self._has_plain_keys else self._data.iloc[:, place]
            self._columns[place] = np.asarray(series.values) if isinstance(series.dtype, np.dtype) else series.array
        return self._columns[place]

    def snapshot(self) -> Table:
        return _PandasTable(self._data.copy())

    def _numeric_blocks(self, names: Sequence[str | None]) -> dict[int, np.ndarray]:
        """pandas builds a Series for each column that is asked for, which wide data cannot afford."""
        width = min(len(names) - names.count(None), len(self.names))
        is_short = len(self._data) < _SHORT_COLUMN
        is_most = is_short and len(self.names) < min(_LEAST_MIXED, 2 * width)
        if width < (_LEAST_TOGETHER if is_most else _LEAST_BLOCK):
            return {}
        dtypes = self._data.dtypes.tolist()
        # numpy is slow to find that its dtype differs from one of pandas'.
        is_uniform = len(set(map(type, dtypes))) == 1 and dtypes.count(dtypes[0]) == len(dtypes)
        if is_most and is_uniform and isinstance(dtypes[0], np.dtype):
            self._columns.update(enumerate(self._data.to_numpy().T))
            return {}
        if is_short and width < (_LEAST_BLOCK if is_uniform else _LEAST_MIXED):
            return {}
        places = np.fromiter(map(self.places.get, names, repeat(_REPEATED)), np.intp, len(names))  # type: ignore[arg-type]
        kinds = np.zeros_like(places) if is_uniform else np.fromiter(map(id, dtypes), np.int64, len(dtypes))[places]
        follows = (np.diff(places) == 1) & (np.diff(kinds) == 0) & (places[:-1] >= 0)
        starts = np.flatnonzero(np.append(True, ~follows))
        counts = np.diff(starts, append=len(names))
        blocks = {}
        if is_short:
            self._fetch_together(places[np.repeat(counts < _LEAST_BLOCK, counts)], dtypes)
        for start, count in np.column_stack([starts, counts])[counts >= _LEAST_BLOCK].tolist():
            first = int(places[start])
            if isinstance(dtypes[first], np.dtype) and dtypes[first].kind in "fiu":
                stretch = self._data.iloc[:, first : first + count]
                # Long columns are taken together only if pandas holds them as one array, so that nothing is copied.
                if is_short or np.may_share_memory(stretch.iloc[:1].to_numpy(), self.fetch(first)):
                    blocks[start] = stretch.to_numpy().T
        return blocks

    def _fetch_together(self, places: np.ndarray, dtypes: Sequence[object]) -> None:
        """Read scattered numeric columns with one copy for each dtype."""
        groups: dict[np.dtype, list[int]] = {}
        for place in places.tolist():
            dtype = dtypes[place]
            if place >= 0 and place not in self._columns and isinstance(dtype, np.dtype) and dtype.kind in "fiu":
                groups.setdefault(dtype, []).append(place)
        for group in groups.values():
            if len(group) > _LEAST_TOGETHER:
                self._columns.update(zip(group, self._data.take(group, axis=1).to_numpy().T, strict=True))


def _snapshot(column: object) -> object:
    if isinstance(column, Coded):
        return copied(column)
    return column.copy() if hasattr(column, "copy") else column


def read_value(raw: object, name: str) -> Column | Table:
    """Any object of the caller's as a vector, a matrix or a table."""
    if isinstance(raw, Coded | Table):
        return raw
    if is_table(raw):
        return read_table(raw, name)
    if isinstance(raw, Matrix):
        return column_of(raw)
    cells = read_cells(raw, name)
    return matrix_of(cells) if isinstance(cells, np.ndarray) and cells.ndim == 2 else cells


def is_table(raw: object) -> bool:
    if isinstance(raw, pd.DataFrame):
        return True
    if isinstance(raw, np.ndarray):
        return raw.dtype.names is not None
    if isinstance(raw, Vector):
        return isinstance(raw, List) and raw.names is not None
    if hasattr(raw, "tocsc"):  # A sparse matrix may have columns, or be a dict.
        return False
    return hasattr(type(raw), "columns") or isinstance(raw, Mapping | Table) or _is_records(raw)


def _is_records(raw: object) -> TypeGuard[list[object] | dict[str, object]]:
    """Whether it is as ``DataFrame.to_dict`` gives it: a list of dicts, or a dict of dicts, of single values."""
    if not isinstance(raw, Mapping | list) or not raw:
        return False
    parts = raw.values() if isinstance(raw, Mapping) else raw
    return all(isinstance(part, Mapping) and all(map(pd.api.types.is_scalar, part.values())) for part in parts)


def read_table(data: object, name: str) -> Table:
    """An R, pandas, polars or pyarrow frame, a dict of columns, a list of rows as dicts, or a structured array."""
    if isinstance(data, pd.DataFrame):
        return _PandasTable(data)
    if isinstance(data, Table):
        return data
    if isinstance(data, List) and data.names is not None:
        return Table.of_columns(data.names, data.data, labels_of_value(data))
    if _is_records(data):
        rows = pd.DataFrame(data)
        return _PandasTable(rows.set_axis(positional_labels(len(rows))) if isinstance(data, list) else rows)
    if isinstance(data, Mapping):
        if unordered := [key for key, part in data.items() if isinstance(part, set | frozenset)]:
            raise InputError(f"{name}[{unordered[0]!r}] is a set, whose values are in no order; give a list")
        labelled = {f"{name}[{key!r}]": found for key, part in data.items() if (found := labels_of(part)) is not None}
        return Table.of_columns(data, data.values(), common_labels(labelled))
    if isinstance(data, np.ndarray) and data.dtype.names:
        return Table.of_columns(data.dtype.names, [data[field] for field in data.dtype.names], None)
    if isinstance(data, Matrix) and data.labels(1) is not None and {"ts", "matrix"} & set(data.classes):
        # R refuses a plain matrix, but makes a data frame of one with a class, such as that of poly().
        return Table.of_columns(data.labels(1), data.grid().T, positional_labels(data.nrow))  # type: ignore[arg-type]
    import narwhals as nw

    frame = nw.from_native(data, eager_only=True, pass_through=True)
    if not isinstance(frame, nw.DataFrame):
        kind = f"Dask {type(data).__name__}" if hasattr(data, "dask") else type(data).__name__
        raise ArgumentError(
            f"{name} must be a data frame in memory (R's, pandas, polars or pyarrow) or a dict of columns, not a {kind}"
        )
    columns = [column.to_native() for column in frame.iter_columns()]
    return Table.of_columns(frame.columns, columns, positional_labels(len(frame)))

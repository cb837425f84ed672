"""Noticing that the caller has edited a large table that a fit keeps without a copy."""

from __future__ import annotations

import zlib
from collections.abc import Container, Iterator
from typing import TYPE_CHECKING, Self, TypeGuard

import numpy as np
import pandas as pd

from rstyle.design.model_data import InMatrix, ModelData
from rstyle.values.tables import Table, read_table
from rstyle.values.variables import outside, spans

if TYPE_CHECKING:
    import pyarrow

CHEAP_CELLS = 2**17
"""Copying this many costs little beside the smallest fit."""
_SAMPLED_CELLS = 2**12
_PARTIAL_SUMS = 509
_ARROW_NUMBERS = ("int", "uint", "float", "double")


class EditWatch:
    """Compares every row of a frame with what it was at the time of the fit.

    The first model already holds the frame's plain numeric columns, so only the other columns need checksums. The frame
    may also be polars' or pyarrow's, which offer the few methods of pandas' that are used here.
    """

    def __init__(self, data: pd.DataFrame) -> None:
        count, width = data.shape
        wanted = count if count * width <= CHEAP_CELLS else max(_SAMPLED_CELLS // width, 3)
        self._rows = np.linspace(0, count - 1, wanted).round().astype(np.intp)
        self._sample = self._sample_of(data)
        self._held: dict[str, np.ndarray] = {}
        self._checksums: list[int] | None = None

    def add(self, model: ModelData, data: pd.DataFrame) -> None:
        """Start watching, if this is the first model that was made from the data."""
        if self._checksums is None:
            table = read_table(data, "data")
            if model.selection.kept is None:
                self._held = {name: kept for name, kept in _numeric_columns(model) if name in table.places}
            self._checksums = _checksums(table, self._held)

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self

    def _sample_of(self, data: pd.DataFrame) -> pd.DataFrame:
        return data.take(self._rows) if hasattr(data, "take") else data[self._rows]

    def sees_edit(self, data: pd.DataFrame) -> bool:
        # The sample is for the kinds of column that have no checksum, whose memory is hardly ever shared.
        then, now = self._sample, self._sample_of(data)
        if type(data).__module__.startswith("pyarrow"):  # To Arrow, no NaN equals another.
            then, now = _arrow_to_pandas(then), _arrow_to_pandas(now)
        if not then.equals(now):
            return True
        table = read_table(data, "data")
        if self._checksums is not None and _checksums(table, self._held) != self._checksums:
            return True
        names = list(self._held)
        plain = table.numeric_columns(names)
        converted = {
            i: table.value(names[i]) for i in outside(spans(plain.blocks), len(names)) if i not in plain.singles
        }
        return any(
            not np.array_equal(np.asarray(converted[i] if i in converted else plain[i], kept.dtype), kept)
            for i, kept in enumerate(self._held.values())
        )


def _arrow_to_pandas(table: pyarrow.Table) -> pd.DataFrame:
    return table.to_pandas()


def _checksums(table: Table, held: Container[str]) -> list[int]:
    names = [None if name in held else name for name in table.names]
    if not any(names):
        return []
    plain = table.numeric_columns(names)
    arrays = [block.T for block in plain.blocks.values()]
    for place in outside(spans(plain.blocks), len(names)):
        if names[place] is not None:
            arrays += _memory_of(table.fetch(place))
    return list(map(_checksum, arrays))


def _memory_of(column: object) -> list[np.ndarray]:
    """The column's cells, if it is of a kind that can be made from the caller's array without a copy."""
    if isinstance(column, np.ndarray):
        return [column]
    if isinstance(column, pd.Categorical):
        return [column.codes]
    kind = str(column.dtype if hasattr(column, "dtype") else getattr(column, "type", ""))
    if not kind.lower().startswith(_ARROW_NUMBERS) or kind.startswith("interval"):
        return []
    if isinstance(column, pd.api.extensions.ExtensionArray):
        return [column.to_numpy(np.float64, na_value=np.nan)]
    return [np.asarray(column, np.float64)]


def _checksum(cells: np.ndarray) -> int:
    """Summing is several times as fast as a CRC. Many sums, each of every so many rows, also show cells that moved."""
    if cells.dtype.hasobject or cells.itemsize not in (1, 2, 4, 8):
        # The bytes of objects are their addresses, which an assignment changes.
        return zlib.crc32(cells.tobytes())
    words = cells.view(f"u{cells.itemsize}")
    whole = len(words) - len(words) % _PARTIAL_SUMS
    sums = words[:whole].reshape(-1, _PARTIAL_SUMS, *words.shape[1:]).sum(axis=0, dtype=words.dtype)
    return zlib.crc32(sums.tobytes(), zlib.crc32(words[whole:].tobytes()))


def _numeric_columns(model: ModelData) -> Iterator[tuple[str, np.ndarray]]:
    bare = set(model.design.terms.bare_names)
    for first, kept in model.evaluated.items():
        if isinstance(kept, InMatrix):
            yield from (pair for pair in zip(kept.names, model.x.T[kept.start :], strict=False) if pair[0] in bare)
        elif isinstance(kept, np.ndarray) and first in bare:
            yield first, kept


def is_large(frame: pd.DataFrame) -> bool:
    """Whether a copy would cost more than a little."""
    height, width = frame.shape
    return height * width > CHEAP_CELLS


def needs_watching(data: object) -> TypeGuard[pd.DataFrame]:
    """Whether it is a frame that a fit keeps without a copy. `EditWatch` treats polars' and pyarrow's as pandas'."""
    if isinstance(data, pd.DataFrame):
        return is_large(data)
    return type(data).__module__.startswith(("polars.", "pyarrow.")) and hasattr(data, "shape") and len(data.shape) == 2

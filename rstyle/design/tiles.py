"""Reading many plain columns as blocks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

_HEIGHT = 4096
_CELLS = 1 << 16
_ALL = slice(None)


def tiles(columns: list[np.ndarray] | np.ndarray, rows: np.ndarray | None) -> Iterator[tuple[slice, Any, slice]]:
    """Tiles that fit the processor's cache: a span of the given rows, its index in the data, and a span of columns.

    Short columns are then handled many to a numpy call, and the columns of a row-major block, which share their
    cache lines, are read from memory once and not once each.
    """
    n = len(columns[0] if rows is None else rows)
    height = max(n, 1) if all(column.flags.c_contiguous for column in columns[:2]) else _HEIGHT
    width = max(_CELLS // min(height, max(n, 1)), 1)
    for top in range(0, n, height):
        span = slice(top, top + height)
        picked = _ALL if rows is None and n <= height else span if rows is None else rows[span]
        for left in range(0, len(columns), width):
            yield span, picked, slice(left, left + width)


def parts_of(columns: list[np.ndarray], picked: Any) -> list[np.ndarray]:
    return columns if picked is _ALL else [column[picked] for column in columns]

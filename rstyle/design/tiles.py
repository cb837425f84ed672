"""Reading many plain columns as blocks."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

_HEIGHT = 4096
_CELLS = 1 << 16
_ALL = slice(None)


def tiles(
    columns: list[np.ndarray] | np.ndarray, rows: np.ndarray | None
) -> Iterator[tuple[slice, slice | np.ndarray, slice]]:
    """Cut the columns into tiles that fit the processor's cache.

    Each tile is a span of the given rows, the index of those rows in the data, and a span of columns. One numpy call
    then handles many short columns. The columns of a row-major block share cache lines, which are then read from memory
    only once.
    """
    n = len(columns[0] if rows is None else rows)
    height = max(n, 1) if all(column.flags.c_contiguous for column in columns[:2]) else _HEIGHT
    width = max(_CELLS // min(height, max(n, 1)), 1)
    for top in range(0, n, height):
        span = slice(top, top + height)
        picked: slice | np.ndarray = span if rows is None else rows[span]
        if rows is None and n <= height:
            picked = _ALL
        for left in range(0, len(columns), width):
            yield span, picked, slice(left, left + width)


def parts_of(columns: list[np.ndarray], picked: slice | np.ndarray) -> list[np.ndarray]:
    return columns if picked is _ALL else [column[picked] for column in columns]

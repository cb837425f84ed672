"""Reading many plain columns as blocks."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

_HEIGHT = 4096
_CELLS = 1 << 16


def tiles(columns: list[np.ndarray], rows: np.ndarray | None) -> Iterator[tuple[slice, slice, list[np.ndarray]]]:
    """The given rows of the columns, as (row span, column span, parts), in tiles that fit the processor's cache.

    Short columns are then handled many to a numpy call, and the columns of a row-major block, which share their
    cache lines, are read from memory once and not once each.
    """
    n = len(columns[0] if rows is None else rows)
    height = max(n, 1) if all(column.flags.c_contiguous for column in columns[:2]) else _HEIGHT
    width = max(_CELLS // min(height, max(n, 1)), 1)
    for top in range(0, n, height):
        span = slice(top, top + height)
        picked = None if rows is None and n <= height else span if rows is None else rows[span]
        for left in range(0, len(columns), width):
            parts = columns[left : left + width]
            yield span, slice(left, left + width), parts if picked is None else [part[picked] for part in parts]

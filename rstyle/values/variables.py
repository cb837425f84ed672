"""The values of a formula's variables, held so that wide data costs no work for each column."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from rstyle.values.columns import Column, take


class Variables:
    """Values by position. Neighbours that are numeric columns of one array in the data stay together as a block."""

    def __init__(self, singles: Mapping[int, Column], blocks: Mapping[int, np.ndarray]) -> None:
        self.singles = singles
        """The values outside the blocks, and the first of each block."""
        self.blocks = blocks
        """Arrays with a row for each variable, by the position of the first, ascending."""
        self._starts = list(blocks)

    def __getitem__(self, position: int) -> Any:
        if position in self.singles:
            return self.singles[position]
        start = self._starts[bisect_right(self._starts, position) - 1]
        return self.blocks[start][position - start]

    def changed(self, values: Mapping[int, Column]) -> Variables:
        return Variables({**self.singles, **values}, self.blocks) if values else self

    def stretch(self, rows: slice) -> Variables:
        """Views of the values on some neighbouring rows."""
        singles = {i: take(value, rows) for i, value in self.singles.items()}
        return Variables(singles, {start: block[:, rows] for start, block in self.blocks.items()})

    def shaped(self) -> dict[int, Any]:
        """The values that are not vectors of numbers."""
        return {i: value for i, value in self.singles.items() if type(value) is not np.ndarray}

    def pieces(self, positions: range) -> Iterator[np.ndarray | list[np.ndarray]]:
        """The numeric vectors at these positions, in order, as parts of blocks and as lists of single ones."""
        done = positions.start
        for start in self._starts[max(bisect_right(self._starts, done) - 1, 0) :]:
            if start >= positions.stop:
                break
            if start > done:
                yield [self[i] for i in range(done, start)]
                done = start
            if len(part := self.blocks[start][done - start : positions.stop - start]):
                yield part
                done += len(part)
        if done < positions.stop:
            yield [self[i] for i in range(done, positions.stop)]


def spans(blocks: Mapping[int, np.ndarray]) -> list[range]:
    return [range(start, start + len(block)) for start, block in blocks.items()]


def outside(stretches: Iterable[range], count: int) -> Iterator[int]:
    """The positions below `count` that none of the ascending `stretches` holds."""
    done = 0
    for span in stretches:
        yield from range(done, span.start)
        done = span.stop
    yield from range(done, count)

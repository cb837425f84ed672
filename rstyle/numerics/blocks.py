"""Walking the rows of [x y] in blocks that stay in the processor's cache."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Protocol

import numpy as np

_BLOCK_CELLS = 1 << 16
_SAMPLE_ROWS = 9
# A row with less than this share of the average weight may lie anywhere, so it says nothing of the weighted mean.
_LEAST_SAMPLE_WEIGHT = 0.01


class RowSource(Protocol):
    """A matrix that gives its rows on request. It may be an array, or it may compute them when they are asked for."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __len__(self) -> int: ...

    def __getitem__(self, rows: slice | np.ndarray, /) -> np.ndarray: ...


@dataclass(slots=True)
class Rows:
    """A selection of the rows of [x y], with their weights. Nothing is copied."""

    x: RowSource
    y: np.ndarray  # (n, k), where k may be 0
    weights: np.ndarray | None
    chosen: np.ndarray | range  # The positions of the rows, all of which have a positive weight.

    @classmethod
    def of(
        cls, x: RowSource, y: np.ndarray | None, weights: np.ndarray | None, chosen: np.ndarray | None = None
    ) -> "Rows":
        if y is None:
            y = np.empty((len(x), 0))
        responses = y[:, None] if y.ndim == 1 else y
        if weights is not None and not weights.all():
            chosen = np.flatnonzero(weights) if chosen is None else chosen[weights[chosen] != 0]
        return cls(x, responses, weights, range(len(x)) if chosen is None else chosen)

    @property
    def count(self) -> int:
        return len(self.chosen)

    @property
    def width(self) -> int:
        return self.x.shape[1] + self.y.shape[1]

    @property
    def is_contiguous(self) -> bool:
        """Whether the rows follow one another, so that a slice reaches them without a copy."""
        return isinstance(self.chosen, range)

    def split(self, parts: int) -> list["Rows"]:
        ends = [part * self.count // parts for part in range(parts + 1)]
        return [replace(self, chosen=self.chosen[start:end]) for start, end in pairwise(ends)]

    def typical(self) -> np.ndarray:
        """A value from the middle of each column: the median of a few rows that carry weight.

        Subtracting it guards sums of squares against cancellation as the mean would, without a pass over the data,
        and turns a constant column into exact zeros. The squares about it are usually within twice those about the
        mean. At worst they are larger by the total weight over that of a sampled row.
        """
        sample = _spaced(self.count)
        if self.weights is not None:
            weights = self.weights[as_index(self.chosen)]
            average = weights.sum() / self.count
            if min(weights[sample].tolist()) < _LEAST_SAMPLE_WEIGHT * average:
                heavy = np.flatnonzero(weights >= min(average, weights.max()))
                sample = heavy[_spaced(len(heavy))]
        if not isinstance(self.chosen, range):
            sample = self.chosen[sample]
        elif self.chosen.start:
            sample = sample + self.chosen.start
        values = np.concatenate([self.x[sample], self.y[sample]], axis=1, dtype=float)
        values.sort(axis=0)
        return values[_SAMPLE_ROWS // 2]

    def blocks(self, shift: np.ndarray, cells: int = _BLOCK_CELLS) -> Iterator[np.ndarray]:
        """Blocks of sqrt(w) * [1, x - shift, y - shift], each overwriting the last."""
        p, width = self.x.shape[1], self.width + 1
        # A block has many more rows than columns, so that its product outweighs adding that product to the total.
        step = min(self.count, max(cells // width, min(4 * width, 1536)))
        by_column, columns = True, None
        if isinstance(self.x, np.ndarray):
            by_column = abs(self.x.strides[0]) < abs(self.x.strides[1]) or self.x.flags.f_contiguous
            if self.x.flags.f_contiguous and not self.is_contiguous:
                columns = self.x.T
        buffer = np.empty((step, width), order="F" if by_column else "C")
        for start in range(0, self.count, step):
            block = buffer[: self.count - start]
            part = as_index(self.chosen[start : start + step])
            values = self.x[part] if columns is None or isinstance(part, slice) else columns.take(part, axis=1).T
            block[:, 0] = 1.0
            np.subtract(values, shift[:p], out=block[:, 1 : p + 1])
            del values
            np.subtract(self.y[part], shift[p:], out=block[:, p + 1 :])
            if self.weights is not None:
                block *= np.sqrt(self.weights[part])[:, None]
            yield block


@lru_cache(maxsize=64)
def _spaced(count: int) -> np.ndarray:
    """Evenly spaced positions. Never write to them: a small fit saves time by sharing them among its steps."""
    return np.arange(_SAMPLE_ROWS) * (count - 1) // (_SAMPLE_ROWS - 1)


def as_index(chosen: np.ndarray | range) -> slice | np.ndarray:
    return slice(chosen.start, chosen.stop) if isinstance(chosen, range) else chosen


def rows_by_fold(x: RowSource, y: np.ndarray | None, weights: np.ndarray | None, folds: np.ndarray) -> list[Rows]:
    """The rows of each fold, for ``folds`` numbered from 1."""
    order = np.argsort(folds.astype(np.min_scalar_type(folds.max())), kind="stable")
    ends = np.cumsum(np.bincount(folds)[1:])
    return [Rows.of(x, y, weights, chosen) for chosen in np.split(order, ends[:-1])]

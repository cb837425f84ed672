"""What a search works on: the free columns and the response, in a few rows that have the data's cross-products."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from rstyle.numerics.lapack import dgeqrf
from rstyle.numerics.least_squares import LeastSquares, least_squares
from rstyle.numerics.triangle import Triangle, triangularise

# A column depends on others if no more than this share of its (centred) length lies outside their span. It is below
# lm's 1e-7 so that the search stays exact up to a condition number of 1e8.
DEPENDENCE = 1e-9


class Subset(NamedTuple):
    """Some columns and their residual sum of squares. Subsets sort by that sum."""

    rss: float
    columns: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Problem:
    """The candidate columns, each of length at most 1, followed by the response."""

    matrix: np.ndarray

    @property
    def count(self) -> int:
        """The number of candidates."""
        return int(self.matrix.shape[1] - 1)

    @cached_property
    def solution(self) -> LeastSquares:
        """The fit on all the candidates, with those that depend on earlier ones set aside."""
        rows, width = self.matrix.shape
        return least_squares(Triangle(rows, 0.0, np.zeros(width), self.matrix), False, DEPENDENCE)

    def on(self, columns: Iterable[int]) -> "Problem":
        """The same problem with only these candidates, in this order."""
        return Problem(self.matrix.take([*columns, -1], axis=1))

    def given(self, fixed: list[int], free: list[int]) -> "Problem":
        """The choice among the ``free`` candidates once the ``fixed`` (independent ones) are in every model."""
        rest = triangularise(self.on(fixed + free).matrix, len(self.matrix))[len(fixed) :, len(fixed) :].copy()
        rest[:, :-1] *= column_squares(rest[:, :-1]) > DEPENDENCE**2
        return Problem(rest if len(rest) else np.zeros((1, rest.shape[1])))

    def score(self, columns: Iterable[int]) -> Subset:
        """The subset of these independent columns, with its RSS from a QR decomposition of its own."""
        ordered = sorted(columns)
        size = len(ordered)
        left = self._factor(ordered).item(size, size) if size < len(self.matrix) else 0.0
        return Subset(left * left, tuple(ordered))

    def prefixes(self, order: Sequence[int]) -> list[Subset]:
        """The subsets made of the first one, two, ... of these independent columns."""
        values = np.append(np.cumsum(self._effects(order)[:0:-1])[::-1], 0.0)[: len(order)].tolist()
        empty: tuple[int, ...] = ()
        return list(map(Subset, values, list(accumulate(order, with_column, initial=empty))[1:]))

    def _effects(self, order: Sequence[int]) -> np.ndarray:
        """The sum of squares that each column explains in turn, then what is left (if the rows leave any)."""
        return np.square(self._factor(order)[: len(order) + 1, -1])

    def _factor(self, order: Sequence[int]) -> np.ndarray:
        """LAPACK's QR decomposition of these columns and the response, with R in its upper triangle."""
        factor: np.ndarray = dgeqrf(self.matrix.take([*order, -1], axis=1))[0]
        return factor


def best_of_each_size(subsets: Iterable[Subset], nbest: int) -> list[Subset]:
    """The ``nbest`` distinct subsets of each size with the least RSS, by size and then by rank."""
    by_size: dict[int, dict[tuple[int, ...], Subset]] = {}
    for subset in sorted(subsets):
        kept = by_size.setdefault(len(subset.columns), {})
        if len(kept) < nbest:
            kept.setdefault(subset.columns, subset)
    return [subset for size in sorted(by_size) for subset in by_size[size].values()]


def with_column(columns: tuple[int, ...], column: int) -> tuple[int, ...]:
    """The sorted columns with one more."""
    place = bisect(columns, column)
    return columns[:place] + (column,) + columns[place:]  # noqa: RUF005 - twice as fast as unpacking


def column_squares(matrix: np.ndarray) -> np.ndarray:
    """The squared length of each column."""
    return np.einsum("ij,ij->j", matrix, matrix)

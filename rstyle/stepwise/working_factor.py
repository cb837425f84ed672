"""A QR factor of [columns, response] that stays triangular in a changing set of its columns."""

from collections.abc import Sequence

import numpy as np

from rstyle.numerics.lapack import dgeqrf, dormqr, dtrtri
from rstyle.numerics.least_squares import EXACTLY_ALIASED
from rstyle.numerics.triangle import triangularise


class WorkingFactor:
    """A matrix with the same cross-products as the data, in which columns can join and leave the model.

    Its rows are only ever rotated, so its columns keep the lengths and angles of the data's. The first ``rank`` rows
    span the model. The rows below hold the residuals of the response, and of every other column, on the model. As in
    ``lm``, a column is aliased if its residual has at most ``tolerance`` of its length.
    """

    def __init__(self, factor: np.ndarray, tolerance: float) -> None:
        self._matrix = np.array(factor, dtype=float, order="C")
        self._lengths = np.hypot.reduce(self._matrix, axis=0)
        self._thresholds = tolerance * self._lengths
        self._kept: list[int] = []
        self._aliased: list[int] = []

    @property
    def rank(self) -> int:
        return len(self._kept)

    @property
    def rss(self) -> float:
        return float(np.sum(self._matrix[self.rank :, -1] ** 2))

    @property
    def explained(self) -> float:
        return float(np.sum(self._matrix[: self.rank, -1] ** 2))

    def select(self, columns: Sequence[int]) -> None:
        """Make these the model's columns. Only the rows from the first changed pivot down are touched."""
        wanted = set(columns)
        staying = [column for column in self._kept if column in wanted]
        if len(staying) < self.rank:
            first = next(place for place, column in enumerate(self._kept) if column not in wanted)
            _rotate(self._matrix[first : self.rank], staying[first:])
        self._kept, self._aliased, settled = staying, [], set(staying)
        for column in columns:
            if column not in settled:
                is_new = _eliminate(self._matrix[self.rank :], column, self._thresholds[column])
                (self._kept if is_new else self._aliased).append(column)

    def with_each(self, groups: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """The rank and the residual sum of squares of the model with each group of columns in turn."""
        rest = self._matrix[self.rank :]
        gained, rss = np.zeros(len(groups), int), np.zeros(len(groups))
        is_single = np.array([len(group) == 1 for group in groups], bool)
        singles = [group[0] for group in groups if len(group) == 1]
        parts, response = rest[:, singles], rest[:, -1]
        squares = np.einsum("ij,ij->j", parts, parts)
        gained[is_single] = is_new = np.sqrt(squares) > self._thresholds[singles]
        # The residuals are formed, since subtracting sums of squares loses digits where a column explains nearly all.
        residuals = response[:, None] - parts * (response @ parts / np.where(is_new, squares, np.inf))
        rss[is_single] = np.einsum("ij,ij->j", residuals, residuals)
        for number in np.flatnonzero(~is_single).tolist():
            group = groups[number]
            gained[number], rss[number] = _regress(rest[:, [*group, -1]], self._thresholds[group])
        ranks = self.rank + gained
        return ranks, np.where(gained == 0, self.rss, np.where(ranks == len(self._matrix), 0.0, rss))

    def without_each(self, groups: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """The rank and the residual sum of squares of the model less each group of its columns in turn.

        The rows of the inverse triangle that belong to a group span the directions that are lost with it. Aliased
        columns that stay may bring some of them back. One that was only nearly aliased brings a slightly
        different direction, which reaches into the rows below the model's.
        """
        top, rest = self._matrix[: self.rank], self._matrix[self.rank :]
        left = np.hypot.reduce(rest[:, self._aliased], axis=0, initial=0.0)
        is_exact = (left <= EXACTLY_ALIASED * self._lengths[self._aliased]).all()
        inverse = dtrtri(top[:, self._kept])[0] if self.rank else np.zeros((0, 0))
        inverse /= np.linalg.norm(inverse, axis=1, keepdims=True)
        places = {column: place for place, column in enumerate(self._kept)}
        alone = (inverse @ top[:, -1]) ** 2
        lost, rise = np.zeros(len(groups), int), np.zeros(len(groups))
        for number, group in enumerate(groups):
            rows = [places[column] for column in group.tolist() if column in places]
            spare = [column for column in self._aliased if column not in group]
            if len(rows) == 1 and not spare:
                lost[number], rise[number] = 1, alone[rows[0]]
            elif rows:
                directions = np.linalg.qr(inverse[rows].T)[0]
                block = directions.T @ top[:, [*spare, -1]]
                if is_exact:
                    regained, rise[number] = _regress(block, self._thresholds[spare])
                else:
                    regained, rss = _regress(np.vstack([block, rest[:, [*spare, -1]]]), self._thresholds[spare])
                    rise[number] = rss - self.rss
                lost[number] = len(rows) - regained
        return self.rank - lost, self.rss + rise


def _regress(block: np.ndarray, least: np.ndarray) -> tuple[int, float]:
    """The rank and the residual sum of squares of a block's last column on its others. Overwrites the block."""
    if len(block) > block.shape[1]:
        block = triangularise(block)
    rank = 0
    for column, length in enumerate(least):
        rank += _eliminate(block[rank:], column, length)
    return rank, float(np.sum(block[rank:, -1] ** 2))


def _eliminate(rows: np.ndarray, column: int, least: float) -> bool:
    """Rotate a column into the first of the rows, unless it is no longer than ``least``. Return whether it was."""
    entries = rows[:, column]
    if np.hypot.reduce(entries, initial=0.0) <= least:
        return False
    if last := entries.nonzero()[0][-1]:
        _rotate(rows[: last + 1], [column])
    return True


def _rotate(rows: np.ndarray, columns: list[int]) -> None:
    """Rotate the rows, in place, so that the given columns form an upper triangle."""
    if columns:
        reflections, scales, _, _ = dgeqrf(rows[:, columns], lwork=64 * len(columns))
        rows[:] = dormqr("R", "N", reflections, scales, rows.T, 64 * (rows.shape[1] + 65))[0].T
        rows[:, columns] = np.triu(reflections)

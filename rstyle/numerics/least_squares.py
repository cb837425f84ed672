"""Least squares from a triangular factor, with R's rule for dependent columns.

Columns keep their order, and one whose part outside the span of those before it is at most ``tolerance`` of its
length is set aside as aliased. A pivoted QR decomposition would set aside different ones.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rstyle.numerics.lapack import dtrtri, dtrtrs
from rstyle.numerics.triangle import Triangle

TOLERANCE = 1e-7
# A new row may miss a dependence among the columns by this share of its own size and still be estimable.
ESTIMABLE_SLACK = 1e-6
# An aliased column with no more than this share of its length left over is an exact combination, but for rounding.
EXACTLY_ALIASED = 1e-13
_BLOCK_CELLS = 1 << 18


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """A least-squares solution. Columns are numbered as in the model matrix, with the intercept (if any) first."""

    intercept: bool
    rows: int  # of positive weight
    kept: np.ndarray  # (rank,): the columns that are not aliased, in order
    estimates: np.ndarray  # (rank,)
    factor: np.ndarray  # (rank, p): the R of the weighted model matrix; triangular in the kept columns
    inverse: np.ndarray  # (rank, rank): of that triangle
    effects: np.ndarray  # (rank,): Q'y, whose squares are the sequential sums of squares
    rss: float
    # The triangle is kept only if a column is nearly but not exactly aliased. `factor` then lacks the small part of
    # that column that the others do not explain, and a refit on fewer columns needs it.
    source: Triangle | None = None

    @property
    def rank(self) -> int:
        return len(self.kept)

    @property
    def has_full_rank(self) -> bool:
        return len(self.kept) == self.factor.shape[1]

    @property
    def df_residual(self) -> int:
        return self.rows - self.rank

    @property
    def aliased(self) -> np.ndarray:
        """A mask over all the columns."""
        mask = np.ones(self.factor.shape[1], bool)
        mask[self.kept] = False
        return mask

    def spread(self, values: np.ndarray, fill: float = np.nan) -> np.ndarray:
        """Values for the kept columns (along the first axis) laid out over all the columns."""
        if self.has_full_rank:
            return values.astype(type(fill), order="C")
        full = np.full((self.factor.shape[1], *values.shape[1:]), fill)
        full[self.kept] = values
        return full

    def covariance(self) -> np.ndarray:
        """The inverse of X'WX, for the kept columns."""
        return self.inverse @ self.inverse.T

    def variances(self) -> np.ndarray:
        """The diagonal of the covariance."""
        return np.asarray(np.vecdot(self.inverse, self.inverse))

    def inflation(self, skip: int) -> float:
        """An estimate of the condition number of the columns scaled to unit length; centred, if ``skip`` is 1."""
        columns = self.factor[skip:].T
        lengths = np.vecdot(columns, columns)[self.kept]
        return float(np.maximum.reduce(lengths * self.variances(), initial=1.0)) ** 0.5

    def dependence(self) -> np.ndarray:
        """Each aliased column as a combination of the kept ones: (rank, aliased)."""
        # The product's last digits depend on the order in memory, and a loaded model must give the same ones.
        return np.asfortranarray(self.inverse) @ self.factor[:, self.aliased]

    def alias_gaps(self, tolerance: float) -> np.ndarray:
        """By how much a fitted row may miss each of those combinations."""
        return np.asarray(tolerance * np.linalg.norm(self.factor[:, self.aliased], axis=0))

    def combine(self, x: np.ndarray, values: np.ndarray) -> np.ndarray:
        """The kept columns of [1 x] times ``values``, without a copy of x."""
        full = self.spread(values, 0.0)
        if not self.intercept:
            return x @ full
        product = x @ full[1:]
        product += full[0]
        return product

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.combine(x, self.estimates)

    def rotated(self, x: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        """X R⁻¹, in blocks of rows that stay in the processor's cache."""
        step = max(2048, (1 << 16) // max(self.rank, 1))
        for start in range(0, len(x), step):
            rows = slice(start, start + step)
            yield rows, self.combine(x[rows], self.inverse)

    def leverage(self, x: np.ndarray) -> np.ndarray:
        """x'(X'WX)⁻¹x for each row: a fitted value's variance, in units of the error variance."""
        result = np.empty(len(x))
        for rows, rotated in self.rotated(x):
            result[rows] = np.einsum("ij,ij->i", rotated, rotated)
        return result

    def inestimable(self, x: np.ndarray, tolerance: float = TOLERANCE) -> np.ndarray:
        """A mask of the rows that break a dependence among the columns, so that the fit says nothing about them."""
        if self.has_full_rank:
            return np.zeros(len(x), bool)
        aliased, first, dependence = self.aliased, int(self.intercept), self.dependence()
        sizes, fitted_gap = np.abs(dependence), self.alias_gaps(tolerance)
        unknown, step = np.empty(len(x), bool), max(_BLOCK_CELLS // len(aliased), 16)
        for start in range(0, len(x), step):
            rows = x[start : start + step]
            rows = np.hstack([np.ones((len(rows), first)), rows])
            kept = rows[:, self.kept]
            gap = np.abs(rows[:, aliased] - kept @ dependence)
            unknown[start : start + step] = (gap > ESTIMABLE_SLACK * (np.abs(kept) @ sizes) + fitted_gap).any(axis=1)
        return unknown


def least_squares(triangle: Triangle, intercept: bool, tolerance: float = TOLERANCE) -> LeastSquares:
    """Regress the triangle's last column on the others."""
    factor = model_factor(triangle, intercept)
    kept, is_exact = set_aside(factor, tolerance)
    rank = len(kept)
    effects, rest = factor[:rank, -1], factor[rank:, -1]
    estimates, inverse = np.zeros(0), np.zeros((0, 0))
    if rank:
        square = factor[:rank].take(kept, axis=1)
        estimates, inverse = dtrtrs(square, effects)[0], dtrtri(square)[0]
    rss, source = float(rest @ rest), None if is_exact else triangle
    return LeastSquares(intercept, triangle.rows, kept, estimates, factor[:rank, :-1], inverse, effects, rss, source)


def model_factor(triangle: Triangle, intercept: bool) -> np.ndarray:
    """The triangular factor of the weighted [1 x y], or of [x y] without an intercept."""
    if not intercept:
        return triangle.uncentred()
    height, width = triangle.factor.shape
    factor = np.zeros((height + 1, width + 1))
    factor[0, 0] = root = triangle.weight**0.5
    factor[0, 1:] = root * triangle.mean
    factor[1:, 1:] = triangle.factor
    return factor[: triangle.rows]


def set_aside(factor: np.ndarray, tolerance: float, responses: int = 1) -> tuple[np.ndarray, bool]:
    """The columns to keep, and whether they span the others exactly. Makes ``factor`` triangular in them."""
    height, width = len(factor), factor.shape[1] - responses
    lengths = np.hypot.reduce(factor[:, :width], axis=0)
    least, is_exact = tolerance * lengths, True
    diagonal = np.abs(factor.diagonal()[:width])
    sound = diagonal > least[: len(diagonal)]
    if np.count_nonzero(sound) == len(sound):
        return np.arange(len(diagonal)), True
    kept = list(range(int(sound.argmin())))
    for column in range(len(kept), width):
        # Only the rows from the next pivot's down to the old diagonal hold anything to eliminate.
        block = factor[len(kept) : min(column + 1, height), column:]
        length = float(np.hypot.reduce(block[:, 0], initial=0.0))
        if length > least[column]:
            _reflect(block, length)
            kept.append(column)
        else:
            block[:, 0] = 0.0
            is_exact = is_exact and length <= EXACTLY_ALIASED * lengths[column]
    return np.array(kept, dtype=np.intp), is_exact


def _reflect(block: np.ndarray, length: float) -> None:
    """Apply the Householder reflection that leaves the first column, of the given length, only its top entry."""
    signed = np.copysign(length, block[0, 0])
    normal = block[:, 0] / signed
    normal[0] += 1.0
    block -= np.outer(normal / normal[0], normal @ block)
    block[0, 0], block[1:, 0] = -signed, 0.0

"""The first and second moments of [x y]: all that a least-squares fit needs, and mergeable across sets of rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rstyle.numerics.blocks import Rows, RowSource, rows_by_fold
from rstyle.numerics.means import pool, split_mean
from rstyle.runtime.threads import map_threads

# Centring may cancel two digits of a sum of squares. If it cancels more, the rows are read again about their mean.
_MOST_CANCELLATION = 100.0
_STACKED_CELLS = 10_000
_STRIP_ROWS = 64
# BLAS makes poor use of its threads on a narrow block. So a large and narrow matrix is split into a fixed number of
# parts, which run on threads of our own.
_NARROW_COLUMNS, _THREADED_CELLS, _PARTS = 200, 1 << 21, 8
_PRODUCT_CELLS = 1 << 18  # A block's product is shared among threads, so larger blocks pay.


@dataclass(frozen=True, eq=False)
class Moments:
    """Weighted moments of the columns [x y].

    A constant column has exactly zero scatter, also after merging. A column with a NaN or an infinity has a mean that
    is not finite, so input can be checked without a pass of its own.
    """

    rows: int  # of positive weight
    weight: float  # their total
    mean: np.ndarray  # (q,)
    scatter: np.ndarray  # (q, q): the sum of w (z - mean)(z - mean)'
    remainder: np.ndarray | float = 0.0  # the rounding error of the mean

    @classmethod
    def merge(cls, parts: Sequence["Moments"]) -> "Moments":
        """The moments of all the parts' rows together (Chan, Golub and LeVeque's update)."""
        weight, mean, remainder, between = pool(parts)
        scatter = between.T @ between
        for part in parts:
            scatter += part.scatter
        return cls(sum(part.rows for part in parts), weight, mean, scatter, remainder)

    def uncentred(self) -> np.ndarray:
        """The sum of w z z', for models without an intercept."""
        return self.scatter + self.weight * np.outer(self.mean, self.mean)


def has_cancelled(squares: np.ndarray, centred_squares: np.ndarray) -> np.ndarray:
    """Where sums of squares about some other point lost too many digits on being centred."""
    return np.asarray(squares > _MOST_CANCELLATION * centred_squares)


def moments_of(x: RowSource, y: np.ndarray | None = None, weights: np.ndarray | None = None) -> Moments:
    """The moments of [x y], for a dense x (n, p) of any order and real dtype and a y that is (n,), (n, k) or absent."""
    rows = Rows.of(x, y, weights)
    return Moments.merge(_in_threads(rows.split(_PARTS))) if _is_long(rows) else row_moments(rows)


def fold_moments(x: RowSource, y: np.ndarray | None, weights: np.ndarray | None, folds: np.ndarray) -> list[Moments]:
    """The moments of each fold's own rows, for ``folds`` numbered from 1."""
    everyone, sizes = Rows.of(x, y, weights), np.bincount(folds)[1:]
    if everyone.is_contiguous and sizes.all() and len(sizes) * sizes.max() * everyone.width <= _STACKED_CELLS:
        return _stacked_moments(everyone, folds, sizes)
    by_fold = rows_by_fold(x, y, weights, folds)
    return _in_threads(by_fold) if _is_long(everyone) else list(map(row_moments, by_fold))


def _in_threads(parts: list[Rows]) -> list[Moments]:
    return map_threads(lambda rows: row_moments(rows, _PRODUCT_CELLS // 4), parts)


def _is_long(rows: Rows) -> bool:
    return rows.width <= _NARROW_COLUMNS and rows.count * rows.width > _THREADED_CELLS


def _stacked_moments(rows: Rows, folds: np.ndarray, sizes: np.ndarray) -> list[Moments]:
    """The moments of many small folds from one stacked product, because a pass for each would be mostly overhead.

    The shorter folds are padded with rows of weight zero.
    """
    places = np.arange(sizes.max())
    real = places < sizes[:, None]
    chosen = np.argsort(folds, kind="stable")[(sizes.cumsum() - sizes)[:, None] + places * real]
    values = np.column_stack([np.zeros(rows.count), rows.x[:], rows.y])[chosen]
    shift = values[:, :1].copy()
    with np.errstate(invalid="ignore", over="ignore"):
        values -= shift
        values[:, :, 0] = 1.0
        values *= np.sqrt(real if rows.weights is None else real * rows.weights[chosen], dtype=float)[:, :, None]
        products = values.mT @ values
        weights, sums = products[:, 0, :1], products[:, 0, 1:]
        scaled = sums / np.sqrt(weights)
        scatters = products[:, 1:, 1:] - scaled[:, :, None] * scaled[:, None]
        means, remainders = split_mean(shift[:, 0, 1:], sums / weights)
        cancelled = has_cancelled(products.diagonal(0, 1, 2)[:, 1:], scatters.diagonal(0, 1, 2))
    parts = list(map(Moments, sizes.tolist(), weights.ravel().tolist(), means, scatters, remainders))
    for fold in np.flatnonzero(cancelled.any(axis=1)):
        parts[fold] = row_moments(replace(rows, chosen=chosen[fold, : sizes[fold]]))
    return parts


def subtract_square(scatter: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """``scatter - outer(vector, vector)``, in the memory of `scatter`."""
    for start in range(0, len(vector), _STRIP_ROWS):
        scatter[start : start + _STRIP_ROWS] -= vector[start : start + _STRIP_ROWS, None] * vector
    return scatter


def row_moments(rows: Rows, block_cells: int = _PRODUCT_CELLS) -> Moments:
    """The moments of the given rows, nearly always in one pass."""
    if rows.count == 0:
        return Moments(0, 0.0, np.zeros(rows.width), np.zeros((rows.width, rows.width)))
    moments, cancelled = _moments_about(rows.typical(), rows, block_cells)
    if cancelled:
        # No row is nearer to the mean than the rounded mean is, so almost nothing cancels this time.
        moments, _ = _moments_about(moments.mean, rows, block_cells)
    return moments


def _moments_about(shift: np.ndarray, rows: Rows, block_cells: int) -> tuple[Moments, bool]:
    """The moments from sums about ``shift``, and whether that was too far from the mean."""
    with np.errstate(invalid="ignore", over="ignore"):
        totals, products = np.zeros(rows.width + 1), np.empty(0)
        for block in rows.blocks(shift, block_cells):
            totals += block[:, 0] @ block
            # On wide data these matrices are nearly as large as x, so they are summed in place and freed at once.
            product = block[:, 1:].T @ block[:, 1:]
            products = np.add(products, product, out=products) if products.size else product
            del product
        weight, sums = float(totals[0]), totals[1:]
        squares = products.diagonal().copy()
        scatter = subtract_square(products, sums / weight**0.5)
        mean, remainder = split_mean(shift, sums / weight)
        cancelled = bool(has_cancelled(squares, scatter.diagonal()).any())
    return Moments(rows.count, weight, mean, scatter, remainder), cancelled

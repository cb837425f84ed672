"""The triangular factor of the centred [x y]: what the moments hold, kept to the accuracy of a QR decomposition."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from rstyle.numerics.blocks import Rows, RowSource, as_index, rows_by_fold
from rstyle.numerics.lapack import dgeqrf, dtpqrt, dtrtri
from rstyle.numerics.means import pool, split_mean
from rstyle.numerics.moments import Moments, row_moments

# Going through the moments squares the condition number. Up to this one (of the columns scaled to unit length, the
# response among them), that leaves some 12 digits.
MOST_CONDITION = 100.0
# Below this many cells a QR decomposition costs no more than the moments and the test of their conditioning.
SMALL_CELLS = 20_000
# The squares of a column whose weighted size is this small may underflow, which would pass it off as constant.
_LEAST_SIZE = 1e-140
# LAPACK's panel for folding a block into the triangle is quickest at about a twelfth of the columns, within these.
_PANEL_WIDTHS = (8, 32)
# Up to this size numpy's checks around a QR decomposition cost more than the decomposition.
_DIRECT_CELLS = 2500


@dataclass(frozen=True, eq=False)
class Triangle:
    """An upper-triangular R, in the columns' own order, whose R'R is the weighted scatter of [x y].

    R is square, except that data with more columns than rows may give it fewer rows.
    A constant column is exactly zero in it.
    """

    rows: int  # of positive weight
    weight: float  # their total
    mean: np.ndarray  # (q,)
    factor: np.ndarray  # (m, q), with min(rows, q) <= m <= q
    remainder: np.ndarray | float = 0.0  # the rounding error of the mean

    @classmethod
    def merge(cls, parts: Sequence["Triangle"]) -> "Triangle":
        """The triangle of all the parts' rows together."""
        weight, mean, remainder, between = pool(parts)
        rows = sum(part.rows for part in parts)
        factor = triangularise(np.vstack([*(part.factor for part in parts), between]), rows)
        return cls(rows, weight, mean, factor, remainder)

    def uncentred(self) -> np.ndarray:
        """The triangular factor of [x y] itself, for models without an intercept."""
        return triangularise(np.vstack([np.sqrt(self.weight) * self.mean, self.factor]), self.rows)

    def moments(self) -> Moments:
        return Moments(self.rows, self.weight, self.mean, self.factor.T @ self.factor, self.remainder)


def triangularise(matrix: np.ndarray, rows: int | None = None) -> np.ndarray:
    """The R of an unpivoted QR decomposition, with rows of zeros added if it has fewer than min(rows, columns)."""
    if matrix.ndim == 2 and 0 < matrix.size <= _DIRECT_CELLS:
        packed = dgeqrf(np.asarray(matrix, float))[0][: matrix.shape[1]]
        factor = np.where(_upper_mask(*packed.shape), packed, 0.0)
    else:
        factor = np.asarray(np.linalg.qr(matrix, mode="r"))
    missing = min(rows or 0, matrix.shape[1]) - len(factor)
    return np.vstack([factor, np.zeros((missing, matrix.shape[1]))]) if missing > 0 else factor


@lru_cache(maxsize=64)
def _upper_mask(height: int, width: int) -> np.ndarray:
    return np.arange(height)[:, None] <= np.arange(width)


def triangle_of(
    x: RowSource, y: np.ndarray | None = None, weights: np.ndarray | None = None, *, collinear: bool = False
) -> Triangle:
    """The triangle of [x y], for a dense x (n, p) of any order and real dtype and a y that is (n,), (n, k) or absent.

    A caller who knows the columns to be ``collinear`` saves the attempt through their moments.
    """
    rows = Rows.of(x, y, weights)
    return _by_householder(rows) if collinear and rows.count else row_triangle(rows)


def fold_triangles(x: RowSource, y: np.ndarray | None, weights: np.ndarray | None, folds: np.ndarray) -> list[Triangle]:
    """The triangle of each fold's own rows, for ``folds`` numbered from 1."""
    return [row_triangle(rows) for rows in rows_by_fold(x, y, weights, folds)]


def is_decomposed(count: int, width: int) -> bool:
    """Whether the triangle of so many rows and columns always comes from a QR decomposition."""
    return count <= 2 * width or count * width <= SMALL_CELLS


def row_triangle(rows: Rows) -> Triangle:
    """The triangle of the given rows, by the quickest route that is accurate for them."""
    if rows.count == 0:
        return Triangle(0, 0.0, np.zeros(rows.width), np.zeros((0, rows.width)))
    if is_decomposed(rows.count, rows.width):
        return _by_householder(rows)
    moments = row_moments(rows)
    sizes = np.abs(moments.mean) * min(moments.weight / moments.rows, 1.0) ** 0.5
    underflows = ((moments.mean != 0) & (sizes < _LEAST_SIZE)).any()
    factor = None if underflows else _cholesky(moments.scatter)
    if factor is None or _condition(factor) > MOST_CONDITION:
        return _by_householder(rows)
    return Triangle(moments.rows, moments.weight, moments.mean, factor, moments.remainder)


def _cholesky(scatter: np.ndarray) -> np.ndarray | None:
    """The upper factor, with constant columns left as zeros; None if the others are dependent or not finite."""
    if not np.isfinite(scatter).all():
        return None
    columns = np.flatnonzero(scatter.diagonal() > 0)
    varying = np.ix_(columns, columns)
    factor = np.zeros_like(scatter)
    try:
        factor[varying] = np.linalg.cholesky(scatter[varying]).T
    except np.linalg.LinAlgError:
        return None
    return factor


def _condition(factor: np.ndarray) -> float:
    """How far rounding in the moments is magnified: the root of the largest variance inflation factor."""
    varying = np.flatnonzero(factor.diagonal())
    if len(varying) == 0:
        return 1.0
    scaled = factor[np.ix_(varying, varying)]
    inverse, _ = dtrtri(scaled / np.linalg.norm(scaled, axis=0))
    return float(np.linalg.norm(inverse, axis=1).max())


def _by_householder(rows: Rows) -> Triangle:
    """QR of [1 x y], block by block; eliminating the column of ones centres the others."""
    shift = rows.typical()
    with np.errstate(invalid="ignore", over="ignore"):
        factor = _accumulated(rows, shift)
        mean, remainder = split_mean(shift, factor[0, 1:] / factor[0, 0])
    weight = float(rows.count if rows.weights is None else rows.weights[as_index(rows.chosen)].sum())
    centred = np.zeros((min(rows.count, rows.width), rows.width))
    centred[: len(factor) - 1] = factor[1:, 1:]
    return Triangle(rows.count, weight, mean, centred, remainder)


def _accumulated(rows: Rows, shift: np.ndarray) -> np.ndarray:
    """The R of the rows' blocks, each folded into the triangle of those before it."""
    width = rows.width + 1
    if rows.count <= width:
        return triangularise(np.vstack([block.copy() for block in rows.blocks(shift)]))
    panel = min(width, max(_PANEL_WIDTHS[0], min(width // 12, _PANEL_WIDTHS[1])))
    factor = np.zeros((width, width), order="F")
    for block in rows.blocks(shift):
        factor = dtpqrt(0, panel, factor, block, overwrite_a=True, overwrite_b=True)[0]
    return factor

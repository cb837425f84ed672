"""Iterative refinement of a least-squares solution, which recovers the digits that ill-conditioning costs.

Each step solves R'R d = X'Wr for a correction d (Björck's corrected seminormal equations). That gains digits only if
r and X'Wr are computed in more than working precision. So each operand is split into a head, rounded to a grid so
coarse that BLAS multiplies and adds the heads without any error, and a tail that is small enough for its rounding not
to matter (the error-free splitting of Ozaki, Ogita, Oishi and Rump).
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rstyle.numerics.least_squares import LeastSquares
from rstyle.numerics.triangle import MOST_CONDITION, is_decomposed

# Heads are multiples of 2^-25 of their vector's length, so by Cauchy-Schwarz an inner product of two fits in 53 bits.
_HEAD_BITS = 25
_BLOCK_CELLS = 1 << 15
_SMALL_CELLS = 100_000
# A few rows, or a close fit, often have round numbers for an answer, and then the last digit shows.
_FEW_ROWS, _LEAST_RESIDUAL_SHARE = 100, 1e-4
_HARMLESS_INFLATION = 8.0
# A step shrinks the error by about the condition number times the machine epsilon, so one is nearly always enough.
_ONE_STEP_INFLATION = 1e5
# Past this the factor has too few correct digits for refinement to converge.
_HOPELESS_INFLATION = 1e13


def refine(solution: LeastSquares, x: np.ndarray, y: np.ndarray, weights: np.ndarray | None) -> LeastSquares:
    """The solution with its estimates, residual sum of squares and covariance made accurate, where they may not be."""
    if solution.rank == 0:
        return solution
    with np.errstate(all="ignore"):
        inflation = solution.inflation(0)
        if not inflation < _HOPELESS_INFLATION or _is_accurate(solution, x, inflation):
            return solution
        # Columns this far from zero use up the extra bits, and the centred factor has already done better.
        if solution.intercept and inflation > 2**_HEAD_BITS and inflation > 2**_HEAD_BITS * solution.inflation(1):
            return solution
        if inflation > _HARMLESS_INFLATION:
            solution = replace(solution, inverse=_refined_inverse(solution, x, weights))
        estimates = solution.estimates
        for _ in range(1 if inflation < _ONE_STEP_INFLATION else 3):
            residuals, gradient = _residuals_and_gradient(x, y, weights, solution.spread(estimates, 0.0))
            correction = solution.inverse @ (gradient[solution.kept] @ solution.inverse)
            estimates = estimates + correction
        residuals -= solution.combine(x, correction)
        rss = float(residuals @ (residuals if weights is None else weights * residuals))
    if not np.isfinite(rss):
        # The squares of the data overflow, which the QR decomposition itself avoids.
        return solution
    return replace(solution, estimates=estimates, rss=rss if solution.df_residual else 0.0)


def _is_accurate(solution: LeastSquares, x: np.ndarray, inflation: float) -> bool:
    """Whether refinement could add no more than about two digits."""
    if x.size > _SMALL_CELLS:
        return inflation < _HARMLESS_INFLATION
    if len(x) < _FEW_ROWS or not solution.rss > _LEAST_RESIDUAL_SHARE * float(solution.effects @ solution.effects):
        return False
    # The moments square the condition number, and a QR decomposition does not.
    return inflation < (_HARMLESS_INFLATION**2 if is_decomposed(len(x), x.shape[1] + 1) else _HARMLESS_INFLATION)


class _Block(NamedTuple):
    """Some rows of the model matrix, as head + tail."""

    rows: slice
    head: np.ndarray
    tail: np.ndarray
    lengths: np.ndarray  # of the columns, rounded up to powers of two

    def times(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The product with a vector or a matrix, as an exact part and a small rest."""
        sizes = np.divide.outer(_power_above(self.lengths @ np.abs(values)), self.lengths).T
        leading = _head(values, sizes)
        return self.head @ leading, self.head @ (values - leading) + self.tail @ values


def _blocks(x: np.ndarray, width: int) -> Iterator[_Block]:
    """The blocks of x, after a column of ones if the width calls for one. Each overwrites the last."""
    ones = width - x.shape[1]
    step = min(len(x), max(_BLOCK_CELLS // width, 512))
    tails = np.empty((step, width), order="F")
    for start in range(0, len(x), step):
        rows, tail = slice(start, start + step), tails[: len(x) - start]
        tail[:, :ones], tail[:, ones:] = 1.0, x[rows]
        lengths = _power_above(np.sqrt(np.einsum("ij,ij->j", tail, tail)))
        head = _head(tail, lengths)
        tail -= head
        yield _Block(rows, head, tail, lengths)


def _refined_inverse(solution: LeastSquares, x: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """X R⁻¹ should be orthonormal; the Cholesky factor of its cross-product is what R⁻¹ is off by.

    On a small problem the product is made exactly, which gives nearly every digit. On a large one that would cost more
    than the fit, so only a factor that may come from the moments is corrected, to the accuracy of a QR decomposition.
    """
    collinearity, is_small = solution.inflation(int(solution.intercept)), x.size <= _SMALL_CELLS
    if collinearity <= _HARMLESS_INFLATION or not (is_small or collinearity <= MOST_CONDITION):
        return solution.inverse
    if is_small:
        inverse = solution.spread(solution.inverse, 0.0)
        parts: Iterator[tuple[slice, np.ndarray]] = (
            (block.rows, np.add(*block.times(inverse))) for block in _blocks(x, len(inverse))
        )
    else:
        parts = solution.rotated(x)
    products = np.zeros((solution.rank, solution.rank))
    for rows, rotated in parts:
        if weights is not None:
            rotated *= np.sqrt(weights[rows, None])
        products += rotated.T @ rotated
    return solution.inverse @ np.linalg.inv(np.linalg.cholesky(products).T)


def _residuals_and_gradient(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray | None, coefficients: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """r = y - Xb and X'Wr."""
    residuals = np.empty(len(x))
    exact_parts, rest = [], np.zeros(len(coefficients))
    for block in _blocks(x, len(coefficients)):
        exact, small = block.times(coefficients)
        residuals[block.rows] = weighted = (y[block.rows] - exact) - small
        if weights is not None:
            weighted *= weights[block.rows]
        leading = _head(weighted, _power_above(np.sqrt(weighted @ weighted)))
        exact_parts.append(leading @ block.head)
        rest += (weighted - leading) @ block.head + weighted @ block.tail
    return residuals, _cancelling_sum(exact_parts) + rest


def _cancelling_sum(parts: list[np.ndarray]) -> np.ndarray:
    """The sum of vectors that nearly cancel, with the rounding error of each addition put back (Knuth's two-sum)."""
    total, errors = parts[0], 0.0
    for part in parts[1:]:
        rounded = total + part
        share = rounded - total
        errors += (total - (rounded - share)) + (part - share)
        total = rounded
    return total + errors


def _power_above(sizes: np.ndarray) -> np.ndarray:
    return np.ldexp(1.0, np.frexp(sizes)[1])


def _head(values: np.ndarray, size: np.ndarray) -> np.ndarray:
    """The values rounded to multiples of ``size`` / 2^25, by adding and subtracting a number with that last place."""
    shift = size * (1.5 * 2.0 ** (52 - _HEAD_BITS))
    head = values + shift
    head -= shift
    return head

"""Least squares on the same columns under one set of weights after another, as a small ``glm`` needs it.

A QR decomposition gives a basis that is orthonormal under its weights. Under similar weights the basis is still well
conditioned, so that the normal equations are accurate in it, and they take far fewer array operations.
"""

import numpy as np

from rstyle.numerics.lapack import dpotrf, dtrtri
from rstyle.numerics.least_squares import LeastSquares

# Forming a basis loses as many digits as the columns' condition number has.
_MOST_INFLATION = 1e3
# The normal equations lose twice as many digits as the condition number of their Cholesky factor has.
_MOST_CONDITION = 30.0


def has_accurate_basis(solution: LeastSquares) -> bool:
    """Whether `orthonormal_rows` would span all the columns, to some 13 digits."""
    return solution.rank > 0 and solution.source is None and solution.inflation(0) < _MOST_INFLATION


def orthonormal_rows(solution: LeastSquares, x: np.ndarray) -> np.ndarray:
    """(X R⁻¹)', whose rows are orthonormal under the solution's weights."""
    inverse = solution.spread(solution.inverse, 0.0)
    if not solution.intercept:
        return np.asarray(inverse.T @ x.T)
    rows = inverse[1:].T @ x.T
    rows += inverse[0, :, None]
    return np.asarray(rows)


class Reweighting:
    """Further fits to the columns of a solution that `has_accurate_basis`."""

    def __init__(self, solution: LeastSquares, x: np.ndarray) -> None:
        self._first = solution
        # The last row takes each response in turn.
        self._rows = np.empty((solution.rank + 1, len(x)))
        self._rows[:-1] = orthonormal_rows(solution, x)

    def fit(self, response: np.ndarray, weights: np.ndarray) -> LeastSquares | None:
        """The solution, or None if the weights have moved too far for it to be accurate."""
        first = self._first
        self._rows[-1] = response
        scaled = self._rows * np.sqrt(weights)
        whole, failure = dpotrf(scaled @ scaled.T)
        if failure:
            return None
        triangle, effects, rss = whole[:-1, :-1], whole[:-1, -1], float(whole[-1, -1]) ** 2
        inverse_triangle = dtrtri(triangle)[0]
        if not (np.abs(triangle).max() * np.abs(inverse_triangle).max() < _MOST_CONDITION and rss < np.inf):
            return None
        factor, inverse = triangle @ first.factor, first.inverse @ inverse_triangle
        return LeastSquares(first.intercept, first.rows, first.kept, inverse @ effects, factor, inverse, effects, rss)

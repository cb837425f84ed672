"""Every regression of a response on some of a set of columns, from their triangular factor alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rstyle.numerics.least_squares import LeastSquares, least_squares
from rstyle.numerics.triangle import Triangle, triangularise
from rstyle.subsets.search.problem import Problem, column_squares

# A column whose spread is no more than this share of its mean varies by rounding alone.
_ROUNDING = 1e-14


@dataclass(frozen=True, eq=False)
class Regressions:
    """The triangle of [x y], and whether the models have an intercept."""

    triangle: Triangle
    intercept: bool

    @cached_property
    def _factor(self) -> np.ndarray:
        if not self.intercept:
            return self.triangle.uncentred()
        factor, mean = self.triangle.factor, self.triangle.mean
        return factor * (column_squares(factor) > self.triangle.weight * (_ROUNDING * mean) ** 2)

    @cached_property
    def null_rss(self) -> float:
        """The total sum of squares."""
        return float(self._factor[:, -1] @ self._factor[:, -1])

    @cached_property
    def problem(self) -> Problem:
        """The search among all the columns, scaled with the response to unit length: an RSS is a share of the total."""
        lengths = np.sqrt(column_squares(self._factor))
        return Problem(self._factor / np.where(lengths > 0, lengths, 1.0))

    def fit(self, columns: Sequence[int]) -> LeastSquares:
        """The fit on these independent columns, in this order."""
        whole, chosen = self.triangle, [*columns, -1]
        factor = triangularise(whole.factor[:, chosen])
        return least_squares(Triangle(whole.rows, whole.weight, whole.mean[chosen], factor), self.intercept, 0.0)

    def squared_error(self, columns: Sequence[int], estimates: np.ndarray) -> float:
        """The weighted sum of squared errors, on these rows, of coefficients that were fitted to others."""
        chosen, contrast = [*columns, -1], np.append(-estimates[int(self.intercept) :], 1.0)
        spread = self.triangle.factor[:, chosen] @ contrast
        bias = self.triangle.mean[chosen] @ contrast - (estimates[0] if self.intercept else 0.0)
        return float(spread @ spread + self.triangle.weight * bias**2)

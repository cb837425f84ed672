"""Every regression of a response on some of a set of columns, from their triangular factor alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rstyle.numerics.lapack import dgeqrf, dtrtrs
from rstyle.numerics.least_squares import least_squares
from rstyle.numerics.means import mean_difference
from rstyle.numerics.triangle import Triangle, triangularise
from rstyle.subsets.search.problem import DEPENDENCE, Problem, column_squares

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
        return factor * (_lengths(factor) > np.sqrt(self.triangle.weight) * _ROUNDING * np.abs(mean))

    @cached_property
    def lengths(self) -> np.ndarray:
        """The lengths of the columns and then of the response. They are centred first if there is an intercept."""
        return _lengths(self._factor)

    @cached_property
    def null_rss(self) -> float:
        """The total sum of squares."""
        return float(self._factor[:, -1] @ self._factor[:, -1])

    @cached_property
    def problem(self) -> Problem:
        """The search among all the columns. They and the response have length 1, so an RSS is a share of the total."""
        return Problem(self._factor / np.where(self.lengths > 0, self.lengths, 1.0))

    @cached_property
    def dependent(self) -> np.ndarray:
        """The columns that are constant or depend on earlier ones."""
        pivots = np.abs(self.problem.matrix.diagonal()[: self.problem.count])
        if len(pivots) == self.problem.count and pivots.min() > DEPENDENCE:
            return np.zeros(0, np.intp)
        return np.flatnonzero(self.problem.solution.aliased)

    def estimates(self, columns: Sequence[int]) -> np.ndarray:
        """The coefficients of these independent columns, after the intercept if there is one."""
        count = len(columns)
        factor = dgeqrf(self._factor.take([*columns, -1], axis=1), overwrite_a=True)[0]
        slopes = dtrtrs(factor[:count, :count], factor[:count, -1])[0] if count else np.zeros(0)
        mean = self.triangle.mean
        return np.concatenate([[mean[-1] - mean.take(list(columns)) @ slopes], slopes]) if self.intercept else slopes

    def covariance(self, columns: Sequence[int]) -> np.ndarray:
        """The covariance matrix of those coefficients, with the error variance that their own fit estimates."""
        whole, chosen = self.triangle, [*columns, -1]
        factor = triangularise(whole.factor[:, chosen])
        fit = least_squares(Triangle(whole.rows, whole.weight, whole.mean[chosen], factor), self.intercept, 0.0)
        return fit.covariance() * (fit.rss / fit.df_residual if fit.df_residual else np.nan)

    def squared_error(self, columns: Sequence[int], held_out: Triangle) -> float:
        """The weighted sum of squared errors that the fit on these columns makes on other rows."""
        contrast = np.zeros(len(held_out.mean))
        contrast[list(columns)], contrast[-1] = self.estimates(columns)[int(self.intercept) :], -1.0
        spread = held_out.factor @ contrast
        # The fit passes through its own rows' mean. Measuring from there avoids cancellation in the intercept.
        centre = mean_difference(held_out, self.triangle) if self.intercept else held_out.mean
        return float(spread @ spread + held_out.weight * (centre @ contrast) ** 2)


def _lengths(matrix: np.ndarray) -> np.ndarray:
    """The columns' lengths, which are right even where their squares overflow or underflow."""
    lengths = np.sqrt(column_squares(matrix))
    extreme = (lengths < 1e-140) | (lengths == np.inf)
    if extreme.any():
        lengths[extreme] = np.hypot.reduce(matrix[:, extreme], axis=0)
    return lengths

"""Variance inflation from a triangular factor and its inverse.

With V the coefficients' covariance (less the intercept's row and column), Fox and Monette's factor for the columns J
is det(V[J, J]) det(V[-J, -J]) / det(V). By Jacobi's identity that is det(V[J, J]) det(V⁻¹[J, J]), so a term needs only
two determinants of its own size, and one column needs only two lengths.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rstyle.errors import InputError, listing
from rstyle.numerics.least_squares import LeastSquares
from rstyle.numerics.triangle import triangularise


@dataclass(frozen=True, eq=False)
class Collinearity:
    """The angles between a model's columns, other than the intercept's, held as a triangular factor and its inverse."""

    factor: np.ndarray  # R, with R'R = V⁻¹
    inverse: np.ndarray  # U, with UU' = V
    intercept: bool

    @classmethod
    def of(cls, solution: LeastSquares, names: Sequence[str]) -> "Collinearity":
        """From a least-squares solution and its coefficients' names. Aliased columns are refused."""
        if solution.aliased.any():
            raise InputError(
                f"there are aliased coefficients in the model: {listing(np.array(names)[solution.aliased])} can be "
                "made from earlier columns, so the inflation is infinite; leave them out (alias() shows the relation)"
            )
        first = int(solution.intercept)
        return cls(solution.factor[first:, first:], solution.inverse[first:, first:], solution.intercept)

    def log_inflation(self, groups: Sequence[np.ndarray]) -> np.ndarray:
        """The logarithm of the inflation of each group of columns. For a large group, the inflation could overflow."""
        singles = np.log(np.linalg.norm(self.factor, axis=0) * np.linalg.norm(self.inverse, axis=1))
        halves = []
        for group in groups:
            if len(group) == 1:
                halves.append(singles[group[0]])
            else:
                halves.append(_log_volume(self.factor[:, group]) + _log_volume(self.inverse[group].T))
        return np.asarray(2 * np.maximum(halves, 0.0))


def _log_volume(columns: np.ndarray) -> float:
    return float(np.log(np.abs(triangularise(columns).diagonal())).sum())

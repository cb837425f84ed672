"""The coefficients and their covariance, which a fit and a saved model both offer."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.design import Design
from rstyle.numerics.least_squares import LeastSquares
from rstyle.results import RMatrix, RVector
from rstyle.runtime.argument_types import SelectionLike
from rstyle.runtime.arguments import flag, positions, public, real_number
from rstyle.values.labels import shared_index


class Coefficients:
    """The methods of an ``lm`` or a ``glm`` that do not need its rows."""

    if TYPE_CHECKING:
        # These are properties of a fit, and fields of a saved model.
        @property
        def design(self) -> Design: ...

        @property
        def dispersion(self) -> float: ...

    solution: LeastSquares

    @property
    def coefficient_labels(self) -> pd.Index:
        return shared_index(self.design.coefficient_names)

    @property
    def coefficients(self) -> RVector:
        return RVector(self.solution.spread(self.solution.estimates), index=self.coefficient_labels)

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def df_residual(self) -> int:
        return self.solution.df_residual

    @property
    def xlevels(self) -> dict[str, list[str]]:
        return {name: list(levels) for name, levels in self.design.levels.items()}

    def chosen_positions(self, parm: SelectionLike | None) -> np.ndarray:
        """The positions, from 0, of the coefficients that the ``parm`` of ``confint`` selects."""
        names = self.coefficient_labels
        return np.arange(len(names)) if parm is None else positions(parm, len(names), "parm", names)

    def coef(self, complete: bool = True) -> RVector:
        """The coefficients.

        Parameters
        ----------
        complete : bool
            Whether the aliased ones are included, as NaN.
        """
        if flag(complete, "complete"):
            return self.coefficients
        return RVector(self.solution.estimates, index=self.coefficient_labels[self.solution.kept], copy=True)

    def nobs(self) -> int:
        """The number of observations, which are the fitted rows whose weight is not zero."""
        return self.solution.rows

    def sigma(self) -> float:
        """The residual standard deviation, which is the square root of the dispersion."""
        return float(np.sqrt(self.dispersion))

    @public
    def vcov(self, complete: bool = True, *, dispersion: float | None = None) -> RMatrix:
        """The covariance matrix of the coefficients.

        Parameters
        ----------
        complete : bool
            Whether the aliased ones are included, as rows and columns of NaN.
        dispersion : float, optional
            The dispersion to use in place of the fit's.
        """
        solution, names = self.solution, self.coefficient_labels
        scale = self.dispersion if dispersion is None else real_number(dispersion, "dispersion", 0)
        matrix = scale * solution.covariance()
        if flag(complete, "complete"):
            return RMatrix(solution.spread(solution.spread(matrix).T), index=names, columns=names)
        return RMatrix(matrix, index=names[solution.kept], columns=names[solution.kept])

"""The deletion formulas of Belsley, Kuh and Welsch (1980, chapter 2).

A ``glm`` is treated as the weighted least-squares fit of its last iteration, with its deviance residuals (Williams,
1987), so that its measures are one-step approximations.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rstyle.linear.estimates import LinearFit
from rstyle.results.by_row import ByRow, ByRows, by_row, matrix_by_row


@dataclass(frozen=True)
class Deletion:
    """Each array has a value for each observation, and under ``na.exclude`` for each incomplete row too."""

    fit: LinearFit

    @cached_property
    def _shown(self) -> np.ndarray | slice:
        """An index of the rows that have measures, which are all but those of weight zero."""
        model = self.fit.model_data
        return slice(None) if self.fit.nobs() == model.n_rows else model.pad(self.fit.working_weights) != 0

    @cached_property
    def labels(self) -> pd.Index:
        return self.fit.model_data.padded_labels[self._shown]

    @cached_property
    def names(self) -> list[str]:
        """The names of the coefficients that are not aliased."""
        names = self.fit.model_data.design.coefficient_names
        return [names[column] for column in self.fit.solution.kept]

    @cached_property
    def hat(self) -> np.ndarray:
        return np.asarray(self.fit.hatvalues(), dtype=float)

    @cached_property
    def residuals(self) -> np.ndarray:
        values = self.fit.model_data.pad(self.fit.residual_values("deviance"))[self._shown]
        # A row of leverage 1 is fitted exactly, so what is left of its residual is rounding error.
        return np.where(self.hat < 1, values, 0.0)

    @cached_property
    def _one_minus_hat(self) -> np.ndarray:
        return np.where(self.hat < 1, 1 - self.hat, np.nan)

    @cached_property
    def _deleted_residuals(self) -> np.ndarray:
        """Each row's residual from the fit without it. It is zero for a row that is incomplete or has leverage 1."""
        return np.nan_to_num(self.residuals / self._one_minus_hat)

    @cached_property
    def _sum_of_squares(self) -> float:
        return float(np.nansum(self.residuals**2))

    @cached_property
    def sigma(self) -> np.ndarray:
        """The residual standard deviation without each row."""
        df = self.fit.df_residual
        if df < 2:
            return np.full(len(self.hat), np.nan)
        rest = np.maximum(self._sum_of_squares - self._deleted_residuals * self.residuals, 0)
        return np.sqrt(np.where(np.isnan(self.residuals), self._sum_of_squares / df, rest / (df - 1)))

    def changes(self, standardised: bool, spare_columns: int = 0) -> np.ndarray:
        """Each coefficient minus its value without each row.

        The table ends in `spare_columns` that are left for the caller to fill, which saves a copy of it.
        """
        model, solution = self.fit.model_data, self.fit.solution
        covariance, scale = (
            solution.covariance(),
            self._deleted_residuals * np.sqrt(model.pad(self.fit.working_weights, 0.0)[self._shown]),
        )
        if standardised:
            covariance = covariance / np.sqrt(solution.variances())
            with np.errstate(divide="ignore", invalid="ignore"):
                scale = scale / self.sigma
        directions = model.pad(solution.combine(model.x, covariance), 0.0)[self._shown]
        if not spare_columns:
            return np.multiply(directions, scale[:, None], out=directions)
        table = np.empty((len(scale), solution.rank + spare_columns))
        np.multiply(directions, scale[:, None], out=table[:, : solution.rank])
        return table

    def dffits(self) -> np.ndarray:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.residuals * np.sqrt(self.hat) / (self.sigma * self._one_minus_hat)

    def covratio(self) -> np.ndarray:
        with np.errstate(divide="ignore", invalid="ignore"):
            return (self.sigma**2 * self.fit.df_residual / self._sum_of_squares) ** self.fit.rank / self._one_minus_hat

    def vector(self, values: np.ndarray) -> ByRow:
        return by_row(values, self.labels)

    def matrix(self, values: np.ndarray) -> ByRows:
        return matrix_by_row(values, self.labels, self.names)

"""The rows that an ``lm`` or ``glm`` learnt from, as plain arrays. Rows of weight zero are left out."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rstyle.errors import ArgumentError, InputError
from rstyle.linear import LinearModel
from rstyle.linear.estimates import LinearFit, linear_fit
from rstyle.numerics.least_squares import least_squares
from rstyle.numerics.triangle import triangle_of
from rstyle.results.by_row import ByRow


def linear_model(model: object, function: str) -> LinearModel:
    """The model, which must be a fit of ``lm``."""
    fit = linear_fit(model, function)
    if not isinstance(fit, LinearModel):
        raise ArgumentError(f"{function}() takes a fit of lm; it is not available for a glm")
    return fit


def require_residual_df(fit: LinearFit, function: str, least: int = 1) -> None:
    if fit.df_residual < least:
        raise InputError(
            f"{function}() needs residual degrees of freedom, at least {least}, but the model has {fit.df_residual}"
        )


def column_terms(fit: LinearFit) -> np.ndarray:
    """For each coefficient, the position of its term, from 0. The intercept has -1."""
    model = fit.model_data
    return np.concatenate([np.zeros(int(model.intercept), int), model.design.assign]) - 1


@dataclass(frozen=True, eq=False)
class Observations:
    """A fit's values on its rows of positive weight."""

    fit: LinearFit

    @cached_property
    def all_weights(self) -> np.ndarray:
        """The weights of all the fitted rows. For a ``glm`` they are those of its last iteration."""
        return self.fit.working_weights

    @cached_property
    def used(self) -> np.ndarray | slice:
        """An index that picks the observations from the fitted rows. If it picks them all, it makes no copy."""
        positive = self.all_weights > 0
        return slice(None) if positive.all() else positive

    @property
    def weights(self) -> np.ndarray:
        return self.all_weights[self.used]

    @cached_property
    def x(self) -> np.ndarray:
        """The model's columns, without the intercept's."""
        return np.asarray(self.fit.model_data.x[self.used])

    @property
    def labels(self) -> pd.Index:
        return self.fit.model_data.row_labels[self.used]

    @property
    def linear_predictor(self) -> np.ndarray:
        """The linear predictor with the offset, which for an ``lm`` is the fitted values."""
        return self.fit.eta[self.used]

    def residuals(self, kind: str = "working") -> np.ndarray:
        """The working, response, pearson or deviance residuals, or ``"rstudent"`` or ``"rstandard"``."""
        if kind == "rstudent":
            return self.measure(self.fit.rstudent())
        if kind == "rstandard":
            return self.measure(self.fit.rstandard())
        return self.fit.residual_values(kind)[self.used]

    def measure(self, values: ByRow) -> np.ndarray:
        """One of the fit's influence measures, without the entries that ``na.exclude`` adds for incomplete rows."""
        weights = self.fit.model_data.pad(self.all_weights)
        return np.asarray(values)[~np.isnan(weights[weights != 0])]

    def unexplained(self, columns: np.ndarray) -> np.ndarray:
        """The weighted residuals of each further column on the model's own."""
        roots = np.sqrt(self.weights)[:, None]
        basis = roots * self.fit.solution.combine(self.x, self.fit.solution.inverse)
        rest = roots * columns
        # A second pass removes what rounding left of the first, which matters for a column that is nearly explained.
        for _ in range(2):
            rest = rest - basis @ (basis.T @ rest)
        return rest


def orthonormal_basis(x: np.ndarray, intercept: bool, weights: np.ndarray | None = None) -> np.ndarray:
    """Orthonormal columns that span those of [1 x], once each row is multiplied by the root of its weight."""
    solution = least_squares(triangle_of(x, np.zeros(len(x)), weights), intercept)
    basis = solution.combine(x, solution.inverse)
    if weights is not None:
        basis *= np.sqrt(weights)[:, None]
    # Collinear columns cost the first basis some of its orthogonality, which its own factor restores.
    return basis @ np.linalg.inv(np.linalg.cholesky(basis.T @ basis)).T

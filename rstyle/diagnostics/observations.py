"""The rows that an ``lm`` or ``glm`` learnt from, as plain arrays. A row of weight zero is no observation."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rstyle.errors import ArgumentError, InputError
from rstyle.linear import GeneralizedLinearModel, LinearModel
from rstyle.numerics.least_squares import least_squares
from rstyle.numerics.triangle import triangle_of
from rstyle.runtime.arguments import unwrapped

Regression = LinearModel | GeneralizedLinearModel


def regression(model: object, function: str) -> Regression:
    """The model, which must be a fit of ``lm`` or ``glm``."""
    model = unwrapped(model)
    if not isinstance(model, Regression):
        raise ArgumentError(f"{function}() takes a fit of lm or glm, not a {type(model).__name__}")
    return model


def linear_model(model: object, function: str) -> LinearModel:
    """The model, which must be a fit of ``lm``."""
    fit = regression(model, function)
    if not isinstance(fit, LinearModel):
        raise ArgumentError(f"{function}() takes a fit of lm; it is not available for a glm")
    return fit


def require_residual_df(fit: Regression, function: str, least: int = 1) -> None:
    if fit.df_residual < least:
        raise InputError(
            f"{function}() needs residual degrees of freedom, at least {least}, but the model has {fit.df_residual}"
        )


def column_terms(fit: Regression) -> np.ndarray:
    """For each coefficient, its term's place from 0; the intercept's is -1."""
    model = fit.model_data
    return np.concatenate([np.zeros(int(model.intercept), int), model.design.assign]) - 1


@dataclass(frozen=True, eq=False)
class Observations:
    """A fit's values on its rows of positive weight."""

    fit: Regression

    @cached_property
    def all_weights(self) -> np.ndarray:
        """The weights of all the fitted rows; for a ``glm``, those of its last iteration."""
        if isinstance(self.fit, GeneralizedLinearModel):
            return self.fit.iteration.working_weights
        model = self.fit.model_data
        return np.ones(len(model.x)) if model.weights is None else model.weights

    @cached_property
    def used(self) -> np.ndarray | slice:
        """Picks the observations from the fitted rows, without a copy where all are."""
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
        """With the offset; for an ``lm``, the fitted values."""
        if isinstance(self.fit, GeneralizedLinearModel):
            return self.fit.iteration.eta[self.used]
        return np.asarray(self.fit.fitted_values)[self.used]

    def residuals(self, kind: str = "working") -> np.ndarray:
        """Residuals of any of R's types, or ``"rstudent"`` or ``"rstandard"``."""
        from rstyle.generics import residuals

        if kind in ("rstudent", "rstandard"):
            return self.measure(getattr(self.fit, kind)())
        model = self.fit.model_data
        is_observed = model.pad(self.all_weights, 0.0) > 0
        return np.asarray(residuals(self.fit, type=kind))[is_observed]

    def measure(self, values: object) -> np.ndarray:
        """One of the fit's influence measures, without the places that ``na.exclude`` keeps for incomplete rows."""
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

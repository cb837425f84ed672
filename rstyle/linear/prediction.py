"""Predictions from ``lm`` and ``glm`` fits, with their standard errors and intervals."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rstyle.errors import warn
from rstyle.linear.base import Regression, labels
from rstyle.linear.intervals import confidence_level
from rstyle.linear.targets import Targets, fitted_targets, per_row
from rstyle.numerics.tails import t_quantile
from rstyle.numerics.triangle import triangularise
from rstyle.results.by_row import ByRow, ByRows, RowMatrix
from rstyle.rtext.layout import vector_text
from rstyle.runtime.arguments import match_option, positions, real_number
from rstyle.values import Vector, as_value, double

if TYPE_CHECKING:
    from rstyle.linear.glm_result import GeneralizedLinearModel
    from rstyle.linear.saved import SavedGlm, SavedRegression

_INTERVALS = ("none", "confidence", "prediction")
_INTERVAL_HEADS = ("fit", "lwr", "upr")


class TermsMatrix(RowMatrix):
    """Each term's contribution to each row. ``attrs["constant"]`` is what is left to make up the prediction."""

    @property
    def _constructor(self) -> Any:
        return RowMatrix  # As in R, a part of the matrix is printed without the constant.

    def __repr__(self) -> str:
        constant = [f'attr(,"constant")\n{vector_text([self.attrs["constant"]])}'] if "constant" in self.attrs else []
        return "\n".join([super().__repr__(), *constant])

    def to_r_value(self) -> Vector:
        return super().to_r_value().with_attributes({"constant": as_value(self.attrs.get("constant"))})


@dataclass(frozen=True, eq=False)
class Spread:
    """What sets the width of a linear model's standard errors and intervals."""

    variance: float
    df: float
    interval: str
    level: float
    noise: Any = 0.0  # the variance of the new responses, for a prediction interval

    @classmethod
    def checked(
        cls, fit: Regression | SavedRegression, scale: float | None, df: float, interval: str, level: float
    ) -> Spread:
        variance = fit.dispersion if scale is None else real_number(scale, "scale", 0) ** 2
        df = fit.df_residual if scale is None else real_number(df, "df", 0)
        return cls(variance, df, match_option(interval, _INTERVALS, "interval"), confidence_level(level))

    def with_noise(self, fit: Regression | SavedRegression, targets: Targets, pred_var: Any, weights: Any) -> Spread:
        if self.interval != "prediction":
            return self
        if targets.newdata is None:
            warn("predictions on current data refer to _future_ responses")
        if pred_var is not None:
            return replace(self, noise=per_row(fit, targets, pred_var, "pred_var"))
        if weights is not None:
            weights = per_row(fit, targets, weights, "weights")
        elif fit.is_weighted:
            if targets.newdata is None and isinstance(fit, Regression):
                weights = fit.model_data.weights
                warn("assuming prediction variance inversely proportional to weights used for fitting")
            else:
                warn("assuming constant prediction variance even though model fit is weighted; see weights=")
        with np.errstate(divide="ignore"):
            return replace(self, noise=self.variance if weights is None else self.variance / weights)

    def half_width(self, variances: np.ndarray) -> np.ndarray:
        """For estimates of the given variances, with the rows along the first axis."""
        return np.asarray(t_quantile((1 + self.level) / 2, self.df) * np.sqrt(variances.T + self.noise).T)


def lm_response(fit: Regression | SavedRegression, targets: Targets, se_fit: bool, spread: Spread) -> Any:
    if not se_fit and spread.interval == "none":
        return targets.vector(targets.eta)
    variances = spread.variance * fit.solution.leverage(targets.x)
    values: ByRow | ByRows
    if spread.interval == "none":
        values = targets.vector(targets.eta)
    else:
        reach = spread.half_width(variances)
        values = targets.matrix(
            np.array([targets.eta, targets.eta - reach, targets.eta + reach]).T, labels(_INTERVAL_HEADS)
        )
    if not se_fit:
        return values
    errors = targets.vector(np.sqrt(variances))
    return {"fit": values, "se.fit": errors, "df": spread.df, "residual.scale": spread.variance**0.5}


def lm_terms(fit: Regression, targets: Targets, terms: Any, se_fit: bool, spread: Spread) -> Any:
    parts = _Contributions.of(fit, targets, terms)
    values = parts.values()
    if not se_fit and spread.interval == "none":
        return parts.table(values)
    variances = spread.variance * parts.variances()
    result = {"fit": parts.table(values), "se.fit": targets.matrix(np.sqrt(variances), parts.labels)}
    if spread.interval != "none":
        reach = spread.half_width(variances)
        result |= {"lwr": parts.table(values - reach), "upr": parts.table(values + reach)}
    return result | {"df": spread.df, "residual.scale": spread.variance**0.5}


def glm_prediction(fit: GeneralizedLinearModel, targets: Targets, kind: str, terms: Any, variance: float | None) -> Any:
    """The predictions, with standard errors if the dispersion is given as ``variance``."""
    if kind == "terms":
        result = lm_terms(fit, targets, terms, variance is not None, Spread(variance or 0.0, np.inf, "none", 0.0))
        return result if variance is None else {key: value for key, value in result.items() if key != "df"}
    return glm_response(fit, targets, kind, variance)


def glm_response(fit: GeneralizedLinearModel | SavedGlm, targets: Targets, kind: str, variance: float | None) -> object:
    """The linear predictors or the means."""
    with np.errstate(all="ignore"):
        values = targets.vector(targets.eta if kind == "link" else fit.family.linkinv(targets.eta))
        if variance is None:
            return values
        errors = np.sqrt(variance * fit.solution.leverage(targets.x))
        if kind == "response":
            errors *= np.abs(fit.family.mu_eta(targets.eta))
    return {"fit": values, "se.fit": targets.vector(errors), "residual.scale": variance**0.5}


def residuals_of(fit: Regression, kind: str) -> ByRow | ByRows:
    """The residuals of that kind. Partial ones are the working residuals plus each term's contribution."""
    if kind != "partial":
        return fit.padded(fit.residual_values(kind))
    parts = _Contributions.of(fit, fitted_targets(fit), None)
    return parts.table(parts.values() + fit.residual_values("working")[:, None])


@dataclass(frozen=True, eq=False)
class _Contributions:
    """The linear predictor split by term, with each column taken from its mean if there is an intercept."""

    fit: Regression
    targets: Targets
    labels: pd.Index
    columns: list[np.ndarray]  # of x, for each term, less the aliased ones
    centre: np.ndarray

    @classmethod
    def of(cls, fit: Regression, targets: Targets, terms: Any) -> _Contributions:
        model = fit.model_data
        names, columns = labels(fit.terms.labels), model.design.term_columns()
        chosen = np.arange(len(names)) if terms is None else positions(terms, len(names), "terms", names)
        centre = model.x.mean(axis=0) if model.intercept else np.zeros(len(model.column_names))
        kept = ~fit.solution.aliased[int(model.intercept) :]
        return cls(fit, targets, names[chosen], [columns[term][kept[columns[term]]] for term in chosen], centre)

    def values(self) -> np.ndarray:
        slopes = self._for_x(self.fit.solution.estimates)
        return self._stack([self._centred(columns) @ slopes[columns] for columns in self.columns])

    def variances(self) -> np.ndarray:
        inverse = self._for_x(self.fit.solution.inverse)
        # The triangle of a term's rows of the inverse gives the same sums of squares with far fewer columns.
        roots = [triangularise(inverse[columns].T).T for columns in self.columns]
        pairs = zip(self.columns, roots, strict=True)
        return self._stack([((self._centred(columns) @ root) ** 2).sum(axis=1) for columns, root in pairs])

    def table(self, values: np.ndarray) -> ByRows:
        matrix = self.targets.matrix(values, self.labels)
        constant = float(self.fit.solution.predict(self.centre[None, :])[0])
        if isinstance(matrix, Vector):
            return matrix.with_attributes({"constant": double([constant])})
        table = TermsMatrix(matrix)
        table.attrs["constant"] = constant
        return table

    def _for_x(self, values: np.ndarray) -> np.ndarray:
        return self.fit.solution.spread(values, 0.0)[int(self.fit.solution.intercept) :]

    def _centred(self, columns: np.ndarray) -> np.ndarray:
        return self.targets.x[:, columns] - self.centre[columns]

    def _stack(self, columns: list[np.ndarray]) -> np.ndarray:
        return np.reshape(columns, (len(columns), len(self.targets.x))).T

"""Predictions from ``lm`` and ``glm`` fits, with their standard errors and intervals."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import pandas as pd

from rstyle.errors import warn
from rstyle.linear.base import Regression
from rstyle.linear.intervals import confidence_level
from rstyle.linear.targets import Targets, fitted_targets, per_row
from rstyle.numerics.tails import t_quantile
from rstyle.numerics.triangle import triangularise
from rstyle.results.by_row import ByRow, ByRows, RowMatrix
from rstyle.results.lists import NamedList
from rstyle.rtext.layout import vector_text
from rstyle.runtime.argument_types import PerRowLike, SelectionLike
from rstyle.runtime.arguments import match_option, positions, real_number
from rstyle.values import Vector, as_value, double
from rstyle.values.labels import shared_index

if TYPE_CHECKING:
    from rstyle.linear.glm_result import GeneralizedLinearModel
    from rstyle.linear.saved import SavedGlm, SavedRegression

Prediction: TypeAlias = ByRow | ByRows | NamedList
"""Predictions alone, a matrix of them with their limits, or a dict that also holds their standard errors."""

_INTERVALS = ("none", "confidence", "prediction")
_INTERVAL_HEADS = ("fit", "lwr", "upr")


class TermsMatrix(RowMatrix):
    """Each term's contribution to each row. ``attrs["constant"]`` plus a row's sum is that row's prediction."""

    @property
    def _constructor(self) -> type[RowMatrix]:
        return RowMatrix  # As in R, a part of the matrix is printed without the constant.

    def __repr__(self) -> str:
        if "constant" not in self.attrs:
            return super().__repr__()
        return f'{super().__repr__()}\nattr(,"constant")\n{vector_text([self.attrs["constant"]])}'

    def to_r_value(self) -> Vector:
        return super().to_r_value().with_attributes({"constant": as_value(self.attrs.get("constant"))})


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """The settings that decide the size of a linear model's standard errors and intervals."""

    variance: float
    df: float
    interval: str
    level: float
    response_variance: float | np.ndarray = 0.0  # the variance of the new responses, for a prediction interval

    @classmethod
    def checked(
        cls, fit: Regression | SavedRegression, scale: float | None, df: float, interval: str, level: float
    ) -> Uncertainty:
        variance = fit.dispersion if scale is None else real_number(scale, "scale", 0) ** 2
        df = fit.df_residual if scale is None else real_number(df, "df", 0)
        return cls(variance, df, match_option(interval, _INTERVALS, "interval"), confidence_level(level))

    def with_new_responses(
        self,
        fit: Regression | SavedRegression,
        targets: Targets,
        pred_var: PerRowLike | None,
        weights: PerRowLike | None,
    ) -> Uncertainty:
        """The same settings with the variance of the new responses, if a prediction interval needs it."""
        if self.interval != "prediction":
            return self
        if targets.newdata is None:
            warn("predictions on current data refer to _future_ responses")
        if pred_var is not None:
            return replace(self, response_variance=per_row(fit, targets, pred_var, "pred_var"))
        divisors = None
        if weights is not None:
            divisors = per_row(fit, targets, weights, "weights")
        elif fit.is_weighted:
            if targets.newdata is None and isinstance(fit, Regression):
                divisors = fit.model_data.weights
                warn("assuming prediction variance inversely proportional to weights used for fitting")
            else:
                warn("assuming constant prediction variance even though model fit is weighted; see weights=")
        with np.errstate(divide="ignore"):
            return replace(self, response_variance=self.variance if divisors is None else self.variance / divisors)

    def half_width(self, variances: np.ndarray) -> np.ndarray:
        """Half the width of the interval around estimates that have these variances, which have a row for each row."""
        return np.asarray(t_quantile((1 + self.level) / 2, self.df) * np.sqrt(variances.T + self.response_variance).T)


def lm_response(
    fit: Regression | SavedRegression, targets: Targets, se_fit: bool, uncertainty: Uncertainty
) -> Prediction:
    if not se_fit and uncertainty.interval == "none":
        return targets.vector(targets.eta)
    variances = uncertainty.variance * fit.solution.leverage(targets.x)
    values: ByRow | ByRows
    if uncertainty.interval == "none":
        values = targets.vector(targets.eta)
    else:
        margin = uncertainty.half_width(variances)
        values = targets.matrix(
            np.array([targets.eta, targets.eta - margin, targets.eta + margin]).T, shared_index(_INTERVAL_HEADS)
        )
    if not se_fit:
        return values
    errors = targets.vector(np.sqrt(variances), _names_errors(targets, fit.solution.rank, fit.is_weighted))
    return NamedList(
        {"fit": values, "se.fit": errors, "df": uncertainty.df, "residual.scale": uncertainty.variance**0.5}
    )


def _names_errors(targets: Targets, rank: int, is_weighted: bool) -> bool:
    """Whether R's standard errors have the rows' names. It loses them with one row or one coefficient."""
    return min(len(targets.eta), rank) > 1 and (is_weighted or targets.newdata is not None)


def lm_terms(
    fit: Regression, targets: Targets, terms: SelectionLike | None, se_fit: bool, uncertainty: Uncertainty
) -> Prediction:
    parts = _Contributions.of(fit, targets, terms)
    values = parts.values()
    if not se_fit and uncertainty.interval == "none":
        return parts.table(values)
    variances = uncertainty.variance * parts.variances()
    result = NamedList({"fit": parts.table(values), "se.fit": targets.matrix(np.sqrt(variances), parts.labels)})
    if uncertainty.interval != "none":
        margin = uncertainty.half_width(variances)
        result |= {"lwr": parts.table(values - margin), "upr": parts.table(values + margin)}
    result |= {"df": uncertainty.df, "residual.scale": uncertainty.variance**0.5}
    return result


def known_dispersion(value: float | None) -> float | None:
    """The ``dispersion`` argument of a ``glm``'s method, checked."""
    return None if value is None else real_number(value, "dispersion", 0)


def glm_prediction(
    fit: GeneralizedLinearModel, targets: Targets, kind: str, terms: SelectionLike | None, variance: float | None
) -> Prediction:
    """The predictions, with standard errors if the dispersion is given as ``variance``."""
    if kind == "terms":
        result = lm_terms(fit, targets, terms, variance is not None, Uncertainty(variance or 0.0, np.inf, "none", 0.0))
        if isinstance(result, dict):
            del result["df"]
        return result
    return glm_response(fit, targets, kind, variance)


def glm_response(
    fit: GeneralizedLinearModel | SavedGlm, targets: Targets, kind: str, variance: float | None
) -> Prediction:
    """The linear predictors or the means."""
    with np.errstate(all="ignore"):
        values = targets.vector(targets.eta if kind == "link" else fit.family.linkinv(targets.eta))
        if variance is None:
            return values
        errors = np.sqrt(variance * fit.solution.leverage(targets.x))
        if kind == "response":
            errors *= np.abs(fit.family.mu_eta(targets.eta))
    named = kind == "response" or _names_errors(targets, fit.solution.rank, is_weighted=True)
    return NamedList({"fit": values, "se.fit": targets.vector(errors, named), "residual.scale": variance**0.5})


def residuals_of(fit: Regression, kind: str) -> ByRow | ByRows:
    """The residuals of that kind. Partial ones are the working residuals plus each term's contribution."""
    if kind != "partial":
        return fit.padded(fit.residual_values(kind))
    parts = _Contributions.of(fit, fitted_targets(fit), None)
    return parts.table(parts.values() + fit.residual_values("working")[:, None])


@dataclass(frozen=True, eq=False)
class _Contributions:
    """The linear predictor split by term, with each column centred on its mean if there is an intercept."""

    fit: Regression
    targets: Targets
    labels: pd.Index
    columns: list[np.ndarray]  # for each term, its columns of x that are not aliased
    centre: np.ndarray

    @classmethod
    def of(cls, fit: Regression, targets: Targets, terms: SelectionLike | None) -> _Contributions:
        model = fit.model_data
        names, columns = shared_index(fit.terms.labels), model.design.term_columns()
        chosen = np.arange(len(names)) if terms is None else positions(terms, len(names), "terms", names)
        centre = model.x.mean(axis=0) if model.intercept else np.zeros(len(model.column_names))
        kept = ~fit.solution.aliased[int(model.intercept) :]
        return cls(fit, targets, names[chosen], [columns[term][kept[columns[term]]] for term in chosen], centre)

    def values(self) -> np.ndarray:
        slopes = self._by_column(self.fit.solution.estimates)
        return self._stack([self._centred(columns) @ slopes[columns] for columns in self.columns])

    def variances(self) -> np.ndarray:
        inverse = self._by_column(self.fit.solution.inverse)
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

    def _by_column(self, values: np.ndarray) -> np.ndarray:
        """Values for the estimated coefficients, as a row for each column of x. An aliased column gets zeros."""
        return self.fit.solution.spread(values, 0.0)[int(self.fit.solution.intercept) :]

    def _centred(self, columns: np.ndarray) -> np.ndarray:
        return self.targets.x[:, columns] - self.centre[columns]

    def _stack(self, columns: list[np.ndarray]) -> np.ndarray:
        return np.reshape(columns, (len(columns), len(self.targets.x))).T

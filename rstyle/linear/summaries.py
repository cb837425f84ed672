"""The summaries of ``lm`` and ``glm`` fits. They hold only numbers, which `text` turns into R's printout."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.design import Terms
from rstyle.errors import warn
from rstyle.linear import text, tidiers
from rstyle.linear.anova_table import starred_parts
from rstyle.linear.base import Regression
from rstyle.linear.intervals import confidence_level, wald_limits
from rstyle.numerics.distributions import Family
from rstyle.numerics.tails import two_sided_t, upper_f
from rstyle.results import Call, Part, PlainVector, Result, RFrame, RMatrix, RVector
from rstyle.results.by_row import ByRow
from rstyle.runtime.arguments import flag, public
from rstyle.values import Positions
from rstyle.values.labels import shared_index

if TYPE_CHECKING:
    from rstyle.linear.glm_result import GeneralizedLinearModel
    from rstyle.linear.result import LinearModel

# Below this share of the fitted values' mean square, the error variance is only rounding error.
_PERFECT_FIT = 1e-30


@dataclass(frozen=True, eq=False, repr=False)
class RegressionSummary(Result, ABC):
    """What the two summaries share."""

    fit: Regression
    dispersion: float
    dispersion_df: float
    tests: np.ndarray  # (rank, 4): estimates, standard errors, statistics and p-values
    has_correlation: bool

    @abstractmethod
    def _limits(self, level: float) -> np.ndarray: ...

    def keys(self) -> list[str]:
        in_fit = self.fit.keys()
        present = {
            "correlation": self.has_correlation,
            "fstatistic": self.fit.rank > self.fit.model_data.intercept,
            "weights": "weights" in in_fit,
            "na.action": "na.action" in in_fit,
        }
        return [name for name in self._components if present.get(name, True)]

    @property
    def heads(self) -> tuple[str, ...]:
        letter = "z" if self.dispersion_df == np.inf else "t"
        return "Estimate", "Std. Error", f"{letter} value", f"Pr(>|{letter}|)"

    @property
    def call(self) -> Call:
        return self.fit.call

    @property
    def terms(self) -> Terms:
        return self.fit.terms

    @property
    def na_action(self) -> Positions | None:
        return self.fit.na_action

    @property
    def coefficients(self) -> RMatrix:
        return RMatrix(self.tests, index=self._kept_names, columns=shared_index(self.heads), copy=True)

    @property
    def aliased(self) -> RVector:
        return RVector(self.fit.solution.aliased, index=self.fit.coefficient_labels)

    @property
    def df(self) -> PlainVector:
        return PlainVector.of([self.fit.rank, self.fit.df_residual, len(self.fit.coefficient_labels)])

    @property
    def cov_unscaled(self) -> RMatrix:
        return self.fit.vcov(complete=False, dispersion=1.0)

    @property
    def correlation(self) -> RMatrix | None:
        if not self.has_correlation:
            return None
        deviations = np.sqrt(self.fit.solution.variances())
        return self.cov_unscaled / np.outer(deviations, deviations)

    @property
    def _kept_names(self) -> pd.Index:
        names = self.fit.coefficient_labels
        return names if len(names) == self.fit.rank else names[self.fit.solution.kept]

    def _coefficient_parts(self) -> list[Part]:
        table = RFrame(
            self.fit.solution.spread(self.tests), index=self.fit.coefficient_labels, columns=shared_index(self.heads)
        )
        return [f"Call: {self.call}", *starred_parts(table)]

    def _correlation_parts(self) -> list[Part]:
        return [] if self.correlation is None else ["Correlation of Coefficients:", self.correlation.round(2)]

    def coef(self) -> RMatrix:
        """The table of estimates, standard errors and tests, without the aliased coefficients."""
        return self.coefficients

    def vcov(self) -> RMatrix:
        """The covariance matrix of the coefficients, with NaN for the aliased ones."""
        return self.fit.vcov(dispersion=1.0) * self.dispersion

    @public
    def tidy(self, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False) -> RFrame:
        """The coefficient table, with broom's columns.

        Parameters
        ----------
        conf_int : bool
            Whether to add confidence limits.
        conf_level : float
            Their level.
        exponentiate : bool
            Whether to exponentiate the estimates and the limits.
        """
        level = confidence_level(conf_level, "conf_level")
        limits = self._limits(level) if flag(conf_int, "conf_int") else None
        table = self.fit.solution.spread(self.tests)
        return tidiers.tidy_coefficients(self.fit.coefficient_labels, table, limits, flag(exponentiate, "exponentiate"))


@dataclass(frozen=True, eq=False, repr=False)
class LinearSummary(RegressionSummary):
    """The summary of a linear model, with the components of R's ``summary.lm``."""

    r_classes = ("summary.lm",)

    fit: LinearModel
    r_squared: float
    adj_r_squared: float
    f_value: float  # NaN for a model without predictors

    _components = (
        *("call", "terms", "weights", "residuals", "coefficients", "aliased", "sigma", "df", "r.squared"),
        *("adj.r.squared", "fstatistic", "cov.unscaled", "correlation", "na.action"),
    )

    @classmethod
    def of(cls, fit: LinearModel, correlation: bool) -> LinearSummary:
        solution = fit.solution
        effects = solution.effects[int(solution.intercept) :]
        if is_perfect(fit):
            warn("essentially perfect fit: summary may be unreliable")
        r_squared, adjusted, f_value = 0.0, 0.0, np.nan
        if len(effects):
            explained = effects @ effects
            with np.errstate(divide="ignore", invalid="ignore"):
                total, variance = explained + solution.rss, np.float64(fit.dispersion)
                r_squared = float(explained / total)
                adjusted = float(1 - variance * (solution.rows - solution.intercept) / total)
                f_value = float(explained / len(effects) / variance)
        tests = _tests(fit, fit.dispersion, fit.dispersion_df)
        return cls(fit, fit.dispersion, fit.dispersion_df, tests, correlation, r_squared, adjusted, f_value)

    @property
    def sigma(self) -> float:
        return self.fit.sigma()

    @property
    def weights(self) -> ByRow | None:
        return self.fit.weights

    @property
    def residuals(self) -> ByRow:
        """The residuals times the square roots of the weights."""
        return self.fit.label_rows(self.fit.residual_values("deviance"))

    @property
    def model_df(self) -> int:
        return self.fit.rank - self.fit.solution.intercept

    @property
    def fstatistic(self) -> RVector | None:
        values = [self.f_value, self.model_df, self.fit.df_residual]
        return RVector(values, index=shared_index(("value", "numdf", "dendf"))) if self.model_df else None

    @property
    def f_p_value(self) -> float:
        return float(upper_f(self.f_value, self.model_df, self.fit.df_residual))

    def glance(self) -> RFrame:
        """One row of measures of the whole fit, with broom's columns."""
        return tidiers.glance_summary(self)

    def _limits(self, level: float) -> np.ndarray:
        return wald_limits(self.fit, level)

    def _text(self) -> str:
        return text.lm_summary_text(self)

    def print_text(self, digits: int) -> str:
        return text.lm_summary_text(self, digits)

    def _tables(self) -> list[Part]:
        return [*self._coefficient_parts(), partial(text.lm_summary_measures, self), *self._correlation_parts()]


@dataclass(frozen=True, eq=False, repr=False)
class GlmSummary(RegressionSummary):
    """The summary of a generalised linear model, with the components of R's ``summary.glm``."""

    r_classes = ("summary.glm",)

    fit: GeneralizedLinearModel
    family: Family
    deviance: float
    null_deviance: float
    aic: float
    df_residual: int
    df_null: int
    iter: int

    _components = (
        *("call", "terms", "family", "deviance", "aic", "contrasts", "df.residual", "null.deviance", "df.null"),
        *("iter", "na.action", "deviance.resid", "coefficients", "aliased", "dispersion", "df", "cov.unscaled"),
        *("cov.scaled", "correlation"),
    )

    @classmethod
    def of(cls, fit: GeneralizedLinearModel, dispersion: float | None, correlation: bool) -> GlmSummary:
        dispersion, df = (fit.dispersion, fit.dispersion_df) if dispersion is None else (dispersion, np.inf)
        measures = (fit.deviance, fit.null_deviance, fit.aic, fit.df_residual, fit.df_null, fit.iter)
        return cls(fit, dispersion, df, _tests(fit, dispersion, df), correlation, fit.family, *measures)

    @property
    def contrasts(self) -> dict[str, str | np.ndarray] | None:
        return self.fit.contrasts

    @property
    def deviance_resid(self) -> ByRow:
        return self.fit.padded(self.fit.residual_values("deviance"))

    @property
    def cov_scaled(self) -> RMatrix:
        return self.cov_unscaled * self.dispersion

    def _limits(self, level: float) -> np.ndarray:
        return self.fit.profile_limits(self.fit.chosen_positions(None), level)

    def _text(self) -> str:
        return text.glm_summary_text(self)

    def print_text(self, digits: int) -> str:
        return text.glm_summary_text(self, digits)

    def _tables(self) -> list[Part]:
        return [*self._coefficient_parts(), partial(text.glm_summary_measures, self), *self._correlation_parts()]


def is_perfect(fit: LinearModel) -> bool:
    """Whether the residuals are no more than the rounding of the fitted values."""
    effects = fit.solution.effects
    return bool(fit.dispersion < _PERFECT_FIT * (effects @ effects) / fit.nobs())


def _tests(fit: Regression, dispersion: float, df: float) -> np.ndarray:
    """A row for each estimated coefficient, with its estimate, standard error, statistic and p-value."""
    estimates = fit.solution.estimates
    errors = np.sqrt(dispersion * fit.solution.variances())
    with np.errstate(divide="ignore", invalid="ignore"):
        statistics = estimates / errors
    return np.array([estimates, errors, statistics, two_sided_t(statistics, df)]).T

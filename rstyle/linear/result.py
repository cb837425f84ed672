"""The result of ``lm``."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from rstyle.design.frames import CapturedVariables
from rstyle.linear import comparison, prediction, text, tidiers
from rstyle.linear.anova_table import AnovaTable
from rstyle.linear.arguments import model_from
from rstyle.linear.criteria import CriteriaMethods, LogLikelihood
from rstyle.linear.influence import InfluenceMethods
from rstyle.linear.intervals import confidence_level, limits_table, wald_limits
from rstyle.linear.saved import SavedLinearModel
from rstyle.linear.signatures import FitArguments
from rstyle.linear.solving import solve_lm
from rstyle.linear.summaries import LinearSummary
from rstyle.linear.targets import targets_for
from rstyle.numerics.distributions import normal_log_likelihood
from rstyle.numerics.lapack import dgeqrf, dormqr
from rstyle.results import Call, Part, PlainVector, RFrame, RMatrix
from rstyle.results.by_row import ByRow, ByRows
from rstyle.runtime.argument_types import NumbersLike, PerRowLike, SelectionLike, TableLike
from rstyle.runtime.arguments import flag, match_option, public, real_number
from rstyle.values import Vector, double

_RESIDUALS = ("working", "response", "deviance", "pearson", "partial")


@dataclass(frozen=True, eq=False, repr=False)
class LinearModel(InfluenceMethods, CriteriaMethods):
    """A linear model, with the components of R's ``lm`` objects."""

    r_classes = ("lm",)
    r_internals: ClassVar = {"df.residual": ("qr",)}

    _components = (
        *("coefficients", "residuals", "effects", "rank", "fitted.values", "weights", "assign", "df.residual"),
        *("na.action", "offset", "contrasts", "xlevels", "call", "terms", "model", "x", "y"),
    )

    def keys(self) -> list[str]:
        model = self.model_data
        absent = [name for name in ("weights", "offset") if not model.in_memory or getattr(model, name) is None]
        names = super().keys()
        return [name for name in names if name not in absent]

    @property
    def deviance(self) -> float:
        return self.solution.rss

    @property
    def dispersion(self) -> float:
        return self.deviance / self.df_residual if self.df_residual else np.nan

    @property
    def dispersion_df(self) -> float:
        return self.df_residual

    @property
    def weights(self) -> ByRow | None:
        return None if self.model_data.weights is None else self.label_rows(self.model_data.weights, named=False)

    @property
    def y(self) -> ByRow:
        return self.label_rows(self.model_data.y)

    @property
    def effects(self) -> Vector:
        """The response rotated by the whole Q of a Householder QR, whose signs and last n - rank values R shows."""
        kept, used = self.solution.kept, self.working_weights > 0
        roots = np.sqrt(self.working_weights[used])
        rotated = roots * self.model_data.y_less_offset[used]
        if self.rank:
            reflections, scales, _, _ = dgeqrf(roots[:, None] * self.x.to_numpy()[np.ix_(used, kept)])
            rotated = dormqr("L", "T", reflections, scales, rotated[:, None], 1)[0][:, 0]
        return double(rotated, [*self.coefficient_labels[kept], *[""] * self.df_residual])

    @cached_property
    def eta(self) -> np.ndarray:
        model = self.model_data
        fitted = self.solution.predict(model.x)
        return fitted if model.offset is None else fitted + model.offset

    @property
    def mu(self) -> np.ndarray:
        return self.eta

    @property
    def working_weights(self) -> np.ndarray:
        return np.ones(len(self.model_data.x)) if self.model_data.weights is None else self.model_data.weights

    def residual_values(self, kind: str) -> np.ndarray:
        residuals = self.model_data.y - self.eta
        if self.df_residual == 0:
            residuals[self.working_weights > 0] = 0.0
        weights = self.model_data.weights
        if weights is None or kind in ("working", "response"):
            return residuals
        return np.sqrt(weights) * residuals

    def observed_responses(self) -> np.ndarray:
        model = self.model_data
        return model.y if model.weights is None else model.y[model.weights > 0]

    def _refit(self, call: Call, arguments: FitArguments, variables: CapturedVariables) -> LinearModel:
        model = model_from(arguments, variables)
        return LinearModel(model, call, arguments, solve_lm(model, arguments))

    def formula(self) -> str:
        """The formula, with ``.`` expanded."""
        return self.model_formula()

    def _text(self) -> str:
        return text.lm_text(self)

    def print_text(self, digits: int) -> str:
        return text.lm_text(self, digits)

    def _tables(self) -> list[Part]:
        return [f"Call: {self.call}", self.coefficients.rename("Coefficient")]

    @public
    def _residuals(self, type: str = "working") -> ByRow | ByRows:
        return prediction.residuals_of(self, match_option(type, _RESIDUALS, "type"))

    @public
    def summary(self, correlation: bool = False) -> LinearSummary:
        """The coefficients with their tests, and the measures of the whole fit.

        Parameters
        ----------
        correlation : bool
            Whether to add the correlations of the coefficients.
        """
        return LinearSummary.of(self, flag(correlation, "correlation"))

    @public
    def anova(self, *others: LinearModel, scale: float = 0, test: str | None = "F") -> AnovaTable:
        """The sequential analysis of variance, or the comparison of this model with others.

        Parameters
        ----------
        *others : LinearModel
            Models of the same response on the same rows, each compared with the one before.
        scale : float
            The error variance for a comparison. If it is 0, the estimate from the largest model is used.
        test : {"F", "Chisq", "LRT", "Rao", "Cp", None}
            The test for a comparison.
        """
        return comparison.lm_anova([self, *others], real_number(scale, "scale", 0), comparison.test_name(test))

    @public
    def confint(self, parm: SelectionLike | None = None, level: float = 0.95) -> RMatrix:
        """Confidence intervals for the coefficients, from the t distribution.

        Parameters
        ----------
        parm : names or positions from 1, optional
            Which coefficients; by default all.
        level : float
            The confidence level.
        """
        chosen, level = self.chosen_positions(parm), confidence_level(level)
        return limits_table(wald_limits(self, level)[chosen], self.coefficient_labels[chosen], level)

    @public
    def logLik(self, REML: bool = False) -> LogLikelihood:
        """The log-likelihood. Its degrees of freedom count the error variance.

        Parameters
        ----------
        REML : bool
            Whether to give the restricted log-likelihood.
        """
        solution, restricted = self.solution, flag(REML, "REML")
        rows = solution.df_residual if restricted else solution.rows
        value = normal_log_likelihood(solution.rss, rows, self.model_data.log_weight_sum())
        if restricted:
            value += np.log(np.abs(solution.inverse.diagonal())).sum()
        return LogLikelihood.of(value, self.rank + 1, rows)

    @public
    def extractAIC(self, scale: float = 0, k: float = 2) -> PlainVector:
        """The number of coefficients, and the criterion that ``step`` compares: AIC less a constant, or Cp.

        Parameters
        ----------
        scale : float
            A known error variance, with which the criterion is Cp. The default, 0, means that it is unknown.
        k : float
            The penalty for each coefficient.
        """
        scale, rows, rss = real_number(scale, "scale", 0), self.nobs(), self.deviance
        if scale:
            misfit = rss / scale - rows
        elif rss:
            misfit = rows * math.log(rss / rows)
        else:
            misfit = -np.inf
        return PlainVector.of([float(self.rank), misfit + real_number(k, "k") * self.rank])

    @public
    def predict(
        self,
        newdata: TableLike | None = None,
        se_fit: bool = False,
        scale: float | None = None,
        df: float = np.inf,
        interval: str = "none",
        level: float = 0.95,
        type: str = "response",
        terms: SelectionLike | None = None,
        na_action: str = "na.pass",
        pred_var: PerRowLike | None = None,
        weights: PerRowLike | None = None,
        rankdeficient: str = "error",
        *,
        offset: NumbersLike | None = None,
    ) -> prediction.Prediction:
        """Predict the response, with standard errors or intervals if wanted.

        Parameters
        ----------
        newdata : DataFrame or dict, optional
            The new rows; by default those that were fitted.
        se_fit : bool
            Whether to give standard errors too.
        scale, df : float, optional
            A residual standard deviation to use in place of the fit's, and its degrees of freedom.
        interval : {"none", "confidence", "prediction"}
            An interval for the mean, or for a new response.
        level : float
            The interval's confidence level.
        type : {"response", "terms"}
            ``"terms"`` gives each term's contribution, centred if the model has an intercept.
        terms : names or positions from 1, optional
            Which terms; by default all.
        na_action : {"na.pass", "na.omit", "na.exclude", "na.fail"}
            What to do with incomplete new rows; by default their predictions are NaN.
        pred_var : float or array, optional
            The variance of the new responses, for a prediction interval.
        weights : float, array or str, optional
            The weights of the new responses, or an R expression for them. The error variance is divided by them.
        rankdeficient : {"error", "NA", "NAwarn", "warnif", "simple"}
            A fit with aliased columns cannot estimate a new row that breaks the relation among those columns. The
            choices are to refuse such a row, to give NaN (silently or with a warning), or to take the aliased
            coefficients as zero, as R does.
        offset : array, optional
            The new rows' offset, if the fit was given one as numbers.

        Returns
        -------
        Series, DataFrame or dict
            A DataFrame of ``fit``, ``lwr`` and ``upr`` for an interval. With ``se_fit``, a dict of ``fit``,
            ``se.fit``, ``df`` and ``residual.scale``.
        """
        targets = targets_for(self, newdata, offset, na_action, rankdeficient)
        uncertainty = prediction.Uncertainty.checked(self, scale, df, interval, level)
        uncertainty = uncertainty.with_new_responses(self, targets, pred_var, weights)
        if match_option(type, ("response", "terms"), "type") == "terms":
            return prediction.lm_terms(self, targets, terms, flag(se_fit, "se_fit"), uncertainty)
        return prediction.lm_response(self, targets, flag(se_fit, "se_fit"), uncertainty)

    def without_rows(self) -> SavedLinearModel:
        return SavedLinearModel(self.design, self.solution, self.dispersion, self.alias_tolerance, self.is_weighted)

    def glance(self) -> RFrame:
        """One row of measures of the whole fit, with broom's columns."""
        return tidiers.glance_lm(self)

    @public
    def augment(
        self,
        data: TableLike | None = None,
        newdata: TableLike | None = None,
        se_fit: bool = False,
        interval: str = "none",
        conf_level: float = 0.95,
    ) -> RFrame | Vector:
        """The data with each row's fitted value, residual and influence, in broom's columns.

        Parameters
        ----------
        data : DataFrame, optional
            The data that was fitted, to keep all its columns; by default the model frame.
        newdata : DataFrame or dict, optional
            New rows, which get predictions, and residuals if they have the response.
        se_fit : bool
            Whether to add the fitted values' standard errors.
        interval : {"none", "confidence", "prediction"}
            The interval to add.
        conf_level : float
            Its level.
        """
        level = confidence_level(conf_level, "conf_level")
        return tidiers.augment_lm(self, data, newdata, flag(se_fit, "se_fit"), interval, level)

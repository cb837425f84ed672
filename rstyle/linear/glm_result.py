"""The result of ``glm``."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from functools import cached_property, partial
from typing import ClassVar

import numpy as np

from rstyle.design import ModelData
from rstyle.design.frames import CapturedVariables
from rstyle.linear import comparison, prediction, text, tidiers
from rstyle.linear.anova_table import AnovaTable
from rstyle.linear.arguments import frozen, model_from
from rstyle.linear.criteria import CriteriaMethods, LogLikelihood
from rstyle.linear.influence import InfluenceMethods
from rstyle.linear.intervals import confidence_level, limits_table
from rstyle.linear.saved import SavedGlm
from rstyle.linear.signatures import FitArguments
from rstyle.linear.solving import solve_glm, with_family
from rstyle.linear.summaries import GlmSummary
from rstyle.linear.targets import targets_for
from rstyle.numerics.distributions import Family
from rstyle.numerics.irls import GlmProblem, GlmSolution, irls
from rstyle.numerics.profiles import Profiler
from rstyle.results import Call, Part, PlainVector, RFrame, RMatrix, RVector
from rstyle.results.by_row import ByRow, ByRows
from rstyle.runtime.argument_types import NumbersLike, SelectionLike, TableLike
from rstyle.runtime.arguments import flag, match_option, public, real_number
from rstyle.runtime.progress import progress
from rstyle.values import Vector

_RESIDUALS = ("deviance", "pearson", "working", "response", "partial")


@dataclass(frozen=True, eq=False, repr=False)
class GeneralizedLinearModel(InfluenceMethods, CriteriaMethods):
    """A generalised linear model, with the components of R's ``glm`` objects."""

    r_classes = ("glm", "lm")
    r_internals: ClassVar = {
        "rank": ("effects", "R"),
        "family": ("qr",),
        "contrasts": ("method",),
        "xlevels": ("method", "contrasts"),
    }

    problem: GlmProblem
    iteration: GlmSolution
    aic: float

    _components = (
        *("coefficients", "residuals", "fitted.values", "rank", "family", "linear.predictors", "deviance", "aic"),
        *("null.deviance", "iter", "weights", "prior.weights", "df.residual", "df.null", "y", "converged"),
        *("boundary", "model", "na.action", "x", "call", "formula", "terms", "data", "offset", "control"),
        *("contrasts", "xlevels"),
    )

    @property
    def family(self) -> Family:
        return self.problem.family

    @property
    def deviance(self) -> float:
        return self.iteration.deviance

    @cached_property
    def null_deviance(self) -> float:
        problem, model = self.problem, self.model_data
        if not model.intercept:
            with np.errstate(all="ignore"):
                return problem.deviance(self.family.linkinv(problem.offset))
        if model.offset is not None:
            return irls(model.x[:, :0], True, problem, etastart=self.family.linkfun(self.mu)).deviance
        mean = (problem.y * problem.weights).sum() / problem.weights.sum()
        # A constant response is fitted exactly, though its mean may be on the edge of the family's range.
        if np.ptp(self.observed_responses()) == 0:
            return 0.0
        return problem.deviance(np.full(model.n_rows, mean))

    @property
    def df_null(self) -> int:
        return self.nobs() - self.model_data.intercept

    @property
    def iter(self) -> int:
        return self.iteration.iterations

    @property
    def converged(self) -> bool:
        return self.iteration.converged

    @property
    def boundary(self) -> bool:
        return self.iteration.boundary

    @property
    def linear_predictors(self) -> ByRow:
        return self.label_rows(self.eta)

    @property
    def weights(self) -> ByRow:
        """The working weights of the last iteration."""
        return self.label_rows(self.working_weights)

    @property
    def prior_weights(self) -> ByRow:
        return self.label_rows(self.problem.weights)

    @property
    def y(self) -> ByRow:
        return self.label_rows(self.problem.y)

    @property
    def formula(self) -> str:
        return self.model_formula()

    def _formula(self) -> str:
        return self.model_formula()

    @property
    def data(self) -> object:
        """A copy of whatever was given as ``data``."""
        return frozen(self.arguments.get("data"))

    @property
    def control(self) -> dict[str, float]:
        return asdict(self.problem.control)

    @cached_property
    def dispersion(self) -> float:
        if self.dispersion_df == np.inf:
            return self.family.dispersion
        pearson = float(self.working_weights @ self.residual_values("working") ** 2)
        return pearson / self.df_residual if self.df_residual else np.nan

    @property
    def dispersion_df(self) -> float:
        return self.df_residual if np.isnan(self.family.dispersion) else np.inf

    @property
    def eta(self) -> np.ndarray:
        return self.iteration.eta

    @property
    def mu(self) -> np.ndarray:
        return self.iteration.mu

    @property
    def working_weights(self) -> np.ndarray:
        return self.iteration.working_weights

    def residual_values(self, kind: str) -> np.ndarray:
        problem, mu = self.problem, self.mu
        if kind == "working":
            return self.iteration.working_residuals(problem)
        errors = problem.y - mu
        if kind == "response":
            return errors
        if kind == "pearson":
            return errors * np.sqrt(problem.weights / self.family.variance(mu))
        unit_deviances = self.family.dev_resids(problem.y, mu, problem.weights) if self.df_residual else 0.0
        return np.copysign(np.sqrt(np.maximum(unit_deviances, 0.0)), errors)

    def observed_responses(self) -> np.ndarray:
        return self.problem.y[self.problem.weights > 0]

    def _refit(self, call: Call, arguments: FitArguments, variables: CapturedVariables) -> GeneralizedLinearModel:
        arguments = with_family(arguments)
        return self.of(model_from(arguments, variables), call, arguments)

    @classmethod
    def of(cls, model: ModelData, call: Call, arguments: FitArguments) -> GeneralizedLinearModel:
        problem, iteration = solve_glm(model, arguments)
        return cls(model, call, arguments, iteration.step, problem, iteration, iteration.aic(problem))

    def _text(self) -> str:
        return text.glm_text(self)

    def print_text(self, digits: int) -> str:
        return text.glm_text(self, digits)

    def _tables(self) -> list[Part]:
        return [f"Call: {self.call}", self.coefficients.rename("Coefficient"), partial(text.glm_measures, self)]

    @public
    def _residuals(self, type: str = "deviance") -> ByRow | ByRows:
        return prediction.residuals_of(self, match_option(type, _RESIDUALS, "type"))

    @public
    def summary(self, dispersion: float | None = None, correlation: bool = False) -> GlmSummary:
        """The coefficients with their tests, and the measures of the whole fit.

        Parameters
        ----------
        dispersion : float, optional
            A known dispersion, in place of the family's or the estimate.
        correlation : bool
            Whether to add the correlations of the coefficients.
        """
        return GlmSummary.of(self, prediction.known_dispersion(dispersion), flag(correlation, "correlation"))

    @public
    def anova(
        self, *others: GeneralizedLinearModel, dispersion: float | None = None, test: str | bool | None = None
    ) -> AnovaTable:
        """The sequential analysis of deviance, or the comparison of this model with others.

        Parameters
        ----------
        *others : GeneralizedLinearModel
            Models of the same response on the same rows, each compared with the one before.
        dispersion : float, optional
            A known dispersion; by default the largest model's.
        test : {"Chisq", "LRT", "Rao", "F", "Cp", False}, optional
            By default ``"Chisq"`` where the dispersion is known, and ``"F"`` where it is estimated.
        """
        name = "default" if test is None else comparison.test_name(test)
        return comparison.glm_anova([self, *others], prediction.known_dispersion(dispersion), name)

    @public
    def confint(self, parm: SelectionLike | None = None, level: float = 0.95) -> RMatrix | RVector:
        """Confidence intervals for the coefficients, from the profile likelihood.

        Parameters
        ----------
        parm : names or positions from 1, optional
            Which coefficients; by default all.
        level : float
            The confidence level.

        Returns
        -------
        DataFrame or Series
            A Series for a single coefficient, as in R. A limit that the profile does not reach is NaN.
        """
        chosen, level = self.chosen_positions(parm), confidence_level(level)
        table = limits_table(self.profile_limits(chosen, level), self.coefficient_labels[chosen], level)
        return RVector(table.iloc[0].rename(None)) if len(table) == 1 else table

    def profile_limits(self, chosen: np.ndarray, level: float) -> np.ndarray:
        """The lower and upper limit of each chosen coefficient. Those of an aliased one are NaN."""
        limits = np.full((len(chosen), 2), np.nan)
        profiler = Profiler(self.model_data.x, self.problem, self.iteration, self.dispersion)
        among_kept = self.solution.spread(np.arange(self.rank), -1)[chosen]
        rows = np.flatnonzero((among_kept >= 0) & (self.dispersion > 0))
        with progress(len(rows), "Profiling") as bar:
            for row, pair in zip(rows, profiler.limits(among_kept[rows].tolist(), level), strict=True):
                limits[row] = pair
                bar.advance()
        return limits

    def logLik(self) -> LogLikelihood:
        """The log-likelihood, which is NaN for a quasi family. Its degrees of freedom count an estimated dispersion."""
        df = self.rank + int(np.isnan(self.family.dispersion))
        return LogLikelihood.of(df - self.aic / 2, df, self.nobs())

    @public
    def extractAIC(self, scale: float = 0, k: float = 2) -> PlainVector:
        """The number of coefficients, and the criterion that ``step`` compares.

        Parameters
        ----------
        scale : float
            Has no effect on a ``glm``, as in R.
        k : float
            The penalty for each coefficient.
        """
        return PlainVector.of([float(self.rank), self.aic + (real_number(k, "k") - 2) * self.rank])

    @public
    def predict(
        self,
        newdata: TableLike | None = None,
        type: str = "link",
        se_fit: bool = False,
        dispersion: float | None = None,
        terms: SelectionLike | None = None,
        na_action: str = "na.pass",
        *,
        rankdeficient: str = "error",
        offset: NumbersLike | None = None,
    ) -> prediction.Prediction:
        """Predict the linear predictor or the mean, with standard errors if wanted.

        Parameters
        ----------
        newdata : DataFrame or dict, optional
            The new rows; by default those that were fitted.
        type : {"link", "response", "terms"}
            The linear predictor, the mean, or each term's contribution to the linear predictor.
        se_fit : bool
            Whether to give standard errors too.
        dispersion : float, optional
            A known dispersion for them.
        terms : names or positions from 1, optional
            Which terms; by default all.
        na_action : {"na.pass", "na.omit", "na.exclude", "na.fail"}
            What to do with incomplete new rows; by default their predictions are NaN.
        rankdeficient : {"error", "NA", "NAwarn", "warnif", "simple"}
            A fit with aliased columns cannot estimate a new row that breaks the relation among those columns. The
            choices are to refuse such a row, to give NaN (silently or with a warning), or to take the aliased
            coefficients as zero, as R does.
        offset : array, optional
            The new rows' offset, if the fit was given one as numbers.

        Returns
        -------
        Series, DataFrame or dict
            With ``se_fit``, a dict of ``fit``, ``se.fit`` and ``residual.scale``.
        """
        kind = match_option(type, ("link", "response", "terms"), "type")
        targets = targets_for(self, newdata, offset, na_action, rankdeficient)
        variance = None
        if flag(se_fit, "se_fit"):
            variance = prediction.known_dispersion(dispersion) or self.dispersion
        return prediction.glm_prediction(self, targets, kind, terms, variance)

    def without_rows(self) -> SavedGlm:
        return SavedGlm(self.design, self.solution, self.dispersion, self.alias_tolerance, False, self.family)

    def glance(self) -> RFrame:
        """One row of measures of the whole fit, with broom's columns."""
        return tidiers.glance_glm(self)

    @public
    def augment(
        self,
        data: TableLike | None = None,
        newdata: TableLike | None = None,
        type_predict: str = "link",
        type_residuals: str = "deviance",
        se_fit: bool = False,
    ) -> RFrame | Vector:
        """The data with each row's fitted value, residual and influence, in broom's columns.

        Parameters
        ----------
        data : DataFrame, optional
            The data that was fitted, to keep all its columns; by default the model frame.
        newdata : DataFrame or dict, optional
            New rows, which get predictions only.
        type_predict : {"link", "response"}
            The scale of the fitted values.
        type_residuals : {"deviance", "pearson"}
            The kind of residuals.
        se_fit : bool
            Whether to add the fitted values' standard errors.
        """
        scale = match_option(type_predict, ("link", "response"), "type_predict")
        kind = match_option(type_residuals, ("deviance", "pearson"), "type_residuals")
        return tidiers.augment_glm(self, data, newdata, scale, kind, flag(se_fit, "se_fit"))

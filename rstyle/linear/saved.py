"""An ``lm`` or a ``glm`` without its rows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from rstyle.design import Design
from rstyle.design.from_formula import FromFormula
from rstyle.linear import prediction
from rstyle.linear.coefficient_methods import Coefficients
from rstyle.linear.targets import Targets, targets_for
from rstyle.numerics.distributions import Family
from rstyle.numerics.least_squares import LeastSquares
from rstyle.results import Part
from rstyle.results.saved import SavedModel, refuse_without_rows
from rstyle.runtime.argument_types import NumbersLike, PerRowLike, TableLike
from rstyle.runtime.arguments import flag, match_option, public

_COMPONENTS = ("coefficients", "rank", "df.residual", "xlevels")


@dataclass(frozen=True, eq=False, repr=False)
class SavedRegression(FromFormula, Coefficients, SavedModel):
    """What a saved ``lm`` and a saved ``glm`` share."""

    design: Design
    solution: LeastSquares
    dispersion: float
    alias_tolerance: float
    is_weighted: bool

    _components: ClassVar[tuple[str, ...]] = _COMPONENTS

    @property
    def link(self) -> str:
        return "identity"

    def to_r(self) -> str:
        """The source of an R function of a data frame, which gives ``predict(type="response")``."""
        from rstyle.rsource import Dependence, Score, function_source

        solution = self.solution
        # The R function always has a column of ones first, whether the model has an intercept or not.
        absent = int(not solution.intercept)
        estimates = np.pad(solution.spread(solution.estimates, 0.0), (absent, 0))
        dependence = Dependence(
            solution.kept + absent,
            np.flatnonzero(solution.aliased) + absent,
            solution.dependence(),
            solution.alias_gaps(self.alias_tolerance),
        )
        return function_source(self.design, Score(estimates[:, None], self.link, dependence=dependence))

    def _targets(
        self, newdata: TableLike | None, kind: str, offset: NumbersLike | None, na_action: str, rankdeficient: str
    ) -> Targets:
        if kind == "terms":
            refuse_without_rows('predict(type="terms")')
        return targets_for(self, newdata, offset, na_action, rankdeficient)

    def _coefficient_tables(self) -> list[Part]:
        return ["Coefficients:", self.coefficients]


class SavedLinearModel(SavedRegression):
    """A linear model without its rows."""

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
        *,
        na_action: str = "na.pass",
        pred_var: PerRowLike | None = None,
        weights: PerRowLike | None = None,
        rankdeficient: str = "error",
        offset: NumbersLike | None = None,
    ) -> prediction.Prediction:
        """Predict new rows, with the arguments and the results of the fit's own ``predict``."""
        kind = match_option(type, ("response", "terms"), "type")
        targets = self._targets(newdata, kind, offset, na_action, rankdeficient)
        uncertainty = prediction.Uncertainty.checked(self, scale, df, interval, level)
        uncertainty = uncertainty.with_new_responses(self, targets, pred_var, weights)
        return prediction.lm_response(self, targets, flag(se_fit, "se_fit"), uncertainty)

    def _heading(self) -> str:
        return f"Saved lm: {self.formula()}"


@dataclass(frozen=True, eq=False, repr=False)
class SavedGlm(SavedRegression):
    """A generalised linear model without its rows."""

    family: Family

    _components = (*_COMPONENTS, "family")

    @property
    def link(self) -> str:
        return self.family.link

    @public
    def predict(
        self,
        newdata: TableLike | None = None,
        type: str = "link",
        se_fit: bool = False,
        dispersion: float | None = None,
        *,
        na_action: str = "na.pass",
        rankdeficient: str = "error",
        offset: NumbersLike | None = None,
    ) -> prediction.Prediction:
        """Predict new rows, with the arguments and the results of the fit's own ``predict``."""
        kind = match_option(type, ("link", "response", "terms"), "type")
        targets = self._targets(newdata, kind, offset, na_action, rankdeficient)
        variance = None
        if flag(se_fit, "se_fit"):
            variance = prediction.known_dispersion(dispersion) or self.dispersion
        return prediction.glm_response(self, targets, kind, variance)

    def _heading(self) -> str:
        return f"Saved glm ({self.family.family}, {self.link} link): {self.formula()}"

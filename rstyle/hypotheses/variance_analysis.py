"""``aov``: a linear model that is printed and summarised as an analysis of variance."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rstyle.design.frames import CapturedVariables
from rstyle.formulas.editing import respaced
from rstyle.linear import AnovaTable, LinearModel, fit_lm, model_from, snapshot
from rstyle.linear.signatures import FitArguments
from rstyle.results import Call, Part, RFrame, RMatrix, RVector
from rstyle.rtext.layout import justify, matrix_text, widest
from rstyle.rtext.numbers import format_number, format_numbers, zapsmall
from rstyle.rtext.options import OPTIONS, fewer_digits
from rstyle.runtime.argument_types import SelectionLike
from rstyle.runtime.arguments import positions, public
from rstyle.values import List, Vector, as_int, as_vector, character, integer
from rstyle.values.printing import Style, printer
from rstyle.values.reporting import FROM_R_CLASS

_ORTHOGONAL = np.sqrt(np.finfo(float).eps)


def _missingness(omitted: int) -> list[str]:
    return [f"{omitted} observation{'s' * (omitted > 1)} deleted due to missingness"] if omitted else []


class AovSummary(AnovaTable):
    """The table of an ``aov``. Through ``r`` it is, as in R, a list that holds the table."""

    _metadata = [*AnovaTable._metadata, "omitted"]  # noqa: RUF012 (pandas' own convention)
    omitted: int = 0

    def _padded(self) -> AnovaTable:
        """R pads the terms' names, leaving room for the intercept's though it has no row."""
        names = [str(name) for name in self.index]
        return AnovaTable(self).set_axis(justify(names, widest([*names, "(Intercept)"]), right=False))

    def print_text(self, digits: int | None = None) -> str:
        return "\n".join([self._padded().print_text(digits or fewer_digits()), *_missingness(self.omitted)])

    def _tables(self) -> list[Part]:
        return [*super()._tables(), *_missingness(self.omitted)]

    def to_r_value(self) -> Vector:
        attributes = {"class": character(["summary.aov", "listof"]), "omitted": integer([self.omitted])}
        return List([self._padded().to_r_value()]).with_attributes(attributes)

    @classmethod
    def from_r_value(cls, x: Vector) -> AovSummary:
        table = cls(AnovaTable.from_r_value(as_vector(x.data[0])).rename(index=str.rstrip))
        table.omitted = as_int(x.attributes["omitted"])
        return table


FROM_R_CLASS["summary.aov"] = AovSummary.from_r_value


@printer("summary.aov")
def _summary_lines(x: Vector, style: Style) -> list[str]:
    return AovSummary.from_r_value(x).print_text(style.digits).split("\n")


@dataclass(frozen=True, eq=False, repr=False)
class VarianceAnalysis(LinearModel):
    """A linear model with R's class ``aov``. Its ``coef``, ``vcov`` and ``confint`` leave out aliased coefficients."""

    r_classes = ("aov", "lm")  # type: ignore[assignment]

    def _refit(self, call: Call, arguments: FitArguments, variables: CapturedVariables) -> VarianceAnalysis:
        return _analysed(call, arguments, variables)

    def coef(self, complete: bool = False) -> RVector:
        return super().coef(complete)

    def vcov(self, complete: bool = False, *, dispersion: float | None = None) -> RMatrix:
        return super().vcov(complete, dispersion=dispersion)

    def confint(self, parm: SelectionLike | None = None, level: float = 0.95) -> RMatrix:
        names = self.coef().index
        chosen = names if parm is None else names[positions(parm, len(names), "parm", names)]
        return super().confint(list(chosen), level)

    def summary(self) -> AovSummary:  # type: ignore[override]
        """The sequential analysis of variance."""
        table = self.anova()
        summary = AovSummary(table if self.df_residual else table.iloc[:-1, :3])
        summary.heading, summary.omitted = "", self.model_data.n_omitted
        return summary

    def tidy(self) -> RFrame:  # type: ignore[override]
        """The analysis of variance, with broom's columns."""
        return self.summary().tidy()

    def glance(self) -> RFrame:
        """One row of measures of the whole fit, with broom's columns."""
        measures = LinearModel(self.model_data, self.call, self.arguments, self.solution).glance()
        return RFrame(measures[["logLik", "AIC", "BIC", "deviance", "nobs", "r.squared"]])

    def _tables(self) -> list[Part]:
        return [f"Call: {self.call}", self.summary().iloc[:, :2]]

    def _text(self) -> str:
        return self.print_text(OPTIONS.digits)

    def print_text(self, digits: int) -> str:
        table = self.summary()
        squares = format_numbers(zapsmall(table["Sum Sq"], digits), digits)
        cells = np.column_stack([squares, format_numbers(table["Df"])])
        body = matrix_text(list(cells), ["Sum of Squares", "Deg. of Freedom"], table.index, quote=False, right=True)
        lines = ["Call:", f"   {self.call}", "", "Terms:", body, ""]
        if self.df_residual:
            lines.append(f"Residual standard error: {format_number(self.sigma(), digits)}")
        return "\n".join([*lines, *self._balance(), *_missingness(self.model_data.n_omitted)])

    def _balance(self) -> list[str]:
        solution = self.solution
        if solution.rank == int(solution.intercept):
            return []
        aliased = solution.aliased
        lines = [f"{aliased.sum()} out of {len(aliased)} effects not estimable"] if aliased.any() else []
        # Orthogonal columns have a diagonal triangle.
        sizes = np.abs(solution.factor)
        diagonal = np.trace(sizes[:, solution.kept])
        is_balanced = sizes.sum() - diagonal <= _ORTHOGONAL * diagonal
        return [*lines, "Estimated effects are balanced" if is_balanced else "Estimated effects may be unbalanced"]


@public
def aov(
    formula: str,
    data: object = None,
    *,
    contrasts: Mapping[str, object] | None = None,
    subset: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    na_action: str = "na.omit",
    offset: ArrayLike | None = None,
) -> VarianceAnalysis:
    """Fit a linear model, to be printed and summarised as an analysis of variance.

    Mirrors R's ``stats::aov``, without ``Error()`` strata.

    Parameters
    ----------
    formula, data, contrasts, subset, weights, na_action, offset
        As in ``lm``.

    Returns
    -------
    VarianceAnalysis
        An ``lm`` fit whose ``summary`` is the sequential analysis of variance.

    Examples
    --------
    >>> from rstyle import aov, data, summary
    >>> summary(aov("mpg ~ factor(cyl)", data("mtcars")))["Df"].tolist()
    [2.0, 29.0]
    """
    arguments = {"formula": formula, "data": data, "contrasts": contrasts, "subset": subset}
    arguments |= {"weights": weights, "na_action": na_action, "offset": offset}
    spaced = respaced(str(formula)) if isinstance(formula, str) else formula
    return _analysed(Call.capture(aov, arguments | {"formula": spaced}), snapshot(arguments))


def _analysed(call: Call, arguments: FitArguments, variables: CapturedVariables | None = None) -> VarianceAnalysis:
    fit = fit_lm(model_from(arguments, variables), call, arguments)
    return VarianceAnalysis(fit.model_data, call, arguments, fit.solution)

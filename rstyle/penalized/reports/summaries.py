"""Summaries of a path and of its cross-validation. R's own ``summary`` only lists the components."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.penalized.fitting.interpolation import in_use
from rstyle.penalized.points import Points
from rstyle.penalized.predictor import Query
from rstyle.penalized.reports import text
from rstyle.results import Call, Part, Result, RFrame
from rstyle.rtext.layout import frame_text, missingness_lines
from rstyle.rtext.numbers import format_number
from rstyle.runtime.argument_types import NumbersLike

if TYPE_CHECKING:
    from rstyle.penalized.cross_validation.result import CvGlmnet
    from rstyle.penalized.result import GlmnetFit

_ENTRY_TITLE = "Variables in order of entry:"
_COEFFICIENT_TITLE = "Coefficients of the variables in use:"


@dataclass(frozen=True, eq=False, repr=False)
class _Summary(Result):
    call: Call
    model: str
    coefficients: RFrame

    def coef(self) -> RFrame:
        """The table of coefficients."""
        return self.coefficients

    def _text_around(self, table: str) -> str:
        blocks = [self.model, table, _titled(_COEFFICIENT_TITLE, _written(self.coefficients))]
        return text.call_text(self.call) + "\n\n".join(blocks)


@dataclass(frozen=True, eq=False, repr=False)
class PathSummary(_Summary):
    """The course of a path.

    Attributes
    ----------
    model : str
        The penalty, the family and the size of the data, in words.
    entries : DataFrame
        The step, lambda and percentage of deviance explained at which each variable first enters.
    coefficients : DataFrame
        The intercept and the non-zero coefficients at the chosen lambdas.
    """

    _components = ("call", "model", "entries", "coefficients")

    entries: RFrame

    def _text(self) -> str:
        return self._text_around(_titled(_ENTRY_TITLE, self.entries))

    def _tables(self) -> list[Part]:
        return [f"Call: {self.call}", self.model, _ENTRY_TITLE, self.entries, _COEFFICIENT_TITLE, self.coefficients]


@dataclass(frozen=True, eq=False, repr=False)
class CvSummary(_Summary):
    """What cross-validation chose.

    Attributes
    ----------
    model : str
        The penalty, the family, the size of the data, the folds and the measure, in words.
    choices : DataFrame
        The lambda, error and size of the model under the minimum rule and the one-standard-error rule.
    coefficients : DataFrame
        The intercept and the non-zero coefficients under each rule.
    """

    _components = ("call", "model", "choices", "coefficients")

    choices: RFrame

    def _text(self) -> str:
        return self._text_around(text.table_text(self.choices, 4))

    def _tables(self) -> list[Part]:
        return [f"Call: {self.call}", self.model, self.choices, _COEFFICIENT_TITLE, self.coefficients]


def summarise_path(fit: GlmnetFit, s: NumbersLike, gamma: float | None) -> PathSummary:
    path, used = fit.solved_path, in_use(fit.solved_path)
    entering = np.flatnonzero(used.any(axis=0))
    first = used.argmax(axis=0)[entering] if len(entering) else entering
    order = np.argsort(first, kind="stable")
    steps = first[order]
    entries = RFrame(
        {"Step": steps + 1, "Lambda": path.lambdas[steps], "%Dev": np.round(100 * path.dev_ratio[steps], 2)},
        index=[fit.design.column_names[j] for j in path.columns[entering[order]]],
    )
    largest, smallest = (format_number(value, 4) for value in path.lambdas[[0, -1]])
    span = f"{len(path.lambdas)} lambdas from {largest} down to" if len(path.lambdas) > 1 else "lambda ="
    model = f"{_describe(fit)}\n{span} {smallest}, where {100 * path.dev_ratio[-1]:.2f}% of the deviance is explained"
    points = fit.points_for(Query(s, gamma))
    heads = [f"s={format_number(value, 4)}" for value in points.path.lambdas]
    return PathSummary(fit.call, model, _coefficients_in_use(fit, [points], heads), entries)


def summarise_cv(cv: CvGlmnet) -> CvSummary:
    heads = [f"lambda.{rule}" for rule in cv.choices]
    coefficients = _coefficients_in_use(cv.path_fit, [cv.points_for(Query(head)) for head in heads], heads)
    model = f"{_describe(cv.path_fit)}\n{cv.fold_count}-fold cross-validation, by {cv.measure_label}"
    return CvSummary(cv.call, model, coefficients, text.choice_table(cv))


def _describe(fit: GlmnetFit) -> str:
    alpha, family = fit.solution.options.alpha, fit.path_family
    if not fit.solved_path.lambdas.any():
        penalty = "No penalty"
    else:
        penalty = {1.0: "Lasso", 0.0: "Ridge"}.get(alpha, f"Elastic net (alpha = {alpha:g})")
    relaxed = "" if fit.solution.relaxed is None else ", relaxed"
    name = f"{family.glm.family} family with {family.glm.link} link" if family.glm else f"{family.title} family"
    model = f"{penalty}{relaxed}; {name}; {fit.nobs} observations of {fit.dim[0]} variables"
    return "\n".join([model, *missingness_lines(fit.n_omitted)])


def _coefficients_in_use(fit: GlmnetFit, chosen: list[Points], heads: list[str]) -> RFrame:
    """The terms that are non-zero at any of the points, with a column for each point and class or response."""
    slopes = np.concatenate([points.path.coefficients for points in chosen])
    intercepts = np.concatenate([points.path.intercepts for points in chosen])
    used = slopes.any(axis=(0, 1))
    values, places = slopes[:, :, used], chosen[0].path.columns[used]
    if fit.path_family.name != "cox":
        values, places = np.concatenate([intercepts[:, :, None], values], axis=2), np.append(0, places + 1)
    if fit.path_family.has_several_predictors:
        heads = [f"{name} ({head})" for head in heads for name in fit.predictor_names]
    return RFrame(values.reshape(len(heads), -1).T, index=fit.term_names[places], columns=pd.Index(heads))


def _written(coefficients: pd.DataFrame) -> pd.DataFrame:
    """The coefficients as text, with a dot for zero. Each has four figures of its own, since their scales differ."""
    cells = [[format_number(value, 4) if value else "." for value in row] for row in coefficients.to_numpy().tolist()]
    return pd.DataFrame(cells, coefficients.index, coefficients.columns, dtype=object)


def _titled(title: str, table: pd.DataFrame) -> str:
    return f"{title}\n{frame_text(table, 4) if len(table) else 'none'}"

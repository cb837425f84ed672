"""The R function as a whole: its variables, its model matrix, and from there to the predictions.

It uses no formula, so the names of columns and levels stand in it only as quoted text.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rstyle.design import Design
from rstyle.design.base import INTERCEPT
from rstyle.design.chosen_design import ChosenColumns
from rstyle.design.coding import FactorShape, MatrixShape, Product
from rstyle.design.formula_design import FormulaDesign
from rstyle.design.matrix_input import MatrixDesign
from rstyle.design.prediction_design import for_prediction, scored_expressions
from rstyle.numerics.least_squares import ESTIMABLE_SLACK
from rstyle.rsource import literals
from rstyle.rsource.expressions import expression_source, with_levels
from rstyle.rsource.helpers import helpers_for

_MEANS = {
    "identity": [],
    "unclipped log": ["eta[] <- exp(eta)"],
    "unclipped logit": ["eta[] <- plogis(eta)"],
    "multinomial logit": ["eta <- exp(eta - apply(eta, 1, max))", "eta <- eta / rowSums(eta)"],
}


@dataclass(frozen=True, eq=False)
class Dependence:
    """How a rank-deficient fit's aliased columns are made from the others. Column 0 is the intercept's."""

    kept: np.ndarray
    aliased: np.ndarray
    combinations: np.ndarray  # (kept, aliased)
    gaps: np.ndarray  # by how much a fitted row may miss each


@dataclass(frozen=True, eq=False)
class Score:
    """From a design's columns to predictions."""

    estimates: np.ndarray  # (1 + columns, predictions), with the intercepts first
    link: str  # a name that R's make.link knows, or one of `_MEANS`
    names: tuple[str, ...] = ()  # of the predictions, where there are several
    dependence: Dependence | None = None


def function_source(design: Design, score: Score) -> str:
    """The source of one R function of a data frame, and of an offset if the fit was given one as numbers."""
    columns, offsets = _columns_and_offsets(design)
    if design.needs_offset:
        offsets.append("(if (is.matrix(newoffset) && count == 1) newoffset[c(1, 1), ] else newoffset)")
    body = [
        "newdata <- as.data.frame(newdata)",
        "count <- nrow(newdata)",
        "labels <- rownames(newdata)",
        "# poly() and its kin would take a single value for an option, so a lone row is scored twice.",
        "if (count == 1) newdata <- newdata[c(1, 1), , drop = FALSE]",
        *columns,
        *_estimability(score.dependence),
        *_predictions(design, score, offsets),
    ]
    lines = "\n".join([*helpers_for("\n".join(body)), *body]).split("\n")
    parameters = "newdata, newoffset" if design.needs_offset else "newdata"
    return "\n".join([f"function({parameters}) {{", *(f"  {line}" for line in lines), "}", ""])


def _columns_and_offsets(design: Design) -> tuple[list[str], list[str]]:
    """The lines that make ``x``, whose first column is of ones, and the expression of each offset."""
    if isinstance(design, ChosenColumns):
        lines, offsets = _columns_and_offsets(design.parent)
        chosen = literals.numbers(np.array([1, *(column + 2 for column in design.columns)]))
        return [*lines, f"x <- x[, {chosen}, drop = FALSE]"], offsets
    if isinstance(design, FormulaDesign):
        design = for_prediction(design)
        return list(_model_matrix(design)), _offsets(design)
    assert isinstance(design, MatrixDesign)
    return list(_given_matrix(design)), []


def _given_matrix(design: MatrixDesign) -> Iterator[str]:
    count = len(design.column_names)
    if design.labelled and len(set(design.column_names)) == count:
        yield f"x <- do.call(cbind, lapply({literals.texts(design.column_names)}, column))"
    else:
        yield "x <- as.matrix(newdata)"
    yield f'x <- cbind(1, as_columns(x, {count}, "newdata"))'


def _model_matrix(design: FormulaDesign) -> Iterator[str]:
    terms = design.terms
    for i in terms.predictors:
        source, shape = expression_source(design, terms.expressions[i]), design.shapes.get(i)
        if isinstance(shape, FactorShape):
            yield f"v{i} <- as.integer({with_levels(source, shape.levels)})"
        else:
            width = len(shape.labels) if isinstance(shape, MatrixShape) else 1
            yield f"v{i} <- as_columns({source}, {width}, {literals.text(terms.variables[i])})"
    blocks = ["rep(1, nrow(newdata))"]
    for step in design.layout.steps:
        if isinstance(step, Product):
            blocks.append(_crossed(list(_parts(step))))
        else:
            blocks += [_crossed([f"v{i}" for i in (*step.multipliers, last)]) for last in step.variables]
    yield "x <- " + literals.call("cbind", blocks)


def _parts(term: Product) -> Iterator[str]:
    for i, coding in term.parts:
        if coding is None:
            yield f"v{i}"
        elif coding.column_of_level is None:
            yield f"{literals.matrix(coding.dense())}[v{i}, , drop = FALSE]"
        else:
            yield f'outer(v{i}, {literals.numbers(np.flatnonzero(coding.column_of_level >= 0) + 1)}, "==")'


def _crossed(parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else literals.call("products", parts)


def _offsets(design: FormulaDesign) -> list[str]:
    nodes = scored_expressions(design)[len(design.terms.predictors) :]
    return [f"drop(unclass({expression_source(design, node)}))" for node in nodes]


def _estimability(dependence: Dependence | None) -> Iterator[str]:
    if dependence is None or not len(dependence.aliased):
        return
    yield "# The fit is rank-deficient, and says nothing of a row that breaks a dependence among its columns."
    yield f"kept <- x[, {literals.numbers(dependence.kept + 1)}, drop = FALSE]"
    yield f"combinations <- {literals.matrix(dependence.combinations)}"
    yield f"gaps <- abs(x[, {literals.numbers(dependence.aliased + 1)}, drop = FALSE] - kept %*% combinations)"
    yield f"gaps <- t(gaps - {ESTIMABLE_SLACK} * abs(kept) %*% abs(combinations))"
    yield f'if (any(gaps > {literals.numbers(dependence.gaps)}, na.rm = TRUE)) stop("some rows are not estimable")'


def _predictions(design: Design, score: Score, offsets: list[str]) -> Iterator[str]:
    # A column without a coefficient is left out, so that a missing value there does no harm.
    used = np.flatnonzero(score.estimates.any(axis=1) | (score.dependence is not None))
    names, count = (INTERCEPT, *design.column_names), score.estimates.shape[1]
    rows = [f"  {literals.text(names[j])} = {literals.numbers(score.estimates[j])}" for j in used if names[j]]
    if len(rows) == len(used) > 0:
        yield "coefficients <- rbind(\n" + ",\n".join(rows) + "\n)"
    else:
        yield f"coefficients <- {literals.matrix(score.estimates[used])}"
    yield " + ".join([f"eta <- x[, {literals.numbers(used + 1)}, drop = FALSE] %*% coefficients", *offsets])
    yield from _MEANS.get(score.link, [f"if (count) eta[] <- make.link({literals.text(score.link)})$linkinv(c(eta))"])
    if count == 1:
        yield "setNames(eta[seq_len(count)], labels)"
    else:
        yield f"matrix(eta[seq_len(count), ], count, {count}, dimnames = list(labels, {literals.texts(score.names)}))"

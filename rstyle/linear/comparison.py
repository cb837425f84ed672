"""Analyses of variance and of deviance: one model's terms in turn, or several models side by side."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import pandas as pd

from rstyle.design import formula_lines
from rstyle.errors import ArgumentError, InputError, listing, warn
from rstyle.linear.anova_table import AnovaTable
from rstyle.linear.base import Regression
from rstyle.numerics.batches import fit_subsets
from rstyle.numerics.irls import irls, rao_score
from rstyle.numerics.tails import upper_chi_squared, upper_f
from rstyle.runtime.arguments import match_option

if TYPE_CHECKING:
    from rstyle.linear.glm_result import GeneralizedLinearModel
    from rstyle.linear.result import LinearModel

Fit = TypeVar("Fit", bound=Regression)
Columns = dict[str, np.ndarray]

_TESTS = ("Rao", "LRT", "Chisq", "F", "Cp")
# R warns of a perfect fit once the residual sum of squares is below this share of the fitted values' sum of squares.
NEARLY_PERFECT = 1e-10
# A change in the deviance that is below this share of the deviance is rounding error.
_ROUNDING = 1e-13


def test_name(test: object) -> str | None:
    return None if test is None or test is False else match_option(test, _TESTS, "test")


def lm_anova(fits: Sequence[LinearModel], scale: float, test: str | None) -> AnovaTable:
    fits = _comparable(fits)
    if len(fits) == 1:
        return _lm_terms(fits[0])
    df, rss = np.array([[fit.df_residual, fit.deviance] for fit in fits]).T
    largest = fits[int(df.argmin())]
    columns = {"Res.Df": df, "RSS": rss, "Df": _decreases(df), "Sum of Sq": _improvements(rss)}
    tests = _test_columns(test, df, rss, columns["Sum of Sq"], largest, scale or largest.dispersion, df.min())
    return _side_by_side(columns | tests, fits, "Variance")


def glm_anova(fits: Sequence[GeneralizedLinearModel], dispersion: float | None, test: str | None) -> AnovaTable:
    fits = _comparable(fits)
    if len({fit.family.family for fit in fits}) > 1:
        raise InputError(f"anova() cannot compare deviances across families: {listing(f.family.family for f in fits)}")
    largest = min(fits, key=lambda fit: fit.df_residual)
    scale, scale_df = (largest.dispersion, largest.dispersion_df) if dispersion is None else (dispersion, np.inf)
    if test == "default":
        test = "Chisq" if scale_df == np.inf else "F"
    if test == "F" and scale_df == np.inf:
        reason = "a fixed dispersion" if dispersion else f"a {largest.family.family!r} family"
        warn(f"using F test with {reason} is inappropriate")
    columns = _glm_terms(largest, test == "Rao") if len(fits) == 1 else _glm_models(fits, test == "Rao")
    gain = columns.get("Rao", columns["Deviance"])
    columns |= _test_columns(test, columns["Resid. Df"], columns["Resid. Dev"], gain, largest, scale, scale_df)
    if len(fits) > 1:
        return _side_by_side(columns, fits, "Deviance")
    heading = (
        f"Analysis of Deviance Table\n\nModel: {largest.family.family}, link: {largest.family.link}\n\n"
        f"Response: {largest.terms.response}\n\nTerms added sequentially (first to last)\n\n"
    )
    return AnovaTable.of(columns, ["NULL", *largest.terms.labels], heading)


def _lm_terms(fit: LinearModel) -> AnovaTable:
    """Each term's sum of squares after the terms before it. A wholly aliased term has no row."""
    solution, design = fit.solution, fit.model_data.design
    if solution.rss < NEARLY_PERFECT * (solution.effects @ solution.effects):
        warn("ANOVA F-tests on an essentially perfect fit are unreliable")
    first = int(solution.intercept)
    terms = design.assign[solution.kept[first:] - first] - 1
    present, sizes = np.unique(terms, return_counts=True)
    df = np.append(sizes, fit.df_residual)
    squares = np.append(np.bincount(terms, solution.effects[first:] ** 2)[present], solution.rss)
    with np.errstate(divide="ignore", invalid="ignore"):
        means = squares / df
        ratios = np.append(means[:-1] / means[-1], np.nan)
    columns = {"Df": df, "Sum Sq": squares, "Mean Sq": means, "F value": ratios}
    columns["Pr(>F)"] = upper_f(ratios, df, fit.df_residual)
    rows = [*(design.terms.labels[term] for term in present), "Residuals"]
    return AnovaTable.of(columns, rows, f"Analysis of Variance Table\n\nResponse: {design.terms.response}")


def _glm_terms(fit: GeneralizedLinearModel, with_scores: bool) -> Columns:
    """The deviance of the null model, and then after each term is added in turn."""
    model = fit.model_data
    # The number of columns that the first 0, 1, 2, ... terms have.
    ends = np.searchsorted(model.design.assign, np.arange(len(fit.terms.labels) + 1), side="right")
    masks = [np.arange(ends[-1]) < end for end in ends[1:-1]]
    nested = [(int(model.intercept), fit.null_deviance), *fit_subsets(model.x, model.intercept, fit.problem, masks)]
    # A fit without terms is its own null model, and has only one row.
    ranks, deviance = np.array([*nested, (fit.rank, fit.deviance)][: len(ends)]).T
    df = fit.nobs() - ranks
    columns = {
        "Df": _decreases(df),
        "Deviance": np.maximum(_improvements(deviance), 0),
        "Resid. Df": df,
        "Resid. Dev": deviance,
    }
    if with_scores:
        columns["Rao"] = np.array([np.nan, *(_term_score(fit, *pair) for pair in pairwise(ends))])
    return columns


def _term_score(fit: GeneralizedLinearModel, start: int, end: int) -> float:
    """Rao's score for the columns from ``start`` to ``end``, after those before them."""
    # R starts this fit from the proportions and their weights, not from a two-column response's totals.
    model, problem = fit.model_data, replace(fit.problem, trials=None)
    return rao_score(model.x[:, :end], model.intercept, problem, irls(model.x[:, :start], model.intercept, problem))


def _glm_models(fits: Sequence[GeneralizedLinearModel], with_scores: bool) -> Columns:
    df, deviance = np.array([[fit.df_residual, fit.deviance] for fit in fits]).T
    columns = {"Resid. Df": df, "Resid. Dev": deviance, "Df": _decreases(df), "Deviance": _improvements(deviance)}
    if with_scores:
        columns["Rao"] = np.array([np.nan, *(_signed_score(before, after) for before, after in pairwise(fits))])
    return columns


def _signed_score(before: GeneralizedLinearModel, after: GeneralizedLinearModel) -> float:
    """Rao's score for the step between two models. It is negative if the second is the smaller one."""
    smaller, larger = (before, after) if before.df_residual > after.df_residual else (after, before)
    score = rao_score(larger.model_data.x, larger.model_data.intercept, smaller.problem, smaller.iteration)
    return -score if before.df_residual < after.df_residual else score


def _test_columns(
    test: str | None,
    df: np.ndarray,
    deviance: np.ndarray,
    gain: np.ndarray,
    largest: Regression,
    scale: float,
    scale_df: float,
) -> Columns:
    """The test of each row against the one before, from the residual df and deviance and the gain between rows."""
    if test is None:
        return {}
    if test == "Cp":
        return {"Cp": deviance + 2 * scale * (largest.nobs() - df)}
    added = _decreases(df)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = gain / added / scale
    # Models of one size, or a larger one that fits worse, are not nested and have no test.
    ratios[(added == 0) | (ratios < 0)] = np.nan
    if test == "F":
        return {"F": ratios, "Pr(>F)": upper_f(ratios, np.abs(added), scale_df)}
    return {"Pr(>Chi)": upper_chi_squared(ratios * np.abs(added), np.abs(added))}


def _side_by_side(columns: Columns, fits: Sequence[Regression], subject: str) -> AnovaTable:
    formulas = [fit.model_formula() for fit in fits]
    width = len(str(len(fits)))
    lines = [f"Model {number:>{width}}: " + "\n".join(formula_lines(text)) for number, text in enumerate(formulas, 1)]
    heading = "\n".join([f"Analysis of {subject} Table\n", *lines])
    return AnovaTable.of(columns, pd.RangeIndex(1, len(fits) + 1), heading, formulas)


def _decreases(values: np.ndarray) -> np.ndarray:
    """How much lower each value is than the one before it. The first has none, and gets NaN."""
    return np.append(np.nan, values[:-1] - values[1:])


def _improvements(deviances: np.ndarray) -> np.ndarray:
    """The decreases in deviance, made exactly zero between equivalent models, which differ only by rounding."""
    decreases = _decreases(deviances)
    return np.where(np.abs(decreases) < _ROUNDING * deviances, 0.0, decreases)


def _comparable(fits: Sequence[Fit]) -> list[Fit]:
    """The fits that have the first one's response. All must be of its kind, and fitted to its rows."""
    first = fits[0]
    for fit in fits:
        if not isinstance(fit, Regression) or (fit.call.name == "glm") != (first.call.name == "glm"):
            raise ArgumentError(
                f"anova() compares {first.call.name} fits with each other, not with a {type(fit).__name__}"
            )
    same = [fit for fit in fits if fit.terms.response == first.terms.response]
    if len(same) < len(fits):
        others = {fit.terms.response for fit in fits} - {first.terms.response}
        warn(f"models with response {listing(others)} removed because response differs from model 1")
    if len({fit.nobs() for fit in same}) > 1:
        raise InputError(
            f"models were not all fitted to the same size of dataset: they have {listing(fit.nobs() for fit in same)} "
            "rows; drop the incomplete rows before fitting"
        )
    if all(fit.model_data.in_memory for fit in same) and not all(_same_responses(first, fit) for fit in same[1:]):
        raise InputError(
            f"models were not all fitted to the same rows: their values of {first.terms.response!r} differ; fit all "
            "to one data frame without incomplete rows (see na_omit)"
        )
    return same


def _same_responses(first: Regression, second: Regression) -> bool:
    """Whether the observations have the same responses, in any order and to single precision."""
    one, other = (fit.observed_responses() for fit in (first, second))
    return np.array_equal(one, other) or np.allclose(np.sort(one), np.sort(other), rtol=1e-6, atol=0)

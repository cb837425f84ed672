"""``cv_glmnet``."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from rstyle.errors import InputError, warn
from rstyle.numerics.families import FamilyLike
from rstyle.penalized.assessment.measures import CONCORDANCES
from rstyle.penalized.cross_validation.fold_errors import FoldOutcome, Plan, run_folds
from rstyle.penalized.cross_validation.fold_samples import FoldSamples
from rstyle.penalized.cross_validation.result import CvGlmnet, ErrorCurve
from rstyle.penalized.inputs.call_line import capture_call
from rstyle.penalized.inputs.checked_problem import Problem
from rstyle.penalized.inputs.responses import require_members
from rstyle.penalized.inputs.signatures import ByColumnLike, ExcludeLike, GlmnetArguments
from rstyle.penalized.inputs.solver_options import number_vector
from rstyle.penalized.outputs.predicted_values import has_row_names
from rstyle.penalized.result import GlmnetFit
from rstyle.penalized.solving import draw_as_r_does
from rstyle.resampling import choose_folds, pool_folds
from rstyle.runtime.argument_types import (
    ContrastsLike,
    FormulaLike,
    MatrixLike,
    NumbersLike,
    OffsetLike,
    PerRowLike,
    ResponseLike,
    RowsLike,
    TableLike,
)
from rstyle.runtime.arguments import flag, match_option, public, whole_number
from rstyle.runtime.threads import available_cores

_MEASURES = ("default", "mse", "deviance", "class", "auc", "mae", "C")
_USUAL_FITS = 11  # Ten folds, and all the rows.
_GAMMAS = (0.0, 0.25, 0.5, 0.75, 1.0)


@public
def cv_glmnet(
    x: MatrixLike | FormulaLike | None = None,
    y: ResponseLike | None = None,
    weights: PerRowLike | None = None,
    offset: OffsetLike | None = None,
    lambda_: NumbersLike | None = None,
    type_measure: str = "default",
    nfolds: int = 10,
    foldid: PerRowLike | None = None,
    alignment: str = "lambda",
    grouped: bool = True,
    keep: bool = False,
    parallel: bool | int | None = None,
    gamma: NumbersLike = _GAMMAS,
    relax: bool = False,
    trace_it: int = 0,
    control: Mapping[str, float] | None = None,
    *,
    family: FamilyLike = "gaussian",
    alpha: float = 1.0,
    nlambda: int = 100,
    lambda_min_ratio: float | None = None,
    standardize: bool = True,
    intercept: bool = True,
    thresh: float | None = None,
    dfmax: int | None = None,
    pmax: int | None = None,
    exclude: ExcludeLike | None = None,
    penalty_factor: ByColumnLike | None = None,
    lower_limits: ByColumnLike = -math.inf,
    upper_limits: ByColumnLike = math.inf,
    maxit: int | None = None,
    type_gaussian: str | None = None,
    type_logistic: str = "Newton",
    standardize_response: bool = False,
    type_multinomial: str = "ungrouped",
    cox_ties: str = "breslow",
    maxp: int | None = None,
    path: bool = False,
    formula: str | None = None,
    data: TableLike | None = None,
    subset: RowsLike | None = None,
    na_action: str = "na.omit",
    contrasts: ContrastsLike | None = None,
    sparse: bool = False,
) -> CvGlmnet:
    """Choose the elastic net's penalty by cross-validation.

    Mirrors R's ``glmnet::cv.glmnet``. After `set_seed`, the folds are those that R draws.

    Parameters
    ----------
    x, y, weights, offset, lambda_
        As in `glmnet`: a matrix and a response, or a formula and its data.
    type_measure : {"default", "mse", "deviance", "class", "auc", "mae", "C"}
        The measure of error. The default is the deviance, which for the Gaussian family is the squared error. "class"
        is the share misclassified, "auc" the area under the ROC curve, and "C" Harrell's concordance for Cox models.
    nfolds : int
        The number of folds, at least 3.
    foldid : array_like or str, optional
        Each row's fold, from 1; with a formula, it may name a column.
    alignment : {"lambda", "fraction"}
        Whether a fold's path is read at the whole fit's lambdas, or step by step.
    grouped : bool
        Whether the standard error comes from the folds' mean errors rather than from the rows' own. For Cox's
        deviance, whether a fold is scored by what it adds to the training rows rather than by itself.
    keep : bool
        Whether to keep the held-out linear predictors as ``fit_preval``, and the folds as ``foldid``.
    parallel : bool or int, optional
        The number of threads for the folds: True for one a core, False for one. By default, one a core unless the
        problem is too small to gain. The result does not depend on it.
    gamma : array_like
        With ``relax``, the shares of the penalised fit in the mix to choose among.
    relax, trace_it, control, family, alpha, nlambda, lambda_min_ratio, standardize, intercept, thresh, dfmax, pmax
        As in `glmnet`.
    exclude, penalty_factor, lower_limits, upper_limits, maxit, type_gaussian, type_logistic, standardize_response
        As in `glmnet`.
    type_multinomial, cox_ties, maxp, path, formula, data, subset, na_action, contrasts, sparse
        As in `glmnet`.

    Returns
    -------
    CvGlmnet

    Examples
    --------
    >>> from rstyle import cv_glmnet, data, set_seed
    >>> set_seed(12)
    >>> cv = cv_glmnet("mpg ~ . - name", data=data("Auto"), alpha=0.99)
    >>> round(cv.lambda_1se, 6)
    0.702647
    """
    arguments = GlmnetArguments(
        x=x,
        y=y,
        family=family,
        weights=weights,
        offset=offset,
        alpha=alpha,
        nlambda=nlambda,
        lambda_min_ratio=lambda_min_ratio,
        lambda_=lambda_,
        standardize=standardize,
        intercept=intercept,
        thresh=thresh,
        dfmax=dfmax,
        pmax=pmax,
        exclude=exclude,
        penalty_factor=penalty_factor,
        lower_limits=lower_limits,
        upper_limits=upper_limits,
        maxit=maxit,
        type_gaussian=type_gaussian,
        type_logistic=type_logistic,
        standardize_response=standardize_response,
        type_multinomial=type_multinomial,
        relax=relax,
        trace_it=trace_it,
        cox_ties=cox_ties,
        control=control,
        maxp=maxp,
        path=path,
        formula=formula,
        data=data,
        subset=subset,
        na_action=na_action,
        contrasts=contrasts,
        sparse=sparse,
    )
    validation = {
        "type_measure": type_measure,
        "nfolds": nfolds,
        "foldid": foldid,
        "alignment": alignment,
        "grouped": grouped,
        "keep": keep,
        "parallel": parallel,
        "gamma": gamma,
    }
    call = capture_call(cv_glmnet, {**arguments, **validation})
    problem, threads = Problem.read(arguments, _USUAL_FITS), _threads(parallel)
    lambdas = problem.options.lambdas
    count = problem.options.nlambda if lambdas is None else len(lambdas)
    if count < 2:
        raise InputError("cv_glmnet needs more than one value of lambda to choose among")

    folds, sizes = choose_folds(problem.model, nfolds, foldid)
    if not isinstance(folds, str):
        _check_training_classes(problem, folds, len(sizes))
    gammas = _gammas(gamma) if problem.relaxation else ()
    plan = _plan(problem, type_measure, alignment, grouped, keep, sizes.sum() / len(sizes), gammas)
    if plan.needs_rows:
        _ = problem.model.stored_x  # If the rows are not in memory, this raises before any work is done.
    samples = FoldSamples(problem, folds, sizes)
    solution, outcomes = run_folds(samples, plan, threads)
    _warn_of_trouble(solution.warnings(), outcomes)
    draw_as_r_does(problem, len(sizes) + 1)
    if plan.measure == "auc" and problem.response.totals is not None:
        # For this measure alone, R weighs a fold by its rows and not by the cases that they count.
        totals = np.bincount(folds, problem.model.weights)[1:].astype(float)
        outcomes = [replace(outcome, weights=totals[[fold]]) for fold, outcome in enumerate(outcomes)]
    steps, curves = _pooled(outcomes, plan, problem)
    return CvGlmnet(
        call=call,
        glmnet_fit=GlmnetFit.of(call, problem, solution, arguments),
        _measure=plan.measure,
        _named_errors=plan.by_row,
        _steps=steps,
        error_curves=curves,
        gamma_grid=gammas,
        fold_count=len(sizes),
        _held_out=_held_out(outcomes, plan, samples.fold_numbers) if plan.keep else None,
        _folds=samples.fold_numbers if plan.keep else None,
        _row_labels=problem.model.row_labels if plan.keep and _has_row_names(problem, x) else None,
    )


def _has_row_names(problem: Problem, x: MatrixLike | None) -> bool:
    return problem.model.design.from_formula or has_row_names(x)


def _threads(parallel: bool | int | None) -> int | None:
    if isinstance(parallel, bool | np.bool_):
        return available_cores() if parallel else 1
    return None if parallel is None else whole_number(parallel, "parallel", 1)


def _gammas(gamma: NumbersLike) -> tuple[float, ...]:
    values = np.unique(number_vector(gamma, "gamma"))
    if values[0] < 0 or values[-1] > 1:
        raise InputError(f"gamma must lie between 0 and 1, but runs from {values[0]:g} to {values[-1]:g}")
    return tuple(values.tolist())


def _check_training_classes(problem: Problem, folds: np.ndarray, count: int) -> None:
    """Refuse folds that leave a class with fewer than two training rows."""
    classes, labels = problem.response.classes, problem.response.labels
    if classes is not None:
        held_out = np.bincount((folds - 1) * len(labels) + classes, minlength=count * len(labels)).reshape(count, -1)
        for fold in np.flatnonzero((held_out.sum(axis=0) - held_out < 2).any(axis=1)) + 1:
            require_members(classes[folds != fold], labels, f"the rows outside fold {fold}")


def _plan(
    problem: Problem,
    type_measure: str,
    alignment: str,
    grouped: bool,
    keep: bool,
    fold_size: float,
    gammas: tuple[float, ...],
) -> Plan:
    """The scoring that was asked for. Where that is not possible, it warns and uses the same substitute as R."""
    family, grouped = problem.family, flag(grouped, "grouped")
    measure, default = match_option(type_measure, _MEASURES, "type_measure"), next(iter(family.measures))
    if measure not in family.measures:
        if measure != "default":
            offered = ", ".join(family.measures)
            warn(f"only {offered} available as type_measure for {family.title} models; {default} used instead")
        measure = default
    if measure == "auc" and fold_size < 10:
        warn('too few (< 10) observations per fold for type_measure="auc"; "deviance" used instead. Try fewer folds')
        measure = "deviance"
    if family.name == "cox" and not grouped and fold_size < 10:
        warn("grouped=True enforced for a Cox model, since there are < 10 observations per fold")
        grouped = True
    elif family.name != "cox" and grouped and fold_size < 3:
        warn("grouped=False enforced, since there are < 3 observations per fold")
        grouped = False
    by_fraction = match_option(alignment, ("lambda", "fraction"), "alignment") == "fraction"
    if by_fraction and problem.options.lambdas is not None:
        warn('alignment="fraction" is not available when lambda_ is given; "lambda" used instead')
        by_fraction = False
    by_row = not (grouped or measure in CONCORDANCES or family.name == "cox")
    return Plan(measure, grouped, by_row, flag(keep, "keep"), by_fraction, tuple(sorted({*gammas, 1.0})))


def _warn_of_trouble(warnings: list[str], outcomes: list[FoldOutcome]) -> None:
    for message in warnings:
        warn(message)
    troubled = [(fold, outcome.warnings[0]) for fold, outcome in enumerate(outcomes, 1) if outcome.warnings]
    if troubled:
        fold, message = troubled[0]
        warn(f"{len(troubled)} of the {len(outcomes)} folds met trouble; in fold {fold}, {message}")


def _pooled(outcomes: list[FoldOutcome], plan: Plan, problem: Problem) -> tuple[np.ndarray, dict[float, ErrorCurve]]:
    """The steps of the path that could be scored, and each gamma's curve over them."""
    weights = np.concatenate([outcome.weights for outcome in outcomes])
    by_gamma = zip(*(outcome.errors for outcome in outcomes), strict=True)
    pooled = [pool_folds(np.concatenate(errors), weights) for errors in by_gamma]
    steps = np.flatnonzero(np.isfinite([spread for _, spread in pooled]).all(axis=0))
    if len(steps) == 0:
        lacking = "pairs of rows to compare" if plan.measure in CONCORDANCES else "a finite error on rows with weight"
        raise InputError(f"{problem.family.measures[plan.measure]} needs at least two folds that have {lacking}")
    curves = [ErrorCurve(mean[steps], spread[steps]) for mean, spread in pooled]
    return steps, dict(zip(plan.gammas, curves, strict=True))


def _held_out(outcomes: list[FoldOutcome], plan: Plan, folds: np.ndarray) -> dict[float, np.ndarray]:
    """Each gamma's held-out linear predictors, with the rows back in their order."""
    places = np.argsort(np.argsort(folds, kind="stable"))
    by_gamma = zip(*(outcome.predictors for outcome in outcomes), strict=True)
    return {
        gamma: np.concatenate(parts, axis=2)[:, :, places] for gamma, parts in zip(plan.gammas, by_gamma, strict=True)
    }

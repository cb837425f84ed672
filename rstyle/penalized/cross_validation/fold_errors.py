"""Fitting the folds beside the whole path, and scoring each on the rows that it left out."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from rstyle.design.lazy_matrix import ModelMatrix, is_sparse
from rstyle.errors import InputError
from rstyle.numerics.moments import Moments
from rstyle.numerics.triangle import Triangle
from rstyle.penalized.assessment.measures import row_losses, score
from rstyle.penalized.cross_validation.fold_samples import FoldSamples
from rstyle.penalized.fitting.interpolation import at_lambdas, at_steps, blend, interpolated
from rstyle.penalized.inputs.checked_problem import Problem
from rstyle.penalized.points import linear_predictors
from rstyle.penalized.solver import Path
from rstyle.penalized.solving import Solution, solve_sample, work_of
from rstyle.runtime.progress import progress
from rstyle.runtime.threads import check_interrupt, map_threads

# Below these sizes a fold is mostly Python, which threads only slow down.
_THREADED_MOMENT_COLUMNS = 100
_THREADED_CELLS = 5_000
_THREADED_MOVES = 40_000
# Large squares cancel in a sum of squared errors. If this share of them is left, the sum has about eight good digits.
_LEAST_ERROR_SHARE = 1e-7
# Linear predictors on all the rows are made for a few lambdas at a time, to bound their memory.
_BATCH_CELLS, _LEAST_BATCH = 1 << 16, 10


@dataclass(frozen=True)
class Plan:
    """How the folds are scored."""

    measure: str
    grouped: bool
    by_row: bool  # whether each row's own loss is pooled, rather than each fold's
    keep: bool
    by_fraction: bool  # whether a fold's path is matched to the whole path step by step, rather than by lambda
    gammas: tuple[float, ...]  # increasing, and ending in 1

    @property
    def needs_rows(self) -> bool:
        """Whether the held-out moments would not be enough to score a least-squares fit."""
        return self.keep or not self.grouped or self.measure == "mae"


@dataclass(frozen=True, eq=False)
class FoldOutcome:
    errors: list[np.ndarray]  # for each gamma (1, lambdas), or ungrouped (rows, lambdas)
    weights: np.ndarray  # of each row of the errors
    predictors: list[np.ndarray]  # with ``keep``, for each gamma (lambdas, predictors, rows)
    warnings: list[str]


def run_folds(samples: FoldSamples, plan: Plan, threads: int | None) -> tuple[Solution, list[FoldOutcome]]:
    """The fit to all rows, and each fold's outcome. ``threads`` is None to use them only where they help."""
    problem, count = samples.problem, len(samples.sizes)
    whole_options = problem.screened_options()
    # A user's function is called here, in order, since it may not be safe in threads.
    options = [problem.screened_options(samples.training_rows(k)) for k in range(count)] if problem.screen else None
    whole: Future[Solution] = Future()

    def fit_whole() -> None:
        try:
            whole.set_result(solve_sample(problem, samples.whole(), whole_options, bar.advance))
        except BaseException as error:
            whole.set_exception(error)
            raise

    def fit_fold(fold: int) -> FoldOutcome:
        check_interrupt()
        try:
            sample = samples.training(fold)
            solution = solve_sample(problem, sample, options[fold] if options else whole_options, bar.advance)
        except InputError as error:
            raise InputError(f"with fold {fold + 1} held out, {error}") from None
        del sample
        return _score_fold(samples, fold, solution, whole.result().path.lambdas, plan)

    with progress((count + 1) * work_of(problem), "cv_glmnet") as bar:
        # Task -1 is the fit to all the rows. It starts first, because each fold waits for its lambdas.
        tasks = range(-1, count)
        if threads is None and _is_small(problem):
            fit_whole()
            tasks = range(count)
            threads = None if _is_laborious(whole.result().path, problem) else 1
        outcomes = map_threads(lambda fold: fit_whole() if fold < 0 else fit_fold(fold), tasks, threads)
    return whole.result(), [outcome for outcome in outcomes if outcome is not None]


def _is_small(problem: Problem) -> bool:
    if problem.uses_moments:
        return problem.n_columns <= _THREADED_MOMENT_COLUMNS
    return problem.model.n_rows * problem.n_columns <= _THREADED_CELLS


def _is_laborious(path: Path, problem: Problem) -> bool:
    """Whether a small problem's path spent most of its time in the kernel, as correlated columns make it."""
    return problem.family.glm is None and path.passes * len(path.columns) > _THREADED_MOVES


def _score_fold(samples: FoldSamples, fold: int, solution: Solution, lambdas: np.ndarray, plan: Plan) -> FoldOutcome:
    paths = [blend(solution.path, solution.relaxed, gamma) for gamma in plan.gammas]
    if plan.by_fraction:
        paths = [replace(at_steps(path, np.arange(len(lambdas))), lambdas=lambdas) for path in paths]
    if samples.parts is not None and not plan.needs_rows:
        part, triangle = samples.parts[fold], partial(samples.held_out_triangle, fold)
        errors = [_mean_squared_error(path, lambdas, part, triangle)[None] for path in paths]
        return FoldOutcome(errors, np.array([part.weight]), [], solution.warnings())
    problem, rows = samples.problem, samples.held_out_rows(fold)
    weights = np.ones(len(rows)) if problem.weights is None else problem.weights[rows]
    offset = None if problem.offset is None else problem.offset[rows]
    family, y = problem.family, problem.response.values[rows]
    errors, kept = [], []
    for path in (at_lambdas(path, lambdas) for path in paths):
        eta = _held_out_predictors(path, problem.model.stored_x, rows, offset)
        if plan.keep:
            kept.append(eta)
        if plan.by_row:
            losses = row_losses(plan.measure, family, problem.response.numbers[rows], eta).T
            errors.append(np.where(np.isfinite(losses), losses, np.nan))
        elif family.name == "cox" and plan.measure == "deviance":
            total = _added_deviance(samples, fold, path) if plan.grouped else score("deviance", family, y, eta, weights)
            errors.append(total[None] / (weights.sum() or np.nan))
        else:
            errors.append(score(plan.measure, family, y, eta, weights)[None])
    return FoldOutcome(errors, weights if plan.by_row else weights.sum(keepdims=True), kept, solution.warnings())


def _held_out_predictors(path: Path, x: ModelMatrix, rows: np.ndarray, offset: np.ndarray | None) -> np.ndarray:
    """The linear predictors of some rows, for which only the cells in the path's columns are gathered."""
    if is_sparse(x):
        cells = x[:, path.columns][rows]
    elif isinstance(x, np.ndarray) and x.flags.f_contiguous:
        cells = x.T[path.columns[:, None], rows].T
    else:
        cells = x[rows][:, path.columns]
    return linear_predictors(replace(path, columns=np.arange(len(path.columns))), cells, offset)


def _mean_squared_error(
    path: Path, lambdas: np.ndarray, held_out: Moments, triangle: Callable[[], Triangle]
) -> np.ndarray:
    """The held-out error from the fold's moments: the residuals' variance plus the square of their mean.

    The variance is a quadratic form in the coefficients. If the fit is so close that its terms cancel, the fold's
    triangular factor is used instead.
    """
    points, responses, _ = path.coefficients.shape
    width = len(held_out.mean)
    if held_out.weight == 0:
        return np.full(len(lambdas), np.nan)
    # Each row is the combination of [x y 1] that gives a residual.
    table = np.zeros((points, responses, width + 1))
    table[:, :, path.columns], table[:, :, width] = path.coefficients, path.intercepts
    for k in range(responses):
        table[:, k, width - responses + k] = -1.0
    flat = interpolated(table, path.lambdas, lambdas).reshape(-1, width + 1)
    slopes = flat[:, :width]
    bias = slopes @ held_out.mean + flat[:, width]
    bias_squares = held_out.weight * bias * bias
    errors = np.vecdot(slopes @ held_out.scatter, slopes) + bias_squares
    if (errors < _LEAST_ERROR_SHARE * (slopes**2 @ held_out.scatter.diagonal())).any():
        residuals = slopes @ triangle().factor.T
        errors = np.vecdot(residuals, residuals) + bias_squares
    return np.asarray(errors.reshape(-1, responses).sum(axis=1) / held_out.weight)


def _added_deviance(samples: FoldSamples, fold: int, path: Path) -> np.ndarray:
    """What the fold adds to Cox's deviance of the training rows (Verweij and van Houwelingen, 1993)."""
    problem, rows = samples.problem, samples.training_rows(fold)
    everyone, training = problem.cox_likelihood(), problem.cox_likelihood(rows)
    steps, added = np.arange(len(path.lambdas)), []
    batches = min(len(steps) * samples.n_rows // _BATCH_CELLS, len(steps) // _LEAST_BATCH) + 1
    for batch in np.array_split(steps, batches):
        etas = linear_predictors(at_steps(path, batch), problem.model.x, problem.offset)[:, 0]
        added.append(everyone.deviances(etas) - training.deviances(etas))
    return np.concatenate(added)

"""Finishing a fit that has no penalty, where coordinate descent has stopped far from the optimum.

Along collinear columns each sweep moves so little that glmnet's rule takes the fit for converged. Newton's method goes
on from there. Its steps are solved by conjugate gradients, in coordinates that make the columns uncorrelated.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.linalg import blas, lapack
from scipy.sparse.linalg import LinearOperator, cg

from rstyle.penalized.fitting.deviances import Expansion, MomentObjective, RowObjective
from rstyle.penalized.fitting.fitted_rows import MomentSample, Sample
from rstyle.penalized.solver import Options, Path
from rstyle.penalized.solver.records import Floats, Indices
from rstyle.runtime.threads import one_blas_thread

# These four are changes in a standardised coefficient, as shares of the largest one.
_TOLERATED_MISS = 0.05  # If glmnet's answer is this close to the optimum, it is kept, so that we print R's digits.
_CLEARLY_CLOSE = 0.01  # A first step this short shows that the answer is that close, and the search is skipped.
_SETTLED = 1e-3  # A longer last step shows that there is no optimum, as when the classes are separated.
_CONVERGED = 1e-8  # A step this short ends the search.

_ROUNDING = 1e-13  # of the null deviance
_ALIASED = 1e-13  # the share of a column's squares that the others must leave for it to have a step of its own
_MOST_STEPS, _MOST_HALVINGS, _MOST_PRODUCTS, _TRIAL_PRODUCTS = 50, 30, 300, 50
_STEP_TOLERANCE, _WIDE_STEP_TOLERANCE = 1e-4, 1e-8


def reach_optimum(sample: Sample, path: Path, options: Options) -> Path:
    """Replace a path whose only lambda is 0 by the true optimum, if it misses that by much.

    If it is close, or there is no optimum, the path is returned as it is.
    """
    if len(path.columns) + options.intercept > sample.n_rows:  # The fit is then one of many that are as good.
        return path
    objective: MomentObjective | RowObjective
    if isinstance(sample, MomentSample):
        objective = MomentObjective(sample, options.intercept)
    else:
        objective = RowObjective(sample, options.intercept)
    start = np.zeros((path.coefficients.shape[1], 1 + sample.n_columns))
    start[:, 1 + path.columns] = path.coefficients[-1]
    if options.intercept:
        start[:, 0] = path.intercepts[-1] + start[:, 1:] @ objective.centre
    lower, upper = _limits(options, objective.spread)
    with np.errstate(all="ignore"), one_blas_thread():  # a step may leave the family's range, and is then shortened
        search = _Search(objective, start, lower, upper)
        found = None if search.starts_close() else search.run(_ROUNDING * path.null_deviance)
    if found is None:
        return path
    best, gain = found
    if search.size(best - start) <= _TOLERATED_MISS * search.size(best):
        return path
    columns, slopes = np.flatnonzero(best[:, 1:].any(axis=0)), best[:, 1:]
    intercepts = best[:, 0] - slopes @ objective.centre if options.intercept else path.intercepts[-1]
    points = len(path.lambdas)
    return replace(
        path,
        intercepts=np.tile(intercepts, (points, 1)),
        columns=columns,
        coefficients=np.tile(slopes[:, columns], (points, 1, 1)),
        dev_ratio=np.full(points, path.dev_ratio[-1] + gain / path.null_deviance),
    )


def _limits(options: Options, spread: Floats) -> tuple[Floats, Floats]:
    """The limits of the intercept and each column. What takes no part in the fit is held at zero."""
    usable = spread > 0
    if options.exclude is not None:
        usable[options.exclude] = False
    if options.penalty_factor is not None:
        usable &= options.penalty_factor < np.inf
    intercept_limit = np.inf if options.intercept else 0.0
    lower = np.append(-intercept_limit, np.where(usable, options.lower_limits, 0.0))
    return lower, np.append(intercept_limit, np.where(usable, options.upper_limits, 0.0))


class _Whitening:
    """Coordinates for one class's free coefficients in which the Gram matrix is the identity.

    An aliased column has none, and so keeps the coefficient that glmnet gave it.
    """

    def __init__(self, gram: Floats, free: Indices) -> None:
        squares = gram if gram.ndim == 1 else gram.diagonal()
        self.places, self.root = free[squares[free] > 0], None
        if gram.ndim == 2 and len(self.places):
            scale = squares[self.places] ** -0.5
            correlation = gram[self.places[:, None], self.places] * scale * scale[:, None]
            root, pivots, rank, _ = lapack.dpstrf(correlation, tol=_ALIASED)
            self.places, self.root = self.places[pivots[:rank] - 1], np.asfortranarray(root[:rank, :rank])
        self.scale = squares[self.places] ** -0.5

    def of_score(self, score: Floats) -> Floats:
        scaled = score[self.places] * self.scale
        return scaled if self.root is None else blas.dtrsv(self.root, scaled, trans=1)

    def to_step(self, values: Floats) -> Floats:
        return self.scale * (values if self.root is None else blas.dtrsv(self.root, values))


class _Search:
    """Newton's method within limits: a step ends at the first limit that it meets."""

    def __init__(self, objective: MomentObjective | RowObjective, start: Floats, lower: Floats, upper: Floats) -> None:
        self.objective, self.start, self.lower, self.upper = objective, start, lower, upper
        self.first = objective.expand(start)
        self.whitenings: dict[bytes, _Whitening] = {}

    @cached_property
    def gram(self) -> Floats:
        return self.objective.gram(self.first)

    def size(self, coefficients: Floats) -> float:
        """The largest standardised coefficient."""
        return float(np.abs(coefficients[:, 1:] * self.objective.spread).max())

    def starts_close(self) -> bool:
        """Whether the first step is clearly short, as for most fits it is."""
        free = self.lower < self.upper
        # A coefficient at its limit might leave it after that step, and open the way to a long one.
        if (self._at_limit(self.start) & free).any():
            return False
        return self.size(self._first_step(free)) < _CLEARLY_CLOSE * self.size(self.start)

    def _first_step(self, free: np.ndarray) -> Floats:
        """Newton's first step, found in the cheapest way.

        Many well-conditioned columns are solved without a Gram matrix. With few, the Gram matrix alone may be enough.
        """
        if isinstance(self.objective, RowObjective) and self.objective.gram_is_costly:
            scaling = _Whitening(self.objective.diagonal(self.first), np.flatnonzero(free))
            step, is_solved = _solve(self.first, [scaling] * len(self.start), _WIDE_STEP_TOLERANCE, _TRIAL_PRODUCTS)
            if is_solved:
                return step
        if self.gram.ndim == 2 and self.objective.gram_is_hessian:
            whitening, step = self._whitening(free), np.zeros(self.start.shape)
            for row, score in zip(step, self.first.score, strict=True):
                row[whitening.places] = whitening.to_step(whitening.of_score(score))
            return step
        return self._step(self.start, self.first)

    def run(self, rounding: float) -> tuple[Floats, float] | None:
        """The optimum and the deviance that it saves, or None if there is no optimum."""
        point, here, steps = self.start, self.first, 0
        # Steps that end at a limit are not counted, but each coefficient has only a few of them to spend.
        for _ in range(_MOST_STEPS + 3 * point.size):
            step = self._step(point, here)
            length, gain = self.size(step) / (self.size(point) or 1.0), float(np.vdot(step, here.score))
            moved = self._move(point, here, step, gain)
            if moved is None:
                break
            meets_limit = (self._at_limit(moved[0]) & ~self._at_limit(point)).any()
            point, here = moved
            steps += not meets_limit
            if steps == _MOST_STEPS or (not meets_limit and (length < _CONVERGED or gain < rounding)):
                break
        return (point, self.first.deviance - here.deviance) if length < _SETTLED else None

    def _whitening(self, free: np.ndarray) -> _Whitening:
        """The coordinates for these free coefficients. The latest are cached, since that set seldom changes."""
        key = free.tobytes()
        if key not in self.whitenings:
            if len(self.whitenings) > len(self.start):
                del self.whitenings[next(iter(self.whitenings))]
            self.whitenings[key] = _Whitening(self.gram, np.flatnonzero(free))
        return self.whitenings[key]

    def _at_limit(self, point: Floats) -> np.ndarray:
        return (point <= self.lower) | (point >= self.upper)

    def _points_outward(self, point: Floats, direction: Floats) -> np.ndarray:
        return ((point <= self.lower) & (direction <= 0)) | ((point >= self.upper) & (direction >= 0))

    def _step(self, point: Floats, here: Expansion) -> Floats:
        """Newton's step in the coefficients that no limit holds back."""
        free = ~self._points_outward(point, here.score)
        tolerance = _STEP_TOLERANCE if self.gram.ndim == 2 else _WIDE_STEP_TOLERANCE
        while True:
            step, _ = _solve(here, [self._whitening(row) for row in free], tolerance, _MOST_PRODUCTS)
            held = free & self._points_outward(point, step)
            if not held.any():
                return step
            free &= ~held

    def _move(self, point: Floats, here: Expansion, step: Floats, gain: float) -> tuple[Floats, Expansion] | None:
        """Go as far along the step as the limits allow and the deviance falls."""
        limit = np.where(step > 0, self.upper, self.lower)
        room = np.where(step != 0, (limit - point) / step, np.inf)
        share = min(1.0, float(room.min()))
        for _ in range(_MOST_HALVINGS):
            trial = np.where(room <= share, limit, point + share * step)
            there = self.objective.expand(trial)
            # Near the optimum rounding hides the fall, but the slope at the far end still shows it.
            falls = there.deviance <= here.deviance or np.vdot(step, there.score) >= -gain / 2
            if np.isfinite(there.deviance) and falls:
                return trial, there
            share /= 2
        return None


def _solve(here: Expansion, whitenings: list[_Whitening], tolerance: float, products: int) -> tuple[Floats, bool]:
    """The step to the minimum of the quadratic expansion, and whether that many products were enough to find it."""
    ends = np.cumsum([len(whitening.places) for whitening in whitenings])

    def whitened(score: Floats) -> Floats:
        return np.concatenate([whitening.of_score(row) for whitening, row in zip(whitenings, score, strict=True)])

    def as_step(values: Floats) -> Floats:
        step = np.zeros(here.score.shape)
        for row, whitening, part in zip(step, whitenings, np.split(values, ends[:-1]), strict=True):
            row[whitening.places] = whitening.to_step(part)
        return step

    hessian = LinearOperator((ends[-1],) * 2, lambda values: whitened(here.curve(as_step(values))), dtype=float)
    values, failure = cg(hessian, whitened(here.score), rtol=tolerance, maxiter=products)
    return as_step(values), failure == 0

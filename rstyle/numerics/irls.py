"""Iteratively reweighted least squares, step for step as R takes it, so that its counts and standard errors agree.

The standard errors come from the weights of the last least-squares step, which are one step behind the estimates.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from rstyle.errors import InputError, warn
from rstyle.numerics.distributions import Binomial, Family, Gaussian, Poisson
from rstyle.numerics.least_squares import TOLERANCE, LeastSquares, least_squares
from rstyle.numerics.links import EPSILON
from rstyle.numerics.reweighting import Reweighting, has_accurate_basis
from rstyle.numerics.triangle import MOST_CONDITION, SMALL_CELLS, triangle_of

_Deviance = TypeVar("_Deviance", float, np.ndarray)

# An orthonormal basis speeds up the later steps, but it is a copy of the columns. It is made only up to this size.
_MOST_REWEIGHTED_CELLS = 1 << 17


@dataclass(frozen=True)
class Control:
    """When to stop: R's ``glm.control``."""

    epsilon: float = 1e-8
    maxit: int = 25
    trace: bool = False

    @property
    def tolerance(self) -> float:
        """The tolerance for aliased columns. It is tighter than lm's, since working weights can differ hugely."""
        return min(TOLERANCE, self.epsilon / 1000)

    def has_converged(self, before: float, after: float) -> bool:
        """R's test on the deviances before and after a step."""
        return _relative_change(before, after) < self.epsilon

    def have_converged(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        """The same test for each of several fits."""
        return _relative_change(before, after) < self.epsilon


def _relative_change(before: _Deviance, after: _Deviance) -> _Deviance:
    return abs(after - before) / (abs(after) + 0.1)


@dataclass(frozen=True, eq=False)
class GlmProblem:
    """Everything about a generalised linear model but its columns."""

    family: Family
    y: np.ndarray
    weights: np.ndarray  # prior weights
    offset: np.ndarray
    trials: np.ndarray | None = None  # the row totals of a two-column binomial response
    control: Control = Control()

    def deviance(self, mu: np.ndarray) -> float:
        return float(self.deviances(mu))

    def deviances(self, mu: np.ndarray) -> np.ndarray:
        """The deviance of each row of means."""
        if self._failures is None:
            return np.asarray(self.family.dev_resids(self.y, mu, self.weights).sum(axis=-1))
        # With outcomes of 0 and 1, only the probability of the observed one needs its logarithm.
        return np.asarray(-2 * (self.weights * np.log(np.abs(self._failures - mu))).sum(axis=-1))

    @cached_property
    def _failures(self) -> np.ndarray | None:
        """``1 - y``, for a binomial response that is all 0 and 1."""
        is_binary = isinstance(self.family, Binomial) and not (self.y * (1 - self.y)).any()
        return 1 - self.y if is_binary else None

    def take(self, rows: np.ndarray) -> "GlmProblem":
        trials = None if self.trials is None else self.trials[rows]
        return replace(self, y=self.y[rows], weights=self.weights[rows], offset=self.offset[rows], trials=trials)


@dataclass(frozen=True, eq=False)
class GlmSolution:
    """Where the iteration ended."""

    step: LeastSquares  # the last weighted least-squares fit, holding the final estimates
    eta: np.ndarray  # with the offset
    mu: np.ndarray
    working_weights: np.ndarray
    deviance: float
    iterations: int
    converged: bool
    boundary: bool  # whether a step had to be shortened

    def aic(self, problem: GlmProblem) -> float:
        trials = np.ones(len(self.mu)) if problem.trials is None else problem.trials
        with np.errstate(all="ignore"):
            fit = problem.family.aic(problem.y, trials, self.mu, problem.weights, np.float64(self.deviance))
        return fit + 2 * self.step.rank

    def working_residuals(self, problem: GlmProblem) -> np.ndarray:
        return (problem.y - self.mu) / problem.family.mu_eta(self.eta)


def irls(
    x: np.ndarray,
    intercept: bool,
    problem: GlmProblem,
    start: np.ndarray | None = None,
    etastart: np.ndarray | None = None,
) -> GlmSolution:
    """Fit the model on the columns x, which do not include the intercept's, with R's warnings.

    The iteration begins at the linear predictor ``etastart``, or else at the coefficients ``start``, or else at the
    family's own guess.
    """
    with np.errstate(all="ignore"):
        if x.shape[1] == 0 and not intercept:
            return _empty_model(x, problem)
        return _iterate(x, intercept, problem, start, etastart)


def rao_score(x: np.ndarray, intercept: bool, problem: GlmProblem, smaller: GlmSolution) -> float:
    """The score statistic, times the dispersion, for widening a fitted model to the columns x."""
    triangle = triangle_of(x, smaller.working_residuals(problem), smaller.working_weights)
    effects = least_squares(triangle, intercept, problem.control.tolerance).effects[int(intercept) :]
    return float(effects @ effects)


def _iterate(
    x: np.ndarray, intercept: bool, problem: GlmProblem, start: np.ndarray | None, eta: np.ndarray | None
) -> GlmSolution:
    family, control = problem.family, problem.control
    if eta is None and start is not None:
        eta = _linear_predictor(x, start, problem)
    elif eta is None:
        weights = problem.weights if problem.trials is None else problem.trials
        eta = family.linkfun(family.initialize(problem.y, weights))
    mu, deviance = _evaluate(eta, problem)
    if math.isnan(deviance) or not np.isfinite(eta).all():
        raise InputError(f"cannot find valid starting values for the {family.link} link: give some as start=")
    # With a constant variance and the identity link, every step solves the same problem.
    is_linear = isinstance(family, Gaussian) and family.link == "identity"
    previous, boundary, steps = start, False, _Steps(x, intercept, control)
    for iteration in range(1, control.maxit + 1):
        if iteration == 1 or not is_linear:
            response, weights = working_problem(problem, eta, mu)
            step = steps.fit(response, weights)
            proposed = step.spread(step.estimates, 0.0)
        before = deviance
        coefficients, eta, mu, deviance = _valid_step(x, problem, proposed, previous)
        boundary |= coefficients is not proposed
        if control.trace:
            print(f"Deviance = {deviance:.7g} Iterations - {iteration}")
        converged = control.has_converged(before, deviance)
        if converged:
            break
        previous = coefficients
    warn_of_trouble(family, mu, converged, boundary)
    step = replace(step, estimates=coefficients[step.kept])
    return GlmSolution(step, eta, mu, weights, deviance, iteration, converged, boundary)


class _Steps:
    """The least-squares fits of one iteration, each by the quickest route that the last decomposition allows."""

    def __init__(self, x: np.ndarray, intercept: bool, control: Control) -> None:
        self._x, self._intercept, self._control = x, intercept, control
        self._decomposed: LeastSquares | None = None
        self._reweighting: Reweighting | None = None

    def fit(self, response: np.ndarray, weights: np.ndarray) -> LeastSquares:
        x, last, collinear = self._x, self._decomposed, False
        if last is not None:
            if self._reweighting is None and x.size <= _MOST_REWEIGHTED_CELLS and has_accurate_basis(last):
                self._reweighting = Reweighting(last, x)
            if self._reweighting is not None and (step := self._reweighting.fit(response, weights)) is not None:
                return step
            if x.size > SMALL_CELLS:
                collinear = bool(last.aliased.any()) or last.inflation(int(self._intercept)) > MOST_CONDITION
        self._reweighting = None
        self._decomposed = _weighted_fit(x, self._intercept, response, weights, self._control, collinear)
        return self._decomposed


def _valid_step(
    x: np.ndarray, problem: GlmProblem, coefficients: np.ndarray, previous: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """The coefficients, moved halfway back until their means are in range, with their eta, mu and deviance."""
    for halvings in range(problem.control.maxit + 1):
        eta = _linear_predictor(x, coefficients, problem)
        mu, deviance = _evaluate(eta, problem)
        if math.isfinite(deviance):
            if halvings:
                warn("step size truncated: out of bounds")
            return coefficients, eta, mu, deviance
        if previous is None:
            break
        coefficients = (coefficients + previous) / 2
    raise InputError("no valid set of coefficients has been found: give starting values as start=")


def _linear_predictor(x: np.ndarray, coefficients: np.ndarray, problem: GlmProblem) -> np.ndarray:
    if len(coefficients) == x.shape[1]:
        return x @ coefficients + problem.offset
    return x @ coefficients[1:] + (coefficients[0] + problem.offset)


def _evaluate(eta: np.ndarray, problem: GlmProblem) -> tuple[np.ndarray, float]:
    """The means and the deviance, which is NaN outside the family's range."""
    family = problem.family
    mu = family.linkinv(eta)
    return mu, problem.deviance(mu) if family.valideta(eta) and family.validmu(mu) else np.nan


def working_problem(problem: GlmProblem, eta: np.ndarray, mu: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The response and the weights of the next least-squares step."""
    slope = problem.family.mu_eta(eta)
    return eta - problem.offset + (problem.y - mu) / slope, problem.weights * slope**2 / problem.family.variance(mu)


def _weighted_fit(
    x: np.ndarray, intercept: bool, response: np.ndarray, weights: np.ndarray, control: Control, collinear: bool = False
) -> LeastSquares:
    triangle = triangle_of(x, response, weights, collinear=collinear)
    if triangle.rows == 0 or not np.isfinite(triangle.factor).all():
        raise InputError("the iteration diverged, leaving no usable working weights: give starting values as start=")
    return least_squares(triangle, intercept, control.tolerance)


def _empty_model(x: np.ndarray, problem: GlmProblem) -> GlmSolution:
    eta = problem.offset
    mu, deviance = _evaluate(eta, problem)
    if not np.isfinite(deviance):
        raise InputError(f"a model without terms has no valid means under the {problem.family.link} link")
    response, weights = working_problem(problem, eta, mu)
    step = _weighted_fit(x, False, response, weights, problem.control)
    return GlmSolution(step, eta, mu, weights, deviance, 0, True, True)


def warn_of_trouble(family: Family, mu: np.ndarray, converged: bool, boundary: bool) -> None:
    """R's warnings at the end of an iteration."""
    if not converged:
        warn("glm.fit: algorithm did not converge")
    if boundary:
        warn("glm.fit: algorithm stopped at boundary value")
    edge = 10 * EPSILON
    if family.family == Binomial.family and (mu.min() < edge or mu.max() > 1 - edge):
        warn("glm.fit: fitted probabilities numerically 0 or 1 occurred")
    if family.family == Poisson.family and mu.min() < edge:
        warn("glm.fit: fitted rates numerically 0 occurred")

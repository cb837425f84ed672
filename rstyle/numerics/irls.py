"""Iteratively reweighted least squares, step for step as R takes it, so that its counts and standard errors agree.

The standard errors come from the weights of the last least-squares step, which are one step behind the estimates.
"""

from dataclasses import dataclass, replace

import numpy as np

from rstyle.errors import InputError, warn
from rstyle.numerics.distributions import Binomial, Family, Gaussian, Poisson
from rstyle.numerics.least_squares import TOLERANCE, LeastSquares, least_squares
from rstyle.numerics.links import EPSILON
from rstyle.numerics.triangle import triangle_of


@dataclass(frozen=True)
class Control:
    """When to stop: R's ``glm.control``."""

    epsilon: float = 1e-8
    maxit: int = 25
    trace: bool = False

    @property
    def tolerance(self) -> float:
        """For aliasing. It is tighter than least squares' own, since working weights can span many magnitudes."""
        return min(TOLERANCE, self.epsilon / 1000)


@dataclass(frozen=True, eq=False)
class GlmProblem:
    """Everything about a generalised linear model but its columns."""

    family: Family
    y: np.ndarray
    weights: np.ndarray  # prior weights
    offset: np.ndarray
    trials: np.ndarray  # the row totals of a two-column binomial response, and otherwise ones
    control: Control = Control()

    def deviance(self, mu: np.ndarray) -> float:
        return float(self.family.dev_resids(self.y, mu, self.weights).sum())

    def take(self, rows: np.ndarray) -> "GlmProblem":
        return replace(
            self, y=self.y[rows], weights=self.weights[rows], offset=self.offset[rows], trials=self.trials[rows]
        )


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
        with np.errstate(all="ignore"):
            fit = problem.family.aic(problem.y, problem.trials, self.mu, problem.weights, np.float64(self.deviance))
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
        solution = _iterate(x, intercept, problem, start, etastart)
    _warn_of_trouble(solution, problem.family)
    return solution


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
        eta = family.linkfun(family.initialize(problem.y, problem.weights))
    mu, deviance = _evaluate(eta, problem)
    if np.isnan(deviance) or not np.isfinite(eta).all():
        raise InputError(f"cannot find valid starting values for the {family.link} link: give some as start=")
    # With a constant variance and the identity link, every step solves the same problem.
    is_linear = isinstance(family, Gaussian) and family.link == "identity"
    previous, boundary = start, False
    for iteration in range(1, control.maxit + 1):
        if iteration == 1 or not is_linear:
            step, working_weights = _weighted_step(x, intercept, problem, eta, mu)
        before, coefficients = deviance, step.spread(step.estimates, 0.0)
        for halvings in range(control.maxit + 1):
            eta = _linear_predictor(x, coefficients, problem)
            mu, deviance = _evaluate(eta, problem)
            if np.isfinite(deviance):
                break
            if previous is None or halvings == control.maxit:
                raise InputError("no valid set of coefficients has been found: give starting values as start=")
            coefficients = (coefficients + previous) / 2
        if halvings:
            boundary = True
            warn("step size truncated: out of bounds")
        if control.trace:
            print(f"Deviance = {deviance:.7g} Iterations - {iteration}")
        converged = abs(deviance - before) / (abs(deviance) + 0.1) < control.epsilon
        if converged:
            break
        previous = coefficients
    if halvings:
        step = replace(step, estimates=coefficients[step.kept])
    return GlmSolution(step, eta, mu, working_weights, deviance, iteration, converged, boundary)


def _linear_predictor(x: np.ndarray, coefficients: np.ndarray, problem: GlmProblem) -> np.ndarray:
    if len(coefficients) == x.shape[1]:
        return x @ coefficients + problem.offset
    return x @ coefficients[1:] + (coefficients[0] + problem.offset)


def _evaluate(eta: np.ndarray, problem: GlmProblem) -> tuple[np.ndarray, float]:
    """The means and the deviance, which is NaN outside the family's range."""
    family = problem.family
    mu = family.linkinv(eta)
    return mu, problem.deviance(mu) if family.valideta(eta) and family.validmu(mu) else np.nan


def _weighted_step(
    x: np.ndarray, intercept: bool, problem: GlmProblem, eta: np.ndarray, mu: np.ndarray
) -> tuple[LeastSquares, np.ndarray]:
    slope = problem.family.mu_eta(eta)
    weights = problem.weights * slope**2 / problem.family.variance(mu)
    triangle = triangle_of(x, eta - problem.offset + (problem.y - mu) / slope, weights)
    if triangle.rows == 0 or not np.isfinite(triangle.factor).all():
        raise InputError("the iteration diverged, leaving no usable working weights: give starting values as start=")
    return least_squares(triangle, intercept, problem.control.tolerance), weights


def _empty_model(x: np.ndarray, problem: GlmProblem) -> GlmSolution:
    eta = problem.offset
    mu, deviance = _evaluate(eta, problem)
    if not np.isfinite(deviance):
        raise InputError(f"a model without terms has no valid means under the {problem.family.link} link")
    step, weights = _weighted_step(x, False, problem, eta, mu)
    return GlmSolution(step, eta, mu, weights, deviance, 0, True, True)


def _warn_of_trouble(solution: GlmSolution, family: Family) -> None:
    if not solution.converged:
        warn("glm.fit: algorithm did not converge")
    if solution.boundary:
        warn("glm.fit: algorithm stopped at boundary value")
    edge = 10 * EPSILON
    if family.family == Binomial.family and (solution.mu.min() < edge or solution.mu.max() > 1 - edge):
        warn("glm.fit: fitted probabilities numerically 0 or 1 occurred")
    if family.family == Poisson.family and solution.mu.min() < edge:
        warn("glm.fit: fitted rates numerically 0 occurred")

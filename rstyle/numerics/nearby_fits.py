"""The deviances of models that differ by a few columns from a fitted logistic or Poisson regression.

Under these canonical links R's iteration is Newton's method, which ends within rounding of the optimum wherever it
starts, provided that there is an optimum. So the models start from the fitted one, and take their steps together.
"""

from collections.abc import Sequence

import numpy as np

from rstyle.numerics.irls import Control, GlmProblem, GlmSolution, warn_of_trouble, working_problem
from rstyle.numerics.least_squares import EXACTLY_ALIASED, LeastSquares, least_squares
from rstyle.numerics.reweighting import has_accurate_basis, orthonormal_rows
from rstyle.numerics.triangle import triangle_of

_CANONICAL = {("binomial", "logit"), ("quasibinomial", "logit"), ("poisson", "log"), ("quasipoisson", "log")}
# A fit that took more iterations probably has no optimum, and then its neighbours' digits depend on their start.
_MOST_ITERATIONS = 12
_MOST_STEPS = 8
# A fit has converged when a step is this small. The error left in eta is about the square of the step, and the error in
# the deviance is the square of that. Where the classes are separated, the steps stay near 1.
_LAST_STEP = 1e-3
_LEAST_SINGULAR_VALUE = 1e-5
_MOST_PAIR_CELLS = 1 << 20
_BATCH_CELLS = 1 << 17


def nearby_fits(
    x: np.ndarray, intercept: bool, problem: GlmProblem, fitted: GlmSolution, masks: Sequence[np.ndarray]
) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """The rank, deviance and linear predictor of the model on each subset of x's columns.

    A model that needs R's own steps has a deviance of NaN, and nothing else about it counts.
    """
    ranks, deviances = np.zeros(len(masks), int), np.full(len(masks), np.nan)
    etas: list[np.ndarray] = []
    chosen = np.ones((len(masks), intercept + x.shape[1]), bool)
    chosen[:, int(intercept) :] = masks
    # Every model pays for all the columns, which is wasteful early in a forward search among many.
    if not _has_plain_optimum(problem, fitted) or chosen.shape[1] > 3 * chosen.sum(axis=1).max() + 16:
        return ranks, deviances, etas
    with np.errstate(all="ignore"):
        whole = fitted.step
        if whole.factor.shape[1] != chosen.shape[1]:
            triangle = triangle_of(x, *working_problem(problem, fitted.eta, fitted.mu))
            whole = least_squares(triangle, intercept, problem.control.tolerance)
        if not has_accurate_basis(whole):
            return ranks, deviances, etas
        newton = _Newton(orthonormal_rows(whole, x), problem)
        size = max(_BATCH_CELLS // (len(x) + whole.factor.size), 1)
        for start in range(0, len(masks), size):
            batch = slice(start, start + size)
            ranks[batch], projections = _projections(whole, chosen[batch])
            deviances[batch], eta = newton.optima(projections, whole.effects)
            etas.extend(eta)
    return ranks, deviances, etas


def _has_plain_optimum(problem: GlmProblem, fitted: GlmSolution) -> bool:
    control = problem.control
    is_thorough = control.epsilon <= Control.epsilon and control.maxit >= Control.maxit
    is_canonical = (problem.family.family, problem.family.link) in _CANONICAL
    return is_canonical and is_thorough and fitted.converged and 0 < fitted.iterations <= _MOST_ITERATIONS


def _projections(whole: LeastSquares, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each model's rank, and the projection on its columns within the orthonormal basis; NaN if the rank is unclear."""
    if whole.rank == chosen.shape[1]:
        ranks = chosen.sum(axis=1)
        own_first = np.argsort(~chosen, axis=1, kind="stable")
        directions = np.linalg.qr(whole.factor.T[own_first].mT)[0]
    else:
        lengths = np.linalg.norm(whole.factor, axis=0)
        columns = whole.factor / np.where(lengths > 0, lengths, 1.0)
        directions, sizes, _ = np.linalg.svd(columns * chosen[:, None], full_matrices=False)
        ranks = (sizes > _LEAST_SINGULAR_VALUE).sum(axis=1)
        directions[(sizes > EXACTLY_ALIASED).sum(axis=1) > ranks] = np.nan
    directions *= (np.arange(whole.rank) < ranks[:, None])[:, None]
    return ranks, directions @ directions.mT


class _Newton:
    """Newton's method for several models at once, each confined to its own part of one basis (k, n)."""

    def __init__(self, basis: np.ndarray, problem: GlmProblem) -> None:
        self._basis, self._problem = basis, problem
        self._pairs: np.ndarray | None = None
        size = len(basis)
        if basis.size * size // 2 <= _MOST_PAIR_CELLS:
            # With the products of each two rows at hand, one matrix product gives every model's curvature.
            self._pairs = np.concatenate([basis[: row + 1] * basis[row] for row in range(size)])
            rows = np.arange(size)
            later, earlier = np.maximum.outer(rows, rows), np.minimum.outer(rows, rows)
            self._pair_places = later * (later + 1) // 2 + earlier

    def optima(self, projections: np.ndarray, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each model's least deviance, NaN unless soon reached from its projection of ``start``; and its eta."""
        basis, problem, family = self._basis, self._problem, self._problem.family
        eta = projections @ start @ basis + problem.offset
        outside = np.eye(len(basis)) - projections
        active, settled = np.arange(len(eta)), np.zeros(len(eta), bool)
        for _ in range(_MOST_STEPS):
            mu, inside = family.linkinv(eta[active]), projections[active]
            slopes = (problem.weights * (problem.y - mu)) @ basis.T
            curvatures = self._curvatures(problem.weights * family.variance(mu))
            try:
                steps = np.linalg.solve(inside @ curvatures @ inside + outside[active], inside @ slopes[:, :, None])
            except np.linalg.LinAlgError:
                break
            moves = steps[:, :, 0] @ basis
            eta[active] += moves
            sizes = np.abs(moves).max(axis=1)
            settled[active] = sizes <= _LAST_STEP
            active = active[sizes > _LAST_STEP]
            if not len(active):
                break
        deviances = np.full(len(eta), np.nan)
        if settled.any():
            mu = family.linkinv(eta[settled])
            warn_of_trouble(family, mu, True, False)
            deviances[settled] = problem.deviances(mu)
        return deviances, eta

    def _curvatures(self, weights: np.ndarray) -> np.ndarray:
        """The basis's cross-products under each row of weights."""
        if self._pairs is not None:
            return np.asarray((weights @ self._pairs.T).take(self._pair_places, axis=1))
        scaled = (self._basis * roots for roots in np.sqrt(weights))
        return np.array([rows @ rows.T for rows in scaled])

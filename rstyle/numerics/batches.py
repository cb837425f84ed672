"""Many related generalised linear models at once: the candidates of a search, or the points of a profile.

The iteration takes the same steps on any basis of a model's columns. On a nearly orthonormal one the normal equations
are accurate and cheap, and small models can share each array operation, whose overhead is most of their cost.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import TypeVar

import numpy as np

from rstyle.numerics.irls import GlmProblem, GlmSolution, irls, warn_of_trouble, working_problem
from rstyle.numerics.lapack import dtrtri
from rstyle.numerics.least_squares import model_factor
from rstyle.numerics.nearby_fits import nearby_fits
from rstyle.numerics.triangle import triangle_of, triangularise

T = TypeVar("T")

# The bases of one batch stay in the processor's cache.
_BATCH_CELLS = 1 << 17
# Below this ratio of their Cholesky factor's pivots, the normal equations lose more than six digits.
_LEAST_PIVOT_RATIO = 1e-3
# A basis is formed only if each column has at least this share of its length outside the span of those before it.
_LEAST_INDEPENDENCE = 1e-4


def in_batches(items: Sequence[T], cells: int) -> Iterator[Sequence[T]]:
    """Split the items into batches that are worth fitting together, where each item has a basis of `cells` cells."""
    size = max(_BATCH_CELLS // max(cells, 1), 1)
    return (items[start : start + size] for start in range(0, len(items), size))


def fit_batch(
    bases: Sequence[np.ndarray], problem: GlmProblem, offsets: np.ndarray, eta: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The linear predictors (m, n) and deviances of m fits, each with a basis (k, n), an offset and a start ``eta``.

    A fit that needs more than plain steps, because its means leave their range or its weights make the basis nearly
    dependent, gets a deviance of NaN and is left to `irls`.
    """
    family, control = problem.family, problem.control
    stack, padding = _stacked(bases)
    final_eta, final_deviance, active = eta.copy(), np.full(len(eta), np.nan), np.arange(len(eta))
    with np.errstate(all="ignore"):
        mu, deviance = _evaluate(eta, problem)
        for iteration in range(1, control.maxit + 1):
            response, weights = working_problem(replace(problem, offset=offsets), eta, mu)
            eta, before = _projections(stack, padding, response, weights) + offsets, deviance
            mu, deviance = _evaluate(eta, problem)
            converged, valid = control.have_converged(before, deviance), np.isfinite(before + deviance)
            ended = (converged | (iteration == control.maxit)) & valid
            if ended.any():
                final_eta[active[ended]], final_deviance[active[ended]] = eta[ended], deviance[ended]
                warn_of_trouble(family, mu[ended], converged[ended].all(), False)
            is_running = valid & ~ended
            if not is_running.any():
                break
            if not is_running.all():
                state = (active, stack, padding, offsets, eta, mu, deviance)
                active, stack, padding, offsets, eta, mu, deviance = (each[is_running] for each in state)
    return final_eta, final_deviance


def fit_neighbours(
    x: np.ndarray, intercept: bool, problem: GlmProblem, fitted: GlmSolution, masks: Sequence[np.ndarray]
) -> Iterator[tuple[int, float, np.ndarray | None]]:
    """The same as `fit_subsets`, but faster, because it starts from a model that is ``fitted`` already.

    A model that reaches its optimum from there comes with its linear predictor too.
    """
    ranks, deviances, etas = nearby_fits(x, intercept, problem, fitted, masks)
    unsolved = np.isnan(deviances).tolist()
    others = fit_subsets(x, intercept, problem, list(compress(masks, unsolved)))
    for i, is_unsolved in enumerate(unsolved):
        yield (*next(others), None) if is_unsolved else (ranks.item(i), deviances.item(i), etas[i])


def fit_subsets(
    x: np.ndarray, intercept: bool, problem: GlmProblem, masks: Sequence[np.ndarray]
) -> Iterator[tuple[int, float]]:
    """The rank and deviance of the model on each subset of x's columns, from the family's own start."""
    if not masks:
        return
    problem = replace(problem, trials=None)  # R starts such fits from the proportions and their weights
    start = problem.family.linkfun(problem.family.initialize(problem.y, problem.weights))
    factor = model_factor(triangle_of(x, None, problem.weights), intercept)
    for batch in in_batches(masks, len(x) * (intercept + max(int(mask.sum()) for mask in masks))):
        bases = {i: basis for i, mask in enumerate(batch) if (basis := _basis(x, intercept, factor, mask)) is not None}
        deviances = np.full(len(batch), np.nan)
        if bases:
            offsets, eta = (np.broadcast_to(values, (len(bases), len(x))) for values in (problem.offset, start))
            deviances[list(bases)] = fit_batch(list(bases.values()), problem, offsets, eta)[1]
        for i, mask in enumerate(batch):
            if np.isnan(deviances[i]):
                solution = irls(x[:, mask], intercept, problem)
                yield solution.step.rank, solution.deviance
            else:
                yield len(bases[i]), float(deviances[i])


def _basis(x: np.ndarray, intercept: bool, factor: np.ndarray, mask: np.ndarray) -> np.ndarray | None:
    """Orthonormal rows that span the intercept and the chosen columns; None if those are nearly dependent."""
    columns = factor[:, np.append(True, mask) if intercept else mask]
    if not 0 < columns.shape[1] <= len(factor):
        return None
    triangle = triangularise(columns)
    if not (triangle.diagonal() ** 2 > _LEAST_INDEPENDENCE**2 * (columns**2).sum(axis=0)).all():
        return None
    inverse = dtrtri(triangle)[0]
    basis = inverse[int(intercept) :].T @ x.T[mask]
    if intercept:
        basis += inverse[0, :, None]
    return np.asarray(basis)


def _stacked(bases: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The bases as one array (m, k, n), the smaller ones filled up with rows of zeros, and a mask of those rows."""
    sizes = np.array([len(basis) for basis in bases])
    padding = np.arange(sizes.max()) >= sizes[:, None]
    if len(bases) == 1:
        return bases[0][None], padding
    stack = np.zeros((*padding.shape, bases[0].shape[1]))
    for layer, basis in zip(stack, bases, strict=True):
        layer[: len(basis)] = basis
    return stack, padding


def _projections(stack: np.ndarray, padding: np.ndarray, response: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The fitted values of each weighted least-squares problem; NaN where the normal equations are not accurate."""
    if stack.shape[1] == 0:
        return np.zeros(response.shape)
    roots = np.sqrt(weights)
    scaled = stack * roots[:, None]
    products = scaled @ scaled.mT
    diagonals = np.einsum("ijj->ij", products)
    diagonals += padding * diagonals[:, :1]
    try:
        pivots = np.einsum("ijj->ij", np.linalg.cholesky(products))
        coefficients = np.linalg.solve(products, scaled @ (roots * response)[:, :, None])
    except np.linalg.LinAlgError:
        return np.full(response.shape, np.nan)
    coefficients[pivots.min(axis=1) <= _LEAST_PIVOT_RATIO * pivots.max(axis=1)] = np.nan
    return np.asarray(coefficients.mT @ stack)[:, 0]


def _evaluate(eta: np.ndarray, problem: GlmProblem) -> tuple[np.ndarray, np.ndarray]:
    """Each fit's means and deviance, which is NaN outside the family's range."""
    family = problem.family
    mu = family.linkinv(eta)
    deviance = problem.deviances(mu)
    if not (family.valideta(eta) and family.validmu(mu)):
        is_valid = [family.valideta(one) and family.validmu(means) for one, means in zip(eta, mu, strict=True)]
        deviance[np.logical_not(is_valid)] = np.nan
    return mu, deviance

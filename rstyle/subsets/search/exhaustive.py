"""The exact search: choosing a tree and setting up its root."""

import math

import numpy as np

from rstyle.subsets.search import kernels
from rstyle.subsets.search.problem import DEPENDENCE, Problem, Subset, column_squares
from rstyle.subsets.search.walks import Walk

# Up to this many columns the Givens tree takes about a millisecond, so the Gram tree is not worth compiling.
_MOST_FOR_GIVENS = 25
# Of the scaled [x y]. Against brute force, the Gram tree first errs at about fifty times this.
_MOST_CONDITION = 1e5


def exhaustive(problem: Problem, largest: int, nbest: int) -> list[Subset]:
    """The ``nbest`` best subsets of each size. Their RSS is computed afresh, free of the search's rounding."""
    rank = problem.solution.rank
    largest = min(largest, rank)
    if largest == 0:
        return []
    nbest = min(nbest, math.comb(problem.count, min(largest, problem.count // 2)))
    search = gram_search if _suits_grams(problem, largest) else givens_search
    found = search(problem, largest, nbest)
    if nbest == 1 and rank < problem.count:
        found = [_earliest_equivalent(problem, columns) for columns in found]
    return [problem.score(columns) for columns in found]


def givens_search(problem: Problem, largest: int, nbest: int) -> list[list[int]]:
    """The best subsets' columns, by the tree that is accurate on any data."""
    order = _by_importance(problem)
    solution = problem.on(order).solution
    factors = np.zeros((largest + 1, problem.count + 1, problem.count + 1))
    factors[0, solution.kept, :-1], factors[0, solution.kept, -1] = solution.factor, solution.effects
    factors[0, -1, -1] = np.sqrt(solution.rss)
    walk = Walk.start(kernels.search_factors, (factors, DEPENDENCE), problem.count, range(1, largest + 1), nbest)
    return [order[columns].tolist() for columns in walk.finish()]


def gram_search(problem: Problem, largest: int, nbest: int) -> list[list[int]]:
    """The best subsets' columns, by the fast tree. It needs four or more well-conditioned columns."""
    count, solution = problem.count, problem.solution
    levels = min(largest, count - 2) + 1
    # Dividing the columns by these leaves no eigenvalue of B above 1, and so none of A below: the dual bound's premise.
    inverse = solution.covariance()
    scale = 1 / np.sqrt(inverse.diagonal())
    scale /= np.sqrt(1.001 * np.linalg.eigvalsh(inverse * np.outer(scale, scale))[-1])
    factor, response = solution.factor / scale, problem.matrix[:, -1]

    grams, inverses = np.zeros((2, levels, count + 1, count))
    grams[0, :-1], grams[0, -1] = factor.T @ factor, solution.effects @ factor
    inverses[0, :-1], inverses[0, -1] = inverse * np.outer(scale, scale), solution.estimates * scale
    duals, sums = np.zeros((levels, 2, count)), np.zeros((levels, 3))
    duals[0, 1] = grams[0, -1]
    sums[0] = response @ response, solution.rss, np.abs(inverses[0, -1]).mean()
    labels = np.tile(np.arange(count), (levels, 1))
    state = (grams, inverses, duals, labels, sums, np.zeros((2, count + 1)))
    walk = Walk.start(kernels.search_grams, state, count, range(2, levels), nbest)
    return walk.finish() + _outermost(problem, largest, nbest)


def _suits_grams(problem: Problem, largest: int) -> bool:
    if problem.count <= _MOST_FOR_GIVENS or largest < 3 or len(problem.matrix) <= problem.count:
        return False
    if problem.solution.rank < problem.count or problem.solution.rss == 0:
        return False
    values = np.linalg.svd(problem.matrix / np.sqrt(column_squares(problem.matrix)), compute_uv=False)
    return bool(values[0] < _MOST_CONDITION * values[-1])


def _by_importance(problem: Problem) -> np.ndarray:
    """The columns by their cost to leave out, dependent ones last; in this order the largest subtrees die soonest."""
    solution = problem.solution
    costs = np.full(problem.count, -1.0)
    costs[solution.kept] = solution.estimates**2 / solution.variances()
    return np.argsort(-costs, kind="stable")


def _outermost(problem: Problem, largest: int, nbest: int) -> list[list[int]]:
    """The best single columns, and the best subsets that leave out at most one."""
    x, y = problem.matrix[:, :-1], problem.matrix[:, -1]
    found = [[column] for column in np.argsort(-((y @ x) ** 2) / column_squares(x))[:nbest].tolist()]
    order = _by_importance(problem)
    found += [np.delete(order, place).tolist() for place in range(problem.count)[-nbest:]] + [order.tolist()]
    return [columns for columns in found if len(columns) <= largest]


def _earliest_equivalent(problem: Problem, columns: list[int]) -> list[int]:
    """Of the subsets with the same span, and so the same fit, the one that lm would keep: the earliest columns."""
    x = problem.matrix[:, :-1]
    basis = np.linalg.qr(x[:, columns])[0]
    inside = np.flatnonzero(column_squares(x - basis @ (basis.T @ x)) <= DEPENDENCE**2)
    if len(inside) <= len(columns):
        return columns
    earliest = inside[problem.on(inside).solution.kept].tolist()
    return earliest if len(earliest) == len(columns) else columns

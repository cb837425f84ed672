"""Setting up the root of either search tree.

``rivals`` has a row for each size from 0. It holds the RSS of the subsets to beat, with the worst first. While fewer
than ``nbest`` subsets have been found, the first entries are infinite.
"""

import numpy as np

from rstyle.subsets.search import kernels
from rstyle.subsets.search.problem import DEPENDENCE, Problem, column_squares
from rstyle.subsets.search.walks import Walk

# The Gram tree magnifies rounding by the sum of the variance inflation factors of [x y]. This limit on that sum means a
# condition number of a few times 1e5. Compared with brute force, the tree first errs at a condition number near 5e6.
_MOST_INFLATION = 1e10


def givens_walk(problem: Problem, rivals: np.ndarray) -> Walk:
    """The tree that is accurate on any data."""
    order = _by_importance(problem)
    solution = problem.on(order).solution
    factors = np.zeros((len(rivals), problem.count + 1, problem.count + 1))
    factors[0, solution.kept, :-1], factors[0, solution.kept, -1] = solution.factor, solution.effects
    factors[0, -1, -1] = np.sqrt(solution.rss)
    return Walk.start(kernels.search_factors, (factors, np.zeros((3, problem.count + 1)), DEPENDENCE), order, 1, rivals)


def gram_walk(problem: Problem, rivals: np.ndarray) -> Walk:
    """The fast tree, for all but the `outermost` sizes. It needs four or more well-conditioned columns."""
    count, solution = problem.count, problem.solution
    levels = min(len(rivals), count - 1)
    # The dual bound needs the Gram matrix A to have no eigenvalue below 1, or its inverse B none above 1. Dividing the
    # columns by `scale` makes that so.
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
    return Walk.start(kernels.search_grams, state, np.arange(count), 2, rivals[:levels])


def is_well_conditioned(problem: Problem) -> bool:
    """Whether the Gram tree is accurate on the problem, and no column comes near to depending on the others."""
    solution = problem.solution
    if solution.rank < problem.count or solution.rss == 0 or solution.variances().max() * DEPENDENCE**2 >= 1:
        return False
    squares = column_squares(problem.matrix)
    inflation = (
        squares[:-1] @ (solution.variances() + solution.estimates**2 / solution.rss) + squares[-1] / solution.rss
    )
    return bool(inflation < _MOST_INFLATION)


def outermost(problem: Problem, largest: int, nbest: int) -> list[list[int]]:
    """The best single columns, and the best subsets that leave out at most one."""
    x, y = problem.matrix[:, :-1], problem.matrix[:, -1]
    found = [[column] for column in np.argsort(-((y @ x) ** 2) / column_squares(x))[:nbest].tolist()]
    order = _by_importance(problem)
    found += [np.delete(order, place).tolist() for place in range(problem.count)[-nbest:]] + [order.tolist()]
    return [columns for columns in found if len(columns) <= largest]


def _by_importance(problem: Problem) -> np.ndarray:
    """The columns, from the one whose removal raises the RSS most to the dependent ones, whose removal costs nothing.

    In this order the largest subtrees are cut soonest.
    """
    solution = problem.solution
    costs = np.full(problem.count, -1.0)
    costs[solution.kept] = solution.estimates**2 / solution.variances()
    return np.argsort(-costs, kind="stable")

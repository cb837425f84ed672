"""Forward selection and backward elimination.

Both work on the columns themselves, never on their Gram matrix, so they are accurate on ill-conditioned data and need
no more memory than a wide matrix does. Each gives the subsets that it met; the caller keeps the best.
"""

import math

import numpy as np

from rstyle.numerics.lapack import dger, dtpqrt
from rstyle.numerics.triangle import triangularise
from rstyle.subsets.search.problem import Problem, Subset, column_squares, with_column
from rstyle.subsets.search.steps import TIE, first_best, gains_of, highest, rounds

# A sum of squares that subtraction has brought below this share of itself has lost digits, and is computed afresh.
_LEAST_REMAINDER = 1e-3


class _Residuals:
    """Columns from which others are projected out one by one, by Householder reflections.

    ``squares`` has their squared lengths, and ``products`` their products with the last column.
    """

    def __init__(self, matrix: np.ndarray) -> None:
        self._rows = np.array(matrix, order="C")
        self._measure()

    def project_out(self, column: int) -> None:
        """Make every column orthogonal to the given one, which becomes zero."""
        rows = self._rows
        normal = rows[:, column].copy()
        length = math.copysign(math.sqrt(normal.dot(normal)), normal.item(0))
        normal[0] += length
        dger(-1 / (length * normal.item(0)), normal.dot(rows), normal, a=rows.T, overwrite_a=True)
        removed, self._rows = rows[0], rows[1:]
        self.squares -= removed * removed
        self.products -= removed.item(-1) * removed
        self._rows[:, column] = self.squares[column] = self.products[column] = self._floor[column] = 0.0
        if np.count_nonzero(self.squares < self._floor):
            self._measure()

    def _measure(self) -> None:
        self.squares, self.products = column_squares(self._rows), self._rows[:, -1] @ self._rows
        self._floor = _LEAST_REMAINDER * self.squares


def forward(problem: Problem, largest: int, extensions: int) -> list[Subset]:
    """The subsets on the greedy path, and at each size the `extensions` best ways to add a column."""
    residuals = _Residuals(problem.matrix)
    held: tuple[int, ...] = ()
    found = []
    for _ in rounds(largest, "Forward selection"):
        gains, before = gains_of(residuals.products[:-1], residuals.squares[:-1]), residuals.squares.item(-1)
        best = first_best(gains)
        if gains.item(best) < 0:
            break
        for column in highest(gains, extensions) if extensions else ():
            if column != best:
                rss, columns = before - gains.item(column), with_column(held, column)
                found.append(Subset(rss, columns) if rss > _LEAST_REMAINDER * before else problem.score(columns))
        residuals.project_out(best)
        held = with_column(held, best)
        found.append(Subset(residuals.squares.item(-1), held))
    return found


def backward(problem: Problem, largest: int, extras: int) -> list[Subset]:
    """The subsets on the greedy path. Dependent columns cost nothing to remove, so they go first.

    As in leaps, up to `extras` further subsets of each size come from `_leading_runs`.
    """
    solution = problem.solution
    # The rows of the inverse factor are the dual basis: each is orthogonal to all the columns but one. Removing a
    # column projects its dual vector out of the others, just as forward selection does with the columns.
    duals = _Residuals(np.column_stack([solution.inverse.T, solution.effects]))
    gone, removed = np.zeros(solution.rank), []
    for _ in rounds(solution.rank, "Backward elimination"):
        costs = duals.products[:-1] ** 2 / np.maximum(duals.squares[:-1], 1e-300) + gone
        place = int((costs <= costs.item(costs.argmin()) * (1 + TIE)).nonzero()[0][-1])
        duals.project_out(place)
        gone[place] = np.inf
        removed.append(solution.kept.item(place))
    path = problem.prefixes(removed[::-1][:largest])
    return path + _leading_runs(problem, removed, largest, extras) if extras else path


def _leading_runs(problem: Problem, removed: list[int], largest: int, count: int) -> list[Subset]:
    """For each size k, the `count` best subsets that were at some time the first k of the remaining columns.

    For example, once column 1 is removed from 0, 1, 2, 3, the subsets (0, 2) and (0, 2, 3) are new candidates.
    """
    survivors = sorted(removed)
    factor = triangularise(problem.on(survivors).matrix, len(survivors) + 1)
    effects, changed = np.zeros((len(removed), len(factor))), np.zeros((len(removed), largest), bool)
    runs = []
    for number, column in enumerate(removed):
        place = survivors.index(column)
        del survivors[place]
        factor = _without_column(factor, place)
        effects[number, : len(factor)], changed[number, place : len(survivors)] = factor[:, -1], True
        runs.append(tuple(survivors[:largest]))
    rss = np.cumsum(effects[:, :0:-1] ** 2, axis=1)[:, ::-1][:, :largest]
    sizes = rss.shape[1]
    return [
        Subset(-values.item(number), runs[number][:size])
        for size, values in enumerate(np.where(changed[:, :sizes], -rss, -np.inf).T, 1)
        for number in highest(values, count)
    ]


def _without_column(factor: np.ndarray, place: int) -> np.ndarray:
    """The square triangular factor of all the columns but one, in the given one's memory."""
    after = slice(place + 1, None)
    tail = dtpqrt(0, min(8, len(factor) - place - 1), factor[after, after], factor[place : place + 1, after])[0]
    factor[:place, place:-1], factor[place:-1, place:-1] = factor[:place, after], tail
    return factor[:-1, :-1]

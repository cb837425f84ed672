"""Sequential replacement: forward selection that exchanges columns while that helps."""

import numpy as np

from rstyle.numerics.lapack import dgeqrf, dormqr, dtrtrs
from rstyle.runtime.threads import check_interrupt
from rstyle.subsets.search.problem import Problem, Subset, column_squares, with_column
from rstyle.subsets.search.steps import TIE, first_best, gains_of, highest, rounds


def sequential_replacement(problem: Problem, largest: int, nbest: int) -> list[Subset]:
    """At each size, add the best column and then make the best exchange until none helps.

    If `nbest` is above 1, the best of the additions and exchanges that were not made are returned too.
    """
    found, current = [], Subset(np.inf, ())
    changes = gains_of(problem.matrix[:, -1] @ problem.matrix[:, :-1], column_squares(problem.matrix)[:-1])[None]
    for _ in rounds(largest, "Sequential replacement"):
        best = first_best(changes[-1])
        if changes.item(-1, best) == -np.inf:
            break
        if nbest > 1:
            found += [problem.score([*current.columns, column]) for column in highest(changes[-1], nbest)]
        current, changes = _improved(problem, with_column(current.columns, best))
        found.append(current)
        if nbest > 1:
            places = highest(changes[:-1].ravel(), nbest)
            found += [problem.score(_exchanged(problem, current, place)) for place in places]
    return found


def _improved(problem: Problem, columns: tuple[int, ...]) -> tuple[Subset, np.ndarray]:
    """The subset after all the exchanges that help, and its `_neighbours`."""
    subset, changes = _neighbours(problem, columns)
    while changes.item(changes[:-1].argmax()) > 0:
        # The predicted fall may be rounding alone; a fresh RSS decides, so the exchanges cannot cycle.
        better, its_changes = _neighbours(problem, _exchanged(problem, subset, first_best(changes[:-1].ravel())))
        if better.rss >= subset.rss * (1 - TIE):
            break
        subset, changes = better, its_changes
        check_interrupt()
    return subset, changes


def _exchanged(problem: Problem, subset: Subset, place: int) -> tuple[int, ...]:
    leaving, entering = divmod(place, problem.count)
    return with_column(subset.columns[:leaving] + subset.columns[leaving + 1 :], entering)


def _neighbours(problem: Problem, columns: tuple[int, ...]) -> tuple[Subset, np.ndarray]:
    """The subset, and the fall in RSS from exchanging each of its columns (row) for each candidate.

    The last row is for adding the candidate.
    """
    size, places = len(columns), np.array(columns)
    factor, reflectors, *_ = dgeqrf(problem.matrix.take(places, axis=1), overwrite_a=True)
    rotated = dormqr("L", "T", factor, reflectors, problem.matrix, 32 * (problem.count + 1))[0]
    residuals = rotated[size:]
    # Removing a column frees one direction, its dual vector, along which every residual regains a component.
    regained = np.zeros((size + 1, problem.count + 1))
    duals = dtrtrs(factor[:size], np.eye(size))[0]
    np.divide(duals.dot(rotated[:size]), np.sqrt(np.vecdot(duals, duals))[:, None], out=regained[:-1])
    x, y, squares = regained[:, :-1], regained[:, -1:], column_squares(residuals)
    changes = gains_of(residuals[:, -1].dot(residuals[:, :-1]) + x * y, squares[:-1] + x * x) - y * y
    changes[:, places] = -np.inf
    return Subset(squares.item(-1), columns), changes

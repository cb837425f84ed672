"""Forward selection, backward elimination and sequential replacement.

All three work on the columns themselves, never on their Gram matrix, so they are accurate on ill-conditioned data and
need no more memory than a wide matrix does. Each gives the subsets that it met; the caller keeps the best.
"""

from collections.abc import Iterator

import numpy as np

from rstyle.runtime.progress import progress
from rstyle.runtime.threads import check_interrupt
from rstyle.subsets.search.problem import DEPENDENCE, Problem, Subset, column_squares

# Gains that differ by less than this share are tied, and the earlier column is preferred.
_TIE = 1e-11


def forward(problem: Problem, largest: int, extensions: int) -> list[Subset]:
    """The greedy path, and that many of the best ways to extend it at each size."""
    residuals = np.array(problem.matrix, order="F")
    path: list[int] = []
    others = []
    for _ in _rounds(largest, "Forward selection"):
        gains = _gains(residuals[:, -1] @ residuals[:, :-1], column_squares(residuals)[:-1])
        if gains.max() < 0:
            break
        if extensions:
            others += [_extended(residuals, path, column) for column in _highest(gains, extensions)]
        path.append(_first_best(gains))
        _project_out(residuals, path[-1])
    return problem.prefixes(path) + others


def backward(problem: Problem, largest: int, extras: int) -> list[Subset]:
    """The greedy path and, as in leaps, that many of the best runs of leading survivors that a removal changed.

    Dependent columns cost nothing to remove, so they go first.
    """
    solution = problem.solution
    # The rows of the inverse factor are the dual basis: each is orthogonal to all the columns but one. Removing a
    # column projects its dual vector out of the others, just as forward selection does with the columns.
    duals = np.asfortranarray(np.column_stack([solution.inverse.T, solution.effects]))
    survivors, removed = solution.kept.tolist(), []
    runs: list[list[int]] = []
    run_rss = np.full((len(survivors) if extras else 0, largest), np.inf)
    for _ in _rounds(len(survivors), "Backward elimination"):
        costs = (duals[:, -1] @ duals[:, :-1]) ** 2 / column_squares(duals)[:-1]
        place = int(np.flatnonzero(costs <= costs.min() * (1 + _TIE))[-1])
        _project_out(duals, place)
        duals[:, place:-1] = duals[:, place + 1 :]
        duals = duals[:, :-1]
        removed.append(survivors.pop(place))
        if extras and place < len(run := survivors[:largest]):
            run_rss[len(runs), place : len(run)] = problem.prefix_rss(run)[place:]
            runs.append(run)
    others = [
        Subset(float(values[row]), tuple(runs[row][:size]))
        for size, values in enumerate(run_rss.T, 1)
        for row in _highest(-values, extras)
    ]
    return problem.prefixes(removed[::-1][:largest]) + others


def sequential_replacement(problem: Problem, largest: int, nbest: int) -> list[Subset]:
    """At each size add the best column, then make the best exchange until none helps; with the nearest runners-up."""
    found, current = [], Subset(np.inf, ())
    changes = _gains(problem.matrix[:, -1] @ problem.matrix[:, :-1], column_squares(problem.matrix)[:-1])[None]
    for _ in _rounds(largest, "Sequential replacement"):
        if changes[-1].max() == -np.inf:
            break
        if nbest > 1:
            found += [problem.score([*current.columns, column]) for column in _highest(changes[-1], nbest)]
        current, changes = _improved(problem, problem.score([*current.columns, _first_best(changes[-1])]))
        found.append(current)
        if nbest > 1:
            found += [_exchanged(problem, current, place) for place in _highest(changes[:-1].ravel(), nbest)]
    return found


def _extended(residuals: np.ndarray, path: list[int], column: int) -> Subset:
    x, y = residuals[:, column], residuals[:, -1]
    rest = y - (x @ y) / (x @ x) * x
    return Subset(float(rest @ rest), tuple(sorted([*path, column])))


def _improved(problem: Problem, subset: Subset) -> tuple[Subset, np.ndarray]:
    """The subset after all the exchanges that help, and its `_neighbours`."""
    while True:
        changes = _neighbours(problem, subset.columns)
        if changes[:-1].max() <= 0:
            return subset, changes
        # The predicted fall may be rounding alone; a fresh RSS decides, so the exchanges cannot cycle.
        better = _exchanged(problem, subset, _first_best(changes[:-1].ravel()))
        if better.rss >= subset.rss * (1 - _TIE):
            return subset, changes
        subset = better


def _exchanged(problem: Problem, subset: Subset, place: int) -> Subset:
    leaving, entering = divmod(place, problem.count)
    return problem.score([*subset.columns[:leaving], *subset.columns[leaving + 1 :], entering])


def _neighbours(problem: Problem, columns: tuple[int, ...]) -> np.ndarray:
    """The fall in RSS from exchanging each of the columns (row) for each candidate; the last row is for adding it."""
    from scipy.linalg.lapack import dgeqrf, dormqr, dtrtrs

    size = len(columns)
    factor, reflectors, *_ = dgeqrf(problem.matrix.take(columns, axis=1), overwrite_a=True)
    rotated = dormqr("L", "T", factor, reflectors, problem.matrix, 32 * (problem.count + 1))[0]
    inside, residuals = rotated[:size], rotated[size:]
    # Removing a column frees one direction, its dual vector, along which every residual regains a component.
    regained = np.zeros((size + 1, problem.count + 1))
    duals = dtrtrs(factor[:size], np.eye(size))[0]
    regained[:-1] = duals / np.sqrt(column_squares(duals.T))[:, None] @ inside
    x, y = regained[:, :-1], regained[:, -1:]
    changes = _gains(residuals[:, -1] @ residuals[:, :-1] + x * y, column_squares(residuals)[:-1] + x * x) - y * y
    changes[:, list(columns)] = -np.inf
    return changes


def _gains(products: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """The fall in RSS from adding columns with these residual products with the response; -inf for dependent ones."""
    return np.divide(products**2, squares, out=np.full(squares.shape, -np.inf), where=squares > DEPENDENCE**2)


def _first_best(gains: np.ndarray) -> int:
    return int(np.argmax(gains >= gains.max() * (1 - _TIE)))


def _highest(gains: np.ndarray, count: int) -> list[int]:
    """The places of the highest gains that are possible at all."""
    places = np.argpartition(-gains, count)[:count] if count < len(gains) else np.arange(len(gains))
    return [place for place in places.tolist() if gains[place] > -np.inf]


def _project_out(matrix: np.ndarray, column: int) -> None:
    """Make every column of a Fortran-ordered matrix orthogonal to the given one, which becomes zero."""
    from scipy.linalg.blas import dger

    direction = matrix[:, column].copy()
    dger(-1 / (direction @ direction), direction, direction @ matrix, a=matrix, overwrite_a=True)
    matrix[:, column] = 0.0


def _rounds(count: int, label: str) -> Iterator[None]:
    with progress(count, label) as bar:
        for _ in range(count):
            yield
            check_interrupt()
            bar.advance()

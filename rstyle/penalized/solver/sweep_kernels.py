"""Coordinate descent on a penalised weighted least-squares problem, in glmnet's order of updates.

The order decides the digits, since the descent stops short of the optimum. How a gradient is come by does not, so
each sweep here is the same sweep by another route. `x` and `data` are None for a fit from moments, and `group` is None
unless a column's K coefficients move together. These, like the loss and the storage, are known to the compiler, which
leaves out the branches that are not taken.
"""

from rstyle.penalized.solver.column_kernels import add_weighted, advance_pair, dot, fetch_next, finish_pair
from rstyle.penalized.solver.compilation import inlined, inner
from rstyle.penalized.solver.interrupt_kernels import is_interrupted
from rstyle.penalized.solver.job_kernels import LEAST_SHARED_WORK, PAIR, run_job
from rstyle.penalized.solver.records import Floats, Indices, Status
from rstyle.penalized.solver.state import GAUSSIAN, MULTINOMIAL, Columns, Gram, Model, Observations
from rstyle.penalized.solver.update_kernels import move, move_group

_MAXIT, _PMAX = int(Status.MAXIT), int(Status.PMAX)
_VISIT_WORK = 50  # what a move costs beside reading its column, in values read


@inner
def cycle(
    x: Columns | None, data: Observations, model: Model, gram: Gram, group: Floats | None, k: int, on_gram: bool
) -> int:
    """Sweep the strong set, then the active set until it settles, and so on until the strong set does.

    Returns the number of columns visited.
    """
    tally, settings = model.tally, model.settings
    full, visits = not tally.active_first, 0
    tally.active_first = False
    naive = settings.screened and model.loss == GAUSSIAN  # for which R checks maxit before every full sweep
    length = float(tally.slots)
    if x is not None:
        length = length if on_gram else len(x.values) / len(x.centre)
    while True:
        order = model.strong[: tally.strong] if full else model.active[: tally.active]
        tally.largest = 0.0
        if x is None or not model.by_rows or on_gram:
            _gram_sweep(model, gram, group, k, order)
        else:
            _row_sweep(x, data, model, gram, group, k, order, visits == 0 and not settings.fixed_curvature)
        visits += len(order)
        tally.passes += len(model.beta) if group is not None and model.loss == MULTINOMIAL else 1
        full_before, full = full, tally.largest < tally.tolerance
        if tally.active > settings.pmax:
            tally.status = _PMAX
        elif tally.passes > tally.pass_limit and (not full or (naive and not full_before)):
            tally.status = _MAXIT
        if is_interrupted(model, len(order) * len(model.beta) * (length + _VISIT_WORK)):
            return visits
        if tally.status or (full and full_before):
            return visits
        tally.warm = True


@inlined
def _gram_sweep(model: Model, gram: Gram, group: Floats | None, k: int, order: Indices) -> None:
    slots = model.tally.slots
    if group is None:
        _batched_sweep(model, gram, k, order)
        if model.settings.intercept:
            _spread(gram, k, 0, _move_intercept(model, k, gram.gradient[k, 0], gram.matrix[0, 0]), slots)
    else:
        for j in order:
            s = gram.slot[j]
            for c in range(len(group)):
                group[c] = gram.scale[s] * gram.gradient[c, s]
            move_group(model, j, group)
            for c in range(len(group)):
                _spread(gram, c, s, group[c], slots)


@inlined
def _batched_sweep(model: Model, gram: Gram, k: int, order: Indices) -> None:
    """Four moves to a pass over the gradients. Until then, each column allows for those that wait."""
    gradient, matrix = gram.gradient[k], gram.matrix
    waiting, steps, count = (0, 0, 0, 0), (0.0, 0.0, 0.0, 0.0), 0
    for j in order:
        s = gram.slot[j]
        earlier = steps[1] * matrix[waiting[1], s] + steps[2] * matrix[waiting[2], s]
        change = move(model, k, j, gram.scale[s] * (gradient[s] - earlier - steps[0] * matrix[waiting[0], s]))
        if change != 0:
            waiting, steps, count = (
                (s, waiting[0], waiting[1], waiting[2]),
                (change * gram.scale[s], steps[0], steps[1], steps[2]),
                count + 1,
            )
            if count % 4 == 0:
                _spread_four(matrix, waiting, steps, gradient, model.tally.slots)
                steps = (0.0, 0.0, 0.0, 0.0)
    if count % 4:
        _spread_four(matrix, waiting, steps, gradient, model.tally.slots)


@inlined
def _spread_four(matrix: Floats, rows: tuple[int, ...], steps: tuple[float, ...], gradient: Floats, slots: int) -> None:
    a, b, c, d = matrix[rows[0]], matrix[rows[1]], matrix[rows[2]], matrix[rows[3]]
    for t in range(slots):
        gradient[t] -= steps[0] * a[t] + steps[1] * b[t] + steps[2] * c[t] + steps[3] * d[t]


@inlined
def _spread(gram: Gram, k: int, s: int, change: float, slots: int) -> None:
    if change != 0:
        step, gradient, products = change * gram.scale[s], gram.gradient[k], gram.matrix[s]
        for t in range(slots):
            gradient[t] -= step * products[t]


@inlined
def _move_intercept(model: Model, k: int, gradient: float, curvature: float) -> float:
    change = gradient / curvature
    model.intercept[k] += change
    model.tally.largest = max(model.tally.largest, gradient * change)
    return change


@inner
def _row_sweep(
    x: Columns,
    data: Observations,
    model: Model,
    gram: Gram,
    group: Floats | None,
    k: int,
    order: Indices,
    measuring: bool,
) -> None:
    if group is not None:
        for j in order:
            for c in range(len(group)):
                group[c] = _gradient(x, data, model, c, j)
            move_group(model, j, group)
            for c in range(len(group)):
                _take_off(x, data, c, j, group[c])
    elif x.sparse:
        for position in range(len(order)):
            j = order[position]
            gradient = _gradient(x, data, model, k, j)
            fetch_next(x, order, position)
            _take_off(x, data, k, j, move(model, k, j, gradient))
        if model.settings.intercept:
            data.shift[k] -= _move_intercept(model, k, data.total[k], model.tally.working_total)
            data.total[k] = 0.0
    else:
        _paired_sweep(x, data, model, gram, k, order, measuring)


@inlined
def _gradient(x: Columns, data: Observations, model: Model, k: int, j: int) -> float:
    stored_total = data.total[k] - data.shift[k] * model.tally.working_total
    return dot(x, j, data.residual[k], stored_total) + data.shift[k] * x.sums[j]


@inlined
def _take_off(x: Columns, data: Observations, k: int, j: int, change: float) -> None:
    if change != 0:
        data.shift[k] += add_weighted(x, j, -change, data.working, data.residual[k])
        data.total[k] -= change * x.sums[j]


@inner
def _paired_sweep(
    x: Columns, data: Observations, model: Model, gram: Gram, k: int, order: Indices, measuring: bool
) -> None:
    """Two dense columns to a pass over the rows: their product tells how the first's move alters the second's pull.

    The first sweep under new weights is also `measuring` the curvatures.
    """
    working, residual, n = data.working, data.residual[k], len(data.working)
    measuring = measuring and model.loss != GAUSSIAN  # whose weights never change
    moved, changes = (0, 0), (0.0, 0.0)
    for position in range(0, len(order), 2):
        first, second = order[position], order[min(position + 1, len(order) - 1)]
        backward = position % 4 > 0
        if model.shared and 2 * n >= LEAST_SHARED_WORK:
            job, one, other = data.job, data.halves[0], data.halves[1]
            job.k, job.next_a, job.next_b, job.backward, job.measuring = k, first, second, backward, measuring
            (job.moved_a, job.moved_b), (job.change_a, job.change_b) = moved, changes
            run_job(x, data, model, gram, PAIR, 2.0 * n)
            sums = one[0] + other[0], one[1] + other[1], one[2] + other[2], one[3] + other[3], one[4] + other[4]
        else:
            sums = advance_pair(x, moved, changes, (first, second), working, residual, 0, n, backward, measuring)
        if measuring:
            model.curvature[first], model.curvature[second] = sums[2], sums[3]
        change = move(model, k, first, sums[0])
        moved = first, second
        changes = change, (move(model, k, second, sums[1] - change * sums[4]) if second != first else 0.0)
    total = finish_pair(x, moved, changes, working, residual)
    if model.settings.intercept:
        change = _move_intercept(model, k, total, model.tally.working_total)
        for i in range(len(residual)):
            residual[i] -= change * working[i]

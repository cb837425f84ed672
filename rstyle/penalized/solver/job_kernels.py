"""The passes over a dense x that take most of a large fit's time, each as a job in two halves for two cores.

The fit offers one half to a helper thread, does the other, and takes the offer back if nobody has come. So it never
waits for a helper that the system has not started, and the numbers are the same whoever does the work.
"""

from rstyle.penalized.solver.column_kernels import add_columns, advance_pair, dots, measure_columns, pair_products
from rstyle.penalized.solver.compilation import inlined, inner
from rstyle.penalized.solver.state import DISMISSED, IDLE, OFFERED, TAKEN, Columns, Gram, Model, Observations
from rstyle.runtime.intrinsics import compare_and_swap, read_after_pause

PAIR, DOTS, MEASURES, CHANGES, PRODUCTS = range(5)
BLOCK_ROWS = 512
LEAST_SHARED_WORK = 12_000  # values read, in about ten times as long as a message between cores takes
_PATIENCE = 1 << 15  # pauses, in about a millisecond
_MOST_STALLS = 4
_LINE_VALUES = 8


@inner
def run_job(x: Columns, data: Observations, model: Model, gram: Gram, kind: int, work: float) -> None:
    """Do the job that `data.job` describes, which reads so many values."""
    job = data.job
    job.kind = kind
    if model.shared and work >= LEAST_SHARED_WORK and job.helped:
        compare_and_swap(data.signal, IDLE, OFFERED)
        _do_half(x, data, model, gram, 0)
        if compare_and_swap(data.signal, OFFERED, IDLE):
            _do_half(x, data, model, gram, 1)
        pauses = 0
        while read_after_pause(data.signal) == TAKEN:
            pauses += 1
        # On a busy machine the helper loses its core in the middle of a job, and then costs more than it gives.
        job.stalls += pauses > _PATIENCE + work
        job.helped = job.stalls < _MOST_STALLS
    else:
        for half in range(2):
            _do_half(x, data, model, gram, half ^ job.backward)


@inner
def assist(x: Columns, data: Observations, model: Model, gram: Gram) -> None:
    """Take the halves that are offered, until none has been for a while."""
    pauses = 0
    while pauses < _PATIENCE:
        signal = read_after_pause(data.signal)
        pauses = _PATIENCE if signal == DISMISSED else pauses + 1
        if signal == OFFERED and compare_and_swap(data.signal, OFFERED, TAKEN):
            _do_half(x, data, model, gram, 1)
            compare_and_swap(data.signal, TAKEN, IDLE)
            pauses = 0


@inner
def _do_half(x: Columns, data: Observations, model: Model, gram: Gram, half: int) -> None:
    """Jobs on some columns find them in `model.suspects`, and a number for each in `data.gradients`."""
    job, columns = data.job, model.suspects[: data.job.count]
    first, end = _half_of(len(columns) if job.kind == DOTS or job.kind == MEASURES else len(data.working), half)
    if job.kind == DOTS:
        dots(x, columns[first:end], data.residual[job.k], data.total[job.k], data.gradients[first:end])
    elif job.kind == MEASURES:
        measure_columns(x, columns[first:end], data.working, model.tally.working_total, data.gradients[first:end])
    elif job.kind == CHANGES:
        if not x.sparse:
            add_columns(x, columns, data.gradients, data.eta[job.k], first, end)
    elif job.kind == PRODUCTS:
        if not x.sparse:
            _add_products(x, data, gram, half)
    elif model.shared:
        moved, changes, pair = (job.moved_a, job.moved_b), (job.change_a, job.change_b), (job.next_a, job.next_b)
        residual, found = data.residual[job.k], data.halves[half]
        sums = advance_pair(x, moved, changes, pair, data.working, residual, first, end, job.backward, job.measuring)
        found[0], found[1], found[2], found[3], found[4] = sums


@inlined
def _half_of(count: int, half: int) -> tuple[int, int]:
    middle = count // (2 * _LINE_VALUES) * _LINE_VALUES
    return half * middle, count if half else middle


@inlined
def _add_products(x: Columns, data: Observations, gram: Gram, half: int) -> None:
    """Add a block of rows to every other two rows of the Gram matrix's lower triangle, by 2 × 2 tiles."""
    job, matrix, column = data.job, gram.matrix, gram.column
    start, end = job.start, job.end_slot
    weights = data.working[start : start + BLOCK_ROWS]
    for s in range(job.first_slot + 2 * half, end, 4):
        below = min(s + 1, end - 1)
        for t in range(1, below + 1, 2):
            beside = min(t + 1, end - 1)
            tile = pair_products(x, (column[s], column[below]), (column[t], column[beside]), weights, start)
            # At an odd edge two corners of the tile are one cell, so all are read before any is written.
            top = matrix[s, t] + tile[0], matrix[s, beside] + tile[1]
            bottom = matrix[below, t] + tile[2], matrix[below, beside] + tile[3]
            matrix[s, t], matrix[s, beside] = top
            matrix[below, t], matrix[below, beside] = bottom


@inner
def run_on_columns(x: Columns, data: Observations, model: Model, gram: Gram, kind: int, k: int, count: int) -> None:
    """Run a job on the first `count` suspects, for class k."""
    data.job.k, data.job.count = k, count
    run_job(x, data, model, gram, kind, float(count * len(data.working)))

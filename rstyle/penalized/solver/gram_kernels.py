"""The weighted Gram matrix of the strong set: whether it pays, and building it."""

from rstyle.penalized.solver.column_kernels import add_weighted, dot, stored_rows
from rstyle.penalized.solver.compilation import entry, inner
from rstyle.penalized.solver.interrupt_kernels import is_interrupted
from rstyle.penalized.solver.job_kernels import BLOCK_ROWS, PRODUCTS, run_job
from rstyle.penalized.solver.records import Floats, Indices
from rstyle.penalized.solver.state import Columns, Gram, Model, Observations, SparseRows

# Rough costs in nanoseconds. They choose between two routes to the same numbers.
_DENSE_VISIT, _SPARSE_VISIT, _DENSE_PRODUCT, _SPARSE_PRODUCT = 0.3, 1.2, 0.07, 0.6  # for each stored value
_CALL, _GRAM_ENTRY = 10.0, 0.15
_REUSES = 10  # of products under weights that never change


@inner
def gram_pays(x: Columns, model: Model, gram: Gram, visits: float, fixed_weights: bool) -> bool:
    """Whether a Newton step that visits so many columns is quicker on a Gram matrix than on the rows."""
    tally = model.tally
    size = tally.strong + 1
    if size > len(gram.matrix):
        return False
    length = len(x.values) / len(x.centre)
    visit = _CALL + length * (_SPARSE_VISIT if x.sparse else _DENSE_VISIT)
    product = _CALL / 4 + length * (_SPARSE_PRODUCT if x.sparse else _DENSE_PRODUCT)
    products = (size**2 - tally.known**2) / 2 / (_REUSES if fixed_weights else 1)
    return products * product + size * visit < visits * (visit - size * _GRAM_ENTRY)


@inner
def extend_gram(x: Columns, data: Observations, model: Model, gram: Gram) -> None:
    """Give each strong column a slot, and fill in the products not yet known. `x.sums` must be up to date."""
    tally, matrix = model.tally, gram.matrix
    for j in model.strong[: tally.strong]:
        if gram.slot[j] == 0:
            gram.slot[j], gram.column[tally.slots] = tally.slots, j
            tally.slots += 1
    first = max(tally.known, 1)
    if x.sparse:
        _sparse_products(x, data, model, gram, first, tally.slots)
    else:
        _dense_products(x, data, model, gram, first, tally.slots)
    matrix[0, 0] = tally.working_total
    for s in range(first, tally.slots):
        matrix[s, 0] = x.sums[gram.column[s]]
        for t in range(s):
            matrix[t, s] = matrix[s, t]
    tally.known = tally.slots


@inner
def _dense_products(x: Columns, data: Observations, model: Model, gram: Gram, first: int, end: int) -> None:
    """Overwrite rows `first` to `end` of the lower triangle, from blocks of rows that stay in cache."""
    for s in range(first, end):
        for t in range(end):
            gram.matrix[s, t] = 0.0
    job, work = data.job, BLOCK_ROWS * (end - first) * end / 8
    job.first_slot, job.end_slot = first, end
    for start in range(0, len(data.working), BLOCK_ROWS):
        if first == end or is_interrupted(model, work):
            return
        job.start = start
        run_job(x, data, model, gram, PRODUCTS, work)


@inner
def _sparse_products(x: Columns, data: Observations, model: Model, gram: Gram, first: int, end: int) -> None:
    """The same for sparse columns, each spread out in turn."""
    for s in range(first, end):
        if is_interrupted(model, s * len(x.values) / len(x.centre)):
            return
        j = gram.column[s]
        shift, total = add_weighted(x, j, 1.0, data.working, data.scratch), 0.0
        for i in stored_rows(x, j):
            total += data.scratch[i]
        for t in range(1, s + 1):
            gram.matrix[s, t] = dot(x, gram.column[t], data.scratch, total) + shift * x.sums[gram.column[t]]
        for i in stored_rows(x, j):
            data.scratch[i] = 0.0


@entry
def add_row_products(x: SparseRows, chosen: Indices, factors: Floats, products: Floats, sums: Floats) -> None:
    """Fill two arrays of zeros: `products` with x'Wx over the chosen rows, and `sums` with x' times `factors`.

    The first column of `factors` holds the weights.
    """
    for position in range(len(chosen)):
        start, end, factor = x.starts[chosen[position]], x.starts[chosen[position] + 1], factors[position]
        for at in range(start, end):
            row, weighted = products[x.columns[at]], factor[0] * x.values[at]
            for before in range(start, at + 1):
                row[x.columns[before]] += weighted * x.values[before]
            for k in range(len(factor)):
                sums[x.columns[at], k] += factor[k] * x.values[at]
    for s in range(len(sums)):
        for t in range(s):
            products[t, s] = products[s, t]

"""The weighted Gram matrix of the strong set: whether it pays, and building it."""

from rstyle.penalized.solver.column_kernels import add_weighted, dot, pair_products, stored_rows
from rstyle.penalized.solver.compilation import inner
from rstyle.penalized.solver.interrupt_kernels import is_interrupted
from rstyle.penalized.solver.state import Columns, Gram, Model, Observations

_BLOCK_ROWS = 512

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
    """Overwrite rows `first` to `end` of the lower triangle, by 2 × 2 tiles on blocks of rows that stay in cache."""
    matrix, column = gram.matrix, gram.column
    for s in range(first, end):
        for t in range(end):
            matrix[s, t] = 0.0
    for start in range(0, len(data.working), _BLOCK_ROWS):
        if is_interrupted(model, _BLOCK_ROWS * (end - first) * end / 8):
            return
        weights = data.working[start : start + _BLOCK_ROWS]
        for s in range(first, end, 2):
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

"""Arithmetic on the standardised columns of a dense or sparse x.

The dense loops take several columns at a time, because moving the n-vectors through the cache costs more than the
multiplications do.
"""

from rstyle.penalized.solver.compilation import entry, inlined, inner
from rstyle.penalized.solver.records import Floats, Indices
from rstyle.penalized.solver.state import Columns
from rstyle.runtime.intrinsics import prefetch

_AHEAD_VALUES, _LINE_VALUES = 256, 8
_PAIR_ROWS = 4096  # of six vectors, a fraction of the second-level cache


@entry
def describe_columns(x: Columns, weights: Floats, weighted_rows: int, variance: Floats) -> None:
    """Overwrite `x.centre`, `x.implicit` and `variance`, which is exactly zero for a constant column."""
    first = 0
    while weights[first] == 0:
        first += 1
    for j in range(len(variance)):
        values, drift, squares = stored(x, j), 0.0, 0.0
        if not x.sparse:
            pivot = values[first]
            for i in range(len(values)):
                drift += weights[i] * (values[i] - pivot)
            mean = pivot + drift
            for i in range(len(values)):
                squares += weights[i] * (values[i] - mean) ** 2
            x.centre[j], variance[j] = mean, squares
            continue
        rows, present, covered, pivot = stored_rows(x, j), 0, 0.0, 0.0
        for i in range(len(values)):
            if weights[rows[i]] > 0:
                pivot = values[i] if present == 0 else pivot
                present += 1
                covered += weights[rows[i]]
                drift += weights[rows[i]] * (values[i] - pivot)
        full = present == weighted_rows
        mean = drift + (pivot if full else pivot * covered)
        for i in range(len(values)):
            squares += weights[rows[i]] * (values[i] - mean) ** 2
        if full:
            x.centre[j], variance[j] = mean, squares
        else:
            x.implicit[j], variance[j] = mean, squares + max(1 - covered, 0.0) * mean * mean


@inlined
def stored(x: Columns, j: int) -> Floats:
    return x.values[x.starts[j] : x.starts[j + 1]]


@inlined
def stored_rows(x: Columns, j: int) -> Indices:
    return x.rows[x.starts[j] : x.starts[j + 1]]  # type: ignore[return-value]


@inlined
def fetch_next(x: Columns, columns: Indices, position: int) -> None:
    """Start loading the sparse column after a position: it is too short for the processor to see the pattern."""
    if x.sparse and position + 1 < len(columns):
        start, end = x.starts[columns[position + 1]], x.starts[columns[position + 1] + 1]
        for at in range(start, min(end, start + _AHEAD_VALUES), _LINE_VALUES):
            prefetch(x.values, at)
            prefetch(x.rows, at)


@inner
def total_of(vector: Floats) -> float:
    total = 0.0
    for i in range(len(vector)):
        total += vector[i]
    return total


@inlined
def dot(x: Columns, j: int, vector: Floats, total: float) -> float:
    """The product of a column and a vector that sums to `total`."""
    values, centre, product = stored(x, j), x.centre[j], 0.0
    if x.sparse:
        rows = stored_rows(x, j)
        for i in range(len(values)):
            product += (values[i] - centre) * vector[rows[i]]
    else:
        for i in range(len(values)):
            product += (values[i] - centre) * vector[i]
    return x.multiplier[j] * (product - x.implicit[j] * total)


@inner
def dots(x: Columns, columns: Indices, vector: Floats, total: float, products: Floats) -> None:
    """Overwrite `products` with those of the given columns and a vector that sums to `total`."""
    if x.sparse:
        for at in range(len(columns)):
            fetch_next(x, columns, at)
            products[at] = dot(x, columns[at], vector, total)
        return
    last = len(columns) - 1
    for at in range(0, len(columns), 4):
        # Past the end, the last column is taken again.
        second, third, fourth = min(at + 1, last), min(at + 2, last), min(at + 3, last)
        js = columns[at], columns[second], columns[third], columns[fourth]
        a, b, c, d = stored(x, js[0]), stored(x, js[1]), stored(x, js[2]), stored(x, js[3])
        centre_a, centre_b, centre_c, centre_d = x.centre[js[0]], x.centre[js[1]], x.centre[js[2]], x.centre[js[3]]
        va = vb = vc = vd = 0.0
        for i in range(len(vector)):
            va += vector[i] * (a[i] - centre_a)
            vb += vector[i] * (b[i] - centre_b)
            vc += vector[i] * (c[i] - centre_c)
            vd += vector[i] * (d[i] - centre_d)
        products[at], products[second] = va * x.multiplier[js[0]], vb * x.multiplier[js[1]]
        products[third], products[fourth] = vc * x.multiplier[js[2]], vd * x.multiplier[js[3]]


@inlined
def add_weighted(x: Columns, j: int, amount: float, weights: Floats, vector: Floats) -> float:
    """Add `amount` times a weighted column to `vector`, but for the multiple of `weights` that is returned."""
    values, centre, step = stored(x, j), x.centre[j], amount * x.multiplier[j]
    if x.sparse:
        rows = stored_rows(x, j)
        for i in range(len(values)):
            vector[rows[i]] += step * (values[i] - centre) * weights[rows[i]]
    else:
        for i in range(len(values)):
            vector[i] += step * (values[i] - centre) * weights[i]
    return -step * x.implicit[j]


@inlined
def _measure(x: Columns, j: int, weights: Floats, total: float) -> float:
    """Overwrite a column's entry in `x.sums`, and return its sum of squares, under weights that sum to `total`."""
    values, centre, implicit = stored(x, j), x.centre[j], x.implicit[j]
    first, second = 0.0, 0.0
    if x.sparse:
        rows = stored_rows(x, j)
        for i in range(len(values)):
            weighted = weights[rows[i]] * (values[i] - centre)
            first += weighted
            second += weighted * (values[i] - centre)
    else:
        for i in range(len(values)):
            weighted = weights[i] * (values[i] - centre)
            first += weighted
            second += weighted * (values[i] - centre)
    x.sums[j] = x.multiplier[j] * (first - implicit * total)
    return x.multiplier[j] ** 2 * (second - implicit * (2 * first - implicit * total))


@inlined
def advance_pair(
    x: Columns,
    moved: tuple[int, int],
    changes: tuple[float, float],
    pair: tuple[int, int],
    working: Floats,
    residual: Floats,
    first: int,
    end: int,
    backward: bool,
    measuring: bool,
) -> tuple[float, float, float, float, float]:
    """Take the changes in two dense columns off the residual, and read two more, in rows `first` to `end`.

    Returns the gradients of `pair`, their curvatures if `measuring`, and their product under the working weights.
    Passes that take the blocks of rows forward and `backward` in turn each begin with what is still in the cache.
    """
    # A column that has not moved need not be fetched: one that is read anyway stands in for it.
    js = moved[0] if changes[0] else pair[0], moved[1] if changes[1] else pair[1], pair[0], pair[1]
    centre_a, centre_b, centre_c, centre_d = x.centre[js[0]], x.centre[js[1]], x.centre[js[2]], x.centre[js[3]]
    step_a, step_b = changes[0] * x.multiplier[js[0]], changes[1] * x.multiplier[js[1]]
    rc = rd = cc = dd = cd = 0.0
    a, b, c, d = stored(x, js[0]), stored(x, js[1]), stored(x, js[2]), stored(x, js[3])
    last = (end - first - 1) // _PAIR_ROWS
    for block in range(last + 1):
        start = first + (last - block if backward else block) * _PAIR_ROWS
        for i in range(start, min(start + _PAIR_ROWS, end)):
            weight, u, v = working[i], c[i] - centre_c, d[i] - centre_d
            left = residual[i] - weight * (step_a * (a[i] - centre_a) + step_b * (b[i] - centre_b))
            residual[i] = left
            rc += left * u
            rd += left * v
            cd += weight * u * v
            if measuring:
                cc += weight * u * u
                dd += weight * v * v
    scale_c, scale_d = x.multiplier[pair[0]], x.multiplier[pair[1]]
    return rc * scale_c, rd * scale_d, cc * scale_c**2, dd * scale_d**2, cd * scale_c * scale_d


@inlined
def finish_pair(x: Columns, moved: tuple[int, int], changes: tuple[float, float], working: Floats, r: Floats) -> float:
    """Take the changes in two dense columns off the residual `r`, and return its sum."""
    a, b, centre_a, centre_b = stored(x, moved[0]), stored(x, moved[1]), x.centre[moved[0]], x.centre[moved[1]]
    step_a, step_b, total = changes[0] * x.multiplier[moved[0]], changes[1] * x.multiplier[moved[1]], 0.0
    for i in range(len(r)):
        residual = r[i] - working[i] * (step_a * (a[i] - centre_a) + step_b * (b[i] - centre_b))
        r[i] = residual
        total += residual
    return total


@inlined
def pair_products(
    x: Columns, left: tuple[int, int], right: tuple[int, int], weights: Floats, start: int
) -> tuple[float, float, float, float]:
    """The four products of two dense columns with two others, in the rows from `start` that `weights` covers."""
    a, b = stored(x, left[0])[start:], stored(x, left[1])[start:]
    c, d = stored(x, right[0])[start:], stored(x, right[1])[start:]
    centre_a, centre_b, centre_c, centre_d = (
        x.centre[left[0]],
        x.centre[left[1]],
        x.centre[right[0]],
        x.centre[right[1]],
    )
    ac = ad = bc = bd = 0.0
    for i in range(len(weights)):
        s, t = weights[i] * (a[i] - centre_a), weights[i] * (b[i] - centre_b)
        u, v = c[i] - centre_c, d[i] - centre_d
        ac += s * u
        ad += s * v
        bc += t * u
        bd += t * v
    scale_a, scale_b = x.multiplier[left[0]], x.multiplier[left[1]]
    scale_c, scale_d = x.multiplier[right[0]], x.multiplier[right[1]]
    return ac * scale_a * scale_c, ad * scale_a * scale_d, bc * scale_b * scale_c, bd * scale_b * scale_d


@inner
def measure_columns(x: Columns, columns: Indices, weights: Floats, total: float, squares: Floats) -> None:
    for position in range(len(columns)):
        fetch_next(x, columns, position)
        squares[position] = _measure(x, columns[position], weights, total)


@inlined
def add_columns(x: Columns, columns: Indices, steps: Floats, eta: Floats, first: int, end: int) -> None:
    """Add multiples of dense columns, centred but not scaled, to rows `first` to `end` of `eta`."""
    last = len(columns) - 1
    for at in range(0, len(columns), 4):
        js = columns[at], columns[min(at + 1, last)], columns[min(at + 2, last)], columns[min(at + 3, last)]
        a, b, c, d = stored(x, js[0]), stored(x, js[1]), stored(x, js[2]), stored(x, js[3])
        centre_a, centre_b, centre_c, centre_d = x.centre[js[0]], x.centre[js[1]], x.centre[js[2]], x.centre[js[3]]
        step_a, step_b = steps[at], steps[at + 1] if at + 1 <= last else 0.0
        step_c, step_d = steps[at + 2] if at + 2 <= last else 0.0, steps[at + 3] if at + 3 <= last else 0.0
        for i in range(first, end):
            gain = step_a * (a[i] - centre_a) + step_b * (b[i] - centre_b)
            eta[i] += gain + step_c * (c[i] - centre_c) + step_d * (d[i] - centre_d)


@inlined
def add_sparse_column(x: Columns, j: int, step: float, eta: Floats) -> float:
    """The same for one sparse column, but for the constant that is returned."""
    values, rows, centre = stored(x, j), stored_rows(x, j), x.centre[j]
    for i in range(len(values)):
        eta[rows[i]] += step * (values[i] - centre)
    return -step * x.implicit[j]

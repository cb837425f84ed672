"""Two depth-first branch-and-bound searches for the best subsets of every size.

Both walk the same binary tree. A node at depth d has d columns fixed in, some fixed out and the rest free; it takes
one free column in (a new node, one deeper) and then leaves it out (the same node, one column shorter). A size dies at a
node once a lower bound on its RSS reaches the size's cutoff. Each call does ``steps`` steps and returns the depth to
resume from, or -1 at the end; all other state lives in the caller's arrays.

``board`` is (cutoff, rss, members, chosen): for each size the RSS to beat, the RSS of the subsets kept so far and
their columns; and the columns fixed in along the current path.
"""

import math

import numpy as np

from rstyle.runtime.deferred import deferred

Board = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]

# The columns of ``nodes``: how many columns are free, the live sizes, where the node's matrix is stored, and whether
# its pairs have been screened.
FREE, LARGEST, SLOT, SMALLEST, SCREENED = range(5)
# The columns of ``sums``: the RSS of the fixed columns, that of the fixed and free ones, and the dual's threshold.
FIXED_RSS, FULL_RSS, THRESHOLD = range(3)

# A gain within rounding is none. Otherwise every superset of a perfect fit would have to be visited.
LEAST_RELATIVE_GAIN, LEAST_GAIN = 1e-14, 1e-28

_FEWEST_FOR_DUAL = 12
_DUAL_PASSES = 4
_THRESHOLD_STEP = 1.25
# On ill-conditioned columns the dual bound seldom cuts. A cut earns credit and a miss spends one; without credit the
# bound is only tried now and then.
_CREDIT_PER_CUT, _MOST_CREDIT, _RETRY_EVERY = 8, 1000, 61

# No kernel here allocates, and without reference counting they compile and run faster.
_callee = deferred(from_python=False, allocates=False)
_entry = deferred(allocates=False)


@_callee
def _offer(board: Board, size: int, value: float) -> None:
    """Keep the first ``size`` chosen columns in place of the worst subset of their size, which tops a heap."""
    cutoff, rss, members, chosen = board
    place, child = 0, 1
    while child < rss.shape[1]:
        if child + 1 < rss.shape[1] and rss[size, child + 1] > rss[size, child]:
            child += 1
        if rss[size, child] <= value:
            break
        rss[size, place] = rss[size, child]
        for i in range(size):
            members[size, place, i] = members[size, child, i]
        place, child = child, 2 * child + 1
    rss[size, place] = value
    for i in range(size):
        members[size, place, i] = chosen[i]
    cutoff[size] = rss[size, 0] * (1 - LEAST_RELATIVE_GAIN) - LEAST_GAIN


# The search on triangular factors: accurate at any conditioning. A factor holds the free columns and, last, the
# response. A column that depends on those before it has a row of zeros.


@_callee
def _drop_column(factors: np.ndarray, source: int, target: int, column: int, tolerance: float) -> None:
    """Write to factor ``target`` the block of ``source`` after ``column``, with that column's row rotated into it."""
    width = factors.shape[1]
    for k in range(column + 1, width):
        factors[target, column, k] = factors[source, column, k]
    for j in range(column + 1, width):
        pivot, entry = factors[source, j, j], factors[target, column, j]
        cosine, sine = 1.0, 0.0
        if pivot != 0 or abs(entry) > (tolerance if j < width - 1 else 0.0):
            length = math.sqrt(pivot * pivot + entry * entry)
            cosine, sine = pivot / length, entry / length
        for k in range(np.uint64(j), np.uint64(width)):
            above, below = factors[source, j, k], factors[target, column, k]
            factors[target, j, k] = cosine * above + sine * below
            factors[target, column, k] = cosine * below - sine * above


@_callee
def _offer_singles(factors: np.ndarray, slot: int, first: int, depth: int, tolerance: float, board: Board) -> None:
    """Offer the fixed columns with each one of the free columns."""
    cutoff, chosen = board[0], board[3]
    last = factors.shape[1] - 1
    total = 0.0
    for i in range(first, last + 1):
        total += factors[slot, i, last] * factors[slot, i, last]
    for j in range(first, last):
        square, product = 0.0, 0.0
        for i in range(np.uint64(first), np.uint64(j + 1)):
            square += factors[slot, i, j] * factors[slot, i, j]
            product += factors[slot, i, j] * factors[slot, i, last]
        # The difference cancels in a close fit, so it only screens.
        if square > tolerance * tolerance and total * (1 - 1e-12) - product * product / square < cutoff[depth + 1]:
            rss = 0.0
            for i in range(first, last + 1):
                residual = factors[slot, i, last] - (product / square * factors[slot, i, j] if i <= j else 0.0)
                rss += residual * residual
            if rss < cutoff[depth + 1]:
                chosen[depth] = j
                _offer(board, depth + 1, rss)


@_callee
def _pair_may_win(factors: np.ndarray, slot: int, first: int, cutoff: float, scratch: np.ndarray) -> bool:
    """Whether adding two free columns might beat the cutoff. Overwrites ``scratch``.

    Cross-products answer this far sooner than rotations. The test has no division, so one margin covers its rounding;
    nearly collinear pairs always pass.
    """
    last = factors.shape[1] - 1
    for i in range(last, first - 1, -1):
        for j in range(np.uint64(i), np.uint64(last + 1)):
            scratch[0, j] = 0.0
        for k in range(first, i + 1):
            entry = factors[slot, k, i]
            for j in range(np.uint64(i), np.uint64(last + 1)):
                scratch[0, j] += entry * factors[slot, k, j]
        square, product = scratch[0, i], scratch[0, last]
        scratch[1, i], scratch[2, i] = square, product
        total, hits = scratch[1, last], 0
        for j in range(np.uint64(i + 1), np.uint64(last)):
            cross, both, other = scratch[0, j], square * scratch[1, j], scratch[2, j]
            gain = product * (product * scratch[1, j] - 2 * other * cross) + other * other * square
            hits += gain + 1e-12 * total * both > (total - cutoff) * (both - cross * cross)
        if hits:
            return True
    return False


@_entry
def search_factors(
    factors: np.ndarray, scratch: np.ndarray, tolerance: float, nodes: np.ndarray, board: Board, depth: int, steps: int
) -> int:
    """Search by Givens rotations, branching on the columns in order and bounding by the RSS of all a node's columns.

    Taking a column in costs nothing: the child reads the trailing block of its parent's factor until it has to change
    it. A column within ``tolerance`` of the span of the fixed ones is never taken in.
    """
    cutoff, chosen = board[0], board[3]
    last = factors.shape[1] - 1
    for _ in range(steps):
        free, largest, slot = nodes[depth, FREE], nodes[depth, LARGEST], nodes[depth, SLOT]
        first = last - free
        if largest > depth + free:
            largest = depth + free
        while largest > depth and factors[slot, last, last] * factors[slot, last, last] >= cutoff[largest]:
            largest -= 1
        if largest == depth + 2 and not nodes[depth, SCREENED] and cutoff[largest] < np.inf:
            nodes[depth, SCREENED] = 1
            largest -= not _pair_may_win(factors, slot, first, cutoff[largest], scratch)
        if largest > depth + 1:
            nodes[depth, FREE], nodes[depth, LARGEST] = free - 1, largest
            if abs(factors[slot, first, first]) > tolerance:
                chosen[depth] = first
                depth += 1
                rss = 0.0
                for i in range(first + 1, last + 1):
                    rss += factors[slot, i, last] * factors[slot, i, last]
                if rss < cutoff[depth]:
                    _offer(board, depth, rss)
                nodes[depth, FREE], nodes[depth, LARGEST], nodes[depth, SLOT] = free - 1, largest, slot
                nodes[depth, SCREENED] = 0
                continue
        else:
            if largest > depth:
                _offer_singles(factors, slot, first, depth, tolerance, board)
            depth -= 1
            if depth < 0:
                break
        _drop_column(factors, nodes[depth, SLOT], depth, last - nodes[depth, FREE] - 1, tolerance)
        nodes[depth, SLOT] = depth
    return depth


# The search on Gram matrices: far faster, but it squares the condition number. A node has two views of its free
# columns, each a symmetric matrix with a vector in the array's last row: A and c, their products with each other and
# with the response once the fixed columns are projected out; and B and b, the inverse of A and the coefficients Bc.
# Taking a column in eliminates it from A and deletes it from B; leaving it out is the reverse.


@_callee
def _move_last(view: np.ndarray, column: int, last: int) -> None:
    """Exchange two columns of a view."""
    for k in range(last + 1):
        view[column, k], view[last, k] = view[last, k], view[column, k]
    for step in range(last + 2):
        k = step if step <= last else len(view) - 1
        view[k, column], view[k, last] = view[k, last], view[k, column]


@_callee
def _eliminate(source: np.ndarray, target: np.ndarray, last: int) -> None:
    """Write to ``target`` the view ``source`` with its last column eliminated."""
    scale = 1 / source[last, last]
    for step in range(last + 1):
        i = step if step < last else len(source) - 1
        multiple = source[i, last] * scale
        for k in range(last):
            target[i, k] = source[i, k] - multiple * source[last, k]


@_callee
def _offer_pairs(
    view: np.ndarray,
    labels: np.ndarray,
    depth: int,
    free: int,
    rss: float,
    size: int,
    diagonal: np.ndarray,
    board: Board,
) -> None:
    """Offer the fixed columns with each pair of free ones (from A), or with all but each pair (from B)."""
    cutoff, chosen = board[0], board[3]
    adding = size == depth + 2
    sign = -1.0 if adding else 1.0
    vector = len(view) - 1
    for i in range(free):
        diagonal[i] = view[i, i]
    for i in range(1, free):
        multiple = view[vector, i] / diagonal[i]
        single = rss + sign * multiple * view[vector, i]
        # A first pass without division or branches vectorises, and nearly always finds nothing.
        scale, room, hits = 1 / diagonal[i], cutoff[size] - single, 0
        for j in range(i):
            product = view[vector, j] - multiple * view[i, j]
            hits += sign * product * product < room * (diagonal[j] - scale * view[i, j] * view[i, j])
        for j in range(i if hits else 0):
            product = view[vector, j] - multiple * view[i, j]
            value = single + sign * product * product / (diagonal[j] - scale * view[i, j] * view[i, j])
            if value < cutoff[size]:
                place = depth
                for k in range(free):
                    if ((k == i) | (k == j)) == adding:
                        chosen[place] = labels[depth, k]
                        place += 1
                _offer(board, size, value)


@_callee
def _relax(view: np.ndarray, free: int, adding: int, x: np.ndarray, gradient: np.ndarray, threshold: float) -> float:
    """One pass of coordinate descent on the perspective relaxation of adding so many columns; gives the next threshold.

    Overwrites ``x`` and ``gradient`` (c - Ax). The penalty is the reverse Huber function, whose threshold is moved by a
    Newton step towards the value at which the columns' fractional memberships sum to ``adding``.
    """
    whole, slope, level = 0.0, 0.0, 0.0
    for j in range(free):
        curvature = view[j, j] - 1
        pull = gradient[j] + x[j] + curvature * x[j]
        size = abs(pull)
        if size <= threshold:
            new = 0.0
        elif size >= threshold * view[j, j]:
            new = pull / view[j, j]
            whole += 1
        else:
            scale = 1 / curvature
            new = math.copysign((size - threshold) * scale, pull)
            slope += size * scale
            level += scale
        change = new - x[j]
        if change != 0:
            x[j] = new
            for k in range(free):
                gradient[k] -= change * view[j, k]
    wanted = adding - whole + level
    if slope <= threshold / _THRESHOLD_STEP * wanted:
        return threshold / _THRESHOLD_STEP
    return _THRESHOLD_STEP * threshold if slope >= _THRESHOLD_STEP * threshold * wanted else slope / wanted


@_callee
def _dual_gains(
    view: np.ndarray, free: int, most: int, x: np.ndarray, gradient: np.ndarray, scores: np.ndarray, gains: np.ndarray
) -> None:
    """Set gains[r], for r up to ``most``, to a bound on how far r free columns can lower the RSS.

    The columns are scaled so that Q = A - I is positive definite. Then, for any x at all, a set lowers the RSS by at
    most x'Qx plus the sum over the set of the ``scores`` (c - Qx)^2. A poor x costs time, never correctness.
    """
    base = 0.0
    for j in range(free):
        pull = gradient[j] + x[j]
        scores[j] = pull * pull
        base += x[j] * (view[len(view) - 1, j] - pull)
    for r in range(most + 1):
        gains[r] = 0.0
    gains[0] = np.inf  # stops the insertion
    for j in range(free):
        place = j + 1 if j < most else most
        if scores[j] > gains[place]:
            while gains[place - 1] < scores[j]:
                gains[place] = gains[place - 1]
                place -= 1
            gains[place] = scores[j]
    gains[0] = base
    for r in range(most):
        gains[r + 1] += gains[r]


@_callee
def _branch_column(inverse: np.ndarray, free: int) -> tuple[int, float]:
    """The free column that costs most to leave out, and that cost."""
    column, cost = 0, -1.0
    for j in range(free):
        value = inverse[len(inverse) - 1, j] * inverse[len(inverse) - 1, j] / inverse[j, j]
        if value > cost:
            column, cost = j, value
    return column, cost


@_callee
def _split_duals(duals: np.ndarray, depth: int, gram: np.ndarray, column: int, last: int) -> None:
    """Carry x and its gradient over to both branches on ``column``, which has been moved last in ``gram``."""
    value, multiple = duals[depth, 0, column], duals[depth, 1, column] / gram[last, last]
    duals[depth, 0, column], duals[depth, 1, column] = duals[depth, 0, last], duals[depth, 1, last]
    for k in range(last):
        duals[depth + 1, 0, k] = duals[depth, 0, k]
        duals[depth + 1, 1, k] = duals[depth, 1, k] - multiple * gram[last, k]
        duals[depth, 1, k] += value * gram[last, k]


@_entry
def search_grams(
    grams: np.ndarray,
    inverses: np.ndarray,
    duals: np.ndarray,
    labels: np.ndarray,
    sums: np.ndarray,
    scratch: np.ndarray,
    nodes: np.ndarray,
    board: Board,
    depth: int,
    steps: int,
) -> int:
    """Search by rank-one updates, for sizes from 2 to two short of all the columns.

    A node's A is ``grams[depth]`` and its B is ``inverses[nodes[depth, SLOT]]``. ``duals`` holds its x and gradient,
    and ``labels`` the numbers of its free columns.
    """
    cutoff, chosen = board[0], board[3]
    scores, gains = scratch[0], scratch[1]
    credit = _CREDIT_PER_CUT * _RETRY_EVERY
    for step in range(steps):
        free, slot = nodes[depth, FREE], nodes[depth, SLOT]
        smallest, largest = nodes[depth, SMALLEST], nodes[depth, LARGEST]
        fixed_rss, full_rss = sums[depth, FIXED_RSS], sums[depth, FULL_RSS]
        gram, inverse = grams[depth], inverses[slot]
        while largest >= smallest and full_rss >= cutoff[largest]:
            largest -= 1
        if smallest <= largest and smallest == depth + 2:
            _offer_pairs(gram, labels, depth, free, fixed_rss, smallest, scores, board)
            smallest += 1
        if smallest <= largest and largest == depth + free - 2:
            _offer_pairs(inverse, labels, depth, free, full_rss, largest, scores, board)
            largest -= 1
        if smallest <= largest and free >= _FEWEST_FOR_DUAL and (credit > 0 or step % _RETRY_EVERY == 0):
            x, gradient, live = duals[depth, 0], duals[depth, 1], largest - smallest
            for _ in range(_DUAL_PASSES):
                sums[depth, THRESHOLD] = _relax(gram, free, largest - depth, x, gradient, sums[depth, THRESHOLD])
            _dual_gains(gram, free, largest - depth, x, gradient, scores, gains)
            while largest >= smallest and fixed_rss - gains[largest - depth] >= cutoff[largest]:
                largest -= 1
            while largest >= smallest and fixed_rss - gains[smallest - depth] >= cutoff[smallest]:
                smallest += 1
            if largest - smallest == live:
                credit -= credit > 0
            elif credit < _MOST_CREDIT:
                credit += _CREDIT_PER_CUT
        if smallest > largest:
            depth -= 1
            if depth < 0:
                break
            continue

        column, cost = _branch_column(inverse, free)
        last, child, spare = free - 1, depth + 1, nodes[depth + 1, SLOT]
        _move_last(gram, column, last)
        _move_last(inverse, column, last)
        _split_duals(duals, depth, gram, column, last)
        chosen[depth], labels[depth, column] = labels[depth, column], labels[depth, last]
        for k in range(last):
            labels[child, k] = labels[depth, k]
        # The child takes over this node's B, and this node gets the updated one in the child's storage.
        _eliminate(gram, grams[child], last)
        _eliminate(inverse, inverses[spare], last)
        product = gram[len(gram) - 1, last]
        sums[child, FIXED_RSS] = fixed_rss - product * product / gram[last, last]
        sums[child, FULL_RSS], sums[child, THRESHOLD] = full_rss, sums[depth, THRESHOLD]
        sums[depth, FULL_RSS] = full_rss + cost
        for level in range(depth, child + 1):
            nodes[level, FREE], nodes[level, SMALLEST], nodes[level, LARGEST] = last, smallest, largest
        nodes[depth, SLOT], nodes[child, SLOT] = spare, slot
        depth = child
    return depth

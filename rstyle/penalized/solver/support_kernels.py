"""A direct solve on the non-zero coefficients, for when they are so correlated that sweeps crawl."""

import math

from rstyle.penalized.solver.compilation import inner
from rstyle.penalized.solver.records import Floats, Indices
from rstyle.penalized.solver.state import Gram, Model, Secants

_JITTER = 1e-10  # of the diagonal, so that a singular problem gives a long step to the nearest zero or limit


@inner
def solve_support(model: Model, gram: Gram, secants: Secants) -> float:
    """Move toward the minimum with the present signs, as far as the first coefficient to reach zero or a limit.

    Returns the share of the way that was gone.
    """
    tally, beta, support, step = model.tally, model.beta[0], secants.support, secants.scratch[0]
    size = 0
    for s in range(0 if model.settings.intercept else 1, tally.slots):
        j = gram.column[s]
        if s == 0 or (beta[j] != 0 and model.lower[0, j] < beta[j] < model.upper[0, j]):
            factor = model.factor[j] if s else 0.0
            step[size] = gram.gradient[0, s] - factor * (math.copysign(tally.lasso, beta[j]) + tally.ridge * beta[j])
            support[size] = s
            for t in range(size):
                secants.triangle[size, t] = gram.matrix[s, support[t]]
            secants.triangle[size, size] = gram.matrix[s, s] * (1 + _JITTER) + factor * tally.ridge
            size += 1
    return _take_step(model, gram, support[:size], step) if _solve_in_place(secants.triangle, step[:size]) else 0.0


@inner
def _solve_in_place(triangle: Floats, vector: Floats) -> bool:
    """Overwrite a lower triangle with its Cholesky factor and `vector` with the solution; say whether there is one."""
    # Column by column, since the cells of one column need not wait for one another.
    for t in range(len(vector)):
        other, inverse = triangle[t], 0.0
        for s in range(t, len(vector)):
            row, rest = triangle[s], triangle[s, t]
            for u in range(t):
                rest -= row[u] * other[u]
            if s == t:
                if not rest > 0:
                    return False
                inverse = 1 / math.sqrt(rest)
            row[t] = rest * inverse
        rest = vector[t]
        for u in range(t):
            rest -= other[u] * vector[u]
        vector[t] = rest * inverse
    for s in range(len(vector) - 1, -1, -1):
        row, solved = triangle[s], vector[s] / triangle[s, s]
        vector[s] = solved
        for t in range(s):
            vector[t] -= solved * row[t]
    return True


@inner
def _take_step(model: Model, gram: Gram, support: Indices, step: Floats) -> float:
    beta, share = model.beta[0], 1.0
    for position in range(len(support)):
        if support[position]:
            j = gram.column[support[position]]
            low, high = _room(model, j)
            if not low <= beta[j] + share * step[position] <= high:
                share = ((high if step[position] > 0 else low) - beta[j]) / step[position]
    for position in range(len(support)):
        s, change = support[position], share * step[position]
        if s:
            j = gram.column[s]
            low, high = _room(model, j)
            beta[j] = min(max(beta[j] + change, low), high)
        else:
            model.intercept[0] += change
        gradient, products = gram.gradient[0], gram.matrix[s]
        for t in range(model.tally.slots):
            gradient[t] -= change * products[t]
    return share


@inner
def _room(model: Model, j: int) -> tuple[float, float]:
    """The interval around a non-zero coefficient in which its penalty is smooth."""
    low, high = model.lower[0, j], model.upper[0, j]
    if model.factor[j] * model.tally.lasso == 0:
        return low, high
    return (0.0, high) if model.beta[0, j] > 0 else (low, 0.0)

"""The strong set (Tibshirani and others, 2012), and a bound that spares most gradients outside it."""

import math

from .column_kernels import dot, total_of
from .compilation import inlined, inner
from .records import Floats
from .state import OUTSIDE, STRONG, Columns, Gram, Model, Observations


@inner
def admit(
    x: Columns | None, data: Observations, model: Model, gram: Gram, group: Floats | None, threshold: float
) -> bool:
    """Add to the strong set each column whose gradient exceeds `threshold` times its factor; say whether any did.

    If a gradient was at most g at the residual q, then at r it is at most |c| g + ‖x‖ ‖r - c q‖ for any c. It is
    computed only where that reaches the threshold.
    """
    tally, standing, score = model.tally, model.standing, model.score
    if tally.outside == 0:
        return False
    if x is not None:
        carried, distance = _move_reference(data, group)
        for j in range(len(score)):
            score[j] = carried * score[j] + distance * x.norm[j]
    outside = tally.outside
    for j in range(len(score)):
        if (x is None or score[j] > threshold * model.factor[j]) and standing[j] == OUTSIDE:
            score[j] = _score(x, data, gram, group, j)
            if score[j] > threshold * model.factor[j]:
                standing[j] = STRONG
                tally.outside -= 1
    if tally.outside == outside:
        return False
    count = 0
    for j in range(len(score)):
        if standing[j] >= STRONG:
            model.strong[count] = j
            count += 1
    tally.strong = count
    return True


@inner
def rescore(x: Columns | None, data: Observations, model: Model, gram: Gram, group: Floats | None) -> None:
    """Make the score exact for every column outside the strong set, or for all when none is screened."""
    if x is not None:
        _move_reference(data, group)
    for j in range(len(model.score)):
        if model.standing[j] == OUTSIDE or (model.standing[j] > OUTSIDE and not model.settings.screened):
            model.score[j] = _score(x, data, gram, group, j)


@inlined
def _score(x: Columns | None, data: Observations, gram: Gram, group: Floats | None, j: int) -> float:
    """The size of a column's gradient: its length for a group, and else its largest part."""
    squares = 0.0
    for k in range(len(gram.gradient)):
        if x is None:
            gradient = gram.scale[j] * gram.gradient[k, j]
        else:
            gradient = dot(x, j, data.residual[k], data.total[k])
        squares = max(squares, gradient * gradient) if group is None else squares + gradient * gradient
    return math.sqrt(squares)


@inner
def _move_reference(data: Observations, group: Floats | None) -> tuple[float, float]:
    """Make the residual r the reference, in place of q. Returns |c| and ‖r - c q‖, for c the projection of r on q."""
    inverse, product, squares = data.inverse_weights, 0.0, 0.0
    for k in range(len(data.residual)):
        residual, reference = data.residual[k], data.reference[k]
        data.total[k] = total_of(residual)
        for i in range(len(inverse)):
            product += inverse[i] * reference[i] * residual[i]
            squares += inverse[i] * reference[i] * reference[i]
    carried, distance = product / squares if squares > 0 else 0.0, 0.0
    for k in range(len(data.residual)):
        residual, reference, squares = data.residual[k], data.reference[k], 0.0
        for i in range(len(inverse)):
            squares += inverse[i] * (residual[i] - carried * reference[i]) ** 2
            reference[i] = residual[i]
        distance = max(distance, squares) if group is None else distance + squares
    return abs(carried), math.sqrt(distance)

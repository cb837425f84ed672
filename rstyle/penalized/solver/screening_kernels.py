"""The strong set (Tibshirani and others, 2012), and a bound that spares most gradients outside it.

If a column's gradient was at most g at the residual q, then at r it is at most |c| g + ‖x‖ ‖r - c q‖ for any c. The
gradient itself is computed only where that bound reaches the threshold that matters.
"""

import math

from rstyle.penalized.solver.column_kernels import total_of
from rstyle.penalized.solver.compilation import inner
from rstyle.penalized.solver.job_kernels import DOTS, run_on_columns
from rstyle.penalized.solver.records import Floats
from rstyle.penalized.solver.state import OUTSIDE, STRONG, Columns, Gram, Model, Observations


@inner
def admit(
    x: Columns | None, data: Observations, model: Model, gram: Gram, group: Floats | None, threshold: float
) -> bool:
    """Add to the strong set each column whose gradient exceeds `threshold` times its factor; say whether any did."""
    tally, standing, score = model.tally, model.standing, model.score
    if tally.outside == 0:
        return False
    if x is not None and tally.open:  # between points the residual stays as it was
        carried, distance = _move_reference(data, group)
        for j in range(len(score)):
            score[j] = carried * score[j] + distance * x.norm[j]
    count = 0
    for j in range(len(score)):
        model.suspects[count] = j
        count += (standing[j] == OUTSIDE) & ((x is None) | (score[j] > threshold * model.factor[j]))
    _score(x, data, model, gram, group, count)
    outside = tally.outside
    for j in model.suspects[:count]:
        if score[j] > threshold * model.factor[j]:
            standing[j] = STRONG
            tally.outside -= 1
    if tally.outside == outside:
        return False
    tally.strong = 0
    for j in range(len(score)):
        if standing[j] >= STRONG:
            model.strong[tally.strong] = j
            tally.strong += 1
    return True


@inner
def rescore(x: Columns | None, data: Observations, model: Model, gram: Gram, group: Floats | None) -> None:
    """Make the score exact for every column outside the strong set, or for all when none is screened."""
    if x is not None:
        _move_reference(data, group)
    count = 0
    for j in range(len(model.score)):
        model.suspects[count] = j
        count += model.standing[j] == OUTSIDE if model.settings.screened else model.standing[j] > OUTSIDE
    _score(x, data, model, gram, group, count)


@inner
def _score(x: Columns | None, data: Observations, model: Model, gram: Gram, group: Floats | None, count: int) -> None:
    """Overwrite the suspects' scores with their gradients' sizes: a group's length, or else the largest part."""
    for k in range(len(model.beta)):
        if x is not None:
            run_on_columns(x, data, model, gram, DOTS, k, count)
        for position in range(count):
            j = model.suspects[position]
            size = abs(gram.scale[j] * gram.gradient[k, j] if x is None else data.gradients[position])
            if k > 0:
                size = max(size, model.score[j]) if group is None else math.sqrt(size**2 + model.score[j] ** 2)
            model.score[j] = size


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

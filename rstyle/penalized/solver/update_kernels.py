"""The penalty's part in a coordinate update (Friedman, Hastie and Tibshirani, 2010)."""

import math

from rstyle.penalized.solver.compilation import inlined, inner
from rstyle.penalized.solver.records import Floats
from rstyle.penalized.solver.state import ACTIVE, Model

_BISECTIONS = 60


@inlined
def move(model: Model, k: int, j: int, gradient: float) -> float:
    """Minimise over one coefficient, and return its change."""
    old, curvature = model.beta[k, j], model.curvature[j]
    pull = gradient + curvature * old
    excess = abs(pull) - model.factor[j] * model.tally.lasso
    stiffness = curvature + model.factor[j] * model.tally.ridge
    new = 0.0
    if excess > 0:
        # The division does not wait for the gradient, which waits for the update before.
        new = excess * math.copysign(1 / stiffness, pull) if stiffness > 0 else old
        new = min(max(new, model.lower[k, j]), model.upper[k, j])
    if new != old:
        model.beta[k, j] = new
        _note_change(model, j, new - old)
    return new - old


@inlined
def move_group(model: Model, j: int, group: Floats) -> None:
    """Minimise over all of a column's coefficients. `group` holds their gradients, and is left with their changes."""
    curvature, squares = model.curvature[j], 0.0
    for k in range(len(group)):
        group[k] += curvature * model.beta[k, j]
        squares += group[k] * group[k]
    lasso, stiffness = model.factor[j] * model.tally.lasso, curvature + model.factor[j] * model.tally.ridge
    size = math.sqrt(squares)
    shrinkage = (1 - lasso / size) / stiffness if size > lasso else 0.0
    for k in range(len(group)):
        if not model.lower[k, j] <= shrinkage * group[k] <= model.upper[k, j]:
            shrinkage = _limited_shrinkage(group, model.lower, model.upper, j, lasso, stiffness)
            break
    for k in range(len(group)):
        new = min(max(shrinkage * group[k], model.lower[k, j]), model.upper[k, j])
        group[k] = new - model.beta[k, j]
        if group[k] != 0:
            model.beta[k, j] = new
            _note_change(model, j, group[k])


@inner
def _limited_shrinkage(pull: Floats, lower: Floats, upper: Floats, j: int, lasso: float, stiffness: float) -> float:
    """The s for which b = clip(s pull) is optimal: the root of s (stiffness + lasso / |b|) - 1, which rises with s."""
    low, high = 0.0, 1 / stiffness
    for _ in range(_BISECTIONS):
        middle, squares = (low + high) / 2, 0.0
        for k in range(len(pull)):
            squares += min(max(middle * pull[k], lower[k, j]), upper[k, j]) ** 2
        if middle * (stiffness + lasso / math.sqrt(squares)) < 1:
            low = middle
        else:
            high = middle
    return low


@inlined
def _note_change(model: Model, j: int, change: float) -> None:
    tally = model.tally
    tally.largest = max(tally.largest, model.curvature[j] * change * change)
    if model.standing[j] != ACTIVE:
        model.standing[j] = ACTIVE
        model.active[tally.active] = j
        tally.active += 1


@inner
def recentre_classes(model: Model) -> None:
    """Shift each column's multinomial coefficients to their least penalty, which changes no probability."""
    beta = model.beta
    for j in model.active[: model.tally.active]:
        shift = _cheapest_shift(beta, j, model.settings.alpha if model.factor[j] > 0 else 0.0)
        for k in range(len(beta)):
            shift = min(max(shift, beta[k, j] - model.upper[k, j]), beta[k, j] - model.lower[k, j])
        for k in range(len(beta)):
            beta[k, j] -= shift


@inner
def _cheapest_shift(beta: Floats, j: int, alpha: float) -> float:
    """The s that minimises the sum of alpha |b - s| + (1 - alpha) (b - s)² / 2; of several, the middle one."""
    count, mean = len(beta), 0.0
    for k in range(count):
        mean += beta[k, j] / count
    if count == 2:
        return mean
    # With i values below it, the slope vanishes at s = mean + reach (1 - 2 i / count).
    reach = alpha / (1 - alpha)
    shift, low_median, high_median = mean - reach, -math.inf, -math.inf
    for k in range(count):
        value, below = beta[k, j], 0
        for other in range(count):
            below += beta[other, j] < value
        shift = max(shift, min(value, mean + reach * (1 - 2 * below / count)))
        if 2 * below < count:
            low_median = max(low_median, value)
        if 2 * below <= count:
            high_median = max(high_median, value)
    return shift if alpha < 1 else (low_median + high_median) / 2

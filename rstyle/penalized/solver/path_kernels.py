"""The path driver of every family: the lambda sequence, the strong rule, the optimality check and stopping."""

import math

from rstyle.penalized.solver.column_kernels import total_of
from rstyle.penalized.solver.compilation import entry, inner
from rstyle.penalized.solver.job_kernels import assist
from rstyle.penalized.solver.loss_kernels import deviance, refresh
from rstyle.penalized.solver.newton_kernels import newton_step
from rstyle.penalized.solver.records import Floats, Status
from rstyle.penalized.solver.screening_kernels import admit, rescore
from rstyle.penalized.solver.secant_kernels import evaluate, quasi_newton
from rstyle.penalized.solver.state import (
    BARRED,
    EXTERNAL,
    GAUSSIAN,
    Columns,
    Gram,
    Model,
    Observations,
    RiskSums,
    Secants,
    Trail,
)
from rstyle.penalized.solver.sweep_kernels import cycle

_MAXIT, _DIVERGED = int(Status.MAXIT), int(Status.DIVERGED)
_LEAST_ALPHA = 1e-3
_WORK_PER_CALL = 1e8


@entry
def follow_path(
    x: Columns | None,
    data: Observations,
    model: Model,
    gram: Gram,
    group: Floats | None,
    trail: Trail,
    secants: Secants,
    cox: RiskSums | None,
    helping: bool,
) -> None:
    """Go on along the path until it ends, the trail's batch is full, or some tens of milliseconds have passed.

    The thread that is `helping` enters here too, so that the jobs are compiled once.
    """
    if x is not None and model.shared and helping:
        assist(x, data, model, gram)
        return
    tally, settings = model.tally, model.settings
    if not tally.started:
        _start(x, data, model, secants, cox)
        rescore(x, data, model, gram, group)
    tally.work = 0.0
    while tally.work < _WORK_PER_CALL and not tally.status:
        if not tally.open:
            admit(x, data, model, gram, group, _set_penalty(model, trail))
            tally.open, tally.steps = True, 0
        elif tally.settled and (tally.done or not admit(x, data, model, gram, group, tally.lasso)):
            if settings.generated and tally.points == 0:
                rescore(x, data, model, gram, group)
                _scale_lambdas(model, trail)
            if x is None:
                tally.deviance = _residual_squares(model, gram)
            elif model.loss != EXTERNAL:
                tally.deviance = deviance(data, model)
            _close_point(model, trail)
            if tally.done or tally.points * len(model.beta) % len(trail.batch) == 0:
                break
            continue
        # R's covariance updates check maxit within cycles only.
        if tally.passes > tally.pass_limit and settings.screened and not tally.active_first:
            tally.status = _MAXIT
        elif x is None:
            tally.work += tally.slots * cycle(x, data, model, gram, group, 0, True)
            tally.settled = True
        elif model.loss == EXTERNAL:
            quasi_newton(x, data, model, gram, secants, cox)
        else:
            tally.settled = newton_step(x, data, model, gram, group)
            tally.steps += 1


@inner
def _start(x: Columns | None, data: Observations, model: Model, secants: Secants, cox: RiskSums | None) -> None:
    tally, settings = model.tally, model.settings
    if x is not None:
        if model.loss == EXTERNAL:
            evaluate(data, model, secants, cox)
            tally.null_deviance = tally.deviance
            if not 0 < tally.deviance < math.inf:
                tally.status = _DIVERGED
        else:
            refresh(data, model)
            tally.null_deviance = deviance(data, model)
        tally.working_total = total_of(data.working)
    tally.tolerance = settings.thresh * tally.null_deviance / (len(model.beta) if model.loss == GAUSSIAN else 2)
    tally.started = True


@inner
def _set_penalty(model: Model, trail: Trail) -> float:
    """Set the penalty of the next point, and return the threshold of the strong rule."""
    tally, alpha = model.tally, model.settings.alpha
    current = trail.lambdas[tally.points]
    previous = trail.lambdas[tally.points - 1] if tally.points else 0.0
    tally.lasso, tally.ridge = alpha * current, (1 - alpha) * current
    tally.active_first = tally.warm and model.loss == GAUSSIAN
    return alpha * (2 * current - previous)


@inner
def _scale_lambdas(model: Model, trail: Trail) -> None:
    """Start the lambdas from the least that keeps every penalised coefficient at zero."""
    largest = 0.0
    for j in range(len(model.score)):
        if model.standing[j] != BARRED and model.factor[j] > 0:
            largest = max(largest, model.score[j] / model.factor[j])
    trail.lambdas[0] = 1.0
    for m in range(len(trail.lambdas)):
        trail.lambdas[m] *= largest / max(model.settings.alpha, _LEAST_ALPHA)


@inner
def _residual_squares(model: Model, gram: Gram) -> float:
    explained = 0.0
    for k in range(len(model.beta)):
        for j in model.active[: model.tally.active]:
            explained += model.beta[k, j] * gram.scale[j] * (gram.null_gradient[k, j] + gram.gradient[k, j])
    return model.tally.null_deviance - explained


@inner
def _close_point(model: Model, trail: Trail) -> None:
    """Record the point, and decide whether it is the last."""
    tally, settings, rule = model.tally, model.settings, model.settings.stopping
    point, ratio = tally.points, 1 - tally.deviance / tally.null_deviance
    if not math.isfinite(ratio):
        tally.status = _DIVERGED
        return
    trail.dev_ratio[point] = ratio
    row, df = point * len(model.beta) % len(trail.batch), 0
    for position in range(tally.active):
        nonzero = False
        for k in range(len(model.beta)):
            trail.batch[row + k, position] = model.beta[k, model.active[position]]
            nonzero |= trail.batch[row + k, position] != 0
        df += nonzero
    for k in range(len(model.beta)):
        trail.intercepts[point, k] = model.intercept[k]
    tally.points, tally.open = point + 1, False
    tally.done |= tally.points == len(trail.lambdas)
    if settings.generated and tally.points >= settings.mnlam:
        stalled = point >= rule.lag and ratio - trail.dev_ratio[point - rule.lag] < rule.floor + rule.slope * ratio
        tally.done |= stalled or ratio > rule.ceiling or df > settings.dfmax

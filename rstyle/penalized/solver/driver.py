"""Running the path kernel to the end, and returning its points to the scale of the data."""

from collections.abc import Callable

import numpy as np

from rstyle.penalized.solver.problem import Scales
from rstyle.penalized.solver.records import Advance, Floats, Path, Status
from rstyle.penalized.solver.state import MULTINOMIAL, Columns, Gram, Model, Observations, Trail
from rstyle.runtime.interrupts import interrupt_callback
from rstyle.runtime.threads import check_interrupt


def run_path(
    x: Columns | None,
    data: Observations | None,
    model: Model,
    gram: Gram,
    grouped: bool,
    trail: Trail,
    advance: Advance | None,
    steps: Callable[[], None] | None = None,
) -> Floats:
    """The standardised coefficients of the active columns, (L, K, A). `steps` fits an external loss."""
    from rstyle.penalized.solver.path_kernels import follow_path
    from rstyle.runtime.compilation import bound

    tally, classes, size = model.tally, len(model.beta), len(trail.batch)
    follow = bound(follow_path, x, data, model, gram, np.empty(classes) if grouped else None, trail)
    batches: list[Floats] = []
    points, ended = 0, False
    with interrupt_callback() as address:
        tally["callback"] = address
        while not ended:
            if follow() and steps:
                steps()
            fresh = int(tally["points"]) - points
            points += fresh
            ended = tally["status"] or (tally["done"] and not tally["open"])
            if ended or (fresh and points % size == 0):
                count, width = points - size * len(batches), int(tally["active"])
                batches.append(trail.batch[:count, :, :width].copy())
            check_interrupt()
            if advance and fresh:
                advance(fresh)
    if len(batches) == 1:
        return batches[0]
    coefficients = np.zeros((points, classes, batches[-1].shape[2]))
    for start in range(0, points, size):
        batch = batches.pop(0)
        coefficients[start : start + size, :, : batch.shape[2]] = batch
    return coefficients


def finish_path(coefficients: Floats, model: Model, trail: Trail, scales: Scales, null_deviance: float) -> Path:
    """The path on the scale of the data, its columns in order."""
    points, _, width = coefficients.shape
    order = model.active[:width].argsort()
    columns = model.active[order]
    coefficients = coefficients.take(order, axis=2)
    coefficients *= scales.y_scale[:, None] * scales.multiplier[columns]
    shift = coefficients.reshape(points * len(model.beta), width) @ scales.centre[columns]
    intercepts = trail.intercepts[:points] + scales.y_centre - shift.reshape(points, len(model.beta))
    if model.settings.loss == MULTINOMIAL:
        intercepts -= intercepts.mean(axis=1, keepdims=True)
    return Path(
        lambdas=trail.lambdas[:points] * scales.lambda_scale,
        intercepts=intercepts,
        columns=columns,
        coefficients=coefficients,
        dev_ratio=trail.dev_ratio[:points],
        null_deviance=float(null_deviance),
        passes=int(model.tally["passes"]),
        status=Status(int(model.tally["status"])),
    )

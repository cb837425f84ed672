"""Running the path kernel to the end, and returning its points to the scale of the data."""

from collections.abc import Callable

import numpy as np

from rstyle.penalized.solver.problem import Scales
from rstyle.penalized.solver.records import Advance, Floats, Path, Status
from rstyle.penalized.solver.state import MULTINOMIAL, Columns, Gram, Model, Observations, Secants, Trail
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
    errand: Callable[[], None] | None = None,
    secants: Secants | None = None,
) -> Floats:
    """The standardised coefficients of the active columns, (L, K, A). The kernel may call for the `errand`."""
    from rstyle.penalized.solver.path_kernels import follow_path
    from rstyle.runtime.compilation import bound

    tally, classes, size = model.tally, len(model.beta), len(trail.batch) // len(model.beta)
    group, sparse = np.empty(classes) if grouped else None, x is not None and x.sparse
    follow = bound(follow_path, x, data, model, gram, group, trail, secants, loss=model.loss, sparse=sparse)

    def answer() -> None:
        if errand and tally["errand_due"]:
            tally["errand_due"] = False
            errand()

    batches: list[Floats] = []
    points, ended = 0, False
    with interrupt_callback(answer) as address:
        tally["callback"] = address
        while not ended:
            follow()
            fresh = int(tally["points"]) - points
            points += fresh
            ended = tally["status"] or (tally["done"] and not tally["open"])
            if ended or (fresh and points % size == 0):
                count, width = points - size * len(batches), min(int(tally["active"]), model.settings.pmax)
                batches.append(trail.batch[: count * classes, :width].reshape(count, classes, width).copy())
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
    if model.loss == MULTINOMIAL:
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

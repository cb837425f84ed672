"""Running the path kernel to the end, and returning its points to the scale of the data."""

import contextlib
import threading
from collections.abc import Callable, Iterator

import numpy as np

from rstyle.penalized.solver.problem import Scales
from rstyle.penalized.solver.records import Advance, Errand, Floats, Path, Status
from rstyle.penalized.solver.state import (
    DISMISSED,
    MULTINOMIAL,
    Columns,
    Gram,
    Model,
    Observations,
    RiskSums,
    Secants,
    Trail,
)
from rstyle.runtime.interrupts import interrupt_callback
from rstyle.runtime.threads import check_interrupt, has_idle_core

SHARED_CELLS = 1 << 18  # of a dense x, from which a helper thread pays
_REST_SECONDS = 0.0005  # of a helper that has had nothing to do


def run_path(
    x: Columns | None,
    data: Observations | None,
    model: Model,
    gram: Gram,
    grouped: bool,
    trail: Trail,
    advance: Advance | None,
    errand: Errand | None = None,
    secants: Secants | None = None,
    cox: RiskSums | None = None,
) -> Floats:
    """The standardised coefficients of the active columns, (L, K, A). The kernel may call for the `errand`."""
    from rstyle.penalized.solver.path_kernels import follow_path
    from rstyle.runtime.compilation import bound

    tally, classes, size = model.tally, len(model.beta), len(trail.batch) // len(model.beta)
    group, sparse = np.empty(classes) if grouped else None, x is not None and x.sparse

    def call(helping: bool) -> Callable[[], None]:
        arguments = x, data, model, gram, group, trail, secants, cox, helping
        return bound(
            follow_path, *arguments, loss=model.loss, sparse=sparse, by_rows=model.by_rows, shared=model.shared
        )

    def answer() -> None:
        if errand and tally["errand_due"]:
            tally["errand_due"] = False
            errand()

    batches: list[Floats] = []
    points, ended = 0, False
    follow = call(helping=False)
    is_helped = model.shared and x is not None and len(x.values) >= SHARED_CELLS and has_idle_core()
    helper = _helper(call(helping=True), data) if data and is_helped else contextlib.nullcontext()
    with interrupt_callback(answer) as address, helper:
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


@contextlib.contextmanager
def _helper(assist: Callable[[], None], data: Observations) -> Iterator[None]:
    """A thread that takes half of each of the fit's jobs."""
    finished = threading.Event()

    def keep_assisting() -> None:
        assist()
        while data.job["helped"] and not finished.wait(_REST_SECONDS):
            assist()

    data.job["helped"] = True
    thread = threading.Thread(target=keep_assisting, daemon=True)
    try:
        thread.start()
        yield
    finally:
        data.signal[0] = DISMISSED
        finished.set()
    thread.join()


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

"""Laying out x and y for the kernels, and the null model that a path starts from."""

import math
from typing import Any

import numpy as np
from scipy.special import softmax, xlogy

from rstyle.errors import InputError
from rstyle.penalized.solver import state
from rstyle.penalized.solver.records import Floats
from rstyle.penalized.solver.state import Columns, Gram, Model, Observations, read_only
from rstyle.runtime.threads import available_cores, map_threads

_SLAB_ROWS = 256
_CACHE_LINE = 64
_THREADED_CELLS = 1 << 20
_MOST_SLOTS = 2048
_STEP_RANKS = 4
_NULL_STEPS, _NULL_TOLERANCE = 1000, 1e-10


def column_major(x: Any) -> Any:
    """`x` as the solver reads it in place: float64, in Fortran order or canonical CSC. Several fits can share it."""
    if hasattr(x, "tocsc"):
        x = x.tocsc().astype(float, copy=False)
        if not x.has_canonical_format:
            x = x.copy()
            x.sum_duplicates()
        return x
    x = x if isinstance(x, np.ndarray) else x[:]
    if x.flags.f_contiguous and x.flags.aligned and x.dtype == np.float64:
        return x
    copy = _aligned(x.shape[::-1]).T

    def fill(columns: slice) -> None:
        for start in range(0, len(x), _SLAB_ROWS):  # a slab's cache lines serve several columns
            copy[start : start + _SLAB_ROWS, columns] = x[start : start + _SLAB_ROWS, columns]

    if x.size < _THREADED_CELLS:
        fill(slice(None))
    else:
        width = max(-(-x.shape[1] // available_cores()), _CACHE_LINE // 8)
        map_threads(fill, [slice(start, start + width) for start in range(0, x.shape[1], width)])
    return copy


def _aligned(shape: tuple[int, ...]) -> Floats:
    """An empty array that begins on a cache line. numpy's need not, and half the vector loads then straddle two."""
    size = math.prod(shape) * 8
    memory = np.empty(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(np.float64).reshape(shape)


def columns_of(x: Any, weights: Floats) -> tuple[Columns, Floats]:
    """The columns with their means, and their variances. Their multipliers and norms are left to fill in."""
    from rstyle.penalized.solver.column_kernels import describe_columns
    from rstyle.runtime.compilation import bound

    x = column_major(x)
    n, p = x.shape
    sparse = not isinstance(x, np.ndarray)
    if sparse:
        values, starts, rows = x.data, x.indptr.astype(np.intp), x.indices.astype(np.int32, copy=False).view(np.uint32)
    else:
        values, starts, rows = x.ravel(order="F"), np.arange(p + 1) * n, np.empty(0, np.uint32)
    columns = Columns(sparse, read_only(values), starts, read_only(rows), *np.zeros((5, p)))
    variance = np.empty(p)
    bound(describe_columns, columns, weights, int(np.count_nonzero(weights)), variance, sparse=sparse)()
    return columns, variance


def gram_slots(x: Any, least: int = 400) -> int:
    """The size of a Gram matrix that takes a small part of the memory that x does."""
    return int(min(x.shape[1] + 1, max(math.isqrt(x.size // 8), least), _MOST_SLOTS))


def new_gram(p: int, classes: int, slots: int) -> Gram:
    return Gram(
        matrix=np.empty((slots, slots)),
        scale=np.ones(slots),
        gradient=np.zeros((classes, slots)),
        null_gradient=np.empty((0, 0)),
        slot=np.zeros(p, np.intp),
        column=np.zeros(slots, np.intp),
    )


def new_observations(y: Floats, weights: Floats, eta: Floats, model: Model) -> Observations:
    """`y` and the null model's linear predictor `eta` are (K, n), and are taken over."""
    (classes, n), loss, exmx = eta.shape, model.loss, model.settings.exmx
    odds = np.zeros((classes + 1, n if loss == state.MULTINOMIAL else 0))
    if loss == state.MULTINOMIAL:
        odds[:-1] = np.exp(eta.clip(-exmx, exmx))
    residual, working = _aligned((classes, n)), _aligned((n,))
    residual[:], working[:] = 0.0, weights
    return Observations(
        y=y,
        weights=weights,
        inverse_weights=np.divide(1.0, weights, out=np.zeros(n), where=weights > 0),
        saturated=_saturated_loss(loss, y, weights),
        eta=eta,
        residual=residual,
        working=working,
        reference=np.zeros((classes, n)),
        odds=odds,
        shift=np.zeros(classes),
        total=np.zeros(classes),
        scratch=np.zeros(n),
        gradients=np.empty(len(model.score)),
        visits=np.zeros(_STEP_RANKS),
        job=np.zeros(1, state.JOB)[0],
        signal=np.zeros(_CACHE_LINE // 8, np.int64),
        halves=np.empty((2, _CACHE_LINE // 8)),
    )


def _saturated_loss(loss: int, y: Floats, weights: Floats) -> float:
    if loss in (state.GAUSSIAN, state.EXTERNAL):
        return 0.0
    terms = xlogy(y, y)
    if loss == state.BINOMIAL:
        terms += xlogy(1 - y, 1 - y)
    elif loss == state.POISSON:
        terms -= y
    return -float((terms @ weights).sum())


def null_intercepts(loss: int, y: Floats, weights: Floats, offset: Floats | None, pmin: float) -> Floats:
    """The intercepts of the binomial, Poisson or multinomial model that has nothing else; y and offset are (K, n)."""
    mean = y @ weights
    if loss == state.POISSON:
        if mean[0] == 0:
            raise InputError("y is zero in every row, so there is nothing to fit")
        if offset is None:
            if np.ptp(y[0, weights > 0]) == 0:
                raise InputError("y is constant, so there is nothing to fit")
            return np.log(mean)
        exposure = np.where(weights > 0, offset[0], -np.inf)
        return np.log(mean / (np.exp(exposure - exposure.max()) @ weights)) - exposure.max()
    if mean.min() <= pmin or mean.max() >= 1 - pmin:
        raise InputError(f"a class of y has a share of the weight under {pmin:g}; drop it or merge it with another")
    if loss == state.BINOMIAL:
        both = None if offset is None else np.concatenate([np.zeros_like(offset), offset])
        return np.diff(_class_intercepts(np.array([1 - mean[0], mean[0]]), weights, both))
    intercepts = _class_intercepts(mean, weights, offset)
    return intercepts - intercepts.mean()


def _class_intercepts(shares: Floats, weights: Floats, offset: Floats | None) -> Floats:
    """Intercepts under which the classes have the given shares, by Newton steps no longer than 1."""
    intercepts = np.log(shares)
    if offset is None:
        return intercepts
    intercepts -= offset @ weights
    for _ in range(_NULL_STEPS):
        fitted = softmax(offset + intercepts[:, None], axis=0)
        weighted = fitted * weights
        totals = weighted.sum(axis=1)
        hessian = np.diag(totals + _NULL_TOLERANCE) - weighted @ fitted.T
        step = np.linalg.solve(hessian[1:, 1:], (shares - totals)[1:])
        size = np.abs(step).max()
        intercepts[1:] += step / max(size, 1.0)
        if size < _NULL_TOLERANCE:
            break
    return intercepts

"""The arrays that the kernels work on: n rows, p columns and K linear predictors, all on the standardised scale."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rstyle.penalized.solver.records import Floats, Indices

# The losses. An external one is Cox's, or a family object's, which Python evaluates as an errand of the kernel.
GAUSSIAN, BINOMIAL, POISSON, MULTINOMIAL, EXTERNAL = range(5)

# A column's standing, which only rises: it takes no part, is screened out, is swept, or has also moved.
BARRED, OUTSIDE, STRONG, ACTIVE = range(4)

# Where the second half of a job stands.
IDLE, OFFERED, TAKEN, DISMISSED = range(4)

JOB = np.dtype(
    [
        *((name, np.intp) for name in ("kind", "k", "count", "stalls")),
        *((name, np.intp) for name in ("start", "first_slot", "end_slot")),  # of products
        *((name, np.intp) for name in ("moved_a", "moved_b", "next_a", "next_b")),  # of a pair
        *((name, float) for name in ("change_a", "change_b")),
        *((name, bool) for name in ("backward", "measuring", "helped")),
    ],
    align=True,
)

TALLY = np.dtype(
    [
        ("points", np.intp),  # finished so far
        ("steps", np.intp),  # Newton steps taken at this point
        ("passes", np.intp),
        ("pass_limit", np.intp),
        ("strong", np.intp),  # the lengths of Model.strong and Model.active
        ("active", np.intp),
        ("outside", np.intp),  # columns that may yet join the strong set
        ("slots", np.intp),  # of the Gram matrix: given out, and holding products under the present weights
        ("known", np.intp),
        ("current", np.intp),  # slots whose gradients the last step left up to date
        ("status", np.intp),
        ("callback", np.intp),  # the address of the function that tells of an interrupt
        ("unasked", float),  # values read since it was last called
        ("lasso", float),  # lambda alpha, and lambda (1 - alpha)
        ("ridge", float),
        ("largest", float),  # curvature times squared change, at most, in the last sweep or Newton step
        ("working_total", float),
        ("work", float),  # values read since Python last had control
        ("deviance", float),  # per unit of weight
        ("null_deviance", float),
        ("tolerance", float),
        ("started", bool),
        ("open", bool),  # a point is being fitted
        ("settled", bool),  # its Newton steps have converged on the strong set
        ("warm", bool),  # an active sweep has run
        ("active_first", bool),  # the next cycle begins with active sweeps
        ("done", bool),
        ("errand_due", bool),  # the callback is called for its errand, and not only to ask about an interrupt
    ],
    align=True,
)


class StoppingRule(NamedTuple):
    """A generated path ends past `ceiling`, or when its deviance ratio gains too little over `lag` points.

    Too little is under ``floor + slope * ratio``.
    """

    ceiling: float
    lag: int
    floor: float
    slope: float


class Settings(NamedTuple):
    alpha: float
    thresh: float
    pmax: int
    dfmax: int
    mnlam: int
    stopping: StoppingRule
    generated: bool  # the lambdas are ours, and hold fractions of the largest until that is known
    screened: bool  # by the strong rule; else every column is swept
    intercept: bool  # is a coordinate; the Gaussian's is settled by centring
    fixed_curvature: bool  # modified Newton
    pmin: float
    exmx: float


class Model(NamedTuple):
    """The coefficients, their penalty, and the sets that the sweeps visit."""

    loss: int
    by_rows: bool  # whether a sweep may ever have to read the rows
    shared: bool  # whether passes are split in halves, which a helper thread may share
    settings: Settings
    tally: Any  # a TALLY record
    beta: Floats  # (K, p)
    before: Floats  # (K, p) beta at the start of the Newton step
    intercept: Floats  # (K,)
    factor: Floats  # (p,)
    lower: Floats  # (K, p)
    upper: Floats
    curvature: Floats  # (p,)
    score: Floats  # (p,) for columns outside the strong set, at least the size of the gradient
    standing: NDArray[np.uint8]  # (p,)
    strong: Indices  # in column order
    active: Indices  # in order of first movement
    suspects: Indices  # (p + 1,) scratch


class Gram(NamedTuple):
    """Weighted products of columns, so that a sweep need not touch the rows.

    From moments, slot j is column j. From rows, slot 0 is the intercept and columns take slots as they are needed.
    """

    matrix: Floats  # (slots, slots)
    scale: Floats  # (slots,) the multipliers that standardise `matrix` and `gradient`
    gradient: Floats  # (K, slots)
    null_gradient: Floats  # (K, slots) from moments only
    slot: Indices  # (p,) from rows, 0 until the column has one
    column: Indices  # (slots,)


class Columns(NamedTuple):
    """The caller's x, column after column, which is standardised as it is read.

    Column j is ``multiplier * (stored - implicit)``, where ``stored`` is ``values - centre`` in the rows that have a
    value and 0 elsewhere. The mean is `centre` where every row has a value, and else `implicit`.
    """

    sparse: bool
    values: Floats
    starts: Indices  # (p + 1,)
    rows: NDArray[np.uint32]  # of each value; empty when dense
    centre: Floats
    implicit: Floats
    multiplier: Floats
    norm: Floats  # under the weights
    sums: Floats  # under the working weights


class Observations(NamedTuple):
    """The rows' side of a fit. Rows that are not fitted have weight zero."""

    y: Floats  # (K, n)
    weights: Floats  # (n,) summing to 1
    inverse_weights: Floats  # (n,) 0 for a weight of 0
    saturated: float  # the loss of a perfect fit
    eta: Floats  # (K, n) not always kept up in rows of weight zero
    residual: Floats  # (K, n) minus the loss's gradient in eta
    working: Floats  # (n,) its curvature
    reference: Floats  # (K, n) the residual at which Model.score holds
    odds: Floats  # (K + 1, n) multinomial only: exp(eta), then the total over classes
    # During a cycle the residual is `residual + shift * working` and sums to `total`, so sparse updates stay sparse.
    shift: Floats  # (K,)
    total: Floats
    scratch: Floats  # (n,) zeros
    gradients: Floats  # (p,) scratch
    visits: Floats  # moving averages of the columns visited in a point's first Newton step, its second, ..., the rest
    job: Any  # a JOB record
    signal: NDArray[np.int64]  # its first value is IDLE, OFFERED and so on
    halves: Floats  # (2, 8) the sums that each half of a job found


SEARCH = np.dtype(
    [
        ("objective", float),  # before the step on trial
        ("intercept", float),
        ("slots", np.intp),  # that the last step had gradients for
        ("pairs", np.intp),  # learnt so far
        ("halvings", np.intp),
        ("on_trial", bool),
        ("small", bool),
    ],
    align=True,
)


class Secants(NamedTuple):
    """What the quasi-Newton steps on an external loss remember: H pairs of a step and the gradient's fall over it."""

    search: Any  # a SEARCH record
    epsnr: float
    curvature: Floats  # (n,) the loss's latest, of which the working weights may be an older value
    steps: Floats  # (H, slots)
    falls: Floats
    lengths: Indices  # (H,) the slots that each pair covers
    gradient: Floats  # (slots,) before the last step
    corrected: Gram  # the same but for its matrix, which the pairs have corrected
    triangle: Floats  # (slots, slots) scratch, as are the next two
    support: Indices  # (slots,)
    scratch: Floats  # (2, slots)


class RiskSets(NamedTuple):
    """The survival times of a Cox model, which `CoxLikelihood` explains."""

    weights: Floats
    event_weights: Floats
    entry: NDArray[np.int64]
    exit: NDArray[np.int64]
    slot_weights: Floats
    slot_terms: NDArray[np.int64]  # the logarithms that a slot adds: 1 by Breslow's rule, 1 for each event by Efron's
    term_weights: Floats
    saturated: float


class RiskSums(NamedTuple):
    """One thread's scratch for some risk sets: a value for each row, for each logarithm, and then for each slot."""

    sets: RiskSets
    scale: float  # multiplies the deviance and its derivatives
    risk: Floats
    denominators: Floats
    peak: Floats
    joining: Floats
    failing: Floats
    hazard: Floats
    squared: Floats
    hazard_relief: Floats
    squared_relief: Floats

    @classmethod
    def of(cls, sets: RiskSets, scale: float = 1.0) -> "RiskSums":
        by_slot = np.empty((7, len(sets.slot_terms)))
        return cls(sets, scale, np.empty(len(sets.weights)), np.empty(len(sets.term_weights)), *by_slot)


class Trail(NamedTuple):
    """The points of the path, L at most."""

    lambdas: Floats  # (L,)
    dev_ratio: Floats
    intercepts: Floats  # (L, K)
    batch: Floats  # (B K, pmax) the active coefficients of point m are in the K rows from K (m % B)


class SparseRows(NamedTuple):
    """A sparse x, row after row."""

    values: Floats
    starts: Indices  # (n + 1,)
    columns: NDArray[np.uint32]  # of each value, increasing within a row

    @classmethod
    def of(cls, csr: Any) -> "SparseRows":
        columns = csr.indices.astype(np.int32, copy=False).view(np.uint32)
        return cls(read_only(csr.data), csr.indptr.astype(np.intp), read_only(columns))


def read_only(array: np.ndarray) -> np.ndarray:
    """numba tells writable arrays from others, and the caller's may be either."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view

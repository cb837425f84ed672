"""Working out a bootstrap's confidence intervals, of each kind that is wanted."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rstyle.bootstrap.draws import Draws
from rstyle.bootstrap.interval_result import BootstrapIntervals, Limits
from rstyle.bootstrap.limits import adjusted_probabilities, empirical_influence, order_statistics
from rstyle.bootstrap.resamples import numbers_of
from rstyle.errors import InputError, warn
from rstyle.results import Call
from rstyle.values.numeric_input import numeric_vector

Transformation = Callable[[np.ndarray], object]
TYPES = ("norm", "basic", "stud", "perc", "bca")


class Scale(NamedTuple):
    """The transformation on whose scale the intervals are made, its derivative, and the way back."""

    h: Transformation | None = None
    hdot: Transformation | None = None
    hinv: Transformation | None = None


def confidence_intervals(
    bootstrap: Draws,
    call: Call,
    levels: np.ndarray,
    wanted: set[str],
    columns: np.ndarray,
    L: ArrayLike | None,
    scale: Scale,
) -> BootstrapIntervals:
    """The intervals for the first of `columns`. A second column, if there is one, estimates its variance."""
    original = bootstrap.original
    h, hdot, hinv = scale
    # Row 0 is the data's own; a second column holds the variances.
    values = np.vstack([original.numbers(), bootstrap.replicates])[:, columns]
    if len(columns) == 2 and hdot is not None:
        values[:, 1] *= _applied(hdot, values[:, 0]) ** 2
    values[:, 0] = _applied(h, values[:, 0])
    finite = values[1:, 0][np.isfinite(values[1:, 0])]
    if len(finite) < 2 or not np.ptp(finite) or not np.isfinite(values[0, 0]):
        raise InputError("cannot calculate confidence intervals: the values of t are all equal, or missing")

    found = {}
    for kind in _kinds(
        wanted, has_variances=len(columns) == 2, is_parametric=bootstrap.sim == "parametric" and L is None
    ):
        tails = np.column_stack([1 - levels, 1 + levels]) / 2
        if kind == "bca":
            influence = empirical_influence(bootstrap, columns[0]) if L is None else numeric_vector(L, "L")
            tails = adjusted_probabilities(values[1:, 0], values[0, 0], influence, tails)
        ranks, ends = _limits(kind, values, tails)
        found[kind] = Limits(ranks, _applied(hinv, ends))
    name = None if original.names is None else original.names[columns[0]]
    estimate = float(_applied(hinv, values[:1, 0])[0])
    return BootstrapIntervals(len(finite), estimate, name, call, levels, found, h is not None, hinv is not None)


def _applied(function: Transformation | None, values: np.ndarray) -> np.ndarray:
    if function is None:
        return values
    return np.broadcast_to(numbers_of(function(values.flatten())), values.size).reshape(values.shape)


def _kinds(wanted: set[str], has_variances: bool, is_parametric: bool) -> list[str]:
    kinds = [kind for kind in TYPES if kind in wanted or "all" in wanted]
    if "stud" in kinds and not has_variances:
        warn("bootstrap variances needed for studentized intervals")
        kinds.remove("stud")
    if "all" in wanted and is_parametric:
        kinds.remove("bca")
    return kinds


def _limits(kind: str, values: np.ndarray, tails: np.ndarray) -> tuple[np.ndarray | None, np.ndarray]:
    """The ranks of the replicates that give the limits, and the limits; each has a row for each level."""
    t0, t = values[0, 0], values[1:, 0]
    if kind == "norm":
        t = t[np.isfinite(t)]
        return None, 2 * t0 - t.mean() + t.std(ddof=1) * special.ndtri(tails)
    if kind == "basic":
        ranks, quantiles = order_statistics(t, tails[:, ::-1])
        return ranks, 2 * t0 - quantiles
    if kind == "stud":
        if (values[:, 1] < 0).any():
            raise InputError("the statistic's second value is negative, so it is no variance; give index, as index=1")
        errors = np.sqrt(values[:, 1])
        with np.errstate(divide="ignore", invalid="ignore"):
            ranks, quantiles = order_statistics((t - t0) / errors[1:], tails[:, ::-1])
        return ranks, t0 - errors[0] * quantiles
    return order_statistics(t, tails)

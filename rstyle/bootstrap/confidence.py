"""``boot_ci``: confidence intervals from a bootstrap."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rstyle.bootstrap.interval_result import BootstrapIntervals, Limits
from rstyle.bootstrap.limits import adjusted_probabilities, empirical_influence, order_statistics
from rstyle.bootstrap.resamples import numbers_of
from rstyle.bootstrap.result import Bootstrap
from rstyle.errors import ArgumentError, InputError, warn
from rstyle.linear.intervals import confidence_level
from rstyle.results import Call
from rstyle.runtime.arguments import match_option, positions, public, unwrapped
from rstyle.values.numeric_input import numeric_vector

Transformation = Callable[[np.ndarray], object]
_TYPES = ("norm", "basic", "stud", "perc", "bca")


@public
def boot_ci(
    boot_out: Bootstrap,
    conf: ArrayLike = 0.95,
    type: str | Sequence[str] = "all",
    index: ArrayLike | None = None,
    *,
    L: ArrayLike | None = None,
    h: Transformation | None = None,
    hdot: Transformation | None = None,
    hinv: Transformation | None = None,
) -> BootstrapIntervals:
    """Confidence intervals for one of the values of a bootstrapped statistic.

    Mirrors R's ``boot::boot.ci``.

    Parameters
    ----------
    boot_out : result of boot
        The bootstrap.
    conf : float or sequence of float
        The confidence levels.
    type : {"all", "norm", "basic", "stud", "perc", "bca"}, or several of them
        The normal, basic, studentized, percentile or adjusted percentile interval.
    index : positions from 1 or names, optional
        The value of interest, and then the one that estimates its variance, if any. As in R, the default is the first
        two, so give it whenever the statistic has several values and the second is no variance.
    L : vector, optional
        The rows' influence values for the BCa interval; by default they are estimated.
    h, hdot, hinv : function, optional
        A transformation on whose scale the intervals are made, its derivative, and a function to apply to the limits.

    Returns
    -------
    BootstrapIntervals
        With a matrix for each kind (``normal``, ``basic``, ``student``, ``percent``, ``bca``), whose last two columns
        are the limits.

    Examples
    --------
    >>> from rstyle import boot, boot_ci, data, rows, set_seed
    >>> set_seed(1)
    >>> means = boot(data("cars")["dist"], lambda x, i: rows(x, i).mean(), R=999)
    >>> boot_ci(means, type="perc").tidy()[["conf.low", "conf.high"]]
       conf.low  conf.high
    0     36.28      50.06
    """
    given = {"boot_out": boot_out, "conf": conf, "type": type, "index": index}
    call = Call.capture(boot_ci, given | {"L": L, "h": h, "hdot": hdot, "hinv": hinv})
    bootstrap = unwrapped(boot_out)
    if not isinstance(bootstrap, Bootstrap):
        raise ArgumentError(f"boot_ci() takes a result of boot, not a {bootstrap.__class__.__name__}")
    levels = np.array([confidence_level(level, "conf") for level in numeric_vector(conf, "conf")])
    wanted = {match_option(kind, (*_TYPES, "all"), "type") for kind in np.ravel(type).tolist()}
    original = bootstrap.original
    columns = (
        np.arange(original.length)[:2] if index is None else positions(index, original.length, "index", original.names)
    )
    if not (len(levels) and wanted and 1 <= len(columns) <= 2):
        raise InputError("conf and type must not be empty, and index must give one value or two")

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
    kinds = [kind for kind in _TYPES if kind in wanted or "all" in wanted]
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

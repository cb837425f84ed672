"""``boot_ci``: confidence intervals from a bootstrap."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from rstyle.bootstrap.interval_result import BootstrapIntervals
from rstyle.bootstrap.intervals import TYPES, Scale, Transformation, confidence_intervals
from rstyle.bootstrap.result import Bootstrap
from rstyle.errors import ArgumentError, InputError
from rstyle.linear.intervals import confidence_level
from rstyle.results import Call
from rstyle.runtime.arguments import match_option, positions, public, unwrapped
from rstyle.values.numeric_input import numeric_vector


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
    wanted = {match_option(kind, (*TYPES, "all"), "type") for kind in np.ravel(type).tolist()}
    original = bootstrap.original
    columns = (
        np.arange(original.length)[:2] if index is None else positions(index, original.length, "index", original.names)
    )
    if not (len(levels) and wanted and 1 <= len(columns) <= 2):
        raise InputError("conf and type must not be empty, and index must give one value or two")

    return confidence_intervals(bootstrap, call, levels, wanted, columns, L, Scale(h, hdot, hinv))

"""``boot``: a statistic's values on many resamples."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from rstyle.base.fits import r_result
from rstyle.base.registry import RFunction
from rstyle.bootstrap.resamples import Statistic, drawn_rows, numbers_of
from rstyle.bootstrap.result import Bootstrap
from rstyle.errors import ArgumentError, InputError
from rstyle.results import Call
from rstyle.runtime.arguments import match_option, public, whole_number
from rstyle.values import DataFrame, Factor, Vector, as_value, as_vector, character, require_memory


@public
def boot(
    data: object,
    statistic: Callable[..., object],
    R: int,
    sim: str = "ordinary",
    stype: str = "i",
    strata: ArrayLike | None = None,
    *,
    ran_gen: Callable[[object, object], object] | None = None,
    mle: object = None,
    **options: object,
) -> Bootstrap:
    """Bootstrap a statistic, with the resamples that R draws.

    Mirrors R's ``boot::boot``.

    Parameters
    ----------
    data : DataFrame, matrix or vector
        Its rows are resampled. The statistic receives it as it is.
    statistic : function
        ``statistic(data, i)`` gives a number or a vector. ``i`` holds the resample's positions, from 1 as in R: use
        ``rows(data, i)``, ``subset=i`` or ``data.iloc[i - 1]``.
    R : int
        The number of resamples.
    sim : {"ordinary", "permutation", "parametric"}
        Whether rows are drawn with replacement, are shuffled, or come from ``ran_gen``.
    stype : {"i", "f", "w"}
        Whether the statistic's second argument is positions, each row's frequency, or weights.
    strata : vector, optional
        Each row's group. Rows are resampled within their groups.
    ran_gen : function, optional
        For a parametric bootstrap, ``ran_gen(data, mle)`` makes new data, and the statistic takes only that.
    mle : optional
        The parameters for ``ran_gen``.
    **options
        Passed on to the statistic.

    Returns
    -------
    Bootstrap
        With the statistic of the data in ``t0``, and a row of ``t`` for each resample.

    Examples
    --------
    >>> from rstyle import boot, coef, data, lm, set_seed
    >>> def slope(cars, i):
    ...     return coef(lm("mpg ~ wt", cars, subset=i))["wt"]
    >>> set_seed(1)
    >>> boot(data("mtcars"), slope, R=200).t.shape
    (200, 1)
    """
    given = {"data": data, "statistic": statistic, "R": R, "sim": sim, "stype": stype, "strata": strata}
    call = Call.capture(boot, given | {"ran_gen": ran_gen, "mle": mle})
    count = whole_number(R, "R", 1)
    sim = match_option(sim, ("ordinary", "permutation", "parametric"), "sim")
    if (sim == "parametric") != callable(ran_gen):
        raise ArgumentError('sim="parametric" needs a function ran_gen, which no other kind of bootstrap takes')
    stype = match_option(stype, ("i", "f", "w"), "stype")
    measure = Statistic(statistic, data, stype, _strata(strata, _row_count(data)), options)

    if ran_gen is not None:
        rows, original = None, statistic(data, **options)
        values = (statistic(ran_gen(data, mle), **options) for _ in range(count))
    else:
        rows = drawn_rows(measure.strata, count, replace=sim == "ordinary")
        original = measure.of_rows(np.arange(measure.n))
        values = (measure.of_rows(resample) for resample in rows)
    t0 = numbers_of(original)
    require_memory(8 * count * len(t0), f"boot() with {count} replicates of {len(t0)} values")
    replicates = np.empty((count, len(t0)))
    for replicate, value in zip(replicates, values, strict=True):
        replicate[:] = numbers_of(value, len(t0))
    # The resamples are of use later only in a regression on the rows' frequencies, which needs that many of them.
    kept = rows if sim == "ordinary" and count >= measure.n else None
    return Bootstrap(as_vector(r_result(original)).copy(), replicates, sim, measure, kept, call)


def _row_count(data: object) -> int:
    if isinstance(data, Vector):
        n = data.nrow if isinstance(data, DataFrame) else data.dim[0] if data.dim else data.length
    elif hasattr(data, "shape") and data.shape:
        n = data.shape[0]
    elif isinstance(data, list | tuple | range):
        n = len(data)
    else:
        raise ArgumentError(f"data must be a data frame, a matrix or a vector, not a {type(data).__name__}")
    if not n:
        raise InputError("no data in call to boot(): it has no rows")
    return int(n)


def _strata(strata: ArrayLike | None, n: int) -> list[np.ndarray]:
    if strata is None:
        return [np.arange(n)]
    groups = RFunction(character(["factor"]))(as_value(strata))
    assert isinstance(groups, Factor)
    if groups.length != n or groups.is_na().any():
        raise InputError(f"strata must have a value for each of the {n} rows, with none missing")
    order = np.argsort(groups.data, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(groups.data[order])) + 1)

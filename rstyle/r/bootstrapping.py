"""``boot`` in ``r``. The data stays an R value, so that no resample pays to convert it."""

from __future__ import annotations

from rstyle.base.arguments import Dots
from rstyle.base.fits import Fit
from rstyle.base.registry import r_function
from rstyle.errors import ArgumentError
from rstyle.runtime.arguments import python_name
from rstyle.values import RObject, Vector, simplify


@r_function("boot", draws=True)
def boot(
    data: Vector,
    statistic: object,
    R: int,
    sim: str = "ordinary",
    stype: str = "i",
    strata: Vector | None = None,
    ran_gen: object = None,
    mle: RObject = None,
    *,
    dots: Dots,
) -> RObject:
    """R's form of ``rstyle.boot``, whose help describes the arguments."""
    from rstyle import bootstrap

    if not callable(statistic) or not (ran_gen is None or callable(ran_gen)):
        raise ArgumentError("statistic and ran_gen must be functions")
    if not all(part.name for part in dots):
        raise ArgumentError("boot() takes the statistic's further arguments only by name")
    options = {python_name(part.name): simplify(part.value) for part in dots}
    return Fit(
        bootstrap.boot(data.copy(), statistic, R, sim, stype, strata, ran_gen=ran_gen, mle=simplify(mle), **options)
    )

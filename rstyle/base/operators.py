"""R's operators and brackets as functions, for ``sapply(x, "[", 2)`` and ``outer(x, y, "^")``."""

from __future__ import annotations

from rstyle.base.arguments import Dots
from rstyle.base.fits import as_fit, indexable
from rstyle.base.registry import r_function
from rstyle.values import ALL, RObject, Subscript, Vector, as_vector, binary, dollar, extract, extract2, unary
from rstyle.values.brackets import subscripts_of
from rstyle.values.operators import ARITHMETIC, COMPARISONS


def _enter_operator(symbol: str) -> None:
    @r_function(symbol, reach="row", mask=True)
    def operator(e1: Vector, e2: Vector | None = None) -> Vector:
        return unary(symbol, e1) if e2 is None and symbol in ("+", "-") else binary(symbol, e1, as_vector(e2))


for _symbol in (*ARITHMETIC, *COMPARISONS, "&", "|", "%*%"):
    _enter_operator(_symbol)


@r_function("!", mask=True)
def _not(x: Vector) -> Vector:
    return unary("!", x)


def _subscripts(dots: Dots) -> list[Subscript]:
    return subscripts_of(tuple(argument.value for argument in dots))[0] or [ALL]


@r_function("[", "extract")
def _extract(x: RObject, dots: Dots, *, drop: bool | None = None) -> Vector:
    """R's ``x[...]``, as a function. ``slice(None)`` is an empty subscript."""
    subscripts = _subscripts(dots)
    return extract(indexable(x, subscripts), subscripts, drop)


@r_function("[[", "extract2")
def _extract2(x: RObject, dots: Dots) -> RObject:
    """R's ``x[[...]]``, as a function."""
    subscripts = _subscripts(dots)
    return extract2(indexable(x, subscripts), subscripts)


@r_function("$", "dollar")
def _dollar(x: RObject, name: str) -> RObject:
    """R's ``x$name`` in full: the name may be abbreviated, and one that is not there gives None."""
    fit = as_fit(x)
    return dollar(indexable(x), name) if fit is None else fit.dollar(name)

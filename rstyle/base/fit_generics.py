"""R's generic functions on fits. Those that give a number, or one for each row, may be called in a formula."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable

from rstyle import generics
from rstyle.base.arguments import Argument, Dots
from rstyle.base.fits import call_with_r_values, python_argument
from rstyle.base.registry import Reach, r_function
from rstyle.errors import ArgumentError
from rstyle.rtext.identifiers import make_unique
from rstyle.runtime.arguments import python_name
from rstyle.values import DataFrame, List, RObject, dollar, objects

_BY_REACH: dict[Reach | None, str] = {
    "ranks": "fitted fitted.values resid residuals predict rstandard rstudent hatvalues cooks.distance",
    "summary": "coef coefficients sigma deviance nobs",
    None: "anova confint vcov logLik extractAIC alias tidy glance augment",
}
_ALIASES = {"resid": "residuals", "coefficients": "coef", "fitted.values": "fitted"}
_COMPONENTS = {"coef": "coefficients", "residuals": "residuals", "fitted": "fitted"}
"""What these generics read from a plain list, such as that of ``lsfit``."""


def call_generic(name: str, x: object, dots: Dots) -> RObject:
    """One of rstyle's generics, by its Python name, on a fit. As in R, an argument's name may be abbreviated."""
    if isinstance(x, List) and not x.classes and name in _COMPONENTS:
        return dollar(x, _COMPONENTS[name])
    result = python_argument(x)
    method = generics.method_of(name, result)
    known = _parameters(method) if callable(method) and any(a.name for a in dots) else []
    named = {_completed(part.name, known): part.value for part in dots if part.name}
    if len(named) < sum(bool(part.name) for part in dots):
        raise ArgumentError(f"{name}() is given an argument twice")
    return call_with_r_values(getattr(generics, name), [result, *(part.value for part in dots if not part.name)], named)


def _parameters(method: Callable[..., object]) -> list[str]:
    return _function_parameters(method.__func__)[1:] if inspect.ismethod(method) else _function_parameters(method)


@functools.lru_cache(maxsize=256)
def _function_parameters(function: Callable[..., object]) -> list[str]:
    """Reading a signature takes a tenth of the time of a small prediction, so each is read once."""
    return list(inspect.signature(function).parameters)


def _completed(name: str, known: list[str]) -> str:
    matches = [option for option in known if option.startswith(python_name(name))]
    return matches[0] if len(matches) == 1 else name


def _generic(name: str) -> Callable[..., RObject]:
    def run(object: object, dots: Dots) -> RObject:
        return call_generic(name, object, dots)

    run.__doc__ = getattr(generics, name).__doc__.partition("\n")[0]
    return run


for _reach, _names in _BY_REACH.items():
    for _name in _names.split():
        r_function(_name, reach=_reach)(_generic(python_name(_ALIASES.get(_name, _name))))


def _enter_criterion(name: str) -> None:
    @r_function(name)
    def criterion(object: Argument, dots: Dots) -> RObject:
        """An information criterion, or for several fits a table of them, whose rows R names by the fits' code."""
        result = call_generic(name, object.value, dots)
        sources = [object.source, *(part.source for part in dots if not part.name)]
        if isinstance(result, DataFrame) and all(sources):
            return DataFrame(result.column_values(), result.names, objects(make_unique(sources)))
        return result


_enter_criterion("AIC")
_enter_criterion("BIC")

"""Calling one of R's functions from Python."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field

from rstyle.base.arguments import Argument
from rstyle.base.registry import METHODS, Function, own_method
from rstyle.base.script_functions import call_matched
from rstyle.r.shortcuts import SHORTCUTS, Shortcut
from rstyle.values import Double, RObject, Vector, as_value, simplify


@dataclass
class Visibility:
    """R prints a value at the top level unless the function that gave it last was an invisible one."""

    hidden: object = field(default_factory=object)


VISIBILITY = Visibility()
_NOTHING_HIDDEN = object()
SILENT_WHEN_NULL = frozenset({"subsets", "influencePlot", "qqPlot"})
"""Plots that print what they picked out, and print nothing when they give NULL."""


def python_function(function: Function) -> Callable[..., RObject]:
    """The function as ``r`` offers it: it takes any Python values, and gives a value that nothing else holds."""

    name, shortcut = function.name, _shortcut(function)

    def call(*args: object, **kwargs: object) -> RObject:
        if name in METHODS and args and (method := own_method(name, args[0])):
            return call_matched(method, args, kwargs)
        if shortcut is not None and not kwargs and (answer := shortcut(args)) is not None:
            VISIBILITY.hidden = _NOTHING_HIDDEN
            return answer
        arguments = [given if type(given) is Argument else Argument("", given) for given in args]
        if kwargs:
            arguments += map(Argument, kwargs, kwargs.values())
        result = function.call(arguments)
        result = result if type(result) is Double else as_value(result)
        if isinstance(result, Vector):
            result = simplify(result.copy(), function.mask) if function.scalar else result.copy()
        is_hidden = function.invisible or (result is None and name in SILENT_WHEN_NULL)
        VISIBILITY.hidden = result if is_hidden else _NOTHING_HIDDEN
        return result

    call.__name__ = call.__qualname__ = function.python_name
    call.__module__ = "rstyle.r"
    call.__doc__ = function.run.__doc__ or f"R's ``{function.name}``."
    call.__signature__ = _signature(function)  # type: ignore[attr-defined]
    call.r_function = function  # type: ignore[attr-defined]
    return call


def _shortcut(function: Function) -> Shortcut | None:
    if function.name in ("rnorm", "runif"):
        # These take Python's own numbers, and give one draw as a scalar.
        return lambda args: function.run(1) if len(args) == 1 and type(args[0]) is int and args[0] == 1 else None
    return SHORTCUTS.get(function.name)


def _signature(function: Function) -> inspect.Signature:
    """R's parameters, as ``help`` shows them."""
    shown = []
    for parameter in function.signature.parameters.values():
        if parameter.annotation == "Dots":
            shown.append(inspect.Parameter("dots", inspect.Parameter.VAR_POSITIONAL))
        elif parameter.annotation != "Learn":
            shown.append(parameter.replace(annotation=inspect.Parameter.empty))
    return inspect.Signature(shown)

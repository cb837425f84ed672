"""Calling one of R's functions from Python."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field

from rstyle.base.arguments import Argument
from rstyle.base.registry import Function
from rstyle.values import Double, RObject, Vector, as_value, simplify

METHODS: dict[str, dict[str, Callable[..., object]]] = {}
"""A script's own S3 methods: for each generic's name, the method for each class."""


@dataclass
class Visibility:
    """R prints a value at the top level unless the function that gave it last was an invisible one."""

    hidden: object = field(default_factory=object)


VISIBILITY = Visibility()
_NOTHING_HIDDEN = object()


def classes_of(value: object) -> tuple[str, ...]:
    """The classes that choose a script's own method. A fit made through ``r`` has R's, too."""
    return tuple(getattr(value, "classes", ()))


def _own_method(function: Function, first: object) -> Callable[..., object] | None:
    methods = METHODS[function.name]
    return next((methods[name] for name in classes_of(first) if name in methods), None)


def python_function(function: Function) -> Callable[..., RObject]:
    """The function as ``r`` offers it: it takes any Python values, and gives a value that nothing else holds."""

    def call(*args: object, **kwargs: object) -> RObject:
        if function.name in METHODS and args and (method := _own_method(function, args[0])):
            return method(*args, **kwargs)
        arguments = [given if type(given) is Argument else Argument("", given) for given in args]
        if kwargs:
            arguments += map(Argument, kwargs, kwargs.values())
        result = function.call(arguments)
        result = result if type(result) is Double else as_value(result)
        if isinstance(result, Vector):
            result = simplify(result.copy(), function.mask) if function.scalar else result.copy()
        VISIBILITY.hidden = result if function.invisible else _NOTHING_HIDDEN
        return result

    call.__name__ = call.__qualname__ = function.python_name
    call.__module__ = "rstyle.r"
    call.__doc__ = function.run.__doc__ or f"R's ``{function.name}``."
    call.__signature__ = _signature(function)  # type: ignore[attr-defined]
    call.r_function = function  # type: ignore[attr-defined]
    return call


def _signature(function: Function) -> inspect.Signature:
    """R's parameters, as ``help`` shows them."""
    shown = []
    for parameter in function.signature.parameters.values():
        if parameter.annotation == "Dots":
            shown.append(inspect.Parameter("dots", inspect.Parameter.VAR_POSITIONAL))
        elif parameter.annotation != "Learn":
            shown.append(parameter.replace(annotation=inspect.Parameter.empty))
    return inspect.Signature(shown)

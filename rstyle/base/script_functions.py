"""Calling a script's own functions and methods as R would."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence

from rstyle.base.arguments import DOTS, bind_arguments
from rstyle.runtime.arguments import python_name


def call_matched(function: Callable[..., object], unnamed: Sequence[object], named: Mapping[str, object]) -> object:
    """Call a Python function as R matches arguments: by name, which may be abbreviated, and only then by position."""
    if not named:
        return function(*unnamed)
    if not inspect.isfunction(function):
        return function(*unnamed, **{python_name(name): value for name, value in named.items()})
    signature = inspect.signature(function)
    is_open = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    parameters = {DOTS if part.kind in is_open else part.name: part for part in signature.parameters.values()}
    names = ("",) * len(unnamed) + tuple(named)
    filled = bind_arguments(function.__name__, tuple(parameters), (), names)
    given = list(zip(filled, names, (*unnamed, *named.values()), strict=True))
    call = signature.bind_partial()
    call.arguments.update((parameter, value) for parameter, _, value in given if parameter != DOTS)
    call.apply_defaults()
    more = [value for parameter, name, value in given if parameter == DOTS and not name]
    options = {name: value for parameter, name, value in given if parameter == DOTS and name}
    return function(*call.args, *more, **call.kwargs, **options)

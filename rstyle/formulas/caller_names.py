"""The variables and functions of the code that called rstyle."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping
from types import FrameType, FunctionType, ModuleType
from typing import Any

from rstyle.runtime.arguments import python_name
from rstyle.runtime.callers import caller_frame

ABSENT: Any = object()


def _namespaces() -> Iterator[Mapping[str, Any]]:
    """The caller's locals, those of the running functions that enclose it in the source, then its globals.

    Python gives a nested function or comprehension only the outer variables that its code mentions, and a formula's
    names are in a string; so the outer frames are found on the stack.
    """
    inner = caller_frame()
    yield inner.f_locals
    outer: FrameType | None = inner.f_back
    while outer is not None and inner.f_code.co_name != "<module>":
        if any(constant is inner.f_code for constant in outer.f_code.co_consts):
            inner = outer
            yield inner.f_locals
        outer = outer.f_back
    yield inner.f_globals


def _bindings(name: str) -> Iterator[Any]:
    """Each value of that name, innermost first; R's ``age.grid`` may be spelt ``age_grid``."""
    if not name.startswith("__"):
        for spelling in dict.fromkeys((name, python_name(name))):
            yield from (namespace[spelling] for namespace in _namespaces() if spelling in namespace)


def _is_data(value: Any) -> bool:
    return not (callable(value) or isinstance(value, ModuleType))


def caller_variable(name: str) -> Any:
    return next(filter(_is_data, _bindings(name)), ABSENT)


def caller_variable_names() -> list[str]:
    return [name for space in _namespaces() for name, value in space.items() if name[:1] != "_" and _is_data(value)]


def caller_function(name: str) -> Callable[..., Any] | None:
    """A function that the caller's own module defines; never a builtin, a class or an import."""
    for value in filter(callable, _bindings(name)):
        original = inspect.unwrap(value)
        if isinstance(original, FunctionType) and original.__globals__ is caller_frame().f_globals:
            return value  # type: ignore[no-any-return]
    return None

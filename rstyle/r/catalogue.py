"""What ``r`` holds, and where each name comes from."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from rstyle.base.registry import CONSTANTS, FUNCTIONS, F, Function, load_package, loading
from rstyle.errors import suggestion
from rstyle.r.calling import python_function
from rstyle.runtime.arguments import python_name
from rstyle.values import simplify
from rstyle.values.brackets import KEEP_DIMS

Names: TypeAlias = list[str]

# The packages whose modules enter functions. They are loaded in this order, only until a name is found.
_PACKAGES = ("rstyle.base", "rstyle.formulas", "rstyle.tables", "rstyle.graphics.functions", "rstyle.r")
_USED_IN_LOOPS = (
    "rstyle.r.helpers",
    "rstyle.base.matrices.making",
    "rstyle.base.objects.conversions",
    "rstyle.base.statistics.random_draws",
)

HELPERS: dict[str, object] = {"keep_dims": KEEP_DIMS}
"""What ``r`` has for Python's sake, and R has not. These take and give Python's objects as they are."""


def helper(function: F) -> F:
    """Enter a plain Python function in ``r`` under its own name."""
    HELPERS[function.__name__] = function
    return function


def _loading() -> Iterator[None]:
    return loading(_USED_IN_LOOPS, _PACKAGES)


def find(r_name: str) -> Function | None:
    """The function that R calls so, if ``r`` has it."""
    return FUNCTIONS.get(r_name) or next((FUNCTIONS[r_name] for _ in _loading() if r_name in FUNCTIONS), None)


def member(name: str) -> object:
    """What ``r.name`` is."""
    if name.startswith("__"):
        raise AttributeError(name)
    for _ in _loading():
        if name in HELPERS:
            return HELPERS[name]
        for constant, make in CONSTANTS.items():
            if python_name(constant) == name:
                return simplify(make())
        for function in FUNCTIONS.values():
            if function.python_name == name:
                return python_function(function)
    raise AttributeError(f"r has no {name!r}{suggestion(name, all_names())}")


def all_names() -> Names:
    for package in _PACKAGES:
        load_package(package)
    names = [*HELPERS, *map(python_name, CONSTANTS), *(function.python_name for function in FUNCTIONS.values())]
    return sorted({name for name in names if name.isidentifier()})

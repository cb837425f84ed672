"""The arguments of a call, and R's way of matching them to a function's parameters."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from rstyle.errors import ArgumentError, listing, suggestion
from rstyle.runtime.arguments import python_name
from rstyle.values import RObject, Vector, as_vector

T = TypeVar("T")
DOTS = "..."


class Argument(NamedTuple):
    name: str
    """The name that the call gave it, or ""."""
    value: RObject
    source: str = ""
    """Its R code, where that is known. ``data.frame`` and ``cbind`` make names from it."""


class Dots(list[Argument]):
    """The arguments in R's ``...``, in the order of the call."""

    @classmethod
    def of(cls, *values: RObject) -> Dots:
        return cls(Argument("", value) for value in values)

    def vectors(self) -> list[Vector]:
        """The values, with NULL as an empty vector."""
        return [as_vector(argument.value) for argument in self]

    def refuse_names(self, function: str) -> None:
        """For a function whose ``...`` takes only values, a named one is an argument that it does not have."""
        for argument in self:
            if argument.name:
                raise ArgumentError(f"{function}() has no argument {argument.name!r}")


class Learn:
    """What a call in a formula remembers from the training rows. Outside a formula it remembers nothing."""

    def __call__(self, compute: Callable[[], T]) -> T:
        """What `compute` gave in training, such as a spline's knots. A function calls this at most once."""
        return compute()

    def note(self, topic: str, fact: T) -> T:
        """A small fact about the call, as it was in training. Unlike what is learnt, it need not come from all rows."""
        return fact


@functools.lru_cache(maxsize=1024)
def bind_arguments(
    function: str, parameters: tuple[str, ...], required: tuple[str, ...], names: tuple[str, ...]
) -> tuple[str, ...]:
    """The parameter that each argument fills: by its whole name, then by the start of it, then by position."""
    positional = parameters[: parameters.index(DOTS)] if DOTS in parameters else parameters
    spelt = [python_name(name) for name in names]
    bound = [name if name in parameters else "" for name in spelt]
    for place, name in enumerate(spelt):
        if name and not bound[place]:
            completions = [option for option in positional if option.startswith(name) and option not in spelt]
            if len(completions) != 1 and DOTS not in parameters:
                hint = suggestion(name, parameters) or f"; it takes {_in_r(parameters)}"
                raise ArgumentError(f"{function}() has no argument {names[place]!r}{hint}")
            bound[place] = completions[0] if len(completions) == 1 else DOTS
    free = iter([name for name in positional if name not in bound])
    bound = [name or next(free, DOTS) for name in bound]
    if DOTS in bound and DOTS not in parameters:
        raise ArgumentError(f"{function}() takes at most {len(parameters)} arguments: {_in_r(parameters)}")
    for name in parameters:
        if name != DOTS and bound.count(name) > 1:
            raise ArgumentError(f"{function}() is given {_in_r([name])} twice")
        if name in required and name not in bound:
            raise ArgumentError(f"{function}() needs its argument {_in_r([name])}")
    return tuple(bound)


def _in_r(parameters: Sequence[str]) -> str:
    return listing([name.rstrip("_").replace("_", ".") for name in parameters], len(parameters))

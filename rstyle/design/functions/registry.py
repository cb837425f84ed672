"""The table of R functions, and R's way of matching a call's arguments to one.

A function's Python signature is its R signature, with ``_`` for a dot. An annotation of ``bool``, ``int``, ``float``,
``str`` or ``Numbers`` converts and checks the argument. A first parameter named ``site`` receives the evaluator.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Protocol, TypeVar

import numpy as np

from rstyle.design.evaluation import coercion
from rstyle.errors import InputError, listing, suggestion
from rstyle.runtime.arguments import python_name
from rstyle.syntax.nodes import Node

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
Numbers = np.ndarray
Reach = Literal["row", "summary", "neighbours", "ranks"]
"""What a result depends on: its own row (and what `Site.learn` kept); all rows, giving a summary that new data reuses;
other rows, so that new ones are checked beside training's; or all rows in a way that has no meaning for new ones."""

_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "bool": coercion.flag,
    "int": coercion.whole,
    "float": coercion.number,
    "str": coercion.word,
    "Numbers": coercion.numbers,
}
_PACKAGES = ("base", "stats", "splines", "survival", "glmnet", "utils")
_PYTHON_PREFIXES = ("np.", "numpy.", "math.", "pd.", "scipy.", "sp.")
_INSTEAD = {"Q": "`backticks`", "center": "scale(x, scale = FALSE)", "standardize": "scale()", "cr": "ns()"}
_INSTEAD |= {"Treatment": "contr.treatment or relevel()", "Sum": "contr.sum", "Helmert": "contr.helmert"}
_INSTEAD |= {"lag": "c(NA, head(x, -1)), since lag() does not shift a plain vector", "s": "ns() or bs() with lm"}
_INSTEAD |= {"tapply": "ave(x, g, FUN = mean)", "table": "ave(x, g, FUN = length)", "apply": "rowSums() or pmax()"}
_OF_FITS = ("fitted", "resid", "residuals", "predict", "rstandard", "rstudent", "hatvalues", "cooks.distance")
_REST = "..."


class Site(Protocol):
    """The place of a call, as a function sees it."""

    node: Node

    @property
    def training(self) -> bool: ...

    def learn(self, compute: Callable[[], T]) -> T: ...

    def noted(self, topic: str, fact: T) -> T: ...


@dataclass(frozen=True)
class Function:
    run: Callable[..., Any]
    reach: Reach
    any_type: bool
    """Whether its x may have another type in new data, as for ``factor(x)``."""
    words: tuple[str, ...]
    """The parameters that take a bare word, as in ``C(g, sum)``."""
    named_rest: bool
    """Whether its ``...`` takes names, as ``cbind(a = x)`` does."""

    @cached_property
    def parameters(self) -> dict[str, inspect.Parameter]:
        found = inspect.signature(self.run).parameters.values()
        return {_REST if part.kind is part.VAR_POSITIONAL else part.name: part for part in found}

    def bind(self, call: Node) -> list[str]:
        """The parameter that each argument fills: by its name or the start of it, then by position."""
        known = [name for name in self.parameters if name != "site"]
        positional = known[: known.index(_REST)] if _REST in known else known
        bound = [self._named(name, known, positional, call) if name else "" for name in call.names]
        free = iter([name for name in positional if name not in bound])
        bound = [name or next(free, _REST) for name in bound]
        if _REST in bound and _REST not in known:
            raise InputError(f"{call.value}() takes at most {len(known)} arguments: {_spelt(known)}")
        for name in known:
            if name != _REST and bound.count(name) > 1:
                raise InputError(f"{call.value}() is given {_spelt([name])} twice")
            if name != _REST and name not in bound and self.parameters[name].default is inspect.Parameter.empty:
                raise InputError(f"{call.value}() needs its argument {_spelt([name])}")
        return bound

    def _named(self, given: str, known: list[str], positional: list[str], call: Node) -> str:
        name = python_name(given)
        matches = [name] if name in known else [option for option in positional if option.startswith(name)]
        if len(matches) == 1:
            return matches[0]
        if self.named_rest:
            return _REST
        raise InputError(f"{call.value}() has no argument {given!r}; it takes {_spelt(known)}")

    def apply(self, site: Site, call: Node, bound: list[str], arguments: list[Any]) -> Any:
        rest, named = [], {"site": site} if "site" in self.parameters else {}
        for name, value, child in zip(bound, arguments, call.children, strict=True):
            value = self._converted(name, value, child)
            if name == _REST:
                rest.append(value)
            else:
                named[name] = value
        if not rest:
            return self.run(**named)
        leading = list(self.parameters)[: list(self.parameters).index(_REST)]
        return self.run(*[named.pop(name, self.parameters[name].default) for name in leading], *rest, **named)

    def _converted(self, name: str, value: Any, child: Node) -> Any:
        annotation = str(self.parameters[name].annotation)
        convert = _CONVERTERS.get(annotation.removesuffix(" | None"))
        if convert is None or (value is None and annotation.endswith("None")):
            return value
        try:
            return convert(value)
        except InputError as error:
            raise child.error(str(error)) from None


FUNCTIONS: dict[str, Function] = {}


def r_function(
    *names: str, reach: Reach = "row", any_type: bool = False, words: tuple[str, ...] = (), named_rest: bool = False
) -> Callable[[F], F]:
    """Enter a function in the table under R's names."""

    def enter(run: F) -> F:
        FUNCTIONS.update(dict.fromkeys(names, Function(run, reach, any_type, words, named_rest)))
        return run

    return enter


def find_function(name: str) -> Function:
    package, _, bare = name.rpartition("::")
    if bare in FUNCTIONS and (not package or package in _PACKAGES):
        return FUNCTIONS[bare]
    if name.startswith(_PYTHON_PREFIXES):
        hint = suggestion(name.rpartition(".")[2], FUNCTIONS)
        raise InputError(f"{name} is Python, but what stands inside a formula is R{hint}")
    if bare in _OF_FITS:
        raise InputError(f"a formula cannot call {name}(); assign its value to a variable, and name that instead")
    hint = f"; in R, use {_INSTEAD[name]}" if name in _INSTEAD else suggestion(bare, FUNCTIONS)
    hint = hint or "; a formula can call R's common functions, and those that your own module defines with def"
    raise InputError(f"could not find function {name!r}{hint}")


def _spelt(parameters: list[str]) -> str:
    return listing([name.rstrip("_").replace("_", ".") for name in parameters], len(parameters))

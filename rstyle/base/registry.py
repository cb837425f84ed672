"""The table of R functions.

A function is written on R values, under ``@r_function("its.name")``. Its Python signature is its R signature, with
``_`` for a dot. The annotation of a parameter says what the function receives, whoever calls it:

===================================== ==================================================================================
``Vector``                            Any R value; NULL is an empty one of type "NULL"
``RObject``                           The same, or None for NULL, or a function, a formula or a fit
``bool``, ``int``, ``float``, ``str`` One checked Python value
``Numbers``                           The cells as a flat float64 array
``RFunction``                         A function to call on R values, which was given as a function or by its name
``Dots``                              R's ``...``; the parameters after it must be keyword-only
``Learn``                             No argument of R's, but what a formula remembers from training; it comes first
``object``                            The argument just as Python gave it
``Argument``                          The same as its ``value``, with its R code where that is known, for a label
===================================== ==================================================================================

With ``| None``, NULL arrives as None. A default is used as it stands. The function returns an R value or None; a Python
bool, str or float is converted too, but note that a Python int is R's double.
"""

from __future__ import annotations

import functools
import importlib
import inspect
import pkgutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Literal, TypeAlias, TypeVar

import numpy as np

from rstyle.base.arguments import DOTS, Argument, Dots, Learn, bind_arguments
from rstyle.base.script_functions import call_matched
from rstyle.errors import InputError
from rstyle.runtime.arguments import python_name
from rstyle.values import (
    Language,
    RObject,
    Vector,
    as_bool,
    as_float,
    as_int,
    as_numbers,
    as_str,
    as_value,
    as_vector,
    simplify,
)
from rstyle.values.strictness import IN_CODE, IN_FORMULA

F = TypeVar("F", bound=Callable[..., object])
Numbers: TypeAlias = np.ndarray
Reach = Literal["row", "summary", "neighbours", "ranks"]
"""What a result depends on, which a formula must know to treat new rows as it did the old.

row: its own row, and what `Learn` kept. summary: all rows, giving a summary that new data reuses. neighbours: other
rows, so that new ones are checked beside training's. ranks: all rows, in a way that has no meaning for new ones.
"""

_NO_MEMORY = Learn()
_MOST_USED = [
    f"rstyle.base.{topic}"
    for topic in (
        "constants",
        "operators",
        "statistics.mathematics",
        "vectors.combining",
        "vectors.sequences",
        "objects.dimensions",
        "statistics.summaries",
    )
]

METHODS: dict[str, dict[str, Callable[..., object]]] = {}
"""A script's own S3 methods: for each generic's name, the method for each class."""


def own_method(generic: str, first: object) -> Callable[..., object] | None:
    """The script's method for a first argument. A fit made through ``r`` has R's classes, too."""
    methods = METHODS.get(generic, {})
    return next((methods[name] for name in getattr(first, "classes", ()) if name in methods), None)


class RFunction:
    """A function that was passed to one of R's, as ``FUN`` is. It is called with R values, and gives one."""

    def __init__(self, given: object) -> None:
        name = as_str(given) if isinstance(given, Vector) else None
        self.entry = find_function(name) if name else getattr(given, "r_function", None)
        """Its entry in the table, if it is one of R's, so that a caller can take a quicker way for mean or sum."""
        self.given = given
        if self.entry is None and not callable(given):
            raise InputError(f"could not find function {name!r}" if name else "a function is needed here")
        if self.entry is not None and IN_FORMULA.get() and self.entry.reach is None:
            raise InputError(f"a formula cannot call {self.entry.name}()")
        if self.entry is not None and IN_CODE.get() and self.entry.has_effects:
            raise InputError(f"R code in a string cannot call {self.entry.name}(); call it from Python")

    def __call__(self, *values: RObject, dots: Sequence[Argument] = ()) -> RObject:
        return self.call([*(Argument("", value) for value in values), *dots])

    def call(self, arguments: Sequence[Argument]) -> RObject:
        function = self.given
        if self.entry is not None:
            function = own_method(self.entry.name, arguments[0].value) if METHODS and arguments else None
            if function is None:
                return as_value(self.entry.call(arguments))
        positional = [_for_python(part.value) for part in arguments if not part.name]
        named = {part.name: _for_python(part.value) for part in arguments if part.name}
        return as_value(call_matched(function, positional, named))  # type: ignore[arg-type]


def _for_python(value: RObject) -> RObject:
    return simplify(value.copy() if isinstance(value, Vector) else value)


def _quick(convert: Callable[[RObject], object], plain: type) -> Callable[[object], object]:
    return lambda raw: raw if type(raw) is plain and raw == raw else convert(as_value(raw))


_CONVERTERS: dict[str, Callable[[object], object]] = {
    "Vector": lambda raw: as_vector(as_value(raw)),
    "RObject": as_value,
    "bool": _quick(as_bool, bool),
    "int": _quick(as_int, int),
    "float": _quick(as_float, float),
    "str": _quick(as_str, str),
    "Numbers": lambda raw: as_numbers(as_value(raw)),
    "RFunction": lambda raw: RFunction(as_value(raw)),
    "object": lambda raw: raw,
    "Argument": lambda raw: raw,
}


def _converter(annotation: str) -> Callable[[object], object]:
    convert = _CONVERTERS[annotation.removesuffix(" | None")]
    if not annotation.endswith(" | None"):
        return convert
    return lambda raw: None if raw is None or (isinstance(raw, Vector) and raw.type == "NULL") else convert(raw)


class ArgumentFault(InputError):
    """An argument could not be converted. `place` says which, so that a formula can underline it."""

    place = 0


@dataclass(frozen=True)
class Function:
    name: str
    run: Callable[..., object]
    reach: Reach | None = None
    """None if no formula may call it, as none may call what touches files, prints or sets options."""
    any_type: bool = False
    """Whether its x may have another type in new data than in training, as for ``factor(x)``."""
    words: tuple[str, ...] = ()
    """The parameters that take a bare word in a formula, as in ``C(g, sum)``."""
    mask: bool = False
    """Whether it is a test, such as ``is.na``, whose result pandas should take as a mask."""
    scalar: bool = True
    """Whether a result of one plain element reaches Python as a scalar."""
    invisible: bool = False
    """Whether R does not print its result at the top level."""
    draws: bool = False
    """Whether it takes numbers from the random stream."""
    code: tuple[str, ...] = ()
    """The parameters, ``...`` among them, for which a plain Python string is R code. They receive a `Language`."""

    @cached_property
    def python_name(self) -> str:
        """Its name in ``r``: ``names<-`` is ``set_names``, and ``faraway::vif`` is ``faraway_vif``."""
        name = f"set_{self.name[:-2]}" if self.name.endswith("<-") else self.name.replace("::", "_")
        return python_name(name)

    @property
    def has_effects(self) -> bool:
        """Whether it prints, draws, sets options or touches files. All that do are invisible, or read files."""
        return self.invisible or self.name.startswith(("read", "file.", "load", "dev.")) or self.name == "data"

    def __getstate__(self) -> dict[str, object]:
        """Without what is cached, which does not pickle."""
        return {part.name: getattr(self, part.name) for part in fields(self)}

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.run)

    @cached_property
    def _kinds(self) -> dict[str, str]:
        """Each parameter's annotation, as text."""
        return {name: str(part.annotation) for name, part in self.signature.parameters.items()}

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """Its parameters in R's order and Python's spelling, with ``...``."""
        return tuple(DOTS if kind == "Dots" else name for name, kind in self._kinds.items() if kind != "Learn")

    @cached_property
    def required(self) -> tuple[str, ...]:
        given = self.signature.parameters
        return tuple(name for name in self.parameters if name != DOTS and given[name].default is given[name].empty)

    @cached_property
    def _converters(self) -> dict[str, Callable[[object], object]]:
        return {name: _converter(self._kinds[name]) for name in self.parameters if name != DOTS}

    @cached_property
    def _special(self) -> tuple[str | None, str | None]:
        """The names of the parameters that receive ``...`` and the formula's memory."""
        by_kind = {kind: name for name, kind in self._kinds.items()}
        return by_kind.get("Dots"), by_kind.get("Learn")

    def bind(self, names: Sequence[str]) -> tuple[str, ...]:
        """The parameter that each argument fills, given the arguments' names, with "" for none."""
        return bind_arguments(self.name, self.parameters, self.required, tuple(names))

    def call(self, arguments: Sequence[Argument], learn: Learn = _NO_MEMORY) -> object:
        dots_name, learn_name = self._special
        given: dict[str, object] = {} if learn_name is None else {learn_name: learn}
        dots = Dots()
        bound = self.bind([argument.name for argument in arguments])
        for place, (parameter, argument) in enumerate(zip(bound, arguments, strict=True)):
            if parameter in self.code and type(argument.value) is str:
                argument = argument._replace(value=Language(argument.value))
            if parameter == DOTS:
                dots.append(Argument(argument.name, as_value(argument.value), argument.source))
                continue
            if self._kinds[parameter] == "Argument":
                given[parameter] = (
                    Argument("", *argument[1:]) if type(argument.value) is not Argument else argument.value
                )
                continue
            try:
                given[parameter] = self._converters[parameter](argument.value)
            except InputError as error:
                fault = ArgumentFault(f"{self.name}(), argument {parameter}: {error}")
                fault.place = place
                raise fault from None
        if dots_name is not None:
            given[dots_name] = dots
        with np.errstate(all="ignore"):
            return self.run(**given)


FUNCTIONS: dict[str, Function] = {}
CONSTANTS: dict[str, Callable[[], RObject]] = {}
"""Values such as ``pi`` and ``letters``, each made afresh when it is asked for."""


def r_function(
    *names: str,
    reach: Reach | None = None,
    any_type: bool = False,
    words: tuple[str, ...] = (),
    mask: bool = False,
    scalar: bool = True,
    invisible: bool = False,
    draws: bool = False,
    code: tuple[str, ...] = (),
) -> Callable[[F], F]:
    """Enter a function in the table under R's names. `Function` explains the options."""

    def enter(run: F) -> F:
        for name in names:
            if name in FUNCTIONS:
                raise RuntimeError(f"{name} is entered twice, here and in {FUNCTIONS[name].run.__module__}")
            FUNCTIONS[name] = Function(name, run, reach, any_type, words, mask, scalar, invisible, draws, code)
        return run

    return enter


@functools.cache
def load_package(name: str) -> None:
    """Import all the modules of a package, which enter their functions in the table."""
    package = importlib.import_module(name)
    for module in pkgutil.walk_packages(package.__path__, f"{name}."):
        importlib.import_module(module.name)


@functools.cache
def _load_module(name: str) -> None:
    importlib.import_module(name)


def loading(more: Sequence[str] = (), packages: Sequence[str] = ("rstyle.base",)) -> Iterator[None]:
    """Load base R's most used modules, `more` modules, and then whole packages. A caller stops when it has its name."""
    for module in (*_MOST_USED, *more):
        _load_module(module)
        yield
    for package in packages:
        load_package(package)
        yield


def find_function(name: str) -> Function | None:
    """The function of that name among those of base R and of the packages that are loaded."""
    return FUNCTIONS.get(name) or next((FUNCTIONS[name] for _ in loading() if name in FUNCTIONS), None)

"""The parts of R's language that Python lacks: missing and delayed arguments, ``switch``, ``&&`` and methods."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from rstyle.base.arguments import Dots
from rstyle.base.registry import METHODS, r_function
from rstyle.base.script_functions import call_matched
from rstyle.errors import InputError, listing
from rstyle.r.calling import VISIBILITY
from rstyle.r.catalogue import HELPERS, helper, member
from rstyle.r.helpers import copy
from rstyle.values import RObject, Vector, as_value, as_vector, binary, describe, promote, simplify

Delayed = Callable[[], object]


def _r(name: str, *arguments: object) -> Vector:
    return as_vector(as_value(member(name)(*arguments)))  # type: ignore[operator]


class _Missing:
    """The default of a parameter whose own default is worked out in the function, or that has none."""

    def __repr__(self) -> str:
        return "r.MISSING"


MISSING = HELPERS["MISSING"] = _Missing()


@helper
def missing(argument: object) -> bool:
    """Whether a parameter whose default is ``r.MISSING`` was left out of the call."""
    return argument is MISSING


class _Promise:
    def __init__(self, compute: Delayed) -> None:
        self.compute = compute

    @cached_property
    def value(self) -> object:
        return self.compute()


@helper
def delay(compute: Delayed) -> object:
    """An argument that runs when the function first asks for it with `force`, as all of R's do."""
    return _Promise(compute)


@helper
def force(argument: object) -> object:
    """The value of an argument, which may have been put off with `delay`."""
    return argument.value if isinstance(argument, _Promise) else argument


@helper
def delayed_copy(argument: object) -> object:
    """``copy`` for an argument that may be delayed or missing, and that stays so."""
    return argument if argument is MISSING else _Promise(lambda: copy(force(argument)))


@helper
def visible(x: object) -> object:
    """x, marked so that `show` prints it even if it was `invisible` a moment ago."""
    VISIBILITY.hidden = MISSING
    return x


def _one_truth(value: object, operator: str) -> Vector:
    vector = as_vector(as_value(value))
    if vector.length != 1 or not vector.is_number:
        raise InputError(f"each side of {operator} must be one logical value, not {describe(vector)}")
    return binary("!=", promote(vector.bare(), "double"), as_vector(as_value(0)))


def _short_circuit(left: object, right: Delayed, operator: str, deciding: bool) -> RObject:
    first = _one_truth(left, operator * 2)
    if not first.is_na()[0] and bool(first) is deciding:
        return simplify(first)
    return simplify(binary(operator, first, _one_truth(right(), operator * 2)))


@helper
def and_(left: object, right: Delayed) -> RObject:
    """R's ``left && right()``. Unlike Python's ``and`` it allows NA, and always gives a logical value."""
    return _short_circuit(left, right, "&", deciding=False)


@helper
def or_(left: object, right: Delayed) -> RObject:
    """R's ``left || right()``. Unlike Python's ``or`` it allows NA, and always gives a logical value."""
    return _short_circuit(left, right, "|", deciding=True)


@helper
def lazy_ifelse(test: object, yes: Delayed, no: Delayed) -> RObject:
    """``ifelse`` that runs `yes` and `no` only if the test chooses them somewhere, which matters if they draw."""
    truth = _r("as_logical", test)
    choices = truth.numbers()
    chosen = [part() if (choices == wanted).any() else False for part, wanted in ((yes, 1), (no, 0))]
    return simplify(_r("ifelse", test, *chosen))


def _switch_subject(value: object) -> Vector:
    subject = as_vector(as_value(value))
    if subject.length != 1 or subject.type == "list":
        raise InputError(f"switch() chooses by one string or one number, not by {describe(subject)}")
    return subject


@helper
def one_string(value: object) -> str | None:
    """What ``switch`` looks for among named alternatives, for a ``match`` statement."""
    subject = _switch_subject(value)
    if subject.type != "character" or "factor" in subject.classes:
        raise InputError(f"these alternatives are chosen by name, so a string is needed, not {describe(subject)}")
    return None if subject.is_na()[0] else str(subject.strings()[0])


@helper
def one_position(value: object) -> int | None:
    """Which of its unnamed alternatives ``switch`` takes, from 1, for a ``match`` statement."""
    subject = _switch_subject(value)
    if subject.type == "character":
        raise InputError("these alternatives are chosen by position, so a number is needed, not a string")
    return None if subject.is_na()[0] else int(subject.data[0])


@r_function("switch")
def switch(EXPR: RObject, dots: Dots) -> RObject:
    """The alternative that a string names, or else the unnamed one; or the one at a position. All are run first."""
    if _switch_subject(EXPR).type != "character":
        position = one_position(EXPR) or 0
        return dots[position - 1].value if 1 <= position <= len(dots) else None
    name = one_string(EXPR)
    chosen = [part for part in dots if part.name == name] or [part for part in dots if not part.name]
    return chosen[0].value if chosen else None


@r_function("match.arg")
def match_arg(arg: Vector, choices: Vector) -> str:
    """The choice that `arg` spells or abbreviates. If `arg` is all the choices, as a default is, the first."""
    options, given = choices.strings().tolist(), arg.strings().tolist() if arg.length else []
    if given in ([], options):
        return str(options[0])
    longer = [option for option in options if len(given) == 1 and option.startswith(given[0])]
    if given[0] not in longer and len(longer) != 1:
        raise InputError(f"'arg' should be one of {listing(options, len(options))}")
    return str(given[0] if given[0] in longer else longer[0])


@helper
def function_or(candidate: object, otherwise: object) -> object:
    """The candidate if it is a function. In a call, R passes over a variable that is not."""
    return candidate if callable(candidate) else otherwise


@helper
def use_method(generic: str, x: object, /, *args: object, **kwargs: object) -> object:
    """Call the method that `method` entered for x's class, as R's ``UseMethod`` does."""
    methods, classes = METHODS.get(generic, {}), _r("class_", x).strings().tolist()
    kind = as_vector(as_value(x)).type if isinstance(as_value(x), Vector) else None
    implicit = {"integer": ["integer", "numeric"], "double": ["double", "numeric"]}.get(str(kind), [str(kind)])
    if _r("is_object", x).numbers()[0]:
        implicit = []
    for name in (*classes, *implicit, "default"):
        if name in methods:
            return call_matched(methods[name], (x, *args), kwargs)
    raise InputError(f"no applicable method for {generic!r} applied to an object of class {classes[0]!r}")

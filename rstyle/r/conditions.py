"""R's errors, warnings and messages: raising them, catching them and keeping them quiet."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Literal, NoReturn

from rstyle.base.arguments import Dots
from rstyle.base.registry import r_function
from rstyle.errors import ArgumentError, InputError, NotPorted, RWarning, warn
from rstyle.r.calling import VISIBILITY
from rstyle.r.catalogue import helper
from rstyle.r.helpers import invisible, method
from rstyle.values import List, RObject, Vector, as_str, as_text, character, dollar

Delayed = Callable[[], object]
# Python's own errors are left out: they show a fault of the port, and R would not have raised them.
_R_ERRORS = (InputError, ArgumentError, OSError)
_MESSAGES: ContextVar[Literal["write", "drop", "raise"]] = ContextVar("messages", default="write")


class _Stop(InputError):
    def __init__(self, condition: Vector) -> None:
        super().__init__(condition_message(condition))
        self.condition = condition


class _Message(Exception):
    """A message on its way to a handler of ``tryCatch``."""


def _condition(message: str, kind: str) -> Vector:
    classes = character([f"simple{kind.title()}", kind, "condition"])
    return List([character([message]), None], ["message", "call"]).with_attributes({"class": classes})


def _joined(dots: Dots) -> str:
    if len(dots) == 1 and "condition" in dots.vectors()[0].classes:
        return condition_message(dots.vectors()[0])
    return "".join("NA" if text is None else text for part in dots.vectors() for text in as_text(part).strings())


@r_function("conditionMessage")
def condition_message(c: Vector) -> str:
    """The text of an error or a warning that was caught."""
    return as_str(dollar(c, "message"))


@r_function("simpleError")
def simple_error(message: str) -> Vector:
    """An error to hand to ``stop``."""
    return _condition(message, "error")


@method("print", "condition")
def _print_condition(x: object) -> NoReturn:
    raise NotPorted("R prints a condition with the call that raised it; print conditionMessage(e)")


@r_function("stop")
def stop(dots: Dots, *, call_: bool = True) -> NoReturn:
    """Raise a ValueError whose message is the arguments, joined."""
    is_condition = len(dots) == 1 and "condition" in dots.vectors()[0].classes
    raise _Stop(dots.vectors()[0] if is_condition else _condition(_joined(dots), "error"))


@r_function("warning", invisible=True)
def warning(dots: Dots, *, call_: bool = True, immediate_: bool = False) -> str:
    """Issue a warning whose message is the arguments, joined."""
    warn(_joined(dots))
    return _joined(dots)


@r_function("message", invisible=True)
def message(dots: Dots, *, appendLF: bool = True) -> None:
    """Write the arguments, joined, to standard error."""
    text = _joined(dots) + ("\n" if appendLF else "")
    if _MESSAGES.get() == "raise":
        raise _Message(text)
    if _MESSAGES.get() == "write":
        sys.stderr.write(text)


@r_function("stopifnot", invisible=True)
def stopifnot(dots: Dots) -> None:
    """Raise unless each argument is all TRUE. An argument's name is its message."""
    for place, (argument, test) in enumerate(zip(dots, dots.vectors(), strict=True), start=1):
        if test.type not in ("logical", "NULL") or not (test.numbers() == 1).all():
            verdict = "are not all TRUE" if test.length > 1 else "is not TRUE"
            raise InputError(argument.name or f"{argument.source or f'argument {place}'} {verdict}")


@contextmanager
def _messages(treatment: Literal["drop", "raise"]) -> Iterator[None]:
    token = _MESSAGES.set(treatment)
    try:
        yield
    finally:
        _MESSAGES.reset(token)


@helper
def suppressWarnings(expr: Delayed) -> object:
    """Call a function of no arguments without showing its warnings."""
    with warnings.catch_warnings(action="ignore"):
        return expr()


@helper
def suppressMessages(expr: Delayed) -> object:
    """Call a function of no arguments without showing its messages."""
    with _messages("drop"):
        return expr()


@helper
def try_(expr: Delayed, silent: object = False) -> object:
    """Call a function of no arguments. If it fails, give the message as a value of class "try-error"."""
    try:
        return expr()
    except _R_ERRORS as error:
        text = f"Error : {error}\n"
        if not silent:
            sys.stderr.write(text)
        failure = {"class": character(["try-error"]), "condition": _caught(error)}
        return invisible(character([text]).with_attributes(failure))


@helper
def tryCatch(expr: Delayed, finally_: Delayed | None = None, **handlers: Callable[[RObject], object]) -> object:
    """Call a function of no arguments, and hand its error, warning or message to the handler of that name.

    Examples
    --------
    >>> from rstyle import r
    >>> r.tryCatch(lambda: r.stop("too few rows"), error=r.conditionMessage)
    'too few rows'
    """
    try:
        with ExitStack() as stack:
            if handlers.keys() & {"warning", "simpleWarning", "condition"}:
                stack.enter_context(warnings.catch_warnings(action="error", category=RWarning))
            if handlers.keys() & {"message", "simpleMessage", "condition"}:
                stack.enter_context(_messages("raise"))
            return expr()
    except (*_R_ERRORS, RWarning, _Message) as error:
        condition = _caught(error)
        for kind, handler in handlers.items():
            if kind in condition.classes:
                return handler(condition)
        raise
    finally:
        if finally_ is not None:
            _keeping_visibility(finally_)


def _keeping_visibility(step: Delayed) -> None:
    hidden = VISIBILITY.hidden
    step()
    VISIBILITY.hidden = hidden


def _caught(error: Exception) -> Vector:
    if isinstance(error, _Stop):
        return error.condition
    kind = "warning" if isinstance(error, RWarning) else "message" if isinstance(error, _Message) else "error"
    return _condition(str(error), kind)

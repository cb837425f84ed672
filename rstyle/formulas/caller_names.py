"""The variables and functions of the code that called rstyle.

Python gives a nested function only the outer variables that its code mentions, and a formula's names are inside a
string. So the functions around the caller are looked for on the stack. Where one of them has the variable but is no
longer running, or runs in another thread, the name is refused: a global of the same name is another variable.
"""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import NamedTuple

from rstyle.base.search_path import attached_column
from rstyle.errors import InputError
from rstyle.formulas.nesting import enclosing_code, is_function, own_names, running, stack
from rstyle.runtime.arguments import python_name
from rstyle.runtime.callers import caller_frame

ABSENT = object()
# These call rstyle for the user, as pool.submit(lm, ...) does, and their variables are not the user's.
_GO_BETWEENS = frozenset(
    {"asyncio", "concurrent", "threading", "multiprocessing", "joblib", "dask", "distributed"}
    | {"numpy", "pandas", "polars", "sklearn"}
)


class Home(NamedTuple):
    """One call of a function. Its frame is not held, since that would keep all its variables alive."""

    place: tuple[str, int, int]
    """The function and the frame's address, which a later call may have too."""
    arguments: tuple[int, ...]
    """The addresses of its arguments, which tell such calls apart."""


def _is_go_between(frame: FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return package in _GO_BETWEENS


def _spellings(name: str) -> tuple[str, ...]:
    """R's ``age.grid`` may be spelt ``age_grid``."""
    return tuple(dict.fromkeys((name, python_name(name))))


def _found_in(namespace: Mapping[str, object], name: str) -> list[object]:
    return [namespace[spelling] for spelling in _spellings(name) if spelling in namespace]


def _bindings(name: str) -> Iterator[tuple[object, FrameType | None]]:
    """Each value of that name, innermost first, with the call whose variable it is; None for a global."""
    frame = caller_frame()
    if name.startswith("__") or _is_go_between(frame):
        return
    if frame.f_locals is not frame.f_globals:
        yield from ((value, frame) for value in _found_in(frame.f_locals, name))
    enclosing = enclosing_code(frame)
    for inner, code in pairwise((frame.f_code, *(enclosing or ()))):
        if not own_names(code, inner).isdisjoint(_spellings(name)):
            outer = running(code, frame)
            if outer is None:
                raise _out_of_reach(
                    name, f"is a variable of {code.co_name}(), which has returned or is in another thread"
                )
            found = [] if outer.f_locals is outer.f_globals else _found_in(outer.f_locals, name)
            if not found and _found_in(frame.f_globals, name):
                raise _out_of_reach(name, f"is a variable of {code.co_name}(), in which it has no value now")
            yield from ((value, outer) for value in found)
    if enclosing is None and _found_in(frame.f_globals, name):
        raise _out_of_reach(name, "may be a variable of a function around this one, which cannot be found any more")
    for value in _found_in(frame.f_globals, name):
        if _is_data(value):
            _refuse_if_handed_down(name, value, frame)
        yield value, None


def _refuse_if_handed_down(name: str, value: object, frame: FrameType) -> None:
    """Refuse a global where a function that wrote a formula with that name, and passed it on, has one of its own."""
    for outer in stack(frame.f_back):
        if is_function(outer.f_code) and name in _formula_words(outer.f_code):
            own = [found for found in _found_in(outer.f_locals, name) if _is_data(found)]
            if own and own[0] is not value:
                writer = outer.f_code.co_name
                raise _out_of_reach(name, f"is both a global and a variable of {writer}(), which wrote the formula")


@lru_cache(maxsize=256)
def _formula_words(code: CodeType) -> frozenset[str]:
    """The words of the strings in the code that look like formulas."""
    texts = (text for text in code.co_consts if isinstance(text, str) and "~" in text)
    return frozenset(word for text in texts if "\n" not in text for word in re.findall(r"[\w.]+", text))


def _home_of(frame: FrameType) -> Home:
    code = frame.f_code
    arguments = map(frame.f_locals.get, code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])
    return Home(_place_of(frame), tuple(map(id, arguments)))


def _place_of(frame: FrameType) -> tuple[str, int, int]:
    return frame.f_code.co_qualname, frame.f_code.co_firstlineno, id(frame)


@dataclass(frozen=True, eq=False)
class Remembered:
    """A variable of the function in which a formula was made, which R's formula would find wherever it is used."""

    value: object
    home: Home

    def present_value(self, name: str) -> object:
        """The variable as it is now if that function is still running, and otherwise as it was."""
        for frame in stack(caller_frame()):
            if _place_of(frame) == self.home.place:
                present = next(filter(_is_data, _found_in(frame.f_locals, name)), self.value)
                if present is self.value or _home_of(frame) == self.home:
                    return present
                raise _out_of_reach(name, f"has changed, and this may be another call of {frame.f_code.co_name}()")
        return self.value


def local_variable(name: str) -> Remembered | None:
    """The variable that the caller's code would find, unless it is a global, is absent or is out of reach."""
    try:
        value, home = variable_and_home(name)
    except InputError:
        return None
    return None if home is None else Remembered(value, home)


def _out_of_reach(name: str, reason: str) -> InputError:
    return InputError(
        f"{name!r} {reason}; let the formula carry it, as in formula('...', {python_name(name)}={python_name(name)})"
    )


def _is_data(value: object) -> bool:
    return not (callable(value) or isinstance(value, ModuleType))


def caller_variable(name: str) -> object:
    """The caller's variable of that name, or else the column of a table that ``r.attach`` attached."""
    return variable_and_home(name)[0]


def variable_and_home(name: str) -> tuple[object, Home | None]:
    """`caller_variable`, and the call of a function whose variable it is, if any."""
    for value, frame in _bindings(name):
        if _is_data(value):
            return value, _home_of(frame) if frame is not None and is_function(frame.f_code) else None
    return attached_column(name, ABSENT), None


def caller_variable_names() -> list[str]:
    frame = caller_frame()
    known = {**frame.f_globals, **frame.f_locals}
    return [name for name, value in known.items() if name[:1] != "_" and _is_data(value)]


def caller_function(name: str) -> Callable[..., object] | None:
    """A function that the caller's own module defines; never a builtin, a class or an import."""
    for value in (found for found, _ in _bindings(name) if callable(found)):
        original = inspect.unwrap(value)
        if isinstance(original, FunctionType) and original.__globals__ is caller_frame().f_globals:
            return value
    return None

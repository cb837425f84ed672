"""The variables and functions of the code that called rstyle.

Python gives a nested function only the outer variables that its code mentions, and a formula's names are inside a
string. So the functions around the caller are looked for on the stack. Where one of them has the variable but is no
longer running, or runs in another thread, the name is refused: a global of the same name is another variable.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from types import CodeType, FrameType, FunctionType, ModuleType

from rstyle.base.search_path import attached_column
from rstyle.errors import InputError
from rstyle.runtime.arguments import python_name
from rstyle.runtime.callers import caller_frame

ABSENT = object()
# These call rstyle for the user, as pool.submit(lm, ...) does, and their variables are not the user's.
_GO_BETWEENS = frozenset({"concurrent", "threading", "multiprocessing", "joblib", "dask", "distributed"})


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back


@lru_cache(maxsize=256)
def _nesting(outer: CodeType, inner: CodeType) -> tuple[CodeType, ...] | None:
    """The code objects from the one just around `inner` out to `outer`; None if `inner` is not inside `outer`."""
    for constant in outer.co_consts:
        if isinstance(constant, CodeType):
            path = () if constant == inner else _nesting(constant, inner)
            if path is not None:
                return (*path, outer)
    return None


def _outermost_function(frame: FrameType) -> CodeType | None:
    """The code of the function or method that the frame's qualified name starts with."""
    first, *members = frame.f_code.co_qualname.partition(".<locals>")[0].split(".")
    found = frame.f_globals.get(first)
    for member in members:
        found = inspect.getattr_static(found, member, None)
    found = found.fget if isinstance(found, property) else found
    return getattr(inspect.unwrap(found), "__code__", None) if found is not None else None


def _enclosing_code(frame: FrameType) -> tuple[CodeType, ...] | None:
    """The functions around the frame's own, innermost first; None if they cannot be found any more."""
    inner = frame.f_code
    if "<" not in inner.co_qualname.rpartition(".")[0]:
        return ()
    roots = [outer.f_code for outer in _stack(frame.f_back) if outer.f_globals is frame.f_globals]
    for root in filter(None, [_outermost_function(frame), *reversed(roots)]):
        if (path := _nesting(root, inner)) is not None:
            return tuple(code for code in path if code.co_flags & inspect.CO_OPTIMIZED)
    return None


def _running(code: CodeType, inner: FrameType) -> FrameType | None:
    """The call of that code which made the inner function, if it is on the stack."""
    shared = set(inner.f_code.co_freevars) & set(code.co_cellvars)
    for outer in _stack(inner.f_back):
        # Another call of the same function shows itself by the variables that the inner one does share.
        if outer.f_code == code and all(outer.f_locals.get(name) is inner.f_locals.get(name) for name in shared):
            return outer
    return None


def _is_go_between(frame: FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return package in _GO_BETWEENS


def _bindings(name: str) -> Iterator[object]:
    """Each value of that name, innermost first; R's ``age.grid`` may be spelt ``age_grid``."""
    frame = caller_frame()
    if name.startswith("__") or _is_go_between(frame):
        return
    spellings = dict.fromkeys((name, python_name(name)))

    def found_in(namespace: Mapping[str, object]) -> list[object]:
        return [namespace[spelling] for spelling in spellings if spelling in namespace]

    yield from found_in(frame.f_locals)
    enclosing = _enclosing_code(frame)
    for code in enclosing or ():
        if not spellings.keys().isdisjoint((*code.co_varnames, *code.co_cellvars)):
            outer = _running(code, frame)
            if outer is None:
                raise _out_of_reach(
                    name, f"is a variable of {code.co_name}(), which has returned or is in another thread"
                )
            yield from found_in(outer.f_locals)
    if enclosing is None and found_in(frame.f_globals):
        raise _out_of_reach(name, "may be a variable of a function around this one, which cannot be found any more")
    yield from found_in(frame.f_globals)


def _out_of_reach(name: str, reason: str) -> InputError:
    return InputError(
        f"{name!r} {reason}; let the formula carry it, as in formula('...', {python_name(name)}={python_name(name)})"
    )


def _is_data(value: object) -> bool:
    return not (callable(value) or isinstance(value, ModuleType))


def caller_variable(name: str) -> object:
    """The caller's variable of that name, or else the column of a table that ``r.attach`` attached."""
    return next(filter(_is_data, _bindings(name)), attached_column(name, ABSENT))


def caller_variable_names() -> list[str]:
    frame = caller_frame()
    known = {**frame.f_globals, **frame.f_locals}
    return [name for name, value in known.items() if name[:1] != "_" and _is_data(value)]


def caller_function(name: str) -> Callable[..., object] | None:
    """A function that the caller's own module defines; never a builtin, a class or an import."""
    for value in filter(callable, _bindings(name)):
        original = inspect.unwrap(value)
        if isinstance(original, FunctionType) and original.__globals__ is caller_frame().f_globals:
            return value
    return None

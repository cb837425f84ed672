"""The functions and comprehensions around a running piece of Python code, found from the stack and their bytecode."""

from __future__ import annotations

import dis
import inspect
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FrameType, FunctionType


def stack(frame: FrameType | None) -> Iterator[FrameType]:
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


def enclosing_code(frame: FrameType) -> tuple[CodeType, ...] | None:
    """The code around the frame's own, innermost first; None if a function among it cannot be found any more."""
    inner = frame.f_code
    is_nested = "<" in inner.co_qualname.rpartition(".")[0]
    if not is_nested and inner.co_name not in ("<lambda>", "<genexpr>"):
        return ()
    roots = [outer.f_code for outer in stack(frame.f_back) if outer.f_globals is frame.f_globals]
    for root in filter(None, [_outermost_function(frame), *reversed(roots)]):
        if (path := _nesting(root, inner)) is not None:
            return path
    return None if is_nested else ()


def running(code: CodeType, inner: FrameType) -> FrameType | None:
    """The call of that code which made the inner function, if it is on the stack."""
    shared = set(inner.f_code.co_freevars) & set(code.co_cellvars)
    for outer in stack(inner.f_back):
        # Another call of the same function shows itself by the variables that the inner one does share.
        is_alike = outer.f_code == code and all(outer.f_locals.get(name) is inner.f_locals.get(name) for name in shared)
        if is_alike and not _was_given(outer, inner.f_code):
            return outer
    return None


def _was_given(frame: FrameType, inner: CodeType) -> bool:
    """Whether the inner function came in as an argument, and so was made by another call."""
    code = frame.f_code
    arguments = map(frame.f_locals.get, code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])
    return any(isinstance(value, FunctionType) and value.__code__ is inner for value in arguments)


def is_function(code: CodeType) -> bool:
    """Whether it has variables of its own, unlike the code of a module or a class."""
    return bool(code.co_flags & inspect.CO_OPTIMIZED)


def own_names(outer: CodeType, inner: CodeType) -> frozenset[str]:
    """The variables of `outer` that the code which is written in it as `inner` could mention."""
    declared = (*outer.co_varnames, *outer.co_cellvars) if is_function(outer) else ()
    return _loop_names(outer, inner).union(declared)


@lru_cache(maxsize=256)
def _loop_names(outer: CodeType, inner: CodeType) -> frozenset[str]:
    """The variables of the comprehensions around `inner`. From Python 3.12 those have no code of their own."""
    if not (outer.co_varnames or outer.co_cellvars):
        return frozenset()
    spans = [(step, _span(step)) for step in dis.get_instructions(outer)]
    places = [span for step, span in spans if step.argval is inner or step.argval == inner]
    return frozenset(
        step.argval
        for step, (start, end) in spans
        if step.opname == "LOAD_FAST_AND_CLEAR" and any(start <= first and last <= end for first, last in places)
    )


def _span(step: dis.Instruction) -> tuple[tuple[int, int], tuple[int, int]]:
    line, end_line, column, end_column = (part or 0 for part in step.positions or dis.Positions())
    return (line, column), (end_line, end_column)

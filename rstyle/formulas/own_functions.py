"""Calling a function that the caller's module defines."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from rstyle.base.arguments import Argument
from rstyle.base.registry import Function, RFunction
from rstyle.errors import InputError
from rstyle.formulas.table_parts import as_frame
from rstyle.runtime.arguments import python_name
from rstyle.syntax.nodes import Node
from rstyle.values import RObject, Vector, as_numeric_matrix
from rstyle.values.columns import copied, value_of
from rstyle.values.strictness import IN_FORMULA
from rstyle.values.tables import Table, read_value
from rstyle.values.to_python import pandas_array


class OwnFunction(NamedTuple):
    run: Callable[..., object] | Function
    takes_r_values: bool
    """A function that the formula carries gets R values; one that is found among the caller's names gets arrays."""


def call_own(function: OwnFunction, node: Node, arguments: Sequence[RObject]) -> RObject:
    assert callable(function.run)
    names = [name or "" for name in node.names]
    as_in_r = RFunction(function.run) if function.takes_r_values else None
    # The function is the caller's own code, in which R values behave as they do anywhere else.
    token = IN_FORMULA.set(False)
    try:
        if as_in_r is not None:
            result = as_in_r.call(list(map(Argument, names, arguments)))
        else:
            pairs = list(zip(names, map(_for_python, arguments, node.children), strict=True))
            named = {python_name(name): value for name, value in pairs if name}
            result = function.run(*[value for name, value in pairs if not name], **named)
    finally:
        IN_FORMULA.reset(token)
    if result is None:
        raise InputError(f"your own function {node.value}() was called, and returned None")
    if isinstance(result, Vector):
        return result
    column = read_value(result, f"{node.value}()")
    return as_frame(column) if isinstance(column, Table) else value_of(column)


def _for_python(value: RObject, node: Node) -> object:
    """A copy of an argument; a literal arrives as a Python scalar."""
    if node.kind in ("number", "text"):
        return int(node.value) if node.kind == "number" and node.value.is_integer() else node.value
    if node.kind == "constant" and node.value in ("TRUE", "FALSE"):
        return node.value == "TRUE"
    if not isinstance(value, Vector):
        return value
    if value.ndim == 2:
        return as_numeric_matrix(value).grid().copy()
    if value.is_number and value.type != "logical":
        return np.array(value.numbers())
    return pandas_array(copied(value))

"""Calling a function that the caller's module defines."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from rstyle.design.evaluation.coercion import as_matrix
from rstyle.errors import InputError
from rstyle.runtime.arguments import python_name
from rstyle.syntax.nodes import Node
from rstyle.values.columns import Matrix, Value, copied, to_pandas
from rstyle.values.tables import Table, read_value


def call_own(function: Callable[..., Any], node: Node, arguments: list[Any]) -> Value | Table:
    pairs = list(zip(node.names, map(_for_python, arguments, node.children), strict=True))
    named = {python_name(name): value for name, value in pairs if name}
    result = function(*[value for name, value in pairs if not name], **named)
    if result is None:
        raise InputError(f"your own function {node.value}() was called, and returned None")
    return read_value(result, f"{node.value}()")


def _for_python(value: Any, node: Node) -> Any:
    """A copy of an argument; a literal arrives as a Python scalar."""
    if node.kind in ("number", "text"):
        return int(node.value) if node.kind == "number" and node.value.is_integer() else node.value
    if value is None:
        return None
    if isinstance(value, Matrix | Table):
        return as_matrix(value).values.copy()
    if node.kind == "constant" and node.value in ("TRUE", "FALSE"):
        return node.value == "TRUE"
    return np.array(value, np.float64) if isinstance(value, np.ndarray) else to_pandas(copied(value))

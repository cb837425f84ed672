"""Calling a function that the caller's module defines, and checking that it can be applied to new rows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from rstyle.design.evaluation.coercion import as_matrix, cells, strings
from rstyle.design.inputs.tables import Table, read_value
from rstyle.design.values import Coded, Matrix, Value, copied, take, to_pandas
from rstyle.errors import InputError
from rstyle.runtime.arguments import python_name
from rstyle.syntax.nodes import Node

_SAMPLE_ROWS = np.arange(8)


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


@dataclass(frozen=True, eq=False)
class Sample:
    """A call's arguments and result on the first few training rows.

    A function such as ``x - x.mean()`` would centre new rows on their own mean. It shows itself by giving these rows
    other values when it is given them alone.
    """

    arguments: list[Any]
    result: Value
    rows: int

    @classmethod
    def of(cls, arguments: list[Any], result: Value | Table) -> Sample | None:
        arguments = [as_matrix(part) if isinstance(part, Table) else part for part in arguments]
        result = as_matrix(result) if isinstance(result, Table) else result
        per_row = [part is not None and len(part) == len(result) for part in arguments]
        if len(result) <= len(_SAMPLE_ROWS) or not any(per_row):
            return None
        pairs = zip(arguments, per_row, strict=True)
        return cls([take(part, _SAMPLE_ROWS) if cut else part for part, cut in pairs], _first_rows(result), len(result))

    def require_rowwise(self, function: Callable[..., Any], node: Node, result: Value | Table) -> None:
        """Refuse the `result` for new data, unless that is the training data or the function works row by row."""
        if self._agrees(result, self.rows):
            return
        try:
            is_rowwise = self._agrees(call_own(function, node, self.arguments), len(_SAMPLE_ROWS))
        except Exception:  # Whatever it raises, it did not raise among all the rows.
            is_rowwise = False
        if not is_rowwise:
            raise InputError(
                f"your own function {node.value}() gives a row a value that depends on the other rows, so new rows "
                "would not be coded as training's were; pass it what it needs, as in f(x, mean(x)), or make a column"
            )

    def _agrees(self, result: Value | Table, rows: int) -> bool:
        result = as_matrix(result) if isinstance(result, Table) else result
        if len(result) != rows or isinstance(result, Coded) != isinstance(self.result, Coded):
            return False
        if isinstance(result, Coded):
            return strings(_first_rows(result)) == strings(self.result)
        new, old = cells(_first_rows(result)), cells(self.result)
        return new.shape == old.shape and np.allclose(new, old, rtol=1e-6, atol=1e-12, equal_nan=True)


def _first_rows(value: Value) -> Value:
    return take(value, _SAMPLE_ROWS)  # type: ignore[no-any-return]

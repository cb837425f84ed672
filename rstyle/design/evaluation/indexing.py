"""R's ``$``, ``[`` and ``[[``."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from types import EllipsisType
from typing import Any

import numpy as np

from rstyle.design.evaluation.coercion import describe, numbers, strings, vector
from rstyle.errors import InputError
from rstyle.runtime.arguments import positions
from rstyle.values.coded import Coded
from rstyle.values.columns import Matrix, Value, take
from rstyle.values.tables import Table, read_value

Subscript = Value | Table | EllipsisType | None
"""An ellipsis stands for an empty subscript, as in ``x[, 1]``."""


def member(value: Any, name: str) -> Value | Table:
    if not isinstance(value, Table):
        raise InputError(f"$ needs a data frame or a dict, not {describe(value)}")
    return read_value(value.require(name, "the data frame"), name)


def index(value: Any, bracket: str, subscripts: Sequence[Subscript], drop: bool) -> Value | Table:
    if len(subscripts) == 2 and isinstance(value, Matrix):
        return _matrix_part(value, subscripts[0], subscripts[1], drop)
    if len(subscripts) == 2 and isinstance(value, Table):
        return _table_part(value, subscripts[0], subscripts[1], drop)
    if len(subscripts) != 1:
        raise InputError(f"incorrect number of dimensions: {len(subscripts)} subscripts for what is {describe(value)}")
    part: Any
    if isinstance(value, Table):
        part = _table_part(value, ..., subscripts[0], drop=bracket == "[[")
        single = not isinstance(part, Table)
    else:
        elements = value.values.ravel("F") if isinstance(value, Matrix) else vector(value)
        part = _elements(elements, subscripts[0])
        single = len(part) == 1
    if bracket == "[[" and not single:
        raise InputError("[[ takes exactly one element")
    return part  # type: ignore[no-any-return]


def _elements(elements: np.ndarray | Coded, subscript: Subscript) -> Any:
    """As in R, a factor picks by its codes, as in ``as.numeric(levels(f))[f]``; so there must be one for each level."""
    if not (isinstance(subscript, Coded) and subscript.is_factor):
        return take(elements, chosen(subscript, len(elements)))
    if len(elements) != len(subscript.levels):
        raise InputError(f"a factor of {len(subscript.levels)} levels cannot pick among {len(elements)} values")
    if isinstance(elements, Coded):
        return replace(elements, codes=subscript.spread(elements.codes, -1))
    return subscript.spread(elements, np.nan)


def chosen(subscript: Subscript, size: int, labels: Any = None, name: str = "the index") -> np.ndarray:
    """The positions, from 0, that a subscript picks."""
    if subscript is ...:
        return np.arange(size)
    subscript = vector(subscript)
    if isinstance(subscript, Coded) and subscript.kind == "logical":
        if (subscript.codes < 0).any():
            raise InputError(f"{name} has missing values; use which() to pass over them")
        truth = subscript.codes == 1
        return positions(truth.repeat(size) if len(truth) == 1 else truth, size, name)
    if isinstance(subscript, Coded) and subscript.kind == "text":
        return positions(np.array([str(label) for label in strings(subscript)], dtype=object), size, name, labels)
    return positions(subscript if isinstance(subscript, np.ndarray) else numbers(subscript), size, name)


def _matrix_part(matrix: Matrix, rows: Subscript, columns: Subscript, drop: bool) -> Value:
    places = chosen(columns, matrix.width, matrix.names)
    values = matrix.values[:, places]
    if rows is not ...:
        values = values[chosen(rows, len(matrix))]
    if drop and len(places) == 1:
        return values[:, 0]
    return Matrix(values, matrix.names and tuple(matrix.names[j] for j in places))


def _table_part(table: Table, rows: Subscript, columns: Subscript, drop: bool) -> Value | Table:
    places = chosen(columns, len(table.names), table.names).tolist()
    names = [table.names[j] for j in places]

    # A column is read only when it is asked for, so that `d[train, ]$y` uses no other.
    @cache
    def column(j: int) -> Value | Table:
        part = read_value(table.fetch(places[j]), names[j])
        if rows is ...:
            return part
        if isinstance(part, Table):
            raise InputError("rows cannot be taken from a data frame that holds another")
        return take(part, chosen(rows, len(part), table.labels))  # type: ignore[no-any-return]

    return column(0) if drop and len(places) == 1 else Table(tuple(names), column, None)

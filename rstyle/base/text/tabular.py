"""Any value as the plain columns of a table, for the functions that write tables."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rstyle.base.arguments import Argument
from rstyle.base.registry import RFunction
from rstyle.base.text.each import written
from rstyle.values import DataFrame, Matrix, Vector, character
from rstyle.values.coercion import flat_names


class Columns(NamedTuple):
    columns: list[Vector]
    names: list[str] | None
    row_names: list[str] | None
    nrow: int


def matrix_columns(x: Matrix) -> list[Vector]:
    return [x.pick(np.arange(x.nrow) + j * x.nrow) for j in range(x.ncol)]


def as_columns(x: Vector) -> Columns:
    """A matrix within a data frame is spread out. What is neither goes through ``data.frame``."""
    if isinstance(x, Matrix):
        rows, names = (None if labels is None else written(character(labels)) for labels in (x.labels(0), x.labels(1)))
        return Columns(matrix_columns(x), names, rows, x.nrow)
    frame = x if isinstance(x, DataFrame) else RFunction(character(["data.frame"])).call([Argument("", x, "x")])
    assert isinstance(frame, DataFrame)
    columns, heads = [], []
    for name, column in zip(frame.names, frame.column_values(), strict=True):
        columns += matrix_columns(column) if isinstance(column, Matrix) else [column]
        heads += flat_names(name, column)
    return Columns(columns, heads, list(frame.row_labels()), frame.nrow)

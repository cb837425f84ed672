"""A short cut for encoding a single record, for which making arrays would be nearly all of the work.

It handles only the plain case. A missing value, an unseen level or an unusual type is left to the general code, which
also gives the error messages.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, TypeGuard

import numpy as np
import pandas as pd

from rstyle.base.modelling.contrast_codings import LevelCoding
from rstyle.design.base import NewRows
from rstyle.design.coding import FactorShape, MatrixShape, Product
from rstyle.errors import InputError
from rstyle.formulas.column_types import ColumnType
from rstyle.formulas.evaluator import Evaluator
from rstyle.syntax.nodes import Node
from rstyle.values import Coded, Factor, Matrix, Vector
from rstyle.values.labels import positional_labels
from rstyle.values.tables import Table

if TYPE_CHECKING:
    from rstyle.design.formula_design import FormulaDesign

_MOST_COLUMNS = 200
# Taking a frame's whole row is quicker than taking its columns, unless few of them are wanted.
_COLUMNS_FOR_EACH_WANTED = 4
_NUMBERS = (float, int, np.float64, np.int64)
_LARGEST_INTEGER = 2**53


class _NotPlain(InputError):
    """The record needs the general code."""


def encode_record(design: FormulaDesign, newdata: object) -> NewRows | None:
    """The model's columns for a dict, a list of one, or a pandas frame of one plain row; None for anything else."""
    terms = design.terms
    if design.sparse or terms.offset_positions or design.offset_expression:
        return None
    # A function of the user's is never called twice, as it would be if the short cut were given up half-way.
    if any(name.endswith("()") for name in design.variables) or not 0 < len(design.column_names) <= _MOST_COLUMNS:
        return None
    if type(newdata) is dict:
        record, labels = newdata, positional_labels(1)
    elif type(newdata) is list and len(newdata) == 1 and type(newdata[0]) is dict:
        record, labels = newdata[0], positional_labels(1)
    elif isinstance(newdata, pd.DataFrame) and _is_one_short_row(newdata, len(terms.names_read)):
        record, labels = _record_of(newdata), newdata.index
    else:
        return None
    try:
        cells = {name: _cell(record[name]) for name in terms.names_read if name in record}
        row = _row(design, _variables(design, cells))
    except InputError:
        return None
    if not all(map(math.isfinite, row)):
        return None
    return NewRows(np.array([row], np.float64), None, labels)


def _is_one_short_row(frame: pd.DataFrame, wanted: int) -> bool:
    rows, columns = frame.shape
    return rows == 1 and columns <= _COLUMNS_FOR_EACH_WANTED * wanted and frame.columns.is_unique


def _record_of(frame: pd.DataFrame) -> dict[str, object]:
    row = frame.iloc[0]
    # In a row of numbers alone, pandas makes the integers floats.
    cells = row.to_numpy() if row.dtype == object else frame.to_numpy(object)[0]
    return dict(zip(frame.columns.tolist(), cells.tolist(), strict=True))


def _cell(given: object) -> object:
    return given[0] if type(given) is list and len(given) == 1 else given


def _variables(design: FormulaDesign, cells: dict[str, object]) -> dict[int, list[float] | int]:
    """Each variable's numbers, or for a factor the place of its level."""
    terms, values = design.terms, dict[int, list[float] | int]()
    evaluator = None
    for i in terms.predictors:
        name, shape = terms.bare_names[i], design.shapes.get(i)
        if name is not None:
            values[i] = _bare_variable(cells.get(name), design.inputs.get(name), shape)
            continue
        evaluator = evaluator or design.evaluator(_table(design, cells), "newdata")
        values[i] = _computed_variable(evaluator, terms.expressions[i], shape)
    return values


def _is_number(cell: object) -> TypeGuard[float]:
    return type(cell) in _NUMBERS and abs(cell) <= _LARGEST_INTEGER  # type: ignore[arg-type]


def _bare_variable(cell: object, trained: ColumnType, shape: FactorShape | MatrixShape | None) -> list[float] | int:
    if shape is None and trained is None and _is_number(cell):
        return [float(cell)]
    if isinstance(shape, FactorShape) and isinstance(trained, Coded):
        if shape.is_logical and isinstance(cell, bool | np.bool_):
            return _place("TRUE" if cell else "FALSE", shape)
        if not shape.is_logical and type(cell) is str:
            return _place(cell, shape)
    raise _NotPlain


def _place(label: object, shape: FactorShape) -> int:
    if label not in shape.levels:
        raise _NotPlain
    return shape.levels.index(label)


def _table(design: FormulaDesign, cells: dict[str, object]) -> Table:
    """The record as a table for the evaluator. Only numbers can be read, since one cell has no factor's levels."""
    names = tuple(cells)

    def column(place: int) -> np.ndarray:
        cell = cells[names[place]]
        if not _is_number(cell) or design.inputs.get(names[place]) is not None:
            raise _NotPlain
        return np.array([cell])

    return Table(names, column, None)


def _computed_variable(evaluator: Evaluator, node: Node, shape: FactorShape | MatrixShape | None) -> list[float] | int:
    reads = evaluator.scope.reads
    value = evaluator.evaluate(node)
    if evaluator.scope.reads == reads or not isinstance(value, Vector) or len(value) != 1:
        raise _NotPlain
    if isinstance(shape, FactorShape):
        if isinstance(value, Factor) or (value.type in ("logical", "character") and value.dim is None):
            return _place(value.strings()[0], shape)
        raise _NotPlain
    if isinstance(value, Factor) or value.type not in ("double", "integer") or value.timed is not None:
        raise _NotPlain
    names = value.labels(1) if isinstance(value, Matrix) else None
    width, trained_names = (1, None) if shape is None else (len(shape.labels), shape.names)
    if value.length != width or (trained_names and names is not None and tuple(names) != trained_names):
        raise _NotPlain
    return list(value.numbers().tolist())


def _row(design: FormulaDesign, values: dict[int, list[float] | int]) -> list[float]:
    row: list[float] = []
    for step in design.layout.steps:
        if isinstance(step, Product):
            row += _products([_columns(values[i], coding) for i, coding in step.parts])
        else:
            for last in step.variables:
                row += _products([_columns(values[i], None) for i in (*step.multipliers, last)])
    return row


def _columns(value: list[float] | int, coding: LevelCoding | None) -> list[float]:
    if isinstance(value, list):
        return value
    assert coding is not None
    if coding.column_of_level is None:
        return list(coding.dense()[value].tolist())
    chosen = int(coding.column_of_level[value])
    return [float(column == chosen) for column in range(len(coding.labels))]


def _products(parts: list[list[float]]) -> list[float]:
    """All products of one number from each part, the first part's changing fastest."""
    products = parts[0]
    for part in parts[1:]:
        products = [left * right for right in part for left in products]
    return products

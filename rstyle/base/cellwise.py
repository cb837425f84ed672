"""What the functions that work cell by cell have in common: recycling, shapes and missing values."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from rstyle.errors import InputError, warn
from rstyle.values import (
    NA_REAL,
    DataFrame,
    Matrix,
    Vector,
    as_numbers,
    as_numeric_matrix,
    character,
    common_length,
    describe,
    is_na_real,
    refuse_in_formula,
)
from rstyle.values.strictness import IN_FORMULA


def atomic(x: Vector) -> Vector:
    """x, if it is no list. A formula also refuses a matrix of several columns, which R would read as one vector."""
    if x.type == "list":
        raise InputError(f"a vector is needed here, not {describe(x)}")
    if isinstance(x, Matrix) and x.ncol != 1:
        refuse_in_formula("a vector is needed here, not a matrix")
    return x


def unframed(x: Vector) -> Vector:
    """A data frame as a matrix of numbers, and anything else as it is."""
    return as_numeric_matrix(x) if isinstance(x, DataFrame) else x


def is_whole(*values: Vector) -> bool:
    """Whether all are integer or logical, so that R gives their sum or their largest as an integer."""
    return all(
        is_whole(*value.column_values()) if isinstance(value, DataFrame) else value.type != "double" for value in values
    )


def gap_in(numbers: np.ndarray) -> float:
    """The summary of numbers of which some are missing: NA, or NaN if that is all there is."""
    return NA_REAL if is_na_real(numbers).any() else np.nan


def result_length(values: Sequence[Vector]) -> int:
    """The length that the values are recycled to. One value for each row of a matrix runs down its columns."""
    shapes = {value.dim for value in values if value.dim is not None}
    if len(shapes) > 1:
        refuse_in_formula(f"non-conformable matrices, of shapes {' and '.join(map(str, sorted(shapes)))}")
    rows = {shape[0] for shape in shapes}
    lengths = (value.length for value in values if value.dim is not None or value.length not in rows)
    return common_length(*lengths, warns=False)


def stretched(cells: np.ndarray, length: int) -> np.ndarray:
    """The cells recycled to the length; a single one is left for numpy to broadcast."""
    return cells if len(cells) == length or (len(cells) == 1 and length) else np.resize(cells, length)


def mapped(operation: Callable[..., np.ndarray], x: Vector, *others: Vector | float) -> Vector:
    """An operation on recycled numbers, in the shape of its first full-length argument. NA stays NA."""
    if isinstance(x, DataFrame) and not IN_FORMULA.get():
        columns = [mapped(operation, column, *others) for column in x.column_values()]
        return DataFrame(columns, x.names, x.row_names).with_attributes(x.attributes)
    x = unframed(x)
    vectors = [x, *(other for other in others if isinstance(other, Vector))]
    length = x.length if len(vectors) == 1 else result_length(vectors)
    arguments = [
        stretched(as_numbers(part), length) if isinstance(part, Vector) else np.array([part], np.float64)
        for part in (x, *others)
    ]
    cells = np.asarray(operation(*arguments), np.float64)
    if np.isnan(cells).any():
        cells = _with_gaps_of(arguments, cells)
    model = next(part for part in vectors if part.length == length)
    result = model.like(Vector(cells, "double"))
    if "dgCMatrix" in model.classes and cells[model.data == 0].any():
        # Where the zeros do not stay zero, the Matrix package gives its class for dense matrices.
        return result.with_attributes({"class": character(["dgeMatrix", "dgCMatrix"])})
    return result


def _with_gaps_of(arguments: Sequence[np.ndarray], cells: np.ndarray) -> np.ndarray:
    """The result with its arguments' own NA or NaN, which not every operation passes on. Any other NaN is reported."""
    produced = np.isnan(cells)
    for numbers in reversed(arguments):
        if (gaps := np.isnan(numbers)).any():
            cells = np.where(gaps, numbers, cells)
            produced &= ~gaps
    if produced.any():
        warn("NaNs produced in the formula; those rows count as missing" if IN_FORMULA.get() else "NaNs produced")
    return cells

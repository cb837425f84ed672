"""The columns of a model frame: an R value's storage alone, which is all that filling a model matrix needs.

Numbers are a 1-D array with NaN for NA, which keeps the caller's dtype and memory. Logicals, text and factors are
`Coded`. A matrix stays an R matrix, of doubles and without row names.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TypeVar

import numpy as np
import pandas as pd

from rstyle.errors import InputError
from rstyle.values.coded import Coded
from rstyle.values.coercion import as_numeric_matrix, describe
from rstyle.values.dates import Timed
from rstyle.values.indexing import take_rows
from rstyle.values.making import from_storage, matrix_of
from rstyle.values.missing import nan_as_na
from rstyle.values.to_python import pandas_array
from rstyle.values.vectors import DataFrame, Factor, Matrix, Vector

Column = np.ndarray | Coded | Matrix
C = TypeVar("C", bound=np.ndarray | Coded | Vector)


def column_of(x: Vector) -> Column:
    if isinstance(x, Matrix | DataFrame):
        matrix = as_numeric_matrix(x)
        return matrix_of(matrix.grid(), None, matrix.labels(1))
    if x.type in ("list", "NULL") or x.ndim > 2:
        raise InputError(f"a vector or a matrix is needed here, not {'an array' if x.ndim > 2 else describe(x)}")
    return x.coded() if x.type in ("logical", "character") or isinstance(x, Factor) else x.storage  # type: ignore[return-value]


def value_of(column: np.ndarray | Coded | Vector) -> Vector:
    if isinstance(column, Vector):
        return column
    if type(column) is np.ndarray and column.dtype == np.float64:
        column = nan_as_na(column)
    return from_storage(column)


def as_coded(column: Column) -> Coded:
    """Codes and labels for any column but a wide matrix. Numbers become a factor, with levels in numerical order."""
    column = as_flat(column)
    return column if isinstance(column, Coded) else from_storage(column).coded()


def as_flat(column: Column) -> np.ndarray | Coded:
    """A matrix of one column, as ``scale`` gives it, counts as a vector."""
    if not isinstance(column, Matrix):
        return column
    if column.ncol != 1:
        raise InputError("a vector is needed here, not a matrix")
    return column.data


def numbers_of(column: Column) -> np.ndarray:
    """float64: 2-D for a matrix, and otherwise 1-D. Logicals are 0 and 1."""
    if isinstance(column, Matrix):
        return column.grid()
    if isinstance(column, Coded) and column.kind != "logical":
        raise InputError(f"numbers are needed here, not {describe(value_of(column))}")
    return column.spread([0.0, 1.0], np.nan) if isinstance(column, Coded) else np.asarray(column, np.float64)


def column_names(matrix: Matrix) -> tuple[str, ...] | None:
    names = matrix.labels(1)
    return None if names is None else tuple(names.tolist())


def column_labels(matrix: Matrix) -> tuple[str, ...]:
    """The columns' names, or else their numbers."""
    return column_names(matrix) or tuple(str(j) for j in range(1, matrix.ncol + 1))


def take(column: C, rows: np.ndarray | slice | None) -> C:
    """The given rows; for None, the column itself."""
    if rows is None:
        return column
    if isinstance(column, Coded):
        return column.with_codes(column.codes[rows])  # type: ignore[return-value]
    if isinstance(column, Matrix) and column.type == "double" and column.labels(0) is None:
        return matrix_of(column.grid().T[:, rows].T, None, column.labels(1))  # type: ignore[return-value]
    if isinstance(column, Vector):
        return take_rows(column, np.arange(len(column))[rows])  # type: ignore[return-value]
    return column[rows]  # type: ignore[return-value, index]


def copied(column: C) -> C:
    """A copy that shares no memory, and so is safe from the caller's later edits."""
    if isinstance(column, Coded):
        return replace(column, codes=column.codes.copy())  # type: ignore[return-value]
    twin = column.copy()
    if isinstance(twin, Vector) and twin.type != "list":
        twin.cells = copied(twin.cells)
    return twin  # type: ignore[return-value]


def compacted(column: C) -> C:
    """The column without the labels that none of its elements has."""
    if not isinstance(column, Coded) or column.kind == "logical":
        return column
    return replace(column.with_levels(column.used_levels()), kind=column.kind)  # type: ignore[return-value]


def missing_rows(column: Column) -> np.ndarray:
    if isinstance(column, Coded):
        return column.codes < 0
    return np.asarray(np.isnan(column.grid()).any(axis=1)) if isinstance(column, Matrix) else np.isnan(column)


def to_pandas(column: Column) -> np.ndarray | pd.api.extensions.ExtensionArray | pd.DataFrame:
    """The column as a pandas user meets it: an array, a Categorical or a DataFrame."""
    if isinstance(column, Matrix):
        return pd.DataFrame(column.grid(), columns=list(column_labels(column)), copy=True)
    return pandas_array(from_storage(column)) if isinstance(column, Coded | Timed) else column

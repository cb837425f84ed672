"""Arguments that must be numbers, in whatever form Python or R holds them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pandas as pd

from rstyle.errors import ArgumentError, InputError
from rstyle.values.coercion import as_vector, describe
from rstyle.values.from_python import as_value
from rstyle.values.labels import row_labels_of
from rstyle.values.vectors import DataFrame, Factor, Matrix, Vector


class NumericMatrix(NamedTuple):
    values: np.ndarray
    rows: pd.Index | None
    columns: list[str] | None


def numeric_vector(given: object, name: str, allow_infinite: bool = False) -> np.ndarray:
    """The cells as a flat array of floats, with NaN for a missing one."""
    x = as_value(given)
    if not isinstance(x, Vector) or isinstance(x, Factor) or x.type not in ("double", "integer", "logical"):
        raise ArgumentError(f"{name} must be numeric, not {describe(x)}")
    numbers = x.numbers()
    if not allow_infinite and np.isinf(numbers).any():
        raise InputError(f"{name} has infinite values")
    return numbers


def numeric_matrix(given: object, name: str) -> NumericMatrix:
    """A matrix, a table or a single column of numbers, with its labels."""
    x = as_vector(as_value(given))
    if isinstance(x, DataFrame):
        pairs = zip(x.names, x.column_values(), strict=True)
        columns = [numeric_vector(column, f"column {head!r} of {name}") for head, column in pairs]
        if any(len(column) != x.nrow for column in columns):
            raise InputError(f"{name} has a matrix among its columns; spread it out first")
        values = np.array(columns).reshape(len(columns), x.nrow).T
        return NumericMatrix(values, row_labels_of(given), list(x.names))
    if x.ndim > 2:
        raise InputError(f"{name} must be a matrix, but has {x.ndim} dimensions")
    values = numeric_vector(x, name).reshape(x.dim if x.ndim == 2 else (x.length, 1), order="F")
    heads = x.labels(1) if isinstance(x, Matrix) else None
    return NumericMatrix(values, row_labels_of(given), None if heads is None else list(heads))


def finite_matrix(given: object, name: str) -> NumericMatrix:
    """The same, with at least one cell and with none missing."""
    matrix = numeric_matrix(given, name)
    if not matrix.values.size:
        raise InputError(f"{name} has no {'columns' if len(matrix.values) else 'rows'}")
    if np.isnan(matrix.values).any():
        raise InputError(f"{name} has missing values; drop those rows with na_omit()")
    return matrix

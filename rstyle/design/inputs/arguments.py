"""Reading and checking the response, the weights and the offset."""

from __future__ import annotations

from functools import lru_cache
from typing import TypeAlias, TypeVar

import numpy as np
import pandas as pd

from rstyle.design.lazy_matrix import is_sparse
from rstyle.errors import InputError
from rstyle.runtime.argument_types import MatrixLike, ResponseLike, VectorLike
from rstyle.values import DataFrame, Matrix
from rstyle.values.coded import Coded
from rstyle.values.columns import (
    Column,
    column_labels,
    missing_rows,
)
from rstyle.values.tables import Table, read_value

SomeColumn = TypeVar("SomeColumn", bound=Column)

ModelResponse: TypeAlias = np.ndarray | pd.Categorical | pd.DataFrame
"""A vector of floats or logicals, a factor, or the several columns that ``cbind``, ``Surv`` or a matrix gives."""


def given_response(y: ResponseLike | None, n: int) -> ModelResponse:
    """The y of the (x, y) form, checked and copied."""
    if y is None:
        raise InputError("y is missing; give (x, y), or a formula and data=")
    if isinstance(y, pd.DataFrame) and y.shape[1] > 1:
        _require_length(len(y), n, "y", "x")
        cells = y.to_numpy()
        if cells.dtype.kind not in "fiub" or not np.isfinite(cells).all():
            for label, column in y.items():
                _complete(read_rows(column, "y"), f"y's column {label!r}")
        return y.copy()
    if isinstance(y, DataFrame) and y.ncol > 1:
        return given_response(y.to_pandas(), n)
    value = read_rows(y.toarray() if is_sparse(y) else y, "y")
    _require_length(len(value), n, "y", "x")
    return as_response(_complete(value, "y"), drop_unused_levels=False)


def as_response(value: Column, drop_unused_levels: bool) -> ModelResponse:
    """A copy of the value, in one of the forms that a response takes."""
    if isinstance(value, Matrix):
        if not value.ncol:
            raise InputError("the response has no columns")
        if value.ncol == 1:
            return value.grid()[:, 0].copy()
        return pd.DataFrame(value.grid(), columns=list(column_labels(value)), copy=True)
    if not isinstance(value, Coded):
        return np.array(value, np.float64)
    if value.kind == "logical":
        is_complete = value.codes.min(initial=0) == 0
        return value.codes == 1 if is_complete else value.spread([0.0, 1.0], np.nan)
    levels = value.used_levels() if drop_unused_levels or value.kind == "text" else value.levels
    dtype = _categorical_type(levels, value.kind == "ordered")
    return pd.Categorical.from_codes(value.with_levels(levels).codes.copy(), dtype=dtype, validate=False)


@lru_cache(maxsize=8)
def _categorical_type(levels: tuple[str, ...], ordered: bool) -> pd.CategoricalDtype:
    """It is cached because making one takes a seventh of a small logistic regression's time."""
    return pd.CategoricalDtype(pd.Index(levels, dtype=str), ordered=ordered)


def given_vector(raw: VectorLike, n: int, name: str, beside: str) -> np.ndarray:
    """One finite number for each row, as a copy."""
    return np.array(_complete(one_number_per_row(read_rows(raw, name), n, name, beside), name), dtype=np.float64)


def given_offset(raw: MatrixLike | VectorLike, n: int) -> np.ndarray:
    """The offset of the (x, y) form: a vector, or a matrix with a column for each class or response."""
    offset = as_offset(read_rows(raw, "offset"), n, "offset", "x")
    return np.array(_cells(_complete(offset, "offset")), dtype=np.float64)


def as_offset(value: Column, n: int, name: str, beside: str) -> np.ndarray | Matrix:
    if isinstance(value, Matrix):
        _require_length(len(value), n, name, beside)
        return value
    return one_number_per_row(value, n, name, beside)


def one_number_per_row(value: Column, n: int, name: str, beside: str) -> np.ndarray:
    if isinstance(value, Coded) and value.kind == "logical":
        value = value.spread([0.0, 1.0], np.nan)
    if not isinstance(value, np.ndarray):
        raise InputError(f"{name} must be a vector of numbers, one for each row")
    _require_length(len(value), n, name, beside)
    return np.asarray(value)


def check_weights(weights: np.ndarray) -> np.ndarray:
    if weights.min() < 0:
        raise InputError(f"weights must not be negative, but one is {weights.min():g}")
    if not weights.any():
        raise InputError("weights are all zero; at least one row must count")
    return weights


def read_rows(raw: object, name: str) -> Column:
    """A per-row argument as a vector, or as a matrix if it has several columns."""
    value = read_value(raw, name)
    if isinstance(value, Table):
        return read_rows(value.fetch(0), name) if len(value.names) == 1 else value.as_matrix(name)
    return value.grid()[:, 0] if isinstance(value, Matrix) and value.ncol == 1 else value


def _cells(value: np.ndarray | Matrix) -> np.ndarray:
    return value.grid() if isinstance(value, Matrix) else value


def _require_length(length: int, n: int, name: str, beside: str) -> None:
    if length != n:
        raise InputError(f"{name} has {length} values, but {beside} has {n} rows")


def _complete(value: SomeColumn, name: str) -> SomeColumn:
    """Pass the value on, unless it has a missing or infinite cell."""
    bad = value.codes < 0 if isinstance(value, Coded) else ~np.isfinite(_cells(value))
    if bad.any():
        row = np.nonzero(bad)[0][0]
        what = "a missing value" if missing_rows(value)[row] else "an infinite value"
        raise InputError(f"{name} has {what} in row {row + 1}; drop such rows or fill them in")
    return value

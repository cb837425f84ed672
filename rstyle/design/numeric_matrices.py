"""A matrix of predictors, as the (x, y) form and ``newx`` give it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.design.coding import Layout, Run
from rstyle.design.filling import borrow_dense
from rstyle.design.lazy_matrix import MOST_EAGER_CELLS, DenseOrSparse, ModelMatrix, is_sparse
from rstyle.errors import ArgumentError, InputError, listing, suggestion
from rstyle.runtime.argument_types import MatrixLike
from rstyle.values import Matrix
from rstyle.values.coded import Coded
from rstyle.values.columns import column_names
from rstyle.values.labels import positional_labels, row_labels_of
from rstyle.values.reading import read_cells
from rstyle.values.tables import Table, is_table, read_table
from rstyle.values.variables import outside, spans

if TYPE_CHECKING:
    from scipy.sparse import csc_array


def read_matrix(x: MatrixLike, name: str) -> tuple[DenseOrSparse, tuple[str, ...] | None]:
    """x as a contiguous float64 array or a CSC matrix, with its column names if any. It is copied only if need be."""
    if is_sparse(x):
        return _sparse(x), getattr(x, "columns", None)
    if is_table(x):
        values, names = _table_cells(x, name)
    elif isinstance(x, Matrix):
        values, names = _array_cells(x, name), column_names(x)
        if "dgCMatrix" in x.classes:
            return _sparse(values), names
    else:
        values = _array_cells(x, name)
        names = (x.name,) if isinstance(x, pd.Series) and isinstance(x.name, str) else None
    return (values if values.flags.forc else values.copy("K")), names


def borrow_matrix(x: MatrixLike, name: str) -> tuple[ModelMatrix, tuple[str, ...] | None]:
    """As `read_matrix`, but a large array or frame of plain numbers is converted only as its rows are read.

    A CSR matrix stays one, since its moments are taken by row.
    """
    if is_sparse(x) and x.format == "csr" and x.ndim == 2 and x.dtype == np.float64 and x.has_canonical_format:
        from scipy.sparse import csr_array

        return csr_array(x), getattr(x, "columns", None)
    if type(x) is np.ndarray and x.ndim == 2 and x.size > MOST_EAGER_CELLS and x.dtype.kind in "fiub":
        return x, None
    if isinstance(x, pd.DataFrame) and x.size > MOST_EAGER_CELLS:
        table, (n, p) = read_table(x, name), x.shape
        columns = table.numeric_columns(table.names)
        if all(j in columns.singles for j in outside(spans(columns.blocks), p)):
            layout = Layout((Run(0, range(p)),), table.names, np.arange(1, p + 1))
            return borrow_dense(layout, columns, None, n), _own_names(x, table)
    return read_matrix(x, name)


def _own_names(x: pd.DataFrame, table: Table) -> tuple[str, ...] | None:
    """The frame's column names, or None if they are only pandas' default numbers."""
    return None if isinstance(x.columns, pd.RangeIndex) and x.columns.start == 0 else table.names


def _sparse(x: MatrixLike) -> csc_array:
    from scipy.sparse import csc_array

    matrix = csc_array(x, dtype=np.float64)
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return matrix


def _table_cells(x: MatrixLike, name: str) -> tuple[np.ndarray, tuple[str, ...] | None]:
    table = read_table(x, name)
    if not isinstance(x, pd.DataFrame):
        matrix = table.as_matrix(name)
        return matrix.grid(), column_names(matrix)
    plain = all(isinstance(dtype, np.dtype) and dtype.kind in "fiub" for dtype in set(x.dtypes.to_numpy()))
    cells = x.to_numpy(dtype=np.float64) if plain else table.as_matrix(name).grid()
    return cells, _own_names(x, table)


def _array_cells(x: MatrixLike, name: str) -> np.ndarray:
    if x is None or isinstance(x, str):
        raise ArgumentError(f"{name} must be a matrix or a data frame of numbers, not {x!r}")
    value = read_cells(x, name)
    if isinstance(value, np.ndarray) and value.ndim == 2:
        return value
    if isinstance(value, Coded):
        if value.kind != "logical":
            raise InputError(f"{name} holds text or a factor; code it with a formula or model_matrix()")
        value = value.spread([0.0, 1.0], np.nan)
    return np.asarray(value, dtype=np.float64)[:, None]


def columns_by_name(
    newx: MatrixLike, wanted: tuple[str, ...], name: str, by_position: bool = False
) -> tuple[DenseOrSparse, pd.Index]:
    """New rows with the model's columns in the model's order, and the rows' labels.

    Labelled columns are matched by name, and extra ones are ignored. `by_position` is for a model whose names were made
    up, such as V1 and V2: the columns are then taken in order, unless they have those very names. A vector is one row.
    """
    if isinstance(newx, pd.Series) and len(wanted) > 1:
        newx = newx.to_frame().T.infer_objects()
    labels = row_labels_of(newx)
    if is_table(newx):
        newx = _chosen_columns(newx, wanted, name, by_position)
    x, names = read_matrix(newx, name)
    dimensions = None if is_table(newx) else dimensions_of(newx)
    if dimensions == 1 and len(wanted) > 1:
        x = x.T
    if dimensions == 2 and names is not None and names != wanted and not by_position:
        x = x[:, _places(names, wanted, name)]
    if x.shape[1] != len(wanted):
        raise InputError(f"{name} has {x.shape[1]} columns, but the model has {len(wanted)}: {listing(wanted)}")
    return x, positional_labels(x.shape[0]) if labels is None else labels


def dimensions_of(x: MatrixLike) -> int:
    """1 for a vector and 2 for a matrix, whether it is dense or sparse."""
    return int(x.ndim) if hasattr(x, "ndim") else np.asarray(x).ndim


def _chosen_columns(newx: MatrixLike, wanted: tuple[str, ...], name: str, by_position: bool) -> MatrixLike:
    table = read_table(newx, name)
    if table.names == wanted:
        return newx
    unlabelled = isinstance(newx, pd.DataFrame) and isinstance(newx.columns, pd.RangeIndex)
    if (by_position or unlabelled) and not table.places.keys() >= set(wanted):
        return newx
    places = _places(table.names, wanted, name)
    if isinstance(newx, pd.DataFrame):
        return newx.iloc[:, places]
    return {column: table.fetch(place) for column, place in zip(wanted, places, strict=True)}


def _places(names: tuple[str, ...], wanted: tuple[str, ...], name: str) -> list[int]:
    """Where each wanted column is. Columns that share a name are taken in their order."""
    waiting: dict[str, list[int]] = {}
    for place, column in reversed(list(enumerate(names))):
        waiting.setdefault(column, []).append(place)
    places = []
    for column in wanted:
        if not waiting.get(column):
            hint = suggestion(column, set(names) - set(wanted)) or "; to go by position, give an array"
            raise InputError(f"{name} lacks the model's column {column!r}{hint}")
        places.append(waiting[column].pop())
    if repeated := [column for column in wanted if waiting[column]]:
        raise InputError(f"{name} has more than one column named {repeated[0]!r}; rename or drop one")
    return places

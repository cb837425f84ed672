"""R's ways to pick rows and to find positions, which count from 1."""

from typing import Any, TypeVar, overload

import numpy as np
import pandas as pd

from rstyle.base.vectors.sorting import first_extreme
from rstyle.errors import ArgumentError, InputError
from rstyle.results import PlainVector, RVector
from rstyle.results.by_row import RowValues, cells_of
from rstyle.results.numbering import r_labels
from rstyle.runtime.argument_types import MatrixLike, NumbersLike, SelectionLike, VectorLike
from rstyle.runtime.arguments import positions, public
from rstyle.values import DataFrame, Matrix, Position, Vector, as_value, as_vector, take_rows
from rstyle.values.from_python import is_counted
from rstyle.values.labels import refuse_labels_as_positions, require_same_labels

# These come back as the same kind of object.
Rows = TypeVar("Rows", pd.DataFrame, np.ndarray, Vector)


@overload
def rows(x: Rows, i: SelectionLike) -> Rows: ...
@overload
def rows(x: MatrixLike | VectorLike, i: SelectionLike) -> object: ...
@public
def rows(x: MatrixLike | VectorLike, i: SelectionLike) -> object:
    """Pick rows of a table or matrix, or elements of a vector.

    Mirrors R's ``base::[``, as in ``x[i, ]`` and ``x[i]``. A matrix stays a matrix when one row is picked, and a row
    that is picked twice has the same label both times.

    Parameters
    ----------
    x : DataFrame, Series, array, Categorical, list or sparse matrix
        What to pick from.
    i : int, str or a vector of them, or a logical mask
        Positions counted from 1, negative positions to leave out, row labels, or one logical value for each row.

    Returns
    -------
    object
        A copy of the chosen rows, of the same kind as ``x``. A Series that is picked by position gives an R vector
        (or a Categorical), which pairs by position, so that ``rows(e, -1) - rows(e, -32)`` are differences.

    Examples
    --------
    >>> from rstyle import data, rows
    >>> list(rows(data("mtcars"), [1, 3]).index)
    ['Mazda RX4', 'Datsun 710']
    >>> rows([10, 20, 30], -2)
    [10, 30]
    """
    labels = x.index if isinstance(x, pd.DataFrame | pd.Series) else None
    if labels is not None and isinstance(i, pd.Index | pd.Series):
        refuse_labels_as_positions(i, labels, "i")
        if isinstance(i, pd.Series) and i.dtype.kind == "b" and len(i) == len(labels):
            require_same_labels(i.index, labels, "i", "x")
    if isinstance(x, Vector):
        return take_rows(x, positions(i, len(x), "i", _row_names(x)))
    chosen = positions(i, _row_count(x, "x"), "i", None if labels is None else r_labels(labels))
    if isinstance(x, pd.Series) and np.asarray(i).dtype.kind in "iuf":
        return by_position(x, chosen)
    return _take(x, chosen)


def _row_names(x: Vector) -> np.ndarray | None:
    if isinstance(x, DataFrame):
        return x.row_labels()
    return x.labels(0) if isinstance(x, Matrix) else x.names


def by_position(x: pd.Series, chosen: np.ndarray) -> Vector | pd.Categorical:
    """The values at these positions from 0, as an R vector or a Categorical.

    A Series would keep its labels, and pandas would use them to put each value back in its old row on assignment.
    """
    if isinstance(x.dtype, pd.CategoricalDtype):
        return x.array.take(chosen)  # type: ignore[return-value]
    picked = x.to_numpy().take(chosen) if isinstance(x.dtype, np.dtype) else x.array.take(chosen)
    cells = cells_of(picked) if picked.dtype == np.float64 else as_vector(as_value(picked))  # type: ignore[arg-type]
    if isinstance(x, PlainVector) or (is_counted(x.index) and not isinstance(x, RVector)):
        return RowValues.of(cells, None)
    return RowValues.of(cells, pd.Index(chosen + 1) if is_counted(x.index) else x.index.take(chosen))


@overload
def na_omit(object: Rows) -> Rows: ...
@overload
def na_omit(object: MatrixLike | VectorLike) -> object: ...
@public
def na_omit(object: MatrixLike | VectorLike) -> object:
    """Drop the rows that have a missing value.

    Mirrors R's ``stats::na.omit``.

    Parameters
    ----------
    object : DataFrame, Series, array, Categorical or list
        The table, matrix or vector.

    Returns
    -------
    object
        The complete rows, with their labels, of the same kind as ``object``.

    Examples
    --------
    >>> from rstyle import data, na_omit
    >>> len(na_omit(data("Hitters")))
    263
    """
    _row_count(object, "object")  # This refuses anything that has no rows.
    if isinstance(object, Vector):
        parts = object.column_values() if isinstance(object, DataFrame) else [object]
        gaps = [part.is_na().reshape(-1, len(object)).any(axis=0) for part in parts if len(object)]
        return take_rows(object, np.flatnonzero(~np.any(gaps, axis=0))) if gaps else object.copy()
    return _take(object, np.flatnonzero(~_incomplete(object)))


@public
def which_min(x: NumbersLike) -> Position:
    """The position, counted from 1, of the first smallest value. Missing values are passed over.

    Mirrors R's ``base::which.min``.

    Parameters
    ----------
    x : array_like
        Numbers or logical values. A matrix is read column by column.

    Returns
    -------
    Position
        rstyle's own functions and results take it. Python's brackets, which count from 0, refuse it; subtract 1.

    Examples
    --------
    >>> from rstyle import which_min
    >>> which_min([3.0, float("nan"), 1.0, 1.0])
    3
    """
    return _position_of(x, np.fmin)


@public
def which_max(x: NumbersLike) -> Position:
    """The position, counted from 1, of the first largest value. Missing values are passed over.

    Mirrors R's ``base::which.max``.

    Parameters
    ----------
    x : array_like
        Numbers or logical values. A matrix is read column by column.

    Returns
    -------
    Position
        rstyle's own functions and results take it. Python's brackets, which count from 0, refuse it; subtract 1.

    Examples
    --------
    >>> from rstyle import which_max
    >>> which_max([3, 8, 1])
    2
    """
    return _position_of(x, np.fmax)


def _position_of(x: NumbersLike, extreme: np.ufunc) -> Position:
    values = np.asarray(_unmasked(x)).ravel(order="F")
    if values.dtype.kind not in "biuf":
        try:
            values = np.where(pd.isna(values), np.nan, values.astype(object)).astype(float)
        except (TypeError, ValueError) as error:
            raise ArgumentError(f"x must hold numbers: {error}") from None
    places = first_extreme(values, extreme)
    if not len(places):
        raise InputError("x has no values that are not missing")
    return Position(int(places[0]) + 1)


def _unmasked(x: NumbersLike) -> NumbersLike:
    return np.where(np.ma.getmaskarray(x), np.nan, x.data) if isinstance(x, np.ma.MaskedArray) else x


def _row_count(x: object, name: str) -> int:
    if isinstance(x, list | tuple | range):
        return len(x)
    shape = getattr(x, "shape", ())
    if not shape:
        raise ArgumentError(f"{name} must be a data frame, a matrix or a vector, not a {type(x).__name__}")
    return int(shape[0])


def _take(x: Any, chosen: np.ndarray) -> object:
    """The chosen rows of a table, matrix or vector of any library, which is recognised by its methods."""
    if isinstance(x, list | tuple | range):
        return [x[place] for place in chosen.tolist()]
    if hasattr(x, "tocsr"):
        return (x if x.format == "csc" else x.tocsr())[chosen]
    # On an array, take would read the flattened values; polars has no take.
    return x[chosen] if isinstance(x, np.ndarray) or not hasattr(x, "take") else x.take(chosen)


def _incomplete(x: Any) -> np.ndarray:
    if hasattr(x, "tocoo"):
        entries = x.tocoo()
        return np.bincount(entries.row[np.isnan(entries.data)], minlength=x.shape[0]) > 0
    if not isinstance(x, pd.DataFrame) and hasattr(x, "columns"):
        import narwhals as nw

        columns = nw.from_native(x, eager_only=True).iter_columns()
        incomplete = np.zeros(len(x), bool)
        for column in columns:
            incomplete |= _incomplete(column.to_numpy())
        return incomplete
    if not isinstance(x, pd.DataFrame | pd.Series | pd.Categorical | np.ndarray):
        x = np.array(x, dtype=object) if isinstance(x, list | tuple) else np.asarray(x)
    missing = np.asarray(pd.isna(_unmasked(x)))
    return np.asarray(missing.any(axis=tuple(range(1, missing.ndim))))

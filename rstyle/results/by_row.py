"""Results that have a value for each row.

If the data was a pandas object, its row labels identify its rows. The results are then pandas objects under those
labels, so that ``frame["y"] - fitted(fit)`` pairs each row with its own value. The rows of any other data, such as an
array or a dict, have only positions. Their results are R values, which pair by position, and which keep R's names
only to print them.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
import pandas as pd

from rstyle.results.values import PlainVector, RFrame, RMatrix, RVector, r_names
from rstyle.values import Matrix, Names, Vector, from_storage, nan_as_na
from rstyle.values.from_python import frame_value
from rstyle.values.labels import are_identities, shared_index

ByRow: TypeAlias = RVector | Vector
ByRows: TypeAlias = RMatrix | Matrix

_STORED_NAMES, _STORED_DIMNAMES = vars(Vector)["names"], vars(Vector)["dimnames"]


class RowValues(Vector):
    """A vector with the rows' names.

    Writing out a million names takes longer than a fit, so that is put off until needed.
    """

    __slots__ = ()

    @classmethod
    def of(cls, cells: Vector, labels: pd.Index | None) -> RowValues:
        values = cls(cells.storage, cells.type)
        _STORED_NAMES.__set__(values, labels)
        return values

    @property
    def names(self) -> Names:
        stored = _STORED_NAMES.__get__(self)
        if isinstance(stored, pd.Index):
            self.names = stored = r_names(stored, counts_rows=True)
        return stored  # type: ignore[no-any-return]

    @names.setter
    def names(self, names: Names) -> None:
        _STORED_NAMES.__set__(self, names)

    def _labelled_alike(self, numbers: np.ndarray) -> RowValues:
        return RowValues.of(cells_of(numbers), _STORED_NAMES.__get__(self))


class RowGrid(Matrix):
    """A matrix whose rows have no identities. As in `RowValues`, their names are written out when they are used."""

    __slots__ = ()

    @classmethod
    def of(cls, values: np.ndarray, labels: pd.Index | None, heads: pd.Index | None, complete: bool = False) -> RowGrid:
        cells = cells_of(values, complete)
        grid = cls(cells.storage, cells.type)
        grid.dim = values.shape
        if labels is not None or heads is not None:
            _STORED_DIMNAMES.__set__(grid, (labels, heads))
        return grid

    @property
    def dimnames(self) -> tuple[Names, ...] | None:
        stored = _STORED_DIMNAMES.__get__(self)
        if stored is not None and any(isinstance(axis, pd.Index) for axis in stored):
            self.dimnames = stored = tuple(None if axis is None else r_names(axis, counts_rows=True) for axis in stored)
        return stored  # type: ignore[no-any-return]

    @dimnames.setter
    def dimnames(self, dimnames: tuple[Names, ...] | None) -> None:
        _STORED_DIMNAMES.__set__(self, dimnames)

    def _labelled_alike(self, numbers: np.ndarray) -> RowGrid:
        return RowGrid.of(numbers, *(_STORED_DIMNAMES.__get__(self) or (None, None)))


class RowMatrix(RMatrix):
    """A matrix under the labels of the data's rows. pandas' default labels 0, 1, ... print as 1, 2, ..., as in R."""

    counts_rows = True


def cells_of(values: np.ndarray, complete: bool = False) -> Vector:
    """The cells, column by column, without a copy if possible. NaN becomes NA, unless `complete` rules it out."""
    flat = values.ravel("F")
    return from_storage(nan_as_na(flat) if flat.dtype.kind == "f" and not complete else flat)


def _index(heads: pd.Index | Iterable[str]) -> pd.Index:
    return heads if isinstance(heads, pd.Index) else shared_index(tuple(heads))


def has_identities(labels: pd.Index | None) -> bool:
    return labels is not None and are_identities(labels)


def by_row(values: np.ndarray, labels: pd.Index | None, named: bool = True) -> ByRow:
    """A copy of a value for each row. `named` says whether R's vector has the rows' names."""
    if has_identities(labels):
        return (RVector if named else PlainVector)(values, index=labels, copy=True)
    return RowValues.of(cells_of(values.copy()), labels if named else None)


def matrix_by_row(
    values: np.ndarray, labels: pd.Index | None, heads: pd.Index | Iterable[str], complete: bool = False
) -> ByRows:
    """A matrix with a row for each of the data's. The array is not copied."""
    if has_identities(labels):
        return RowMatrix(values, index=labels, columns=_index(heads), copy=False)
    return RowGrid.of(values, labels, _index(heads), complete)


def frame_by_row(table: pd.DataFrame) -> RFrame | Vector:
    """A data frame with a row for each of the data's."""
    return RFrame(table) if are_identities(table.index) else frame_value(table)

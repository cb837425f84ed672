"""Results that have a value for each row.

They are pandas objects under the labels of a pandas input's own rows. Any other input's rows have no identities, so
its results are R values, which pair by position with anything and keep R's names only to print them.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
import pandas as pd

from rstyle.results.numbering import r_labels
from rstyle.results.reports import Part, Reportable
from rstyle.results.values import PlainVector, RFrame, RMatrix, RVector, r_names
from rstyle.values import Matrix, Names, Vector, from_storage, nan_as_na, objects
from rstyle.values.from_python import frame_value
from rstyle.values.labels import are_identities

ByRow: TypeAlias = RVector | Vector
ByRows: TypeAlias = RMatrix | Matrix

_STORED_NAMES = vars(Vector)["names"]


class _Reported(Reportable):
    __slots__ = ()

    def _tables(self: Vector) -> list[Part]:  # type: ignore[misc]
        return [self.to_pandas()]  # type: ignore[list-item]

    def _repr_html_(self) -> None:  # type: ignore[override]
        """None, so that a notebook shows R's text."""


class RowValues(Vector, _Reported):
    """A vector named after rows. Writing out a million names takes longer than a fit, so that waits for their use."""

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


class RowGrid(Matrix, _Reported):
    """A matrix whose rows have no identities."""

    __slots__ = ()

    @classmethod
    def of(cls, values: np.ndarray, labels: pd.Index | None, heads: Iterable[object] | None) -> RowGrid:
        rows = None if labels is None else r_names(labels, counts_rows=True)
        columns = None if heads is None else objects(map(str, r_labels(_index(heads))))
        grid = cells_of(values).with_dim(values.shape, (rows, columns))
        grid.__class__ = cls
        return grid  # type: ignore[return-value]


class RowMatrix(RMatrix):
    """A matrix under the labels of the data's rows. Those that merely count from 0 print from 1, as R's do."""

    counts_rows = True


def cells_of(values: np.ndarray) -> Vector:
    """The cells, column by column and without a copy where they lie so. NaN is R's NA."""
    flat = values.ravel("F")
    return from_storage(nan_as_na(flat) if flat.dtype.kind == "f" else flat)


def _index(heads: Iterable[object]) -> pd.Index:
    return heads if isinstance(heads, pd.Index) else pd.Index(list(heads))


def has_identities(labels: pd.Index | None) -> bool:
    return labels is not None and are_identities(labels)


def by_row(values: np.ndarray, labels: pd.Index | None, named: bool = True) -> ByRow:
    """A copy of a value for each row. `named` says whether R's vector has the rows' names."""
    if has_identities(labels):
        return (RVector if named else PlainVector)(values, index=labels, copy=True)
    return RowValues.of(cells_of(values.copy()), labels if named else None)


def matrix_by_row(values: np.ndarray, labels: pd.Index | None, heads: Iterable[object]) -> ByRows:
    """A matrix with a row for each of the data's. It takes over the array."""
    if has_identities(labels):
        return RowMatrix(values, index=labels, columns=_index(heads), copy=False)
    return RowGrid.of(values, labels, heads)


def frame_by_row(table: pd.DataFrame) -> RFrame | Vector:
    """A data frame with a row for each of the data's."""
    return RFrame(table) if are_identities(table.index) else frame_value(table)

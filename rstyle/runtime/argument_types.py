"""The types of the arguments that many public functions share.

Tables and sparse matrices are described by what they offer, so that this module imports none of their libraries.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike


class FrameLike(Protocol):
    """A data frame of pandas, polars, pyarrow or Dask, or one of R's."""

    @property
    def columns(self) -> object: ...


class SparseLike(Protocol):
    """A ``scipy.sparse`` array or matrix, in any format."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def tocsc(self) -> "SparseLike": ...

    def toarray(self) -> np.ndarray: ...


FormulaLike: TypeAlias = str
"""A formula in R's syntax, such as ``"y ~ x"``. `public` turns a ``formulaic.Formula`` into such a string."""

TableLike: TypeAlias = FrameLike | Mapping[str, object] | Sequence[Mapping[str, object]] | np.ndarray
"""Named columns: a data frame, a dict of columns, a list of rows as dicts, or a structured array."""

NumbersLike: TypeAlias = ArrayLike
"""One number or several: a list, an array, a Series or an R vector."""

VectorLike: TypeAlias = ArrayLike | Sequence[object]
"""A vector of any type, such as numbers, text or a factor. In a list, None is a missing value."""

MatrixLike: TypeAlias = ArrayLike | TableLike | SparseLike
"""Columns of numbers: a 2-D array, an R matrix, a table or a sparse matrix. A vector is a single column."""

ResponseLike: TypeAlias = VectorLike | MatrixLike
"""The ``y`` of a fit: a vector, or a column for each class, response or survival time."""

SelectionLike: TypeAlias = ArrayLike | Sequence[int | str | None]
"""Some rows or columns, chosen as in R: positions from 1, negative positions to leave out, a mask, or names."""

RowsLike: TypeAlias = SelectionLike | str
"""A ``subset``: a selection of rows, or an R expression over the data's columns, such as ``"age > 30"``."""

PerRowLike: TypeAlias = VectorLike | str
"""A value for each row, as ``weights`` has, or an R expression over the data's columns, such as ``"1 / n"``."""

OffsetLike: TypeAlias = PerRowLike | FrameLike
"""An offset. It has a column for each class or response, if the model has several."""

ContrastsLike: TypeAlias = Mapping[str, str | ArrayLike]
"""For each factor, a name such as ``"contr.sum"``, or a matrix with a row for each level."""

NaActionLike: TypeAlias = str | Callable[..., object]
"""What to do with incomplete rows: a name such as ``"na.omit"``, or the function ``na_omit``."""

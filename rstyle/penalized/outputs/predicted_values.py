"""The forms of glmnet's predictions. At one lambda they are a vector, which prints as R's one-column matrix does."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

import numpy as np
import pandas as pd

from rstyle.results import RMatrix, RVector
from rstyle.results.by_row import ByRow, ByRows, RowGrid, RowValues, cells_of, has_identities
from rstyle.results.numbering import r_labels
from rstyle.values import DataFrame, Matrix, Vector, as_value


class Predictions(RMatrix):
    """A row for each case and a column for each lambda."""

    # A response belongs to the rows, even when there happen to be as many lambdas.
    prefers_rows = True


class PredictedColumn(RVector):
    """The predictions at one lambda. The Series is named after that lambda."""

    def _column(self) -> RVector | RMatrix:
        return RVector(self) if self.name is None else RMatrix(self)

    def __repr__(self) -> str:
        return repr(self._column())

    def to_r_value(self) -> Vector:
        return self._column().to_r_value()


def _down_the_rows(name: str) -> Callable[[Matrix, object], object]:
    operator = getattr(Matrix, f"__{name}__")

    def method(self: Matrix, other: object) -> object:
        is_response = isinstance(other, np.ndarray | pd.Series) and other.shape == (self.nrow,)
        return operator(self, as_value(np.asarray(other)) if is_response else other)

    return method


class _Grid(RowGrid):
    """Predictions for rows without labels. As in `Predictions`, an array in arithmetic is paired with the rows."""

    __slots__ = ()
    holds_means: ClassVar[bool] = False

    __add__, __sub__, __mul__, __truediv__ = map(_down_the_rows, ("add", "sub", "mul", "truediv"))  # type: ignore[assignment]
    __radd__, __rsub__, __rmul__, __rtruediv__ = map(_down_the_rows, ("radd", "rsub", "rmul", "rtruediv"))  # type: ignore[assignment]
    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = map(_down_the_rows, ("eq", "ne", "lt", "le", "gt", "ge"))  # type: ignore[assignment]


class _GridOfMeans(_Grid):
    __slots__ = ()
    holds_means = True


class PredictedValues(RowValues):
    """The predictions at one lambda, for rows without labels. Its one title is the head of R's column."""

    __slots__ = ()
    holds_means: ClassVar[bool] = False

    def to_r_value(self) -> Vector:
        column = self.with_dim((self.length, 1), (self.names, self.titles))
        column.__class__ = _GridOfMeans if self.holds_means else _Grid
        return column

    def to_pandas(self) -> pd.Series:
        # With pandas' string type, a `NumberLabel` would no longer equal its number.
        return pd.Series(self.to_numpy(), self.names, dtype=object if self.type == "character" else None)

    def __repr__(self) -> str:
        return repr(self.to_r_value())


class _ColumnOfMeans(PredictedValues):
    __slots__ = ()
    holds_means = True


def predicted(
    values: np.ndarray, rows: pd.Index | None, heads: pd.Index | None, holds_means: bool = False
) -> ByRow | ByRows:
    """Predictions with a row for each case and a column for each lambda.

    `holds_means` tells ``assess_glmnet`` and similar functions that they are means, not linear predictors. Whatever is
    computed from the predictions loses that mark.
    """
    head = None if heads is None or len(heads) > 1 else str(r_labels(heads)[0])
    if has_identities(rows):
        if values.shape[1] == 1:
            labelled = PredictedColumn(values[:, 0], index=rows, name=head, dtype=values.dtype, copy=False)
        else:
            labelled = Predictions(values, index=rows, columns=heads, dtype=values.dtype, copy=False)  # type: ignore[assignment]
        labelled.holds_means = holds_means  # type: ignore[attr-defined]
        return labelled
    if values.shape[1] > 1:
        return (_GridOfMeans if holds_means else _Grid).of(values, rows, heads)
    column = (_ColumnOfMeans if holds_means else PredictedValues).of(cells_of(values), rows)
    column.titles = None if head is None else (head,)
    return column


def has_row_names(x: object) -> bool:
    """Whether the predictions for x have names in R, as those for a table or a matrix with row names do."""
    if isinstance(x, Matrix):
        return x.labels(0) is not None
    return isinstance(x, DataFrame) or hasattr(x, "columns")

"""The DataFrames that glmnet's functions give. Each prints and behaves as its counterpart in R does."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd

from rstyle.base.matrices.sparse import sparse
from rstyle.graphics import axes_for, graphical
from rstyle.results import Part, PlainVector, RFrame, RMatrix
from rstyle.results.numbering import r_labels
from rstyle.results.values import r_names
from rstyle.rtext.numbers import format_number
from rstyle.rtext.sparse import sparse_text
from rstyle.values import Vector, character
from rstyle.values.printing import Style, printer

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class SparseMatrix(RMatrix):
    """Coefficients: an ordinary, dense DataFrame that prints with a dot for each zero."""

    _metadata: ClassVar[list[str]] = ["stored_row"]  # type: ignore[misc]
    stored_row: str | None = None  # When no variable enters, R still stores the first one's zeros, and prints them.

    def __getitem__(self, key: object) -> Any:
        """As in R, ``b[b != 0]`` is a vector of the chosen cells, column by column; it is indexed by their rows."""
        if not (isinstance(key, pd.DataFrame) and key.index.equals(self.index) and key.columns.equals(self.columns)):
            return super().__getitem__(key)
        if set(key.dtypes) != {np.dtype(bool)}:
            return super().__getitem__(key)
        columns, rows = np.nonzero(key.to_numpy().T)
        return PlainVector(self.to_numpy()[rows, columns], index=self.index[rows])

    def __repr__(self) -> str:
        if self.empty or any(dtype != np.float64 for dtype in set(self.dtypes)):
            return super().__repr__()
        rows = list(map(str, r_labels(self.index).tolist()))
        heads = r_names(self.columns)
        columns = None if heads is None else heads.tolist()
        stored = rows.index(self.stored_row) if self.stored_row in rows[:2] else None
        return sparse_text(self.to_numpy(), rows, columns, stored)

    def to_r_value(self) -> Vector:
        return sparse(super().to_r_value())


class RocCurve(RFrame):
    """False and true positive rates."""

    @property
    def _constructor(self) -> type[RFrame]:
        return RFrame

    @graphical
    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:  # type: ignore[override]
        """Draw ``TPR`` against ``FPR`` and return the Axes. The options are those of ``DataFrame.plot``."""
        for name, default in {"x": "FPR", "y": "TPR", "ylabel": "TPR", "legend": False}.items():
            options.setdefault(name, default)
        return pd.DataFrame(self).plot(ax=axes_for(ax), **options)


class ConfusionTable(RMatrix):
    """Counts by predicted and true class, which print with their totals and the share that is right."""

    @property
    def _constructor(self) -> type[RMatrix]:
        return RMatrix

    def _with_totals(self) -> RMatrix:
        counts = np.pad(self.to_numpy(), (0, 1))
        counts[-1] = counts.sum(axis=0)
        counts[:, -1] = counts.sum(axis=1)
        rows, columns = (pd.Index([*axis, "Total"], name=axis.name) for axis in self.axes)
        return RMatrix(counts, index=rows, columns=columns)

    def _accuracy_line(self) -> str:
        counts = self.to_numpy()
        right = counts[np.equal.outer(np.asarray(self.index), np.asarray(self.columns))].sum()
        return f"Percent Correct:  {format_number(right / counts.sum(), 4)}"

    def __repr__(self) -> str:
        return f"{self._with_totals()!r}\n\n {self._accuracy_line()} "

    def _tables(self) -> list[Part]:
        return [self._with_totals(), self._accuracy_line()]

    def to_r_value(self) -> Vector:
        return super().to_r_value().with_attributes({"class": character(["confusion.table", "table"])})


@printer("confusion.table")
def _confusion_lines(x: Vector, style: Style) -> list[str]:
    return repr(ConfusionTable(x.to_pandas())).split("\n")

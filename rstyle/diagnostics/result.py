"""The results of ``vif``."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.errors import InputError
from rstyle.graphics import graphical
from rstyle.results import RFrame, RMatrix, RVector
from rstyle.rtext.layout import frame_text
from rstyle.values import Vector

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ADJUSTED = "GVIF^(1/(2*Df))"


class InflationVector(RVector):
    """The variance inflation factor of each term."""

    @graphical
    def plot(self, *, ax: Axes | None = None) -> Axes:  # type: ignore[override]
        """Draw a bar for each term, with guides at 5 and 10.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw; by default a new figure.
        """
        from rstyle.diagnostics.plots import inflation_bars

        return inflation_bars(self.index, self.to_numpy(dtype=float), "Variance inflation factor", ax)

    def tidy(self) -> RFrame:
        """A row for each term, with the columns ``term`` and ``vif``."""
        return RFrame({"term": self.index, "vif": self.to_numpy()})


class InflationTable(RMatrix):
    """Generalised variance inflation factors."""

    def __repr__(self) -> str:
        # R's table by predictor has columns of text, and is a data frame.
        return super().__repr__() if all(dtype.kind in "biuf" for dtype in self.dtypes) else frame_text(self)

    def to_r_value(self) -> Vector:
        is_numeric = all(dtype.kind in "biuf" for dtype in self.dtypes)
        return super().to_r_value() if is_numeric else RFrame(self).to_r_value()

    @graphical
    def plot(self, *, ax: Axes | None = None) -> Axes:  # type: ignore[override]
        """Draw a bar of GVIF^(1/Df) for each term, with guides at 5 and 10.

        That is the square of the table's third column: the inflation per coefficient, to which the guides apply as
        they do to a plain factor.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw; by default a new figure.
        """
        from rstyle.diagnostics.plots import inflation_bars

        if _ADJUSTED not in self.columns:
            raise InputError(f"the plot needs the column {_ADJUSTED!r}; plot the whole table")
        heights = self[_ADJUSTED].to_numpy(dtype=float) ** 2
        return inflation_bars(self.index, heights, "Variance inflation per coefficient, GVIF^(1/Df)", ax)

    def tidy(self) -> RFrame:
        """A row for each term, with the columns ``term``, ``gvif``, ``df`` and ``adjusted.gvif`` (the third)."""
        heads = ["adjusted.gvif" if head == _ADJUSTED else str(head).lower().replace(" ", ".") for head in self.columns]
        return RFrame(pd.DataFrame(self).set_axis(heads, axis=1).reset_index(names="term"))


def inflation_result(
    labels: list[str], logs: np.ndarray, df: np.ndarray, notes: Mapping[str, Sequence[str]]
) -> InflationVector | InflationTable:
    """The vector if every term has one column, and otherwise the table, followed by the columns of ``notes``."""
    with np.errstate(over="ignore"):
        factors = np.exp(logs)
    if (df == 1).all():
        return InflationVector(factors, index=labels)
    return InflationTable({"GVIF": factors, "Df": df, _ADJUSTED: np.exp(logs / (2 * df)), **notes}, index=labels)

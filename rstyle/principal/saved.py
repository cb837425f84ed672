"""Principal components without their rows: all that the scores of new rows are made from."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rstyle.design import Design, as_frame
from rstyle.design.from_formula import FromFormula
from rstyle.design.matrix_input import MatrixDesign
from rstyle.errors import InputError, listing
from rstyle.results import Part, RMatrix
from rstyle.results.by_row import ByRows, matrix_by_row
from rstyle.results.saved import SavedModel, refuse_without_rows
from rstyle.runtime.argument_types import MatrixLike
from rstyle.runtime.arguments import public
from rstyle.values import DataFrame
from rstyle.values.numeric_input import numeric_matrix


def component_names(count: int) -> list[str]:
    return [f"PC{number}" for number in range(1, count + 1)]


@dataclass(frozen=True, eq=False, repr=False)
class SavedRotation(FromFormula, SavedModel):
    """The centring, scaling and rotation that take p variables to k scores."""

    design: Design
    nobs: int
    centres: np.ndarray | None  # (p,)
    scales: np.ndarray | None  # (p,)
    directions: np.ndarray  # (p, k)

    _components = ("rotation",)

    @property
    def _variables(self) -> list[str] | None:
        is_unnamed = isinstance(self.design, MatrixDesign) and not self.design.labelled
        return None if is_unnamed else list(self.design.column_names)

    @property
    def _heads(self) -> list[str]:
        return component_names(self.directions.shape[1])

    @property
    def rotation(self) -> RMatrix:
        return RMatrix(self.directions, index=self._variables, columns=self._heads, copy=True)

    @public
    def predict(self, newdata: MatrixLike | None = None) -> ByRows:
        """The scores of new rows, whose columns are matched by name if they have names."""
        if newdata is None:
            refuse_without_rows("predict() without newdata")
        values, labels = self._new_rows(newdata)
        values = values if self.centres is None else values - self.centres
        values = values if self.scales is None else values / self.scales
        return matrix_by_row(values @ self.directions, labels, self._heads)

    def _new_rows(self, newdata: MatrixLike) -> tuple[np.ndarray, pd.Index | None]:
        if self.design.from_formula:
            rows = self.design.encode(newdata)
            return rows.x, rows.row_labels
        variables = self._variables
        is_table = isinstance(newdata, pd.DataFrame | DataFrame | dict) or hasattr(newdata, "columns")
        if variables and is_table:
            table = as_frame(newdata, "newdata").rename(columns=str)
            if absent := [name for name in variables if name not in table.columns]:
                raise InputError(f"newdata lacks the columns {listing(absent)}")
            newdata = table[variables]
        values, labels, heads = numeric_matrix(newdata, "newdata")
        if values.shape[1] != len(self.directions):
            raise InputError(f"newdata must have {len(self.directions)} columns, not {values.shape[1]}")
        if variables and heads and heads != variables:
            return self._new_rows(pd.DataFrame(values, labels, heads))
        return values, labels

    @public
    def to_r(self) -> str:
        """The source of an R function of a data frame, which gives its rows' scores."""
        from rstyle.rsource import Score, function_source

        slopes = self.directions if self.scales is None else self.directions / self.scales[:, None]
        intercepts = np.zeros(slopes.shape[1]) if self.centres is None else -self.centres @ slopes
        return function_source(self.design, Score(np.vstack([intercepts, slopes]), "identity", tuple(self._heads)))

    def _heading(self) -> str:
        return f"Saved prcomp: {self.formula()}" if self.design.from_formula else "Saved prcomp"

    def _coefficient_tables(self) -> list[Part]:
        return ["Coefficients of the variables, after any centring and scaling:", self.rotation]

"""What every fit from a formula offers, whatever its family: the formula, and the columns of any rows."""

from __future__ import annotations

import numpy as np

from rstyle.design.base import Design, NewRows
from rstyle.design.model_data import ModelData
from rstyle.errors import ArgumentError
from rstyle.results.by_row import ByRows, matrix_by_row
from rstyle.runtime.argument_types import TableLike
from rstyle.values import List, Matrix, character, integer, matrix_of


class FromFormula:
    """Gives ``formula`` and ``model_matrix`` to a result that has a ``design``."""

    design: Design

    @property
    def _has_intercept_column(self) -> bool:
        return self.design.intercept

    def _own_rows(self) -> ModelData:
        """The rows that were fitted, for a result that keeps them."""
        raise ArgumentError("this fit keeps no rows of its own; give the rows too, as in model_matrix(fit, data)")

    def formula(self) -> str:
        """The formula, with ``.`` expanded. In the (x, y) form each column is a term."""
        return self.design.formula

    def model_matrix(self, data: TableLike | None = None) -> ByRows:
        """The model matrix, with any intercept's column, under the levels, contrasts and knots of the fit.

        Parameters
        ----------
        data : DataFrame or dict, optional
            The rows to encode; by default those that were fitted, if the fit keeps them.
        """
        rows = self._own_rows() if data is None else self.design.encode(data, name="data")
        return labelled_matrix(self.design, rows, self._has_intercept_column)


def labelled_matrix(design: Design, rows: ModelData | NewRows, intercept: bool) -> ByRows:
    """The rows' columns after any intercept's, under R's names. It is sparse if they are."""
    x = rows.x
    ones = np.ones((x.shape[0], int(intercept)))
    names = design.coefficient_names if intercept else design.column_names
    if isinstance(x, np.ndarray):
        return with_coding(matrix_by_row(np.hstack([ones, x]), rows.row_labels, names), design, intercept)
    from scipy.sparse import hstack

    from rstyle.design.labelled_sparse import LabelledSparse

    return LabelledSparse.of(hstack([ones, x], format="csc"), names)


def with_coding(matrix: ByRows, design: Design, intercept: bool) -> ByRows:
    """An R matrix gets R's attributes ``assign`` and ``contrasts``. A DataFrame has no place for them."""
    if not isinstance(matrix, Matrix):
        return matrix
    assign = integer(np.concatenate([np.zeros(int(intercept), int), design.assign]))
    codings = [
        character([coding]) if isinstance(coding, str) else matrix_of(coding, design.levels.get(name))
        for name, coding in design.contrasts.items()
    ]
    # The matrix is new, and a copy would write out its row names.
    matrix.attributes = {"assign": assign} | ({"contrasts": List(codings, design.contrasts)} if codings else {})
    return matrix

"""The predictors and responses as pls names them, and new rows as it accepts them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rstyle.design import Design, ModelData, NewRows
from rstyle.errors import InputError
from rstyle.rtext.identifiers import is_syntactic
from rstyle.runtime.argument_types import TableLike


def predictor_names(design: Design) -> tuple[str, ...]:
    """The predictors' names.

    Where the only term is a matrix, pls drops its name from those of its columns. So in ``y ~ X``, the columns ``Xa``
    and ``Xb`` are called ``a`` and ``b``. Columns that are only numbered, ``X1`` and ``X2``, keep the prefix.
    """
    names, (label, *others) = design.column_names, design.terms.labels
    if others or design.contrasts or not is_syntactic(label) or not all(name.startswith(label) for name in names):
        return names
    own = tuple(name.removeprefix(label) for name in names)
    return names if _are_numbers(own) or not all(own) else own


def _are_numbers(names: tuple[str, ...]) -> bool:
    return names == tuple(str(number) for number in range(1, len(names) + 1))


def response_matrix(model: ModelData) -> np.ndarray:
    return model.response.to_numpy(float) if isinstance(model.response, pd.DataFrame) else model.y[:, None]


def response_names(model: ModelData) -> tuple[str, ...]:
    if not isinstance(model.response, pd.DataFrame):
        return (model.response_name,)
    names = tuple(map(str, model.response.columns))
    return tuple(f"Y{name}" for name in names) if _are_numbers(names) or not any(names) else names


def new_rows(design: Design, names: Sequence[str], newdata: TableLike) -> NewRows:
    """Rows to predict: data to encode, or the matrix of predictors itself, whose labelled columns go by name."""
    if isinstance(newdata, np.ndarray) and newdata.dtype.kind in "biuf":
        if newdata.ndim != 2 or newdata.shape[1] != len(names):
            raise InputError(f"newdata has shape {newdata.shape}, but a matrix must have the {len(names)} predictors")
        return NewRows(newdata.astype(float, copy=False), None, pd.RangeIndex(1, len(newdata) + 1))
    if isinstance(newdata, pd.DataFrame) and all(dtype.kind in "biuf" for dtype in set(newdata.dtypes)):
        given = [str(name) for name in newdata.columns.tolist()]
        for wanted in (names, design.column_names):
            if sorted(given) == sorted(wanted):
                x = newdata.to_numpy(float, na_value=np.nan)
                order = slice(None) if given == list(wanted) else pd.Index(given).get_indexer_for(pd.Index(wanted))
                return NewRows(x[:, order], None, newdata.index)
    return design.encode(newdata)


def complete_test_rows(design: Design, newdata: TableLike | None) -> tuple[np.ndarray, np.ndarray]:
    """The predictors and the responses of the test data's complete rows."""
    if newdata is None:
        raise InputError("errors on test data need newdata=")
    rows = design.encode(newdata, response=True)
    y = np.asarray(pd.DataFrame(rows.response), dtype=float)
    complete = ~(np.isnan(rows.x).any(axis=1) | np.isnan(y).any(axis=1))
    if not complete.any():
        raise InputError("newdata has no complete rows")
    return rows.x[complete], y[complete]

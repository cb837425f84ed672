"""The predictors and responses as pls names them, and new rows as it accepts them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstyle.design import Design, ModelData, NewRows
from rstyle.errors import InputError
from rstyle.rtext.identifiers import is_syntactic


def predictor_names(design: Design) -> tuple[str, ...]:
    """The columns' names; those of a lone matrix variable lose its name as their prefix, unless only numbered."""
    names, (label, *others) = design.column_names, design.terms.labels
    if others or design.contrasts or not is_syntactic(label) or not all(name.startswith(label) for name in names):
        return names
    own = tuple(name.removeprefix(label) for name in names)
    is_numbered = own == tuple(str(number + 1) for number in range(len(own)))
    return names if is_numbered or not all(own) else own


def response_matrix(model: ModelData) -> np.ndarray:
    return model.response.to_numpy(float) if isinstance(model.response, pd.DataFrame) else model.y[:, None]


def response_names(model: ModelData) -> tuple[str, ...]:
    if not isinstance(model.response, pd.DataFrame):
        return (model.response_name,)
    names = tuple(map(str, model.response.columns))
    is_numbered = names == tuple(str(number + 1) for number in range(len(names)))
    return tuple(f"Y{name}" for name in names) if is_numbered or not any(names) else names


def new_rows(design: Design, names: Sequence[str], newdata: Any) -> NewRows:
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

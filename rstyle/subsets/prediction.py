"""Predictions from subsets of a model's columns."""

from typing import Any

import numpy as np
import pandas as pd

from rstyle.design import ModelData
from rstyle.subsets.search import Regressions, Subset


def predictions(
    model: ModelData, regressions: Regressions, subsets: list[Subset], newdata: Any
) -> tuple[np.ndarray, pd.Index]:
    """A column of predictions for each subset, and the rows' labels. No ``newdata`` means the model's own rows."""
    rows = model if newdata is None else model.design.encode(newdata, name="newdata")
    values = np.empty((rows.x.shape[0], len(subsets)), order="F")
    for place, subset in enumerate(subsets):
        estimates = regressions.estimates(subset.columns)
        values[:, place] = _combination(rows.x, list(subset.columns), estimates[int(regressions.intercept) :])
        if regressions.intercept:
            values[:, place] += estimates[0]
    if rows.offset is not None:
        values += rows.offset[:, None]
    return (model.pad(values), model.padded_labels) if newdata is None else (values, rows.row_labels)


def _combination(x: Any, columns: list[int], slopes: np.ndarray) -> np.ndarray:
    """``x[:, columns] @ slopes``. Gathering columns is slow, so only rows with a gap in another column go that way."""
    spread = np.zeros(x.shape[1])
    spread[columns] = slopes
    with np.errstate(invalid="ignore"):
        values = np.asarray(x @ spread)
        gaps = np.flatnonzero(np.isnan(values))
        values[gaps] = x[gaps][:, columns] @ slopes
    return values

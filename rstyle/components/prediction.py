"""Coefficients and predictions, for models of several sizes or for a chosen set of components."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rstyle.components.text import component_names, size_names
from rstyle.components.variables import new_rows
from rstyle.errors import InputError
from rstyle.results import RArray
from rstyle.results.rows import ByRows, matrix_by_row
from rstyle.runtime.arguments import whole_number

if TYPE_CHECKING:
    from rstyle.components.result import ComponentFit


def checked_sizes(fit: ComponentFit, value: Any, name: str) -> np.ndarray:
    """Numbers of components, from 1; None stands for all that the fit has."""
    if value is None:
        return np.arange(1, fit.ncomp + 1)
    sizes = np.array([whole_number(size, name) for size in np.ravel(value).tolist()], dtype=int)
    if len(sizes) == 0 or sizes.min() < 1 or sizes.max() > fit.ncomp:
        raise InputError(f"{name} must be from 1 to {fit.ncomp}, the number of components in the fit, not {value}")
    return sizes


def coefficients(fit: ComponentFit, ncomp: Any, comps: Any, intercept: bool) -> RArray:
    parts = fit._parts
    steps = parts.projection.T[:, None, :] * parts.y_loadings.T
    if comps is not None:
        chosen = checked_sizes(fit, comps, "comps")
        return RArray.of(steps[:, :, chosen - 1], fit._predictors, fit._responses, component_names(chosen))
    sizes = checked_sizes(fit, ncomp, "ncomp")
    values, names = steps.cumsum(axis=2)[:, :, sizes - 1], fit._predictors
    if intercept:
        constants = parts.y_means[:, None] - np.tensordot(parts.x_means / parts.scale, values, 1)
        values, names = np.concatenate([constants[None], values]), ("(Intercept)", *names)
    return RArray.of(values, names, fit._responses, size_names(sizes))


def predictions(fit: ComponentFit, x: np.ndarray, sizes: np.ndarray, cumulative: bool = True) -> np.ndarray:
    """Rows by responses by models: one of each size or, if not ``cumulative``, one of just those components."""
    parts = fit._parts
    members = (
        np.arange(1, fit.ncomp + 1)[:, None] <= sizes if cumulative else np.isin(range(fit.ncomp), sizes - 1)[:, None]
    )
    mixing = (parts.y_loadings[:, :, None] * members[:, None, :]).reshape(fit.ncomp, -1)
    flat = np.linalg.multi_dot([x - parts.x_means, (parts.projection / parts.scale).T, mixing])
    return np.asarray(flat.reshape(len(x), len(fit._responses), members.shape[1]) + parts.y_means[:, None])


def predict(fit: ComponentFit, newdata: Any, ncomp: Any, comps: Any, kind: str) -> RArray | ByRows:
    sizes = checked_sizes(fit, ncomp, "ncomp") if comps is None else checked_sizes(fit, comps, "comps")
    rows = None if newdata is None else new_rows(fit._model.design, fit._predictors, newdata)
    x, labels = (fit._model.x, fit._model.padded_labels) if rows is None else (rows.x, rows.row_labels)
    values = fit._parts.scores(x)[:, sizes - 1] if kind == "scores" else predictions(fit, x, sizes, comps is None)
    if rows is None:
        values = fit._model.pad(values)
    if kind == "scores":
        return matrix_by_row(values, labels, component_names(sizes))
    if comps is not None:
        return matrix_by_row(values[:, :, 0], labels, list(fit._responses))
    return RArray.of(values, labels, fit._responses, size_names(sizes))


def complete_test_rows(fit: ComponentFit, newdata: Any) -> tuple[np.ndarray, np.ndarray]:
    """The predictors and the responses of the test data's complete rows."""
    if newdata is None:
        raise InputError("errors on test data need newdata=")
    rows = fit._model.design.encode(newdata, response=True)
    y = np.asarray(pd.DataFrame(rows.response), dtype=float)
    complete = ~(np.isnan(rows.x).any(axis=1) | np.isnan(y).any(axis=1))
    if not complete.any():
        raise InputError("newdata has no complete rows")
    return rows.x[complete], y[complete]

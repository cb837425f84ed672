"""Coefficients and predictions, for models of several sizes or for a chosen set of components."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rstyle.components.extraction import scores_of
from rstyle.components.text import component_names, size_names
from rstyle.errors import InputError
from rstyle.results import RArray
from rstyle.results.by_row import ByRows, matrix_by_row
from rstyle.runtime.arguments import whole_number

if TYPE_CHECKING:
    from rstyle.components.result import ComponentFit
    from rstyle.components.saved import SavedComponents


def checked_sizes(fit: ComponentFit | SavedComponents, value: Any, name: str) -> np.ndarray:
    """Numbers of components, from 1; None stands for all that the fit has."""
    if value is None:
        return np.arange(1, fit.ncomp + 1)
    sizes = np.array([whole_number(size, name) for size in np.ravel(value).tolist()], dtype=int)
    if len(sizes) == 0 or sizes.min() < 1 or sizes.max() > fit.ncomp:
        raise InputError(f"{name} must be from 1 to {fit.ncomp}, the number of components in the fit, not {value}")
    return sizes


def coefficients(fit: SavedComponents, ncomp: Any, comps: Any, intercept: bool) -> RArray:
    steps = fit.directions.T[:, None, :] * fit.y_loadings.T
    if comps is not None:
        chosen = checked_sizes(fit, comps, "comps")
        return RArray.of(steps[:, :, chosen - 1], fit.predictors, fit.responses, component_names(chosen))
    sizes = checked_sizes(fit, ncomp, "ncomp")
    values, names = steps.cumsum(axis=2)[:, :, sizes - 1], fit.predictors
    if intercept:
        constants = fit.y_means[:, None] - np.tensordot(fit.x_means / fit.x_scale, values, 1)
        values, names = np.concatenate([constants[None], values]), ("(Intercept)", *names)
    return RArray.of(values, names, fit.responses, size_names(sizes))


def predictions(fit: SavedComponents, x: np.ndarray, sizes: np.ndarray, cumulative: bool = True) -> np.ndarray:
    """Rows by responses by models: one of each size or, if not ``cumulative``, one of just those components."""
    members = (
        np.arange(1, fit.ncomp + 1)[:, None] <= sizes if cumulative else np.isin(range(fit.ncomp), sizes - 1)[:, None]
    )
    mixing = (fit.y_loadings[:, :, None] * members[:, None, :]).reshape(fit.ncomp, -1)
    flat = np.linalg.multi_dot([x - fit.x_means, (fit.directions / fit.x_scale).T, mixing])
    return np.asarray(flat.reshape(len(x), len(fit.responses), members.shape[1]) + fit.y_means[:, None])


def predict(
    fit: SavedComponents,
    x: np.ndarray,
    labels: pd.Index,
    arrange: Callable[[np.ndarray], np.ndarray],
    ncomp: object,
    comps: object,
    kind: str,
) -> RArray | ByRows:
    """Predictions or scores. `arrange` goes from a value for each row of x to one for each label."""
    sizes = checked_sizes(fit, ncomp, "ncomp") if comps is None else checked_sizes(fit, comps, "comps")
    if kind == "scores":
        scores = scores_of(x, fit.x_means, fit.x_scale, fit.directions)
        return matrix_by_row(arrange(scores[:, sizes - 1]), labels, component_names(sizes))
    values = arrange(predictions(fit, x, sizes, comps is None))
    if comps is not None:
        return matrix_by_row(values[:, :, 0], labels, list(fit.responses))
    return RArray.of(values, labels, fit.responses, size_names(sizes))


def complete_test_rows(fit: ComponentFit, newdata: Any) -> tuple[np.ndarray, np.ndarray]:
    """The predictors and the responses of the test data's complete rows."""
    if newdata is None:
        raise InputError("errors on test data need newdata=")
    rows = fit.model_data.design.encode(newdata, response=True)
    y = np.asarray(pd.DataFrame(rows.response), dtype=float)
    complete = ~(np.isnan(rows.x).any(axis=1) | np.isnan(y).any(axis=1))
    if not complete.any():
        raise InputError("newdata has no complete rows")
    return rows.x[complete], y[complete]

"""Coefficients and predictions, for models of several sizes or for a chosen set of components."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.components.extraction import scores_of
from rstyle.components.signatures import SizesLike
from rstyle.components.text import component_names, size_names
from rstyle.errors import InputError
from rstyle.results import RArray
from rstyle.results.by_row import ByRows, matrix_by_row
from rstyle.runtime.arguments import whole_number

if TYPE_CHECKING:
    from rstyle.components.saved import SavedComponents


def checked_sizes(most: int, value: SizesLike | None, name: str) -> np.ndarray:
    """The numbers of components that an argument asks for, from 1 to the fit's `most`. None stands for all of them."""
    if value is None:
        return np.arange(1, most + 1)
    sizes = np.array([whole_number(size, name) for size in np.ravel(value).tolist()], dtype=int)
    if len(sizes) == 0 or sizes.min() < 1 or sizes.max() > most:
        raise InputError(f"{name} must be from 1 to {most}, the number of components in the fit, not {value}")
    return sizes


def coefficients(fit: SavedComponents, ncomp: SizesLike | None, comps: SizesLike | None, intercept: bool) -> RArray:
    steps = fit.directions.T[:, None, :] * fit.y_loadings.T
    if comps is not None:
        chosen = checked_sizes(fit.ncomp, comps, "comps")
        return RArray.of(steps[:, :, chosen - 1], fit.predictors, fit.responses, component_names(chosen))
    sizes = checked_sizes(fit.ncomp, ncomp, "ncomp")
    values, names = steps.cumsum(axis=2)[:, :, sizes - 1], fit.predictors
    if intercept:
        constants = fit.y_means[:, None] - np.tensordot(fit.x_means / fit.x_scale, values, 1)
        values, names = np.concatenate([constants[None], values]), ("(Intercept)", *names)
    return RArray.of(values, names, fit.responses, size_names(sizes))


def predictions(fit: SavedComponents, x: np.ndarray, sizes: np.ndarray, cumulative: bool = True) -> np.ndarray:
    """Predictions as an array of rows by responses by models.

    With `sizes` of [1, 3] there are two models, of the first component and of the first three. If not ``cumulative``
    there is one model, of components 1 and 3.
    """
    numbers = np.arange(1, fit.ncomp + 1)[:, None]
    members = numbers <= sizes if cumulative else np.isin(numbers, sizes)
    mixing = (fit.y_loadings[:, :, None] * members[:, None, :]).reshape(fit.ncomp, -1)
    flat = np.linalg.multi_dot([x - fit.x_means, (fit.directions / fit.x_scale).T, mixing])
    return np.asarray(flat.reshape(len(x), len(fit.responses), members.shape[1]) + fit.y_means[:, None])


def predict(
    fit: SavedComponents,
    x: np.ndarray,
    labels: pd.Index,
    arrange: Callable[[np.ndarray], np.ndarray],
    ncomp: SizesLike | None,
    comps: SizesLike | None,
    kind: str,
) -> RArray | ByRows:
    """Predictions or scores. `arrange` goes from a value for each row of x to one for each label."""
    sizes = checked_sizes(fit.ncomp, ncomp, "ncomp") if comps is None else checked_sizes(fit.ncomp, comps, "comps")
    if kind == "scores":
        scores = scores_of(x, fit.x_means, fit.x_scale, fit.directions)
        return matrix_by_row(arrange(scores[:, sizes - 1]), labels, component_names(sizes))
    values = arrange(predictions(fit, x, sizes, comps is None))
    if comps is not None:
        return matrix_by_row(values[:, :, 0], labels, list(fit.responses))
    return RArray.of(values, labels, fit.responses, size_names(sizes))

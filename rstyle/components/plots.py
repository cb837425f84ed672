"""The plots of pls. Importing this module loads matplotlib."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, product
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from rstyle.components.curve_plots import draw_lines, draw_points, label_axes
from rstyle.components.prediction import checked_sizes, predictions
from rstyle.components.signatures import SizesLike
from rstyle.components.summaries import MEASURES, assess
from rstyle.components.text import size_names
from rstyle.components.variables import complete_test_rows
from rstyle.errors import InputError
from rstyle.graphics import Panels, PanelsLike, panels
from rstyle.runtime.argument_types import TableLike
from rstyle.runtime.arguments import match_option

if TYPE_CHECKING:
    from rstyle.components.result import ComponentFit

_TYPES = ("prediction", "validation", "coefficients", "scores", "loadings", "correlation")
_MOST_PANELS = 36
_MOST_LEGEND_ENTRIES = 10


def plot_fit(
    fit: ComponentFit,
    plottype: str,
    ncomp: SizesLike | None,
    comps: SizesLike | None,
    which: str | None,
    newdata: TableLike | None,
    val_type: str,
    line: bool,
    ax: PanelsLike,
) -> Panels:
    kind = match_option(plottype, _TYPES, "plottype")
    if kind == "validation":
        return assess(fit, match_option(val_type, MEASURES, "val_type"), None, newdata, ncomp).plot(ax=ax)
    sizes = checked_sizes(fit.ncomp, fit.ncomp if ncomp is None else ncomp, "ncomp")
    chosen = checked_sizes(fit.ncomp, range(1, min(fit.ncomp, 2) + 1) if comps is None else comps, "comps")
    shares = 100 * fit.Xvar.to_numpy()[chosen - 1] / fit.Xtotvar
    labels = [f"Comp {number} ({share:.1f} %)" for number, share in zip(chosen, shares, strict=True)]
    if kind == "prediction":
        axes = _predictions(fit, sizes, which, newdata, line, ax)
    elif kind == "coefficients":
        axes, values = panels(ax, len(fit.response_names)), fit.coef(sizes)
        for place, (panel, name) in enumerate(zip(axes, fit.response_names, strict=True)):
            _profiles(panel, values[:, place].T, size_names(sizes), "regression coefficient", name)
    elif kind == "loadings":
        axes = panels(ax, 1)
        _profiles(axes[0], fit.extracted.loadings[chosen - 1], labels, "loading value", "")
    elif kind == "scores":
        axes = _pairs(fit.score_values[:, chosen - 1], labels, ax)
    else:
        axes = _correlations(fit, chosen, labels, ax)
    return axes[0] if len(axes) == 1 else axes


def _profiles(ax: Axes, curves: np.ndarray, labels: Sequence[str], ylab: str, title: str) -> None:
    ax.axhline(0, color="0.8", linewidth=0.8)
    draw_lines(ax, np.arange(1, curves.shape[1] + 1), curves, labels, "l" if curves.shape[1] > 1 else "p")
    label_axes(ax, "variable", ylab, title)
    if len(labels) <= _MOST_LEGEND_ENTRIES:
        ax.legend(frameon=False)


def _grid(ax: PanelsLike, count: int, name: str) -> np.ndarray:
    if count > _MOST_PANELS:
        raise InputError(f"{name} asks for {count} panels, but at most {_MOST_PANELS} can be drawn")
    return panels(ax, count)


def _predictions(
    fit: ComponentFit, sizes: np.ndarray, which: str | None, newdata: TableLike | None, line: bool, ax: PanelsLike
) -> np.ndarray:
    if which is None and newdata is not None:
        which = "test"
    elif which is None:
        which = "train" if fit.validation_record is None else "validation"
    which = match_option(which, ("train", "validation", "test"), "which")
    x, y = complete_test_rows(fit.design, newdata) if which == "test" else (fit.model_data.x, fit.y_values)
    if which != "validation":
        predicted = predictions(fit.without_rows(), x, sizes)
    elif fit.validation_record is None:
        raise InputError("the fit has no cross-validation; refit it with validation='CV' or 'LOO'")
    else:
        predicted = fit.validation_record.predictions[:, :, sizes - 1]
    axes = _grid(ax, y.shape[1] * len(sizes), "ncomp")
    for panel, (response, model) in zip(axes, product(range(y.shape[1]), range(len(sizes))), strict=True):
        draw_points(panel, y[:, response], predicted[:, response, model])
        if line:
            panel.axline((y[0, response], y[0, response]), slope=1, color="0.4", linewidth=0.8)
        label_axes(panel, "measured", "predicted", f"{fit.response_names[response]}, {sizes[model]} comps, {which}")
    return axes


def _pairs(points: np.ndarray, labels: list[str], ax: PanelsLike) -> np.ndarray:
    if len(labels) == 1:
        points, labels = np.column_stack([np.arange(1, len(points) + 1), points]), ["observation", *labels]
    pairs = list(combinations(range(len(labels)), 2))
    axes = _grid(ax, len(pairs), "comps")
    for panel, (first, second) in zip(axes, pairs, strict=True):
        draw_points(panel, points[:, first], points[:, second])
        label_axes(panel, labels[first], labels[second], "")
    return axes


def _correlations(fit: ComponentFit, chosen: np.ndarray, labels: list[str], ax: PanelsLike) -> np.ndarray:
    if len(chosen) < 2:
        raise InputError("comps must name at least two components for a correlation plot")
    x, scores = (values - values.mean(axis=0) for values in (fit.model_data.x, fit.score_values[:, chosen - 1]))
    with np.errstate(invalid="ignore"):
        axes = _pairs(x.T @ scores / np.outer(np.linalg.norm(x, axis=0), np.linalg.norm(scores, axis=0)), labels, ax)
    for panel in axes:
        # The circles mark where the two components explain half and all of a predictor.
        for radius in (np.sqrt(0.5), 1.0):
            panel.add_patch(Circle((0, 0), radius, fill=False, color="0.4", linewidth=0.8))
        panel.plot([-1, 1, np.nan, 0, 0], [0, 0, np.nan, -1, 1], color="0.4", linewidth=0.8)
        panel.set(xlim=(-1.08, 1.08), ylim=(-1.08, 1.08), aspect="equal")
    return axes

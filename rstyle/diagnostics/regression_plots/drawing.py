"""The panels and marks that these plots share. Importing this module loads matplotlib."""

from __future__ import annotations

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rstyle.errors import InputError
from rstyle.graphics import panels
from rstyle.graphics.devices import DEVICES
from rstyle.graphics.pages import grid_regions
from rstyle.linear import markings
from rstyle.results.plotting import literal
from rstyle.results.values import r_names
from rstyle.runtime.arguments import whole_number
from rstyle.values import double

LINE, SMOOTH = "blue", "magenta"
_MOST_ON_A_PAGE = 9


def page_of_panels(ax: object, count: int, layout: object, main: str) -> list[Axes]:
    """Axes for `count` plots.

    On a graphics device they get pages of their own. A single plot, or a `layout` of NA, uses the current grid instead.
    """
    keeps_grid = layout is not None and bool(np.all(pd.isna(np.asarray(layout))))
    shape = None if keeps_grid else _shape(layout, count)
    if ax is not None or shape is None or (count == 1 and layout is None):
        axes = list(panels(ax, count))
        if main and count == 1:
            axes[0].set_title(literal(main))
        return axes
    if DEVICES.open:
        axes = _on_own_pages(count, shape, bool(main))
    elif layout is None:
        axes = list(panels(None, count))
    else:
        axes = _on_own_figures(count, shape)
    if main:
        for figure in {each.figure for each in axes}:
            figure.suptitle(literal(main))
    return axes


def _shape(layout: object, count: int) -> tuple[int, int]:
    if layout is None:
        shown = min(count, _MOST_ON_A_PAGE)
        rows = 1 if shown <= 2 else math.ceil(math.sqrt(shown))
        return rows, math.ceil(shown / rows)
    sizes = [whole_number(size, "layout", 1, 20) for size in np.ravel(np.asarray(layout)).tolist()]
    if len(sizes) != 2:
        raise InputError("layout must be the numbers of rows and of columns, or NA")
    return sizes[0], sizes[1]


def _on_own_pages(count: int, shape: tuple[int, int], has_title: bool) -> list[Axes]:
    device, (rows, columns) = DEVICES.current, shape
    grid, settings = device.grid, dict(device.settings)
    device.grid = grid_regions(np.arange(1, rows * columns + 1).reshape(shape), np.ones(columns), np.ones(rows))
    # R shrinks the text in a grid by these factors.
    size = 1.0
    if max(shape) > 2:
        size = 0.66
    elif shape == (2, 2):
        size = 0.83
    changes = {"cex": [size], "mar": [4.6, 4.6, 1.1, 1.1], "oma": [0, 0, 2.0 if has_title else 0, 0]}
    device.settings.update({name: double(values) for name, values in changes.items()})
    try:
        return list(panels(None, count))
    finally:
        device.grid = grid
        device.settings.update({name: settings[name] for name in changes})


def _on_own_figures(count: int, shape: tuple[int, int]) -> list[Axes]:
    import matplotlib.pyplot as plt

    axes = []
    for place in range(count):
        cell = place % (shape[0] * shape[1])
        if cell == 0:
            figure = plt.figure(figsize=(4.5 * shape[1], 3.8 * shape[0]), layout="constrained")
        axes.append(figure.add_subplot(*shape, cell + 1))
    return axes


def scatter(ax: Axes, x: np.ndarray, y: np.ndarray, names: tuple[str, str], grid: bool) -> None:
    markings.points(ax, x, y)
    ax.set(xlabel=literal(names[0]), ylabel=literal(names[1]), axisbelow=True)
    if grid:
        ax.grid(color="0.88", linewidth=0.6)


def boxes(ax: Axes, groups: pd.Categorical, y: np.ndarray, names: tuple[str, str]) -> None:
    groups = groups.remove_unused_categories()
    ax.boxplot(
        [y[(groups.codes == code) & np.isfinite(y)] for code in range(len(groups.categories))],
        widths=0.8,
        patch_artist=True,
        boxprops={"facecolor": "lightgray"},
        medianprops={"color": "black", "linewidth": 2},
        whiskerprops={"linestyle": "--"},
    )
    ax.set_xticks(np.arange(len(groups.categories)) + 1, [literal(level) for level in groups.categories])
    ax.set(xlabel=literal(names[0]), ylabel=literal(names[1]))


def least_squares_curve(ax: Axes, x: np.ndarray, y: np.ndarray, degree: int, **style: object) -> None:
    """The polynomial that fits the points, if they have enough distinct values of x for it."""
    known = np.isfinite(y)
    if len(np.unique(x[known])) > degree:
        curve = np.polynomial.Polynomial.fit(x[known], y[known], degree)
        ax.plot(*curve.linspace(100), scaley=False, **({"color": LINE} | style))  # type: ignore[arg-type]


def smooth_curve(ax: Axes, x: np.ndarray, y: np.ndarray, iterations: int) -> None:
    known, before = np.isfinite(y), len(ax.lines)
    markings.lowess_curve(ax, x[known], y[known], iterations)
    for line in ax.lines[before:]:
        line.set_color(SMOOTH)


def label_rows(ax: Axes, x: np.ndarray, y: np.ndarray, labels: pd.Index, chosen: np.ndarray) -> None:
    if len(chosen):
        counts_from_zero = isinstance(labels, pd.RangeIndex) and labels.start == 0 and labels.step == 1
        names = chosen + 1 if counts_from_zero else r_names(pd.Index(list(labels[chosen])))
        markings.label_points(ax, x[chosen], y[chosen], names)  # type: ignore[arg-type]

"""Curves against the number of components or the variables. Importing this module loads matplotlib."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from rstyle.graphics import Panels, PanelsLike, panels
from rstyle.graphics.labels import LEGEND_PLACES
from rstyle.results.plotting import literal
from rstyle.runtime.arguments import match_option

if TYPE_CHECKING:
    from rstyle.components.summaries import Assessment

COLOURS = ("black", "#DF536B", "#2297E6", "#3C9A2C", "#CD0BBC")
DASHES = ("-", "--", ":", "-.")
MARKERS = "o^sD"


def plot_assessment(
    assessment: Assessment,
    style: str,
    legendpos: str | None,
    xlab: str,
    ylab: str | None,
    main: str | None,
    ax: PanelsLike,
) -> Panels:
    style = match_option(style, ("l", "p", "b", "o"), "type")
    place = "best" if legendpos is None else LEGEND_PLACES[match_option(legendpos, list(LEGEND_PLACES), "legendpos")]
    tables = assessment.by_response()
    axes = panels(ax, len(tables))
    for panel, (name, table) in zip(axes, tables, strict=True):
        sizes = assessment.comps if assessment.cumulative else np.arange(table.shape[1])
        draw_lines(panel, sizes, table.to_numpy(), list(table.index), style if len(sizes) > 1 else "p")
        label_axes(panel, xlab, assessment.type if ylab is None else ylab, name if main is None else main)
        if len(table) > 1 or legendpos is not None:
            panel.legend(loc=place, frameon=False)
    return axes[0] if len(axes) == 1 else axes


def label_axes(ax: Axes, xlab: str, ylab: str, title: str) -> None:
    ax.set(xlabel=literal(xlab), ylabel=literal(ylab), title=literal(textwrap.fill(title, 36)))


def draw_points(ax: Axes, x: np.ndarray, y: np.ndarray) -> None:
    ax.plot(x, y, color="black", linestyle="", marker="o", markersize=4, markerfacecolor="none")


def draw_lines(ax: Axes, places: np.ndarray, curves: np.ndarray, labels: Sequence[str], style: str) -> None:
    """Draw each row of `curves`. `style` is R's ``type``: "l" for lines, "p" for points, and otherwise both."""
    for curve, label, colour, dash, marker in zip(curves, labels, cycle(COLOURS), cycle(DASHES), cycle(MARKERS)):
        (line,) = ax.plot(places, curve, color=colour, linestyle=dash, linewidth=1.2, label=label)
        if style != "l":
            line.set(marker=marker, markersize=4, markerfacecolor="none")
        if style == "p":
            line.set_linestyle("")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))

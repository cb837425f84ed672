"""The plots of counts: spikes for a one-way table, a mosaic for a two-way one, and spines for two factors."""

from __future__ import annotations

import numpy as np

from rstyle.errors import InputError
from rstyle.graphics.functions.colours import gray_colours
from rstyle.graphics.labels import labels_of
from rstyle.graphics.parameters import Look
from rstyle.values import Array, Factor, Vector, as_numbers, character

_GAP = 0.02


def draw_table(table: Vector, source: str, look: Look) -> None:
    from rstyle.graphics.frames import draw_axis, draw_frame, new_plot
    from rstyle.graphics.marks import draw_xy

    if not isinstance(table, Array) or len(table.dim) > 2 or not table.length:
        raise InputError("plot() draws a table of one or two dimensions that is not empty")
    titles = table.titles or ("", "")
    names = [table.labels(axis) for axis in range(len(table.dim))]
    labels = [
        [str(i + 1) for i in range(n)] if given is None else given for given, n in zip(names, table.dim, strict=True)
    ]
    counts = as_numbers(table).reshape(table.dim, order="F")
    if len(table.dim) == 2:
        look = look.or_else(main=source, xlab=titles[0], ylab=titles[1], col=look.given.get("color", "grey"))
        _draw_shares(counts, *(labels_of(character(part)) for part in labels), look.but(fg="transparent"), 3, _GAP)  # type: ignore[call-arg, arg-type]
        return
    try:
        places = np.array(labels[0], float)
    except (TypeError, ValueError):
        places = np.arange(1.0, table.length + 1)
    look = look.or_else(type="h", lwd=2, xlab=titles[0], ylab=source)
    ax = new_plot(places, np.append(counts, 0), look)
    draw_xy(ax, places, counts, look)
    draw_axis(ax, 1, look, places, labels_of(character(labels[0])))
    draw_axis(ax, 2, look)
    draw_frame(ax, look)


def draw_spines(x: Factor, y: Factor, look: Look) -> None:
    from rstyle.graphics.frames import draw_axis
    from rstyle.graphics.panel_axes import current_axes

    across, up = x.coded().codes, y.coded().codes
    known = (across >= 0) & (up >= 0)
    counts = np.zeros((len(x.levels), len(y.levels)))
    np.add.at(counts, (across[known], up[known]), 1)
    look = look.or_else(col=gray_colours(len(y.levels)).strings()[::-1].tolist())
    names = [labels_of(character(factor.levels)) for factor in (x, y)]
    _draw_shares(counts, names[0], names[1], look.but(fg="transparent"), 1, 0)
    draw_axis(current_axes("plot"), 4, look, np.linspace(0, 1, 6))


def _draw_shares(counts: np.ndarray, columns: list[str], parts: list[str], look: Look, side: int, gap: float) -> None:
    """A column for each row of counts, as wide as its total, and divided from the top by its counts."""
    from rstyle.graphics.frames import draw_axis, draw_frame, new_plot
    from rstyle.graphics.marks import draw_rectangles

    if not counts.sum() > 0:
        raise InputError("there is nothing to plot: no count is above zero")
    totals = counts.sum(axis=1)
    widths, heights = totals / totals.sum(), np.nan_to_num(counts / totals[:, None])
    lefts = np.cumsum(widths + _GAP) - widths - _GAP
    tops = 1 - (np.cumsum(heights + gap, axis=1) - heights - gap)
    ax = new_plot(np.append(lefts, lefts + widths), np.append(tops, tops - heights), look.or_else(xaxs="i", yaxs="i"))
    edges = np.broadcast_arrays(lefts[:, None], tops - heights, (lefts + widths)[:, None], tops)
    fills = np.resize(look.colours(), counts.shape[1]).tolist()
    draw_rectangles(ax, [edge.ravel() for edge in edges], look.but(col=fills, fg=None, xpd=True))
    look = look.or_else(mgp=[2.5, 0.3, 0])
    draw_axis(ax, side, look, lefts + widths / 2, columns)
    draw_axis(ax, 2, look, (tops - heights / 2)[totals > 0][0], parts)
    draw_frame(ax, look.but(frame_plot=False))

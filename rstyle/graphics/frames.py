"""What surrounds a plot: its limits, box, axes and titles. Importing this module loads matplotlib."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from rstyle.errors import InputError, warn
from rstyle.graphics.labels import label_of
from rstyle.graphics.marks import POINTS_PER_LWD, draw_text, shifted
from rstyle.graphics.pages import PANELS, add_panel
from rstyle.graphics.panel_axes import next_axes
from rstyle.graphics.parameters import Look
from rstyle.graphics.rulers import Ruler, margin_alignment, side_ticks
from rstyle.values.dates import Dates, Timed

_SPINES = ("bottom", "left", "top", "right")
_BOXES = {"o": (1, 2, 3, 4), "l": (1, 2), "7": (3, 4), "c": (1, 2, 3), "[": (1, 2, 3), "]": (1, 3, 4), "u": (1, 2, 4)}
_SLACK = 0.04


def limits_of(axis: str, values: np.ndarray, look: Look) -> tuple[float, float]:
    """The ends of the "x" or "y" axis: ``xlim`` or the range of the values, and 4% more at each."""
    name, is_log = f"{axis}lim", axis in look.word("log")
    if name in look.given:
        ends = look.numbers(name)
    else:
        if is_log and (count := np.count_nonzero(values <= 0)):
            warn(f"{count} {axis} values <= 0 omitted from logarithmic plot")
        known = values[np.isfinite(values) & (values > 0)] if is_log else values[np.isfinite(values)]
        ends = np.array([known.min(initial=np.inf), known.max(initial=-np.inf)])
    if len(ends) != 2 or not np.isfinite(ends).all() or (is_log and ends.min() <= 0):
        raise InputError(f"need two finite{', positive' * is_log} '{name}' values")
    first, last = np.log10(ends) if is_log else ends
    if abs(last - first) <= 1e-14 * abs(first):
        reach = 0.4 * abs(first) or 1.0
        first, last = first - reach, last + reach
    slack = 0 if look.word(f"{axis}axs") == "i" else _SLACK * (last - first)
    return (10 ** (first - slack), 10 ** (last + slack)) if is_log else (first - slack, last + slack)


def new_plot(x: np.ndarray, y: np.ndarray, look: Look, ax: Axes | None = None) -> Axes:
    """The next panel, empty, with limits that hold these values."""
    if set(look.word("log")) - {"x", "y"}:
        raise InputError(f"log must be 'x', 'y' or 'xy', not {look.word('log')!r}")
    limits = limits_of("x", x, look), limits_of("y", y, look)
    ax = next_axes()[0] if ax is None else ax
    set_window(ax, limits, look)
    draw_box(ax, look.but(bty="n"))
    return ax


def set_window(ax: Axes, limits: Sequence[tuple[float, float]], look: Look) -> None:
    if "x" in look.word("log"):
        ax.set_xscale("log", nonpositive="mask")
    if "y" in look.word("log"):
        ax.set_yscale("log", nonpositive="mask")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(NullLocator())
        axis.set_minor_locator(NullLocator())
        # An axis that has nothing to show still takes long to draw.
        axis.set_visible(bool(axis.get_label_text()))
    ends = np.array(limits)
    if "asp" in look.given and look.number("asp") > 0 and not look.word("log"):
        sizes = np.divide(ax.bbox.size, [1, look.number("asp")])
        spans = np.diff(ends).ravel()
        halves = np.sign(spans) * sizes * (np.abs(spans) / sizes).max() / 2
        ends = ends.mean(axis=1)[:, None] + np.outer(halves, [-1, 1])
    ax.set_xlim(*ends[0])
    ax.set_ylim(*ends[1])
    # A title with a place of its own spares matplotlib the search for one.
    if not ax.get_title():
        ax.set_title("", y=1)


def draw_box(ax: Axes, look: Look) -> None:
    sides = _BOXES.get(look.word("bty").lower(), ())
    for side, name in enumerate(_SPINES, 1):
        ax.spines[name].set_visible(side in sides)
        if side in sides:
            ax.spines[name].set_edgecolor(look.colour("fg"))
            ax.spines[name].set_linewidth(POINTS_PER_LWD * look.but(lwd=None).number("lwd"))


def draw_axis(
    ax: Axes, side: int, look: Look, at: np.ndarray | None = None, labels: Sequence[str] | None = None
) -> None:
    """One of a plot's own axes, unless ``axes``, ``xaxt`` or ``yaxt`` turns it off."""
    if look.flag("axes", True) and look.word("xaxt" if side % 2 else "yaxt") != "n":
        ax.add_artist(Ruler(side, look.but(lwd=1), at, labels))


def draw_date_axis(ax: Axes, dates: Timed, look: Look) -> None:
    if not isinstance(dates, Dates):
        draw_axis(ax, 1, look)
        return
    at = np.unique(side_ticks(ax, 1).round())
    draw_axis(ax, 1, look, at, dates.like(at).labels())


def change_coordinates(ax: Axes, limits: np.ndarray) -> None:
    """Give the plot other limits for what is added next. What is there already stays where it is."""
    if np.allclose(limits, [*ax.get_xlim(), *ax.get_ylim()], rtol=1e-12, atol=0):
        return
    layer = add_panel(ax.figure, ax.get_position().bounds)  # type: ignore[arg-type]
    layer.set_axis_off()
    layer.set(xlim=limits[:2], ylim=limits[2:])


def draw_frame(ax: Axes, look: Look) -> None:
    """The box, if the plot has one, and the titles."""
    if look.flag("frame_plot", look.flag("frame", look.flag("axes", True))):
        draw_box(ax, look)
    if look.flag("ann", True):
        draw_titles(ax, look)


def finish_plot(ax: Axes, look: Look) -> None:
    draw_axis(ax, 1, look)
    draw_axis(ax, 2, look)
    draw_frame(ax, look)


def draw_titles(ax: Axes, look: Look, line: float | None = None) -> None:
    """Those of ``main``, ``sub``, ``xlab`` and ``ylab`` that the call gave. They replace any that are there."""
    main, sub, xlab, ylab = (label_of(look.given.get(name)) for name in ("main", "sub", "xlab", "ylab"))
    label_line = look.numbers("mgp")[0] if line is None else line
    if main and ax in PANELS:
        height = look.numbers("mar")[2] / 2 if line is None else line + 0.5
        ax.set_title(main, y=1, pad=look.line * height, va="center", **look.font("main"))  # type: ignore[arg-type]
    elif main:
        ax.set_title(main, color=look.colour("col_main"))
    if sub and ax in PANELS:
        draw_in_margin(
            ax, sub, 1, label_line + (line is None), look.but(las=0, adj=None), None, False, **look.font("sub")
        )
    elif sub:
        xlab = f"{xlab or ax.get_xlabel()}\n{sub}"
    for side, axis, text in ((1, ax.xaxis, xlab), (2, ax.yaxis, ylab)):
        if text:
            axis.set_label_text(text)
            axis.set_visible(True)
        if text and ax in PANELS:
            axis.label.set(**look.font("lab"), **margin_alignment(side, 0))
            out = -look.line * (label_line + 0.2)
            place, shift = ((0.5, 0), (0, out)) if side == 1 else ((0, 0.5), (out, 0))
            axis.set_label_coords(place[0], place[1], shifted(ax, ax.transAxes, *shift))


def draw_in_margin(
    ax: Axes,
    label: str,
    side: int,
    line: float,
    look: Look,
    at: float | None = None,
    outer: bool = False,
    **font: object,
) -> None:
    """Text on a line of a margin of the plot, or with `outer` of the page. `at` is its place along the side."""
    alignment = margin_alignment(side, look.number("las"))
    share = look.number("adj")
    if alignment["ha"] == "center" and share in (0, 1):
        alignment["ha"] = "right" if share else "left"
    out = look.line * (line + 0.2 - (look.numbers("oma")[side - 1] if outer else 0)) * (1 if side > 2 else -1)
    if outer:
        transform = ax.figure.transFigure
    elif at is None:
        transform = ax.transAxes
    else:
        transform = ax.get_xaxis_transform() if side % 2 else ax.get_yaxis_transform()
    along, edge = (0.5 if share != share else share) if at is None else at, float(side > 2)
    place, shift = ((along, edge), (0, out)) if side % 2 else ((edge, along), (out, 0))
    draw_text(ax, place, label, look.but(xpd=True), transform=shifted(ax, transform, *shift), **alignment, **font)

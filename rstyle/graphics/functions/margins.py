"""Adding titles, axes, a box and a grid to the current plot, and starting an empty one."""

from __future__ import annotations

import numpy as np

from rstyle.base.arguments import Dots
from rstyle.base.registry import Numbers, r_function
from rstyle.errors import InputError
from rstyle.graphics.coordinates import numbers_of
from rstyle.graphics.devices import look_of
from rstyle.graphics.functions.additions import draw_rules
from rstyle.graphics.labels import label_of, labels_of
from rstyle.graphics.panel_axes import current_axes
from rstyle.values import RObject, Vector, as_bool, as_numbers, as_value, double

_AXIS_LOOKS = ("lwd_ticks", "col_ticks", "gap_axis")


def _checked_side(side: float) -> int:
    if side not in (1, 2, 3, 4):
        raise InputError(f"side must be 1 (below), 2 (left), 3 (above) or 4 (right), not {side:g}")
    return int(side)


@r_function("title", invisible=True)
def _title(
    main: RObject = None,
    sub: RObject = None,
    xlab: RObject = None,
    ylab: RObject = None,
    line: float | None = None,
    outer: bool = False,
    dots: Dots = Dots(),  # noqa: B008
) -> None:
    """Add titles to the current plot, or with `outer` to the page."""
    from rstyle.graphics.frames import draw_in_margin, draw_titles

    look, ax = look_of("title", dots).but(main=main, sub=sub, xlab=xlab, ylab=ylab), current_axes("title")
    if not outer:
        draw_titles(ax, look, line)
        return
    label_line = look.numbers("mgp")[0]
    places = {"main": (3, max(look.numbers("oma")[2] / 2, 0) - 0.6), "sub": (1, label_line + 1)}
    for name, (side, usual) in (places | {"xlab": (1, label_line), "ylab": (2, label_line)}).items():
        if name in look.given:
            font = look.font(name if name in places else "lab")
            label = label_of(look.given[name])
            draw_in_margin(ax, label, side, usual if line is None else line, look.but(las=0), None, True, **font)


@r_function("mtext", invisible=True)
def _mtext(
    text: RObject,
    side: Numbers = np.array([3]),  # noqa: B008
    line: Numbers = np.zeros(1),  # noqa: B008
    outer: bool = False,
    at: Numbers = np.array([np.nan]),  # noqa: B008
    dots: Dots = Dots(),  # noqa: B008
) -> None:
    """Write in a margin of the current plot, or with `outer` of the page."""
    from rstyle.graphics.frames import draw_in_margin

    look, ax, labels = look_of("mtext", dots), current_axes("mtext"), labels_of(text)
    count = max(len(labels), len(side), len(line), len(at)) if labels else 0
    # Unlike other text, this does not shrink with a grid of panels.
    sizes = look.expansion / as_numbers(look.settings["cex"])
    for label, each, height, place, size, colour in zip(
        *(np.resize(part, count).tolist() for part in (labels, side, line, at, sizes, look.colours())), strict=True
    ):
        own = look.but(cex=size, col=colour)
        draw_in_margin(ax, label, _checked_side(each), height, own, None if np.isnan(place) else place, outer)


@r_function("axis", invisible=True)
def _axis(
    side: int,
    at: Vector | None = None,
    labels: RObject = None,
    tick: bool = True,
    line: float = 0,
    dots: Dots = Dots(),  # noqa: B008
) -> Vector:
    """Add an axis to a side of the current plot, and give the places of its ticks."""
    from rstyle.graphics.rulers import Ruler, side_ticks

    look, ax, side = look_of("axis", dots, _AXIS_LOOKS), current_axes("axis"), _checked_side(side)
    places = side_ticks(ax, side) if at is None else numbers_of(at)
    if labels is None or (isinstance(labels, Vector) and labels.type == "logical" and labels.length == 1):
        words = None if labels is None or (not labels.is_na()[0] and as_bool(labels)) else [""] * len(places)
    else:
        words = labels_of(labels)
    if words is not None and len(words) != len(places):
        raise InputError(f"'at' and 'labels' lengths differ, {len(places)} != {len(words)}")
    look = look.or_else(lwd=1).but(fg=look.given.get("col") if tick else "transparent", mgp=look.numbers("mgp") + line)
    ax.add_artist(Ruler(side, look, places, words))
    return double(places)


@r_function("box", invisible=True)
def _box(which: str = "plot", dots: Dots = Dots()) -> None:  # noqa: B008
    from rstyle.graphics.frames import draw_box

    look = look_of("box", dots)
    draw_box(current_axes("box"), look.but(fg=look.given.get("col")))


@r_function("grid", invisible=True)
def _grid(nx: Numbers | None = None, ny: object = ..., dots: Dots = Dots()) -> None:  # noqa: B008
    """Add dotted lines at the ticks, or between nx by ny cells. NA leaves out those of one direction."""
    from rstyle.graphics.rulers import side_ticks

    look, ax = look_of("grid", dots).or_else(col="lightgray", lty="dotted"), current_axes("grid")
    counts = (nx, nx if ny is ... else None if ny is None else as_numbers(as_value(ny)))
    places = []
    for side, count, limits in zip((1, 2), counts, (ax.get_xlim(), ax.get_ylim()), strict=True):
        if count is None:
            places.append(side_ticks(ax, side))
        else:
            cells = int(np.nan_to_num(count).clip(0, 1000).max(initial=0))
            places.append(np.linspace(*limits, cells + 1)[1:-1])
    draw_rules(ax, places[1], places[0], look)


@r_function("plot.new", "frame", invisible=True)
def _plot_new() -> None:
    """Start an empty plot, from 0 to 1 each way."""
    from rstyle.graphics.frames import new_plot

    new_plot(np.arange(2.0), np.arange(2.0), look_of("plot.new"))


@r_function("plot.window", invisible=True)
def _plot_window(xlim: Vector, ylim: Vector, dots: Dots) -> None:
    from rstyle.graphics.frames import new_plot

    look = look_of("plot.window", dots).but(xlim=xlim, ylim=ylim)
    new_plot(np.empty(0), np.empty(0), look, current_axes("plot.window"))

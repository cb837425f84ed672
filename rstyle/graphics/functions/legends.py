"""``legend``."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rstyle.base.arguments import Dots
from rstyle.base.registry import Numbers, r_function
from rstyle.errors import InputError
from rstyle.graphics.devices import look_of
from rstyle.graphics.labels import LEGEND_PLACES, label_of, labels_of
from rstyle.graphics.panel_axes import current_axes
from rstyle.graphics.parameters import Look
from rstyle.runtime.arguments import match_option
from rstyle.values import RObject, Vector, as_numbers, as_str, recycle

if TYPE_CHECKING:
    from matplotlib.artist import Artist

OPTIONS = (
    *("border", "box_lwd", "box_lty", "box_col", "pt_bg", "pt_cex", "pt_lwd", "xjust", "yjust", "x_intersp"),
    *("y_intersp", "text_width", "text_col", "text_font", "merge", "ncol", "horiz", "title", "inset", "title_col"),
    *("title_adj", "title_cex", "title_font", "seg_len"),
)


@r_function("legend", invisible=True)
def legend(
    x: Vector,
    y: RObject = None,
    legend: RObject = None,
    fill: Vector | None = None,
    col: Vector | None = None,
    dots: Dots = Dots(),  # noqa: B008
) -> None:
    """Add a legend, at a place such as "topright" or with its top left corner at x and y.

    Each entry shows a box if ``fill`` is given, a line if ``lty`` or ``lwd`` is, and a symbol if ``pch`` is.
    """
    from matplotlib.legend import Legend

    from rstyle.graphics.marks import POINTS_PER_LWD

    look, ax = look_of("legend", dots, OPTIONS).but(fill=fill, col=col), current_axes("legend")
    if legend is None:
        legend, y = y, None
    labels = labels_of(legend)
    if not labels:
        raise InputError("'legend' is of length 0")
    look = look.or_else(inset=0, xjust=0, yjust=1, ncol=1, seg_len=2, y_intersp=1, box_lwd=1, box_col="black")
    if x.type == "character":
        place = LEGEND_PLACES[match_option(as_str(x), list(LEGEND_PLACES), "x")]
        inset = np.resize(look.numbers("inset"), 2)
        anchor: dict[str, object] = {"bbox_to_anchor": (*inset, *(1 - 2 * inset))}
    else:
        rows, columns = ("lower", "center", "upper"), ("left", "center", "right")
        row, column = (round(2 * np.clip(look.number(name), 0, 1)) for name in ("yjust", "xjust"))
        place = f"{rows[row]} {columns[column]}".replace("center center", "center")
        # As in a plot, numbers without a y are heights, set against their index.
        across, up = (np.ones(1), as_numbers(x)) if y is None else (as_numbers(x), as_numbers(y))
        anchor = {"bbox_to_anchor": _corner(across, up), "bbox_transform": ax.transData}
    size = look.font()["fontsize"]
    has_line = "lty" in look.given or "lwd" in look.given
    box = Legend(
        ax,
        [_key(look, place) for place in range(len(labels))],
        labels,
        loc=place,  # type: ignore[arg-type]
        title=label_of(look.given.get("title")) or None,
        fontsize=size,
        title_fontsize=size,
        ncols=len(labels) if look.flag("horiz", False) else max(int(look.number("ncol")), 1),
        frameon=look.word("bty") != "n",
        fancybox=False,
        framealpha=None if "bg" in look.given and look.colour("bg")[7:] != "FF" else 1,
        facecolor=look.colour("bg") if "bg" in look.given else "white",
        edgecolor=look.colour("box_col"),
        borderaxespad=0,
        borderpad=0.7,
        labelspacing=1.35 * look.number("y_intersp") - 1,
        handlelength=look.number("seg_len") if has_line else 0.9,
        **anchor,  # type: ignore[arg-type]
    )
    box.get_frame().set_linewidth(POINTS_PER_LWD * look.number("box_lwd"))
    if "bg" in look.given:
        box.get_frame().set_alpha(None)
    colours = np.resize(look.or_else(text_col="black").colours("text_col"), len(labels))
    for text, colour in zip(box.get_texts(), colours.tolist(), strict=True):
        text.set_color(colour)
    # matplotlib keeps one legend to an Axes, and R any number.
    if ax.legend_ is None:
        ax.legend_ = box
    else:
        ax.add_artist(box).set_clip_on(False)


def _corner(x: Numbers, y: Numbers) -> tuple[float, float]:
    if not len(x) or not len(y) or not np.isfinite([*x, *y]).all():
        raise InputError('legend() needs a place, such as "topright", or finite x and y')
    return x.min(), y.max()


def _key(look: Look, place: int) -> tuple[Artist, ...]:
    """What is shown beside one label."""
    from matplotlib.lines import Line2D
    from matplotlib.patches import Rectangle

    from rstyle.graphics.marks import POINTS_PER_LWD, line_of, points_of

    recycled = [name for name, value in look.given.items() if isinstance(value, Vector) and value.length > 1]
    own = look.but(**{name: recycle(look.vector(name), place + 1).pick(np.array([place])) for name in recycled})
    parts: list[Artist | None] = []
    if "fill" in own.given:
        border = own.or_else(border="black").colour("border")
        parts.append(Rectangle((0, 0), 1, 1, facecolor=own.colour("fill"), edgecolor=border, linewidth=POINTS_PER_LWD))
    if "lty" in own.given or "lwd" in own.given:
        parts.append(line_of(np.empty(0), np.empty(0), own))
    if "pch" in own.given:
        size, width = own.given.get("pt_cex", own.given.get("cex")), own.given.get("pt_lwd", own.given.get("lwd"))
        parts.append(points_of(own.but(cex=size, lwd=width, bg=own.given.get("pt_bg"))))
    return tuple(part for part in parts if part is not None) or (Line2D([], [], linestyle=""),)

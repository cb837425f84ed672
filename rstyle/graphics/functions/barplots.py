"""``barplot``."""

from __future__ import annotations

import numpy as np

from rstyle.base.arguments import Argument, Dots
from rstyle.base.registry import Numbers, r_function
from rstyle.errors import InputError
from rstyle.graphics.devices import look_of
from rstyle.graphics.functions.colours import gray_colours
from rstyle.graphics.functions.legends import legend
from rstyle.graphics.labels import labels_of
from rstyle.graphics.panel_axes import current_axes
from rstyle.graphics.parameters import Look
from rstyle.values import List, Matrix, RObject, Vector, as_bool, as_numbers, character, double, matrix_of

OPTIONS = ("border", "cex_names", "axisnames", "axis_lty", "add", "args_legend", "inside")


@r_function("barplot", invisible=True)
def barplot(
    height: Vector,
    width: Numbers | None = None,
    space: Numbers | None = None,
    names_arg: RObject = None,
    legend_text: RObject = None,
    beside: bool = False,
    horiz: bool = False,
    dots: Dots = Dots(),  # noqa: B008
    *,
    plot: bool = True,
) -> Vector:
    """Draw a bar for each number, or a stack or group of bars for each column of a matrix, and give their middles."""
    if height.type == "list" or len(height.dim or ()) > 2 or not height.length:
        raise InputError("'height' must be a vector or a matrix of numbers, and not empty")
    is_matrix = isinstance(height, Matrix)
    heights = as_numbers(height).reshape(height.dim if is_matrix else (1, -1), order="F")  # type: ignore[arg-type]
    rows, columns = heights.shape
    is_grouped = is_matrix and beside
    count = heights.size if is_grouped else columns
    widths = np.resize(1.0 if width is None else width, count)
    gaps = np.array([0, 1] if is_grouped else [0.2]) if space is None else space
    if is_grouped and len(gaps) == 2:
        gaps = np.append(gaps[1], np.full(rows - 1, gaps[0]))
    rights = np.cumsum(np.resize(gaps, count) * widths.mean() + widths)
    middles = rights - widths / 2
    if plot:
        look = look_of("barplot", dots, OPTIONS).or_else(col=gray_colours(rows) if is_matrix else "grey")
        labels = height.labels(1) if isinstance(height, Matrix) else height.names
        names = labels_of(character(labels) if names_arg is None and labels is not None else names_arg)
        _draw(heights.ravel("F")[None] if is_grouped else heights, middles, widths, names, horiz, look, rows)
        _add_legend(height, legend_text, is_stacked=is_matrix and beside == horiz, look=look)
    if is_matrix and not beside:
        return double(middles)
    return matrix_of(middles.reshape((rows, columns) if is_matrix else (-1, 1), order="F"))


def _draw(
    stacks: np.ndarray, middles: np.ndarray, widths: np.ndarray, names: list[str], horiz: bool, look: Look, group: int
) -> None:
    from rstyle.graphics.frames import draw_axis, draw_frame, new_plot
    from rstyle.graphics.marks import draw_rectangles

    tops = np.cumsum(stacks, axis=0)
    is_log = "yx"[horiz] in look.word("log")
    base = 0.9 * np.nanmin(tops) if is_log else 0.0
    bottoms = np.vstack([np.full(len(middles), base), tops[:-1]])
    lefts, rights = middles - widths / 2, middles + widths / 2
    order = slice(None, None, -1 if horiz else 1)
    if look.flag("add", False):
        ax = current_axes("barplot")
    else:
        span = np.append(tops, base if is_log else -0.01 * tops)
        across, up = [np.append(lefts, rights), span][order]
        ax = new_plot(across, up, look.or_else(**{"yx"[horiz] + "axs": "i"}))
    colours = look.colours() if len(stacks) == 1 else np.resize(look.colours(), len(stacks))
    edges = [
        *(np.repeat(lefts, len(stacks)), bottoms.ravel("F"))[order],
        *(np.repeat(rights, len(stacks)), tops.ravel("F"))[order],
    ]
    draw_rectangles(ax, edges, look.or_else(xpd=True).but(col=colours.tolist()))
    if names and look.flag("axisnames", True):
        if len(names) != len(middles) and len(names) * group != len(middles):
            raise InputError(f"incorrect number of names: {len(names)} for {len(middles)} bars")
        own = look.but(fg="transparent", axes=True, cex_axis=look.given.get("cex_names"))
        draw_axis(ax, 1 + horiz, own, middles.reshape(len(names), -1).mean(axis=1), names)
    draw_axis(ax, 2 - horiz, look)
    draw_frame(ax, look.but(frame_plot=False))


def _add_legend(height: Vector, text: RObject, is_stacked: bool, look: Look) -> None:
    if isinstance(text, Vector) and text.type == "logical":
        names = height.labels(0) if isinstance(height, Matrix) and as_bool(text) else None
        text = None if names is None else character(names)
    if not isinstance(text, Vector):
        return
    # The entries are in the order in which the bars are seen from the top.
    order = np.arange(text.length)[:: -1 if is_stacked else 1]
    fills = character(np.resize(look.colours(), text.length)[order])
    options = look.given.get("args_legend", List([], []))
    if not isinstance(options, List) or options.names is None:
        raise InputError("args.legend must be a list of legend()'s arguments, by name")
    given = {"x": character(["topright"]), "inset": double([0.03])} | dict(
        zip(options.names, options.data, strict=True)
    )
    x, y = given.pop("x"), given.pop("y", None)
    legend(x, y, text.pick(order), fills, None, Dots(map(Argument, given, given.values())))

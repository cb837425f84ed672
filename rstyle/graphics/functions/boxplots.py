"""``boxplot``, and Tukey's statistics behind it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rstyle.base.arguments import Dots
from rstyle.base.groups.grouping import split
from rstyle.base.registry import Numbers, r_function
from rstyle.errors import InputError
from rstyle.graphics.coordinates import Variable, formula_variables, is_formula, numbers_of, table_variables
from rstyle.graphics.devices import look_of
from rstyle.graphics.labels import labels_of
from rstyle.graphics.panel_axes import current_axes
from rstyle.graphics.parameters import Look, default_settings, given_parameters
from rstyle.values import (
    List,
    RObject,
    Vector,
    as_value,
    as_vector,
    character,
    concatenate,
    double,
    integer,
    matrix_of,
    nan_as_na,
)

OPTIONS = (
    *("range", "varwidth", "notch", "outline", "names", "border", "horizontal", "add", "at", "boxwex", "staplewex"),
    *("outwex", "outpch", "outcol", "outcex", "medcol", "medlwd", "whisklty", "staplelty", "boxfill", "pars", "width"),
    "show_names",
)


class Box(NamedTuple):
    stats: np.ndarray
    """The lower whisker and hinge, the median, and the upper hinge and whisker."""
    size: int
    notch: np.ndarray
    outliers: Vector


def box_of(x: Vector, reach: float) -> Box:
    """A whisker ends at the furthest value within `reach` boxes' lengths of its hinge, or with 0 at the extreme."""
    if reach < 0:
        raise InputError("'range' and 'coef' must not be negative")
    values = numbers_of(x)
    known = np.sort(values[~np.isnan(values)])
    if not len(known):
        return Box(nan_as_na(np.full(5, np.nan)), 0, nan_as_na(np.full(2, np.nan)), double([]))
    hinge = ((len(known) + 1) // 2 - 1) / 2
    depths = np.array([0, hinge, (len(known) - 1) / 2, len(known) - 1 - hinge, len(known) - 1])
    stats = (known[np.floor(depths).astype(int)] + known[np.ceil(depths).astype(int)]) / 2
    length = stats[3] - stats[1]
    is_out = ((values < stats[1] - reach * length) | (values > stats[3] + reach * length)) & (reach > 0)
    stats[[0, 4]] = np.nanmin(values[~is_out]), np.nanmax(values[~is_out])
    notch = stats[2] + np.array([-1.58, 1.58]) * length / np.sqrt(len(known))
    return Box(stats, len(known), notch, (x if x.is_number else double(values)).pick(np.flatnonzero(is_out)))


@r_function("boxplot.stats")
def _boxplot_stats(x: Vector, coef: float = 1.5) -> List:
    box = box_of(x, coef)
    return List(
        [double(box.stats), integer([box.size]), double(box.notch), box.outliers], ["stats", "n", "conf", "out"]
    )


@r_function("boxplot", invisible=True)
def _boxplot(
    x: object = None,
    dots: Dots = Dots(),  # noqa: B008
    *,
    formula: object = None,
    data: RObject = None,
    subset: RObject = None,
    drop: bool = False,
    sep: str = ".",
    plot: bool = True,
) -> List:
    """Draw a box for each vector, each column or each group of a formula, and give their ``stats`` and outliers."""
    named, others = [part for part in dots if part.name], [part.value for part in dots if not part.name]
    look = (
        look_of("boxplot", named, OPTIONS)
        if plot
        else Look(default_settings(), given_parameters("boxplot", named, OPTIONS))
    )
    x = x if formula is None else formula
    if is_formula(x):
        table = others[0] if data is None and others else data
        (response, *groups), _ = formula_variables(x, table, subset, look)  # type: ignore[arg-type]
        return grouped_boxes(response, groups, look, plot, drop, sep)
    first = as_vector(as_value(x))
    return _boxes(table_variables(List([first, *others]) if others else first, "{}"), look, plot)


def grouped_boxes(
    response: Variable, groups: Sequence[Variable], look: Look, plot: bool = True, drop: bool = False, sep: str = "."
) -> List:
    if not groups:
        raise InputError("the formula must have a response and a grouping, as in 'y ~ g'")
    titles = [" : ".join(group.label for group in groups), response.label][
        :: -1 if look.flag("horizontal", False) else 1
    ]
    parts = split(response.value.bare(), List(group.value for group in groups), drop, sep)
    return _boxes(table_variables(parts), look.or_else(xlab=titles[0], ylab=titles[1]), plot)


def _boxes(groups: Sequence[Variable], look: Look, plot: bool) -> List:
    boxes = [box_of(group.value, look.or_else(range=1.5).number("range")) for group in groups]
    if not boxes:
        raise InputError("boxplot() needs at least one group")
    names = look.given.get("names", character(group.label for group in groups))
    outliers = double(concatenate([box.outliers for box in boxes]).numbers())
    if any(box.outliers.names is not None for box in boxes):
        labels = [[""] * box.outliers.length if box.outliers.names is None else box.outliers.names for box in boxes]
        outliers = outliers.with_names(name for part in labels for name in part) if outliers.length else outliers
    parts = {
        "stats": matrix_of(np.column_stack([box.stats for box in boxes])),
        "n": double([box.size for box in boxes]),
        "conf": matrix_of(np.column_stack([box.notch for box in boxes])),
        "out": outliers,
        "group": double(np.repeat(np.arange(1, len(boxes) + 1), [box.outliers.length for box in boxes])),
        "names": names,
    }
    if plot:
        _draw(boxes, labels_of(names), look)
    return List(parts.values(), parts)


def _draw(boxes: Sequence[Box], names: list[str], look: Look) -> None:
    from rstyle.graphics.frames import draw_axis, draw_frame, new_plot
    from rstyle.graphics.marks import draw_points, draw_polygons, draw_segments

    look = look.or_else(at=np.arange(1, len(boxes) + 1), col="lightgray", border="black", boxwex=0.8)
    at, is_level = look.numbers("at"), look.flag("horizontal", False)
    if not len(at) == len(names) == len(boxes):
        raise InputError(f"'at' and 'names' must have one element for each of the {len(boxes)} boxes")
    stats, notches = np.array([box.stats for box in boxes]).T, np.array([box.notch for box in boxes]).T
    outliers = [box.outliers.numbers() if look.flag("outline", True) else np.empty(0) for box in boxes]
    order = slice(None, None, -1 if is_level else 1)
    if look.flag("add", False):
        ax = current_axes("boxplot")
    else:
        values = np.concatenate([stats.ravel(), *outliers, notches.ravel() if look.flag("notch", False) else []])
        # R's ylim is always that of the values, even when they run across the page.
        window = look.but(xlim=look.given.get("ylim"), ylim=look.given.get("xlim")) if is_level else look
        across, up = [np.array([at.min() - 0.5, at.max() + 0.5]), values][order]
        ax = new_plot(across, up, window)
        if look.flag("show_names", len(boxes) > 1):
            draw_axis(ax, 1 + is_level, look, at, names)
        draw_axis(ax, 2 - is_level, look)
        draw_frame(ax, look)

    def turned(*pairs: tuple[Numbers, Numbers]) -> np.ndarray:
        return np.column_stack([part for pair in pairs for part in pair[order]])

    counts = np.array([box.size for box in boxes])
    shares = np.sqrt(counts / counts.max()) if look.flag("varwidth", False) else np.ones(len(boxes))
    half = shares * look.number("boxwex") / (4 if len(boxes) == 1 else 2)
    low, bottom, median, top, high = stats
    waist, (under, over) = (half / 2, notches) if look.flag("notch", False) else (half, (median, median))
    side = [(half, bottom), (half, under), (waist, median), (half, over), (half, top)]
    outline = [(at + out, y) for out, y in side] + [(at - out, y) for out, y in side[::-1]]
    edge = look.but(col=look.given["border"])
    for hinge, end in ((bottom, low), (top, high)):
        draw_segments(ax, turned((at, end), (at, hinge)), edge.or_else(lty="dashed"))
        draw_segments(ax, turned((at - half / 2, end), (at + half / 2, end)), edge)
    draw_polygons(ax, turned(*outline).reshape(len(boxes), -1, 2), look)
    middle = turned((at - waist, median), (at + waist, median))
    draw_segments(ax, middle, edge.but(lwd=3 * look.number("lwd"), lend="butt"))
    sizes = list(map(len, outliers))
    colours = np.repeat(np.resize(edge.colours(), len(boxes)), sizes) if len(edge.colours()) > 1 else edge.colours()
    places = turned((np.repeat(at, sizes), np.concatenate(outliers)))
    draw_points(ax, places[:, 0], places[:, 1], edge.but(col=look.given.get("outcol", colours.tolist() or None)))

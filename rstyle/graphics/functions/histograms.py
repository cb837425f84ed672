"""``hist``."""

from __future__ import annotations

import math

import numpy as np

from rstyle.base.arguments import Argument, Dots
from rstyle.base.registry import r_function
from rstyle.errors import InputError, warn
from rstyle.graphics import ticks
from rstyle.graphics.coordinates import label_for
from rstyle.graphics.devices import look_of
from rstyle.graphics.functions.estimates import round_numbers
from rstyle.graphics.labels import labels_of
from rstyle.graphics.panel_axes import current_axes
from rstyle.graphics.parameters import Look
from rstyle.rtext.numbers import signif
from rstyle.runtime.arguments import match_option
from rstyle.values import (
    List,
    RObject,
    Vector,
    as_bool,
    as_numbers,
    as_str,
    as_value,
    as_vector,
    character,
    double,
    integer,
    logical,
)

OPTIONS = ("border", "labels", "add", "freq")


@r_function("hist", invisible=True)
def _hist(
    x: Argument,
    breaks: RObject = None,
    freq: bool | None = None,
    probability: bool | None = None,
    include_lowest: bool = True,
    right: bool = True,
    dots: Dots = Dots(),  # noqa: B008
    *,
    plot: bool = True,
    nclass: RObject = None,
) -> Vector:
    """Draw a histogram, and give its ``breaks``, ``counts``, ``density`` and ``mids``.

    `breaks` is the edges, about how many bars to have, a function that gives either, or "Sturges", "Scott" or "FD".
    """
    values = as_numbers(as_value(x.value))
    values = np.sort(values[np.isfinite(values)])
    if not len(values):
        raise InputError("hist() needs at least one finite number")
    limits = _breaks(values, nclass if breaks is None else breaks)
    edges, widths = limits.numbers(), np.diff(limits.numbers())
    counts = _counts(values, edges, right, include_lowest)
    parts = {
        "breaks": limits,
        "counts": integer(counts),
        "density": double(counts / (len(values) * widths)),
        "mids": double((edges[1:] + edges[:-1]) / 2),
        "xname": character([label_for(x, "x")]),
        "equidist": logical([np.ptp(widths) < 1e-7 * np.ptp(edges)]),
    }
    histogram = List(parts.values(), parts).with_attributes({"class": character(["histogram"])})
    if plot:
        counted = freq if probability is None else not probability
        # Here NULL takes a title away, where other plots put the usual one in its place.
        blank = {part.name: "" for part in dots if part.name in ("main", "xlab", "ylab") and part.value is None}
        draw_histogram(histogram, look_of("hist", dots, OPTIONS).but(freq=counted, **blank))
    return histogram


def _breaks(values: np.ndarray, breaks: RObject) -> Vector:
    given = as_vector(as_value(breaks(double(values))) if callable(breaks) else breaks)
    if given.length > 1:
        edges = np.sort(as_numbers(given))
        if not np.isfinite(edges).all() or not np.diff(edges).all():
            raise InputError("'breaks' must be finite, and all different")
        return integer(edges) if given.type == "integer" else double(edges)
    if given.is_number and given.length:
        count = given.numbers()[0]
    else:
        rule = as_str(given).lower() if given.length else "sturges"
        count = _class_count(values, match_option(rule, ("sturges", "scott", "fd", "freedman-diaconis"), "breaks"))
    if not 1 <= count < np.inf:
        raise InputError("invalid number of 'breaks'")
    return round_numbers(ticks.pretty(float(values[0]), float(values[-1]), int(count), 1))


def _class_count(values: np.ndarray, rule: str) -> int:
    if rule == "sturges":
        return math.ceil(math.log2(len(values)) + 1)
    width = 0.0
    if rule != "scott":
        # Where the quartiles are equal, quantiles further out take their place.
        rounded = signif(values, 5)
        for tail in 0.5 ** np.arange(2, 10):
            width = width or np.ptp(np.quantile(rounded, [tail, 1 - tail])) / (1 - 2 * tail)
    width = width or (3.5 * values.std(ddof=1) if len(values) > 1 else 0)
    return max(math.ceil(np.ptp(values) / (width * len(values) ** (-1 / 3))), 1) if width > 0 else 1


def _counts(values: np.ndarray, edges: np.ndarray, right: bool, include_lowest: bool) -> np.ndarray:
    """The edges are moved a little, so that a value on one falls in the intended bar despite rounding."""
    widths = np.diff(edges)
    scale = np.median(widths) if len(edges) > 5 else np.ptp(values) if len(edges) <= 3 else widths.min()
    moved = edges + 1e-7 * scale * (1 if right else -1)
    ends = np.searchsorted(values, moved, "right" if right else "left")
    if include_lowest and right:
        ends[0] = np.searchsorted(values, edges[0] - 1e-7 * scale, "left")
    elif include_lowest:
        ends[-1] = np.searchsorted(values, edges[-1] + 1e-7 * scale, "right")
    if ends[-1] - ends[0] < len(values):
        raise InputError("some 'x' not counted; maybe 'breaks' do not span range of 'x'")
    return np.diff(ends)


def draw_histogram(histogram: List, look: Look) -> None:
    from rstyle.graphics.frames import finish_plot, new_plot
    from rstyle.graphics.marks import draw_rectangles, draw_text, shifted

    is_even = as_bool(histogram.get("equidist"))
    is_counted = look.flag("freq", is_even)
    if is_counted and not is_even:
        warn("the AREAS in the plot are wrong -- rather use 'freq = FALSE'")
    edges, name = as_numbers(histogram.get("breaks")), as_str(histogram.get("xname"))
    heights = as_numbers(histogram.get("counts" if is_counted else "density"))
    look = look.or_else(main=f"Histogram of {name}", xlab=name, ylab="Frequency" if is_counted else "Density")
    look = look.or_else(col="lightgray").but(frame_plot=False, log=None)
    if look.flag("add", False):
        ax = current_axes("hist")
    else:
        ax = new_plot(edges, np.append(heights, 0), look)
        finish_plot(ax, look)
    draw_rectangles(ax, [edges[:-1], np.zeros(1), edges[1:], heights], look)
    labels = as_vector(look.given.get("labels"))
    if labels.type == "character" or look.flag("labels", False):
        words = labels_of(labels if labels.type == "character" else double(heights.round(3)))
        above = shifted(ax, ax.transData, 0, look.line / 3)
        for *place, word in zip(as_numbers(histogram.get("mids")), heights, words, strict=False):
            draw_text(ax, tuple(place), word, look.but(col=None, xpd=True), ha="center", transform=above)

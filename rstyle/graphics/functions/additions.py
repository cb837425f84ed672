"""Adding points, lines, shapes and text to the current plot."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rstyle.base.arguments import Argument, Dots
from rstyle.base.fit_generics import call_generic
from rstyle.base.fits import as_fit
from rstyle.base.registry import Numbers, r_function
from rstyle.errors import InputError, warn
from rstyle.graphics.coordinates import (
    ABSENT,
    formula_variables,
    is_formula,
    numbers_of,
    recycled_together,
    xy_variables,
)
from rstyle.graphics.devices import look_of
from rstyle.graphics.labels import labels_of
from rstyle.graphics.panel_axes import current_axes
from rstyle.graphics.parameters import Look
from rstyle.values import List, RObject, Vector, as_numbers, as_value, as_vector, sequence

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FROM_FORMULA = ("data", "subset")
# For each ``pos`` of a label, the direction in which it is moved and how it is aligned.
_POSITIONS = {1: (0, -1, "center", "top"), 2: (-1, 0, "right", "center_baseline")}
_POSITIONS |= {3: (0, 1, "center", "baseline"), 4: (1, 0, "left", "center_baseline")}


def _places(x: Argument, y: Argument, look: Look, recycled: bool = False) -> tuple[np.ndarray, np.ndarray, Look]:
    if not is_formula(x.value):
        across, up = xy_variables(x, y, recycled)
        return across.numbers, up.numbers, look
    data = look.given.get("data", as_value(y.value))
    variables, look = formula_variables(x.value, data, look.given.get("subset"), look)  # type: ignore[arg-type]
    if len(variables) != 2:
        raise InputError("the formula must have one variable on each side, as in 'y ~ x'")
    return variables[1].numbers, variables[0].numbers, look


def _add_xy(function: str, x: Argument, y: Argument, kind: str, dots: Dots) -> None:
    from rstyle.graphics.marks import draw_xy

    across, up, look = _places(x, y, look_of(function, dots, _FROM_FORMULA))
    draw_xy(current_axes(function), across, up, look.but(type=kind))


@r_function("points", invisible=True)
def _points(x: Argument, y: Argument = ABSENT, type: str = "p", dots: Dots = Dots()) -> None:  # noqa: B008
    """Add points to the current plot."""
    _add_xy("points", x, y, type, dots)


@r_function("lines", invisible=True)
def _lines(x: Argument, y: Argument = ABSENT, type: str = "l", dots: Dots = Dots()) -> None:  # noqa: B008
    """Add a line through the points, in their order, to the current plot."""
    _add_xy("lines", x, y, type, dots)


@r_function("abline", invisible=True)
def _abline(
    a: RObject = None,
    b: Numbers | None = None,
    h: Numbers | None = None,
    v: Numbers | None = None,
    reg: RObject = None,
    coef: RObject = None,
    untf: bool = False,
    dots: Dots = Dots(),  # noqa: B008
) -> None:
    """Add straight lines: by intercept and slope, that of a fit, or level ones at heights h and upright ones at v."""
    look, ax = look_of("abline", dots), current_axes("abline")
    line = next((given for given in (reg, coef, a) if given is not None), None)
    if line is not None:
        draw_straight_line(ax, *_intercept_and_slope(line, b), look, untf)
    draw_rules(ax, np.empty(0) if h is None else h, np.empty(0) if v is None else v, look)


def _intercept_and_slope(line: RObject, slope: np.ndarray | None) -> tuple[float, float]:
    if as_fit(line) or isinstance(line, List):
        numbers = as_numbers(call_generic("coef", line, Dots()))
        if len(numbers) > 2:
            warn(f"only using the first two of {len(numbers)} regression coefficients")
        numbers = np.append(0, numbers) if len(numbers) == 1 else numbers
    else:
        numbers = as_numbers(line) if slope is None else np.append(as_numbers(line)[:1], slope)
    if len(numbers) < 2 or not np.isfinite(numbers[:2]).all():
        raise InputError("abline() needs a finite intercept 'a' and slope 'b', or a fit that has them")
    return numbers[0], numbers[1]


def draw_straight_line(ax: Axes, intercept: float, slope: float, look: Look, untransformed: bool = False) -> None:
    """The line is straight on the page, also on logarithmic axes, unless it is `untransformed`."""
    from rstyle.graphics.marks import draw_line

    is_log_x, is_log_y = ax.get_xscale() == "log", ax.get_yscale() == "log"
    x = (np.geomspace if is_log_x else np.linspace)(*ax.get_xlim(), 101 if untransformed else 2)
    y = intercept + slope * (np.log10(x) if is_log_x and not untransformed else x)
    draw_line(ax, x, 10**y if is_log_y and not untransformed else y, look)


def draw_rules(ax: Axes, heights: np.ndarray, places: np.ndarray, look: Look) -> None:
    """Lines right across the plot."""
    from rstyle.graphics.marks import draw_segments

    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    ends = [(left, y, right, y) for y in heights] + [(x, bottom, x, top) for x in places]
    if ends:
        draw_segments(ax, np.array(ends), look)


def _ends(x0: Vector, y0: Vector, x1: Vector | None, y1: Vector | None) -> np.ndarray:
    if x1 is None and y1 is None:
        raise InputError("one of 'x1' and 'y1' must be given")
    corners = (x0, y0, x0 if x1 is None else x1, y0 if y1 is None else y1)
    return np.column_stack(recycled_together(*map(numbers_of, corners)))


@r_function("segments", invisible=True)
def _segments(
    x0: Vector,
    y0: Vector,
    x1: Vector | None = None,
    y1: Vector | None = None,
    dots: Dots = Dots(),  # noqa: B008
) -> None:
    from rstyle.graphics.marks import draw_segments

    draw_segments(current_axes("segments"), _ends(x0, y0, x1, y1), look_of("segments", dots))


@r_function("arrows", invisible=True)
def _arrows(
    x0: Vector,
    y0: Vector,
    x1: Vector | None = None,
    y1: Vector | None = None,
    length: float = 0.25,
    angle: float = 30,
    code: int = 2,
    dots: Dots = Dots(),  # noqa: B008
) -> None:
    """Add arrows, with a head of `length` inches at the start (code 1), the end (2) or both (3)."""
    from rstyle.graphics.marks import draw_segments

    look, ax, ends = look_of("arrows", dots), current_axes("arrows"), _ends(x0, y0, x1, y1)
    draw_segments(ax, ends, look)
    start, end = (ax.transData.transform(part) @ [1, 1j] for part in (ends[:, :2], ends[:, 2:]))
    for tip, tail in [(start, end)] * (code % 2) + [(end, start)] * (code >= 2):
        for turn in (angle, -angle):
            barb = tip + (tail - tip) / np.abs(tail - tip) * length * ax.figure.dpi * np.exp(1j * np.radians(turn))
            places = [ax.transData.inverted().transform(np.column_stack([z.real, z.imag])) for z in (tip, barb)]
            draw_segments(ax, np.hstack(places), look)


@r_function("polygon", invisible=True)
def _polygon(x: Argument, y: Argument = ABSENT, dots: Dots = Dots()) -> None:  # noqa: B008
    """Add a polygon, filled with ``col`` and edged with ``border``. A missing value starts another."""
    from rstyle.graphics.marks import draw_polygons

    across, up, look = _places(x, y, look_of("polygon", dots, ["border", "fillOddEven"]))
    corners = np.column_stack([across, up])
    pieces = np.split(corners, np.flatnonzero(np.isnan(across + up)))
    draw_polygons(current_axes("polygon"), [piece[~np.isnan(piece).any(axis=1)] for piece in pieces], look)


@r_function("rect", invisible=True)
def _rect(xleft: Vector, ybottom: Vector, xright: Vector, ytop: Vector, dots: Dots) -> None:
    from rstyle.graphics.marks import draw_rectangles

    edges = list(_ends(xleft, ybottom, xright, ytop).T)
    draw_rectangles(current_axes("rect"), edges, look_of("rect", dots, ["border"]))


@r_function("text", invisible=True)
def _text(
    x: Argument,
    y: Argument = ABSENT,
    labels: RObject = None,
    adj: Numbers | None = None,
    pos: Numbers | None = None,
    offset: float = 0.5,
    dots: Dots = Dots(),  # noqa: B008
) -> None:
    """Add labels at the points, or with ``pos`` 1 below them, 2 to the left, 3 above or 4 to the right."""
    from rstyle.graphics.marks import draw_text, shifted

    second = as_value(y.value)
    if labels is None and isinstance(second, Vector) and second.type == "character":
        labels, y = second, ABSENT
    across, up, look = _places(x, y, look_of("text", dots, _FROM_FORMULA).but(labels=labels), recycled=True)
    across, up = recycled_together(across, up)
    if not len(across):
        return
    words = labels_of(look.given.get("labels", sequence(1, len(across))))
    pos = None if pos is None else np.trunc(pos)
    if not words or (pos is not None and not (len(pos) and np.isin(pos, list(_POSITIONS)).all())):
        raise InputError("text() needs at least one label, and a pos of 1, 2, 3 or 4")
    ax, colours, sizes, faces = current_axes("text"), look.colours(), look.expansion, look.vector("font")
    shares = np.append(look.numbers("adj") if adj is None else adj, [0.5, 0.5])
    for i in range(max(len(across), len(words))):
        place, size = (across[i % len(across)], up[i % len(up)]), sizes[i % len(sizes)]
        if not np.isfinite([*place, size]).all():
            continue
        aligned = (0, 0, _nearest(shares[0], "left center right"), _nearest(shares[1], "baseline center_baseline top"))
        right, above, ha, va = aligned if pos is None else _POSITIONS[int(pos[i % len(pos)])]
        # A share beyond 0 or 1 sets the label off from its point.
        beyond = 0.0 if pos is not None else (np.clip(shares[0], 0, 1) - shares[0]) * len(words[i % len(words)]) / 2
        transform = shifted(ax, ax.transData, look.line * (right * offset + beyond * size), look.line * above * offset)
        own = look.but(cex=size, col=str(colours[i % len(colours)]), font=faces.pick(np.array([i % faces.length])))
        draw_text(ax, place, words[i % len(words)], own, ha=ha, va=va, rotation=look.number("srt"), transform=transform)


def _nearest(share: float, alignments: str) -> str:
    return alignments.split()[1 if np.isnan(share) else round(2 * np.clip(share, 0, 1))]


@r_function("rug", invisible=True)
def _rug(x: RObject, ticksize: float = 0.03, side: int = 1, dots: Dots = Dots()) -> None:  # noqa: B008
    """Add a short line along a side of the plot for each value."""
    from rstyle.graphics.marks import draw_segments

    look, ax, values = look_of("rug", dots, ["quiet"]).or_else(lwd=0.5), current_axes("rug"), numbers_of(as_vector(x))
    shares = np.array([0, ticksize]) if side < 3 else np.array([1, 1 - ticksize])
    (left, bottom), (right, top) = (ax.transAxes - ax.transData).transform(np.column_stack([shares, shares]))
    ends = (values, bottom, values, top) if side % 2 else (left, values, right, values)
    draw_segments(ax, np.column_stack(np.broadcast_arrays(*ends)), look)

"""``pairs``, the matrix of scatter plots."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from rstyle.base.arguments import Argument, Dots
from rstyle.base.groups.grouping import as_groups
from rstyle.base.registry import Numbers, RFunction, r_function
from rstyle.errors import InputError
from rstyle.graphics import smoothing
from rstyle.graphics.coordinates import Variable, formula_variables, is_formula, numbers_of, table_variables
from rstyle.graphics.devices import DEVICES, look_of
from rstyle.graphics.labels import label_of, labels_of
from rstyle.graphics.pages import add_panel, inside
from rstyle.graphics.panel_axes import current_axes
from rstyle.graphics.parameters import Look
from rstyle.values import Factor, RObject, as_value, as_vector, character, double

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PANELS = ("panel", "lower_panel", "upper_panel", "diag_panel")
OPTIONS = ("labels", "gap", "cex_labels", "font_labels", *_PANELS)
_MOST_VARIABLES = 40


@r_function("pairs", invisible=True)
def _pairs(x: object, dots: Dots, *, data: RObject = None, subset: RObject = None) -> None:
    """Plot each column, or each variable of a formula, against each other.

    ``panel``, ``lower_panel`` and ``upper_panel`` are functions of x and y that draw in place of the points.
    """
    others = [part.value for part in dots if not part.name]
    named = [part for part in dots if part.name]
    look = look_of("pairs", named, OPTIONS)
    hidden = [part.name.replace(".", "_") for part in named if part.value is None]
    look = look.but(**{name: False for name in hidden if name in _PANELS})
    if is_formula(x):
        variables, look = formula_variables(x, others[0] if others and data is None else data, subset, look)  # type: ignore[arg-type]
    else:
        variables, look = table_variables(as_vector(as_value(x))), look.or_else(labels=others[0] if others else None)
    draw_pairs(variables, look)


def draw_pairs(variables: Sequence[Variable], look: Look) -> None:
    from rstyle.graphics.frames import draw_axis, draw_box, new_plot

    count = len(variables)
    if not 2 <= count <= _MOST_VARIABLES:
        raise InputError(f"pairs() needs from 2 to {_MOST_VARIABLES} columns, not {count}")
    columns = [_numbers(variable) for variable in variables]
    labels = labels_of(look.given.get("labels", character(variable.label for variable in variables)))
    if len(labels) < count:
        raise InputError(f"pairs() needs a label for each of the {count} columns")
    ranges = [
        column[[np.nanargmin(column), np.nanargmax(column)]] if np.isfinite(column).any() else column
        for column in columns
    ]
    DEVICES.finish_at_exit()
    figure, device = DEVICES.current.whole_page(), DEVICES.current
    # The device's own settings are changed while this lasts, since a panel function draws by them.
    settings = device.settings
    device.settings = {**settings, "cex": double([0.83 if count == 2 else 0.66])}
    look = Look(device.settings, look.given)
    try:
        title = label_of(look.given.get("main"))
        left, bottom, width, height = inside((0, 0, 1, 1), np.array([4, 4, 6 if title else 4, 4]), look, figure)
        gaps = np.full(4, look.or_else(gap=1).number("gap") / 2)
        for i, j in product(range(count), repeat=2):
            panel = look.given.get("diag_panel" if i == j else "lower_panel" if i > j else "upper_panel")
            panel = look.given.get("panel") if panel is None and i != j else panel
            if i != j and panel is not None and not callable(panel):
                continue
            cell = (left + j * width / count, bottom + (count - 1 - i) * height / count, width / count, height / count)
            ax = new_plot(ranges[j], ranges[i], look, add_panel(figure, inside(cell, gaps, look, figure)))
            draw_box(ax, look)
            # The axes take turns on opposite sides.
            has_axis = (i == count - 1 and not j % 2, j == 0 and i % 2, i == 0 and j % 2, j == count - 1 and not i % 2)
            for side in np.flatnonzero(has_axis):
                draw_axis(ax, int(side) + 1, look)
            _fill(ax, [columns[j]] if i == j else [columns[j], columns[i]], panel, look)
            if i == j:
                _name(ax, labels[i], max(map(len, labels)), 0.5 if panel is None else 0.83, look)
        if title:
            figure.suptitle(
                title, y=(1 + bottom + height) / 2, va="baseline", **Look(settings, look.given).font("main")
            )
    finally:
        device.settings = settings


def _numbers(variable: Variable) -> np.ndarray:
    numbers = numbers_of(Factor(as_groups(variable.value)) if variable.value.type == "character" else variable.value)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _fill(ax: Axes, columns: list[np.ndarray], panel: RObject, look: Look) -> None:
    from rstyle.graphics.marks import draw_points

    if callable(panel):
        passed_on = [
            Argument(name, look.given[name]) for name in ("col", "bg", "pch", "cex", "lwd") if name in look.given
        ]
        RFunction(panel)(*map(double, columns), dots=passed_on)
    elif len(columns) == 2:
        draw_points(ax, columns[0], columns[1], look)


def _name(ax: Axes, label: str, letters: int, height: float, look: Look) -> None:
    from rstyle.graphics.marks import draw_text

    fitting = 0.9 * ax.bbox.width * 72 / ax.figure.dpi / (0.55 * look.points * max(letters, 1))
    own = look.but(
        col=None, cex=look.given.get("cex_labels", np.clip(fitting, 0.8, 2)), font=look.given.get("font_labels")
    )
    draw_text(ax, (0.5, height), label, own, ha="center", va="center", transform=ax.transAxes)


@r_function("panel.smooth", invisible=True)
def _panel_smooth(x: Numbers, y: Numbers, dots: Dots, *, span: float = 2 / 3, iter: int = 3) -> None:
    """Add points and their ``lowess`` curve."""
    from rstyle.graphics.marks import draw_line, draw_points

    look, ax = look_of("panel.smooth", dots, ["col_smooth"]), current_axes("panel.smooth")
    if len(x) != len(y):
        raise InputError("'x' and 'y' lengths differ")
    draw_points(ax, x, y, look)
    rows = np.flatnonzero(np.isfinite(x + y))
    if len(rows):
        rows = rows[np.argsort(x[rows], kind="stable")]
        smooth = smoothing.lowess(x[rows], y[rows], span, max(iter, 0), 0.01 * np.ptp(x[rows]))
        draw_line(ax, x[rows], smooth, look.but(col=look.given.get("col_smooth", 2)))

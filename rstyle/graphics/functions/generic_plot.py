"""``plot``, which chooses what to draw by what it is given."""

from __future__ import annotations

import numpy as np

from rstyle.base.arguments import Argument, Dots
from rstyle.base.fit_generics import call_generic
from rstyle.base.fits import python_argument
from rstyle.base.groups.grouping import as_groups
from rstyle.base.registry import FUNCTIONS, r_function
from rstyle.errors import ArgumentError, InputError
from rstyle.graphics.coordinates import (
    ABSENT,
    Variable,
    formula_variables,
    is_formula,
    label_for,
    table_variables,
    xy_variables,
)
from rstyle.graphics.devices import look_of
from rstyle.graphics.functions import barplots, boxplots, histograms, pairs, tables
from rstyle.graphics.functions.additions import draw_rules
from rstyle.graphics.functions.curves import draw_plot
from rstyle.graphics.panel_axes import current_axes, on_device
from rstyle.graphics.parameters import Look
from rstyle.rtext.numbers import format_number
from rstyle.values import DataFrame, Factor, List, Vector, as_float, as_int, as_value, as_vector, double, sequence

_OPTIONS = ("data", "subset", "border", "horizontal", "varwidth", "notch", "outline", "names", "zero_line")


@r_function("plot", invisible=True)
def _plot(x: Argument, y: Argument = ABSENT, dots: Dots = Dots()) -> None:  # noqa: B008
    """Start a plot in the next panel: of y against x, or of a formula, factor, table, data frame, function or fit."""
    others = Dots([y] if y is not ABSENT else [])
    others += dots
    if _has_own_plot(x.value):
        with on_device():
            call_generic("plot", x.value, others)
        return
    if callable(x.value):
        FUNCTIONS["curve"].call([x._replace(name=""), *others])
        return
    unnamed = [part.value for part in dots if not part.name]
    if len(unnamed) > 1:
        raise ArgumentError("plot() takes x, y and type by position, and its other arguments by name")
    named = [part if part.name else part._replace(name="type") for part in dots]
    if is_formula(x.value):
        _plot_formula(x.value, y, look_of("plot", named, _OPTIONS))  # type: ignore[arg-type]
    elif y.value is not None:
        plot_pair(*xy_variables(x, y, recycled=True), look_of("plot", named, _OPTIONS))
    else:
        _plot_one(x._replace(source=label_for(x, "x")), as_vector(as_value(x.value)), Dots(named))


def _has_own_plot(raw: object) -> bool:
    """Whether it is a result of rstyle's with a ``plot`` method. That of a plain pandas object is an accessor."""
    result = raw if isinstance(raw, Vector) and not raw.classes else python_argument(raw)
    method = getattr(type(result), "plot", None)
    return type(result).__module__.startswith("rstyle.") and callable(method) and not isinstance(method, type)


def _plot_formula(formula: str, y: Argument, look: Look) -> None:
    data = look.given.get("data", as_value(y.value))
    variables, look = formula_variables(formula, data, look.given.get("subset"), look)
    if formula.lstrip().startswith("~") or len(variables) == 1:
        _plot_columns(variables, look)
        return
    for predictor in variables[1:]:
        plot_pair(predictor, variables[0], look)


def _plot_columns(variables: list[Variable], look: Look) -> None:
    if len(variables) > 2:
        pairs.draw_pairs(variables, look)
    elif len(variables) == 2:
        plot_pair(variables[0], variables[1], look)
    elif variables and variables[0].value.length:
        plot_pair(Variable(sequence(1, variables[0].value.length), "Index"), variables[0], look)
    else:
        raise InputError("there is nothing to plot")


def _plot_one(x: Argument, value: Vector, dots: Dots) -> None:
    if "histogram" in value.classes and isinstance(value, List):
        histograms.draw_histogram(value, look_of("plot", dots, histograms.OPTIONS))
    elif "density" in value.classes and isinstance(value, List):
        _plot_density(value, look_of("plot", dots, _OPTIONS))
    elif "table" in value.classes:
        tables.draw_table(value, x.source, look_of("plot", dots, ["color"]))
    elif isinstance(value, Factor):
        codes = value.coded().codes
        barplots.barplot(double(np.bincount(codes[codes >= 0], minlength=len(value.levels)), value.levels), dots=dots)
    elif isinstance(value, DataFrame):
        _plot_columns(table_variables(value), look_of("plot", dots, [*_OPTIONS, *pairs.OPTIONS]))
    else:
        plot_pair(*xy_variables(x, ABSENT), look_of("plot", dots))


def _plot_density(density: List, look: Look) -> None:
    counted = f"N = {as_int(density.get('n'))}   Bandwidth = {format_number(as_float(density.get('bw')), 4)}"
    title = str(density.get("call")).replace("density.default", "density", 1)
    x, y = xy_variables(Argument("", density), ABSENT)
    draw_plot(x.numbers, y.numbers, look.or_else(main=title, xlab=counted, ylab="Density", type="l"))
    if look.flag("zero_line", True):
        draw_rules(current_axes("plot"), np.zeros(1), np.empty(0), look.but(col="gray", lwd=0.25, lty=1))


def plot_pair(x: Variable, y: Variable, look: Look) -> None:
    """A scatter plot; or boxes if x is a factor, and the shares of y's levels if that is one too."""
    from rstyle.graphics.frames import draw_date_axis

    x, y = _as_drawn(x), _as_drawn(y)
    across, up = x.numbers, y.numbers
    if len(across) != len(up):
        raise InputError(f"'x' and 'y' lengths differ: {len(across)} and {len(up)}")
    if isinstance(x.value, Factor) and isinstance(y.value, Factor):
        tables.draw_spines(x.value, y.value, look.or_else(xlab=x.label, ylab=y.label))
    elif isinstance(x.value, Factor):
        boxplots.grouped_boxes(y, [x], look)
    else:
        look = look.or_else(xlab=x.label, ylab=y.label)
        dates = x.value.timed
        draw_plot(across, up, look if dates is None else look.but(xaxt="n"))
        if dates is not None:
            draw_date_axis(current_axes("plot"), dates, look)


def _as_drawn(variable: Variable) -> Variable:
    """Text that does not spell numbers is drawn as a factor is."""
    if variable.value.type != "character":
        return variable
    try:
        return Variable(double(variable.numbers), variable.label)
    except InputError:
        return Variable(Factor(as_groups(variable.value)), variable.label)

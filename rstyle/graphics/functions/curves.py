"""Curves: of a function, of the columns of a matrix, and of a sample's quantiles."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rstyle.base.arguments import Argument, Dots
from rstyle.base.registry import Numbers, RFunction, r_function
from rstyle.base.statistics.summaries import quantiles
from rstyle.errors import InputError
from rstyle.formulas import evaluate
from rstyle.graphics.coordinates import ABSENT, label_for, table_variables
from rstyle.graphics.devices import look_of
from rstyle.graphics.functions.additions import draw_straight_line
from rstyle.graphics.panel_axes import current_axes
from rstyle.graphics.parameters import Look
from rstyle.numerics.tails import probability_points
from rstyle.syntax.nodes import names_in
from rstyle.syntax.parsing import parse_expression
from rstyle.values import List, RObject, Vector, as_numbers, as_value, as_vector, double, nan_as_na, recycle

_MOST_POINTS = 10_000_000
_FOR_EACH_COLUMN = ("type", "lty", "lwd", "pch", "col", "cex", "bg")
_COLUMN_MARKS = "1234567890abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"


def draw_plot(x: np.ndarray, y: np.ndarray, look: Look) -> None:
    """A whole plot of y against x."""
    from rstyle.graphics.frames import finish_plot, new_plot
    from rstyle.graphics.marks import draw_xy

    ax = new_plot(x, y, look)
    draw_xy(ax, x, y, look)
    finish_plot(ax, look)


@r_function("curve", invisible=True)
def curve(
    expr: Argument,
    from_: float | None = None,
    to: float | None = None,
    n: int = 101,
    add: bool = False,
    dots: Dots = Dots(),  # noqa: B008
    *,
    xname: str = "x",
) -> List:
    """Draw a function of x, or R code in x such as ``"dnorm(x, 2)"``, and give the ``x`` and ``y`` of its points."""
    from rstyle.graphics.marks import draw_xy

    look = look_of("curve", dots).or_else(type="l")
    ax = current_axes("curve") if add else None
    usual = np.array([0.0, 1.0])
    is_log = "x" in look.word("log") or (ax is not None and ax.get_xscale() == "log")
    if ax is not None:
        ends = np.log(ax.get_xlim()) if is_log else np.array(ax.get_xlim())
        usual = ends + np.diff(ends) * [1, -1] / 27 * (look.word("xaxs") == "r")
        usual = np.exp(usual) if is_log else usual
    usual = np.resize(look.numbers("xlim"), 2) if "xlim" in look.given else usual
    low, high = usual[0] if from_ is None else from_, usual[1] if to is None else to
    if not np.isfinite([low, high]).all() or (is_log and min(low, high) <= 0) or not 1 <= n <= _MOST_POINTS:
        raise InputError(
            f"curve() needs a finite from and to, positive on a log scale, and n from 1 to {_MOST_POINTS:,}"
        )
    x = (np.geomspace if is_log else np.linspace)(low, high, n)
    function, label = _function_of(expr, xname)
    y = as_numbers(function(double(x)))
    if len(y) != n:
        raise InputError("'expr' did not evaluate to an object of length 'n'")
    if ax is None:
        draw_plot(x, y, look.or_else(xlab=xname, ylab=label))
    else:
        draw_xy(ax, x, y, look)
    return List([double(x), double(y)], ["x", "y"])


def _function_of(expr: Argument, variable: str) -> tuple[Callable[[Vector], RObject], str]:
    """What gives the curve's heights, and its label."""
    code = expr.value
    if not isinstance(code, str):
        name = getattr(code, "__name__", "f")
        return RFunction(code), expr.source or f"{name if name.isidentifier() else 'f'}({variable})"
    tree = parse_expression(str(code))
    if tree.kind == "name" and tree.value != variable:
        tree = parse_expression(f"{code}({variable})")
    if variable not in names_in(tree):
        raise InputError(f"'expr' must be a function, or code that contains {variable!r}")
    return lambda x: evaluate(tree, List([x], [variable]), getattr(code, "variables", None)), tree.source


def _draw_columns(function: str, x: Argument, y: Argument, look: Look) -> None:
    from rstyle.graphics.frames import finish_plot, new_plot
    from rstyle.graphics.marks import draw_xy

    if x.value is None or y.value is None:
        x, y = ABSENT, y if x.value is None else x
    heights = [column.numbers for column in table_variables(as_vector(as_value(y.value)))]
    places = [column.numbers for column in table_variables(as_vector(as_value(x.value)))]
    if x is ABSENT and heights:
        places = [np.arange(1.0, len(heights[0]) + 1)]
    if len({len(column) for column in places + heights}) != 1 or not places or not heights:
        raise InputError("'x' and 'y' must have same number of rows, and at least one column")
    count = max(len(places), len(heights))
    if {len(places), len(heights)} - {1, count}:
        raise InputError("'x' and 'y' must have only 1 or the same number of columns")
    if look.flag("add", False):
        ax = current_axes(function)
    else:
        ax = new_plot(np.concatenate(places), np.concatenate(heights), look)
        finish_plot(ax, look.or_else(xlab="" if x is ABSENT else label_for(x, "x"), ylab=label_for(y, "y")))
    look = look.or_else(lty=np.arange(1, 6), col=np.arange(1, 7), pch=_COLUMN_MARKS)
    styles = {name: _one_by_one(name, look.vector(name)) for name in _FOR_EACH_COLUMN if name in look.given}
    styles = {name: recycle(value, count) for name, value in styles.items()}
    for j in range(count):
        own = look.but(**{name: value.pick(np.array([j])) for name, value in styles.items()})
        draw_xy(ax, places[j % len(places)], heights[j % len(heights)], own)


def _one_by_one(name: str, value: Vector) -> Vector:
    """One string of types or symbols stands for its characters."""
    is_spelt = name in ("type", "pch") and value.type == "character" and value.length == 1 and not value.is_na()[0]
    return as_vector(as_value(list(value.strings()[0] or " "))) if is_spelt else value


def _enter_matrix_plot(name: str, kind: str) -> None:
    def draw(x: Argument = ABSENT, y: Argument = ABSENT, type: Vector | None = None, dots: Dots = Dots()) -> None:  # noqa: B008
        """Draw each column of y against x, or against the same column of x, in a colour and style of its own."""
        look = look_of(name, dots, ["add"]).but(type=kind if type is None else type)
        _draw_columns(name, x, y, look.or_else(add=name != "matplot"))

    r_function(name, invisible=True)(draw)


for _name, _kind in (("matplot", "p"), ("matpoints", "p"), ("matlines", "l")):
    _enter_matrix_plot(_name, _kind)


def _normal_quantiles(shares: np.ndarray) -> np.ndarray:
    from scipy.special import ndtri

    return np.asarray(ndtri(shares))


@r_function("qqnorm", invisible=True)
def _qqnorm(y: Vector, dots: Dots, *, plot_it: bool = True, datax: bool = False) -> List:
    """Plot a sample against the quantiles of the normal distribution, and give both as ``x`` and ``y``."""
    values = as_numbers(y)
    count = int(np.count_nonzero(~np.isnan(values)))
    if not count:
        raise InputError("y is empty or has only NAs")
    theory = np.full(len(values), np.nan)
    theory[np.argsort(values, kind="stable")[:count]] = _normal_quantiles(probability_points(count))
    order = slice(None, None, -1 if datax else 1)
    if plot_it:
        look = look_of("qqnorm", dots).or_else(
            main="Normal Q-Q Plot", xlab="Theoretical Quantiles", ylab="Sample Quantiles"
        )
        look = look.but(xlab=look.given["ylab"], ylab=look.given["xlab"]) if datax else look
        draw_plot(*(theory, values)[order], look)  # type: ignore[call-arg]
    return List([double(nan_as_na(theory)), y][order], ["x", "y"])


@r_function("qqline", invisible=True)
def _qqline(
    y: Numbers,
    datax: bool = False,
    distribution: RFunction | None = None,
    probs: Numbers | None = None,
    qtype: int = 7,
    dots: Dots = Dots(),  # noqa: B008
) -> None:
    """Add the line through the quartiles to a Q-Q plot."""
    shares = np.array([0.25, 0.75]) if probs is None else probs
    if len(shares) != 2:
        raise InputError("qqline() needs two probs")
    theory = _normal_quantiles(shares) if distribution is None else as_numbers(distribution(double(shares)))
    across, up = (theory, quantiles(y, shares, True, qtype))[:: -1 if datax else 1]
    slope = (up[1] - up[0]) / (across[1] - across[0])
    draw_straight_line(current_axes("qqline"), up[0] - slope * across[0], slope, look_of("qqline", dots))


@r_function("qqplot", invisible=True)
def _qqplot(x: Argument, y: Argument, plot_it: bool = True, dots: Dots = Dots()) -> List:  # noqa: B008
    """Plot the quantiles of one sample against those of another, and give both as ``x`` and ``y``."""
    samples = [np.sort(values[~np.isnan(values)]) for values in (as_numbers(as_value(part.value)) for part in (x, y))]
    count = min(map(len, samples))
    if not count:
        raise InputError("qqplot() needs at least one number in each sample")
    across, up = (np.interp(np.linspace(0, len(part) - 1, count), np.arange(len(part)), part) for part in samples)
    if plot_it:
        draw_plot(across, up, look_of("qqplot", dots).or_else(xlab=label_for(x, "x"), ylab=label_for(y, "y")))
    return List([double(across), double(up)], ["x", "y"])

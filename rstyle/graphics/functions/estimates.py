"""Numbers that serve plots: ``density``, ``lowess``, ``pretty`` and ``ppoints``."""

from __future__ import annotations

import numpy as np

from rstyle.base.arguments import Argument
from rstyle.base.registry import Numbers, r_function
from rstyle.base.statistics.summaries import quantiles
from rstyle.errors import InputError, warn
from rstyle.formulas import Expression
from rstyle.graphics import smoothing, ticks
from rstyle.graphics.coordinates import ABSENT, label_for, xy_variables
from rstyle.numerics.tails import probability_points
from rstyle.rtext.numbers import as_character, format_number, format_numbers, zapsmall
from rstyle.runtime.arguments import match_option
from rstyle.values import (
    List,
    Vector,
    as_float,
    as_int,
    as_numbers,
    as_str,
    as_value,
    character,
    double,
    integer,
    logical,
    require_memory,
)
from rstyle.values.cells import Style
from rstyle.values.printing import printer

_SUMMARY_LABELS = ("Min.   ", "1st Qu.", "Median ", "Mean   ", "3rd Qu.", "Max.   ")


def round_numbers(values: np.ndarray) -> Vector:
    """What ``pretty`` gives is integer if it can be and holds no zero."""
    is_whole = (values == np.round(values)).all() and np.abs(values).max() < 2**31 and values.all()
    return integer(values) if is_whole else double(values)


@r_function("pretty", scalar=False)
def _pretty(
    x: Numbers, n: int = 5, min_n: int | None = None, shrink_sml: float = 0.75, high_u_bias: float = 1.5
) -> Vector:
    """About n + 1 equally spaced round numbers that cover x."""
    known = x[np.isfinite(x)]
    if not 0 < shrink_sml < np.inf or not 0 <= high_u_bias < np.inf:
        raise InputError("pretty() needs a positive shrink.sml, and a high.u.bias that is not negative")
    if not len(known):
        return double([])
    return round_numbers(ticks.pretty(float(known.min()), float(known.max()), n, min_n, shrink_sml, high_u_bias))


@r_function("ppoints")
def _ppoints(n: Vector, a: float | None = None) -> Vector:
    """The probabilities at which a Q-Q plot takes its quantiles."""
    count = n.length if n.length > 1 else as_int(n)
    require_memory(16 * count, f"{count:,} probability points")
    return double(probability_points(count, a))


@r_function("lowess")
def _lowess(x: Argument, y: Argument = ABSENT, f: float = 2 / 3, iter: int = 3, delta: float | None = None) -> List:
    """A robust smooth curve through the points, as a list of x, sorted, and y."""
    across, up = (variable.numbers for variable in xy_variables(x, y))
    if not len(across) or not (np.isfinite(across) & np.isfinite(up)).all():
        raise InputError("lowess() needs at least one point, and no missing or infinite value")
    delta = 0.01 * np.ptp(across) if delta is None else delta
    if not 0 < f < np.inf or iter < 0 or delta < 0:
        raise InputError("lowess() needs a positive f, and an iter and a delta that are not negative")
    order = np.argsort(across, kind="stable")
    smooth = smoothing.lowess(across[order], up[order], f, iter, delta)
    return List([double(across[order]), double(smooth)], ["x", "y"])


@r_function("bw.nrd0")
def _silverman(x: Numbers) -> float:
    return smoothing.bandwidth(x, "nrd0")


@r_function("density")
def _density(
    x: Argument,
    bw: Vector | None = None,
    adjust: float | None = None,
    kernel: str | None = None,
    weights: Numbers | None = None,
    *,
    n: int | None = None,
    from_: float | None = None,
    to: float | None = None,
    cut: float | None = None,
    na_rm: bool | None = None,
) -> Vector:
    """A kernel density estimate. ``bw`` is a number, "nrd0" or "nrd"."""
    values, name = as_numbers(as_value(x.value)), label_for(x, "x")
    known = ~np.isnan(values)
    if not known.all() and not na_rm:
        raise InputError("'x' contains missing values")
    is_finite = np.isfinite(values[known])
    finite, mass = values[known][is_finite], _density_weights(weights, known)[is_finite]
    if bw is None or bw.type == "character":
        width = smoothing.bandwidth(finite, match_option("nrd0" if bw is None else as_str(bw), ("nrd0", "nrd"), "bw"))
    else:
        width = as_float(bw)
    width *= 1 if adjust is None else adjust
    count, reach = 512 if n is None else n, width * (3 if cut is None else cut)
    low = finite.min(initial=np.inf) - reach if from_ is None else from_
    high = finite.max(initial=-np.inf) + reach if to is None else to
    if not 0 < width < np.inf or count < 1 or not -np.inf < low <= high < np.inf:
        raise InputError("density() needs a positive bw and n, and a finite from that is not above to")
    require_memory(200 * count, f"a density at {count:,} points")
    at = np.linspace(low, high, count)
    shape = match_option(kernel or "gaussian", smoothing.KERNELS, "kernel")
    rule = None if bw is None else as_str(bw) if bw.type == "character" else as_float(bw)
    given = {
        "bw": rule,
        "adjust": adjust,
        "kernel": kernel,
        "n": n,
        "from": from_,
        "to": to,
        "cut": cut,
        "na.rm": na_rm,
    }
    written = "".join(f", {key} = {_code(value)}" for key, value in given.items() if value is not None)
    parts = {
        "x": double(at),
        "y": double(smoothing.kernel_density(finite, mass, width, shape, at)),
        "bw": double([width]),
        "n": integer([known.sum()]),
        "old.coords": logical([False]),
        "call": Expression(f"density.default(x = {name}{written})"),
        "data.name": character([name]),
        "has.na": logical([False]),
    }
    return List(parts.values(), parts).with_attributes({"class": character(["density"])})


def _code(value: str | float) -> str:
    if isinstance(value, str):
        return f'"{value}"'
    return str(value).upper() if isinstance(value, bool) else as_character(value)


def _density_weights(weights: np.ndarray | None, known: np.ndarray) -> np.ndarray:
    if weights is None:
        return np.full(known.sum(), 1 / max(known.sum(), 1))
    if len(weights) != len(known) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("density() needs a finite weight that is not negative for each value of x")
    if np.isclose(weights.sum(), 1, rtol=1.5e-8, atol=0):
        return np.asarray(weights[known] / weights[known].sum())
    warn("sum(weights) != 1 -- will not get true density")
    return weights[known]


@printer("density")
def _density_lines(x: Vector, style: Style) -> list[str]:
    parts = List(x.data, x.names)
    width = format_number(as_float(parts.get("bw")), 4)
    columns = []
    for name in "xy":
        values = as_numbers(parts.get(name))
        summary = np.insert(quantiles(values, np.linspace(0, 1, 5)), 3, values.mean())
        cells = format_numbers(zapsmall(summary, 8), style.digits or 4)
        rows = [f" {label}:{cell}  " for label, cell in zip(_SUMMARY_LABELS, cells, strict=True)]
        columns.append([f"       {name}".ljust(len(rows[0])), *rows])
    return [
        "",
        "Call:",
        f"\t{parts.get('call')}",
        "",
        f"Data: {as_str(parts.get('data.name'))} ({as_int(parts.get('n'))} obs.);\tBandwidth 'bw' = {width}",
        "",
        *map("".join, zip(*columns, strict=True)),
    ]

"""Numbers as R rounds and writes them."""

import math
import sys

import numpy as np
from numpy.typing import ArrayLike

from rstyle.rtext.options import OPTIONS


def format_numbers(
    values: ArrayLike, digits: int | None = None, nsmall: int = 0, na: str = "NA", scipen: int | None = None
) -> list[str]:
    """R's ``format``: one notation and one width for all, with enough places to show each to ``digits`` figures.

    Integers and logicals are written as such. NaN is written as ``na``. Fixed notation is used unless it is more
    than ``scipen`` characters wider than scientific. Both that and ``digits`` are R's options unless given.
    """
    array = np.asarray(values)
    items = array.ravel().tolist()
    if array.dtype.kind in "biu":
        cells = [str(item).upper() for item in items]
        width = max(map(len, cells), default=0)
        return [cell.rjust(width) for cell in cells]
    finite = [item for item in items if math.isfinite(item)]
    digits = OPTIONS.digits if digits is None else max(digits, 1)
    width, style = _common_style(finite, digits, nsmall, OPTIONS.scipen if scipen is None else scipen)
    if len(finite) == len(items):
        # Adding zero turns -0.0 into 0.0.
        return list(map(f"%{width}{style}".__mod__, [item + 0.0 for item in items]))
    special = {"nan": na, "inf": "Inf", "-inf": "-Inf"}
    cells = [format(item + 0.0, style) if math.isfinite(item) else special[str(item)] for item in items]
    width = max(width, *map(len, cells))
    return [cell.rjust(width) for cell in cells]


def _common_style(values: list[float], digits: int, nsmall: int, scipen: int) -> tuple[int, str]:
    """The width and the format that all the values share."""
    if not values:
        return 0, ".0f"
    # Each value is written in scientific notation, as in "1.2500e+02". That shows how many figures it needs once its
    # trailing zeros are dropped, and its power of ten.
    scientific, cut = f"%.{digits - 1}e", 1 + _point_width(digits - 1)
    written = [scientific % abs(value) for value in set(values)]
    shapes = {(len(text[:cut].rstrip("0")), text[cut + 1 :]) for text in written}
    figures_and_powers = [(max(length - 1, 1), int(power)) for length, power in shapes]
    decimals = max(0, *(figures - power - 1 for figures, power in figures_and_powers))
    lowest, highest = min(values), max(values)
    whole_width = max(_whole_width(lowest, digits), _whole_width(highest, digits))
    mantissa_decimals = max(figures for figures, _ in figures_and_powers) - 1
    exponent_width = 1 + max(len(power) for _, power in shapes)
    scientific_width = (lowest < 0) + 1 + _point_width(mantissa_decimals) + exponent_width
    if whole_width + _point_width(decimals) > scientific_width + scipen:
        return scientific_width, f".{mantissa_decimals}e"
    decimals = max(decimals, nsmall)
    return whole_width + _point_width(decimals), f".{decimals}f"


def _point_width(decimals: int) -> int:
    """The characters that the decimal point and the places after it take."""
    return decimals + 1 if decimals > 0 else 0


def _whole_width(value: float, digits: int) -> int:
    """The characters before the point. Fixed notation never rounds away whole digits: 9996 stays 9996."""
    whole_digits = len(str(int(abs(value))))
    return len(f"{abs(value):.{max(digits - whole_digits, 0)}f}".partition(".")[0]) + (value < 0)


def format_number(value: float, digits: int | None = None, nsmall: int = 0) -> str:
    """R's ``format`` of a single number."""
    return format_numbers([value], digits, nsmall)[0].lstrip()


def as_character(value: float) -> str:
    """R's ``as.character`` of a double: up to 15 figures, and ``1e+05`` where that is shorter."""
    return format_number(float(value), 15)


def round_decimals(values: ArrayLike, digits: int = 0) -> np.ndarray:
    """R's ``round``: the nearer of the two candidates as doubles, and the even one on a tie; 0.15 gives 0.1."""
    x = np.asarray(values, dtype=float)
    if digits == 0:
        return np.asarray(np.rint(x))
    size = np.abs(x)
    with np.errstate(invalid="ignore", over="ignore", divide="ignore"):
        scale = np.float64(10.0) ** digits
        scaled = size * scale
        steps = np.floor(scaled)
        below, above = steps / scale, np.ceil(scaled) / scale
        down, up = size - below, above - size
        nearer = np.where((down < up) | ((down == up) & (steps % 2 == 0)), below, above)
        # With more places than a double has figures there is nothing to round.
        return np.where(scaled < 1e15, np.copysign(nearer, x), x)


def signif(values: ArrayLike, digits: int = 6) -> np.ndarray:
    """R's ``signif``."""
    x = np.asarray(values, dtype=float)
    with np.errstate(invalid="ignore", over="ignore", divide="ignore"):
        places = max(digits, 1) - 1 - np.floor(np.log10(np.abs(x)))
        scale = 10.0 ** np.abs(places)
        rounded = np.where(places >= 0, np.rint(x * scale) / scale, np.rint(x / scale) * scale)
    return np.where(np.isfinite(rounded), rounded, x)


def zapsmall(values: ArrayLike, digits: int = 7) -> np.ndarray:
    """R's ``zapsmall``: rounded so that what is tiny beside the largest becomes zero."""
    x = np.asarray(values, dtype=float)
    largest = float(np.abs(x[~np.isnan(x)]).max(initial=0.0))
    places = max(0.0, digits - math.log10(largest)) if largest > 0 else digits
    return round_decimals(x, math.floor(places + 0.5))


def format_pvalues(
    values: ArrayLike, digits: int = 5, eps: float = sys.float_info.epsilon, na: str = "NA"
) -> list[str]:
    """R's ``format.pval``: small and large values each in their own notation, and ``< eps`` below ``eps``."""
    p = np.atleast_1d(np.asarray(values, dtype=float))
    cells = np.full(len(p), na, dtype=object)
    negligible, shown = p < eps, p >= eps
    large = p >= (1e-4 if digits > 1 else 1e-3)
    for group in (shown & large, shown & ~large):
        cells[group] = format_numbers(p[group], digits)
    if negligible.any():
        # The bound is shortened until it is about as wide as the other values.
        figures, room = max(1, digits - 2), max(map(len, cells[shown]), default=0)
        if room and figures + 6 > room:
            figures = max(1, min(figures, room - 7))
        space = "" if figures == 1 and room <= 6 else " "
        cells[negligible] = f"<{space}{format_number(eps, figures)}"
    return list(cells)

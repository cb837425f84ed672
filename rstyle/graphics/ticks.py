"""Round numbers that cover a range, as R's ``pretty`` and its axes choose them."""

from __future__ import annotations

import math
import sys

import numpy as np

from rstyle.errors import InputError

_ROUNDING = 1e-10
_MOST_INTERVALS = 1_000_000


def _unit(low: float, high: float, count: int, least: int, shrink: float, bias: float) -> float:
    """1, 2 or 5 times a power of ten. The larger the bias, the sooner a larger unit is preferred."""
    five_bias = 0.5 + 1.5 * bias
    size = max(abs(low), abs(high))
    if high - low <= 3 * size * (1 + 1 / (1 + bias)) * max(count, 1) * sys.float_info.epsilon:
        cell = size or 1.0
        cell = shrink * (9 + cell / 10 if cell > 10 else cell) / max(least, 1)
    else:
        cell = high / max(count, 1) - low / max(count, 1) if math.isinf(high - low) else (high - low) / max(count, 1)
    cell = max(cell, sys.float_info.min)
    unit = base = 10.0 ** math.floor(math.log10(cell))
    for multiple, weight in ((2, bias), (5, five_bias), (10, bias)):
        if multiple * base - cell < weight * (cell - unit):
            unit = multiple * base
    return unit


def pretty(
    low: float, high: float, count: int = 5, least: int | None = None, shrink: float = 0.75, bias: float = 1.5
) -> np.ndarray:
    """Equally spaced round numbers from below `low` to above `high`, with about `count` and at least `least` steps."""
    least = count // 3 if least is None else least
    if not 0 <= least <= count <= _MOST_INTERVALS:
        raise InputError(f"the number of intervals must be from {max(least, 0)} to {_MOST_INTERVALS:,}, not {count}")
    unit = _unit(low, high, count, least, shrink, bias)
    first, last = math.floor(low / unit + 1e-7), math.ceil(high / unit - 1e-7)
    first -= first * unit > low + _ROUNDING * unit
    last += last * unit < high - _ROUNDING * unit
    lacking = max(least - (last - first), 0)
    # Steps that are lacking are shared between the two ends. An odd one goes below, unless the numbers are negative.
    below = lacking - lacking // 2 if first >= 0 else lacking // 2
    first, last = first - below, last + lacking - below
    values = np.linspace(min(first * unit, low), max(last * unit, high), last - first + 1)
    values[np.abs(values) < 1e-14 * unit] = 0
    return values


def axis_ticks(limits: tuple[float, float], is_log: bool = False, count: int = 5) -> np.ndarray:
    """Where an axis with these limits has its ticks."""
    low, high = sorted(map(float, limits))
    if is_log and high > 10 * low:
        first, last = math.ceil(math.log10(low)), math.floor(math.log10(high))
        multiples = [1, 2, 5] if last - first <= 2 else [1, 5] if last - first == 3 else [1]
        step = 1 if last - first < 2 * count else (last - first) // count
        ticks = np.outer(10.0 ** np.arange(first - step, last + 1, step), multiples).ravel()
        return ticks[(ticks >= low) & (ticks <= high)]
    slack = _ROUNDING * (high - low)
    unit = _unit(low, high, count, 1, 0.25, 0.8)
    return np.arange(math.ceil((low - slack) / unit), math.floor((high + slack) / unit) + 1) * unit

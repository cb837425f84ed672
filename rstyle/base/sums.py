"""Sums that round once, as R's nearly do in extended precision, which not every machine has."""

from __future__ import annotations

import math

import numpy as np

# Up to this length the standard library's exact sum is quicker than splitting an array.
_SHORT = 200
# Beyond this the shift that splits the values would overflow.
_LARGEST_BOUND = 2.0**1022


def _is_short(values: np.ndarray) -> bool:
    """Whether they suit ``math.fsum``, which raises where a sum overflows or is Inf - Inf."""
    return values.ndim == 1 and len(values) <= _SHORT and math.hypot(*values.tolist()) < 1e300


def _split(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Leading parts on a grid so coarse that they add up exactly down each column, and the small remainders."""
    with np.errstate(all="ignore"):
        bound = np.maximum(values.max(axis=0, initial=0), -values.min(axis=0, initial=0)) * (len(values) + 2)
        shift = np.ldexp(2.0, np.frexp(bound)[1])
        leading = values + shift
        leading -= shift
        if not (fits := bound < _LARGEST_BOUND).all():
            leading = np.where(fits, leading, 0)
        return leading, values - leading


def precise_sum(values: np.ndarray) -> np.ndarray:
    """The sum of a vector, or of each column."""
    if _is_short(values):
        return np.array(math.fsum(values.tolist()))
    leading, rest = _split(values)
    return np.asarray(leading.sum(axis=0) + rest.sum(axis=0))


def precise_cumsum(values: np.ndarray) -> np.ndarray:
    # A missing value spoils only the sums from there on.
    finite = np.isfinite(values)
    leading, rest = _split(np.where(finite, values, 0))
    return np.asarray(leading.cumsum() + np.where(finite, rest, values).cumsum())


def precise_mean(values: np.ndarray) -> float:
    """``x > mean(x)`` must not turn on rounding when x holds its own mean."""
    if not len(values):
        return np.nan
    if _is_short(values):
        numbers, count = values.tolist(), len(values)
        rough = math.fsum(numbers) / count
        return rough + math.fsum(numbers + [-rough] * count) / count
    leading, rest = (float(part.sum()) for part in _split(values))
    if not math.isfinite(rest):
        return float((values / len(values)).sum())
    # Python rounds a quotient of whole numbers only once.
    (top, bottom), (rest_top, rest_bottom) = leading.as_integer_ratio(), rest.as_integer_ratio()
    return (top * rest_bottom + rest_top * bottom) / (bottom * rest_bottom * len(values))


def _run_parts(values: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sums of the two parts that `_split` makes, for each run of finite values. No run may be empty."""
    starts = np.cumsum(sizes) - sizes
    bound = np.maximum.reduceat(np.abs(values), starts) * (sizes + 2)
    shift = np.where(np.isfinite(bound), np.ldexp(2.0, np.frexp(bound)[1]), np.nan).repeat(sizes)
    leading = values + shift
    leading -= shift
    return np.add.reduceat(leading, starts), np.add.reduceat(values - leading, starts)


def precise_run_sums(values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """`precise_sum` of each run of these sizes; NaN where the values are near overflow."""
    leading, rest = _run_parts(values, sizes)
    return np.asarray(leading + rest)


def precise_run_means(values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """`precise_mean` of each run of these sizes; NaN where the values are near overflow."""
    leading, rest = _run_parts(values, sizes)
    # A guess with only 21 bits has an exact product with the size, so that what it misses can be added back.
    fraction, exponent = np.frexp(leading / sizes)
    guess = np.ldexp(np.round(fraction * 2**21), exponent - 21)
    return np.asarray(guess + (leading - guess * sizes + rest) / sizes)


def precise_covariance(x: np.ndarray, y: np.ndarray) -> float:
    centred = x - precise_mean(x)
    other = centred if y is x else y - precise_mean(y)
    return float(precise_sum(centred * other)) / (len(x) - 1)

"""Summaries of a vector. A formula keeps training's, so ``x - mean(x)`` centres new rows as it did the old."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rstyle.base.arguments import Dots
from rstyle.base.cellwise import gap_in, is_whole, unframed
from rstyle.base.registry import Numbers, r_function
from rstyle.base.sums import precise_mean, precise_sum
from rstyle.base.vectors.sorting import sort_keys
from rstyle.errors import InputError, warn
from rstyle.values import (
    NA_REAL,
    Factor,
    Vector,
    as_numbers,
    concatenate,
    double,
    integer,
    logical,
    missing_values,
)
from rstyle.values.operators import LARGEST_INTEGER
from rstyle.values.strictness import IN_FORMULA

_QUANTILE_TYPES = (
    "inverted_cdf",
    "averaged_inverted_cdf",
    "closest_observation",
    "interpolated_inverted_cdf",
    "hazen",
    "weibull",
    "linear",
    "median_unbiased",
    "normal_unbiased",
)


def _summary(statistic: Callable[[np.ndarray], float | np.ndarray], values: np.ndarray, na_rm: bool) -> float:
    if (gaps := np.isnan(values)).any():
        if not na_rm:
            return gap_in(values[gaps])
        values = values[~gaps]
    return float(statistic(values))


def _in_kind_of(x: Vector, numbers: list[float] | np.ndarray) -> Vector:
    """Doubles, which are dates or durations if x is."""
    cells = np.array(numbers, np.float64)
    return Vector(cells if x.timed is None else x.timed.like(cells), "double")


def _pooled(dots: Dots, name: str) -> np.ndarray:
    if IN_FORMULA.get():
        dots.refuse_names(name)
    parts = [as_numbers(value) for value in dots.vectors()]
    return parts[0] if len(parts) == 1 else np.concatenate([np.empty(0), *parts])


@r_function("sum", reach="summary")
def _sum(dots: Dots, *, na_rm: bool = False) -> Vector:
    values = dots.vectors()
    if not is_whole(*values):
        return _in_kind_of(values[0], [_summary(precise_sum, _pooled(dots, "sum"), na_rm)])
    total = _summary(np.sum, _pooled(dots, "sum"), na_rm)
    return double([total]) if abs(total) > LARGEST_INTEGER else integer([total])


@r_function("prod", reach="summary")
def _prod(dots: Dots, *, na_rm: bool = False) -> Vector:
    return double([_summary(np.prod, _pooled(dots, "prod"), na_rm)])


def _extremes(dots: Dots, name: str, na_rm: bool, finite: bool = False) -> Vector:
    """The least, the greatest or both, as `name` is min, max or range."""
    if IN_FORMULA.get():
        dots.refuse_names(name)
    ends = ["min", "max"] if name == "range" else [name]
    values = dots.vectors()
    for value in values:
        if isinstance(value, Factor) and not value.ordered:
            as_numbers(value)
    parts = [_spread_out(value) for value in values]
    x = parts[0].with_names(None) if len(parts) == 1 else concatenate(parts)
    x = integer(x.numbers()) if x.type in ("logical", "NULL") else x
    keys = as_numbers(x) if IN_FORMULA.get() else sort_keys(x)
    if (gaps := ~np.isfinite(keys) if finite else np.isnan(keys)).any():
        if not (na_rm or finite):
            missing = x.pick(np.full(len(ends), -1), any_missing=True)
            return _in_kind_of(x, [gap_in(keys[gaps])] * len(ends)) if x.type == "double" else missing
        x, keys = x.pick(np.flatnonzero(~gaps)), keys[~gaps]
    if len(keys):
        return x.pick(np.array([keys.argmin() if end == "min" else keys.argmax() for end in ends]))
    if IN_FORMULA.get():
        return missing_values("double", len(ends))
    for end in ends:
        warn(f"no non-missing arguments to {end}; returning {'Inf' if end == 'min' else '-Inf'}")
    return double([np.inf if end == "min" else -np.inf for end in ends])


def _spread_out(x: Vector) -> Vector:
    """The cells of a data frame or of a list's items, in one vector."""
    if x.type != "list":
        return x
    if any(not isinstance(item, Vector) or not item.is_number for item in x.data):
        as_numbers(unframed(x))
    return concatenate(list(x.data))


@r_function("min", reach="summary")
def _min(dots: Dots, *, na_rm: bool = False) -> Vector:
    return _extremes(dots, "min", na_rm)


@r_function("max", reach="summary")
def _max(dots: Dots, *, na_rm: bool = False) -> Vector:
    return _extremes(dots, "max", na_rm)


@r_function("range", reach="summary")
def _range(dots: Dots, *, na_rm: bool = False, finite: bool = False) -> Vector:
    return _extremes(dots, "range", na_rm, finite)


@r_function("mean", reach="summary")
def mean(x: Vector, trim: float = 0, na_rm: bool = False) -> Vector:
    def trimmed(values: np.ndarray) -> float:
        cut = min(int(len(values) * min(trim, 0.5)), (len(values) - 1) // 2)
        return precise_mean(np.sort(values)[cut : len(values) - cut])

    if not x.is_number and not IN_FORMULA.get():
        warn("argument is not numeric or logical: returning NA")
        return missing_values("double")
    return _in_kind_of(x, [_summary(trimmed if trim > 0 else precise_mean, as_numbers(x), na_rm)])


@r_function("weighted.mean", reach="summary")
def _weighted_mean(x: Numbers, w: Numbers | None = None, na_rm: bool = False) -> Vector:
    w = np.ones(len(x)) if w is None else w
    if len(x) != len(w):
        raise InputError(f"x has {len(x)} values, but w has {len(w)}")
    kept = (w != 0) & ~(np.isnan(x) & na_rm)
    x, w = x[kept], w[kept]
    return double([np.divide(_summary(precise_sum, x * w, False), precise_sum(w))])


def _middle(values: np.ndarray, na_rm: bool) -> float:
    gaps = np.isnan(values)
    known = values[~gaps] if gaps.any() else values
    return float(np.median(known)) if len(known) and (na_rm or len(known) == len(values)) else NA_REAL


@r_function("median", reach="summary")
def _median(x: Vector, na_rm: bool = False) -> Vector:
    values = as_numbers(x)
    middle = _middle(values, na_rm)
    is_element = is_whole(x) and (np.isnan(middle) or np.count_nonzero(~np.isnan(values)) % 2)
    if is_element and x.type == "logical":
        return logical([middle == 1], np.isnan([middle]))
    return integer([middle]) if is_element else _in_kind_of(x, [middle])


@r_function("mad", reach="summary")
def _mad(x: Numbers, center: float | None = None, constant: float = 1.4826, na_rm: bool = False) -> Vector:
    return double([constant * _middle(np.abs(x - (_middle(x, na_rm) if center is None else center)), na_rm)])


def quantiles(x: np.ndarray, probs: np.ndarray, na_rm: bool = False, type: int = 7) -> np.ndarray:
    """R's ``quantile``, on arrays."""
    known = np.sort(x[~np.isnan(x)])
    if len(known) < len(x) and not na_rm:
        raise InputError("quantile() is given missing values; add na.rm = TRUE")
    if not ((probs > -1e-13) & (probs < 1 + 1e-13)).all() or not 1 <= type <= len(_QUANTILE_TYPES):
        raise InputError("quantile() needs probs between 0 and 1, and a type from 1 to 9")
    if not len(known):
        return np.full(len(probs), NA_REAL)
    if type != 7:
        return np.quantile(known, probs.clip(0, 1), method=_QUANTILE_TYPES[type - 1])  # type: ignore[call-overload]
    # Written out to round as R's does: values that tie with a quantile must fall on the same side of a cut.
    place = 1 + (len(known) - 1) * probs.clip(0, 1)
    low, high = known[np.floor(place).astype(int) - 1], known[np.ceil(place).astype(int) - 1]
    share = place - np.floor(place)
    return np.where(low == high, low, (1 - share) * low + share * high)


@r_function("quantile", reach="summary")
def _quantile(
    x: Vector, probs: Numbers | None = None, na_rm: bool = False, names: bool = True, type: int = 7
) -> Vector:
    probs = np.linspace(0, 1, 5) if probs is None else probs
    result = _in_kind_of(x, quantiles(as_numbers(x), probs, na_rm, type))
    if not names or not len(probs):
        return result
    percents = (np.format_float_positional(100 * share, 7, fractional=False, trim="-") for share in probs.clip(0, 1))
    return result.with_names(f"{percent}%" for percent in percents)


@r_function("IQR", reach="summary")
def _iqr(x: Numbers, na_rm: bool = False, type: int = 7) -> Vector:
    return double(np.diff(quantiles(x, np.array([0.25, 0.75]), na_rm, type)))


@r_function("fivenum", reach="summary")
def _fivenum(x: Vector, na_rm: bool = True) -> Vector:
    """Tukey's hinges are the medians of the two halves, each of which includes the middle value."""
    values = as_numbers(x)
    count = np.count_nonzero(~np.isnan(values))
    if not count or (count < len(values) and not na_rm):
        return missing_values("logical", 5)
    order = np.argsort(values, kind="stable")
    hinge = ((count + 1) // 2 - 1) / 2
    depths = np.array([0, hinge, (count - 1) / 2, count - 1 - hinge, count - 1])
    low, high = order[np.floor(depths).astype(int)], order[np.ceil(depths).astype(int)]
    return double((values[low] + values[high]) / 2, None if x.names is None else x.names.take(low))

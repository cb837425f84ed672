"""Cutting numbers into intervals."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

import numpy as np

from rstyle.base.arguments import Learn
from rstyle.base.cellwise import atomic
from rstyle.base.factors.making import level_labels
from rstyle.base.learnt import Breaks
from rstyle.base.registry import Numbers, r_function
from rstyle.errors import InputError
from rstyle.values import LABEL_BYTES, Factor, Vector, as_numbers, integer, relabelled, require_memory
from rstyle.values.dates import Dates
from rstyle.values.operators import numbers_beside

_MOST_DIGITS = 12


@r_function("cut", reach="row")
def _cut(
    learn: Learn,
    x: Vector,
    breaks: Vector,
    labels: Vector | None = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> Vector:
    if isinstance(x.timed, Dates):
        raise InputError("cut() does not take dates; use format(day, '%Y-%m') or quarters(day), or as.numeric(day)")
    values = as_numbers(atomic(x))
    if breaks.length == 1:
        edges = learn(lambda: Breaks(_even_edges(values, as_numbers(breaks)[0]))).edges
    else:
        edges = np.sort(numbers_beside(breaks, x)[~breaks.is_na()])
    if len(edges) < 2 or (edges[1:] == edges[:-1]).any():
        raise InputError("'breaks' are not unique: cut() needs two or more different ones; try unique(...)")
    codes = np.searchsorted(edges, values, side="left" if right else "right") - 1
    if include_lowest:
        codes[values == edges[0 if right else -1]] = 0 if right else len(edges) - 2
    codes[codes == len(edges) - 1] = -1
    if labels is not None and labels.type == "logical" and labels.data.tolist() == [0]:
        return integer(np.where(codes < 0, np.nan, codes + 1))
    if labels is None:
        names = _interval_names(edges, right, include_lowest, dig_lab)
    else:
        names = level_labels(labels, len(edges) - 1)
    return Factor(replace(relabelled(codes, names), kind="ordered" if ordered_result else "factor"))


def _even_edges(x: np.ndarray, count: float) -> np.ndarray:
    """Equal intervals over the range, with the ends moved out by a thousandth of it."""
    known = x[~np.isnan(x)]
    if not 2 <= count < np.inf or not len(known) or not np.isfinite(known).all():
        raise InputError("cut() needs at least 2 intervals, and finite values to divide among them")
    require_memory(count * LABEL_BYTES, f"a factor of {count:.3g} levels")
    low, high = known.min(), known.max()
    margin = (high - low or abs(low) or 1) / 1000
    if low == high:
        return np.linspace(low - margin, high + margin, int(count) + 1)
    edges = np.linspace(low, high, int(count) + 1)
    edges[[0, -1]] = low - margin, high + margin
    return edges


def _interval_names(edges: np.ndarray, right: bool, include_lowest: bool, least_digits: int) -> list[str]:
    """Names such as (0,2.5], with as many digits as it takes to tell the edges apart."""
    least_digits = min(max(least_digits, 1), 50)
    # R pads Inf to the width of -Inf where both occur.
    infinite = {np.inf: " Inf" if edges[0] == -np.inf else "Inf", -np.inf: "-Inf"}
    for digits in range(least_digits, max(least_digits, _MOST_DIGITS) + 1):
        ends = [infinite.get(edge) or f"{edge + 0:.{digits}g}" for edge in edges.tolist()]
        if len(set(ends)) == len(ends):
            break
    else:
        return [f"Range_{number}" for number in range(1, len(edges))]
    names = [f"({low},{high}]" if right else f"[{low},{high})" for low, high in pairwise(ends)]
    if include_lowest:
        closed = 0 if right else -1
        names[closed] = f"[{names[closed][1:-1]}]"
    return names


@r_function("findInterval", reach="row")
def _find_interval(
    x: Numbers, vec: Numbers, rightmost_closed: bool = False, all_inside: bool = False, left_open: bool = False
) -> Vector:
    if not (vec[1:] >= vec[:-1]).all():
        raise InputError("the edges of findInterval() must be in increasing order")
    places = np.searchsorted(vec, x, side="left" if left_open else "right")
    if rightmost_closed and len(vec):
        places[x == vec[0 if left_open else -1]] = 1 if left_open else len(vec) - 1
    return integer(np.where(np.isnan(x), np.nan, places.clip(1, len(vec) - 1) if all_inside else places))

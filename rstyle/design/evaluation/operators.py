"""R's arithmetic, comparison and logic, with NA as a third truth value."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from rstyle.design.evaluation.coercion import (
    as_matrix,
    cells,
    coded,
    common_length,
    conformable,
    days,
    is_wide,
    number,
    numbers,
    numbers_beside,
    shaped_like,
    vector,
)
from rstyle.errors import InputError, listing
from rstyle.rtext.collation import sort_levels
from rstyle.values.coded import Coded, level_positions
from rstyle.values.columns import Matrix, Value, logical, missing_rows
from rstyle.values.dates import Dates, Durations, in_common_unit
from rstyle.values.memory import require_memory


def _power(base: np.ndarray, exponent: np.ndarray) -> np.ndarray:
    # numpy squares by multiplying only when the exponent is a scalar.
    return np.asarray(base ** exponent.item() if exponent.size == 1 else base**exponent)


_ARITHMETIC: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": _power,
    "%%": np.mod,
    "%/%": np.floor_divide,
}
_COMPARISONS = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    ">": np.greater,
    "<=": np.less_equal,
    ">=": np.greater_equal,
}


def unary(operator: str, value: Any) -> Value:
    if operator == "!" and is_wide(value):
        return binary("==", value, np.zeros(1))
    if operator == "!":
        values = numbers(value)
        return logical(values == 0, np.isnan(values))
    if operator == "~":
        raise InputError("a formula cannot stand inside an expression")
    return shaped_like(-cells(value) if operator == "-" else cells(value), value)


def binary(operator: str, left: Any, right: Any) -> Value:
    left, right = in_common_unit([left, right])
    if operator in _ARITHMETIC:
        result = shaped_like(_ARITHMETIC[operator](*conformable(cells(left), cells(right))), left, right)
        dates = [side for side in (left, right) if isinstance(side, Dates)]
        if len(dates) == 2 and operator == "-":
            return Durations.of(np.asarray(result), unit=dates[0].unit)
        is_shifted = len(dates) == 1 and (operator == "+" or (operator == "-" and dates[0] is left))
        return dates[0].like(result) if is_shifted and isinstance(result, np.ndarray) else result
    if operator in _COMPARISONS and (is_wide(left) or is_wide(right)):
        first, second = conformable(cells(left), cells(right))
        truth = np.where(np.isnan(first) | np.isnan(second), np.nan, _COMPARISONS[operator](first, second))
        return shaped_like(truth, left, right)
    if operator in _COMPARISONS:
        return _compare(operator, vector(left), vector(right))
    match operator:
        case "&" | "|":
            return _connect(operator, numbers(left), numbers(right))
        case "&&" | "||":
            if len(vector(left)) != 1 or len(vector(right)) != 1:
                raise InputError(f"{operator} takes single values; for vectors, use {operator[0]}")
            return _connect(operator[0], numbers(left), numbers(right))
        case "%in%":
            return logical(matches(left, right) >= 0)
        case ":":
            return sequence(number(left), number(right))
        case "%*%":
            return _matrix_product(as_matrix(left), as_matrix(right))
    raise InputError(f"the operator {operator} is not available in a formula")


def _is_labelled(value: np.ndarray | Coded) -> bool:
    return isinstance(value, Coded) and value.kind != "logical"


def _compare(operator: str, left: np.ndarray | Coded, right: np.ndarray | Coded) -> Coded:
    common_length(len(left), len(right))
    left, right = _text_as_dates(left, right), _text_as_dates(right, left)
    if _is_labelled(left) or _is_labelled(right):
        first, second = _ranks(operator, left, right)
    else:
        first, second = numbers_beside(left, right), numbers_beside(right, left)
    return logical(_COMPARISONS[operator](first, second), np.isnan(first) | np.isnan(second))


def _text_as_dates(side: np.ndarray | Coded, other: np.ndarray | Coded) -> np.ndarray | Coded:
    """Text such as '2020-03-01' that is compared with dates is read as a date."""
    if isinstance(other, Dates) and isinstance(side, Coded) and _is_labelled(side):
        return days(side, "ISO8601", other.zone).in_unit(other.unit)
    return side


def _ranks(operator: str, left: np.ndarray | Coded, right: np.ndarray | Coded) -> list[np.ndarray]:
    """Both sides as positions in one list of labels, which is in order if the operator needs that."""
    sides = [coded(left), coded(right)]
    order = tuple(dict.fromkeys(sides[0].levels + sides[1].levels))
    if operator not in ("==", "!="):
        if ordered := [side for side in sides if side.kind == "ordered"]:
            order = ordered[0].levels
            if strays := [label for side in sides for label in side.outside(order)]:
                raise InputError(f"{listing(strays)} is not among the ordered levels {listing(order)}")
        elif any(isinstance(side, Coded) and side.is_factor for side in (left, right)):
            raise InputError(f"{operator} is not meaningful for an unordered factor; use ordered() or %in%")
        elif not (_is_labelled(left) and _is_labelled(right)):
            raise InputError(f"{operator} would compare numbers as text; convert with as.numeric()")
        else:
            order = tuple(sort_levels(order))
    return [side.spread(level_positions(side.levels, order), np.nan) for side in sides]


def _connect(operator: str, left: np.ndarray, right: np.ndarray) -> Coded:
    common_length(len(left), len(right))
    unknown = np.isnan(left) | np.isnan(right)
    if operator == "&":
        false = (left == 0) | (right == 0)
        return logical(~false, unknown & ~false)
    true = (np.abs(left) > 0) | (np.abs(right) > 0)
    return logical(true, unknown & ~true)


def matches(x: Any, table: Any) -> np.ndarray:
    """R's ``match``, from 0 and with -1 for no match. NA matches NA."""
    x, table = vector(x), np.empty(0) if table is None else vector(table)
    table = _text_as_dates(table, x)
    if _is_labelled(x) or _is_labelled(table):
        labels = coded(x)
        wanted = labels.codes.astype(float)
        known = coded(table).with_levels(labels.levels).codes.astype(float)
        known[(known < 0) & ~missing_rows(table)] = -2
    else:
        wanted, known = numbers(x), numbers_beside(table, x)
    distinct, first = np.unique(known, return_index=True)
    if not len(distinct):
        return np.full(len(wanted), -1)
    places = np.searchsorted(distinct, wanted).clip(max=len(distinct) - 1)
    found = (distinct[places] == wanted) | (np.isnan(distinct[places]) & np.isnan(wanted))
    return np.where(found, first[places], -1)


def sequence(start: float, stop: float, step: float | None = None) -> np.ndarray:
    """From `start` towards `stop`, allowing for rounding in the last step as R does."""
    step = (1.0 if stop >= start else -1.0) if step is None else step
    steps = (stop - start) / step if step else (0.0 if stop == start else np.nan)
    if not 0 <= steps < np.inf:
        raise InputError(f"no sequence goes from {start:g} to {stop:g} by {step:g}")
    require_memory(24 * steps, f"a sequence of {steps:.3g} numbers")
    values = start + step * np.arange(int(steps + 1e-10) + 1)
    return np.minimum(values, stop) if step > 0 else np.maximum(values, stop)


def _matrix_product(left: Matrix, right: Matrix) -> Matrix:
    if left.width != len(right):
        raise InputError(f"non-conformable arguments: {left.width} columns against {len(right)} rows")
    require_memory(8 * len(left) * right.width, f"a matrix of {len(left):,} by {right.width:,}")
    return Matrix(left.values @ right.values, right.names)

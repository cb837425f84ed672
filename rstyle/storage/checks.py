"""Numbers between JSON and arrays, and the checks that the parts of a file fit together."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from rstyle.errors import InputError
from rstyle.storage.design_schema import Number
from rstyle.values import NA_REAL

_NOT_FINITE = {"NA": NA_REAL, "NaN": math.nan, "Inf": math.inf, "-Inf": -math.inf}
# R's NA is the NaN that has this in its lower half.
_NA_PAYLOAD = 1954


def require(condition: object, fault: str) -> None:
    if not condition:
        raise InputError(fault)


def written(number: float) -> Number:
    if math.isfinite(number):
        return float(number)
    if math.isinf(number):
        return "Inf" if number > 0 else "-Inf"
    return "NA" if np.float64(number).view(np.uint64) & 0xFFFFFFFF == _NA_PAYLOAD else "NaN"


def all_written(numbers: np.ndarray) -> list[Number]:
    return [written(number) for number in numbers.tolist()]


def number(item: float | str) -> float:
    if not isinstance(item, str):
        return item
    require(item in _NOT_FINITE, f"{item[:20]!r} is not a number")
    return _NOT_FINITE[item]


def numbers(items: Sequence[Number], count: int, what: str) -> np.ndarray:
    """A vector whose numbers need not be finite."""
    require(len(items) == count, f"{what} should have {count} numbers, not {len(items)}")
    return np.array([number(item) for item in items], np.float64)


def finite_array(items: Sequence[object], shape: tuple[int, ...], what: str) -> np.ndarray:
    fault = f"{what} should be {' by '.join(map(str, shape))} finite numbers"
    try:
        array = np.array(items, np.float64)
    except ValueError:
        raise InputError(fault) from None
    # An empty list stands for an array with no rows, whatever its other lengths.
    require(array.shape == shape or (len(items) == shape[0] == 0), fault)
    require(np.isfinite(array).all(), fault)
    return array.reshape(shape)


def places(positions: Sequence[int], count: int, what: str) -> np.ndarray:
    """Places from 0, for distinct positions from 1."""
    is_valid = len(set(positions)) == len(positions) and max(positions, default=0) <= count
    require(is_valid, f"{what} should be distinct positions from 1 to {count}")
    return np.array(positions, np.intp) - 1


def distinct(labels: Sequence[str], what: str) -> tuple[str, ...]:
    require(len(set(labels)) == len(labels), f"{what} has a level twice")
    return tuple(labels)

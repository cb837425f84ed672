"""The calls that loops make at every step, answered without matching arguments or making a vector.

Each takes the unnamed arguments, and gives what R's function would, or None to leave the call to that function.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from rstyle.base.sums import precise_mean
from rstyle.values import Double, Integer, List, Matrix, RObject, Vector
from rstyle.values.growing import appended
from rstyle.values.scalars import Text

Shortcut: TypeAlias = Callable[[tuple[object, ...]], RObject]

_DOUBLES = frozenset({Double, float, int})
# Up to this length Python's own functions are quicker than numpy's.
_SHORT = 50
# For each type of vector, its cells' dtype and the scalars that can join it as they are.
_STORED: dict[str, tuple[type, set[type]]] = {
    "double": (np.float64, {*_DOUBLES, Integer}),
    "integer": (np.int64, {Integer}),
    "character": (object, {str, Text}),
}


def _few_doubles(args: tuple[object, ...]) -> list[float] | None:
    """The numbers of one short double vector or of several single ones, if they are finite and of modest size."""
    if len(args) == 1 and type(x := args[0]) is Vector:
        if x.type != "double" or type(x.cells) is not np.ndarray or len(x.cells) > _SHORT or x.attributes:
            return None
        numbers: list[float] = x.cells.tolist()
    elif _DOUBLES.issuperset(map(type, args)):
        numbers = list(map(float, args))  # type: ignore[arg-type]
    else:
        return None
    return numbers if numbers and math.hypot(*numbers) < 1e300 else None


def _summary(statistic: Callable[[list[float]], float]) -> Shortcut:
    return lambda args: None if (numbers := _few_doubles(args)) is None else Double(statistic(numbers))


def _mean(args: tuple[object, ...]) -> RObject:
    numbers = _few_doubles(args) if len(args) == 1 else None
    return None if numbers is None else Double(precise_mean(np.array(numbers, np.float64)))


def _of_one_double(function: Callable[[float], float], least: float = -1e300, most: float = 1e300) -> Shortcut:
    """Between these limits the function neither warns nor overflows."""

    def shortcut(args: tuple[object, ...]) -> RObject:
        if len(args) != 1 or type(args[0]) not in _DOUBLES:
            return None
        number = float(args[0])  # type: ignore[arg-type]
        return Double(function(number)) if least <= number <= most else None

    return shortcut


def _length(args: tuple[object, ...]) -> RObject:
    is_plain = len(args) == 1 and type(x := args[0]) in (Vector, List, Matrix) and not x.attributes  # type: ignore[attr-defined]
    return Integer(x.length) if is_plain else None  # type: ignore[attr-defined]


def _append(args: tuple[object, ...]) -> RObject:
    """``x <- c(x, v)``, in a time that does not depend on the length of x."""
    if len(args) != 2 or type(x := args[0]) is not Vector or x.names is not None or x.type not in _STORED:
        return None
    (dtype, kinds), cells, new = _STORED[x.type], x.storage, args[1]
    if type(new) not in kinds or type(cells) is not np.ndarray or cells.dtype != dtype or not len(cells):
        return None
    if isinstance(new, str):
        return Vector(appended(cells, str(new)), x.type)
    return None if math.isnan(new) else Vector(appended(cells, new), x.type)  # type: ignore[arg-type]


SHORTCUTS: dict[str, Shortcut] = {
    "c": _append,
    "length": _length,
    "max": _summary(max),
    "min": _summary(min),
    "sum": _summary(math.fsum),
    "mean": _mean,
    "abs": _of_one_double(abs),
    "sqrt": _of_one_double(math.sqrt, least=0),
    "exp": _of_one_double(np.exp, -700, 700),
    "log": _of_one_double(np.log, least=1e-300),
    "floor": _of_one_double(np.floor),
}

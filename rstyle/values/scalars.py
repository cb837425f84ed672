"""One unnamed value that is not missing, as Python code receives it.

To R these are vectors of length one. As Python's own numbers and strings they work wherever those do, and they make a
loop of single steps several times quicker than short arrays would.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from math import isfinite, isnan

import numpy as np
from numpy.typing import DTypeLike

from rstyle.values.protocols import Comparable, Operators, forward, reflected

_LARGEST_INTEGER = 2**31 - 1
_Method = Callable[[object, object], object]


class Logical(Operators):
    """`TRUE` or `FALSE`. It is no ``bool``, since ``~True`` is -2, and no ``int``, which numpy would index with."""

    __slots__ = ("truth",)

    def __init__(self, truth: bool) -> None:
        self.truth = truth

    def __bool__(self) -> bool:
        return self.truth

    def __int__(self) -> int:
        return int(self.truth)

    def __float__(self) -> float:
        return float(self.truth)

    def __hash__(self) -> int:
        return hash(self.truth)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.truth, dtype)

    def __invert__(self) -> Logical:  # type: ignore[override]
        return FALSE if self.truth else TRUE

    def __reduce__(self) -> str:
        return repr(self)

    def __repr__(self) -> str:
        return "TRUE" if self.truth else "FALSE"


TRUE, FALSE = Logical(True), Logical(False)


def _arithmetic(symbol: str, operation: Callable[[float, float], object], is_reflected: bool) -> _Method:
    """The operator, in plain floats where both sides are numbers and the answer is one; otherwise as on vectors."""
    general = (reflected if is_reflected else forward)(symbol)
    keeps_integers = symbol not in ("/", "^")

    def method(self: float, other: float) -> object:
        kind = type(other)
        if kind in _NUMBERS:
            try:
                result = operation(float(other), float(self)) if is_reflected else operation(float(self), float(other))
            except ArithmeticError:
                return general(self, other)
            if type(result) is float and isfinite(result):
                if kind is not Integer or type(self) is not Integer or not keeps_integers:
                    return Double(result)
                if abs(result) <= _LARGEST_INTEGER:
                    return Integer(result)
        return general(self, other)

    return method  # type: ignore[return-value]


def _comparison(symbol: str, operation: Callable[[float, float], bool]) -> _Method:
    general = forward(symbol)

    def method(self: float, other: float) -> object:
        if type(other) in _NUMBERS and not isnan(other):
            return TRUE if operation(float(self), float(other)) else FALSE
        return general(self, other)

    return method  # type: ignore[return-value]


def _both_ways(symbol: str, operation: Callable[[float, float], object]) -> tuple[_Method, _Method]:
    return _arithmetic(symbol, operation, False), _arithmetic(symbol, operation, True)


class _Number(Operators):
    __slots__ = ()

    __add__, __radd__ = _both_ways("+", operator.add)
    __sub__, __rsub__ = _both_ways("-", operator.sub)
    __mul__, __rmul__ = _both_ways("*", operator.mul)
    __truediv__, __rtruediv__ = _both_ways("/", operator.truediv)
    __pow__, __rpow__ = _both_ways("^", operator.pow)
    __mod__, __rmod__ = _both_ways("%%", operator.mod)
    __floordiv__, __rfloordiv__ = _both_ways("%/%", operator.floordiv)
    __eq__, __ne__ = _comparison("==", operator.eq), _comparison("!=", operator.ne)  # type: ignore[assignment]
    __lt__, __le__ = _comparison("<", operator.lt), _comparison("<=", operator.le)
    __gt__, __ge__ = _comparison(">", operator.gt), _comparison(">=", operator.ge)


class Double(_Number, float):  # type: ignore[misc]
    """A float with R's operators: dividing by zero gives Inf, and it is recycled beside a vector."""

    __slots__ = ()
    __hash__ = float.__hash__

    def __neg__(self) -> Double:  # type: ignore[override]
        return Double(-float(self))

    def __abs__(self) -> Double:  # type: ignore[override]
        return Double(abs(float(self)))

    def __index__(self) -> int:
        """R counts with doubles, so ``range(r.nrow(d) - 1)`` must work."""
        if not self.is_integer():
            raise TypeError(f"{self} is not a whole number")
        return int(self)


class Integer(_Number, int):  # type: ignore[misc]
    """An int with R's operators. Beside a plain Python int, which is R's double, it gives a `Double`."""

    __slots__ = ()
    __hash__ = int.__hash__

    def __neg__(self) -> Integer:  # type: ignore[override]
        return Integer(-int(self))

    def __xor__(self, other: int) -> int:
        raise TypeError("in Python ^ is an exclusive or; for a power write **")

    __rxor__ = __xor__


class Text(Comparable, str):  # type: ignore[misc]
    """A string that is compared as R compares text."""

    __slots__ = ()
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> object:  # type: ignore[override]
        if type(other) is str or type(other) is Text:
            return TRUE if str.__eq__(self, other) else FALSE
        return super().__eq__(other)


class Position(Operators):
    """One position, counted from 1, as ``which_min`` gives it.

    It has no ``__index__``, so Python's brackets and ``.iloc`` refuse it instead of being one off. rstyle's own
    functions, paths and summaries take it, and ``k - 1`` is an ordinary int for Python's brackets.
    """

    __slots__ = ("number",)

    def __init__(self, number: int) -> None:
        self.number = number

    def __float__(self) -> float:
        return float(self.number)

    def __bool__(self) -> bool:
        return True

    def __hash__(self) -> int:
        return hash(self.number)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray:
        refuse_integer_dtype(dtype)
        return np.array(float(self.number), dtype)

    def __format__(self, spec: str) -> str:
        return format(self.number, spec)

    def __repr__(self) -> str:
        return str(self.number)


def refuse_integer_dtype(dtype: DTypeLike | None) -> None:
    if dtype is not None and np.dtype(dtype).kind in "iu":
        raise TypeError(
            "these are R's positions, which count from 1, and Python counts from 0; "
            "use rows(x, i) or x.r[i], or subtract 1"
        )


_NUMBERS = frozenset({float, int, Double, Integer, np.float64})

"""The names of predicted classes."""

import math
from collections.abc import Sequence
from numbers import Real

import numpy as np

_LOGICALS = {"FALSE": 0.0, "TRUE": 1.0}
_NAMED_PRECISION = 1e-14  # R names a number by its first 15 digits


class NumberLabel(str):
    """The name of a class that was given as a number or a logical value.

    R predicts such a class as text, and in R ``"1" == 1`` is true. This text is equal to its number too, in any slice
    or array of objects. Otherwise ``np.mean(predicted == y)`` would be 0 for every fit.
    """

    __slots__ = ()
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Real | np.bool_):
            return math.isclose(_number(str(self)), float(other), rel_tol=_NAMED_PRECISION)
        return str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        equal = self.__eq__(other)
        return equal if equal is NotImplemented else not equal


def _number(name: str) -> float:
    return _LOGICALS[name] if name in _LOGICALS else float(name)


def class_labels(names: Sequence[str]) -> list[str]:
    """The names to predict. If all of them stand for numbers, each compares equal to its number."""
    try:
        for name in names:
            _number(name)
    except ValueError:
        return list(names)
    return [NumberLabel(name) for name in names]

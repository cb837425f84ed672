"""Python's operators on R values.

Between R values and Python's own numbers, strings and lists they are R's. Beside a numpy array or a pandas object they
are that library's, since libraries do their own arithmetic on what they are given.
"""

from __future__ import annotations

import operator

import numpy as np
import pandas as pd

from rstyle.values.coercion import as_vector
from rstyle.values.from_python import as_value
from rstyle.values.masks import Mask
from rstyle.values.one_column import as_column, as_product, is_column
from rstyle.values.operators import ARITHMETIC, COMPARISONS, binary, unary
from rstyle.values.scalars import Double, Integer, Logical, Position, Text
from rstyle.values.strictness import IN_FORMULA
from rstyle.values.to_python import simplify
from rstyle.values.vectors import Factor, RObject, Vector

_OF_PYTHON = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "%%": operator.mod,
    "%/%": operator.floordiv,
    "%*%": operator.matmul,
    "&": operator.and_,
    "|": operator.or_,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_PLAIN_NUMBERS = frozenset({float, int, Double, Integer})
_OF_LIBRARIES = (np.ndarray, pd.Series, pd.DataFrame, pd.Index, pd.api.extensions.ExtensionArray)


def apply(symbol: str, left: object, right: object) -> RObject:
    if symbol in ARITHMETIC and (result := _of_plain_doubles(symbol, left, right)) is not None:
        return result
    if _is_of_library(left) or _is_of_library(right):
        return _beside_library(symbol, left, right)
    has_vector = isinstance(left, Vector) or isinstance(right, Vector)
    if (left is None or right is None) and not has_vector and symbol not in ARITHMETIC:
        # Libraries compare what they take for numbers and strings with None.
        return NotImplemented
    first, second = as_value(left), as_value(right)
    if not (isinstance(first, Vector | None) and isinstance(second, Vector | None)):
        return NotImplemented
    value = simplify(binary(symbol, as_vector(first), as_vector(second)), as_mask=True)
    if type(left) is Position and symbol in ("+", "-") and type(value) is Double and value.is_integer():
        # pandas takes only an int as a position, and `k - 1` is how to give it one.
        return Integer(value)
    return value


def apply_prefix(symbol: str, operand: object) -> RObject:
    return simplify(unary(symbol, as_vector(as_value(operand))), as_mask=True)


def _plain_doubles(x: object) -> np.ndarray | None:
    """The cells of an unadorned double vector of two or more, which is what most arithmetic is on."""
    if isinstance(x, Vector) and x.type == "double" and x.dim is None and not x.attributes:
        cells = x.cells
        if type(cells) is np.ndarray and cells.dtype.char == "d" and len(cells) > 1:
            return cells
    return None


def _of_plain_doubles(symbol: str, left: object, right: object) -> Vector | None:
    first, second = _plain_doubles(left), _plain_doubles(right)
    if first is None or second is None:
        vector, other = (right, left) if first is None else (left, right)
        if (first is None and second is None) or type(other) not in _PLAIN_NUMBERS or other != other:
            return None
        number = np.array(float(other))  # type: ignore[arg-type]
        first, second = (number, second) if first is None else (first, number)
        names = vector.names  # type: ignore[attr-defined]
    elif len(first) == len(second):
        names = right.names if left.names is None else left.names  # type: ignore[attr-defined]
    else:
        return None
    with np.errstate(all="ignore"):
        result = Vector(ARITHMETIC[symbol](first, second), "double")  # type: ignore[arg-type]
    result.names = names
    return result


def _is_of_library(x: object) -> bool:
    if isinstance(x, Mask):
        return x.vector is None
    return isinstance(x, _OF_LIBRARIES) or hasattr(x, "tocsc")


def _beside_library(symbol: str, left: object, right: object) -> RObject:
    ours, theirs = (right, left) if _is_of_library(left) else (left, right)
    shape: tuple[int, ...] = getattr(theirs, "shape", ())
    is_categorical = isinstance(getattr(theirs, "dtype", None), pd.CategoricalDtype)
    is_comparison = symbol in COMPARISONS and len(shape) == 1
    if is_comparison and (isinstance(ours, Factor) or (is_categorical and isinstance(ours, Vector | Mask))):
        truth = _compared_by_label(symbol, left, right)
        return pd.Series(truth, theirs.index) if isinstance(theirs, pd.Series) else truth
    plain = _plain(ours)
    is_table = isinstance(plain, np.ndarray) and plain.ndim > 1
    if is_table and symbol != "%*%" and shape == plain.shape[:1] != plain.shape[-1:]:  # type: ignore[attr-defined]
        # One value for each row runs down the rows, as in R. numpy would refuse it, or make an n by n table.
        theirs = np.asarray(theirs).reshape(-1, *[1] * (plain.ndim - 1))  # type: ignore[attr-defined]
    result = _OF_PYTHON[symbol](plain, theirs) if ours is left else _OF_PYTHON[symbol](theirs, plain)
    if symbol == "%*%":
        return as_product(result)
    return as_column(ours, result) if is_column(ours) else result


def _compared_by_label(symbol: str, left: object, right: object) -> np.ndarray:
    """A factor made from numbers still equals them, which its labels as Python's strings would not."""
    # As numpy would, this refuses lengths that differ.
    token = IN_FORMULA.set(True)
    try:
        result = binary(symbol, as_vector(as_value(left)).bare(), as_vector(as_value(right)).bare())
    finally:
        IN_FORMULA.reset(token)
    return np.where(result.is_na(), symbol == "!=", result.data == 1)


def _plain(x: object) -> object:
    """An R value as numpy or Python holds it."""
    if isinstance(x, Vector | Mask):
        return np.asarray(x)
    if isinstance(x, Position):
        return x.number
    for ours, plain in ((Double, float), (Integer, int), (Logical, bool), (Text, str)):
        if isinstance(x, ours):
            return plain(x)
    return x

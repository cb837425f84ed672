"""A matrix of one column, such as a prediction or a scaled variable, in numpy's hands.

numpy would set such a column against every element of a vector, and silently make an n by n table. So what numpy makes
of one, element by element, is an R matrix again, which pairs each row with its own element.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rstyle.errors import InputError
from rstyle.values.from_python import as_value
from rstyle.values.masks import Mask
from rstyle.values.to_python import simplify
from rstyle.values.vectors import Array, Vector

_ELEMENTWISE = frozenset({np.where, np.clip, np.round, np.around, np.nan_to_num, np.isclose, np.allclose, np.isin})
_PLAIN = np.empty(0)


def _value_of(x: object) -> object:
    return x.vector if isinstance(x, Mask) else x


def is_column(x: object) -> bool:
    x = _value_of(x)
    return isinstance(x, Array) and len(x.dim) > 1 and x.length == x.dim[0] > 1


def as_column(column: object, result: object) -> object:
    """A result of the column's shape as an R matrix with its names, and anything else as it is."""
    x = _value_of(column)
    assert isinstance(x, Array)
    if type(result) is not np.ndarray or result.shape != x.dim:
        return result
    if result.dtype.kind not in "biuf":
        # pandas takes no matrix of text as a column.
        return result.ravel()
    cells = as_value(result.ravel())
    assert isinstance(cells, Vector)
    return simplify(cells.with_dim(x.dim, x.dimnames), as_mask=True)


def as_product(result: object) -> object:
    """A product of matrices as an R matrix, if it has one column."""
    is_plain_column = type(result) is np.ndarray and result.ndim == 2 and result.size == len(result) > 1
    return as_value(result) if is_plain_column else result


def _upright(operand: object, shape: tuple[int, ...]) -> object:
    """An operand as a plain array of the column's shape, if it has a value for each row."""
    is_by_row = is_column(operand) or np.shape(operand) == shape[:1]  # type: ignore[call-overload]
    return np.asarray(operand).reshape(shape) if is_by_row else operand


def ufunc_result(column: Vector, result: np.ndarray, context: tuple[object, ...]) -> object:
    """What a ufunc gives for a column. numpy has paired a vector with it both ways, so the diagonal is the answer."""
    ufunc, operands = context[:2]
    assert isinstance(ufunc, np.ufunc) and isinstance(operands, tuple)
    if ufunc.signature is not None:
        return as_product(result)
    rows = len(column)
    is_square = result.shape == (*column.shape[:-1], rows)
    if is_square and all(np.shape(part) in ((), (rows,), column.shape) for part in operands):
        result = result.reshape(rows, rows).diagonal().reshape(column.shape)
    return as_column(column, result)


def call_numpy(function: Callable[..., object], args: tuple[object, ...], kwargs: dict[str, object]) -> object:
    """One of numpy's functions, on arguments among which is an R value."""
    condition = args[0] if function is np.where else None
    if isinstance(condition, Vector) and condition.type == "logical" and condition.is_na().any():
        raise InputError("the condition has NA, which np.where would take for true; use r.ifelse()")
    column = next(filter(is_column, args), None) if function in _ELEMENTWISE else None
    if column is None:
        # An array's own hook runs numpy's code on the arguments as they are.
        result = _PLAIN.__array_function__(function, (np.ndarray,), args, kwargs)
        return as_product(result) if function is np.dot else result
    # The second argument of np.isin is a set, which is as good in any shape.
    return as_column(column, function(*(_upright(part, column.shape) for part in args), **kwargs))  # type: ignore[attr-defined]

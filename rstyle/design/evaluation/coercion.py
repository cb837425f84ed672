"""R's conversions between values, refusing those that R makes with only a warning."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rstyle.design.inputs.spoilt_numbers import not_numbers
from rstyle.errors import InputError, listing
from rstyle.values.coded import Coded, label_of, relabelled
from rstyle.values.columns import Matrix
from rstyle.values.dates import Dates, read_dates
from rstyle.values.tables import Table


def describe(value: Any) -> str:
    if isinstance(value, Coded):
        return {"logical": "logical", "text": "text"}.get(value.kind, "a factor")
    if isinstance(value, Matrix | Table):
        return "a matrix" if isinstance(value, Matrix) else "a data frame"
    return "NULL" if value is None else "a date" if isinstance(value, Dates) else "numeric"


def vector(value: Any) -> np.ndarray | Coded:
    """A vector of any type; a matrix of one column, as ``scale`` gives, counts as one."""
    if isinstance(value, Matrix) and value.width == 1:
        return value.values[:, 0]
    if not isinstance(value, np.ndarray | Coded):
        raise InputError(f"a vector is needed here, not {describe(value)}")
    return value


def is_wide(value: Any) -> bool:
    """Whether it has columns. Tests of such a value give a matrix of 0 and 1, as ``rowSums`` takes it."""
    return isinstance(value, Table) or (isinstance(value, Matrix) and value.width != 1)


def numbers(value: Any) -> np.ndarray:
    """A float64 vector, from numbers or logicals."""
    value = vector(value)
    if isinstance(value, np.ndarray):
        return np.asarray(value, np.float64)
    if value.kind == "logical":
        return value.spread([0.0, 1.0], np.nan)
    strays = not_numbers(value.levels)
    held = f" (it holds {listing(strays or value.levels, 3)})" if value.levels else ""
    raise InputError(f"numbers are needed here, not {describe(value)}{held}")


def cells(value: Any) -> np.ndarray:
    """The numbers of a vector (1-D), or of a matrix or a data frame (2-D)."""
    value = as_matrix(value) if isinstance(value, Table) else value
    return value.values if isinstance(value, Matrix) else numbers(value)


def as_matrix(value: Any) -> Matrix:
    if isinstance(value, Table):
        return value.as_matrix("the data frame")
    return value if isinstance(value, Matrix) else Matrix(numbers(value)[:, None])


def shaped_like(result: np.ndarray, *operands: Any) -> np.ndarray | Matrix:
    """The result of an operation on `cells`, with the column names of the first operand that has some."""
    if result.ndim == 1:
        return result
    named = (value.names for value in operands if isinstance(value, Matrix | Table) and value.names)
    return Matrix(result, next(named, None))


def coded(value: Any) -> Coded:
    """Any vector as codes and labels. Numbers become a factor with its levels in numerical order."""
    value = vector(value)
    if isinstance(value, Coded):
        return value
    codes, distinct = pd.factorize(np.asarray(value, np.float64 if value.dtype.char in "eg" else None), sort=True)
    labels = value.like(distinct).labels() if isinstance(value, Dates) else list(map(label_of, distinct))
    labelled = relabelled(codes, labels)
    return Coded(labelled.codes, labelled.levels, "factor")


def strings(value: Any) -> list[str | None]:
    """R's ``as.character``, element by element; for short vectors such as ``levels=``."""
    labelled = coded(value)
    return [labelled.levels[code] if code >= 0 else None for code in labelled.codes.tolist()]


days = read_dates


def numbers_beside(value: Any, other: Any) -> np.ndarray:
    """`numbers`, to be compared with `other`: 0.1 is rounded as it was when it went into a float32 column."""
    is_narrow = isinstance(other, np.ndarray) and other.dtype.char in "ef"
    return numbers(numbers(value).astype(other.dtype) if is_narrow else value)


def common_length(*lengths: int) -> int:
    """The length of an elementwise result. Only single values are recycled: R's wider rule hides mistakes."""
    distinct = set(lengths) - {1}
    if len(distinct) > 1:
        sizes = " and ".join(map(str, sorted(distinct)))
        raise InputError(f"the lengths {sizes} do not match; only a single value is recycled (for a set, use %in%)")
    return distinct.pop() if distinct else 1


def conformable(*arrays: np.ndarray) -> list[np.ndarray]:
    """The `cells` of several values, shaped so that numpy broadcasts them as R does: down the columns."""
    common_length(*map(len, arrays))
    shapes = {array.shape for array in arrays if array.ndim == 2}
    if len(shapes) > 1:
        raise InputError(f"non-conformable matrices, of shapes {' and '.join(map(str, sorted(shapes)))}")
    return [array[:, None] if shapes and array.ndim == 1 else array for array in arrays]


def number(value: Any) -> float:
    values = numbers(value)
    if len(values) != 1 or np.isnan(values[0]):
        raise InputError(f"a single number is needed, not {'NA' if len(values) == 1 else f'{len(values)} values'}")
    return float(values[0])


def whole(value: Any) -> int:
    single = number(value)
    if not single.is_integer() or abs(single) > 2**53:
        raise InputError(f"a whole number is needed, not {single:g}")
    return int(single)


def flag(value: Any) -> bool:
    return number(value) != 0


def word(value: Any) -> str:
    found = strings(value) if len(vector(value)) == 1 else [None]
    if found[0] is None:
        raise InputError("a single string is needed")
    return found[0]

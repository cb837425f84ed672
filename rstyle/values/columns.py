"""R's values as the evaluator holds them.

Numbers are a 1-D array with NaN for NA (a column may keep its narrow or integer dtype until arithmetic needs it).
Logicals, text and factors are all `Coded`, so that work on text is done once for each distinct value.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rstyle.values.coded import Coded, relabelled
from rstyle.values.dates import Dates


@dataclass(slots=True, eq=False)
class Matrix:
    values: np.ndarray
    """float64 (n, k)."""
    names: tuple[str, ...] | None = None

    @classmethod
    def numbered(cls, values: np.ndarray) -> Matrix:
        """With the names 1, 2, ..., which stay with the columns when some are picked."""
        return cls(values, cls(values).labels)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def width(self) -> int:
        return int(self.values.shape[1])

    @property
    def labels(self) -> tuple[str, ...]:
        return self.names or tuple(str(j) for j in range(1, self.width + 1))


Value = np.ndarray | Coded | Matrix


def logical(truth: np.ndarray, missing: np.ndarray | None = None) -> Coded:
    codes = truth.astype(np.int8)
    if missing is not None:
        codes[np.broadcast_to(missing, codes.shape)] = -1
    return Coded(codes, ("FALSE", "TRUE"), "logical")


def text(strings: Sequence[str]) -> Coded:
    return relabelled(np.arange(len(strings)), strings)


def take(value: Value, rows: np.ndarray | slice | None) -> Any:
    """The given rows; for None, the value itself."""
    if rows is None:
        return value
    if isinstance(value, Coded):
        return replace(value, codes=value.codes[rows])
    return Matrix(value.values[rows], value.names) if isinstance(value, Matrix) else value[rows]


def copied(value: Value) -> Value:
    if isinstance(value, Coded):
        return Coded(value.codes.copy(), value.levels, value.kind, value.contrast)
    return Matrix(value.values.copy("F"), value.names) if isinstance(value, Matrix) else value.copy()


def compacted(value: Value) -> Value:
    """The value without the labels that none of its elements has."""
    if not isinstance(value, Coded) or value.kind == "logical":
        return value
    return replace(value.with_levels(value.used_levels()), kind=value.kind)


def missing_rows(value: Value) -> np.ndarray:
    if isinstance(value, Coded):
        return value.codes < 0
    return np.asarray(np.isnan(value.values).any(axis=1)) if isinstance(value, Matrix) else np.isnan(value)


def to_pandas(value: Value) -> Any:
    """The value as a user meets it: an array, a Categorical or a DataFrame."""
    if isinstance(value, Matrix):
        return pd.DataFrame(value.values, columns=list(value.labels))
    if not isinstance(value, Coded):
        return value.times().array if isinstance(value, Dates) else value
    if value.is_factor:
        dtype = pd.CategoricalDtype(pd.Index(value.levels, dtype=str), ordered=value.kind == "ordered")
        return pd.Categorical.from_codes(value.codes, dtype=dtype, validate=False)  # type: ignore[call-arg]
    if value.kind == "text":
        return value.spread(np.array(value.levels, dtype=object), None)
    missing = value.codes < 0
    return pd.arrays.BooleanArray(value.codes == 1, missing) if missing.any() else value.codes == 1

"""Vectors with a value for each step of a path.

R names some of them s0, s1, ... and others not at all, and scripts mix the two by position, as in
``cv$nzero[cv$lambda == cv$lambda.min]``. pandas would pair them by label, and find none in common.
"""

import functools
from typing import Any

import numpy as np
import pandas as pd

from rstyle.errors import InputError
from rstyle.results import PlainVector, RVector
from rstyle.runtime.arguments import positions


@functools.lru_cache(maxsize=64)
def _step_labels(count: int) -> pd.Index:
    return pd.Index([f"s{step}" for step in range(count)])


def step_labels(count: int) -> pd.Index:
    """s0, s1, ...: R's labels for the points of a path."""
    return _step_labels(count).view()


class _AlongPath(RVector):
    def _paired(self, other: Any) -> Any:
        """The values alone of a vector of the other kind; any other operand as it is."""
        is_other_kind = isinstance(other, _AlongPath) and type(other) is not type(self)
        return other.to_numpy() if is_other_kind and len(other) == len(self) else other

    def __getitem__(self, key: Any) -> Any:
        if pd.api.types.is_integer(key) and key < 1 and key not in self.index:
            raise InputError(f"the steps of a path count from 1, as in R; for Python's position, write .iloc[{key}]")
        return super().__getitem__(self._paired(key) if pd.api.types.is_bool_dtype(key) else key)

    # pandas sends every operator through these three hooks.
    def _arith_method(self, other: Any, op: Any) -> Any:
        return super()._arith_method(self._paired(other), op)  # type: ignore[misc]

    def _cmp_method(self, other: Any, op: Any) -> Any:
        return super()._cmp_method(self._paired(other), op)  # type: ignore[misc]

    def _logical_method(self, other: Any, op: Any) -> Any:
        return super()._logical_method(self._paired(other), op)  # type: ignore[misc]


class CountedSteps(_AlongPath, PlainVector):
    """Values without names in R, indexed from 1."""


class NamedSteps(_AlongPath):
    """Values under R's labels. A whole number picks by position from 1, as it does from `CountedSteps`."""

    def __getitem__(self, key: Any) -> Any:
        if np.asarray(key).dtype.kind not in "iu" or self.index.dtype.kind in "iu" or (np.ndim(key) == 0 and key < 1):
            return super().__getitem__(key)
        places = positions(key, len(self), "the index")
        return self.iloc[places if np.ndim(key) else places[0]]


def along_path(values: np.ndarray, labels: pd.Index | None = None) -> RVector:
    """A copy of the values, under these labels or else counted from 1."""
    return CountedSteps.of(values.copy()) if labels is None else NamedSteps(values.copy(), index=labels)

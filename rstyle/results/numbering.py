"""The index that all parts of a glmnet path, or of a summary of subsets, share.

It counts from 1, so that ``fit.lambda_[3]`` and ``fit.df[3]`` belong to the same step, whatever R calls that step.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import pandas as pd

from rstyle.runtime.arguments import FromZero, positions
from rstyle.values import Position, Positions


class Numbering(str):
    """The name of such an index. It carries R's names for the numbers, since pandas keeps it in every slice."""

    r_names: tuple[str, ...] = ()


def numbered(title: str, r_names: Iterable[str]) -> pd.Index:
    """The labels 1, 2, ..., which print as R's names for them, such as ``s0`` or ``1  ( 1 )``."""
    name = Numbering(title)
    name.r_names = tuple(r_names)
    return pd.RangeIndex(1, len(name.r_names) + 1, name=name)


def is_numbered(axis: pd.Index) -> bool:
    return isinstance(axis.name, Numbering) and axis.dtype.kind in "iu"


def r_labels(axis: pd.Index) -> pd.Index:
    """The labels as R has them."""
    name = axis.name
    if not isinstance(name, Numbering):
        return axis
    numbers = axis.tolist()
    if not is_numbered(axis) or not all(1 <= number <= len(name.r_names) for number in numbers):
        return axis.rename(None)
    return pd.Index([name.r_names[number - 1] for number in numbers], dtype=object)


def as_label(key: object, axis: pd.Index) -> object:
    """The key as labels. It may be a position such as ``which_min`` gives, or one of R's names such as ``"s0"``."""
    if isinstance(key, Position | FromZero):
        return axis[positions(key, len(axis), "the index")[0]]
    if isinstance(key, Positions):
        return axis[positions(key, len(axis), "the index")]
    if is_numbered(axis) and isinstance(key, str):
        found = np.flatnonzero(r_labels(axis) == key)
        return axis[found[0]] if len(found) == 1 else key
    if is_numbered(axis) and isinstance(key, list):
        return [as_label(part, axis) for part in key]
    return key


class ByLabel:
    """pandas' ``.loc``, which also takes what `as_label` does."""

    def __init__(self, owner: pd.Series | pd.DataFrame, indexer: object) -> None:
        self.axes, self.indexer = owner.axes, indexer

    def _labels(self, key: object) -> object:
        if type(key) is tuple and len(key) == len(self.axes):
            return tuple(map(as_label, key, self.axes))
        return as_label(key, self.axes[0])

    def __getitem__(self, key: object) -> object:
        return self.indexer[self._labels(key)]  # type: ignore[index]

    def __setitem__(self, key: object, value: object) -> None:
        self.indexer[self._labels(key)] = value  # type: ignore[index]

    def __call__(self, axis: int | str | None = None) -> object:
        return self.indexer(axis)  # type: ignore[operator]

    def __getattr__(self, name: str) -> object:
        return getattr(self.indexer, name)

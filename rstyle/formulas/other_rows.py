"""Checking that a function which may look at other rows gives new rows the values that training would have."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeGuard

import numpy as np

from rstyle.values import DataFrame, Factor, Matrix, RObject, Vector, as_numeric_matrix, concatenate, matrix_of
from rstyle.values.columns import column_of, compacted, copied, take, value_of
from rstyle.values.operators import is_labelled


@dataclass(frozen=True, eq=False)
class TrainingCall:
    """A call's arguments and result in training.

    ``x - min(x)`` would measure new rows from their own least. It shows itself when they are put after the training
    rows, since either those or the new ones then get other values.
    """

    arguments: list[RObject]
    result: Vector

    @classmethod
    def of(cls, arguments: Sequence[RObject], result: Vector) -> TrainingCall:
        kept = [copied(part) if isinstance(part, Vector) else part for part in map(_unframed, arguments)]
        return cls(kept, copied(as_numeric_matrix(result) if isinstance(result, DataFrame) else result))

    def on_rows(self, rows: np.ndarray, count: int) -> TrainingCall | None:
        """The record of only some of the `count` rows; None if its values are not one for each row."""

        def cut(part: Vector) -> Vector:
            return value_of(compacted(take(column_of(part), rows)))

        if len(self.result) != count:
            return None
        return TrainingCall(
            [cut(part) if self._is_per_row(part) else part for part in self.arguments], cut(self.result)
        )

    def _is_per_row(self, part: RObject) -> TypeGuard[Vector]:
        return isinstance(part, Vector) and len(part) == len(self.result)

    def admits(
        self, call: Callable[[Sequence[RObject]], RObject], arguments: Sequence[RObject], result: RObject
    ) -> bool:
        """Whether these are the training rows again, or get the same `result` beside them as they did alone."""
        pairs = list(zip(self.arguments, map(_unframed, arguments), strict=True))
        result, count = _unframed(result), len(self.result)
        if all(_agree(old, new, 0) for old, new in pairs) and _agree(self.result, result):
            return True
        if not any(map(self._is_per_row, self.arguments)):
            return False
        try:
            together = _unframed(call([_stacked(old, new) if self._is_per_row(old) else new for old, new in pairs]))
        except Exception:  # Whatever it raises, it raised for neither set of rows alone.
            return False
        if not isinstance(together, Vector):
            return False
        return _agree(take(together, slice(count)), self.result) and _agree(take(together, slice(count, None)), result)


def _unframed(value: RObject) -> RObject:
    return as_numeric_matrix(value) if isinstance(value, DataFrame) else value


def _stacked(old: Vector, new: RObject) -> Vector:
    assert isinstance(new, Vector)
    if isinstance(old, Matrix):
        return matrix_of(np.vstack([old.grid(), as_numeric_matrix(new).grid()]), None, old.labels(1))
    both = concatenate([old, new])
    if isinstance(new, Factor):
        both = value_of(both.coded().with_levels(new.levels))
        both.coded().kind = new.coded().kind
    return both


def _agree(first: RObject, second: RObject, tolerance: float = 1e-9) -> bool:
    if not (isinstance(first, Vector) and isinstance(second, Vector)):
        return first is second
    if first.shape != second.shape or is_labelled(first) != is_labelled(second):
        return False
    if is_labelled(first):
        return first.strings().tolist() == second.strings().tolist()
    return bool(np.allclose(first.numbers(), second.numbers(), tolerance, tolerance / 1000, equal_nan=True))

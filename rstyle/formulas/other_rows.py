"""Checking that a function which may look at other rows gives new rows the values that training would have."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from rstyle.design.evaluation.coercion import as_matrix, cells, strings
from rstyle.design.functions.vectors import combine
from rstyle.values.coded import Coded
from rstyle.values.columns import Matrix, Value, compacted, copied, take
from rstyle.values.tables import Table


@dataclass(frozen=True, eq=False)
class TrainingCall:
    """A call's arguments and result in training.

    ``x - min(x)`` would measure new rows from their own least. It shows itself when they are put after the training
    rows, since either those or the new ones then get other values.
    """

    arguments: list[Any]
    result: Value

    @classmethod
    def of(cls, arguments: list[Any], result: Value | Table) -> TrainingCall:
        kept = [copied(part) if isinstance(part, Value) else part for part in map(_untabled, arguments)]
        return cls(kept, copied(_untabled(result)))

    def on_rows(self, rows: np.ndarray, count: int) -> TrainingCall | None:
        """The record of only some of the `count` rows; None if its values are not one for each row."""
        if len(self.result) != count:
            return None
        parts = [compacted(take(part, rows)) if self._is_per_row(part) else part for part in self.arguments]
        return TrainingCall(parts, compacted(take(self.result, rows)))

    def _is_per_row(self, part: Any) -> bool:
        return isinstance(part, Value) and len(part) == len(self.result)

    def admits(self, call: Callable[[list[Any]], Any], arguments: list[Any], result: Value | Table) -> bool:
        """Whether these are the training rows again, or get the same `result` beside them as they did alone."""
        pairs = list(zip(self.arguments, map(_untabled, arguments), strict=True))
        result, count = _untabled(result), len(self.result)
        if all(_agree(old, new, 0) for old, new in pairs) and _agree(self.result, result):
            return True
        if not any(map(self._is_per_row, self.arguments)):
            return False
        try:
            together = _untabled(call([_stacked(old, new) if self._is_per_row(old) else new for old, new in pairs]))
        except Exception:  # Whatever it raises, it raised for neither set of rows alone.
            return False
        return _agree(take(together, slice(count)), self.result) and _agree(take(together, slice(count, None)), result)


def _untabled(value: Any) -> Any:
    return as_matrix(value) if isinstance(value, Table) else value


def _stacked(old: Value, new: Value) -> Value:
    if isinstance(old, Matrix):
        return Matrix(np.vstack([old.values, as_matrix(new).values]), old.names)
    both = combine(old, new)
    if isinstance(both, Coded) and isinstance(new, Coded) and new.is_factor:
        return Coded(both.with_levels(new.levels).codes, new.levels, new.kind)
    return both


def _agree(first: Any, second: Any, tolerance: float = 1e-9) -> bool:
    if not (isinstance(first, Value) and isinstance(second, Value)):
        return first is second
    if isinstance(first, Coded) or isinstance(second, Coded):
        return isinstance(first, Coded) and isinstance(second, Coded) and strings(first) == strings(second)
    one, other = cells(first), cells(second)
    return one.shape == other.shape and np.allclose(one, other, tolerance, tolerance / 1000, equal_nan=True)

"""Noticing that the caller has written to memory that a fit's data shares, without a copy of large data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Self, cast
from weakref import WeakSet

import numpy as np
import pandas as pd

from rstyle.design.formula_design import FormulaDesign
from rstyle.design.model_data import InMatrix, ModelData
from rstyle.values.columns import take
from rstyle.values.tables import read_table

CHEAP_CELLS = 2**17
"""Copying this many costs little beside the smallest fit."""
_SAMPLED_CELLS = 2**12


class EditWatch:
    """Compares a frame with some of its rows as they were, and with the numeric columns of the models made from it."""

    def __init__(self, data: Any) -> None:
        count, width = data.shape
        wanted = count if count * width <= CHEAP_CELLS else max(_SAMPLED_CELLS // width, 3)
        self._rows = np.linspace(0, count - 1, wanted).round().astype(np.intp)
        self._sample = self._sample_of(data)
        self._models: WeakSet[ModelData] = WeakSet()
        self._checksums: dict[str, int | None] = {}

    def add(self, model: ModelData, data: Any) -> None:
        """Watch every row of the model's columns: it holds the plain ones, and those it transformed get a checksum."""
        self._models.add(model)
        table = read_table(data, "data")
        for name, kind in cast(FormulaDesign, model.design).inputs.items():
            if kind is None and name in table.places and name not in self._checksums:
                self._checksums[name] = _checksum(table.value(name))

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def _sample_of(self, data: Any) -> Any:
        return data.take(self._rows) if hasattr(data, "take") else data[self._rows]

    def sees_edit(self, data: Any) -> bool:
        then, now = self._sample, self._sample_of(data)
        if type(data).__module__.startswith("pyarrow"):  # To Arrow, no NaN equals another.
            then, now = then.to_pandas(), now.to_pandas()
        if not then.equals(now):
            return True
        table, compared = read_table(data, "data"), set()
        if any(_checksum(table.value(name)) != total for name, total in list(self._checksums.items())):
            return True
        for model in list(self._models):
            for name, kept in _numeric_columns(model):
                if name in table.places and name not in compared:
                    compared.add(name)
                    present = take(table.value(name), model.selection.kept)  # type: ignore[type-var]
                    if not np.array_equal(np.asarray(present, kept.dtype), kept):
                        return True
        return False


def _checksum(column: Any) -> int | None:
    if not isinstance(column, np.ndarray) or column.itemsize > 8:
        return None
    return int(np.asarray(column).view(f"u{column.itemsize}").sum())


def _numeric_columns(model: ModelData) -> Iterator[tuple[str, np.ndarray]]:
    bare = set(model.design.terms.bare_names)
    for first, kept in model.evaluated.items():
        if isinstance(kept, InMatrix):
            yield from (pair for pair in zip(kept.names, model.x.T[kept.start :], strict=False) if pair[0] in bare)
        elif isinstance(kept, np.ndarray) and first in bare:
            yield first, kept


def is_large(frame: pd.DataFrame) -> bool:
    """Whether a copy would cost more than a little."""
    height, width = frame.shape
    return height * width > CHEAP_CELLS


def needs_watching(data: Any) -> bool:
    """Whether it is a frame that a fit keeps without a copy."""
    if isinstance(data, pd.DataFrame):
        return is_large(data)
    return type(data).__module__.startswith(("polars.", "pyarrow.")) and hasattr(data, "shape") and len(data.shape) == 2

"""Cutting data down to what a fit used, so that the fit's pickle reveals nothing else."""

from __future__ import annotations

from collections.abc import Callable, Container
from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd

from rstyle.runtime.argument_types import TableLike
from rstyle.values import Vector
from rstyle.values.coded import Coded
from rstyle.values.columns import (
    Column,
    take,
    to_pandas,
)
from rstyle.values.dates import SECOND, Dates
from rstyle.values.tables import WITHHELD, Table, WatchedTable, read_table, read_value


def trimmed_labels(labels: pd.Index, rows: np.ndarray) -> pd.Index:
    """The labels of these rows. pandas would keep the others among an index's levels."""
    if isinstance(labels, pd.RangeIndex) and np.array_equal(rows, np.arange(len(labels))):
        return labels
    taken = labels.take(rows)
    if isinstance(taken, pd.MultiIndex):
        levels = (taken.get_level_values(level) for level in range(taken.nlevels))
        return pd.MultiIndex.from_arrays([np.asarray(level) for level in levels], names=taken.names)
    return taken.remove_unused_categories() if isinstance(taken, pd.CategoricalIndex) else taken


def nameless_levels(value: Coded) -> Coded:
    """The same codes, with a placeholder for the name of each level that does not occur."""
    if value.kind == "logical":
        return value
    pairs = enumerate(zip(value.levels, value.used().tolist(), strict=True), 1)
    return replace(value, levels=tuple(level if used else f"<unused level {i}>" for i, (level, used) in pairs))


def trimmed_value(value: object, cut: Callable[[Column | Vector], object]) -> object:
    """Apply `cut` to a vector or a matrix. In a table, apply it to the columns that were read, and drop the rest."""
    if not isinstance(value, Table):
        return cut(value) if isinstance(value, np.ndarray | Coded | Vector) else value
    read = value.read if isinstance(value, WatchedTable) else {j: value.fetch(j) for j in range(len(value.names))}
    columns = [
        trimmed_value(read_value(read[j], name), cut) if j in read else WITHHELD for j, name in enumerate(value.names)
    ]
    return Table.of_columns(value.names, columns, None if value.labels is None else pd.RangeIndex(len(value.labels)))


def trimmed_data(
    data: TableLike, names: Container[str], blank: Container[str], ranked: Container[str], rows: np.ndarray, count: int
) -> pd.DataFrame | dict[str, object]:
    """Some columns of the data, on some of its `count` rows. Data that is not a pandas frame becomes a dict.

    The `blank` columns are replaced by ones. The `ranked` columns keep all their levels, since the model uses the
    levels' positions.
    """
    table = read_table(data, "data")

    def cut(value: Column | Vector, name: str) -> object:
        value = take(value, rows) if len(value) == count else value
        if not isinstance(value, Coded):
            return value
        return to_pandas(value if name in ranked else nameless_levels(value))

    def column(name: str) -> object:
        if name in blank:
            return np.ones(len(rows))
        return trimmed_value(table.value(name), lambda value: cut(value, name))

    wanted = [name for name in table.names if name in names or name in blank]
    if not isinstance(data, pd.DataFrame):
        return {name: column(name) for name in wanted} or pd.DataFrame(index=pd.RangeIndex(1, len(rows) + 1))
    columns = {}
    for name in wanted:
        raw = cast(np.ndarray, table.require(name))
        is_plain = isinstance(raw.dtype, np.dtype) and raw.dtype.kind in "fiub" and name not in blank
        value = raw[rows] if is_plain else column(name)
        columns[name] = _as_times(value) if isinstance(value, Dates) else value
        if raw.dtype.kind == "m" and name not in blank:
            columns[name] = raw.take(rows)
    return pd.DataFrame(columns, index=trimmed_labels(data.index, rows))


def _as_times(dates: Dates) -> pd.api.extensions.ExtensionArray:
    """The dates as pandas' times. If only midnights are left, a zone is added so that they still count seconds."""
    times = dates.times()
    needs_zone = dates.unit == SECOND and dates.zone is None and not dates.past_midnight().any()
    return (times.tz_localize("UTC") if needs_zone else times).array

"""The caller's data frames inside a formula. Only the columns that it uses are converted, or go into a pickle."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np

from rstyle.errors import InputError
from rstyle.values import ALL, DataFrame, List, RObject, Subscript, Vector, logical, objects, take_rows
from rstyle.values.columns import value_of
from rstyle.values.subscripts import checked_places
from rstyle.values.tables import Table, is_table, read_value

_OF_THE_SHAPE = frozenset(
    {"nrow", "NROW", "ncol", "NCOL", "dim", "length", "names", "colnames", "rownames", "row.names"}
)


def table_member(table: Table, name: str) -> Vector | Table:
    return read_variable(table.require(name, "the data frame"), name)


def read_variable(raw: object, name: str) -> Vector | Table:
    """A column or a variable of the caller's as an R value, without a copy; a data frame or a dict as a table."""
    if isinstance(raw, Vector) and not is_table(raw):
        return raw
    column = read_value(raw, name)
    return column if isinstance(column, Table) else value_of(column)


def table_part(table: Table, bracket: str, subscripts: Sequence[Subscript], drop: bool | None) -> RObject:
    """R's ``d[j]``, ``d[[j]]`` and ``d[i, j]``."""
    if len(subscripts) not in (1, 2):
        raise InputError(f"incorrect number of dimensions: {len(subscripts)} subscripts for a data frame")
    chosen = subscripts[-1]
    count = len(table.names)
    places = checked_places(chosen, count, table.names) if isinstance(chosen, Vector) else np.arange(count)
    if bracket == "[[" and len(places) != 1:
        raise InputError("[[ takes exactly one element")
    rows = subscripts[0] if len(subscripts) == 2 else ALL
    names = tuple(table.names[place] for place in places)

    # A column is read only when it is asked for, so that `d[train, ]$y` uses no other.
    @cache
    def column(j: int) -> Vector | Table:
        part = read_variable(table.fetch(int(places[j])), names[j])
        if not isinstance(rows, Vector):
            return part
        if isinstance(part, Table):
            raise InputError("rows cannot be taken from a data frame that holds another")
        return take_rows(part, checked_places(rows, len(part), table.labels))

    is_dropped = len(places) == 1 and (bracket == "[[" or (len(subscripts) == 2 and drop is not False))
    return column(0) if is_dropped else Table(names, column, None)


def as_frame(table: Table) -> List:
    """All the columns as a data frame, or as a list if their lengths differ."""
    names = table.names
    parts = [read_variable(table.fetch(place), name) for place, name in enumerate(names)]
    columns = [as_frame(part) if isinstance(part, Table) else part for part in parts]
    if len(set(map(len, columns))) > 1:
        return List(columns, names)
    return DataFrame(columns, names)


def _outline(table: Table) -> List:
    """The table's shape and names around blank columns."""
    if table.labels is None:
        return as_frame(table)
    blank = logical(np.broadcast_to(False, len(table.labels)))
    return DataFrame([blank] * len(table.names), table.names, objects(map(str, table.labels)))


def without_tables(values: Sequence[RObject], function: str = "") -> list[RObject]:
    """The operands of an operator or a function, with each table as an R data frame."""
    convert = _outline if function in _OF_THE_SHAPE else as_frame
    return [convert(value) if isinstance(value, Table) else value for value in values]

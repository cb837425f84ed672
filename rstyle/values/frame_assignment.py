"""Assigning into any R value, and what is particular to data frames: whole columns, new rows and blocks of cells."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rstyle.errors import InputError
from rstyle.values.assignment import assign_cells, assign_item, put
from rstyle.values.coercion import as_vector, promote, recycle
from rstyle.values.indexing import take_rows
from rstyle.values.making import character
from rstyle.values.subscripts import ALL, Empty, Places, Subscript, find_places, single_place
from rstyle.values.vectors import DataFrame, List, Matrix, RObject, Vector, null, objects


def assign(x: Vector, subscripts: Sequence[Subscript], value: RObject) -> None:
    """R's ``x[...] <- value``, in place."""
    if not isinstance(x, DataFrame):
        assign_cells(x, subscripts, value)
    elif len(subscripts) == 1 and isinstance(subscripts[0], Matrix):
        _assign_marked(x, subscripts[0], as_vector(value))
    elif len(subscripts) > 2:
        raise InputError(f"incorrect number of subscripts: {len(subscripts)} for a data frame")
    else:
        rows = ALL if len(subscripts) == 1 else subscripts[0]
        _assign_block(x, rows, find_places(subscripts[-1], x.ncol, x.names), as_vector(value))


def assign2(x: Vector, subscripts: Sequence[Subscript], value: RObject) -> None:
    """R's ``x[[...]] <- value``, in place."""
    if not isinstance(x, DataFrame):
        assign_item(x, subscripts, value)
    elif len(subscripts) == 2:
        assign(x, subscripts, value)
    else:
        columns = single_place(subscripts[0], x.ncol, x.names)
        _assign_block(x, ALL, columns, null() if value is None else List([value]))


def assign_name(x: Vector, name: str, value: RObject) -> None:
    """R's ``x$name <- value``, in place."""
    if x.type != "list" and value is not None:
        x.become(promote(x, "list").with_names(x.names))
    assign2(x, [character([name])], value)


def _assign_block(frame: DataFrame, rows: Subscript, columns: Places, value: Vector) -> None:
    if columns.places.min(initial=0) < 0:
        raise InputError("missing values are not allowed in subscripted assignments of data frames")
    if value.type == "NULL" and isinstance(rows, Empty):
        kept = np.setdiff1d(np.arange(frame.ncol), columns.places)
        frame.cells, frame.names = frame.data.take(kept), frame.names.take(kept)
        return
    new_columns = np.unique(columns.places[columns.places >= frame.ncol])
    if columns.reach() > frame.ncol + len(new_columns):
        raise InputError("new columns would leave holes after existing columns")
    names = frame.names
    if len(new_columns):
        names = objects([*names, *(columns.new_names or [f"V{place + 1}" for place in new_columns])])
    items = [*frame.data, *(null() for _ in new_columns)]
    if isinstance(rows, Empty):
        row_names = frame.row_names
        for place, part in zip(columns.places, _parts(value, frame.nrow, len(columns.places)), strict=True):
            items[place] = _as_column(part, frame.nrow)
    else:
        row_names = _assign_rows(frame, items, rows, columns.places, value)
    frame.cells, frame.names, frame.row_names = objects(items), names, row_names


def _assign_rows(
    frame: DataFrame, items: list[Vector], rows: Vector, columns: np.ndarray, value: Vector
) -> range | np.ndarray:
    """Write into these rows of the columns among `items`, and give the row names, of which there may be more."""
    found = find_places(rows, frame.nrow, frame.row_labels() if rows.type == "character" else None)
    if found.places.min(initial=0) < 0:
        raise InputError("missing values are not allowed in subscripted assignments of data frames")
    count = max(found.reach(), frame.nrow)
    parts = _parts(value, len(found.places), len(columns))
    for part in parts:
        _require_multiple(len(found.places), len(part))
    for place, column in enumerate(items):
        if column.type == "NULL" or len(column) < count:
            known = np.arange(count)
            padded = take_rows(column, np.where(known < len(column), known, -1))
            items[place] = Vector(padded.data, "logical") if column.type == "NULL" else padded
    for place, part in zip(columns, parts, strict=True):
        if place >= frame.ncol and part.type != "list":
            # A new column is of the part's own kind, such as a factor.
            items[place] = part.bare().pick(np.full(count, -1), any_missing=True)
        if isinstance(items[place], Matrix):
            assign_cells(items[place], [Vector(found.places + 1, "integer"), ALL], part)
        else:
            put(items[place], Places(found.places), part)
    if count == frame.nrow:
        return frame.row_names
    if isinstance(frame.row_names, range) and not found.new_names:
        return range(1, count + 1)
    added = found.new_names or map(str, range(frame.nrow + 1, count + 1))
    return objects([*frame.row_labels(), *added])


def _parts(value: Vector, rows: int, columns: int) -> list[Vector]:
    """The value's share for each column."""
    if value.type == "list":
        return [as_vector(item) for item in recycle(value, columns).data]
    if columns == 1:
        return [value]
    if value.length == 1:
        return [value] * columns
    _require_multiple(rows * columns, value.length)
    places = np.arange(rows * columns).reshape(columns, rows) % value.length
    return [value.bare().pick(column) for column in places]


def _require_multiple(wanted: int, given: int) -> None:
    if given != wanted and wanted and (given == 0 or wanted % given):
        raise InputError(f"replacement has {given} rows, data has {wanted}")


def _as_column(part: Vector, rows: int) -> Vector:
    if len(part) > 1 and not rows:
        raise InputError(f"replacement has {len(part)} rows, data has 0")
    _require_multiple(rows, len(part))
    if isinstance(part, Matrix | DataFrame):
        return part.copy() if len(part) == rows else take_rows(part, np.arange(rows) % len(part))
    column = recycle(part, rows).with_names(None)
    column.attributes = part.attributes if part.dim is None else {}
    return column


def _assign_marked(frame: DataFrame, marks: Matrix, value: Vector) -> None:
    """Assign to the cells that a logical matrix marks, as in ``d[is.na(d)] <- 0``."""
    if marks.type != "logical" or marks.dim != (frame.nrow, frame.ncol):
        raise InputError("a matrix that picks cells of a data frame must be logical, and of the frame's shape")
    marked = marks.grid() == 1
    _require_multiple(int(marked.sum()), value.length)
    cells, done = recycle(value.bare(), int(marked.sum())), 0
    for column, chosen in zip(frame.column_values(), marked.T, strict=True):
        if len(rows := np.flatnonzero(chosen)):
            put(column, Places(rows), cells.pick(np.arange(done, done + len(rows))))
            done += len(rows)

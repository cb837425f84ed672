"""Assigning into any R value, and what is particular to data frames: whole columns, new rows and blocks of cells."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rstyle.errors import InputError, warn
from rstyle.rtext.identifiers import make_unique
from rstyle.values.assignment import assign_cells, assign_item, put
from rstyle.values.coercion import as_vector, promote, recycle
from rstyle.values.indexing import take_rows
from rstyle.values.making import character
from rstyle.values.subscripts import ALL, Empty, Places, Subscript, cell_places, find_places, single_place
from rstyle.values.vectors import DataFrame, Factor, List, Matrix, RObject, Vector, null, objects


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
        columns, new = _columns_to_assign(x, subscripts[-1]), as_vector(value)
        if len(columns.places) == 1 and isinstance(rows, Empty) and new.type not in ("NULL", "list") and not new.length:
            new = recycle(new, x.nrow)
        if isinstance(subscripts[-1], Empty) or subscripts[-1].length:
            _assign_block(x, rows, columns, null() if new.type == "list" and not new.length else new)


def assign2(x: Vector, subscripts: Sequence[Subscript], value: RObject) -> None:
    """R's ``x[[...]] <- value``, in place."""
    if not isinstance(x, DataFrame):
        assign_item(x, subscripts, value)
    elif len(subscripts) == 2:
        _assign_cell(x, subscripts, value)
    else:
        if isinstance(value, Vector) and x.nrow and len(value) > x.nrow:
            raise InputError(f"replacement has {len(value)} rows, data has {x.nrow}")
        columns = single_place(subscripts[0], x.ncol, x.names)
        if value is None and columns.reach() > x.ncol:
            return
        _assign_block(x, ALL, columns, null() if value is None else List([value]))


def assign_name(x: Vector, name: str, value: RObject) -> None:
    """R's ``x$name <- value``, in place."""
    if x.type != "list" and value is not None:
        x.become(promote(x, "list").with_names(x.names))
    assign2(x, [character([name])], value)


def _assign_cell(frame: DataFrame, subscripts: Sequence[Subscript], value: RObject) -> None:
    """R's ``d[[i, j]] <- value``, which may add a row but no column."""
    row, column = subscripts
    place = single_place(column, frame.ncol, frame.names).places[0]
    if not 0 <= place < frame.ncol:
        raise InputError("replacing element in non-existent column")
    if isinstance(row, Empty) or len(_places_to_assign(row, frame.nrow, frame).places) != 1:
        raise InputError("[[ takes exactly one element")
    if frame.data[place].type == "list":
        value = List([value])
    elif as_vector(value).length != 1:
        raise InputError(f"[[ replaces one element, but the replacement has {as_vector(value).length}")
    _assign_block(frame, row, Places(np.array([place])), List([value]))


def _places_to_assign(subscript: Subscript, size: int, frame: DataFrame, is_rows: bool = True) -> Places:
    """The places of rows or columns. A new name that comes twice makes two, as ``z`` and ``z.1``."""
    if isinstance(subscript, Empty) or subscript.type != "character":
        found = find_places(subscript, size)
    else:
        places = find_places(subscript, size, frame.row_labels() if is_rows else frame.names).places
        is_new = places >= size
        places[is_new] = size + np.arange(is_new.sum())
        found = Places(places, tuple(make_unique(subscript.strings()[is_new])))
    if found.places.min(initial=0) < 0 or None in found.new_names:
        raise InputError("missing values are not allowed in subscripted assignments of data frames")
    return found


def _columns_to_assign(frame: DataFrame, subscript: Subscript) -> Places:
    found = _places_to_assign(subscript, frame.ncol, frame, is_rows=False)
    if isinstance(subscript, Empty):
        return found
    if isinstance(subscript, Factor):
        raise InputError("columns cannot be chosen by a factor; use as.character()")
    if subscript.type == "logical" and found.reach() > frame.ncol:
        raise InputError("the mask is longer than the number of columns")
    if subscript.type in ("double", "integer") and subscript.data.min(initial=1) == 0:
        raise InputError("there is no column 0")
    if len(set(found.places.tolist())) < len(found.places):
        raise InputError("duplicate subscripts for columns")
    return found


def _assign_block(frame: DataFrame, rows: Subscript, columns: Places, value: Vector) -> None:
    if columns.places.min(initial=0) < 0:
        raise InputError("missing values are not allowed in subscripted assignments of data frames")
    new_columns = np.unique(columns.places[columns.places >= frame.ncol])
    if columns.reach() > frame.ncol + len(new_columns):
        raise InputError("new columns would leave holes after existing columns")
    if value.type == "NULL" and isinstance(rows, Empty):
        kept = np.setdiff1d(np.arange(frame.ncol), columns.places)
        frame.cells, frame.names = frame.data.take(kept), frame.names.take(kept)
        return
    names = frame.names
    if len(new_columns):
        names = objects([*names, *(columns.new_names or [f"V{place + 1}" for place in new_columns])])
    items = [*frame.data, *(null() for _ in new_columns)]
    if isinstance(rows, Empty):
        row_names = frame.row_names
        for place, part in zip(columns.places, _parts(value, frame.nrow, len(columns.places)), strict=True):
            items[place] = part if part.type == "NULL" else _as_column(part, frame.nrow)
        # A NULL among the items of a list deletes its column.
        names = names[[item.type != "NULL" for item in items]]
        items = [item for item in items if item.type != "NULL"]
    else:
        row_names = _assign_rows(frame, items, rows, columns.places, value)
    frame.cells, frame.names, frame.row_names = objects(items), names, row_names


def _assign_rows(
    frame: DataFrame, items: list[Vector], rows: Vector, columns: np.ndarray, value: Vector
) -> range | np.ndarray:
    """Write into these rows of the columns among `items`, and give the row names, of which there may be more."""
    if isinstance(rows, Factor):
        raise InputError("rows cannot be assigned to by a factor; use as.character() or as.integer()")
    found = _places_to_assign(rows, frame.nrow, frame)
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
        if not len(found.places):
            continue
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
        if value.length > columns:
            warn(f"provided {value.length} variables to replace {columns} variables")
        return [_cut_to(as_vector(item), rows) for item in recycle(value, columns).data]
    if columns <= 1 or value.length == 1:
        return [value] * columns
    value = _cut_to(value.bare(), rows * columns)
    _require_multiple(rows * columns, value.length)
    places = np.arange(rows * columns).reshape(columns, rows) % max(value.length, 1)
    return [value.bare().pick(column) for column in places]


def _cut_to(part: Vector, count: int) -> Vector:
    if len(part) <= count or not count:
        return part
    warn(f"replacement has {len(part)} values to replace {count}")
    return take_rows(part, np.arange(count))


def _require_multiple(wanted: int, given: int) -> None:
    if given != wanted and wanted and (given == 0 or wanted % given):
        raise InputError(f"replacement has {given} rows, data has {wanted}")


def _as_column(part: Vector, rows: int) -> Vector:
    if len(part) > 1 and not rows:
        raise InputError(f"replacement has {len(part)} rows, data has 0")
    if isinstance(part, Matrix | DataFrame):
        if len(part) != rows:
            raise InputError(f"replacement has {len(part)} rows, data has {rows}")
        return part.copy()
    _require_multiple(rows, part.length)
    column = recycle(part, rows).with_names(None)
    column.attributes = part.attributes if part.dim is None else {}
    return column


def _assign_marked(frame: DataFrame, marks: Matrix, value: Vector) -> None:
    """Assign to the cells that a matrix marks, as in ``d[is.na(d)] <- 0``, or gives by their row and column."""
    if marks.type == "logical" and marks.dim == (frame.nrow, frame.ncol):
        places = np.flatnonzero(marks.data == 1)
    elif marks.type in ("double", "integer") and marks.ncol == 2:
        shape = Vector(np.empty(frame.nrow * frame.ncol, bool), "logical").with_dim((frame.nrow, frame.ncol))
        places = cell_places(shape, marks).places
        if places.min(initial=0) < 0:
            raise InputError("missing values are not allowed in subscripted assignments of data frames")
        if len(np.unique(places)) < len(places):
            raise InputError("the matrix gives a cell of the data frame twice")
        value = _cut_to(value.bare(), len(places))
    else:
        raise InputError("a matrix that picks cells of a data frame must be a mask of its shape, or have two columns")
    _require_multiple(len(places), value.length)
    cells = recycle(value.bare(), len(places))
    columns, rows = np.divmod(places, max(frame.nrow, 1))
    order = np.argsort(columns, kind="stable")
    for column, chosen in enumerate(np.split(order, np.searchsorted(columns[order], np.arange(1, frame.ncol)))):
        if len(chosen):
            put(frame.data[column], Places(rows[chosen]), cells.pick(chosen))

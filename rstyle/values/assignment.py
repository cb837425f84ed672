"""Assigning with R's ``[<-`` and ``[[<-``. The value is changed in place, and may grow or change its type."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rstyle.errors import InputError, warn
from rstyle.values.coded import Coded, level_positions
from rstyle.values.coercion import as_vector, describe, highest_type, promote, recycle
from rstyle.values.dates import Timed
from rstyle.values.deparsing import item_texts
from rstyle.values.memory import require_memory
from rstyle.values.missing import NA_REAL
from rstyle.values.operators import text_as_dates
from rstyle.values.strictness import refuse_in_formula
from rstyle.values.subscripts import Places, Subscript, axis_places, cell_places, grid_places, single_cell, single_place
from rstyle.values.vectors import Array, Factor, List, RObject, Vector, objects


def assign_cells(x: Vector, subscripts: Sequence[Subscript], value: RObject) -> None:
    """R's ``x[...] <- value`` for anything but a data frame."""
    new = value if isinstance(value, Vector) else as_vector(None) if value is None else List([value])
    if len(subscripts) > 1:
        found = Places(_array_places(x, subscripts))
        if len(found.places) % max(new.length, 1):
            raise InputError("number of items to replace is not a multiple of replacement length")
    else:
        found = cell_places(x, subscripts[0])
    if x.type == "list" and new.type == "NULL":
        _delete(x, found)
    else:
        put(x, found, new)


def assign_item(x: Vector, subscripts: Sequence[Subscript], value: RObject) -> None:
    """R's ``x[[...]] <- value`` for anything but a data frame."""
    if len(subscripts) > 1:
        found = Places(np.array([single_cell(x, subscripts)]))
    else:
        found = single_place(subscripts[0], x.length, x.names)
    if len(found.places) != 1 or found.places[0] < 0:
        raise InputError("[[ takes exactly one element")
    is_whole_item = not isinstance(value, Vector | None) or (isinstance(value, List) and value.length == 1)
    if value is None and x.type in ("list", "NULL"):
        _delete(x, found)
    elif x.type in ("list", "NULL") or is_whole_item:
        put(x, found, List([value]))
    elif as_vector(value).length == 1:
        put(x, found, as_vector(value))
    else:
        raise InputError(f"[[ replaces one element, but the replacement has {as_vector(value).length}")


def _array_places(x: Vector, subscripts: Sequence[Subscript]) -> np.ndarray:
    if not isinstance(x, Array) or len(subscripts) != len(x.dim):
        raise InputError(f"incorrect number of subscripts: {len(subscripts)} for what is {describe(x)}")
    return grid_places([axis_places(subscript, x, axis) for axis, subscript in enumerate(subscripts)], x.dim)


def _delete(x: Vector, found: Places) -> None:
    if x.type == "NULL":
        return
    kept = np.ones(x.length, bool)
    places = found.within(x.length)
    kept[places[places >= 0]] = False
    rest = x.pick(np.flatnonzero(kept))
    rest.attributes = x.attributes
    x.become(rest)


def put(x: Vector, found: Places, new: Vector) -> None:
    """Write the new cells, recycled, to those places."""
    places = found.places
    if len(places) and not new.length:
        raise InputError("replacement has length zero")
    if new.length > 1:
        if places.min(initial=0) < 0:
            raise InputError("NAs are not allowed in subscripted assignments")
        if new.length != len(places):
            refuse_in_formula(
                f"there are {new.length} values for {len(places)} places",
                "number of items to replace is not a multiple of replacement length"
                if len(places) % new.length
                else None,
            )
    places = places[places >= 0]
    if isinstance(x, Factor):
        _put_codes(x, found, places, recycle(new, len(places)))
        return
    if (dates := x.timed) is not None:
        new = text_as_dates(new, x)
        new = new if new.timed is None else Vector(new.timed.in_unit(dates.unit), "double")
    _promote_in_place(x, new)
    # Each place of a list gets a copy of its own.
    cells = promote(recycle(new, len(places)) if new.length > 1 or x.type == "list" else new, x.type).data
    old_length = x.length
    # Cells that only a long mask adds are NA, which logicals and integers hold as floats.
    leaves_gaps = found.least_length > max(found.reach(), old_length)
    incoming = np.dtype(np.float64) if leaves_gaps else cells.dtype
    _own_cells(x, max(found.reach(), found.least_length, old_length), incoming)
    x.cells[places] = cells  # type: ignore[index]
    if dates is not None and x.type == "double":
        x.cells, x.room = dates.like(x.data), None
    _grow_names(x, old_length, found)


def _put_codes(x: Factor, found: Places, places: np.ndarray, new: Vector) -> None:
    labelled, old_length = (item_texts(new) if new.type == "list" else new).coded(), x.length
    codes = labelled.spread(level_positions(labelled.levels, x.levels), -1)
    if (codes < 0).sum() > (labelled.codes < 0).sum():
        warn("invalid factor level, NA generated")
    all_codes = np.full(max(found.reach(), found.least_length, old_length), -1, np.intp)
    all_codes[:old_length] = x.cells.codes
    all_codes[places] = codes
    x.cells = replace(x.cells, codes=all_codes)
    _grow_names(x, old_length, found)


def _promote_in_place(x: Vector, new: Vector) -> None:
    type = highest_type([x, new])
    if type != x.type:
        # R forgets the dimensions of an array that turns into a list.
        x.become(promote(x, type).with_names(x.names) if type == "list" and x.dim else x.like(promote(x, type)))


def _own_cells(x: Vector, length: int, incoming: np.dtype[np.generic]) -> None:
    """Give x cells of that length that nothing else sees. They grow by doubling, so that appending is cheap."""
    room, old_length = x.room, x.length
    if x.type in ("character", "list"):
        dtype = np.dtype(object)
    elif x.type == "double" or length > old_length + 1 or "f" in (incoming.kind, _kind(x.cells)):
        dtype = np.dtype(np.float64)
    else:
        dtype = np.dtype(bool if x.type == "logical" else np.int64)
    if room is None or len(room) < length or room.dtype != dtype:
        capacity = length if length == old_length else max(length, 2 * old_length)
        require_memory(8 * capacity, f"a vector of {length:,} elements")
        room = np.empty(capacity, dtype)
        room[:old_length] = x.data
    if dtype == np.float64:
        room[old_length:length] = NA_REAL
    x.cells, x.room = room[:length], room


def _kind(cells: np.ndarray | Coded | Timed) -> str:
    return "O" if isinstance(cells, Coded) else cells.dtype.kind


def _grow_names(x: Vector, old_length: int, found: Places) -> None:
    if x.length == old_length:
        return
    if x.names is not None or found.new_names:
        names = np.full(x.length, "", object)
        names[:old_length] = "" if x.names is None else x.names
        names[old_length : old_length + len(found.new_names)] = objects(found.new_names)
        x.names = names
    if x.dim is not None:
        x.become(x.with_names(x.names))

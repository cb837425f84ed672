"""Python's brackets on R values. ``x.r[...]`` and ``x.rr[...]`` are R's; ``x[...]`` is Python's, from 0 or by name."""

from __future__ import annotations

import numpy as np
import pandas as pd

from rstyle.errors import ArgumentError, InputError, listing, suggestion
from rstyle.runtime.arguments import FromZero
from rstyle.values.coercion import as_float, as_vector
from rstyle.values.frame_assignment import assign, assign2, assign_name
from rstyle.values.from_python import as_value
from rstyle.values.growing import place_of_name
from rstyle.values.indexing import extract, extract2, frame_cells, take_rows
from rstyle.values.making import character, integer, sequence
from rstyle.values.masks import Mask
from rstyle.values.scalars import Double, Integer, Logical, Position, Text, refuse_integer_dtype
from rstyle.values.single_cells import NUMBERS, frame_cell, read_cell, read_row, write_cell, write_row
from rstyle.values.subscripts import ALL, Empty, Subscript
from rstyle.values.to_python import simplify, to_numpy
from rstyle.values.vectors import DataFrame, Matrix, RObject, Vector

_SCALARS = frozenset({int, float, str, bool, Integer, Double, Text, Logical})


class KeepDims:
    """The type of ``r.keep_dims``: ``x.r[1, :, r.keep_dims]`` is R's ``x[1, , drop = FALSE]``."""


KEEP_DIMS = KeepDims()


def subscripts_of(key: object) -> tuple[list[Subscript], bool | None]:
    """R's subscripts for what stood between the brackets, and ``drop`` if it was given."""
    parts = key if isinstance(key, tuple) else (key,)
    subscripts = [_subscript(part) for part in parts if not isinstance(part, KeepDims)]
    return subscripts, None if len(subscripts) == len(parts) else False


def _subscript(part: object) -> Subscript:
    if isinstance(part, Empty):
        return part
    if (type(part) is np.ndarray and part.dtype.kind in "iu" and not part.all()) or (
        isinstance(part, FromZero) or (isinstance(part, np.integer) and part == 0)
    ):
        raise InputError("numpy's positions count from 0, and those of .r[...] from 1; add 1, or use plain brackets")
    if not isinstance(part, slice):
        return as_vector(as_value(part))
    if part.start is None and part.stop is None and part.step is None:
        return ALL
    if part.start is None or part.stop is None or part.step is not None:
        raise InputError("in .r[...], a:b is R's, which needs both ends and includes them; a bare : means all")
    return sequence(as_float(as_value(part.start)), as_float(as_value(part.stop)))


def read(owner: object, key: object, is_double: bool) -> RObject:
    if type(owner) is Vector and type(key) in NUMBERS and owner.room is not None and owner.type == "double":
        # The commonest step of all is written out, since each further call would add a tenth to a loop's time.
        position, cells = float(key), owner.cells  # type: ignore[arg-type]
        is_plain = 1 <= position <= len(cells) and owner.names is None and not owner.attributes
        if is_plain and (number := owner.room.item(int(position) - 1)) == number:
            return Double(number)
    x = owner if isinstance(owner, Vector) else as_vector(as_value(owner))
    if (cell := read_cell(x, key, is_double)) is not None:
        return cell
    if not is_double and (row := read_row(x, key)) is not None:
        return row
    subscripts, drop = subscripts_of(key)
    if is_double:
        item = extract2(x, subscripts)
        return item if isinstance(x, DataFrame) and len(subscripts) == 1 else simplify(item)
    part = extract(x, subscripts, drop)
    return simplify(part.copy() if part is x else part, as_mask=isinstance(owner, Mask))


def write(owner: object, key: object, value: object, is_double: bool) -> None:
    if type(owner) is Vector and type(key) in NUMBERS and type(value) is Double and owner.type == "double":
        position, number = float(key), float(value)  # type: ignore[arg-type]
        if owner.room is not None and 1 <= position <= len(owner.cells) and number == number:
            owner.room[int(position) - 1] = number
            return
    if not isinstance(owner, Vector):
        what = "the result of a comparison" if isinstance(owner, Mask) else "a single value"
        raise ArgumentError(f"{what} cannot be assigned into; first make it a vector with x = r.copy(x)")
    if write_cell(owner, key, value, is_double) or (not is_double and write_row(owner, key, value)):
        return
    if type(owner) is DataFrame and type(value) in _SCALARS and (found := frame_cell(owner, key)):
        write(*found, value, False)
        return
    (assign2 if is_double else assign)(owner, subscripts_of(key)[0], as_value(value))


def _place_of_name(x: Vector, name: str) -> int:
    """A name is an element of a vector or a list, and a column of a matrix."""
    names = x.labels(1) if isinstance(x, Matrix) else x.names
    if names is not None and (place := place_of_name(names, str(name))) >= 0:
        return place
    known = [] if names is None else names.tolist()
    raise KeyError(f"there is no {str(name)!r}{suggestion(name, known) or f'; the names are {listing(known)}'}")


def _is_names(key: object) -> bool:
    return isinstance(key, list | Vector) and len(key) > 0 and all(isinstance(part, str) for part in key)


def _for_numpy(key: object) -> object:
    for part in key if isinstance(key, tuple) else (key,):
        if isinstance(part, Position) or (isinstance(part, Vector) and part.counts_from_one):
            refuse_integer_dtype(int)
    return np.asarray(key) if isinstance(key, pd.Series) else key


def read_plain(x: Vector, key: object) -> object:
    if isinstance(key, str):
        place = _place_of_name(x, key)
        if x.type == "list" and x.dim is None:
            return x.data[place] if isinstance(x, DataFrame) else simplify(x.data[place])
        column = integer([place + 1])
        return extract(x, [ALL, column]) if isinstance(x, Matrix) else simplify(extract2(x, [column]))
    if _is_names(key):
        places = integer([_place_of_name(x, name) + 1 for name in key])  # type: ignore[attr-defined]
        return extract(x, [ALL, places], drop=False) if isinstance(x, Matrix) else extract(x, [places])
    if isinstance(x, DataFrame):
        if isinstance(key, tuple) and len(key) == 2 and key[1] is Ellipsis:
            # This is how scikit-learn picks the rows of an array.
            return take_rows(x, np.arange(x.nrow)[_for_numpy(key[0])])  # type: ignore[call-overload]
        if isinstance(key, tuple) or (not isinstance(key, slice) and np.asarray(key).dtype != bool):
            raise KeyError("a data frame's brackets take names, a slice or a mask; for R's indexing write d.r[i, j]")
        return take_rows(x, np.arange(x.nrow)[_for_numpy(key)])  # type: ignore[call-overload]
    if isinstance(key, int) and x.ndim == 1 and not isinstance(key, bool):
        place = range(x.length)[key]
        return simplify(x.data[place]) if x.type == "list" else _plain_element(x, place)
    if x.counts_from_one:
        return x.pick(np.atleast_1d(np.arange(x.length)[_for_numpy(key)]))  # type: ignore[call-overload]
    part = to_numpy(x)[_for_numpy(key)]  # type: ignore[call-overload]
    if isinstance(key, int | np.integer) and isinstance(part, np.ndarray):
        # The row is a copy, so m[i][j] = 0 would silently change nothing.
        part.flags.writeable = False
    return part


def _plain_element(x: Vector, place: int) -> object:
    one = x.pick(np.array([place]))
    return simplify(one.with_names(None)) if x.counts_from_one else to_numpy(one)[0]


def write_plain(x: Vector, key: object, value: object) -> None:
    new = as_value(value)
    if isinstance(key, str) and x.type in ("list", "NULL"):
        assign_name(x, str(key), new)
    elif isinstance(key, str) or _is_names(key):
        names = character([key] if isinstance(key, str) else key)  # type: ignore[arg-type]
        assign(x, [ALL, names] if isinstance(x, Matrix) else [names], new)
    elif isinstance(x, DataFrame):
        raise KeyError("a data frame's brackets assign to a column by name; for R's indexing write d.r[i, j] = ...")
    else:
        places = np.arange(1, x.length + 1).reshape(x.shape, order="F")[_for_numpy(key)]  # type: ignore[call-overload]
        if np.ndim(places) and x.type != "list":
            new = _broadcast(value, places.shape)
        (assign if np.ndim(places) else assign2)(x, [integer(places)], new)


def _broadcast(value: object, shape: tuple[int, ...]) -> RObject:
    """The cells that numpy would write to a block of that shape. R's recycling would run down the columns instead."""
    given = np.shape(value)  # type: ignore[call-overload]
    cells = as_vector(as_value(np.array(value) if isinstance(value, list | tuple) and len(given) > 1 else value))
    cells = frame_cells(cells) if isinstance(cells, DataFrame) else cells
    places = np.empty(shape, np.intp)
    places[...] = np.arange(cells.length).reshape(given if given != (shape[0], 1) or len(shape) > 1 else -1, order="F")
    return cells.pick(places.ravel("F"))

"""Reading with R's ``[``, ``[[`` and ``$``."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rstyle.errors import InputError, listing, suggestion
from rstyle.rtext.identifiers import make_unique
from rstyle.values.coercion import as_vector, concatenate, describe, formatted_column, promote
from rstyle.values.dates import Timed
from rstyle.values.labels import resampled_names
from rstyle.values.making import character
from rstyle.values.strictness import IN_FORMULA, refuse_in_formula
from rstyle.values.subscripts import (
    ALL,
    Empty,
    Subscript,
    axis_places,
    cell_places,
    find_places,
    grid_places,
    single_cell,
    single_place,
)
from rstyle.values.vectors import (
    Array,
    DataFrame,
    Factor,
    List,
    Matrix,
    Names,
    RObject,
    Vector,
    from_cells,
    null,
    objects,
)

_KEPT_CLASSES = frozenset({"AsIs", "noquote"})
_KEPT_ARRAY_CLASSES = _KEPT_CLASSES | {"table", "dgCMatrix", "Surv"}


def extract(x: Vector, subscripts: Sequence[Subscript], drop: bool | None = None) -> Vector:
    """R's ``x[...]``. `drop` is None where it was not given."""
    if x.type == "NULL":
        return x
    if isinstance(x, DataFrame):
        return _frame_part(x, subscripts, drop)
    if x.attributes and "Surv" in x.classes and (len(subscripts) == 1 or isinstance(subscripts[1], Empty)):
        # An element of survival times is a whole row.
        return _array_part(x, [subscripts[0], ALL], False).with_attributes(x.attributes)  # type: ignore[arg-type]
    if len(subscripts) == 1:
        return _elements(x, subscripts[0], drop)
    if not isinstance(x, Array) or len(subscripts) != len(x.dim):
        raise InputError(f"incorrect number of dimensions: {len(subscripts)} subscripts for what is {describe(x)}")
    return _array_part(x, subscripts, drop is not False)


def _elements(x: Vector, subscript: Subscript, drop: bool | None) -> Vector:
    if isinstance(subscript, Empty):
        return x
    result = x.pick(cell_places(x, subscript).within(x.length), any_missing=True)
    if isinstance(result, Factor) and drop:
        return Factor(result.coded().with_levels(result.coded().used_levels()), result.names)
    if x.dim is not None and len(x.dim) == 1 and (result.length > 1 or drop is False):
        return _of_same_class(result.with_dim([result.length], [result.names], x.titles), x)
    return result if x.dim is not None or x.type == "list" else _of_same_class(result, x)


def _of_same_class(part: Vector, whole: Vector) -> Vector:
    """A part loses the class, as those of a summary or a basis do, unless R has a method that keeps it."""
    keeping = _KEPT_CLASSES if whole.dim is None else _KEPT_ARRAY_CLASSES
    if not isinstance(whole, Factor) and keeping.isdisjoint(whole.classes):
        return part
    return part.with_attributes({"class": whole.attributes["class"]}) if "class" in whole.attributes else part


def _picked_labels(labels: Names, places: np.ndarray) -> Names:
    return None if labels is None else character(labels).pick(places, any_missing=True).data


def _array_part(x: Array, subscripts: Sequence[Subscript], drop: bool) -> Vector:
    per_axis = [axis_places(subscript, x, axis) for axis, subscript in enumerate(subscripts)]
    is_complete = all(places.min(initial=0) >= 0 for places in per_axis)
    if isinstance(x, Matrix) and type(x.cells) is np.ndarray and is_complete:
        # Whole columns lie together in memory, so they are picked first unless that would copy far more.
        columns = x.cells.reshape(x.ncol, x.nrow)
        if isinstance(subscripts[0], Empty):
            picked = columns.take(per_axis[1], axis=0)
        elif isinstance(subscripts[1], Empty):
            picked = columns.take(per_axis[0], axis=1)
        else:
            picked = columns[per_axis[1][:, None], per_axis[0]]
        cells = from_cells(picked.ravel(), x.type)
    else:
        cells = x.pick(grid_places(per_axis, x.dim), any_missing=True)
    dimnames = [_picked_labels(x.labels(axis), places) for axis, places in enumerate(per_axis)]
    result: Vector = cells.with_dim([len(places) for places in per_axis], dimnames, x.titles)
    result = drop_dimensions(result) if drop else result
    return result if result.dim is None else _of_same_class(result, x)


def drop_dimensions(x: Vector) -> Vector:
    """R's ``drop``: the array without its dimensions of length one."""
    if not isinstance(x, Array) or 1 not in x.dim:
        return x
    kept = [axis for axis, size in enumerate(x.dim) if size != 1]
    if len(kept) > 1:
        titles = None if x.titles is None else [x.titles[axis] for axis in kept]
        return x.with_dim([x.dim[axis] for axis in kept], [x.labels(axis) for axis in kept], titles)
    # A single cell keeps a name only if there is no doubt which.
    named = kept or [axis for axis in range(len(x.dim)) if x.labels(axis) is not None]
    return x.with_names(x.labels(named[0]) if len(named) == 1 else None)


def _frame_part(frame: DataFrame, subscripts: Sequence[Subscript], drop: bool | None) -> Vector:
    if len(subscripts) == 1 and isinstance(subscripts[0], Matrix):
        return _elements(frame_cells(frame), subscripts[0], None)
    if len(subscripts) == 1:
        return _frame_part(frame, [ALL, subscripts[0]], False)
    if len(subscripts) != 2:
        raise InputError(f"incorrect number of dimensions: {len(subscripts)} subscripts for a data frame")
    rows, columns = subscripts
    if drop is not False and not isinstance(rows, Empty) and _is_one_absent_column(frame, columns):
        # R refuses d[, "absent"], but not d[1, "absent"].
        return null()
    chosen = column_places(frame, columns)
    names = frame.names.take(chosen)
    if len(set(chosen.tolist())) < len(chosen):
        names = objects(make_unique(names))
    places = None if isinstance(rows, Empty) else row_places(frame, rows)
    parts: list[Vector] = [part if places is None else take_rows(part, places) for part in frame.data.take(chosen)]
    if len(parts) == 1 and drop is not False:
        return parts[0].copy()
    part = DataFrame(parts, names, frame.row_names if places is None else _picked_row_names(frame, places))
    if drop and part.nrow == 1:
        return List(part.data, part.names)
    # As in R, some of the rows keep every attribute, and some of the columns only the class.
    kept = frame.attributes if isinstance(columns, Empty) else {"class": frame.attributes.get("class")}
    return part.with_attributes(kept) if frame.attributes else part


def _is_one_absent_column(frame: DataFrame, columns: Subscript) -> bool:
    if isinstance(columns, Empty) or IN_FORMULA.get():
        return False
    places = find_places(columns, frame.ncol, frame.names).within(frame.ncol)
    return len(places) == 1 and places[0] < 0


def frame_cells(frame: DataFrame) -> Array:
    """A data frame's cells as one matrix, of text if any column is text or a factor."""
    columns = frame.column_values()
    if not all(part.is_number or part.type == "list" for part in columns):
        columns = list(map(formatted_column, columns))
    cells = concatenate(columns)
    return cells.with_dim((frame.nrow, cells.length // max(frame.nrow, 1)))


def column_places(frame: DataFrame, subscript: Subscript) -> np.ndarray:
    found = find_places(subscript, frame.ncol, frame.names)
    if found.reach() > frame.ncol or found.places.min(initial=0) < 0:
        missed = found.new_names[0] if found.new_names else None
        detail = "" if missed is None else f": there is no {missed!r}{suggestion(missed, frame.names)}"
        raise InputError(f"undefined columns selected{detail}")
    return found.places


def row_places(frame: DataFrame, subscript: Vector) -> np.ndarray:
    """The rows that a subscript picks, with -1 for those that are not there. As in R, a name may be abbreviated."""
    if subscript.type != "character":
        return find_places(subscript, frame.nrow).within(frame.nrow)
    labels = frame.row_labels()
    places = find_places(subscript, frame.nrow, labels).within(frame.nrow)
    for i in np.flatnonzero(places < 0):
        places[i] = _completed(subscript.strings()[i], labels)
    return places


def _completed(start: str | None, names: np.ndarray) -> int:
    """The place of the only name that starts so, or -1."""
    found = [place for place, name in enumerate(names.tolist()) if start and name and name.startswith(start)]
    return found[0] if len(found) == 1 else -1


def take_rows(x: Vector, places: np.ndarray) -> Vector:
    """Rows of a data frame or a matrix, or elements of a vector, by their places from 0. A place of -1 gives NA."""
    if isinstance(x, DataFrame):
        columns = [take_rows(column, places) for column in x.column_values()]
        return DataFrame(columns, x.names, _picked_row_names(x, places))
    if isinstance(x, Matrix):
        cells = x.pick(grid_places([places, np.arange(x.ncol)], x.dim), any_missing=True)
        return cells.with_dim((len(places), x.ncol), (_picked_labels(x.labels(0), places), x.labels(1)), x.titles)
    return _of_same_class(x.pick(places, any_missing=True), x) if x.dim is None else x.pick(places, any_missing=True)


def _are_distinct(places: np.ndarray) -> bool:
    if (places[1:] > places[:-1]).all():
        return True
    # Counting is quickest, unless a few rows are picked from very many.
    return bool(np.bincount(places).max() <= 1 if places.max() < 64 * len(places) else pd.Index(places).is_unique)


def _picked_row_names(frame: DataFrame, places: np.ndarray) -> range | np.ndarray:
    """As in R, a row that is picked again is named 5.1, and one that is not there is named NA."""
    names = frame.row_names
    is_complete = places.min(initial=0) >= 0
    if is_complete:
        picked = places + 1 if isinstance(names, range) else names.take(places)
        return picked if _are_distinct(places) else resampled_names(picked)
    known = places >= 0
    labels = np.full(len(places), "NA", object)
    picked = places[known] + 1 if isinstance(names, range) else names.take(places[known])
    labels[known] = list(map(str, picked.tolist()))
    return objects(make_unique(labels))


def extract2(x: Vector, subscripts: Sequence[Subscript]) -> RObject:
    """R's ``x[[...]]``. The item of a list is the list's own, not a copy."""
    if x.type == "NULL":
        return None
    if isinstance(x, DataFrame) and len(subscripts) == 2:
        column = as_vector(extract2(x, subscripts[1:]))
        if column.type == "NULL":
            refuse_in_formula("undefined columns selected")
            return None
        row = subscripts[0]
        if isinstance(row, Vector) and row.type == "character":
            row = Vector(row_places(x, row) + 1, "integer")
        return extract2(column, [row])
    if len(subscripts) > 1:
        return _item(x, single_cell(x, subscripts))
    subscript = subscripts[0]
    if x.type == "list" and isinstance(subscript, Vector) and subscript.length > 1:
        inner = as_vector(extract2(x, [subscript.pick(np.array([0]))]))
        if inner.type == "NULL":
            raise InputError("subscript out of bounds: there is nothing at the first level")
        return extract2(inner, [subscript.pick(np.arange(1, subscript.length))])
    found = single_place(subscript, x.length, x.names)
    if x.type == "list" and (found.new_names or found.places[0] < 0):
        return None
    if found.new_names:
        raise InputError(f"subscript out of bounds: there is no {found.new_names[0]!r}")
    return _item(x, found.places[0])


def _item(x: Vector, place: int) -> RObject:
    if not 0 <= place < x.length:
        raise InputError(f"subscript out of bounds: {place + 1 or 'NA'}, but the length is {x.length}")
    return x.data[place] if x.type == "list" else x.pick(np.array([place])).with_names(None)


def items_of(x: Vector) -> list[RObject]:
    """Each ``x[[i]]``, as ``lapply`` sees them."""
    if x.type == "list":
        return list(x.data)
    if isinstance(x, Factor) or isinstance(x.cells, Timed):
        return [_item(x, place) for place in range(x.length)]
    return list(promote(x, "list").data)


def dollar(x: Vector, name: str) -> RObject:
    """R's ``x$name``: the name may be abbreviated, and one that is not there gives NULL."""
    if x.type not in ("list", "NULL"):
        raise InputError(f"$ needs a data frame or a list, not {describe(x)}")
    names = objects([]) if x.names is None else x.names
    known = names.tolist()
    if name in known:
        return x.data[known.index(name)]
    hint = suggestion(name, known) or f"; its columns are {listing(known)}"
    refuse_in_formula(f"no column {name!r} in the data frame{hint}")
    place = _completed(name, names)
    return None if place < 0 else x.data[place]

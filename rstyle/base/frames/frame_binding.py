"""What ``cbind`` and ``rbind`` do when one of their arguments is a data frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rstyle.base.arguments import Argument, Dots
from rstyle.base.frames.making import RowNames, automatic, frame_of, has_repeats, joined_columns, only_counts
from rstyle.base.frames.making import data_frame as make_frame
from rstyle.errors import InputError, warn
from rstyle.rtext.identifiers import make_unique
from rstyle.values import (
    DataFrame,
    Factor,
    Matrix,
    Vector,
    as_bool,
    as_text,
    as_vector,
    concatenate,
    items_of,
    objects,
    recycle,
)
from rstyle.values.deparsing import deparse
from rstyle.values.operators import text_as_dates


def _without_options(dots: Sequence[Argument], *options: str) -> tuple[Dots, dict[str, Argument]]:
    values, given = Dots(), {}
    for argument in dots:
        if (name := argument.name.replace(".", "_")) in options:
            given[name] = argument
        else:
            values.append(argument)
    return values, given


def cbind_frames(dots: Sequence[Argument]) -> DataFrame:
    """The arguments side by side. The dots may hold ``stringsAsFactors`` and ``row.names``."""
    values, options = _without_options(dots, "stringsAsFactors", "row_names")
    values = Dots(map(_named_if_constant, values))
    as_factors = "stringsAsFactors" in options and as_bool(options["stringsAsFactors"].value)
    if "row_names" in options:
        return make_frame(values, row_names=options["row_names"].value, check_names=False, stringsAsFactors=as_factors)
    return joined_columns(values, as_factors)


def _named_if_constant(argument: Argument) -> Argument:
    """R names the column in ``cbind(1, d)`` for its code, which for one number is the number."""
    x = argument.value
    is_constant = isinstance(x, Vector) and x.type == "double" and x.length == 1 and x.dim is None
    return argument._replace(source=deparse(x)) if is_constant and not (argument.name or argument.source) else argument


def rbind_frames(dots: Sequence[Argument]) -> DataFrame:
    """The arguments one below another, with columns matched by name. The dots may hold ``make.row.names``."""
    values, options = _without_options(dots, "stringsAsFactors", "make_row_names")
    if "stringsAsFactors" in options and as_bool(options["stringsAsFactors"].value):
        raise InputError("rbind() does not support stringsAsFactors = TRUE")
    given = [(argument.name, as_vector(argument.value)) for argument in values]
    given = [(name, frame_of(x) if isinstance(x, Matrix) else x) for name, x in given if x.length]
    filled = [(name, x) for name, x in given if len(x)]
    if not filled:
        return frame_of(given[0][1] if given else None)
    first = next((x for _, x in filled if isinstance(x, DataFrame)), None)
    names = (_lone_row(filled[0][1]) if first is None else first).names.tolist()
    pieces = [_as_rows(x, names) for _, x in filled]
    models = pieces[0] if first is None else first
    lone_rows = [not isinstance(x, DataFrame) for _, x in filled]
    columns = [
        stacked_column([piece.data[j] for piece in pieces], models.data[j], lone_rows) for j in range(len(names))
    ]
    if "make_row_names" in options and not as_bool(options["make_row_names"].value):
        return DataFrame(columns, names)
    return DataFrame(columns, names, _stacked_row_names(filled, pieces))


def _lone_row(x: Vector) -> DataFrame:
    """A row below a frame without rows. R forgets that frame's columns, and names the new ones for their values."""
    items = [as_vector(item) for item in items_of(x)]
    if x.type == "list" and x.names is not None:
        return make_frame(Dots(map(Argument, x.names, items)))
    sources = [f'"{item.strings()[0]}"' if item.type == "character" else as_text(item).data[0] for item in items]
    return make_frame(Dots(Argument("", item, source or "NA") for item, source in zip(items, sources, strict=True)))


def _as_rows(x: Vector, names: list[str]) -> DataFrame:
    """A frame, a list or a vector as rows that have these columns, in this order."""
    if x.type != "list":
        if len(names) % x.length:
            warn("number of columns of result is not a multiple of vector length")
        return DataFrame(map(as_vector, items_of(recycle(x, len(names)))), names)
    if x.length != len(names):
        raise InputError("numbers of columns of arguments do not match")
    columns = [as_vector(item) for item in x.data]
    if len({len(column) for column in columns}) > 1:
        raise InputError("invalid list argument: all variables should have the same length")
    if x.names is not None and (own := x.names.tolist()) != names:
        if sorted(own) != sorted(names):
            raise InputError("names do not match previous names")
        places: dict[str, list[int]] = {}
        for place, name in enumerate(own):
            places.setdefault(name, []).append(place)
        columns = [columns[places[name].pop(0)] for name in names]
    return DataFrame(columns, names, x.row_names)


def stacked_column(parts: list[Vector], model: Vector, lone_rows: Sequence[bool]) -> Vector:
    """One column from its parts. The first data frame's column, `model`, says whether it is a factor or a date."""
    if isinstance(model, Matrix):
        if any(not isinstance(part, Matrix) or part.ncol != model.ncol for part in parts):
            raise InputError("the matrix columns of the arguments do not match")
        ends = np.cumsum([part.length for part in parts])
        grids = [
            np.arange(end - part.length, end).reshape(model.ncol, -1) for part, end in zip(parts, ends, strict=True)
        ]
        places = np.hstack(grids)
        return concatenate(parts).pick(places.ravel()).with_dim(places.shape[::-1], (None, model.labels(1)))
    if isinstance(model, Factor):
        return _stacked_factor(parts, model, lone_rows)
    if model.timed is not None:
        parts = [text_as_dates(part, model) for part in parts]
    column = concatenate([as_text(part) if isinstance(part, Factor) else part for part in parts])
    column.attributes = model.attributes
    return column


def _stacked_factor(parts: list[Vector], model: Factor, lone_rows: Sequence[bool]) -> Factor:
    """The text and factors of data frames add levels. A number, or a list's or vector's value, must be one already."""
    levels = dict.fromkeys(model.levels)
    for part, is_lone in zip(parts, lone_rows, strict=True):
        if is_lone:
            continue
        if isinstance(part, Factor):
            levels.update(dict.fromkeys(part.levels))
        elif part.type == "character":
            levels.update(dict.fromkeys(part.strings()[~part.is_na()].tolist()))
    all_levels = tuple(levels)
    coded = [part.coded().with_levels(all_levels) for part in parts]
    codes = np.concatenate([part.codes for part in coded])
    if (codes < 0).sum() > sum(part.is_na().sum() for part in parts):
        warn("invalid factor level, NA generated")
    is_ordered = all(part.ordered for part in parts if isinstance(part, Factor))
    return Factor(replace(coded[0], codes=codes, kind="ordered" if is_ordered else "factor", contrast=None))


def _stacked_row_names(given: list[tuple[str, Vector]], pieces: list[DataFrame]) -> RowNames:
    labels: list[np.ndarray] = []
    done, is_automatic = 0, True
    for (name, x), piece in zip(given, pieces, strict=True):
        if name:
            labels.append(objects([name] if piece.nrow == 1 else [f"{name}.{own}" for own in piece.row_labels()]))
            # R uses the name of a vector only if some other row has a name too.
            is_automatic = is_automatic and x.type != "list"
        elif x.type != "list" or (is_automatic and only_counts(piece.row_names)):
            labels.append(np.arange(done + 1, done + piece.nrow + 1))
        else:
            labels.append(np.asarray(piece.row_names))
            is_automatic = False
        done += piece.nrow
    if is_automatic:
        return automatic(done)
    joined = np.concatenate(labels)
    if joined.dtype != object and not has_repeats(joined):
        return joined
    return objects(make_unique(map(str, joined.tolist()), sep=""))

"""Making data frames: ``data.frame``, ``as.data.frame`` and ``expand.grid``."""

from __future__ import annotations

import math
import string
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rstyle.base.arguments import Argument, Dots
from rstyle.base.registry import r_function
from rstyle.errors import InputError, warn
from rstyle.rtext.identifiers import make_names
from rstyle.values import (
    Array,
    Coded,
    DataFrame,
    Factor,
    Matrix,
    Names,
    RObject,
    Vector,
    as_vector,
    extract2,
    objects,
    require_memory,
    take_rows,
)

RowNames = range | np.ndarray
_NOT_GIVEN = object()


def automatic(count: int) -> range:
    """R's automatic row names."""
    return range(1, count + 1)


def only_counts(row_names: RowNames) -> bool:
    """Whether the row names are the numbers 1, 2, ..., and so say nothing."""
    if isinstance(row_names, range):
        return True
    return row_names.dtype != object and np.array_equal(row_names, np.arange(1, len(row_names) + 1))


def has_repeats(labels: np.ndarray) -> bool:
    return len(pd.unique(labels)) < len(labels)


def names_or_blanks(x: Vector) -> list[str]:
    return [""] * x.length if x.names is None else list(x.names.tolist())


def as_arguments(x: Vector) -> Dots:
    """The items of a list as the arguments of a call."""
    return Dots(map(Argument, names_or_blanks(x), x.data))


def _factor_in_order(text: Vector) -> Factor:
    """Text as a factor whose levels are in the order of their first appearance."""
    codes, levels = pd.factorize(text.strings())
    return Factor(Coded(codes, tuple(levels.tolist()), "factor"))


def _column(x: Vector, strings_as_factors: bool) -> Vector:
    if strings_as_factors and x.type == "character" and "AsIs" not in x.classes:
        text = x.coded()
        return Factor(text.with_levels(text.used_levels()))
    column = x.bare()
    if x.dim is None:
        column.attributes = x.attributes
    return column


def _usable(labels: Names, count: int) -> RowNames:
    return automatic(count) if labels is None or has_repeats(labels) or pd.isna(labels).any() else labels


def _matrix_piece(x: Matrix, strings_as_factors: bool) -> DataFrame:
    cells, rows = x.bare(), x.labels(0)
    columns = [_column(cells.pick(np.arange(x.nrow) + j * x.nrow), strings_as_factors) for j in range(x.ncol)]
    if rows is not None and has_repeats(rows):
        rows = objects(make_names(rows))
    own = x.labels(1)
    names = [""] * x.ncol if own is None else [name or f"V{j}" for j, name in enumerate(own.tolist(), 1)]
    return DataFrame(columns, names, _usable(rows, x.nrow))


def _flattened(x: Array) -> Matrix:
    """An array of three or more dimensions as a matrix, with a column for each combination of all but the first."""
    names = None
    if x.dimnames is not None:
        margins = [range(1, size + 1) if own is None else own for own, size in zip(x.dimnames, x.dim, strict=True)]
        names = [str(label) for label in margins[1]]
        for margin in margins[2:]:
            names = [f"{name}.{label}" for label in margin for name in names]
    return x.with_dim((x.dim[0], math.prod(x.dim[1:])), (x.labels(0), names))  # type: ignore[return-value]


def _piece(value: RObject, strings_as_factors: bool) -> DataFrame:
    """The columns that one argument of ``data.frame`` stands for. Those without a name of their own have ""."""
    x = as_vector(value)
    if isinstance(x, DataFrame):
        return x
    if x.type == "NULL":
        return DataFrame([], [])
    if "AsIs" in x.classes:
        return DataFrame([x], [""], _usable(x.labels(0) if isinstance(x, Array) else x.names, len(x)))
    if isinstance(x, Array) and "table" in x.classes:
        return table_as_frame(x)
    if isinstance(x, Array) and len(x.dim) > 1:
        return _matrix_piece(x if isinstance(x, Matrix) else _flattened(x), strings_as_factors)
    if x.type == "list":
        return joined_columns(as_arguments(x), strings_as_factors)
    return DataFrame([_column(x, strings_as_factors)], [""], _usable(x.names, x.length))


def _piece_names(argument: Argument, piece: DataFrame, place: int) -> list[str]:
    own = piece.names.tolist()
    if len(own) != 1:
        own = [name or str(j) for j, name in enumerate(own, 1)]
        return [f"{argument.name}.{name}" for name in own] if argument.name else own
    source = argument.source
    if source.startswith("I(") and source.endswith(")"):
        source = source[2:-1]
    if source.count("`") == 2 and source[0] == source[-1] == "`":
        source = source[1:-1]
    return [own[0] or argument.name or source or f"V{place}"]


def joined_columns(dots: Sequence[Argument], strings_as_factors: bool = False) -> DataFrame:
    """The arguments side by side, with the short ones recycled and the names unchecked."""
    pieces = [_piece(argument.value, strings_as_factors) for argument in dots]
    counts = [piece.nrow for piece in pieces]
    count = max(counts, default=0)
    if any(rows != count and (rows == 0 or count % rows) for rows in counts):
        raise InputError(f"arguments imply differing number of rows: {', '.join(map(str, dict.fromkeys(counts)))}")
    columns: list[Vector] = []
    names: list[str] = []
    row_names = None
    for place, (argument, piece) in enumerate(zip(dots, pieces, strict=True), 1):
        names += _piece_names(argument, piece, place)
        if piece.nrow == count:
            columns += piece.column_values()
        else:
            columns += [take_rows(column, np.arange(count) % piece.nrow) for column in piece.column_values()]
        if row_names is None and not only_counts(piece.row_names) and any(label != "" for label in piece.row_names):
            if piece.nrow == count:
                row_names = piece.row_names
            else:
                warn("row names were found from a short variable and have been discarded")
    return DataFrame(columns, names, automatic(count) if row_names is None else row_names)


def _with_row_names(frame: DataFrame, given: Vector) -> DataFrame:
    if given.type == "NULL":
        return DataFrame(frame.data, frame.names, automatic(frame.nrow))
    if frame.ncol and given.length != frame.nrow:
        raise InputError(f"there are {given.length} row names for {frame.nrow} rows")
    if given.is_na().any():
        raise InputError("row names contain missing values")
    labels = given.data if given.type == "integer" and given.is_number else given.strings()
    if has_repeats(labels):
        raise InputError(f"duplicate row.names: {labels[pd.Index(labels).duplicated()][0]}")
    return DataFrame(frame.data, frame.names, labels)


def _with_row_names_from(frame: DataFrame, column: Vector) -> DataFrame:
    labels = extract2(frame, [column])
    if labels is None:
        raise InputError("'row.names' should specify one of the variables")
    kept = [place for place, item in enumerate(frame.data) if item is not labels]
    return _with_row_names(DataFrame(frame.data[kept], frame.names[kept], frame.row_names), as_vector(labels))


def with_checked_names(frame: DataFrame) -> DataFrame:
    return DataFrame(frame.data, make_names(frame.names), frame.row_names)


@r_function("data.frame", reach="row")
def data_frame(
    dots: Dots, *, row_names: RObject = _NOT_GIVEN, check_names: bool = True, stringsAsFactors: bool = False
) -> DataFrame:
    """A data frame of vectors, factors, matrices, lists and other data frames. Short ones are recycled.

    Examples
    --------
    >>> from rstyle import r
    >>> r.data_frame(x=[1, 2], g="a")
      x g
    1 1 a
    2 2 a
    """
    for argument in dots:
        if argument.name.replace(".", "_") in ("check_rows", "fix_empty_names"):
            raise InputError(f"data.frame() does not support {argument.name}")
    frame = joined_columns(dots, stringsAsFactors)
    if row_names is not _NOT_GIVEN:
        given = as_vector(row_names)
        names_a_column = given.length == 1 and frame.nrow != 1 and frame.ncol > 0
        frame = _with_row_names_from(frame, given) if names_a_column else _with_row_names(frame, given)
    return with_checked_names(frame) if check_names else frame


@r_function("as.data.frame")
def as_data_frame(
    dots: Dots,
    *,
    row_names: Vector | None = None,
    optional: bool = False,
    responseName: str = "Freq",
    stringsAsFactors: bool | None = None,
    check_names: bool = True,
    col_names: Vector | None = None,
) -> DataFrame:
    """A matrix, a list or a vector as a data frame. A table gives a row for each of its cells."""
    # The value comes in the dots, since a vector's column is named for its source text.
    if len(dots) != 1 or dots[0].name not in ("", "x"):
        raise InputError("as.data.frame() takes one value; give row.names and the other options by name")
    x = as_vector(dots[0].value)
    if isinstance(x, DataFrame):
        frame = DataFrame(x.data, x.names, x.row_names)
    elif isinstance(x, Array) and "table" in x.classes:
        frame = table_as_frame(x, responseName, stringsAsFactors is not False)
    elif x.type == "list" and x.dim is None:
        frame = _piece(x if col_names is None else x.with_names(col_names.strings()), bool(stringsAsFactors))
        frame = with_checked_names(frame) if check_names and not optional else frame
    else:
        frame = _piece(x, bool(stringsAsFactors))
        if x.dim is None or len(x.dim) == 1:
            names = [dots[0].source or "x"] * frame.ncol
        else:
            names = [name or f"V{j}" for j, name in enumerate(frame.names, 1)]
        frame = DataFrame(frame.data, names, frame.row_names)
    return frame if row_names is None else _with_row_names(frame, row_names)


def frame_of(value: RObject) -> DataFrame:
    """R's ``as.data.frame`` with no options."""
    return value if isinstance(value, DataFrame) else as_data_frame(Dots.of(value))


def letter_labels(count: int) -> list[str]:
    """What R calls the levels of a table that has no names for them: A to Z, then A1 to Z1, and so on."""
    return [f"{string.ascii_uppercase[i % 26]}{i // 26 or ''}" for i in range(count)]


def table_as_frame(x: Array, response: str = "Freq", strings_as_factors: bool = True) -> DataFrame:
    margins = Dots()
    for axis, size in enumerate(x.dim):
        labels = x.labels(axis)
        levels = Vector(objects(letter_labels(size) if labels is None else labels), "character")
        margins.append(Argument(x.titles[axis] if x.titles else "", levels))
    grid = expand_grid(margins, stringsAsFactors=strings_as_factors)
    return with_checked_names(DataFrame([*grid.data, x.bare()], [*grid.names, response]))


@r_function("expand.grid")
def expand_grid(dots: Dots, *, KEEP_OUT_ATTRS: bool = True, stringsAsFactors: bool = True) -> DataFrame:
    """A row for each combination of the values, with the first changing fastest. ``out.attrs`` is never kept."""
    if len(dots) == 1 and as_vector(dots[0].value).type == "list":
        dots = as_arguments(as_vector(dots[0].value))
    margins = dots.vectors()
    count = math.prod(margin.length for margin in margins) if margins else 0
    require_memory(8 * count * (len(margins) + 1), f"a grid of {count:,} rows")
    columns, run = [], 1
    for margin in margins:
        values = _factor_in_order(margin) if stringsAsFactors and margin.type == "character" else margin.bare()
        columns.append(values.pick(np.resize(np.arange(margin.length).repeat(run if count else 0), count)))
        run *= margin.length
    return DataFrame(columns, [argument.name or f"Var{j}" for j, argument in enumerate(dots, 1)], automatic(count))

"""R's ``as.*``: from one type to another, and from a data frame to a matrix."""

from __future__ import annotations

import re

import numpy as np

from rstyle.base.arguments import Learn
from rstyle.base.factors.making import learnt_levels
from rstyle.base.fitted_objects import is_fit, parts_of
from rstyle.base.registry import r_function
from rstyle.errors import InputError, listing, warn
from rstyle.syntax.deparsing import deparse as deparse_code
from rstyle.syntax.parsing import parse_expression
from rstyle.values import (
    NA_REAL,
    Array,
    Coded,
    DataFrame,
    Factor,
    Language,
    List,
    Matrix,
    Positions,
    RObject,
    Vector,
    as_numeric_matrix,
    as_text,
    as_vector,
    character,
    concatenate,
    double,
    integer,
    items_of,
    logical,
    nan_as_na,
)
from rstyle.values.coercion import flat_names, formatted_column
from rstyle.values.deparsing import item_texts
from rstyle.values.operators import LARGEST_INTEGER
from rstyle.values.strictness import IN_FORMULA

_DECIMAL = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity|nan)", re.IGNORECASE | re.ASCII)
_HEXADECIMAL = re.compile(r"[-+]?0x[\da-f]{1,200}", re.IGNORECASE | re.ASCII)
_TRUTHS = dict.fromkeys(("TRUE", "true", "True", "T"), 1) | dict.fromkeys(("FALSE", "false", "False", "F"), 0)
_NO_MEMORY = Learn()


def _single_items(x: Vector, type: str) -> list[Vector]:
    """The items of a list that is to become an atomic vector. A factor among them gives its code."""
    if not all(isinstance(item, Vector) and item.length == 1 and item.type != "list" for item in x.data):
        raise InputError(f"'list' object cannot be coerced to type '{type}'; use unlist() or as.matrix() first")
    return [integer(item.data) if isinstance(item, Factor) else item for item in x.data]


def _read_number(label: str) -> float | None:
    label = label.strip()
    if _DECIMAL.fullmatch(label):
        return float(label)
    if label in ("", "NA"):
        return NA_REAL
    return float.fromhex(label) if _HEXADECIMAL.fullmatch(label) else None


def _read_numbers(text: Coded) -> np.ndarray:
    numbers = [_read_number(label) for label in text.levels]
    unread = [place for place, number in enumerate(numbers) if number is None]
    if unread and (used := text.used())[unread].any():
        strays = listing(text.levels[place] for place in unread if used[place])
        warn(f"NAs introduced by coercion: {strays} cannot be read as numbers")
    return text.spread([NA_REAL if number is None else number for number in numbers], NA_REAL)


def learnt_codes(learn: Learn, x: Factor) -> Factor:
    """The factor over the levels that it had in training, so that new rows get the same codes."""
    return Factor(learnt_levels(learn, x.coded(), lambda: x.levels), x.names)


@r_function("as.numeric", "as.double", reach="row")
def as_numeric(learn: Learn, x: Vector) -> Vector:
    """Doubles, without names or dimensions. A factor gives its codes, not its labels."""
    if isinstance(x, Factor):
        return double(learnt_codes(learn, x).data)
    if x.type == "list":
        return double([as_numeric(_NO_MEMORY, item).data[0] for item in _single_items(x, "double")])
    return double(_read_numbers(x.coded()) if x.type == "character" else x.numbers())


@r_function("as.integer", reach="row")
def as_integer(learn: Learn, x: Vector) -> Vector:
    """Integers, by dropping any fraction. A factor gives its codes, not its labels."""
    if isinstance(x, Positions):
        return x.with_names(None)
    numbers = np.trunc(as_numeric(learn, x).data)
    too_large = np.abs(numbers) > LARGEST_INTEGER
    if too_large.any():
        if IN_FORMULA.get():
            # R's NA would take these rows out of the model.
            return double(numbers)
        warn("NAs introduced by coercion to integer range")
        numbers[too_large] = NA_REAL
    return integer(nan_as_na(numbers))


@r_function("as.logical", reach="row", mask=True)
def as_logical(x: Vector) -> Vector:
    if x.type == "list":
        numbers = np.array([as_logical(item).numbers()[0] for item in _single_items(x, "logical")])
    elif x.type == "character" or isinstance(x, Factor):
        text = x.coded()
        numbers = text.spread([_TRUTHS.get(label, np.nan) for label in text.levels], np.nan)
    else:
        numbers = x.numbers()
    return logical(numbers != 0, np.isnan(numbers))


@r_function("as.character", reach="row", any_type=True)
def as_character(x: RObject) -> Vector:
    """Text, with up to 15 significant digits. A formula gives "~" and its sides."""
    if isinstance(x, Language):
        return character(_call_parts(x))
    x = as_vector(x)
    return item_texts(x) if x.type == "list" else as_text(x)


def _call_parts(formula: Language) -> list[str]:
    call = parse_expression(str(formula))
    return [str(call.value), *(deparse_code(part, keep_integers=True) for part in call.children)]


@r_function("as.list")
def as_list(x: RObject) -> Vector:
    if is_fit(x):
        return parts_of(x)
    if x is not None and not isinstance(x, Vector):
        if isinstance(x, Language):
            raise InputError("a formula cannot be made a list; use as.character() or all.vars()")
        return List([x])
    x = as_vector(x)
    return x if type(x) is List else List(items_of(x), x.names)


@r_function("as.vector", reach="row")
def _as_vector(learn: Learn, x: Vector, mode: str = "any") -> Vector:
    """The cells without names or dimensions; a list keeps its names. A factor gives its labels."""
    if isinstance(x, Factor) and mode in ("any", "character"):
        return as_text(x)
    if mode != "any":
        return as_mode(x, mode, learn)
    if x.type == "list":
        return List(x.data, x.names) if isinstance(x, DataFrame) else x
    return x.with_names(None) if x.timed is None else double(x.numbers())


def as_mode(x: Vector, mode: str, learn: Learn = _NO_MEMORY) -> Vector:
    """The ``as.*`` that goes by that name."""
    if mode in ("numeric", "double", "integer"):
        return as_integer(learn, x) if mode == "integer" else as_numeric(learn, x)
    others = {"logical": as_logical, "character": as_character, "list": as_list}
    if mode not in others:
        raise InputError(f"a mode is numeric, double, integer, logical, character or list, not {mode!r}")
    return others[mode](x)  # type: ignore[operator, no-any-return]


@r_function("as.null")
def _as_null(x: RObject) -> None:
    return None


@r_function("as.array")
def _as_array(x: Vector) -> Vector:
    if isinstance(x, DataFrame):
        return as_matrix(x)
    return x if isinstance(x, Array) else x.with_dim([x.length], [x.names])


@r_function("as.matrix", reach="row")
def as_matrix(x: Vector, rownames_force: RObject = None, nrow: RObject = None, ncol: RObject = None) -> Matrix:
    """A vector as one column, or a data frame's columns side by side: as text, unless all of them are numbers.

    As in R, `nrow` and `ncol` have no effect.
    """
    if x.type == "NULL":
        raise InputError("NULL cannot be made a matrix")
    if isinstance(x, DataFrame):
        return _frame_matrix(x, rownames_force)
    if isinstance(x, Matrix):
        return x.with_attributes({"class": None}) if "dgCMatrix" in x.classes else x
    cells = x if x.timed is None else double(x.numbers())
    return cells.with_dim((x.length, 1), (x.names, None))  # type: ignore[return-value]


def _frame_matrix(frame: DataFrame, rownames_force: RObject) -> Matrix:
    columns = [as_matrix(part) if isinstance(part, DataFrame) else part for part in frame.column_values()]
    if IN_FORMULA.get():
        return as_numeric_matrix(frame)
    names = [flat for name, part in zip(frame.names, columns, strict=True) for flat in flat_names(name, part)]
    if not all(part.type == "list" or (part.is_number and part.timed is None) for part in columns):
        columns = list(map(formatted_column, columns))
    cells = concatenate(columns) if columns else logical([])
    keeps_rows = not isinstance(frame.row_names, range)
    if rownames_force is not None and not as_vector(rownames_force).is_na().any():
        keeps_rows = bool(rownames_force)
    return cells.with_dim((frame.nrow, len(names)), (frame.row_labels() if keeps_rows else None, names))  # type: ignore[return-value]


@r_function("data.matrix", reach="row")
def _data_matrix(frame: Vector, rownames_force: RObject = None) -> Matrix:
    """A data frame as a matrix of numbers. Factors and text give their codes."""
    if isinstance(frame, DataFrame) and not IN_FORMULA.get():
        frame = DataFrame(map(_as_codes, frame.column_values()), frame.names, frame.row_names)
    return as_matrix(frame, rownames_force)


def _as_codes(column: Vector) -> Vector:
    if column.type == "character":
        text = column.coded()
        column = Factor(text.with_levels(text.used_levels()))
    if column.type in ("logical", "integer"):
        return column.like(integer(column.data))
    return column.like(as_numeric(_NO_MEMORY, column))

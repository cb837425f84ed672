"""R's conversions between types, and the checks that functions make of their arguments."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rstyle.errors import InputError, listing
from rstyle.rtext.numbers import format_numbers
from rstyle.values.coded import Coded
from rstyle.values.dates import Dates, Timed, in_common_unit
from rstyle.values.making import character, matrix_of
from rstyle.values.missing import is_na_real
from rstyle.values.protocols import Language
from rstyle.values.strictness import refuse_in_formula
from rstyle.values.vectors import DataFrame, Factor, List, Matrix, RObject, Type, Vector, null

TYPE_ORDER: tuple[Type, ...] = ("NULL", "logical", "integer", "double", "character", "list")
"""From the least general type to the most."""


def describe(value: RObject) -> str:
    """What a value is, for a message."""
    if not isinstance(value, Vector):
        if value is None or isinstance(value, Language):
            return "NULL" if value is None else "a formula"
        return "a function" if callable(value) else f"a {type(value).__name__}"
    for kind, words in ((Factor, "a factor"), (DataFrame, "a data frame"), (Matrix, "a matrix"), (List, "a list")):
        if isinstance(value, kind):
            return words
    if isinstance(value.cells, Dates):
        return "a date"
    return {"character": "text", "double": "numeric", "integer": "numeric"}.get(value.type, value.type)


def as_vector(value: RObject) -> Vector:
    """Any R value, with NULL as an empty one. A function, a formula or a fit is refused."""
    if isinstance(value, Vector):
        return value
    if value is None:
        return null()
    raise InputError(f"a vector is needed here, not {describe(value)}")


def highest_type(values: Sequence[Vector]) -> Type:
    return max((value.type for value in values), key=TYPE_ORDER.index, default="NULL")


def promote(x: Vector, type: Type) -> Vector:
    """The cells of x, without attributes, in a type that is at least as general. A factor gives its codes."""
    if isinstance(x, Factor):
        x = Vector(x.data, "integer")
    if type == x.type:
        return x.bare()
    if type == "list":
        bare = x.bare()
        return List(bare.pick(np.array([place])) for place in range(x.length))
    if type == "character":
        return as_text(x)
    if type == "double":
        return Vector(x.numbers(), "double")
    return Vector(x.data.astype(np.int64) if type == "integer" and x.data.dtype == bool else x.data, type)


def as_text(x: Vector) -> Vector:
    """R's ``as.character`` of an atomic vector. A factor gives its labels."""
    if x.type == "character":
        return x.bare()
    if x.type == "list":
        raise InputError(f"text is needed here, not {describe(x)}")
    if x.type == "double" and x.timed is None and (gaps := x.is_na()).any():
        strings = x.strings()
        strings[gaps & ~is_na_real(x.data)] = "NaN"
        return character(strings)
    return character(x.coded() if x.length else [])


def formatted_column(column: Vector) -> Vector:
    """A column in a matrix of text. Numbers are written as ``format`` writes them, all to one width."""
    if column.type == "list":
        return column
    if column.type not in ("double", "integer") or not column.is_number or column.timed is not None:
        return as_text(column)
    texts = format_numbers(column.numbers(), scipen=100 if column.type == "integer" else 0)
    return character(None if is_missing else text for text, is_missing in zip(texts, column.is_na(), strict=True))


def concatenate(parts: Sequence[Vector]) -> Vector:
    """The cells of all the parts, without names, in the most general type among them. Factors alone give a factor."""
    parts = [part for part in parts if part.type != "NULL"]
    if not parts:
        return null()
    if all(isinstance(part, Factor) for part in parts):
        return Factor(_joined_codes([part.coded() for part in parts]))
    type = highest_type(parts)
    promoted = [part if part.type == type and not isinstance(part, Factor) else promote(part, type) for part in parts]
    if type == "list":
        return List(item for part in promoted for item in part.data)
    if type == "character" and all(isinstance(part.cells, Coded) or part.length == 1 for part in promoted):
        return character(_joined_codes([part.coded() for part in promoted]))
    arrays = in_common_unit([part.data for part in promoted])
    cells = np.concatenate(arrays)
    if type == "double" and isinstance(arrays[0], Timed):
        cells = arrays[0].like(cells)
    return Vector(cells, type)


def _joined_codes(parts: Sequence[Coded]) -> Coded:
    levels = tuple(dict.fromkeys(level for part in parts for level in part.levels))
    places = dict(zip(levels, range(len(levels)), strict=True))
    codes = [part.spread(np.array([places[level] for level in part.levels], np.intp), -1) for part in parts]
    is_ordered = all(part.kind == "ordered" and part.levels == levels for part in parts)
    return Coded(np.concatenate(codes), levels, "ordered" if is_ordered else "factor")


def recycle(x: Vector, length: int) -> Vector:
    """The cells and names repeated or cut to that length; NA if there are none."""
    if x.length == length:
        return x
    places = np.arange(length) % x.length if x.length else np.full(length, -1)
    return x.pick(places, any_missing=not x.length)


def as_numbers(value: RObject) -> np.ndarray:
    """The cells as flat float64, from numbers, logicals or a data frame of them. Text and factors are refused."""
    x = as_vector(value)
    if isinstance(x, DataFrame):
        x = as_numeric_matrix(x)
    if x.is_number or x.type == "NULL":
        return x.numbers()
    held = ""
    if x.type != "list" and (labels := x.coded().levels):
        held = f" (it holds {listing(sorted(labels, key=_reads_as_number), 3)})"
    raise InputError(f"numbers are needed here, not {'text' if x.type == 'character' else describe(x)}{held}")


def _reads_as_number(label: str) -> bool:
    return label.strip().lstrip("+-").replace(".", "", 1).isdigit()


def as_numeric_matrix(value: RObject, owner: str = "the data frame") -> Matrix:
    """A matrix of doubles, from a vector (as one column), a matrix or a data frame of numbers and logicals."""
    x = as_vector(value)
    if isinstance(x, Matrix):
        return Vector(as_numbers(x), "double").with_dim(x.dim, x.dimnames, x.titles)  # type: ignore[return-value]
    if not isinstance(x, DataFrame):
        return matrix_of(as_numbers(x)[:, None], x.names)
    names: list[str] = []
    for name, column in zip(x.names, x.column_values(), strict=True):
        if not column.is_number:
            raise InputError(
                f"column {name!r} of {owner} is not numeric; drop it, or code it with a formula or model_matrix()"
            )
        names += flat_names(name, column)
    cells = np.concatenate([np.empty(0), *(column.numbers() for column in x.column_values())])
    rows = None if isinstance(x.row_names, range) else x.row_labels()
    return Vector(cells, "double").with_dim((x.nrow, len(names)), (rows, names))  # type: ignore[return-value]


def flat_names(name: str, column: Vector) -> list[str]:
    """The names of a data frame's column where a matrix is spread out: ``NIR.1``, ``NIR.2`` and so on."""
    if not isinstance(column, Matrix) or column.ncol == 1:
        return [name]
    own = column.labels(1)
    return [f"{name}.{label}" for label in (range(1, column.ncol + 1) if own is None else own)]


def as_float(value: RObject) -> float:
    numbers = as_numbers(value)
    if len(numbers) != 1 or np.isnan(numbers[0]):
        raise InputError(f"a single number is needed, not {'NA' if len(numbers) == 1 else f'{len(numbers)} values'}")
    return float(numbers[0])


def as_int(value: RObject) -> int:
    """One whole number. As in R, a fraction is dropped, but not in a formula."""
    number = as_float(value)
    message = f"a whole number is needed, not {number:g}"
    if abs(number) > 2**53:
        raise InputError(message)
    if not number.is_integer():
        refuse_in_formula(message)
    return int(number)


def as_bool(value: RObject) -> bool:
    return as_float(value) != 0


def as_str(value: RObject) -> str:
    x = as_vector(value)
    if x.length != 1 or x.type == "list" or (text := x.strings()[0]) is None:
        raise InputError("a single string is needed")
    return str(text)

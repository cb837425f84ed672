"""Columns read from text, given the types that R gives them."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rstyle.errors import InputError, warn
from rstyle.rtext.collation import sort_levels
from rstyle.values import NA_REAL, Vector, as_value, as_vector, character, double, integer, logical, nan_as_na

CLASSES = ("character", "factor", "numeric", "double", "integer", "logical", "Date", "NULL")

_LOGICAL = {"T": True, "TRUE": True, "F": False, "FALSE": False}
# Ten digits are enough for all of R's integers.
_INTEGER = re.compile(r"\s*[-+]?0*\d{1,10}\s*", re.ASCII)
_TOTAL = re.compile(r"\s*(grand )?(totals?|sum)\b", re.IGNORECASE)
_NUMBER = r"\s*[-+]?(?:(?:\d+{0}?\d*|{0}\d+)(?:e[-+]?\d+)?|inf|infinity|nan)\s*"


def is_number(text: str, dec: str) -> bool:
    return re.fullmatch(_NUMBER.format(re.escape(dec)), text, re.IGNORECASE | re.ASCII) is not None


def from_text(cells: pd.Series, dec: str, na_strings: Sequence[str], in_r_types: bool) -> pd.Series:
    """The cells as logical values or as numbers, if all those that are not blank can be read so. Else they stay text.

    With `in_r_types`, integers are told from doubles, and cells that are all blank are logical.
    """
    blanks = {"", *na_strings}
    first = next((cell for cell in cells if isinstance(cell, str) and cell.strip() not in blanks), "0")
    if first not in _LOGICAL and not is_number(first, dec):
        return cells
    codes, distinct = pd.factorize(cells)
    # The None at the end is for the missing cells, whose code is -1.
    texts = [None if text.strip() in blanks else text for text in distinct.tolist()] + [None]
    values: np.ndarray | pd.api.extensions.ExtensionArray
    if first in _LOGICAL or (in_r_types and not any(texts)):
        if not set(texts) <= {None, *_LOGICAL}:
            return cells
        values = pd.array([_LOGICAL.get(text or "") for text in texts], dtype="boolean")
    else:
        number = re.compile(_NUMBER.format(re.escape(dec)), re.IGNORECASE | re.ASCII)
        if not all(map(number.fullmatch, filter(None, texts))):
            return cells
        values = np.array([float(text.replace(dec, ".")) if text else NA_REAL for text in texts])
        if in_r_types and all(map(_INTEGER.fullmatch, filter(None, texts))):
            values = pd.array(values, dtype="Int64")
    return pd.Series(values[codes], cells.index)


def in_numpy_dtype(column: pd.Series) -> pd.Series:
    """The column in a plain numpy dtype, if it can be. Integers with missing values become floats."""
    if isinstance(column.dtype, pd.BooleanDtype) and not column.hasnans:
        return column.astype(bool)
    if isinstance(column.dtype, pd.Int64Dtype):
        return column.astype(np.float64 if column.hasnans else np.int64)
    return column


def as_r_vector(column: pd.Series) -> Vector:
    """A column that was read in R's types, whose doubles already tell NA from NaN."""
    kind = column.dtype.kind
    if kind == "f":
        return double(column.to_numpy(copy=True))
    if kind == "b":
        return logical(column.to_numpy(bool, na_value=False), column.isna().to_numpy())
    if kind == "i":
        numbers = nan_as_na(column.to_numpy(np.float64, na_value=np.nan))
        return double(numbers) if (np.abs(numbers) >= 2**31).any() else integer(numbers)
    if kind == "O" and not isinstance(column.dtype, pd.CategoricalDtype):
        return character(np.where(column.isna(), np.array(None), column.to_numpy(object)))
    return as_vector(as_value(column.array))


def warn_of_totals(table: pd.DataFrame) -> None:
    """Warn of a last row of totals.

    A spreadsheet often ends in one, which a fit would take for one more observation.
    """
    if len(table) < 3:
        return
    cells = (table.index[-1], *(table.iat[-1, place] for place in range(min(2, table.shape[1]))))
    if not any(isinstance(cell, str) and _TOTAL.match(cell) for cell in cells):
        return
    numbers = table.select_dtypes("number").to_numpy(np.float64, na_value=np.nan)
    with np.errstate(invalid="ignore"):
        is_sum = np.isclose(numbers[-1], np.nansum(numbers[:-1], axis=0), atol=0) & (numbers[-1] != 0)
    if is_sum.any():
        warn(f"the last row holds the totals of those above it; nrows={len(table) - 1} leaves it out")


def as_factor(cells: pd.Series) -> pd.Series:
    return cells.astype(pd.CategoricalDtype(sort_levels(cells.dropna().unique())))


def as_class(column: pd.Series, wanted: str, name: str) -> pd.Series:
    """The column as the class that ``colClasses`` asks for. Except for numbers, it must have been read as text."""
    if wanted in ("character", "factor"):
        return as_factor(column) if wanted == "factor" else column
    if wanted == "Date":
        dates = pd.to_datetime(column.str.replace("/", "-"), format="%Y-%m-%d", errors="coerce")
        _require(dates.notna() | column.isna() | (column == ""), column, "a date as year-month-day", name)
        return dates
    if wanted == "logical":
        truths = column.str.strip().str.upper().map(_LOGICAL)
        _require(truths.notna() | column.isna() | (column == ""), column, "TRUE or FALSE", name)
        return truths.astype("boolean")
    if column.dtype.kind not in "if":
        _require(pd.to_numeric(column.astype(str), errors="coerce").notna() | column.isna(), column, "a number", name)
    numbers = column.astype(np.float64)
    if wanted != "integer":
        # A nullable column's gaps have just become NaN, and must be NA.
        return numbers if column.dtype.kind == "f" else pd.Series(nan_as_na(numbers.to_numpy()), column.index)
    is_whole = (numbers % 1 == 0) & (numbers.abs() < 2**63)
    _require(is_whole | numbers.isna(), column, "a whole number", name)
    return column.astype("Int64")


def _require(fits: pd.Series, column: pd.Series, expected: str, name: str) -> None:
    if not fits.all():
        row = int(np.argmin(fits))
        raise InputError(f"colClasses: column {name!r} has {str(column.iloc[row])!r} in row {row + 1}, not {expected}")

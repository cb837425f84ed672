"""From a text file to a data frame: pandas parses the rows, and R's rules name, type and label them."""

import csv
import io
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import EllipsisType
from typing import IO, Any, TypeAlias

import numpy as np
import pandas as pd

from rstyle.datasets.columns import (
    CLASSES,
    as_class,
    as_factor,
    as_r_vector,
    from_text,
    in_numpy_dtype,
    is_number,
    warn_of_totals,
)
from rstyle.datasets.dialects import Dialect, check_header, check_separator, check_widths
from rstyle.datasets.saved.compression import decompressed
from rstyle.datasets.saved.tree import FormatError
from rstyle.datasets.sources import open_source
from rstyle.errors import ArgumentError, InputError, listing
from rstyle.rtext.identifiers import make_names
from rstyle.rtext.numbers import as_character
from rstyle.runtime.argument_types import SelectionLike, VectorLike
from rstyle.runtime.arguments import flag, match_option, positions, real_number, whole_number
from rstyle.values import DataFrame, nan_as_na, objects

TextFile: TypeAlias = str | os.PathLike[str] | IO[str] | IO[bytes]
"""A path, a URL or an open file."""
RowNames: TypeAlias = int | str | VectorLike | EllipsisType | None
"""A column's position or name, or the labels themselves. ``...`` stands for an argument that was not given."""
ColumnClasses: TypeAlias = str | Sequence[str | None] | Mapping[str, str | None]
"""R's class for all the columns, for each in turn, or for some by name."""

# Before pandas 3.1, the default conversion of decimals can be wrong in the last bits.
_PANDAS_VERSION = tuple(map(int, pd.__version__.split(".")[:2]))
_EXACT_DECIMALS: dict[str, Any] = {"float_precision": "round_trip"} if _PANDAS_VERSION < (3, 1) else {}
_TEXT_CLASSES = ("character", "factor", "Date", "logical")
# The names of encodings that R knows and Python does not.
_ENCODINGS = {
    "UTF-8-BOM": "UTF-8",
    "NATIVE.ENC": "UTF-8",
    "UNKNOWN": "UTF-8",
    "UCS-2": "UTF-16",
    "UCS-2LE": "UTF-16LE",
    "UCS-2BE": "UTF-16BE",
    "UCS-4": "UTF-32",
    "UCS-4LE": "UTF-32LE",
    "UCS-4BE": "UTF-32BE",
    "LATIN-9": "ISO-8859-15",
    "MAC": "MacRoman",
}


@dataclass(frozen=True)
class Request:
    """The arguments of ``read_table``, as they were given."""

    file: TextFile | None
    header: bool | None
    sep: str
    quote: str
    dec: str
    row_names: RowNames
    col_names: Sequence[str] | None
    as_is: bool | SelectionLike | None
    na_strings: str | Sequence[str]
    colClasses: ColumnClasses | None
    nrows: int
    skip: int
    check_names: bool
    fill: bool | None
    strip_white: bool
    blank_lines_skip: bool
    comment_char: str
    stringsAsFactors: bool
    fileEncoding: str
    encoding: str
    text: str | Sequence[str] | None


def read(request: Request) -> pd.DataFrame:
    """The table in pandas' plain dtypes, in which integers with a missing value are floats."""
    return _read(request, in_r_types=False)


def read_r_frame(request: Request) -> DataFrame:
    """The table as an R data frame, with R's type for each column."""
    table = _read(request, in_r_types=True)
    labels = table.index
    row_names: range | np.ndarray = range(1, len(labels) + 1)
    if not isinstance(labels, pd.RangeIndex):
        row_names = labels.to_numpy() if labels.dtype.kind == "i" else objects(map(str, labels))
    return DataFrame((as_r_vector(column) for _, column in table.items()), table.columns, row_names)


def _read(request: Request, in_r_types: bool) -> pd.DataFrame:
    dialect = _dialect(request)
    try:
        return _table(dialect.plain(_content(request)), dialect, request, in_r_types)
    except pd.errors.ParserError as error:
        raise InputError(f"a quote is opened and never closed; close it, or pass quote='' ({error})") from None


def _dialect(request: Request) -> Dialect:
    for name, lengths in (("sep", (0, 1)), ("dec", (1,)), ("comment_char", (0, 1)), ("quote", (0, 1, 2, 3))):
        value = getattr(request, name)
        if not isinstance(value, str) or len(value) not in lengths or not value.isascii():
            expected = "quote marks" if name == "quote" else "one character"
            raise InputError(f"{name} must be {expected}, not {value!r}")
    skip, drops_blanks = whole_number(request.skip, "skip", 0), flag(request.blank_lines_skip, "blank_lines_skip")
    return Dialect(request.sep, request.quote, request.dec, request.comment_char, skip, drops_blanks)


def _content(request: Request) -> str:
    if (request.file is None) == (request.text is None):
        raise ArgumentError("give either file or text")
    content = _file_content(request.file) if request.text is None else "\n".join(_strings(request.text))
    encoding = str(request.fileEncoding or request.encoding or "UTF-8")
    encoding = _ENCODINGS.get(encoding.upper(), encoding)
    advice = "name its encoding, as in fileEncoding='latin1' or 'UTF-16LE'"
    try:
        text = content if isinstance(content, str) else str(content, encoding)
    except UnicodeError as error:
        raise InputError(f"the file is not {encoding} text ({error}); {advice}") from None
    except LookupError:
        raise InputError(f"fileEncoding {encoding!r} is not a known encoding") from None
    if "\0" in text:
        raise InputError(f"the file has zero bytes, so it is not {encoding} text; {advice}")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _file_content(file: object) -> str | memoryview:
    if isinstance(file, str | os.PathLike):
        with open_source(file) as source:
            content = source.read()
    elif hasattr(file, "read"):
        content = file.read()
    else:
        raise ArgumentError(f"file must be a path, a URL or an open file, not a {type(file).__name__}")
    try:
        return content if isinstance(content, str) else decompressed(content)
    except FormatError as error:
        raise InputError(f"{file} cannot be read: {error}") from None


def _strings(value: str | Sequence[str] | None) -> list[str]:
    return [] if value is None else [str(item) for item in np.atleast_1d(np.asarray(value, dtype=object))]


def _table(text: str, dialect: Dialect, request: Request, in_r_types: bool) -> pd.DataFrame:
    first = dialect.first_records(text)
    if not first:
        raise InputError("no lines available in the file")
    if request.col_names is None:
        check_separator(text, first, dialect)
    if type(request.header) is int and request.header == 0:
        raise InputError(
            "header=0 is pandas' way to say that there is a header, but R's that there is none; use True or False"
        )
    width = max(map(len, first))
    header = len(first[0]) == width - 1 if request.header is None else flag(request.header, "header")
    names = _names(first, header, dialect, request)
    has_labels = len(names) < width
    if has_labels:
        names = ["row.names", *names]
    classes = _classes(request.colClasses, names)
    if has_labels and classes[0] is None:
        classes[0] = "character"
    as_text = [place for place, wanted in enumerate(classes) if wanted in _TEXT_CLASSES]
    cells = _cells(text, dialect, request, len(names), header, as_text, in_r_types)
    columns = _typed(cells, names, classes, request, in_r_types)
    labels = request.row_names
    if isinstance(labels, EllipsisType):
        labels = 1 if has_labels else None
    index = _row_labels(labels, columns, names, len(cells))
    if has_labels and index.dtype.kind == "O" and index.astype(str).str.fullmatch("0|[1-9][0-9]{0,17}").all():
        index = index.astype(np.int64)  # Row numbers, as write.table saves them.
    frame = pd.DataFrame(columns, index=cells.index, copy=False)
    frame = frame.set_axis([names[place] for place in columns], axis=1).set_axis(index)
    warn_of_totals(frame)
    return frame


def _names(first: list[list[str]], header: bool, dialect: Dialect, request: Request) -> list[str]:
    width = max(map(len, first))
    if request.col_names is not None:
        names = _strings(request.col_names)
        # Under a header that is one field short, the first column holds the row names and needs no name of its own.
        needed = width - 1 if header and len(first[0]) < width else width
        if len(names) < needed:
            raise InputError(f"col_names has {len(names)} names, but the file has {width} columns")
    elif header:
        check_header(first, dialect)
        names = [name.strip(" \t") for name in first[0]]
    else:
        names = [f"V{number}" for number in range(1, width + 1)]
    return make_names(names) if flag(request.check_names, "check_names") else names


def _classes(given: ColumnClasses | None, names: list[str]) -> list[str | None]:
    if isinstance(given, Mapping):
        named = dict(zip(positions(list(given), len(names), "colClasses", names), given.values(), strict=True))
        given = [named.get(place) for place in range(len(names))]
    cycle = np.resize(np.asarray(given, dtype=object), len(names))
    return [None if pd.isna(wanted) else match_option(wanted, CLASSES, "colClasses") for wanted in cycle]


def _cells(
    text: str, dialect: Dialect, request: Request, width: int, header: bool, as_text: list[int], in_r_types: bool
) -> pd.DataFrame:
    """The rows below the header, in columns numbered from 0 that hold int64, float64 or text."""
    limit = real_number(request.nrows, "nrows")
    count = int(limit) if 0 < limit < np.inf else None
    above = next(dialect.records(text))[0] - dialect.skip if header else 0
    body = "".join(text.split("\n", above)[above:]).encode()
    # pandas would match a code such as 99 by value, and so take 99.0 too; R matches its spelling.
    na_strings = _strings(request.na_strings)
    codes = [mark for mark in na_strings if is_number(mark, ".") or is_number(mark, dialect.dec)]
    code_values = [float(code.replace(dialect.dec, ".")) for code in codes]

    def parse(text_columns: list[int]) -> pd.DataFrame:
        table: pd.DataFrame = pd.read_csv(
            io.BytesIO(body),
            sep=dialect.sep or r"\s+",
            header=None,
            names=range(width),
            nrows=count,
            decimal=dialect.dec,
            quotechar=dialect.quote[:1] or '"',
            quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
            skip_blank_lines=dialect.blank_lines_skip,
            na_values=[mark for mark in na_strings if mark not in codes],
            keep_default_na=False,
            low_memory=False,
            dtype=dict.fromkeys(text_columns, str),
            **_EXACT_DECIMALS,
        )
        return table

    fill = not dialect.blank_lines_skip if request.fill is None else flag(request.fill, "fill")
    records = slice(int(header), None if count is None else count + header)
    try:
        cells = parse(as_text)
    except pd.errors.ParserError:
        check_widths(text, dialect, width, True, records)
        raise
    # pandas pads a short line with empty fields.
    if not fill and (cells[width - 1].hasnans or (cells[width - 1] == "").any()):
        check_widths(text, dialect, width, False, records)
    # pandas takes more spellings for logical than R does, and makes objects of very large integers.
    misread = [place for place in range(width) if not _is_as_in_r(cells[place], code_values)]
    if in_r_types:
        misread += [place for place in range(width) if place not in misread and _may_be_integers(cells[place])]
    if misread:
        cells[misread] = parse(misread)[misread]
    return cells.mask(cells.isin(codes)) if codes else cells


def _is_as_in_r(column: pd.Series, missing_codes: list[float]) -> bool:
    if column.dtype.kind in "if":
        return not (missing_codes and column.isin(missing_codes).any())
    return pd.api.types.infer_dtype(column) in ("string", "empty")


def _may_be_integers(column: pd.Series) -> bool:
    """Whether the column must be read again as text, to tell R's integers from its doubles.

    In a column with a missing value, pandas reads 1 and 1.0 alike.
    """
    if column.dtype.kind != "f" or not column.hasnans:
        return False
    known = column.dropna().to_numpy()
    return bool((known == np.trunc(known)).all())


def _typed(
    cells: pd.DataFrame, names: list[str], classes: list[str | None], request: Request, in_r_types: bool
) -> dict[int, pd.Series]:
    as_is = not flag(request.stringsAsFactors, "stringsAsFactors") if request.as_is is None else request.as_is
    kept_text = positions([as_is] * len(names) if isinstance(as_is, bool) else as_is, len(names), "as_is", names)
    na_strings, strip = _strings(request.na_strings), flag(request.strip_white, "strip_white")
    columns = {}
    for place, (name, wanted) in enumerate(zip(names, classes, strict=True)):
        column = cells[place]
        if in_r_types and column.dtype.kind == "f":
            column = pd.Series(nan_as_na(column.to_numpy()), column.index)
        if strip and column.dtype.kind == "O":
            column = column.str.strip(" \t")
            column = column.mask(column.isin(na_strings))
        if column.dtype.kind == "O" and wanted not in _TEXT_CLASSES:
            column = from_text(column, request.dec, na_strings, in_r_types)
        if wanted is None:
            columns[place] = as_factor(column) if column.dtype.kind == "O" and place not in kept_text else column
        elif wanted != "NULL":
            columns[place] = as_class(column, wanted, name)
        if place in columns and not in_r_types:
            columns[place] = in_numpy_dtype(columns[place])
    return columns


def _row_labels(given: VectorLike | None, columns: dict[int, pd.Series], names: list[str], count: int) -> pd.Index:
    """The index that ``row_names`` asks for. A column that supplies it is removed from ``columns``."""
    if given is None:
        return pd.RangeIndex(1, count + 1)
    if np.asarray(given).size == 1:
        places = list(columns)
        if np.asarray(given).dtype.kind in "bif":
            given = whole_number(given, "row_names, which counts from 1,", 1)
        (chosen,) = positions(given, len(places), "row_names", [names[place] for place in places])
        given = columns.pop(places[chosen])
    labels = pd.Index(np.asarray(given))
    if len(labels) != count:
        raise InputError(f"row_names has {len(labels)} labels, but the file has {count} rows")
    if labels.hasnans or labels.has_duplicates:
        culprits = listing(labels[labels.isna() | labels.duplicated()].unique())
        raise InputError(f"duplicate or missing row names are not allowed: {culprits}; row_names=None numbers the rows")
    return labels.map(as_character) if labels.dtype.kind == "f" else labels

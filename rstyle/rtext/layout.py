"""Vectors, matrices and data frames laid out as R prints them. No text ends in a newline."""

import unicodedata
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rstyle.rtext.numbers import format_numbers
from rstyle.rtext.options import OPTIONS
from rstyle.rtext.terminal import printable

Labels: TypeAlias = Sequence[object] | np.ndarray | pd.Index
"""The names of a vector's entries, or of a matrix's rows or columns. None among them is R's NA."""

_ESCAPES = {code: f"\\{code:03o}" for code in (*range(32), 127)}
_ESCAPES |= {ord(character): f"\\{letter}" for character, letter in zip("\\\a\b\f\n\r\t\v", "\\abfnrtv", strict=True)}


def display_width(text: str) -> int:
    """The columns that the text takes on a terminal."""
    if text.isascii():
        return len(text)
    shown = printable(text)
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in shown)


def justify(cells: Sequence[str], width: int, right: bool = True) -> list[str]:
    """The cells padded to the width."""
    pad = str.rjust if right else str.ljust
    if "".join(cells).isascii():
        return [pad(cell, width) for cell in cells]
    return [pad(cell, width + len(cell) - display_width(cell)) for cell in cells]


def widest(cells: Sequence[str]) -> int:
    return max(map(len if "".join(cells).isascii() else display_width, cells), default=0)


def escaped(text: str) -> str:
    """The text with backslashes and control characters as R prints them."""
    return text.translate(_ESCAPES)


def quoted(text: str) -> str:
    """The text as an R string constant."""
    return '"' + text.translate(_ESCAPES).replace('"', '\\"') + '"'


def format_cells(
    values: ArrayLike, digits: int | None = None, quote: bool = True, na: str | None = None, scipen: int | None = None
) -> tuple[list[str], bool]:
    """A vector's entries as text, and whether they are strings (which R aligns on the left)."""
    array = np.asarray(values)
    if array.dtype.kind in "biuf":
        return format_numbers(array, digits, na="NA" if na is None else na, scipen=scipen), False
    if array.dtype.kind == "U":
        return list(map(quoted if quote else escaped, array.tolist())), True
    items = array.astype(str).tolist() if array.dtype.kind in "mM" else array.tolist()
    missing = pd.isna(array)
    kind = pd.api.types.infer_dtype(array[~missing])
    if kind in ("floating", "integer", "mixed-integer-float"):
        return format_cells(np.where(missing, np.nan, array).astype(float), digits, quote, na, scipen)
    is_text = kind != "boolean"
    if na is None:
        na = "<NA>" if is_text and not quote else "NA"
    write: Callable[[str], str] = str.upper
    if is_text:
        write = quoted if quote else escaped
    return [na if gone else write(str(item)) for item, gone in zip(items, missing, strict=True)], is_text


def _labels(labels: Labels) -> list[str]:
    items = labels.tolist() if isinstance(labels, pd.Index | np.ndarray) else labels
    return [escaped(label) if isinstance(label, str) else "<NA>" if label is None else str(label) for label in items]


def omitted(count: int, unit: str, columns: int = 0) -> list[str]:
    """The line that says how much ``max.print`` left out, or no line if everything was printed."""
    parts = [_counted(number, word) for number, word in ((count, unit), (columns, "column")) if number > 0]
    return [f" [ reached 'max' / getOption(\"max.print\") -- omitted {' and '.join(parts)} ]"] if parts else []


def _counted(number: int, noun: str) -> str:
    plural = "entries" if noun == "entry" else f"{noun}s"
    return f"{number} {noun if number == 1 else plural}"


def missingness_lines(count: int) -> list[str]:
    """The line of a summary that counts the incomplete rows, if any were dropped."""
    return [f"({_counted(count, 'observation')} deleted due to missingness)"] if count else []


def entries_shown(length: int) -> int:
    """How many entries of a vector are printed."""
    return length if length <= OPTIONS.max_print + 1 else OPTIONS.max_print


def rows_shown(rows: int, columns: int) -> int:
    """How many rows of a matrix are printed."""
    return min(rows, max(1, OPTIONS.max_print // max(columns, 1)))


def vector_text(
    values: ArrayLike, names: Labels | None = None, digits: int | None = None, quote: bool = True, gap: int = 1
) -> str:
    """R's print of a vector, named or not."""
    array = np.asarray(values)
    if len(array) == 0:
        kind = {"b": "logical", "i": "integer", "f": "numeric"}.get(array.dtype.kind, "character")
        return f"{'' if names is None else 'named '}{kind}(0)"
    cells, is_text = format_cells(array[: entries_shown(len(array))], digits, quote)
    return "\n".join(vector_lines(cells, names, not is_text, gap) + omitted(len(array) - len(cells), "entry"))


def vector_lines(cells: Sequence[str], names: Labels | None = None, right: bool = True, gap: int = 1) -> list[str]:
    """Cells that are already text, in lines: under their names, or else after the position of the first."""
    space, lines = " " * gap, []
    if names is None:
        width, margin = widest(cells), len(str(len(cells))) + 2
        cells, per_line = justify(cells, width, right), max(1, (OPTIONS.width - margin) // max(width + gap, 1))
        for start in range(0, len(cells), per_line):
            lines.append(space.join([f"[{start + 1}]".rjust(margin), *cells[start : start + per_line]]))
    else:
        labels = _labels(names[: len(cells)])
        width = max(widest(cells), widest(labels))
        both, per_line = (justify(labels, width), justify(cells, width)), max(1, OPTIONS.width // max(width + gap, 1))
        for start in range(0, len(cells), per_line):
            lines += [space.join(row[start : start + per_line]) + space for row in both]
    return list(map(printable, lines))


def matrix_text(
    columns: Sequence[np.ndarray | list[str] | list[float]] | np.ndarray,
    row_names: Labels | None = None,
    column_names: Labels | None = None,
    *,
    digits: int | None = None,
    quote: bool = True,
    right: bool = False,
    na: str | None = None,
    gap: int = 1,
    titles: tuple[str, str] | None = None,
) -> str:
    """R's print of a matrix, given as its columns (for an array, its transpose); each is formatted by itself.

    ``quote`` and ``right`` apply to columns of strings. ``titles`` are the names of the two dimensions.
    """
    named_rows = 0 if row_names is None else len(row_names)
    rows = len(columns[0]) if len(columns) else named_rows
    shown = rows_shown(rows, len(columns))
    formatted = [format_cells(column[:shown], digits, quote, na) for column in columns]
    aligned = [(cells, right or not is_text) for cells, is_text in formatted]
    lines = matrix_lines(aligned, rows, row_names, column_names, gap, titles)
    return "\n".join(lines + omitted(rows - shown, "row"))


def matrix_lines(
    columns: Sequence[tuple[list[str], bool]],
    rows: int,
    row_names: Labels | None = None,
    column_names: Labels | None = None,
    gap: int = 1,
    titles: Sequence[str] | None = None,
) -> list[str]:
    """Columns that are already text, each with whether it is aligned on the right. They may stop short of `rows`."""
    shown = len(columns[0][0]) if columns else rows
    if row_names is None:
        margin_width = len(str(rows + 1)) + 3
        row_labels = justify([f"[{row},]" for row in range(1, shown + 1)], margin_width)
    else:
        row_labels = _labels(row_names[:shown])
        margin_width = widest(row_labels)
    corner = "" if titles is None else titles[0]
    if titles is not None:
        indent = max(2, display_width(corner) - margin_width)
        row_labels, margin_width = [" " * indent + stub for stub in row_labels], margin_width + indent
    margin = justify([corner, *row_labels], margin_width, right=False)
    heads = [f"[,{j + 1}]" for j in range(len(columns))] if column_names is None else _labels(column_names)
    body = []
    for head, (cells, right) in zip(heads, columns, strict=True):
        column = [head, *cells]
        body.append(justify(column, widest(column), right))
    lines = []
    for panel in _panels(body, margin_width, gap):
        if titles is not None:
            lines.append(" " * margin_width + titles[1])
        lines += map((" " * gap).join, zip(margin, *panel, strict=True))
    return list(map(printable, lines))


def _panels(columns: list[list[str]], margin: int, gap: int) -> list[list[list[str]]]:
    """The columns in runs that fit on a line beside the row names."""
    panels: list[list[list[str]]] = [[]]
    used = margin
    for column in columns:
        width = display_width(column[0]) + gap
        if panels[-1] and used + width >= OPTIONS.width:
            panels.append([])
            used = margin
        panels[-1].append(column)
        used += width
    return panels


def columns_of(frame: pd.DataFrame) -> list[np.ndarray]:
    """The frame's columns as arrays, without building a Series for each where they share a dtype."""
    if len(set(frame.dtypes)) == 1:
        return list(frame.to_numpy().T)
    return [column.to_numpy() for _, column in frame.items()]


def frame_text(frame: pd.DataFrame, digits: int | None = None, row_names: bool = True) -> str:
    """R's print of a data frame."""
    row_labels = frame.index if row_names else [""] * len(frame)
    return matrix_text(columns_of(frame), row_labels, frame.columns, digits=digits, quote=False, right=True)

"""A sparse matrix as R's Matrix package prints it: a dot for each zero, under the units of its column."""

import math
from collections.abc import Sequence

import numpy as np

from rstyle.rtext.layout import matrix_text, widest
from rstyle.rtext.numbers import format_numbers
from rstyle.rtext.options import OPTIONS

_MOST_NAMED_COLUMNS = 9
_RULE = " " + "." * 30
_ADVICE = "in show(); maybe adjust options(max.print=, width=)"


def sparse_text(
    values: np.ndarray, row_names: Sequence[str], column_names: Sequence[str] | None, stored_row: int | None = None
) -> str:
    """R's print of a ``dgCMatrix`` with these (dense) values. The zeros of ``stored_row`` are written as numbers."""
    rows, columns = values.shape
    title = f'{rows} x {columns} sparse Matrix of class "dgCMatrix"'
    heads = [""] * columns if column_names is None or columns > _MOST_NAMED_COLUMNS else list(column_names)
    if values.size <= OPTIONS.max_print:
        return f"{title}\n{_block(values, row_names, heads, stored_row)}"
    kept = min(columns, max(1, math.ceil((OPTIONS.width - 6 - widest(row_names)) / 2)))
    room, cut = OPTIONS.max_print // kept, kept < columns
    values, heads = values[:, :kept], heads[:kept]
    if rows <= room:
        notice = f" .....suppressing {columns - kept} columns {_ADVICE}"
        return "\n".join([title, _block(values, row_names, heads, stored_row, cut), "", notice, _RULE])
    head, tail = slice(room - room // 2), slice(rows - room // 2, rows)
    what = f"{columns - kept} columns and {rows - room} rows" if cut else f"{rows - room} rows"
    top = _block(values[head], row_names[head], heads, stored_row, cut)
    bottom = _block(values[tail], row_names[tail], heads, None, cut)
    return "\n".join([title, top, "", _RULE, f" ........suppressing {what} {_ADVICE}", _RULE, bottom])


def _block(
    values: np.ndarray, row_names: Sequence[str], heads: list[str], stored_row: int | None, cut: bool = False
) -> str:
    stored = values != 0
    if stored_row is not None:
        stored[stored_row] = True
    columns = [_cells(column, shown) for column, shown in zip(values.T, stored.T, strict=True)]
    if cut:
        columns, heads = [*columns, np.full(len(values), "......")], [*heads, ""]
    return matrix_text(columns, row_names, heads, quote=False, right=True)


def _cells(column: np.ndarray, stored: np.ndarray) -> np.ndarray:
    """The zeros take part in choosing the column's notation, so one of them is formatted with the rest."""
    numbers = format_numbers(column if stored.all() else np.append(column[stored], 0.0))
    after_units = len(numbers[-1].lstrip()) - 1
    if "e" in numbers[-1] and "." not in numbers[-1]:
        after_units += 1
    cells = np.full(len(column), "." + " " * after_units, object)
    cells[stored] = numbers[: stored.sum()]
    return cells

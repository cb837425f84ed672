"""R's ``print`` of a data frame."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from rstyle.rtext.layout import matrix_lines, omitted
from rstyle.rtext.options import OPTIONS
from rstyle.values.array_printing import plain_lines
from rstyle.values.cells import Style, formatted_cells, printed_cells
from rstyle.values.coercion import flat_names
from rstyle.values.indexing import take_rows
from rstyle.values.making import character
from rstyle.values.vectors import DataFrame, Matrix

_WIDEST_ITEM = 12


def frame_lines(x: DataFrame, style: Style) -> list[str]:
    if x.ncol == 0:
        return [f"data frame with 0 columns and {x.nrow} row{'s' * (x.nrow != 1)}"]
    if x.nrow == 0:
        return [*plain_lines(character(x.names), Style(quote=False)), "<0 rows> (or 0-length row.names)"]
    shown = min(x.nrow, OPTIONS.max_print // x.ncol)
    top = x if shown == x.nrow else take_rows(x, np.arange(shown))
    assert isinstance(top, DataFrame)
    style = style.unquoted(right=True)
    flat = list(flat_columns(top, style.digits))
    columns = [printed_cells(character(cells), style) for _, cells in flat]
    stubs = top.row_labels() if style.row_names else [""] * shown
    lines = matrix_lines(columns, shown, stubs, [name for name, _ in flat], style.print_gap)
    return lines + omitted(x.nrow - shown, "row")


def flat_columns(x: DataFrame, digits: int | None = None) -> Iterator[tuple[str, list[str | None]]]:
    """The name and formatted cells of each column. A matrix or a data frame within gives several."""
    for name, column in zip(x.names, x.column_values(), strict=True):
        if isinstance(column, DataFrame):
            for inner, cells in flat_columns(column, digits):
                yield (f"{name}.{inner}" if column.ncol > 1 else inner), cells
            continue
        cells = formatted_cells(column, digits)
        if column.type == "list" and "AsIs" in column.classes:
            cells = [f"{cell[: _WIDEST_ITEM - 4]}...." if cell and len(cell) > _WIDEST_ITEM else cell for cell in cells]
        own = column.labels(1) if isinstance(column, Matrix) and column.ncol == 1 else None
        for j, label in enumerate(flat_names(name, column) if own is None else own):
            yield label, cells[j * x.nrow : (j + 1) * x.nrow]

"""R's ``print`` of vectors, factors, dates, matrices, arrays and tables. Each function gives the lines."""

from __future__ import annotations

import itertools
import math
from dataclasses import replace

import numpy as np

from rstyle.rtext.layout import (
    display_width,
    entries_shown,
    escaped,
    matrix_lines,
    omitted,
    quoted,
    rows_shown,
    vector_lines,
    widest,
)
from rstyle.rtext.options import OPTIONS
from rstyle.values.cells import Style, date_cells, number_cells, printed_cells, time_class, unit_name
from rstyle.values.dates import Dates, Timed
from rstyle.values.making import character
from rstyle.values.vectors import Array, Factor, Vector, objects


def plain_lines(x: Vector, style: Style) -> list[str]:
    """An atomic vector, or an array of any type, without its other attributes."""
    if isinstance(x, Array) and len(x.dim) > 1:
        return _matrix(x, style) if len(x.dim) == 2 else _array(x, style)
    if x.length == 0:
        named = "named " if x.names is not None else ""
        return [f"{named}{'numeric' if x.type == 'double' else x.type}(0)"]
    shown = entries_shown(x.length)
    cells, right = printed_cells(x if shown == x.length else x.pick(np.arange(shown)), style)
    title = list(x.titles) if x.titles is not None and x.names is not None else []
    return title + vector_lines(cells, x.names, right, style.print_gap) + omitted(x.length - shown, "entry")


def _matrix(x: Array, style: Style) -> list[str]:
    rows, columns = x.dim
    if rows == columns == 0:
        return ["<0 x 0 matrix>"]
    shown, kept = rows_shown(rows, columns), min(columns, OPTIONS.max_print)
    return _slice(x, 0, shown, style, kept) + omitted(rows - shown, "row", columns - kept)


def _slice(x: Array, start: int, shown: int, style: Style, kept: int | None = None) -> list[str]:
    """The first rows of the matrix whose cells begin at `start`. Each column has its own format."""
    rows, columns = x.dim[:2]
    # Rows of numbers that are left out still have their say in the format.
    places = np.arange(rows if x.is_number else shown) + start
    formatted = [printed_cells(x.pick(places + j * rows), style) for j in range(columns)[:kept]]
    heads = x.labels(1)
    if heads is None and not x.is_number:
        # Over text, a column's number stays on the left however the cells are aligned.
        heads = objects(f"[,{j}]".ljust(widest(cells)) for j, (cells, _) in enumerate(formatted, 1))
    tops = [(cells[:shown], right) for cells, right in formatted]
    return matrix_lines(tops, rows, x.labels(0), None if heads is None else heads[:kept], style.print_gap, x.titles)


def _array(x: Array, style: Style) -> list[str]:
    rows, columns, *outer = x.dim
    if not math.prod(outer):
        heading = f"<{' x '.join(map(str, x.dim))} array of {x.type}>"
        blank = [([""] * rows, True)] * columns
        outline = matrix_lines(blank, rows, x.labels(0), x.labels(1), style.print_gap, x.titles)
        return [heading, *map(str.rstrip, outline), ""]
    lines: list[str] = []
    room = OPTIONS.max_print // columns if columns and x.length > OPTIONS.max_print else rows * math.prod(outer)
    # The third subscript changes fastest.
    for count, backwards in enumerate(itertools.product(*map(range, reversed(outer)))):
        shown = min(rows, room - count * rows)
        if rows and shown <= 0:
            break
        labels = [_slice_label(x, axis, place) for axis, place in enumerate(reversed(backwards), 2)]
        lines += [f", , {', '.join(labels)}", "", *_slice(x, count * rows * columns, shown, style), ""]
    return lines + _omitted_slices(rows * math.prod(outer) - room, rows)


def _omitted_slices(hidden_rows: int, rows: int) -> list[str]:
    if hidden_rows <= 0:
        return []
    notice = omitted(hidden_rows // rows, "slice") or omitted(hidden_rows, "row")
    return [f"{notice[0]} "]


def _slice_label(x: Array, axis: int, place: int) -> str:
    labels = x.labels(axis)
    if labels is None:
        return str(place + 1)
    label = "NA" if labels[place] is None else labels[place]
    return label if x.titles is None else f"{x.titles[axis]} = {label}"


def table_lines(x: Vector, style: Style) -> list[str]:
    """Unlike a matrix, a table has one format for all its cells, and leaves missing ones blank."""
    if x.dim is not None and 0 in x.dim:
        return [f"< table of extent {' x '.join(map(str, x.dim))} >"]
    if x.type == "list":
        return plain_lines(x, style)
    cells = np.array(number_cells(x, style.digits) if x.is_number else x.strings(), object)
    cells[x.is_na()] = style.na_print or ""
    if style.zero_print is not None and x.is_number:
        cells[x.data == 0] = style.zero_print
    return plain_lines(x.like(character(cells)), style.unquoted(right=x.is_number))


def factor_lines(x: Factor, style: Style) -> list[str]:
    lines = plain_lines(x, style.unquoted()) if x.length else [f"{'ordered' if x.ordered else 'factor'}()"]
    if style.max_levels == 0:
        return lines
    write = quoted if style.quote else escaped
    levels = ["<NA>" if level is None else write(level) for level in x.coded().level_names()]
    joint = " < " if x.ordered else " "
    fitting = style.max_levels
    if fitting is None:
        ends = np.cumsum([display_width(level) + len(joint) for level in levels])
        fitting = max(1, int(np.sum(ends <= OPTIONS.width - len("Levels: ") - 7)))
    if len(levels) <= fitting:
        return [*lines, f"Levels: {joint.join(levels)}"]
    kept = [*levels[: fitting - 1], "...", levels[-1]] if fitting > 1 else [levels[0], "..."]
    return [*lines, f"{len(levels)} Levels: {joint.join(kept)}"]


def time_lines(x: Vector, timed: Timed, style: Style) -> list[str]:
    if isinstance(timed, Dates):
        if x.length == 0:
            return [f"{time_class(timed)} of length 0"]
        return plain_lines(x.like(character(date_cells(timed, with_zone=True))), style)
    if x.length == 1:
        return [f"Time difference of {number_cells(x, style.digits)[0]} {unit_name(timed)}"]
    return [f"Time differences in {unit_name(timed)}", *plain_lines(x, replace(style, quote=False))]

"""A table in Markdown, HTML or LaTeX, as knitr's ``kable`` writes it."""

from __future__ import annotations

import html
import itertools
from collections.abc import Callable
from typing import NamedTuple

from rstyle.base.arguments import Argument
from rstyle.base.registry import FUNCTIONS, r_function
from rstyle.base.text.each import written
from rstyle.base.text.settings import option
from rstyle.base.text.tabular import as_columns
from rstyle.errors import InputError
from rstyle.rtext.layout import display_width, widest
from rstyle.rtext.numbers import round_decimals
from rstyle.rtext.options import OPTIONS
from rstyle.values import Vector, as_bool, as_numbers, as_str, as_value, as_vector, character, double, logical
from rstyle.values.cells import Style
from rstyle.values.printing import printer

_LATEX_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)
_SIDES = {"l": "left", "c": "center", "r": "right"}


class _Column(NamedTuple):
    head: str
    cells: list[str]
    side: str

    def padded(self) -> list[str]:
        """The head and the cells at one width, which leaves a space on each side that they do not lean to."""
        texts = [self.head, *self.cells]
        width = max(widest(texts) + 1 + (self.side == "c"), 3)
        rooms = [width - display_width(text) for text in texts]
        before = [{"l": 0, "c": room // 2, "r": room}[self.side] for room in rooms]
        return [" " * left + text + " " * (room - left) for text, room, left in zip(texts, rooms, before, strict=True)]

    def mapped(self, edit: Callable[[str], str]) -> _Column:
        return _Column(edit(self.head), list(map(edit, self.cells)), self.side)


def _with_rule(column: _Column, marks_side: bool) -> list[str]:
    head, *cells = column.padded()
    left, right = (":" if marks_side and column.side in sides else "-" for sides in ("lc", "rc"))
    return [head, left + "-" * (display_width(head) - 2) + right, *cells]


def _pipe(columns: list[_Column], caption: str | None) -> list[str]:
    ruled = [_with_rule(column.mapped(lambda text: text.replace("|", "&#124;")), True) for column in columns]
    return [f"Table: {caption}", ""] * (caption is not None) + [
        f"|{'|'.join(row)}|" for row in zip(*ruled, strict=True)
    ]


def _simple(columns: list[_Column], caption: str | None) -> list[str]:
    ruled = [_with_rule(column, False) for column in columns]
    return [f"Table: {caption}", ""] * (caption is not None) + list(map("  ".join, zip(*ruled, strict=True)))


def _html(columns: list[_Column], caption: str | None) -> list[str]:
    def row(tag: str, texts: tuple[str, ...]) -> list[str]:
        styles = [f"text-align:{_SIDES[column.side]};" for column in columns]
        cells = [
            f'   <{tag} style="{style}"> {html.escape(text)} </{tag}>'
            for style, text in zip(styles, texts, strict=True)
        ]
        return ["  <tr>", *cells, "  </tr>"]

    lines = ["<table>"] if caption is None else ["<table>", f"<caption>{html.escape(caption)}</caption>"]
    lines += [" <thead>", *row("th", tuple(column.head for column in columns)), " </thead>", "<tbody>"]
    for texts in zip(*(column.cells for column in columns), strict=True):
        lines += row("td", texts)
    return ["\n".join([*lines, "</tbody>", "</table>"])]


def _latex(columns: list[_Column], caption: str | None) -> list[str]:
    place = "" if caption is None else "[t]"
    lines = [rf"\begin{{tabular}}{place}{{{'|'.join(column.side for column in columns)}}}", r"\hline"]
    for texts in zip(*([column.head, *column.cells] for column in columns), strict=True):
        lines += [" & ".join(text.translate(_LATEX_ESCAPES) for text in texts) + r"\\", r"\hline"]
    lines.append(r"\end{tabular}")
    if caption is None:
        return ["\n".join(["", *lines])]
    title = rf"\caption{{{caption.translate(_LATEX_ESCAPES)}}}"
    return ["\n".join([r"\begin{table}", "", title, r"\centering", *lines, r"\end{table}"])]


_WRITERS = {"pipe": _pipe, "markdown": _pipe, "simple": _simple, "pandoc": _simple, "html": _html, "latex": _latex}


def _is_numeric(x: Vector) -> bool:
    return x.is_number and x.type != "logical" and x.timed is None


def _cells(x: Vector, digits: float, format_args: list[Argument]) -> list[str]:
    shown = x
    if _is_numeric(x):
        rounded = double(round_decimals(x.numbers(), int(digits))) if x.type == "double" else x
        arguments = [Argument("", rounded), Argument("trim", logical([True])), *format_args]
        shown = as_vector(as_value(FUNCTIONS["format"].call(arguments)))
    cells = [cell.strip() for cell in written(shown)]
    if (na := option("knitr.kable.NA")) is None:
        return cells
    return [as_str(na) if is_missing else cell for cell, is_missing in zip(cells, x.is_na(), strict=True)]


def _is_unset(x: Vector | None) -> bool:
    return x is None or (x.length == 1 and bool(x.is_na()[0]))


@r_function("kable", scalar=False)
def _kable(
    x: Vector,
    format: str | None = None,
    digits: Vector | None = None,
    row_names: Vector | None = None,
    col_names: Vector | None = None,
    align: Vector | None = None,
    caption: str | None = None,
    *,
    format_args: Vector | None = None,
) -> Vector:
    """A table for a report. ``format`` is "pipe" (Markdown), "simple", "html" or "latex"."""
    format = format or ("pipe" if (usual := option("knitr.table.format")) is None else as_str(usual))
    if format not in _WRITERS:
        raise InputError(f'kable() writes "pipe", "simple", "html" or "latex", not {format!r}')
    table = as_columns(x)
    places = itertools.cycle([OPTIONS.digits] if digits is None else as_numbers(digits).tolist())
    extra = (
        []
        if format_args is None or format_args.names is None
        else list(map(Argument, format_args.names, format_args.data))
    )
    cells = [_cells(column, next(places), extra) for column in table.columns]
    sides = ["r" if _is_numeric(column) else "l" for column in table.columns]
    if align is not None:
        letters = "".join(written(align))
        if not letters or letters.strip("lcr"):
            raise InputError(f'align takes the letters "l", "c" and "r", not {letters!r}')
        sides = list(itertools.islice(itertools.cycle(letters), len(sides)))
    heads = (table.names or [""] * len(cells)) if col_names is None or _is_unset(col_names) else written(col_names)
    counted = list(map(str, range(1, table.nrow + 1)))
    if table.row_names not in (None, counted) if _is_unset(row_names) else as_bool(row_names):
        heads = heads if len(heads) > len(cells) else ["", *heads]
        cells, sides = [table.row_names or counted, *cells], ["l", *sides]
    if len(heads) != len(cells):
        raise InputError(f"col.names has {len(heads)} names, but the table has {len(cells)} columns")
    lines = _WRITERS[format](list(map(_Column, heads, cells, sides)), caption)
    return character(lines).with_attributes({"format": character([format]), "class": character(["knitr_kable"])})


@printer("knitr_kable")
def _kable_lines(x: Vector, style: Style) -> list[str]:
    is_markdown = as_str(x.attributes["format"]) not in ("html", "latex")
    return ["", ""] * is_markdown + written(x)

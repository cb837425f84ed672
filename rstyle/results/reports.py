"""Results as Markdown, HTML and LaTeX. Every label and cell is escaped, so that a user's text stays text."""

import html
import re
from collections.abc import Callable
from typing import Any, TypeAlias

import pandas as pd

from rstyle.rtext.layout import columns_of, format_cells

# A report is a list of parts: a string is a paragraph, and a Series or a DataFrame is a table.
Part: TypeAlias = str | pd.Series | pd.DataFrame

REPORT_DIGITS = 4
_FIXED_PREFERENCE = 3  # A table has room that a terminal lacks.
_NOTEBOOK_ROWS, _NOTEBOOK_COLUMNS = 100, 60
_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]|~#]")
_LATEX_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # After a row's closing \\ these would be read as its options.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", '"': "''", "‘": "`", "’": "'"}
)


def escape_markdown(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", html.escape(text, quote=False)).replace("$", r"\$")


def _escape_latex(text: str) -> str:
    return text.translate(_LATEX_ESCAPES)


def _escape_html(text: str) -> str:
    # Notebooks look for mathematics between dollar signs within one run of text; an element ends the run.
    return html.escape(text).replace("$", "<span>$</span>")


def _cells(column: Any, digits: int) -> tuple[list[str], bool]:
    cells, is_text = format_cells(column, digits, quote=False, na="", scipen=_FIXED_PREFERENCE)
    return [str(item) if is_text and cell else cell for item, cell in zip(column, cells, strict=True)], is_text


def _table(part: pd.Series | pd.DataFrame, style: str, escape: Callable[[str], str], digits: int) -> str:
    from tabulate import tabulate

    frame = part.to_frame("" if part.name is None else part.name) if isinstance(part, pd.Series) else part
    heads = [str(name) for name in frame.columns]
    columns = [_cells(column, digits) for column in columns_of(frame)]
    # Rows that are merely counted from 0 have no names in R.
    if not frame.index.equals(pd.RangeIndex(len(frame))):
        heads.insert(0, str(frame.index.name or ""))
        columns.insert(0, ([str(label) for label in frame.index], True))
    body = [[escape(" ".join(cell.split())) for cell in cells] for cells, _ in columns]
    return str(
        tabulate(
            list(zip(*body, strict=True)),
            [escape(" ".join(head.split())) for head in heads],
            tablefmt=style,
            disable_numparse=True,
            colalign=["left" if is_text else "right" for _, is_text in columns] if len(frame) else None,
        )
    )


def _render(parts: list[Part], style: str, escape: Callable[[str], str], line_break: str, digits: int) -> list[str]:
    return [
        line_break.join(escape(line.strip()) for line in part.strip().splitlines() if line.strip())
        if isinstance(part, str)
        else _table(part, style, escape, digits)
        for part in parts
    ]


def _html(parts: list[Part], digits: int) -> str:
    blocks = _render(parts, "unsafehtml", _escape_html, "<br>\n", digits)
    wrapped = [f"<p>{block}</p>" if isinstance(part, str) else block for part, block in zip(parts, blocks, strict=True)]
    return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *wrapped, "</div>"])


def _shortened(part: Part) -> list[Part]:
    if isinstance(part, str):
        return [part]
    corner = part.iloc[:_NOTEBOOK_ROWS]
    if isinstance(corner, pd.DataFrame):
        corner = corner.iloc[:, :_NOTEBOOK_COLUMNS]
    if corner.shape == part.shape:
        return [part]
    shown, whole = (" × ".join(map(str, table.shape)) for table in (corner, part))
    return [corner, f"The first {shown} of {whole} are shown."]


class Reportable:
    """Gives reports and a notebook display to whatever defines ``_tables``."""

    __slots__ = ()

    def _tables(self) -> list[Part]:
        """The paragraphs and tables of the report. Numbers are formatted by column; strings are left as they are."""
        raise NotImplementedError

    def to_markdown(self, *, digits: int = REPORT_DIGITS) -> str:
        """The result as Markdown, with numbers to at least ``digits`` significant figures."""
        return "\n\n".join(_render(self._tables(), "pipe", escape_markdown, "  \n", digits))

    def to_html(self, *, digits: int = REPORT_DIGITS) -> str:
        """The result as an HTML fragment, with numbers to at least ``digits`` significant figures."""
        return _html(self._tables(), digits)

    def to_latex(self, *, digits: int = REPORT_DIGITS) -> str:
        """The result as LaTeX that needs no package, with numbers to at least ``digits`` significant figures."""
        return "\n\n".join(_render(self._tables(), "latex_raw", _escape_latex, " \\\\\n", digits))

    def _repr_html_(self) -> str:
        return self.notebook_html()

    def notebook_html(self) -> str:
        """The HTML that a notebook shows, in which long tables are cut short."""
        return _html([piece for part in self._tables() for piece in _shortened(part)], REPORT_DIGITS)

"""Paragraphs and tables in Markdown, HTML and LaTeX. All text is escaped, so that a user's text stays text."""

import html
import re
import unicodedata
from collections.abc import Callable
from typing import TypeAlias

from rstyle.rtext.report_cells import Column

Block: TypeAlias = str | list[Column]
"""A paragraph or a table."""

_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]|~#$]")
_NOT_IN_A_LABEL = re.compile(r"[^\w:./+-]")
_BREAK_FOR_THE_CONSOLE = re.compile(r"(?<=[,+]) \n {4}")  # as R breaks a long call or formula
_TABLE_TAG = '<table style="margin-bottom: 1em">'
# A browser would otherwise break a number such as 9.7e-05 at its hyphen.
_CELL_STYLE = "padding: 0.15em 0.6em; white-space: nowrap; text-align: "

# LaTeX reads accented letters by itself, but stops at a Greek letter or a mathematical sign.
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
_SIGNS = {"≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "≈": r"\approx", "∞": r"\infty", "−": "-", "√": r"\surd"}


def _greek_command(letter: str) -> str:
    name = unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    return "\\" + (name.capitalize() if letter.isupper() else name.lower())


_LATEX_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # After a row's closing \\ these would be read as its options.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", '"': "''", "‘": "`", "’": "'"}
    | {letter: rf"\ensuremath{{{_greek_command(letter)}}}" for letter in _GREEK}
    | {sign: rf"\ensuremath{{{command}}}" for sign, command in _SIGNS.items()}
)


def markdown(blocks: list[Block], caption: str | None, label: str | None) -> str:
    """The caption is in the form that Pandoc and Quarto read, and the label is an anchor."""
    pieces = [
        _paragraph(block, _escape_markdown, "  \n")
        if isinstance(block, str)
        else _tabulated(block, _escape_markdown, "pipe")
        for block in blocks
    ]
    if caption:
        pieces.insert(_first_table(blocks) or 0, f"Table: {_escape_markdown(caption)}")
    if label:
        pieces.insert(0, f'<a id="{_key(label)}"></a>')
    return "\n\n".join(pieces)


def html_fragment(blocks: list[Block], caption: str | None, label: str | None) -> str:
    """The caption goes on the first table, and the label is the ``id`` of the whole."""
    captioned = _first_table(blocks)
    if caption and captioned is None:
        blocks = [caption, *blocks]
    anchor = f' id="{_key(label)}"' if label else ""
    pieces = [f'<div class="tex2jax_ignore mathjax_ignore"{anchor}>']
    for place, block in enumerate(blocks):
        if isinstance(block, str):
            pieces.append("<p>" + _paragraph(block, _escape_html, "<br>\n") + "</p>")
        else:
            pieces.append(_html_table(block, caption if place == captioned else None))
    return "\n".join([*pieces, "</div>"])


def latex(blocks: list[Block], caption: str | None, label: str | None) -> str:
    """With a caption or a label, the whole is one numbered table."""
    body = "\n\n\\medskip\\noindent\n".join(
        _paragraph(block, _escape_latex, " \\\\\n")
        if isinstance(block, str)
        else _tabulated(block, _escape_latex, "latex_raw")
        for block in blocks
    )
    if not caption and not label:
        return f"\\noindent\n{body}"
    # A label takes its number from the caption, so even an empty one is written.
    heading = [rf"\caption{{{_escape_latex(caption or '')}}}"]
    if label:
        heading.append(rf"\label{{{_key(label)}}}")
    return "\n".join([r"\begin{table}[htbp]", r"\centering", *heading, r"\medskip", body, r"\end{table}"])


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _escape_markdown(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", html.escape(_one_line(text), quote=False))


def _escape_latex(text: str) -> str:
    return _one_line(text).translate(_LATEX_ESCAPES)


def _escape_html(text: str) -> str:
    # Notebooks look for mathematics between dollar signs within one run of text; an element ends the run.
    return html.escape(_one_line(text)).replace("$", "<span>$</span>")


def _key(label: str) -> str:
    """A label as all three formats can hold it. LaTeX has no escapes there, so an odd character becomes its code."""
    return _NOT_IN_A_LABEL.sub(lambda found: f"-{ord(found[0]):x}", label)


def _first_table(blocks: list[Block]) -> int | None:
    return next((place for place, block in enumerate(blocks) if not isinstance(block, str)), None)


def _paragraph(text: str, escape: Callable[[str], str], line_break: str) -> str:
    lines = _BREAK_FOR_THE_CONSOLE.sub(" ", text).splitlines()
    return line_break.join(escape(line) for line in lines if line.strip())


def _side(column: Column) -> str:
    return "left" if column.is_text else "right"


def _tabulated(columns: list[Column], escape: Callable[[str], str], style: str) -> str:
    from tabulate import tabulate

    rows = list(zip(*(map(escape, column.cells) for column in columns), strict=True))
    heads = [escape(column.head) for column in columns]
    sides = [_side(column) for column in columns] if rows else None
    return str(tabulate(rows, heads, tablefmt=style, disable_numparse=True, colalign=sides))


def _html_table(columns: list[Column], caption: str | None) -> str:
    def row(tag: str, cells: tuple[str, ...]) -> str:
        written = (
            f'<{tag} style="{_CELL_STYLE}{_side(column)}">{_escape_html(cell)}</{tag}>'
            for column, cell in zip(columns, cells, strict=True)
        )
        return f"<tr>{''.join(written)}</tr>"

    title = [f"<caption>{_escape_html(caption)}</caption>"] if caption else []
    heads = row("th", tuple(column.head for column in columns))
    body = [row("td", cells) for cells in zip(*(column.cells for column in columns), strict=True)]
    return "\n".join([_TABLE_TAG, *title, "<thead>", heads, "</thead>", "<tbody>", *body, "</tbody>", "</table>"])

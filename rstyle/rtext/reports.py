"""``to_markdown``, ``to_html`` and ``to_latex``, which every table and summary has, with one set of arguments."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TextIO, TypeAlias

import pandas as pd

from rstyle.errors import ArgumentError
from rstyle.rtext import report_markup
from rstyle.rtext.report_cells import written_columns
from rstyle.rtext.report_markup import Block
from rstyle.runtime.arguments import flag, public, whole_number

Table: TypeAlias = pd.Series | pd.DataFrame
Part: TypeAlias = str | Table | Callable[[int], str | Table]
"""One part of a report: a paragraph, a table, or a function that makes either from the number of digits."""
File: TypeAlias = str | os.PathLike[str] | TextIO | None

REPORT_DIGITS = 4
_MOST_DIGITS = 22  # as in R
_NOTEBOOK_ROWS, _NOTEBOOK_COLUMNS = 100, 60


class Reportable:
    """Gives reports and a notebook display to whatever defines ``_tables``."""

    __slots__ = ()

    def _tables(self) -> list[Part]:
        """The paragraphs and tables of the report. Numbers are formatted by column; strings are left as they are."""
        raise NotImplementedError

    def report_parts(self) -> list[Part]:
        """The parts of the report, for another report to include."""
        return self._tables()

    @public
    def to_markdown(
        self,
        file: File = None,
        *,
        digits: int = REPORT_DIGITS,
        caption: str | None = None,
        label: str | None = None,
        index: bool | None = None,
    ) -> str | None:
        """The result as Markdown.

        Parameters
        ----------
        file : path or open text file, optional
            Where to write the text, in UTF-8. Without a file it is returned.
        digits : int
            The least number of significant figures.
        caption : str, optional
            The table's title, as plain text.
        label : str, optional
            The name by which the document refers to the table, such as ``"tab:fit"``.
        index : bool, optional
            Whether to show the rows' labels. By default they are shown unless they are pandas' default 0, 1, 2, ...

        Examples
        --------
        >>> from rstyle import coef, data, lm
        >>> print(coef(lm("mpg ~ wt", data("mtcars"))).to_markdown(digits=2, caption="Fuel use"))
        Table: Fuel use
        <BLANKLINE>
        |             |      |
        |:------------|-----:|
        | (Intercept) | 37.3 |
        | wt          | -5.3 |
        """
        blocks = _blocks(self._tables(), digits, index)
        return _delivered(report_markup.markdown(blocks, _text(caption, "caption"), _text(label, "label")), file)

    @public
    def to_html(
        self,
        file: File = None,
        *,
        digits: int = REPORT_DIGITS,
        caption: str | None = None,
        label: str | None = None,
        index: bool | None = None,
    ) -> str | None:
        """The result as an HTML fragment. The arguments are those of `to_markdown`."""
        blocks = _blocks(self._tables(), digits, index)
        fragment = report_markup.html_fragment(blocks, _text(caption, "caption"), _text(label, "label"))
        # A fragment cannot declare its encoding, and ASCII reads the same in all.
        return _delivered(fragment.encode("ascii", "xmlcharrefreplace").decode(), file)

    @public
    def to_latex(
        self,
        file: File = None,
        *,
        digits: int = REPORT_DIGITS,
        caption: str | None = None,
        label: str | None = None,
        index: bool | None = None,
    ) -> str | None:
        """The result as LaTeX that needs no package. The arguments are those of `to_markdown`."""
        blocks = _blocks(self._tables(), digits, index)
        return _delivered(report_markup.latex(blocks, _text(caption, "caption"), _text(label, "label")), file)

    def _repr_html_(self) -> str | None:
        return self.notebook_html()

    def notebook_html(self) -> str:
        """The HTML that a notebook shows, in which long tables are cut short."""
        parts = [piece for part in self._tables() for piece in _shortened(part)]
        return report_markup.html_fragment(_blocks(parts, REPORT_DIGITS, None), None, None)


def _blocks(parts: list[Part], digits: int, index: bool | None) -> list[Block]:
    digits = whole_number(digits, "digits", 1, _MOST_DIGITS)
    index = None if index is None else flag(index, "index")
    made = [part(digits) if callable(part) else part for part in parts]
    return [part if isinstance(part, str) else written_columns(part, digits, index) for part in made]


def _text(value: str | None, name: str) -> str | None:
    if value is None:
        return None
    if not isinstance(value, str):
        raise ArgumentError(f"{name} must be a string, not {value!r}")
    return str(value)


def _delivered(text: str, file: File) -> str | None:
    if file is None:
        return text
    if isinstance(file, str | os.PathLike):
        Path(file).expanduser().write_bytes(text.encode())
    elif hasattr(file, "write"):
        file.write(text)
    else:
        raise ArgumentError(f"file must be a path or an open text file, not {file!r}")
    return None


def _shortened(part: Part) -> list[Part]:
    if not isinstance(part, pd.Series | pd.DataFrame):
        return [part]
    corner = part.iloc[:_NOTEBOOK_ROWS]
    if isinstance(corner, pd.DataFrame):
        corner = corner.iloc[:, :_NOTEBOOK_COLUMNS]
    if corner.shape == part.shape:
        return [part]
    shown, whole = (" × ".join(map(str, table.shape)) for table in (corner, part))
    return [corner, f"The first {shown} of {whole} are shown."]

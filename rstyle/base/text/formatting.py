"""R's ``format``, and its relatives for dates, p-values and marks between thousands."""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rstyle.base.registry import r_function
from rstyle.base.text.each import from_labels, written
from rstyle.base.text.output import checked_digits
from rstyle.base.text.summary_tables import labelled_cells
from rstyle.errors import InputError
from rstyle.rtext.layout import display_width, escaped, justify, widest
from rstyle.rtext.numbers import format_pvalues
from rstyle.rtext.options import OPTIONS, fewer_digits
from rstyle.values import (
    DataFrame,
    RObject,
    Vector,
    as_bool,
    as_int,
    as_numbers,
    as_str,
    character,
    describe,
    refuse_in_formula,
    require_memory,
)
from rstyle.values.cells import date_cells, formatted_cells, is_text, number_cells
from rstyle.values.dates import Dates
from rstyle.values.strictness import IN_FORMULA

_NUMBER = re.compile(r"(\s*[-+]?)(\d+)(\.\d*)?(.*)", re.DOTALL)
_ALWAYS = 1000
"""A penalty so large that R's choice of notation is as good as made."""


def same_shape(x: Vector, cells: list[str] | list[str | None]) -> Vector:
    """The text with the names and dimensions of x."""
    text = character(cells)
    return text.with_names(x.names) if x.dim is None else text.with_dim(x.dim, x.dimnames, x.titles)


def marked(text: str, big_mark: str = "", decimal_mark: str = ".", drop_zeros: bool = False) -> str:
    """A written number with marks between its thousands and before its decimals."""
    found = _NUMBER.fullmatch(text)
    if found is None:
        return text
    sign, whole, decimals, rest = found.groups("")
    if drop_zeros and decimals:
        decimals, rest = (decimals, rest.removeprefix("e+00")) if rest else (decimals.rstrip("0").rstrip("."), "")
    first = (len(whole) - 1) % 3 + 1
    groups = [whole[:first], *(whole[start : start + 3] for start in range(first, len(whole), 3))]
    return sign + big_mark.join(groups) + decimals.replace(".", decimal_mark) + rest


@dataclass(frozen=True)
class _Format:
    trim: bool
    digits: int | None
    nsmall: int
    justify: str
    width: int
    na_encode: bool
    scipen: int | None
    big_mark: str
    decimal_mark: str
    drop_zeros: bool

    def of(self, x: Vector) -> Vector:
        if isinstance(x, DataFrame):
            columns = [self.column(column) for column in x.column_values()]
            return DataFrame(columns, x.names, x.row_names)
        if x.type == "list" or x.timed is not None:
            return same_shape(x, formatted_cells(x, self.digits, self.nsmall))
        return same_shape(x, self.text(x) if is_text(x) else self.numbers(x))

    def column(self, x: Vector) -> Vector:
        cells = (replace(self, justify="none") if is_text(x) else self).of(x)
        return (
            cells
            if cells.dim or isinstance(cells, DataFrame)
            else cells.with_attributes({"class": character(["AsIs"])})
        )

    def text(self, x: Vector) -> list[str | None]:
        na = "NA" if self.na_encode else None
        cells = [na if cell is None else cell for cell in x.strings()]
        if self.justify == "none":
            return cells
        width = max(self.width, widest([escaped(cell) for cell in cells if cell is not None]))
        return [None if cell is None else self.padded(cell, width) for cell in cells]

    def padded(self, cell: str, width: int) -> str:
        room = width - display_width(escaped(cell))
        before = {"left": 0, "centre": room // 2, "right": room}[self.justify]
        return " " * before + cell + " " * (room - before)

    def numbers(self, x: Vector) -> list[str]:
        cells = number_cells(x, self.digits, self.nsmall, scipen=self.scipen)
        cells = [(cell.lstrip() if self.trim else cell).rjust(self.width) for cell in cells]
        if self.big_mark or self.decimal_mark != "." or self.drop_zeros:
            cells = [marked(cell, self.big_mark, self.decimal_mark, self.drop_zeros) for cell in cells]
        return justify(cells, widest(cells)) if self.big_mark and not self.trim else cells


def _penalty(scientific: Vector | None) -> int | None:
    if scientific is None or scientific.is_na().all():
        return None
    if scientific.type == "logical":
        return -_ALWAYS if as_bool(scientific) else _ALWAYS
    return as_int(scientific)


@r_function("format", reach="row")
def _format(
    x: RObject,
    trim: Vector | None = None,
    digits: int | None = None,
    nsmall: int = 0,
    justify: str = "left",
    width: int | None = None,
    na_encode: bool = True,
    scientific: Vector | None = None,
    big_mark: str = "",
    *,
    decimal_mark: str = ".",
    drop0trailing: bool = False,
    format: str = "",
) -> Vector:
    """Values as text in a common format. For dates, the second argument is the layout, such as ``"%Y"``."""
    if isinstance(x, Vector) and isinstance(x.timed, Dates):
        return _strftime(x, format if trim is None else as_str(trim))
    refuse_in_formula(_needs_dates(x))
    if not isinstance(x, Vector):
        return character(["NULL"] if x is None else str(x).splitlines())
    if "summaryDefault" in x.classes and x.type == "double":
        names, cells = labelled_cells(x, digits or fewer_digits())
        return character(cells, names)
    side = next((name for name in ("left", "right", "centre", "none") if justify and name.startswith(justify)), None)
    if side is None:
        raise InputError(f'justify must be "left", "right", "centre" or "none", not {justify!r}')
    if not 0 <= nsmall <= 20:
        raise InputError(f"nsmall must be from 0 to 20, not {nsmall}")
    checked_digits(digits or 0)
    require_memory((width or 0) * x.length, "text of that width")
    is_trimmed = trim is not None and as_bool(trim)
    marks = (big_mark, decimal_mark, drop0trailing)
    return _Format(is_trimmed, digits, nsmall, side, width or 0, na_encode, _penalty(scientific), *marks).of(x)


def _needs_dates(x: RObject) -> str:
    return f"dates are needed here, but this is {describe(x)}; convert text with as.Date()"


@r_function("strftime", reach="row")
def _strftime(x: Vector, format: str = "") -> Vector:
    dates = x.timed
    if not isinstance(dates, Dates):
        raise InputError(_needs_dates(x))
    # In a formula the layout must not depend on the other rows.
    layout = format or ("%Y-%m-%d" if IN_FORMULA.get() else "")
    codes, distinct = pd.factorize(np.asarray(dates))
    return from_labels(codes, [*date_cells(dates.like(distinct), layout), None]).with_names(x.names)


@r_function("prettyNum")
def _pretty_num(
    x: Vector, big_mark: str = "", *, digits: int | None = None, scientific: Vector | None = None
) -> Vector:
    """Each number formatted by itself, with marks between its thousands."""
    if x.is_number:
        checked_digits(digits or 0)
        cells = [number_cells(x.pick(np.array([i])), digits, scipen=_penalty(scientific))[0] for i in range(x.length)]
    else:
        cells = written(x)
    return same_shape(x, [marked(cell, big_mark) for cell in cells])


@r_function("format.pval")
def _format_pval(
    pv: Vector, digits: int | None = None, eps: float = sys.float_info.epsilon, na_form: str = "NA"
) -> Vector:
    """P-values as text, with those below ``eps`` as a bound."""
    figures = max(1, OPTIONS.digits - 2) if digits is None else checked_digits(digits)
    return character(format_pvalues(as_numbers(pv), figures, eps, na_form))

"""R's ``print``: the choice of a printer by class, and the printout of lists and of attributes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from rstyle.rtext.identifiers import backticked
from rstyle.rtext.layout import entries_shown, omitted
from rstyle.rtext.options import OPTIONS, changed_options
from rstyle.rtext.sparse import sparse_text
from rstyle.rtext.terminal import printable
from rstyle.values.array_printing import factor_lines, plain_lines, table_lines, time_lines
from rstyle.values.cells import Style
from rstyle.values.frame_printing import frame_lines
from rstyle.values.making import character
from rstyle.values.vectors import DataFrame, Factor, Matrix, RObject, Vector

Printer: TypeAlias = Callable[[Vector, Style], list[str]]

PRINTERS: dict[str, Printer] = {}
"""For a class, the function that gives the lines of its printout. The first of a value's classes to have one wins."""

_PLAIN = Style()


def printer(*classes: str) -> Callable[[Printer], Printer]:
    """Enter a function in `PRINTERS`."""

    def enter(function: Printer) -> Printer:
        PRINTERS.update(dict.fromkeys(classes, function))
        return function

    return enter


def print_text(x: RObject, style: Style = _PLAIN) -> str:
    """What R's ``print`` writes, without the last newline."""
    return printable("\n".join(print_lines(x, style)))


def print_lines(x: RObject, style: Style = _PLAIN, tag: str = "") -> list[str]:
    """The lines of the printout. `tag` is the way to x from the list that holds it, such as ``$a[[2]]``."""
    if not isinstance(x, Vector) or x.type == "NULL":
        return ["NULL" if x is None or isinstance(x, Vector) else repr(x)]
    for name in x.classes:
        if name in PRINTERS:
            return PRINTERS[name](x, style)
    if isinstance(x, DataFrame):
        return frame_lines(x, style)
    if isinstance(x, Factor):
        *cells, levels = factor_lines(x, style)
        others = without_class(x, *x.classes).with_attributes(x.contrast_attribute())
        return [*cells, *_attribute_lines(others, style.unquoted(), tag), levels]
    if x.timed is not None:
        return time_lines(x, x.timed, style)
    is_list = x.type == "list" and len(x.dim or ()) < 2
    lines = _list_lines(x, style, tag) if is_list else plain_lines(x, style)
    return lines + _attribute_lines(x, style, tag)


def _list_lines(x: Vector, style: Style, tag: str) -> list[str]:
    if x.length == 0:
        return ["list()" if x.names is None else "named list()"]
    shown, lines = entries_shown(x.length), []
    for place, item in enumerate(x.data[:shown]):
        name = "" if x.names is None else x.names[place]
        step = "$<NA>" if name is None else f"${backticked(name)}" if name else f"[[{place + 1}]]"
        lines += [tag + step, *_part_lines(item, style, tag + step), ""]
    return lines + omitted(x.length - shown, "entry")


def _attribute_lines(x: Vector, style: Style, tag: str) -> list[str]:
    lines = []
    for name, value in x.attributes.items():
        if name != "comment":
            own_tag = f'{tag if tag.endswith(")") else ""}attr(,"{name}")'
            lines += [own_tag, *_part_lines(value, style, own_tag)]
    return lines


def _part_lines(part: RObject, style: Style, tag: str) -> list[str]:
    """A value with a class is printed by a call of its own, which starts its tags afresh."""
    return print_lines(part, style, "" if isinstance(part, Vector) and part.classes else tag)


def without_class(x: Vector, *names: str) -> Vector:
    """A copy that no longer has these classes, for a printer that hands on to the next."""
    left = [name for name in x.classes if name not in names]
    return x.with_attributes({"class": character(left) if left else None})


@printer("table")
def _table(x: Vector, style: Style) -> list[str]:
    others = x.with_attributes({"class": None, "call": None})
    return table_lines(x, style) + _attribute_lines(others, style, "")


@printer("AsIs")
def _as_is(x: Vector, style: Style) -> list[str]:
    return print_lines(without_class(x, "AsIs"), style)


@printer("noquote")
def _noquote(x: Vector, style: Style) -> list[str]:
    # R keeps the choice of noquote(right = TRUE) as the name of the class.
    given = x.attributes["class"]
    if isinstance(given, Vector) and given.names is not None and "right" in given.names:
        style = replace(style, right=True)
    return print_lines(without_class(x, "noquote"), style.unquoted())


@printer("dgeMatrix")
def _dense(x: Vector, style: Style) -> list[str]:
    assert isinstance(x, Matrix)
    return [f'{x.nrow} x {x.ncol} Matrix of class "dgeMatrix"', *plain_lines(x, style)]


@printer("sparseSummary")
def _triplets(x: Vector, style: Style) -> list[str]:
    header = x.attributes.get("header")
    return [*(header.strings() if isinstance(header, Vector) else ()), *print_lines(without_class(x, "sparseSummary"))]


@printer("dgCMatrix")
def _sparse(x: Vector, style: Style) -> list[str]:
    assert isinstance(x, Matrix)
    rows, columns = x.labels(0), x.labels(1)
    names = (
        [f"[{row},]".rjust(len(str(x.nrow + 1)) + 3) for row in range(1, x.nrow + 1)] if rows is None else list(rows)
    )
    # glmnet stores its intercepts even where they are zero.
    stored_row = 0 if names[:1] == ["(Intercept)"] else None
    heads = None if columns is None else list(columns)
    with changed_options(digits=style.digits or OPTIONS.digits):
        return [sparse_text(np.asarray(x.grid(), float), names, heads, stored_row)]

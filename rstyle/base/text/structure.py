"""R's ``str``: the structure of a value, a line to each part."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from rstyle.base.fits import as_fit
from rstyle.base.registry import r_function
from rstyle.base.text.formatting import marked
from rstyle.base.text.output import checked_digits, write
from rstyle.errors import NotPorted
from rstyle.rtext.layout import justify, quoted, widest
from rstyle.rtext.numbers import signif
from rstyle.rtext.options import OPTIONS
from rstyle.values import DataFrame, Factor, Language, List, RObject, Vector, as_int, character, integer
from rstyle.values.cells import date_cells, number_cells, time_class, unit_name
from rstyle.values.dates import Dates

_TYPES = {"logical": "logi", "integer": "int", "double": "num", "character": "chr"}
_USUAL_COUNT = 4
_ROOM_FOR_LEVELS = 13
_LONGEST_TEXT = 128


@dataclass(frozen=True)
class _Outline:
    """How to describe a value, and where it stands among the lists that hold it."""

    max_level: int | None
    vec_len: float | None
    digits: int
    give_attr: bool
    list_len: int
    give_length: bool = True
    level: int = 0
    indent: str = " "

    def lines(self, x: RObject) -> list[str]:
        """The first line goes on from the name of the item; the others are whole."""
        if not isinstance(x, Vector):
            return [_other(x)]
        if isinstance(x.timed, Dates) and x.length:
            return [self.dates(x, x.timed)]
        lines = self.items(x) if x.type == "list" else [self.factor(x) if isinstance(x, Factor) else self.atomic(x)]
        for name, value in _attributes(x).items() if self.give_attr else ():
            first, *rest = self.inner().lines(value)
            lines += [f'{self.indent}- attr(*, "{name}")={first}', *rest]
        return lines

    def inner(self, give_length: bool = True) -> _Outline:
        return replace(
            self,
            level=self.level + 1,
            indent=f"{self.indent} ..",
            give_length=give_length,
            vec_len=self.vec_len or _USUAL_COUNT,
        )

    def items(self, x: Vector) -> list[str]:
        if isinstance(x, DataFrame):
            kinds = "Classes " + ", ".join(f"‘{name}’" for name in x.classes[:-1]) + " and " if x.classes[1:] else ""
            variables = f"{x.ncol} variable{'s' * (x.ncol != 1)}{':' * (x.ncol > 0)}"
            lines = [f"{kinds}'data.frame':\t{x.nrow} obs. of  {variables}"]
        else:
            lines = [f"List of {x.length}" if x.length else " list()" if x.names is None else " Named list()"]
        if self.max_level is not None and self.level >= self.max_level:
            return lines
        names = [""] * x.length if x.names is None else [name or "" for name in x.names]
        inner = self.inner(give_length=self.give_length and not (isinstance(x, DataFrame) and self.level == 0))
        for name, item in zip(justify(names, widest(names), right=False), x.data[: self.list_len], strict=False):
            first, *rest = inner.lines(item)
            lines += [f"{self.indent}$ {name}:{first}", *rest]
        return lines + [f"{self.indent} [list output truncated]"] * (x.length > self.list_len)

    def count(self, per_usual: float) -> int:
        return round(per_usual * (self.vec_len or _USUAL_COUNT))

    def factor(self, x: Factor) -> str:
        ends = np.cumsum([3 + len(level) for level in x.levels])
        fitting = x.coded().level_names()[: int(np.sum(ends <= _ROOM_FOR_LEVELS)) + 1]
        shown = ["NA" if level is None else quoted(level) for level in fitting]
        levels = ("<" if x.ordered else ",").join(shown + [".."] * (len(shown) < len(x.levels)))
        kind = f"{'Ord.factor' if x.ordered else 'Factor'} w/ {len(x.levels)} level{'s' * (len(x.levels) != 1)}"
        return f" {kind}{' ' * bool(levels)}{levels}: {self.numbers(integer(x.data), self.count(2.5))}"

    def dates(self, x: Vector, dates: Dates) -> str:
        cells = date_cells(dates.like(dates[:5]))
        count = 2 if self.level else _fitting(cells, 4)
        extent = f"[1:{x.length}]" if self.give_length else ""
        return f" {time_class(dates)}{extent}, format: {_texts(cells, count, x.length)}"

    def atomic(self, x: Vector) -> str:
        classes = x.classes or (() if x.timed is None else (time_class(x.timed),))
        named = "Named " if x.names is not None and x.dim is None else ""
        head = (f" '{classes[0]}'" if classes else "") + f" {named}{_TYPES[x.type]}"
        if x.dim is not None:
            extents = ", ".join("0 " if size == 0 else "1" if size == 1 else f"1:{size}" for size in x.dim)
            head += f"{' ' * (x.length > 0)}[{extents}{'(1d)' * (len(x.dim) == 1)}]"
        elif x.length == 0:
            return f"{head}(0) " if self.give_length else f"{head} "
        elif x.length > 1:
            head += f" [1:{x.length}]" if self.give_length else " "
        if x.type == "character":
            cells = list(_first(x, max(OPTIONS.width, self.count(1))).data)
            return (
                f"{head} {_texts(cells, self.count(1) if self.vec_len else _fitting(cells, 4 + len(head)), x.length)}"
            )
        per_usual = 1.5 if x.type == "logical" else 2.5 if x.type == "integer" or self.is_short(x) else 1.25
        return f"{head} {self.numbers(x, self.count(per_usual))}"

    def is_short(self, x: Vector) -> bool:
        """Whether the first numbers lose nothing by rounding, in which case R shows twice as many."""
        sizes = np.abs(_first(x, self.count(2.5)).numbers())
        sizes = sizes[sizes > 0]
        return bool(
            ((sizes > 1e-10) & (sizes < 1e10) & (np.abs(sizes - signif(sizes, self.digits)) <= 9e-16 * sizes)).all()
        )

    def numbers(self, x: Vector, count: int) -> str:
        cells = [marked(cell.strip(), drop_zeros=True) for cell in number_cells(_first(x, count), self.digits)]
        return " ".join(cells + ["..."] * (x.length > count))


def _first(x: Vector, count: int) -> Vector:
    return x.pick(np.arange(min(count, x.length)))


def _fitting(cells: list[str | None], used: int) -> int:
    """How many of the texts fit on the rest of the line."""
    return max(1, int(np.sum(np.cumsum([3 + len(cell or "NA") for cell in cells]) < OPTIONS.width - used)))


def _texts(cells: list[str | None], count: int, length: int) -> str:
    shown = ["NA" if cell is None else quoted(cell) for cell in cells[:count]]
    notice = '"| __truncated__'
    shown = [text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - len(notice)] + notice for text in shown]
    return " ".join(shown + ["..."] * (length > count))


def _other(x: RObject) -> str:
    if x is None:
        return " NULL"
    if isinstance(x, Language):
        return f"Class 'formula'  language {x}"
    if as_fit(x):
        raise NotPorted("str() shows the inner parts of a fit, which rstyle does not keep; see its names()")
    return "function (...)  " if callable(x) else f" an object of class '{type(x).__name__}'"


def _attributes(x: Vector) -> dict[str, RObject]:
    """Those that the first line does not account for."""
    found: dict[str, RObject] = {}
    if x.dim is not None and x.type == "list":
        found["dim"] = integer(x.dim)
    if x.dimnames is not None:
        found["dimnames"] = List((None if names is None else character(names) for names in x.dimnames), x.titles)
    elif x.names is not None and x.type != "list":
        found["names"] = character(x.names)
    if x.timed is not None and not isinstance(x.timed, Dates):
        found["units"] = character([unit_name(x.timed)])
    if isinstance(x, Factor):
        found |= x.contrast_attribute()
    shows_class = x.type == "list" and not isinstance(x, DataFrame)
    return found | {name: value for name, value in x.attributes.items() if name != "class" or shows_class}


@r_function("str", invisible=True)
def _str(
    object: RObject,
    max_level: Vector | None = None,
    vec_len: float | None = None,
    digits_d: int = 3,
    *,
    give_attr: bool = True,
    list_len: int = 99,
) -> None:
    """Print the structure of a value: its type, its size and its first elements, and so for each of its parts."""
    deepest = None if max_level is None or max_level.is_na().all() else as_int(max_level)
    outline = _Outline(deepest, vec_len, checked_digits(digits_d), give_attr, list_len)
    write("".join(f"{line}\n" for line in outline.lines(object)))

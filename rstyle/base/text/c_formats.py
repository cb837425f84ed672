"""Numbers and text in the formats of C: ``sprintf`` and ``formatC``."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from rstyle.base.arguments import Dots
from rstyle.base.registry import r_function
from rstyle.base.text.each import written
from rstyle.base.text.formatting import marked, same_shape
from rstyle.errors import InputError, warn
from rstyle.rtext.layout import display_width, justify, widest
from rstyle.values import Factor, Vector, as_int, character, common_length, describe, double, is_na_real

_CONVERSION = re.compile(r"%(?:(\d+)\$)?([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?(.?)", re.DOTALL)
_WIDEST = 8190
_USUAL_DIGITS = 4


@dataclass(frozen=True)
class _Conversion:
    """One ``%-8.2f``."""

    flags: str
    width: int
    precision: int | None
    letter: str

    def __post_init__(self) -> None:
        if max(abs(self.width), self.precision or 0) > _WIDEST:
            raise InputError(f"a width or a precision can be at most {_WIDEST}")

    def padded(self, text: str, measure: Callable[[str], int] = display_width) -> str:
        room = " " * (abs(self.width) - measure(text))
        return text + room if "-" in self.flags or self.width < 0 else room + text

    def numbers(self, numbers: np.ndarray) -> list[str]:
        precision = "" if self.precision is None else f".{self.precision}"
        template = f"%{self.flags}{self.width or ''}{precision}{self.letter}"
        is_unsigned = self.letter in "xXo"
        return [
            template % (int(number) % 2**32 if is_unsigned else number)
            if math.isfinite(number)
            else self.not_finite(number, is_na)
            for number, is_na in zip(numbers.tolist(), is_na_real(numbers).tolist(), strict=True)
        ]

    def not_finite(self, number: float, is_na: bool) -> str:
        word = "NA" if is_na else "NaN" if math.isnan(number) else "Inf" if number > 0 else "-Inf"
        sign = "+" if "+" in self.flags and word == "Inf" else " " if " " in self.flags and word != "-Inf" else ""
        return self.padded(sign + word)

    def cells(self, x: Vector) -> list[str]:
        if self.letter == "s":
            # As in C, the width counts bytes.
            return [self.padded(text[: self.precision], lambda cell: len(cell.encode())) for text in written(x)]
        if x.type in ("character", "list"):
            raise InputError(f"invalid format '%{self.letter}' for {describe(x)}; use %s")
        numbers = x.numbers()
        if self.letter in "dixXo" and not (np.isnan(numbers) | (numbers % 1 == 0)).all():
            raise InputError(f"invalid format '%{self.letter}'; use format %f, %e or %g for numbers that are not whole")
        return self.numbers(numbers)


def _filled(template: str, arguments: list[Vector], length: int) -> list[str]:
    """The template with each row of the arguments, of which each has one element or `length`."""
    unnumbered, used = itertools.count(), set()

    def argument(number: str = "") -> Vector:
        place = int(number) - 1 if number else next(unnumbered)
        if not 0 <= place < len(arguments):
            raise InputError(f"too few arguments for the format {template!r}")
        used.add(place)
        return arguments[place]

    columns, end = [], 0
    for found in _CONVERSION.finditer(template):
        number, flags, width, precision, letter = found.groups()
        columns.append([template[end : found.start()] + "%" * (letter == "%")])
        end = found.end()
        if letter == "%":
            continue
        if not letter or letter not in "difeEgGsxXo":
            raise InputError(f"unrecognised format specification {found[0]!r}")
        size = as_int(argument()) if width == "*" else int(width or 0)
        places = as_int(argument()) if precision == "*" else None if precision is None else int(precision or 0)
        columns.append(_Conversion(flags, size, places, letter).cells(argument(number)))
    columns.append([template[end:]])
    if len(used) < len(arguments):
        warn(f"arguments not used by format {template!r}")
    return list(map("".join, zip(*(cells * (length // len(cells)) for cells in columns), strict=True)))


@r_function("sprintf", "gettextf", reach="row")
def _sprintf(fmt: Vector, dots: Dots) -> Vector:
    """Fill in a format of C's, such as ``"%5.2f"``, for each element of the arguments."""
    if fmt.type != "character":
        raise InputError(f"sprintf() needs text for its format, not {describe(fmt)}")
    arguments = dots.vectors()
    length = common_length(fmt.length, *(x.length for x in arguments), warns=False)
    if length == 0:
        return character([])
    if any(length % x.length for x in (fmt, *arguments)):
        raise InputError("sprintf(): the arguments cannot be recycled to the same length")
    templates = written(fmt)
    if fmt.length == 1 and "*" not in templates[0]:
        return character(_filled(templates[0], arguments, length))
    rows = ([x.pick(np.array([row % x.length])) for x in arguments] for row in range(length))
    return character(_filled(text, row, 1)[0] for text, row in zip(itertools.cycle(templates), rows))


def _in_figures(number: float, conversion: _Conversion) -> str:
    """The format "fg": fixed notation, with the precision as significant figures. Whole digits are all kept."""
    figures = 6 if conversion.precision is None else max(conversion.precision, 1)
    if number == 0:
        return "0"
    places = max(figures - 1 - int(f"{number:.{figures - 1}e}".partition("e")[2]), 0)
    if "#" not in conversion.flags:
        places = len(f"{number:.{places}f}".partition(".")[2].rstrip("0"))
    return replace(conversion, precision=places, letter="f").numbers(np.array([number]))[0]


@r_function("formatC", reach="row")
def _format_c(
    x: Vector,
    width: int | None = None,
    digits: int | None = None,
    format: str | None = None,
    flag: str = "",
    *,
    big_mark: str = "",
    decimal_mark: str = ".",
    drop0trailing: bool = False,
) -> Vector:
    """Each element formatted by itself, as C would. ``format`` is "d", "f", "e", "E", "g", "G", "fg" or "s"."""
    letter = format or ("g" if x.type == "double" else "d")
    if letter not in ("d", "f", "e", "E", "g", "G", "fg", "s") or flag.strip("-+ #0"):
        raise InputError(f"formatC() does not know the format {letter!r} with the flag {flag!r}")
    if x.type == "list":
        raise InputError(f"formatC() needs a vector, not {describe(x)}")
    if x.type in ("character", "logical") or isinstance(x, Factor) or letter == "s":
        return same_shape(x, list(map(_Conversion(flag, width or 0, None, "s").padded, written(x))))
    precision = None if letter == "d" or (digits or 0) < 0 else _USUAL_DIGITS if digits is None else digits
    # Without a width, R leaves room for the digits.
    size = width or (0 if digits is None else max(digits + (width is None), 0))
    conversion, numbers = _Conversion(flag, size, precision, letter), x.numbers()
    finite, cells = np.isfinite(numbers), np.empty(x.length, object)
    if letter == "fg":
        cells[finite] = [_in_figures(number, conversion) for number in numbers[finite]]
    else:
        cells[finite] = conversion.numbers(numbers[finite])
    words = written(double(numbers[~finite]))
    cells[~finite] = list(map(conversion.padded, justify(words, widest(words), right="-" not in flag)))
    if big_mark or decimal_mark != "." or drop0trailing:
        cells[:] = [marked(cell.lstrip(), big_mark, decimal_mark, drop0trailing).rjust(size) for cell in cells]
    return same_shape(x, list(cells))

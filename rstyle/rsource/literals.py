"""Numbers, text and R values as R source. Text is always quoted, and in ASCII, so that it reads alike anywhere."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from rstyle.values import Factor, Vector
from rstyle.values.dates import DAY, Dates, zone_name

# R's console reads no more than some 4,000 bytes of a line.
_LINE = 100


def text(value: str | None) -> str:
    return "NA_character_" if value is None else '"' + "".join(map(_escaped, value)) + '"'


def _escaped(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    return character if " " <= character <= "~" else f"\\U{{{ord(character):x}}}"


def number(value: float) -> str:
    """With all the digits that it takes to give the same double."""
    if math.isfinite(value):
        return repr(float(value)).removesuffix(".0")
    return "NA_real_" if math.isnan(value) else "Inf" if value > 0 else "-Inf"


def call(function: str, arguments: Iterable[str]) -> str:
    """A call, over several lines if it is long."""
    lines = [""]
    for argument in arguments:
        if lines[-1] and len(lines[-1]) + len(argument) > _LINE:
            lines.append("")
        lines[-1] += argument + ", "
    return function + "(" + "\n    ".join(line.rstrip() for line in lines).removesuffix(",") + ")"


def texts(values: Iterable[str | None]) -> str:
    written = list(map(text, values))
    return call("c", written) if written else "character(0)"


def numbers(values: np.ndarray) -> str:
    """The cells, column by column."""
    return call("c", map(number, np.ravel(values, "F").tolist())) if np.size(values) else "numeric(0)"


def matrix(values: np.ndarray) -> str:
    return f"matrix({numbers(values)}, nrow = {values.shape[0]}, ncol = {values.shape[1]})"


def vector(value: Vector) -> str:
    """An atomic vector, a factor or a matrix, with its names."""
    attributes = [] if value.names is None else [f"names = {texts(value.names)}"]
    if value.dim is not None:
        attributes.append(f"dim = {numbers(np.array(value.dim))}")
    if value.dimnames is not None:
        attributes.append("dimnames = " + call("list", ("NULL" if n is None else texts(n) for n in value.dimnames)))
    return call("structure", [_cells(value), *attributes]) if attributes else _cells(value)


def _cells(value: Vector) -> str:
    if isinstance(value, Factor):
        is_ordered = value.coded().kind == "ordered"
        return f"{'ordered' if is_ordered else 'factor'}({texts(value.strings())}, levels = {texts(value.levels)})"
    if value.type == "character":
        return texts(value.strings())
    cells = numbers(value.numbers())
    if isinstance(dates := value.timed, Dates):
        return f"as.Date({cells})" if dates.unit == DAY else f"as.POSIXct({cells}, tz = {time_zone(dates)})"
    return cells if value.type == "double" else f"as.{value.type}({cells})"


def time_zone(dates: Dates) -> str:
    name = zone_name(dates.zone)
    if not isinstance(name, int):
        return text(name or "UTC")
    # POSIX counts a fixed offset westwards.
    hours, minutes = divmod(abs(name) // 60, 60)
    return text(f"UTC{'-' if name > 0 else '+'}{hours:02}:{minutes:02}")

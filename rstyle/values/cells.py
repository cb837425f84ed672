"""The cells of an R value as text, as ``print`` shows them and as ``format`` gives them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from rstyle.rtext.layout import escaped, quoted
from rstyle.rtext.numbers import format_numbers
from rstyle.values.dates import DAY, Dates, Timed
from rstyle.values.missing import is_na_real
from rstyle.values.vectors import Factor, RObject, Vector

_UNITS = {1: "secs", 60: "mins", 3600: "hours", DAY: "days", 7 * DAY: "weeks"}


@dataclass(frozen=True)
class Style:
    """The arguments of R's ``print``. None leaves the choice to the options, or to the kind of value."""

    digits: int | None = None
    quote: bool | None = None
    right: bool | None = None
    na_print: str | None = None
    print_gap: int = 1
    row_names: bool = True
    zero_print: str | None = None
    max_levels: int | None = None
    others: Mapping[str, RObject] = field(default_factory=dict)
    """Any further arguments, for the printer of a class."""

    def unquoted(self, right: bool = False) -> Style:
        """The style for a kind of value that is printed without quotes, unless they were asked for."""
        return replace(self, quote=bool(self.quote), right=right if self.right is None else self.right)


def is_text(x: Vector) -> bool:
    return x.type == "character" or isinstance(x, Factor)


def number_cells(
    x: Vector, digits: int | None = None, nsmall: int = 0, na: str = "NA", scipen: int | None = None
) -> list[str]:
    """Logicals, integers or doubles in one notation, and padded to one width."""
    data, gaps = np.asarray(x.data), x.is_na()
    has_gaps = gaps.any()
    known = data[~gaps] if has_gaps else data
    if x.type != "double":
        known = known.astype(bool if x.type == "logical" else np.int64)
    written = format_numbers(known, digits, nsmall, scipen=scipen)
    if not has_gaps:
        return written
    cells = np.full(len(data), na, object)
    cells[~gaps] = written
    if x.type == "double":
        cells[gaps & ~is_na_real(data)] = "NaN"
    width = max(map(len, cells))
    return [cell.rjust(width) for cell in cells]


def printed_cells(x: Vector, style: Style) -> tuple[list[str], bool]:
    """The cells as ``print`` shows them, and whether they are aligned on the right."""
    if x.type == "list":
        return [_item_in_brief(item, style) for item in x.data], bool(style.right)
    if not is_text(x):
        return number_cells(x, style.digits, na="NA" if style.na_print is None else style.na_print), True
    write, na = (escaped, "<NA>") if style.quote is False else (quoted, "NA")
    na = na if style.na_print is None else style.na_print
    return [na if text is None else write(text) for text in x.strings().tolist()], bool(style.right)


def _item_in_brief(item: RObject, style: Style) -> str:
    """A cell of a matrix of lists: a single value, or else the kind and length of the item."""
    if not isinstance(item, Vector):
        return "NULL" if item is None else "?"
    if isinstance(item, Factor) and item.length == 1:
        return item.strings()[0] or "NA"
    if isinstance(item, Factor):
        return f"{'ordered' if item.ordered else 'factor'},{item.length}"
    if item.length == 1 and item.type != "list":
        return printed_cells(item, style)[0][0]
    kind = "data.frame" if item.row_names is not None else "numeric" if item.type == "double" else item.type
    return f"{kind},{item.length}"


def time_class(timed: Timed) -> str:
    return "difftime" if not isinstance(timed, Dates) else "Date" if timed.unit == DAY else "POSIXct"


def unit_name(durations: Timed) -> str:
    return _UNITS[durations.unit]


def date_cells(dates: Dates, layout: str = "", with_zone: bool = False) -> list[str | None]:
    """Dates or times in a layout of ``strftime``. Without one, the time of day is shown only if any has one."""
    codes, distinct = pd.factorize(np.asarray(dates))
    times = dates.like(distinct).times()
    if times.tz is None:
        times = times.tz_localize("UTC")
    if not layout:
        has_time = dates.unit != DAY and (times.hour + times.minute + times.second).any()
        layout = "%Y-%m-%d %H:%M:%S" if has_time else "%Y-%m-%d"
    if with_zone and dates.unit != DAY:
        layout += " %Z"
    return list(np.array([*times.strftime(layout), None], object).take(codes))


def formatted_cells(x: Vector, digits: int | None = None, nsmall: int = 0) -> list[str | None]:
    """The cells as ``format`` gives them, except that text is not padded, and is None where it is missing."""
    if x.type == "list":
        return [_item_in_full(item, digits, nsmall) for item in x.data]
    if is_text(x):
        return list(x.strings())
    timed = x.timed
    if isinstance(timed, Dates):
        return date_cells(timed)
    unit = "" if timed is None else f" {unit_name(timed)}"
    return [cell + unit for cell in number_cells(x, digits, nsmall)]


def _item_in_full(item: RObject, digits: int | None, nsmall: int) -> str:
    if not isinstance(item, Vector):
        return "NULL" if item is None else str(item)
    return ", ".join(
        "NA" if cell is None else cell if is_text(item) else cell.lstrip()
        for cell in formatted_cells(item, digits, nsmall)
    )

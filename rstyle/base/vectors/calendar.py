"""Reading dates, and taking them apart."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from rstyle.base.cellwise import atomic
from rstyle.base.registry import r_function
from rstyle.errors import InputError
from rstyle.values import Coded, Vector, as_numbers, character, describe, double, nan_as_na, relabelled
from rstyle.values.dates import DAY, Dates, read_dates
from rstyle.values.operators import is_labelled
from rstyle.values.strictness import IN_FORMULA


@r_function("as.Date", reach="row")
def _as_date(x: Vector, format: str | None = None, *, origin: Vector | None = None) -> Vector:
    """A time gives its day in its own time zone."""
    if isinstance(x.timed, Dates):
        days = _day_counts(x.timed.times())
    elif not is_labelled(atomic(x)):
        days = as_numbers(x) if origin is None else as_numbers(x) + _as_date(origin).numbers()
    elif format is None or IN_FORMULA.get():
        days = np.asarray(read_dates(x.coded(), format or "ISO8601").in_unit(DAY))
    else:
        days = _read_or_missing(x.coded(), format)
    return double(Dates.of(nan_as_na(np.floor(days))), x.names)


def _day_counts(times: pd.DatetimeIndex) -> np.ndarray:
    return np.asarray(Dates.read(times.tz_localize(None).to_numpy()).in_unit(DAY))


def _read_or_missing(texts: Coded, format: str) -> np.ndarray:
    """As in R, text that is not in the format gives NA, and whatever follows the date is ignored."""
    times = pd.to_datetime(list(texts.levels), format=format, errors="coerce", exact=False)
    return texts.spread(_day_counts(times), np.nan)


def _written(x: Vector, write: Callable[[pd.DatetimeIndex], Iterable[str]]) -> Vector:
    if not isinstance(x.timed, Dates):
        raise InputError(f"dates are needed here, but this is {describe(x)}; convert text with as.Date()")
    codes, distinct = pd.factorize(x.numbers())
    return character(relabelled(codes, list(write(x.timed.like(distinct).times()))), x.names)


def _in_format(x: Vector, format: str) -> Vector:
    return _written(x, lambda times: times.strftime(format))


@r_function("months", reach="row")
def _months(x: Vector, abbreviate: bool = False) -> Vector:
    return _in_format(x, "%b" if abbreviate else "%B")


@r_function("weekdays", reach="row")
def _weekdays(x: Vector, abbreviate: bool = False) -> Vector:
    return _in_format(x, "%a" if abbreviate else "%A")


@r_function("quarters", reach="row")
def _quarters(x: Vector) -> Vector:
    return _written(x, lambda times: [f"Q{quarter}" for quarter in times.quarter])

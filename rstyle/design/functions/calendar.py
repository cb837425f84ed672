"""Reading dates, and taking them apart."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rstyle.design.evaluation.coercion import days, describe, numbers
from rstyle.design.functions.registry import r_function
from rstyle.errors import InputError
from rstyle.values.coded import Coded, relabelled
from rstyle.values.columns import Value
from rstyle.values.dates import DAY, Dates


@r_function("as.Date")
def _as_date(x: Any, format: str = "ISO8601") -> Value:
    """A time gives its day in its own time zone."""
    if isinstance(x, Dates):
        x = Dates.read(x.times().tz_localize(None).to_numpy()).in_unit(DAY)
    return Dates.of(np.floor(days(x, format).in_unit(DAY) if isinstance(x, Coded) else numbers(x)))


def _written(x: Any, write: Callable[[pd.DatetimeIndex], Any]) -> Value:
    if not isinstance(x, Dates):
        raise InputError(f"dates are needed here, but this is {describe(x)}; convert text with as.Date()")
    codes, distinct = pd.factorize(numbers(x))
    return relabelled(codes, list(write(x.like(distinct).times())))


@r_function("format", "strftime")
def _format(x: Any, format: str = "%Y-%m-%d") -> Value:
    return _written(x, lambda times: times.strftime(format))


@r_function("months")
def _months(x: Any, abbreviate: bool = False) -> Value:
    return _format(x, "%b" if abbreviate else "%B")


@r_function("weekdays")
def _weekdays(x: Any, abbreviate: bool = False) -> Value:
    return _format(x, "%a" if abbreviate else "%A")


@r_function("quarters")
def _quarters(x: Any) -> Value:
    return _written(x, lambda times: [f"Q{quarter}" for quarter in times.quarter])

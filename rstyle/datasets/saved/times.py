"""R's dates and times as pandas' own, in microseconds, which span nearly 300,000 years each way."""

from collections.abc import Mapping
from datetime import UTC, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from rstyle.errors import InputError, warn

CLOCK_FIELDS = ("year", "mon", "mday", "hour", "min", "sec")

_DAY = 86_400.0
_MOST_SECONDS = 9e12
_MOST_MONTHS = 3e6
# Rules for time zones can be applied only between the years 1 and 9999.
_ZONED_SECONDS = (-62_135_000_000, 253_402_000_000)


def dates(days: np.ndarray) -> ExtensionArray:
    with np.errstate(over="ignore"):
        return _from_seconds(days * _DAY).array


def instants(seconds: np.ndarray, zone: str | None) -> ExtensionArray:
    """A ``POSIXct``, in its own time zone if it names one and else in UTC."""
    times = _from_seconds(seconds).tz_localize("UTC")
    if not zone or zone == "UTC":
        return times.array
    is_outside = (seconds < _ZONED_SECONDS[0]) | (seconds > _ZONED_SECONDS[1])
    if np.any(is_outside & times.notna()):
        warn(f"times outside the years 1 to 9999 cannot be shown in the zone {zone!r}, so all are shown in UTC")
        return times.array
    return times.tz_convert(known_zone(zone)).array


def known_zone(name: str | None) -> tzinfo:
    """The time zone of that name, or UTC if there is none."""
    if not name or name == "UTC":
        return UTC
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        warn(f"the time zone {name!r} is not known, so its times are shown in UTC")
        return UTC


def clock_times(fields: Mapping[str, np.ndarray]) -> ExtensionArray:
    """A ``POSIXlt``: the fields of a calendar and a clock, which are read without a time zone.

    As in R, short fields are recycled, and the 32nd of January is the first of February.
    """
    lengths = [len(values) for values in fields.values()]
    if min(lengths) == 0 < max(lengths):
        raise InputError("a POSIXlt time lacks some of its fields")
    year, month, day, hour, minute, second = (np.resize(fields[name], max(lengths)) for name in CLOCK_FIELDS)
    with np.errstate(over="ignore", invalid="ignore"):
        months = 12.0 * (year - 70.0) + month
        is_known = np.abs(months) < _MOST_MONTHS
        first_days = np.where(is_known, months, 0).astype(np.int64).astype("datetime64[M]").astype("datetime64[D]")
        seconds = (first_days.astype(np.int64) + (day - 1.0)) * _DAY + 3600.0 * hour + 60.0 * minute + second
    return _from_seconds(np.where(is_known, seconds, np.nan)).array


def _from_seconds(seconds: np.ndarray) -> pd.DatetimeIndex:
    is_held = np.abs(seconds) < _MOST_SECONDS
    if lost := np.count_nonzero(~is_held & ~np.isnan(seconds)):
        warn(f"pandas has no date for infinity or beyond the year 280,000, so {lost} such became missing")
    fraction, whole = np.modf(np.where(is_held, seconds, 0.0))
    microseconds = whole.astype(np.int64) * 10**6 + np.rint(fraction * 1e6).astype(np.int64)
    times = microseconds.view("datetime64[us]")
    times[~is_held] = np.datetime64("NaT", "us")
    return pd.DatetimeIndex(times)

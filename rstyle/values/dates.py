"""Dates, times and durations: numbers to a model, but calendar dates wherever they become text."""

from __future__ import annotations

from datetime import tzinfo
from typing import Self, TypeVar

import numpy as np
import pandas as pd

from rstyle.errors import InputError, listing
from rstyle.values.coded import Coded

SECOND, DAY = 1, 86_400
_MOST_DAYS = 700_000
Value = TypeVar("Value")


def zone_name(zone: tzinfo | None) -> str | int | None:
    """A time zone's name in the IANA database, or its fixed offset from UTC in seconds."""
    if zone is None:
        return None
    if (offset := zone.utcoffset(None)) is not None:
        return int(offset.total_seconds()) or "UTC"
    # zoneinfo calls the name `key`, and pytz `zone`.
    name = getattr(zone, "key", None) or getattr(zone, "zone", None)
    if name is None:
        raise InputError(f"the time zone {zone} has no name to be written by; convert it to one such as 'Europe/Paris'")
    return str(name)


class Timed(np.ndarray):
    """A count of days or of seconds. Picking and copying keep the class; `coercion.numbers` removes it."""

    zone: tzinfo | None = None
    unit: int = DAY

    @classmethod
    def of(cls, counts: np.ndarray, zone: tzinfo | None = None, unit: int = DAY) -> Self:
        timed = np.asarray(counts).view(cls)
        timed.zone, timed.unit = zone, unit
        return timed

    def like(self, counts: np.ndarray) -> Self:
        return self.of(counts, self.zone, self.unit)

    def in_unit(self, unit: int) -> Self:
        return self if unit == self.unit else self.of(np.asarray(self) * self.unit / unit, self.zone, unit)

    def __array_finalize__(self, source: object) -> None:
        self.zone, self.unit = getattr(source, "zone", None), getattr(source, "unit", DAY)

    def __array_wrap__(self, array: np.ndarray, context: object = None, return_scalar: bool = False) -> np.ndarray:  # type: ignore[override]
        return array[()] if return_scalar else np.asarray(array)

    def __reduce_ex__(self, protocol: object) -> tuple[object, ...]:
        return self.of, (np.asarray(self), self.zone, self.unit)


class Durations(Timed):
    """Lengths of time."""


class Dates(Timed):
    """Since 1970 began in UTC: days as R's Date counts them, or seconds as its POSIXct does."""

    @classmethod
    def read(cls, times: np.ndarray, zone: tzinfo | None = None) -> Dates:
        """Seconds if there is a zone or any time of day; otherwise days."""
        dates = cls.of((times - np.datetime64("1970-01-01")) / np.timedelta64(1, "s"), zone, SECOND)
        return dates if zone is not None or dates.past_midnight().any() else dates.in_unit(DAY)

    def past_midnight(self) -> np.ndarray:
        days = np.asarray(self.in_unit(DAY))
        return days > np.floor(days)

    def times(self) -> pd.DatetimeIndex:
        """In their own time zone, and to the millisecond, which is within the precision of the counts."""
        days = np.abs(self.in_unit(DAY))
        if (days > _MOST_DAYS).any():
            raise InputError(f"{np.nanmax(days):g} days from 1970 is beyond the calendar")
        times = pd.DatetimeIndex(np.round(self * (1e6 * self.unit), -3).astype("datetime64[us]"))
        return times if self.zone is None else times.tz_localize("UTC").tz_convert(self.zone)

    def labels(self) -> list[str]:
        """R's ``as.character``, which leaves out a time of midnight."""
        texts = self.times().strftime("%Y-%m-%d %H:%M:%S.%f").tolist()
        return [text.rstrip("0").removesuffix(".").removesuffix(" 00:00:00") for text in texts]


def in_common_unit(values: list[Value]) -> list[Value]:
    """Where days meet seconds, all count seconds."""
    unit = min((value.unit for value in values if isinstance(value, Timed)), default=DAY)
    return [value.in_unit(unit) if isinstance(value, Timed) else value for value in values]


def read_dates(dates: Coded, format: str, zone: tzinfo | None = None) -> Dates:
    """Dates written as text, in the given time zone unless they state one."""
    # Text may hold labels that none of its elements has, and those need not be dates.
    dates = dates.with_levels(dates.used_levels())
    try:
        parsed = pd.to_datetime(list(dates.levels), format=format)
        parsed = parsed if parsed.tz else parsed.tz_localize(zone)
    except ValueError:
        raise InputError(f"{listing(dates.levels, 3)} cannot be read as dates in the format {format!r}") from None
    distinct = Dates.read((parsed.tz_convert(None) if parsed.tz else parsed).to_numpy(), parsed.tz)
    return Dates.of(dates.spread(distinct, np.nan), zone, distinct.unit)

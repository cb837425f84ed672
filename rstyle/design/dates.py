"""Dates and times: numbers to a model, but calendar dates wherever they become text."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rstyle.errors import InputError

_MICROSECONDS_A_DAY = 86_400e6
_MOST_DAYS = 700_000


class Dates(np.ndarray):
    """Days since 1970 began in UTC. Picking and copying keep the class; `coercion.numbers` removes it."""

    zone: Any = None

    @classmethod
    def of(cls, days: np.ndarray, zone: Any = None) -> Dates:
        dates = np.asarray(days).view(cls)
        dates.zone = zone
        return dates

    def __array_finalize__(self, source: Any) -> None:
        self.zone = getattr(source, "zone", None)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return Dates.of, (np.asarray(self), self.zone)

    def times(self) -> pd.DatetimeIndex:
        """In their own time zone, and to the millisecond, which is within the precision of the days."""
        if (np.abs(self) > _MOST_DAYS).any():
            raise InputError(f"{np.nanmax(np.abs(self)):g} days from 1970 is beyond the calendar")
        times = pd.DatetimeIndex(np.round(self * _MICROSECONDS_A_DAY, -3).astype("datetime64[us]"))
        return times if self.zone is None else times.tz_localize("UTC").tz_convert(self.zone)

    def labels(self) -> list[str]:
        """R's ``as.character``, which leaves out a time of midnight."""
        texts = self.times().strftime("%Y-%m-%d %H:%M:%S.%f").tolist()
        return [text.rstrip("0").removesuffix(".").removesuffix(" 00:00:00") for text in texts]

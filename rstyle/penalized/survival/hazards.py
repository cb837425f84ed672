"""The baseline hazard of a Cox model, and the statistics of a survival curve."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rstyle.penalized.survival.times import Times

_TOLERANCE = float(np.sqrt(np.finfo(float).eps))


class Curves(NamedTuple):
    """Survival curves that share their times, with the weighted counts of the rows behind them."""

    records: int
    time: np.ndarray
    at_risk: np.ndarray
    events: np.ndarray
    censored: np.ndarray
    hazard: np.ndarray  # cumulative; (times, curves)

    def with_risks(self, risks: np.ndarray) -> Curves:
        """From a baseline, a curve for each relative risk."""
        return self._replace(hazard=self.hazard * risks)

    def at(self, times: np.ndarray) -> Curves:
        """The curves at other times. If those increase, the counts are totals since the time before."""
        passed = np.searchsorted(self.time, times, side="right")
        at_risk = np.append(self.at_risk, 0.0)[np.searchsorted(self.time, times)]
        hazard = np.where(passed[:, None] > 0, self.hazard[passed - 1], 0.0)
        counts = np.pad([self.events, self.censored], [(0, 0), (1, 0)])
        if (np.diff(times) > 0).all():
            events, censored = np.diff(counts.cumsum(axis=1)[:, passed], prepend=0.0)
        else:
            events, censored = counts[:, passed]
        return Curves(self.records, times, at_risk, events, censored, hazard)

    def medians(self) -> np.ndarray:
        """The first time at which each curve is at or below a half, or NaN if it never is."""
        reached = self.hazard >= np.log(2)
        return np.where(reached.any(axis=0), self.time[reached.argmax(axis=0)], np.nan)

    def restricted_means(self, end: float) -> tuple[np.ndarray, np.ndarray]:
        """The area under each curve up to `end`, and its standard error by Greenwood's formula."""
        areas = np.exp(-self.hazard) * np.diff(self.time, append=end)[:, None]
        areas_after = areas[::-1].cumsum(axis=0)[::-1]
        survivors = self.at_risk - self.events
        terms = np.divide(self.events, self.at_risk * survivors, out=np.zeros(len(survivors)), where=survivors > 0)
        return self.time[0] + areas_after[0], np.sqrt(terms @ areas_after**2)


def with_near_ties_joined(times: Times) -> Times:
    """As in R's survival package, times that differ only by rounding become the earliest of them."""
    given = times.stop if times.start is None else np.concatenate([times.stop, times.start])
    distinct, places = np.unique(given, return_inverse=True)
    is_apart = np.diff(distinct, prepend=-np.inf) > _TOLERANCE * max(1.0, np.abs(distinct).mean())
    joined = distinct[is_apart][is_apart.cumsum() - 1][places]
    count = len(times.stop)
    return replace(times, stop=joined[:count], start=None if times.start is None else joined[count:])


def baseline(times: Times, weights: np.ndarray, risks: np.ndarray) -> Curves:
    """The curve of a row of relative risk 1 in one stratum, by Efron's rule for tied events."""
    time, exits = np.unique(times.stop, return_inverse=True)
    entries = None if times.start is None else np.searchsorted(time, times.start, side="right")

    def totals(values: np.ndarray) -> np.ndarray:
        return np.bincount(exits, values, len(time))

    def totals_at_risk(values: np.ndarray) -> np.ndarray:
        leaving = totals(values)
        if entries is not None:
            leaving -= np.bincount(entries, values, len(time) + 1)[1:]
        return leaving[::-1].cumsum()[::-1]

    event_weights = np.where(times.status, weights, 0.0)
    events, deaths = totals(event_weights), np.bincount(exits[event_weights > 0], minlength=len(time))
    # Each of d tied events sees the risk set less its share, 0, 1/d, 2/d and so on, of the rows that fail with it.
    slots = np.repeat(np.arange(len(time)), deaths)
    shares = (np.arange(len(slots)) - (deaths.cumsum() - deaths)[slots]) / deaths[slots]
    exposed = totals_at_risk(weights * risks)[slots] - shares * totals(event_weights * risks)[slots]
    steps = np.bincount(slots, events[slots] / deaths[slots] / exposed, len(time))
    hazard = steps.cumsum(dtype=float)[:, None]
    return Curves(len(exits), time, totals_at_risk(weights), events, totals(weights - event_weights), hazard)

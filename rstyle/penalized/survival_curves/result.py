"""The result of ``survfit``, and its summary."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.errors import InputError
from rstyle.graphics import graphical
from rstyle.penalized.inputs.solver_options import number_vector
from rstyle.penalized.survival.hazards import Curves
from rstyle.penalized.survival_curves import text
from rstyle.results import Call, Part, PlainVector, Result, RFrame, RMatrix, RVector
from rstyle.results.by_row import RowGrid
from rstyle.runtime.argument_types import NumbersLike
from rstyle.runtime.arguments import flag, match_option, public

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class CurveTable(Result):
    """Curves as R lays them out: side by side if they share their times, and with strata one after another."""

    call: Call
    parts: list[Curves]
    names: list[str] | None  # of the curves
    is_stratified: bool
    has_entry_times: bool

    def _joined(self, field: str) -> np.ndarray:
        return np.concatenate([getattr(part, field) for part in self.parts])

    def _by_curve(self, values: np.ndarray) -> PlainVector | RowGrid:
        if values.shape[1] == 1:
            return PlainVector.of(values[:, 0])
        return RowGrid.of(values, None, pd.Index(self.names or ()), complete=True)

    @property
    def n(self) -> int | PlainVector:
        counts = [part.records for part in self.parts]
        return PlainVector.of(counts) if self.is_stratified else counts[0]

    @property
    def time(self) -> PlainVector:
        return PlainVector.of(self._joined("time"))

    @property
    def n_risk(self) -> PlainVector:
        return PlainVector.of(self._joined("at_risk"))

    @property
    def n_event(self) -> PlainVector:
        return PlainVector.of(self._joined("events"))

    @property
    def n_censor(self) -> PlainVector:
        return PlainVector.of(self._joined("censored"))

    @property
    def surv(self) -> PlainVector | RowGrid:
        return self._by_curve(np.exp(-self._joined("hazard")))

    @property
    def cumhaz(self) -> PlainVector | RowGrid:
        return self._by_curve(self._joined("hazard"))

    def keys(self) -> list[str]:
        """The components' names in R."""
        return [name for name in self._components if name != "strata" or self.is_stratified]

    def _row_strata(self) -> np.ndarray:
        return np.repeat(self.names or [], [len(part.time) for part in self.parts])

    def tidy(self) -> RFrame:
        """broom's table: a row for each time, with the counts, an ``estimate`` for each curve, and any ``strata``."""
        fields = {"time": "time", "n.risk": "at_risk", "n.event": "events", "n.censor": "censored"}
        counts = pd.DataFrame({name: self._joined(field) for name, field in fields.items()})
        estimates = np.exp(-self._joined("hazard"))
        heads = text.numbered("estimate", ".", estimates.shape[1])
        table = RFrame(pd.concat([counts, pd.DataFrame(estimates, columns=heads)], axis=1))
        return table.assign(strata=self._row_strata()) if self.is_stratified else table


@dataclass(frozen=True, eq=False, repr=False)
class SurvivalCurves(CurveTable):
    """Predicted survival curves.

    Attributes
    ----------
    time, n_risk, n_event, n_censor : Series
        The distinct times, with the weighted numbers of rows at risk, failing and censored at each; indexed from 1.
    surv, cumhaz : Series or matrix
        The chance of surviving each time, and the cumulative hazard; a column for each of several new rows.
    strata : Series
        With strata the curves follow one another, and this is the number of times in each.
    n : int or Series
        The number of rows behind each curve.
    """

    r_classes = ("survfitcox", "survfit")
    _components = ("n", "time", "n.risk", "n.event", "n.censor", "strata", "surv", "cumhaz", "call")

    @property
    def strata(self) -> RVector | None:
        return RVector([len(part.time) for part in self.parts], index=self.names) if self.is_stratified else None

    def overview(self, means: bool = False) -> pd.DataFrame:
        """A row for each curve: its counts, its median and, with `means`, its mean up to the last time."""
        end, blocks = max(part.time[-1] for part in self.parts), []
        for part in self.parts:
            counts = [part.records, part.at_risk.max(), part.at_risk[0], part.events.sum()]
            statistics = [*(part.restricted_means(end) if means else ()), part.medians()]
            blocks.append(np.column_stack(np.broadcast_arrays(*counts, *statistics)))
        heads = ["records", "n.max", "n.start", "events", *(["rmean", "se(rmean)"] if means else []), "median"]
        return pd.DataFrame(np.concatenate(blocks), index=self.names, columns=heads)

    def _text(self) -> str:
        return text.curves_text(self)

    def print_text(self, digits: int) -> str:
        return text.curves_text(self, digits)

    def _tables(self) -> list[Part]:
        return [f"Call: {self.call}", text.short_overview(self)]

    @public
    def summary(
        self, times: NumbersLike | None = None, censored: bool = False, *, extend: bool = False
    ) -> CurveSummary:
        """The curves at chosen times, with the number at risk and the events since the time before.

        Parameters
        ----------
        times : float or array_like, optional
            By default, those of the events.
        censored : bool
            Without ``times``, whether to list the times at which rows are only censored too.
        extend : bool
            Whether to keep times after a curve's last, at which it stays as it ended.
        """
        if times is None:
            everything = flag(censored, "censored")
            parts = [part if everything else part.at(part.time[part.events > 0]) for part in self.parts]
        else:
            wanted, extends = number_vector(times, "times"), flag(extend, "extend")
            if not np.isfinite(wanted).all():
                raise InputError("times must be finite")
            parts = [part.at(wanted if extends else wanted[wanted <= part.time[-1]]) for part in self.parts]
        return CurveSummary(self.call, parts, self.names, self.is_stratified, self.has_entry_times, self)

    @graphical
    def plot(self, *, mark_time: bool = False, fun: str = "S", ax: Axes | None = None) -> Axes:
        """Draw the curves as steps, with a legend if there are a few.

        Parameters
        ----------
        mark_time : bool
            Whether to mark the times at which rows are censored.
        fun : {"S", "event", "cumhaz"}
            The chance of surviving, that of having had the event, or the cumulative hazard.
        ax : Axes, optional
            Where to draw.
        """
        from rstyle.penalized.survival_curves.plots import plot_curves

        return plot_curves(self, flag(mark_time, "mark_time"), match_option(fun, ("S", "event", "cumhaz"), "fun"), ax)


@dataclass(frozen=True, eq=False, repr=False)
class CurveSummary(CurveTable):
    """Curves at chosen times. ``strata`` names each row's curve, and ``table`` has each curve's mean and median."""

    whole: SurvivalCurves

    r_classes = ("summary.survfit",)
    _components = ("n", "time", "n.risk", "n.event", "n.censor", "strata", "surv", "cumhaz", "call", "table")

    @property
    def strata(self) -> PlainVector | None:
        if not self.is_stratified:
            return None
        return PlainVector.of(pd.Categorical(self._row_strata(), list(dict.fromkeys(self.names or ()))))

    @property
    def table(self) -> RVector | RMatrix:
        table = self.whole.overview(means=True)
        return RMatrix(table) if len(table) > 1 else RVector(table.iloc[0]).rename(None)

    def _text(self) -> str:
        return text.summary_text(self)

    def print_text(self, digits: int) -> str:
        return text.summary_text(self, digits)

    def _tables(self) -> list[Part]:
        tables: list[Part] = [f"Call: {self.call}"]
        for place, part in enumerate(self.parts):
            if self.is_stratified and self.names:
                tables.append(self.names[place])
            tables.append(text.steps_table(part).set_index("time"))
        return tables

"""The result of ``boot``."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.bootstrap.draws import Draws
from rstyle.bootstrap.intervals import Scale, confidence_intervals
from rstyle.linear.intervals import confidence_level
from rstyle.results import Call, Part, Result, RFrame, RVector
from rstyle.results.by_row import ByRows, RowGrid
from rstyle.rtext.layout import matrix_text
from rstyle.rtext.options import OPTIONS
from rstyle.runtime.arguments import flag, match_option, public
from rstyle.values import Vector, double, simplify

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TITLES = {
    "ordinary": "ORDINARY NONPARAMETRIC BOOTSTRAP",
    "permutation": "DATA PERMUTATION",
    "parametric": "PARAMETRIC BOOTSTRAP",
}


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap(Draws, Result):
    """A statistic's value ``t0`` for the data, and its values ``t`` for ``R`` resamples."""

    call: Call

    r_classes = ("boot",)
    _components = ("t0", "t", "R", "data", "statistic", "sim", "call", "stype", "strata", "weights")

    @property
    def t0(self) -> object:
        original = self.original
        if original.names is not None and original.ndim < 2:
            return RVector(original.numbers(), index=list(original.names), copy=True)
        return simplify(original.copy())

    @property
    def t(self) -> ByRows:
        return RowGrid.of(self.replicates.copy(), None, None)

    @property
    def R(self) -> int:
        return len(self.replicates)

    @property
    def data(self) -> object:
        return self.measure.data

    @property
    def statistic(self) -> Callable[..., object]:
        return self.measure.function

    @property
    def stype(self) -> str:
        return self.measure.stype

    @property
    def strata(self) -> Vector:
        """Each row's stratum, numbered from 1."""
        numbers = np.empty(self.measure.n)
        for number, members in enumerate(self.measure.strata, 1):
            numbers[members] = number
        return double(numbers)

    @property
    def weights(self) -> Vector:
        """Each row's probability within its stratum."""
        numbers = self.strata.numbers().astype(int)
        return double(1 / np.bincount(numbers)[numbers])

    def _statistics(self) -> pd.DataFrame:
        """Each value's estimate, bias and standard error, from the replicates in which it is not missing."""
        replicates, t0 = pd.DataFrame(self.replicates), self.original.numbers()
        with np.errstate(invalid="ignore"):
            table = pd.DataFrame({"original": t0, "bias": replicates.mean() - t0, "std. error": replicates.std()})
        return table.set_axis([f"t{place}*" for place in range(1, len(t0) + 1)])

    def _title(self) -> str:
        if len(self.measure.strata) == 1 or self.sim == "parametric":
            return _TITLES[self.sim]
        return "STRATIFIED BOOTSTRAP" if self.sim == "ordinary" else "STRATIFIED DATA PERMUTATION"

    def _text(self) -> str:
        return self.print_text(OPTIONS.digits)

    def print_text(self, digits: int) -> str:
        table, is_absent = self._statistics(), np.isnan(self.replicates).all(axis=0)
        lines = ["", self._title(), "", "", "Call:", str(self.call), "", "", "Bootstrap Statistics :"]
        shown, heads = table[~is_absent], ["original", " bias  ", " std. error"]
        if len(shown):
            lines.append(matrix_text(list(shown.to_numpy().T), shown.index, heads, digits=digits))
        return "\n".join([*lines, *(f"WARNING: All values of {name} are NA" for name in table.index[is_absent])])

    def _tables(self) -> list[Part]:
        return [f"{self._title().capitalize()}\nCall: {self.call}", self._statistics()]

    @public
    def tidy(self, conf_int: bool = False, conf_level: float = 0.95, conf_method: str = "perc") -> RFrame:
        """Each value's estimate, bias and standard error, with broom's columns.

        Parameters
        ----------
        conf_int : bool
            Whether to add confidence limits.
        conf_level : float
            Their level.
        conf_method : {"perc", "bca", "basic", "norm"}
            Their kind, as in ``boot_ci``.
        """
        table = RFrame(self._statistics().to_numpy(), columns=["statistic", "bias", "std.error"])
        if self.original.names is not None:
            table.insert(0, "term", list(self.original.names))
        if flag(conf_int, "conf_int"):
            method = match_option(conf_method, ("perc", "bca", "basic", "norm"), "conf_method")
            levels = np.array([confidence_level(conf_level, "conf_level")])
            limits = [
                confidence_intervals(self, self.call, levels, {method}, np.array([column]), None, Scale()).tidy()
                for column in range(len(table))
            ]
            table[["conf.low", "conf.high"]] = pd.concat(limits)[["conf.low", "conf.high"]].to_numpy()
        return table

    @public
    def plot(self, index: int | str = 1, *, ax: np.ndarray | None = None) -> Axes | np.ndarray:
        """Draw a histogram of one value's replicates, and their normal quantile plot.

        Parameters
        ----------
        index : int or str
            The value's position from 1, or its name.
        ax : array of two Axes, optional
            Where to draw.
        """
        from rstyle.bootstrap.plots import replicate_panels

        return replicate_panels(self, index, ax)

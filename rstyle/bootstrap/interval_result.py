"""The result of ``boot_ci``, and its printout."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rstyle.results import Call, Part, Result, RFrame
from rstyle.rtext.numbers import as_character, format_numbers, round_decimals
from rstyle.values import Vector, double, objects, simplify


class _Words(NamedTuple):
    component: str
    title: str
    head: str


_WORDS = {
    "norm": _Words("normal", "Normal", "      Normal        "),
    "basic": _Words("basic", "Basic", "      Basic         "),
    "stud": _Words("student", "Studentized", "    Studentized     "),
    "perc": _Words("percent", "Percentile", "     Percentile     "),
    "bca": _Words("bca", "BCa", "       BCa          "),
}
_UNSTABLE_RANK = 10


class Limits(NamedTuple):
    """Each array has a row for each level, and a column for each end."""

    ranks: np.ndarray | None
    ends: np.ndarray


@dataclass(frozen=True, eq=False, repr=False)
class BootstrapIntervals(Result):
    """Intervals of several kinds. A kind that was not asked for is None."""

    R: int
    estimate: float
    name: str | None
    call: Call
    levels: np.ndarray
    limits: dict[str, Limits]
    is_transformed: bool
    is_transformed_back: bool

    r_classes = ("bootci",)

    def keys(self) -> list[str]:
        return ["R", "t0", "call", *(_WORDS[kind].component for kind in self.limits)]

    @property
    def t0(self) -> object:
        return simplify(double([self.estimate], None if self.name is None else [self.name]))

    def _matrix(self, kind: str) -> Vector | None:
        """R's layout: the level, the ranks of the two replicates if there are any, and the two limits."""
        if kind not in self.limits:
            return None
        ranks, ends = self.limits[kind]
        cells = np.column_stack([self.levels, *([] if ranks is None else [round_decimals(ranks, 2)]), ends])
        is_named = ranks is None and self.name is not None and len(cells) == 1
        heads = objects(["conf", *[""] * (cells.shape[1] - 1)])
        return double(cells.ravel("F")).with_dim(cells.shape, [objects([self.name]) if is_named else None, heads])

    normal = property(lambda self: self._matrix("norm"))
    basic = property(lambda self: self._matrix("basic"))
    student = property(lambda self: self._matrix("stud"))
    percent = property(lambda self: self._matrix("perc"))
    bca = property(lambda self: self._matrix("bca"))

    def tidy(self) -> RFrame:
        """A row for each kind of interval and each level."""
        rows = [
            (_WORDS[kind].component, level, self.estimate, lower, upper)
            for kind, limits in self.limits.items()
            for level, (lower, upper) in zip(self.levels, limits.ends, strict=True)
        ]
        return RFrame(rows, columns=["method", "conf.level", "statistic", "conf.low", "conf.high"])

    def _tables(self) -> list[Part]:
        title = f"Bootstrap confidence intervals, based on {self.R} replicates"
        return [title, self.tidy(), "\n".join([self._scale(), *self._cautions()])]

    def _text(self) -> str:
        lines = ["BOOTSTRAP CONFIDENCE INTERVAL CALCULATIONS", f"Based on {self.R} bootstrap replicates", ""]
        lines += ["CALL : ", str(self.call), "", "Intervals : "]
        return "\n".join([*lines, *([self._intervals()] if self.limits else []), self._scale(), *self._cautions()])

    def _intervals(self) -> str:
        # The places give the estimate four figures, and the percentages share the limits' format.
        size = np.ceil(np.log10(abs(self.estimate))) if self.estimate and np.isfinite(self.estimate) else 0
        ends = np.array([limits.ends for limits in self.limits.values()])
        numbers = round_decimals(np.append(ends, 100 * self.levels), int(np.clip(4 - size, 0, 4)))
        cells = dict(
            zip(self.limits, np.reshape(format_numbers(numbers, na="NaN")[: ends.size], ends.shape), strict=True)
        )
        kinds = list(self.limits)
        first = len(kinds) if len(kinds) <= 3 else len(kinds) - 2
        blocks = []
        for block in filter(None, (kinds[:first], kinds[first:])):
            rows = [
                " ".join(
                    [f"{as_character(100 * level)}%  ", *("({}, {} )  ".format(*cells[kind][i]) for kind in block)]
                )
                for i, level in enumerate(self.levels)
            ]
            blocks.append("Level" + "".join(_WORDS[kind].head for kind in block) + "\n" + " \n".join(rows))
        return "\n\n".join(blocks)

    def _scale(self) -> str:
        if self.is_transformed_back:
            return "Calculations on Transformed Scale;  Intervals on Original Scale"
        return f"Calculations and Intervals on {' Transformed' if self.is_transformed else 'Original'} Scale"

    def _cautions(self) -> list[str]:
        lines = []
        for kind, (ranks, _) in self.limits.items():
            if ranks is None:
                continue
            ranks, title = round_decimals(ranks, 2), _WORDS[kind].title
            from_the_end = min(ranks.min(), self.R + 1 - ranks.max())
            if from_the_end <= 1:
                lines.append(f"Warning : {title} Intervals used Extreme Quantiles")
            if from_the_end <= _UNSTABLE_RANK:
                lines.append(f"Some {title if kind == 'bca' else title.lower()} intervals may be unstable")
        return lines

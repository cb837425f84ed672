"""The result of a classical test: R's class ``htest``."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass

import pandas as pd

from rstyle.hypotheses.samples import DataName
from rstyle.results import Part, Result, RFrame
from rstyle.rtext.layout import vector_text
from rstyle.rtext.numbers import format_number, format_numbers, format_pvalues
from rstyle.rtext.options import OPTIONS
from rstyle.values import Vector, as_float, double

ALTERNATIVES = ("two.sided", "less", "greater")
_RELATIONS = {"two.sided": "not equal to", "less": "less than", "greater": "greater than"}


def named(name: str, value: float) -> Vector:
    """One number under R's name for it."""
    return double([value], [name])


def interval(lower: float, upper: float, level: float) -> Vector:
    return double([lower, upper]).with_attributes({"conf.level": double([level])})


def tail_probability(below: float, above: float, alternative: str) -> float:
    """The p-value, given the probabilities of a statistic that is no larger, and of one that is no smaller."""
    if alternative == "two.sided":
        return float(min(2 * min(below, above), 1))
    return float(below if alternative == "less" else above)


@dataclass(frozen=True, eq=False, repr=False)
class HypothesisTest(Result):
    """A test's ``statistic``, ``p_value`` and whatever else R gives for it. Named numbers are R values."""

    components: tuple[str, ...]  # R lists them in another order for each test
    method: str
    source: DataName
    statistic: Vector
    p_value: float | Vector
    parameter: Vector | None = None
    conf_int: Vector | None = None
    estimate: Vector | None = None
    null_value: Vector | None = None
    stderr: float | None = None
    alternative: str | None = None

    r_classes = ("htest",)

    def keys(self) -> list[str]:
        return list(self.components)

    @property
    def data_name(self) -> str:
        return str(self.source)

    def _text(self) -> str:
        return self.print_text(OPTIONS.digits)

    def print_text(self, digits: int) -> str:
        lines = ["", f"\t{self.method.strip()}", "", f"data:  {self.data_name}"]
        lines += textwrap.wrap(self._findings(digits), int(0.9 * OPTIONS.width) - 1, break_on_hyphens=False)
        lines += self._inferences(digits)
        if self.estimate is not None:
            lines += ["sample estimates:", vector_text(self.estimate.numbers(), self.estimate.names, digits)]
        return "\n".join([*lines, ""])

    def _findings(self, digits: int) -> str:
        parts = []
        for numbers in map(_by_name, (self.statistic, self.parameter)):
            texts = format_numbers(list(numbers.values()), max(1, digits - 2))
            parts += [f"{name} = {text.strip()}" for name, text in zip(numbers, texts, strict=True)]
        p_value = format_pvalues([float(self.p_value)], max(1, digits - 3))[0]
        return ", ".join([*parts, f"p-value {p_value}" if p_value.startswith("<") else f"p-value = {p_value}"])

    def _inferences(self, digits: int) -> list[str]:
        lines = [
            f"alternative hypothesis: true {name} is {_RELATIONS[str(self.alternative)]} {format_number(value)}"
            for name, value in _by_name(self.null_value).items()
        ]
        if self.conf_int is not None:
            percent = format_number(100 * as_float(self.conf_int.attributes["conf.level"]))
            limits = " ".join(format_numbers(self.conf_int.numbers(), digits))
            lines += [f"{percent} percent confidence interval:", f" {limits}"]
        return lines

    def _tables(self) -> list[Part]:
        numbers = _by_name(self.statistic) | _by_name(self.parameter) | {"p-value": float(self.p_value)}
        table = pd.DataFrame([numbers | _by_name(self.estimate)])
        return [self._report_heading, table]

    def _report_heading(self, digits: int) -> str:
        return "\n".join([self.method, f"data: {self.data_name}", *self._inferences(digits)])

    def tidy(self) -> RFrame:
        """One row, with broom's columns."""
        row: dict[str, float | str] = {}
        estimates = list(_by_name(self.estimate).values())
        if len(estimates) == 2:
            row |= {"estimate": estimates[0] - estimates[1], "estimate1": estimates[0], "estimate2": estimates[1]}
        elif estimates:
            row["estimate"] = estimates[0]
        row |= {"statistic": float(self.statistic), "p.value": float(self.p_value)}
        if self.parameter is not None:
            row["parameter"] = float(self.parameter)
        if self.conf_int is not None:
            row["conf.low"], row["conf.high"] = self.conf_int.numbers()
        row["method"] = self.method
        if self.alternative is not None:
            row["alternative"] = self.alternative
        return RFrame([row])

    def glance(self) -> RFrame:
        """The same row as ``tidy`` gives."""
        return self.tidy()


def _by_name(x: Vector | None) -> dict[str, float]:
    return {} if x is None or x.names is None else dict(zip(x.names, x.numbers().tolist(), strict=True))

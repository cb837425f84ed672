"""The table of ``linearHypothesis``, which also carries each equation's estimate."""

from __future__ import annotations

import numpy as np

from rstyle.linear import AnovaTable
from rstyle.results import RFrame, RMatrix
from rstyle.values import Vector


class HypothesisTest(AnovaTable):
    """A model compared with the same model under the equations.

    ``value`` holds each equation's left side minus its right side, and ``vcov`` holds the covariance of those values.
    """

    _metadata = [*AnovaTable._metadata, "equations", "value", "vcov"]  # noqa: RUF012 (pandas' own convention)
    equations: tuple[tuple[str, float], ...] = ()  # each one's left side and right side
    value: RMatrix | None = None
    vcov: RMatrix | None = None

    def to_r_value(self) -> Vector:
        table = super().to_r_value()
        if self.value is None or self.vcov is None:
            return table
        return table.with_attributes(
            {**table.attributes, "value": self.value.to_r_value(), "vcov": self.vcov.to_r_value()}
        )

    def tidy(self) -> RFrame:
        """A row for each equation, with its estimate and the test of them all, in broom's columns."""
        test = super().tidy()
        if self.value is None or self.vcov is None or len(self) != 2:
            return test
        terms, nulls = zip(*self.equations, strict=True)
        columns = {
            "term": terms,
            "null.value": nulls,
            "estimate": self.value.to_numpy()[:, 0] + nulls,
            "std.error": np.sqrt(self.vcov.to_numpy().diagonal()),
        }
        order = ("statistic", "p.value", "df.residual", "rss", "df", "sumsq")
        return RFrame(columns | {name: test[name].iloc[1] for name in order if name in test})

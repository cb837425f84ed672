"""Tests that compare several groups, or counts with what was expected. Only ``r`` offers them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import special

from rstyle.errors import InputError, warn
from rstyle.hypotheses.result import HypothesisTest, named
from rstyle.hypotheses.samples import DataName
from rstyle.values import Vector, as_numbers, double

_COMPONENTS = ("statistic", "parameter", "p.value", "method", "data.name")
_FEWEST_EXPECTED = 5


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CountTest(HypothesisTest):
    """A chi-squared test, with four tables in the shape of the counts."""

    observed: Vector
    expected: Vector
    residuals: Vector
    stdres: Vector


def independence(counts: Vector, correct: bool, source: str) -> CountTest:
    """Pearson's test of a two-way table. With `correct`, one of 2 by 2 gets Yates's correction."""
    cells = _checked(counts).reshape(counts.dim, order="F")
    rows, columns = cells.sum(axis=1) / cells.sum(), cells.sum(axis=0) / cells.sum()
    expected = cells.sum() * np.outer(rows, columns)
    correction = min(0.5, np.abs(cells - expected).min()) if correct and cells.shape == (2, 2) else 0.0
    method = "Pearson's Chi-squared test" + " with Yates' continuity correction" * bool(correction)
    shares = np.outer(1 - rows, 1 - columns).ravel("F")
    df = (len(rows) - 1) * (len(columns) - 1)
    return _count_test(counts, expected.ravel("F"), shares, df, correction, method, source)


def goodness_of_fit(counts: Vector, probabilities: np.ndarray, source: str) -> CountTest:
    cells = _checked(counts)
    if len(cells) < 2 or len(probabilities) != len(cells):
        raise InputError(f"x needs two counts or more, and p one for each, not {len(cells)} and {len(probabilities)}")
    if (probabilities < 0).any() or not abs(probabilities.sum() - 1) < 1e-8:
        raise InputError("probabilities must sum to 1, and none may be negative")
    method = "Chi-squared test for given probabilities"
    return _count_test(counts, cells.sum() * probabilities, 1 - probabilities, len(cells) - 1, 0.0, method, source)


def _checked(counts: Vector) -> np.ndarray:
    cells = as_numbers(counts)
    if not (np.isfinite(cells).all() and (cells >= 0).all() and cells.any()):
        raise InputError("the counts must be finite and not negative, and at least one must be positive")
    return cells


def _count_test(
    counts: Vector, expected: np.ndarray, shares: np.ndarray, df: int, correction: float, method: str, source: str
) -> CountTest:
    """`shares` is the variance of each count's departure, as a share of its expected value."""
    departures = as_numbers(counts) - expected
    statistic = float(np.sum((np.abs(departures) - correction) ** 2 / expected))
    if (expected < _FEWEST_EXPECTED).any():
        warn("Chi-squared approximation may be incorrect")
    unclassed = counts.with_attributes({"class": None})
    return CountTest(
        (*_COMPONENTS, "observed", "expected", "residuals", "stdres"),
        method,
        DataName(source),
        named("X-squared", statistic),
        float(special.chdtrc(df, statistic)),
        named("df", df),
        observed=counts,
        expected=unclassed.like(double(expected)) if len(counts.dim or ()) > 1 else double(expected, counts.names),
        residuals=counts.like(double(departures / np.sqrt(expected))).with_attributes(counts.attributes),
        stdres=counts.like(double(departures / np.sqrt(expected * shares))).with_attributes(counts.attributes),
    )


def equal_means(samples: list[np.ndarray], pooled: bool, source: str) -> HypothesisTest:
    """The F test of a one-way layout, or without `pooled` Welch's (1951) form of it for unequal variances."""
    sizes, k = np.array([len(sample) for sample in samples]), len(samples)
    if k < 2 or sizes.min() < 2:
        raise InputError("the test needs at least two groups, each of at least two observations")
    means, variances = np.array([(sample.mean(), sample.var(ddof=1)) for sample in samples]).T
    weights = sizes / (np.average(variances, weights=sizes - 1) if pooled else variances)
    statistic = np.sum(weights * (means - np.average(means, weights=weights)) ** 2) / (k - 1)
    df = sizes.sum() - k
    if not pooled:
        imbalance = np.sum((1 - weights / weights.sum()) ** 2 / (sizes - 1)) / (k**2 - 1)
        statistic, df = statistic / (1 + 2 * (k - 2) * imbalance), 1 / (3 * imbalance)
    return HypothesisTest(
        _COMPONENTS,
        "One-way analysis of means" + ("" if pooled else " (not assuming equal variances)"),
        DataName(source),
        named("F", statistic),
        float(special.fdtrc(k - 1, df, statistic)),
        double([k - 1, df], ["num df", "denom df"]),
    )

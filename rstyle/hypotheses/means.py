"""Student's and Welch's t tests."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rstyle.base.registry import RFunction
from rstyle.base.sums import precise_mean
from rstyle.errors import ArgumentError, InputError
from rstyle.hypotheses.result import ALTERNATIVES, HypothesisTest, interval, named, tail_probability
from rstyle.hypotheses.samples import DataName, complete_pairs, formula_variables, observed
from rstyle.linear.intervals import confidence_level
from rstyle.runtime.arguments import flag, match_option, public, real_number
from rstyle.values import DataFrame, Factor, character, double

_COMPONENTS = (
    *("statistic", "parameter", "p.value", "conf.int", "estimate"),
    *("null.value", "stderr", "alternative", "method", "data.name"),
)
_ROUNDING = 10 * np.finfo(float).eps


class _Comparison(NamedTuple):
    method: str
    quantity: str  # what the hypothesis is about
    samples: dict[str, np.ndarray]  # one or two, each under the name of its mean


@public
def t_test(
    x: ArrayLike | None = None,
    y: object = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    var_equal: bool = False,
    conf_level: float = 0.95,
    *,
    formula: str | None = None,
    data: object = None,
    subset: ArrayLike | None = None,
) -> HypothesisTest:
    """Test a mean, or the difference between two.

    Mirrors R's ``stats::t.test``. Missing values are dropped.

    Parameters
    ----------
    x, y : vector
        One sample or two; or a formula and its data.
    alternative : {"two.sided", "less", "greater"}
        The alternative hypothesis.
    mu : float
        The mean, or the difference, under the null hypothesis.
    paired : bool
        Whether x and y are pairs, whose differences are tested.
    var_equal : bool
        Whether to pool the two variances; otherwise the test is Welch's.
    conf_level : float
        The level of the confidence interval.
    formula : str, optional
        ``"response ~ group"`` with two groups, or ``"response ~ 1"``.
    data : DataFrame or dict, optional
        Where the formula's variables are looked up.
    subset : array or str, optional
        The rows of the data to use.

    Returns
    -------
    HypothesisTest

    Examples
    --------
    >>> from rstyle import data, t_test
    >>> round(t_test("mpg ~ am", data("mtcars")).p_value, 6)
    0.001374
    """
    alternative = match_option(alternative, ALTERNATIVES, "alternative")
    mu, level = real_number(mu, "mu"), confidence_level(conf_level, "conf_level")
    paired, pooled = flag(paired, "paired"), flag(var_equal, "var_equal")
    frame = formula_variables(x, y, formula, data, subset)
    if frame is None:
        comparison, source = _of_vectors(x, y, paired, pooled), DataName.of(t_test, x=x, y=y)
    elif paired:
        raise ArgumentError("a formula does not say which rows are pairs; give paired samples as x and y")
    else:
        comparison, source = _of_groups(frame, pooled), DataName(" by ".join(frame.names))

    stderr, df = _standard_error(list(comparison.samples.values()), pooled)
    # R sums in extended precision, which can decide the last figure that is printed.
    means = [precise_mean(sample) for sample in comparison.samples.values()]
    if stderr <= _ROUNDING * np.abs(means).max():
        raise InputError("data are essentially constant")
    difference = means[0] - sum(means[1:])
    t = (difference - mu) / stderr
    reach = stderr * special.stdtrit(df, (1 + level) / 2 if alternative == "two.sided" else level)
    lower = -np.inf if alternative == "less" else difference - reach
    upper = np.inf if alternative == "greater" else difference + reach
    return HypothesisTest(
        _COMPONENTS,
        comparison.method,
        source,
        statistic=named("t", t),
        p_value=tail_probability(special.stdtr(df, t), special.stdtr(df, -t), alternative),
        parameter=named("df", df),
        conf_int=interval(lower, upper, level),
        estimate=double(means, list(comparison.samples)),
        null_value=named(comparison.quantity, mu),
        stderr=stderr,
        alternative=alternative,
    )


def _two_sample_method(pooled: bool) -> str:
    return " Two Sample t-test" if pooled else "Welch Two Sample t-test"


def _of_vectors(x: object, y: object, paired: bool, pooled: bool) -> _Comparison:
    if paired:
        if y is None:
            raise ArgumentError("y is missing for a paired test")
        first, second = complete_pairs(x, y)
        return _Comparison("Paired t-test", "mean difference", {"mean difference": first - second})
    if y is None:
        return _Comparison("One Sample t-test", "mean", {"mean of x": observed(x, "x")})
    samples = {"mean of x": observed(x, "x"), "mean of y": observed(y, "y")}
    return _Comparison(_two_sample_method(pooled), "difference in means", samples)


def _of_groups(frame: DataFrame, pooled: bool) -> _Comparison:
    response, *others = frame.column_values()
    if not others:
        return _of_vectors(response, None, paired=False, pooled=pooled)
    if len(others) > 1:
        raise InputError("the formula of a t test must be response ~ group, or response ~ 1")
    groups = RFunction(character(["factor"]))(others[0])
    assert isinstance(groups, Factor)
    levels = list(groups.levels)
    if len(levels) != 2:
        raise InputError(f"the grouping factor {frame.names[1]} must have exactly 2 levels, not {len(levels)}")
    values, labels = observed(response, frame.names[0]), np.asarray(groups.strings())
    samples = {f"mean in group {level}": values[labels == level] for level in levels}
    quantity = f"difference in means between group {levels[0]} and group {levels[1]}"
    return _Comparison(_two_sample_method(pooled), quantity, samples)


def _standard_error(samples: list[np.ndarray], pooled: bool) -> tuple[float, float]:
    """That of the mean or of the difference, and its degrees of freedom."""
    sizes = np.array([len(sample) for sample in samples])
    df = int(sizes.sum()) - len(samples)
    if df < 1 or sizes.min() < (1 if pooled else 2):
        raise InputError(f"not enough observations for a t test: {' and '.join(map(str, sizes))}")
    squares = np.array([np.sum((sample - sample.mean()) ** 2) for sample in samples])
    if pooled or len(samples) == 1 or not squares.any():
        return float(np.sqrt(squares.sum() / df * np.sum(1 / sizes))), df
    variances = squares / (sizes - 1) / sizes
    shares = variances / variances.sum()
    return float(np.sqrt(variances.sum())), float(1 / np.sum(shares**2 / (sizes - 1)))

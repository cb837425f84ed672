"""Tests of Pearson's, Kendall's and Spearman's correlations."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rstyle.errors import ArgumentError, InputError, warn
from rstyle.hypotheses.rank_statistics import kendall_score, kendall_tails, spearman_tails
from rstyle.hypotheses.result import ALTERNATIVES, HypothesisTest, interval, named, tail_probability
from rstyle.hypotheses.samples import DataName, complete_pairs, formula_variables
from rstyle.linear.intervals import confidence_level
from rstyle.runtime.arguments import flag, match_option, public
from rstyle.values import Vector, integer

_COMPONENTS = ("statistic", "parameter", "p.value", "estimate", "null.value", "alternative", "method", "data.name")
# For each method: its title, and R's names for the estimate and for the true value.
_WORDS = {
    "pearson": ("Pearson's product-moment correlation", "cor", "correlation"),
    "kendall": ("Kendall's rank correlation tau", "tau", "tau"),
    "spearman": ("Spearman's rank correlation rho", "rho", "rho"),
}
_KENDALL_EXACT_BELOW, _KENDALL_MOST_EXACT, _SPEARMAN_EXACT_BELOW = 50, 500, 1290


class _Finding(NamedTuple):
    estimate: float
    statistic: Vector
    below: float  # the probability of a correlation that is no larger
    above: float


@public
def cor_test(
    x: ArrayLike | None = None,
    y: object = None,
    alternative: str = "two.sided",
    method: str = "pearson",
    exact: bool | None = None,
    conf_level: float = 0.95,
    continuity: bool = False,
    *,
    formula: str | None = None,
    data: object = None,
    subset: ArrayLike | None = None,
) -> HypothesisTest:
    """Test whether paired samples are correlated.

    Mirrors R's ``stats::cor.test``. Incomplete pairs are dropped.

    Parameters
    ----------
    x, y : vector
        The samples; or a formula and its data.
    alternative : {"two.sided", "less", "greater"}
        The alternative hypothesis.
    method : {"pearson", "kendall", "spearman"}
        The coefficient.
    exact : bool, optional
        Whether a rank test without ties uses the exact distribution. By default Kendall's does below 50 pairs (and
        can up to 500), and Spearman's below 1,290, with a series approximation from 10.
    conf_level : float
        The level of the interval for Pearson's coefficient.
    continuity : bool
        Whether an approximate rank test has a continuity correction.
    formula : str, optional
        ``"~ x + y"``.
    data : DataFrame or dict, optional
        Where the formula's variables are looked up.
    subset : array or str, optional
        The rows of the data to use.

    Returns
    -------
    HypothesisTest

    Examples
    --------
    >>> from rstyle import cor_test, data
    >>> round(cor_test("~ mpg + qsec", data("mtcars")).p_value, 5)
    0.01708
    """
    alternative = match_option(alternative, ALTERNATIVES, "alternative")
    method, level = match_option(method, tuple(_WORDS), "method"), confidence_level(conf_level, "conf_level")
    exact, continuity = None if exact is None else flag(exact, "exact"), flag(continuity, "continuity")
    frame = formula_variables(x, y, formula, data, subset)
    if frame is None:
        if y is None:
            raise ArgumentError("cor_test() needs both x and y")
        (first, second), source = complete_pairs(x, y), DataName.of(cor_test, x=x, y=y)
    elif len(frame.names) == 2:
        (first, second), source = complete_pairs(*frame.column_values()), DataName(" and ".join(frame.names))
    else:
        raise InputError("the formula of a correlation test must be ~ x + y")
    n, is_pearson = len(first), method == "pearson"
    if n < (3 if is_pearson else 2):
        raise InputError(f"not enough finite observations: there are {n} complete pairs")
    if not (np.ptp(first) and np.ptp(second)):
        raise InputError("the standard deviation is zero: a constant has no correlation")

    if is_pearson:
        found = _pearson(first, second)
    else:
        found = (_kendall if method == "kendall" else _spearman)(first, second, exact, continuity)
    has_interval = is_pearson and n > 3
    title, estimate_name, true_name = _WORDS[method]
    return HypothesisTest(
        (*_COMPONENTS, "conf.int") if has_interval else _COMPONENTS,
        title,
        source,
        statistic=found.statistic,
        p_value=tail_probability(found.below, found.above, alternative),
        parameter=integer([n - 2], ["df"]) if is_pearson else None,
        conf_int=_fisher_interval(found.estimate, n, level, alternative) if has_interval else None,
        estimate=named(estimate_name, found.estimate),
        null_value=named(true_name, 0),
        alternative=alternative,
    )


def _t_statistic(r: float, n: int) -> float:
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(r * np.sqrt(n - 2) / np.sqrt(1 - r * r))


def _pearson(x: np.ndarray, y: np.ndarray) -> _Finding:
    r, df = float(np.corrcoef(x, y)[0, 1]), len(x) - 2
    t = _t_statistic(r, len(x))
    return _Finding(r, named("t", t), special.stdtr(df, t), special.stdtr(df, -t))


def _fisher_interval(r: float, n: int, level: float, alternative: str) -> Vector:
    reach = special.ndtri((1 + level) / 2 if alternative == "two.sided" else level) / np.sqrt(n - 3)
    with np.errstate(divide="ignore"):
        lower, upper = np.tanh(np.arctanh(r) + np.array([-reach, reach]))
    return interval(-1 if alternative == "less" else lower, 1 if alternative == "greater" else upper, level)


def _can_be_exact(x: np.ndarray, y: np.ndarray) -> bool:
    is_untied = len(np.unique(x)) == len(np.unique(y)) == len(x)
    if not is_untied:
        warn("Cannot compute exact p-value with ties")
    return is_untied


def _kendall(x: np.ndarray, y: np.ndarray, exact: bool | None, continuity: bool) -> _Finding:
    from scipy.stats import kendalltau

    n, tau = len(x), float(kendalltau(x, y).statistic)
    score, variance = kendall_score(tau, x, y)
    if (n < _KENDALL_EXACT_BELOW if exact is None else exact) and _can_be_exact(x, y):
        if n > _KENDALL_MOST_EXACT:
            raise InputError(f"Kendall's exact test takes at most {_KENDALL_MOST_EXACT} pairs; use exact=False")
        concordant = round((score + n * (n - 1) / 2) / 2)
        return _Finding(tau, named("T", concordant), *kendall_tails(concordant, n))
    z = (score - continuity * np.sign(score)) / np.sqrt(variance)
    return _Finding(tau, named("z", z), special.ndtr(z), special.ndtr(-z))


def _spearman(x: np.ndarray, y: np.ndarray, exact: bool | None, continuity: bool) -> _Finding:
    from scipy.stats import rankdata

    n, rho = len(x), float(np.corrcoef(rankdata(x), rankdata(y))[0, 1])
    mean_squares = (n**3 - n) / 6
    squares = mean_squares * (1 - rho)
    if exact is not False and _can_be_exact(x, y) and n < _SPEARMAN_EXACT_BELOW:
        above, below = spearman_tails(round(squares), n)
        return _Finding(rho, named("S", round(squares)), below, above)
    t = _t_statistic(1 - squares / (mean_squares + continuity), n)
    return _Finding(rho, named("S", squares), special.stdtr(n - 2, t), special.stdtr(n - 2, -t))

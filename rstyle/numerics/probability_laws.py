"""The common distributions, each as its density, its two tails and their inverses, with R's parameters.

Every function takes arrays that broadcast, and may assume that the parameters are valid.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special as sp

Formula = Callable[..., np.ndarray]
_HALF_LOG_2PI = 0.5 * np.log(2 * np.pi)
# A count's quantile allows for this much rounding in the probability, so that q(p(k)) is k.
_FUZZ = 1e-13


@dataclass(frozen=True)
class Law:
    """One distribution. `is_valid` takes its parameters, and the others take a value or a probability before them."""

    is_valid: Formula
    log_density: Formula | None
    lower: Formula
    """P(X <= x)."""
    upper: Formula
    lower_quantile: Formula
    upper_quantile: Formula
    log_tail: Formula | None = None
    """The logarithm of a tail, for use where the tail itself underflows. Its first argument is True for the lower."""
    log_quantile: Formula | None = None


def _located(log_density: Formula, lower: Formula, quantile: Formula, log_lower: Formula, log_inverse: Formula) -> Law:
    """A symmetric law with a location and a scale, from its standard form. A scale of 0 is a point mass."""

    def standard(x: np.ndarray, centre: np.ndarray, scale: np.ndarray) -> np.ndarray:
        z = (x - centre) / scale
        return z if scale.all() else np.where((scale == 0) & (x == centre), np.inf, z)

    def density(x: np.ndarray, centre: np.ndarray, scale: np.ndarray) -> np.ndarray:
        logs = log_density((x - centre) / scale) - np.log(scale)
        return logs if scale.all() else np.where(scale == 0, np.where(x == centre, np.inf, -np.inf), logs)

    return Law(
        lambda centre, scale: scale >= 0,
        density,
        lambda x, centre, scale: lower(standard(x, centre, scale)),
        lambda x, centre, scale: lower(-standard(x, centre, scale)),
        lambda p, centre, scale: centre + scale * quantile(p),
        lambda p, centre, scale: centre - scale * quantile(p),
        lambda is_lower, x, centre, scale: log_lower((1 if is_lower else -1) * standard(x, centre, scale)),
        lambda is_lower, p, centre, scale: centre + (scale if is_lower else -scale) * log_inverse(p),
    )


def _normal_density(z: np.ndarray) -> np.ndarray:
    return np.asarray(-0.5 * z**2 - _HALF_LOG_2PI)


def _t_density(x: np.ndarray, df: np.ndarray) -> np.ndarray:
    finite = -sp.betaln(df / 2, 0.5) - np.log(df) / 2 - (df + 1) / 2 * np.log1p(x**2 / df)
    return np.where(np.isinf(df), _normal_density(x), finite)


def _t_quantile(p: np.ndarray, df: np.ndarray) -> np.ndarray:
    return np.where(np.isinf(df) | (p == 0) | (p == 0.5) | (p == 1), sp.ndtri(p), sp.stdtrit(df, p))


def _gamma_density(x: np.ndarray, shape: np.ndarray, rate: np.ndarray) -> np.ndarray:
    logs = sp.xlogy(shape - 1, x * rate) - x * rate - sp.gammaln(shape) + np.log(rate)
    return np.where((x < 0) | np.isinf(x), -np.inf, logs)


def _beta_density(x: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.where((x < 0) | (x > 1), -np.inf, sp.xlogy(a - 1, x) + sp.xlog1py(b - 1, -x) - sp.betaln(a, b))


GAMMA = Law(
    lambda shape, rate: (shape >= 0) & (rate > 0),
    _gamma_density,
    lambda x, shape, rate: np.where(x <= 0, 0, sp.gammainc(shape, x * rate)),
    lambda x, shape, rate: np.where(x <= 0, 1, sp.gammaincc(shape, x * rate)),
    lambda p, shape, rate: np.where(shape == 0, 0 * p, sp.gammaincinv(shape, p) / rate),
    lambda p, shape, rate: np.where(shape == 0, 0 * p, sp.gammainccinv(shape, p) / rate),
)


def _special_gamma(parameters: Callable[[np.ndarray], tuple[np.ndarray | float, np.ndarray | float]]) -> Law:
    """A gamma law whose shape and rate follow from one parameter."""

    def bound(formula: Formula) -> Formula:
        return lambda x, given: formula(x, *parameters(given))

    parts = (_gamma_density, GAMMA.lower, GAMMA.upper, GAMMA.lower_quantile, GAMMA.upper_quantile)
    return Law(lambda given: GAMMA.is_valid(*parameters(given)), *map(bound, parts))


def _f(finite: Formula, limit: Formula) -> Formula:
    """A formula for the F distribution, which is a gamma distribution when its denominator's df is infinite."""
    return lambda x, df1, df2: np.where(np.isinf(df2), limit(x, df1 / 2, df1 / 2), finite(x, df1, df2))


def _f_density(x: np.ndarray, df1: np.ndarray, df2: np.ndarray) -> np.ndarray:
    odds = x * df1 / df2
    logs = sp.xlogy(df1 / 2 - 1, odds) - (df1 + df2) / 2 * np.log1p(odds) - sp.betaln(df1 / 2, df2 / 2)
    return np.where((x < 0) | np.isinf(x), -np.inf, logs + np.log(df1 / df2))


def _f_quantile(inverse: Formula, complement: Formula) -> Formula:
    # A beta variable and its distance from 1 are found apart, so that neither tail loses digits.
    return lambda p, df1, df2: df2 / df1 * inverse(df1 / 2, df2 / 2, p) / complement(df2 / 2, df1 / 2, p)


def _counts(is_valid: Formula, log_mass: Formula, lower: Formula, upper: Formula, most: Formula, bound: Formula) -> Law:
    """A law on the counts 0, 1, ..., `most`, from formulas that hold at those counts.

    Quantiles are found by bisection between 0 and `bound`, beyond which the upper tail is too small for a double.
    """

    def density(x: np.ndarray, *given: np.ndarray) -> np.ndarray:
        k = np.rint(x)
        is_count = (np.abs(x - k) <= 1e-7 * np.maximum(k, 1)) & (k >= 0) & (k <= most(*given))
        return np.where(is_count, log_mass(k, *given), -np.inf)

    def tail(formula: Formula, below: float) -> Formula:
        def at(x: np.ndarray, *given: np.ndarray) -> np.ndarray:
            k = np.floor(x + 1e-7)
            return np.where(k < 0, below, np.where(k >= most(*given), 1 - below, formula(k, *given)))

        return at

    def quantile(is_reached: Formula, last: float) -> Formula:
        def search(p: np.ndarray, *given: np.ndarray) -> np.ndarray:
            high = np.nan_to_num(np.floor(bound(*given)) + 0 * p, posinf=0).clip(0, 2**53)
            low = np.full(high.shape, -1.0)
            while (is_open := high - low > 1).any():
                middle = np.floor((low + high) / 2)
                reached = is_reached(middle, p, *given)
                low, high = np.where(is_open & ~reached, middle, low), np.where(is_open & reached, middle, high)
            high[np.isnan(high + p)] = np.nan
            return np.where((p == last) & (upper_tail(0 * p, *given) > 0), most(*given), high)

        return search

    lower_tail, upper_tail = tail(lower, 0), tail(upper, 1)
    from_below = quantile(lambda k, p, *given: lower_tail(k, *given) >= p * (1 - _FUZZ), 1)
    from_above = quantile(lambda k, p, *given: upper_tail(k, *given) <= p * (1 + _FUZZ), 0)
    return Law(is_valid, density, lower_tail, upper_tail, from_below, from_above)


def _binomial_mass(k: np.ndarray, size: np.ndarray, prob: np.ndarray) -> np.ndarray:
    ways = np.where((k == 0) | (k == size), 0, -np.log1p(size) - sp.betaln(size - k + 1, k + 1))
    return np.asarray(ways + sp.xlogy(k, prob) + sp.xlog1py(size - k, -prob))


def _noncentral(is_valid: Formula, lower: Formula, quantile: Formula) -> Law:
    """A law of which only the lower tail is known, so that the upper is accurate to about 1e-16 and no further."""
    return Law(is_valid, None, lower, lambda *at: 1 - lower(*at), quantile, lambda p, *given: quantile(1 - p, *given))


LAWS = {
    "norm": _located(_normal_density, sp.ndtr, sp.ndtri, sp.log_ndtr, sp.ndtri_exp),
    "logis": _located(
        lambda z: sp.log_expit(z) + sp.log_expit(-z),
        sp.expit,
        sp.logit,
        sp.log_expit,
        lambda p: p - np.log(-np.expm1(p)),
    ),
    "t": Law(
        lambda df: df > 0,
        _t_density,
        lambda x, df: sp.stdtr(df, x),
        lambda x, df: sp.stdtr(df, -x),
        _t_quantile,
        lambda p, df: 0 - _t_quantile(p, df),
    ),
    "gamma": GAMMA,
    "chisq": _special_gamma(lambda df: (df / 2, 0.5)),
    "exp": _special_gamma(lambda rate: (1.0, rate)),
    "f": Law(
        lambda df1, df2: (df1 > 0) & (df2 > 0),
        _f(_f_density, _gamma_density),
        _f(lambda x, df1, df2: np.where(x == np.inf, 1, sp.fdtr(df1, df2, x.clip(0))), GAMMA.lower),
        _f(lambda x, df1, df2: sp.fdtrc(df1, df2, x.clip(0)), GAMMA.upper),
        _f(_f_quantile(sp.betaincinv, sp.betainccinv), GAMMA.lower_quantile),
        _f(_f_quantile(sp.betainccinv, sp.betaincinv), GAMMA.upper_quantile),
    ),
    "beta": Law(
        lambda a, b: (a > 0) & (b > 0),
        _beta_density,
        lambda x, a, b: sp.betainc(a, b, x.clip(0, 1)),
        lambda x, a, b: sp.betaincc(a, b, x.clip(0, 1)),
        lambda p, a, b: sp.betaincinv(a, b, p),
        lambda p, a, b: sp.betainccinv(a, b, p),
    ),
    "unif": Law(
        lambda low, high: low < high,
        lambda x, low, high: np.where((x < low) | (x > high), -np.inf, -np.log(high - low)),
        lambda x, low, high: ((x - low) / (high - low)).clip(0, 1),
        lambda x, low, high: ((high - x) / (high - low)).clip(0, 1),
        lambda p, low, high: low + p * (high - low),
        lambda p, low, high: high - p * (high - low),
    ),
    "binom": _counts(
        lambda size, prob: (size >= 0) & (size % 1 == 0) & (prob >= 0) & (prob <= 1),
        _binomial_mass,
        lambda k, size, prob: sp.betaincc(k + 1, size - k, prob),
        lambda k, size, prob: sp.betainc(k + 1, size - k, prob),
        lambda size, prob: size,
        lambda size, prob: size,
    ),
    "pois": _counts(
        lambda mean: (mean >= 0) & np.isfinite(mean),
        lambda k, mean: np.where(np.isinf(k), -np.inf, sp.xlogy(k, mean) - mean - sp.gammaln(k + 1)),
        sp.pdtr,
        sp.pdtrc,
        lambda mean: np.full_like(mean, np.inf),
        lambda mean: mean + 40 * np.sqrt(mean) + 800,
    ),
}
NONCENTRAL = {
    "t": _noncentral(
        lambda df, ncp: df > 0, lambda x, df, ncp: sp.nctdtr(df, ncp, x), lambda p, df, ncp: sp.nctdtrit(df, ncp, p)
    ),
    "chisq": _noncentral(
        lambda df, ncp: (df > 0) & (ncp >= 0), lambda x, df, ncp: sp.chndtr(x.clip(0), df, ncp), sp.chndtrix
    ),
    "f": _noncentral(
        lambda df1, df2, ncp: (df1 > 0) & (df2 > 0) & (ncp >= 0),
        lambda x, df1, df2, ncp: sp.ncfdtr(df1, df2, ncp, x.clip(0)),
        lambda p, df1, df2, ncp: sp.ncfdtri(df1, df2, ncp, p),
    ),
}

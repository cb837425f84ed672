"""Tail probabilities and quantiles of the t, F and chi-squared distributions. Degrees of freedom may be infinite."""

import numpy as np
from scipy import special


def two_sided_t(statistic: float | np.ndarray, df: float) -> np.ndarray:
    """The probability of a t statistic at least as far from zero."""
    below = -np.abs(statistic)
    return 2 * (special.ndtr(below) if df == np.inf else special.stdtr(df, below))


def t_quantile(probability: float | np.ndarray, df: float) -> np.ndarray:
    return special.ndtri(probability) if df == np.inf else special.stdtrit(df, probability)


def upper_chi_squared(statistic: float | np.ndarray, df: float | np.ndarray) -> np.ndarray:
    """The probability of a larger statistic; NaN for a negative one, or without degrees of freedom."""
    return np.where((statistic < 0) | np.isnan(df), np.nan, special.chdtrc(df, statistic))


def upper_f(statistic: float | np.ndarray, numerator_df: float | np.ndarray, denominator_df: float) -> np.ndarray:
    """The probability of a larger statistic; NaN for a negative one."""
    if denominator_df == np.inf:
        return upper_chi_squared(statistic * numerator_df, numerator_df)
    return special.fdtrc(numerator_df, denominator_df, statistic)


def probability_points(count: int, edge: float | None = None) -> np.ndarray:
    """The probabilities at which a Q-Q plot of `count` values takes its quantiles, as R's ``ppoints`` gives them."""
    if edge is None:
        edge = 3 / 8 if count <= 10 else 1 / 2
    return (np.arange(1, count + 1) - edge) / (count + 1 - 2 * edge)

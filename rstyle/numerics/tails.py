"""Tail probabilities and quantiles of the t, F and chi-squared distributions. Degrees of freedom may be infinite."""

from typing import Any

import numpy as np
from scipy import special


def two_sided_t(statistic: Any, df: float) -> Any:
    """The probability of a t statistic at least as far from zero."""
    below = -np.abs(statistic)
    return 2 * (special.ndtr(below) if df == np.inf else special.stdtr(df, below))


def t_quantile(probability: Any, df: float) -> Any:
    return special.ndtri(probability) if df == np.inf else special.stdtrit(df, probability)


def upper_chi_squared(statistic: Any, df: Any) -> Any:
    """The probability of a larger statistic; NaN for a negative one, or without degrees of freedom."""
    return np.where((statistic < 0) | np.isnan(df), np.nan, special.chdtrc(df, statistic))


def upper_f(statistic: Any, numerator_df: Any, denominator_df: float) -> Any:
    """The probability of a larger statistic; NaN for a negative one."""
    if denominator_df == np.inf:
        return upper_chi_squared(statistic * numerator_df, numerator_df)
    return special.fdtrc(numerator_df, denominator_df, statistic)

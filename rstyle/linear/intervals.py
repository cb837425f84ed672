"""Confidence intervals for coefficients."""

import numpy as np
import pandas as pd

from rstyle.errors import InputError
from rstyle.linear.base import Regression
from rstyle.numerics.tails import t_quantile
from rstyle.results import RMatrix
from rstyle.runtime.arguments import real_number
from rstyle.values.labels import shared_index


def confidence_level(level: object, name: str = "level") -> float:
    value = real_number(level, name)
    if not 0 < value < 1:
        raise InputError(f"{name} must lie between 0 and 1, as 0.95 does, not {level}")
    return value


def wald_limits(fit: Regression, level: float) -> np.ndarray:
    """Each estimate minus and plus a multiple of its standard error. The row of an aliased coefficient is NaN."""
    solution = fit.solution
    margin = t_quantile((1 + level) / 2, fit.dispersion_df) * np.sqrt(fit.dispersion * solution.variances())
    return solution.spread(np.column_stack([solution.estimates - margin, solution.estimates + margin]))


def limits_table(limits: np.ndarray, names: pd.Index, level: float) -> RMatrix:
    """The limits under R's column names, such as ``2.5 %``."""
    percents = [50 * (1 - level), 50 * (1 + level)]
    # Both names have the same number of decimal places, which is enough to give each three significant digits.
    places = max(len(np.format_float_positional(float(f"{value:.3g}")).partition(".")[2]) for value in percents)
    return RMatrix(limits, index=names, columns=shared_index(tuple(f"{value:.{places}f} %" for value in percents)))

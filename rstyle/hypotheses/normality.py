"""Royston's (1992, 1995) approximations for the Shapiro-Wilk test.

scipy has the same method, but its rougher normal quantiles change the seventh figure of a p-value.
"""

from __future__ import annotations

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy import special

# Polynomials in 1 / sqrt(n) that correct the last weight, and the one before it.
_END_CORRECTIONS = (
    (0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056),
    (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)


def shapiro_wilk(values: np.ndarray) -> tuple[float, float]:
    """The statistic W and its p-value, for at least three values that are not all equal."""
    x, n = np.sort(values - np.median(values)) / np.ptp(values), len(values)
    w = float(np.corrcoef(x, _weights(n))[0, 1] ** 2)
    if n == 3:
        return w, float(np.clip(6 / np.pi * np.arcsin(np.sqrt(w)) - 2, 0, 1))
    if w == 1:
        return w, 1.0
    # A transformation of W is nearly normal, with a mean and a spread that depend on n.
    if n <= 11:
        transformed = -np.log(polyval(n, (-2.273, 0.459)) - np.log1p(-w))
        mean = polyval(n, (0.5440, -0.39978, 0.025054, -0.0006714))
        log_spread = polyval(n, (1.3822, -0.77857, 0.062767, -0.0020322))
    else:
        transformed = np.log1p(-w)
        mean = polyval(np.log(n), (-1.5861, -0.31082, -0.083751, 0.0038915))
        log_spread = polyval(np.log(n), (-0.4803, -0.082676, 0.0030302))
    return w, float(special.ndtr((mean - transformed) / np.exp(log_spread)))


def _weights(n: int) -> np.ndarray:
    """Normal scores of unit length, with the one or two at each end corrected."""
    scores = special.ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    scores /= np.linalg.norm(scores)
    if n == 3:
        return scores
    count = 2 if n > 5 else 1
    ends = np.array([scores[-1 - i] + polyval(n**-0.5, _END_CORRECTIONS[i]) for i in range(count)])
    middle = scores[count:-count]
    return np.concatenate([-ends, middle * np.sqrt((1 - 2 * ends @ ends) / (middle @ middle)), ends[::-1]])

"""The null distributions of Spearman's and Kendall's statistics."""

from __future__ import annotations

import functools
from itertools import chain, permutations

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy import special

_MOST_ENUMERATED = 9
# The Edgeworth series of Best and Roberts (1975): row i goes with the power 2i + 1 of the standardised statistic, and
# column j with the power j + 1 of 1 / n.
_EDGEWORTH = np.array(
    [
        [0.2274, 0.2531, 0.1745],
        [-0.0758, 0.1033, 0.3932],
        [0.0, -0.0879, -0.0151],
        [0.0, 0.0072, -0.0831],
        [0.0, 0.0, 0.0131],
        [0.0, 0.0, -0.00046],
    ]
)


def spearman_tails(squares: int, n: int) -> tuple[float, float]:
    """The probabilities that the sum of squared differences of untied ranks is at most, and at least, that."""
    if n <= _MOST_ENUMERATED:
        shares = _spearman_shares(n)
        return float(shares[: squares + 1].sum()), float(shares[squares:].sum())
    # The distribution is symmetric about half of the largest sum.
    return _spearman_upper_tail(n * (n * n - 1) // 3 - squares, n), _spearman_upper_tail(squares, n)


@functools.cache
def _spearman_shares(n: int) -> np.ndarray:
    orders = np.fromiter(chain.from_iterable(permutations(range(n))), np.int16).reshape(-1, n)
    return np.bincount(((orders - np.arange(n, dtype=np.int16)) ** 2).sum(axis=1)) / len(orders)


def _spearman_upper_tail(squares: int, n: int) -> float:
    if squares <= 0:
        return 1.0
    x = (6 * (squares - 1) / (n * (n * n - 1)) - 1) * np.sqrt(n - 1)
    series = x / n * polyval(x * x, polyval(1 / n, _EDGEWORTH.T))
    return float(np.clip(special.ndtr(-x) + series * np.exp(-x * x / 2), 0, 1))


def kendall_tails(concordant: int, n: int) -> tuple[float, float]:
    """The probabilities of at most, and of at least, that many concordant pairs among n untied ones."""
    shares = np.ones(1)
    for size in range(2, n + 1):
        # A further observation is concordant with 0, 1, ... or all of the earlier ones, each as likely as the others.
        shares = np.convolve(shares, np.full(size, 1 / size))
    return float(shares[: concordant + 1].sum()), float(shares[concordant:].sum())


def kendall_score(tau: float, x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """Concordant less discordant pairs, and its variance allowing for ties (Kendall, 1970, chapter 4)."""
    n = float(len(x))
    t, u = (np.unique(side, return_counts=True)[1].astype(float) for side in (x, y))
    pairs, tied_x, tied_y = n * (n - 1), t * (t - 1), u * (u - 1)
    variance = (pairs * (2 * n + 5) - tied_x @ (2 * t + 5) - tied_y @ (2 * u + 5)) / 18
    variance += tied_x.sum() * tied_y.sum() / (2 * pairs)
    if n > 2:
        variance += (tied_x @ (t - 2)) * (tied_y @ (u - 2)) / (9 * pairs * (n - 2))
    return round(tau * np.sqrt((pairs - tied_x.sum()) * (pairs - tied_y.sum())) / 2), float(variance)

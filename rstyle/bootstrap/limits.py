"""The formulas for confidence limits, from chapter 5 of Davison and Hinkley (1997)."""

from __future__ import annotations

import numpy as np
from scipy import special

from rstyle.bootstrap.draws import Draws
from rstyle.bootstrap.resamples import numbers_of
from rstyle.errors import InputError, warn

_STEP = 0.001


def order_statistics(t: np.ndarray, probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ranks of the quantiles, and their values, interpolated on the normal scale (equation 5.8)."""
    t = np.sort(t[np.isfinite(t)])
    count = len(t)
    ranks = (count + 1) * probabilities
    if not ((ranks > 1) & (ranks < count)).all():
        warn("extreme order statistics used as endpoints")
    scores = special.ndtri(np.arange(1, count + 1) / (count + 1))
    return ranks, np.interp(special.ndtri(probabilities), scores, t)


def adjusted_probabilities(t: np.ndarray, t0: float, influence: np.ndarray, tails: np.ndarray) -> np.ndarray:
    """The BCa method's probabilities, corrected for bias and for acceleration (equations 5.21 to 5.27)."""
    bias = special.ndtri(np.mean(t[np.isfinite(t)] < t0))
    if not np.isfinite(bias):
        raise InputError("no BCa interval: the replicates all lie on one side of the estimate")
    if not np.isfinite(influence).all() or not influence.any():
        raise InputError("no BCa interval: the rows' influence on the statistic is zero or missing")
    acceleration = np.sum(influence**3) / (6 * np.sum(influence**2) ** 1.5)
    shifted = bias + special.ndtri(tails)
    return special.ndtr(bias + shifted / (1 - acceleration * shifted))  # type: ignore[no-any-return]


def empirical_influence(bootstrap: Draws, column: int) -> np.ndarray:
    """Each row's influence on one of the statistic's values (section 2.7)."""
    measure, t0 = bootstrap.measure, bootstrap.original.numbers()[column]
    if bootstrap.sim == "parametric":
        raise InputError("no BCa interval: a parametric bootstrap has no influence values; give them as L")
    if measure.stype != "w" and bootstrap.resamples is not None:
        return _by_regression(bootstrap.resamples, bootstrap.replicates[:, column], measure.strata)
    influence, everyone = np.empty(measure.n), np.arange(measure.n)
    for members in measure.strata:
        for row in members:
            if measure.stype == "w":
                step = _STEP / measure.n
                weights = np.ones(measure.n)
                weights[row] += len(members) * step / (1 - step)
                influence[row] = (numbers_of(measure.of_weights(weights))[column] - t0) / step
            else:
                without = numbers_of(measure.of_rows(np.delete(everyone, row)))[column]
                influence[row] = (len(members) - 1) * (t0 - without)
    return influence


def _by_regression(resamples: np.ndarray, t: np.ndarray, strata: list[np.ndarray]) -> np.ndarray:
    """The coefficients of the replicates on the rows' shares in the resamples, centred in each stratum."""
    finite = np.isfinite(t)
    shares = np.array([np.bincount(rows, minlength=len(rows)) for rows in resamples[finite]], dtype=float)
    for members in strata:
        shares[:, members] /= len(members)
    # The shares of a stratum sum to 1, so the shortest solution is the one that is centred in each.
    return np.linalg.lstsq(shares - shares.mean(axis=0), t[finite] - t[finite].mean(), rcond=1e-9)[0]  # type: ignore[no-any-return]

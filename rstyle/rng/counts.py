"""Draws from distributions of counts."""

import numpy as np

from rstyle.rng.parameters import draw_count, draw_where, recycled
from rstyle.rng.stream import current_stream
from rstyle.rng.variate_kernels import fill_binomial, fill_poisson
from rstyle.runtime.argument_types import NumbersLike
from rstyle.runtime.arguments import public

# From this many trials on, R inverts the distribution function.
_HUGE_SIZE = 2**31 - 1


@public
def rbinom(n: NumbersLike, size: NumbersLike, prob: NumbersLike) -> np.ndarray:
    """Draw from a binomial distribution, as R does.

    Mirrors R's ``stats::rbinom``. As in R, a vector of parameters is repeated to give one for each draw.
    A value that is out of range gives NaN, with a warning.

    Parameters
    ----------
    n : int
        How many values to draw. If it is a vector, its length is used.
    size : int or array_like
        The number of trials.
    prob : float or array_like
        The chance of success in each.

    Returns
    -------
    ndarray
        Integers, or floats if any is NaN.

    Examples
    --------
    >>> from rstyle import rbinom, set_seed
    >>> set_seed(1)
    >>> rbinom(5, 1, 0.5)
    array([0, 0, 1, 1, 0])
    """
    count = draw_count(n)
    size, prob = recycled(count, size=size, prob=prob)
    valid = np.isfinite(size) & (size >= 0) & (size == np.floor(size)) & (prob >= 0) & (prob <= 1)
    random = valid & (size > 0) & (prob > 0) & (prob < 1)
    otherwise = np.where(valid, size, np.nan) * prob
    return _as_counts(draw_where(count, random, otherwise, _binomial, size=size, prob=prob))


@public
def rpois(n: NumbersLike, lambda_: NumbersLike) -> np.ndarray:
    """Draw from a Poisson distribution, as R does.

    Mirrors R's ``stats::rpois``. As in R, a vector of parameters is repeated to give one for each draw.
    A value that is out of range gives NaN, with a warning.

    Parameters
    ----------
    n : int
        How many values to draw. If it is a vector, its length is used.
    lambda_ : float or array_like
        The mean.

    Returns
    -------
    ndarray
        Integers, or floats if any is NaN.

    Examples
    --------
    >>> from rstyle import rpois, set_seed
    >>> set_seed(1)
    >>> rpois(5, 3)
    array([2, 2, 3, 5, 2])
    """
    count = draw_count(n)
    (mean,) = recycled(count, lambda_=lambda_)
    return _as_counts(draw_where(count, np.isfinite(mean) & (mean >= 0), np.nan, _poisson, lambda_=mean))


def _as_counts(values: np.ndarray) -> np.ndarray:
    return values.astype(np.int64) if values.max(initial=0) < 2.0**63 else values


def _binomial(count: int, size: np.ndarray, prob: np.ndarray) -> np.ndarray:
    values = current_stream().fill(fill_binomial, count, size, prob, _HUGE_SIZE)
    if (size >= _HUGE_SIZE).any():
        from scipy.stats import binom

        huge = np.broadcast_to(size >= _HUGE_SIZE, count)
        values[huge] = binom.isf(*(np.broadcast_to(vector, count)[huge] for vector in (values, size, prob)))
    return values


def _poisson(count: int, mean: np.ndarray) -> np.ndarray:
    return current_stream().fill(fill_poisson, count, mean)

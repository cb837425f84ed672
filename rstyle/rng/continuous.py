"""Draws from continuous distributions."""

import numpy as np

from rstyle.errors import InputError
from rstyle.rng.parameters import draw_count, draw_where, recycled
from rstyle.rng.stream import NORMAL_QUANTILE, current_stream
from rstyle.rng.variate_kernels import fill_exponential, fill_gamma, fill_noncentral, fill_normal, fill_student
from rstyle.runtime.argument_types import NumbersLike
from rstyle.runtime.arguments import public

# For up to this many draws, Python's own quantile function is quicker than loading numba. It is also Wichura's AS 241.
_MOST_UNCOMPILED_NORMALS = 25_000


@public
def runif(n: NumbersLike, min: NumbersLike = 0, max: NumbersLike = 1) -> np.ndarray:
    """Draw from a uniform distribution, as R does.

    Mirrors R's ``stats::runif``. As in R, a vector of parameters is repeated to give one for each draw.
    A value that is out of range gives NaN, with a warning.

    Parameters
    ----------
    n : int
        How many values to draw. If it is a vector, its length is used.
    min, max : float or array_like, default 0 and 1
        The ends of the range.

    Returns
    -------
    ndarray

    Examples
    --------
    >>> from rstyle import runif, set_seed
    >>> set_seed(1)
    >>> runif(2, 0, 10).round(4)
    array([2.6551, 3.7212])
    """
    count = draw_count(n)
    low, high = recycled(count, min=min, max=max)
    finite = np.isfinite(low) & np.isfinite(high)
    otherwise = np.where(finite & (low == high), low, np.nan)
    return draw_where(count, finite & (low < high), otherwise, _uniform, min=low, max=high)


@public
def rnorm(n: NumbersLike, mean: NumbersLike = 0, sd: NumbersLike = 1) -> np.ndarray:
    """Draw from a normal distribution, as R does.

    Mirrors R's ``stats::rnorm``. As in R, a vector of parameters is repeated to give one for each draw.
    A value that is out of range gives NaN, with a warning.

    Parameters
    ----------
    n : int
        How many values to draw. If it is a vector, its length is used.
    mean, sd : float or array_like, default 0 and 1
        The mean and the standard deviation.

    Returns
    -------
    ndarray

    Examples
    --------
    >>> from rstyle import rnorm, set_seed
    >>> set_seed(1)
    >>> rnorm(3).round(4)
    array([-0.6265,  0.1836, -0.8356])
    """
    count = draw_count(n)
    mean, sd = recycled(count, mean=mean, sd=sd)
    valid = np.isfinite(sd) & (sd >= 0)
    random = valid & (sd > 0) & np.isfinite(mean)
    return draw_where(count, random, np.where(valid, mean, np.nan), _normal, mean=mean, sd=sd)


@public
def rexp(n: NumbersLike, rate: NumbersLike = 1) -> np.ndarray:
    """Draw from an exponential distribution, as R does.

    Mirrors R's ``stats::rexp``. As in R, a vector of parameters is repeated to give one for each draw.
    A value that is out of range gives NaN, with a warning.

    Parameters
    ----------
    n : int
        How many values to draw. If it is a vector, its length is used.
    rate : float or array_like, default 1
        The reciprocal of the mean.

    Returns
    -------
    ndarray

    Examples
    --------
    >>> from rstyle import rexp, set_seed
    >>> set_seed(1)
    >>> rexp(2).round(4)
    array([0.7552, 1.1816])
    """
    count = draw_count(n)
    (rate,) = recycled(count, rate=rate)
    return draw_where(
        count, np.isfinite(rate) & (rate > 0), np.where(np.isinf(rate), 0, np.nan), _exponential, rate=rate
    )


@public
def rgamma(
    n: NumbersLike, shape: NumbersLike, rate: NumbersLike | None = None, scale: NumbersLike | None = None
) -> np.ndarray:
    """Draw from a gamma distribution, as R does.

    Mirrors R's ``stats::rgamma``. As in R, a vector of parameters is repeated to give one for each draw.
    A value that is out of range gives NaN, with a warning.

    Parameters
    ----------
    n : int
        How many values to draw. If it is a vector, its length is used.
    shape : float or array_like
        The shape.
    rate, scale : float or array_like, optional
        Give at most one of these. The scale is the reciprocal of the rate. By default both are 1.

    Returns
    -------
    ndarray

    Examples
    --------
    >>> from rstyle import rgamma, set_seed
    >>> set_seed(1)
    >>> rgamma(2, 2).round(4)
    array([0.8309, 3.5708])
    """
    count = draw_count(n)
    if scale is None:
        shape, rate = recycled(count, shape=shape, rate=1 if rate is None else rate)
        with np.errstate(divide="ignore"):
            scale = 1 / rate
    elif rate is None:
        shape, scale = recycled(count, shape=shape, scale=scale)
    else:
        raise InputError("specify rate or scale, but not both")
    smaller, larger = np.minimum(shape, scale), np.maximum(shape, scale)
    # Where nothing is drawn, a zero parameter gives 0, an infinite one gives infinity, and a negative one gives NaN.
    otherwise = np.select([(smaller == 0) | (larger == 0), smaller > 0], [0.0, np.inf], np.nan)
    return draw_where(count, (smaller > 0) & np.isfinite(larger), otherwise, _gamma, shape=shape, scale=scale)


@public
def rchisq(n: NumbersLike, df: NumbersLike, ncp: NumbersLike = 0) -> np.ndarray:
    """Draw from a chi-squared distribution, as R does.

    Mirrors R's ``stats::rchisq``. As in R, a vector of parameters is repeated to give one for each draw.
    A value that is out of range gives NaN, with a warning.

    Parameters
    ----------
    n : int
        How many values to draw. If it is a vector, its length is used.
    df : float or array_like
        The degrees of freedom.
    ncp : float or array_like, default 0
        The non-centrality.

    Returns
    -------
    ndarray

    Examples
    --------
    >>> from rstyle import rchisq, set_seed
    >>> set_seed(1)
    >>> rchisq(2, 4).round(4)
    array([1.6617, 7.1415])
    """
    count = draw_count(n)
    df, ncp = recycled(count, df=df, ncp=ncp)
    valid = (np.minimum(df, ncp) >= 0) & np.isfinite(np.maximum(df, ncp))
    return draw_where(count, valid, np.nan, _chi_squared, df=df, ncp=ncp)


@public
def rt(n: NumbersLike, df: NumbersLike, ncp: NumbersLike | None = None) -> np.ndarray:
    """Draw from Student's t distribution, as R does.

    Mirrors R's ``stats::rt``. As in R, a vector of parameters is repeated to give one for each draw.
    A value that is out of range gives NaN, with a warning.

    Parameters
    ----------
    n : int
        How many values to draw. If it is a vector, its length is used.
    df : float or array_like
        The degrees of freedom, which may be infinite.
    ncp : float or array_like, optional
        The non-centrality. As in R, giving it, even as 0, takes the draws from the stream in another order.

    Returns
    -------
    ndarray

    Examples
    --------
    >>> from rstyle import rt, set_seed
    >>> set_seed(1)
    >>> rt(1, 4).round(4)
    array([-0.6729])
    """
    count = draw_count(n)
    (df,) = recycled(count, df=df)
    if ncp is None:
        return draw_where(count, df > 0, np.nan, _student, df=df)
    numerators = rnorm(count, ncp)
    return np.asarray(numerators / np.sqrt(draw_where(count, df > 0, np.nan, _mean_square, df=df)))


def _scaled(values: np.ndarray, scale: np.ndarray, shift: np.ndarray | float = 0.0) -> np.ndarray:
    if (scale != 1).any():
        values *= scale
    if np.any(shift):
        values += shift
    return values


def _uniform(count: int, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return _scaled(current_stream().uniforms(count), high - low, low)


def _normal(count: int, mean: np.ndarray, sd: np.ndarray) -> np.ndarray:
    if count > _MOST_UNCOMPILED_NORMALS:
        return _scaled(current_stream().fill(fill_normal, count), sd, mean)
    coarse, fine = current_stream().uniforms(2 * count).reshape(count, 2).T
    levels = (np.floor(2**27 * coarse) + fine) / 2**27
    return _scaled(np.fromiter(map(NORMAL_QUANTILE, levels.tolist()), float, count), sd, mean)


def _exponential(count: int, rate: np.ndarray) -> np.ndarray:
    return _scaled(current_stream().fill(fill_exponential, count), 1 / rate)


def _gamma(count: int, shape: np.ndarray, scale: np.ndarray) -> np.ndarray:
    return _scaled(current_stream().fill(fill_gamma, count, shape), scale)


def _chi_squared(count: int, df: np.ndarray, ncp: np.ndarray) -> np.ndarray:
    if ncp.any():
        return current_stream().fill(fill_noncentral, count, df, ncp)
    return _gamma(count, df / 2, np.full(1, 2.0))


def _mean_square(count: int, df: np.ndarray) -> np.ndarray:
    return draw_where(count, np.isfinite(df), 1.0, lambda size, df: rchisq(size, df) / df, df=df)


def _student(count: int, df: np.ndarray) -> np.ndarray:
    return current_stream().fill(fill_student, count, df)

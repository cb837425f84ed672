"""Random numbers from R's stream. A formula may draw them too, but new rows then have no value."""

from __future__ import annotations

import math
import re
from collections.abc import Callable

import numpy as np

from rstyle import rng
from rstyle.base.registry import r_function
from rstyle.errors import InputError
from rstyle.rng.stream import current_stream
from rstyle.rtext.numbers import round_decimals
from rstyle.values import (
    DataFrame,
    Double,
    Matrix,
    Vector,
    as_float,
    as_numbers,
    as_numeric_matrix,
    as_value,
    as_vector,
    character,
    double,
    integer,
    matrix_of,
    require_memory,
)
from rstyle.values.operators import LARGEST_INTEGER

_PLAIN = (int, float, Double)


@r_function("set.seed", invisible=True, draws=True)
def _set_seed(
    seed: float | None, kind: str | None = None, normal_kind: str | None = None, sample_kind: str | None = None
) -> None:
    rng.set_seed(seed, kind, normal_kind, sample_kind)


@r_function("RNGkind", invisible=True, draws=True)
def _rng_kind(kind: str | None = None, normal_kind: str | None = None, sample_kind: str | None = None) -> Vector:
    """Choose the sampler, as ``set_seed`` can, and give the kinds that were in force."""
    stream = current_stream()
    before = character(["Mersenne-Twister", "Inversion", "Rounding" if stream.rounding else "Rejection"])
    stream.choose(kind, normal_kind, sample_kind)
    if kind is not None:
        # Naming the generator starts it afresh, from a seed that is itself drawn.
        stream.seed(int(stream.uniform() * (2**32 - 1)))
    return before


@r_function("RNGversion", invisible=True, draws=True)
def _rng_version(vstr: str) -> Vector:
    """Draw as that version of R did. The sampler changed in 3.6."""
    match = re.match(r"(\d+)\.(\d+)", vstr)
    if match is None or (version := (int(match[1]), int(match[2]))) < (1, 7):
        raise InputError(f'RNGversion() takes a version of R from 1.7 on, such as "3.5.3", not {vstr!r}')
    return _rng_kind("default", "default", "Rounding" if version < (3, 6) else "Rejection")


def _drawn(draw: Callable[..., np.ndarray], n: object, *parameters: object) -> np.ndarray:
    """The draws for R's n, which is a count, or else a vector that stands for its length."""
    given = as_vector(as_value(n))
    count = as_float(given) if given.length == 1 else given.length
    require_memory(16 * count, f"a vector of {count:.3g} random numbers")
    return np.asarray(draw(count, *(None if part is None else as_numbers(as_value(part)) for part in parameters)))


def _is_single(n: object, first: object, second: object) -> bool:
    """Whether one draw is wanted with plain numbers, as in a loop, where arrays would take most of the time."""
    return type(n) is int and n == 1 and type(first) in _PLAIN and type(second) in _PLAIN


@r_function("runif", reach="ranks", draws=True)
def _runif(n: object, min: object = 0, max: object = 1) -> Vector | Double:
    if _is_single(n, min, max) and -math.inf < (low := float(min)) < (high := float(max)) < math.inf:  # type: ignore[arg-type]
        return Double(low + (high - low) * current_stream().uniform())
    return double(_drawn(rng.runif, n, min, max))


@r_function("rnorm", reach="ranks", draws=True)
def _rnorm(n: object, mean: object = 0, sd: object = 1) -> Vector | Double:
    if _is_single(n, mean, sd) and math.isfinite(centre := float(mean)) and 0 < (spread := float(sd)) < math.inf:  # type: ignore[arg-type]
        return Double(centre + spread * current_stream().normal())
    return double(_drawn(rng.rnorm, n, mean, sd))


@r_function("rexp", reach="ranks", draws=True)
def _rexp(n: Vector, rate: object = 1) -> Vector:
    return double(_drawn(rng.rexp, n, rate))


@r_function("rgamma", reach="ranks", draws=True)
def _rgamma(n: Vector, shape: Vector, rate: Vector | None = None, scale: Vector | None = None) -> Vector:
    return double(_drawn(rng.rgamma, n, shape, rate, scale))


@r_function("rchisq", reach="ranks", draws=True)
def _rchisq(n: Vector, df: Vector, ncp: object = 0) -> Vector:
    return double(_drawn(rng.rchisq, n, df, ncp))


@r_function("rt", reach="ranks", draws=True)
def _rt(n: Vector, df: Vector, ncp: Vector | None = None) -> Vector:
    return double(_drawn(rng.rt, n, df, ncp))


@r_function("rlnorm", reach="ranks", draws=True)
def _rlnorm(n: Vector, meanlog: object = 0, sdlog: object = 1) -> Vector:
    return double(np.exp(_drawn(rng.rnorm, n, meanlog, sdlog)))


@r_function("rf", reach="ranks", draws=True)
def _rf(n: Vector, df1: Vector, df2: Vector) -> Vector:
    def draw(count: float, *degrees: np.ndarray) -> np.ndarray:
        # Each value takes its numerator from the stream, and then its denominator.
        df = np.column_stack([np.resize(part, int(count)) for part in degrees]).ravel()
        mean_squares = rng.rchisq(len(df), df) / df
        return np.asarray(mean_squares[::2] / mean_squares[1::2])

    return double(_drawn(draw, n, df1, df2))


def _counts(values: np.ndarray) -> Vector:
    return double(values) if (values > LARGEST_INTEGER).any() else integer(values)


@r_function("rbinom", reach="ranks", draws=True)
def _rbinom(n: Vector, size: Vector, prob: Vector) -> Vector:
    return _counts(_drawn(rng.rbinom, n, size, prob))


@r_function("rpois", reach="ranks", draws=True)
def _rpois(n: Vector, lambda_: Vector) -> Vector:
    return _counts(_drawn(rng.rpois, n, lambda_))


@r_function("jitter", reach="ranks", draws=True)
def _jitter(x: Vector, factor: float = 1, amount: float | None = None) -> Vector:
    values = as_numbers(x)
    finite = values[np.isfinite(values)]
    if not len(finite):
        return x
    extent = float(np.ptp(finite) or abs(finite[0]) or 1)
    if amount is None:
        # Values that agree to about four figures of the range count as tied.
        distinct = np.unique(round_decimals(finite, 3 - math.floor(math.log10(extent))))
        gap = np.diff(distinct).min() if len(distinct) > 1 else (abs(distinct[0]) or extent) / 10
        amount = factor / 5 * gap
    elif amount == 0:
        amount = factor * (extent / 50)
    return x.like(double(values + _drawn(rng.runif, len(values), -amount, amount)))


@r_function("mvrnorm", reach="ranks", draws=True)
def _mvrnorm(n: int = 1, *, mu: Vector, Sigma: Vector, tol: float = 1e-6, empirical: bool = False) -> Vector:
    """MASS's draws from a multivariate normal distribution, with a row for each."""
    from scipy.linalg import eigh

    means, covariance = as_numbers(mu), as_numeric_matrix(Sigma)
    if covariance.dim != (len(means), len(means)) or not len(means) or not np.isfinite(covariance.data).all():
        raise InputError(f"Sigma must be a finite {len(means)} by {len(means)} matrix, as mu has {len(means)} values")
    # The signs of the eigenvectors decide the draws, so they come from the LAPACK routine that R's do.
    variances, axes = (part[..., ::-1] for part in eigh(covariance.grid(), driver="evr"))
    if variances[-1] < -tol * abs(variances[0]):
        raise InputError("'Sigma' is not positive definite")
    if empirical and n <= len(means):
        raise InputError(f"empirical = TRUE needs more draws than the {len(means)} variables")
    scores = _drawn(rng.rnorm, n * len(means)).reshape(len(means), n).T
    draws = means + (_whitened(scores) if empirical else scores) @ (axes * np.sqrt(variances.clip(0))).T
    names = mu.names if mu.names is not None or not isinstance(Sigma, Matrix | DataFrame) else covariance.labels(0)
    return double(draws, names) if n == 1 else matrix_of(draws, None, names)


def _whitened(scores: np.ndarray) -> np.ndarray:
    """The principal components, with sample means of 0 and variances of 1."""
    centred = scores - scores.mean(axis=0)
    return np.asarray(np.linalg.svd(centred, full_matrices=False)[0] * np.sqrt(len(scores) - 1))

"""How the random functions read their counts and parameters, and lay out their draws."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd

from rstyle.errors import ArgumentError, InputError, warn
from rstyle.runtime.argument_types import NumbersLike
from rstyle.runtime.arguments import real_number

_LONGEST_VECTOR = 2**52


def draw_count(n: NumbersLike) -> int:
    """How many draws ``n`` asks for. A number is rounded down, and a vector gives its length."""
    if isinstance(n, tuple) and len(n) > 1:
        raise ArgumentError(f"n is a count, not a shape such as {n!r:.40}; draw them all, and .reshape(..., order='F')")
    return int(real_number(n, "n", 0, _LONGEST_VECTOR)) if np.size(n) == 1 else int(np.size(n))


def numeric_argument(value: object, name: str) -> np.ndarray:
    """A new vector of doubles; a matrix is read column by column."""
    values = np.asarray(value).ravel(order="F")
    if values.dtype == object and value is not None:
        values = np.array(np.where(pd.isna(values), np.nan, values).tolist())
    if values.dtype.kind not in "biuf":
        raise ArgumentError(f"{name} must be a number or a vector of numbers, not {value!r:.60}")
    return values.astype(np.float64)


def recycled(count: int, **parameters: NumbersLike) -> list[np.ndarray]:
    """The parameters, each repeated to length ``count``. If all are single numbers, they stay at length 1."""
    vectors = [numeric_argument(value, name) for name, value in parameters.items()]
    for name, vector in zip(parameters, vectors, strict=True):
        if count and not len(vector):
            raise InputError(f"{name} is empty")
    if count and all(len(vector) == 1 for vector in vectors):
        return vectors
    return [np.tile(vector, math.ceil(count / max(len(vector), 1)))[:count] for vector in vectors]


def draw_where(
    count: int,
    random: np.ndarray,
    otherwise: float | np.ndarray,
    draw: Callable[..., np.ndarray],
    **parameters: np.ndarray,
) -> np.ndarray:
    """Call ``draw(count, *parameters)`` for the positions where ``random`` is true.

    The other positions take nothing from the stream, as in R, where ``rnorm(1, sd=0)`` leaves it untouched. They get
    their value from ``otherwise``, in which NaN marks parameters that are out of range.
    """
    if random.all():
        return draw(count, *parameters.values())
    values = np.array(np.broadcast_to(otherwise, count), dtype=float)
    if random.any():
        values[random] = draw(np.count_nonzero(random), *(vector[random] for vector in parameters.values()))
    if (invalid := np.isnan(values)).any():
        culprits = ", ".join(f"{name} = {vector[invalid.argmax()]:g}" for name, vector in parameters.items())
        warn(f"NAs produced: no draw is possible with {culprits}")
    return values

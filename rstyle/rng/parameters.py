"""How the random functions read their counts and parameters, and lay out their draws."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rstyle.errors import ArgumentError, InputError, warn
from rstyle.runtime.arguments import real_number

_LONGEST_VECTOR = 2**52


def draw_count(n: Any) -> int:
    """How many draws ``n`` asks for: a number, less its fraction, or the length of a vector."""
    if isinstance(n, tuple) and len(n) > 1:
        raise ArgumentError(f"n is a count, not a shape such as {n!r:.40}; draw them all, and .reshape(..., order='F')")
    return int(real_number(n, "n", 0, _LONGEST_VECTOR)) if np.size(n) == 1 else int(np.size(n))


def numeric_argument(value: Any, name: str) -> np.ndarray:
    """A new vector of doubles; a matrix is read column by column."""
    values = np.asarray(value).ravel(order="F")
    if values.dtype == object and value is not None:
        values = np.array(np.where(pd.isna(values), np.nan, values).tolist())
    if values.dtype.kind not in "biuf":
        raise ArgumentError(f"{name} must be a number or a vector of numbers, not {value!r:.60}")
    return values.astype(np.float64)


def recycled(count: int, **parameters: Any) -> list[np.ndarray]:
    """The parameters at one length: 1 if each is a single number, and else ``count``, repeating as needed."""
    vectors = [numeric_argument(value, name) for name, value in parameters.items()]
    for name, vector in zip(parameters, vectors, strict=True):
        if count and not len(vector):
            raise InputError(f"{name} is empty")
    if count and all(len(vector) == 1 for vector in vectors):
        return vectors
    return [np.tile(vector, -(-count // max(len(vector), 1)))[:count] for vector in vectors]


def draw_where(
    count: int, random: np.ndarray, otherwise: Any, draw: Callable[..., np.ndarray], **parameters: np.ndarray
) -> np.ndarray:
    """Call ``draw(count, *parameters)`` for the places that are ``random``; the others take nothing from the stream.

    They get their value from ``otherwise``, where NaN marks parameters that are out of range.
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

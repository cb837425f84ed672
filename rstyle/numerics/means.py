"""Weighted means of sets of rows, kept in two parts so that their differences are accurate.

A mean near 1e12 is rounded to about 1e-4. If the column's spread is 1, the difference between two folds' means, and
with it their merged scatter, would keep only a few digits. So each mean is kept with its rounding error.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np


class Centred(Protocol):
    """A set of rows whose weighted mean is ``mean + remainder``."""

    @property
    def weight(self) -> float: ...

    @property
    def mean(self) -> np.ndarray: ...

    @property
    def remainder(self) -> np.ndarray | float: ...


class Pooled(NamedTuple):
    """Several sets of rows, taken together."""

    weight: float
    mean: np.ndarray
    remainder: np.ndarray
    between: np.ndarray  # a row for each set; their cross-product is the scatter between the sets


def split_mean(origin: np.ndarray, drift: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean that lies ``drift`` from ``origin``, and its rounding error (Dekker's sum)."""
    mean = origin + drift
    return mean, drift - (mean - origin)


def mean_difference(first: Centred, second: Centred) -> np.ndarray:
    """The first set's mean less the second's."""
    return np.asarray((first.mean - second.mean) + (first.remainder - second.remainder))


def pool(parts: Sequence[Centred]) -> Pooled:
    """The sets' total weight and mean, and the scatter between them."""
    shares = np.array([part.weight for part in parts])
    total = float(shares.sum())
    # Averaging the differences from one set keeps a mean that all sets share exact.
    base = parts[int(shares.argmax())].mean
    differences = np.array([part.mean for part in parts]) - base
    for difference, part in zip(differences, parts, strict=True):
        difference += part.remainder
    drift = shares @ differences / (total or 1.0)
    return Pooled(total, *split_mean(base, drift), np.sqrt(shares)[:, None] * (differences - drift))

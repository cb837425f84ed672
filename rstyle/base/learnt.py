"""What a formula's calls take from the training rows. A factor's levels are a plain tuple of labels.

A saved model holds each of these by its meaning, so a new kind needs a record in `rstyle.storage` and a way to be
written in `rstyle.rsource`.
"""

from typing import NamedTuple

import numpy as np

from rstyle.values import Vector

UNIT_NOTE = "the unit"
"""The topic of the note on whether times that a call read were counted in days or in seconds."""
SPELT_NA_NOTE = "whether NA is spelt"
"""The topic of the note on whether a factor's level "NA" is that text, or stands for missing values."""


def note_key(topic: str, call: str) -> str:
    """Where a note is kept, beside what the call itself learnt."""
    return f"{topic} in {call}"


class Summary(NamedTuple):
    """The value of a call such as ``mean(x)``, which new data reuses."""

    value: Vector


class SplineKnots(NamedTuple):
    boundary: np.ndarray
    interior: np.ndarray
    below: int
    """How many more knots were given on or below the lower boundary."""
    above: int


class Recurrence(NamedTuple):
    """The centre and the spread of some points, and in those units each polynomial's shift and squared length."""

    centre: float
    spread: float
    shifts: np.ndarray
    squares: np.ndarray


class Polynomials(NamedTuple):
    recurrences: list[Recurrence]
    """One for each variable."""


class Scaling(NamedTuple):
    centre: np.ndarray
    spread: np.ndarray


class Breaks(NamedTuple):
    edges: np.ndarray


class GroupValues(NamedTuple):
    groups: tuple[str, ...]
    values: np.ndarray


class BranchLevels(NamedTuple):
    levels: list[tuple[str, ...]]
    """Those of each branch of ``ifelse`` that is a factor."""

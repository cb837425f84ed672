"""What a bootstrap drew, from which its intervals and plots are made."""

from dataclasses import dataclass

import numpy as np

from rstyle.bootstrap.resamples import Statistic
from rstyle.values import Vector


@dataclass(frozen=True, eq=False, repr=False)
class Draws:
    """A statistic's values for the data itself, and for each resample."""

    original: Vector
    replicates: np.ndarray  # (R, values)
    sim: str
    measure: Statistic
    resamples: np.ndarray | None  # (R, n): their rows from 0, if they are kept

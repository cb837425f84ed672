"""A large matrix that is made from the caller's data as its rows are read, for fits that keep none of it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

WORTH_DEFERRING = 1 << 18
"""In cells. A smaller matrix is read as one block in any case."""


@dataclass(frozen=True, eq=False)
class UnfilledMatrix:
    """``matrix[rows]`` gives those rows as a float64 array, and ``matrix[:]`` all of them. Never write to either."""

    shape: tuple[int, int]
    rows_of: Callable[[slice | np.ndarray], np.ndarray]

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice | np.ndarray) -> np.ndarray:
        return self.rows_of(rows)

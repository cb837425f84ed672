"""The forms that a model's matrix can take: dense, sparse, or computed only as its rows are read."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias, TypeGuard

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csc_array

MOST_EAGER_CELLS = 1 << 18
"""A matrix of up to this many cells is read as a single block anyway, so there is no gain in making it lazy."""


@dataclass(frozen=True, eq=False)
class LazyMatrix:
    """A large matrix whose rows are made from the caller's data when they are read. It suits fits that keep no rows.

    ``matrix[rows]`` gives those rows as a float64 array, and ``matrix[:]`` gives all of them. Never write to either.
    """

    shape: tuple[int, int]
    rows_of: Callable[[slice | np.ndarray], np.ndarray]

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice | np.ndarray) -> np.ndarray:
        return self.rows_of(rows)


DenseOrSparse: TypeAlias = "np.ndarray | csc_array"
ModelMatrix: TypeAlias = "np.ndarray | csc_array | LazyMatrix"


def is_sparse(x: object) -> TypeGuard[csc_array]:
    """Whether it is one of scipy's sparse matrices, in any format. Asking this does not import scipy."""
    return hasattr(x, "tocsc")

"""A sparse matrix that knows its column names."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csc_array


class LabelledSparse(csc_array):  # type: ignore[misc]
    """A ``scipy.sparse.csc_array`` with ``columns``, which ``x[rows]`` and ``x[:, 1:]`` carry along."""

    columns: tuple[str, ...] | None = None

    @classmethod
    def of(cls, matrix: csc_array, columns: tuple[str, ...]) -> LabelledSparse:
        labelled = cls(matrix)
        labelled.columns = columns
        return labelled

    def __getitem__(self, key: object) -> csc_array | float:
        part = super().__getitem__(key)
        if self.columns is None or np.ndim(part) != 2:
            return part
        picked = key[1] if isinstance(key, tuple) and len(key) == 2 else slice(None)
        return LabelledSparse.of(part, tuple(np.array(self.columns, dtype=object)[picked].ravel()))

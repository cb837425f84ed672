"""A sparse matrix that knows its column names."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.sparse import csc_array


class LabelledSparse(csc_array):  # type: ignore[misc]
    """A ``scipy.sparse.csc_array`` with ``columns``, which ``x[rows]`` and ``x[:, 1:]`` carry along."""

    columns: tuple[str, ...] | None = None

    def __getitem__(self, key: Any) -> Any:
        part = super().__getitem__(key)
        if self.columns is None or np.ndim(part) != 2:
            return part
        picked = key[1] if isinstance(key, tuple) and len(key) == 2 else slice(None)
        part = LabelledSparse(part)
        part.columns = tuple(np.array(self.columns, dtype=object)[picked].ravel())
        return part

"""The index of a path's steps, which all the vectors along it share, whether or not R names them s0, s1, ..."""

import functools

import numpy as np
import pandas as pd

from rstyle.results import PlainVector, RVector
from rstyle.results.numbering import numbered


@functools.lru_cache(maxsize=64)
def _step_labels(count: int) -> pd.Index:
    return numbered("step", (f"s{step}" for step in range(count)))


def step_labels(count: int) -> pd.Index:
    """1, 2, ..., which print as R's s0, s1, ..."""
    return _step_labels(count).view()


def along_path(values: np.ndarray, labels: pd.Index | None = None, named: bool = True) -> RVector:
    """A copy of the values, under these labels or else counted from 1. `named` says whether R's vector has names."""
    if labels is None:
        return PlainVector(values, index=step_labels(len(values)), copy=True)
    return (RVector if named else PlainVector)(values, index=labels, copy=True)

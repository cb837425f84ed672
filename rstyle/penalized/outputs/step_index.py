"""The steps of a path. R names some vectors along it s0, s1, ... and others not at all; here all share one index."""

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

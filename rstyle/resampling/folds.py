"""Which fold each row belongs to, numbered from 1."""

from typing import Any

import numpy as np

from rstyle.errors import InputError, listing
from rstyle.rng import sample
from rstyle.runtime.arguments import whole_number

FEWEST_FOLDS = 3


def draw_folds(rows: int, nfolds: Any) -> np.ndarray:
    """The folds that ``cv.glmnet`` draws from R's stream: a permutation of 1, ..., nfolds repeated."""
    count = whole_number(nfolds, "nfolds", FEWEST_FOLDS)
    if count > rows:
        raise InputError(f"nfolds is {count}, but there are only {rows} rows")
    return (np.asarray(sample(rows)) - 1) % count + 1


def given_folds(foldid: Any, rows: int) -> np.ndarray:
    """A user's ``foldid``, checked."""
    values = np.asarray(foldid)
    if values.shape != (rows,):
        raise InputError(f"foldid must have one value for each of the {rows} rows, but its shape is {values.shape}")
    if values.dtype.kind not in "iuf" or not ((values == np.trunc(values)) & (np.abs(values) <= rows)).all():
        raise InputError("foldid must hold the whole numbers 1, 2, ..., nfolds, with none missing")
    folds = values.astype(np.intp)
    if folds.min() < 1:
        raise InputError(f"foldid holds {folds.min()}, but folds count from 1, as in R")
    check_fold_sizes(np.bincount(folds)[1:])
    return folds


def check_fold_sizes(sizes: np.ndarray) -> None:
    """Refuse too few folds, or a gap in their numbers."""
    if not sizes.all():
        raise InputError(
            f"foldid runs to {len(sizes)}, but no row is in fold {listing(np.flatnonzero(sizes == 0) + 1)}"
        )
    if len(sizes) < FEWEST_FOLDS:
        raise InputError(f"foldid must give at least {FEWEST_FOLDS} folds, not {len(sizes)}")

"""Which fold each row belongs to, numbered from 1."""

import numpy as np

from rstyle.design.model_data import Folds, ModelData
from rstyle.errors import InputError, listing
from rstyle.rng import sample_places
from rstyle.runtime.arguments import fold_numbers, whole_number

FEWEST_FOLDS = 3


def draw_folds(rows: int, nfolds: int | None) -> np.ndarray:
    """The folds that ``cv.glmnet`` draws from R's stream: a permutation of 1, ..., nfolds repeated."""
    count = whole_number(nfolds, "nfolds", FEWEST_FOLDS)
    if count > rows:
        raise InputError(f"nfolds is {count}, but there are only {rows} rows")
    return sample_places(rows) % count + 1


def choose_folds(
    model: ModelData, nfolds: int | None, foldid: object, fewest: int = FEWEST_FOLDS
) -> tuple[Folds, np.ndarray]:
    """The model's folds, drawn or given, and the number of rows in each."""
    folds: Folds
    if foldid is None:
        folds = draw_folds(model.n_rows, nfolds)
    elif isinstance(foldid, str) and not model.in_memory:
        folds = foldid
    else:
        folds = fold_numbers(model.align(foldid, "foldid"), model.n_rows)
    sizes = model.fold_sizes(folds)
    if not sizes.all():
        empty = listing(np.flatnonzero(sizes == 0) + 1)
        raise InputError(f"foldid runs to {len(sizes)}, but no row is in fold {empty}")
    if len(sizes) < fewest:
        raise InputError(f"foldid must give at least {fewest} folds, not {len(sizes)}")
    return folds, sizes

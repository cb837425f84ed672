"""From the folds' errors to their mean, its standard error and the chosen model."""

import numpy as np


def pool_folds(errors: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weighted mean of ``errors`` (folds, models) over the folds, and its standard error. NaN is left out."""
    known = ~np.isnan(errors)
    shares = known * weights[:, None]
    values = np.where(known, errors, 0.0)
    with np.errstate(invalid="ignore", divide="ignore"):
        shares = shares / shares.sum(axis=0)
        mean = (shares * values).sum(axis=0)
        return mean, np.sqrt((shares * (values - mean) ** 2).sum(axis=0) / (known.sum(axis=0) - 1))


def choose_simplest(mean: np.ndarray, standard_error: np.ndarray) -> tuple[int, int]:
    """For models listed simplest first: the first with the least error, and the first within a standard error of it."""
    best = int(np.nanargmin(mean))
    return best, int(np.argmax(mean <= np.fmax(mean[best] + standard_error[best], mean[best])))

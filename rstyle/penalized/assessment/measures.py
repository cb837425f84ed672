"""Measures of prediction error, which cross-validation and ``assess_glmnet`` share.

Linear predictors are (lambdas, predictors, rows), and responses are coded as in `responses`.
"""

import numpy as np
from scipy.special import xlogy

from rstyle.penalized.families import PathFamily
from rstyle.penalized.survival.concordance import concordance
from rstyle.penalized.survival.times import Times

CONCORDANCES = ("auc", "C")  # the measures of pairs of rows, for which larger is better
_SMALLEST_PROBABILITY = 1e-5
_BLOCK_CELLS = 1 << 15


def keeps_labels(measure: str, family: PathFamily) -> bool:
    """Whether R names the values of this measure after the lambdas."""
    if measure == "deviance":
        return family.name != "cox" and not family.is_binomial_object
    return measure not in CONCORDANCES and (measure, family.name) != ("class", "multinomial")


def score(measure: str, family: PathFamily, y: np.ndarray | Times, eta: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The measure over all the rows, at each lambda. It is a weighted mean, except that Cox's deviance is a sum."""
    if isinstance(y, Times):
        if measure == "C":
            return concordance(eta[:, 0].T, y.start, y.stop, y.status, weights)
        return np.asarray(y.likelihood(weights, family.ties).deviances(eta[:, 0]))
    if measure == "auc":
        return _area_under_curve(y, family.mean(eta)[:, 0], weights)
    totals, counted = np.zeros(len(eta)), np.zeros(len(eta))
    step = max(64, _BLOCK_CELLS // (eta.shape[0] * eta.shape[1]))
    for start in range(0, len(weights), step):
        block = slice(start, start + step)
        losses, shares = row_losses(measure, family, y[block], eta[:, :, block]), weights[block]
        known = np.isfinite(losses)
        if known.all():
            totals, counted = totals + losses @ shares, counted + shares.sum()
        else:
            totals, counted = totals + np.where(known, losses, 0.0) @ shares, counted + known @ shares
    with np.errstate(invalid="ignore"):
        return totals / counted


def row_losses(measure: str, family: PathFamily, y: np.ndarray, eta: np.ndarray) -> np.ndarray:
    """Each row's loss (lambdas, rows)."""
    observed = y.T if y.ndim == 2 else y[None]
    if measure == "class" and family.name == "multinomial":
        return np.asarray(1 - observed[family.predicted_class(eta), np.arange(len(y))])
    mean = family.mean(eta)
    if measure == "class":
        # As in R, go by the probability. With two equal classes, the null model's intercept is only rounding error.
        return np.where(mean[:, 0] > 0.5, 1 - y, y)
    with np.errstate(all="ignore"):
        if measure == "deviance" and not family.is_least_squares:
            return _unit_deviance(family, observed, eta, mean)
        errors = mean - observed
        size_of = np.abs if measure == "mae" else np.square
        losses = size_of(errors, out=errors).sum(axis=1)
    # R sums the errors over the classes. The binomial stores only the second class, and the first's error is the same.
    return np.asarray(2 * losses if family.name == "binomial" else losses)


def _unit_deviance(family: PathFamily, y: np.ndarray, eta: np.ndarray, mean: np.ndarray) -> np.ndarray:
    if family.glm is not None:
        return np.array([family.glm.dev_resids(y[0], column, 1.0) for column in mean[:, 0]])
    if family.name == "poisson":
        return np.asarray(2 * (xlogy(y, y) - y - y * eta + mean)[:, 0])
    probability = np.clip(mean, _SMALLEST_PROBABILITY, 1 - _SMALLEST_PROBABILITY, out=mean)
    fitted, saturated = y * np.log(probability), xlogy(y, y)
    if family.name == "binomial":
        fitted += (1 - y) * np.log(1 - probability)
        saturated += xlogy(1 - y, 1 - y)
    return np.asarray(2 * (saturated.sum(axis=0) - fitted.sum(axis=1)))


def _area_under_curve(y: np.ndarray, probability: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The AUC, computed as a concordance: every success is an event, and every failure is censored at that time."""
    successes, failures = np.flatnonzero(y > 0), np.flatnonzero(y < 1)
    rows = np.concatenate([successes, failures])
    is_success = np.arange(len(rows)) < len(successes)
    shares = weights[rows] * np.where(is_success, y[rows], 1 - y[rows])
    return concordance(probability[:, rows].T, None, np.ones(len(rows)), is_success, shares)

"""The unpenalised deviance of a sample, with its first two derivatives, for Newton's method.

Coefficients are (K, 1 + p) and on the scale of the data. The first of each row is the linear predictor at the
columns' centres, which keeps a column that lies far from zero apart from the intercept.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_softmax

from rstyle.numerics.distributions import Family
from rstyle.numerics.moments import Moments, moments_of
from rstyle.penalized.fitting.fitted_rows import MomentSample, RowSample
from rstyle.penalized.solver.likelihoods import FamilyLikelihood
from rstyle.penalized.solver.observations import columns_of
from rstyle.penalized.solver.records import Floats, Likelihood

_DIFFERENCE_STEP = 1e-6  # the change in a linear predictor from which a derivative is found
_CHEAP_GRAM_COLUMNS, _MOST_GRAM_COLUMNS = 400, 2000


class Expansion(NamedTuple):
    """The deviance (up to a constant), the log-likelihood's gradient, and minus its Hessian times a direction."""

    deviance: float
    score: Floats
    curve: Callable[[Floats], Floats]
    row_curvature: Floats  # (n,) the diagonal of that Hessian in the linear predictor; empty for moments


class MomentObjective:
    """Least squares, from the moments of [x y]."""

    def __init__(self, sample: MomentSample, intercept: bool) -> None:
        moments, p = sample.moments, sample.n_columns
        self.spread = np.sqrt(moments.scatter.diagonal()[:p] / moments.weight)
        origin = moments.mean if intercept else np.zeros(len(moments.mean))
        self.centre = origin[:p]
        products = _products(moments, origin)
        self.hessian, self.y_centre = products[: p + 1, : p + 1], origin[p:]
        self.gram_is_hessian = True
        self.with_y = products[p + 1 :, : p + 1]

    def expand(self, coefficients: Floats) -> Expansion:
        centred = coefficients.copy()
        centred[:, 0] -= self.y_centre
        score = self.with_y - centred @ self.hessian
        deviance = -float(np.vdot(centred, score + self.with_y))
        return Expansion(deviance, score, lambda step: step @ self.hessian, np.empty(0))

    def gram(self, expansion: Expansion) -> Floats:
        return self.hessian


class RowObjective:
    """The deviance of any family, from the rows. A sample can leave rows out only by giving them weight zero."""

    def __init__(self, sample: RowSample, intercept: bool) -> None:
        self.x, self.family, n = sample.x, sample.family, sample.n_rows
        self.weights = np.ones(n) if sample.weights is None else sample.weights
        self.y = np.empty((1, 0)) if sample.y is None else np.atleast_2d(sample.y.T)
        self.offset = np.zeros(1) if sample.offset is None else sample.offset.T
        columns, variance = columns_of(sample.x, self.weights / self.weights.sum())
        self.spread = np.sqrt(variance)
        is_cox = sample.y is None  # whose likelihood is the same about any centre
        self.gram_is_costly = len(variance) > _CHEAP_GRAM_COLUMNS or not isinstance(sample.x, np.ndarray)
        self.gram_is_hessian = not is_cox and sample.family != "multinomial"
        self.centre = columns.centre + columns.implicit if intercept or is_cox else np.zeros(len(variance))

    def expand(self, coefficients: Floats) -> Expansion:
        loss = self._loss(coefficients)

        def curve(step: Floats) -> Floats:
            return self._by_column(loss.curve(self._by_row(step)))

        return Expansion(loss.deviance, self._by_column(loss.score), curve, loss.row_curvature)

    def gram(self, expansion: Expansion) -> Floats:
        """Products of [1 x] that resemble a class's block of the Hessian; for very many columns, only a diagonal."""
        if len(self.centre) > _MOST_GRAM_COLUMNS:
            return self.diagonal(expansion)
        weights = np.maximum(expansion.row_curvature, 0.0)
        total, x = weights.sum(), self.x
        if isinstance(x, np.ndarray):
            return _products(moments_of(x, None, weights), self.centre)
        mean = weights @ x / total
        scatter = (x.T @ x.multiply(weights[:, None])).toarray() - total * np.outer(mean, mean)
        return _products(Moments(len(weights), total, mean, scatter), self.centre)

    def diagonal(self, expansion: Expansion) -> Floats:
        """Roughly the diagonal of those products."""
        return np.asarray(expansion.row_curvature.sum() * np.append(1.0, self.spread**2))

    def _by_row(self, coefficients: Floats) -> Floats:
        slopes = coefficients[:, 1:]
        return np.asarray((self.x @ slopes.T).T + (coefficients[:, 0] - slopes @ self.centre)[:, None])

    def _by_column(self, values: Floats) -> Floats:
        totals = values.sum(axis=1, keepdims=True)
        return np.hstack([totals, values @ self.x - totals * self.centre])

    def _loss(self, coefficients: Floats) -> Expansion:
        """The expansion in the linear predictors (K, n)."""
        eta = self._by_row(coefficients) + self.offset
        if isinstance(self.family, Family):
            return _family_loss(self.family, self.y[0], self.weights, eta)
        if not isinstance(self.family, str):
            return _cox_loss(self.family, eta)
        if self.family == "multinomial":
            return _multinomial_loss(self.y, self.weights, eta)
        return _canonical_loss(self.family, self.y, self.weights, eta)


def _products(moments: Moments, origin: Floats) -> Floats:
    """The weighted products of [1, z - origin]."""
    mean = np.append(1.0, moments.mean - origin)
    products = moments.weight * np.outer(mean, mean)
    products[1:, 1:] += moments.scatter
    return products


def _canonical_loss(family: str, y: Floats, weights: Floats, eta: Floats) -> Expansion:
    if family == "binomial":
        mean = expit(eta)
        losses, curvature = 2 * (np.logaddexp(0, eta) - y * eta), weights * (mean * (1 - mean))[0]
    elif family == "poisson":
        mean = np.exp(np.where(weights > 0, eta, 0.0))
        losses, curvature = 2 * (mean - y * eta), weights * mean[0]
    else:
        mean, losses, curvature = eta, (y - eta) ** 2, weights
    return Expansion(float((losses @ weights).sum()), weights * (y - mean), lambda step: curvature * step, curvature)


def _multinomial_loss(y: Floats, weights: Floats, eta: Floats) -> Expansion:
    logs = log_softmax(eta, axis=0)
    shares = np.exp(logs)

    def curve(step: Floats) -> Floats:
        return np.asarray(weights * shares * (step - (shares * step).sum(axis=0)))

    deviance = -2 * float(((y * logs) @ weights).sum())
    return Expansion(deviance, weights * (y - shares), curve, weights * (shares * (1 - shares)).mean(axis=0))


def _family_loss(family: Family, y: Floats, weights: Floats, eta: Floats) -> Expansion:
    """The expansion with Fisher's expected curvature. A row without weight may lie outside the family's range."""
    fitted = weights > 0
    score, curvature = np.zeros(eta.shape), np.zeros(len(weights))
    likelihood = FamilyLikelihood(family, y[fitted], weights[fitted])
    deviance, score[0, fitted], curvature[fitted] = likelihood.evaluate(eta[0, fitted])
    return Expansion(deviance, score, lambda step: curvature * step, curvature)


def _cox_loss(likelihood: Likelihood, eta: Floats) -> Expansion:
    """Cox's Hessian is not diagonal, so it is found along each direction from the change in the score."""
    deviance, score, curvature = (np.array(part) for part in likelihood.evaluate(eta[0]))

    def curve(step: Floats) -> Floats:
        size = _DIFFERENCE_STEP / (np.abs(step).max() or 1.0)
        return np.asarray((score - likelihood.evaluate(eta[0] + size * step[0])[1])[None] / size)

    return Expansion(float(deviance), score[None], curve, curvature)

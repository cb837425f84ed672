"""The solver's entry points."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from rstyle.numerics.distributions import Family
from rstyle.numerics.moments import Moments
from rstyle.penalized.solver import state
from rstyle.penalized.solver.driver import SHARED_CELLS, finish_path, run_path
from rstyle.penalized.solver.likelihoods import (
    ExternalLoss,
    FamilyLikelihood,
    check_null_deviance,
    errand_of,
    new_secants,
)
from rstyle.penalized.solver.observations import columns_of, gram_slots, new_gram, new_observations, null_intercepts
from rstyle.penalized.solver.problem import Scales, new_model, new_trail, response_scales, scales_of
from rstyle.penalized.solver.records import Advance, FamilyName, Floats, Indices, Likelihood, Options, Path
from rstyle.penalized.solver.state import Columns, Gram, RiskSums

_LOSSES = {
    "gaussian": state.GAUSSIAN,
    "mgaussian": state.GAUSSIAN,
    "binomial": state.BINOMIAL,
    "poisson": state.POISSON,
    "multinomial": state.MULTINOMIAL,
}
_EXTERNAL_SLOTS = 1024  # quasi-Newton steps need the Gram matrix, of a strong set that is seldom over 3 n


class _Sample(NamedTuple):
    x: Any
    weights: Floats  # summing to 1
    weight: float  # their sum as given
    n_rows: int  # fitted, be it with a weight of zero
    whole_x: Any  # which chooses among the variants of the kernel


def path_from_moments(
    moments: Moments,
    options: Options,
    *,
    responses: int | None = None,
    n_rows: int | None = None,
    advance: Advance | None = None,
) -> Path:
    """Fit the Gaussian path from the weighted moments of [x, y - offset].

    With ``responses``, the last that many columns are the responses of a multi-response fit. ``n_rows`` counts the
    rows of weight zero too, as the default of ``lambda_min_ratio`` does.
    """
    multiple, mean, weight = responses is not None, moments.mean, moments.weight
    p = len(mean) - (responses or 1)
    variance = moments.scatter.diagonal() / weight
    y_centre, y_scale, lambda_scale, y_squares = response_scales(mean[p:], variance[p:], options, multiple)
    scales = scales_of(mean[:p], variance[:p], options, y_centre, y_scale, lambda_scale)
    model = new_model(state.GAUSSIAN, "mgaussian" if multiple else "gaussian", scales, options)
    model.tally["slots"], model.tally["null_deviance"] = p, y_squares @ y_scale**-2

    products = np.ascontiguousarray(moments.scatter if options.intercept else moments.uncentred())
    gradient = products[p:, :p] / (y_scale[:, None] * weight**0.5)
    gram = Gram(products, scales.multiplier / weight**0.5, gradient.copy(), gradient, np.arange(p), model.active[:0])
    trail = new_trail(model, scales, options, n_rows or moments.rows)
    coefficients = run_path(None, None, model, gram, multiple, trail, advance)
    return finish_path(coefficients, model, trail, scales, weight * y_squares.sum())


def path_from_rows(
    x: Any,
    y: Floats | None,
    family: FamilyName | Family | Likelihood,
    options: Options,
    *,
    weights: Floats | None = None,
    offset: Floats | None = None,
    rows: Indices | None = None,
    whole_x: Any = None,
    advance: Advance | None = None,
) -> Path:
    """Fit a path from the rows, none of which are changed.

    Parameters
    ----------
    x : (n, p) array or scipy.sparse matrix, which is copied unless it is as `column_major` gives it
    y : array
        (n,) for "gaussian", "poisson" and family objects; for "binomial" the (n,) shares of the second class; for
        "multinomial" (n, K) shares that sum to 1 in each row; (n, K) for "mgaussian"; None with a `Likelihood`.
    family : a name, a GLM family object or a `Likelihood`
    options : Options
    weights : (n,) array, unscaled; the totals of a response of counts are already multiplied in
    offset : array of the shape of y
    rows : increasing positions of the rows to fit, such as a fold's training rows
        The other arguments hold all n rows, and a `Likelihood` gives the rest no weight.
    whole_x : the matrix that x was cut from, if any, so that the fit needs no other compiled code than that one's
    advance : called now and then with the number of points newly fitted; it may raise to end the fit

    Raises
    ------
    InputError
        If no usable column varies, no column is penalised, or the response is constant.
    """
    n = x.shape[0]
    weights = np.ones(n) if weights is None else np.asarray(weights, dtype=float)
    if rows is not None:  # a weight of zero leaves a row out without a copy of x
        weights = np.bincount(rows, weights[rows], n).astype(float, copy=False)
    total, n_rows = float(weights.sum()), n if rows is None else len(rows)
    sample = _Sample(x, weights / total, total, n_rows, x if whole_x is None else whole_x)
    if isinstance(family, str):
        return _built_in_path(sample, _by_class(y), _by_class(offset), family, options, advance)
    offset = np.zeros(n) if offset is None else np.asarray(offset, dtype=float)
    if not isinstance(family, Family):
        # An intercept changes nothing here, but it makes up for much that a diagonal Hessian leaves out.
        loss = ExternalLoss("cox", RiskSums.of(family.sets, 1 / sample.weight), slice(None), offset, 0.0)
        path = _external_path(sample, loss, replace(options, intercept=True), advance)
        return replace(path, intercepts=np.zeros_like(path.intercepts))
    fitted = slice(None) if weights.all() else weights.nonzero()[0]
    likelihood = FamilyLikelihood(family, np.asarray(y)[fitted], weights[fitted])
    with np.errstate(all="ignore"):  # a step may leave the family's range, and is then shortened
        intercept = likelihood.null_intercept(offset[fitted]) if options.intercept else 0.0
        loss = ExternalLoss(f"{family.family}()", likelihood, fitted, offset, intercept)
        return _external_path(sample, loss, options, advance)


def _is_large(x: Any) -> bool:
    return not hasattr(x, "tocsc") and x.size >= SHARED_CELLS


def _by_class(values: Floats | None) -> Any:
    """Our own (K, n) copy."""
    return None if values is None else np.array(values.T, dtype=float, order="C", ndmin=2)


def _built_in_path(
    sample: _Sample, y: Floats, offset: Floats | None, family: str, options: Options, advance: Advance | None
) -> Path:
    loss, weights = _LOSSES[family], sample.weights
    eta, intercepts = np.zeros(y.shape), np.zeros(len(y))
    if loss == state.GAUSSIAN:
        y = y if offset is None else y - offset
        pivot = y[:, weights.argmax()]  # so that a constant has exactly no variance
        mean = pivot + (y - pivot[:, None]) @ weights
        variance = (y - mean[:, None]) ** 2 @ weights
        y_centre, y_scale, lambda_scale, y_squares = response_scales(mean, variance, options, family == "mgaussian")
        y = (y - y_centre[:, None]) / y_scale[:, None]
        columns, scales = _standardised(sample, options, y_centre, y_scale, lambda_scale)
    else:
        if offset is not None:
            eta += offset - offset.mean(axis=0) if loss == state.MULTINOMIAL else offset
        if options.intercept:
            intercepts = null_intercepts(loss, y, weights, None if offset is None else eta, options.pmin)
            eta += intercepts[:, None]
        columns, scales = _standardised(sample, options, np.zeros(len(y)), np.ones(len(y)))
    model = new_model(loss, family, scales, options, _is_large(sample.whole_x))
    model.intercept[:], model.tally["slots"] = intercepts, 1
    data, trail = new_observations(y, weights, eta, model), new_trail(model, scales, options, sample.n_rows)
    grouped = family == "mgaussian" or (family == "multinomial" and options.grouped)
    gram = new_gram(len(columns.centre), len(y), gram_slots(sample.x))
    coefficients = run_path(columns, data, model, gram, grouped, trail, advance)
    null_deviance = y_squares.sum() if loss == state.GAUSSIAN else model.tally["null_deviance"]
    return finish_path(coefficients, model, trail, scales, sample.weight * null_deviance)


def _external_path(sample: _Sample, loss: ExternalLoss, options: Options, advance: Advance | None) -> Path:
    columns, scales = _standardised(sample, options, np.zeros(1), np.ones(1))
    model = new_model(state.EXTERNAL, loss.name, scales, options, _is_large(sample.whole_x))
    model.intercept[0], model.tally["slots"] = loss.intercept, 1
    data = new_observations(np.empty((1, 0)), sample.weights, loss.offset[None] + loss.intercept, model)
    least = min(3 * sample.n_rows, _EXTERNAL_SLOTS)
    gram = new_gram(len(columns.centre), 1, gram_slots(sample.x, least))
    model = model._replace(by_rows=any(gram_slots(x, least) <= x.shape[1] for x in (sample.x, sample.whole_x)))
    secants = new_secants(gram, len(sample.weights), options.epsnr)
    errand = errand_of(loss, sample.weight, data, model, secants)
    cox = loss.likelihood if isinstance(loss.likelihood, RiskSums) else None
    trail = new_trail(model, scales, options, sample.n_rows)
    coefficients = run_path(columns, data, model, gram, False, trail, advance, errand, secants, cox)
    check_null_deviance(model.tally["null_deviance"])
    return finish_path(coefficients, model, trail, scales, sample.weight * model.tally["null_deviance"])


def _standardised(
    sample: _Sample, options: Options, y_centre: Floats, y_scale: Floats, lambda_scale: float = 1.0
) -> tuple[Columns, Scales]:
    columns, variance = columns_of(sample.x, sample.weights)
    scales = scales_of(columns.centre + columns.implicit, variance, options, y_centre, y_scale, lambda_scale)
    columns.multiplier[:], columns.norm[:] = scales.multiplier, np.sqrt(scales.squares)
    if not options.intercept:
        columns.centre[:] = columns.implicit[:] = 0.0
    return columns, scales

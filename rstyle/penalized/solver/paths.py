"""The solver's entry points."""

from dataclasses import replace
from typing import Any

import numpy as np

from rstyle.errors import InputError
from rstyle.numerics.distributions import Family
from rstyle.numerics.moments import Moments

from . import state
from .driver import finish_path, run_path
from .likelihoods import ExternalSteps, FamilyLikelihood
from .observations import columns_of, new_gram, new_observations, null_intercepts
from .problem import Scales, new_model, new_trail, response_scales, scales_of
from .records import Advance, FamilyName, Floats, Indices, Likelihood, Options, Path
from .state import Columns, Gram

_LOSSES = {
    "gaussian": state.GAUSSIAN,
    "mgaussian": state.GAUSSIAN,
    "binomial": state.BINOMIAL,
    "poisson": state.POISSON,
    "multinomial": state.MULTINOMIAL,
}
_MOST_MOMENT_COLUMNS = 2000
_EXTERNAL_SLOTS = 1024  # quasi-Newton steps need the Gram matrix, of a strong set that is seldom over 3 n


def prefers_moments(n_rows: int, n_columns: int, *, sparse: bool = False) -> bool:
    """Whether a Gaussian or multi-response path is quicker from the moments than from the rows."""
    return not sparse and n_columns <= min(n_rows, _MOST_MOMENT_COLUMNS)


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
    advance: Advance | None = None,
) -> Path:
    """Fit a path from the rows, none of which are changed.

    Parameters
    ----------
    x : (n, p) array of float64 or float32 in either order, or a scipy.sparse matrix (CSC is not converted)
    y : array
        (n,) for "gaussian", "poisson" and family objects; for "binomial" the (n,) shares of the second class; for
        "multinomial" (n, K) shares that sum to 1 in each row; (n, K) for "mgaussian"; None with a `Likelihood`.
    family : a name, a GLM family object or a `Likelihood`
    options : Options
    weights : (n,) array, unscaled; the totals of a response of counts are already multiplied in
    offset : array of the shape of y
    rows : increasing positions of the rows to fit, such as a fold's training rows
        ``x``, ``y``, ``weights`` and ``offset`` hold all n rows; a `Likelihood` is for these rows only.
    advance : called now and then with the number of points newly fitted; it may raise to end the fit

    Raises
    ------
    InputError
        If no usable column varies, no column is penalised, or the response is constant.
    """
    n = x.shape[0]
    included = np.full(n, rows is None)
    if rows is not None:
        included[rows] = True
    weights = included * (1.0 if weights is None else np.asarray(weights, dtype=float))
    if isinstance(family, str):
        return _built_in_path(x, _by_class(y), family, options, weights, _by_class(offset), included, advance)
    eta = np.zeros(n) if offset is None else np.array(offset, dtype=float)
    if not isinstance(family, Family):
        # An intercept changes nothing here, but it makes up for much that a diagonal Hessian leaves out.
        options, fitted = replace(options, intercept=True), slice(None) if rows is None else rows
        path = _external_path(x, family, "cox", options, weights, eta, 0.0, included, fitted, advance)
        return replace(path, intercepts=np.zeros_like(path.intercepts))
    fitted = slice(None) if weights.all() else weights.nonzero()[0]
    likelihood = FamilyLikelihood(family, np.asarray(y)[fitted], weights[fitted])
    with np.errstate(all="ignore"):  # a step may leave the family's range, and is then shortened
        intercept = likelihood.null_intercept(eta[fitted]) if options.intercept else 0.0
        name = f"{family.family}()"
        return _external_path(x, likelihood, name, options, weights, eta, intercept, included, fitted, advance)


def _by_class(values: Floats | None) -> Any:
    """Our own (K, n) copy."""
    return None if values is None else np.array(values.T, dtype=float, order="C", ndmin=2)


def _built_in_path(
    x: Any,
    y: Floats,
    family: str,
    options: Options,
    weights: Floats,
    offset: Floats | None,
    included: np.ndarray,
    advance: Advance | None,
) -> Path:
    loss, weight = _LOSSES[family], weights.sum()
    weights /= weight
    eta, intercepts = np.zeros(y.shape), np.zeros(len(y))
    if loss == state.GAUSSIAN:
        y = y if offset is None else y - offset
        pivot = y[:, weights.argmax()]  # so that a constant has exactly no variance
        mean = pivot + (y - pivot[:, None]) @ weights
        variance = (y - mean[:, None]) ** 2 @ weights
        y_centre, y_scale, lambda_scale, y_squares = response_scales(mean, variance, options, family == "mgaussian")
        y = (y - y_centre[:, None]) / y_scale[:, None]
        columns, scales = _standardised(x, weights, options, y_centre, y_scale, lambda_scale)
    else:
        if offset is not None:
            eta += offset - offset.mean(axis=0) if loss == state.MULTINOMIAL else offset
        if options.intercept:
            intercepts = null_intercepts(loss, y, weights, None if offset is None else eta, options.pmin)
            eta += intercepts[:, None]
        if loss == state.POISSON and np.ptp(y[:, weights > 0]) == 0 and offset is None and options.intercept:
            raise InputError("y is constant, so there is nothing to fit")
        columns, scales = _standardised(x, weights, options, np.zeros(len(y)), np.ones(len(y)))
    model = new_model(loss, family, scales, options)
    model.intercept[:], model.tally["slots"] = intercepts, 1
    data = new_observations(y, weights, included, eta, model)
    trail = new_trail(model, scales, options, np.count_nonzero(included))
    grouped = family == "mgaussian" or (family == "multinomial" and options.grouped)
    coefficients = run_path(columns, data, model, new_gram(columns, len(y)), grouped, trail, advance)
    null_deviance = y_squares.sum() if loss == state.GAUSSIAN else model.tally["null_deviance"]
    return finish_path(coefficients, model, trail, scales, weight * null_deviance)


def _external_path(
    x: Any,
    likelihood: Likelihood,
    name: str,
    options: Options,
    weights: Floats,
    offset: Floats,
    intercept: float,
    included: np.ndarray,
    fitted: Indices | slice,
    advance: Advance | None,
) -> Path:
    weight = weights.sum()
    weights = weights / weight
    columns, scales = _standardised(x, weights, options, np.zeros(1), np.ones(1))
    model = new_model(state.EXTERNAL, name, scales, options)
    model.intercept[0], model.tally["slots"] = intercept, 1
    data = new_observations(np.empty((1, 0)), weights, included, offset[None] + intercept, model)
    gram = new_gram(columns, 1, least_slots=min(3 * len(weights), _EXTERNAL_SLOTS))
    steps = ExternalSteps(likelihood, fitted, weight, state.RowState(columns, data, model, gram), options.epsnr)
    trail = new_trail(model, scales, options, np.count_nonzero(included))
    coefficients = run_path(columns, data, model, gram, False, trail, advance, steps)
    return finish_path(coefficients, model, trail, scales, weight * model.tally["null_deviance"])


def _standardised(
    x: Any, weights: Floats, options: Options, y_centre: Floats, y_scale: Floats, lambda_scale: float = 1.0
) -> tuple[Columns, Scales]:
    columns, variance = columns_of(x, weights)
    scales = scales_of(columns.centre + columns.implicit, variance, options, y_centre, y_scale, lambda_scale)
    columns.multiplier[:], columns.norm[:] = scales.multiplier, np.sqrt(scales.squares)
    if not options.intercept:
        columns.centre[:] = columns.implicit[:] = 0.0
    return columns, scales

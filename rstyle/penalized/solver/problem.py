"""A path's options and the scales of its data, turned into the state that the kernels start from."""

from typing import NamedTuple

import numpy as np

from rstyle.errors import InputError
from rstyle.penalized.solver import state
from rstyle.penalized.solver.records import Floats, Options
from rstyle.penalized.solver.state import Model, Settings, StoppingRule, Trail

_ROUNDING = 1e-12  # by which a deviance ratio that stands still may seem to fall
_BATCH_CELLS = 1 << 16
_LARGEST_EXPONENT = 300.0  # a ratio of two such exponentials is still a normal number


class Scales(NamedTuple):
    """Standardised values are ``(x - centre) * multiplier`` and ``(y - y_centre) / y_scale``."""

    centre: Floats  # (p,)
    multiplier: Floats  # (p,) 0 for a constant column
    squares: Floats  # (p,) the standardised columns' mean squares
    y_centre: Floats  # (K,)
    y_scale: Floats  # (K,)
    lambda_scale: float


def scales_of(
    mean: Floats, variance: Floats, options: Options, y_centre: Floats, y_scale: Floats, lambda_scale: float = 1.0
) -> Scales:
    """Without an intercept, columns are not centred but are still divided by their spread about the mean."""
    if not variance.max() < np.inf:
        column = int(np.argmin(np.isfinite(variance))) + 1
        raise InputError(f"the variance of column {column} of x is not finite; rescale the column")
    varies = variance > 0
    multiplier = varies / np.sqrt(np.where(varies, variance, 1.0)) if options.standardize else varies.astype(float)
    squares = (variance if options.intercept else variance + mean * mean) * multiplier * multiplier
    centre = mean if options.intercept else np.zeros(len(mean))
    return Scales(centre, multiplier, squares, y_centre, y_scale, lambda_scale)


def response_scales(
    mean: Floats, variance: Floats, options: Options, multiple: bool
) -> tuple[Floats, Floats, float, Floats]:
    """The centres and scales of Gaussian responses, the scale of lambda, and the mean squares about the centres.

    A single response is always scaled, and lambda with it, which is why ridge differs from the textbook formula.
    """
    centre, squares = (mean, variance) if options.intercept else (np.zeros(len(mean)), variance + mean * mean)
    scaled = variance if multiple and options.standardize_response else squares
    if np.count_nonzero(scaled) < (len(scaled) if options.standardize_response else 1):
        raise InputError("y is constant, so there is nothing to fit")
    if not multiple:
        scale = np.sqrt(squares)
        return centre, scale, float(scale[0]), squares
    return centre, np.sqrt(variance) if options.standardize_response else np.ones(len(mean)), 1.0, squares


def stopping_rule(family: str, options: Options) -> StoppingRule:
    """glmnet's rule for ending a path early, which differs by family. Family objects are named as "name()"."""
    # A coefficient held at a limit of zero can leave the deviance flat for a while.
    patient = options.fdev == 0 or _has_zero(options.lower_limits) or _has_zero(options.upper_limits)
    fdev = -_ROUNDING if patient else float(options.fdev)
    ceiling, several = float(options.devmax), max(int(options.mnlam) - 1, 1)
    if family in ("gaussian", "gaussian()"):
        return StoppingRule(ceiling, 1, 0.0, fdev)
    if family == "mgaussian":
        return StoppingRule(ceiling, 1, fdev, -fdev)
    if family in ("poisson", "poisson()"):
        return StoppingRule(ceiling, several, 0.0, 10 * fdev)
    if family == "cox":
        return StoppingRule(ceiling * 0.99 / 0.999, several, 0.0, 100 * fdev)
    return StoppingRule(ceiling, 1, fdev, 0.0)


def _has_zero(limits: Floats | float) -> bool:
    return not limits.all() if isinstance(limits, np.ndarray) else limits == 0


def new_model(loss: int, family: str, scales: Scales, options: Options, shared: bool = False) -> Model:
    """The model with no column in it."""
    p, classes = len(scales.centre), len(scales.y_scale)
    settings = _settings(loss, family, p, options)
    factor, usable = _penalty_factors(scales.multiplier > 0, options, exclude_constant=family.endswith("()"))
    candidates = usable.nonzero()[0]
    if len(candidates) == 0:
        raise InputError("all used predictors have zero variance: every column of x is constant or excluded")
    tally = np.zeros(1, state.TALLY)[0]
    tally["pass_limit"] = min(options.maxit, 1 << 60)
    tally["outside" if settings.screened else "strong"] = len(candidates)
    return Model(
        loss=loss,
        by_rows=True,
        shared=shared,
        settings=settings,
        tally=tally,
        beta=np.zeros((classes, p)),
        before=np.zeros((classes, p)),
        intercept=np.zeros(classes),
        factor=factor,
        lower=_standardised_limits(options.lower_limits, scales),
        upper=_standardised_limits(options.upper_limits, scales),
        curvature=scales.squares * (0.25 if settings.fixed_curvature else 1.0),
        score=np.zeros(p),
        standing=usable * np.uint8(state.OUTSIDE if settings.screened else state.STRONG),
        strong=candidates,
        active=np.empty(p, np.intp),
        suspects=np.empty(p + 1, np.intp),
    )


def _standardised_limits(limits: Floats | float, scales: Scales) -> Floats:
    standardised = np.empty((len(scales.y_scale), len(scales.multiplier)))
    standardised[:] = limits
    if isinstance(limits, np.ndarray) or abs(limits) < np.inf:
        standardised /= np.where(scales.multiplier > 0, scales.multiplier, 1.0) * scales.y_scale[:, None]
    return standardised


def _settings(loss: int, family: str, p: int, options: Options) -> Settings:
    dfmax = p + 1 if options.dfmax is None else int(options.dfmax)
    covariance = p < 500 if options.type_gaussian is None else options.type_gaussian == "covariance"
    logistic = family == "binomial" or (family == "multinomial" and not options.grouped)
    return Settings(
        alpha=float(options.alpha),
        thresh=float(options.thresh),
        pmax=min(2 * dfmax + 20 if options.pmax is None else int(options.pmax), p),
        dfmax=dfmax,
        mnlam=int(options.mnlam),
        stopping=stopping_rule(family, options),
        generated=options.lambdas is None,
        screened=not (family == "gaussian" and covariance),
        intercept=bool(options.intercept) and loss != state.GAUSSIAN,
        fixed_curvature=logistic and options.type_logistic == "modified.Newton",
        pmin=float(options.pmin),
        exmx=min(float(options.exmx), _LARGEST_EXPONENT),
    )


def _penalty_factors(usable: np.ndarray, options: Options, exclude_constant: bool) -> tuple[Floats, np.ndarray]:
    """The factors, scaled to sum to p with 1 for each excluded column, and the columns that are left to use.

    A constant column keeps its factor in that sum, except that for family objects R counts it as excluded.
    """
    if options.penalty_factor is None and options.exclude is None:
        return np.ones(len(usable)), usable
    factor = np.ones(len(usable)) if options.penalty_factor is None else np.maximum(options.penalty_factor, 0.0)
    excluded = np.isinf(factor) | (exclude_constant & ~usable)
    if options.exclude is not None:
        excluded[options.exclude] = True
    factor[excluded] = 1.0
    if not factor.any():
        raise InputError("all penalty factors are <= 0; penalty_factor needs a positive value")
    return factor * (len(factor) / factor.sum()), usable & ~excluded


def new_trail(model: Model, scales: Scales, options: Options, n_rows: int) -> Trail:
    """Room for the path. A generated one opens at an all but infinite lambda, where only free columns move."""
    classes, p = model.beta.shape
    if options.lambdas is None:
        ratio = (0.01 if n_rows < p else 1e-4) if options.lambda_min_ratio is None else options.lambda_min_ratio
        lambdas = (max(ratio, options.eps) ** (1 / max(options.nlambda - 1, 1))) ** np.arange(float(options.nlambda))
        lambdas[0] = options.big
    else:
        lambdas = np.divide(options.lambdas, scales.lambda_scale, dtype=float)
    count, width = len(lambdas), model.settings.pmax
    batch = np.zeros((min(_BATCH_CELLS // (classes * width + 1) + 1, count) * classes, width))
    return Trail(lambdas, np.empty(count), np.empty((count, classes)), batch)

"""``lm`` and ``glm``: from a formula and data to a fitted model."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from rstyle.design import ModelData
from rstyle.design import formula as written_formula
from rstyle.errors import InputError, listing
from rstyle.linear.arguments import model_from, snapshot
from rstyle.linear.glm_inputs import glm_control, glm_problem, starting_point
from rstyle.linear.glm_result import GeneralizedLinearModel
from rstyle.linear.result import LinearModel
from rstyle.linear.signatures import GlmArguments, LmArguments
from rstyle.numerics.families import FamilyLike, gaussian, resolve_family
from rstyle.numerics.irls import irls
from rstyle.numerics.least_squares import TOLERANCE, LeastSquares, least_squares
from rstyle.numerics.refinement import refine
from rstyle.results import Call
from rstyle.runtime.arguments import flag, public, real_number


@public
def lm(
    formula: str,
    data: Any = None,
    subset: Any = None,
    weights: Any = None,
    na_action: str = "na.omit",
    *,
    model: bool = True,
    x: bool = False,
    y: bool = False,
    singular_ok: bool = True,
    contrasts: Mapping[str, Any] | None = None,
    offset: Any = None,
    tol: float = TOLERANCE,
) -> LinearModel:
    """Fit a linear model by least squares.

    Mirrors R's ``stats::lm``. The response must be one numeric or logical column.

    Parameters
    ----------
    formula : str
        The model in R's syntax, such as ``"mpg ~ wt + factor(cyl)"``.
    data : DataFrame or dict, optional
        Where the variables are looked up, before the caller's own.
    subset : array or str, optional
        The rows to use: positions from 1, negative positions, a mask, or an R expression.
    weights : array or str, optional
        The rows' weights, or an R expression for them. A row of weight zero is no observation.
    na_action : {"na.omit", "na.exclude", "na.fail"}
        What to do with incomplete rows. ``"na.exclude"`` gives them NaN in residuals and fitted values.
    model, x, y : bool
        Whether the model frame, the model matrix and the response are listed among the components.
    singular_ok : bool
        Whether a column that depends on earlier ones gets a NaN coefficient, or is an error.
    contrasts : dict, optional
        For a factor, a name such as ``"contr.sum"`` or a matrix.
    offset : array or str, optional
        A known part of the mean, added to any ``offset()`` in the formula.
    tol : float
        A column is aliased if less than this share of its length lies outside the span of the earlier ones.

    Returns
    -------
    LinearModel

    Examples
    --------
    >>> from rstyle import coef, data, lm
    >>> coef(lm("mpg ~ wt + hp", data("mtcars")))
    (Intercept)          wt          hp
    37.22727012 -3.87783074 -0.03177295
    """
    arguments = LmArguments(
        formula=formula,
        data=data,
        subset=subset,
        weights=weights,
        na_action=na_action,
        model=model,
        x=x,
        y=y,
        singular_ok=singular_ok,
        contrasts=contrasts,
        offset=offset,
        tol=tol,
    )
    return lm_from(_call(lm, arguments), snapshot(arguments))


@public
def glm(
    formula: str,
    family: FamilyLike = gaussian,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: str = "na.omit",
    start: Any = None,
    etastart: Any = None,
    mustart: Any = None,
    offset: Any = None,
    control: Mapping[str, Any] | None = None,
    *,
    model: bool = True,
    x: bool = False,
    y: bool = True,
    singular_ok: bool = True,
    contrasts: Mapping[str, Any] | None = None,
    epsilon: float | None = None,
    maxit: int | None = None,
    trace: bool | None = None,
) -> GeneralizedLinearModel:
    """Fit a generalised linear model by iteratively reweighted least squares.

    Mirrors R's ``stats::glm``.

    Parameters
    ----------
    formula : str
        The model in R's syntax. A binomial response may be 0 and 1, logical, a factor (its first level is failure),
        proportions with their totals as ``weights``, or ``cbind(successes, failures)``.
    family : Family, function or str
        Such as ``binomial``, ``binomial(link="probit")`` or ``"binomial"``.
    data : DataFrame or dict, optional
        Where the variables are looked up, before the caller's own.
    weights : array or str, optional
        The rows' prior weights, or an R expression for them.
    subset : array or str, optional
        The rows to use: positions from 1, negative positions, a mask, or an R expression.
    na_action : {"na.omit", "na.exclude", "na.fail"}
        What to do with incomplete rows. ``"na.exclude"`` gives them NaN in residuals and fitted values.
    start, etastart, mustart : array, optional
        Where the iteration starts: the coefficients, the linear predictor or the means.
    offset : array or str, optional
        A known part of the linear predictor, added to any ``offset()`` in the formula.
    control : dict, optional
        Any of ``epsilon``, ``maxit`` and ``trace``.
    model, x, y : bool
        Whether the model frame, the model matrix and the response are listed among the components.
    singular_ok : bool
        Whether a column that depends on earlier ones gets a NaN coefficient, or is an error.
    contrasts : dict, optional
        For a factor, a name such as ``"contr.sum"`` or a matrix.
    epsilon : float, default 1e-8
        The iteration stops once the deviance changes by less than this share of itself.
    maxit : int, default 25
        The most iterations.
    trace : bool, default False
        Whether to print the deviance at each iteration.

    Returns
    -------
    GeneralizedLinearModel

    Examples
    --------
    >>> from rstyle import binomial, coef, data, glm
    >>> coef(glm("am ~ wt", binomial, data("mtcars")))
    (Intercept)          wt
       12.04037    -4.02397
    """
    arguments = GlmArguments(
        formula=formula,
        family=family,
        data=data,
        weights=weights,
        subset=subset,
        na_action=na_action,
        start=start,
        etastart=etastart,
        mustart=mustart,
        offset=offset,
        control=control,
        model=model,
        x=x,
        y=y,
        singular_ok=singular_ok,
        contrasts=contrasts,
        epsilon=epsilon,
        maxit=maxit,
        trace=trace,
    )
    return glm_from(_call(glm, arguments), snapshot(arguments))


def fit_lm(model: ModelData, call: Call, arguments: Mapping[str, Any]) -> LinearModel:
    """The least-squares fit of the model. ``arguments`` are those of `lm` (any may be absent), for ``update``."""
    tolerance = real_number(arguments.get("tol", TOLERANCE), "tol", 0, 1)
    triangle = model.triangle()
    _require_rows(triangle.rows)
    solution = least_squares(triangle, model.intercept, tolerance)
    _check_options(solution, model, arguments)
    if model.in_memory:
        solution = refine(solution, model.x, model.y_less_offset, model.weights)
    return LinearModel(model, call, arguments, solution)


def fit_glm(model: ModelData, call: Call, arguments: Mapping[str, Any]) -> GeneralizedLinearModel:
    """The fit of the model under ``arguments``, which are those of `glm`; any but ``family`` may be absent."""
    problem = glm_problem(model, resolve_family(arguments["family"]), glm_control(arguments))
    _require_rows(int(np.count_nonzero(problem.weights)))
    iteration = irls(model.x, model.intercept, problem, *starting_point(model, problem.family, arguments))
    _check_options(iteration.step, model, arguments)
    return GeneralizedLinearModel(model, call, arguments, iteration.step, problem, iteration, iteration.aic(problem))


def lm_from(call: Call, arguments: Mapping[str, Any], variables: Mapping[str, Any] | None = None) -> LinearModel:
    return fit_lm(model_from(arguments, variables), call, arguments)


def glm_from(
    call: Call, arguments: Mapping[str, Any], variables: Mapping[str, Any] | None = None
) -> GeneralizedLinearModel:
    # The family comes first, since data given in its place would otherwise show up as a missing variable.
    arguments = {**arguments, "family": resolve_family(arguments["family"])}
    return fit_glm(model_from(arguments, variables), call, arguments)


def _call(function: Callable[..., Any], arguments: Mapping[str, Any]) -> Call:
    """The running call, with its formula spaced as R spaces it."""
    text = arguments["formula"]
    return Call.capture(function, {**arguments, "formula": written_formula(text) if isinstance(text, str) else text})


def _require_rows(count: int) -> None:
    if count == 0:
        raise InputError("there is nothing to fit: all weights are zero")


def _check_options(solution: LeastSquares, model: ModelData, arguments: Mapping[str, Any]) -> None:
    for name in ("model", "x", "y"):
        flag(arguments.get(name, False), name)
    if not flag(arguments.get("singular_ok", True), "singular_ok") and solution.aliased.any():
        aliased = np.array(model.design.coefficient_names)[solution.aliased]
        raise InputError(f"singular fit encountered: {listing(aliased)} can be made from earlier columns")

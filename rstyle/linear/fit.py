"""``lm`` and ``glm``: from a formula and data to a fitted model."""

from collections.abc import Callable, Mapping

from rstyle.design import ModelData
from rstyle.formulas.editing import respaced
from rstyle.linear.arguments import model_from, snapshot
from rstyle.linear.glm_result import GeneralizedLinearModel
from rstyle.linear.result import LinearModel
from rstyle.linear.signatures import FitArguments
from rstyle.linear.solving import solve_lm, with_family
from rstyle.numerics.families import FamilyLike, gaussian
from rstyle.numerics.least_squares import TOLERANCE
from rstyle.results import Call
from rstyle.runtime.argument_types import (
    ContrastsLike,
    FormulaLike,
    NaActionLike,
    NumbersLike,
    OffsetLike,
    PerRowLike,
    RowsLike,
    TableLike,
)
from rstyle.runtime.arguments import public


@public
def lm(
    formula: FormulaLike,
    data: TableLike | None = None,
    subset: RowsLike | None = None,
    weights: PerRowLike | None = None,
    na_action: NaActionLike = "na.omit",
    *,
    model: bool = True,
    x: bool = False,
    y: bool = False,
    singular_ok: bool = True,
    contrasts: ContrastsLike | None = None,
    offset: OffsetLike | None = None,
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
        The rows' weights, or an R expression for them. A row of weight zero does not count as an observation.
    na_action : {"na.omit", "na.exclude", "na.fail"}
        What to do with incomplete rows. ``"na.exclude"`` gives them NaN in residuals and fitted values.
    model, x, y : bool
        Whether the model frame, the model matrix and the response are listed among the components.
    singular_ok : bool
        Whether a column that depends on earlier ones gets a NaN coefficient, or is an error.
    contrasts : dict, optional
        How to code each factor, as in ``{"cyl": "contr.sum"}``. A matrix may take the place of the name.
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
    arguments = FitArguments(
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
    call, kept = _call(lm, arguments), snapshot(arguments)
    return fit_lm(model_from(kept), call, kept)


@public
def glm(
    formula: FormulaLike,
    family: FamilyLike = gaussian,
    data: TableLike | None = None,
    weights: PerRowLike | None = None,
    subset: RowsLike | None = None,
    na_action: NaActionLike = "na.omit",
    start: NumbersLike | None = None,
    etastart: PerRowLike | None = None,
    mustart: PerRowLike | None = None,
    offset: OffsetLike | None = None,
    control: Mapping[str, float] | None = None,
    *,
    model: bool = True,
    x: bool = False,
    y: bool = True,
    singular_ok: bool = True,
    contrasts: ContrastsLike | None = None,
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
        How to code each factor, as in ``{"cyl": "contr.sum"}``. A matrix may take the place of the name.
    epsilon : float, default 1e-8
        The iteration stops once the deviance changes by less than this share of itself.
    maxit : int, default 25
        The largest number of iterations.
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
    arguments = FitArguments(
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
    call, kept = _call(glm, arguments), with_family(snapshot(arguments))
    return fit_glm(model_from(kept), call, kept)


def fit_lm(model: ModelData, call: Call, arguments: FitArguments) -> LinearModel:
    """The least-squares fit of model data that has been built already. The fit keeps ``arguments`` for ``update``."""
    return LinearModel(model, call, arguments, solve_lm(model, arguments))


def fit_glm(model: ModelData, call: Call, arguments: FitArguments) -> GeneralizedLinearModel:
    """The ``glm`` fit of model data that has been built already. ``arguments`` must hold the family."""
    return GeneralizedLinearModel.of(model, call, arguments)


def _call(function: Callable[..., object], arguments: FitArguments) -> Call:
    """The user's call of the function, with its formula spaced as R prints it."""
    text = arguments["formula"]
    return Call.capture(function, {**arguments, "formula": respaced(str(text)) if isinstance(text, str) else text})

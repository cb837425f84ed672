"""``regsubsets``: from a formula or a matrix to the best subsets of each size."""

from rstyle.design import ModelData
from rstyle.errors import InputError, listing, warn
from rstyle.linear import snapshot
from rstyle.linear.signatures import FitArguments
from rstyle.numerics.triangle import Triangle
from rstyle.results import Call
from rstyle.runtime.argument_types import (
    FormulaLike,
    MatrixLike,
    NaActionLike,
    PerRowLike,
    ResponseLike,
    RowsLike,
    SelectionLike,
    TableLike,
)
from rstyle.runtime.arguments import public
from rstyle.subsets.inputs import SearchArguments, formula_data, has_intercept, model_of, plan_of
from rstyle.subsets.result import SubsetSelection
from rstyle.subsets.search import Plan, Regressions

# The square of a length below this, or above its reciprocal, comes too near the limits of floating point.
_LEAST_LENGTH = 1e-140


@public
def regsubsets(
    x: MatrixLike | FormulaLike,
    y: ResponseLike | None = None,
    weights: PerRowLike | None = None,
    nbest: int = 1,
    nvmax: int | None = 8,
    force_in: SelectionLike | None = None,
    force_out: SelectionLike | None = None,
    intercept: bool = True,
    method: str = "exhaustive",
    really_big: bool = False,
    nested: bool | None = None,
    *,
    data: TableLike | None = None,
    subset: RowsLike | None = None,
    na_action: NaActionLike = "na.omit",
) -> SubsetSelection:
    """Find the subsets of columns, of each size, that fit a response best by least squares.

    Mirrors R's ``leaps::regsubsets``. The columns of a subset are always linearly independent, so the largest size
    is at most the rank of ``x``. Each dummy of a factor is a column of its own, which is chosen on its own.

    Parameters
    ----------
    x : str, array or DataFrame
        A formula in R's syntax, or the (n, p) predictors.
    y : array, DataFrame or dict, optional
        The response. If ``x`` is a formula, this argument is the data.
    weights : array or str, optional
        The rows' weights, or an R expression for them. A row of weight zero does not count as an observation.
    nbest : int
        How many subsets of each size to keep.
    nvmax : int or None
        The largest size of subset. It counts the columns that are forced in, but not the intercept. None sets no limit.
    force_in, force_out : names, positions from 1 or a mask, optional
        The columns that every model must have, and those that none may have. A term's name stands for all its columns.
    intercept : bool
        Whether the models have an intercept. A formula's ``- 1`` removes it too.
    method : {"exhaustive", "backward", "forward", "seqrep"}
        ``"exhaustive"`` is exact. ``"backward"`` and ``"forward"`` remove or add one column at a time. ``"seqrep"``
        adds one at a time, and after each exchanges columns for as long as that lowers the RSS.
    really_big : bool
        Must be True for an exhaustive search where the full model has more than 50 coefficients.
    nested : bool, optional
        Whether a forward or backward search reports only the subsets on its path. That is the default if ``nbest`` is
        1. Otherwise it also considers the subsets that it tried on the way, and those of the first 1, 2, ... columns.
    data : DataFrame or dict, optional
        Where a formula's variables are looked up, before the caller's own.
    subset : array or str, optional
        The rows to use: positions from 1, negative positions, a mask or, with a formula, an R expression.
    na_action : {"na.omit", "na.exclude", "na.fail"}
        What to do with a formula's incomplete rows.

    Returns
    -------
    SubsetSelection

    Examples
    --------
    >>> from rstyle import coef, data, regsubsets, summary
    >>> fit = regsubsets("Balance ~ .", data("Credit"))
    >>> int(summary(fit).bic.idxmin())
    4
    >>> coef(fit, 4)
     (Intercept)       Income        Limit        Cards   StudentYes
    -499.7272117   -7.8392288    0.2666445   23.1753794  429.6064203
    """
    arguments = SearchArguments(
        x=x,
        y=y,
        weights=weights,
        nbest=nbest,
        nvmax=nvmax,
        force_in=force_in,
        force_out=force_out,
        intercept=intercept,
        method=method,
        really_big=really_big,
        nested=nested,
        data=data,
        subset=subset,
        na_action=na_action,
    )
    call = Call.capture(regsubsets, arguments)
    model = model_of(arguments)
    return select(model, plan_of(model, arguments), model.triangle(), call, arguments)


def select(model: ModelData, plan: Plan, triangle: Triangle, call: Call, arguments: SearchArguments) -> SubsetSelection:
    """Run the search on the triangular factor of the model's columns and response."""
    if triangle.rows == 0:
        raise InputError("there is nothing to fit: no row has a positive weight")
    regressions = Regressions(triangle, has_intercept(model, arguments))
    if regressions.lengths[-1] and not _LEAST_LENGTH < regressions.lengths[-1] < 1 / _LEAST_LENGTH:
        raise InputError(f"the response {model.response_name!r} is too large or too small to square; rescale it")
    if regressions.null_rss == 0:
        raise InputError(f"the response {model.response_name!r} is constant, so no subset is better than another")
    _warn_of_dependence(regressions, plan)
    subsets = plan.run(regressions)
    if not subsets:
        raise InputError("there is nothing to choose: each free column is constant or depends on those forced in")
    source: FitArguments = {}
    if model.design.from_formula:
        given = {"weights": arguments["weights"], "subset": arguments["subset"], "na_action": arguments["na_action"]}
        source = snapshot({"data": formula_data(arguments), **given})
    return SubsetSelection(model, call, source, plan, regressions, subsets)


def _warn_of_dependence(regressions: Regressions, plan: Plan) -> None:
    # With too few rows some columns are bound to depend on the others, so that needs no warning.
    if len(plan.names) + regressions.intercept > regressions.triangle.rows:
        return
    if len(dependent := regressions.dependent):
        names = listing(plan.names[column] for column in dependent)
        warn(f"{len(dependent)} linear dependencies found: {names} (constant, or made from earlier columns)")

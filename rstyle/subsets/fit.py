"""``regsubsets``: from a formula or a matrix to the best subsets of each size."""

from typing import Any

from rstyle.design import ModelData
from rstyle.errors import InputError, listing, warn
from rstyle.linear import snapshot
from rstyle.linear.signatures import FitArguments
from rstyle.numerics.triangle import Triangle
from rstyle.results import Call
from rstyle.runtime.arguments import public
from rstyle.subsets.inputs import SearchArguments, formula_data, has_intercept, model_of, plan_of
from rstyle.subsets.result import SubsetSelection
from rstyle.subsets.search import Plan, Regressions

_LEAST_LENGTH = 1e-140


@public
def regsubsets(
    x: Any,
    y: Any = None,
    weights: Any = None,
    nbest: int = 1,
    nvmax: int | None = 8,
    force_in: Any = None,
    force_out: Any = None,
    intercept: bool = True,
    method: str = "exhaustive",
    really_big: bool = False,
    nested: bool | None = None,
    *,
    data: Any = None,
    subset: Any = None,
    na_action: str = "na.omit",
) -> SubsetSelection:
    """Find the subsets of columns, of each size, that fit a response best by least squares.

    Mirrors R's ``leaps::regsubsets``. A subset never holds a column that depends on its others, so the sizes end at
    the rank of the columns. Each dummy of a factor is a column of its own.

    Parameters
    ----------
    x : str, array or DataFrame
        A formula in R's syntax, or the (n, p) predictors.
    y : array, DataFrame or dict, optional
        The response; after a formula, the data.
    weights : array or str, optional
        The rows' weights, or an R expression for them. A row of weight zero is no observation.
    nbest : int
        How many subsets of each size to keep.
    nvmax : int or None
        The largest size, which counts the columns forced in but not the intercept. None means all.
    force_in, force_out : names, positions from 1 or a mask, optional
        The columns to put in every model, and in none. A term's name stands for all its columns.
    intercept : bool
        Whether the models have an intercept. A formula's ``- 1`` removes it too.
    method : {"exhaustive", "backward", "forward", "seqrep"}
        The exact search; a greedy one; or forward selection that exchanges columns while that helps.
    really_big : bool
        Must be True for an exhaustive search where the full model has more than 50 coefficients.
    nested : bool, optional
        Whether forward and backward report their path alone; by default, if ``nbest`` is 1. Otherwise the subsets
        that they meet on the way compete with it, and so do those of the first one, two, ... columns.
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
    """Run the plan on the model's triangle."""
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
    # With too few rows some columns are bound to depend on the others, which is no news.
    if len(plan.names) + regressions.intercept > regressions.triangle.rows:
        return
    if len(dependent := regressions.dependent):
        names = listing(plan.names[column] for column in dependent)
        warn(f"{len(dependent)} linear dependencies found: {names} (constant, or made from earlier columns)")

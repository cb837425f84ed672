"""``cv_regsubsets``: choosing a subset's size by cross-validation, from the folds' triangular factors alone."""

from itertools import accumulate

import numpy as np

from rstyle.errors import InputError
from rstyle.numerics.triangle import Triangle
from rstyle.resampling import choose_folds, pool_folds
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
from rstyle.runtime.progress import progress
from rstyle.runtime.threads import map_threads
from rstyle.subsets.cv_result import CrossValidatedSubsets
from rstyle.subsets.fit import select
from rstyle.subsets.inputs import SearchArguments, model_of, plan_of
from rstyle.subsets.result import SubsetSelection
from rstyle.subsets.search import Regressions

# With fewer columns, most of a fold's time is spent in Python, which runs only one thread at a time.
_FEWEST_FOR_THREADS = 35


@public
def cv_regsubsets(
    x: MatrixLike | FormulaLike,
    y: ResponseLike | None = None,
    weights: PerRowLike | None = None,
    nvmax: int | None = 8,
    force_in: SelectionLike | None = None,
    force_out: SelectionLike | None = None,
    intercept: bool = True,
    method: str = "exhaustive",
    really_big: bool = False,
    nfolds: int = 10,
    foldid: PerRowLike | None = None,
    *,
    data: TableLike | None = None,
    subset: RowsLike | None = None,
    na_action: NaActionLike = "na.omit",
) -> CrossValidatedSubsets:
    """Choose the size of a best subset by cross-validation, selecting anew within each fold.

    R has no such function. It draws its folds and applies the one-standard-error rule as ``glmnet::cv.glmnet`` does.
    If a fold's training rows do not have enough independent columns for a size, their largest subset is used for it.

    Parameters
    ----------
    x : str, array or DataFrame
        A formula in R's syntax, or the (n, p) predictors.
    y : array, DataFrame or dict, optional
        The response. If ``x`` is a formula, this argument is the data.
    weights : array or str, optional
        The rows' weights, in fitting and in the error, or an R expression for them.
    nvmax : int or None
        The largest size of subset. It counts the columns that are forced in, but not the intercept. None sets no limit.
    force_in, force_out : names, positions from 1 or a mask, optional
        The columns that every model must have, and those that none may have. A term's name stands for all its columns.
    intercept : bool
        Whether the models have an intercept.
    method : {"exhaustive", "backward", "forward", "seqrep"}
        The search, as in `regsubsets`.
    really_big : bool
        Must be True for an exhaustive search where the full model has more than 50 coefficients.
    nfolds : int
        How many folds to draw, from 3 to the number of rows.
    foldid : array or str, optional
        Each row's fold, from 1, or the name of a column that holds it. It overrides ``nfolds``.
    data : DataFrame or dict, optional
        Where a formula's variables are looked up, before the caller's own.
    subset : array or str, optional
        The rows to use: positions from 1, negative positions, a mask or, with a formula, an R expression.
    na_action : {"na.omit", "na.exclude", "na.fail"}
        What to do with a formula's incomplete rows.

    Returns
    -------
    CrossValidatedSubsets

    Examples
    --------
    >>> from rstyle import cv_regsubsets, data, set_seed
    >>> set_seed(1)
    >>> cv = cv_regsubsets("Balance ~ .", data("Credit"), nvmax=11)
    >>> cv.size_min, cv.size_1se
    (6, 4)
    """
    arguments = SearchArguments(
        x=x,
        y=y,
        weights=weights,
        nvmax=nvmax,
        force_in=force_in,
        force_out=force_out,
        intercept=intercept,
        method=method,
        really_big=really_big,
        data=data,
        subset=subset,
        na_action=na_action,
        nbest=1,
        nested=None,
    )
    call = Call.capture(cv_regsubsets, {**arguments, "nfolds": nfolds, "foldid": foldid})
    model = model_of(arguments)
    plan = plan_of(model, arguments)
    folds, _ = choose_folds(model, nfolds, foldid)
    # A fold whose weights are all zero neither trains nor tests.
    parts = {number: part for number, part in enumerate(model.fold_triangles(folds), 1) if part.rows}
    if len(parts) < 2:
        raise InputError("weights must be positive in at least two folds")
    whole, training = _all_and_all_but_each(list(parts.values()))
    fit = select(model, plan, whole, call, arguments)
    with progress(len(parts), "Cross-validation") as bar:

        def score(fold: tuple[int, Triangle, Triangle]) -> np.ndarray:
            errors = _held_out_errors(fit, *fold)
            bar.advance()
            return errors

        work = zip(parts, training, parts.values(), strict=True)
        errors = list(map(score, work)) if len(plan.free) < _FEWEST_FOR_THREADS else map_threads(score, work)
    mean, standard_error = pool_folds(np.array(errors), np.array([part.weight for part in parts.values()]))
    return CrossValidatedSubsets(fit, mean, standard_error, folds)


def _all_and_all_but_each(parts: list[Triangle]) -> tuple[Triangle, list[Triangle]]:
    """The factor of all the parts together, and for each part the factor of all the others.

    Running merges from both ends give these in about 3k merges for k parts, and not k².
    """

    def join(first: Triangle, second: Triangle) -> Triangle:
        return Triangle.merge([first, second])

    heads = list(accumulate(parts, join))
    tails = list(accumulate(parts[:0:-1], join))[::-1]
    return heads[-1], [tails[0], *map(join, heads, tails[1:]), heads[-2]]


def _held_out_errors(fit: SubsetSelection, number: int, training: Triangle, held_out: Triangle) -> np.ndarray:
    """For each of the fit's sizes, the mean squared error on a fold of the subset chosen and fitted without it."""
    trained = Regressions(training, fit.intercept)
    try:
        chosen = [subset.columns for subset in fit.plan.run(trained)] or [tuple(fit.plan.forced_in)]
    except InputError as error:
        raise InputError(f"without the rows of fold {number}, {error}") from None
    errors = np.array([trained.squared_error(columns, held_out) for columns in chosen])
    return errors[np.minimum(np.arange(len(fit.subsets)), len(errors) - 1)] / held_out.weight

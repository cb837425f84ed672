"""``glmnet`` and ``bigGlm``."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from rstyle.errors import InputError
from rstyle.numerics.families import FamilyLike
from rstyle.penalized.inputs.call_line import capture_call
from rstyle.penalized.inputs.checked_problem import Problem
from rstyle.penalized.inputs.signatures import ByColumnLike, ExcludeLike, GlmnetArguments
from rstyle.penalized.result import GlmnetFit
from rstyle.penalized.solving import solve_problem
from rstyle.runtime.argument_types import (
    ContrastsLike,
    FormulaLike,
    MatrixLike,
    NumbersLike,
    OffsetLike,
    PerRowLike,
    ResponseLike,
    RowsLike,
    TableLike,
)
from rstyle.runtime.arguments import flag, public


@public
def glmnet(
    x: MatrixLike | FormulaLike | None = None,
    y: ResponseLike | None = None,
    family: FamilyLike = "gaussian",
    weights: PerRowLike | None = None,
    offset: OffsetLike | None = None,
    alpha: float = 1.0,
    nlambda: int = 100,
    lambda_min_ratio: float | None = None,
    lambda_: NumbersLike | None = None,
    standardize: bool = True,
    intercept: bool = True,
    thresh: float | None = None,
    dfmax: int | None = None,
    pmax: int | None = None,
    exclude: ExcludeLike | None = None,
    penalty_factor: ByColumnLike | None = None,
    lower_limits: ByColumnLike = -math.inf,
    upper_limits: ByColumnLike = math.inf,
    maxit: int | None = None,
    type_gaussian: str | None = None,
    type_logistic: str = "Newton",
    standardize_response: bool = False,
    type_multinomial: str = "ungrouped",
    relax: bool = False,
    trace_it: int = 0,
    cox_ties: str = "breslow",
    control: Mapping[str, float] | None = None,
    *,
    maxp: int | None = None,
    path: bool = False,
    formula: str | None = None,
    data: TableLike | None = None,
    subset: RowsLike | None = None,
    na_action: str = "na.omit",
    contrasts: ContrastsLike | None = None,
    sparse: bool = False,
) -> GlmnetFit:
    """Fit the lasso, ridge or elastic net along a path of penalties.

    Mirrors R's ``glmnet::glmnet``. The fit minimises half the mean deviance plus
    ``lambda * (alpha * |b| + (1 - alpha) * b**2 / 2)``, summed over the coefficients.

    Parameters
    ----------
    x : array, DataFrame, scipy.sparse matrix or str
        The predictors (n, p), or a formula. That of a Cox model may have a term ``strata(g)``.
    y : array_like
        The response: numbers; for "binomial" and "multinomial" classes, or a column of counts for each; for "cox" a
        `Surv`; for "mgaussian" a column for each response. After a formula, the data.
    family : str or family object
        "gaussian", "binomial", "poisson", "multinomial", "cox" or "mgaussian", or an object such as ``Gamma("log")``.
    weights : array_like, optional
        The rows' weights.
    offset : array_like, optional
        Added to the linear predictor; with several classes or responses, a column for each.
    alpha : float
        1 for the lasso, 0 for ridge, and between them the elastic net.
    nlambda : int
        The most points on the path, which ends early once the fit stops improving.
    lambda_min_ratio : float, optional
        The last lambda as a share of the first: by default 1e-4, or 0.01 with fewer rows than columns.
    lambda_ : float or array_like, optional
        Lambdas of your own, which are sorted downward.
    standardize : bool
        Whether the penalty applies to columns scaled to unit variance. Coefficients are always on the data's scale.
    intercept : bool
        Whether to fit an intercept. Cox models have none.
    thresh : float, optional
        The convergence threshold. As in R, the default of 1e-7 leaves coefficients short of the optimum, and far short
        where columns are collinear. If it is left alone and the only lambda is 0, a fit that would miss by over 5% of
        the largest standardised coefficient goes on to the optimum.
    dfmax, pmax : int, optional
        End the path once more variables than this are in the model, or have ever been in it.
    exclude : array_like or callable, optional
        Columns to leave out: positions from 1, names or a mask. A function of ``x``, ``y`` and ``weights`` (or of some
        of them) may give these, and cross-validation then calls it on each fold. Here and in the dicts below, the
        name of a formula's term stands for all its columns.
    penalty_factor : array_like or dict, optional
        Multiplies each column's penalty; 0 keeps the column in, and infinity leaves it out.
    lower_limits, upper_limits : float, array_like or dict
        Bounds on the coefficients, with zero between them.
    maxit : int, optional
        The most passes over the data for the whole path; 100,000 by default.
    type_gaussian : {"covariance", "naive"}, optional
        R's two orders of updates, the first being the default under 500 columns.
    type_logistic : {"Newton", "modified.Newton"}
        Whether the binomial fit uses the exact curvature or its upper bound.
    standardize_response : bool
        For "mgaussian", whether to scale the responses to unit variance.
    type_multinomial : {"ungrouped", "grouped"}
        With "grouped", a variable enters for all classes at once.
    relax : bool
        Whether also to refit each point's variables without a penalty.
    trace_it : int
        Accepted for R's scripts. Long work shows a progress bar whatever its value.
    cox_ties : {"breslow", "efron"}
        The rule for tied event times.
    control : dict, optional
        The settings of R's ``glmnet.control``, such as ``thresh``, ``maxit``, ``dfmax``, ``fdev`` and ``devmax``.
    maxp : int, optional
        With ``relax``, the most variables to refit; by default three fewer than the rows.
    path : bool
        With ``relax``, whether each refit comes down the path, which is slower but converges more surely.
    formula : str, optional
        The formula, if it is not given first.
    data : DataFrame or dict, optional
        The formula's variables.
    subset : array_like or str, optional
        With a formula, the rows to use.
    na_action : str
        With a formula, "na.omit" to drop incomplete rows or "na.fail" to refuse them.
    contrasts : dict, optional
        With a formula, the coding of factors.
    sparse : bool
        With a formula, whether to build a sparse model matrix, which suits factors with many levels.

    Returns
    -------
    GlmnetFit

    Examples
    --------
    >>> from rstyle import data, glmnet
    >>> fit = glmnet("mpg ~ wt + hp + drat", data("mtcars"))
    >>> fit.coef(s=2).round(3)
    4 x 1 sparse Matrix of class "dgCMatrix"
                   s=2
    (Intercept) 30.579
    wt          -2.626
    hp          -0.014
    drat         .
    """
    arguments = GlmnetArguments(
        x=x,
        y=y,
        family=family,
        weights=weights,
        offset=offset,
        alpha=alpha,
        nlambda=nlambda,
        lambda_min_ratio=lambda_min_ratio,
        lambda_=lambda_,
        standardize=standardize,
        intercept=intercept,
        thresh=thresh,
        dfmax=dfmax,
        pmax=pmax,
        exclude=exclude,
        penalty_factor=penalty_factor,
        lower_limits=lower_limits,
        upper_limits=upper_limits,
        maxit=maxit,
        type_gaussian=type_gaussian,
        type_logistic=type_logistic,
        standardize_response=standardize_response,
        type_multinomial=type_multinomial,
        relax=relax,
        trace_it=trace_it,
        cox_ties=cox_ties,
        control=control,
        maxp=maxp,
        path=path,
        formula=formula,
        data=data,
        subset=subset,
        na_action=na_action,
        contrasts=contrasts,
        sparse=sparse,
    )
    call = capture_call(glmnet, arguments)
    problem = Problem.read(arguments)
    return GlmnetFit.of(call, problem, solve_problem(problem), arguments)


@public
def bigGlm(
    x: MatrixLike | FormulaLike | None = None,
    y: ResponseLike | None = None,
    family: FamilyLike = "gaussian",
    weights: PerRowLike | None = None,
    offset: OffsetLike | None = None,
    *,
    standardize: bool = True,
    intercept: bool = True,
    thresh: float | None = None,
    exclude: ExcludeLike | None = None,
    lower_limits: ByColumnLike = -math.inf,
    upper_limits: ByColumnLike = math.inf,
    maxit: int | None = None,
    type_gaussian: str | None = None,
    type_logistic: str = "Newton",
    trace_it: int = 0,
    cox_ties: str = "breslow",
    control: Mapping[str, float] | None = None,
    path: bool = False,
    formula: str | None = None,
    data: TableLike | None = None,
    subset: RowsLike | None = None,
    na_action: str = "na.omit",
    contrasts: ContrastsLike | None = None,
    sparse: bool = False,
) -> GlmnetFit:
    """Fit a generalised linear model without a penalty, by glmnet's solver: with sparse columns, limits and the rest.

    Mirrors R's ``glmnet::bigGlm``. Unless ``thresh`` is given, it goes on to the optimum where R stops far short.

    Parameters
    ----------
    x, y, family, weights, offset, standardize, intercept, thresh, exclude, lower_limits, upper_limits, maxit
        As in `glmnet`.
    type_gaussian, type_logistic, trace_it, cox_ties, control, formula, data, subset, na_action, contrasts, sparse
        As in `glmnet`.
    path : bool
        Whether to come down the lasso's path to zero, which is slower but converges more surely.

    Returns
    -------
    GlmnetFit
        With the single lambda 0.

    Examples
    --------
    >>> from rstyle import bigGlm, data
    >>> fit = bigGlm("mpg ~ wt + qsec", data("mtcars"), upper_limits=0)
    >>> fit.coef().round(2).iloc[:, 0].tolist()
    [37.29, -5.34, 0.0]
    """
    arguments = GlmnetArguments(
        x=x,
        y=y,
        family=family,
        weights=weights,
        offset=offset,
        standardize=standardize,
        intercept=intercept,
        thresh=thresh,
        exclude=exclude,
        lower_limits=lower_limits,
        upper_limits=upper_limits,
        maxit=maxit,
        type_gaussian=type_gaussian,
        type_logistic=type_logistic,
        trace_it=trace_it,
        cox_ties=cox_ties,
        control=control,
        path=path,
        formula=formula,
        data=data,
        subset=subset,
        na_action=na_action,
        contrasts=contrasts,
        sparse=sparse,
        # The rest describe the penalty, which bigGlm has no arguments for.
        alpha=1.0,
        nlambda=100,
        lambda_min_ratio=None,
        lambda_=None,
        dfmax=None,
        pmax=None,
        penalty_factor=None,
        standardize_response=False,
        type_multinomial="ungrouped",
        relax=False,
        maxp=None,
    )
    call = capture_call(bigGlm, arguments)
    problem = Problem.read(arguments)
    larger_lambdas = solve_problem(problem).path.lambdas if flag(path, "path") else np.empty(0)
    options = replace(problem.options, lambdas=np.append(larger_lambdas, 0.0))
    solution = solve_problem(replace(problem, options=options), only_last=True)
    if solution.path.lambdas[-1] > 0:
        raise InputError("the path ended before lambda reached 0, so there is no unpenalised fit; try a larger maxit")
    return replace(GlmnetFit.of(call, problem, solution, arguments), named_steps=False)

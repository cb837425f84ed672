"""``relax_glmnet``: adding the unpenalised refits to a path that has been fitted."""

from __future__ import annotations

from dataclasses import replace

from rstyle.errors import ArgumentError, warn
from rstyle.penalized.fitting.relaxation import Relaxation, relax_path
from rstyle.penalized.inputs.checked_problem import Problem
from rstyle.penalized.inputs.given_again import Rows, model_again
from rstyle.penalized.inputs.signatures import ByColumnLike, ColumnArguments
from rstyle.penalized.inputs.solver_options import column_options, count_limit
from rstyle.penalized.result import GlmnetFit
from rstyle.penalized.solver import Status
from rstyle.penalized.solving import draw_as_r_does
from rstyle.runtime.argument_types import MatrixLike, OffsetLike, PerRowLike, ResponseLike, RowsLike, TableLike
from rstyle.runtime.arguments import flag, public
from rstyle.runtime.progress import progress


@public
def relax_glmnet(
    fit: GlmnetFit,
    x: MatrixLike | None = None,
    y: ResponseLike | None = None,
    *,
    data: TableLike | None = None,
    subset: RowsLike | None = None,
    weights: PerRowLike | None = None,
    offset: OffsetLike | None = None,
    penalty_factor: ByColumnLike | None = None,
    lower_limits: ByColumnLike | None = None,
    upper_limits: ByColumnLike | None = None,
    maxp: int | None = None,
    path: bool = False,
) -> GlmnetFit:
    """Refit the variables of each point of a path without a penalty, as ``relax=True`` would have.

    Mirrors R's ``glmnet::relax.glmnet``.

    Parameters
    ----------
    fit : GlmnetFit
        The path, which is left as it is.
    x, y, data, subset, weights, offset : optional
        Those of these arguments that the fit was given.
    penalty_factor, lower_limits, upper_limits : array_like or dict, optional
        As R asks for them; by default those of the fit.
    maxp, path
        As in `glmnet`.

    Returns
    -------
    GlmnetFit
        With the component ``relaxed``. Its ``coef``, ``predict`` and ``plot`` take ``gamma``.

    Examples
    --------
    >>> from rstyle import data, glmnet, relax_glmnet
    >>> mtcars = data("mtcars")
    >>> fit = relax_glmnet(glmnet("mpg ~ wt + qsec", mtcars), data=mtcars)
    >>> fit.coef(s=4, gamma=0).round(2).iloc[:, 0].tolist()
    [37.28, -5.34, 0.0]
    """
    if not isinstance(fit, GlmnetFit):
        advice = "; to choose gamma too, use cv_glmnet(..., relax=True)" if hasattr(fit, "glmnet_fit") else ""
        raise ArgumentError(f"fit must come from glmnet(), not be a {type(fit).__name__}{advice}")
    model = model_again(fit, Rows(x, y, data, subset, weights, offset), "relax_glmnet()")
    if model.n_rows != fit.nobs:
        raise ArgumentError(f"relax_glmnet() needs the {fit.nobs} rows that were fitted, but was given {model.n_rows}")
    model.check_finite()
    columns = ColumnArguments(penalty_factor=penalty_factor, lower_limits=lower_limits, upper_limits=upper_limits)
    options = replace(fit.solution.options, **column_options(columns, fit.design))
    relaxation = Relaxation(None if maxp is None else count_limit(maxp, "maxp", 0), flag(path, "path"))
    problem = Problem.of(model, fit.path_family, options, relaxation)
    with progress(fit.dim[1], "glmnet") as bar:
        relaxed = relax_path(problem.whole_sample(), fit.solved_path, options, relaxation, bar.advance)
    solution = replace(fit.solution, relaxed=relaxed)
    if relaxed.status != Status.COMPLETE:
        warn(solution.warnings()[-1])
    draw_as_r_does(problem, 1)
    return replace(fit, solution=solution)

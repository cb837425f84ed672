"""Added-variable plots: the response against one column, once the other columns are taken out of both."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from rstyle.diagnostics.observations import (
    Observations,
    column_terms,
)
from rstyle.diagnostics.regression_plots.drawn import Drawn, plot_giving
from rstyle.diagnostics.regression_plots.identification import Identification, IdLike, from_mean
from rstyle.diagnostics.regression_plots.terms import (
    chosen_terms,
    position_of,
)
from rstyle.errors import InputError
from rstyle.linear import LinearModel
from rstyle.linear.estimates import LinearFit, linear_fit
from rstyle.numerics.irls import irls
from rstyle.numerics.least_squares import least_squares
from rstyle.numerics.triangle import triangle_of
from rstyle.results.by_row import ByRows, matrix_by_row
from rstyle.results.lists import NamedList
from rstyle.runtime.argument_types import NumbersLike
from rstyle.runtime.arguments import flag, match_option

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@plot_giving("axes")
def avPlots(
    model: LinearFit,
    terms: str = "~ .",
    intercept: bool = False,
    layout: NumbersLike | None = None,
    main: str | None = None,
    *,
    id: IdLike = True,
    type: str = "Wang",
    grid: bool = True,
    ax: Sequence[Axes] | np.ndarray | None = None,
) -> Drawn:
    """Draw an added-variable plot for each coefficient.

    Mirrors R's ``car::avPlots``. For an ``lm``, each line's slope is the coefficient, and the points' distances from
    it are the residuals. Aliased columns are left out.

    Parameters
    ----------
    model : lm or glm fit
        The model.
    terms : str
        A term's name, or a one-sided formula such as ``"~ . - x"``.
    intercept : bool
        Whether the intercept has a plot too.
    layout : pair of int, optional
        The numbers of rows and columns of panels on a page. NaN keeps those that ``par(mfrow=)`` has set.
    main : str, optional
        The title.
    id : bool or dict
        Whether to label the most extreme points. A dict such as ``dict(n=3, method="x")`` gives their number, and may
        give ``labels``. Method ``"x"`` or ``"y"`` takes the points farthest from the mean along that axis, and ``"r"``
        takes those farthest from zero vertically.
    type : {"Wang", "Weisberg"}
        For a ``glm``, whether the column is regressed on the others with the working weights, or the prior ones.
        The working weights already include the prior ones. R multiplies by those a second time, and we do not.
    grid : bool
        Whether to draw a grid.
    ax : array of Axes, optional
        Where to draw, one for each panel.

    Returns
    -------
    Axes or array of Axes
        ``r.avPlots`` gives the points' coordinates instead, as R does.

    Examples
    --------
    >>> from rstyle import avPlots, data, lm
    >>> [ax.get_xlabel() for ax in avPlots(lm("mpg ~ wt + hp", data("mtcars")))]
    ['wt | others', 'hp | others']
    """
    from rstyle.diagnostics.regression_plots.drawing import page_of_panels

    fit = linear_fit(model, "avPlots")
    with_intercept, chosen = flag(intercept, "intercept"), chosen_terms(fit, terms)
    wanted = [-1, *chosen] if with_intercept else chosen
    columns = [int(j) for term in wanted for j in np.flatnonzero((column_terms(fit) == term) & ~fit.solution.aliased)]
    if not columns:
        raise InputError("there are no terms to plot")
    names, rows, labelling = fit.model_data.design.coefficient_names, Observations(fit), Identification.of(id)
    if main is None:
        main = "Added-Variable Plots" if len(columns) > 1 else f"Added-Variable Plot: {names[columns[0]]}"
    axes = page_of_panels(ax, len(columns), layout, main)
    points = {names[j]: _draw(each, rows, j, type, labelling, grid) for each, j in zip(axes, columns, strict=True)}
    return Drawn(axes, NamedList(points))


@plot_giving("axes")
def avPlot(
    model: LinearFit, variable: str, id: IdLike = True, *, type: str = "Wang", grid: bool = True, ax: Axes | None = None
) -> Drawn:
    """Draw the added-variable plot of one coefficient.

    Mirrors R's ``car::avPlot``.

    Parameters
    ----------
    model : lm or glm fit
        The model.
    variable : str
        The coefficient's name.
    id, type, grid : optional
        As in `avPlots`.
    ax : Axes, optional
        Where to draw.

    Returns
    -------
    Axes
        ``r.avPlot`` gives the points' coordinates instead, as R does.

    Examples
    --------
    >>> from rstyle import avPlot, data, lm
    >>> avPlot(lm("mpg ~ wt + hp", data("mtcars")), "wt").get_ylabel()
    'mpg | others'
    """
    from rstyle.diagnostics.regression_plots.drawing import page_of_panels

    fit, labelling = linear_fit(model, "avPlot"), Identification.of(id)
    column = position_of(variable, fit.model_data.design.coefficient_names, "coefficient")
    if fit.solution.aliased[column]:
        raise InputError(f"{variable!r} is aliased: nothing of it is left once the other columns are taken out")
    axes = page_of_panels(ax, 1, None, f"Added-Variable Plot: {variable}")
    return Drawn(axes, _draw(axes[0], Observations(fit), column, type, labelling, grid))


def added_variable(rows: Observations, column: int, is_weighted: bool = True) -> tuple[np.ndarray, np.ndarray]:
    """The residuals of a column, and of the response, on the other columns that are not aliased."""
    fit, solution = rows.fit, rows.fit.solution
    place = int(np.searchsorted(solution.kept, column))
    # A column's residual on the others is a multiple of X times its column of the inverse of X'WX, so needs no refit.
    direction = solution.inverse @ solution.inverse[place]
    x = solution.combine(rows.x, direction / direction[place])
    if isinstance(fit, LinearModel):
        return x, rows.residuals() + solution.estimates[place] * x
    first = int(solution.intercept)
    others = rows.x[:, [j - first for j in solution.kept if j != column and j >= first]]
    intercept = solution.intercept and column > 0
    problem = fit.problem.take(np.flatnonzero(rows.all_weights > 0))
    if not is_weighted:
        x = x - least_squares(triangle_of(others, x, problem.weights), intercept).predict(others)
    mu = irls(others, intercept, problem).mu
    return x, (problem.y - mu) * np.sqrt(problem.weights / fit.family.variance(mu))


def _draw(ax: Axes, rows: Observations, column: int, kind: str, labelling: Identification, grid: bool) -> ByRows:
    from rstyle.diagnostics.regression_plots import drawing

    name, response = rows.fit.model_data.design.coefficient_names[column], str(rows.fit.terms.response)
    is_weighted = match_option(kind, ("Wang", "Weisberg"), "type") == "Wang"
    x, y = added_variable(rows, column, is_weighted)
    drawing.scatter(ax, x, y, (f"{name} | others", f"{response} | others"), grid)
    weighted = rows.weights * x if is_weighted else x
    ends = np.array([x.min(), x.max()])
    ax.plot(ends, ends * (weighted @ y) / (weighted @ x), color=drawing.LINE, scaley=False)
    chosen = labelling.chosen(x, y, [np.abs(rows.residuals("pearson")), from_mean(x)])
    drawing.label_rows(ax, x, y, labelling.row_labels(rows), chosen)
    return matrix_by_row(np.column_stack([x, y]), rows.labels, [name, response])

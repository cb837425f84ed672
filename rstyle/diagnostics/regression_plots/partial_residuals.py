"""Component-plus-residual plots, which show the shape of each term's effect."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.diagnostics.observations import (
    Observations,
)
from rstyle.diagnostics.regression_plots.drawn import Drawn, plot_giving
from rstyle.diagnostics.regression_plots.identification import Identification, IdLike, from_mean
from rstyle.diagnostics.regression_plots.terms import (
    chosen_terms,
    is_interaction,
    position_of,
    term_columns,
    term_component,
    term_groups,
)
from rstyle.errors import InputError
from rstyle.graphics import axes_for
from rstyle.linear import LinearModel
from rstyle.linear.estimates import LinearFit, linear_fit
from rstyle.results import RFrame
from rstyle.results.by_row import frame_by_row
from rstyle.results.lists import NamedList
from rstyle.runtime.argument_types import NumbersLike
from rstyle.runtime.arguments import flag
from rstyle.values import Vector

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@plot_giving("axes")
def crPlots(
    model: LinearFit,
    terms: str = "~ .",
    layout: NumbersLike | None = None,
    main: str | None = None,
    *,
    id: IdLike = False,
    line: bool = True,
    smooth: bool = True,
    grid: bool = True,
    ax: Sequence[Axes] | np.ndarray | None = None,
) -> Drawn:
    """Draw each term's component plus the residuals, against the term.

    Mirrors R's ``car::crPlots``. A factor gets boxes, and a term of several columns is plotted against its component.

    Parameters
    ----------
    model : lm or glm fit
        A model without interactions.
    terms : str
        A term's name, or a one-sided formula such as ``"~ . - x"``.
    layout : pair of int, optional
        The numbers of rows and columns of panels on a page. NaN keeps those that ``par(mfrow=)`` has set.
    main : str, optional
        The title.
    id : bool or dict
        Whether to label the most extreme points. A dict such as ``dict(n=3, method="x")`` gives their number, and may
        give ``labels``. Method ``"x"`` or ``"y"`` takes the points farthest from the mean along that axis, and ``"r"``
        takes those farthest from zero vertically.
    line, smooth : bool
        Whether to add the least-squares line, and a lowess curve.
    grid : bool
        Whether to draw a grid.
    ax : array of Axes, optional
        Where to draw, one for each panel.

    Returns
    -------
    Axes or array of Axes
        ``r.crPlots`` gives the points' coordinates instead, as R does.

    Examples
    --------
    >>> from rstyle import crPlots, data, lm
    >>> [ax.get_xlabel() for ax in crPlots(lm("mpg ~ wt + log(hp)", data("mtcars")))]
    ['wt', 'log(hp)']
    """
    from rstyle.diagnostics.regression_plots.drawing import page_of_panels

    rows, labelling = _additive(model, "crPlots"), Identification.of(id)
    places = chosen_terms(rows.fit, terms)
    if not places:
        raise InputError("there are no terms to plot")
    if main is None:
        main = "Component + Residual Plots" if len(places) > 1 else "Component + Residual Plot"
    axes = page_of_panels(ax, len(places), layout, main)
    points = NamedList()
    for each, term in zip(axes, places, strict=True):
        if (table := _draw(each, rows, term, labelling, line, smooth, grid)) is not None:
            points[rows.fit.terms.labels[term]] = table
    return Drawn(axes, points)


@plot_giving("axes")
def crPlot(
    model: LinearFit,
    variable: str,
    id: IdLike = False,
    *,
    line: bool = True,
    smooth: bool = True,
    grid: bool = True,
    ax: Axes | None = None,
) -> Drawn:
    """Draw one term's component plus the residuals, against the term.

    Mirrors R's ``car::crPlot``.

    Parameters
    ----------
    model : lm or glm fit
        A model without interactions.
    variable : str
        The term.
    id, line, smooth, grid : optional
        As in `crPlots`.
    ax : Axes, optional
        Where to draw.

    Returns
    -------
    Axes
        ``r.crPlot`` gives the points' coordinates instead, as R does.

    Examples
    --------
    >>> from rstyle import crPlot, data, lm
    >>> crPlot(lm("mpg ~ wt + hp", data("mtcars")), "hp").get_ylabel()
    'Component+Residual(mpg)'
    """
    rows, labelling = _additive(model, "crPlot"), Identification.of(id)
    term, ax = position_of(variable, rows.fit.terms.labels, "term"), axes_for(ax)
    return Drawn([ax], _draw(ax, rows, term, labelling, line, smooth, grid))


def _additive(model: LinearFit, function: str) -> Observations:
    fit = linear_fit(model, function)
    if any(is_interaction(fit, term) for term in range(len(fit.terms.labels))):
        raise InputError("C+R plots are not available for models with interactions")
    return Observations(fit)


def _draw(
    ax: Axes, rows: Observations, term: int, labelling: Identification, line: bool, smooth: bool, grid: bool
) -> RFrame | Vector | None:
    from rstyle.diagnostics.regression_plots import drawing

    label, response = rows.fit.terms.labels[term], str(rows.fit.terms.response)
    names = label, f"Component+Residual({response})"
    component = term_component(rows, term)
    y = component + rows.residuals()
    if (groups := term_groups(rows, term)) is not None:
        drawing.boxes(ax, groups, y, names)
        return None
    columns = term_columns(rows, term)
    x = columns[:, 0] if columns.shape[1] == 1 else component
    drawing.scatter(ax, x, y, names, grid)
    if flag(line, "line"):
        drawing.least_squares_curve(ax, x, y, 1, linestyle="--")
    if flag(smooth, "smooth"):
        drawing.smooth_curve(ax, x, y, 3 if isinstance(rows.fit, LinearModel) else 0)
    chosen = labelling.chosen(x, y, [np.abs(rows.residuals("pearson")), from_mean(x)])
    drawing.label_rows(ax, x, y, labelling.row_labels(rows), chosen)
    return frame_by_row(pd.DataFrame({label: x, response: y}, index=rows.labels))

"""Residuals against each term and against the fitted values, with tests of curvature."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.diagnostics.observations import (
    Observations,
)
from rstyle.diagnostics.regression_plots.drawn import Drawn, plot_giving
from rstyle.diagnostics.regression_plots.identification import Identification, IdLike
from rstyle.diagnostics.regression_plots.terms import (
    chosen_terms,
    is_interaction,
    position_of,
    term_columns,
    term_component,
    term_groups,
)
from rstyle.diagnostics.residual_tests.curvature import TUKEY, curvature_tests
from rstyle.errors import InputError, warn
from rstyle.graphics import axes_for
from rstyle.linear import LinearModel
from rstyle.linear.estimates import LinearFit, linear_fit
from rstyle.results import RVector
from rstyle.runtime.argument_types import NumbersLike
from rstyle.runtime.arguments import flag, match_option

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_RESIDUAL_NAMES = {
    "pearson": "Pearson residuals",
    "working": "Working residuals",
    "response": "Response residuals",
    "deviance": "Deviance residuals",
    "rstudent": "Rstudent residuals",
    "rstandard": "Rstandard residuals",
}


@dataclass(frozen=True, eq=False)
class Abscissa:
    """What the residuals are plotted against."""

    label: str
    values: np.ndarray | pd.Categorical
    test_name: str | None  # its row in the table of tests, if it has one
    tested: np.ndarray | None = None  # what is squared for the test

    @classmethod
    def of_term(cls, rows: Observations, term: int) -> Abscissa:
        label, columns = rows.fit.terms.labels[term], term_columns(rows, term)
        if (groups := term_groups(rows, term)) is not None:
            return cls(label, groups, label)
        if columns.shape[1] == 1:
            return cls(label, columns[:, 0], label, columns[:, 0])
        if label.startswith("poly("):
            return cls(f"Linear part of {label}", columns[:, 0], label)
        return cls(label, term_component(rows, term), label)

    @classmethod
    def of_fitted(cls, rows: Observations) -> Abscissa:
        values = rows.linear_predictor
        if isinstance(rows.fit, LinearModel):
            return cls("Fitted values", values, TUKEY, values)
        return cls("Linear Predictor", values, None)


@plot_giving("value")
def residualPlots(
    model: LinearFit,
    terms: str = "~ .",
    layout: NumbersLike | None = None,
    main: str = "",
    fitted: bool = True,
    AsIs: bool = True,
    plot: bool = True,
    tests: bool = True,
    *,
    type: str = "pearson",
    quadratic: bool | None = None,
    smooth: bool | None = None,
    id: IdLike = False,
    grid: bool = True,
    ax: Sequence[Axes] | np.ndarray | None = None,
) -> Drawn:
    """Plot the residuals against each term and the fitted values, and print a test of curvature for each.

    Mirrors R's ``car::residualPlots``. A term's test is that of adding its square: a t test for an ``lm``, and a
    likelihood ratio test for a ``glm``. For the fitted values of an ``lm`` it is Tukey's test of additivity. Unlike
    R's, the tests allow for the weights of an ``lm`` and the estimated dispersion of a ``glm``.

    Parameters
    ----------
    model : lm or glm fit
        The model.
    terms : str
        A term's name, or a one-sided formula such as ``"~ . - x"``. Interactions are left out.
    layout : pair of int, optional
        The numbers of rows and columns of panels on a page. NaN keeps those that ``par(mfrow=)`` has set.
    main : str, optional
        The title.
    fitted, AsIs : bool
        Whether to include the fitted values, and terms in ``I()``.
    plot, tests : bool
        Whether to draw the plots, and to print the tests.
    type : {"pearson", "working", "response", "deviance", "rstudent", "rstandard"}
        The residuals to plot.
    quadratic, smooth : bool, optional
        Whether to add a parabola, and a lowess curve; by default the first for an ``lm`` and the second for a ``glm``.
    id : bool or dict
        Whether to label the most extreme points. A dict such as ``dict(n=3, method="x")`` gives their number, and may
        give ``labels``. Method ``"x"`` or ``"y"`` takes the points farthest from the mean along that axis, and ``"r"``
        takes those farthest from zero vertically.
    grid : bool
        Whether to draw a grid.
    ax : array of Axes, optional
        Where to draw, one for each panel.

    Returns
    -------
    DataFrame
        The statistics and p-values; NaN for a term that has no test, such as a factor.

    Examples
    --------
    >>> from rstyle import data, lm, residualPlots
    >>> residualPlots(lm("mpg ~ wt + hp", data("mtcars")), tests=False).round(4)
               Test stat Pr(>|Test stat|)
    wt            3.1383           0.0040
    hp            2.4973           0.0187
    Tukey test    3.7968           0.0001
    """
    fit = linear_fit(model, "residualPlots")
    rows, keeps_as_is = Observations(fit), flag(AsIs, "AsIs")
    places = [term for term in chosen_terms(fit, terms) if not is_interaction(fit, term)]
    abscissas = [Abscissa.of_term(rows, i) for i in places if keeps_as_is or not fit.terms.labels[i].startswith("I(")]
    if flag(fitted, "fitted"):
        abscissas.append(Abscissa.of_fitted(rows))
    if not abscissas:
        raise InputError("there are no terms to plot")
    marks, axes = Marks.checked(rows, type, quadratic, smooth, id, grid), []
    if flag(plot, "plot"):
        from rstyle.diagnostics.regression_plots.drawing import page_of_panels

        axes = page_of_panels(ax, len(abscissas), layout, main)
        for each, abscissa in zip(axes, abscissas, strict=True):
            marks.draw(each, abscissa)
    table = curvature_tests(rows, {each.test_name: each.tested for each in abscissas if each.test_name})
    if flag(tests, "tests"):
        if table.isna().to_numpy().all():
            warn("No possible lack-of-fit tests")
        else:
            print(table.starred_text())
    return Drawn(axes, table)


@plot_giving("value")
def residualPlot(
    model: LinearFit,
    variable: str = "fitted",
    type: str = "pearson",
    *,
    plot: bool = True,
    quadratic: bool | None = None,
    smooth: bool | None = None,
    id: IdLike = False,
    grid: bool = True,
    ax: Axes | None = None,
) -> Drawn:
    """Plot the residuals against one term or the fitted values, and return the test of curvature.

    Mirrors R's ``car::residualPlot``.

    Parameters
    ----------
    model : lm or glm fit
        The model.
    variable : str
        A term, or ``"fitted"``.
    type, plot, quadratic, smooth, id, grid : optional
        As in `residualPlots`.
    ax : Axes, optional
        Where to draw.

    Returns
    -------
    Series
        ``Test`` and ``Pvalue``.

    Examples
    --------
    >>> from rstyle import data, lm, residualPlot
    >>> residualPlot(lm("mpg ~ wt + hp", data("mtcars")), "wt").round(3)
      Test Pvalue
     3.138  0.004
    """
    fit = linear_fit(model, "residualPlot")
    rows = Observations(fit)
    if variable == "fitted":
        abscissa = Abscissa.of_fitted(rows)
    elif is_interaction(fit, term := position_of(variable, fit.terms.labels, "term")):
        raise InputError(f"{variable!r} is an interaction, which has no residual plot")
    else:
        abscissa = Abscissa.of_term(rows, term)
    marks = Marks.checked(rows, type, quadratic, smooth, id, grid)
    axes = [axes_for(ax)] if flag(plot, "plot") else []
    for each in axes:
        marks.draw(each, abscissa)
    test = curvature_tests(rows, {abscissa.test_name or variable: abscissa.tested})
    return Drawn(axes, RVector(test.to_numpy()[0], index=["Test", "Pvalue"]))


@dataclass(frozen=True, eq=False)
class Marks:
    """What each panel shows."""

    rows: Observations
    kind: str
    quadratic: bool
    smooth: bool
    labelling: Identification
    grid: bool

    @classmethod
    def checked(
        cls, rows: Observations, kind: str, quadratic: bool | None, smooth: bool | None, id: IdLike, grid: bool
    ) -> Marks:
        is_linear = isinstance(rows.fit, LinearModel)
        return cls(
            rows,
            match_option(kind, tuple(_RESIDUAL_NAMES), "type"),
            is_linear if quadratic is None else flag(quadratic, "quadratic"),
            not is_linear if smooth is None else flag(smooth, "smooth"),
            Identification.of(id),
            flag(grid, "grid"),
        )

    def draw(self, ax: Axes, abscissa: Abscissa) -> None:
        from rstyle.diagnostics.regression_plots import drawing

        x, y, names = abscissa.values, self.rows.residuals(self.kind), (abscissa.label, _RESIDUAL_NAMES[self.kind])
        ax.axhline(0, color="black", linestyle="--", linewidth=0.8)
        if isinstance(x, pd.Categorical):
            drawing.boxes(ax, x, y, names)
            return
        drawing.scatter(ax, x, y, names, self.grid)
        if self.quadratic:
            drawing.least_squares_curve(ax, x, y, 2, linewidth=1)
        if self.smooth:
            drawing.smooth_curve(ax, x, y, 0)
        drawing.label_rows(ax, x, y, self.labelling.row_labels(self.rows), self.labelling.chosen(x, y, [np.abs(y)]))

"""What only ``r`` has from the textbooks' packages: faraway's ``sumary``, ``vif`` and ``halfnorm``, and ``select``.

The families are imported inside the functions, so that ``r`` loads only what a script uses.
"""

from __future__ import annotations

import numpy as np

from rstyle.base.arguments import Dots
from rstyle.base.fits import Fit, as_fit
from rstyle.base.registry import r_function
from rstyle.errors import ArgumentError, InputError, warn
from rstyle.graphics import on_device
from rstyle.rtext.coefficient_table import coefficient_text
from rstyle.rtext.numbers import format_number
from rstyle.rtext.options import changed_options, fewer_digits
from rstyle.runtime.arguments import python_name, unwrapped
from rstyle.values import RObject, Vector, as_text, double
from rstyle.values.numeric_input import finite_matrix, numeric_vector


@r_function("select", invisible=True)
def select(obj: object) -> None:
    """Print three choices of the penalty for a fit from ``lm_ridge``."""
    from rstyle.remedies.ridge import RidgeRegression

    fit = unwrapped(obj)
    if not isinstance(fit, RidgeRegression):
        raise ArgumentError(f"select() is MASS's, and takes a fit from lm_ridge, not a {type(fit).__name__}")
    hoerl, lawless, best = map(format_number, fit.glance().iloc[0])
    print(f"modified HKB estimator is {hoerl} \nmodified L-W estimator is {lawless} ")
    print(f"smallest value of GCV  at {best} ")


@r_function("sumary", invisible=True)
def sumary(object: object) -> RObject:
    """Print a short summary of an ``lm`` or ``glm`` fit, and give the whole summary."""
    from rstyle.linear import LinearModel
    from rstyle.linear.estimates import linear_fit
    from rstyle.linear.summaries import LinearSummary

    fit = linear_fit(object, "sumary")
    # An aov fit has a summary of another kind.
    summary = LinearModel.summary(fit) if isinstance(fit, LinearModel) else fit.summary()
    table, aliased = summary.coefficients, int(fit.solution.aliased.sum())
    if aliased:
        print(f"\nCoefficients: ({aliased} not defined because of singularities)")
    with changed_options(show_signif_stars=False):
        print(coefficient_text(table.to_numpy(), list(table.index), list(table.columns), fewer_digits(2)), end="\n\n")
    if isinstance(fit, LinearModel):
        assert isinstance(summary, LinearSummary)
        measures = f"Residual SE = {fit.sigma():.5f}, R-Squared = {format_number(round(summary.r_squared, 2))}"
        print(f"n = {fit.nobs()}, p = {fit.rank}, {measures}")
        return Fit(summary)
    if fit.dispersion != 1:
        print(f"Dispersion parameter = {fit.dispersion:.5f}")
    print(f"n = {fit.nobs()} p = {fit.rank}")
    null, deviance = fit.null_deviance, fit.deviance
    print(f"Deviance = {deviance:.5f} Null Deviance = {null:.5f} (Difference = {null - deviance:.5f}) ")
    return Fit(summary)


@r_function("faraway::vif")
def faraway_vif(object: object) -> Vector:
    """The variance inflation factor of each column of a matrix, or of a fit's model matrix under its weights."""
    from rstyle.linear.estimates import linear_fit, solved_for

    if as_fit(object) is None:
        x, _, names = finite_matrix(object, "object")
        solution = solved_for(x, np.zeros(len(x)), intercept=True)
    else:
        fit = linear_fit(object, "vif")
        solution, names = fit.solution, list(fit.model_data.column_names)
    if not solution.intercept:
        warn("No intercept term detected.  Results may surprise.")
    first = int(solution.intercept)
    squares = np.sum(solution.factor**2, axis=0)
    inflation = np.sum(solution.factor[first:] ** 2, axis=0) * solution.spread(solution.variances(), np.inf)
    # A column that takes part in an exact dependence can be made from the others.
    parts = np.abs(solution.dependence()) * np.sqrt(squares[solution.kept, None])
    inflation[solution.kept[(parts > 1e-7 * np.sqrt(squares[solution.aliased])).any(axis=1)]] = np.inf
    inflation[solution.aliased] = np.inf
    return double(inflation[first:], names)


@r_function("halfnorm", invisible=True)
def halfnorm(
    x: Vector, nlab: int = 2, labs: Vector | None = None, ylab: RObject = "Sorted Data", *, dots: Dots
) -> None:
    """Plot the sizes of the values against half-normal quantiles, with labels for the `nlab` largest."""
    from rstyle.influence.plots import half_normal_plot

    values = numeric_vector(x, "x")
    labels = [str(place) for place in range(1, len(values) + 1)] if labs is None else as_text(labs).strings()
    if len(labels) != len(values):
        raise InputError(f"labs has {len(labels)} labels, but x has {len(values)} values")
    if not all(part.name for part in dots):
        raise ArgumentError("halfnorm() takes graphical parameters only by name")
    parameters = {python_name(part.name): part.value for part in dots}
    with on_device():
        half_normal_plot(values, nlab, list(labels), ylab=ylab, **parameters)

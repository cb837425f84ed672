"""R's functions that measure each row's influence."""

from __future__ import annotations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rstyle.errors import InputError
from rstyle.influence.deletion import Deletion
from rstyle.influence.result import InfluenceMeasures
from rstyle.linear.estimates import LinearFit, linear_fit, solved_for
from rstyle.results.by_row import ByRow, ByRows, by_row
from rstyle.results.lists import NamedList
from rstyle.runtime.arguments import flag, public
from rstyle.values.labels import labels_of
from rstyle.values.numeric_input import finite_matrix


@public
def dffits(model: LinearFit) -> ByRow:
    """How far leaving out each row moves its own fitted value, in standard errors.

    Mirrors R's ``stats::dffits``.

    Parameters
    ----------
    model : result of lm or glm
        The fit. Its rows of weight zero are left out.

    Returns
    -------
    Series
        A value for each row.

    Examples
    --------
    >>> from rstyle import data, dffits, lm
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> dffits(fit).idxmax()
    'Chrysler Imperial'
    """
    deletion = Deletion(linear_fit(model, "dffits"))
    return deletion.vector(deletion.dffits())


@public
def dfbeta(model: LinearFit) -> ByRows:
    """Each coefficient, less its value when each row is left out.

    Mirrors R's ``stats::dfbeta``.

    Parameters
    ----------
    model : result of lm or glm
        The fit. Its rows of weight zero are left out.

    Returns
    -------
    DataFrame
        A row for each of the data's, and a column for each coefficient that is not aliased.

    Examples
    --------
    >>> from rstyle import data, dfbeta, lm
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> dfbeta(fit)["wt"].idxmax()
    'Chrysler Imperial'
    """
    deletion = Deletion(linear_fit(model, "dfbeta"))
    return deletion.matrix(deletion.changes(standardised=False))


@public
def dfbetas(model: LinearFit) -> ByRows:
    """How far leaving out each row moves each coefficient, in standard errors.

    Mirrors R's ``stats::dfbetas``.

    Parameters
    ----------
    model : result of lm or glm
        The fit. Its rows of weight zero are left out.

    Returns
    -------
    DataFrame
        A row for each of the data's, and a column for each coefficient that is not aliased.

    Examples
    --------
    >>> from rstyle import data, dfbetas, lm
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> dfbetas(fit)["wt"].idxmax()
    'Chrysler Imperial'
    """
    deletion = Deletion(linear_fit(model, "dfbetas"))
    return deletion.matrix(deletion.changes(standardised=True))


@public
def covratio(model: LinearFit) -> ByRow:
    """The factor by which leaving out each row multiplies the determinant of the coefficients' covariance.

    Mirrors R's ``stats::covratio``.

    Parameters
    ----------
    model : result of lm or glm
        The fit. Its rows of weight zero are left out.

    Returns
    -------
    Series
        A value for each row.

    Examples
    --------
    >>> from rstyle import data, covratio, lm
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> covratio(fit).idxmin()
    'Fiat 128'
    """
    deletion = Deletion(linear_fit(model, "covratio"))
    return deletion.vector(np.where(np.isnan(deletion.residuals), np.nan, deletion.covratio()))


@public
def lm_influence(model: LinearFit, do_coef: bool = True) -> NamedList:
    """The quantities from which the measures of influence are made.

    Mirrors R's ``stats::lm.influence``.

    Parameters
    ----------
    model : result of lm or glm
        The fit. Its rows of weight zero are left out.
    do_coef : bool
        Whether to give the changes in the coefficients.

    Returns
    -------
    dict
        The leverages ``hat``, the changes in the ``coefficients``, the residual standard deviation ``sigma`` without
        each row, and the weighted (for a ``glm``, deviance) residuals ``wt.res``.

    Examples
    --------
    >>> from rstyle import data, lm, lm_influence
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> list(lm_influence(fit))
    ['hat', 'coefficients', 'sigma', 'wt.res']
    """
    deletion = Deletion(linear_fit(model, "lm_influence"))
    parts = NamedList(hat=deletion.vector(deletion.hat))
    if flag(do_coef, "do_coef"):
        parts["coefficients"] = deletion.matrix(deletion.changes(standardised=False))
    parts["sigma"] = deletion.vector(deletion.sigma)
    parts["wt.res"] = deletion.vector(deletion.residuals)
    return parts


@public
def influence_measures(model: LinearFit) -> InfluenceMeasures:
    """All the measures of each row's influence, with the unusually large ones flagged.

    Mirrors R's ``stats::influence.measures``.

    Parameters
    ----------
    model : result of lm or glm
        The fit. Its rows of weight zero are left out.

    Returns
    -------
    InfluenceMeasures
        With the tables ``infmat`` and ``is_inf``. Its ``summary`` shows only the flagged rows.

    Examples
    --------
    >>> from rstyle import data, influence_measures, lm
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> list(influence_measures(fit).infmat.columns)
    ['dfb.1_', 'dfb.wt', 'dffit', 'cov.r', 'cook.d', 'hat']
    """
    deletion = Deletion(linear_fit(model, "influence_measures"))
    if np.count_nonzero(deletion.hat) <= deletion.fit.rank or not deletion.fit.rank:
        raise InputError("influence_measures() needs at least one coefficient, and more observations than coefficients")
    return InfluenceMeasures.of(deletion)


@public
def hat(x: ArrayLike | pd.DataFrame, intercept: bool = True) -> ByRow:
    """The leverage of each row of a matrix of predictors.

    Mirrors R's ``stats::hat``. For a fit, use ``hatvalues``.

    Parameters
    ----------
    x : matrix or vector
        The predictors. A column that can be made from the others is ignored.
    intercept : bool
        Whether to add a constant column.

    Returns
    -------
    vector

    Examples
    --------
    >>> from rstyle import hat
    >>> hat([1, 2, 3, 6])
    [1] 0.5357143 0.3214286 0.2500000 0.8928571
    """
    matrix = finite_matrix(x, "x").values
    solution = solved_for(matrix, np.zeros(len(matrix)), flag(intercept, "intercept"))
    return by_row(solution.leverage(matrix), labels_of(x), named=False)

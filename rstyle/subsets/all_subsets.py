"""``leaps``: the older interface to the exhaustive search."""

import string
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rstyle.design.base import INTERCEPT
from rstyle.errors import ArgumentError, InputError
from rstyle.results import Part, PlainVector, RMatrix
from rstyle.results.lists import NamedList
from rstyle.runtime.argument_types import MatrixLike, VectorLike
from rstyle.runtime.arguments import flag, match_option, public, real_number
from rstyle.subsets.fit import regsubsets
from rstyle.subsets.inputs import labels_of

# Each method's component of a regsubsets summary.
_CRITERIA = {"Cp": "cp", "adjr2": "adjr2", "r2": "rsq"}
_LABELS = string.digits[1:] + string.ascii_uppercase
_MOST_COMPATIBLE = 31


class AllSubsets(NamedList):
    """R's list of ``which``, ``label``, ``size`` and the criterion; each is a key and an attribute."""

    def _tables(self) -> list[Part]:
        numbers = pd.DataFrame({name: np.asarray(self[name]) for name in list(self)[2:]})
        which = self["which"]
        assert isinstance(which, RMatrix)
        return [pd.concat([which.reset_index(drop=True), numbers], axis=1)]

    def _repr_html_(self) -> str:
        return self.notebook_html()


@public
def leaps(
    x: MatrixLike,
    y: VectorLike,
    wt: VectorLike | None = None,
    int: bool = True,
    method: str = "Cp",
    nbest: int = 10,
    names: Sequence[str] | None = None,
    df: float | None = None,
    strictly_compatible: bool = True,
) -> AllSubsets:
    """Find the best subsets of every size by an exhaustive search, and score them by one criterion.

    Mirrors R's ``leaps::leaps``. `regsubsets` does the same and more.

    Parameters
    ----------
    x : array or DataFrame
        The (n, p) predictors.
    y : array
        The response.
    wt : array, optional
        The rows' weights.
    int : bool
        Whether the models have an intercept.
    method : {"Cp", "adjr2", "r2"}
        The criterion to report.
    nbest : int
        How many subsets of each size to keep.
    names : list of str, optional
        The columns' labels; by default 1, ..., 9, A, B, ...
    df : float, optional
        A number of rows to use in Cp and adjusted R-squared, in place of the true one.
    strictly_compatible : bool
        Whether to refuse more than 31 columns, and to ignore the columns' own names, as S did.

    Returns
    -------
    AllSubsets
        A dict of ``which``, ``label``, ``size`` (which counts the intercept) and the criterion.

    Examples
    --------
    >>> from rstyle import data, leaps
    >>> swiss = data("swiss")
    >>> leaps(swiss.iloc[:, 1:], swiss["Fertility"], nbest=1)["Cp"]
    [1] 35.204895 18.486158  8.178162  5.032800  6.000000
    """
    method, intercept = match_option(method, list(_CRITERIA), "method"), flag(int, "int")
    labels = _labels(x, names, flag(strictly_compatible, "strictly_compatible"))
    fit = regsubsets(x, y, wt, nbest, nvmax=None, intercept=intercept, really_big=True)
    labels = labels or list(fit.plan.names)
    summary = fit.summary(df=None if df is None else real_number(df, "df", 2) - intercept)
    return AllSubsets(
        {
            "which": RMatrix(summary.which.to_numpy()[:, -len(labels) :], summary.which.index, labels),
            "label": PlainVector.of([INTERCEPT] * intercept + labels),
            "size": PlainVector.of(summary.sizes + intercept),
            method: summary[_CRITERIA[method]],
        }
    )


def _labels(x: MatrixLike, names: Sequence[str] | None, compatible: bool) -> list[str] | None:
    """The columns' labels, or None if they keep the names that `regsubsets` gives them."""
    shape = x.shape if hasattr(x, "shape") else np.array(x, dtype=object).shape
    if len(shape) != 2:
        raise ArgumentError("x must be a matrix or a data frame of predictors; for a formula, use regsubsets()")
    count = shape[1]
    if compatible and count > _MOST_COMPATIBLE:
        raise InputError(
            f"x has {count} columns, but leaps allows {_MOST_COMPATIBLE}; use regsubsets() or strictly_compatible=False"
        )
    if names is None:
        return list(_LABELS[:count]) if compatible else None
    return labels_of(names, "names", count, "the columns of x")

"""Factors outside a formula."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd

from rstyle.base.arguments import Argument
from rstyle.base.registry import find_function
from rstyle.design.inputs.arguments import read_rows
from rstyle.design.number_levels import comparable
from rstyle.runtime.argument_types import VectorLike
from rstyle.runtime.arguments import flag, public
from rstyle.values import Vector
from rstyle.values.columns import as_flat, to_pandas, value_of
from rstyle.values.strictness import IN_FORMULA


@public
def factor(
    x: VectorLike,
    levels: VectorLike | None = None,
    labels: VectorLike | None = None,
    exclude: VectorLike | None = np.nan,
    ordered: bool | None = None,
) -> pd.Categorical | pd.Series:
    """Make a factor, with R's level names in R's order.

    Mirrors R's ``base::factor``. Numbers are sorted as numbers, and text in English order whatever the locale.

    Parameters
    ----------
    x : array_like
        The values.
    levels : array_like, optional
        The values to keep, in order; any other becomes missing. By default, those that occur.
    labels : array_like or str, optional
        A name for each level (equal names merge levels), or a stem to be numbered.
    exclude : array_like or None
        Values to make missing. With None, missing values become the level ``"NA"``.
    ordered : bool, optional
        Whether the levels are ordered, which gives polynomial contrasts. By default, as ``x`` is.

    Returns
    -------
    Categorical or Series
        A categorical Series with the same labels if ``x`` is a Series. The levels are strings, as in R.

    Examples
    --------
    >>> from rstyle import factor
    >>> list(factor(["b", "A", "a", "b"]).categories)
    ['a', 'A', 'b']
    >>> list(factor([1, 0, 1], labels=["no", "yes"]))
    ['yes', 'no', 'yes']
    """
    ordered = None if ordered is None else flag(ordered, "ordered")
    given = {"levels": levels, "labels": labels, "ordered": ordered}
    options = {name: value for name, value in given.items() if value is not None}
    return _made_by("factor", x, {**options, "exclude": exclude})


@public
def relevel(x: VectorLike, ref: str | int) -> pd.Categorical | pd.Series:
    """Move one level of a factor to the front, making it the baseline of treatment contrasts.

    Mirrors R's ``stats::relevel``.

    Parameters
    ----------
    x : Categorical, Series or array_like of text
        An unordered factor.
    ref : str or int
        The level, or its position counted from 1.

    Returns
    -------
    Categorical or Series

    Examples
    --------
    >>> from rstyle import factor, relevel
    >>> list(relevel(factor(["a", "b", "c"]), "c").categories)
    ['c', 'a', 'b']
    """
    return _made_by("relevel", x, {"ref": ref})


def _made_by(name: str, x: VectorLike, options: Mapping[str, object]) -> pd.Categorical | pd.Series:
    """Apply R's function of that name to x. As in a formula, what R would turn into NA with a warning is an error."""
    function = find_function(name)
    assert function is not None
    arguments = [Argument("", value_of(as_flat(read_rows(x, "x")))), *map(Argument, options, options.values())]
    token = IN_FORMULA.set(True)
    try:
        made = function.call(arguments)
    finally:
        IN_FORMULA.reset(token)
    assert isinstance(made, Vector)
    categorical = comparable(to_pandas(made.coded()))  # type: ignore[arg-type]
    return pd.Series(categorical, index=x.index, name=x.name) if isinstance(x, pd.Series) else categorical

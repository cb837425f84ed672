"""Factors outside a formula."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rstyle.design.evaluation.coercion import coded, vector
from rstyle.design.functions.categorical import make_factor, with_reference
from rstyle.design.inputs.arguments import read_rows
from rstyle.errors import InputError
from rstyle.runtime.arguments import flag, public
from rstyle.values.coded import Coded
from rstyle.values.columns import copied, to_pandas


@public
def factor(x: Any, levels: Any = None, labels: Any = None, exclude: Any = np.nan, ordered: bool | None = None) -> Any:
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
    levels, labels, exclude = (
        None if raw is None else read_rows(raw, name)
        for name, raw in (("levels", levels), ("labels", labels), ("exclude", exclude))
    )
    ordered = None if ordered is None else flag(ordered, "ordered")
    return _like(x, make_factor(coded(read_rows(x, "x")), _over_used_levels, levels, labels, exclude, ordered))


@public
def relevel(x: Any, ref: Any) -> Any:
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
    value = vector(read_rows(x, "x"))
    if not isinstance(value, Coded):
        raise InputError("relevel() needs a factor, not numbers; write relevel(factor(x), ...)")
    return _like(x, with_reference(value if value.is_factor else _over_used_levels(value), read_rows(ref, "ref")))


def _over_used_levels(value: Coded) -> Coded:
    return value.with_levels(value.used_levels())


def _like(x: Any, value: Coded) -> Any:
    categorical = to_pandas(copied(value))
    return pd.Series(categorical, index=x.index, name=x.name) if isinstance(x, pd.Series) else categorical

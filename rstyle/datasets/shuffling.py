"""R's ``sample``, for each kind of population that it takes."""

import numbers
from typing import TypeAlias, overload

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from rstyle.datasets.indexing import by_position
from rstyle.errors import ArgumentError
from rstyle.rng.sampling import LARGEST_POPULATION, sample_places
from rstyle.runtime.argument_types import NumbersLike, VectorLike
from rstyle.runtime.arguments import public, real_number
from rstyle.values import DataFrame, Position, Positions, Vector

Population: TypeAlias = range | np.ndarray | Vector | pd.Series | pd.Index | ExtensionArray
Draws: TypeAlias = np.ndarray | Vector | pd.Index | ExtensionArray


@overload
def sample(
    x: float, size: float | None = None, replace: bool = False, prob: NumbersLike | None = None
) -> Positions: ...
@overload
def sample(
    x: VectorLike, size: float | None = None, replace: bool = False, prob: NumbersLike | None = None
) -> Draws: ...
@public
def sample(
    x: float | VectorLike, size: float | None = None, replace: bool = False, prob: NumbersLike | None = None
) -> Draws:
    """Draw a random sample or permutation, the one that R draws.

    Mirrors R's ``base::sample``. ``sample(5)`` shuffles the numbers 1 to 5, but ``sample([5])`` can only give 5.

    Parameters
    ----------
    x : int or vector
        The values to draw from, or a number ``n`` for the positions 1 to ``n``; a fraction is dropped.
    size : int, optional
        How many to draw; a fraction is dropped. By default, as many as there are.
    replace : bool, default False
        Whether a value may be drawn again.
    prob : array_like, optional
        A weight for each value. They need not sum to 1.

    Returns
    -------
    ndarray or R vector
        The draws. A number gives positions from 1, for `rows` and ``subset=``; Python's brackets and ``.iloc`` refuse
        them. A Series gives an R vector, which pairs by position, so that a shuffled column stays shuffled when it is
        assigned. An Index, a Categorical or an R vector gives one of its own kind.

    Examples
    --------
    >>> from rstyle import sample, set_seed
    >>> set_seed(1)
    >>> sample(10, 4)
    [1] 9 4 7 1
    >>> sample(["heads", "tails"], 3, replace=True).tolist()
    ['tails', 'heads', 'heads']
    """
    if isinstance(x, Position) or (isinstance(x, np.ndarray) and x.ndim == 0):
        x = np.asarray(x).item()
    if isinstance(x, numbers.Real) and not isinstance(x, bool) and float(x) >= 1:
        return Positions(sample_places(int(real_number(x, "x", 1, LARGEST_POPULATION)), size, replace, prob) + 1)
    values = _population(x)
    drawn = sample_places(values.length if isinstance(values, Vector) else len(values), size, replace, prob)
    if isinstance(values, Vector):
        return values.pick(drawn)
    if isinstance(values, pd.Series):
        return by_position(values, drawn)
    if isinstance(values, range):
        return (drawn if values.step == 1 else drawn * values.step) + values.start
    return values.take(drawn)


def _population(x: object) -> Population:
    if isinstance(x, DataFrame) or hasattr(type(x), "columns"):
        raise ArgumentError("x is a data frame; draw its rows with rows(x, sample(len(x), size))")
    if isinstance(x, range | Vector | pd.Series | pd.Index | ExtensionArray):
        return x
    values = np.asarray(x)
    if values.ndim == 0 and values.dtype == object:
        raise ArgumentError(f"x must be a number or a vector, not a {type(x).__name__}")
    return values.ravel(order="F")

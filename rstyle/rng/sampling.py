"""R's ``sample``: its arguments, and the kinds of population that it takes."""

import numbers
from typing import Any

import numpy as np
import pandas as pd

from rstyle.errors import ArgumentError, InputError
from rstyle.rng.parameters import as_numbers
from rstyle.rng.stream import current_stream
from rstyle.rng.urns import draw_positions
from rstyle.runtime.arguments import flag, public, real_number

# R's limit, below which doubles hold every whole number.
_LARGEST_POPULATION = 4.5e15


@public
def sample(x: Any, size: float | None = None, replace: bool = False, prob: Any = None) -> Any:
    """Draw a random sample or permutation, the one that R draws.

    Mirrors R's ``base::sample``. Only a bare number stands for ``1:x``; a vector of one number is that number alone.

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
    ndarray
        The draws. A Series, Index or Categorical gives one of its own kind.

    Examples
    --------
    >>> from rstyle import sample, set_seed
    >>> set_seed(1)
    >>> sample(10, 4)
    array([9, 4, 7, 1])
    >>> sample(["heads", "tails"], 3, replace=True).tolist()
    ['tails', 'heads', 'heads']
    """
    values = _population(x)
    drawn = sample_places(len(values), size, replace, prob)
    if isinstance(values, range):
        return (drawn if values.step == 1 else drawn * values.step) + values.start
    return values.take(drawn)


def sample_places(population: int, size: float | None, replace: bool, prob: object) -> np.ndarray:
    """The places, counted from 0, that ``sample`` draws among so many."""
    if population > _LARGEST_POPULATION:
        raise InputError(f"cannot draw from more than {_LARGEST_POPULATION:g} values")
    count = population if size is None else int(real_number(size, "size", 0, _LARGEST_POPULATION))
    replace = flag(replace, "replace")
    if count > 0 and population == 0:
        raise InputError("x is empty, so there is nothing to draw")
    if count > population and not replace:
        raise InputError(f"cannot take a sample of {count} from a population of {population} unless replace=True")
    weights = None if prob is None else _probabilities(prob, population, 1 if replace else count)
    return draw_positions(current_stream(), population, count, replace, weights)


def _population(x: Any) -> Any:
    if isinstance(x, np.ndarray) and x.ndim == 0:
        x = x.item()
    if isinstance(x, numbers.Real) and not isinstance(x, bool) and float(x) >= 1:
        return range(1, int(real_number(x, "x", 1, _LARGEST_POPULATION)) + 1)
    if isinstance(x, range | pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return x
    if hasattr(x, "columns"):
        raise ArgumentError("x is a data frame; draw its rows with rows(x, sample(len(x), size))")
    values = np.asarray(x)
    if values.ndim == 0 and values.dtype == object:
        raise ArgumentError(f"x must be a number or a vector, not a {type(x).__name__}")
    return values.ravel(order="F")


def _probabilities(prob: Any, population: int, needed: int) -> np.ndarray:
    weights = as_numbers(prob, "prob")
    if len(weights) != population:
        raise InputError(f"prob has {len(weights)} values, but the population has {population}")
    usable = np.isfinite(weights) & (weights >= 0)
    if not usable.all():
        raise InputError(f"prob must be finite and not negative, but holds {weights[~usable][0]}")
    if (positive := np.count_nonzero(weights)) < max(needed, 1):
        raise InputError(f"too few positive probabilities: prob has {positive}, and {max(needed, 1)} must be drawn")
    # Scaling by a power of two is exact and averts overflow. Summing in order gives R's last bit.
    weights = np.ldexp(weights, -np.frexp(weights.max())[1])
    return np.asarray(weights / weights.cumsum()[-1])

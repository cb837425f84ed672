"""The positions that R's ``sample`` draws, and the checks of its arguments."""

import numpy as np

from rstyle.errors import InputError
from rstyle.rng.parameters import numeric_argument
from rstyle.rng.stream import current_stream
from rstyle.rng.urns import draw_positions
from rstyle.runtime.arguments import flag, real_number

# R's limit, below which doubles hold every whole number.
LARGEST_POPULATION = 4.5e15


def sample_places(population: int, size: float | None = None, replace: bool = False, prob: object = None) -> np.ndarray:
    """The positions, counted from 0, that ``sample`` draws from a population of that size."""
    if population > LARGEST_POPULATION:
        raise InputError(f"cannot draw from more than {LARGEST_POPULATION:g} values")
    count = population if size is None else int(real_number(size, "size", 0, LARGEST_POPULATION))
    replace = flag(replace, "replace")
    if count > 0 and population == 0:
        raise InputError("x is empty, so there is nothing to draw")
    if count > population and not replace:
        raise InputError(f"cannot take a sample of {count} from a population of {population} unless replace=True")
    weights = None if prob is None else _probabilities(prob, population, 1 if replace else count)
    return draw_positions(current_stream(), population, count, replace, weights)


def _probabilities(prob: object, population: int, needed: int) -> np.ndarray:
    weights = numeric_argument(prob, "prob")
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

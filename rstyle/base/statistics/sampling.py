"""Random samples, permutations and splits."""

from __future__ import annotations

import numpy as np

from rstyle.base.registry import Numbers, r_function
from rstyle.base.vectors.sets import matches, unique
from rstyle.errors import InputError
from rstyle.rng.sampling import sample_places
from rstyle.rng.stream import current_stream
from rstyle.values import DataFrame, Positions, Vector, extract, integer, logical, require_memory
from rstyle.values.making import as_positions


def _places(population: int, size: float | None, replace: bool, prob: np.ndarray | None) -> np.ndarray:
    count = population if size is None else size
    require_memory(16 * count, f"a sample of {count:.3g}")
    return sample_places(population, size, replace, prob)


@r_function("sample.int", reach="ranks", draws=True)
def _sample_int(n: float, size: float | None = None, replace: bool = False, prob: Numbers | None = None) -> Vector:
    if not 0 <= n < np.inf:
        raise InputError(f"n must be a count, not {n:g}")
    return Positions(_places(int(n), size, replace, prob) + 1)


@r_function("sample", reach="ranks", draws=True)
def _sample(x: Vector, size: float | None = None, replace: bool = False, prob: Numbers | None = None) -> Vector:
    """As in R, a single number from 1 up stands for ``1:x``, and a data frame's elements are its columns."""
    is_single_number = x.length == 1 and x.is_number and x.type != "logical" and x.timed is None
    if is_single_number and 1 <= (count := x.numbers().item()) < np.inf:
        return _sample_int(count, size, replace, prob)
    places = _places(x.length, size, replace, prob)
    if x.type == "integer" and x.length and x.data[-1] == x.length and (np.diff(x.data) == 1).all():
        # sample(1:n) is the other way to write sample(n).
        x = as_positions(x)
    return extract(x, [integer(places + 1)]) if isinstance(x, DataFrame) or x.dim is not None else x.pick(places)


@r_function("sample.split", reach="ranks", draws=True, mask=True)
def _sample_split(Y: Vector, SplitRatio: float = 2 / 3) -> Vector:
    """caTools' split into a training and a test set, with each label shared between them in the same ratio."""
    size, wanted = Y.length, abs(SplitRatio)
    if wanted >= size:
        raise InputError(f"SplitRatio must be a fraction, or a count below the {size} values of Y")
    share = wanted / size if wanted >= 1 else wanted
    chosen = np.zeros(size, bool)
    for members in _strata(Y):
        ranking = np.argsort(current_stream().uniforms(len(members)), kind="stable")
        chosen[members[ranking[: max(round(share * len(members)), 1)]]] = True
    # Rounding within each label may miss a count that was asked for, which is then made up at random.
    if wanted >= 1 and (excess := int(chosen.sum() - wanted)):
        candidates = np.flatnonzero(chosen if excess > 0 else ~chosen)
        chosen[candidates[sample_places(len(candidates), abs(excess), False, None)]] = excess < 0
    return logical(chosen)


def _strata(labels: Vector) -> list[np.ndarray]:
    """The places of each label but NA, in the order of their first use; or all together, if most labels differ."""
    if labels.type == "list" or 2 * (distinct := unique(labels.bare())).length > labels.length:
        return [np.arange(labels.length)]
    codes = matches(labels.bare(), distinct)
    groups = np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum()[:-1])
    return [group for group, is_missing in zip(groups, distinct.is_na(), strict=True) if not is_missing]

"""Drawing the resamples, and handing each to the statistic."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from rstyle.base.fits import r_result
from rstyle.errors import ArgumentError, InputError
from rstyle.results.values import as_array
from rstyle.rng.sampling import sample_places
from rstyle.values import Positions, Vector, double, integer, require_memory
from rstyle.values.numeric_input import numeric_vector


def drawn_rows(strata: list[np.ndarray], count: int, replace: bool) -> np.ndarray:
    """The rows, from 0, of each resample: (count, n). All are drawn first, in the order in which R draws them."""
    n = sum(map(len, strata))
    require_memory(2 * 8 * count * n, f"boot() with {count} resamples of {n} rows")
    rows = np.empty((count, n), np.int32)
    for members in strata:
        size = len(members)
        if size == 1:
            rows[:, members] = members
        elif replace:
            rows[:, members] = members[sample_places(size, count * size, True, None)].reshape(size, count).T
        else:
            rows[:, members] = [members[sample_places(size, None, False, None)] for _ in range(count)]
    return rows


def numbers_of(value: object, length: int | None = None) -> np.ndarray:
    """What the statistic gave, as floats."""
    is_plain = hasattr(value, "__array__") or isinstance(value, float)
    cells = as_array(value) if is_plain and not isinstance(value, Vector) else None
    if cells is not None and cells.dtype.kind in "fiub":
        numbers = cells.astype(float).ravel("F")
    else:
        numbers = numeric_vector(r_result(value), "the statistic's value", allow_infinite=True)
    if length is not None and len(numbers) != length:
        raise InputError(
            f"the statistic gave {length} values for the data but {len(numbers)} for a resample, as happens when a "
            "resample lacks a factor's level; make it give the same values each time"
        )
    return numbers


@dataclass(frozen=True)
class Statistic:
    """The user's function, with the data and whatever else it is given."""

    function: Callable[..., object]
    data: object
    stype: str
    strata: list[np.ndarray]  # the rows, from 0, of each
    options: Mapping[str, object]

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise ArgumentError(f"statistic must be a function, not a {type(self.function).__name__}")

    @property
    def n(self) -> int:
        return sum(map(len, self.strata))

    def of_rows(self, rows: np.ndarray) -> object:
        """Its value for a resample, which it is given as positions from 1, as frequencies or as weights."""
        if self.stype == "i":
            return self.function(self.data, Positions(rows.astype(np.int64) + 1), **self.options)
        frequencies = np.bincount(rows, minlength=self.n)
        if self.stype == "f":
            return self.function(self.data, integer(frequencies), **self.options)
        return self.of_weights(frequencies)

    def of_weights(self, weights: np.ndarray) -> object:
        """Its value for weights, which are first scaled to sum to 1 in each stratum."""
        shares = np.empty(self.n)
        for members in self.strata:
            shares[members] = weights[members] / weights[members].sum()
        return self.function(self.data, double(shares), **self.options)

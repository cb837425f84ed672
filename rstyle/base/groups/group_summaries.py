"""A function applied to each of many groups, as ``tapply``, ``apply`` and ``aggregate`` do it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rstyle.base.arguments import Argument
from rstyle.base.registry import RFunction
from rstyle.base.sums import precise_run_means, precise_run_sums
from rstyle.values import (
    DataFrame,
    Factor,
    List,
    RObject,
    Vector,
    as_bool,
    concatenate,
    double,
    integer,
    logical,
    take_rows,
)
from rstyle.values.operators import LARGEST_INTEGER


class Runs(NamedTuple):
    """Places from 0, arranged group after group."""

    order: np.ndarray
    sizes: np.ndarray

    @classmethod
    def of_codes(cls, codes: np.ndarray, count: int) -> Runs:
        """From each element's group among `count`, with -1 for none."""
        sizes = np.bincount(codes.astype(np.intp) + 1, minlength=count + 1)
        # numpy sorts 16-bit numbers in linear time.
        order = np.argsort(codes.astype(np.int16) if count < 2**15 else codes, kind="stable")
        return cls(order[sizes[0] :], sizes[1:])

    def members(self) -> list[np.ndarray]:
        ends = np.cumsum(self.sizes).tolist()
        return [self.order[end - size : end] for end, size in zip(ends, self.sizes.tolist(), strict=True)]


def kept(result: RObject) -> RObject:
    """A function's result, safe from what its later calls may assign into it."""
    return result.copy() if isinstance(result, Vector) else result


def plain_cells(x: Vector) -> Vector:
    """The cells without a class, as ``unlist`` leaves them: a factor's codes, and the numbers of dates."""
    if isinstance(x, Factor):
        return integer(x.data)
    return x.bare() if x.timed is None else double(np.asarray(x.data))


def summarise_runs(x: Vector, runs: Runs, function: RFunction, dots: Sequence[Argument], simplify: bool) -> Vector:
    """The function of each group: a list, or with `simplify` a vector if each result is a single value."""
    if simplify and (quick := quick_summary(x, runs, function, dots)) is not None:
        return quick
    whole = x if x.dim is None or isinstance(x, DataFrame) else x.with_names(x.names)
    results = [kept(function(take_rows(whole, places), dots=dots)) for places in runs.members()]
    singles = [result for result in results if isinstance(result, Vector) and result.length == 1]
    if not simplify or len(singles) < len(results):
        return List(results)
    return concatenate(singles) if singles else logical([])


def quick_summary(x: Vector, runs: Runs, function: RFunction, dots: Sequence[Argument]) -> Vector | None:
    """R's length, sum, mean, min or max of all the groups at once; None if each needs a call of its own."""
    name = None if function.entry is None else function.entry.name
    if name == "length" and not dots and x.type != "list":
        return integer(runs.sizes)
    if name not in ("sum", "mean", "min", "max") or not x.is_number or x.timed is not None:
        return None
    if [argument.name.replace(".", "_") for argument in dots] not in ([], ["na_rm"]) or not len(runs.sizes):
        return None
    numbers, sizes = x.numbers().take(runs.order), runs.sizes
    if sizes.min() == 0:
        return None
    if not np.isfinite(numbers).all():
        if not dots or not as_bool(dots[0].value):
            return _around_gaps(x, runs, function, dots, ~np.isfinite(numbers))
        if np.isinf(numbers).any():
            return None
        known = ~np.isnan(numbers)
        numbers, sizes = numbers[known], np.add.reduceat(known, np.cumsum(sizes) - sizes, dtype=np.intp)
        if sizes.min() == 0:
            return None
    values = _reduced(name, numbers, sizes)
    if not np.isfinite(values).all():
        return None
    if x.type == "double" or name == "mean":
        return double(values)
    return integer(values) if np.abs(values).max() <= LARGEST_INTEGER else None


def _around_gaps(
    x: Vector, runs: Runs, function: RFunction, dots: Sequence[Argument], gaps: np.ndarray
) -> Vector | None:
    """The groups that hold NA, NaN or an infinity get a call each, and the others go the quick way."""
    is_odd = np.logical_or.reduceat(gaps, np.cumsum(runs.sizes) - runs.sizes)
    in_odd = is_odd.repeat(runs.sizes)
    plain = quick_summary(x, Runs(runs.order[~in_odd], runs.sizes[~is_odd]), function, dots)
    if plain is None:
        return None
    odd = summarise_runs(x, Runs(runs.order[in_odd], runs.sizes[is_odd]), function, dots, simplify=False)
    return concatenate([plain, *odd.data]).pick(np.argsort(np.argsort(is_odd, kind="stable")))


def _reduced(name: str, numbers: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    starts = np.cumsum(sizes) - sizes
    if name in ("min", "max"):
        return (np.minimum if name == "min" else np.maximum).reduceat(numbers, starts)
    return precise_run_means(numbers, sizes) if name == "mean" else precise_run_sums(numbers, sizes)

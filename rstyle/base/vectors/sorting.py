"""Finding positions, and putting values in order."""

from __future__ import annotations

import numpy as np
import pandas as pd

from rstyle.base.arguments import Dots
from rstyle.base.cellwise import atomic, unframed
from rstyle.base.registry import Numbers, r_function
from rstyle.errors import InputError
from rstyle.runtime.arguments import match_option
from rstyle.values import (
    ALL,
    NA_REAL,
    Array,
    DataFrame,
    Factor,
    Positions,
    Vector,
    as_numbers,
    concatenate,
    describe,
    double,
    extract,
    integer,
    logical,
    matrix_of,
)
from rstyle.values.strictness import IN_FORMULA

_TRUE, _NA = np.array([1.0]), np.array([NA_REAL])


def _positions(places: np.ndarray, x: Vector) -> Positions:
    return Positions(places + 1, None if x.names is None else x.names.take(places))


@r_function("which", reach="neighbours")
def _which(x: Vector, arr_ind: bool = False, useNames: bool = True) -> Vector:
    if x.type != "logical" and not IN_FORMULA.get():
        raise InputError(f"the argument to which() must be logical, but it is {describe(x)}")
    places = np.flatnonzero(x.data if x.type == "logical" and x.data.dtype == bool else np.abs(as_numbers(x)) > 0)
    if not (arr_ind and isinstance(x, Array)):
        return _positions(places, x) if useNames else Positions(places + 1)
    grid = np.array(np.unravel_index(places, x.dim, order="F")).T
    if not useNames:
        return matrix_of(grid + 1)
    columns = ["row", "col"] if len(x.dim) == 2 else [f"dim{axis + 1}" for axis in range(len(x.dim))]
    if x.titles is not None and any(x.titles):
        columns = list(x.titles)
    rows = x.labels(0)
    return matrix_of(grid + 1, None if rows is None else rows.take(grid[:, 0]), columns)


def first_extreme(numbers: np.ndarray, extreme: np.ufunc) -> np.ndarray:
    """The place from 0 of the first smallest (``np.fmin``) or largest number; no place if all are missing."""
    if not len(numbers):
        return np.empty(0, np.intp)
    return np.flatnonzero(numbers == extreme.reduce(numbers))[:1]


def _enter_extreme(name: str, extreme: np.ufunc) -> None:
    @r_function(name, reach="summary")
    def place_of(x: Vector) -> Vector:
        is_list = x.type == "list" and all(isinstance(item, Vector) and item.length == 1 for item in x.data)
        numbers = as_numbers(concatenate(list(x.data)) if is_list else atomic(x))
        return _positions(first_extreme(numbers, extreme), x)


_enter_extreme("which.min", np.fmin)
_enter_extreme("which.max", np.fmax)


def sort_keys(x: Vector) -> np.ndarray:
    """Numbers in the order of the elements, with NaN for NA. Text is in R's collation."""
    if atomic(x).type != "character":
        return x.numbers()
    labelled = x.coded()
    return Factor(labelled.with_levels(labelled.used_levels())).numbers()


def _ordering(keys: list[np.ndarray], na_last: np.ndarray) -> np.ndarray:
    """The places from 0 in increasing order of the keys, with ties left as they were."""
    if na_last[0] == 0:
        keys = [part for key in keys for part in (~np.isnan(key), key)]
    places = np.argsort(keys[0], kind="stable") if len(keys) == 1 else np.lexsort(keys[::-1])
    if np.isnan(na_last[0]) and (gaps := np.logical_or.reduce(np.isnan(keys))).any():
        return places[~gaps[places]]
    return places


@r_function("order", reach="ranks")
def _order(dots: Dots, *, na_last: Numbers = _TRUE, decreasing: Numbers | None = None) -> Vector:
    if any(argument.name == "method" for argument in dots):
        raise InputError("order() has no argument 'method'")
    keys = [sort_keys(unframed(value)) for value in dots.vectors()] or [np.empty(0)]
    if len({len(key) for key in keys}) > 1:
        raise InputError("the arguments of order() differ in length")
    if decreasing is not None:
        keys = [-key if down else key for key, down in zip(keys, np.resize(decreasing, len(keys)), strict=True)]
    return Positions(_ordering(keys, na_last) + 1)


@r_function("sort", reach="ranks")
def _sort(x: Vector, decreasing: bool = False, na_last: Numbers = _NA) -> Vector:
    keys = sort_keys(x)
    is_plain = x.type == "double" and x.names is None and x.timed is None and not x.attributes
    if is_plain and np.isnan(na_last[0]):
        ordered = np.sort(keys[~np.isnan(keys)])
        return double(ordered[::-1] if decreasing else ordered)
    return _rearranged(x, _ordering([-keys if decreasing else keys], na_last))


def _rearranged(x: Vector, places: np.ndarray) -> Vector:
    """R's ``x[places + 1]``, which keeps a one-way table a table."""
    return x.pick(places) if x.dim is None and not x.attributes else extract(x, [integer(places + 1)])


@r_function("rev", reach="neighbours")
def _rev(x: Vector) -> Vector:
    places = np.arange((atomic(x) if IN_FORMULA.get() else x).length)[::-1]
    return extract(x, [ALL, integer(places + 1)], False) if isinstance(x, DataFrame) else _rearranged(x, places)


@r_function("rank", reach="ranks")
def _rank(x: Vector, na_last: Vector | None = None, ties_method: str = "average") -> Vector:
    """In a formula missing values stay missing, where R would rank them last."""
    method = match_option(ties_method, ("average", "first", "last", "min", "max"), "ties.method")
    keys = sort_keys(x)
    if method == "last":
        ranks = pd.Series(keys[::-1]).rank(method="first").to_numpy(copy=True)[::-1]
    else:
        ranks = pd.Series(keys).rank(method=method).to_numpy(copy=True)  # type: ignore[arg-type]
    gaps = np.isnan(keys)
    placing = ("keep" if IN_FORMULA.get() else "TRUE") if na_last is None else na_last.strings()[0]
    if placing == "TRUE":
        ranks[gaps] = np.arange(len(keys) - gaps.sum(), len(keys)) + 1
    elif placing == "FALSE":
        ranks += gaps.sum()
        ranks[gaps] = np.arange(gaps.sum()) + 1
    elif placing in ("keep", None):
        ranks[gaps] = NA_REAL
    else:
        raise InputError('na.last must be TRUE, FALSE, NA or "keep"')
    result = (double if method == "average" else integer)(ranks, x.names)
    return result.pick(np.flatnonzero(~gaps)) if placing is None else result


@r_function("is.unsorted", reach="summary")
def _is_unsorted(x: Vector, *, strictly: bool = False) -> Vector:
    keys = sort_keys(x)
    falls = keys[1:] <= keys[:-1] if strictly else keys[1:] < keys[:-1]
    return logical([falls.any()], np.array([len(keys) > 1 and np.isnan(keys).any()]))

"""Matching values, finding repeats, and sets."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np
import pandas as pd

from rstyle.base.cellwise import atomic
from rstyle.base.registry import Numbers, r_function
from rstyle.errors import InputError
from rstyle.values import (
    NA_REAL,
    DataFrame,
    Factor,
    Matrix,
    Positions,
    RObject,
    Vector,
    as_text,
    concatenate,
    integer,
    is_na_real,
    level_positions,
    logical,
    require_memory,
    take_rows,
)
from rstyle.values.making import as_positions
from rstyle.values.operators import is_labelled, numbers_beside, text_as_dates
from rstyle.values.strictness import IN_FORMULA


def matches(x: Vector, table: Vector) -> np.ndarray:
    """R's ``match``, from 0 and with -1 for no match. NA matches NA."""
    x, table = _as_atoms(x), _as_atoms(table)
    x, table = text_as_dates(x, table), text_as_dates(table, x)
    if not (x.length and table.length):
        return np.full(x.length, -1)
    if is_labelled(x) or is_labelled(table):
        wanted, known = x.coded(), table.coded()
        # The first place of each of the table's labels, and last of all that of NA.
        first = np.full(len(known.levels) + 1, -1)
        first[known.codes[::-1]] = np.arange(table.length)[::-1]
        labels = level_positions(wanted.levels, known.levels)
        return wanted.spread(np.where(labels < 0, -1, first[labels]), first[-1])
    sought, listed = _comparable(numbers_beside(x, table)), _comparable(numbers_beside(table, x))
    distinct, first = np.unique(listed, return_index=True)
    places = pd.Index(distinct).get_indexer(pd.Index(sought)) if len(sought) > 500 else _searched(distinct, sought)
    return np.append(first, -1).take(places)


def _searched(distinct: np.ndarray, sought: np.ndarray) -> np.ndarray:
    places = np.searchsorted(distinct, sought).clip(max=len(distinct) - 1)
    return np.where(distinct[places] == sought, places, -1)


def _comparable(numbers: np.ndarray) -> np.ndarray:
    """Integers that are equal where the numbers are, with one for NA and another for NaN."""
    plain = numbers + 0.0
    if (gaps := np.isnan(plain)).any():
        plain[gaps] = NA_REAL if IN_FORMULA.get() else np.where(is_na_real(plain[gaps]), NA_REAL, np.nan)
    return plain.view(np.int64)


def _as_atoms(x: Vector) -> Vector:
    """A list is matched by its items, if each is one value."""
    if x.type == "list" and all(isinstance(item, Vector) and item.length == 1 for item in x.data):
        return concatenate([as_text(item) if isinstance(item, Factor) else item for item in x.data])
    return atomic(x)


@r_function("match", reach="row")
def _match(x: Vector, table: Vector, nomatch: Numbers | None = None) -> Vector:
    places = matches(x, table) + 1
    if places.all():
        return Positions(places)
    return integer(np.where(places, places, NA_REAL if nomatch is None else nomatch[:1]))


@r_function("%in%", "is_in", reach="row", mask=True)
def is_in(x: Vector, table: Vector) -> Vector:
    """R's ``x %in% table``."""
    return logical(matches(x, table) >= 0)


@r_function("is.element", reach="row", mask=True)
def _is_element(el: Vector, table: Vector) -> Vector:
    return is_in(el, table)


def _contents(item: RObject) -> Hashable:
    if not isinstance(item, Vector):
        return id(item)
    cells = map(_contents, item.data) if item.type == "list" else _cells_to_compare(item).tolist()
    return item.type, item.dim, None if item.names is None else tuple(item.names), tuple(cells)


def _cells_to_compare(x: Vector) -> np.ndarray:
    return x.strings() if is_labelled(x) else _comparable(x.numbers())


def _row_keys(x: Vector) -> np.ndarray:
    """Integers that are equal where the elements are, or the rows of a matrix or a data frame."""
    if isinstance(x, DataFrame):
        columns = x.column_values()
    elif isinstance(x, Matrix):
        columns = [x.pick(np.arange(x.nrow) + column * x.nrow) for column in range(x.ncol)]
    elif x.type == "list":
        seen: dict[Hashable, int] = {}
        return np.array([seen.setdefault(_contents(item), len(seen)) for item in x.data], np.int64)
    else:
        return x.coded().codes if is_labelled(x) else _comparable(x.numbers())
    keys = np.zeros(len(x), np.int64)
    for column in columns:
        codes, distinct = pd.factorize(_row_keys(column))
        keys = pd.factorize(keys * len(distinct) + codes)[0]
    return keys


def _repeats(x: Vector, from_last: bool = False) -> np.ndarray:
    return np.asarray(pd.Index(_row_keys(x)).duplicated("last" if from_last else "first"))


@r_function("duplicated", reach="neighbours", mask=True)
def _duplicated(x: Vector, *, fromLast: bool = False) -> Vector:
    return logical(_repeats(x, fromLast), names=x.labels(0) if isinstance(x, Matrix) else None)


@r_function("anyDuplicated", reach="summary")
def _any_duplicated(x: Vector) -> Vector:
    repeats = _repeats(x)
    return integer([int(repeats.argmax()) + 1 if repeats.any() else 0])


@r_function("unique", reach="summary")
def unique(x: Vector, *, fromLast: bool = False) -> Vector:
    places = np.flatnonzero(~_repeats(x, fromLast))
    return take_rows(x, places) if isinstance(x, Matrix | DataFrame) else x.with_names(None).pick(places)


def _as_sets(x: Vector, y: Vector) -> tuple[Vector, Vector]:
    """Both without names. A factor gives its labels, unless the other is a factor too."""
    if isinstance(x, Factor) and isinstance(y, Factor):
        return x.bare(), y.bare()
    first, second = (as_text(side) if isinstance(side, Factor) else side.with_names(None) for side in (x, y))
    return first, second


@r_function("setdiff", reach="summary")
def _setdiff(x: Vector, y: Vector) -> Vector:
    x, y = _as_sets(x, y)
    rest = unique(x.pick(np.flatnonzero(matches(x, y) < 0)))
    return as_positions(rest) if y.counts_from_one else rest


@r_function("intersect", reach="summary")
def _intersect(x: Vector, y: Vector) -> Vector | None:
    if "NULL" in (x.type, y.type):
        return None
    x, y = _as_sets(x, y)
    shared = unique(x.pick(np.flatnonzero(matches(x, y) >= 0)))
    return shared if x.counts_from_one else concatenate([shared, y.pick(np.arange(0))])


@r_function("union", reach="summary")
def _union(x: Vector, y: Vector) -> Vector:
    both = unique(concatenate(_as_sets(x, y)))
    return Positions(both.data) if x.counts_from_one and y.counts_from_one else both


@r_function("setequal", reach="summary")
def _setequal(x: Vector, y: Vector) -> bool:
    return bool((matches(x, y) >= 0).all() and (matches(y, x) >= 0).all())


@r_function("tabulate", reach="summary")
def _tabulate(bin: Vector, nbins: int | None = None) -> Vector:
    if not (bin.is_number or isinstance(bin, Factor)):
        raise InputError("tabulate() needs numbers or a factor")
    numbers = bin.numbers()
    bins = numbers[(numbers >= 1) & (numbers < 2**31)].astype(np.intp)
    count = int(bins.max(initial=1)) if nbins is None else nbins
    if count < 0:
        raise InputError(f"nbins cannot be {count}")
    require_memory(8 * count, f"a table of {count:,} counts")
    return integer(np.bincount(bins[bins <= count] - 1, minlength=count))

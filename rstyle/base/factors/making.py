"""Making and recoding factors. A formula learns their levels, so one new row is coded as it was among many."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rstyle.base.arguments import Learn
from rstyle.base.cellwise import atomic
from rstyle.base.learnt import SPELT_NA_NOTE
from rstyle.base.registry import r_function
from rstyle.errors import InputError, listing, suggestion
from rstyle.values import (
    LABEL_BYTES,
    Coded,
    DataFrame,
    Factor,
    RObject,
    Vector,
    as_int,
    as_str,
    as_text,
    as_vector,
    character,
    integer,
    is_na_real,
    level_positions,
    logical,
    missing_values,
    refuse_in_formula,
    relabelled,
    require_memory,
)
from rstyle.values.coded import MISSING_LEVEL
from rstyle.values.deparsing import item_texts
from rstyle.values.operators import is_labelled
from rstyle.values.strictness import IN_FORMULA

LEVEL_FINDERS = frozenset(
    {"factor", "ordered", "as.factor", "as.ordered", "droplevels", "addNA", "relevel", "C", "interaction"}
)
"""These learn nothing but which values occur."""
ONLY_NA = missing_values("logical")
"""What ``factor`` excludes by default."""
_NA = MISSING_LEVEL
_NA_CLASH = "a level is spelt 'NA', and missing values would be merged with it; rename that level"


def learnt_levels(learn: Learn, x: Coded, find: Callable[[], tuple[str, ...]]) -> Coded:
    """x over the levels that `find` gave in training; new data may have no others."""
    levels = learn(find)
    if unseen := x.outside(levels):
        raise InputError(f"the factor has new level {listing(unseen)}; it was fitted on {listing(levels)}")
    return x.with_levels(levels)


def labelled(x: Vector) -> Coded:
    """The values that are to become levels. As in R, NaN is one of them; in a formula it is missing, like NA."""
    if IN_FORMULA.get():
        return atomic(x).coded()
    if x.type == "list" and not isinstance(x, DataFrame) and len((texts := item_texts(x).coded()).levels) < 2:
        # R cannot sort a list's items, so it takes one only if they are all alike.
        return texts
    coded = atomic(x).coded()
    has_gaps = x.type == "double" and x.timed is None and coded.codes.min(initial=0) < 0
    if has_gaps and (is_nan := x.is_na() & ~is_na_real(x.data)).any():
        return Coded(np.where(is_nan, len(coded.levels), coded.codes), (*coded.levels, "NaN"), coded.kind)
    return coded


def all_levels(x: Coded) -> tuple[str, ...]:
    """The levels that ``as.factor`` gives: a factor keeps those that it does not use."""
    return x.levels if x.is_factor else x.used_levels()


def make_factor(
    x: Coded,
    find: Callable[[Coded], Coded],
    levels: Vector | None,
    labels: Vector | None,
    exclude: Vector,
    ordered: bool | None,
) -> Coded:
    """R's ``factor``. Without `levels`, `find` puts x over the levels that it uses."""
    excluded = as_text(exclude).data.tolist() if exclude.length else []
    ordered = x.kind == "ordered" if ordered is None else ordered
    if x.kind == "logical" and levels is not None and _is_numeric(levels):
        x = replace(x, levels=("0", "1"), kind="factor")
    elif x.kind == "logical" and _is_numeric(exclude):
        excluded = logical(exclude.numbers() != 0, exclude.is_na()).strings().tolist()
    if None not in excluded:
        x = _with_na_level(x)
    if barred := [level for level in excluded if level is not None]:
        kept = level_positions(x.levels, barred) < 0
        x = replace(x, codes=np.where(x.spread(kept, False), x.codes, -1))
    if levels is None:
        x = find(x)
    else:
        wanted = [_NA if level is None else level for level in atomic(levels).strings() if level not in excluded]
        if len(set(wanted)) < len(wanted):
            raise InputError(f"the factor's levels must differ, but they are {listing(wanted)}")
        x = x.with_levels(tuple(wanted))
    if labels is not None:
        x = relabelled(x.codes, level_labels(labels, len(x.levels)))
    return Coded(x.codes, x.levels, "ordered" if ordered else "factor")


def _is_numeric(x: Vector) -> bool:
    return x.is_number and x.type != "logical"


def level_labels(labels: Vector, count: int) -> list[str]:
    """A label for each level. A single one is a prefix to their numbers."""
    given = [_NA if label is None else label for label in atomic(labels).strings()]
    if len(given) == count:
        return given
    if len(given) != 1:
        raise InputError(f"there are {len(given)} labels for {count} levels")
    return [f"{given[0]}{number}" for number in range(1, count + 1)]


def _spells_na(x: Coded) -> bool:
    return _NA in x.levels and bool(x.used()[x.levels.index(_NA)])


def _with_na_level(x: Coded) -> Coded:
    """Missing values as a last level."""
    x = x.with_levels(x.used_levels()) if x.kind == "text" else x
    if _spells_na(x) and (x.codes < 0).any():
        raise InputError(_NA_CLASH)
    levels = tuple(dict.fromkeys((*x.levels, _NA)))
    return Coded(np.where(x.codes < 0, levels.index(_NA), x.codes.astype(np.intp)), levels, "factor")


def _refuse_other_na(learn: Learn, x: Coded) -> None:
    """The level "NA" stands for missing values or for that text, and in new data for what it did in training."""
    is_spelt = _spells_na(x)
    if (x.codes < 0).any() if learn.note(SPELT_NA_NOTE, is_spelt) else is_spelt:
        raise InputError(_NA_CLASH)


@r_function("factor", reach="row", any_type=True)
def factor(
    learn: Learn,
    x: Vector | None = None,
    levels: Vector | None = None,
    labels: Vector | None = None,
    exclude: Vector = ONLY_NA,
    ordered: bool | None = None,
) -> Factor:
    if x is None:
        refuse_in_formula("factor() needs its argument 'x', which cannot be NULL")
        x = character([])
    coded = labelled(x)
    if not exclude.is_na().any():
        _refuse_other_na(learn, coded)
    elif coded.has_missing_level and not IN_FORMULA.get():
        coded = coded.with_levels(tuple(level for level in coded.levels if level != _NA))
    made = make_factor(
        coded, lambda value: learnt_levels(learn, value, value.used_levels), levels, labels, exclude, ordered
    )
    return Factor(made, x.names)


@r_function("ordered", reach="row", any_type=True)
def _ordered(
    learn: Learn, x: Vector, levels: Vector | None = None, labels: Vector | None = None, exclude: Vector = ONLY_NA
) -> Factor:
    return factor(learn, x, levels, labels, exclude, ordered=True)


@r_function("as.factor", reach="row", any_type=True)
def as_factor(learn: Learn, x: Vector) -> Factor:
    value = labelled(x)
    return Factor(learnt_levels(learn, value, lambda: all_levels(value)), x.names)


@r_function("as.ordered", reach="row", any_type=True)
def _as_ordered(learn: Learn, x: Vector) -> Factor:
    return Factor(replace(as_factor(learn, x).coded(), kind="ordered"), x.names)


@r_function("droplevels", reach="row")
def _droplevels(learn: Learn, x: Vector, exclude: Vector = ONLY_NA) -> Vector:
    if isinstance(x, Factor) and exclude is ONLY_NA and x.coded().has_missing_level:
        return Factor(learnt_levels(learn, x.coded(), x.coded().used_levels), x.names)
    if not isinstance(x, DataFrame):
        return factor(learn, x, exclude=exclude)
    refuse_in_formula("a vector is needed here, not a data frame")
    columns = (_droplevels(learn, part, exclude) if isinstance(part, Factor) else part for part in x.column_values())
    return DataFrame(columns, x.names, x.row_names)


@r_function("addNA", reach="row", any_type=True)
def _add_na(learn: Learn, x: Vector, ifany: bool = False) -> Factor:
    given = labelled(x)
    value = _with_na_level(given)
    _refuse_other_na(learn, given)
    needed = not ifany or _spells_na(value)
    return Factor(learnt_levels(learn, value, lambda: value.levels if needed else value.levels[:-1]), x.names)


@r_function("relevel", reach="row")
def _relevel(learn: Learn, x: Vector, ref: Vector) -> Factor:
    if _is_numeric(x):
        raise InputError("relevel() needs a factor, not numbers; write relevel(factor(x), ...)")
    return Factor(with_reference(as_factor(learn, x).coded(), ref), x.names)


def with_reference(x: Coded, ref: Vector) -> Coded:
    """R's ``relevel``: `ref` is a level, or as a number its position."""
    if x.kind == "ordered":
        raise InputError("relevel() is only for unordered factors")
    if is_labelled(ref) or ref.type == "logical":
        first = as_str(ref)
        if first not in x.levels:
            raise InputError(f"{first!r} must be an existing level: {listing(x.levels)}{suggestion(first, x.levels)}")
    elif 1 <= (place := as_int(ref)) <= len(x.levels):
        first = x.levels[place - 1]
    else:
        raise InputError(f"ref = {place} must be a position from 1 to {len(x.levels)}; to name a level, quote it")
    return x.with_levels(tuple(dict.fromkeys((first, *x.levels))))


@r_function("levels", reach="summary")
def _levels(x: Vector) -> RObject:
    if isinstance(x, Factor):
        return character(x.coded().level_names())
    refuse_in_formula("only a factor has levels; use factor(x)")
    return x.attributes.get("levels")


@r_function("nlevels", reach="summary")
def _level_count(x: Vector) -> Vector:
    return integer([as_vector(_levels(x)).length])


@r_function("levels<-")
def _set_levels(x: Vector, value: Vector) -> Vector:
    """Equal labels merge their levels, and NA drops one. A list gives the old levels under each new name."""
    if not isinstance(x, Factor):
        return x.with_attributes({"levels": value if value.length else None})
    if value.type == "list":
        if value.names is None:
            raise InputError("a list of levels needs names")
        labels = value.names.tolist()
        pairs = zip(labels, value.data, strict=True)
        new_names = {old: label for label, group in pairs for old in as_vector(group).strings()}
        renamed = [new_names.get(level) for level in x.levels]
    else:
        labels = value.strings().tolist()
        if len(labels) < len(x.levels):
            raise InputError(f"number of levels differs: there are {len(labels)} labels for {len(x.levels)} levels")
        renamed = labels[: len(x.levels)]
    levels = tuple(label for label in dict.fromkeys(labels) if label is not None)
    places = {level: place for place, level in enumerate(levels)}
    codes = x.coded().spread(np.array([places.get(label, -1) for label in renamed], np.intp), -1)
    return Factor(replace(x.coded(), codes=codes, levels=levels), x.names)


@r_function("gl", reach="row")
def _gl(n: int, k: int, length: int | None = None, labels: Vector | None = None, ordered: bool = False) -> Factor:
    length = n * k if length is None else length
    if min(n, k, length) < 1:
        raise InputError("gl() needs positive counts")
    require_memory(24 * length + LABEL_BYTES * n, f"a factor of {length:,} values")
    names = level_labels(integer(np.arange(1, n + 1)) if labels is None else labels, n)
    return Factor(replace(relabelled(np.arange(length) // k % n, names), kind="ordered" if ordered else "factor"))

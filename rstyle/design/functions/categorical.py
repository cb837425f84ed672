"""Making and recoding factors. Their levels are learnt in training, so one new row is coded as it was among many."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from rstyle.design.contrasts import CONTRASTS, ContrastChoice, contrast_name, named_contrast
from rstyle.design.evaluation.coercion import as_matrix, coded, common_length, strings, vector, whole, word
from rstyle.design.functions.registry import FUNCTIONS, Numbers, Site, r_function
from rstyle.errors import InputError, listing, suggestion
from rstyle.values.coded import Coded, level_positions, relabelled
from rstyle.values.columns import Matrix, Value, logical
from rstyle.values.memory import LABEL_BYTES, require_memory

LEVEL_FINDERS = frozenset(
    {"factor", "ordered", "as.factor", "as.ordered", "droplevels", "addNA", "relevel", "C", "interaction"}
)
"""These learn nothing but which values occur."""
_NOT_OF_ONE_VECTOR = ("levels", "nlevels", "weighted.mean", "cov", "cor", "setdiff", "intersect")
_NA = "NA"
_ONLY_NA: Any = object()


def learnt_levels(site: Site, x: Coded, find: Callable[[], tuple[str, ...]]) -> Coded:
    """x over the levels that `find` gave in training; new data may have no others."""
    levels = site.learn(find)
    if unseen := x.outside(levels):
        raise InputError(f"the factor has new level {listing(unseen)}; it was fitted on {listing(levels)}")
    return x.with_levels(levels)


def make_factor(
    x: Coded, find: Callable[[Coded], Coded], levels: Any, labels: Any, exclude: Any, ordered: bool | None
) -> Coded:
    """R's ``factor``. Without `levels`, `find` puts x over the levels that it uses."""
    excluded = [None] if exclude is _ONLY_NA else [] if exclude is None else strings(exclude)
    ordered = x.kind == "ordered" if ordered is None else ordered
    if x.kind == "logical" and isinstance(levels, np.ndarray):
        x = replace(x, levels=("0", "1"), kind="factor")
    elif x.kind == "logical" and isinstance(exclude, np.ndarray):
        excluded = strings(logical(exclude != 0, np.isnan(exclude)))
    if None not in excluded:
        x = _with_na_level(x)
    if barred := [level for level in excluded if level is not None]:
        kept = level_positions(x.levels, barred) < 0
        x = replace(x, codes=np.where(x.spread(kept, False), x.codes, -1))
    if levels is None:
        x = find(x)
    else:
        wanted = [_NA if level is None else level for level in strings(levels) if level not in excluded]
        if len(set(wanted)) < len(wanted):
            raise InputError(f"the factor's levels must differ, but they are {listing(wanted)}")
        x = x.with_levels(tuple(wanted))
    if labels is not None:
        x = relabelled(x.codes, level_labels(labels, len(x.levels)))
    return Coded(x.codes, x.levels, "ordered" if ordered else "factor")


def level_labels(labels: Any, count: int) -> list[str]:
    given = [_NA if label is None else label for label in strings(labels)]
    if len(given) == count:
        return given
    if len(given) != 1:
        raise InputError(f"there are {len(given)} labels for {count} levels")
    return [f"{given[0]}{number}" for number in range(1, count + 1)]


def _with_na_level(x: Coded) -> Coded:
    """Missing values as a last level."""
    x = x.with_levels(x.used_levels()) if x.kind == "text" else x
    if _NA in x.levels and x.used()[x.levels.index(_NA)] and (x.codes < 0).any():
        raise InputError("a level is spelt 'NA', and missing values would be merged with it; rename that level")
    levels = tuple(dict.fromkeys((*x.levels, _NA)))
    return Coded(np.where(x.codes < 0, levels.index(_NA), x.codes.astype(np.intp)), levels, "factor")


def _refuse_other_na(site: Site, x: Coded) -> None:
    """The level "NA" stands for missing values or for that text, and in new data for what it did in training."""
    is_spelt = _NA in x.levels and x.used()[x.levels.index(_NA)]
    was_spelt = site.noted("whether NA is spelt", bool(is_spelt))
    if (x.codes < 0).any() if was_spelt else is_spelt:
        raise InputError("a level is spelt 'NA', and missing values would be merged with it; rename that level")


@r_function("factor", any_type=True)
def _factor(
    site: Site, x: Any, levels: Any = None, labels: Any = None, exclude: Any = _ONLY_NA, ordered: bool | None = None
) -> Coded:
    if exclude is not _ONLY_NA and (exclude is None or None not in strings(exclude)):
        _refuse_other_na(site, coded(x))
    return make_factor(
        coded(x), lambda value: learnt_levels(site, value, value.used_levels), levels, labels, exclude, ordered
    )


@r_function("ordered", any_type=True)
def _ordered(site: Site, x: Any, levels: Any = None, labels: Any = None, exclude: Any = _ONLY_NA) -> Coded:
    return _factor(site, x, levels, labels, exclude, ordered=True)


def _all_levels(x: Coded) -> tuple[str, ...]:
    return x.levels if x.is_factor else x.used_levels()


@r_function("as.factor", any_type=True)
def _as_factor(site: Site, x: Any) -> Coded:
    value = coded(x)
    return learnt_levels(site, value, lambda: _all_levels(value))


@r_function("as.ordered", any_type=True)
def _as_ordered(site: Site, x: Any) -> Coded:
    return replace(_as_factor(site, x), kind="ordered")


@r_function("droplevels")
def _droplevels(site: Site, x: Any) -> Coded:
    return _factor(site, x)


@r_function("addNA", any_type=True)
def _add_na(site: Site, x: Any, ifany: bool = False) -> Coded:
    value = _with_na_level(coded(x))
    _refuse_other_na(site, coded(x))
    needed = not ifany or value.used()[value.levels.index(_NA)]
    return learnt_levels(site, value, lambda: value.levels if needed else value.levels[:-1])


@r_function("relevel")
def _relevel(site: Site, x: Any, ref: Any) -> Coded:
    if isinstance(x, np.ndarray):
        raise InputError("relevel() needs a factor, not numbers; write relevel(factor(x), ...)")
    return with_reference(_as_factor(site, x), ref)


def with_reference(x: Coded, ref: Any) -> Coded:
    """R's ``relevel``: `ref` is a level, or as a number its position."""
    if x.kind == "ordered":
        raise InputError("relevel() is only for unordered factors")
    if isinstance(ref, Coded):
        first = word(ref)
        if first not in x.levels:
            raise InputError(f"{first!r} must be an existing level: {listing(x.levels)}{suggestion(first, x.levels)}")
    elif 1 <= (place := whole(ref)) <= len(x.levels):
        first = x.levels[place - 1]
    else:
        raise InputError(f"ref = {place} must be a position from 1 to {len(x.levels)}; to name a level, quote it")
    return x.with_levels(tuple(dict.fromkeys((first, *x.levels))))


def _by_group(site: Site, values: np.ndarray, groups: Coded, name: str) -> np.ndarray:
    """One number for each level, from the aggregate of that name."""
    function = FUNCTIONS.get(name)
    if function is None or function.reach != "summary" or name in _NOT_OF_ONE_VECTOR:
        raise InputError(f"FUN must be a summary such as mean, median, sd or length, not {name!r}")
    if len(values) != len(groups):
        raise InputError(f"{site.node.value}() has {len(values)} values for groups of {len(groups)} in all")
    order = np.argsort(groups.codes, kind="stable")
    parts = np.split(values[order], np.searchsorted(groups.codes[order], np.arange(len(groups.levels))))[1:]
    results = [function.run(part) for part in parts]
    if any(not isinstance(result, np.ndarray) or len(result) != 1 for result in results):
        raise InputError(f"FUN must give one number for each group, which {name}() does not")
    return np.array([result[0] for result in results], dtype=np.float64)


@r_function("reorder", words=("FUN",))
def _reorder(site: Site, x: Any, X: Numbers, FUN: str = "mean", *, decreasing: bool = False) -> Coded:
    def ranked() -> tuple[str, ...]:
        scores = _by_group(site, X, value, FUN)
        return tuple(value.levels[i] for i in np.argsort(-scores if decreasing else scores, kind="stable"))

    value = coded(x).with_levels(_all_levels(coded(x)))
    return learnt_levels(site, value, ranked)


@r_function("ave", words=("FUN",))
def _ave(site: Site, x: Numbers, *by: Any, FUN: str = "mean") -> Value:
    """New rows get the value that their group had in training."""
    groups = crossed_factors([coded(part) for part in by or [np.zeros(len(x))]], ".")
    groups = groups.with_levels(groups.used_levels())
    levels, results = site.learn(lambda: (groups.levels, _by_group(site, x, groups, FUN)))
    if unseen := groups.outside(levels):
        raise InputError(f"ave() has new group {listing(unseen)}; it was fitted on {listing(levels)}")
    return groups.with_levels(levels).spread(results, np.nan)


def crossed_factors(factors: Sequence[Coded], separator: str, reverse: bool = False) -> Coded:
    """Every combination of levels, the first factor's changing fastest; `reverse` names them from the last."""
    count = math.prod(len(factor.levels) for factor in factors)
    require_memory(count * LABEL_BYTES, f"an interaction of {count:,} levels")
    n = common_length(*map(len, factors))
    codes, missing, stride = np.zeros(n, np.int64), np.zeros(n, bool), 1
    for factor in factors:
        codes += stride * factor.codes.astype(np.int64)
        missing |= factor.codes < 0
        stride *= len(factor.levels)
    cells = product(*(factor.levels for factor in reversed(factors)))
    value = relabelled(
        np.where(missing, -1, codes), [separator.join(cell if reverse else cell[::-1]) for cell in cells]
    )
    return replace(value, kind="factor")


@r_function("interaction", named_rest=True)
def _interaction(
    site: Site, first: Any, *more: Any, drop: bool = False, sep: str = ".", lex_order: bool = False
) -> Coded:
    factors = [value.with_levels(_all_levels(value)) for value in map(coded, (first, *more))]
    crossed = crossed_factors(factors[::-1] if lex_order else factors, sep, reverse=lex_order)
    return learnt_levels(site, crossed, crossed.used_levels if drop else lambda: crossed.levels)


@r_function("gl")
def _gl(n: int, k: int, length: int | None = None, labels: Any = None, ordered: bool = False) -> Coded:
    length = n * k if length is None else length
    if min(n, k, length) < 1:
        raise InputError("gl() needs positive counts")
    require_memory(24 * length + LABEL_BYTES * n, f"a factor of {length:,} values")
    value = relabelled(np.arange(length) // k % n, level_labels(np.arange(1, n + 1) if labels is None else labels, n))
    return replace(value, kind="ordered" if ordered else "factor")


@r_function("C", words=("contr",))
def _with_contrast(
    site: Site, object: Any, contr: Any = None, how_many: int | None = None, *, base: int | None = None
) -> Coded:
    if isinstance(object, np.ndarray):
        raise InputError("C() sets the contrasts of a factor; to make one from numbers, use factor()")
    value = _as_factor(site, object)
    if base is not None and not 1 <= base <= len(value.levels):
        raise InputError(f"base must be a position from 1 to {len(value.levels)}, not {base}")
    choice = contrast_name(word(contr)) if isinstance(contr, Coded) else None if contr is None else as_matrix(contr)
    return replace(value, contrast=ContrastChoice(choice, None if base is None else value.levels[base - 1], how_many))


def _enter_contrast(name: str) -> None:
    @r_function(name)
    def matrix(n: Any, *, base: int | None = None) -> Matrix:
        count = len(vector(n)) if len(vector(n)) > 1 else whole(n)
        if count < 2 or not 1 <= (base or 1) <= count:
            raise InputError(f"{name}() needs at least 2 levels, and a base among them")
        require_memory(24 * count**2, f"a contrast matrix for {count:,} levels")
        levels = level_labels(n if len(n) > 1 else np.arange(1, count + 1), count)
        coding = named_contrast(name, tuple(levels), None if base is None else levels[base - 1])
        return Matrix(coding.dense(), coding.labels)


for _name in CONTRASTS:
    _enter_contrast(_name)

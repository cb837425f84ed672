"""Crossing factors, and working on the groups that they make."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from rstyle.base.arguments import Dots, Learn
from rstyle.base.cellwise import atomic, stretched
from rstyle.base.factors.making import all_levels, learnt_levels
from rstyle.base.learnt import GroupValues
from rstyle.base.registry import RFunction, find_function, r_function
from rstyle.errors import InputError, listing
from rstyle.values import (
    LABEL_BYTES,
    NA_REAL,
    Coded,
    Factor,
    RObject,
    Vector,
    as_numbers,
    as_str,
    as_vector,
    assign,
    character,
    common_length,
    concatenate,
    double,
    integer,
    recycle,
    relabelled,
    require_memory,
)
from rstyle.values.strictness import IN_FORMULA

_NOT_OF_ONE_VECTOR = ("levels", "nlevels", "weighted.mean", "cov", "cor", "setdiff", "intersect", "union", "setequal")
_MEAN = character(["mean"])


def crossed_factors(factors: Sequence[Coded], separator: str, reverse: bool = False) -> Coded:
    """Every combination of levels, the first factor's changing fastest; `reverse` names them from the last."""
    count = math.prod(len(factor.levels) for factor in factors)
    require_memory(count * LABEL_BYTES, f"an interaction of {count:,} levels")
    n = common_length(*map(len, factors))
    codes, missing, stride = np.zeros(n, np.int64), np.zeros(n, bool), 1
    for factor in factors:
        own = stretched(factor.codes, n)
        codes += stride * own.astype(np.int64)
        missing |= own < 0
        stride *= len(factor.levels)
    cells = product(*(factor.levels for factor in reversed(factors)))
    value = relabelled(
        np.where(missing, -1, codes), [separator.join(cell if reverse else cell[::-1]) for cell in cells]
    )
    return replace(value, kind="factor")


def _as_factors(values: Sequence[Vector]) -> list[Coded]:
    """The values as factors. A single list holds them all."""
    if len(values) == 1 and values[0].type == "list":
        values = [as_vector(item) for item in values[0].data]
    return [value.with_levels(all_levels(value)) for value in (atomic(part).coded() for part in values)]


@r_function("interaction", reach="row")
def _interaction(learn: Learn, dots: Dots, *, drop: bool = False, sep: str = ".", lex_order: bool = False) -> Factor:
    factors = _as_factors(dots.vectors())
    if not factors:
        raise InputError("interaction() needs at least one factor")
    crossed = crossed_factors(factors[::-1] if lex_order else factors, sep, reverse=lex_order)
    return Factor(learnt_levels(learn, crossed, crossed.used_levels if drop else lambda: crossed.levels))


def _group_function(given: RObject) -> RFunction:
    """FUN as a function. A formula may name only a summary, whose value new rows can take from their group."""
    if IN_FORMULA.get():
        name = as_str(given)
        entry = find_function(name)
        if entry is None or entry.reach != "summary" or name in _NOT_OF_ONE_VECTOR:
            raise InputError(f"FUN must be a summary such as mean, median, sd or length, not {name!r}")
    return RFunction(given)


def _members(x: Vector, groups: Coded, caller: str) -> list[np.ndarray]:
    """The places of each level's elements."""
    if x.length != len(groups):
        raise InputError(f"{caller}() has {x.length} values for groups of {len(groups)} in all")
    order = np.argsort(groups.codes, kind="stable")
    return np.split(order, np.searchsorted(groups.codes[order], np.arange(len(groups.levels))))[1:]


def _by_group(x: Vector, groups: Coded, function: RFunction, caller: str, dots: Dots) -> np.ndarray:
    """One number for each level, or NA for one that does not occur."""
    results = []
    for places in _members(x, groups, caller):
        result = as_vector(function(x.pick(places), dots=dots)) if len(places) else double([NA_REAL])
        if result.length != 1 or not result.is_number:
            name = "this function" if function.entry is None else f"{function.entry.name}()"
            raise InputError(f"FUN must give one number for each group, which {name} does not")
        results.append(result.numbers()[0])
    return np.array(results, np.float64)


@r_function("reorder", reach="row", words=("FUN",))
def _reorder(
    learn: Learn, x: Vector, X: Vector, FUN: RObject = _MEAN, *, dots: Dots, decreasing: bool = False
) -> Factor:
    (value,) = _as_factors([atomic(x)])
    attributes = {}

    def ranked() -> tuple[str, ...]:
        scores = _by_group(atomic(X).bare(), value, _group_function(FUN), "reorder", dots)
        attributes["scores"] = double(scores).with_dim([len(scores)], [value.levels])
        return tuple(value.levels[i] for i in np.argsort(-scores if decreasing else scores, kind="stable"))

    result = Factor(learnt_levels(learn, value, ranked), x.names)
    return result if IN_FORMULA.get() else result.with_attributes(attributes)


@r_function("ave", reach="row", words=("FUN",))
def _ave(learn: Learn, x: Vector, dots: Dots, *, FUN: RObject = _MEAN) -> Vector:
    """In a formula, new rows get the value that their group had in training."""
    dots.refuse_names("ave")
    function = _group_function(FUN)
    groups = crossed_factors(_as_factors(dots.vectors() or [double(np.zeros(x.length))]), ".")
    groups = groups.with_levels(groups.used_levels())
    if not IN_FORMULA.get():
        return _replaced_by_group(atomic(x), _members(x, groups, "ave"), function)
    numbers = double(as_numbers(atomic(x)))
    levels, results = learn(lambda: GroupValues(groups.levels, _by_group(numbers, groups, function, "ave", Dots())))
    if unseen := groups.outside(levels):
        raise InputError(f"ave() has new group {listing(unseen)}; it was fitted on {listing(levels)}")
    return double(groups.with_levels(levels).spread(results, NA_REAL))


def _replaced_by_group(x: Vector, members: list[np.ndarray], function: RFunction) -> Vector:
    result = x.copy()
    if members:
        parts = [recycle(as_vector(function(x.pick(places))), len(places)) for places in members]
        assign(result, [integer(np.concatenate(members) + 1)], concatenate(parts))
    return result

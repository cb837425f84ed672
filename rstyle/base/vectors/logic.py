"""Tests for missing values, summaries of logicals, and choosing between values."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rstyle.base.arguments import Dots, Learn
from rstyle.base.cellwise import atomic, result_length, stretched
from rstyle.base.learnt import BranchLevels
from rstyle.base.registry import r_function
from rstyle.errors import InputError
from rstyle.values import (
    DataFrame,
    Factor,
    Vector,
    as_numbers,
    assign,
    binary,
    concatenate,
    describe,
    is_na_real,
    logical,
    missing_values,
    refuse_in_formula,
    unary,
)
from rstyle.values.coercion import flat_names
from rstyle.values.strictness import IN_FORMULA


def _answers(x: Vector, truth: np.ndarray) -> Vector:
    """A test's result, with the names and dimensions of x but no other attribute."""
    result = logical(truth, names=x.names)
    return result if x.dim is None else result.with_dim(x.dim, x.dimnames, x.titles)


@r_function("is.na", reach="row", any_type=True, mask=True)
def _is_na(x: Vector) -> Vector:
    if not isinstance(x, DataFrame):
        return _answers(x, x.is_na())
    if not x.ncol:
        refuse_in_formula("there are no columns here to work on")
    columns = x.column_values()
    names = [flat for name, column in zip(x.names, columns, strict=True) for flat in flat_names(name, column)]
    truth = np.concatenate([np.empty(0, bool), *(column.is_na() for column in columns)])
    rows = None if isinstance(x.row_names, range) else x.row_labels()
    return logical(truth).with_dim((x.nrow, len(names)), (rows, names))


def _test_numbers(x: Vector, test: Callable[[np.ndarray], np.ndarray]) -> Vector:
    if x.type == "list":
        raise InputError(f"a vector or a matrix is needed here, not {describe(x)}")
    if x.type == "character" and not IN_FORMULA.get():
        return _answers(x, np.zeros(x.length, bool))
    return _answers(x, test(as_numbers(x) if IN_FORMULA.get() else x.numbers()))


@r_function("is.nan", reach="row", any_type=True, mask=True)
def _is_nan(x: Vector) -> Vector:
    # In a formula's data NaN is how pandas marks a missing value, so the two cannot be told apart.
    return _is_na(x) if IN_FORMULA.get() else _test_numbers(x, lambda cells: np.isnan(cells) & ~is_na_real(cells))


@r_function("is.finite", reach="row", mask=True)
def _is_finite(x: Vector) -> Vector:
    return _test_numbers(x, np.isfinite)


@r_function("is.infinite", reach="row", mask=True)
def _is_infinite(x: Vector) -> Vector:
    return _test_numbers(x, np.isinf)


@r_function("xor", reach="row", mask=True)
def _xor(x: Vector, y: Vector) -> Vector:
    return binary("!=", unary("!", x), unary("!", y))


def _truths(x: Vector) -> tuple[np.ndarray, np.ndarray | None]:
    """Which cells are TRUE, and which are NA if any may be."""
    if x.type == "logical" and x.data.dtype == bool:
        return x.data, None
    numbers = as_numbers(x)
    return np.abs(numbers) > 0, np.isnan(numbers)


def _enter_quantifier(name: str, decisive: bool) -> None:
    @r_function(name, reach="summary")
    def quantifier(dots: Dots, *, na_rm: bool = False) -> Vector:
        is_unknown = False
        for truth, gaps in map(_truths, dots.vectors()):
            known = truth if gaps is None else truth[~gaps]
            if known.any() if decisive else not known.all():
                return logical([decisive])
            is_unknown |= len(known) < len(truth)
        return missing_values("logical") if is_unknown and not na_rm else logical([not decisive])


_enter_quantifier("any", True)
_enter_quantifier("all", False)


@r_function("ifelse", reach="row")
def _ifelse(learn: Learn, test: Vector, yes: Vector, no: Vector) -> Vector:
    truth, gaps = _truths(test)
    yes, no = _without_levels(learn, yes, no)
    if IN_FORMULA.get():
        if result_length([test, atomic(yes), atomic(no)]) != test.length:
            raise InputError("the test of ifelse() is a single value, so R would give a single value too")
    else:
        # A branch that is never taken has no say in the type. In a formula it has, as new rows may take it.
        yes = yes if truth.any() else missing_values("logical")
        no = no if not (truth if gaps is None else truth | gaps).all() else missing_values("logical")
    if not (yes.length and no.length) and test.length:
        raise InputError("a branch of ifelse() has length zero")
    rows = np.arange(test.length)
    places = np.where(
        truth, stretched(rows[: yes.length], len(rows)), yes.length + stretched(rows[: no.length], len(rows))
    )
    has_gaps = gaps is not None and bool(gaps.any())
    if has_gaps:
        places[gaps] = -1
    chosen = concatenate([yes, no]).pick(places, any_missing=has_gaps)
    if chosen.timed is not None and not IN_FORMULA.get():
        chosen = Vector(chosen.numbers(), "double")
    return test.like(chosen)


def _without_levels(learn: Learn, *branches: Vector) -> list[Vector]:
    """As in R, a factor in a branch of ``ifelse`` gives its codes."""
    factors = [branch for branch in branches if isinstance(branch, Factor)]
    if not factors:
        return list(branches)
    levels = iter(learn(lambda: BranchLevels([branch.levels for branch in factors])).levels)
    return [
        Vector(Factor(branch.coded().with_levels(next(levels))).data, "integer")
        if isinstance(branch, Factor)
        else branch
        for branch in branches
    ]


@r_function("replace", reach="row")
def _replace(x: Vector, list: Vector, values: Vector) -> Vector:
    if IN_FORMULA.get():
        x = atomic(x)
        if list.type == "logical":
            list = logical(_truths(list)[0])
    result = x.copy()
    assign(result, [list], values)
    return result

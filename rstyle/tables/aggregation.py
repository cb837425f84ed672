"""Summaries for each combination of groups: ``aggregate`` and ``xtabs``."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from rstyle.base.arguments import Argument, Dots
from rstyle.base.frames.making import expand_grid, frame_of, names_or_blanks
from rstyle.base.groups.applying import simplified
from rstyle.base.groups.contingency import counted_levels
from rstyle.base.groups.group_summaries import Runs, summarise_runs
from rstyle.base.groups.grouping import as_groups, cell_codes
from rstyle.base.groups.merging import combined_ranks
from rstyle.base.objects.dimensions import incomplete_rows
from rstyle.base.registry import RFunction, r_function
from rstyle.errors import InputError
from rstyle.formulas import evaluate, terms_of
from rstyle.formulas.code import carried_variables
from rstyle.runtime.arguments import match_option
from rstyle.syntax.deparsing import deparse
from rstyle.syntax.nodes import names_in
from rstyle.syntax.parsing import parse_formula
from rstyle.values import (
    Array,
    DataFrame,
    Factor,
    Language,
    List,
    Matrix,
    RObject,
    Vector,
    as_str,
    as_value,
    as_vector,
    assign,
    character,
    concatenate,
    extract,
    integer,
    logical,
    take_rows,
)

_ALL_COLUMNS = Language("~.")


def _variables(formula: str, data: RObject, subset: RObject) -> tuple[DataFrame, DataFrame]:
    """The columns that the left side of the formula stands for, and the variables of its right side."""
    columns = List([], []) if data is None else data if type(data) is List else frame_of(data)
    names, variables = names_or_blanks(columns), carried_variables(formula)
    left, right = parse_formula(formula)[1:3]
    on_left = [] if left is None else names_in(left)
    terms = terms_of(f"~{right.source[right.start : right.end]}", [name for name in names if name not in on_left])
    groups = [as_vector(evaluate(node, columns, variables)) for node in terms.expressions]
    responses = DataFrame([], [])
    if left is not None and left.is_dot:
        others = [Argument(name, columns.get(name)) for name in names if name not in names_in(right)]
        responses = frame_of(RFunction(character(["cbind"])).call(others))
    elif left is not None:
        value = as_vector(evaluate(left, columns, variables))
        name = left.value if left.kind == "name" else deparse(left)
        responses = frame_of(value) if isinstance(value, Matrix) else DataFrame([value], [name])
    everything = [*responses.data, *groups]
    if len({len(column) for column in everything}) != 1:
        raise InputError("the variables of the formula differ in length" if everything else "the formula is empty")
    if subset is not None:
        chosen = evaluate(subset, columns, variables) if isinstance(subset, Language) else subset
        rows = extract(integer(np.arange(len(everything[0]))), [as_vector(chosen)])
        everything = [take_rows(column, rows.data[~rows.is_na()].astype(np.intp)) for column in everything]
    rows_kept = range(1, len(everything[0]) + 1)
    return (
        DataFrame(everything[: responses.ncol], responses.names, rows_kept),
        DataFrame(everything[responses.ncol :], terms.frame_names, rows_kept),
    )


def _complete(frames: tuple[DataFrame, DataFrame], judged: list[Vector]) -> tuple[DataFrame, DataFrame]:
    """Both frames without the rows in which any of the judged columns is NA."""
    gaps = np.logical_or.reduce([np.zeros(frames[0].nrow, bool), *incomplete_rows(List(judged))])
    if not gaps.any():
        return frames
    rows = np.flatnonzero(~gaps)
    return frame_of(take_rows(frames[0], rows)), frame_of(take_rows(frames[1], rows))


def _omits(na_action: RObject, default: str) -> bool:
    name = getattr(getattr(na_action, "r_function", None), "name", None)
    name = default if na_action is None else name or as_str(na_action)
    return match_option(name, ("na.omit", "na.exclude", "na.pass"), "na.action") != "na.pass"


def _summary_column(x: Vector, runs: Runs, function: RFunction, dots: Dots, simplify: bool) -> Vector:
    """A result for each group: a vector, a matrix with a row for each, or a list."""
    results = summarise_runs(x, runs, function, dots, simplify)
    if results.type != "list" or not simplify:
        return results
    table = simplified(list(results.data), None)
    if not isinstance(table, Matrix):
        return table
    places = np.arange(table.length).reshape(table.ncol, table.nrow)
    return table.pick(places.ravel("F")).with_dim(places.shape, (None, table.labels(0)))


def _aggregated(
    frames: tuple[DataFrame, DataFrame], function: RFunction, dots: Dots, simplify: bool, drop: bool
) -> DataFrame:
    if not frames[0].nrow:
        raise InputError("no rows to aggregate")
    x, by = _complete(frames, frames[1].column_values())
    groups = by.column_values()
    if drop or not groups:
        codes = combined_ranks(groups[::-1]) if groups else np.zeros(x.nrow, np.intp)
        runs = Runs.of_codes(codes, codes.max(initial=-1) + 1)
        runs = Runs(runs.order, runs.sizes[runs.sizes > 0])
        keys = [take_rows(group.bare(), runs.order[np.cumsum(runs.sizes) - runs.sizes]) for group in groups]
        places = np.arange(len(runs.sizes))
    else:
        keys = expand_grid(Dots.of(*map(_distinct, groups)), stringsAsFactors=False).column_values()
        runs = Runs.of_codes(cell_codes([as_groups(group) for group in groups]), keys[0].length)
        places = np.where(runs.sizes > 0, np.cumsum(runs.sizes > 0) - 1, -1)
        runs = Runs(runs.order, runs.sizes[runs.sizes > 0])
    summaries = [take_rows(_summary_column(column, runs, function, dots, simplify), places) for column in x.data]
    return DataFrame([*keys, *summaries], [*by.names, *x.names])


def _distinct(x: Vector) -> Vector:
    """One element for each of the groups of x, in order."""
    groups = as_groups(x)
    if isinstance(x, Factor):
        return Factor(replace(groups, codes=np.arange(len(groups.levels))))
    return x.bare().pick(np.unique(groups.codes, return_index=True)[1])


@r_function("aggregate", code=("x", "subset"))
def aggregate(
    x: RObject,
    by: object = None,
    FUN: RObject = None,
    dots: Dots = Dots(),  # noqa: B008
    *,
    data: RObject = None,
    subset: RObject = None,
    na_action: RObject = None,
    simplify: bool = True,
    drop: bool = True,
) -> DataFrame:
    """FUN of each column in each group: ``aggregate(x, by, FUN)``, or ``aggregate("y ~ g", data, FUN)``.

    Examples
    --------
    >>> from rstyle import r
    >>> r.aggregate("y ~ g", r.data_frame(g=["a", "b", "b"], y=[1, 2, 6]), "mean")
      g y
    1 a 1
    2 b 4
    """
    if isinstance(by, str) and not isinstance(x, Language):
        x, by = by, x
    second = as_value(by)
    if isinstance(x, str):
        if data is None:
            data = second
        elif second is not None:
            # With the data given by name, the arguments that have none stand one place early.
            dots, FUN = dots if FUN is None else Dots([Argument("", FUN), *dots]), second
        frames = _variables(x, data, subset)
        if not frames[0].ncol:
            raise InputError("'formula' must have both left and right hand sides")
        if _omits(na_action, "na.omit"):
            frames = _complete(frames, [*frames[0].data, *frames[1].data])
    else:
        if data is not None or subset is not None or na_action is not None:
            raise InputError("aggregate() takes data, subset and na.action only with a formula")
        frames = _with_groups(frame_of(x), as_vector(second))
    return _aggregated(frames, RFunction(FUN), dots, simplify, drop)


def _with_groups(x: DataFrame, by: Vector) -> tuple[DataFrame, DataFrame]:
    if by.type != "list":
        raise InputError("'by' must be a list")
    groups = [as_vector(item) for item in by.data]
    if any(group.length != x.nrow for group in groups):
        raise InputError("arguments must have same length")
    names = [name or f"Group.{place}" for place, name in enumerate(names_or_blanks(by), 1)]
    return x, DataFrame(groups, names, x.row_names)


@r_function("xtabs", code=("formula", "subset"))
def xtabs(
    formula: RObject = _ALL_COLUMNS,
    data: RObject = None,
    subset: RObject = None,
    na_action: RObject = None,
    addNA: bool = False,
    drop_unused_levels: bool = False,
) -> Array:
    """A table over the variables on the right of the formula: of counts, or of the sums of what is on its left."""
    if not isinstance(formula, Language):
        raise InputError("xtabs() needs a formula, such as '~ a + b'")
    frames = _variables(formula, data, subset)
    weights, by = _complete(frames, [*frames[0].data, *frames[1].data]) if _omits(na_action, "na.pass") else frames
    groups = [Factor(as_groups(x, drop=True)) if drop_unused_levels else x for x in by.column_values()]
    factors = [counted_levels(x, "ifany" if addNA else "no") for x in groups]
    dim, labels, titles = [len(f.levels) for f in factors], [f.levels for f in factors], by.names.tolist()
    runs = Runs.of_codes(cell_codes(factors), math.prod(dim))
    if weights.ncol > 1:
        dim, labels, titles = [*dim, weights.ncol], [*labels, tuple(weights.names)], [*titles, ""]
    sums = [_cell_sums(column, runs) for column in weights.column_values()]
    cells = concatenate(sums) if sums else integer(runs.sizes)
    return cells.with_dim(dim, labels, titles).with_attributes({"class": character(["xtabs", "table"])})


def _cell_sums(x: Vector, runs: Runs) -> Vector:
    filled = runs.sizes > 0
    sums = summarise_runs(x, Runs(runs.order, runs.sizes[filled]), RFunction(character(["sum"])), (), True)
    cells = integer(np.zeros(len(filled)))
    assign(cells, [logical(filled)], sums)
    return cells

"""Sums and means along the rows or columns of a table, and taking them out of it."""

from __future__ import annotations

import math

import numpy as np

from rstyle.base.arguments import Dots, Learn
from rstyle.base.learnt import Scaling
from rstyle.base.registry import Numbers, Reach, RFunction, r_function
from rstyle.base.sums import precise_mean, precise_sum
from rstyle.errors import InputError, warn
from rstyle.values import (
    NA_REAL,
    Array,
    DataFrame,
    RObject,
    Vector,
    as_bool,
    as_numbers,
    as_numeric_matrix,
    character,
    describe,
    double,
    is_na_real,
    matrix_of,
    recycle,
)
from rstyle.values.strictness import IN_FORMULA

_FEW_COLUMNS = 50


def _as_array(x: Vector) -> Array:
    if isinstance(x, DataFrame) or IN_FORMULA.get():
        return as_numeric_matrix(x)
    if not isinstance(x, Array) or len(x.dim) < 2:
        raise InputError("'x' must be an array of at least two dimensions")
    return x


def _down_columns(grid: np.ndarray, na_rm: bool, averaged: bool) -> np.ndarray:
    gaps = np.isnan(grid)
    has_gaps = gaps.any()
    if averaged and grid.shape[1] <= _FEW_COLUMNS and not has_gaps:
        return np.array([precise_mean(column) for column in grid.T])
    totals = precise_sum(np.where(gaps, 0, grid) if has_gaps and na_rm else grid)
    if averaged:
        totals = totals / (len(grid) - gaps.sum(axis=0) if has_gaps else len(grid))
    if has_gaps and not na_rm:
        totals[is_na_real(grid.T).any(axis=1)] = NA_REAL
    return totals


def _enter_margin(name: str, reach: Reach, by_row: bool, averaged: bool) -> None:
    @r_function(name, reach=reach)
    def margin(x: Vector, na_rm: bool = False, dims: int = 1) -> Vector:
        array = _as_array(x)
        if not 1 <= dims < len(array.dim):
            raise InputError(f"dims must be from 1 to {len(array.dim) - 1}, not {dims}")
        grid = as_numbers(array).reshape(math.prod(array.dim[:dims]), math.prod(array.dim[dims:]), order="F")
        result = double(_down_columns(grid.T if by_row else grid, na_rm, averaged))
        axes = range(dims) if by_row else range(dims, len(array.dim))
        if len(axes) > 1:
            titles = None if array.titles is None else [array.titles[axis] for axis in axes]
            return result.with_dim([array.dim[axis] for axis in axes], [array.labels(axis) for axis in axes], titles)
        return result.with_names(array.labels(axes[0]))


_enter_margin("rowSums", "row", by_row=True, averaged=False)
_enter_margin("rowMeans", "row", by_row=True, averaged=True)
_enter_margin("colSums", "summary", by_row=False, averaged=False)
_enter_margin("colMeans", "summary", by_row=False, averaged=True)


@r_function("scale", reach="row")
def _scale(learn: Learn, x: Vector, center: Vector | None = None, scale: Vector | None = None) -> Vector:
    matrix = as_numeric_matrix(x)
    grid = matrix.grid()
    centre_given, spread_given = _given(center, matrix.ncol, 0), _given(scale, matrix.ncol, 1)

    def moments() -> Scaling:
        known = [column[~np.isnan(column)] for column in grid.T]
        count = np.array([len(column) for column in known])
        centre = np.array([precise_mean(column) for column in known]) if centre_given is None else centre_given
        if spread_given is not None:
            return Scaling(centre, spread_given)
        return Scaling(centre, np.sqrt(np.nansum((grid - centre) ** 2, axis=0) / np.maximum(count - 1, 1)))

    centre, spread = learn(moments) if centre_given is None or spread_given is None else (centre_given, spread_given)
    if len(centre) != matrix.ncol:
        raise InputError(f"scale() was fitted on {len(centre)} columns, but is given {matrix.ncol}")
    result = matrix_of((grid - centre) / spread, matrix.labels(0), matrix.labels(1))
    used: dict[str, RObject] = dict(x.attributes) if x.dim is not None and not x.classes and x.type != "list" else {}
    for name, option, numbers in (("scaled:center", center, centre), ("scaled:scale", scale, spread)):
        if option is not None and option.type != "logical":
            used[name] = option
        elif option is None or as_bool(option):
            used[name] = double(numbers, matrix.labels(1))
    return result.with_attributes(used)


def _given(option: Vector | None, width: int, neutral: float) -> np.ndarray | None:
    """The centres or spreads that the call fixes; None if they are to come from the data."""
    if option is None or option.type == "logical":
        return None if option is None or as_bool(option) else np.full(width, neutral)
    if len(values := as_numbers(option)) != width:
        raise InputError(f"center and scale must be TRUE, FALSE or a number for each of the {width} columns")
    return values


@r_function("sweep")
def _sweep(x: Vector, MARGIN: Numbers, STATS: Vector, FUN: RFunction | None = None, *, dots: Dots) -> RObject:
    shape = (x.nrow, x.ncol) if isinstance(x, DataFrame) else x.dim
    if shape is None:
        raise InputError(f"sweep() needs a matrix, an array or a data frame, not {describe(x)}")
    if not len(MARGIN) or not np.isin(MARGIN, np.arange(len(shape)) + 1).all():
        raise InputError(f"MARGIN must name dimensions from 1 to {len(shape)}")
    axes = MARGIN.astype(int) - 1
    sizes = [shape[axis] for axis in axes]
    if not STATS.length or math.prod(sizes) % STATS.length:
        warn("STATS does not recycle exactly across MARGIN")
    indices = np.indices(shape, sparse=True)
    places = np.broadcast_to(np.ravel_multi_index([indices[axis] for axis in axes], sizes, order="F"), shape)
    stats = double(as_numbers(STATS)) if isinstance(STATS, DataFrame) else STATS.bare()
    spread = recycle(stats, math.prod(sizes)).pick(places.ravel("F")).with_dim(shape)
    return (FUN or RFunction(character(["-"])))(x, spread, dots=dots)

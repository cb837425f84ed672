"""Tables of counts, with their margins and proportions."""

from __future__ import annotations

import math

import numpy as np

from rstyle.base.arguments import Dots
from rstyle.base.frames.making import as_arguments, letter_labels
from rstyle.base.groups.grouping import as_groups, cell_codes
from rstyle.base.groups.slices import along, margin_axes
from rstyle.base.registry import r_function
from rstyle.base.sums import precise_sum
from rstyle.errors import InputError
from rstyle.rtext.identifiers import is_syntactic
from rstyle.runtime.arguments import match_option
from rstyle.values import (
    Array,
    Coded,
    DataFrame,
    RObject,
    Vector,
    as_numbers,
    as_vector,
    binary,
    character,
    describe,
    double,
    integer,
    is_na_real,
)

_NOT_GIVEN = object()


def as_table_class(x: Vector) -> Vector:
    return x.with_attributes({"class": character(["table"])})


def counted_levels(x: Vector, use_na: str, excluded: Vector | None = None) -> Coded:
    """The groups that a table counts, among which NaN and NA may have places of their own."""
    groups = as_groups(x)
    if x.type == "double" and "NaN" in groups.levels:
        groups = groups.with_levels(groups.levels[:-1])
    if excluded is not None:
        unwanted = set(excluded.strings().tolist())
        groups = groups.with_levels(tuple(level for level in groups.levels if level not in unwanted))
    if use_na == "no":
        return groups
    codes, levels, gaps = groups.codes.astype(np.intp), groups.level_names(), x.is_na()
    if x.type == "double" and (is_nan := gaps & ~is_na_real(x.data)).any():
        codes[is_nan], gaps = len(levels), gaps & ~is_nan
        levels.append("NaN")
    if (use_na == "always" or gaps.any()) and None not in levels:
        codes[gaps] = len(levels)
        levels.append(None)
    return Coded(codes, tuple(levels), "factor")  # type: ignore[arg-type]


@r_function("table")
def table(dots: Dots, *, exclude: RObject = _NOT_GIVEN, useNA: str | None = None, dnn: Vector | None = None) -> Vector:
    """The count of each combination of values. A list or a data frame stands for its columns.

    Examples
    --------
    >>> from rstyle import r
    >>> r.table(g=["a", "b", "b"])["b"]
    2
    """
    if len(dots) == 1 and as_vector(dots[0].value).type == "list":
        dots = as_arguments(as_vector(dots[0].value))
    if not dots:
        raise InputError("nothing to tabulate")
    excluded = None if exclude is _NOT_GIVEN else as_vector(exclude)
    if useNA is None:
        useNA = "no" if excluded is None or excluded.is_na().any() else "ifany"
    use_na = match_option(useNA, ("no", "ifany", "always"), "useNA")
    factors = [counted_levels(x, use_na, excluded) for x in dots.vectors()]
    titles = [argument.name or (argument.source if is_syntactic(argument.source) else "") for argument in dots]
    if dnn is not None:
        given = [str(as_vector(item).strings()[0]) for item in dnn.data] if dnn.type == "list" else dnn.strings()
        if len(given) != len(titles):
            raise InputError(f"dnn has {len(given)} names for {len(titles)} dimensions")
        titles = list(given)
    dim = [len(factor.levels) for factor in factors]
    counts = np.bincount(cell_codes(factors) + 1, minlength=math.prod(dim) + 1)[1:]
    return as_table_class(integer(counts).with_dim(dim, [factor.level_names() for factor in factors], titles))


@r_function("as.table")
def as_table(x: Vector) -> Vector:
    """An array or a vector as a table. Dimensions without names are lettered."""
    if "table" in x.classes:
        return x
    if not isinstance(x, Array):
        if not x.is_number:
            raise InputError(f"cannot coerce {describe(x)} to a table")
        x = x.with_dim([x.length], [x.names])
    labels = [letter_labels(size) if x.labels(axis) is None else x.labels(axis) for axis, size in enumerate(x.dim)]
    return as_table_class(x.with_dim(x.dim, labels, x.titles))


def _as_array(x: Vector) -> Array:
    if not isinstance(x, Array):
        raise InputError(f"an array or a table is needed here, not {describe(x)}")
    return x


def _sums(numbers: np.ndarray, axes: tuple[int, ...]) -> np.ndarray:
    """The sums over these dimensions, which are kept with a length of one."""
    shape = [1 if axis in axes else size for axis, size in enumerate(numbers.shape)]
    summed_first = np.moveaxis(numbers, axes, range(len(axes)))
    count = math.prod(numbers.shape[axis] for axis in axes)
    return precise_sum(summed_first.reshape(count, math.prod(shape))).reshape(shape)


def _totals(x: Array, axes: list[int]) -> np.ndarray:
    others = tuple(axis for axis in range(len(x.dim)) if axis not in axes)
    return _sums(as_numbers(x).reshape(x.dim, order="F"), others)


@r_function("margin.table", "marginSums")
def margin_table(x: Vector, margin: Vector | None = None) -> Vector:
    """The sums for each level of these dimensions, or the grand total."""
    x = _as_array(x)
    axes = [] if margin is None else margin_axes(x, margin)
    totals = _totals(x, axes).transpose(axes + [axis for axis in range(len(x.dim)) if axis not in axes])
    cells = double(totals) if x.type == "double" else integer(totals)
    return along(cells, x, axes).with_attributes({"class": x.attributes.get("class")}) if axes else cells


@r_function("prop.table", "proportions")
def prop_table(x: Vector, margin: Vector | None = None) -> Vector:
    """Each cell's share of its row (margin 1), of its column (2), or of the total."""
    if margin is None or not margin.length:
        total = double(precise_sum(as_numbers(x)))
        return binary("/", x, total) if isinstance(x, DataFrame) else x.like(double(as_numbers(x) / total.data))
    x = _as_array(x)
    return x.like(double(as_numbers(x).reshape(x.dim, order="F") / _totals(x, margin_axes(x, margin))))


@r_function("addmargins")
def addmargins(A: Vector, margin: Vector | None = None) -> Vector:
    """The table with a last level, Sum, in each of these dimensions."""
    x = _as_array(A)
    grid = as_numbers(x).reshape(x.dim, order="F")
    labels = [x.labels(axis) for axis in range(len(x.dim))]
    for axis in range(len(x.dim)) if margin is None else margin_axes(x, margin):
        grid = np.concatenate([grid, _sums(grid, (axis,))], axis=axis)
        own = labels[axis]
        labels[axis] = np.array([*([""] * x.dim[axis] if own is None else own), "Sum"], object)
    result = double(grid).with_dim(grid.shape, labels, x.titles)
    return as_table_class(result) if "table" in x.classes else result

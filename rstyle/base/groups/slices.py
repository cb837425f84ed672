"""A function of each row, column or slice of an array, ``apply``, or of each choice of elements, ``combn``."""

from __future__ import annotations

import itertools
import math

import numpy as np

from rstyle.base.arguments import Dots
from rstyle.base.groups.applying import as_doubles, python_results, unlisted
from rstyle.base.groups.group_summaries import Runs, kept, quick_summary
from rstyle.base.registry import RFunction, r_function
from rstyle.errors import InputError
from rstyle.values import (
    Array,
    DataFrame,
    List,
    Names,
    RObject,
    Vector,
    as_numbers,
    as_value,
    as_vector,
    character,
    integer,
    logical,
    require_memory,
)


def margin_axes(x: Array, margin: Vector) -> list[int]:
    """The dimensions, from 0, that a margin gives by number or by name."""
    if margin.type == "character":
        titles = list(x.titles or ())
        if not set(margin.strings()) <= set(titles):
            raise InputError("not all elements of the margin are names of dimensions")
        return [titles.index(title) for title in margin.strings()]
    numbers = as_numbers(margin).tolist()
    axes = range(len(x.dim))
    if len(set(numbers)) < len(numbers) or not all(abs(number) - 1 in axes for number in numbers):
        raise InputError(f"the margin does not match the {len(x.dim)} dimensions of the array")
    if numbers and max(numbers) < 0:
        return [axis for axis in axes if -axis - 1 not in numbers]
    if numbers and min(numbers) < 0:
        raise InputError("can't mix positive margins with negative ones")
    return [int(number) - 1 for number in numbers]


def along(cells: Vector, x: Array, axes: list[int]) -> Array:
    """The cells as an array with these dimensions of x."""
    titles = None if x.titles is None else [x.titles[axis] for axis in axes]
    return cells.with_dim([x.dim[axis] for axis in axes], [x.labels(axis) for axis in axes], titles)


def _shaped(cells: Vector, x: Array, axes: list[int]) -> Vector:
    """As `along`, but one dimension gives a plain vector."""
    if len(axes) > 1:
        return along(cells, x, axes)
    return cells.with_names(x.labels(axes[0]) if axes else None)


def slices(x: Array, axes: list[int]) -> Runs:
    """The places of the cells in each slice, for all combinations of these dimensions."""
    others = [axis for axis in range(len(x.dim)) if axis not in axes]
    order = np.arange(x.length).reshape(x.dim, order="F").transpose(others + axes).ravel("F")
    count = math.prod(x.dim[axis] for axis in axes)
    return Runs(order, np.full(count, math.prod(x.dim[axis] for axis in others)))


def _same_names(first: Names, second: Names) -> bool:
    return first is second or (first is not None and second is not None and np.array_equal(first, second))


@r_function("apply")
def apply(X: Vector, MARGIN: Vector, FUN: RFunction, dots: Dots, *, simplify: bool = True) -> RObject:
    """FUN of each row (MARGIN 1), column (2) or other slice of an array. Longer results become columns.

    Examples
    --------
    >>> import numpy as np
    >>> from rstyle import r
    >>> r.apply(np.array([[1, 2], [3, 4]]), 1, "sum")
    [1] 3 7
    """
    x = RFunction(character(["as.matrix"]))(X) if isinstance(X, DataFrame) else X
    if not isinstance(x, Array):
        raise InputError("dim(X) must have a positive length")
    axes = margin_axes(x, MARGIN)
    others = [axis for axis in range(len(x.dim)) if axis not in axes]
    runs, cells = slices(x, axes), x.bare()
    if simplify and (quick := quick_summary(cells, runs, FUN, dots)) is not None:
        return _shaped(quick, x, axes)
    is_plain = x.type == "double" and x.timed is None and len(others) == 1 and x.dim[others[0]] > 1
    if is_plain and FUN.entry is None and not dots:
        # Each slice is then a row of one table, and goes to Python as it is.
        rows, names = cells.data[runs.order].reshape(-1, x.dim[others[0]]), x.labels(others[0])
        results = python_results(FUN, (Vector(row, "double", names) for row in rows))
        if simplify and (numbers := as_doubles(results)) is not None:
            return _shaped(numbers, x, axes)
        results = list(map(as_value, results))
    else:
        results = [kept(FUN(_shaped(cells.pick(places), x, others), dots=dots)) for places in runs.members()]
    if not results:
        return _shaped(logical([]), x, axes)
    if simplify and all(result is None for result in results):
        return None
    parts = [result for result in results if isinstance(result, Vector) and result.type != "list"]
    if not simplify or len(parts) < len(results) or len({part.length for part in parts}) > 1:
        return _shaped(List(results), x, axes)
    if parts[0].length <= 1:
        joined = unlisted(parts)
        joined = character(joined.coded()) if joined.type == "integer" and not joined.is_number else joined
        return _shaped(joined, x, axes) if parts[0].length else joined
    return _as_columns(parts, x, axes, others)


def _as_columns(parts: list[Vector], x: Array, axes: list[int], others: list[int]) -> Array:
    names = parts[0].names if all(_same_names(part.names, parts[0].names) for part in parts) else None
    titles = None
    if x.titles is not None:
        is_like_slice = len(others) == 1 and names is not None and len(names) == x.dim[others[0]]
        titles = [x.titles[others[0]] if is_like_slice else "", *(x.titles[axis] for axis in axes)]
    dim = [parts[0].length, *(x.dim[axis] for axis in axes)]
    return unlisted(parts).with_dim(dim, [names, *(x.labels(axis) for axis in axes)], titles)


@r_function("combn")
def combn(
    x: Vector,
    m: int,
    FUN: RFunction | None = None,
    simplify: bool = True,
    dots: Dots = Dots(),  # noqa: B008
) -> Vector:
    """All choices of m elements of x, or of 1 to x, as the columns of a matrix; or FUN of each."""
    if x.length == 1 and x.is_number and (size := x.numbers()[0]) > 0 and size % 1 == 0:
        require_memory(8 * size, f"a sequence of {size:.3g} numbers")
        x = integer(np.arange(1, int(size) + 1))
    if not 0 <= m <= x.length:
        raise InputError(f"cannot choose {m} of {x.length} elements")
    log_count = math.lgamma(x.length + 1) - math.lgamma(m + 1) - math.lgamma(x.length - m + 1)
    require_memory(16 * (m + 1) * math.exp(min(log_count, 600)), "the table of all combinations")
    count = math.comb(x.length, m)
    places = np.fromiter(itertools.chain.from_iterable(itertools.combinations(range(x.length), m)), np.intp, count * m)
    if FUN is None and simplify:
        return x.bare().pick(places).with_dim((m, count))
    choices = [x.pick(choice) for choice in places.reshape(count, m)]
    results = choices if FUN is None else [kept(FUN(choice, dots=dots)) for choice in choices]
    if not simplify:
        return List(results)
    parts = [as_vector(as_value(result)) for result in results]
    if len({part.length for part in parts}) > 1:
        raise InputError("FUN must give results of one length, unless simplify is FALSE")
    inner = parts[0].dim or ([] if parts[0].length == 1 else [parts[0].length])
    return unlisted(parts).with_dim([*inner, count])

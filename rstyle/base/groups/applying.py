"""A function applied to each item of a list: ``lapply``, ``sapply``, ``mapply``, ``Reduce`` and their kin."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from rstyle.base.arguments import Argument, Dots
from rstyle.base.frames.making import as_arguments, names_or_blanks
from rstyle.base.groups.group_summaries import kept, plain_cells
from rstyle.base.registry import RFunction, r_function
from rstyle.errors import InputError, warn
from rstyle.values import (
    Double,
    Factor,
    List,
    Names,
    RObject,
    Vector,
    as_bool,
    as_numbers,
    as_str,
    as_value,
    as_vector,
    concatenate,
    describe,
    double,
    each,
    extract,
    highest_type,
    integer,
    items_of,
    nan_as_na,
    promote,
    recycle,
    require_memory,
    simplify,
    take_rows,
)

_NOT_GIVEN = object()
_PLAIN_NUMBERS = frozenset({Double, float, int})


def _items(x: Vector) -> list[RObject]:
    if x.counts_from_one:
        return [x.pick(np.array([place])).with_names(None) for place in range(x.length)]
    return items_of(x.copy())


def _results(x: Vector, function: RFunction, dots: Dots) -> list[object]:
    """The function of each item. A Python function's results are left as it gave them, which is quicker to join."""
    if function.entry is None and not dots and not isinstance(x, Factor):
        return python_results(function, each(x))
    return [kept(function(item, dots=dots)) for item in _items(x)]


def python_results(function: RFunction, items: Iterable[RObject]) -> list[object]:
    """A Python function of each item. Plain numbers are left as it gave them."""
    results: Iterable[object] = map(function.given, items)  # type: ignore[call-overload]
    return [result if type(result) in _PLAIN_NUMBERS else _held(result) for result in results]


def as_doubles(results: Sequence[object], names: Names = None) -> Vector | None:
    """The results as one vector, if they are all plain numbers."""
    are_plain = results and _PLAIN_NUMBERS.issuperset(map(type, results))
    return double(nan_as_na(np.fromiter(results, np.float64, len(results))), names) if are_plain else None


def _held(result: object) -> object:
    return result if type(result) in _PLAIN_NUMBERS else kept(as_value(result))


def _result_names(x: Vector, use_names: bool) -> Names:
    return x.strings() if use_names and x.names is None and x.type == "character" else x.names


def unlisted(parts: Sequence[Vector]) -> Vector:
    """The cells of all the parts. Factors stay a factor if there is nothing else; dates become numbers."""
    return concatenate([part if part.timed is None else plain_cells(part) for part in parts])


def _joined_names(outer: Names, parts: Sequence[Vector]) -> Iterable[str | None] | None:
    """The names of single values, where those of the list and of its items combine as in ``a.50%``."""
    if all(part.names is None for part in parts):
        return outer
    inner = [names_or_blanks(part)[0] for part in parts]
    if outer is None:
        return inner
    return [f"{first}.{last}" if first and last else first or last for first, last in zip(outer, inner, strict=True)]


def simplified(results: Sequence[object], names: Names, how: Vector | bool | None = True) -> Vector:
    """Results of one length as a vector or a matrix, and otherwise as a list. `how` is R's ``simplify``."""
    is_higher = isinstance(how, Vector) and how.type == "character" and as_str(how) == "array"
    is_wanted = is_higher or how is None or as_bool(as_value(how))
    if is_wanted and (numbers := as_doubles(results, names)) is not None:
        return numbers
    items = [as_value(result) for result in results]
    parts = [item for item in items if isinstance(item, Vector)]
    lengths = {part.length for part in parts}
    if not is_wanted or len(parts) < len(items) or len(lengths) != 1 or lengths == {0}:
        return List(items, names)
    cells, first = unlisted(parts), parts[0]
    if lengths == {1}:
        return cells.with_names(_joined_names(names, parts))
    if is_higher and first.dim is not None and all(part.dim == first.dim for part in parts):
        inner = first.dimnames or [None] * len(first.dim)
        titles = None if first.titles is None else [*first.titles, ""]
        return cells.with_dim([*first.dim, len(parts)], [*inner, names], titles)
    return cells.with_dim((first.length, len(parts)), (first.names, names))


@r_function("lapply")
def lapply(X: Vector, FUN: RFunction, dots: Dots) -> List:
    """A list with FUN of each element or item of X. FUN is one of R's functions, its name, or a Python function."""
    return List(map(as_value, _results(X, FUN, dots)), X.names)


@r_function("sapply")
def sapply(X: Vector, FUN: RFunction, dots: Dots, *, simplify: Vector | None = None, USE_NAMES: bool = True) -> Vector:
    """As `lapply`, but results of one length come as a vector or as the columns of a matrix.

    Examples
    --------
    >>> from rstyle import r
    >>> r.sapply([1, 2, 3], lambda x: x**2)
    [1] 1 4 9
    """
    return simplified(_results(X, FUN, dots), _result_names(X, USE_NAMES), simplify)


@r_function("vapply")
def vapply(X: Vector, FUN: RFunction, FUN_VALUE: Vector, dots: Dots, *, USE_NAMES: bool = True) -> Vector:
    """As `sapply`, but each result must have the length and the type of FUN_VALUE."""
    parts = [plain_cells(FUN_VALUE.pick(np.arange(0)))]
    inner = FUN_VALUE.names
    for place, result in enumerate(_results(X, FUN, dots), 1):
        part = as_vector(as_value(result))
        if part.length != FUN_VALUE.length:
            raise InputError(f"values must be length {FUN_VALUE.length}, but result {place} is length {part.length}")
        is_narrower = FUN_VALUE.is_number and highest_type([part, FUN_VALUE]) == FUN_VALUE.type
        if part.type != FUN_VALUE.type and not is_narrower:
            raise InputError(f"values must be type {FUN_VALUE.type!r}, but result {place} is type {part.type!r}")
        parts.append(plain_cells(part))
        if place == 1 and inner is None:
            inner = part.names
    cells = promote(concatenate(parts), FUN_VALUE.type)
    names = _result_names(X, True) if USE_NAMES else None
    if FUN_VALUE.length == 1:
        return cells.with_names(names)
    if FUN_VALUE.dim is not None:
        return cells.with_dim([*FUN_VALUE.dim, X.length], [*(FUN_VALUE.dimnames or [None] * len(FUN_VALUE.dim)), names])
    return cells.with_dim((FUN_VALUE.length, X.length), (inner if USE_NAMES else None, names))


@r_function("mapply")
def mapply(
    FUN: RFunction,
    dots: Dots,
    *,
    MoreArgs: Vector | None = None,
    SIMPLIFY: Vector | None = None,
    USE_NAMES: bool = True,
) -> Vector:
    """FUN of the first elements of all the arguments, then of the second, and so on. Short ones are recycled."""
    vectors = dots.vectors()
    lengths = [x.length for x in vectors]
    count = 0 if 0 in lengths else max(lengths, default=0)
    if count and any(count % length for length in lengths):
        warn("longer argument not a multiple of length of shorter")
    more = [] if MoreArgs is None else as_arguments(promote(MoreArgs, "list").with_names(MoreArgs.names))
    tags = [argument.name for argument in dots]
    if FUN.entry is None and not more and not any(tags) and not any(isinstance(x, Factor) for x in vectors):
        rows = zip(*(each(recycle(x, count)) for x in vectors), strict=True)
        results = [_held(FUN.given(*row)) for row in rows]  # type: ignore[operator]
    else:
        rows = zip(*(_items(recycle(x, count)) for x in vectors), strict=True)
        results = [kept(FUN.call([*map(Argument, tags, row), *more])) for row in rows]
    names = _result_names(vectors[0], True) if USE_NAMES and vectors else None
    if names is not None:
        names = np.concatenate([names, np.full(count, None)])[:count]
    return simplified(results, names, SIMPLIFY)


@r_function("Map")
def map_(f: RFunction, dots: Dots, *, MoreArgs: Vector | None = None, USE_NAMES: bool = True) -> Vector:
    """As `mapply`, but the result is always a list."""
    return mapply(f, dots, MoreArgs=MoreArgs, SIMPLIFY=as_vector(as_value(False)), USE_NAMES=USE_NAMES)


@r_function("replicate")
def replicate(n: int, expr: object, simplify: Vector | None = None) -> Vector:
    """The results of n calls of `expr`, a function of no arguments: ``r.replicate(9, lambda: r.rnorm(1))``."""
    if not callable(expr):
        raise InputError(f"replicate() needs a function of no arguments, such as a lambda, not {describe(expr)}")
    if n < 0:
        raise InputError("n must not be negative")
    require_memory(8 * n, f"{n:,} results")
    how = as_vector(as_value("array")) if simplify is None else simplify
    return simplified([_held(expr()) for _ in range(n)], None, how)


@r_function("Reduce")
def reduce(
    f: RFunction,
    x: Vector,
    init: RObject = _NOT_GIVEN,
    right: bool = False,
    accumulate: bool = False,
    simplify: bool = True,
) -> RObject:
    """Combine the items one by one with a function of two arguments."""
    items = _items(x)[::-1] if right else _items(x)
    if init is not _NOT_GIVEN:
        items.insert(0, init)
    if not items:
        return List([]) if accumulate else None
    steps = [items[0]]
    for item in items[1:]:
        result = kept(f(item, steps[-1]) if right else f(steps[-1], item))
        if not accumulate:
            steps.clear()
        steps.append(result)
    if not accumulate:
        return steps[0]
    are_single = all(isinstance(step, Vector) and step.length == 1 for step in steps)
    return simplified(steps[::-1] if right else steps, None, simplify and are_single)


@r_function("Filter")
def filter_(f: RFunction, x: Vector) -> Vector:
    """The elements, items or columns for which f is true."""
    verdicts = as_numbers(concatenate([as_vector(as_value(result)) for result in _results(x, f, Dots())]))
    places = np.flatnonzero(np.nan_to_num(verdicts))
    if x.row_names is None:
        return take_rows(x if x.dim is None else x.with_names(x.names), np.where(places < x.length, places, -1))
    return extract(x, [integer(places + 1)])


@r_function("Vectorize")
def _vectorize(FUN: RFunction) -> object:
    """A function that applies FUN to the elements of all its arguments in turn, as `mapply` does."""

    def vectorized(*args: object, **kwargs: object) -> RObject:
        given = [*(("", value) for value in args), *kwargs.items()]
        return simplify(mapply(FUN, Dots(Argument(name, as_value(value)) for name, value in given)))

    return vectorized


@r_function("do.call")
def do_call(what: RFunction, args: Vector) -> RObject:
    """Call a function with the items of a list as its arguments."""
    if args.type != "list":
        raise InputError("second argument must be a list")
    return what.call(as_arguments(args))

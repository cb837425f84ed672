"""Joining values end to end: ``c``, ``list``, ``unlist`` and ``append``."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from rstyle.base.arguments import Argument, Dots
from rstyle.base.fitted_objects import is_fit, parts_of
from rstyle.base.registry import r_function
from rstyle.errors import InputError
from rstyle.values import (
    Factor,
    List,
    Names,
    Positions,
    RObject,
    Vector,
    as_text,
    as_vector,
    concatenate,
    double,
    null,
    objects,
)
from rstyle.values.operators import text_as_dates
from rstyle.values.strictness import IN_FORMULA

Tagged = tuple[str | None, RObject]
"""A value with the name that it has in a call or a list."""
_DEEPEST = 200


@r_function("c", reach="row")
def combine(dots: Dots, *, recursive: bool = False, use_names: bool = True) -> Vector:
    """One vector, of the most general type among the parts: logical, integer, double, text, then list."""
    # After a factor, R flattens lists too.
    starts_with_factor = bool(dots) and isinstance(dots[0].value, Factor)
    if recursive or (starts_with_factor and any(isinstance(part.value, List) for part in dots)):
        return _flattened([(part.name, part.value) for part in dots], use_names)
    parts = [_as_part(part.value) for part in dots]
    if IN_FORMULA.get() and not all(isinstance(part, Factor) or part.type == "NULL" for part in parts):
        # R would put a factor's codes into the model as numbers, as in c(NA, head(f, -1)).
        parts = [as_text(part) if isinstance(part, Factor) else part for part in parts]
    joined = join(parts)
    if use_names and joined.length:
        names = [_tagged_names(dot.name, part.names, part.length) for dot, part in zip(dots, parts, strict=True)]
        joined.names = _joined_names(names, [part.length for part in parts])
    return joined


def _as_part(value: RObject) -> Vector:
    if value is None or isinstance(value, Vector):
        return as_vector(value)
    return parts_of(value) if is_fit(value) else List([value])


def join(parts: Sequence[Vector]) -> Vector:
    """R's ``c`` without the names. Positions stay positions, and text that follows a date is read as dates."""
    parts = [part for part in parts if part.type != "NULL"]
    if not parts:
        return null()
    first = parts[0]
    if all(type(part) is Vector and part.type == first.type and type(part.storage) is np.ndarray for part in parts):
        return Vector(np.concatenate([part.data for part in parts]), first.type)
    if first.timed is not None:
        parts = [text_as_dates(part, first) for part in parts]
    joined = concatenate(parts)
    return Positions(joined.data) if all(isinstance(part, Positions) for part in parts) else joined


def _tagged_names(tag: str | None, own: Names, count: int, untagged: int | None = None) -> Names:
    """Under the tag "a", one element is named a; several are a1, a2; and one that was named x is a.x.

    In a nested list, only the `untagged` cells, which no inner item's name covers, decide if there are several.
    """
    if tag == "":
        return own
    is_lone = (count if untagged is None else untagged) == 1
    tag = tag or "NA"
    inner = [""] * count if own is None else ["NA" if name is None else name for name in own]
    return objects(
        f"{tag}.{name}" if name else tag if is_lone else f"{tag}{number}" for number, name in enumerate(inner, 1)
    )


def _joined_names(names: Sequence[Names], counts: Sequence[int]) -> Names:
    if all(part is None for part in names):
        return None
    filled = [np.full(count, "", object) if part is None else part for part, count in zip(names, counts, strict=True)]
    return np.concatenate(filled)


def _tagged_items(x: Vector) -> Iterable[Tagged]:
    return zip([""] * x.length if x.names is None else x.names, x.data, strict=True)


class _Gathered(NamedTuple):
    names: Names
    cells: int
    untagged: int


def _gather(items: Iterable[Tagged], leaves: list[Vector], use_names: bool, depth: int) -> _Gathered:
    """Add the atomic vectors among the items to `leaves`, however deep they lie."""
    if depth > _DEEPEST:
        raise InputError(f"the list is nested more than {_DEEPEST} deep")
    names, counts, untagged = [], [], 0
    for tag, item in items:
        if is_fit(item):
            item = parts_of(item)
        if isinstance(item, Vector) and item.type == "list":
            inner = _gather(_tagged_items(item), leaves, use_names, depth + 1)
        else:
            leaves.append(leaf := _as_part(item))
            inner = _Gathered(leaf.names, leaf.length, leaf.length)
        names.append(_tagged_names(tag, *inner) if use_names else None)
        counts.append(inner.cells)
        untagged += inner.untagged if tag == "" else 0
    return _Gathered(_joined_names(names, counts), sum(counts), untagged)


def _flattened(items: Iterable[Tagged], use_names: bool) -> Vector:
    leaves: list[Vector] = []
    names = _gather(items, leaves, use_names, 0).names
    joined = join([leaf if leaf.timed is None else double(leaf.numbers()) for leaf in leaves])
    joined.names = names if joined.length else None
    return joined


@r_function("unlist", reach="row")
def unlist(x: RObject, recursive: bool = True, use_names: bool = True) -> RObject:
    """The cells of a list's items as one vector. If all the items are factors, so is the result."""
    if is_fit(x):
        x = parts_of(x)
    if not isinstance(x, Vector) or x.type != "list":
        return x
    if recursive:
        return _flattened(_tagged_items(x), use_names)
    return combine(Dots(Argument(tag or "", item) for tag, item in _tagged_items(x)), use_names=use_names)


@r_function("list", reach="row")
def _list(dots: Dots) -> List:
    names = [part.name for part in dots]
    return List((part.value for part in dots), names if any(names) else None)


@r_function("append", reach="neighbours")
def _append(x: RObject, values: RObject, after: int | None = None) -> Vector:
    """x with the values put in after that position, or at its end."""
    x = _as_part(x)
    if after is None or after >= x.length:
        return combine(Dots.of(x, values))
    if after < 0:
        raise InputError(f"after cannot be {after}")
    places = np.arange(x.length)
    return combine(Dots.of(x.pick(places[:after]) if after else None, values, x.pick(places[after:])))

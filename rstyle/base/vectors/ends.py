"""The first or last parts of a value: ``head`` and ``tail``."""

from __future__ import annotations

import numpy as np

from rstyle.base.registry import r_function
from rstyle.errors import InputError
from rstyle.values import ALL, Array, DataFrame, Subscript, Vector, as_numbers, extract, integer, refuse_in_formula
from rstyle.values import take_rows as take


def _end_places(size: int, count: float, is_tail: bool) -> np.ndarray:
    if np.isnan(count):
        return np.arange(size)
    if count % 1:
        refuse_in_formula(f"a whole number is needed, not {count:g}")
    kept = min(count, size) if count >= 0 else max(size + count, 0)
    return np.arange(size - int(np.ceil(kept)), size) if is_tail else np.arange(int(kept))


def _end(x: Vector, n: Vector | None, is_tail: bool) -> tuple[Vector, list[np.ndarray]]:
    """The part, and its places along each dimension that was cut."""
    counts = np.array([6.0]) if n is None else as_numbers(n)
    sizes = (x.nrow, x.ncol) if isinstance(x, DataFrame) else x.dim or (x.length,)
    if np.isnan(counts).all() or len(counts) > len(sizes):
        raise InputError("invalid 'n': it must have a number, and at most one for each dimension")
    places = [_end_places(size, count, is_tail) for size, count in zip(sizes, counts, strict=False)]
    if x.type == "NULL":
        return x, places
    if x.dim is None and len(places) == 1:
        return take(x, places[0]), places
    subscripts: list[Subscript] = [integer(chosen + 1) for chosen in places]
    return extract(x, subscripts + [ALL] * (len(sizes) - len(places)), drop=False), places


@r_function("head", reach="neighbours")
def head(x: Vector, n: Vector | None = None) -> Vector:
    """The first n elements or rows, 6 by default. A negative n gives all but the last."""
    return _end(x, n, is_tail=False)[0]


@r_function("tail", reach="neighbours")
def tail(x: Vector, n: Vector | None = None, keepnums: bool = True) -> Vector:
    """The last n elements or rows, 6 by default. A negative n gives all but the first."""
    part, places = _end(x, n, is_tail=True)
    if not keepnums or not isinstance(part, Array) or len(part.dim) < 2:
        return part
    # Rows and columns that have no names are labelled with the places that they had.
    dimnames: list[list[str] | np.ndarray | None] = [part.labels(axis) for axis in range(len(part.dim))]
    for axis, chosen in enumerate(places):
        if dimnames[axis] is None and len(chosen) and (axis == 0 or chosen[0] > 0):
            pattern = ("[{},]", "[,{}]", "{}")[min(axis, 2)]
            labels = [pattern.format(place + 1) for place in chosen]
            dimnames[axis] = [label.rjust(len(labels[-1])) for label in labels] if axis == 0 else labels
    return part.with_dim(part.dim, dimnames, part.titles).with_attributes(part.attributes)

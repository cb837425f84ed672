"""From one of R's subscripts to the places that it means, counted from 0."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from rstyle.errors import InputError
from rstyle.runtime.arguments import positions
from rstyle.values.coercion import describe
from rstyle.values.memory import require_memory
from rstyle.values.strictness import IN_FORMULA
from rstyle.values.vectors import Array, Factor, Matrix, Names, Vector


class Empty:
    """The type of `ALL`, the empty subscript in ``x[, 1]``."""


ALL = Empty()
Subscript = Vector | Empty


class Places(NamedTuple):
    places: np.ndarray
    """From 0, with -1 for NA. They may lie past the end."""
    new_names: tuple[str | None, ...] = ()
    """Names that were not found. They stand for the first places past the end."""
    least_length: int = 0
    """The length of a mask. An assignment stretches a vector to it, even where the mask is FALSE."""

    def within(self, size: int) -> np.ndarray:
        """The places, with -1 for those past the end too."""
        return np.where(self.places < size, self.places, -1) if self.reach() > size else self.places

    def reach(self) -> int:
        """The length that a vector needs to have all these places."""
        return int(self.places.max(initial=-1)) + 1


def find_places(subscript: Subscript, size: int, names: Names = None) -> Places:
    if isinstance(subscript, Empty):
        return Places(np.arange(size))
    if subscript.type == "list":
        raise InputError(f"invalid subscript: {describe(subscript)}")
    if IN_FORMULA.get():
        return Places(checked_places(subscript, size, names))
    if subscript.type == "character":
        return _named(subscript.strings(), size, names)
    if subscript.type == "logical":
        return Places(_masked(subscript.data, size), least_length=subscript.length)
    return Places(_numbered(subscript.data, size))


def checked_places(subscript: Vector, size: int, names: Iterable[object] | None, name: str = "the index") -> np.ndarray:
    """The places for a formula, which refuses 0, NA and whatever lies past the end."""
    if subscript.type == "character":
        return positions(subscript.strings().astype(str).astype(object), size, name, names)
    if isinstance(subscript, Factor):
        # As in R, a factor picks by its codes, as in as.numeric(levels(f))[f]; so each level needs a value.
        if size != len(subscript.levels):
            raise InputError(f"a factor of {len(subscript.levels)} levels cannot pick among {size} values")
        return subscript.coded().codes.astype(np.intp)
    if subscript.type != "logical":
        return positions(subscript.data, size, name)
    if subscript.is_na().any():
        raise InputError(f"{name} has missing values; use which() to pass over them")
    truth = subscript.data.astype(bool)
    return positions(truth.repeat(size) if len(truth) == 1 else truth, size, name)


def _named(wanted: np.ndarray, size: int, names: Names) -> Places:
    known: dict[str | None, int] = {}
    if names is not None:
        # Of equal names, the first is the one that is found.
        known = dict(zip(names[::-1].tolist(), range(size - 1, -1, -1), strict=True))
    places = []
    new_names: list[str | None] = []
    for name in wanted.tolist():
        if not name or name not in known:
            known[name] = size + len(new_names)
            new_names.append(name)
        places.append(known[name])
    return Places(np.array(places, np.intp), tuple(new_names))


def _masked(mask: np.ndarray, size: int) -> np.ndarray:
    if 0 < len(mask) < size:
        mask = np.resize(mask, size)
    places = np.flatnonzero(mask)
    return places if mask.dtype == bool else np.where(np.isnan(mask[places]), -1, places)


def _numbered(numbers: np.ndarray, size: int) -> np.ndarray:
    gaps = None
    if numbers.dtype.kind == "f":
        finite = np.isfinite(numbers)
        gaps = None if finite.all() else ~finite
        numbers = np.where(finite, numbers, 1).clip(-(2**53), 2**53)
    whole = np.asarray(numbers, np.intp)
    lowest = whole.min(initial=1)
    if lowest >= 0:
        places = whole - 1 if gaps is None else np.where(gaps, -1, whole - 1)
        return places if lowest > 0 else places[whole != 0]
    if whole.max() > 0:
        raise InputError("can't mix positive or missing subscripts with negative ones")
    kept = np.ones(size + 1, bool)
    kept[-whole[whole >= -size]] = False
    return np.flatnonzero(kept[1:])


def axis_places(subscript: Subscript, x: Array, axis: int) -> np.ndarray:
    """The places along one dimension of an array, where none may lie past the end."""
    found = find_places(subscript, x.dim[axis], x.labels(axis))
    is_long_mask = isinstance(subscript, Vector) and subscript.type == "logical" and subscript.length > x.dim[axis]
    if is_long_mask:
        raise InputError("(subscript) logical subscript too long")
    if found.reach() > x.dim[axis]:
        what = repr(found.new_names[0]) if found.new_names else found.reach()
        raise InputError(f"subscript out of bounds: {what} in dimension {axis + 1}, which has {x.dim[axis]}")
    return found.places


def grid_places(per_axis: list[np.ndarray], dim: tuple[int, ...]) -> np.ndarray:
    """The flat places of all combinations of the places along each dimension, the first changing fastest."""
    require_memory(16 * np.prod([float(len(places)) for places in per_axis]), "the chosen part of the array")
    flat, stride = per_axis[0], dim[0]
    for places, size in zip(per_axis[1:], dim[1:], strict=True):
        known = (places[:, None] >= 0) & (flat >= 0)
        flat = np.where(known, places[:, None] * stride + flat, -1).ravel()
        stride *= size
    return flat


def cell_places(x: Vector, subscript: Subscript) -> Places:
    """The places for a single subscript. For an array it may be a matrix, of which each row names one cell."""
    if not (isinstance(x, Array) and isinstance(subscript, Matrix) and subscript.ncol == len(x.dim)):
        return find_places(subscript, x.length, x.names)
    if subscript.type == "logical":
        return find_places(subscript, x.length)
    rows = np.arange(subscript.nrow)
    if subscript.is_number:
        if (subscript.data < 0).any():
            raise InputError("negative values are not allowed in a matrix subscript")
        rows = rows[(subscript.grid() != 0).all(axis=1)]
    per_axis = [axis_places(subscript.pick(rows + axis * subscript.nrow), x, axis) for axis in range(len(x.dim))]
    flat = np.ravel_multi_index(per_axis, x.dim, mode="clip", order="F")
    return Places(np.where(np.min(per_axis, axis=0) < 0, -1, flat))


def as_number(subscript: Vector) -> Vector:
    """To ``[[``, TRUE is 1, and no mask."""
    return Vector(subscript.numbers(), "double") if subscript.type == "logical" else subscript


def single_cell(x: Vector, subscripts: Sequence[Subscript]) -> int:
    """The flat place of ``x[[i, j]]``."""
    if not isinstance(x, Array) or len(subscripts) != len(x.dim):
        raise InputError(f"incorrect number of subscripts: {len(subscripts)} for what is {describe(x)}")
    per_axis = []
    for axis, subscript in enumerate(subscripts):
        if isinstance(subscript, Empty) or subscript.length != 1 or (subscript.is_number and subscript.data[0] < 1):
            raise InputError("[[ takes exactly one element")
        per_axis.append(axis_places(as_number(subscript), x, axis))
    place = int(grid_places(per_axis, x.dim)[0])
    if place < 0:
        raise InputError("subscript out of bounds: NA")
    return place


def single_place(subscript: Subscript, size: int, names: Names) -> Places:
    """The one place that ``[[`` takes."""
    if isinstance(subscript, Empty) or subscript.length != 1:
        raise InputError("[[ takes exactly one element")
    found = find_places(as_number(subscript), size, names)
    if len(found.places) != 1:
        raise InputError("[[ takes exactly one element")
    return found

"""Making R vectors from arrays and Python lists. None of these copies an array that has the right dtype."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from rstyle.values.coded import Coded
from rstyle.values.dates import Timed
from rstyle.values.memory import require_memory
from rstyle.values.missing import NA_REAL
from rstyle.values.vectors import Factor, List, Matrix, Positions, SomeNames, Type, Vector, objects


def double(numbers: ArrayLike, names: SomeNames = None) -> Vector:
    """Doubles. A plain NaN stays NaN, so write `NA_REAL` for NA."""
    cells = numbers if isinstance(numbers, Timed) else np.asarray(numbers, np.float64).ravel("F")
    return Vector(cells, "double", names)


def integer(numbers: ArrayLike, names: SomeNames = None) -> Vector:
    """Integers, from whole numbers with any NaN for NA."""
    cells = np.asarray(numbers).ravel("F")
    if cells.dtype.kind not in "iu" and not np.isnan(cells).any():
        cells = cells.astype(np.int64)
    return Vector(cells, "integer", names)


def as_positions(x: Vector) -> Vector:
    """Plain integers, marked as counting from 1. Anything else stays as it is."""
    is_plain = type(x) is Vector and x.type == "integer" and not x.attributes
    return Positions(x.data, x.names) if is_plain and x.data.dtype.kind == "i" else x


def logical(truth: ArrayLike, missing: np.ndarray | None = None, names: SomeNames = None) -> Vector:
    """Logicals, from booleans and a mask of those that are NA."""
    cells = np.asarray(truth, bool).ravel("F")
    if missing is not None and missing.any():
        cells = np.where(missing.ravel("F"), NA_REAL, cells)
    return Vector(cells, "logical", names)


def character(strings: Iterable[str | None] | Coded, names: SomeNames = None) -> Vector:
    """Text, from strings with None for NA, or from the labels of anything coded."""
    if isinstance(strings, Coded) and strings.has_missing_level:
        return Vector(Factor(strings).strings(), "character", names)
    if isinstance(strings, Coded):
        return Vector(Coded(strings.codes, strings.levels, "text"), "character", names)
    return Vector(objects(strings), "character", names)


def from_storage(cells: np.ndarray | Coded, names: SomeNames = None) -> Vector:
    """The vector that a flat array or a `Coded` stands for, by its dtype or kind. Objects are text."""
    if not isinstance(cells, Coded):
        types: dict[str, Type] = {"b": "logical", "i": "integer", "u": "integer", "f": "double", "O": "character"}
        return Vector(cells, types[cells.dtype.kind], names)
    if cells.kind == "logical":
        return logical(cells.codes == 1, cells.codes < 0, names)
    return Factor(cells, names) if cells.is_factor else Vector(cells, "character", names)


def matrix_of(grid: np.ndarray, rows: SomeNames = None, columns: SomeNames = None) -> Matrix:
    """A matrix of the type that a 2-D array's dtype stands for."""
    return from_storage(grid.ravel("F")).with_dim(grid.shape, (rows, columns))  # type: ignore[return-value]


def missing_values(type: Type, count: int = 1) -> Vector:
    """NA of that type, or NULL items for a list."""
    if type == "list":
        return List([None] * count)
    if type == "character":
        return character([None] * count)
    return Vector(np.full(count, NA_REAL), "logical" if type == "NULL" else type)


def sequence(start: float, stop: float) -> Vector:
    """R's ``start:stop``: integers if it starts at a whole number, and allowing for rounding in the last step."""
    steps = abs(stop - start)
    require_memory(24 * steps, f"a sequence of {steps:.3g} numbers")
    offsets = np.arange(int(steps + 1e-10) + 1) * (1 if stop >= start else -1)
    if start % 1 == 0 and max(abs(start), abs(stop)) < 2**31:
        return Vector(int(start) + offsets, "integer")
    return Vector(start + offsets, "double")

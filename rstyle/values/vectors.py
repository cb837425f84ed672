"""R's vectors, factors, arrays, lists and data frames.

As in R, each of them is a vector: a flat run of cells of one `type`, with attributes. An array's cells are in
column-major order, and a data frame is a list of columns.

========== ===========================================================================================================
type       ``x.data``
========== ===========================================================================================================
logical    bool; or float64 where there is an NA, which is any NaN
integer    any integer dtype; or float64 where there is an NA. A factor's are its codes, from 1
double     float64, with `NA_REAL` for NA and any other NaN for NaN. For dates and times it is a `Timed` array
character  objects: a ``str``, or None for NA. ``x.coded()`` gives each distinct text once, which is quicker to work on
list       objects: a `Vector`, None for NULL, or anything else, such as a function, a formula or a fit
========== ===========================================================================================================

Cells are shared between values, so code never writes to ``x.data``, ``x.names`` or the attributes of a value that it
was given. Only `assignment` changes a value in place, after it has made the cells that value's own.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal, Self, TypeAlias

import numpy as np
import pandas as pd

from rstyle.values.coded import Coded, label_of, relabelled
from rstyle.values.dates import Dates, Timed
from rstyle.values.missing import NA_REAL, nan_as_na
from rstyle.values.python_face import PythonFace

Type = Literal["NULL", "logical", "integer", "double", "character", "list"]
RObject: TypeAlias = object
"""Whatever R code can hold: a `Vector`, None for NULL, a function, a formula or a fit."""
Names: TypeAlias = np.ndarray | None
"""An object array of ``str``, in which "" is no name and None is NA."""
SomeNames: TypeAlias = Iterable[str | None] | None

_NO_ATTRIBUTES: Mapping[str, RObject] = {}
_NO_CELLS = np.empty(0, bool)


def objects(items: Iterable[object]) -> np.ndarray:
    """A flat object array, whatever the items are."""
    if type(items) is np.ndarray and items.dtype == object:
        return items
    return np.fromiter(items.tolist() if isinstance(items, np.ndarray | pd.Index) else items, object)


def as_names(names: SomeNames) -> Names:
    return None if names is None else objects(names)


class Vector(PythonFace):
    """An R vector. Make one with `double`, `integer`, `logical` or `character`, or from another with `like`."""

    # All kinds of vector have the same slots, so that an assignment can turn one kind into another, as R's can.
    __slots__ = ("attributes", "cells", "dim", "dimnames", "names", "room", "row_names", "titles", "type")

    def __init__(self, cells: np.ndarray | Coded, type: Type, names: SomeNames = None) -> None:
        self.cells = cells
        """The storage, for this package alone. Other code reads `data`, `numbers`, `strings` or `coded`."""
        self.room: np.ndarray | None = None
        """The array that `cells` is the start of, while nothing else can see it and it may be written to."""
        self.type = type
        self.names = None if names is None else objects(names)
        self.dim: tuple[int, ...] | None = None
        self.dimnames: tuple[Names, ...] | None = None
        self.titles: tuple[str, ...] | None = None
        """R's ``names(dimnames(x))``."""
        self.row_names: range | np.ndarray | None = None
        self.attributes = _NO_ATTRIBUTES
        """All other attributes, by R's names. ``"class"`` is there only where it was set, as on a table."""

    @property
    def length(self) -> int:
        """R's ``length``. Python's ``len`` counts the rows of a matrix or a data frame."""
        return len(self.cells)

    @property
    def storage(self) -> np.ndarray | Coded:
        """The cells as they are held, to be shared with another value."""
        self.room = None
        return self.cells

    @property
    def data(self) -> np.ndarray:
        """The cells as a flat array; the table at the top of this module has their form."""
        cells = self.storage
        if isinstance(cells, Coded):
            return cells.spread(objects(cells.levels), None)
        return cells.astype(np.float64) if self.type == "double" and cells.dtype != np.float64 else cells

    def numbers(self) -> np.ndarray:
        """The cells of a logical, integer or double vector as float64. `as_numbers` checks the type first."""
        data = self.data
        return np.asarray(data if self.type == "double" else nan_as_na(data), np.float64)

    def strings(self) -> np.ndarray:
        """R's ``as.character`` of an atomic vector: objects, with None for NA. A factor gives its labels."""
        if self.type == "character":
            return self.data
        labelled = self.coded()
        return labelled.spread(objects(labelled.level_names() if labelled.is_factor else labelled.levels), None)

    def coded(self) -> Coded:
        """An atomic vector as codes and distinct labels. Numbers give a factor, with its levels in numerical order."""
        cells = self.storage
        if isinstance(cells, Coded):
            return cells
        if self.type == "logical":
            truth = cells.view(np.int8) if cells.dtype == bool else np.where(np.isnan(cells), -1, cells).astype(np.int8)
            return Coded(truth, ("FALSE", "TRUE"), "logical")
        if self.type == "character":
            codes, distinct = pd.factorize(cells)
            return Coded(codes, tuple(distinct.tolist()), "text")
        is_narrow = self.type == "double" and cells.dtype == np.float32
        codes, distinct = pd.factorize(np.asarray(cells if is_narrow else self.data), sort=True)
        if isinstance(cells, Dates):
            labels = cells.like(distinct).labels()
        elif self.type == "integer":
            labels = [str(int(number)) for number in distinct.tolist()]
        else:
            labels = list(map(label_of, distinct))
        return replace(relabelled(codes, labels), kind="factor")

    def is_na(self) -> np.ndarray:
        """Which cells are NA or NaN, as a flat boolean array."""
        cells = self.cells
        if isinstance(cells, Coded):
            return cells.codes < 0
        if self.type == "list":
            return np.array([isinstance(item, Vector) and item.length == 1 and item.is_na()[0] for item in cells], bool)
        if self.type == "character":
            return np.asarray(pd.isna(cells))
        return np.asarray(np.isnan(cells)) if cells.dtype.kind == "f" else np.zeros(len(cells), bool)

    @property
    def is_number(self) -> bool:
        """Whether arithmetic applies: it is logical, integer or double, and no factor."""
        return self.type in ("double", "integer", "logical") and not isinstance(self, Factor)

    @property
    def timed(self) -> Timed | None:
        """The cells with their unit and zone, if they are dates, times or durations."""
        return self.storage if isinstance(self.cells, Timed) else None  # type: ignore[return-value]

    @property
    def classes(self) -> tuple[str, ...]:
        """The ``class`` attribute, where one was set."""
        given = self.attributes.get("class")
        return tuple(given.strings()) if isinstance(given, Vector) else ()

    def copy(self) -> Self:
        """A new value with the same contents. The cells are shared until one of the two is assigned into."""
        twin = object.__new__(type(self))
        twin.become(self)
        if self.type == "list":
            twin.cells = _own_items(self.data)
        return twin

    def become(self, other: Vector) -> None:
        """Take on another value's kind and contents, in place."""
        self.__class__ = other.__class__
        self.cells, self.room, self.type, self.names = other.storage, None, other.type, other.names
        self.dim, self.dimnames, self.titles = other.dim, other.dimnames, other.titles
        self.row_names, self.attributes = other.row_names, other.attributes

    def like(self, other: Vector) -> Vector:
        """The cells of `other`, which is as long, with this value's names, dimensions and other attributes."""
        if self.dim is None:
            result = other.with_names(self.names)
        else:
            result = other.with_dim(self.dim, self.dimnames, self.titles)
        result.attributes = self.attributes
        return result

    def bare(self) -> Vector:
        """The cells alone. A factor stays a factor, and dates stay dates."""
        return from_cells(self.storage, self.type)

    def with_names(self, names: SomeNames) -> Vector:
        """The cells as a plain vector, factor or list with these names."""
        result = self.bare()
        result.names = as_names(names)
        return result

    def with_dim(
        self, dim: Sequence[int], dimnames: Sequence[SomeNames] | None = None, titles: Sequence[str] | None = None
    ) -> Array:
        """The cells as an array, or as a matrix if there are two dimensions. A factor gives its labels."""
        cells, type = (self.coded(), "character") if isinstance(self, Factor) else (self.bare().cells, self.type)
        if isinstance(cells, Coded):
            cells = replace(cells, kind="text", contrast=None)
        result = (Matrix if len(dim) == 2 else Array)(cells, type)  # type: ignore[arg-type]
        result.dim = tuple(map(int, dim))
        result.titles = None if titles is None else tuple(titles)
        if dimnames is not None and (titles is not None or any(labels is not None for labels in dimnames)):
            given = zip(dimnames, dim, strict=True)
            result.dimnames = tuple(as_names(labels) if size else None for labels, size in given)
            # The names of a one-way table are its dimnames.
            result.names = result.dimnames[0] if len(dim) == 1 else None
        return result

    def with_attributes(self, changes: Mapping[str, RObject]) -> Self:
        """A copy with these attributes set, or removed by None."""
        result = self.copy()
        result.attributes = {name: value for name, value in {**self.attributes, **changes}.items() if value is not None}
        return result

    def pick(self, places: np.ndarray, any_missing: bool = False) -> Vector:
        """The cells at these places from 0, with their names. With `any_missing`, a place of -1 gives NA."""
        names = self.names
        if names is not None:
            names = _picked(names, places, None if any_missing else _NOTHING)
        result = from_cells(pick_cells(self.cells, self.type, places, any_missing), self.type)
        result.names = names
        return result


_NOTHING = object()


def _picked(cells: np.ndarray, places: np.ndarray, missing: object) -> np.ndarray:
    if missing is _NOTHING or not len(places) or places.item(places.argmin()) >= 0:
        return cells.take(places)
    known = places >= 0
    result = np.full(len(places), missing, np.float64 if missing is NA_REAL else cells.dtype)
    result[known] = cells.take(places[known])
    return cells.like(result) if isinstance(cells, Timed) else result


def pick_cells(cells: np.ndarray | Coded, type: Type, places: np.ndarray, any_missing: bool) -> np.ndarray | Coded:
    if isinstance(cells, Coded):
        codes = _picked(cells.codes, places, -1 if any_missing else _NOTHING)
        if cells.kind == "text" and 8 * len(codes) < len(cells.levels):
            # A few texts out of many leave the other labels behind, or all later work on them would be as slow.
            return objects(cells.levels[code] if code >= 0 else None for code in codes.tolist())
        return cells.with_codes(codes)
    missing = None if type in ("character", "list") else NA_REAL
    return _picked(cells, places, missing if any_missing else _NOTHING)


def from_cells(cells: np.ndarray | Coded, type: Type) -> Vector:
    """A vector, factor or list without attributes."""
    if isinstance(cells, Coded) and cells.is_factor:
        return Factor(cells)
    return List(cells) if type == "list" else Vector(cells, type)  # type: ignore[arg-type]


class Positions(Vector):
    """Whole numbers that count from 1, as ``sample(n)``, ``which`` and ``order`` give them.

    They are integers to R. numpy sees floats, so that ``X[train]`` and ``.iloc`` refuse them instead of being a row
    off. Arithmetic drops the mark: ``train - 1`` is what Python's brackets want.
    """

    __slots__ = ()
    counts_from_one = True

    def __init__(self, cells: np.ndarray, names: SomeNames = None) -> None:
        super().__init__(cells, "integer", names)

    def with_names(self, names: SomeNames) -> Vector:
        return Positions(self.data, names)

    def pick(self, places: np.ndarray, any_missing: bool = False) -> Vector:
        picked = super().pick(places, any_missing)
        return Positions(picked.data, picked.names)


class Factor(Vector):
    __slots__ = ()
    cells: Coded

    def __init__(self, cells: Coded, names: SomeNames = None) -> None:
        super().__init__(cells, "integer", names)

    @property
    def levels(self) -> tuple[str, ...]:
        return self.cells.levels

    @property
    def ordered(self) -> bool:
        return self.cells.kind == "ordered"

    def contrast_attribute(self) -> dict[str, RObject]:
        """R's attribute "contrasts", if any were set."""
        choice = self.cells.contrast
        return {} if choice is None else {"contrasts": choice.as_attribute(self.levels, self.ordered)}

    @property
    def data(self) -> np.ndarray:
        codes = self.coded().codes.astype(np.int64) + 1
        return codes if codes.all() else np.where(codes == 0, NA_REAL, codes)


class Array(Vector):
    """A vector with dimensions; make one with `Vector.with_dim`. A table is an array with the class "table"."""

    __slots__ = ()
    dim: tuple[int, ...]

    def labels(self, axis: int) -> Names:
        """The names along one dimension, counted from 0."""
        return None if self.dimnames is None else self.dimnames[axis]

    def grid(self) -> np.ndarray:
        """`data`, in the array's shape."""
        return self.data.reshape(self.dim, order="F")


class Matrix(Array):
    __slots__ = ()

    @property
    def nrow(self) -> int:
        return self.dim[0]

    @property
    def ncol(self) -> int:
        return self.dim[1]


class FactorMatrix(Factor, Matrix):
    """A factor with two dimensions, as ``t`` makes of one."""

    __slots__ = ()

    @classmethod
    def of(cls, factor: Factor, shaped: Vector) -> FactorMatrix:
        result = cls(factor.coded())
        result.dim, result.dimnames = shaped.shape, shaped.dimnames
        return result


def _own_items(items: Iterable[RObject]) -> np.ndarray:
    """A list holds copies, so that assigning into one of its items changes nothing outside it."""
    return np.fromiter((item.copy() if isinstance(item, Vector) else item for item in items), object)


class List(Vector):
    __slots__ = ()

    def __init__(self, items: Iterable[RObject], names: SomeNames = None) -> None:
        super().__init__(_own_items(items), "list", names)

    def get(self, name: str) -> RObject:
        """The first item of exactly that name, or None."""
        names = [] if self.names is None else self.names.tolist()
        return self.data[names.index(name)] if name in names else None


class DataFrame(List):
    """A list of equally long columns, of which each is a vector, a factor, a list or a matrix."""

    __slots__ = ()
    names: np.ndarray
    row_names: range | np.ndarray
    """``range(1, n + 1)`` for R's automatic row names; otherwise integers, or an object array of text."""

    def __init__(
        self, columns: Iterable[Vector], names: Iterable[str], row_names: range | np.ndarray | None = None
    ) -> None:
        super().__init__(columns, names)
        if row_names is None:
            row_names = range(1, (len(self.data[0]) if self.length else 0) + 1)
        self.row_names = row_names

    @property
    def nrow(self) -> int:
        return len(self.row_names)

    @property
    def ncol(self) -> int:
        return self.length

    def column_values(self) -> list[Vector]:
        return list(self.data)

    def row_labels(self) -> np.ndarray:
        """R's ``rownames``, as text."""
        names = self.row_names
        return names if isinstance(names, np.ndarray) and names.dtype == object else objects(map(str, names))

    def like(self, other: Vector) -> Vector:
        return DataFrame(other.data, self.names, self.row_names)


def null() -> Vector:
    """NULL as an empty vector, for code that treats it as one. It leaves `simplify` as None."""
    return Vector(_NO_CELLS, "NULL")

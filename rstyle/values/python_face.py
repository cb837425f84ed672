"""How an R value looks to Python, numpy and pandas: as an array without labels, which pairs by position."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import compress
from typing import TYPE_CHECKING, ClassVar, cast

import numpy as np
from numpy.typing import DTypeLike

import rstyle.values as values
from rstyle.rtext.reports import Part, Reportable
from rstyle.runtime.arguments import FromZero
from rstyle.values.protocols import Operators

if TYPE_CHECKING:
    from rstyle.values.vectors import Vector

_OF_NUMPY = frozenset(
    {"all", "any", "argmax", "argmin", "argsort", "astype", "clip", "cumprod", "cumsum", "dot", "dtype", "flatten"}
    | {"item", "max", "mean", "min", "nonzero", "prod", "ravel", "reshape", "round", "squeeze", "sum"}
)
"""The attributes of an array that an R value has too. They are numpy's, and give plain arrays."""
_SUMMARIES = frozenset({"all", "any", "cumprod", "cumsum", "max", "mean", "min", "prod", "std", "sum", "var"})


class NoSuchAttribute(AttributeError, TypeError):
    """An R value was taken for another kind of object. Like rstyle's other refusals, this is a TypeError too."""


class PythonFace(Operators, Reportable):
    __slots__ = ()

    counts_from_one: ClassVar[bool] = False
    # Above numpy's, so that `array - x` comes to our operator, and below pandas', so that `series -= x` stays theirs.
    __array_priority__ = 10
    __hash__ = None  # type: ignore[assignment]

    @property
    def __pandas_priority__(self) -> int:
        """Above pandas' for text and factors, since its columns of strings compare only with arrays and lists."""
        x = self._vector
        return 5000 if x.type == "character" or isinstance(x, values.Factor) else 0

    @property
    def _vector(self) -> Vector:
        return cast("Vector", self)

    @property
    def shape(self) -> tuple[int, ...]:
        x = self._vector
        if x.row_names is not None:
            return len(x.row_names), x.length
        return (x.length,) if x.dim is None else x.dim

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return int(np.prod(self.shape))

    def __len__(self) -> int:
        return self.shape[0]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray:
        return values.to_python.to_numpy(self._vector, dtype)

    def __array_wrap__(
        self, array: np.ndarray, context: tuple[object, ...] | None = None, return_scalar: bool = False
    ) -> object:
        """numpy's functions give plain arrays, but ``np.exp`` keeps the names, since it makes tables of odds ratios."""
        if context is not None and values.one_column.is_column(self._vector):
            return values.one_column.ufunc_result(self._vector, array, context)
        if context is not None and context[0] is np.exp and array.shape == self.shape:
            return self._labelled_alike(array)
        return array[()] if return_scalar else array

    def __array_function__(
        self, function: object, types: object, args: tuple[object, ...], kwargs: dict[str, object]
    ) -> object:
        return values.one_column.call_numpy(function, args, kwargs)  # type: ignore[arg-type]

    def _labelled_alike(self, numbers: np.ndarray) -> Vector | np.ndarray:
        """The numbers under this value's names, if it has any."""
        x = self._vector
        if isinstance(x, values.DataFrame):
            if x.length != numbers.shape[1]:
                return numbers
            return values.DataFrame([values.double(column) for column in numbers.T], x.names, x.row_names)
        if x.names is None and x.dimnames is None:
            return numbers
        return x.like(values.double(numbers.ravel("F")))

    def _tables(self) -> list[Part]:
        return values.reporting.parts_of(self._vector)

    def _repr_html_(self) -> None:  # type: ignore[override]
        """None, so that a notebook shows R's text."""

    def to_numpy(self, dtype: DTypeLike | None = None) -> np.ndarray:
        """A copy as a numpy array. Missing numbers are NaN, and missing text is None."""
        return self.__array__(dtype)

    def to_pandas(self) -> values.to_python.Labelled:
        """A copy as a Series or a DataFrame, with R's names as its labels. A list gives a dict or a list."""
        return values.to_python.to_pandas(self._vector)

    def tolist(self) -> list[object]:
        """The elements as plain Python values."""
        return values.to_python.to_list(self._vector)

    def __getattr__(self, name: str) -> object:
        x = self._vector
        if name in _SUMMARIES and isinstance(x, values.DataFrame):
            # pandas would give one for each column, and numpy one for all.
            raise NoSuchAttribute(
                f"an R DataFrame has no {name}(); use r.sapply(d, ...), or convert it with .to_pandas()"
            )
        if name in ("argmin", "argmax") and self.ndim == 1:
            return lambda *args, **options: FromZero(getattr(self.__array__(), name)(*args, **options))
        if name in ("astype", "clip", "round") and values.one_column.is_column(x):
            method = getattr(self.__array__(), name)
            return lambda *args, **options: values.one_column.as_column(x, method(*args, **options))
        if name in ("std", "var"):
            # As in R and pandas, these divide by n - 1. np.std(x) still divides by n, since it passes its own ddof.
            return partial(getattr(self.__array__(), name), ddof=1)
        if name in _OF_NUMPY or (name == "T" and self.ndim == 2):
            return getattr(self.__array__(), name)
        hint = "; for pandas' methods, convert it with .to_pandas()" * (not name.startswith("_"))
        raise NoSuchAttribute(f"an R {type(self).__name__} has no attribute {name!r}{hint}")

    def __iter__(self) -> Iterator[object]:
        return values.to_python.iterate(self._vector)

    def __contains__(self, item: object) -> bool:
        x = self._vector
        if x.type == "list":
            return x.names is not None and item in x.names.tolist()
        if isinstance(x, values.Factor) and isinstance(item, int | float):
            item = values.label_of(item)
        return item in x.bare().tolist()

    def __getitem__(self, key: object) -> object:
        return values.brackets.read_plain(self._vector, key)

    def __setitem__(self, key: object, value: object) -> None:
        values.brackets.write_plain(self._vector, key, value)

    def __bool__(self) -> bool:
        """R's ``if (x)``."""
        return values.to_python.as_condition(self._vector)

    def __float__(self) -> float:
        return values.to_python.only_number(self._vector)

    def __int__(self) -> int:
        if self.counts_from_one:
            values.scalars.refuse_integer_dtype(int)
        return int(float(self))

    def __round__(self, digits: int | None = None) -> object:
        return values.to_python.rounded(self._vector, digits or 0)

    def __format__(self, spec: str) -> str:
        return format(np.array(self.tolist()).item(), spec) if spec else repr(self)

    def __copy__(self) -> Vector:
        return self._vector.copy()

    def __getstate__(self) -> tuple[None, dict[str, object]]:
        slots = values.Vector.__slots__
        cells = self._vector.cells
        if isinstance(cells, values.Coded) and cells.kind == "text" and not (used := cells.used()).all():
            # Text that was picked from a longer vector still has the labels of the rest, which must not be saved.
            cells = values.character(cells.with_levels(tuple(compress(cells.levels, used)))).cells
        return None, {name: getattr(self, name) for name in slots} | {"cells": cells, "room": None}

    def __repr__(self) -> str:
        return values.printing.print_text(self._vector)

"""Three-way arrays, such as predictions by row, response and model."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstyle.errors import InputError
from rstyle.results.numbering import r_labels
from rstyle.results.values import RMatrix, r_cells, r_names
from rstyle.rtext.layout import matrix_text
from rstyle.rtext.options import OPTIONS
from rstyle.rtext.reports import Part, Reportable
from rstyle.runtime.arguments import positions
from rstyle.values import Vector


class RArray(Reportable, np.ndarray):
    """A three-way numpy array with R's ``dimnames``, which prints as R's does.

    An index may be a name, as in ``val["CV", 0]``. A slice has no names.

    In arithmetic a vector runs down the first axis, as in R, so that ``predictions - y`` pairs each row with its own
    response. The same holds for a slice or a copy whose last axis has length 1. R would have dropped that axis, whereas
    numpy would pair each row with every response.
    """

    dimnames: tuple[pd.Index | None, ...] | None = None
    holds_means: bool | None = None  # whether predictions are on the scale of the response, if that is known
    # These priorities are above those of pandas' objects, so that pandas leaves arithmetic to this class.
    __pandas_priority__ = __array_priority__ = 5000

    @classmethod
    def of(cls, values: np.ndarray, *dimnames: Sequence[object] | pd.Index | None) -> RArray:
        array = values.view(cls)
        array.dimnames = tuple(None if names is None else _names(names) for names in dimnames)
        return array

    def __reduce__(self) -> str | tuple[object, ...]:
        plain = np.asarray(self)
        return plain.__reduce__() if self.dimnames is None else (RArray.of, (plain, *self.dimnames))

    def __deepcopy__(self, memo: object) -> Any:
        return self.__copy__()

    def __copy__(self) -> Any:
        return np.array(self) if self.dimnames is None else RArray.of(np.array(self), *self.dimnames)

    def __getitem__(self, key: Any) -> Any:
        parts = key if isinstance(key, tuple) else (key,)
        if self.dimnames is not None and any(isinstance(part, str) for part in parts):
            for place in [place for place, part in enumerate(parts) if part is Ellipsis]:
                parts = (*parts[:place], *[slice(None)] * (4 - len(parts)), *parts[place + 1 :])
            key = tuple(
                positions(part, size, "the index", names)[0] if isinstance(part, str) else part
                for part, size, names in zip(parts, self.shape, self.dimnames, strict=False)
            )
        values = np.asarray(self)[key]
        return values.view(RArray) if _is_column(values) and values.ndim <= self.ndim else values

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: object, **options: object) -> object:
        # When a slice meets a whole array, the whole array decides the shape and the names.
        for value in inputs:
            if isinstance(value, RArray) and value.dimnames is not None and self.dimnames is None:
                return value.__array_ufunc__(ufunc, method, *inputs, **options)
        rows = None if self.dimnames is None else self.dimnames[0]
        for value in inputs:
            if isinstance(value, pd.Series) and rows is not None and _are_reordered(value.index, rows):
                raise InputError("the vector has the array's rows in another order; reorder it, or use .to_numpy()")
        operands = [np.asarray(value) for value in inputs]
        is_elementwise = method == "__call__" and ufunc.signature is None
        as_in_r = is_elementwise and (self.dimnames is not None or _is_column(self))
        if as_in_r:
            operands = [self._down_the_rows(value) for value in operands]
        if isinstance(targets := options.get("out"), tuple):
            options["out"] = tuple(np.asarray(target) for target in targets)
        result = getattr(ufunc, method)(*operands, **options)
        if not (as_in_r and isinstance(result, np.ndarray) and result.shape == self.shape):
            return result
        return result.view(RArray) if self.dimnames is None else RArray.of(result, *self.dimnames)

    def _down_the_rows(self, value: np.ndarray) -> np.ndarray:
        """An operand that has a value for each row gets further axes of length 1, so that numpy pairs the rows."""
        if value.shape[:1] != self.shape[:1]:
            return value
        return value.reshape(value.shape + (1,) * (self.ndim - value.ndim))

    def __array_function__(
        self,
        function: Callable[..., object],
        types: Iterable[type],
        args: Iterable[object],
        kwargs: Mapping[str, object],
    ) -> object:
        """``np.where`` is not a ufunc, but it must pair the rows as arithmetic does."""
        args = tuple(args)
        if function is not np.where or len(args) != 3 or not _is_column(self):
            return super().__array_function__(function, types, args, kwargs)
        operands = [np.asarray(value) for value in args]
        chosen = np.where(
            *(value.reshape(self.shape) if value.shape == self.shape[:1] else value for value in operands)
        )
        return chosen.view(RArray)

    def to_r_value(self) -> Vector:
        names = [None if axis is None else r_names(axis, counts_rows=True) for axis in self.dimnames or ()]
        return r_cells(self).with_dim(self.shape, names or None)

    @property
    def keys(self) -> Callable[[], Sequence[Hashable] | pd.Index]:
        """The layers' names. With this attribute, pandas refuses the whole array as a new column of a frame."""
        if self.ndim != 3:
            raise AttributeError("keys")
        return self._layers

    def _layers(self) -> Sequence[Hashable] | pd.Index:
        layers = None if self.dimnames is None else self.dimnames[2]
        return range(1, self.shape[2] + 1) if layers is None else layers

    def to_frame(self) -> RMatrix:
        """The array as a matrix, with the columns of its layers side by side."""
        rows, columns, _ = self.dimnames or (None, None, None)
        own = range(1, self.shape[1] + 1) if columns is None else columns
        heads = self._layers() if len(own) == 1 else [f"{name}.{layer}" for layer in self._layers() for name in own]
        return RMatrix(np.asarray(self).reshape(len(self), len(heads), order="F"), rows, list(heads))

    def _tables(self) -> list[Part]:
        return [self.to_frame() if self.ndim == 3 else RMatrix(np.asarray(self))]

    def _repr_html_(self) -> str | None:
        """None, so that a notebook shows R's text."""

    def __repr__(self) -> str:
        if self.dimnames is None:
            return repr(np.asarray(self))
        rows, columns, _ = self.dimnames
        shown = max(1, OPTIONS.max_print // max(self[:, :, 0].size, 1))
        pages = [
            f", , {layer}\n\n{matrix_text(list(self[:, :, place].T), rows, columns)}\n"
            for place, layer in enumerate(self._layers()[:shown])
        ]
        if shown < self.shape[2]:
            pages.append(f" [ omitted {self.shape[2] - shown} slices ]")
        return "\n".join(pages)

    def __str__(self) -> str:
        return str(np.asarray(self)) if self.dimnames is None else repr(self)


def _names(names: Sequence[object] | pd.Index) -> pd.Index:
    return r_labels(pd.Index(names)).rename(None)


def _are_reordered(labels: pd.Index, others: pd.Index) -> bool:
    return len(labels) == len(others) and not labels.equals(others) and bool(labels.isin(others).all())


def _is_column(values: object) -> bool:
    return isinstance(values, np.ndarray) and values.ndim > 1 and values.shape[-1] == 1

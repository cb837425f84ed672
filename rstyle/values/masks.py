"""The result of a comparison that has no NA."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import SupportsIndex

import numpy as np

import rstyle.values as values
from rstyle.values.protocols import Indexable, forward, prefix, reflected
from rstyle.values.vectors import Vector


def _method(symbol: str, name: str) -> Callable[[Mask, object], object]:
    as_in_r = reflected(symbol) if name.startswith("r") else forward(symbol)
    as_in_numpy = getattr(np.ndarray, f"__{name}__")

    def method(self: Mask, other: object) -> object:
        return as_in_numpy(np.asarray(self), other) if self.vector is None else as_in_r(self, other)

    return method


def _both_ways(symbol: str, name: str) -> tuple[Callable[[Mask, object], object], ...]:
    return _method(symbol, name), _method(symbol, f"r{name}")


def _prefix(symbol: str, operation: Callable[[np.ndarray], object]) -> Callable[[Mask], object]:
    as_in_r = prefix(symbol)
    return lambda self: operation(np.asarray(self)) if self.vector is None else as_in_r(self)


class Mask(Indexable, np.ndarray):
    """A logical vector or matrix that is also a read-only numpy array, because pandas takes no other class as a mask.

    Whatever numpy derives from it is a plain array again.
    """

    vector: Vector | None = None

    @classmethod
    def of(cls, vector: Vector) -> Mask:
        cells = vector.data.astype(bool, copy=False)
        mask = (cells if vector.dim is None else cells.reshape(vector.dim, order="F")).view(cls)
        mask.flags.writeable = False
        mask.vector = vector
        return mask

    __add__, __radd__ = _both_ways("+", "add")  # type: ignore[assignment]
    __sub__, __rsub__ = _both_ways("-", "sub")  # type: ignore[assignment]
    __mul__, __rmul__ = _both_ways("*", "mul")  # type: ignore[assignment]
    __truediv__, __rtruediv__ = _both_ways("/", "truediv")  # type: ignore[assignment]
    __pow__, __rpow__ = _both_ways("^", "pow")  # type: ignore[assignment]
    __mod__, __rmod__ = _both_ways("%%", "mod")  # type: ignore[assignment]
    __floordiv__, __rfloordiv__ = _both_ways("%/%", "floordiv")  # type: ignore[assignment]
    __matmul__, __rmatmul__ = _both_ways("%*%", "matmul")  # type: ignore[assignment]
    __and__, __rand__ = _both_ways("&", "and")  # type: ignore[assignment]
    __or__, __ror__ = _both_ways("|", "or")  # type: ignore[assignment]
    __eq__, __ne__ = _method("==", "eq"), _method("!=", "ne")  # type: ignore[assignment]
    __lt__, __le__ = _method("<", "lt"), _method("<=", "le")  # type: ignore[assignment]
    __gt__, __ge__ = _method(">", "gt"), _method(">=", "ge")  # type: ignore[assignment]
    __invert__, __neg__ = _prefix("!", operator.invert), _prefix("-", operator.neg)  # type: ignore[assignment]
    # `mask &= other` gives a new mask, as this one is read-only.
    __iand__, __ior__ = __and__, __or__  # type: ignore[assignment]

    def __getitem__(self, key: object) -> object:  # type: ignore[override]
        if self.vector is not None and isinstance(key, str):
            return self.vector[key]
        return np.asarray(self)[key]  # type: ignore[call-overload]

    def __array_wrap__(self, array: np.ndarray, context: object = None, return_scalar: bool = False) -> np.ndarray:  # type: ignore[override]
        if context is not None and values.one_column.is_column(self):
            return values.one_column.ufunc_result(self.vector, np.asarray(array), context)  # type: ignore[arg-type, return-value]
        return array[()] if return_scalar else np.asarray(array)  # type: ignore[no-any-return]

    def __array_function__(self, function: object, types: object, args: object, kwargs: object) -> object:
        return values.one_column.call_numpy(function, args, kwargs)  # type: ignore[arg-type]

    def astype(self, *args: object, **options: object) -> object:  # type: ignore[override]
        owner = self.vector if values.one_column.is_column(self) else np.asarray(self)
        return owner.astype(*args, **options)  # type: ignore[union-attr, operator, call-overload]

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[object, ...]:
        return np.asarray(self).__reduce_ex__(protocol) if self.vector is None else (Mask.of, (self.vector,))

    def to_numpy(self) -> np.ndarray:
        return np.array(self)

    def to_pandas(self) -> object:
        return np.array(self) if self.vector is None else self.vector.to_pandas()

    def __repr__(self) -> str:
        return repr(np.asarray(self) if self.vector is None else self.vector)

    def __str__(self) -> str:
        return str(np.asarray(self) if self.vector is None else self.vector)

"""Kernels that stay plain functions until a job is large enough to repay loading numba and compiling them."""

import functools
from collections.abc import Callable
from types import FunctionType
from typing import TypeVar, cast

from rstyle.runtime.loading import without_collection

F = TypeVar("F", bound=Callable[..., object])

_OPTIONS: dict[Callable[..., object], dict[str, object]] = {}


def deferred(**options: object) -> Callable[[F], F]:
    """Mark a function for `compiled`, with the options of `rstyle.runtime.compilation.kernel`."""

    def mark(function: F) -> F:
        _OPTIONS[function] = options
        return function

    return mark


@deferred()
def leading_zeros(word: int) -> int:
    """The number of zeros above the highest set bit of a 32-bit word. Compiled, it is one instruction."""
    return 32 - word.bit_length()


def compiled(function: F) -> F:
    """The compiled twin of a marked function, which calls the twins of the marked functions that it names."""
    return cast(F, _twin(function))


@functools.cache
def _twin(function: FunctionType) -> object:
    with without_collection():
        from rstyle.runtime import compilation, intrinsics

    if function is leading_zeros:
        return intrinsics.leading_zeros
    scope = dict(function.__globals__)
    for name in function.__code__.co_names:
        if isinstance(scope.get(name), FunctionType) and scope[name] in _OPTIONS:
            scope[name] = _twin(scope[name])
    return compilation.kernel(FunctionType(function.__code__, scope), **_OPTIONS[function])

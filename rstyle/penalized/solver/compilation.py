"""Compiling kernels that call one another across the files of this folder."""

import functools
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba._dispatcher import compute_fingerprint
from numba.core import cgutils
from numba.extending import intrinsic

from rstyle.runtime.compilation import kernel

F = TypeVar("F", bound=Callable[..., Any])

# numba compiles a kernel once more for each literal that is passed to it. These make ordinary values of literals.
plain_int: Any = np.intp
plain_bool: Any = np.bool_

_FOLDER = Path(__file__).parent
_SOURCES = [_FOLDER / "state.py", *sorted(_FOLDER.glob("*_kernels.py"))]
_CHECKSUM = zlib.crc32(b"".join(source.read_bytes() for source in _SOURCES))
_ENTRY_POINTS: dict[tuple[Any, bytes], Callable[..., bool]] = {}


def entry(function: F, **options: Any) -> F:
    """A kernel that Python calls. It cannot allocate, and so need not count references to its many arrays.

    numba's cache notices edits to a kernel's own file only, so the name it is kept under has a checksum of them all.
    """
    function.__qualname__ += f"_{_CHECKSUM:08x}"
    return kernel(_nrt=False, **options)(function)


def bound(function: Any, *arguments: Any) -> Callable[[], bool]:
    """An entry kernel with its arguments, for calling many times.

    numba would work out the types of their dozens of arrays at each call, which takes longer than a small fit's step.
    """
    key = function, compute_fingerprint(arguments)
    if key not in _ENTRY_POINTS:
        _ENTRY_POINTS[key] = function.compile(tuple(numba.typeof(argument) for argument in arguments))
    return functools.partial(_ENTRY_POINTS[key], *arguments)


def inner(function: F) -> F:
    """A kernel that only other kernels call."""
    return entry(function, no_cpython_wrapper=True)


def inlined(function: F) -> F:
    """An inner kernel that is called for each column or row, where a call would cost more than its work."""
    return entry(function, no_cpython_wrapper=True, forceinline=True)


def expanded(function: F) -> F:
    """A kernel that is written out in its callers, as one that returns a view must be."""
    return entry(function, inline="always")


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    """In a kernel, ``prefetch(array, index)`` asks for that cell's cache line without waiting for it."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address, flag = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t), cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        # The flags say: for reading, into every level of the cache, data and not code.
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind), [address, *map(flag, (0, 3, 1))]
        )

    return numba.void(array, index), emit


prefetch: Any = intrinsic(_prefetch)

"""Compiling kernels that call one another across the files of this folder. None of them allocates."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from rstyle.runtime.compilation import kernel

F = TypeVar("F", bound=Callable[..., object])

# numba compiles a kernel once more for each literal that is passed to it. These make ordinary values of literals.
plain_int: Any = np.intp
plain_bool: Any = np.bool_

_FOLDER = Path(__file__).parent
_SOURCES = [_FOLDER / "state.py", *sorted(_FOLDER.glob("*_kernels.py"))]
_CHECKSUM = zlib.crc32(b"".join(source.read_bytes() for source in _SOURCES))


def entry(function: F) -> F:
    """A kernel that Python calls."""
    return kernel(_stamped(function), allocates=False)


def inner(function: F) -> F:
    """A kernel that only other kernels call."""
    return kernel(_stamped(function), allocates=False, from_python=False)


def inlined(function: F) -> F:
    """An inner kernel that is called for each column or row, where a call would cost more than its work."""
    return kernel(_stamped(function), allocates=False, from_python=False, forceinline=True)


def expanded(function: F) -> F:
    """A kernel that is written out in its callers, as one that returns a view must be."""
    return kernel(_stamped(function), allocates=False, inline="always")


def _stamped(function: F) -> F:
    """numba's cache notices edits to a kernel's own file only, so the name it is kept under has a checksum of all."""
    function.__qualname__ += f"_{_CHECKSUM:08x}"
    return function

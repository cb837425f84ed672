"""Compiling kernels that call one another across the files of this folder. All are lean: see `runtime.lean`."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from rstyle.runtime import intrinsics, lean
from rstyle.runtime.compilation import FASTMATH, kernel

F = TypeVar("F", bound=Callable[..., object])

_FOLDER = Path(__file__).parent
_RUNTIME = [Path(intrinsics.__file__), *Path(lean.__file__).parent.glob("*.py")]
_SOURCES = sorted([_FOLDER / "state.py", *_FOLDER.glob("*_kernels.py"), *_RUNTIME])
_CHECKSUM = zlib.crc32(b"".join(source.read_bytes() for source in _SOURCES))


def entry(function: F) -> F:
    """A kernel that Python calls, through `bound`."""
    # numba's cache notices edits to a kernel's own file only, so the name it is kept under has a checksum of all.
    function.__qualname__ += f"_{_CHECKSUM:08x}"
    return kernel(function, allocates=False, pipeline_class=lean.LeanCompiler)


def inner(function: F) -> F:
    """A kernel that only other kernels call."""
    return lean.fragment(function, FASTMATH, inline=False)


def inlined(function: F) -> F:
    """An inner kernel that is called for each column or row, where a call would cost more than its work."""
    return lean.fragment(function, FASTMATH, inline=True)

"""The one way in which rstyle compiles a kernel. Importing this module loads numba."""

import contextlib
import functools
import os
import sys
from collections.abc import Callable
from typing import Any, TypeVar, overload

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

F = TypeVar("F", bound=Callable[..., Any])

# Reordered sums let dot products vectorise. Full fastmath would assume away NaN and infinity.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "fastmath": {"reassoc", "contract"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}


class _SharedCache(FunctionCache):
    """numba's disk cache, made safe for several processes, which announces the first miss."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba would first import all that its compiler knows, a fifth of a second that compiled code has no use for.
        # It needs only the allocator; a miss goes on to the compiler, which sets itself up.
        rtsys.initialize(target_context)
        compiled = None
        with self._guard_against_spurious_io_errors():
            compiled = self._load_overload(sig, target_context)
        if compiled is None:
            _announce()
        return compiled

    def save_overload(self, sig: Any, data: Any) -> None:
        from filelock import FileLock

        # numba numbers its files from an index that it reads and then rewrites; two writers could cross them.
        with contextlib.suppress(OSError), FileLock(os.path.join(self.cache_path, "rstyle.lock")):
            super().save_overload(sig, data)


@functools.cache
def _announce() -> None:
    print("rstyle: compiling numerical kernels; later runs will reuse them.", file=sys.stderr, flush=True)


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(**options: Any) -> Callable[[F], F]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Compile a function on first use and cache it on disk; ``options`` override the defaults given to numba.

    The cache lies beside the source or, for a read-only install, in the user's cache folder.
    """
    if function is None:
        return functools.partial(kernel, **options)
    dispatcher = numba.njit(**{**_OPTIONS, **options})(function)
    # With no writable folder at all, numba raises RuntimeError; the kernel is then compiled in each process.
    with contextlib.suppress(RuntimeError):
        dispatcher._cache = _SharedCache(function)
    return dispatcher

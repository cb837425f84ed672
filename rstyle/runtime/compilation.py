"""The one way in which rstyle compiles a kernel. Importing this module loads numba.

Only this file and `lean` use undocumented parts of numba, which is why pyproject.toml caps numba's version. Each
use says what it gains; measure that again before raising the cap.
"""

import contextlib
import functools
import os
import sys
import warnings
from collections.abc import Callable, Hashable
from typing import TypeVar, cast, overload

import numba
from numba._dispatcher import compute_fingerprint
from numba.core.base import BaseContext
from numba.core.caching import FunctionCache
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.dispatcher import Dispatcher
from numba.core.runtime import rtsys

from rstyle.runtime.lean import type_of
from rstyle.runtime.loading import without_collection
from rstyle.runtime.threads import check_interrupt

F = TypeVar("F", bound=Callable[..., object])
Outcome = TypeVar("Outcome")

# Reordered sums let dot products vectorise. Full fastmath would assume away NaN and infinity.
FASTMATH = {"reassoc", "contract"}
_OPTIONS = {"nogil": True, "fastmath": FASTMATH, "error_model": "numpy"}
_LOCK_SECONDS = 10
_ENTRY_POINTS: dict[Hashable, Callable[..., object]] = {}


class _SharedCache(FunctionCache):
    """numba's disk cache, made safe against damage and against other processes, which announces the first miss."""

    def load_overload(self, sig: object, target_context: BaseContext) -> CompileResult | None:
        # numba would first import all that its compiler knows, a third of a second that compiled code has no use for.
        # It needs only the allocator; a miss goes on to the compiler, which sets itself up.
        rtsys.initialize(target_context)
        try:
            compiled = self._load_overload(sig, target_context)
        except Exception:
            # A damaged pickle can raise anything. Emptying the index lets the kernel be saved afresh.
            compiled = None
            with contextlib.suppress(OSError):
                self.flush()
        if compiled is None:
            check_interrupt()
            _announce()
        return compiled

    def save_overload(self, sig: object, data: CompileResult) -> None:
        from filelock import FileLock

        # numba numbers its files from an index that it reads and then rewrites; two writers could cross them.
        lock = FileLock(os.path.join(self.cache_path, "rstyle.lock"), timeout=_LOCK_SECONDS)
        with contextlib.ExitStack() as held:
            # Where the file system has no locks, the kernel is saved as numba itself would save it.
            with contextlib.suppress(OSError, NotImplementedError), warnings.catch_warnings(action="ignore"):
                held.enter_context(lock)
            with contextlib.suppress(OSError):
                super().save_overload(sig, data)
        check_interrupt()


@functools.cache
def _announce() -> None:
    print("rstyle: compiling numerical kernels; later runs will reuse them.", file=sys.stderr, flush=True)


@overload
def kernel(function: F, /, **options: object) -> F: ...
@overload
def kernel(**options: object) -> Callable[[F], F]: ...
def kernel(function: F | None = None, /, **options: object) -> F | Callable[[F], F]:
    """Compile a function on first use and cache it on disk; ``options`` override the defaults given to numba.

    The cache lies beside the source or, for a read-only install, in the user's cache folder. Two options are ours:
    ``allocates=False`` spares a kernel that makes no arrays from counting references, which halves a small fit's time,
    and ``from_python=False`` spares compiling a wrapper for a kernel that only other kernels call.
    """
    if function is None:
        return functools.partial(kernel, **options)
    savings = {
        "_nrt": options.pop("allocates", True),
        "no_cpython_wrapper": not options.pop("from_python", True),
        "no_cfunc_wrapper": True,
    }
    dispatcher = numba.njit(**(_OPTIONS | savings | options))(function)  # type: ignore[call-overload]
    # With no writable folder at all, numba raises RuntimeError; the kernel is then compiled in each process.
    with contextlib.suppress(RuntimeError):
        dispatcher._cache = _SharedCache(function)
    return cast(F, dispatcher)


def bound(function: Callable[..., Outcome], *arguments: object, **constants: int) -> Callable[[], Outcome]:
    """A lean kernel with its arguments, compiled for the values that ``constants`` gives to some of their fields.

    numba would work out the types of their dozens of arrays at each call, which makes a small fit half as slow again.
    """
    key = function, compute_fingerprint(arguments), *constants.values()  # type: ignore[arg-type]
    if key not in _ENTRY_POINTS:
        types = tuple(type_of(argument, constants) for argument in arguments)
        with global_compiler_lock, without_collection():
            _ENTRY_POINTS[key] = cast(Dispatcher, function).compile(types)
    return cast(Callable[[], Outcome], functools.partial(_ENTRY_POINTS[key], *arguments))

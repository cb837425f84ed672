"""Running independent pieces of work in threads, so that Ctrl-C still stops them."""

import contextlib
import functools
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Any, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_worker = threading.local()
_holding = threading.Lock()
_holders: list[None] = []
_restore: list[tuple[Any, int]] = []


def available_cores() -> int:
    """The number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_threads(
    function: Callable[[Item], Outcome], items: Iterable[Item], threads: int | None = None
) -> list[Outcome]:
    """``[function(item) for item in items]`` on up to ``threads`` threads (default: one a core).

    BLAS is held to one thread meanwhile, whatever ``threads`` is: the cores are not oversubscribed, and the rounding
    does not depend on their number. Inside a worker, the items run in turn.
    """
    work = list(items)
    if hasattr(_worker, "cancelled"):
        return [function(item) for item in work]
    threads = min(threads or available_cores(), len(work))
    with one_blas_thread():
        return [function(item) for item in work] if threads <= 1 else _run_pool(function, work, threads)


@contextlib.contextmanager
def one_blas_thread() -> Iterator[None]:
    """Hold every BLAS to one thread. The setting is the whole process's, so the last holder to leave restores it."""
    with _holding:
        if not _holders:
            _restore.extend((pool, pool.get_num_threads()) for pool in _blas_pools())
            for pool, _ in _restore:
                pool.set_num_threads(1)
        _holders.append(None)
    try:
        yield
    finally:
        with _holding:
            _holders.pop()
            while _restore and not _holders:
                pool, threads = _restore.pop()
                pool.set_num_threads(threads)


def check_interrupt() -> None:
    """Call between kernel calls in long work: ends a worker whose caller has failed or was interrupted."""
    cancelled = getattr(_worker, "cancelled", None)
    if cancelled is not None and cancelled.is_set():
        raise CancelledError


def _run_pool(function: Callable[[Item], Outcome], work: list[Item], threads: int) -> list[Outcome]:
    cancelled = threading.Event()
    pool = ThreadPoolExecutor(threads, initializer=setattr, initargs=(_worker, "cancelled", cancelled))
    try:
        return list(pool.map(function, work))
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)


@functools.cache
def _blas_pools() -> Any:
    # The controller sees only the libraries that are loaded when it is made, and SciPy has a BLAS of its own.
    import scipy.linalg  # noqa: F401
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers

"""Running independent pieces of work in threads, so that Ctrl-C still stops them."""

import functools
import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Any, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_worker = threading.local()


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
    with _blas_controller().limit(limits=1, user_api="blas"):
        return [function(item) for item in work] if threads <= 1 else _run_pool(function, work, threads)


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
def _blas_controller() -> Any:
    # The controller sees only the libraries that are loaded when it is made, and SciPy has a BLAS of its own.
    import scipy.linalg  # noqa: F401
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()

"""Running independent pieces of work in threads, so that Ctrl-C still stops them."""

import contextlib
import functools
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# How long a caller that has failed or was interrupted waits for its workers. One that is deep in the compiler may
# need longer, and then ends by itself.
_GRACE_SECONDS = 0.5

_worker = threading.local()
_changing_blas = threading.Lock()
if hasattr(os, "register_at_fork"):
    # A child that inherited the lock while another thread held it would wait for ever.
    os.register_at_fork(
        before=_changing_blas.acquire, after_in_parent=_changing_blas.release, after_in_child=_changing_blas.release
    )


class Cancelled(BaseException):
    """Ends a worker. Like KeyboardInterrupt, it passes through the handlers of ordinary errors, such as numba's."""


def available_cores() -> int:
    """The number of cores that this process may use. joblib gives each worker its share in OMP_NUM_THREADS."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # The variable may list a number for each level of nesting.
    share = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
    if share.isdecimal() and int(share) > 0:
        return min(cores, int(share))
    return cores


def has_idle_core() -> bool:
    """Whether this thread may start another to share its work: not within `map_threads`, which set their number."""
    return available_cores() > 1 and not getattr(_worker, "mapping", False) and not hasattr(_worker, "cancelled")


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
    was_mapping, _worker.mapping = getattr(_worker, "mapping", False), True
    try:
        with one_blas_thread():
            return [function(item) for item in work] if threads <= 1 else _run_pool(function, work, threads)
    finally:
        _worker.mapping = was_mapping


@contextlib.contextmanager
def one_blas_thread() -> Iterator[None]:
    """Hold every BLAS to one thread, unless another thread has charge of that setting.

    OpenBLAS has one setting for the whole process, which threadpoolctl lets one thread control until its ``with``
    block ends. A block that any other thread left open would later "restore" a limit that was only temporary, so a
    block stays open only if it changed the setting.
    """
    hold = contextlib.ExitStack()
    try:
        with _changing_blas:
            before = _blas_threads()
            if any(count != 1 for count in before):
                hold.enter_context(_blas().limit(limits=1))
                if _blas_threads() == before:
                    hold.close()
        yield
    finally:
        with _changing_blas:
            hold.close()


def check_interrupt() -> None:
    """Call between kernel calls in long work: ends a worker whose caller has failed or was interrupted."""
    cancelled = getattr(_worker, "cancelled", None)
    if cancelled is not None and cancelled.is_set():
        raise Cancelled


def _run_pool(function: Callable[[Item], Outcome], work: list[Item], threads: int) -> list[Outcome]:
    def run(item: Item) -> Outcome:
        # MKL, unlike OpenBLAS, has a setting for each thread.
        with one_blas_thread():
            return function(item)

    cancelled = threading.Event()
    pool = ThreadPoolExecutor(threads, initializer=setattr, initargs=(_worker, "cancelled", cancelled))
    futures: list[Future[Outcome]] = []
    try:
        futures.extend(pool.submit(run, item) for item in work)
        outcomes = [_outcome(future) for future in futures]
    except BaseException:
        cancelled.set()
        pool.shutdown(wait=False, cancel_futures=True)
        wait([future for future in futures if future.running()], _GRACE_SECONDS)
        raise
    pool.shutdown()
    return outcomes


def _outcome(future: Future[Outcome]) -> Outcome:
    # A wait without an end is deaf to Ctrl-C on Windows, and to a notebook's interrupt.
    while not wait([future], _GRACE_SECONDS).done:
        pass
    return future.result()


def _blas_threads() -> list[int]:
    return [library.get_num_threads() for library in _blas().lib_controllers]


@functools.cache
def _blas() -> "ThreadpoolController":
    # The controller sees only the libraries that are loaded when it is made, and SciPy has a BLAS of its own.
    import scipy.linalg  # noqa: F401
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")

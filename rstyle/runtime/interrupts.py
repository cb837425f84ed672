"""Letting Ctrl-C reach a kernel that cannot return to Python in the middle of its work."""

import contextlib
import ctypes
from collections.abc import Callable, Iterator

from rstyle.runtime.threads import check_interrupt

_Question = ctypes.CFUNCTYPE(ctypes.c_int32)


@contextlib.contextmanager
def interrupt_callback(errand: Callable[[], None] | None = None) -> Iterator[int]:
    """The address of a C function that a kernel calls now and then, and that gives 1 once the kernel should stop.

    Python runs its signal handlers during that call, and then the ``errand``. No exception can pass through C, so one
    that they raise is kept until the block ends.
    """
    caught: list[BaseException] = []
    answers = _answers(caught, errand)
    next(answers)
    callback = _Question(answers.__next__)
    yield ctypes.c_void_p.from_buffer(callback).value or 0
    if caught:
        raise caught.pop()


def _answers(caught: list[BaseException], errand: Callable[[], None] | None) -> Iterator[int]:
    """A generator resumes inside its ``try``, whereas a function could be interrupted before it got there."""
    try:
        while True:
            yield 0
            check_interrupt()
            if errand:
                errand()
    except GeneratorExit:
        return
    except BaseException as error:
        caught.append(error)
    while True:
        yield 1

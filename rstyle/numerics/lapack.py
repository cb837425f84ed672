"""The BLAS and LAPACK routines that numpy lacks, from SciPy.

SciPy and numpy each bring their own BLAS, whose threads keep a core busy while they wait. When calls to the two
alternate, their threads compete, and a search can take twice as long as on one thread. So SciPy's routines are held to
one thread, unless the matrix is large enough to gain from more, or so small that BLAS uses only one anyway.
"""

import functools
import importlib
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from rstyle.runtime.threads import one_blas_thread

_ONE_THREAD_CELLS = range(8_000, 2_000_000)


# SciPy gives these routines no types. Each returns its own mix of arrays and status codes.
Routine: TypeAlias = Callable[..., Any]


def _routine(library: str, name: str) -> Routine:
    @functools.cache
    def loaded() -> Routine:
        return getattr(importlib.import_module(f"scipy.linalg.{library}"), name)

    def call(*args: object, **options: object) -> object:
        routine = loaded()
        cells = 0
        for value in (*args, *options.values()):
            if isinstance(value, np.ndarray) and value.size > cells:
                cells = value.size
        if cells not in _ONE_THREAD_CELLS:
            return routine(*args, **options)
        with one_blas_thread():
            return routine(*args, **options)

    return call


dger = _routine("blas", "dger")
dgejsv = _routine("lapack", "dgejsv")
dgeqrf = _routine("lapack", "dgeqrf")
dormqr = _routine("lapack", "dormqr")
dpotrf = _routine("lapack", "dpotrf")
dtpqrt = _routine("lapack", "dtpqrt")
dtrtri = _routine("lapack", "dtrtri")
dtrtrs = _routine("lapack", "dtrtrs")

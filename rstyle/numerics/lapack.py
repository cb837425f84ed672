"""The BLAS and LAPACK routines that numpy lacks, from SciPy.

SciPy and numpy each bring a BLAS whose idle threads spin. Where calls alternate, the two pools fight over the cores,
and a search can take twice as long as on one thread. So SciPy's routines run on one, unless the matrix is large enough
to repay more, or too small to be shared out at all.
"""

import functools
import importlib
from collections.abc import Callable
from typing import Any

import numpy as np

from rstyle.runtime.threads import one_blas_thread

_CONTESTED_CELLS = range(8_000, 2_000_000)


def _routine(library: str, name: str) -> Callable[..., Any]:
    @functools.cache
    def loaded() -> Any:
        return getattr(importlib.import_module(f"scipy.linalg.{library}"), name)

    def call(*args: Any, **options: Any) -> Any:
        routine = loaded()
        cells = 0
        for value in (*args, *options.values()):
            if isinstance(value, np.ndarray) and value.size > cells:
                cells = value.size
        if cells not in _CONTESTED_CELLS:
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

"""What a row of the benchmark is. Each module in ``rows/`` lists its own in ``WORKLOADS``."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True)
class Workload:
    """One piece of work, written in R and in Python.

    ``data()`` gives named arrays, scipy.sparse matrices, frames and numbers, which both sides receive. On each side
    the set-up runs once, the work is timed, and the answer (an expression in the work's value, ``result``) gives
    numbers that must agree to ``rtol`` of the largest. The Python is source text too, run with rstyle's names, ``np``,
    ``pd`` and ``sp`` in scope. Rows that follow one another with the same ``data`` and R code share one run of R.
    """

    name: str
    data: Callable[[], dict]
    r: str
    py: str
    r_answer: str = "result"
    py_answer: str = "result"
    r_setup: str = ""
    py_setup: str = ""
    goal: float = 1.0  # times as fast as R
    rtol: float = 1e-6
    memory: bool = False  # also report the peak of traced allocations, in copies of the data
    # A peer is Python source to time, or a function of the data that gives seconds. One that cannot be imported, or
    # gives None, is reported as not installed.
    peers: dict[str, str | Callable[[dict], float | None]] = field(default_factory=dict)


def correlated(rng, n, p, correlation=0.0):
    """A C-ordered standard normal matrix whose columns follow an AR(1) process."""
    x = rng.standard_normal((n, p))
    for j in range(1, p if correlation else 0):
        x[:, j] = correlation * x[:, j - 1] + np.sqrt(1 - correlation**2) * x[:, j]
    return x

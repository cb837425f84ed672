"""Base graphics, from opening the device to the finished file."""

import functools

import numpy as np
import pandas as pd

from tests.benchmarks.workload import Workload, correlated

PY_SETUP = """
import tempfile
from rstyle import r
folder = tempfile.TemporaryDirectory()
path = f"{folder.name}/plot"
d = r.value(d)
"""


@functools.cache
def rows(n):
    return lambda: {"d": pd.DataFrame(correlated(np.random.default_rng(0), n, 4, 0.6), columns=list("abce"))}


def drawing(name, n, r, py, device="png", goal=1.0):
    """The answer is the limits of the last plot, unless it is a matrix of them."""
    limits = ("1", "1") if name.startswith("pairs") else ('par("usr")', 'r.par("usr")')
    return Workload(
        name,
        rows(n),
        f"{device}(path); {r}; limits <- {limits[0]}; dev.off(); limits",
        f"(r.{device}(path), {py}, {limits[1]}, r.dev_off())[2]",
        r_setup="path <- tempfile()",
        py_setup=PY_SETUP,
        goal=goal,
    )


WORKLOADS = [
    drawing("plot of 100,000 rows to a PNG", 100_000, "plot(d$a, d$b)", 'r.plot(d["a"], d["b"])'),
    drawing("hist of 100,000 rows to a PNG", 100_000, "hist(d$a)", 'r.hist(d["a"])'),
    drawing("pairs of 100,000 rows by 4 to a PNG", 100_000, "pairs(d)", "r.pairs(d)"),
]

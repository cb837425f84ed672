"""Timing Python source, and tracing its memory."""

import ast
import contextlib
import gc
import io
import time
import tracemalloc
import warnings

import numpy as np
import pandas as pd
import scipy.sparse as sp


def runner(source, scope):
    """A function that runs the source quietly and gives the value of its last expression."""
    module = ast.parse(source)
    last = module.body.pop().value if module.body and isinstance(module.body[-1], ast.Expr) else ast.Constant(None)
    statements = compile(module, "<benchmark>", "exec")
    value = compile(ast.fix_missing_locations(ast.Expression(last)), "<benchmark>", "eval")

    def run():
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            exec(statements, scope)
            return eval(value, scope)

    return run


def least_seconds(run, cpu=False, patience=1):
    """The least time of repeated runs, and the last run's value.

    The first is a warm-up, but may yet be the quickest: a kernel is compiled only once it has had enough work.
    """
    clock = time.process_time if cpu else time.perf_counter
    start = clock()
    result, times = run(), []
    first = clock() - start
    gc.collect()
    while not (sum(times) > 3 * patience or (sum(times) > 0.3 * patience and len(times) >= 3) or len(times) >= 200):
        start = clock()
        result = run()
        times.append(clock() - start)
    return min(first, *times), result


def peak_copies(run, data):
    """The peak of what a run allocates (numpy's and numba's arrays included), in copies of the largest input."""
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / max(map(_bytes, data.values()))


def _bytes(value):
    if sp.issparse(value):
        return value.data.nbytes + value.indices.nbytes
    return value.memory_usage().sum() if isinstance(value, pd.DataFrame) else np.asarray(value).nbytes

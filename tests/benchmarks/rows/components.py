"""Principal components regression and partial least squares."""

import functools

import numpy as np
import pandas as pd

from tests.benchmarks.workload import Workload, correlated


@functools.cache
def frame(n, p, correlation=0.5):
    def make():
        rng = np.random.default_rng(1)
        x = correlated(rng, n, p, correlation)
        return {"d": pd.DataFrame(x).add_prefix("x").assign(y=x[:, :5].sum(axis=1) + rng.standard_normal(n))}

    return make


def validated(name, n, p, ncomp, validation="CV", scale=True, correlation=0.5, goal=1.0):
    options = f"ncomp={ncomp}, data=d, validation='{validation}', scale="
    return Workload(
        f"{name} {validation}, {n:,} x {p:,}, {ncomp} components{', scaled' * scale}, correlation {correlation}",
        frame(n, p, correlation),
        f"set.seed(1); f <- {name}(y ~ ., {options}{str(scale).upper()}); MSEP(f)",
        f"set_seed(1); MSEP({name}('y ~ .', {options}{scale}))",
        "c(result$val)",
        "np.ravel(result.val, order='F')",
        goal=goal,
    )


def afterwards(name, r, py, r_answer, py_answer):
    return Workload(
        f"{name} of pcr, 5,000 x 100",
        frame(5000, 100),
        r,
        py,
        r_answer,
        py_answer,
        "f <- pcr(y ~ ., data = d, scale = TRUE)",
        "f = pcr('y ~ .', data=d, scale=True)",
    )


WORKLOADS = [
    validated("pcr", 5000, 100, 100, goal=5),
    validated("pcr", 5000, 100, 10, goal=5),
    validated("pcr", 5000, 100, 100, correlation=0.99999, goal=5),
    validated("plsr", 5000, 100, 100),
    validated("plsr", 5000, 100, 10, scale=False),
    *(validated(name, 263, 19, 19, validation) for name in ("pcr", "plsr") for validation in ("CV", "LOO")),
    *(validated(name, 100, 2000, 10, scale=scale) for name in ("pcr", "plsr") for scale in (True, False)),
    validated("plsr", 1000, 500, 10),
    validated("plsr", 3000, 1000, 3, scale=False),
    validated("plsr", 60, 400, 10, "LOO"),
    afterwards("predict", "predict(f, d)", "predict(f, d)", "result[1, 1, ]", "result[0, 0]"),
    afterwards(
        "summary", "capture.output(summary(f))", "str(summary(f))", "length(result)", "len(result.splitlines())"
    ),
]

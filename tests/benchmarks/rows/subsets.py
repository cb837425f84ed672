"""Subset selection.

``python -m tests.benchmarks.rows.subsets`` finds how many columns an exact search handles in a minute.
"""

import functools
import multiprocessing
import time

import numpy as np
import pandas as pd

from tests.benchmarks.workload import Workload, correlated


@functools.cache
def simulated(n, p, correlation, signal=True, seed=0):
    """A maker of AR(1) predictors and a response in which half of them, or none, have a normal coefficient."""

    def make():
        rng = np.random.default_rng([seed, p])
        return with_response(rng, correlated(rng, n, p, correlation), signal)

    return make


def awkward(kind, n=60, p=40):
    """A maker of few rows of columns on which the bounds are weak."""

    def make():
        rng = np.random.default_rng(1)
        x = rng.standard_normal((n, p))
        if kind == "equicorrelated":
            x = np.sqrt(0.05) * x + np.sqrt(0.95) * rng.standard_normal((n, 1))
        elif kind == "four factors":
            x = 0.3 * x + rng.standard_normal((n, 4)) @ rng.standard_normal((4, p))
        else:
            spectrum = np.geomspace(1, 1 / float(kind.split()[1]), p)
            x = np.linalg.qr(x)[0] * spectrum @ np.linalg.qr(rng.standard_normal((p, p)))[0]
        return with_response(rng, x / x.std(axis=0))

    return make


def with_response(rng, x, signal=True):
    n, p = x.shape
    slopes = rng.standard_normal(p) * (rng.permutation(p) < p // 2) * signal
    return {"d": pd.DataFrame(x).add_prefix("x").assign(y=x @ slopes + 3 * rng.standard_normal(n))}


def search(name, data, r_options, py_options, goal=2.0, rtol=1e-9):
    return Workload(
        name,
        data,
        f"regsubsets(y ~ ., d, {r_options})",
        f'regsubsets("y ~ .", d, {py_options})',
        "summary(result)$rss",
        "summary(result).rss",
        goal=goal,
        rtol=rtol,
    )


def exhaustive(p, nvmax, correlation, signal, seed, goal):
    sizes = "all sizes" if nvmax == p else f"nvmax = {nvmax}"
    name = f"Exhaustive, p = {p}, {sizes}, correlation {correlation}, {'signal' if signal else 'noise'}"
    data = simulated(1000, p, correlation, signal, seed)
    return search(name, data, f"nvmax = {nvmax}, really.big = TRUE", f"nvmax={nvmax}, really_big=True", goal)


def greedy(method, n, p, nvmax, goal=2.0):
    name = f"{method.capitalize()}, {n:,} × {p:,}, nvmax = {nvmax}"
    options = f"nvmax={nvmax}, method='{method}'"
    return search(name, simulated(n, p, 0.7), options, options, goal)


def matrix(name, form):
    return Workload(
        f"Exhaustive, 200,000 × 20, {name}",
        simulated(200_000, 20, 0.7),
        "regsubsets(x, y)",
        "regsubsets(x, y)",
        "summary(result)$rss",
        "summary(result).rss",
        "x <- as.matrix(d[-21]); y <- d$y",
        f"x, y = d.iloc[:, :20], d['y'].to_numpy(); x = {form}",
        goal=2,
    )


def hitters(name, r, py, r_answer="result", py_answer="result", goal=1.0):
    r_setup = "d <- na.omit(Hitters); fit <- regsubsets(Salary ~ ., d, nvmax = 19)"
    py_setup = 'd = na_omit(data("Hitters")); fit = regsubsets("Salary ~ .", d, nvmax=19)'
    return Workload(f"Hitters: {name}", dict, r, py, r_answer, py_answer, r_setup, py_setup, goal)


def hitters_search(method):
    options = f"nvmax=19, method='{method}'"
    r, py = f"summary(regsubsets(Salary ~ ., d, {options}))$bic", f"summary(regsubsets('Salary ~ .', d, {options})).bic"
    return hitters(f"{method} and its summary", r, py)


CV_BY_HAND = """
x <- model.matrix({formula}, d); y <- d${response}; folds <- rep(1:10, length = nrow(x))
rowSums(sapply(1:10, function(fold) {{
  out <- folds == fold; fit <- regsubsets(x[!out, -1], y[!out], nvmax = {nvmax})
  sapply(coef(fit, 1:{nvmax}), function(b) sum((y[out] - x[out, names(b)] %*% b)^2))
}})) / nrow(x)
"""
CV = 'cv_regsubsets("{formula}", d, nvmax={nvmax}, foldid=np.arange(len(d)) % 10 + 1).cvm'
ON_HITTERS = {"formula": "Salary ~ .", "response": "Salary", "nvmax": 19}
ON_SIMULATED = {"formula": "y ~ .", "response": "y", "nvmax": 8}

WORKLOADS = [
    *(
        exhaustive(20, 8, correlation, signal, seed, 1.5)
        for seed, (correlation, signal) in enumerate([(0, False), (0.7, True), (0.9, True), (0.9, False)])
    ),
    exhaustive(40, 40, 0, False, 1, 300),
    exhaustive(40, 40, 0.7, True, 2, 300),
    exhaustive(40, 40, 0.9, True, 3, 300),
    exhaustive(60, 8, 0.7, True, 4, 100),
    exhaustive(60, 8, 0, True, 5, 100),
    search("Exhaustive, p = 30, nbest = 20", simulated(1000, 30, 0.7), "nbest = 20", "nbest=20"),
    # On ill-conditioned columns leaps' RSS is off from about its seventh digit; ours is lm's.
    search("Exhaustive, p = 35, nearly collinear", simulated(1000, 35, 1 - 1e-9), "nvmax = 8", "nvmax=8", rtol=1e-5),
    *(
        search(f"Exhaustive, 60 × 40, {kind}", awkward(kind), "nvmax = 8", "nvmax=8", rtol=1e-5)
        for kind in ("equicorrelated", "four factors", "condition 1e4", "condition 1e6", "condition 1e8")
    ),
    greedy("forward", 20_000, 300, 8, 10),
    greedy("forward", 20_000, 300, 50, 10),
    greedy("forward", 20_000, 300, 300, 10),
    greedy("forward", 100, 2000, 20),
    greedy("backward", 1000, 200, 200),
    *(
        search(f"{method.capitalize()}, 1,000 × 100, nbest = 3", simulated(1000, 100, 0.7), options, options)
        for method in ("forward", "backward")
        for options in [f"nvmax=100, nbest=3, method='{method}'"]
    ),
    matrix("frame", "x"),
    matrix("C-ordered", "np.ascontiguousarray(x)"),
    matrix("float32", "x.to_numpy(np.float32)"),
    *map(hitters_search, ["exhaustive", "forward", "backward"]),
    hitters(
        "seqrep",
        "regsubsets(Salary ~ ., d, nvmax = 19, method = 'seqrep')",
        "regsubsets('Salary ~ .', d, nvmax=19, method='seqrep')",
        "summary(result)$rss[1:4]",
        "summary(result).rss.iloc[:4]",
    ),
    hitters("printing the summary", "capture.output(summary(fit))", "str(summary(fit))", "1", "1"),
    hitters("coef of all sizes", "coef(fit, 1:19)", "coef(fit, range(1, 20))"),
    hitters("tidy", "tidy(fit)", "tidy(fit)"),
    hitters("predict", "b <- coef(fit, 10); model.matrix(Salary ~ ., d)[, names(b)] %*% b", "predict(fit, d, id=10)"),
    hitters(
        "leaps",
        "leaps(model.matrix(Salary ~ ., d)[, -1], d$Salary)$Cp",
        "leaps(model_matrix('Salary ~ .', d).iloc[:, 1:], d['Salary']).Cp",
    ),
    hitters("cross-validation", CV_BY_HAND.format(**ON_HITTERS), CV.format(**ON_HITTERS), goal=2),
    Workload(
        "Cross-validation, 50,000 × 30",
        simulated(50_000, 30, 0.7),
        CV_BY_HAND.format(**ON_SIMULATED),
        CV.format(**ON_SIMULATED),
        goal=10,
    ),
]


def seconds_for(p, nvmax, correlation, signal):
    from rstyle import regsubsets

    frame = simulated(1000, p, correlation, signal)()["d"]
    start = time.perf_counter()
    regsubsets("y ~ .", frame, nvmax=nvmax, really_big=True)
    return time.perf_counter() - start


def reach(nvmax, correlation, signal, first, stride, limit=60):
    """The last p, going up in strides, whose search ended within the limit; and its seconds."""
    reached = None
    with multiprocessing.Pool(1) as pool:
        pool.apply(seconds_for, (30, 8, 0, True))
        for p in range(first, 901, stride):
            try:
                reached = p, pool.apply_async(seconds_for, (p, nvmax, correlation, signal)).get(limit)
            except multiprocessing.TimeoutError:
                break
            print(
                f"nvmax={nvmax}, correlation {correlation}, signal={signal}: p = {p} in {reached[1]:.2f} s", flush=True
            )
    return reached


if __name__ == "__main__":
    for case in [(None, 0.7, True, 60, 10), (8, 0.7, True, 100, 100)]:
        print("Reached (p, seconds):", reach(*case))

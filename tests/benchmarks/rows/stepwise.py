"""step, stepAIC, add1 and drop1."""

import functools

import numpy as np
import pandas as pd

from tests.benchmarks.workload import Workload, correlated


def frame(n, p, correlation=0.5, seed=0, signals=10, binary=False, levels=0):
    rng = np.random.default_rng(seed)
    x = correlated(rng, n, p, correlation)
    signal = x[:, rng.permutation(p)[:signals]] @ rng.choice([-0.5, 0.5], min(signals, p))
    d = pd.DataFrame(x, columns=[f"x{j + 1}" for j in range(p)])
    for name in ("g", "h") if levels else ():
        d[name] = pd.Categorical.from_codes(rng.integers(levels, size=n), [f"l{j:03}" for j in range(levels)])
    d["y"] = (rng.logistic(size=n) < signal).astype(float) if binary else signal + rng.normal(size=n)
    return {"d": d}


def data_of(*args, **kwargs):
    return functools.partial(frame, *args, **kwargs)


def fits(formula, binary):
    """The fit, in R and in Python."""
    function, family = ("glm", "binomial, ") if binary else ("lm", "")
    return f"{function}({formula}, {family}d)", f'{function}("{formula}", {family}d)'


def search_row(name, data, start="y ~ .", r_scope="", py_scope="", binary=False, function="step", **options):
    """The search, with the fit that it starts from."""
    r, py = fits(start, binary)
    r, py = f"{function}({r}, {r_scope}trace = 0)", f"{function}({py}, {py_scope}trace=0)"
    return Workload(name, data, r, py, "coef(result)", "coef(result)", **options)


def table_rows(size, data, binary):
    setup = dict(zip(("r_setup", "py_setup"), (f"f = {fit}" for fit in fits("y ~ .", binary)), strict=True))
    kind, answers = "glm" if binary else "lm", ("result$AIC", "result.AIC")
    scope = "~ . + (x1 + x2 + x3 + x4 + x5)^2"
    return [
        Workload(f"drop1 {kind}, {size}", data, *['drop1(f, test="Chisq")'] * 2, *answers, **setup),
        Workload(f"add1 {kind}, {size}", data, f"add1(f, {scope})", f'add1(f, "{scope}")', *answers, **setup),
    ]


EVERYTHING = {
    "start": "y ~ 1",
    "r_scope": 'reformulate(setdiff(names(d), "y")), ',
    "py_scope": '"~" + " + ".join(d.columns.drop("y")), ',
}
QUIET = "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()):\n    s = step(lm('y ~ .', d))\ns"

WORKLOADS = [
    *(
        search_row(f"step lm, 5,000 x 50, correlation {correlation}", data_of(5000, 50, correlation, seed), goal=50)
        for seed, correlation in enumerate((0.0, 0.5, 0.9))
    ),
    search_row("step lm, 5,000 x 50, 45 signals", data_of(5000, 50, seed=3, signals=45), goal=50),
    search_row("step lm both ways from nothing, 5,000 x 50", data_of(5000, 50), **EVERYTHING),
    search_row("step lm with interactions, 2,000 x 10", data_of(2000, 10), r_scope="~ .^2, ", py_scope='"~ .^2", '),
    search_row("step lm with 40-level factors, 5,000 x 10", data_of(5000, 10, signals=5, levels=40)),
    search_row("stepAIC lm, 400 x 10", data_of(400, 10, signals=4), function="stepAIC"),
    Workload(
        "step lm with its trace, 400 x 10",
        data_of(400, 10, signals=4),
        "{capture.output(s <- step(lm(y ~ ., d))); s}",
        QUIET,
        "coef(result)",
        "coef(result)",
    ),
    search_row("step glm, 50 x 6", data_of(50, 6, signals=2, binary=True), binary=True),
    search_row("step glm, 400 x 10", data_of(400, 10, signals=4, binary=True), binary=True),
    search_row("step glm, 5,000 x 15", data_of(5000, 15, binary=True), binary=True),
    search_row("step glm both ways from nothing, 400 x 10", data_of(400, 10, binary=True), binary=True, **EVERYTHING),
    *table_rows("400 x 10", data_of(400, 10), False),
    *table_rows("50,000 x 30", data_of(50_000, 30), False),
    *table_rows("400 x 10", data_of(400, 10, binary=True), True),
    *table_rows("20,000 x 15", data_of(20_000, 15, binary=True), True),
]

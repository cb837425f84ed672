"""glmnet and cv_glmnet.

The peers need versions of numpy that rstyle does not support, so they run in the interpreter that $PEERS_PYTHON names:
one with ``pip install scikit-learn adelie glmstar``. They are timed by the wall clock.
"""

import functools
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp

import rstyle
from tests.benchmarks.workload import Workload, correlated


def response(rng, family, x):
    """A response that depends on twenty columns at most."""
    n, used = x.shape[0], min(x.shape[1], 20)
    signals = x[:, :used] @ rng.normal(size=(used, 3))
    signals /= signals.std(axis=0)
    signal = signals[:, 0]
    if family == "binomial":
        return (rng.logistic(size=n) < 2 * signal).astype(float)
    if family == "poisson":
        return rng.poisson(np.exp(0.5 + signal / 2)).astype(float)
    if family == "multinomial":
        return (signals + rng.gumbel(size=(n, 3))).argmax(axis=1).astype(float)
    if family == "mgaussian":
        return 2 * signals + rng.normal(size=(n, 3))
    if family == "cox":
        return np.column_stack([np.ceil(1000 * rng.exponential(np.exp(-signal))), rng.random(n) < 0.7])
    return 2 * signal + rng.normal(size=n)


def simulated(family, n, p, correlation, density):
    rng = np.random.default_rng(n + p)
    if density:
        x = sp.csc_matrix(sp.random_array((n, p), density=density, rng=rng, data_sampler=rng.standard_normal))
    else:
        x = correlated(rng, n, p, correlation)
    return {"x": x, "y": response(rng, family, x), "fold": rng.permutation(n) % 10 + 1}


def textbook(name, formula, outcome):
    table = rstyle.data(name)
    x, y = np.ascontiguousarray(rstyle.model_matrix(formula, table).iloc[:, 1:]), table[outcome]
    y = y.cat.codes if isinstance(y.dtype, pd.CategoricalDtype) else y
    return {"x": x, "y": y.to_numpy(float), "fold": np.arange(len(x)) % 10 + 1}


def drawn(family, n, p, correlation=0.3, density=None):
    return functools.partial(simulated, family, n, p, correlation, density)


def peer_seconds(peer, family, alpha, data):
    if "PEERS_PYTHON" not in os.environ:
        return None
    x, y = data["x"], data["y"]
    lambdas = np.asarray(rstyle.glmnet(x, rstyle.Surv(*y.T) if family == "cox" else y, family, alpha=alpha).lambda_)
    stored = {"values": x.tocoo().data, "cells": x.tocoo().coords, "shape": x.shape} if sp.issparse(x) else {"x": x}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "problem.npz"
        np.savez(file, y=y, family=family, alpha=alpha, lambdas=lambdas, **stored)
        command = [os.environ["PEERS_PYTHON"], Path(__file__).with_name("_penalized_peers.py"), peer, file]
        return float(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()[-1])


FRAME = 'frame = pd.DataFrame(x).add_prefix("x")'
# How x is given: the Python set-up, and the first arguments of the call.
LAYOUTS = {
    "": ("", "x, y"),
    ", frame": (FRAME, "frame, y"),
    ", formula": (f"{FRAME}.assign(y=y)", '"y ~ .", data=frame'),
    ", Fortran order": ("by_column = np.asfortranarray(x)", "by_column, y"),
}
EVERY_LAYOUT = tuple(LAYOUTS)


def rows(name, data, family, goals, alpha=1, layouts=("",), peers=("adelie", "glmstar"), memory=True):
    """The path and its 10-fold cross-validation. R always gets the matrix, and so never pays for a formula."""
    exact = family.isidentifier() and family != "cox"
    settings = f'family="{family}", alpha={alpha}' if family.isidentifier() else f"family={family}"
    setup = {"cox": ("y <- Surv(y[, 1], y[, 2])", "y = Surv(*y.T)")}.get(family, ("", ""))
    # Where R stops short of the optimum and we do not, the paths may end at different points.
    r_part, py_part = ("", "") if exact else ("[1:20]", "[:20]")
    works = [("path", "glmnet", "", "dev.ratio"), ("10-fold CV", "cv.glmnet", ", foldid=fold", "cvm")]
    return [
        Workload(
            f"{name}, {work}{layout}",
            data,
            r=f"{function}(x, y, {settings}{folds})",
            py=f"{function.replace('.', '_')}({LAYOUTS[layout][1]}, {settings}{folds})",
            r_answer=f"result${answer}{r_part}",
            py_answer=f"np.asarray(result['{answer}']){py_part}",
            r_setup=setup[0],
            py_setup=f"{setup[1]}\n{LAYOUTS[layout][0]}",
            goal=goal,
            rtol=1e-6 if exact else 1e-2,
            memory=memory,
            peers={peer: functools.partial(peer_seconds, peer, family, alpha) for peer in peers if not folds + layout},
        )
        for (work, function, folds, answer), goal in zip(works, goals, strict=False)
        for layout in layouts
    ]


def method_rows(size, data):
    """What is done with a fit made beforehand."""
    methods = {
        "predict": ("predict(f, x, s = 0.05)", "predict(f, x, s=0.05)", "result", "result"),
        "predict along the path": ("predict(f, x)", "predict(f, x)", "result[1, ]", "np.asarray(result)[0]"),
        "coef": ("coef(f, s = 0.05)", "coef(f, s=0.05)", "result", "result"),
        "print": ("print(f)", "print(f)", "f$df", "f.df"),
        "tidy": ("tidy(f)", "tidy(f)", "sum(result$estimate)", "result['estimate'].sum()"),
    }
    return [
        Workload(f"glmnet's {name}, {size}", data, *code, r_setup="f <- glmnet(x, y)", py_setup="f = glmnet(x, y)")
        for name, code in methods.items()
    ]


AUTO = functools.partial(textbook, "Auto", "mpg ~ . - name", "mpg")
CARSEATS = functools.partial(textbook, "Carseats", "US ~ .", "US")
TALL, WIDE = drawn("gaussian", 100_000, 100), drawn("gaussian", 200, 20_000)
LASSO = {"layouts": EVERY_LAYOUT, "peers": ("lasso_path", "adelie", "glmstar")}
SMALL = {"peers": (), "memory": False}

WORKLOADS = [
    *rows("Gaussian, Auto", AUTO, "gaussian", (1.5, 8), memory=False, **LASSO),
    *method_rows("Auto", AUTO),
    *rows("Gaussian 100,000 × 100", TALL, "gaussian", (6, 50), **LASSO),
    *method_rows("100,000 × 100", TALL),
    *rows("Gaussian 5,000 × 1,000", drawn("gaussian", 5000, 1000), "gaussian", (3, 8), **LASSO),
    *rows("Gaussian 200 × 20,000", WIDE, "gaussian", (3, 8), **LASSO),
    *method_rows("200 × 20,000", WIDE),
    *rows("Ridge 3,000 × 300", drawn("gaussian", 3000, 300), "gaussian", (3, 8), alpha=0, layouts=EVERY_LAYOUT),
    *rows("Binomial 200 × 10,000", drawn("binomial", 200, 10_000), "binomial", (3, 6), layouts=EVERY_LAYOUT),
    *rows("Binomial 20,000 × 100", drawn("binomial", 20_000, 100), "binomial", (2.5, 5), layouts=EVERY_LAYOUT),
    *rows("Poisson 20,000 × 100", drawn("poisson", 20_000, 100), "poisson", (2.5, 5)),
    *rows("Multinomial 10,000 × 50", drawn("multinomial", 10_000, 50), "multinomial", (2.5, 5)),
    *rows("Cox 5,000 × 100", drawn("cox", 5000, 100), "cox", (2, 3)),
    *rows("Sparse binomial 5,000 × 10,000", drawn("binomial", 5000, 10_000, density=0.02), "binomial", (2, 3)),
    *rows("Binomial, Carseats", CARSEATS, "binomial", (1, 1), **SMALL),
    *rows("Multinomial 150 × 8", drawn("multinomial", 150, 8), "multinomial", (1, 1), **SMALL),
    *rows("Cox 150 × 8", drawn("cox", 150, 8), "cox", (1, 1), **SMALL),
    *rows("Cox 100 × 1,000", drawn("cox", 100, 1000), "cox", (2,), **SMALL),
    *rows("Correlated Cox 100 × 1,000", drawn("cox", 100, 1000, 0.7), "cox", (2,), **SMALL),
    *rows("Correlated binomial 5,000 × 100", drawn("binomial", 5000, 100, 0.95), "binomial", (2,), peers=()),
    *rows("Ridge 200 × 5,000", drawn("gaussian", 200, 5000), "gaussian", (2,), alpha=0, peers=()),
    *rows("Sparse Gaussian 100,000 × 200", drawn("gaussian", 100_000, 200, density=0.05), "gaussian", (2,), peers=()),
    *rows("Multi-response 200 × 5,000", drawn("mgaussian", 200, 5000), "mgaussian", (2,), peers=()),
    *rows("Probit 5,000 × 50", drawn("binomial", 5000, 50), 'binomial(link="probit")', (2,), peers=()),
]

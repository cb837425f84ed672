"""What follows a path: survival curves, and the unpenalised model of the chosen columns."""

from functools import cache

import numpy as np
import pandas as pd

from tests.benchmarks.workload import Workload, correlated

ROWS, COLUMNS = 50_000, 30


@cache
def patients():
    rng = np.random.default_rng(1)
    x = correlated(rng, ROWS, COLUMNS)
    eta = x[:, :10] @ np.linspace(0.2, 0.6, 10)
    hit = (rng.logistic(size=ROWS) < eta).astype(float)
    table = pd.DataFrame(x).add_prefix("x").assign(hit=hit)
    times = {"time": np.ceil(365 * rng.exponential(np.exp(-eta))), "status": rng.binomial(1, 0.7, ROWS).astype(float)}
    return {"x": x, "d": table, "g": rng.integers(1, 5, ROWS).astype(float), "z": eta + rng.normal(size=ROWS), **times}


def cox(name, response, r, py, r_answer, py_answer, **options):
    r_setup = f'y <- {response}; fit <- glmnet::glmnet(x, y, "cox", lambda = 0.02, cox.ties = "breslow")'
    py_setup = f'y = {response}; fit = glmnet(x, y, "cox", lambda_=0.02)'
    r_setup = "library(survival); library(glmnet); " + r_setup
    return Workload(name, patients, r, py, r_answer, py_answer, r_setup, py_setup, rtol=1e-3, **options)


CHOSEN = 'k <- predict(fit, s = 0.02, type = "nonzero")[[1]]; '
WORKLOADS = [
    cox(
        "survfit, 50,000 x 30, 100 new rows",
        "Surv(time, status)",
        "survfit(fit, s = 0.02, x = x, y = y, newx = x[1:100, ])$surv",
        "survfit(fit, s=0.02, x=x, y=y, newx=x[:100]).surv",
        "result[, 1]",
        "np.asarray(result)[:, 0]",
        goal=2,
    ),
    cox(
        "survfit, 50,000 x 30, four strata",
        "stratifySurv(Surv(time, status), g)",
        "survfit(fit, s = 0.02, x = x, y = y)$surv",
        "survfit(fit, s=0.02, x=x, y=y).surv",
        "result",
        "result",
        goal=2,
    ),
    cox(
        "refit of a Cox path, 50,000 x 30",
        "Surv(time, status)",
        CHOSEN + 'coxph(y ~ x[, k], ties = "breslow")',
        "fit.refit(0.02, x=x, y=y)",
        "coef(result)",
        "result.params",
    ),
    Workload(
        "refit of a lasso, 50,000 x 30",
        patients,
        CHOSEN + "lm(z ~ x[, k])",
        "fit.refit(0.02, x=x, y=z)",
        "coef(result)",
        "coef(result)",
        r_setup="fit <- glmnet::glmnet(x, z)",
        py_setup="fit = glmnet(x, z)",
        goal=2,
    ),
    Workload(
        "refit of a logistic lasso from a formula, 50,000 x 30",
        patients,
        CHOSEN + 'glm(reformulate(names(d)[k], "hit"), binomial, d)',
        "fit.refit(0.02, d)",
        "coef(result)",
        "coef(result)",
        r_setup='fit <- glmnet::glmnet(x, d$hit, "binomial", lambda = 0.02)',
        py_setup='fit = glmnet("hit ~ .", d, "binomial", lambda_=0.02)',
        goal=2,
    ),
]

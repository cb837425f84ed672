"""lm, glm and their methods."""

import functools

import numpy as np
import pandas as pd

from tests.benchmarks.workload import Workload, correlated


def frame(n, p, correlation=0.5, binary=False, levels=0):
    rng = np.random.default_rng(n + p)
    x = correlated(rng, n, p, correlation)
    signal = x @ rng.normal(size=p) / np.sqrt(p)
    d = pd.DataFrame(x, columns=[f"x{j + 1}" for j in range(p)])
    if levels:
        d["g"] = pd.Categorical.from_codes(rng.integers(levels, size=n), [f"g{j:03}" for j in range(levels)])
    d["y"] = (rng.logistic(size=n) < signal).astype(float) if binary else signal + rng.normal(size=n)
    return {"d": d}


def data_of(*args, **kwargs):
    return functools.partial(frame, *args, **kwargs)


def same(name, data, r, py=None, answer="result", **options):
    """A row whose answer, and perhaps work, reads the same in both languages."""
    return Workload(name, data, r, py or r, options.pop("r_answer", answer), answer, **options)


def summary_row(name, data, binary=False, **options):
    r, py = ("glm(y ~ ., binomial, d)", 'glm("y ~ .", binomial, d)') if binary else ("lm(y ~ ., d)", 'lm("y ~ .", d)')
    return same(name, data, f"summary({r})", f"summary({py})", "coef(result)", **options)


def method_rows(size, data, r_fit, py_fit, methods):
    """Each method, on a model fitted beforehand. Python's is a copy, without what earlier calls have cached."""
    setup = {"r_setup": f"f <- {r_fit}", "py_setup": f"import copy\nfitted_once = {py_fit}"}
    return [
        same(f"{name}, {size}", data, r, f"f = copy.copy(fitted_once)\n{py or r}", py_answer, r_answer=answer, **setup)
        for name, r, py, answer, py_answer in methods
    ]


RESULT = ("result", "result")
LM_METHODS = [
    ("lm predict", "predict(f, d)", None, *RESULT),
    ("lm predict interval", 'predict(f, d, interval = "pred")', None, *RESULT),
    ("lm predict terms", 'predict(f, d, type = "terms")', None, *RESULT),
    ("lm print summary", "capture.output(summary(f))", "repr(summary(f))", "coef(f)", "coef(f)"),
    ("lm anova", "anova(f)", None, "result[[2]]", "result.iloc[:, 1]"),
    ("lm confint", "confint(f)", None, *RESULT),
    ("lm cooks_distance", "cooks.distance(f)", "cooks_distance(f)", *RESULT),
    ("lm tidy", "tidy(f)", None, "result$estimate", "result.estimate"),
    ("lm glance", "glance(f)", None, "result$AIC", "result.AIC"),
    ("lm augment", "augment(f)", None, "result$.cooksd", 'result[".cooksd"]'),
]
GLM_METHODS = [
    ("glm predict", 'predict(f, d, type = "response")', None, *RESULT),
    ("glm anova", "anova(f)", None, "result[[4]]", "result.iloc[:, 3]"),
    ("glm confint", "confint(f)", None, *RESULT),
    ("glm augment", "augment(f)", None, "result$.cooksd", 'result[".cooksd"]'),
    ("cv_glm 10 folds", "set.seed(1); cv.glm(d, f, K = 10)$delta", "set_seed(1); cv_glm(d, f, K=10).delta", *RESULT),
]
AUTO = {"py_setup": 'Auto = data("Auto")'}
LM = ("lm(y ~ ., d)", 'lm("y ~ .", d)')
LOGISTIC = ("glm(y ~ ., binomial, d)", 'glm("y ~ .", binomial, d)')

WORKLOADS = [
    summary_row("summary(lm), 500,000 x 40", data_of(500_000, 40), goal=3, memory=True),
    summary_row("logistic glm, 200,000 x 40", data_of(200_000, 40, binary=True), binary=True, goal=3, memory=True),
    same(
        "summary(lm), Auto",
        dict,
        "summary(lm(mpg ~ . - name, Auto))",
        'summary(lm("mpg ~ . - name", Auto))',
        "coef(result)",
        goal=0.5,
        **AUTO,
    ),
    same(
        "bootstrap of 200 lm summaries, Auto",
        dict,
        "set.seed(1); replicate(200, coef(summary(lm(mpg ~ horsepower, Auto, sample(392, 392, TRUE))))[2, 2])",
        'set_seed(1); [coef(summary(lm("mpg ~ horsepower", Auto, sample(392, 392, True)))).iloc[1, 1] '
        "for _ in range(200)]",
        goal=0.5,
        **AUTO,
    ),
    same(
        "cv_glm leave-one-out, Auto",
        dict,
        "cv.glm(Auto, glm(mpg ~ poly(horsepower, 2), data = Auto))$delta",
        'cv_glm(Auto, glm("mpg ~ poly(horsepower, 2)", data=Auto)).delta',
        **AUTO,
    ),
    summary_row("summary(lm), 200,000 x 40, correlation 0.999", data_of(200_000, 40, 0.999)),
    summary_row("summary(lm), 200,000 x 40, correlation 0.99999", data_of(200_000, 40, 0.99999)),
    summary_row("summary(lm), 20,000 rows, 300 levels", data_of(20_000, 5, levels=300)),
    summary_row("summary(lm), 1,500 x 1,000", data_of(1_500, 1_000)),
    summary_row("summary(lm), 1,000,000 x 2", data_of(1_000_000, 2)),
    summary_row("logistic glm, 1,000 x 6", data_of(1_000, 6, binary=True), binary=True),
    summary_row("logistic glm, 50,000 x 40, correlation 0.99999", data_of(50_000, 40, 0.99999, True), binary=True),
    *method_rows("400 x 8", data_of(400, 8), *LM, LM_METHODS),
    *method_rows("100,000 x 20", data_of(100_000, 20), *LM, LM_METHODS),
    *method_rows("100 x 4", data_of(100, 4, binary=True), *LOGISTIC, GLM_METHODS),
    *method_rows("10,000 x 8", data_of(10_000, 8, binary=True), *LOGISTIC, GLM_METHODS),
]

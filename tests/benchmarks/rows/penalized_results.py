"""What surrounds glmnet's paths: other measures, relaxed fits, assessment, bigGlm and makeX."""

import functools

import numpy as np
import pandas as pd

from tests.benchmarks.rows.penalized import AUTO, CARSEATS, drawn
from tests.benchmarks.workload import Workload


def row(name, data, code, r_answer, py_answer=None, setup="", **settings):
    """Work that reads the same in both languages, but for the spelling of names and constants."""
    return Workload(
        name,
        data,
        r=code,
        py=spelt(code),
        r_answer=r_answer,
        py_answer=py_answer or spelt(r_answer),
        r_setup=setup,
        py_setup=spelt(setup),
        **settings,
    )


def spelt(code):
    for r, py in {
        ".glmnet": "_glmnet",
        "type.": "type_",
        "na.": "na_",
        ".ratio": "_ratio",
        "$": ".",
        "TRUE": "True",
    }.items():
        code = code.replace(r, py)
    return code.replace("FALSE", "False")


def gaussian_rows(size, data):
    cv, fit = "cv = cv.glmnet(x, y, foldid=fold)", "f = glmnet(x, y)"
    return [
        row(f"relaxed path, {size}", data, "glmnet(x, y, relax=TRUE)", "result$relaxed$dev.ratio"),
        row(f"bigGlm, {size}", data, "bigGlm(x, y)", "result$dev.ratio"),
        row(f"CV by mae, {size}", data, 'cv.glmnet(x, y, foldid=fold, type.measure="mae")', "result$cvm"),
        row(
            f"CV ungrouped and kept, {size}",
            data,
            "cv.glmnet(x, y, foldid=fold, grouped=FALSE, keep=TRUE)",
            "result$cvsd",
        ),
        row(f"print of a CV, {size}", data, "print(cv)", "cv$cvm", setup=cv),
        row(f"predict from a CV, {size}", data, "predict(cv, x)", "result", setup=cv),
        row(f"tidy of a CV, {size}", data, "tidy(cv)", "result$estimate", setup=cv),
        row(f"coef along the path, {size}", data, "coef(f)", "sum(result)", "result.to_numpy().sum()", setup=fit),
        row(f"print of coef, {size}", data, "print(coef(f, s=0.1))", "f$df", setup=fit),
        row(f"assess_glmnet, {size}", data, "assess.glmnet(f, x, y)", "result$mae", "result['mae']", setup=fit),
    ]


def binomial_rows(size, data):
    fit = 'f = glmnet(x, y, "binomial")'
    return [
        row(
            f"CV by AUC, {size}",
            data,
            'cv.glmnet(x, y, family="binomial", foldid=fold, type.measure="auc")',
            "result$cvm",
            rtol=1e-5,
        ),
        row(f"relaxed binomial path, {size}", data, 'glmnet(x, y, "binomial", relax=TRUE)', "result$relaxed$dev.ratio"),
        row(
            f"predicted classes, {size}",
            data,
            'predict(f, x, type="class")',
            'sum(result == "1")',
            "(result == '1').sum().sum()",
            fit,
        ),
        row(
            f"binomial assess_glmnet, {size}",
            data,
            "assess.glmnet(f, x, y)",
            "result$auc[-1]",
            "np.asarray(result['auc'])[1:]",
            fit,
        ),
        row(f"confusion_glmnet, {size}", data, "confusion.glmnet(f, x, y, s=0.01)", "unclass(result)", "result", fit),
        row(f"roc_glmnet, {size}", data, "roc.glmnet(f, x, y, s=0.01)", "result$TPR", setup=fit),
    ]


def mixed_frame(n):
    rng = np.random.default_rng(n)
    numbers = {f"x{j}": np.where(rng.random(n) < 0.02, np.nan, rng.normal(size=n)) for j in range(10)}
    factors = {
        f"g{k}": pd.Categorical.from_codes(rng.integers(0, k, n), [f"l{i}" for i in range(k)]) for k in (3, 10, 50)
    }
    return {"d": pd.DataFrame(numbers | factors)}


def make_x_row(n):
    data = functools.partial(mixed_frame, n)
    return row(f"makeX, {n:,} rows", data, "makeX(d, na.impute=TRUE)", "colSums(result)", "result.sum()")


MIDDLING, MULTINOMIAL = drawn("gaussian", 20_000, 50), drawn("multinomial", 5000, 20)
WORKLOADS = [
    *gaussian_rows("Auto", AUTO),
    row("relaxed CV, Auto", AUTO, "cv.glmnet(x, y, foldid=fold, relax=TRUE)", "result$cvm"),
    row("leave-one-out CV, Auto", AUTO, "cv.glmnet(x, y, nfolds=392)", "result$cvm"),
    *gaussian_rows("20,000 × 50", MIDDLING),
    *gaussian_rows("100 × 5,000", drawn("gaussian", 100, 5000)),
    *binomial_rows("Carseats", CARSEATS),
    *binomial_rows("10,000 × 30", drawn("binomial", 10_000, 30)),
    row(
        "multinomial probabilities, 5,000 × 20",
        MULTINOMIAL,
        'predict(f, x, type="response")',
        "result[1, , ]",
        "result[0]",
        'f = glmnet(x, y, "multinomial")',
    ),
    make_x_row(300),
    make_x_row(100_000),
]

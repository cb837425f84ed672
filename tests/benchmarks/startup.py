"""Time the lecture's fits as a whole process, beside R's: ``python -m tests.benchmarks.startup``."""

import os
import subprocess
import sys
import tempfile
import time

IN_PYTHON = """
from rstyle import *
Credit, Auto = data("Credit"), data("Auto")
subsets = regsubsets("Balance ~ .", Credit, nvmax=8)
print(summary(subsets), tidy(subsets), coef(subsets, 4))
print(glmnet("mpg ~ . - name", Auto, alpha=0.99))
set_seed(12)
cv = cv_glmnet("mpg ~ . - name", Auto, alpha=0.99)
print(cv, coef(glmnet("mpg ~ . - name", Auto, alpha=0.99, lambda_=cv.lambda_1se)))
fit = lm("mpg ~ . - name", Auto)
print(summary(fit), vif(fit))
"""
IN_R = """
library(ISLR2); library(leaps); library(glmnet); library(car)
subsets <- regsubsets(Balance ~ ., Credit, nvmax = 8)
summary(subsets); broom::tidy(subsets); coef(subsets, 4)
x <- model.matrix(mpg ~ . - name, Auto)[, -1]
glmnet(x, Auto$mpg, alpha = 0.99)
set.seed(12)
cv <- cv.glmnet(x, Auto$mpg, alpha = 0.99)
cv; coef(glmnet(x, Auto$mpg, alpha = 0.99, lambda = cv$lambda.1se))
fit <- lm(mpg ~ . - name, Auto)
summary(fit); vif(fit)
"""
ONLY_LM = 'from rstyle import data, lm, summary; print(summary(lm("mpg ~ . - name", data("Auto"))))'


def least_seconds(command, runs=7, **environment):
    def once():
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)
        return time.perf_counter() - start

    return min(once() for _ in range(runs))


def main():
    with tempfile.TemporaryDirectory() as cache:
        times = {
            "R, the lecture's fits": least_seconds([os.environ.get("RSCRIPT", "Rscript"), "-e", IN_R]),
            "rstyle, the very first run": least_seconds([sys.executable, "-c", IN_PYTHON], 1, NUMBA_CACHE_DIR=cache),
            "rstyle, later runs": least_seconds([sys.executable, "-c", IN_PYTHON], NUMBA_CACHE_DIR=cache),
            "rstyle, `summary(lm())` alone": least_seconds([sys.executable, "-c", ONLY_LM]),
            "`import rstyle`": least_seconds([sys.executable, "-c", "import rstyle"]),
            "Python, doing nothing": least_seconds([sys.executable, "-c", ""]),
        }
    print("| Whole process | Seconds |\n|---|--:|")
    for name, seconds in times.items():
        print(f"| {name} | {seconds:.2f} |")


if __name__ == "__main__":
    main()

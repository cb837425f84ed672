"""Time the lecture and some first calls as whole processes, beside R's: ``python -m tests.benchmarks.startup``.

A first run has no compiled kernels. Python's own bytecode is there, as it is once pip has installed the packages.
"""

import argparse
import os
import resource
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
FIRST_CALLS = {
    "regsubsets, 11 columns": 'from rstyle import data, regsubsets; regsubsets("Balance ~ .", data("Credit"))',
    "regsubsets, 19 columns": 'from rstyle import *; regsubsets("Salary ~ .", data("Hitters"), nvmax=19)',
    "regsubsets, 40 columns": "import numpy as np; from rstyle import regsubsets\n"
    "x = np.random.default_rng(0).normal(size=(200, 41)); regsubsets(x[:, 1:], x[:, :6].sum(axis=1))",
    "step": 'from rstyle import data, lm, step; step(lm("Balance ~ .", data("Credit")))',
    "pcr": 'from rstyle import data, pcr; pcr("Salary ~ .", data=data("Hitters"), scale=True, validation="CV")',
    "random draws, 100 each": "from rstyle import *; rnorm(100); rbinom(100, 5, 0.5); rgamma(100, 2); sample(100)",
    "random draws, 100,000 each": "from rstyle import *; n = 10**5; rnorm(n); rbinom(n, 5, 0.5); sample(n)",
}


def processor_time_of_children():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


class Timer:
    def __init__(self, folder, runs, cpu=False):
        self.clock = processor_time_of_children if cpu else time.perf_counter
        self.runs, self.folder = runs, folder

    def least(self, *command, runs=None, **settings):
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": self.folder} | settings
        times = []
        for _ in range(runs or self.runs):
            start = self.clock()
            subprocess.run(command, check=True, capture_output=True, env=environment)
            times.append(self.clock() - start)
        return min(times)

    def r(self, code):
        return self.least(os.environ.get("RSCRIPT", "Rscript"), "-e", code)

    def later_runs(self, code):
        return self.least(sys.executable, "-c", code, NUMBA_CACHE_DIR=self.folder)

    def first_run(self, code):
        return self.least(sys.executable, "-c", code, runs=1, NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=self.folder))


def show(name, ours, theirs, goal):
    print(f"| {name} | {ours:.2f} | {theirs:.2f} | {ours / theirs:.2f} | {goal} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpu", action="store_true", help="count processor time, which is steadier on a busy machine")
    parser.add_argument("--runs", type=int, default=7, help="of each process that is not a first run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        timer = Timer(folder, options.runs, options.cpu)
        print("| Whole process | Seconds | R's | Times as long | Goal |\n|---|--:|--:|--:|--:|")
        later, lecture, start = timer.later_runs(IN_PYTHON), timer.r(IN_R), timer.r("library(glmnet)")
        show("The lecture, the very first run", timer.first_run(IN_PYTHON), lecture, 4)
        show("The lecture, later runs", later, lecture, 0.75)
        for name, code in FIRST_CALLS.items():
            show(f"First {name}, beside R's start with glmnet", timer.first_run(code), start, 5)
        print(f"\n`summary(lm())` alone takes {timer.later_runs(ONLY_LM):.2f} s,", end=" ")
        print(f"and `import rstyle` {timer.later_runs('import rstyle'):.2f} s.")


if __name__ == "__main__":
    main()

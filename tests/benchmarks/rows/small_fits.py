"""Fits whose time is mostly Python's overhead, as in a ported script's loops, through each interface."""

import functools

import numpy as np

import rstyle
from tests.benchmarks.workload import Workload, correlated

IN_R_VALUES = "from rstyle import r\nd = r.as_data_frame(d)"
WITH_MATRIX = "x <- model.matrix(mpg ~ . - name, d)[, -1]; y <- d$mpg"
AS_ARRAYS = "x, y = np.ascontiguousarray(d.iloc[:, 1:8], dtype=float), d['mpg'].to_numpy()"
AS_R_MATRIX = f"{IN_R_VALUES}\nx, y = r.as_matrix(d.r[:, 2:8]), d['mpg']"

VALIDATION = """set.seed(1)
sapply(1:20, function(i) {
  train <- sample(392, 196)
  fit <- lm(mpg ~ horsepower + weight, data = d, subset = train)
  mean((d$mpg - predict(fit, d))[-train]^2)
})"""
VALIDATION_IN_PANDAS = """set_seed(1)
errors = []
for i in range(20):
    train = sample(392, 196)
    fit = lm("mpg ~ horsepower + weight", data=d, subset=train)
    errors.append(np.mean(rows(d["mpg"] - predict(fit, d), -train) ** 2))
errors"""
VALIDATION_IN_R_VALUES = """r.set_seed(1)
errors = []
for i in range(20):
    train = r.sample(392, 196)
    fit = r.lm("mpg ~ horsepower + weight", data=d, subset=train)
    errors.append(r.mean((d["mpg"] - r.predict(fit, d)).r[-train] ** 2))
errors"""


@functools.cache
def table(name):
    return lambda: {"d": rstyle.data(name)}


def simulated(n, p, signals):
    rng = np.random.default_rng(1)
    x = correlated(rng, n, p, 0.5)
    return {"x": x, "y": x[:, :signals].sum(axis=1) + 2 * rng.normal(size=n)}


def eighteen_columns():
    return simulated(500, 18, 6)


def wide():
    return simulated(200, 5000, 20)


def both_ways(name, data, r, py, answer, goal):
    """The rows for pandas' data and for R values. In `py`, an ``@`` marks the functions that ``r`` has too."""
    in_r_values = answer.replace("coef(", "r.coef(")
    return [
        Workload(name, data, r, py.replace("@", ""), answer, answer, goal=goal),
        Workload(f"{name}, r", data, r, py.replace("@", "r."), answer, in_r_values, py_setup=IN_R_VALUES, goal=goal),
    ]


def ported(name, data_set, code, answer, goal):
    """The row for a script as the porter writes it. The lines that put the data set in `d` are not timed."""
    opening = f"library(ISLR2)\nd <- {data_set}\n"
    setup, work = rstyle.port(f"{opening}timed <- 1\n{code}\n").split("timed = 1\n")
    answers = answer, answer.replace("coef(", "r.coef(")
    return Workload(f"{name}, ported", dict, f"{code}\nresult", f"{work}result", *answers, opening, setup, goal)


def ported_splits(name, n, formula):
    code = f"""set.seed(1)
    result <- numeric(20)
    for (i in 1:20) {{
      train <- sample({n}, {n // 2})
      fit <- lm({formula}, data = d, subset = train)
      result[i] <- mean((d${formula.split()[0]} - predict(fit, d))[-train]^2, na.rm = TRUE)
    }}"""
    return ported(f"20 validation splits, {name}, {formula}", name, code, "result", 2)


def summaries(name, fit, formula, family=""):
    r, py = f"summary({fit}({formula}, {family}d))", f"@summary(@{fit}('{formula}', {family and '@' + family}d))"
    return both_ways(f"summary({fit}()), {name}, {formula}", table(name), r, py, "coef(result)", 2)


def small_path(interface, py, py_setup):
    name = f"Gaussian path, Auto, {interface}"
    answers = "result$dev.ratio", "result['dev.ratio']"
    return Workload(name, table("Auto"), "glmnet(x, y)", py, *answers, WITH_MATRIX, py_setup, goal=3)


def search(interface, r, py, r_setup="", py_setup=""):
    name = f"exhaustive search, 500 × 18, {interface}"
    return Workload(name, eighteen_columns, r, py, "coef(result, 6)", "coef(result, 6)", r_setup, py_setup, goal=3)


WORKLOADS = [
    Workload("20 validation splits, Auto", table("Auto"), VALIDATION, VALIDATION_IN_PANDAS, goal=2),
    Workload(
        "20 validation splits, Auto, r", table("Auto"), VALIDATION, VALIDATION_IN_R_VALUES, py_setup=IN_R_VALUES, goal=2
    ),
    ported_splits("Auto", 392, "mpg ~ poly(horsepower, 2)"),
    ported_splits("Carseats", 400, "Sales ~ Price * ShelveLoc + log(Income)"),
    ported_splits("Hitters", 322, "Salary ~ Hits + Years + League"),
    *summaries("Auto", "lm", "mpg ~ . - name"),
    *summaries("Carseats", "lm", "Sales ~ ."),
    *summaries("Hitters", "lm", "log(Salary) ~ poly(Years, 3) + Hits * Division"),
    *summaries("Carseats", "glm", "US ~ .", "binomial, "),
    *summaries("Hitters", "glm", "League ~ Salary + Hits * Division", "binomial, "),
    ported("logistic step, Credit", "Credit", "result <- step(glm(Married ~ ., binomial, d))", "coef(result)", 10),
    *both_ways(
        "logistic step, Carseats",
        table("Carseats"),
        "step(glm(US ~ ., binomial, d))",
        "@step(@glm('US ~ .', @binomial, d))",
        "coef(result)",
        10,
    ),
    *both_ways(
        "logistic step, OJ",
        table("OJ"),
        "step(glm(Purchase ~ ., binomial, d))",
        "@step(@glm('Purchase ~ .', @binomial, d))",
        "coef(result)",
        10,
    ),
    small_path("matrix", "glmnet(x, y)", AS_ARRAYS),
    small_path("formula", "glmnet('mpg ~ . - name', d)", ""),
    small_path("r", "r.glmnet(x, y)", AS_R_MATRIX),
    search("matrix", "regsubsets(x, y, nvmax = 18)", "regsubsets(x, y, nvmax=18)"),
    search(
        "formula",
        "regsubsets(y ~ ., d, nvmax = 18)",
        "regsubsets('y ~ .', d, nvmax=18)",
        "d <- data.frame(x, y)",
        "d = pd.DataFrame(x).add_prefix('X').assign(y=y)",
    ),
    search(
        "r",
        "regsubsets(y ~ ., d, nvmax = 18)",
        "r.regsubsets('y ~ .', d, nvmax=18)",
        "d <- data.frame(x, y)",
        f"d = pd.DataFrame(x).add_prefix('X').assign(y=y)\n{IN_R_VALUES}",
    ),
    Workload(
        "plot and save a path of 5,000 columns",
        wide,
        r="png(file, 640, 480); plot(fit); dev.off()",
        py="figure = plot(fit).figure; figure.savefig(io.BytesIO(), format='png'); plt.close(figure)",
        r_answer="fit$df",
        py_answer="fit.df",
        r_setup="fit <- glmnet(x, y); file <- tempfile()",
        py_setup="import io, matplotlib.pyplot as plt; fit = glmnet(x, y)",
        goal=2,
    ),
    Workload(
        "plot and save a ridge path of 5,000 columns",
        wide,
        r="png(file, 640, 480); plot(fit); dev.off()",
        py="figure = plot(fit).figure; figure.savefig(io.BytesIO(), format='png'); plt.close(figure)",
        r_answer="fit$df",
        py_answer="fit.df",
        r_setup="fit <- glmnet(x, y, alpha = 0); file <- tempfile()",
        py_setup="import io, matplotlib.pyplot as plt; fit = glmnet(x, y, alpha=0)",
        goal=2,
    ),
]

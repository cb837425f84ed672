"""Loops as the porter writes them. `tests.benchmarks.porting` times whole processes, and the porter itself."""

from rstyle import port
from tests.benchmarks.workload import Workload

SCALAR_LOOP = "x <- numeric(n)\nfor (i in 2:n) x[i] <- 0.5 * x[i - 1] + i %% 7\nresult <- sum(x)"
RANDOM_LOOP = "set.seed(1)\nx <- numeric(n)\nfor (i in 2:n) x[i] <- 0.5 * x[i - 1] + rnorm(1)\nresult <- sum(x)"
CROSS_VALIDATION = """
library(ISLR2); library(leaps)
Hitters <- na.omit(Hitters)
set.seed(1)
folds <- sample(rep(1:10, length = nrow(Hitters)))
cv.errors <- matrix(NA, 10, 19)
for (j in 1:10) {
  best.fit <- regsubsets(Salary ~ ., data = Hitters[folds != j, ], nvmax = 19)
  for (i in 1:19) {
    pred <- predict(best.fit, Hitters[folds == j, ], id = i)
    cv.errors[j, i] <- mean((Hitters$Salary[folds == j] - pred)^2)
  }
}
result <- apply(cv.errors, 2, mean)
"""
PREDICT_IN_R = """
predict.regsubsets <- function(object, newdata, id, ...) {
  beta <- coef(object, id = id)
  model.matrix(Salary ~ ., newdata)[, names(beta)] %*% beta
}
"""
GROWING = {
    "x[i] <- v": "x <- c()\nfor (i in 1:n) x[i] <- i / 2\nresult <- sum(x)",
    "x <- c(x, v)": "x <- c()\nfor (i in 1:n) x <- c(x, i / 2)\nresult <- sum(x)",
    "integers": "x <- c()\nfor (i in 1:n) x[i] <- i\nresult <- sum(x / 2)",
    "text": 'x <- c()\nfor (i in 1:n) x[i] <- "a"\nresult <- length(x)',
    "a list": "x <- list()\nfor (i in 1:n) x[[length(x) + 1]] <- i\nresult <- length(x)",
    "by name": 'x <- c()\nfor (key in paste0("k", 1:n)) x[key] <- 1\nresult <- sum(x)',
    "cells of a matrix": "x <- matrix(NA, n, 2)\nfor (i in 1:n) x[i, 2] <- i / 2\nresult <- sum(x[, 2])",
    "rows of a matrix": "x <- matrix(0, n, 3)\nfor (i in 2:n) x[i, ] <- x[i - 1, ] + 1\nresult <- sum(x)",
    "cells of a frame": 'x <- data.frame(a = 1:n, b = 0)\nfor (i in 1:n) x[i, "b"] <- x[i, 1] / 2\nresult <- sum(x$b)',
    "a frame's column": "x <- data.frame(a = 1:n, b = 0)\nfor (i in 1:n) x$b[i] <- x$a[i] / 2\nresult <- sum(x$b)",
}
SAPPLY = "result <- sapply(1:n, function(i) i^2 + 1)"
APPLY = "x <- matrix(1:(5 * n) / 7, n)\nresult <- apply(x, 1, function(row) max(row) - min(row))"


def ported(name, code, goal, n=0, r_setup=""):
    code = f"n <- {n}\n{code}\n"
    return Workload(name, dict, f"{code}result", f"{port(code)}result", r_setup=r_setup, goal=goal)


WORKLOADS = [
    ported("The cross-validation loop of best subsets", CROSS_VALIDATION, 2, r_setup=PREDICT_IN_R),
    ported("200,000 scalar steps", SCALAR_LOOP, 0.2, 200_000),
    ported("200,000 steps with rnorm(1)", RANDOM_LOOP, 0.1, 200_000),
    ported("sapply of a script's function, 100,000", SAPPLY, 1, 100_000),
    ported("apply of a script's function, 10,000 rows", APPLY, 1, 10_000),
    # These have no goal beside R. Four times the steps must take four times as long.
    *(ported(f"Filling, {name}, {n:,}", code, 0, n) for name, code in GROWING.items() for n in (5_000, 20_000)),
]

"""Anova, and car's other tests."""

from tests.benchmarks.rows.stepwise import data_of, fits
from tests.benchmarks.workload import Workload


def row(name, data, call, r_answer, py_answer, binary=False, formula="y ~ .", **options):
    r, py = fits(formula, binary)
    r_work, py_work = call if isinstance(call, tuple) else (call, call)
    return Workload(name, data, r_work, py_work, r_answer, py_answer, f"f = {r}", f"f = {py}", **options)


TALL, SMALL = data_of(200_000, 30), data_of(2000, 10)
SQUARES = 'result[["Sum Sq"]]', 'result["Sum Sq"]'
WORKLOADS = [
    row("Anova, 200,000 x 30", TALL, "Anova(f)", *SQUARES, goal=5),
    Workload("Anova with its lm, 200,000 x 30", TALL, "Anova(lm(y ~ ., d))", 'Anova(lm("y ~ .", d))', *SQUARES, goal=5),
    row("ncvTest, 200,000 x 30", TALL, "ncvTest(f)", "result$ChiSquare", "result.ChiSquare"),
    row("outlierTest, 200,000 x 30", TALL, "outlierTest(f)", "result$rstudent", "result.rstudent"),
    row(
        "Anova glm, 20,000 x 10", data_of(20_000, 10, binary=True), "Anova(f)", "result[[1]]", "result.iloc[:, 0]", True
    ),
    row("durbinWatsonTest, 2,000 x 10", SMALL, "durbinWatsonTest(f)", "result$dw", "result.dw"),
    row(
        "powerTransform, 2,000 x 10",
        SMALL,
        "powerTransform(f)",
        "result$lambda",
        "result.lambda_",
        formula="y + 20 ~ .",
    ),
]

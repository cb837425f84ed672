"""vif and rank_predictors."""

from tests.benchmarks.rows.stepwise import data_of, fits
from tests.benchmarks.workload import Workload


def vif_row(name, data, binary=False, **options):
    r, py = fits("y ~ .", binary)
    return Workload(name, data, "vif(f)", "vif(f)", r_setup=f"f = {r}", py_setup=f"f = {py}", **options)


def ranking_row(name, data):
    """R has no such function; its row is the usual loop over ``lm``."""
    r = 'sort(sapply(d[names(d) != "y"], function(x) summary(lm(d$y ~ x))$r.squared), decreasing = TRUE)'
    return Workload(name, data, r, 'rank_predictors("y ~ .", d)', py_answer='result["r.squared"]')


WIDE = data_of(2000, 250)
WORKLOADS = [
    vif_row("vif, 250 columns", WIDE, goal=10),
    Workload("vif with its lm, 250 columns", WIDE, "vif(lm(y ~ ., d))", 'vif(lm("y ~ .", d))', goal=10),
    Workload("vif of a formula, 250 columns", WIDE, "vif(lm(y ~ ., d))", 'vif("y ~ .", d)', goal=10),
    vif_row("vif, 400 x 10", data_of(400, 10)),
    vif_row("vif with 60-level factors, 5,000 x 20", data_of(5000, 20, levels=60)),
    vif_row("vif glm, 20,000 x 30", data_of(20_000, 30, binary=True), binary=True),
    ranking_row("rank_predictors, 400 x 10", data_of(400, 10)),
    ranking_row("rank_predictors, 500 x 3,000", data_of(500, 3000)),
]

"""The bootstrap, and the measures of influence."""

from tests.benchmarks.rows.components import frame
from tests.benchmarks.workload import Workload


def bootstrap(n, p, how, r_fit, py_fit, prefix=""):
    return Workload(
        f"boot of lm, {n:,} x {p}, 1,000 replicates, {how}",
        frame(n, p),
        f"set.seed(1); boot::boot(d, function(d, i) coef({r_fit}), 1000)",
        f"set_seed(1); {prefix}boot(d, lambda d, i: {prefix}coef({prefix}{py_fit}), 1000)",
        "c(result$t)",
        "np.ravel(result.t, order='F')",
        goal=2,
    )


WORKLOADS = [
    bootstrap(400, 3, "subset", "lm(y ~ ., d, subset = i)", "lm('y ~ .', d, subset=i)"),
    bootstrap(400, 3, "rows", "lm(y ~ ., d[i, ])", "lm('y ~ .', rows(d, i))"),
    bootstrap(400, 3, "subset, through r", "lm(y ~ ., d, subset = i)", "lm('y ~ .', d, subset=i)", "r."),
    bootstrap(400, 3, "rows, through r", "lm(y ~ ., d[i, ])", "lm('y ~ .', d.r[i, :])", "r."),
    bootstrap(5000, 10, "subset", "lm(y ~ ., d, subset = i)", "lm('y ~ .', d, subset=i)"),
    Workload(
        "influence.measures, 200,000 x 30",
        frame(200_000, 30),
        "influence.measures(f)",
        # A copy of the fit has none of the leverages that an earlier run computed.
        "m = influence_measures(replace(f)); (m.infmat, m.is_inf)",
        "c(result$infmat[1:50, ], colMeans(result$is.inf))",
        "np.append(np.ravel(result[0].iloc[:50], order='F'), result[1].mean())",
        "f <- lm(y ~ ., d)",
        "from dataclasses import replace; f = lm('y ~ .', d)",
        goal=5,
    ),
]

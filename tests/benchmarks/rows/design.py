"""Model matrices. The rows at a tenth of the size show that time is linear in rows and in terms."""

from functools import partial

import numpy as np
import pandas as pd

from tests.benchmarks.workload import Workload

FACTORS = "y ~ x1 + x2 + x3 + x4 + log(x5) + g * x1 + h + s"


def mixed(n, levels=10):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({name: rng.uniform(1, 9, n) for name in ("y", "x1", "x2", "x3", "x4", "x5")})
    frame["g"] = pd.Categorical.from_codes(rng.integers(6, size=n), list("abcdef"))
    frame["h"] = pd.Categorical.from_codes(rng.integers(levels, size=n), [f"h{i:05}" for i in range(levels)])
    frame["s"] = rng.choice(["north", "south", "east", "west", "centre", "abroad"], n)
    return {"d": frame}


def with_gaps(n):
    frame = mixed(n)["d"]
    frame.loc[::37, "x2"] = frame.loc[::101, "g"] = np.nan
    return {"d": frame}


def numbers(n, p):
    values = np.random.default_rng(2).standard_normal((n, p + 1))
    return {"d": pd.DataFrame(values, columns=["y", *(f"x{j}" for j in range(p))])}


def matrix_row(name, data, formula, goal=1.0, fresh=False, **options):
    """With `fresh`, each run has a formula text of its own, so that no cached parse is reused."""
    text = f'"{formula}" + " " * next(counter)' if fresh else f'"{formula}"'
    return Workload(
        f"model_matrix, {name}",
        data,
        f"model.matrix({formula}, d)",
        f"model_matrix({text}, d)",
        r_answer="colSums(result)",
        py_answer="result.to_numpy().sum(axis=0)",
        py_setup="import itertools; counter = itertools.count()",
        goal=goal,
        **options,
    )


def written_out(count):
    return "y ~ " + " + ".join(f"x{j}" for j in range(count))


WORKLOADS = [
    matrix_row("400 rows with factors", partial(mixed, 400), FACTORS),
    matrix_row("100,000 rows with factors", partial(mixed, 100_000), FACTORS),
    matrix_row("1,000,000 rows with factors", partial(mixed, 1_000_000), FACTORS, goal=1.5),
    matrix_row("1,000,000 rows with factors and gaps", partial(with_gaps, 1_000_000), FACTORS),
    matrix_row("500,000 x 40", partial(numbers, 500_000, 40), "y ~ .", memory=True),
    matrix_row("y ~ . on 500 columns, parsed anew", partial(numbers, 200, 500), "y ~ .", fresh=True),
    matrix_row("y ~ . on 5,000 columns, parsed anew", partial(numbers, 200, 5000), "y ~ .", goal=5, fresh=True),
    matrix_row("y ~ . on 5,000 columns", partial(numbers, 200, 5000), "y ~ .", goal=5),
    matrix_row("y ~ .^3 on 40 columns, parsed anew", partial(numbers, 200, 40), "y ~ .^3", fresh=True),
    matrix_row("200 written terms, parsed anew", partial(numbers, 200, 200), written_out(200), fresh=True),
    matrix_row("2,000 written terms, parsed anew", partial(numbers, 200, 2000), written_out(2000), fresh=True),
    matrix_row("y ~ .^2 on 100 columns, parsed anew", partial(numbers, 200, 100), "y ~ .^2", fresh=True),
    *(
        matrix_row(f"{term} on 300,000 rows", partial(mixed, 300_000), f"y ~ {term}", r_setup="library(splines)")
        for term in (
            "poly(x1, 5)",
            "bs(x1, 8)",
            "ns(x1, 6)",
            "cut(x1, 9) + scale(x2)",
            "ordered(g) * factor(round(x1))",
        )
    ),
    Workload(
        "model_matrix, sparse, 500,000 rows and 5,000 levels",
        partial(mixed, 500_000, 5000),
        "Matrix::sparse.model.matrix(y ~ x1 * g + h, d)",
        'model_matrix("y ~ x1 * g + h", d, sparse=True)',
        r_answer="Matrix::colSums(result)",
        py_answer="result.sum(axis=0)",
    ),
    Workload(
        "model_frame, 1,000,000 rows with gaps",
        partial(with_gaps, 1_000_000),
        f"model.frame({FACTORS}, d)",
        f'model_frame("{FACTORS}", d)',
        r_answer="result$x2",
        py_answer='result["x2"]',
    ),
    Workload(
        "factor, 1,000,000 strings",
        partial(mixed, 1_000_000, 20_000),
        "factor(text)",
        "factor(text)",
        r_setup="text <- as.character(d$h)",
        py_setup='text = d["h"].astype(str)',
        r_answer="as.integer(result)",
        py_answer="result.cat.codes + 1",
    ),
]

"""Compare regsubsets with live leaps on generated problems and options: python -m tests.live.subsets [COUNT] [SEED]

The problems avoid what leaps gets wrong: dependent columns, zero weights, weights without an intercept, Cp with
columns forced out, and sequential replacement.
"""

import sys
import warnings

import numpy as np

from rstyle import regsubsets
from tests.benchmarks.r_side import RSide
from tests.benchmarks.workload import correlated


def problem(rng):
    p = int(rng.integers(4, 14) if rng.random() < 0.8 else rng.integers(26, 31))
    n = p + int(rng.integers(4, 100))
    x = correlated(rng, n, p, rng.choice([0, 0.5, 0.95]))[:, rng.permutation(p)] * rng.lognormal(size=p) + 1
    y = x @ (rng.standard_normal(p) * (rng.random(p) < rng.random())) + rng.lognormal() * rng.standard_normal(n)
    columns, forced_in, forced_out = rng.permutation(p) + 1, *rng.choice([0, 0, 1, 2] if p > 6 else [0, 1], 2)
    options = {
        "method": str(rng.choice(["exhaustive", "exhaustive", "forward", "backward"])),
        "nbest": int(rng.choice([1, 1, 2, 5])),
        "nvmax": int(rng.integers(forced_in + 1, p + 2)),
        "intercept": bool(rng.random() < 0.8),
        "force_in": columns[:forced_in].tolist() or None,
        "force_out": columns[p - forced_out :].tolist() or None,
    }
    if rng.random() < 0.3:
        options["nested"] = bool(rng.random() < 0.5)
    weights = rng.uniform(0.1, 3, n) if options["intercept"] and rng.random() < 0.3 else np.ones(n)
    return {"x": x, "y": y, "w": weights}, options, int(rng.choice([0, 0, n + 5]))


def in_r(value):
    if isinstance(value, list):
        return f"c({', '.join(map(str, value))})"
    return {True: "TRUE", False: "FALSE"}[value] if isinstance(value, bool) else repr(value)


def agrees(r, data, options, df):
    given = ", ".join(f"{name.replace('_', '.')} = {in_r(v)}" for name, v in options.items() if v is not None)
    parts = ["which", "rss", "rsq", "adjr2", "bic", *([] if options["force_out"] else ["cp"])]
    call = f"suppressWarnings(regsubsets(x, y, w, {given}))"
    answer = f"unlist(summary({call}, df = {df or 'NULL'})[{in_r([repr(part) for part in parts])}])"
    expected = r.measure(data, "library(leaps)", "Sys.sleep(0)", answer)[1]
    summary = regsubsets(data["x"], data["y"], data["w"], **options).summary(df=df or None)
    found = np.concatenate([summary[part].to_numpy(float).ravel(order="F") for part in parts])
    return found.shape == expected.shape and np.allclose(found, expected, rtol=1e-7, atol=1e-7)


def main(count=300, seed=0):
    warnings.simplefilter("ignore")
    r, failed = RSide(), 0
    for number in range(seed, seed + count):
        data, options, df = problem(np.random.default_rng(number))
        if not agrees(r, data, options, df):
            failed += 1
            print(f"seed {number}: {data['x'].shape}, df={df}, {options}")
    r.close()
    print(f"{count - failed} of {count} agree")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))

"""glmnet on ordinary data whose shape says little of the work that a fit needs."""

from tests.benchmarks.drawn import Simulation, penalized


def row(name, data, goal, function="glmnet", options="", layout="array"):
    work = "10-fold CV" if function == "cv.glmnet" else "fit" if "lambda" in options else "path"
    return penalized(f"{name} {data.n:,} × {data.p:,}, {work}", data, data.family, function, options, layout, goal)


TALL = [
    Simulation("multinomial", 20_000, 40, correlation=0.3),
    Simulation("poisson", 50_000, 60, correlation=0.3),
    Simulation("binomial", 30_000, 80, correlation=0.3),
]
WORKLOADS = [
    row("Gaussian, one lambda,", Simulation("gaussian", 10_000, 1500, signals=20), 2, options=", lambda=0.1"),
    row("Gaussian, one strong signal,", Simulation("gaussian", 10_000, 1500, signals=1, strength=30), 2),
    row("Gaussian", Simulation("gaussian", 4000, 900, correlation=0.3, signals=20), 7),
    row("Small Gaussian", Simulation("gaussian", 300, 20, correlation=0.3), 3),
    row("Gaussian, 0/1 in CSR,", Simulation("gaussian", 20_000, 1000, "sparse 0/1", signals=50), 2.5, layout="CSR"),
    row("Gaussian, 0/1 in CSR,", Simulation("gaussian", 5000, 8000, "sparse 0/1", density=0.01), 2.5, layout="CSR"),
    row("Sparse binomial", Simulation("binomial", 20_000, 1000, "sparse", signals=50), 3, layout="CSC"),
    row("Sparse binomial", Simulation("binomial", 3000, 8000, "sparse", density=0.01), 3, layout="CSC"),
    *(row(f"Tall {data.family}", data, 4) for data in TALL),
    *(row(f"Tall {data.family}", data, 8, "cv.glmnet") for data in TALL),
    row("Poisson on dummies", Simulation("poisson", 10_000, 100, "dummies", signals=30), 3),
    row("Two-way interactions", Simulation("gaussian", 500, 91, "interactions", 0.6), 8, "cv.glmnet"),
    row("Two-way interactions", Simulation("gaussian", 500, 820, "interactions", 0.3), 8, "cv.glmnet"),
    row("Wide ridge", Simulation("gaussian", 150, 3000, correlation=0.3), 6, "cv.glmnet", ", alpha=0"),
]

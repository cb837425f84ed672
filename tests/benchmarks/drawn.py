"""Seeded workloads that nobody tuned for: each draws its model, shape, data, options and interface."""

import functools
import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy.sparse as sp

import rstyle
from tests.benchmarks.workload import Workload, correlated

FAMILIES = {"gaussian": 9, "binomial": 6, "poisson": 3, "multinomial": 2, "mgaussian": 1, "cox": 2, "probit": 1}
# The cells of x that R gets through in about half a second, as a share of the Gaussian family's.
AFFORDABLE = {"gaussian": 1, "binomial": 0.3, "poisson": 0.3, "multinomial": 0.05, "mgaussian": 0.15, "cox": 0.05}
COLUMNS = {"normal": 10, "equicorrelated": 2, "dummies": 2, "interactions": 1, "sparse": 2, "sparse 0/1": 2}
OPTIONS = {
    "": 8,
    ", alpha=0.5": 2,
    ", alpha=0": 1,
    ", weights=w": 2,
    ", alpha=0.2, weights=w": 0.5,
    ", dfmax=20": 1,
    ", standardize=FALSE": 1,
    ", lower.limits=0": 0.5,
    ", nlambda=20": 1,
    ", lambda=grid": 1,
    ", penalty.factor=factors": 0.5,
}
REAL = {
    "gaussian": [("Hitters", "Salary"), ("Boston", "medv"), ("College", "Apps"), ("Credit", "Balance")],
    "binomial": [("OJ", "Purchase"), ("Default", "default"), ("Carseats", "US"), ("College", "Private")],
    "poisson": [("quine", "Days"), ("warpbreaks", "breaks")],
    "multinomial": [("iris", "Species"), ("Carseats", "ShelveLoc")],
}
LAYOUTS = {
    "array": ("", "x, y"),
    "Fortran": ("x = np.asfortranarray(x)", "x, y"),
    "frame": ('x = pd.DataFrame(x).add_prefix("x")', "x, y"),
    "formula": ('d = pd.DataFrame(x).add_prefix("x").assign(y=y)', '"y ~ .", d'),
    "CSC": ("", "x, y"),
    "CSR": ("x = sp.csr_matrix(x)", "x, y"),
}


@dataclass(frozen=True)
class Simulation:
    """Calling it gives x, y, and values for the options."""

    family: str
    n: int
    p: int
    columns: str = "normal"  # or "equicorrelated", "dummies", "interactions", "sparse" or "sparse 0/1"
    correlation: float = 0.0
    density: float = 0.02
    signals: int = 10
    strength: float = 2.0  # the signal's standard deviation over the noise's
    seed: int = 0

    def __str__(self):
        detail = f"density {self.density:g}" if "sparse" in self.columns else f"correlation {self.correlation:g}"
        return f"{self.n:,} × {self.p:,} {self.columns}, {detail}, {self.signals} signals of {self.strength:g}"

    def __call__(self):
        rng = np.random.default_rng(self.seed)
        x = self.predictors(rng)
        used = rng.permutation(self.p)[: self.signals]
        signals = x[:, used] @ rng.normal(size=(len(used), 3))
        signals = (signals - signals.mean(axis=0)) * self.strength / signals.std(axis=0).clip(1e-9)
        return with_rows(rng, x, self.response(rng, signals))

    def predictors(self, rng):
        n, p = self.n, self.p
        if "sparse" in self.columns:
            sampler = rng.standard_normal if self.columns == "sparse" else lambda size: np.ones(size)
            return sp.csc_matrix(sp.random_array((n, p), density=self.density, rng=rng, data_sampler=sampler))
        if self.columns == "dummies":
            levels = rng.integers(0, 11, (n, -(-p // 10)))
            return np.ascontiguousarray((levels[:, :, None] == np.arange(10)).reshape(n, -1)[:, :p], dtype=float)
        if self.columns == "equicorrelated":
            common = np.sqrt(self.correlation) * rng.standard_normal((n, 1))
            return common + np.sqrt(1 - self.correlation) * rng.standard_normal((n, p))
        if self.columns == "interactions":
            main = 1 + correlated(rng, n, int(np.sqrt(2 * p)) + 1, self.correlation)
            left, right = np.triu_indices(main.shape[1], 1)
            return np.ascontiguousarray(np.hstack([main, main[:, left] * main[:, right]])[:, :p])
        return correlated(rng, n, p, self.correlation)

    def response(self, rng, signals):
        n, signal = self.n, signals[:, 0]
        if self.family in ("binomial", "probit"):
            return (rng.logistic(size=n) < signal).astype(float)
        if self.family == "poisson":
            return rng.poisson(np.exp(0.5 + (signal / 4).clip(-4, 4))).astype(float)
        if self.family == "multinomial":
            return (signals / 2 + rng.gumbel(size=(n, 3))).argmax(axis=1).astype(float)
        if self.family == "mgaussian":
            return signals + rng.normal(size=(n, 3))
        if self.family == "cox":
            return np.column_stack([np.ceil(1000 * rng.exponential(np.exp(-signal / 2))), rng.random(n) < 0.7])
        return signal + rng.normal(size=n)


def with_rows(rng, x, y):
    rows = {"x": x, "y": y, "w": rng.uniform(0.5, 2, len(y)), "fold": rng.permutation(len(y)) % 10 + 1}
    return rows | {"grid": np.geomspace(1, 0.01, 50), "factors": rng.uniform(0.5, 2, x.shape[1])}


def real_data(name, outcome):
    table = rstyle.na_omit(rstyle.data(name))
    x, y = np.ascontiguousarray(rstyle.model_matrix(f"{outcome} ~ .", table).iloc[:, 1:]), table[outcome]
    y = y.cat.codes if isinstance(y.dtype, pd.CategoricalDtype) else y
    return with_rows(np.random.default_rng(0), x, y.to_numpy(float))


def pick(rng, choices):
    """One of a list, or of a dict's keys with its values as odds."""
    odds = np.array(list(choices.values()) if isinstance(choices, dict) else [1] * len(choices))
    return list(choices)[rng.choice(len(odds), p=odds / odds.sum())]


def log_uniform(rng, low, high):
    return np.exp(rng.uniform(np.log(low), np.log(high)))


def simulation(rng, family, most_cells):
    columns = pick(rng, COLUMNS)
    density = pick(rng, [0.01, 0.03, 0.1])
    cells = log_uniform(rng, max(most_cells / 300, 1000), most_cells)
    cells /= 8 * density if "sparse" in columns else 4 if columns == "interactions" else 1
    rows_per_column = log_uniform(rng, *pick(rng, {(0.01, 0.5): 3, (0.5, 6): 1.5, (6, 30): 3, (30, 1000): 3}))
    # With a few rows to a column, R takes very long over the unpenalised end of the path.
    cells /= 8 if 0.5 < rows_per_column < 6 else 1
    n = int(max(np.sqrt(cells * rows_per_column), 10 / density if "sparse" in columns else 60))
    p = int(max(cells / n, 5))
    correlation, signals = pick(rng, [0, 0.3, 0.6, 0.9]), min(pick(rng, [1, 5, 20, 100]), p)
    strength = pick(rng, [0.5, 2, 10] if family == "gaussian" else [0.5, 1, 2])
    return Simulation(family, n, p, columns, correlation, density, signals, strength, int(rng.integers(1 << 30)))


def penalized(name, data, family, function="glmnet", options="", layout="array", goal=1.0):
    """A fit whose `options` read the same in both languages, but for the spelling of names."""
    exact = family not in ("cox", "probit")
    named = "binomial(link='probit')" if family == "probit" else repr(family)
    r = f"x, y, family={named}{options}"
    r += ", foldid=fold" * (function == "cv.glmnet")
    py = r.replace(" lambda=", " lambda_=").replace("TRUE", "True").replace("FALSE", "False")
    py = re.sub(r"(?<=[a-z])\.(?=[a-z])", "_", py)
    answer = "cvm" if function == "cv.glmnet" else "dev.ratio"
    setup = ("y <- Surv(y[, 1], y[, 2])", "y = Surv(*y.T)\n") if family == "cox" else ("", "")
    # Where R stops short of the optimum and we do not, the paths may end at different points.
    return Workload(
        name,
        data,
        r=f"{function}({r})",
        py=f"{function.replace('.', '_')}({py.replace('x, y', LAYOUTS[layout][1])})",
        r_answer=f"result${answer}" if exact else f"head(result${answer}, 5)",
        py_answer=f"np.asarray(result['{answer}'])" + ("" if exact else "[:5]"),
        r_setup=setup[0],
        py_setup=setup[1] + LAYOUTS[layout][0],
        goal=goal,
        rtol=1e-6 if exact else 2e-2,
    )


def penalized_workload(rng):
    family, function = pick(rng, FAMILIES), pick(rng, {"glmnet": 2, "cv.glmnet": 1})
    choices = {", relax=TRUE": family in ("gaussian", "binomial"), ", lambda=0.05": 2 * (function == "glmnet")}
    choices |= {", type.multinomial='grouped'": 4 * (family == "multinomial")}
    choices |= {", type.measure='class'": 3 * (family == "binomial" and function == "cv.glmnet")}
    options = pick(rng, OPTIONS | choices)
    if family in REAL and rng.random() < 0.12:
        described, outcome = pick(rng, REAL[family])
        data, layouts = functools.partial(real_data, described, outcome), list(LAYOUTS)[:4]
    else:
        cells = 4e6 * AFFORDABLE.get(family, 0.02) / (8 if function == "cv.glmnet" else 1)
        data = described = simulation(rng, family, max(cells / (40 if "relax" in options else 1), 2000))
        layouts = ["CSC", "CSR"] if "sparse" in data.columns else ["array", "array", "Fortran", "frame", "formula"]
    layout = pick(rng, [layout for layout in layouts if layout != "formula" or family not in ("cox", "mgaussian")])
    return penalized(f"{function}, {family}{options}, {described}, {layout}", data, family, function, options, layout)


def as_frame(data):
    made = data()
    return {"d": pd.DataFrame(made["x"]).add_prefix("x").assign(y=made["y"])}


# The family, the most rows and columns, R's code and Python's, and the answer in each.
OTHERS = {
    "lm": ("gaussian", 50_000, 100, "summary(lm(y ~ ., d))", "summary(lm('y ~ .', d))", "coef(result)"),
    "glm": ("binomial", 20_000, 40, "glm(y ~ ., binomial, d)", "glm('y ~ .', binomial, d)", "coef(result)"),
    "Poisson glm": ("poisson", 20_000, 40, "glm(y ~ ., poisson, d)", "glm('y ~ .', poisson, d)", "coef(result)"),
    "step": ("gaussian", 3000, 20, "step(lm(y ~ ., d), trace=0)", "step(lm('y ~ .', d), trace=0)", "coef(result)"),
    "logistic step": (
        *("binomial", 2000, 12, "step(glm(y ~ ., binomial, d), trace=0)"),
        *("step(glm('y ~ .', binomial, d), trace=0)", "coef(result)"),
    ),
    "regsubsets": ("gaussian", 5000, 30, "regsubsets(y ~ ., d)", "regsubsets('y ~ .', d)", "coef(result, 3)"),
    "pcr": (
        *("gaussian", 3000, 60, "set.seed(1); pcr(y ~ ., data=d, validation='CV')"),
        *("set_seed(1); pcr('y ~ .', data=d, validation='CV')", "coef(result)"),
    ),
}


def other_workload(rng):
    name = pick(rng, list(OTHERS))
    family, most_rows, most_columns, r, py, answer = OTHERS[name]
    p = int(log_uniform(rng, 5, most_columns))
    n = int(log_uniform(rng, 15 * p, most_rows))
    data = replace(simulation(rng, family, 1e4), n=n, p=p, columns="normal", signals=min(p, 5))
    return Workload(f"{name}, {data}", functools.partial(as_frame, data), r, py, answer, answer)


def drawn_workload(seed):
    rng = np.random.default_rng(seed)
    return penalized_workload(rng) if rng.random() < 0.85 else other_workload(rng)

"""Random data whose scales, offsets and weights span thirty decades, with its answers in 200-digit arithmetic."""

from dataclasses import dataclass
from functools import cache

import mpmath
import numpy as np
import pandas as pd

NAMES = ["a", "b", "c"]
FORMULA = "y ~ a + b + c"
DISTINCT, FOLDS = 120, 4
KINDS = ["scales", "offsets", "weights", "inverse squares", "sentinels", "one heavy row", "close fit"]
precise = mpmath.workdps(200)


@dataclass(frozen=True, eq=False)
class Sample:
    """The distinct rows, and the data: each of them many times, so that exact sums stay cheap."""

    distinct: pd.DataFrame
    frame: pd.DataFrame

    def dask(self):
        import dask.dataframe as dd

        return dd.from_pandas(self.frame, npartitions=3)


@cache
def sample(kind, seed, copies):
    rng = np.random.default_rng([KINDS.index(kind), seed])
    x = rng.normal(size=(DISTINCT, 3)) + 0.5 * rng.normal(size=(DISTINCT, 1))
    noise, w = rng.normal(size=DISTINCT), rng.uniform(0.5, 2, DISTINCT)
    if kind == "weights":
        w = 10 ** rng.uniform(-30, 0, DISTINCT)
        w[rng.choice(DISTINCT, 16, replace=False)] = rng.uniform(0.1, 1, 16)
    elif kind == "inverse squares":
        x[:, 0] = 10 ** (15 * rng.uniform(size=DISTINCT) ** 1.5)
        noise, w = noise * x[:, 0], x[:, 0] ** -2
    elif kind == "one heavy row":
        w[rng.integers(DISTINCT)] = 10 ** rng.uniform(8, 30)
    elif kind == "close fit":
        noise *= 1e-7
    y = x @ [2.0, -1.0, 0.5] + noise
    if kind == "sentinels":
        bad = rng.uniform(size=DISTINCT) < 0.7
        x[bad, 0], w[bad] = 10 ** rng.uniform(9, 14), 1e-30
    values = np.column_stack([x, y])
    if kind == "offsets":
        values += 10 ** rng.permutation([rng.uniform(-15, 0), *rng.uniform(3, 10, 2), 12])
    values *= 10 ** np.append(rng.permutation([-15, rng.uniform(-15, 15), 15]), rng.uniform(-15, 15))
    distinct = pd.DataFrame(values, columns=[*NAMES, "y"])
    distinct = distinct.assign(w=w * 10 ** rng.uniform(-15, 15), fold=np.arange(DISTINCT) % FOLDS + 1)
    rows = rng.permutation(np.repeat(np.arange(DISTINCT), copies))
    return Sample(distinct.assign(count=copies), distinct.iloc[rows].reset_index(drop=True))


def floats(values):
    return np.array([float(value) for value in values])


class Exact:
    """The weighted mean and scatter of some distinct rows, and the regressions that follow from them."""

    @precise
    def __init__(self, rows, names=NAMES):
        weights = [mpmath.mpf(w) * count for w, count in zip(rows["w"], rows["count"].tolist(), strict=True)]
        columns = [list(map(mpmath.mpf, rows[name])) for name in [*names, "y"]]
        self.weight = mpmath.fsum(weights)
        self.mean = [mpmath.fdot(weights, column) / self.weight for column in columns]
        centred = [[value - mean for value in column] for column, mean in zip(columns, self.mean, strict=True)]
        weighted = [[w * value for w, value in zip(weights, column, strict=True)] for column in centred]
        self.scatter = mpmath.matrix([[mpmath.fdot(a, b) for b in centred] for a in weighted])
        self.p = len(names)
        self.all = tuple(range(self.p))

    def block(self, rows, columns):
        return mpmath.matrix([[self.scatter[i, j] for j in columns] for i in rows])

    @precise
    def slopes(self, columns, ridge=0):
        """With ``ridge``, the columns' sums of squares grow by that share."""
        square = self.block(columns, columns)
        square += ridge * mpmath.diag([square[j, j] for j in range(len(columns))])
        return square**-1 * self.block(columns, [self.p])

    @precise
    def squared_error(self, columns, other=None):
        """Of the fit on these columns: on its own rows, or on the other's."""
        other, chosen = other or self, [*columns, self.p]
        contrast = mpmath.matrix([*self.slopes(columns), -1])
        bias = mpmath.fdot(contrast, [other.mean[j] - self.mean[j] for j in chosen])
        return float((contrast.T * other.block(chosen, chosen) * contrast)[0] + other.weight * bias**2)

    @precise
    def inflation(self):
        inverse = self.block(self.all, self.all) ** -1
        return floats(inverse[j, j] * self.scatter[j, j] for j in self.all)

    @precise
    def component_slopes(self, method, count):
        """The fit within the leading eigenvectors (pcr), or within the Krylov space of the response (plsr)."""
        square, cross = self.block(self.all, self.all), self.block(self.all, [self.p])
        if method == "pcr":
            basis = mpmath.eigsy(square)[1][:, self.p - count :]
        else:
            powers = [square**k * cross for k in range(count)]
            basis = mpmath.qr(mpmath.matrix([list(power) for power in powers]).T, mode="skinny")[0]
        reduced = basis.T * square * basis
        return floats(basis * (reduced**-1 * (basis.T * cross)))

    def slope_error(self, got, expected):
        """The largest error of a slope, in standard deviations of the response for one of its column."""
        spreads = np.sqrt(floats(self.scatter[j, j] for j in range(self.p + 1)))
        return float(np.max(np.abs(np.ravel(got) - floats(expected)) * spreads[:-1]) / spreads[-1])

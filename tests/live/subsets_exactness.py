"""The exact search against brute force, and past 20 columns against the Givens tree alone, on awkward designs.

``python -m tests.live.subsets_exactness [ROUNDS [FIRST SEED]]`` needs no R, and prints each disagreement.
"""

import sys
import warnings
from itertools import combinations
from unittest import mock

import numpy as np

from rstyle import regsubsets
from rstyle.subsets.search import exhaustive

KINDS = ["plain", "equicorrelated", "factors", "conditioned", "near duplicates", "dummies", "powers", "close fit"]


def design(rng, kind, n, p):
    x = rng.standard_normal((n, p))
    if kind == "equicorrelated":
        x = 0.22 * x + rng.standard_normal((n, 1))
    elif kind == "factors":
        x = rng.standard_normal((n, 3)) @ rng.standard_normal((3, p)) + 10 ** -rng.uniform(0, 6) * x
    elif kind == "conditioned":
        x = np.linalg.qr(x)[0] * np.geomspace(1, 10 ** -rng.uniform(3, 7.5), p) @ np.linalg.qr(x[:p].T)[0]
    elif kind == "near duplicates":
        x[:, -3:] = x[:, :3] + 10 ** -rng.uniform(2, 7, 3) * x[:, -3:]
    elif kind == "dummies":
        first, second = (np.eye(levels)[rng.integers(levels, size=n)] for levels in (3, 2))
        x[:, :9] = np.hstack([first, second, first[:, 1:] * second[:, 1:], first[:, 1:] * x[:, -1:]])
    elif kind == "powers":
        x[:, :6] = rng.uniform(1, 3, (n, 1)) ** np.arange(1, 7)
    signal = x / np.linalg.norm(x, axis=0).clip(1e-9) @ (rng.standard_normal(p) * (rng.random(p) < 0.5)) * n**0.5
    return x, signal + rng.standard_normal(n) * 10 ** (-rng.uniform(3, 7) if kind == "close fit" else rng.normal())


def rss_of(both, subsets):
    """For subsets of one size; infinite where the columns are dependent."""
    diagonals = np.abs(np.linalg.qr(both.T[[[*s, -1] for s in subsets]].mT, mode="r").diagonal(axis1=1, axis2=2))
    return np.where(diagonals[:, :-1].min(axis=1) > 1e-10, diagonals[:, -1] ** 2, np.inf)


def disagreement(seed):
    rng = np.random.default_rng(seed)
    kind, small = KINDS[seed % len(KINDS)], rng.random() < 0.5
    p = int(rng.integers(10, 21) if small else rng.integers(21, 36))
    n = p + int(rng.choice([2, 5, 30, 500]))
    x, y = design(rng, kind, n, p)
    forced = rng.permutation(p)[: rng.choice([0, 0, 3])]
    forced_in, nbest, intercept = forced[:1].tolist(), int(rng.choice([1, 1, 3, 12])), bool(rng.random() < 0.7)
    nvmax = (p if p < 15 else 4) if small else (p if p < 27 else 8)
    weights = rng.exponential(size=n) if rng.random() < 0.3 else np.ones(n)
    centred = np.column_stack([x, y])
    centred = (centred - intercept * np.average(centred, axis=0, weights=weights)) * np.sqrt(weights)[:, None]
    both = np.linalg.qr(centred / np.linalg.norm(centred, axis=0).clip(1e-12), mode="r")
    if forced_in and not both[:, forced_in].any():
        return None

    def search(**limits):
        with mock.patch.multiple(exhaustive, **limits):
            fit = regsubsets(x, y, weights, nbest, nvmax, forced[:1] + 1, forced[1:] + 1, intercept)
        return np.concatenate([rss_of(both, [subset.columns]) for subset in fit.subsets])

    if small:
        free = [column for column in range(p) if column not in forced]
        sizes = range(1, min(len(free), nvmax - len(forced_in)) + 1)
        ranked = [np.sort(rss_of(both, [[*forced_in, *s] for s in combinations(free, size)])) for size in sizes]
        expected = np.concatenate([values[values < np.inf][:nbest] for values in ranked])
        answers = [search(_MOST_FOR_GIVENS=20), search(_MOST_FOR_GIVENS=4, _TRIAL_STEPS=5, _MOST_KEPT=50)]
    else:
        expected, answers = search(_MOST_FOR_GIVENS=p), [search(_MOST_FOR_GIVENS=20)]
    gap = max(np.abs(found / expected - 1).max() if len(found) == len(expected) else np.inf for found in answers)
    return None if gap < 1e-7 else f"seed {seed}: {kind}, {n} x {p}, nbest {nbest}: relative gap {gap:.2g}"


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    count, first = (*map(int, sys.argv[1:]), 0)[:2] if sys.argv[1:] else (400, 0)
    faults = [print(fault, flush=True) for fault in map(disagreement, range(first, first + count)) if fault]
    print(f"{len(faults)} of {count} problems disagree")

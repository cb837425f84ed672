"""Generated problems, and their best subsets by brute force."""

from itertools import combinations

import numpy as np

from tests.benchmarks.workload import correlated


def regression(seed, n=60, p=9, correlation=0.6, noise=1.0):
    rng = np.random.default_rng(seed)
    x = correlated(rng, n, p, correlation)
    return x, x @ (rng.standard_normal(p) * (rng.random(p) < 0.5)) + noise * rng.standard_normal(n)


def conditioned(seed, condition, n=50, p=10):
    """Centred x and y for which [x y] has about the given condition number."""
    rng = np.random.default_rng(seed)
    noise = rng.standard_normal((n, p + 1))
    left, right = np.linalg.qr(noise - noise.mean(axis=0))[0], np.linalg.qr(rng.standard_normal((p + 1, p + 1)))[0]
    both = left * np.geomspace(1, 1 / condition, p + 1) @ right
    return both[:, :-1], both[:, -1]


def rss_of(x, y, columns):
    """The RSS with an intercept; infinite if the columns are dependent."""
    both = np.column_stack([x[:, list(columns)], y])
    both = both - both.mean(axis=0)
    diagonal = np.abs(np.linalg.qr(both, mode="r").diagonal())
    return diagonal[-1] ** 2 if (diagonal[:-1] > 1e-11 * np.linalg.norm(both[:, :-1], axis=0)).all() else np.inf


def brute_force(x, y, sizes, nbest=1):
    """The RSS of the best subsets, by size and then by rank."""
    ranked = [sorted(rss_of(x, y, columns) for columns in combinations(range(x.shape[1]), size)) for size in sizes]
    return np.array([rss for values in ranked for rss in values[:nbest] if rss < np.inf])


def chosen(fit):
    return [subset.columns for subset in fit.subsets]

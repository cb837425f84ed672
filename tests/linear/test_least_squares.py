import numpy as np
import pytest

from rstyle.numerics.least_squares import least_squares
from rstyle.numerics.refinement import refine
from rstyle.numerics.triangle import triangle_of


def dependent_columns(rng, n, p):
    x = rng.normal(size=(n, p))
    for j in np.flatnonzero(rng.random(p) < 0.35):
        x[:, j] = x[:, :j] @ rng.integers(-2, 3, j) + rng.integers(2)
    return x


@pytest.mark.parametrize("seed", range(40))
def test_keeps_each_column_that_adds_to_the_earlier_ones(seed):
    rng = np.random.default_rng(seed)
    n, p, intercept = rng.integers(2, 25), rng.integers(1, 12), bool(seed % 2)
    x, y, weights = dependent_columns(rng, n, p), rng.normal(size=n), rng.integers(0, 4, n).astype(float)
    weights[0] = 1
    solution = refine(least_squares(triangle_of(x, y, weights), intercept), x, y, weights)

    full = np.hstack([np.ones((n, int(intercept))), x]) * np.sqrt(weights)[:, None]
    ranks = [np.linalg.matrix_rank(full[:, : j + 1], tol=1e-8) for j in range(full.shape[1])]
    kept = np.flatnonzero(np.diff(ranks, prepend=0))
    assert solution.kept.tolist() == kept.tolist()
    expected = np.linalg.lstsq(full[:, kept], np.sqrt(weights) * y)[0]
    assert solution.estimates == pytest.approx(expected, rel=1e-8, abs=1e-9)
    assert solution.rss == pytest.approx(weights @ (y - solution.predict(x)) ** 2, abs=1e-10)
    assert (weights * solution.leverage(x)).sum() == pytest.approx(len(kept))
    assert full[:, kept] @ solution.dependence() == pytest.approx(full[:, solution.aliased], abs=1e-8)
    assert not solution.inestimable(x[weights > 0]).any()


def test_a_row_that_breaks_a_dependence_is_inestimable():
    x = np.random.default_rng(0).normal(size=(20, 2)) @ [[1, 0, 1], [0, 1, 1]]
    solution = least_squares(triangle_of(x, x[:, 0] ** 2), True)
    assert solution.inestimable(np.array([[1e6, 2e6, 3e6], [0, 0, 0], [1, 2, 3.001]])).tolist() == [False, False, True]

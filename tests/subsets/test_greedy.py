from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose

from rstyle import regsubsets
from rstyle.errors import RWarning
from tests.subsets.problems import chosen, conditioned, regression, rss_of

PROBLEMS = [regression(0), regression(1, correlation=0.95), conditioned(2, 1e8), regression(3, noise=1e-5)]


@pytest.mark.parametrize(("x", "y"), [*PROBLEMS, regression(4, n=12, p=40)])
def test_forward_adds_the_best_column(x, y):
    previous = set()
    fit = regsubsets(x, y, method="forward")
    for columns, rss in zip(chosen(fit), fit.summary().rss, strict=True):
        assert previous < set(columns)
        assert_allclose(rss, min(rss_of(x, y, [*previous, j]) for j in set(range(x.shape[1])) - previous), 1e-6)
        previous = set(columns)


@pytest.mark.parametrize(("x", "y"), PROBLEMS)
def test_backward_removes_the_least_useful_column(x, y):
    path = chosen(regsubsets(x, y, method="backward", nvmax=None))
    for smaller, larger in pairwise(path):
        assert smaller == min((tuple(k for k in larger if k != j) for j in larger), key=lambda c: rss_of(x, y, c))


@pytest.mark.parametrize(("x", "y"), [*PROBLEMS, regression(4, n=14, p=20)])
@pytest.mark.parametrize("nbest", [1, 3])
def test_no_exchange_improves_on_sequential_replacement(x, y, nbest):
    fit = regsubsets(x, y, method="seqrep", nvmax=6, nbest=nbest)
    assert len(set(chosen(fit))) == 6 * nbest
    for rss, columns in fit.summary(all_best=False).subsets:
        others = set(range(x.shape[1])) - set(columns)
        assert min(rss_of(x, y, {*columns, j} - {i}) for i in columns for j in others) >= rss * (1 - 1e-7)


def test_forward_stops_at_the_rank_of_very_wide_data():
    x, y = regression(0, n=10, p=30_000, correlation=0)
    summary = regsubsets(x, y, method="forward", nvmax=None).summary()
    assert summary.sizes.tolist() == list(range(1, 10))
    assert summary.cp.isna().all()
    assert np.isnan(summary.bic.loc[9])


def test_leading_columns_compete_unless_nested():
    rng = np.random.default_rng(0)
    a, b, noise = rng.standard_normal((3, 50))
    x, y = np.column_stack([a, b, a + b + noise / 2, rng.standard_normal(50)]), a + b + rng.standard_normal(50) / 20
    assert 2 in chosen(regsubsets(x, y, method="forward"))[1]
    with pytest.warns(RWarning, match=r"initial \(2\) variables"):
        assert chosen(regsubsets(x, y, method="forward", nested=False))[1] == (0, 1)

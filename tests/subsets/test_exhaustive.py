import contextlib
import copy

import numpy as np
import pytest
from numpy.testing import assert_allclose

from rstyle import regsubsets
from rstyle.errors import RWarning
from rstyle.numerics.triangle import triangle_of
from rstyle.subsets.search import Regressions, exhaustive, roots, walks
from rstyle.subsets.search.problem import best_of_each_size
from tests.subsets.problems import brute_force, chosen, conditioned, regression, rss_of


def rss_by(tree, x, y, largest, nbest, bar=None):
    """The answer of one tree alone."""
    regressions = Regressions(triangle_of(x, y), True)
    problem = regressions.problem
    walk = tree(problem, np.full((largest + 1, nbest), np.inf))
    walk.finish(Bar() if bar is None else bar, 1.0)
    outermost = roots.outermost(problem, largest, nbest) if tree is roots.gram_walk else []
    found = [problem.score(columns) for columns in walk.found() + outermost]
    assert len(set(found)) == len(found)
    return np.array([subset.rss for subset in best_of_each_size(found, nbest)]) * regressions.null_rss


class Bar(list):
    advance = list.append


@pytest.mark.parametrize("search", [roots.givens_walk, roots.gram_walk])
@pytest.mark.parametrize(("p", "largest", "nbest"), [(4, 4, 9), (5, 3, 1), (9, 9, 1), (9, 8, 4), (10, 4, 30)])
def test_both_trees_agree_with_brute_force(search, p, largest, nbest):
    for seed in range(3):
        x, y = regression(seed, p=p, correlation=0.45 * seed)
        assert_allclose(rss_by(search, x, y, largest, nbest), brute_force(x, y, range(1, largest + 1), nbest), 1e-10)


@pytest.mark.parametrize("correlation", [0, 0.7, 0.95])
@pytest.mark.parametrize("noise", [0.01, 3, 1000])
def test_the_dual_bound_loses_no_subset(correlation, noise):
    for seed, (largest, nbest) in enumerate([(28, 1), (6, 1), (28, 3), (9, 20)]):
        x, y = regression(seed, n=45 + 100 * (seed % 2), p=28, correlation=correlation, noise=noise)
        fast, stable = (rss_by(s, x, y, largest, nbest) for s in (roots.gram_walk, roots.givens_walk))
        assert_allclose(fast, stable, 1e-10)


@pytest.mark.parametrize("condition", [1e2, 1e4, 1e6, 1e7, 1e8])
@pytest.mark.parametrize("nbest", [1, 3])
def test_exact_on_ill_conditioned_data(condition, nbest):
    for seed in range(4):
        x, y = conditioned(seed, condition, p=9)
        fit = regsubsets(x, y, nvmax=None, nbest=nbest)
        assert_allclose(
            [rss_of(x, y, columns) for columns in chosen(fit)], brute_force(x, y, range(1, 10), nbest), 1e-12
        )


@pytest.mark.parametrize("condition", [1e3, 5e4, 1e6, 1e8])
def test_exact_on_either_side_of_the_switch_between_trees(condition):
    x, y = conditioned(1, condition, n=80, p=26)
    assert_allclose(regsubsets(x, y, nvmax=None).summary().rss, rss_by(roots.givens_walk, x, y, 26, 1), 1e-9)
    assert_allclose(regsubsets(x, y, nvmax=3).summary().rss, brute_force(x, y, [1, 2, 3]), 1e-7)


def test_exact_when_the_fit_is_nearly_perfect():
    for seed in range(4):
        x, y = regression(seed, noise=1e-7)
        found = [rss_of(x, y, columns) for columns in chosen(regsubsets(x, y, nvmax=None, nbest=2))]
        assert_allclose(found, brute_force(x, y, range(1, 10), 2), 1e-12)


def test_a_perfect_fit_among_many_columns_ends():
    x, _ = regression(0, n=100, p=45)
    fit = regsubsets(x, x[:, [3, 20, 41]].sum(axis=1), nvmax=None)
    assert chosen(fit)[2] == (3, 20, 41)
    assert len(fit.subsets) == 45
    assert fit.summary().rss.loc[3:].max() < 1e-20


@pytest.mark.parametrize("nbest", [1, 5])
def test_dependent_and_constant_columns(nbest):
    for seed in range(4):
        x, y = regression(seed, p=6)
        x = np.column_stack([np.full(60, 0.1), x[:, :3], x[:, 0] - 2 * x[:, 2], x[:, 3:], x[:, 4]])
        with pytest.warns(RWarning, match="3 linear dependencies found: 'a', 'e', 'i'"):
            fit = regsubsets(x, y, nvmax=None, nbest=nbest)
        assert_allclose(fit.summary().rss, brute_force(np.round(x[:, 1:], 15), y, range(1, 7), nbest), 1e-9)
        assert_allclose(fit.summary().rss, [rss_of(x, y, columns) for columns in chosen(fit)], 1e-9)


@pytest.mark.filterwarnings("ignore:.*linear dependencies")
@pytest.mark.parametrize("method", ["exhaustive", "forward", "backward", "seqrep"])
def test_of_equal_columns_the_earlier_is_reported(method):
    x, y = regression(2, p=5)
    assert chosen(regsubsets(np.hstack([x, 3 * x]), y, method=method)) == chosen(regsubsets(x, y, method=method))


def test_ties_in_an_orthogonal_design():
    x = np.array([[(row >> bit & 1) - 0.5 for bit in range(6)] for row in range(64)])
    y = x.sum(axis=1) + x[:, 0] * x[:, 1]
    fit = regsubsets(x, y, nbest=4)
    assert_allclose(fit.summary().rss, brute_force(x, y, range(1, 7), 4))
    assert len(set(chosen(fit))) == len(fit.subsets)


def test_more_columns_than_rows():
    for seed in range(3):
        x, y = regression(seed, n=8, p=12)
        fit = regsubsets(x, y, nvmax=None, nbest=2)
        assert_allclose(fit.summary().rss.iloc[:12], brute_force(x, y, range(1, 7), 2), 1e-6)
        assert fit.summary().sizes.max() == 7


def test_all_subsets_can_be_kept():
    x, y = regression(0, p=8)
    assert_allclose(regsubsets(x, y, nbest=10**9).summary().rss, brute_force(x, y, range(1, 9), 99), 1e-10)


@pytest.mark.parametrize("search", [roots.givens_walk, roots.gram_walk])
def test_slices_and_forecasts_change_nothing_and_move_the_bar(search, monkeypatch):
    x, y = regression(3, p=30, correlation=0.9, noise=5)
    whole, gains = rss_by(search, x, y, 12, 2), Bar()
    monkeypatch.setattr(walks, "_SLICE_WORK", 100_000)
    monkeypatch.setattr(walks, "DELAY_SECONDS", 0)
    assert_allclose(rss_by(search, x, y, 12, 2, gains), whole, 1e-12)
    assert len(gains) > 3
    assert min(gains) > 0
    assert sum(gains) == pytest.approx(1)


@pytest.mark.parametrize("search", [roots.givens_walk, roots.gram_walk])
def test_the_forecast_is_near_the_work_that_remains(search):
    x, y = regression(3, p=32, correlation=0.9, noise=5)
    walk = search(Regressions(triangle_of(x, y), True).problem, np.full((33, 1), np.inf))
    walk.advance(500)
    before, forecast, steps = copy.deepcopy(walk.nodes), walk.forecast(30, np.inf), 0
    assert (walk.nodes == before).all()
    while walk.advance(100):
        steps += 100
    assert steps / 3 < forecast < steps * 3


@pytest.mark.filterwarnings("ignore:.*linear dependencies")
@pytest.mark.parametrize("nbest", [1, 4])
@pytest.mark.parametrize("flaw", ["1e6", "1e8", "dependent", "near duplicate", "close fit"])
def test_branches_that_are_handed_back_lose_no_subset(flaw, nbest, monkeypatch):
    x, y = conditioned(5, float(flaw), p=11) if flaw[0] == "1" else regression(5, p=11, noise=3)
    if flaw in ("dependent", "near duplicate"):
        x[:, 9] = x[:, 2] + (x[:, 4] if flaw == "dependent" else 1e-7 * x[:, 9])
    if flaw == "close fit":
        y = x[:, :6].sum(axis=1) + 1e-7 * y
    bar = Bar()
    for name, value in {"_MOST_FOR_GIVENS": 4, "_TRIAL_STEPS": 3, "_MOST_KEPT": 16}.items():
        monkeypatch.setattr(exhaustive, name, value)
    monkeypatch.setattr(exhaustive, "progress", lambda *_: contextlib.nullcontext(bar))
    fit = regsubsets(x, y, nvmax=None, nbest=nbest)
    assert_allclose([rss_of(x, y, columns) for columns in chosen(fit)], brute_force(x, y, range(1, 12), nbest), 1e-9)
    assert len(set(chosen(fit))) == len(fit.subsets)
    assert len(bar) > 5
    assert sum(bar) == pytest.approx(1)

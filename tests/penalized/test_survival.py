import numpy as np
import pytest
from scipy.special import logsumexp, softmax

from rstyle.penalized.survival.concordance import concordance
from rstyle.penalized.survival.likelihood import CoxLikelihood


@pytest.fixture
def sample():
    rng = np.random.default_rng(1)
    stop = rng.integers(1, 9, 60).astype(float)
    start = np.floor(stop * rng.uniform(0, 0.7, 60))
    weights = rng.uniform(0.3, 2, 60) * (rng.random(60) > 0.1)
    return start, stop, rng.random(60) < 0.7, rng.integers(0, 3, 60), weights, rng.normal(size=60)


def plain_log_likelihood(start, stop, status, strata, weights, eta, ties):
    total, risk, events = 0.0, weights * np.exp(eta), status & (weights > 0)
    for stratum, time in set(zip(strata[events], stop[events], strict=True)):
        failing = events & (strata == stratum) & (stop == time)
        at_risk = (strata == stratum) & (start < time) & (time <= stop)
        gone = np.arange(failing.sum()) / failing.sum() * (ties == "efron")
        total += weights[failing] @ eta[failing]
        total -= weights[failing].mean() * np.log(risk[at_risk].sum() - gone * risk[failing].sum()).sum()
    return total


@pytest.mark.parametrize("ties", ["breslow", "efron"])
def test_likelihood_follows_its_definition(sample, ties):
    *response, eta = sample
    likelihood = CoxLikelihood.prepare(*response, ties)
    expected = plain_log_likelihood(*response, eta, ties)
    assert likelihood.deviance(eta) == pytest.approx(2 * (likelihood.sets.saturated - expected))
    up, down = (np.array([likelihood.deviance(eta + h * unit) for unit in np.eye(60)]) for h in (1e-3, -1e-3))
    _, score, curvature = likelihood.evaluate(eta)
    np.testing.assert_allclose(score, (down - up) / 4e-3, atol=1e-5)
    np.testing.assert_allclose(curvature, (up + down - 2 * likelihood.deviance(eta)) / 2e-6, atol=1e-5)


def test_a_shift_within_strata_changes_nothing(sample):
    *response, eta = sample
    likelihood = CoxLikelihood.prepare(*response, "efron")
    shifted = eta + 2000.0 * response[3]
    assert likelihood.deviance(shifted) == pytest.approx(likelihood.deviance(eta))
    np.testing.assert_allclose(likelihood.evaluate(shifted)[1:], likelihood.evaluate(eta)[1:], atol=1e-9)


def test_predictors_spread_over_thousands_lose_nothing():
    eta = np.random.default_rng(2).normal(size=200) - 30.0 * (np.arange(200) // 2)
    likelihood = CoxLikelihood.prepare(None, np.arange(1.0, 201), np.ones(200, bool))
    deviance, score, _ = likelihood.evaluate(eta)
    assert deviance == pytest.approx(2 * sum(logsumexp(eta[i:]) - eta[i] for i in range(200)))
    np.testing.assert_allclose(score, 1 - sum(np.pad(softmax(eta[i:]), (i, 0)) for i in range(200)), atol=1e-10)


@pytest.mark.parametrize("late_entry", [False, True])
def test_concordance_counts_the_pairs(sample, late_entry):
    start, stop, status, _, weights, eta = sample
    risk = eta.round(1)
    later = (stop[None] > stop[:, None]) | ((stop[None] == stop[:, None]) & ~status[None])
    entered = start[None] < stop[:, None] if late_entry else True
    pairs = np.outer(weights * status, weights) * (later & entered)
    expected = (pairs * (1 + np.sign(risk[:, None] - risk[None])) / 2).sum() / pairs.sum()
    assert concordance(risk[:, None], start if late_entry else None, stop, status, weights) == pytest.approx([expected])

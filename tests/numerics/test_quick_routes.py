"""The quick routes of small generalised linear models give what decompositions from the family's start give."""

import numpy as np
import pytest

from rstyle import binomial, poisson
from rstyle.numerics.irls import GlmProblem, irls
from rstyle.numerics.least_squares import least_squares
from rstyle.numerics.nearby_fits import nearby_fits
from rstyle.numerics.reweighting import Reweighting
from rstyle.numerics.triangle import triangle_of


def drawn(seed, family, rows=150, aliased=False):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 6)) * rng.uniform(0.5, 2, 6) + rng.normal(size=6)
    if aliased:
        x[:, 4] = x[:, 0] - x[:, 1]
    eta = 0.4 * x[:, 0] - 0.2 * x[:, 2]
    y = rng.poisson(np.exp(eta)) if family is poisson else rng.logistic(size=rows) < eta
    return x, GlmProblem(family(), y.astype(float), rng.integers(0, 3, rows).astype(float), rng.normal(size=rows) / 5)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("family", [binomial, poisson])
def test_nearby_fits_are_those_from_the_familys_start(seed, family):
    intercept, aliased, from_all = seed % 2 == 0, seed % 4 > 1, seed > 3
    x, problem = drawn(seed, family, rows=50_000 if seed == 4 else 150, aliased=aliased)
    fitted = irls(x if from_all else x[:, :3], intercept, problem)
    masks = list(~np.eye(6, dtype=bool))
    ranks, deviances, _ = nearby_fits(x, intercept, problem, fitted, masks)
    expected = [irls(x[:, mask], intercept, problem) for mask in masks]
    assert ranks.tolist() == [each.step.rank for each in expected]
    np.testing.assert_allclose(deviances, [each.deviance for each in expected], rtol=1e-11)


def test_a_column_that_separates_the_classes_is_left_to_the_usual_steps():
    x, problem = drawn(0, binomial)
    x[:, 5] = problem.y * (np.arange(len(x)) < 30)
    masks = [np.arange(6) != 5, np.arange(6) != 4]
    deviances = nearby_fits(x, True, problem, irls(x[:, :3], True, problem), masks)[1]
    assert np.isnan(deviances).tolist() == [False, True]


@pytest.mark.parametrize("aliased", [False, True])
def test_reweighting_agrees_with_a_new_decomposition_or_declines(aliased):
    x, problem = drawn(1, poisson, aliased=aliased)
    weights = np.random.default_rng(2).exponential(size=len(x))
    reweighting = Reweighting(least_squares(triangle_of(x, problem.y), True), x)
    found, expected = reweighting.fit(problem.y, weights), least_squares(triangle_of(x, problem.y, weights), True)
    np.testing.assert_allclose(found.estimates, expected.estimates, rtol=1e-11)
    np.testing.assert_allclose(found.covariance(), expected.covariance(), rtol=1e-10)
    np.testing.assert_allclose(found.dependence(), expected.dependence(), atol=1e-12)
    assert reweighting.fit(problem.y, np.where(np.arange(len(x)) < 3, 1, 1e-9)) is None

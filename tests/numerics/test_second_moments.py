import numpy as np
import pytest
from numpy.testing import assert_allclose

from rstyle.numerics.moments import Moments, fold_moments, moments_of
from rstyle.numerics.triangle import Triangle, fold_triangles, triangle_of


def problem(n, p, order="C", weighted=True, seed=0):
    rng = np.random.default_rng(seed)
    x = np.array(rng.normal(3, 2, (n, p)), order=order)
    weights = rng.integers(0, 4, n).astype(float) if weighted else None
    return x, rng.normal(size=n) + x[:, 0], weights


def by_definition(x, y, weights):
    z = np.column_stack([x, y]).astype(float)
    w = np.ones(len(z)) if weights is None else weights
    mean = w @ z / w.sum()
    return mean, (z - mean).T @ ((z - mean) * w[:, None])


@pytest.mark.parametrize("shape", [(6, 12), (40, 3), (9000, 20)])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("weighted", [False, True])
def test_every_route_gives_the_definition(shape, order, weighted):
    x, y, weights = problem(*shape, order, weighted)
    folds = np.arange(len(x)) % 3 + 1
    mean, scatter = by_definition(x, y, weights)
    whole, merged = triangle_of(x, y, weights), Triangle.merge(fold_triangles(x, y, weights, folds))
    routes = [moments_of(x, y, weights), Moments.merge(fold_moments(x, y, weights, folds))]
    for moments in [*routes, whole.moments(), merged.moments()]:
        assert moments.rows == (len(x) if weights is None else np.count_nonzero(weights))
        assert_allclose(moments.mean, mean, rtol=1e-12)
        assert_allclose(moments.scatter, scatter, atol=1e-12 * scatter.max())
    for triangle in (whole, merged):
        assert min(triangle.rows, shape[1] + 1) <= len(triangle.factor) <= shape[1] + 1
        assert not np.tril(triangle.factor, -1).any()
        raw = triangle.uncentred()
        assert_allclose(raw.T @ raw, routes[0].uncentred(), atol=1e-11 * scatter.max())


def test_float32_is_summed_in_double_precision():
    x, y, _ = problem(5000, 4)
    narrow = x.astype(np.float32)
    assert_allclose(moments_of(narrow, y).scatter, by_definition(narrow, y, None)[1], rtol=1e-10)


@pytest.mark.parametrize("n", [30, 9000])
def test_a_column_constant_in_the_training_rows_is_exactly_zero(n):
    x, y, weights = problem(n, 4)
    folds = np.arange(n) % 3 + 1
    x[:, 2] = np.where(folds == 1, x[:, 2], 0.1)
    assert not Moments.merge(fold_moments(x, y, weights, folds)[1:]).scatter[2].any()
    assert not Triangle.merge(fold_triangles(x, y, weights, folds)[1:]).factor[:, 2].any()


def test_a_column_far_from_zero_keeps_its_variance():
    x, y, _ = problem(9000, 3)
    x = np.round(x * 64) / 64
    assert_allclose(moments_of(x + 1e9, y).scatter, moments_of(x, y).scatter, rtol=1e-10)


def test_the_triangle_of_ill_conditioned_data_is_as_good_as_qr():
    x, y, _ = problem(9000, 4)
    x[:, 3] = x[:, 2] + 1e-7 * x[:, 3]
    z = np.column_stack([x, y])
    exact = np.linalg.qr(z - z.mean(axis=0), mode="r")
    assert_allclose(np.abs(triangle_of(x, y).factor.diagonal()), np.abs(exact.diagonal()), rtol=1e-7)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_value_that_is_not_finite_shows_in_its_column_mean(bad):
    x, y, _ = problem(50, 3)
    x[7, 1] = bad
    assert np.isfinite(moments_of(x, y).mean).tolist() == [True, False, True, True]


def test_a_column_whose_squares_underflow_is_not_taken_for_constant():
    x = np.random.default_rng(0).normal(size=(8000, 3))
    scales = np.array([1, 1e-200, 1])
    np.testing.assert_allclose(np.abs(triangle_of(x * scales).factor / scales), np.abs(triangle_of(x).factor))


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("least_weight", [0, 1])
def test_long_data_is_summed_in_threads_to_the_same_moments(order, least_weight):
    rng = np.random.default_rng(8)
    x = np.array(rng.normal(1e4, 1, (100_003, 32)), order=order)
    x[:, 3] = 0.1
    weights, folds = rng.integers(least_weight, 4, len(x)).astype(float), np.arange(len(x)) % 3 + 1
    for moments in (moments_of(x, None, weights), Moments.merge(fold_moments(x, None, weights, folds))):
        assert (moments.rows, moments.scatter[3].any()) == (np.count_nonzero(weights), False)
        np.testing.assert_allclose(moments.scatter / moments.weight, np.cov(x.T, aweights=weights, ddof=0), atol=1e-10)

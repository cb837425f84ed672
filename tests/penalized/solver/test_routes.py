"""The ways of getting to a path differ in speed alone."""

import numpy as np
import pytest
import scipy.sparse as sp

from rstyle import Surv, cv_glmnet, glmnet
from rstyle.errors import InputError
from rstyle.numerics.blocks import Rows
from rstyle.numerics.moments import moments_of
from rstyle.penalized.solver import DenseRows, Options, paths, prefers_moments, sparse_moments


def test_the_route_follows_the_columns_that_will_move():
    rng = np.random.default_rng(0)
    x, noise = rng.normal(size=(3000, 900)), rng.normal(size=3000)
    one_lambda = Options(lambdas=np.array([0.2]))
    assert prefers_moments(x, x[:, 0] + noise, Options(), fits=1)
    assert not prefers_moments(x, 50 * x[:, 0] + noise, Options(), fits=1)
    assert not prefers_moments(x, x[:, 0] + noise, Options(dfmax=10), fits=1)
    assert not prefers_moments(x, x[:, 0] + noise, one_lambda, fits=1)
    assert prefers_moments(x, x[:, 0] + noise, one_lambda, fits=11)
    assert not prefers_moments(x[:950], x[:950, 0] + noise[:950], one_lambda, fits=1)
    assert prefers_moments(x, noise - 50 * x[:, 0], Options(lower_limits=0.0), fits=1)


@pytest.mark.parametrize("density", [0.05, 0.9])
@pytest.mark.parametrize("first_column", [None, 0.0, 0.3, 1e7])
@pytest.mark.parametrize("chosen", [None, np.arange(0, 400, 3)])
def test_sparse_moments_are_the_dense_ones(density, first_column, chosen):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(400, 12)) * (rng.random((400, 12)) < density)
    if first_column is not None:
        x[:, 0] = first_column + x[:, 0] * (first_column > 1)
    y, weights = 100 + rng.normal(size=(400, 2)), rng.integers(0, 3, 400) / 2
    found = sparse_moments(Rows.of(DenseRows(sp.csc_array(x)), y, weights, chosen))
    rows = slice(None) if chosen is None else chosen
    expected = moments_of(x[rows], y[rows], weights[rows])
    np.testing.assert_allclose(found.mean, expected.mean, rtol=1e-12, atol=1e-14)
    np.testing.assert_allclose(found.scatter, expected.scatter, atol=1e-10)
    assert (found.scatter[0, 0] == 0) == (first_column in (0.0, 0.3))


@pytest.mark.parametrize("options", [{}, {"type_measure": "mae"}, {"nfolds": 100}, {"intercept": False}])
def test_tall_sparse_data_is_validated_as_dense_data_is(options):
    rng = np.random.default_rng(2)
    x = 1.0 * (rng.random((1500, 30)) < 0.05)
    y, folds = x[:, 0] + rng.normal(size=1500), np.arange(1500) % options.get("nfolds", 5) + 1
    sparse, dense = (cv_glmnet(given, y, foldid=folds, **options) for given in (sp.csr_array(x), x))
    np.testing.assert_allclose(sparse.cvm, dense.cvm, rtol=1e-10)
    x[7, 3] = np.nan
    with pytest.raises(InputError, match="missing value in column 'V4', row 8"):
        glmnet(sp.csr_array(x), y)


@pytest.mark.parametrize("fit", [glmnet, cv_glmnet])
@pytest.mark.parametrize("storage", [np.asarray, sp.csr_array])
@pytest.mark.parametrize(("cell", "words"), [(np.nan, "a missing value"), (-np.inf, "an infinite value")])
def test_a_fit_from_rows_names_a_bad_cell_even_in_a_row_without_weight(fit, storage, cell, words):
    x, rows = np.random.default_rng(4).normal(size=(40, 5)), np.arange(40)
    x[7, 3] = cell
    with pytest.raises(InputError, match=f"^x has {words} in column 'V4', row 8"):
        fit(storage(x), rows % 2, family="binomial", weights=1.0 * (rows != 7))


@pytest.mark.parametrize("family", ["binomial", "cox"])
@pytest.mark.parametrize("correlation", [0, 3])
def test_a_helper_thread_changes_no_digit(monkeypatch, family, correlation):
    rng = np.random.default_rng(3)
    x = rng.normal(size=(9001, 31)) + correlation * rng.normal(size=(9001, 1))
    signal = x[:, 0] - x[:, 1] + rng.logistic(size=len(x))
    y = Surv(np.exp(signal), signal < 2) if family == "cox" else signal > 0
    helped = glmnet(x, y, family, nlambda=15)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    np.testing.assert_array_equal(glmnet(x, y, family, nlambda=15).beta, helped.beta)
    monkeypatch.setattr(paths, "SHARED_CELLS", np.inf)
    np.testing.assert_allclose(glmnet(x, y, family, nlambda=15).beta, helped.beta, atol=1e-9)

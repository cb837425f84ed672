"""What the entry points promise besides the optimum: layouts, folds, early ends and refusals."""

import numpy as np
import pytest
import scipy.sparse as sp

from rstyle.errors import InputError
from rstyle.numerics.families import Gamma, binomial
from rstyle.numerics.moments import moments_of
from rstyle.penalized.solver import Options, Status, column_major, path_from_moments, path_from_rows

N, P = 120, 8
FAMILIES = ["gaussian", "binomial", "poisson", binomial("probit")]


@pytest.fixture
def rows():
    rng = np.random.default_rng(3)
    x = rng.integers(-4, 5, (N, P)) * (rng.random((N, P)) < 0.6) / 4
    return x, 1.0 * (x[:, 0] - x[:, 1] + rng.logistic(size=N) > 0)


def assert_same(one, other, parts=("lambdas", "columns", "coefficients", "intercepts", "dev_ratio"), tolerance=1e-9):
    assert one.passes == other.passes
    for part in parts:
        np.testing.assert_allclose(getattr(one, part), getattr(other, part), rtol=tolerance, atol=tolerance)


def with_duplicates(x):
    single = sp.csc_array(x / 2)
    return sp.csc_array((single.data.repeat(2), single.indices.repeat(2), 2 * single.indptr), x.shape)


@pytest.mark.parametrize(
    "layout",
    [np.asfortranarray, np.float32, sp.csr_array, sp.coo_matrix, with_duplicates, lambda x: x.repeat(2, 0)[::2]],
)
def test_layout_changes_nothing(rows, layout):
    x, y = rows
    given = layout(x)
    assert_same(path_from_rows(given, y, "binomial", Options()), path_from_rows(x, y, "binomial", Options()))
    np.testing.assert_array_equal(given.toarray() if sp.issparse(given) else given, x)


def test_columns_are_read_in_place(rows):
    for x in (np.asfortranarray(rows[0]), sp.csc_array(rows[0])):
        assert column_major(x) is x


@pytest.mark.parametrize("layout", [np.array, sp.csc_array])
@pytest.mark.parametrize("family", FAMILIES)
def test_training_rows_are_all_that_count(rows, family, layout):
    x, y = rows
    training = np.flatnonzero(np.arange(N) % 4)
    x[training, 2] = 0.1  # constant but for the held-out rows
    x[0, 3], x[4, 0] = 1e9, 1e5
    weights = 1.0 + np.arange(N) % 3
    path = path_from_rows(layout(x), y, family, Options(), weights=weights, rows=training)
    assert 2 not in path.columns
    assert_same(path, path_from_rows(x[training], y[training], family, Options(), weights=weights[training]))


@pytest.mark.parametrize("family", FAMILIES)
def test_sparse_column_far_from_zero_keeps_its_variance(rows, family):
    x, y = rows
    far, weights = x + 1e9 * (np.arange(P) == 0), np.r_[0.0, np.ones(N - 1)]
    far[0, 0] = 0
    paths = [path_from_rows(given, y, family, Options(), weights=weights) for given in (sp.csc_array(far), x)]
    assert_same(*paths, parts=("lambdas", "coefficients", "dev_ratio"), tolerance=1e-6)


def test_long_path_of_wide_data_reports_each_point_once():
    rng = np.random.default_rng(0)
    x, reported = rng.normal(size=(30, 5000)), []
    path = path_from_rows(x, x[:, 7] + rng.normal(size=30), "gaussian", Options(), advance=reported.append)
    assert len(reported) > 1
    assert sum(reported) == len(path.lambdas) == len(path.coefficients)


def test_an_error_in_the_progress_report_ends_the_fit(rows):
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        path_from_rows(*rows, "binomial", Options(), advance=interrupt)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("limit", "status"), [({"maxit": 30}, Status.MAXIT), ({"pmax": 3}, Status.PMAX)])
def test_a_limit_returns_the_earlier_points(rows, family, limit, status):
    whole, cut = (path_from_rows(*rows, family, options) for options in (Options(), Options(**limit)))
    assert cut.status == status
    assert 0 < len(cut.lambdas) < len(whole.lambdas)
    np.testing.assert_allclose(cut.dev_ratio, whole.dev_ratio[: len(cut.lambdas)], atol=1e-12)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_limit_at_the_first_point_gives_an_empty_path(rows, family):
    path = path_from_rows(*rows, family, Options(lambdas=np.array([1e-4]), pmax=2))
    assert (path.status, len(path.lambdas), len(path.coefficients)) == (Status.PMAX, 0, 0)


@pytest.mark.parametrize("family", FAMILIES)
def test_separated_classes_give_a_finite_path(rows, family):
    x, _ = rows
    path = path_from_rows(x, 1.0 * (x[:, 0] > 0), family, Options(lambdas=np.array([0.1, 1e-3, 1e-8, 0])))
    assert len(path.lambdas) >= 2
    assert np.isfinite(path.coefficients).all()


def test_a_huge_offset_moves_only_the_intercept(rows):
    offset = np.linspace(-1, 1, N)
    for family in ("binomial", "poisson"):
        near, far = (path_from_rows(*rows, family, Options(), offset=offset + shift) for shift in (0, 900))
        assert_same(near, far, parts=("lambdas", "coefficients", "dev_ratio"), tolerance=1e-8)


@pytest.mark.parametrize(
    ("change", "family", "options", "words"),
    [
        (lambda x, y: (x, y * 0 + 0.1), "gaussian", {}, "y is constant"),
        (lambda x, y: (x, y * 0 + 3), "poisson", {}, "y is constant"),
        (lambda x, y: (x, y * 0), "poisson", {}, "zero in every row"),
        (lambda x, y: (x, y * 0), "binomial", {}, "class of y"),
        (lambda x, y: (x * 0 + 0.3, y), "binomial", {}, "zero variance"),
        (lambda x, y: (x * 1e200, y), "binomial", {}, "column 1"),
        (lambda x, y: (x, y), "gaussian", {"exclude": np.arange(P)}, "constant or excluded"),
        (lambda x, y: (x, y), "gaussian", {"penalty_factor": np.zeros(P)}, "penalty_factor"),
        (lambda x, y: (x, y + 1), Gamma(), {"intercept": False}, "outside the range"),
    ],
)
def test_nothing_to_fit_is_refused(rows, change, family, options, words):
    with pytest.raises(InputError, match=words):
        path_from_rows(*change(*rows), family, Options(**options))


def test_constant_response_is_refused_from_moments(rows):
    with pytest.raises(InputError, match="y is constant"):
        path_from_moments(moments_of(rows[0], np.full(N, 0.1)), Options())

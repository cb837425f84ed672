"""What recorded printouts cannot show: identities of matrix algebra, aliasing, fits, and the rules inside formulas."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from rstyle import r
from rstyle.errors import RWarning
from rstyle.values.strictness import IN_FORMULA


@pytest.fixture
def in_formula():
    token = IN_FORMULA.set(True)
    yield
    IN_FORMULA.reset(token)


@pytest.mark.parametrize("seed", range(20))
def test_qr_finds_the_rank_and_rebuilds_the_matrix(seed):
    rng = np.random.default_rng(seed)
    rows, columns = rng.integers(2, 9, 2)
    rank = rng.integers(1, min(rows, columns) + 1)
    x = (rng.normal(size=(rows, rank)) @ rng.normal(size=(rank, columns)))[:, rng.permutation(columns)]
    x = np.column_stack([x[:, 0], x])
    qr = r.qr(x)
    assert qr["rank"] == int(rank)
    pivot = np.asarray(qr["pivot"] - 1, int)
    np.testing.assert_allclose(np.asarray(r.qr_Q(qr) @ r.qr_R(qr)), x[:, pivot], atol=1e-10)


@pytest.mark.parametrize("seed", range(10))
def test_decompositions_rebuild_the_matrix_and_leave_it_alone(seed):
    x = r.value(np.random.default_rng(seed).normal(size=(9, 4)))
    gram = r.crossprod(x)
    before = np.asarray(gram)
    eigen, svd = r.eigen(gram), r.svd(x)
    assert r.isTRUE(r.all_equal(eigen["vectors"] @ r.diag(eigen["values"]) @ r.t(eigen["vectors"]), gram))
    assert r.isTRUE(r.all_equal(svd["u"] @ r.diag(svd["d"]) @ r.t(svd["v"]), x))
    assert r.isTRUE(r.all_equal(r.chol2inv(r.chol(gram)), r.solve(gram)))
    assert r.isTRUE(r.all_equal(r.qr_solve(gram), r.solve(gram)))
    np.testing.assert_array_equal(np.asarray(gram), before)


@pytest.mark.parametrize("seed", range(5))
def test_slots_are_those_of_compressed_columns(seed):
    rng = np.random.default_rng(seed)
    x = scipy.sparse.csc_array(rng.normal(size=(7, 5)) * (rng.random((7, 5)) < 0.3))
    for name, expected in {"i": x.indices, "p": x.indptr, "x": x.data}.items():
        np.testing.assert_array_equal(np.asarray(r.slot(x, name)), expected)


def test_a_sparse_matrix_too_large_to_hold_is_refused():
    with pytest.raises(ValueError, match="scipy's form"):
        r.value(scipy.sparse.coo_array((10**7, 10**7)))


def test_a_replacement_function_leaves_its_argument_alone():
    x = r.matrix([1, 2, 3, 4], 2)
    before = r.copy(x)
    r.set_diag(x, 0), r.set_colnames(x, ["a", "b"]), r.set_class(x, "mine"), r.set_dim(x, None)
    assert r.identical(x, before)


def test_a_nested_replacement_reaches_no_copy():
    x = r.list(inner=r.list(size=r.numeric(3)))
    r.into(x)["inner"]["size"].r[1] = 1
    copy, part = r.copy(x), r.unlist(x, use_names=False)
    r.into(x)["inner"]["size"].r[2] = 2
    assert list(x["inner"]["size"]) == [1, 2, 0]
    assert list(copy["inner"]["size"]) == list(part) == [1, 0, 0]


def test_a_nested_replacement_copies_no_column():
    frame = r.data_frame(a=r.numeric(5))
    r.into(frame)["a"].r[1] = 1
    cells = frame["a"].cells
    r.into(frame)["a"].r[2] = 2
    assert np.shares_memory(cells, frame["a"].cells)


def test_a_column_that_would_outgrow_its_frame_is_left_as_it_was():
    frame = r.data_frame(a=[1, 2, 3])
    before = r.copy(frame)
    with pytest.raises(ValueError, match="5 rows"):
        r.into(frame)["a"].r[[1, 5]] = "text"
    assert r.identical(frame, before)


class Fit(dict):
    classes = ("glm", "lm")

    def to_r_value(self):
        return self


def test_a_fit_is_a_list_with_classes():
    fit = Fit(rank=2, deviance=1.5)
    assert list(r.class_(fit)) == ["glm", "lm"]
    assert list(r.names(fit)) == ["rank", "deviance"]
    assert r.length(fit) == 2
    assert r.inherits(fit, "lm") and r.is_list(fit) and not r.is_null(fit)
    assert r.identical(r.unlist(fit), r.c(rank=2, deviance=1.5))


def test_joined_positions_are_still_refused_by_iloc():
    rows = r.c(r.which([True, False]), r.which([False, True]))
    with pytest.raises((TypeError, IndexError)):
        pd.Series([1, 2, 3]).iloc[rows]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: r.as_numeric(["1", "one"]), "NAs introduced"),
        (lambda: r.as_integer(3e9), "integer range"),
        (lambda: r.matrix([1, 2, 3], 2), "sub-multiple"),
        (lambda: r.cbind([1, 2, 3], [1, 2]), "not a multiple"),
    ],
)
def test_r_warns(call, words):
    with pytest.warns(RWarning, match=words):
        call()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: r.matrix([1, 2], 2, 2), "do not fill"),
        (lambda: r.cbind([1, 2, 3, 4], [1, 2]), "do not match"),
        (lambda: r.cbind([1, 2], ["a", "b"]), "numbers are needed"),
        (lambda: r.outer([1, 2], [1, 2], "cat"), "cannot call cat"),
        (lambda: r.outer([1, 2], [1, 2], "pmax"), "operator"),
        (lambda: r.data_matrix(pd.DataFrame({"g": ["a", "b"]})), "not numeric"),
    ],
)
def test_a_formula_refuses(in_formula, call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_as_is_leaves_no_mark_in_a_formula(in_formula):
    assert r.class_(r.I([1, 2])) == "numeric"


def test_a_factor_beside_other_values_keeps_its_labels_in_a_formula(in_formula):
    assert list(r.c(r.NA, pd.Categorical(["b", "a"]))) == [None, "b", "a"]

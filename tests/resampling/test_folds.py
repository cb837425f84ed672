import numpy as np
import pytest

from rstyle import sample, set_seed
from rstyle.design import matrix_model
from rstyle.resampling import choose_folds, choose_simplest, draw_folds, pool_folds


def test_folds_are_a_permutation_of_the_repeated_numbers():
    set_seed(3)
    expected = sample(np.resize(np.arange(1, 5), 23))
    set_seed(3)
    assert draw_folds(23, 4).tolist() == list(expected)


@pytest.mark.parametrize(
    ("foldid", "words"),
    [([0, 1, 2, 3], "from 1"), ([1, 2, 4, 4], "fold '3'"), ([1, 2, 1, 2], "at least 3"), ([1, 2, 3], "4 rows")],
)
def test_bad_folds_name_the_cause(foldid, words):
    with pytest.raises(ValueError, match=words):
        choose_folds(matrix_model(np.eye(4), np.arange(4.0)), 10, foldid)


def test_equal_folds_give_the_usual_standard_error():
    errors = np.random.default_rng(0).random((5, 3))
    mean, standard_error = pool_folds(errors, np.ones(5))
    np.testing.assert_allclose(mean, errors.mean(axis=0))
    np.testing.assert_allclose(standard_error, errors.std(axis=0, ddof=1) / np.sqrt(5))


def test_the_one_standard_error_rule_takes_the_simplest():
    assert choose_simplest(np.array([5.0, 2.4, 2.0, 2.0]), np.full(4, 0.5)) == (2, 1)

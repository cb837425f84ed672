import subprocess
import sys

import numpy as np
import pytest

from rstyle import sample
from rstyle.rng import rbinom, rgamma, rnorm, rpois, runif, set_seed, urn_kernels


@pytest.fixture(autouse=True)
def seeded():
    set_seed(1, sample_kind="Rejection")


def test_normal_draws_do_not_depend_on_how_many_are_asked_for():
    together = rnorm(60_000)
    set_seed(1)
    np.testing.assert_allclose(np.concatenate([rnorm(20_000) for _ in range(3)]), together, rtol=1e-14)


@pytest.mark.parametrize(
    "options", [{}, {"prob": np.arange(300) % 7 + 1}, {"prob": np.arange(300) + 1, "replace": True}]
)
def test_interpreted_and_compiled_loops_agree(monkeypatch, options):
    interpreted = sample(300, **options).tolist(), runif(1)
    set_seed(1)
    monkeypatch.setattr(urn_kernels, "_MOST_INTERPRETED_STEPS", 0)
    np.testing.assert_equal((sample(300, **options).tolist(), runif(1)), interpreted)


def test_drawing_folds_loads_no_compiler_and_unseeded_runs_differ():
    code = "import sys, rstyle as r; print(r.sample(5000)[:9], r.rnorm(9)); assert 'numba' not in sys.modules"
    first, second = (subprocess.run([sys.executable, "-c", code], capture_output=True, check=True) for _ in range(2))
    assert first.stdout != second.stdout


def test_tiny_weights_keep_their_proportions_once_the_large_one_is_drawn():
    seconds = [sample(3, 2, prob=[1, 1e-20, 3e-20])[1] for _ in range(400)]
    assert np.mean(np.equal(seconds, 3)) == pytest.approx(0.75, abs=0.07)


def test_a_vector_of_one_number_is_not_a_range():
    assert sample([7]).tolist() == [7]


def test_a_parameter_out_of_range_is_named_and_takes_no_draw():
    with pytest.warns(UserWarning, match="sd = -1"):
        values = rnorm(2, sd=[-1, 1])
    np.testing.assert_allclose(values, [np.nan, -0.6264538], rtol=1e-7)


def test_counts_are_integers():
    assert rpois(3, 2).dtype == rbinom(3, [0, 5], 0.5).dtype == np.int64


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: sample(3, prob=[1, 1]), "prob has 2"),
        (lambda: sample(3, prob=[1, -1, 1]), "not negative"),
        (lambda: sample(3, prob=[1, 0, 1]), "too few positive"),
        (lambda: sample([], 1, True), "empty"),
        (lambda: sample({1, 2}), "not a set"),
        (lambda: sample(5, -1), "size"),
        (lambda: rnorm(-1), "n must"),
        (lambda: rnorm((2, 3)), "not a shape"),
        (lambda: rnorm(2, "a"), "mean"),
        (lambda: rnorm(2, []), "mean is empty"),
        (lambda: rgamma(1, 1, 2, 3), "not both"),
        (lambda: rpois(1, lam=2), "lambda_"),
        (lambda: set_seed(2**31), "seed"),
        (lambda: set_seed(1, kind="L'Ecuyer-CMRG"), "Mersenne"),
    ],
)
def test_bad_arguments(call, words):
    with pytest.raises((ValueError, TypeError), match=words):
        call()

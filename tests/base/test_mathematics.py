"""Properties of base R's numerical functions, and what they refuse."""

import math
from fractions import Fraction

import numpy as np
import pytest

from rstyle import r, rnorm, runif, sample, set_seed
from rstyle.base.sums import precise_mean, precise_sum
from rstyle.errors import InputError


@pytest.mark.parametrize("size", [1, 2, 7, 200, 201, 3000])
def test_sums_and_means_round_once(size):
    generator = np.random.default_rng(size)
    for _ in range(10):
        values = generator.normal(size=size) * 10.0 ** generator.integers(-2, 3, size)
        exact = sum(map(Fraction, values.tolist()))
        assert precise_sum(values) == float(exact)
        assert precise_mean(values) == float(exact / size)


def test_sums_pass_on_infinities():
    assert r.sum([1e308, 1e308]) == math.inf
    assert r.mean([1e308, 1e308]) == 1e308
    assert r.is_nan(r.sum([math.inf, -math.inf]))


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        *[("norm", (1, 2)), ("logis", (1, 2)), ("t", (4,)), ("f", (3, 9)), ("chisq", (5,))],
        *[("exp", (2,)), ("gamma", (2, 3)), ("beta", (2, 5)), ("unif", (-1, 4))],
    ],
)
@pytest.mark.parametrize("lower_tail", [True, False])
def test_quantiles_invert_probabilities(name, parameters, lower_tail):
    levels = np.random.default_rng(1).random(50)
    points = getattr(r, f"q{name}")(levels, *parameters, lower_tail=lower_tail)
    assert np.asarray(getattr(r, f"p{name}")(points, *parameters, lower_tail=lower_tail)) == pytest.approx(levels)


@pytest.mark.parametrize(("name", "parameters"), [("binom", (30, 0.4)), ("pois", (9,))])
def test_counts_masses_add_up_to_their_probabilities(name, parameters):
    counts = np.arange(25)
    below = getattr(r, f"p{name}")(counts, *parameters)
    assert np.asarray(r.cumsum(getattr(r, f"d{name}")(counts, *parameters))) == pytest.approx(np.asarray(below))
    assert np.asarray(getattr(r, f"q{name}")(below, *parameters)).tolist() == counts.tolist()


@pytest.mark.parametrize(
    ("single", "many"),
    [
        (lambda: r.rnorm(1, 2, 3), lambda: rnorm(200, 2, 3)),
        (lambda: r.runif(1, -1, 5), lambda: runif(200, -1, 5)),
        (lambda: r.sample(r.seq_len(5), 1), lambda: sample(range(1, 6), 200, True)),
        (lambda: r.sample(70_000, 1) + 0, lambda: sample(range(1, 70_001), 200, True)),
    ],
)
def test_single_draws_follow_the_same_stream(single, many):
    set_seed(3)
    expected = np.asarray(many()).tolist()
    set_seed(3)
    assert [float(single()) for _ in expected] == expected


@pytest.mark.parametrize(
    "make",
    [
        lambda: r.which([True, False, True]),
        lambda: r.order([3, 1, 2]),
        lambda: r.sample(5),
        lambda: r.sample_int(5, 3),
        lambda: r.sort(r.sample(5)),
        lambda: r.rev(r.sample(5)),
        lambda: r.unique(r.sample(5)),
        lambda: r.sample(r.sample(5), 3),
        lambda: r.setdiff(r.sample(5), 2),
        lambda: r.intersect(r.sample(5), [1, 2]),
        lambda: r.union(r.sample(5), r.sample(3)),
    ],
)
def test_positions_keep_their_mark(make):
    assert make().counts_from_one


def test_matching_agrees_with_a_plain_search():
    generator = np.random.default_rng(2)
    for size in (20, 2000):
        wanted, table = generator.integers(-9, 9, size).tolist(), generator.integers(-9, 9, 12).tolist()
        expected = [table.index(value) + 1 if value in table else 0 for value in wanted]
        assert np.asarray(r.match(wanted, table, nomatch=0)).tolist() == expected


def test_arguments_are_left_unchanged():
    x = r.c(3, r.NA, 1, 2)
    before = repr(x)
    for function in (r.sort, r.rank, r.cumsum, r.cummax, r.scale, r.jitter, r.median, r.unique, r.fivenum, r.pnorm):
        function(x)
    r.replace(x, 1, 0)
    r.ave(x, [1, 1, 2, 2])
    assert repr(x) == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.sum(["a"]), "numbers are needed"),
        (lambda: r.max(r.factor([1, 2])), "not a factor"),
        (lambda: r.which([1, 0]), "must be logical"),
        (lambda: r.cor([1, 2, 3]), "both x and y"),
        (lambda: r.cor([1, 2, 3], [1, 2]), "x has 3 values"),
        (lambda: r.order([1, 2], [1]), "differ in length"),
        (lambda: r.colMeans([1, 2]), "two dimensions"),
        (lambda: r.sample(3, 4), "cannot take a sample"),
        (lambda: r.rnorm(1e14), "memory"),
        (lambda: r.dt(1, 3, ncp=1), "not supported"),
        (lambda: r.mvrnorm(2, [0, 0], np.array([[1, 2], [2, 1]])), "not positive definite"),
        (lambda: r.set_levels(r.factor([1, 2]), "a"), "number of levels differs"),
        (lambda: r.set_contrasts(r.factor([1, 2]), r.contr_sum(3)), "has 3 rows"),
    ],
)
def test_refusals_name_the_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()

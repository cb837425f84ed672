"""A kernel gives the same answers interpreted and compiled, and small first jobs do not load numba."""

import gc
import itertools
import subprocess
import sys
import weakref

import numpy as np
import pytest

import rstyle
from rstyle.rng.stream import current_stream
from rstyle.runtime.loading import without_collection
from rstyle.subsets.search import exhaustive

SIZES = [1e-300, 1e-3, 0.5, 1, 3, 9.9, 10, 14, 50, 1e6, 1e15, 1e300]
DRAWS = [
    ("rexp", [2.0]),
    ("rgamma", [SIZES]),
    ("rt", [[*SIZES, np.inf]]),
    ("rchisq", [SIZES, SIZES[::-1]]),
    ("rpois", [SIZES]),
    ("rbinom", [[0, 1, 20, 500, 10**9], [0, 0.3, 0.9, 1, 1e-9, 0.5]]),
]


@pytest.mark.parametrize(("name", "parameters"), DRAWS)
def test_draws_do_not_depend_on_compilation(name, parameters, monkeypatch):
    def draws(allowance):
        monkeypatch.setattr(current_stream(), "uncompiled_draws", allowance)
        rstyle.set_seed(1)
        return np.append(getattr(rstyle, name)(3000, *parameters), rstyle.runif(1))

    np.testing.assert_array_equal(draws(10**9), draws(0))


@pytest.mark.parametrize("nbest", [1, 3])
def test_a_first_search_finds_what_later_ones_do(nbest, monkeypatch):
    monkeypatch.setattr(exhaustive, "_SMALL_SEARCHES", itertools.count())
    cars = rstyle.data("mtcars")
    first, second = (rstyle.regsubsets("mpg ~ .", cars, nbest=nbest, nvmax=10).subsets for _ in range(2))
    assert first == second


def test_small_first_jobs_load_no_numba():
    script = (
        "import sys; from rstyle import data, rbinom, regsubsets, rexp\n"
        "regsubsets('Balance ~ .', data('Credit')); rbinom(100, 1, 0.5); rexp(100); print('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"


def test_the_collector_resumes_after_a_failed_import():
    with pytest.raises(ImportError), without_collection():
        raise ImportError
    assert gc.isenabled()


@pytest.mark.parametrize("switch", ["enable", "disable"])
def test_loading_leaves_the_collector_as_it_was(switch):
    script = (
        f"import gc; gc.{switch}(); state = lambda: (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count())\n"
        "gc.freeze(); before = state(); from rstyle import set_seed; print(state()[:2] == before[:2], state()[2] > 0)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "True True\n"


def test_garbage_from_a_pause_is_still_collected():
    class Ring:
        pass

    with without_collection():
        rings = [Ring() for _ in range(5000)]
        for ring in rings:
            ring.own = ring
    watched = weakref.ref(rings[0])
    del rings, ring
    gc.collect()
    assert watched() is None

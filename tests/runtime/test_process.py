"""What a fit leaves behind in its process, and how it behaves in workers, on plain terminals and under Ctrl-C."""

import _thread
import io
import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import rstyle
from rstyle import data, glmnet, lm, runif, sample, set_seed, summary
from rstyle.runtime.threads import available_cores, map_threads, one_blas_thread


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


@pytest.fixture
def three_blas_threads():
    """Set from a thread that then ends, so that no thread has charge of the setting."""
    map_threads(str, [0])  # loads SciPy's BLAS
    before = threadpool_info()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(threadpool_limits, 3, "blas").result()
    yield
    with ThreadPoolExecutor(1) as pool:
        pool.submit(threadpool_limits, before).result()


def test_another_thread_can_set_limits_after_a_fit(three_blas_threads):
    def limited():
        with threadpool_limits(2, "blas"):
            return blas_threads()

    rstyle.cv_glmnet("mpg ~ wt + hp", data("mtcars"), parallel=2)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(limited).result() == {2}
    assert blas_threads() == {3}


@pytest.mark.parametrize("first", [one_blas_thread, lambda: threadpool_limits(2, "blas")], ids=["ours", "a user's"])
def test_a_hold_that_outlasts_another_threads_restores_nothing_stale(three_blas_threads, first):
    second = one_blas_thread()
    with ThreadPoolExecutor(1) as pool:
        with first():
            pool.submit(second.__enter__).result()
        pool.submit(second.__exit__, None, None, None).result()
        assert blas_threads() == {3}


def test_fits_from_a_thread_pool_leave_blas_as_it_was(three_blas_threads):
    cars = data("mtcars")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: rstyle.cv_glmnet("mpg ~ wt + hp", cars, parallel=2), range(24)))
        assert blas_threads() == {3}


@pytest.mark.parametrize(("setting", "cores"), [("1", 1), ("2,1", 2), ("64", 4), ("", 4), ("0", 4), ("all", 4)])
def test_omp_num_threads_caps_the_threads(monkeypatch, setting, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(4), raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", setting)
    assert available_cores() == cores


def test_a_joblib_worker_keeps_to_its_share():
    from joblib import Parallel, delayed, parallel_config

    with parallel_config("loky", inner_max_num_threads=1):
        assert Parallel(2)([delayed(available_cores)()]) == [1]


def in_fork(work):
    context = multiprocessing.get_context("fork")
    answers = context.SimpleQueue()
    child = context.Process(target=lambda: answers.put(tuple(np.asarray(work()))))
    child.start()
    child.join()
    assert child.exitcode == 0
    return answers.get()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_forked_workers_draw_apart_unless_they_set_a_seed():
    def seeded():
        set_seed(1)
        return sample(100, 5)

    set_seed(1, sample_kind="Rounding")
    apart = {in_fork(lambda: runif(3)) for _ in range(2)}
    own = tuple(np.asarray(runif(3)))
    assert own[0] == pytest.approx(0.2655087)
    assert len(apart | {own}) == 3
    assert in_fork(seeded) == tuple(np.asarray(seeded()))


@pytest.mark.parametrize(("encoding", "shown"), [("ascii", "caf<U+00E9><U+4E2D>"), ("latin-1", "café<U+4E2D>")])
def test_results_print_on_a_plain_terminal_as_in_r(monkeypatch, encoding, shown):
    cars = data("mtcars").rename(columns={"wt": "café中", "mpg": "yield中"})
    formula = "yield中 ~ café中 + hp + drat"
    screen = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    monkeypatch.setattr(sys, "stdout", screen)
    fit, path = lm(formula, cars), glmnet(formula, cars)
    print(summary(fit))
    lines = screen.buffer.getvalue().decode(encoding).splitlines()
    assert "Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1" in lines
    assert len({len(line) for line in lines if line.startswith((shown, "(Intercept)"))}) == 1
    assert any(line.startswith(shown) for line in lines)
    others = [rstyle.glm(formula, data=cars), rstyle.regsubsets(formula, cars), rstyle.pcr(formula, data=cars), path]
    print(*others, *map(summary, others), fit, rstyle.coef(fit), rstyle.coef(path, s=1), rstyle.vif(fit))
    print(rstyle.anova(fit), rstyle.drop1(fit, test="F"), rstyle.stepAIC(fit).anova, rstyle.confint(fit))


def endless_problem(family):
    """One lambda that the sweeps would need days for."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(300, 1)) + 1e-5 * rng.normal(size=(300, 40))
    y = rng.integers(0, 3 if family == "multinomial" else 2, 300)
    return {"x": x, "y": y, "family": family, "lambda_": 0, "thresh": 0, "maxit": 2e9}


@pytest.fixture
def ctrl_c_handled():
    """A shell starts a background job with Ctrl-C ignored, and nothing would then end the endless problem."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.usefixtures("ctrl_c_handled")
@pytest.mark.parametrize("family", ["gaussian", "binomial", "multinomial"])
@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_reaches_the_inside_of_one_lambda(family, threads):
    arguments = endless_problem(family)
    glmnet(**arguments | {"lambda_": 1, "thresh": None})  # compiles
    running = set(threading.enumerate())
    timer = threading.Timer(0.3, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        map_threads(lambda _: glmnet(**arguments), range(2), threads)
    for thread in set(threading.enumerate()) - running:
        thread.join()

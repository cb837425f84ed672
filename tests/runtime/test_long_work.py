import io
import sys
import time

import pytest
from threadpoolctl import threadpool_info

from rstyle.runtime import progress as bars
from rstyle.runtime.threads import check_interrupt, map_threads


@pytest.mark.parametrize("threads", [1, 3])
def test_results_keep_their_order_and_blas_has_one_thread(threads):
    def work(item):
        return item, {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"} - {1}

    assert map_threads(work, range(5), threads) == [(item, set()) for item in range(5)]


def test_an_interrupt_stops_the_other_workers():
    finished = []

    def work(item):
        if item == 0:
            time.sleep(0.05)
            raise KeyboardInterrupt
        for _ in range(2000):
            check_interrupt()
            time.sleep(0.01)
        finished.append(item)

    with pytest.raises(KeyboardInterrupt):
        map_threads(work, range(4), 2)
    assert not finished


@pytest.mark.parametrize("terminal", [True, False])
def test_a_bar_shows_only_on_a_terminal(monkeypatch, terminal):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(bars, "DELAY_SECONDS", 0)
    with bars.progress(4, "Searching") as bar:
        bar.advance()
    assert ("Searching" in screen.getvalue()) == terminal

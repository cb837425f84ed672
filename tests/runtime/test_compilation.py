"""The kernels' disk cache, seen from fresh processes."""

import os
import subprocess
import sys

import pytest

KERNELS = """
import sys
import numpy as np
from rstyle.runtime.compilation import kernel

@kernel
def doubled(values):
    result = np.empty(len(values))
    for i in range(len(values)):
        result[i] = 2 * values[i]
    return result

print(sum(doubled(np.ones(3, dtype))[0] for dtype in sys.argv[1:]))
"""

NO_LOCKS = """
import errno, fcntl

def refuse(*arguments):
    raise OSError(errno.{code}, "no locks here")

fcntl.flock = fcntl.lockf = refuse
"""

INTERRUPTED = """
import threading
from rstyle.runtime.threads import map_threads

started, caller_left = threading.Event(), threading.Event()

def work(item):
    if item == 0:
        started.wait()
        raise KeyboardInterrupt
    started.set()
    caller_left.wait()
    doubled(np.ones(3))

try:
    map_threads(work, range(2), 2)
except KeyboardInterrupt:
    caller_left.set()
for thread in threading.enumerate():
    if thread is not threading.main_thread():
        thread.join()
print(doubled.signatures)
"""


@pytest.fixture
def start(tmp_path):
    (tmp_path / "kernels.py").write_text(KERNELS)
    inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    environment = inherited | {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": str(tmp_path / "home")}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return lambda *dtypes: subprocess.Popen(
        [sys.executable, tmp_path / "kernels.py", *dtypes], env=environment, **pipes
    )


def test_a_read_only_install_compiles_once_and_says_so_once(start, tmp_path):
    # A file in the cache folder's place blocks it even for root, whom permissions do not stop.
    (tmp_path / "__pycache__").touch()
    printed, said = start("f8", "f4").communicate()
    assert (printed, said.count("compiling")) == ("4.0\n", 1)
    assert start("f8", "f4").communicate() == ("4.0\n", "")


def test_two_first_runs_at_once_leave_a_sound_cache(start):
    for process in [start("f8"), start("i4")]:
        assert process.communicate()[0] == "2.0\n"
    assert start("i4", "f8").communicate() == ("4.0\n", "")


@pytest.mark.parametrize(("suffix", "kept"), [("nbi", 0), ("nbi", 0.5), ("nbc", 0.5)])
def test_a_truncated_cache_is_compiled_again(start, tmp_path, suffix, kept):
    start("f8").communicate()
    (file,) = (tmp_path / "__pycache__").glob(f"*.{suffix}")
    os.truncate(file, int(kept * file.stat().st_size))
    printed, said = start("f8").communicate()
    assert (printed, said.count("compiling")) == ("2.0\n", 1)
    assert start("f8").communicate() == ("2.0\n", "")


@pytest.mark.parametrize("code", ["ENOSYS", "ENOLCK", "EOPNOTSUPP"])
def test_a_file_system_without_locks_still_keeps_the_cache(start, tmp_path, code):
    pytest.importorskip("fcntl")
    (tmp_path / "kernels.py").write_text(NO_LOCKS.format(code=code) + KERNELS)
    printed, said = start("f8").communicate()
    assert (printed, len(said.splitlines())) == ("2.0\n", 1)
    assert start("f8").communicate() == ("2.0\n", "")


def test_a_worker_stops_compiling_once_its_caller_is_interrupted(start, tmp_path):
    (tmp_path / "kernels.py").write_text(KERNELS + INTERRUPTED)
    assert start().communicate()[0] == "0\n[]\n"

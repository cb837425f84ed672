"""The one stream of random bits that every draw consumes.

The generator is numpy's Mersenne Twister, the published algorithm of Matsumoto and Nishimura (1998). How a seed fills
its state, and how its words become uniforms, are chosen to give R's stream. The test is the draws recorded from R.
"""

import functools
import os
from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from rstyle.runtime.arguments import match_option, public, real_number
from rstyle.runtime.deferred import compiled

# Words are drawn in blocks of this size, which stay in the processor's cache.
BLOCK = 2**15
NORMAL_QUANTILE = NormalDist().inv_cdf

# R never returns a uniform of 0: it gives about half of the smallest step instead.
_SMALLEST_UNIFORM = 0.5 * 2.328306437080797e-10
_STATE_WORDS = 624
# A process's first draws, up to this many, are made in plain Python, in about a tenth of the time that numba needs to
# load. Each call also counts as a few draws, so that a long loop of single draws is soon compiled.
_UNCOMPILED_DRAWS, _DRAWS_PER_CALL = 10_000, 5
_LARGEST_SEED = 2**31 - 1


class Stream:
    """A generator of 32-bit words, and the way in which ``sample`` turns them into positions."""

    def __init__(self) -> None:
        self.bits = np.random.MT19937()
        self.rounding = False
        self.uncompiled_draws = _UNCOMPILED_DRAWS

    def seed(self, seed: int) -> None:
        """Fill the state from the congruential sequence ``s -> 69069 s + 1``, after its first 51 terms."""
        powers = np.full(51 + _STATE_WORDS, 69069, np.uint32).cumprod(dtype=np.uint32)
        terms = powers * np.uint32(seed % 2**32) + powers.cumsum(dtype=np.uint32) - powers + np.uint32(1)
        self.bits.state = {"bit_generator": "MT19937", "state": {"key": terms[51:], "pos": _STATE_WORDS}}

    def choose(self, kind: str | None, normal_kind: str | None, sample_kind: str | None) -> None:
        """Take on R's kinds of generator. Only the sampler has a choice."""
        if kind is not None:
            match_option(kind, ("Mersenne-Twister", "default"), "kind")
        if normal_kind is not None:
            match_option(normal_kind, ("Inversion", "default"), "normal_kind")
        if sample_kind is not None:
            self.rounding = match_option(sample_kind, ("Rejection", "Rounding", "default"), "sample_kind") == "Rounding"

    def as_random_seed(self) -> np.ndarray:
        """The state as R's ``.Random.seed`` lists it: a code for the kinds, the place in the words, and the words."""
        state = self.bits.state["state"]
        return np.concatenate([[403 if self.rounding else 10403, state["pos"]], state["key"].view(np.int32)])

    def words(self, count: int) -> np.ndarray:
        """The next 32-bit words, as int64."""
        return self.bits.random_raw(count).view(np.int64)

    def uniforms(self, count: int) -> np.ndarray:
        """The next uniforms in (0, 1), one word each."""
        values = np.empty(count)
        for start in range(0, count, BLOCK):
            block = values[start : start + BLOCK]
            np.multiply(self.words(len(block)), 2.0**-32, out=block)
            np.maximum(block, _SMALLEST_UNIFORM, out=block)
        return values

    def uniform(self) -> float:
        """The next uniform, without the cost of an array."""
        return self.bits.random_raw() * 2.0**-32 or _SMALLEST_UNIFORM

    def normal(self) -> float:
        """The next standard normal, as the quantile of a probability whose bits come from two uniforms."""
        return NORMAL_QUANTILE((int(2**27 * self.uniform()) + self.uniform()) / 2**27)

    def fill(self, kernel: Callable[..., None], count: int, *parameters: object) -> np.ndarray:
        """The next draws of one of the ``fill_`` kernels, which takes its words straight from the generator."""
        values, access = np.empty(count), self.bits.ctypes
        self.uncompiled_draws -= count + _DRAWS_PER_CALL
        with self.bits.lock:
            if self.uncompiled_draws < 0:
                compiled(kernel)(access.next_uint32, access.state_address, values, *parameters)
            else:
                with np.errstate(all="ignore"):
                    kernel(access.next_uint32, access.state_address, values, *parameters)
        return values


@functools.cache
def current_stream() -> Stream:
    """The process's stream, which starts from the system's entropy."""
    return Stream()


def _leave_parents_stream() -> None:
    """Forked workers would all repeat the same draws. As under R's ``mclapply``, each starts afresh from entropy."""
    current_stream().bits = np.random.MT19937()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_parents_stream)


@public
def set_seed(
    seed: float | None, kind: str | None = None, normal_kind: str | None = None, sample_kind: str | None = None
) -> None:
    """Start R's stream of random numbers from a seed.

    Mirrors R's ``base::set.seed``. The stream is rstyle's own: numpy's and Python's are left alone. A forked
    worker has a stream of its own, which repeats only if the worker calls ``set_seed``.

    Parameters
    ----------
    seed : int or None
        A whole number of size at most 2147483647; a fraction is dropped. ``None`` starts afresh from entropy.
    kind : {"Mersenne-Twister", "default"}, optional
        Only R's default generator is offered.
    normal_kind : {"Inversion", "default"}, optional
        Only R's default is offered.
    sample_kind : {"Rejection", "Rounding", "default"}, optional
        "Rounding" is the sampler of R before 3.6 (2019). A kind stays in force until another is given.

    Examples
    --------
    >>> from rstyle import runif, set_seed
    >>> set_seed(1)
    >>> runif(2).round(7)
    array([0.2655087, 0.3721239])
    """
    if seed is None:
        seed = int(np.random.default_rng().integers(_LARGEST_SEED))
    start = int(real_number(seed, "seed", -_LARGEST_SEED, _LARGEST_SEED))
    stream = current_stream()
    stream.choose(kind, normal_kind, sample_kind)
    stream.seed(start)

"""Walking a search tree in slices, so that Ctrl-C is noticed and a progress bar can show the share of the work done."""

import copy
import random
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from rstyle.runtime.deferred import compiled
from rstyle.runtime.progress import DELAY_SECONDS, Progress
from rstyle.runtime.threads import check_interrupt
from rstyle.subsets.search.kernels import FREE, LARGEST, LEAST_GAIN, LEAST_RELATIVE_GAIN, SLOT, SMALLEST, Board

# The work in one slice, as the number of steps times the square of the number of columns. It takes about 0.1 seconds.
_SLICE_WORK = 100_000_000
# A forecast is renewed when the work has grown by this factor, and given up after this many seconds plus this share of
# the time spent so far.
_FORECAST_SPACING, _FORECAST_SECONDS, _FORECAST_SHARE = 1.5, 0.08, 0.02
_LEAST_QUOTA, _MOST_QUOTA = 3, 30


@dataclass
class Walk:
    """A search in progress: a kernel, the arguments that are its own, and those that both trees share."""

    kernel: Callable[..., int]
    state: tuple[np.ndarray | float, ...]
    order: np.ndarray  # the problem's column for each of the kernel's
    nodes: np.ndarray
    board: Board
    depth: int = 0

    @classmethod
    def start(
        cls,
        kernel: Callable[..., int],
        state: tuple[np.ndarray | float, ...],
        order: np.ndarray,
        smallest: int,
        rivals: np.ndarray,
    ) -> "Walk":
        """The walk at its root, where all the columns are free. ``rivals`` holds the RSS to beat, by size."""
        levels, nbest = rivals.shape
        nodes = np.zeros((levels, 5), np.int64)
        nodes[:, SLOT] = np.arange(levels)
        nodes[0, FREE], nodes[0, SMALLEST], nodes[0, LARGEST] = len(order), smallest, levels - 1
        cutoff = rivals[:, 0] * (1 - LEAST_RELATIVE_GAIN) - LEAST_GAIN
        members = np.full((levels, nbest, levels), -1, np.int16)
        return cls(kernel, state, order, nodes, (cutoff, rivals.copy(), members, np.zeros(levels, np.int64)))

    def advance(self, steps: int) -> bool:
        """Take at most that many steps, and tell whether more remain."""
        if self.depth >= 0:
            self.depth = compiled(self.kernel)(*self.state, self.nodes, self.board, self.depth, steps)
        check_interrupt()
        return self.depth >= 0

    def interpret(self, steps: int) -> None:
        """Take at most that many steps without the compiled kernel."""
        with np.errstate(all="ignore"):
            self.depth = self.kernel(*self.state, self.nodes, self.board, self.depth, steps)

    def finish(self, bar: Progress, share: float) -> None:
        """Walk to the end, moving the bar by ``share`` in all."""
        steps = 1 + _SLICE_WORK // max(len(self.order), 20) ** 2
        done, due, total, started = 0, 0.0, np.inf, time.monotonic()
        while self.advance(steps):
            if done == 0:
                started = time.monotonic()  # the first slice may have been spent compiling
            done += steps
            seconds = time.monotonic() - started
            if done >= due and seconds >= DELAY_SECONDS / 2:
                quota = min(_LEAST_QUOTA + seconds, _MOST_QUOTA)
                total = done + self.forecast(quota, _FORECAST_SECONDS + _FORECAST_SHARE * seconds)
                due = min(done * _FORECAST_SPACING, max(total, done * 1.1))
            # What is left of the bar is spread over what is left of the work, so that a forecast that proves too low
            # slows the bar but never stops it.
            left = max(total - done, done / 4) if total < np.inf else self._rough_forecast(done)
            gain = share * steps / (steps + left)
            bar.advance(gain)
            share -= gain
        bar.advance(share)

    def found(self) -> list[list[int]]:
        """The columns of the subsets that took a rival's place."""
        members = self.board[2]
        sizes, ranks = (members[:, :, 0] >= 0).nonzero()
        padded = self.order[members[sizes, ranks]].tolist()
        return [columns[:size] for columns, size in zip(padded, sizes.tolist(), strict=True)]

    def open_branch(self, depth: int) -> tuple[np.ndarray, np.ndarray, int]:
        """What is left at a depth of the Givens tree: the fixed columns, the free ones, and how many may be added."""
        free, largest = self.nodes[depth, [FREE, LARGEST]].tolist()
        return self.order[self.board[3][:depth]], self.order[len(self.order) - free :], min(largest - depth, free)

    def close(self, depth: int) -> None:
        """Give up what is left at a depth."""
        self.nodes[depth, LARGEST] = 0

    def _rough_forecast(self, done: int) -> float:
        """With very many columns no forecast is affordable; the work then lies near the root, and is about cubic."""
        left = (self.nodes.item(0, FREE) / (len(self.order) + 0.5)) ** 3
        return done * left / (1 - left)

    def forecast(self, quota: float, seconds: float) -> float:
        """An estimate of the steps that remain; infinite if it takes more than the given time.

        Subtrees differ in size by orders of magnitude, so the position in the tree says little. Instead a copy of the
        walk discards nodes at random, and weights the survivors by the inverse of their chance. That chance falls with
        the weight already met among nodes of the same shape, so that a small multiple of ``quota`` of each is visited.
        """
        walk = replace(self, state=copy.deepcopy(self.state), nodes=self.nodes.copy(), board=copy.deepcopy(self.board))
        draw, deadline = random.Random(0).random, time.monotonic() + seconds
        weights = [1.0] * len(walk.nodes)
        met: dict[tuple[int, int], float] = defaultdict(float)
        while (depth := walk.depth) >= 0:
            if time.monotonic() > deadline:
                return np.inf
            shape = walk.nodes.item(depth, FREE), walk.nodes.item(depth, LARGEST) - depth
            met[shape] += weights[depth]
            chance = min(1.0, quota * weights[depth] / met[shape])
            weights[depth] /= chance
            if draw() >= chance:
                walk.close(depth)
            walk.advance(1)
            if walk.depth > depth:
                weights[walk.depth] = weights[depth]
        return sum(met.values())

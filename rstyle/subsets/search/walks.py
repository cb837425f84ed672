"""Walking a search tree in slices, so that Ctrl-C is noticed and a progress bar can show the share of the work done."""

import copy
import random
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from rstyle.runtime.progress import DELAY_SECONDS, progress
from rstyle.runtime.threads import check_interrupt
from rstyle.subsets.search.kernels import FREE, LARGEST, SLOT, SMALLEST, Board

# Steps times squared columns in one slice: about a tenth of a second.
_SLICE_WORK = 100_000_000
# A forecast is renewed when the work has grown by this factor, and given up after this many seconds plus this share of
# the time spent so far.
_FORECAST_SPACING, _FORECAST_SECONDS, _FORECAST_SHARE = 1.5, 0.08, 0.02
_LEAST_QUOTA, _MOST_QUOTA = 3, 30


@dataclass
class Walk:
    """A search in progress: a kernel, the arguments that are its own, and those that all trees share."""

    kernel: Callable[..., int]
    state: tuple[np.ndarray | float, ...]
    count: int
    nodes: np.ndarray
    board: Board
    depth: int = 0

    @classmethod
    def start(
        cls, kernel: Callable[..., int], state: tuple[np.ndarray | float, ...], count: int, sizes: range, nbest: int
    ) -> "Walk":
        """The walk at its root, where all ``count`` columns are free."""
        levels = sizes.stop
        nodes = np.zeros((levels, 4), np.int64)
        nodes[:, SLOT] = np.arange(levels)
        nodes[0, [FREE, SMALLEST, LARGEST]] = count, sizes[0], sizes[-1]
        rss, members = np.full((levels, nbest), np.inf), np.zeros((levels, nbest, levels), np.int64)
        return cls(kernel, state, count, nodes, (np.full(levels, np.inf), rss, members, np.zeros(levels, np.int64)))

    def advance(self, steps: int) -> bool:
        """Take up to so many steps, and tell whether more remain."""
        self.depth = self.kernel(*self.state, self.nodes, self.board, self.depth, steps)
        check_interrupt()
        return self.depth >= 0

    def finish(self) -> list[list[int]]:
        """Walk to the end, and give the columns of the best subsets."""
        steps = 1 + _SLICE_WORK // max(self.count, 20) ** 2
        if self.advance(steps):
            self._continue_with_bar(steps)
        _, rss, members, _ = self.board
        return [members[size, rank, :size].tolist() for size, rank in np.argwhere(rss < np.inf)]

    def _continue_with_bar(self, steps: int) -> None:
        started, done, due, total, shown = time.monotonic(), steps, 0.0, np.inf, 0.0
        with progress(1.0, "Exhaustive search") as bar:
            while self.advance(steps):
                done += steps
                seconds = time.monotonic() - started
                if done >= due and seconds >= DELAY_SECONDS / 2:
                    quota = min(_LEAST_QUOTA + seconds, _MOST_QUOTA)
                    total = done + self.forecast(quota, _FORECAST_SECONDS + _FORECAST_SHARE * seconds)
                    due = min(done * _FORECAST_SPACING, max(total, done * 1.1))
                # With very many columns no forecast is affordable; the work then lies near the root, and is cubic.
                share = done / total if total < np.inf else 1 - (self.nodes[0, FREE] / self.count) ** 3
                gain = max(min(share, 0.99) - shown, 0.0)
                bar.advance(gain)
                shown += gain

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
                walk.nodes[depth, LARGEST] = 0
            walk.advance(1)
            if walk.depth > depth:
                weights[walk.depth] = weights[depth]
        return sum(met.values())

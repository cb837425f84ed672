"""The exact search, which shares its work between the two branch-and-bound trees in `kernels`.

The Gram tree is fast, but needs well-conditioned columns. The Givens tree is slower, but accurate on any data. A
well-conditioned problem goes straight to the Gram tree. Any other starts on the Givens tree, which after a short while
hands back its large open branches as problems of their own. Each of those is put in a better order. Fixing columns in
or out lowers the condition number, so most of them soon suit the Gram tree.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np

from rstyle.runtime.progress import Progress, progress
from rstyle.subsets.search import roots
from rstyle.subsets.search.problem import DEPENDENCE, Problem, Subset, column_squares
from rstyle.subsets.search.walks import Walk

# Up to this many columns the Givens tree takes a few milliseconds at most, so the Gram tree is not worth compiling.
_MOST_FOR_GIVENS = 20
# Setting up a branch takes about half a millisecond. So the Givens tree first takes _TRIAL_STEPS, which are enough to
# end an easy search, and then hands back only the branches that have more than _MOST_KEPT subsets.
_TRIAL_STEPS, _MOST_KEPT = 4000, 1_000_000
# A script with a single small search need not wait two seconds for the compiler: plain Python needs a few
# hundredths of a second. Any further search may be part of a loop, and is compiled.
_MOST_INTERPRETED_COLUMNS, _MOST_INTERPRETED_STEPS = 14, 1000
_SMALL_SEARCHES = itertools.count()


class _Branch(NamedTuple):
    """The subsets made of all the fixed columns and from one to ``largest`` free ones."""

    fixed: list[int]
    free: list[int]
    largest: int
    share: float  # of the whole search, for the progress bar


def exhaustive(problem: Problem, largest: int, nbest: int) -> list[Subset]:
    """The ``nbest`` best subsets of each size. Their RSS is computed afresh, free of the search's rounding."""
    rank = problem.solution.rank
    largest = min(largest, rank)
    if largest == 0:
        return []
    nbest = min(nbest, math.comb(problem.count, min(largest, problem.count // 2)))
    with progress(1.0, "Exhaustive search") as bar:
        search = _Search(problem, largest, nbest, bar)
        branches = [_Branch([], list(range(problem.count)), largest, 1.0)]
        while branches:
            branches += search.explore(branches.pop())
    found = [subset for subsets in search.leaders for subset in subsets]
    if nbest == 1 and rank < problem.count:
        return [problem.score(_earliest_equivalent(problem, list(subset.columns))) for subset in found]
    return found


class _Search:
    """The best subsets so far.

    For each size, ``leaders`` lists them with the best first, and ``rivals`` holds their RSS with the worst first.
    """

    def __init__(self, problem: Problem, largest: int, nbest: int, bar: Progress) -> None:
        self.problem, self.nbest, self.bar = problem, nbest, bar
        self.leaders: list[list[Subset]] = [[] for _ in range(largest + 1)]
        self.rivals = np.full((largest + 1, nbest), np.inf)

    def explore(self, branch: _Branch) -> list[_Branch]:
        """Search the branch, except for the smaller branches that are returned."""
        fixed, free, largest, share = branch
        problem = self.problem if len(free) == self.problem.count else self.problem.given(fixed, free)
        rivals = self.rivals[len(fixed) :]
        while largest and problem.solution.rss >= rivals[largest, 0]:
            largest -= 1
        rivals, rest, found = rivals[: largest + 1], [], []
        # With too few rows every large subset fits perfectly, in any order.
        may_gain_from_gram = (
            len(problem.matrix) > problem.count and self.problem.count > _MOST_FOR_GIVENS and largest > 2
        )
        if may_gain_from_gram and roots.is_well_conditioned(problem):
            walk, found = roots.gram_walk(problem, rivals), roots.outermost(problem, largest, self.nbest)
        else:
            walk = roots.givens_walk(problem, rivals)
            if may_gain_from_gram and walk.advance(_TRIAL_STEPS):
                rest = _hand_back(walk, branch)
            elif self.problem.count <= _MOST_INTERPRETED_COLUMNS and next(_SMALL_SEARCHES) == 0:
                walk.interpret(_MOST_INTERPRETED_STEPS)
        walk.finish(self.bar, 0.0 if rest else share)
        self._enter([self.problem.score(fixed + [free[place] for place in places]) for places in found + walk.found()])
        return rest

    def _enter(self, subsets: list[Subset]) -> None:
        for subset in subsets:
            self.leaders[len(subset.columns)].append(subset)
        for size in {len(subset.columns) for subset in subsets}:
            self.leaders[size] = kept = sorted(self.leaders[size])[: self.nbest]
            self.rivals[size, -len(kept) :] = [subset.rss for subset in reversed(kept)]


def _hand_back(walk: Walk, branch: _Branch) -> list[_Branch]:
    """Take the large open branches out of a walk of the Givens tree, those nearest the root first."""
    taken, columns = [], np.array(branch.free)
    for depth in range(walk.depth + 1):
        fixed, free, largest = walk.open_branch(depth)
        subsets = sum(math.comb(len(free), size) for size in range(largest + 1))
        if largest > 2 and subsets > _MOST_KEPT:
            walk.close(depth)
            taken.append((branch.fixed + columns[fixed].tolist(), columns[free].tolist(), largest, subsets))
    total = sum(subsets for *_, subsets in taken)
    return [_Branch(fixed, free, largest, branch.share * (count / total)) for fixed, free, largest, count in taken]


def _earliest_equivalent(problem: Problem, columns: list[int]) -> list[int]:
    """Of the subsets with the same span, and so the same fit, the one that lm would keep: the earliest columns."""
    x = problem.matrix[:, :-1]
    basis = np.linalg.qr(x[:, columns])[0]
    inside = np.flatnonzero(column_squares(x - basis @ (basis.T @ x)) <= DEPENDENCE**2)
    if len(inside) <= len(columns):
        return columns
    earliest = inside[problem.on(inside).solution.kept].tolist()
    return earliest if len(earliest) == len(columns) else columns

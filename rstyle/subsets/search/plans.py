"""What to search for, and how."""

from dataclasses import dataclass

import numpy as np

from rstyle.errors import InputError, listing, warn
from rstyle.subsets.search import greedy
from rstyle.subsets.search.problem import Problem, Subset, best_of_each_size
from rstyle.subsets.search.regressions import Regressions
from rstyle.subsets.search.replacement import sequential_replacement

METHODS = ("exhaustive", "backward", "forward", "seqrep")


@dataclass(frozen=True, eq=False)
class Plan:
    """The checked options of a search. Columns are numbered from 0, without the intercept."""

    names: tuple[str, ...]
    forced_in: list[int]
    forced_out: list[int]
    method: str
    nbest: int
    nvmax: int  # counts the forced columns
    nested: bool

    @property
    def free(self) -> list[int]:
        forced = {*self.forced_in, *self.forced_out}
        return [column for column in range(len(self.names)) if column not in forced]

    def run(self, regressions: Regressions) -> list[Subset]:
        """The best subsets, by size and then by rank; the forced columns come first in each."""
        free, problem = self.free, regressions.problem
        self._check(regressions)
        if len(free) < problem.count:
            problem = problem.given(self.forced_in, free)
        found = self._search(problem, min(len(free), self.nvmax - len(self.forced_in)))
        if len(free) < len(self.names):
            found = [Subset(rss, (*self.forced_in, *[free[place] for place in places])) for rss, places in found]
        return [Subset(rss * regressions.null_rss, columns) for rss, columns in found]

    def _check(self, regressions: Regressions) -> None:
        rows, columns = regressions.triangle.rows, len(self.names) - len(self.forced_out)
        if self.method == "backward" and columns + regressions.intercept > rows:
            raise InputError(
                f"backward elimination starts from the full model, but {rows} rows cannot fit its "
                f"{columns + regressions.intercept} coefficients; use method='forward'"
            )
        if self.forced_in and (aliased := regressions.problem.on(self.forced_in).solution.aliased).any():
            names = [self.names[self.forced_in[place]] for place in np.flatnonzero(aliased)]
            raise InputError(f"force_in holds {listing(names)}: constant, or a combination of the other forced columns")

    def _search(self, problem: Problem, largest: int) -> list[Subset]:
        if self.method == "exhaustive":
            from rstyle.subsets.search.exhaustive import exhaustive

            return exhaustive(problem, largest, self.nbest)
        if self.method == "seqrep":
            return best_of_each_size(sequential_replacement(problem, largest, self.nbest), self.nbest)
        search = greedy.forward if self.method == "forward" else greedy.backward
        found = best_of_each_size(search(problem, largest, 0 if self.nested else self.nbest), self.nbest)
        return found if self.nested else self._with_leading(problem, largest, found)

    def _with_leading(self, problem: Problem, largest: int, found: list[Subset]) -> list[Subset]:
        """Let the first one, two, ... columns compete, as leaps does with a greedy search that is not nested."""
        leading = problem.prefixes(problem.solution.kept[:largest].tolist())
        best = {len(subset.columns): subset for subset in reversed(found)}
        for size, first in enumerate(leading if self.method == "forward" else [], 1):
            if size in best and first.rss < best[size].rss and first.columns != best[size].columns:
                warn(f"model with initial ({size + len(self.forced_in)}) variables was better, and is reported")
        return best_of_each_size(found + leading, self.nbest)

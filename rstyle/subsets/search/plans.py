"""What to search for, and how."""

from dataclasses import dataclass

import numpy as np

from rstyle.errors import InputError, listing, warn
from rstyle.subsets.search import greedy
from rstyle.subsets.search.problem import Problem, Subset, best_of_each_size
from rstyle.subsets.search.regressions import Regressions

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
            problem = problem.on([*self.forced_in, *free]).without_leading(len(self.forced_in))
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

            return best_of_each_size(exhaustive(problem, largest, self.nbest), self.nbest)
        if self.method == "seqrep":
            return best_of_each_size(greedy.sequential_replacement(problem, largest, self.nbest), self.nbest)
        search = greedy.forward if self.method == "forward" else greedy.backward
        found = search(problem, largest, 0 if self.nested else self.nbest)
        if not self.nested:
            found += self._leading(problem, largest, found)
        return best_of_each_size(found, self.nbest)

    def _leading(self, problem: Problem, largest: int, found: list[Subset]) -> list[Subset]:
        """The first one, two, ... columns, which leaps lets compete with a greedy search that is not nested."""
        leading = problem.prefixes(problem.solution.kept[:largest].tolist())
        for first, best in zip(leading, best_of_each_size(found, 1), strict=False):
            if self.method == "forward" and first.rss < best.rss and first.columns != best.columns:
                size = len(first.columns) + len(self.forced_in)
                warn(f"model with initial ({size}) variables was better, and is reported")
        return leading

"""Running the solver on a checked problem, and reporting how it ended."""

from dataclasses import dataclass, replace

import numpy as np

from rstyle.errors import InputError, warn
from rstyle.penalized.fitting.fitted_rows import Advance, Sample
from rstyle.penalized.fitting.interpolation import at_steps
from rstyle.penalized.fitting.relaxation import relax_path
from rstyle.penalized.inputs.checked_problem import Problem
from rstyle.penalized.solver import Options, Path, Status
from rstyle.rng import rnorm
from rstyle.runtime.progress import progress


@dataclass(frozen=True, eq=False)
class Solution:
    """A path, its relaxed fits if they were asked for, and the options that gave them."""

    path: Path
    relaxed: Path | None
    options: Options

    def warnings(self) -> list[str]:
        """A message for each way in which the fit fell short."""
        found = []
        if self.path.status != Status.COMPLETE:
            found.append(f"{_reason(self.path, self.options)}; solutions for larger lambdas returned")
        if self.relaxed is not None and self.relaxed.status != Status.COMPLETE:
            found.append("some relaxed fits did not converge, and keep their penalty; try path=True or a smaller maxp")
        return found


def solve_problem(problem: Problem, *, only_last: bool = False) -> Solution:
    """Fit all the rows. With ``only_last``, a path that reaches its last lambda is cut down to that point."""
    options, sample = problem.screened_options(), problem.whole_sample()
    with progress(work_of(problem), "glmnet") as bar:
        solution = solve_sample(problem, sample, options, bar.advance)
    if options.lambdas is not None and len(solution.path.lambdas) == len(options.lambdas):
        if only_last:
            solution = replace(solution, path=at_steps(solution.path, np.array([len(options.lambdas) - 1])))
        if not solution.path.lambdas.any() and not options.thresh_given:
            solution = _at_optimum(sample, solution)
    for message in solution.warnings():
        warn(message)
    draw_as_r_does(problem, 1)
    return solution


def _at_optimum(sample: Sample, solution: Solution) -> Solution:
    """Go on to the optimum if R would stop far short of it. Without any penalty, there is one right answer."""
    from rstyle.penalized.fitting.unpenalised_optimum import reach_optimum

    path = reach_optimum(sample, solution.path, solution.options)
    if path is solution.path:
        return solution
    return replace(solution, path=path, relaxed=None if solution.relaxed is None else path)


def solve_sample(problem: Problem, sample: Sample, options: Options, advance: Advance) -> Solution:
    """Fit one sample. This neither warns nor draws random numbers, so it may run in any thread."""
    try:
        path = sample.solve(options, advance)
    except InputError:
        # The solver refuses a column whose variance is not finite, so x needs no pass of its own until then.
        problem.model.check_finite()
        raise
    if len(path.lambdas) == 0:
        raise InputError(f"{_reason(path, options)}, so there is no fit; give larger values in lambda_ too")
    relaxed = relax_path(sample, path, options, problem.relaxation, advance) if problem.relaxation else None
    return Solution(path, relaxed, options)


def work_of(problem: Problem) -> int:
    """The number of points that one fit reports to a progress bar, at most."""
    options = problem.options
    return (options.nlambda if options.lambdas is None else len(options.lambdas)) * (2 if problem.relaxation else 1)


def draw_as_r_does(problem: Problem, fits: int) -> None:
    """R draws a normal variate for each column of each relaxed fit. Drawing them too keeps our stream equal to R's."""
    if problem.relaxation is not None:
        rnorm(fits * problem.n_columns)


def error_code(path: Path) -> int:
    """R's ``jerr``: 0, or a negative code for the reason and the point at which the path ended."""
    base = {Status.PMAX: 10_000, Status.SATURATED: 20_000}.get(path.status, 0)
    return 0 if path.status == Status.COMPLETE else -base - len(path.lambdas) - 1


def _reason(path: Path, options: Options) -> str:
    point = f"lambda number {len(path.lambdas) + 1}"
    pmax = options.pmax or 2 * (options.dfmax or 0) + 20
    return {
        Status.MAXIT: f"convergence for {point} not reached after maxit={options.maxit} iterations",
        Status.PMAX: f"the number of nonzero coefficients along the path exceeds pmax={pmax} at {point}",
        Status.SATURATED: f"every fitted probability is all but 0 or 1 at {point}",
        Status.DIVERGED: f"the fit diverged at {point}",
    }[path.status]

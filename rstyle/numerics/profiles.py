"""Confidence limits from the profile likelihood of a generalised linear model.

One coefficient is held at each point of a grid while the others are refitted, and the signed root of the rise in
deviance is interpolated to the normal quantiles (Venables and Ripley, Modern Applied Statistics with S, section 8.4).
The grid and the interpolation are R's, since its limits are a few digits short of the exact roots.
"""

from dataclasses import dataclass, replace

import numpy as np

from rstyle.errors import InputError
from rstyle.numerics.irls import GlmProblem, GlmSolution, refit_nearby
from rstyle.numerics.tails import t_quantile

_STEPS_TO_REACH, _MOST_STEPS = 5, 9
# A profile may dip this far below the fit's own deviance through rounding alone.
_ROUNDING_DIP = 1e-3


@dataclass(frozen=True, eq=False)
class Profiler:
    """Profiles the coefficients of one fitted model."""

    x: np.ndarray
    problem: GlmProblem
    solution: GlmSolution
    dispersion: float

    def limits(self, place: int, level: float) -> np.ndarray:
        """The two limits for the kept column at ``place``; NaN where the profile does not rise far enough."""
        step, tail = self.solution.step, (1 - level) / 2
        # R sets the grid's reach by a count that includes aliased columns and rows of weight zero.
        df = max(len(self.x) - len(step.aliased), 1) if np.isnan(self.problem.family.dispersion) else np.inf
        reach = t_quantile(1 - tail / 4, df)
        stride = reach / _STEPS_TO_REACH * np.sqrt(self.dispersion * step.variances()[place])
        held, others = self._split(place)
        estimate = step.estimates[place]
        points = [(estimate, 0.0)]
        for signed_stride in (-stride, stride):
            points += self._walk(others, held, estimate, signed_stride, reach)
        if len(points) < 3:
            return np.full(2, np.nan)
        values, roots = np.array(sorted(points)).T
        grid = np.linspace(values[0], values[-1], 3 * len(values))
        curve = _spline(values, roots, grid)
        order = np.argsort(curve)
        cutoffs = t_quantile(np.array([tail, 1 - tail]), np.inf)
        return np.asarray(np.interp(cutoffs, curve[order], grid[order], left=np.nan, right=np.nan))

    def _split(self, place: int) -> tuple[np.ndarray, np.ndarray]:
        """One kept column, and a basis for the others that is orthonormal under the fit's working weights."""
        step = self.solution.step
        mixture = np.eye(step.rank)[:, [place, *range(place), *range(place + 1, step.rank)]]
        triangle = np.linalg.qr(step.factor[:, np.delete(step.kept, place)], mode="r")
        mixture[:, 1:] = mixture[:, 1:] @ np.linalg.inv(triangle)
        columns = np.asfortranarray(step.combine(self.x, mixture))
        return columns[:, 0], columns[:, 1:]

    def _walk(
        self, others: np.ndarray, held: np.ndarray, estimate: float, stride: float, reach: float
    ) -> list[tuple[float, float]]:
        """Values of the coefficient on one side of its estimate, each with its signed root, until that is in reach."""
        points, eta = [], self.solution.eta
        for count in range(1, _MOST_STEPS + 1):
            value = estimate + count * stride
            problem = replace(self.problem, offset=self.problem.offset + value * held)
            try:
                eta, deviance = refit_nearby(others, problem, eta)
            except InputError:
                break  # The means have left the family's range, so the profile ends here.
            rise = (deviance - self.solution.deviance) / self.dispersion
            if rise < -_ROUNDING_DIP:
                raise InputError("profiling found a better fit, so the model had not converged: refit with more maxit")
            root = np.sqrt(max(rise, 0.0))
            points.append((value, np.copysign(root, stride)))
            if root >= reach:
                break
        return points


def _spline(x: np.ndarray, y: np.ndarray, at: np.ndarray) -> np.ndarray:
    """The cubic spline through evenly spaced points, with the end conditions of Forsythe, Malcolm and Moler.

    Its third derivative at each end is that of the cubic through the four nearest points.
    """
    count = len(x)
    # The unknowns are the second derivatives over 6, with the spacing as the unit.
    system = 4 * np.eye(count) + np.eye(count, k=1) + np.eye(count, k=-1)
    system[0, :2] = system[-1, -2:] = -1, 1
    third = np.diff(y, 3) / 6 if count > 3 else np.zeros(1)
    bend = np.linalg.solve(system, np.concatenate([third[:1], np.diff(y, 2), third[-1:]]))
    place = (at - x[0]) / (x[-1] - x[0]) * (count - 1)
    left = np.minimum(place.astype(int), count - 2)
    after = place - left
    before = 1 - after
    chord = before * y[left] + after * y[left + 1]
    return np.asarray(chord + (before**3 - before) * bend[left] + (after**3 - after) * bend[left + 1])

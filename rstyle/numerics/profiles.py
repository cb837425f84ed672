"""Confidence limits from the profile likelihood of a generalised linear model.

One coefficient is held at each point of a grid while the others are refitted, and the signed root of the rise in
deviance is interpolated to the normal quantiles (Venables and Ripley, Modern Applied Statistics with S, section 8.4).
The grid and the interpolation are R's, since its limits are a few digits short of the exact roots.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from rstyle.errors import InputError
from rstyle.numerics.batches import fit_batch, in_batches
from rstyle.numerics.irls import GlmProblem, GlmSolution, irls
from rstyle.numerics.tails import t_quantile
from rstyle.numerics.triangle import triangularise

_STEPS_TO_LIMIT, _MOST_STEPS = 5, 9
# A profile may dip this far below the fit's own deviance through rounding alone.
_ROUNDING_DIP = 1e-3


@dataclass(eq=False)
class _Walk:
    """One side of a coefficient's profile, which moves away from the estimate in equal steps."""

    held: np.ndarray  # its column
    others: np.ndarray  # a basis (k, n) for the other columns
    estimate: float
    stride: float
    eta: np.ndarray  # of the last fit, from which the next starts
    points: list[tuple[float, float]] = field(default_factory=list)  # its values so far, each with its signed root

    @property
    def next_value(self) -> float:
        return self.estimate + (len(self.points) + 1) * self.stride


@dataclass(frozen=True, eq=False)
class Profiler:
    """Profiles the coefficients of one fitted model."""

    x: np.ndarray
    problem: GlmProblem
    solution: GlmSolution
    dispersion: float

    def limits(self, places: Sequence[int], level: float) -> Iterator[np.ndarray]:
        """The two limits for each of those kept columns; NaN where the profile does not rise far enough."""
        step, tail = self.solution.step, (1 - level) / 2
        # R sets the width of the grid by a count that includes aliased columns and rows of weight zero.
        df = max(len(self.x) - len(step.aliased), 1) if np.isnan(self.problem.family.dispersion) else np.inf
        largest_root = float(t_quantile(1 - tail / 4, df))
        strides = largest_root / _STEPS_TO_LIMIT * np.sqrt(self.dispersion * step.variances())
        cutoffs, cells = t_quantile(np.array([tail, 1 - tail]), np.inf), len(self.x) * step.rank
        for batch in in_batches(places, 2 * cells):
            pairs = [self._walks(place, strides[place]) for place in batch]
            for walks in in_batches([walk for pair in pairs for walk in pair], cells):
                for _ in range(_MOST_STEPS):
                    if walks:
                        walks = self._advance(walks, largest_root)
            for down, up in pairs:
                yield _crossings([*down.points[::-1], (up.estimate, 0.0), *up.points], cutoffs)

    def _walks(self, place: int, stride: float) -> list[_Walk]:
        """Down and up from one estimate. The other columns are made orthonormal under the fit's working weights."""
        step = self.solution.step
        mixture = np.eye(step.rank)[:, [place, *range(place), *range(place + 1, step.rank)]]
        mixture[:, 1:] = mixture[:, 1:] @ np.linalg.inv(triangularise(step.factor[:, np.delete(step.kept, place)]))
        columns = np.ascontiguousarray(step.combine(self.x, mixture).T)
        return [
            _Walk(columns[0], columns[1:], step.estimates[place], side, self.solution.eta) for side in (-stride, stride)
        ]

    def _advance(self, walks: Sequence[_Walk], largest_root: float) -> list[_Walk]:
        """Take each walk's next step, and give those whose signed root is still below `largest_root`."""
        offsets = self.problem.offset + np.array([walk.next_value * walk.held for walk in walks])
        starts = np.array([walk.eta for walk in walks])
        fits = fit_batch([walk.others for walk in walks], self.problem, offsets, starts)
        unfinished = []
        for walk, offset, eta, deviance in zip(walks, offsets, *fits, strict=True):
            if math.isnan(deviance):
                try:
                    solution = irls(walk.others.T, False, replace(self.problem, offset=offset), etastart=walk.eta)
                except InputError:
                    continue  # The means have left the family's range, so the profile ends here.
                eta, deviance = solution.eta, solution.deviance
            rise = (deviance - self.solution.deviance) / self.dispersion
            if rise < -_ROUNDING_DIP:
                raise InputError("profiling found a better fit, so the model had not converged: refit with more maxit")
            root, walk.eta = math.sqrt(max(rise, 0.0)), eta
            walk.points.append((walk.next_value, math.copysign(root, walk.stride)))
            if root < largest_root:
                unfinished.append(walk)
        return unfinished


def _crossings(points: list[tuple[float, float]], cutoffs: np.ndarray) -> np.ndarray:
    """Where the curve through a coefficient's values and their signed roots passes the cutoffs."""
    if len(points) < 3:
        return np.full(2, np.nan)
    values, roots = np.array(points).T
    grid = np.linspace(values[0], values[-1], 3 * len(values))
    curve = _spline(values, roots, grid)
    order = np.argsort(curve)
    return np.asarray(np.interp(cutoffs, curve[order], grid[order], left=np.nan, right=np.nan))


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

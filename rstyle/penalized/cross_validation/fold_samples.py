"""Each fold's training sample, got in the cheapest way that the problem allows."""

import threading

import numpy as np

from rstyle.design.model_data import Folds
from rstyle.numerics.means import mean_difference
from rstyle.numerics.moments import Moments, subtract_square
from rstyle.numerics.triangle import Triangle, row_triangle
from rstyle.penalized.fitting.fitted_rows import Sample
from rstyle.penalized.inputs.checked_problem import Problem

# Subtraction that leaves less than this share of a column's scatter has lost too many digits.
_LEAST_SHARE_LEFT = 1e-4
_ALWAYS_STORED_ROWS = 1000


class FoldSamples:
    """The training samples, with folds counted from 0.

    Least squares on tall data takes each fold's moments in one pass, and merges those of the other folds. Where all
    the folds' moments would outgrow the data, each fold's are instead taken when needed, and subtracted from the total.
    """

    def __init__(self, problem: Problem, folds: Folds, sizes: np.ndarray) -> None:
        self.problem, self.folds, self.sizes = problem, folds, sizes
        self.n_rows = int(sizes.sum())
        compact = len(sizes) * problem.n_columns <= max(self.n_rows / 2, _ALWAYS_STORED_ROWS)
        stored = problem.uses_moments and (compact or not problem.model.in_memory)
        self.parts = problem.fold_moments(folds) if stored else None
        self.total = None
        if problem.uses_moments:
            self.total = problem.moments() if self.parts is None else Moments.merge(self.parts)
        self._triangles: list[Triangle] = []
        self._lock = threading.Lock()

    @property
    def fold_numbers(self) -> np.ndarray:
        """Each row's fold, from 1. On Dask the folds may be a column's name instead, but then no rows are read."""
        assert not isinstance(self.folds, str)
        return self.folds

    def held_out_rows(self, fold: int) -> np.ndarray:
        return np.flatnonzero(self.fold_numbers == fold + 1)

    def training_rows(self, fold: int) -> np.ndarray:
        return np.flatnonzero(self.fold_numbers != fold + 1)

    def held_out_triangle(self, fold: int) -> Triangle:
        """The fold's triangular factor, for a fit so close that the fold's moments cannot score it accurately.

        On Dask, one more pass over the data gives those of all the folds.
        """
        if self.problem.model.in_memory:
            return row_triangle(self.problem.rows(self.held_out_rows(fold)))
        with self._lock:
            if not self._triangles:
                self._triangles = self.problem.model.fold_triangles(self.folds)
        return self._triangles[fold]

    def whole(self) -> Sample:
        return self.problem.row_sample() if self.total is None else self.problem.moment_sample(self.total, self.n_rows)

    def training(self, fold: int) -> Sample:
        if self.total is None:
            return self.problem.row_sample(self.training_rows(fold))
        if self.parts is not None:
            moments = Moments.merge(self.parts[:fold] + self.parts[fold + 1 :])
        else:
            rest = _subtracted(self.total, self.problem.row_moments(self.held_out_rows(fold)))
            moments = rest or self.problem.row_moments(self.training_rows(fold))
        return self.problem.moment_sample(moments, self.n_rows - int(self.sizes[fold]))


def _subtracted(total: Moments, part: Moments) -> Moments | None:
    """The moments of the rest of the rows, overwriting ``part``. None if subtracting would lose too many digits.

    That happens for a column that varies only within the part, whose scatter must come out as exactly zero.
    """
    weight = total.weight - part.weight
    if weight < _LEAST_SHARE_LEFT * total.weight:
        return None
    gap = mean_difference(total, part) if part.rows else np.zeros(len(total.mean))
    scatter = np.subtract(total.scatter, part.scatter, out=part.scatter)
    scatter = subtract_square(scatter, gap * np.sqrt(part.weight * total.weight / weight))
    if (scatter.diagonal() < _LEAST_SHARE_LEFT * total.scatter.diagonal()).any():
        return None
    drift = total.remainder + gap * (part.weight / weight)
    return Moments(total.rows - part.rows, weight, total.mean + drift, scatter)

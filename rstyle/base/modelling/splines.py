"""B-splines and natural cubic splines, with the knots and columns of R's splines package."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from rstyle.base.arguments import Learn
from rstyle.base.cellwise import atomic
from rstyle.base.learnt import SplineKnots
from rstyle.base.modelling.polynomials import numbered
from rstyle.base.registry import Numbers, r_function
from rstyle.base.statistics.summaries import quantiles
from rstyle.errors import InputError, warn
from rstyle.values import NA_REAL, Matrix, Vector, as_numbers, character, double, integer, logical, require_memory

_MOST_DEGREE = 50


@r_function("bs", reach="row")
def _bs(
    learn: Learn,
    x: Vector,
    df: int | None = None,
    knots: Numbers | None = None,
    degree: int = 3,
    intercept: bool = False,
    Boundary_knots: Numbers | None = None,
) -> Matrix:
    if not 1 <= degree <= _MOST_DEGREE:
        raise InputError(f"'degree' must be from 1 to {_MOST_DEGREE}, not {degree}")
    points = as_numbers(atomic(x))
    sequence, before, after = _knot_sequence(learn, points, df, degree + intercept, knots, Boundary_knots, degree)
    if ((points < sequence[0]) | (points > sequence[-1])).any():
        warn("some 'x' values beyond boundary knots may cause ill-conditioned bases")
    # A knot on or beyond a boundary adds a spline that is zero throughout.
    splines = np.pad(np.eye(len(sequence) - degree - 1), ((0, 0), (before, after)))
    values = _evaluate(points, sequence, splines[:, 1 - intercept :], degree)
    return _basis("bs", values, x, sequence, degree, intercept)


@r_function("ns", reach="row")
def _ns(
    learn: Learn,
    x: Vector,
    df: int | None = None,
    knots: Numbers | None = None,
    intercept: bool = False,
    Boundary_knots: Numbers | None = None,
) -> Matrix:
    """The cubic B-splines, rotated onto those with no curvature at either boundary, and linear beyond."""
    points = as_numbers(atomic(x))
    sequence, *strays = _knot_sequence(learn, points, df, 1 + intercept, knots, Boundary_knots, 3)
    if any(strays):
        raise InputError(f"the knots must lie strictly between the boundary knots {sequence[0]:g} and {sequence[-1]:g}")
    natural = _natural_weights(tuple(sequence.tolist()), intercept)
    inside = points.clip(sequence[0], sequence[-1])
    values = _evaluate(inside, sequence, natural, 3)
    beyond = np.flatnonzero(points != inside)
    if len(beyond):
        slopes = _evaluate(inside[beyond], sequence, natural, 3, derivative=1)
        values[beyond] += (points - inside)[beyond, None] * slopes
    return _basis("ns", values, x, sequence, 3, intercept)


@lru_cache(maxsize=32)
def _natural_weights(knots: tuple[float, ...], intercept: bool) -> np.ndarray:
    """The rotation. It is remembered, since finding it is most of the work for one new row."""
    sequence = np.array(knots)
    splines = np.eye(len(sequence) - 4)[:, 1 - intercept :]
    curvature = _evaluate(sequence[[0, -1]], sequence, splines, 3, derivative=2)
    return np.asarray(splines @ np.linalg.qr(curvature.T, mode="complete")[0][:, 2:])


def _basis(kind: str, values: np.ndarray, x: Vector, sequence: np.ndarray, degree: int, intercept: bool) -> Matrix:
    """The splines' values at x, with the attributes by which R describes them."""
    values[x.is_na()] = NA_REAL
    attributes = {
        "degree": integer([degree]),
        "knots": double(sequence[degree + 1 : -degree - 1]),
        "Boundary.knots": double(sequence[[0, -1]]),
        "intercept": logical([intercept]),
        "class": character([kind, "basis", "matrix"]),
    }
    return numbered(values, x.names).with_attributes(attributes)


def _evaluate(x: np.ndarray, sequence: np.ndarray, weights: np.ndarray, degree: int, derivative: int = 0) -> np.ndarray:
    from scipy.interpolate import BSpline

    # The knots have been checked already.
    spline = BSpline.construct_fast(sequence, np.ascontiguousarray(weights), degree)
    return np.asarray(spline(x, nu=derivative))


def _knot_sequence(
    learn: Learn,
    x: np.ndarray,
    df: int | None,
    least: int,
    knots: np.ndarray | None,
    ends: np.ndarray | None,
    degree: int,
) -> tuple[np.ndarray, int, int]:
    """The knots, each boundary repeated, and how many more lie on or beyond each boundary.

    `least` is the df of a basis with no interior knots.
    """
    count = 0 if df is None or knots is not None else df - least
    if count < 0:
        warn(f"'df' was too small; have used {least}")
    width = least + (max(count, 0) if knots is None else len(knots)) + degree
    require_memory(16 * width * (len(x) + width), f"a basis of {width:,} splines")

    def place() -> SplineKnots:
        known = x[~np.isnan(x)]
        bounds = (
            np.sort(ends) if ends is not None else np.array([known.min(initial=np.inf), known.max(initial=-np.inf)])
        )
        if len(bounds) != 2 or not np.isfinite(bounds).all() or bounds[0] >= bounds[1]:
            raise InputError("a spline needs two different, finite boundary knots; by default they are the range of x")
        interior = _spread_knots(known, count, *bounds) if knots is None else np.sort(knots)
        if np.isnan(interior).any():
            raise InputError("the knots of a spline cannot be missing")
        below, above = interior <= bounds[0], interior >= bounds[1]
        return SplineKnots(bounds, interior[~below & ~above], int(below.sum()), int(above.sum()))

    placed = learn(place) if ends is None or count > 0 else place()
    sequence = [placed.boundary[:1].repeat(degree + 1), placed.interior, placed.boundary[1:].repeat(degree + 1)]
    return np.concatenate(sequence), placed.below, placed.above


def _spread_knots(x: np.ndarray, count: int, low: float, high: float) -> np.ndarray:
    """Knots at quantiles. One that ties with a boundary moves an eighth of the way to the next knot."""
    if count <= 0:
        return np.empty(0)
    knots = quantiles(x[(x >= low) & (x <= high)], np.linspace(0, 1, count + 2)[1:-1])
    for end, nearest in ((low, np.min), (high, np.max)):
        tied = knots == end
        if tied.all():
            raise InputError("all interior knots match a boundary knot; lower df, or give knots")
        if tied.any():
            knots[tied] += (nearest(knots[~tied]) - end) / 8
    return knots

"""B-splines and natural cubic splines, with the knots and columns of R's splines package."""

from __future__ import annotations

import numpy as np

from rstyle.design.functions.aggregates import quantile
from rstyle.design.functions.registry import Numbers, Site, r_function
from rstyle.errors import InputError, warn
from rstyle.values.columns import Matrix
from rstyle.values.memory import require_memory

_MOST_DEGREE = 50


@r_function("bs")
def _bs(
    site: Site,
    x: Numbers,
    df: int | None = None,
    knots: Numbers | None = None,
    degree: int = 3,
    intercept: bool = False,
    Boundary_knots: Numbers | None = None,
) -> Matrix:
    if not 1 <= degree <= _MOST_DEGREE:
        raise InputError(f"'degree' must be from 1 to {_MOST_DEGREE}, not {degree}")
    sequence, before, after = _knot_sequence(site, x, df, degree + intercept, knots, Boundary_knots, degree)
    if ((x < sequence[0]) | (x > sequence[-1])).any():
        warn("some 'x' values beyond boundary knots may cause ill-conditioned bases")
    # A knot on or beyond a boundary adds a spline that is zero throughout.
    splines = np.pad(np.eye(len(sequence) - degree - 1), ((0, 0), (before, after)))
    return Matrix.numbered(_evaluate(x, sequence, splines[:, 1 - intercept :], degree))


@r_function("ns")
def _ns(
    site: Site,
    x: Numbers,
    df: int | None = None,
    knots: Numbers | None = None,
    intercept: bool = False,
    Boundary_knots: Numbers | None = None,
) -> Matrix:
    """The cubic B-splines, rotated onto those with no curvature at either boundary, and linear beyond."""
    sequence, *strays = _knot_sequence(site, x, df, 1 + intercept, knots, Boundary_knots, 3)
    if any(strays):
        raise InputError(f"the knots must lie strictly between the boundary knots {sequence[0]:g} and {sequence[-1]:g}")
    ends, splines = sequence[[0, -1]], np.eye(len(sequence) - 4)[:, 1 - intercept :]
    curvature = _evaluate(ends, sequence, splines, 3, derivative=2)
    natural = splines @ np.linalg.qr(curvature.T, mode="complete")[0][:, 2:]
    inside = x.clip(*ends)
    values = _evaluate(inside, sequence, natural, 3)
    beyond = np.flatnonzero(x != inside)
    values[beyond] += (x - inside)[beyond, None] * _evaluate(inside[beyond], sequence, natural, 3, derivative=1)
    return Matrix.numbered(values)


def _evaluate(x: np.ndarray, sequence: np.ndarray, weights: np.ndarray, degree: int, derivative: int = 0) -> np.ndarray:
    from scipy.interpolate import BSpline

    return np.asarray(BSpline(sequence, weights, degree)(x, nu=derivative))


def _knot_sequence(
    site: Site,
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

    def place() -> tuple[np.ndarray, int, int]:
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
        sequence = [bounds[:1].repeat(degree + 1), interior[~below & ~above], bounds[1:].repeat(degree + 1)]
        return np.concatenate(sequence), int(below.sum()), int(above.sum())

    return site.learn(place) if ends is None or count > 0 else place()


def _spread_knots(x: np.ndarray, count: int, low: float, high: float) -> np.ndarray:
    """Knots at quantiles. One that ties with a boundary moves an eighth of the way to the next knot."""
    if count <= 0:
        return np.empty(0)
    knots = quantile(x[(x >= low) & (x <= high)], np.linspace(0, 1, count + 2)[1:-1])
    for end, nearest in ((low, np.min), (high, np.max)):
        tied = knots == end
        if tied.all():
            raise InputError("all interior knots match a boundary knot; lower df, or give knots")
        if tied.any():
            knots[tied] += (nearest(knots[~tied]) - end) / 8
    return knots

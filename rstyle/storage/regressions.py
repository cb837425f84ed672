"""``lm`` and ``glm`` to and from their records."""

from __future__ import annotations

import numpy as np

from rstyle.design import Design
from rstyle.linear.saved import SavedGlm, SavedLinearModel, SavedRegression
from rstyle.numerics.distributions import Family
from rstyle.numerics.families import FAMILIES
from rstyle.numerics.lapack import dtrtri
from rstyle.numerics.least_squares import TOLERANCE, LeastSquares
from rstyle.storage import schema
from rstyle.storage.checks import finite_array, number, require, written


def family_record(family: Family) -> schema.Family:
    require(family.family in FAMILIES, f"the format has no place for the family {family.family}")
    return schema.Family(family.family, family.link)  # type: ignore[arg-type]


def family_from(record: schema.Family) -> Family:
    return FAMILIES[record.name](record.link)  # type: ignore[call-arg]


def regression_record(model: SavedRegression) -> schema.Lm | schema.Glm:
    solution = model.solution
    estimates = zip(solution.spread(solution.estimates).tolist(), solution.aliased, strict=True)
    coefficients = [None if is_aliased else estimate for estimate, is_aliased in estimates]
    root = [row[place:].tolist() for place, row in enumerate(solution.inverse)]
    covariance = schema.Covariance(written(model.dispersion), root)
    aliasing = None
    if solution.aliased.any():
        aliasing = schema.Aliasing(model.alias_tolerance, solution.factor[:, solution.aliased].T.tolist())
    if isinstance(model, SavedGlm):
        return schema.Glm(solution.rows, coefficients, covariance, family_record(model.family), aliasing)
    return schema.Lm(solution.rows, coefficients, covariance, model.is_weighted, aliasing)


def regression_from(record: schema.Lm | schema.Glm, design: Design) -> SavedRegression:
    dispersion = number(record.covariance.dispersion)
    require(not dispersion < 0, "the dispersion is negative")
    solution = _solution(record, design, dispersion)
    tolerance = TOLERANCE if record.aliasing is None else record.aliasing.tolerance
    if isinstance(record, schema.Glm):
        return SavedGlm(design, solution, dispersion, tolerance, False, family_from(record.family))
    return SavedLinearModel(design, solution, dispersion, tolerance, record.weighted)


def _solution(record: schema.Lm | schema.Glm, design: Design, dispersion: float) -> LeastSquares:
    count = len(design.coefficient_names)
    require(len(record.coefficients) == count, f"there are {len(record.coefficients)} coefficients for {count} columns")
    aliased = np.array([estimate is None for estimate in record.coefficients], bool)
    kept = np.flatnonzero(~aliased)
    rank = len(kept)
    require(rank <= record.nobs, "there are more coefficients than observations")
    estimates = finite_array([record.coefficients[j] for j in kept], (rank,), "the coefficients")
    root = _triangle(record.covariance.root, rank)
    coordinates = [] if record.aliasing is None else record.aliasing.coordinates
    rest = finite_array(coordinates, (count - rank, rank), "the aliased columns' coordinates")
    factor = np.zeros((rank, count))
    factor[:, aliased] = rest.T
    factor[:, kept] = dtrtri(root)[0] if rank else 0
    effects, rss = factor[:, kept] @ estimates, dispersion * (record.nobs - rank)
    return LeastSquares(design.intercept, record.nobs, kept, estimates, factor, root, effects, rss)


def _triangle(rows: schema.Triangle, rank: int) -> np.ndarray:
    is_triangle = [len(row) for row in rows] == list(range(rank, 0, -1))
    require(is_triangle, f"the covariance's root should be a triangle with {rank} rows")
    # Column by column in memory, as LAPACK gave it to the fit.
    root = np.zeros((rank, rank), order="F")
    for place, row in enumerate(rows):
        root[place, place:] = row
    require(np.isfinite(root).all() and root.diagonal().all(), "the covariance's root is singular or not finite")
    return root

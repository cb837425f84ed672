"""Whether a least-squares path is quicker from the moments or from the rows. Both give the same numbers.

The moments cost the same however few columns ever move, whereas the rows cost little until many do. So where the
moments are dear, a few rows are used to forecast how many will. All costs are rough, and in nanoseconds.
"""

import math
from typing import Any

import numpy as np

from rstyle.penalized.solver.records import Floats, Options
from rstyle.penalized.solver.sparse_moments import sparse_moments_cost

_MOST_COLUMNS = 2000  # for which the moments are made at all
_CHEAP_COLUMNS = 250  # for which dense moments cost no more than laying out the rows
_PRODUCT, _MOMENT, _GRAM_ENTRY = 0.015, 6.0, 0.15
_DENSE_LAYOUT, _DENSE_VISIT, _SPARSE_VISIT = 4.0, 0.5, 1.5  # for each stored value
_FIRST_SWEEPS, _SWEEPS_PER_POINT = 8, 3
_PILOT_ROWS, _ROWS_PER_LEADER, _PLAIN_COLUMNS = 500, 10, 10


def prefers_moments(x: Any, y: Floats, options: Options, fits: int) -> bool:
    """`fits` is the number of paths that would share the moments, as folds do."""
    n, p = x.shape
    if p > min(n, _MOST_COLUMNS):
        return False
    sweeps = _FIRST_SWEEPS + _SWEEPS_PER_POINT * (options.nlambda if options.lambdas is None else len(options.lambdas))
    if hasattr(x, "tocsc"):
        saved = sweeps * (x.nnz * _SPARSE_VISIT - p * p * _GRAM_ENTRY) / 4 - p * p * _MOMENT
        return bool(fits * saved > sparse_moments_cost(x))
    if p <= _CHEAP_COLUMNS:
        return True
    # A column that a limit holds back leaves its signal in the residual, which the forecast cannot see.
    limited = np.isfinite(options.lower_limits).any() or np.isfinite(options.upper_limits).any()
    if limited or fits > 1:
        return True
    with np.errstate(all="ignore"):
        moving = _columns_that_move(x, y, options)
    return not p * p * (_PRODUCT + _MOMENT / n) > p * _DENSE_LAYOUT + moving * sweeps * _DENSE_VISIT


def _columns_that_move(x: Any, y: Floats, options: Options) -> float:
    """The columns that plainly matter, and those whose chance correlation with the residual passes the last lambda."""
    n, p = x.shape
    count = min(_PILOT_ROWS, n // 3)
    rows = np.arange(count) * n // count
    columns, response = np.array(x[rows], dtype=float), np.array(y.reshape(n, -1)[rows, 0], dtype=float)
    columns -= columns.mean(axis=0)
    response -= response.mean()
    lengths, length = np.sqrt(np.einsum("ij,ij->j", columns, columns)), np.linalg.norm(response)
    correlations = np.abs(response @ columns) / (np.where(lengths > 0, lengths, 1.0) * length)
    if not np.isfinite(correlations).all():
        return p
    leading = columns[:, np.argsort(correlations)[-(count // _ROWS_PER_LEADER) :]]
    left = response - leading @ np.linalg.lstsq(leading.T @ leading, response @ leading)[0]
    unexplained = left @ left / length**2
    if options.lambdas is None:
        # A path ends when a step gains under fdev, and each step of the default grid gains about lambda² / 6.
        last = max(math.sqrt(6 * max(options.fdev, 0.0)), (options.lambda_min_ratio or 0.0) * correlations.max())
        last *= options.alpha > 0
    else:
        spread = 1.0 if options.standardize else np.median(lengths) / math.sqrt(count)
        last = options.alpha * options.lambdas[-1] * math.sqrt(count) / (length * spread)
    by_chance = p * math.erfc(last / np.sqrt(2 * unexplained / n))
    limits = [limit for limit in (options.dfmax if options.lambdas is None else None, options.pmax) if limit]
    return min(_PLAIN_COLUMNS + by_chance, p, *limits)

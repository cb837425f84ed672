"""Summaries of a column. Training's values are kept, so ``x - mean(x)`` centres new rows as it did the old."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from rstyle.design.evaluation.coercion import as_matrix, cells, numbers, vector
from rstyle.design.evaluation.operators import matches
from rstyle.design.functions.registry import Numbers, r_function
from rstyle.design.sums import precise_covariance, precise_mean, precise_sum
from rstyle.errors import InputError
from rstyle.values.coded import Coded
from rstyle.values.columns import Matrix, Value, logical, take, text
from rstyle.values.dates import Dates
from rstyle.values.tables import Table

_QUANTILE_TYPES = (
    "inverted_cdf",
    "averaged_inverted_cdf",
    "closest_observation",
    "interpolated_inverted_cdf",
    "hazen",
    "weibull",
    "linear",
    "median_unbiased",
    "normal_unbiased",
)


def _summary(statistic: Callable[[np.ndarray], Any], x: Any, na_rm: bool, least: int = 1) -> np.ndarray:
    values = cells(x).ravel()
    values = values[~np.isnan(values)] if na_rm else values
    return np.atleast_1d(statistic(values) if len(values) >= least else np.nan).astype(np.float64)


def _dated_like(result: np.ndarray, x: Any) -> np.ndarray:
    return x.like(result) if isinstance(x, Dates) else result


def _enter_pooled(name: str, statistic: Callable[[np.ndarray], Any], least: int) -> None:
    @r_function(name, reach="summary")
    def pooled(*values: Any, na_rm: bool = False) -> Value:
        result = _summary(statistic, np.concatenate([[], *(cells(value).ravel() for value in values)]), na_rm, least)
        return _dated_like(result, values[0] if values else None)


_enter_pooled("sum", precise_sum, 0)
_enter_pooled("prod", np.prod, 0)
_enter_pooled("min", np.min, 1)
_enter_pooled("max", np.max, 1)
_enter_pooled("range", lambda values: [values.min(), values.max()], 1)


@r_function("mean", reach="summary")
def _mean(x: Any, trim: float = 0, na_rm: bool = False) -> Value:
    def trimmed(values: np.ndarray) -> float:
        if trim <= 0 or np.isnan(values).any():
            return precise_mean(values)
        cut = min(int(len(values) * min(trim, 0.5)), (len(values) - 1) // 2)
        return precise_mean(np.sort(values)[cut : len(values) - cut])

    return _dated_like(_summary(trimmed, x, na_rm), x)


@r_function("weighted.mean", reach="summary")
def _weighted_mean(x: Numbers, w: Numbers, na_rm: bool = False) -> Value:
    if len(x) != len(w):
        raise InputError(f"x has {len(x)} values, but w has {len(w)}")
    kept = ~np.isnan(x) if na_rm else slice(None)
    return np.array([precise_sum(x[kept] * w[kept]) / precise_sum(w[kept])])


@r_function("median", reach="summary")
def _median(x: Any, na_rm: bool = False) -> Value:
    return _dated_like(_summary(np.median, x, na_rm), x)


@r_function("var", reach="summary")
def _var(x: Numbers, *, na_rm: bool = False) -> np.ndarray:
    return _summary(lambda values: precise_covariance(values, values), x, na_rm, least=2)


@r_function("sd", reach="summary")
def _sd(x: Numbers, na_rm: bool = False) -> Value:
    return np.sqrt(_var(x, na_rm=na_rm))


@r_function("cov", reach="summary")
def _cov(x: Numbers, y: Numbers) -> np.ndarray:
    if len(x) != len(y):
        raise InputError(f"x has {len(x)} values, but y has {len(y)}")
    return _summary(lambda values: precise_covariance(values, y), x, False, least=2)


@r_function("cor", reach="summary")
def _cor(x: Numbers, y: Numbers) -> Value:
    return np.asarray(_cov(x, y) / np.sqrt(_var(x) * _var(y)))


@r_function("which.min", reach="summary")
def _which_min(x: Numbers) -> Value:
    return np.flatnonzero(x == np.fmin.reduce(x, initial=np.inf))[:1] + 1


@r_function("which.max", reach="summary")
def _which_max(x: Numbers) -> Value:
    return _which_min(-x)


@r_function("mad", reach="summary")
def _mad(x: Numbers, *, constant: float = 1.4826, na_rm: bool = False) -> Value:
    return _summary(lambda values: constant * np.median(np.abs(values - np.median(values))), x, na_rm)


@r_function("quantile", reach="summary")
def quantile(
    x: Numbers, probs: Numbers | None = None, na_rm: bool = False, names: bool = True, type: int = 7
) -> np.ndarray:
    probs = np.linspace(0, 1, 5) if probs is None else probs
    known = np.sort(x[~np.isnan(x)])
    if len(known) < len(x) and not na_rm:
        raise InputError("quantile() is given missing values; add na.rm = TRUE")
    if not ((probs > -1e-13) & (probs < 1 + 1e-13)).all() or not 1 <= type <= len(_QUANTILE_TYPES):
        raise InputError("quantile() needs probs between 0 and 1, and a type from 1 to 9")
    if not len(known):
        return np.full(len(probs), np.nan)
    if type != 7:
        return np.quantile(known, probs.clip(0, 1), method=_QUANTILE_TYPES[type - 1])  # type: ignore[call-overload]
    # Written out to round as R's does: values that tie with a quantile must fall on the same side of a cut.
    place = 1 + (len(known) - 1) * probs.clip(0, 1)
    low, high = known[np.floor(place).astype(int) - 1], known[np.ceil(place).astype(int) - 1]
    share = place - np.floor(place)
    return np.where(low == high, low, (1 - share) * low + share * high)


@r_function("IQR", reach="summary")
def _iqr(x: Numbers, na_rm: bool = False, type: int = 7) -> Value:
    return np.diff(quantile(x, np.array([0.25, 0.75]), na_rm, type=type))


@r_function("any", reach="summary")
def _any(x: Numbers, *, na_rm: bool = False) -> Value:
    found = np.array([(np.abs(x) > 0).any()])
    return logical(found, ~found & (np.isnan(x).any() and not na_rm))


@r_function("all", reach="summary")
def _all(x: Numbers, *, na_rm: bool = False) -> Value:
    holds = np.array([(x != 0).all()])
    return logical(holds, holds & (np.isnan(x).any() and not na_rm))


@r_function("colMeans", reach="summary")
def _column_means(x: Any, na_rm: bool = False) -> Value:
    return np.array([numbers(_mean(column, na_rm=na_rm))[0] for column in as_matrix(x).values.T])


@r_function("length", reach="summary")
def _length(x: Any) -> Value:
    if isinstance(x, Matrix | Table):
        return np.array([x.values.size if isinstance(x, Matrix) else len(x.names)])
    return np.array([0 if x is None else len(x)])


@r_function("nrow", "NROW", reach="summary")
def _row_count(x: Any) -> Value:
    if isinstance(x, Table):
        return np.array([len(as_matrix(x) if x.labels is None else x.labels)])
    return np.array([0 if x is None else len(x)])


@r_function("ncol", "NCOL", reach="summary")
def _column_count(x: Any) -> Value:
    return _length(x) if isinstance(x, Table) else np.array([x.width if isinstance(x, Matrix) else 1])


@r_function("levels", reach="summary")
def _levels(x: Any) -> Coded:
    if not (isinstance(x, Coded) and x.is_factor):
        raise InputError("only a factor has levels; use factor(x)")
    return text(x.levels)


@r_function("nlevels", reach="summary")
def _level_count(x: Any) -> Value:
    return _length(_levels(x))


@r_function("unique", reach="summary")
def _unique(x: Any) -> Value:
    x = vector(x)
    first = np.unique(x.codes if isinstance(x, Coded) else numbers(x), return_index=True)[1]
    return take(x, np.sort(first))  # type: ignore[no-any-return]


@r_function("setdiff", reach="summary")
def _setdiff(x: Any, y: Any) -> Value:
    return _unique(take(vector(x), np.flatnonzero(matches(x, y) < 0)))


@r_function("intersect", reach="summary")
def _intersect(x: Any, y: Any) -> Value:
    return _unique(take(vector(x), np.flatnonzero(matches(x, y) >= 0)))

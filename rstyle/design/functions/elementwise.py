"""Mathematics, tests and conversions, element by element."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from rstyle.design.evaluation.coercion import (
    as_matrix,
    cells,
    coded,
    common_length,
    conformable,
    is_wide,
    numbers,
    shaped_like,
    vector,
)
from rstyle.design.evaluation.indexing import chosen
from rstyle.design.evaluation.operators import matches
from rstyle.design.functions.categorical import learnt_levels
from rstyle.design.functions.registry import Numbers, Site, r_function
from rstyle.design.functions.vectors import columns_of, combine
from rstyle.design.inputs.spoilt_numbers import not_numbers
from rstyle.design.sums import precise_sum
from rstyle.errors import InputError, listing, warn
from rstyle.rtext.numbers import round_decimals, signif
from rstyle.values.coded import Coded
from rstyle.values.columns import Matrix, Value, logical, missing_rows, take


def _mapped(operation: Callable[[np.ndarray], np.ndarray], x: Any) -> Value:
    values = cells(x)
    result = operation(values)
    if np.isnan(result).any() and (np.isnan(result) & ~np.isnan(values)).any():
        warn("NaNs produced in the formula; those rows count as missing")
    return shaped_like(result, x)


def _enter(name: str, operation: Callable[[np.ndarray], np.ndarray]) -> None:
    r_function(name)(lambda x: _mapped(operation, x))


def _special(name: str, shift: float = 0) -> Callable[[np.ndarray], np.ndarray]:
    def operation(x: np.ndarray) -> np.ndarray:
        import scipy.special

        return np.asarray(getattr(scipy.special, name)(x + shift))

    return operation


for _name in ("sqrt", "abs", "sign", "exp", "expm1", "log2", "log10", "log1p", "floor", "trunc"):
    _enter(_name, getattr(np, _name))
for _name in ("sin", "cos", "tan", "sinh", "cosh", "tanh"):
    _enter(_name, getattr(np, _name))
    _enter("a" + _name, getattr(np, "arc" + _name))
_enter("ceiling", np.ceil)
_enter("sinpi", lambda x: np.sin(np.pi * x))
_enter("cospi", lambda x: np.cos(np.pi * x))
_enter("gamma", _special("gamma"))
_enter("lgamma", _special("gammaln"))
_enter("digamma", _special("digamma"))
_enter("factorial", _special("gamma", 1))
_enter("lfactorial", _special("gammaln", 1))
_enter("plogis", _special("expit"))
_enter("qlogis", _special("logit"))


@r_function("I", "identity", "unname")
def _identity(x: Any) -> Any:
    return x


@r_function("offset")
def _offset(object: Any) -> Value:
    return object if isinstance(object, Matrix) and object.width > 1 else numbers(object)


@r_function("log", "logb")
def _log(x: Any, base: float | None = None) -> Value:
    if base is None or base in (2, 10):
        return _mapped({None: np.log, 2: np.log2, 10: np.log10}[base], x)  # type: ignore[index]
    return _mapped(lambda values: np.log(values) / np.log(base), x)


@r_function("round")
def _round(x: Any, digits: int = 0) -> Value:
    return _mapped(lambda values: round_decimals(values, min(max(digits, -300), 300)), x)


@r_function("signif")
def _signif(x: Any, digits: int = 6) -> Value:
    return _mapped(lambda values: signif(values, min(max(digits, 1), 22)), x)


@r_function("atan2")
def _atan2(y: Numbers, x: Numbers) -> Value:
    return np.asarray(np.arctan2(*conformable(y, x)))


@r_function("choose")
def _choose(n: Numbers, k: Numbers) -> Value:
    from scipy.special import binom

    return np.asarray(binom(*conformable(n, np.rint(k))))


@r_function("pnorm")
def _pnorm(q: Any, mean: float = 0, sd: float = 1) -> Value:
    return _mapped(lambda values: _special("ndtr")((values - mean) / sd), q)


@r_function("qnorm")
def _qnorm(p: Any, mean: float = 0, sd: float = 1) -> Value:
    return _mapped(lambda values: mean + sd * _special("ndtri")(values), p)


@r_function("dnorm")
def _dnorm(x: Any, mean: float = 0, sd: float = 1) -> Value:
    return _mapped(lambda values: np.exp(-0.5 * ((values - mean) / sd) ** 2) / (sd * np.sqrt(2 * np.pi)), x)


@r_function("pmin")
def _pmin(*values: Any, na_rm: bool = False) -> Value:
    return _extremes(np.fmin if na_rm else np.minimum, values)


@r_function("pmax")
def _pmax(*values: Any, na_rm: bool = False) -> Value:
    return _extremes(np.fmax if na_rm else np.maximum, values)


def _extremes(extreme: np.ufunc, values: tuple[Any, ...]) -> Value:
    if not values:
        raise InputError("pmin() and pmax() need at least one argument")
    return shaped_like(reduce(extreme, conformable(*map(cells, values))), *values)


@r_function("rowSums")
def _row_sums(x: Any, na_rm: bool = False) -> Value:
    values = as_matrix(x).values.T
    return precise_sum(np.where(np.isnan(values), 0, values) if na_rm else values)


@r_function("rowMeans")
def _row_means(x: Any, na_rm: bool = False) -> Value:
    matrix = as_matrix(x)
    return numbers(_row_sums(matrix, na_rm)) / (~np.isnan(matrix.values)).sum(axis=1)


@r_function("xor")
def _xor(x: Numbers, y: Numbers) -> Value:
    common_length(len(x), len(y))
    return logical((x != 0) ^ (y != 0), np.isnan(x) | np.isnan(y))


@r_function("is.na", "is.nan", any_type=True)
def _is_na(x: Any) -> Value:
    if is_wide(x):
        return Matrix(np.array([missing_rows(column) for column in columns_of(x)], np.float64).T)
    return logical(missing_rows(vector(x)))


@r_function("is.finite")
def _is_finite(x: Numbers) -> Value:
    return logical(np.isfinite(x))


@r_function("is.infinite")
def _is_infinite(x: Numbers) -> Value:
    return logical(np.isinf(x))


@r_function("ifelse")
def _ifelse(site: Site, test: Numbers, yes: Any, no: Any) -> Value:
    yes, no = _without_levels(site, vector(yes), vector(no))
    if common_length(len(test), len(yes), len(no)) != len(test):
        raise InputError("the test of ifelse() is a single value, so R would give a single value too")
    rows = np.arange(len(test))
    places = np.where(test != 0, rows * (len(yes) > 1), len(yes) + rows * (len(no) > 1))
    places[np.isnan(test)] = len(yes) + len(no)
    return take(combine(yes, no, logical(np.array([False]), np.array([True]))), places)  # type: ignore[no-any-return]


def _without_levels(site: Site, *branches: np.ndarray | Coded) -> list[np.ndarray | Coded]:
    """As in R, a factor in a branch of ``ifelse`` gives its codes."""
    factors = [branch for branch in branches if isinstance(branch, Coded) and branch.is_factor]
    if not factors:
        return list(branches)
    levels = iter(site.learn(lambda: [branch.levels for branch in factors]))
    return [
        _codes(branch.with_levels(next(levels))) if isinstance(branch, Coded) and branch.is_factor else branch
        for branch in branches
    ]


def _codes(factor: Coded) -> np.ndarray:
    return factor.spread(np.arange(1.0, len(factor.levels) + 1), np.nan)


@r_function("replace")
def _replace(x: Any, list: Any, values: Any) -> Value:
    x, values = vector(x), vector(values)
    if isinstance(list, Coded) and list.kind == "logical":
        list = logical(list.codes == 1)
    places, targets = np.arange(len(x)), chosen(list, len(x))
    if len(values) not in (1, len(targets)):
        raise InputError(f"replace() has {len(values)} values for {len(targets)} places")
    places[targets] = len(x) + np.arange(len(values))
    if isinstance(x, Coded) and x.is_factor:
        return Coded(np.append(x.codes, coded(values).with_levels(x.levels).codes)[places], x.levels, x.kind)
    return take(combine(x, values), places)  # type: ignore[no-any-return]


@r_function("match")
def _match(x: Any, table: Any) -> Value:
    places = matches(x, table)
    return np.where(places < 0, np.nan, places + 1)


@r_function("is.element")
def _is_element(el: Any, table: Any) -> Value:
    return logical(matches(el, table) >= 0)


@r_function("as.numeric", "as.double", "unclass")
def as_numeric(site: Site, x: Any) -> np.ndarray:
    if isinstance(x, Matrix):
        return x.values.ravel("F")
    if isinstance(x, Coded) and x.is_factor:
        return _codes(learnt_levels(site, x, lambda: x.levels))
    if not (isinstance(x, Coded) and x.kind == "text"):
        return numbers(x)
    strays = set(not_numbers(x.levels))
    if present := [label for label in x.used_levels() if label in strays]:
        warn(f"NAs introduced by coercion: {listing(present)} cannot be read as numbers")
    return x.spread([np.nan if label in strays else float(label) for label in x.levels], np.nan)


@r_function("as.integer")
def _as_integer(site: Site, x: Any) -> Value:
    values = np.trunc(as_numeric(site, x))
    return values.astype(np.int64) if (np.abs(values) < 2**31).all() else values


@r_function("as.logical")
def _as_logical(x: Any) -> Value:
    if isinstance(x, Coded) and x.kind != "logical":
        truths = dict.fromkeys(("TRUE", "true", "True", "T"), 1) | dict.fromkeys(("FALSE", "false", "False", "F"), 0)
        x = x.spread([truths.get(label, np.nan) for label in x.levels], np.nan)
    values = numbers(x)
    return logical(values != 0, np.isnan(values))


@r_function("as.character", any_type=True)
def _as_character(x: Any) -> Value:
    labelled = coded(x)
    return Coded(labelled.codes, labelled.levels, "text")


@r_function("as.vector", "drop", "unlist")
def _as_vector(x: Any) -> Value:
    if isinstance(x, Matrix):
        return x.values.ravel("F")
    return _as_character(x) if isinstance(x, Coded) and x.is_factor else vector(x)

"""Mathematics element by element, and running totals and differences."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce

import numpy as np

from rstyle.base.arguments import Dots
from rstyle.base.cellwise import atomic, is_whole, mapped, result_length, stretched, unframed
from rstyle.base.registry import r_function
from rstyle.base.sums import precise_cumsum
from rstyle.errors import InputError
from rstyle.rtext import numbers as rounding
from rstyle.values import (
    NA_REAL,
    DataFrame,
    Factor,
    Matrix,
    Vector,
    as_numbers,
    binary,
    double,
    integer,
    take_rows,
    unary,
)
from rstyle.values.dates import Timed, in_common_unit
from rstyle.values.operators import LARGEST_INTEGER
from rstyle.values.strictness import IN_FORMULA

Operation = Callable[..., np.ndarray]


def _enter(name: str, operation: Operation) -> None:
    @r_function(name, reach="row")
    def each(x: Vector) -> Vector:
        return mapped(operation, x)


def _special(name: str, *arguments: np.ndarray) -> np.ndarray:
    import scipy.special

    return np.asarray(getattr(scipy.special, name)(*arguments))


def _gamma(x: np.ndarray) -> np.ndarray:
    return np.where(x == 0, np.nan, _special("gamma", x))


for _name in ("sqrt", "sign", "exp", "expm1", "log2", "log10", "log1p", "floor", "trunc"):
    _enter(_name, getattr(np, _name))
for _name in ("sin", "cos", "tan", "sinh", "cosh", "tanh"):
    _enter(_name, getattr(np, _name))
    _enter("a" + _name, getattr(np, "arc" + _name))
_enter("ceiling", np.ceil)
_enter("sinpi", lambda x: np.where(x % 1 == 0, 0, np.sin(np.pi * x)))
_enter("cospi", lambda x: np.where(x % 1 == 0.5, 0, np.cos(np.pi * x)))
_enter("gamma", _gamma)
_enter("lgamma", partial(_special, "gammaln"))
_enter("digamma", partial(_special, "digamma"))
_enter("trigamma", partial(_special, "polygamma", np.array(1)))
_enter("factorial", lambda x: _gamma(x + 1))
_enter("lfactorial", lambda x: _special("gammaln", x + 1))


@r_function("abs", reach="row")
def _abs(x: Vector) -> Vector:
    if isinstance(x, Factor) or IN_FORMULA.get():
        return mapped(np.abs, x)
    return _in_unit_of(x, unary("abs", x))


def _in_unit_of(x: Vector, result: Vector) -> Vector:
    return result if x.timed is None else result.like(double(x.timed.like(result.numbers())))


@r_function("log", "logb", reach="row")
def _log(x: Vector, base: Vector | None = None) -> Vector:
    def in_base(values: np.ndarray, bases: np.ndarray) -> np.ndarray:
        exact = {2: np.log2, 10: np.log10}.get(bases[0]) if len(bases) == 1 else None
        return np.asarray(exact(values) if exact else np.log(values) / np.log(bases))

    return mapped(np.log, x) if base is None else mapped(in_base, x, base)


def _rounded(rule: Callable[[np.ndarray, int], np.ndarray], x: Vector, digits: Vector | float) -> Vector:
    def each(values: np.ndarray, places: np.ndarray) -> np.ndarray:
        if len(places) == 1 and not np.isnan(places[0]):
            return rule(values, round(min(max(places.item(), -300), 300)))
        values, places = np.broadcast_arrays(values, np.rint(places.clip(-300, 300)))
        result = np.full(len(values), np.nan)
        for count in np.unique(places[~np.isnan(places)]):
            result[places == count] = rule(values[places == count], int(count))
        return result

    if isinstance(x, DataFrame) and not IN_FORMULA.get():
        columns = [_rounded(rule, column, digits) for column in x.column_values()]
        return DataFrame(columns, x.names, x.row_names).with_attributes(x.attributes)
    return _in_unit_of(x, mapped(each, x, digits))


@r_function("round", reach="row")
def _round(x: Vector, digits: Vector | None = None) -> Vector:
    return _rounded(rounding.round_decimals, x, 0 if digits is None else digits)


@r_function("signif", reach="row")
def _signif(x: Vector, digits: Vector | None = None) -> Vector:
    return _rounded(lambda values, count: rounding.signif(values, min(count, 22)), x, 6 if digits is None else digits)


@r_function("zapsmall", reach="ranks")
def _zapsmall(x: Vector, digits: int = 7) -> Vector:
    return mapped(lambda values: rounding.zapsmall(values, digits), x)


@r_function("atan2", reach="row")
def _atan2(y: Vector, x: Vector) -> Vector:
    return mapped(np.arctan2, y, x)


def _combinations(n: np.ndarray, k: np.ndarray) -> np.ndarray:
    k = np.rint(k)
    # For a negative n the coefficient is that of k - n - 1, with alternating sign.
    counts = np.where(n < 0, (-1) ** k, 1) * _special("binom", np.where(n < 0, k - n - 1, n), k)
    return np.where(k < 0, 0, np.where(n % 1 == 0, np.rint(counts), counts))


@r_function("choose", reach="row")
def _choose(n: Vector, k: Vector) -> Vector:
    return mapped(_combinations, n, k)


@r_function("lchoose", reach="row")
def _log_choose(n: Vector, k: Vector) -> Vector:
    return mapped(lambda n, k: -np.log(np.abs(n + 1)) - _special("betaln", n - np.rint(k) + 1, np.rint(k) + 1), n, k)


@r_function("beta", reach="row")
def _beta(a: Vector, b: Vector) -> Vector:
    return mapped(partial(_special, "beta"), a, b)


@r_function("offset", reach="row")
def _offset(object: Vector) -> Vector:
    if IN_FORMULA.get() and not (isinstance(object, Matrix) and object.ncol > 1):
        if isinstance(object, Matrix) and not object.ncol:
            raise InputError("there are no columns here to work on")
        return double(as_numbers(atomic(object)))
    return object


def _enter_parallel(name: str, extreme: np.ufunc, of_known: np.ufunc) -> None:
    @r_function(name, reach="row")
    def parallel(dots: Dots, *, na_rm: bool = False) -> Vector:
        if IN_FORMULA.get():
            dots.refuse_names(name)
        if not dots:
            raise InputError("pmin() and pmax() need at least one argument")
        values = [unframed(value) for value in dots.vectors()]
        length = result_length(values)
        parts = in_common_unit([as_numbers(value) if value.timed is None else value.timed for value in values])
        cells = reduce(of_known if na_rm else extreme, (stretched(np.asarray(part), length) for part in parts))
        if isinstance(parts[0], Timed):
            cells = parts[0].like(cells)
        result = integer(cells) if is_whole(*values) else double(cells)
        # R keeps only the first argument's shape, but a formula needs the columns of pmax(0, X) too.
        models = sorted(values, key=lambda value: value.dim is None) if IN_FORMULA.get() else values
        return models[0].like(result) if models[0].length == length else result


_enter_parallel("pmin", np.minimum, np.fmin)
_enter_parallel("pmax", np.maximum, np.fmax)


def _enter_running(name: str, operation: Operation) -> None:
    @r_function(name, reach="neighbours")
    def running(x: Vector) -> Vector:
        if isinstance(x, DataFrame) and not IN_FORMULA.get():
            return DataFrame(map(running, x.column_values()), x.names, x.row_names)
        numbers = as_numbers(atomic(x))
        cells = operation(numbers)
        if len(cells) and np.isnan(cells[-1]) and (gaps := np.isnan(numbers)).any():
            cells[gaps.argmax() :] = numbers[gaps.argmax()] if x.type == "double" else NA_REAL
        is_count = x.type in ("integer", "logical") and name != "cumprod"
        stays_whole = is_count and not (np.abs(cells) > LARGEST_INTEGER).any()
        return integer(cells, x.names) if stays_whole else double(cells, x.names)


_enter_running("cumsum", precise_cumsum)
_enter_running("cumprod", np.cumprod)
_enter_running("cummax", np.maximum.accumulate)
_enter_running("cummin", np.minimum.accumulate)


@r_function("diff", reach="neighbours")
def _diff(x: Vector, lag: int = 1, differences: int = 1) -> Vector:
    if min(lag, differences) < 1:
        raise InputError(f"lag must be at least 1, and differences too, not {min(lag, differences)}")
    as_numbers(atomic(x))
    if lag * differences >= len(x):
        return x.bare().pick(np.arange(0))
    if x.type == "double" and x.timed is None and x.dim is None and x.names is None:
        return double(reduce(lambda values, _: values[lag:] - values[:-lag], range(differences), x.data))
    for _ in range(differences):
        x = binary("-", take_rows(x, np.arange(lag, len(x))), take_rows(x, np.arange(len(x) - lag)))
    return x

"""Building and rearranging vectors and matrices."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rstyle.design.evaluation.coercion import as_matrix, cells, coded, common_length, numbers, vector
from rstyle.design.evaluation.operators import binary, matches, sequence
from rstyle.design.functions.registry import Numbers, Site, r_function
from rstyle.design.sums import precise_cumsum
from rstyle.errors import InputError
from rstyle.runtime.arguments import match_option
from rstyle.values.coded import Coded
from rstyle.values.columns import Matrix, Value, logical, missing_rows, take
from rstyle.values.dates import Dates
from rstyle.values.memory import require_memory
from rstyle.values.tables import Table, read_value


@r_function("c", named_rest=True)
def combine(*values: Any) -> np.ndarray | Coded:
    """One vector, of the most general type among the parts: logical, then numbers, then text."""
    given = [value for value in values if value is not None]
    parts = [value.values.ravel("F") if isinstance(value, Matrix) else vector(value) for value in given]
    kinds = {part.kind if isinstance(part, Coded) else "number" for part in parts}
    if kinds == {"logical"}:
        return Coded(np.concatenate([coded(part).codes for part in parts]), ("FALSE", "TRUE"), "logical")
    if kinds <= {"logical", "number"}:
        joined = np.concatenate([np.empty(0), *map(numbers, parts)])
        return parts[0].like(joined) if parts and isinstance(parts[0], Dates) else joined
    labelled = [coded(part) for part in parts]
    levels = tuple(dict.fromkeys(level for part in labelled for level in part.levels))
    codes = np.concatenate([part.with_levels(levels).codes for part in labelled])
    return Coded(codes, levels, "factor" if kinds <= {"factor", "ordered"} else "text")


@r_function("seq", "seq.int")
def _seq(
    from_: float | None = None, to: float | None = None, by: float | None = None, length_out: int | None = None
) -> Value:
    if length_out is None:
        if to is None and by is None:
            return sequence(1, 1 if from_ is None else from_)
        return sequence(1 if from_ is None else from_, 1 if to is None else to, by)
    steps = _seq_len(length_out) - 1.0
    if from_ is None or to is None:
        step = 1 if by is None else by
        return (1 if from_ is None else from_) + step * steps if to is None else to - step * steps[::-1]
    if by is not None:
        raise InputError("seq() takes at most three of from, to, by and length.out")
    return np.linspace(from_, to, length_out)


@r_function("seq_len")
def _seq_len(length_out: int) -> np.ndarray:
    if length_out < 0:
        raise InputError(f"a length cannot be {length_out}")
    require_memory(24 * length_out, f"a vector of {length_out:,} numbers")
    return np.arange(1, length_out + 1)


@r_function("seq_along", reach="neighbours")
def _seq_along(x: Any) -> Value:
    return _seq_len(len(vector(x)))


@r_function("rep")
def _rep(x: Any, times: Numbers | None = None, length_out: int | None = None, each: int = 1) -> Value:
    x = vector(x)
    places = (_seq_len(len(x) * each) - 1) // max(each, 1)
    if length_out is not None and len(places):
        places = places[(_seq_len(length_out) - 1) % len(places)]
    elif times is not None:
        if len(times) not in (1, len(places)) or not ((times >= 0) & (times < 2**53)).all():
            raise InputError("times must be one count, or one for each element")
        if len(times) == 1:
            places = places[(_seq_len(len(places) * int(times[0])) - 1) % max(len(places), 1)]
        else:
            require_memory(24 * times.sum(), "the repeated vector")
            places = places.repeat(times.astype(np.intp))
    return take(x, places)  # type: ignore[no-any-return]


@r_function("cbind", named_rest=True)
def _cbind(site: Site, *values: Any) -> Value:
    blocks = []
    names: list[str] = []
    for value, given, node in zip(values, site.node.names, site.node.children, strict=True):
        if value is not None:
            blocks.append(block := as_matrix(value))
            own = [given or (node.value if node.kind == "name" else "")]
            names += (block.names or [""] * block.width) if isinstance(value, Matrix | Table) else own
    if not blocks:
        raise InputError("cbind() needs at least one column")
    n = common_length(*map(len, blocks))
    joined = np.concatenate([np.broadcast_to(block.values.T, (block.width, n)) for block in blocks]).T
    return Matrix(joined, tuple(names) if any(names) else None)


@r_function("as.matrix", "data.matrix")
def _as_matrix(x: Any) -> Value:
    return as_matrix(x)


@r_function("matrix")
def _matrix(data: Any, nrow: int | None = None, ncol: int | None = None, byrow: bool = False) -> Value:
    values = cells(data).ravel("F")
    shape = (-1 if nrow is None else nrow, (1 if nrow is None else -1) if ncol is None else ncol)
    try:
        return Matrix(values.reshape(shape, order="C" if byrow else "F"))
    except ValueError:
        raise InputError(f"{len(values)} values do not fill a matrix of that nrow and ncol") from None


@r_function("outer")
def _outer(X: Numbers, Y: Numbers, FUN: str = "*") -> Value:
    if FUN not in ("+", "-", "*", "/", "^", "<", ">", "<=", ">=", "==", "!="):
        raise InputError(f"FUN must be an operator in quotes, such as '^', not {FUN!r}")
    require_memory(40 * len(X) * len(Y), f"a matrix of {len(X):,} by {len(Y):,}")
    return binary(FUN, *(Matrix(part) for part in np.broadcast_arrays(X[:, None], Y)))


@r_function("Surv")
def _surv(time: Numbers, time2: Numbers | None = None, event: Numbers | None = None) -> Value:
    columns = [column for column in (time, time2, event) if column is not None]
    if len(columns) == 1:
        columns.append(np.ones(len(time)))
    if len({len(column) for column in columns}) > 1:
        raise InputError("the arguments of Surv() differ in length")
    # A status of 1 and 2 is R's other coding of censored and dead.
    columns[-1] = columns[-1] - (np.nanmax(columns[-1], initial=0) == 2)
    if not np.isin(columns[-1][~np.isnan(columns[-1])], (0, 1)).all():
        raise InputError("the status in Surv() must be 0/1, 1/2 or logical")
    return Matrix(np.array(columns).T, ("time", "status") if len(columns) == 2 else ("start", "stop", "status"))


@r_function("stratifySurv")
def _stratify_surv(y: Any, strata: Any) -> Value:
    groups = coded(strata)
    if not (isinstance(y, Matrix) and y.names and "status" in y.names and len(groups) == len(y)):
        raise InputError("stratifySurv() needs a Surv(...) and a stratum for each of its rows")
    codes = groups.spread(np.arange(1.0, len(groups.levels) + 1), np.nan)
    return Matrix(np.column_stack([y.values, codes]), (*y.names, "strata"))


@r_function("complete.cases")
def _complete_cases(x: Any, *more: Any) -> Value:
    parts = [part for value in (x, *more) for part in columns_of(value)]
    if len({len(part) for part in parts}) != 1:
        raise InputError("the arguments of complete.cases() differ in length")
    return logical(~np.logical_or.reduce([missing_rows(part) for part in parts]))


def columns_of(value: Any) -> list[Value]:
    if (isinstance(value, Table) and not value.names) or (isinstance(value, Matrix) and not value.width):
        raise InputError("there are no columns here to work on")
    if not isinstance(value, Table):
        return list(value.values.T) if isinstance(value, Matrix) else [vector(value)]
    return [part for j, name in enumerate(value.names) for part in columns_of(read_value(value.fetch(j), name))]


@r_function("which", reach="neighbours")
def _which(x: Numbers) -> Value:
    return np.flatnonzero(np.abs(x) > 0) + 1


@r_function("duplicated", reach="neighbours")
def _duplicated(x: Any) -> Value:
    return logical(matches(x, x) < np.arange(len(vector(x))))


def _enter_running(name: str, operation: Callable[[np.ndarray], np.ndarray]) -> None:
    @r_function(name, reach="neighbours")
    def running(x: Numbers) -> Value:
        return operation(x)


_enter_running("cumsum", precise_cumsum)
_enter_running("cumprod", np.cumprod)
_enter_running("cummax", np.maximum.accumulate)
_enter_running("cummin", np.minimum.accumulate)


@r_function("diff", reach="neighbours")
def _diff(x: Numbers, lag: int = 1) -> Value:
    if lag < 1:
        raise InputError(f"lag must be at least 1, not {lag}")
    return np.asarray(x[lag:] - x[:-lag])


@r_function("rev", reach="neighbours")
def _rev(x: Any) -> Any:
    return take(vector(x), np.arange(len(vector(x)))[::-1])


@r_function("head", reach="neighbours")
def _head(x: Any, n: int = 6) -> Any:
    return take(vector(x), np.arange(len(vector(x)))[:n])


@r_function("tail", reach="neighbours")
def _tail(x: Any, n: int = 6) -> Any:
    return _rev(_head(_rev(x), n))


def _sort_keys(x: Any) -> np.ndarray:
    x = vector(x)
    if not isinstance(x, Coded):
        return numbers(x)
    ranked = x.with_levels(x.used_levels())
    return ranked.spread(np.arange(len(ranked.levels)), np.nan)


@r_function("order", reach="ranks")
def _order(x: Any, *, decreasing: bool = False) -> np.ndarray:
    return np.argsort(-_sort_keys(x) if decreasing else _sort_keys(x), kind="stable") + 1


@r_function("sort", reach="ranks")
def _sort(x: Any, decreasing: bool = False) -> Any:
    return take(vector(x), _order(x, decreasing=decreasing)[: np.count_nonzero(~missing_rows(vector(x)))] - 1)


@r_function("rank", reach="ranks")
def _rank(x: Any, *, ties_method: str = "average") -> Value:
    """Missing values stay missing, where R would rank them last."""
    method: Any = match_option(ties_method, ("average", "first", "min", "max"), "ties.method")
    return pd.Series(_sort_keys(x)).rank(method=method).to_numpy()

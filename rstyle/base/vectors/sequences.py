"""Regular sequences and repetitions."""

from __future__ import annotations

import math
import re

import numpy as np

from rstyle.base.objects.dimensions import length_of
from rstyle.base.registry import Numbers, r_function
from rstyle.errors import InputError
from rstyle.values import (
    RObject,
    Vector,
    as_float,
    as_str,
    as_vector,
    double,
    integer,
    null,
    recycle,
    require_memory,
    sequence,
)
from rstyle.values.dates import DAY, Dates, Timed
from rstyle.values.operators import LARGEST_INTEGER

_ABSENT = null()
"""The default of an argument for which NULL means something else."""
_ROUNDING = 1e-10
_CALENDAR_STEP = re.compile(r"(-?\d+ )?(day|week|month|quarter|year)s?")
_MONTHS = {"month": 1, "quarter": 3, "year": 12}


@r_function("seq_len", reach="row", scalar=False)
def seq_len(length_out: int) -> Vector:
    return Vector(_places(length_out) + 1, "integer")


def _places(count: int) -> np.ndarray:
    if count < 0:
        raise InputError(f"a length cannot be {count}")
    require_memory(24 * count, f"a vector of {count:,} numbers")
    return np.arange(count)


@r_function("seq_along", reach="neighbours", scalar=False)
def _seq_along(along_with: RObject) -> Vector:
    return seq_len(length_of(along_with))


@r_function("seq", "seq.int", reach="row", scalar=False)
def _seq(
    from_: Vector = _ABSENT,
    to: Vector = _ABSENT,
    by: Vector = _ABSENT,
    length_out: Vector | None = None,
    along_with: Vector = _ABSENT,
) -> Vector:
    """A regular sequence of numbers or dates. ``seq(a, b)`` is R's ``a:b``, and includes both ends."""
    if along_with is not _ABSENT:
        length_out = integer([along_with.length])
    count = None if length_out is None else math.ceil(_end(length_out, "length.out"))
    if to is _ABSENT and by is _ABSENT and count is None and from_ is not _ABSENT:
        is_end = from_.length == 1 and from_.is_number and from_.type != "logical"
        return sequence(1, _end(from_, "from")) if is_end else seq_len(from_.length)
    if count is not None and not any(part is _ABSENT for part in (from_, to, by)):
        raise InputError("seq() takes at most three of from, to, by and length.out")
    if isinstance(dates := from_.timed, Dates):
        return _date_sequence(dates, to, by, count)
    start, stop = _end(from_, "from"), _end(to, "to")
    if by is _ABSENT and count is None:
        return sequence(start, stop)
    step = _end(by, "by")
    if count is None:
        return _typed(_stepped(start, stop, step), from_.type == to.type == by.type == "integer")
    if not count or from_ is to is by is _ABSENT:
        return seq_len(count)
    if to is _ABSENT:
        numbers = start + step * _places(count)
    elif from_ is _ABSENT:
        numbers = stop - step * _places(count)[::-1]
    else:
        numbers = np.linspace(start, stop, len(_places(count)))
    # The result is integer where the arguments that it was computed from are.
    ends = [end for end in (from_, to) if end is not _ABSENT]
    spacing = [by] if by is not _ABSENT else [] if len(ends) == 2 and count <= 2 else [as_vector(length_out)]
    return _typed(numbers, bool(ends) and all(part.type == "integer" for part in ends + spacing))


def _end(given: Vector, name: str) -> float:
    if given is _ABSENT:
        return 1.0
    if given.length != 1:
        raise InputError(f"'{name}' must be of length 1, not {given.length}")
    number = float(given.data[0]) if given.is_number else as_float(given)
    if not math.isfinite(number):
        raise InputError(f"'{name}' must be a finite number")
    return number


def _typed(numbers: np.ndarray, may_be_integer: bool) -> Vector:
    if may_be_integer and (numbers % 1 == 0).all() and np.abs(numbers).max(initial=0) <= LARGEST_INTEGER:
        return Vector(numbers.astype(np.int64), "integer")
    return double(numbers)


def _stepped(start: float, stop: float, step: float) -> np.ndarray:
    """From `start` towards `stop`, allowing for rounding in the last step as R does."""
    if start == stop:
        return np.array([start])
    steps = (stop - start) / step if step else math.nan
    if not 0 <= steps < math.inf:
        raise InputError(f"no sequence goes from {start:g} to {stop:g} by {step:g}")
    require_memory(24 * steps, f"a sequence of {steps:.3g} numbers")
    numbers = start + step * np.arange(int(steps + _ROUNDING) + 1)
    return np.minimum(numbers, stop) if step > 0 else np.maximum(numbers, stop)


def _date_sequence(first: Dates, to: Vector, by: Vector, count: int | None) -> Vector:
    start = _end(double(first), "from")
    stop = None if to is _ABSENT else _end(to if to.timed is None else double(to.timed.in_unit(first.unit)), "to")
    if by is _ABSENT and stop is not None and count is not None:
        return double(first.like(np.linspace(start, stop, len(_places(count)))))
    if by is _ABSENT or (stop is None and count is None):
        raise InputError("a sequence of dates needs two of to, by and length.out")
    if by.type != "character":
        step = _end(double(by.timed.in_unit(first.unit)) if isinstance(by.timed, Timed) else by, "by")
    elif (found := _CALENDAR_STEP.fullmatch(as_str(by))) is None:
        raise InputError(f"by must be a number of days, weeks, months, quarters or years, not {as_str(by)!r}")
    elif found[2] in _MONTHS:
        return _monthly(first, int(found[1] or 1) * _MONTHS[found[2]], stop, count or 0)
    else:
        step = int(found[1] or 1) * (7 if found[2] == "week" else 1) * DAY / first.unit
    return double(first.like(start + step * _places(count or 0) if stop is None else _stepped(start, stop, step)))


def _monthly(first: Dates, months: int, stop: float | None, count: int) -> Vector:
    """The same day of later months. As in R, a day that a month lacks runs over into the next."""
    if first.unit != DAY:
        raise InputError("steps of months and years need dates, not times")
    if stop is not None:
        count = len(_stepped(float(first[0]), stop, 28 * months))
    day = np.datetime64(int(first[0]), "D")
    month = day.astype("datetime64[M]")
    days = ((month + months * _places(count)).astype("datetime64[D]") + (day - month)).astype(np.float64)
    return double(first.like(days if stop is None else days[(stop - days) * months >= 0]))


@r_function("rep", reach="row")
def _rep(x: Vector, times: Numbers | None = None, length_out: Numbers | None = None, each: int = 1) -> Vector:
    """x repeated: each element `each` times, and then the whole `times` times or up to `length_out`."""
    if x.type == "NULL":
        return x
    if each < 0:
        raise InputError(f"each cannot be {each}")
    places = _places(x.length * each) // max(each, 1)
    if length_out is not None and not np.isnan(length_out).all():
        return _of_class(recycle(x.pick(places), len(_places(_count(length_out[:1]).item()))), x)
    if times is not None:
        if len(times) not in (1, len(places)):
            raise InputError("times must be one count, or one for each element")
        counts = _count(times)
        require_memory(24 * times.sum() * (len(places) if len(times) == 1 else 1), "the repeated vector")
        places = np.tile(places, counts[0]) if len(times) == 1 else places.repeat(counts)
    return _of_class(x.pick(places), x)


def _count(numbers: np.ndarray) -> np.ndarray:
    if not ((numbers >= 0) & (numbers < 2**53)).all():
        raise InputError("times must be one count, or one for each element, and no count can be negative or missing")
    return numbers.astype(np.intp)


def _of_class(result: Vector, x: Vector) -> Vector:
    return result.with_attributes({"class": x.attributes["class"]}) if x.classes == ("AsIs",) else result


@r_function("rep.int", reach="row")
def _rep_int(x: Vector, times: Numbers) -> Vector:
    return _rep(x.with_names(None), times)


@r_function("rep_len", reach="row")
def _rep_len(x: Vector, length_out: Numbers) -> Vector:
    return _rep(x.with_names(None), length_out=length_out)

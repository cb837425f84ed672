"""Checks that public functions run on their arguments."""

import functools
import inspect
import keyword
import math
import numbers
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ParamSpec, TypeVar

import numpy as np

from rstyle.errors import ArgumentError, InputError, listing, suggestion

P = ParamSpec("P")
T = TypeVar("T")
# The plain types come first, since asking an abstract class takes several times as long.
_REAL = float | int | numbers.Real


class FromZero(int):
    """A position that counts from 0, as the ``argmin`` of a result gives it. Arithmetic drops the mark.

    Where R's positions from 1 are expected, it still means the place that it was found at.
    """

    __slots__ = ()


class Wrapper:
    """Holds a result, as the fits of ``r`` do. rstyle's own functions take it for that result."""

    __slots__ = ("result",)

    def __init__(self, result: Any) -> None:
        self.result = result


def unwrapped(value: Any) -> Any:
    return value.result if isinstance(value, Wrapper) else value


FOREIGN_READERS: dict[str, Callable[[Any], object]] = {}
"""For the module of another library's class, what turns one of its objects into the argument that rstyle takes."""


def read_foreign(value: Any) -> Any:
    read = FOREIGN_READERS.get(type(value).__module__)
    return unwrapped(value) if read is None else read(value)


def public(function: Callable[P, T]) -> Callable[P, T]:
    """Match arguments as R does, by name first, and make an unknown name an error that offers the nearest known one.

    So in ``glm("y ~ x", frame, family=binomial)`` the frame fills ``data``, the first place that is still free.
    """
    code = inspect.unwrap(function, stop=lambda wrapper: hasattr(wrapper, "__signature__")).__code__
    if code.co_flags & inspect.CO_VARKEYWORDS:
        return function
    known = frozenset(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])
    in_order = () if code.co_flags & inspect.CO_VARARGS else code.co_varnames[: code.co_argcount]
    in_order = in_order[inspect.ismethod(function) :]

    @functools.wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> T:
        for value in (*args, *kwargs.values()):
            if isinstance(value, Wrapper) or type(value).__module__ in FOREIGN_READERS:
                return checked(*map(read_foreign, args), **{name: read_foreign(each) for name, each in kwargs.items()})  # type: ignore[arg-type]
        if not known.issuperset(kwargs):
            refuse_unknown(function.__name__.lstrip("_"), kwargs, known - {"self"})
        if kwargs and not kwargs.keys().isdisjoint(in_order[: len(args)]):
            free = [name for name in in_order if name not in kwargs]
            if len(args) <= len(free):
                return function(**dict(zip(free, args, strict=False)), **kwargs)  # type: ignore[call-arg, arg-type]
        return function(*args, **kwargs)

    return checked


def refuse_unknown(owner: str, given: Iterable[str], known: Iterable[str]) -> None:
    """Raise for the first of the given argument names that ``owner`` does not take."""
    choices = sorted(known)
    for name in given:
        if name not in choices:
            completions = [choice for choice in choices if choice.startswith(python_name(name))]
            hint = suggestion(completions[0] if completions else name, choices)
            raise ArgumentError(f"{owner}() has no argument {name!r}{hint}")


def python_name(r_name: str) -> str:
    """How an R name is spelt here: ``lambda.min`` is ``lambda_min``, and ``lambda`` is ``lambda_``."""
    name = r_name.replace(".", "_")
    return f"{name}_" if keyword.iskeyword(name) else name


def match_option(value: object, options: Sequence[str], name: str) -> str:
    """The option that ``value`` spells or abbreviates; ``_`` may stand for an option's dot."""
    if not isinstance(value, str):
        raise ArgumentError(f"{name} must be one of {listing(options, len(options))}, not {value!r}")
    if value in options:
        return value
    spelt = value.replace("_", ".")
    matches = [option for option in options if option.replace("_", ".").startswith(spelt)]
    if len(matches) == 1 and value:
        return matches[0]
    hint = suggestion(value, options)
    raise InputError(f"{name} must be one of {listing(options, len(options))}, not {value!r}{hint}")


def flag(value: object, name: str) -> bool:
    """A yes-or-no argument; 0 and 1 count, as in R."""
    if isinstance(value, bool):
        return value
    if hasattr(value, "__array__") and np.size(value) == 1:  # type: ignore[call-overload]
        value = np.asarray(value).item()
    if isinstance(value, numbers.Real) and value in (0, 1):
        return bool(value)
    raise ArgumentError(f"{name} must be True or False, not {value!r}")


def real_number(value: Any, name: str, low: float = -math.inf, high: float = math.inf) -> float:
    """A single number within the closed range."""
    if not isinstance(value, _REAL) and np.size(value) == 1 and (np.ndim(value) or hasattr(value, "__float__")):
        value = np.ravel(value)[0]
    if not isinstance(value, _REAL):
        raise ArgumentError(f"{name} must be a single number, not {value!r}")
    if not low <= float(value) <= high:
        bounds = [f"at {side} {bound:g}" for side, bound in (("least", low), ("most", high)) if math.isfinite(bound)]
        raise InputError(f"{name} must be {' and '.join(bounds) or 'a number'}, not {value}")
    return float(value)


def whole_number(value: Any, name: str, low: float = -math.inf, high: float = math.inf) -> int:
    """A single whole number within the closed range; 10.0 counts, as in R."""
    number = real_number(value, name, low, high)
    if not number.is_integer():
        raise InputError(f"{name} must be a whole number, not {value}")
    return int(number)


def fold_numbers(foldid: np.ndarray, most: int) -> np.ndarray:
    """``foldid`` as whole numbers from 1 to at most ``most``."""
    if foldid.ndim != 1 or foldid.dtype.kind not in "iuf" or not (foldid == np.trunc(foldid)).all():
        raise InputError("foldid must be a vector of the whole numbers 1, 2, ..., nfolds, with none missing")
    if foldid.min() < 1:
        raise InputError(f"foldid holds {foldid.min():g}, but folds count from 1, as in R")
    if foldid.max() > most:
        raise InputError(f"foldid holds {foldid.max():g}, but there can be at most {most} folds")
    return foldid.astype(np.intp)


def positions(value: Any, size: int, name: str, labels: Iterable[object] | None = None) -> np.ndarray:
    """Zero-based positions from R's ways to index: numbers from 1, negative numbers, a mask or names.

    A missing value in a mask selects nothing.
    """
    values = np.array(value + 1 if isinstance(value, FromZero) else value, copy=None, ndmin=1)
    if values.ndim != 1:
        raise InputError(f"{name} must be a vector, not an array of shape {values.shape}")
    if values.size == 0:
        return np.zeros(0, np.intp)
    if values.dtype.kind in "OUT":
        items = values.tolist()
        if all(isinstance(item, str) for item in items):
            return _named_positions(items, name, labels)
        is_mask = any(isinstance(item, bool) for item in items)
        values = np.array([item is True for item in items] if is_mask else items)
    if values.dtype.kind == "b":
        if len(values) != size:
            raise InputError(f"{name} has {len(values)} logical values, but {size} are needed")
        return np.flatnonzero(values)
    return _numbered_positions(values, size, name)


def _named_positions(wanted: list[str], name: str, labels: Iterable[object] | None) -> np.ndarray:
    if labels is None:
        raise InputError(f"{name} takes positions or a logical mask, not names such as {wanted[0]!r}")
    places: dict[str, int] = {}
    for place, label in enumerate(labels):
        places.setdefault(str(label), place)
    for word in wanted:
        if word not in places:
            raise InputError(f"{name} names {word!r}, which is not among {listing(places)}{suggestion(word, places)}")
    return np.array([places[word] for word in wanted], np.intp)


def _numbered_positions(values: np.ndarray, size: int, name: str) -> np.ndarray:
    kind = values.dtype.kind
    if kind not in "iuf" or (kind == "f" and not (values == np.trunc(values)).all()):
        raise InputError(f"{name} must hold whole-number positions, names or a logical mask, with none missing")
    lowest, highest = values.item(values.argmin()), values.item(values.argmax())
    if lowest <= 0 <= highest and not values.all():
        raise InputError(f"{name} holds a 0, but positions count from 1, as in R (for a mask, use True and False)")
    if lowest < 0 < highest:
        raise InputError(f"{name} mixes positive and negative positions")
    farthest = highest if highest > 0 else lowest
    if abs(farthest) > size:
        raise InputError(f"{name} holds position {farthest:.0f}, but the last is {size}")
    if lowest > 0:
        return values.astype(np.intp, copy=False) - 1
    is_dropped = np.zeros(size, bool)
    is_dropped[-1 - values.astype(np.intp, copy=False)] = True
    return (~is_dropped).nonzero()[0]

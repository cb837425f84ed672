"""Fits as R's lists, and the one boundary at which R values become a fit's arguments and its results R values."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from rstyle.errors import ArgumentError, NotPorted
from rstyle.rtext.terminal import printable
from rstyle.runtime.arguments import Wrapper, python_name
from rstyle.values import (
    DataFrame,
    Double,
    Integer,
    Language,
    List,
    Logical,
    Mask,
    RObject,
    Subscript,
    Text,
    Vector,
    as_value,
    as_vector,
    extract,
    extract2,
    integer,
    simplify,
)
from rstyle.values.brackets import subscripts_of
from rstyle.values.labels import positional_labels
from rstyle.values.reporting import FROM_R_CLASS

_REPORTS = ("to_markdown", "to_html", "to_latex", "to_statsmodels")
_PLAIN_TYPES: dict[type, Callable[..., object]] = {Double: float, Integer: int, Logical: bool, Text: str}


class Fit(Wrapper):
    """A fit, a summary or a family as ``r`` gives it: a list whose components are R values, made when they are read."""

    __slots__ = ()

    @property
    def classes(self) -> tuple[str, ...]:
        """R's ``class``."""
        return tuple(self.result.r_classes)

    def keys(self) -> list[str]:
        """R's ``names``."""
        own, internals = self.result.keys(), getattr(type(self.result), "r_internals", {})
        return list(dict.fromkeys(name for key in own for name in (*internals.get(key, ()), key)))

    def _component(self, name: str) -> RObject:
        """One of R's internal components is read from a property of that name, where the fit has one."""
        own = self.result.keys()
        if name in own or name not in self:
            return r_result(self.result[name])
        if not hasattr(type(self.result), python_name(name)):
            raise NotPorted(f"rstyle does not keep the component {name!r} of R's {self.classes[0]} objects")
        return r_result(getattr(self.result, python_name(name)))

    def __contains__(self, name: object) -> bool:
        return name in self.keys()

    def __getitem__(self, name: str) -> RObject:
        return simplify(self._component(name))

    def __getattr__(self, name: str) -> object:
        if name.startswith("_") or name == "result":
            raise AttributeError(name)
        found = getattr(self.result, name)
        if name in _REPORTS:
            return found
        if callable(found):
            return lambda *args, **kwargs: simplify(call_with_r_values(found, args, kwargs))
        return simplify(r_result(found))

    def __dir__(self) -> Iterable[str]:
        return {*super().__dir__(), *(name for name in dir(self.result) if not name.startswith("_"))}

    @property
    def r(self) -> _Brackets:
        """R's ``[``, which gives a list of components."""
        return _Brackets(self, extract)

    @property
    def rr(self) -> _Brackets:
        """R's ``[[``, which gives one component, by its name or its position from 1."""
        return _Brackets(self, extract2)

    def dollar(self, name: str) -> RObject:
        """R's ``$``: the name may be abbreviated, and one that is not there gives NULL."""
        known = self.keys()
        matches = [name] if name in known else [key for key in known if key.startswith(name)]
        return self._component(matches[0]) if len(matches) == 1 else None

    def as_list(self, subscripts: Sequence[Subscript] = ()) -> List:
        """The components as a list. With subscripts, those that they do not reach are left NULL, to spare the work."""
        names = self.keys()
        places = integer(np.arange(len(names)), names)
        wanted = set((extract(places, subscripts) if subscripts else places).data.tolist())
        return List([self._component(name) if i in wanted else None for i, name in enumerate(names)], names)

    def print_text(self, digits: int | None = None) -> str:
        """What R's ``print`` writes, without the last newline."""
        if digits is None and hasattr(self.result, "r_text"):  # Its own printout says more than R's does.
            return printable(self.result.r_text())
        return repr(self.result) if digits is None else str(self.result.print_text(int(digits)))

    def __repr__(self) -> str:
        return self.print_text()

    def _repr_html_(self) -> str | None:
        return self.result.notebook_html() if hasattr(self.result, "notebook_html") else None

    def __reduce__(self) -> tuple[type[Fit], tuple[object]]:
        return Fit, (self.result,)

    # A fit is no sequence; without this Python would iterate by asking for components 0, 1, ...
    __iter__ = None


class _Brackets:
    def __init__(self, fit: Fit, pick: Callable[[Vector, Sequence[Subscript]], RObject]) -> None:
        self.fit, self.pick = fit, pick

    def __getitem__(self, key: object) -> RObject:
        subscripts = subscripts_of(key)[0]
        return simplify(self.pick(self.fit.as_list(subscripts), subscripts))

    __iter__ = None


def as_fit(x: object) -> Fit | None:
    """A fit, whether it was made through ``r`` or not, as a `Fit`; None for anything else."""
    if isinstance(x, Fit):
        return x
    return Fit(x) if hasattr(type(x), "r_classes") else None


def indexable(x: RObject, subscripts: Sequence[Subscript] = ()) -> Vector:
    """What R's brackets work on: a fit or its call as a list, and any other value as it is."""
    if isinstance(x, Vector):
        return x
    if fit := as_fit(x):
        return fit.as_list(subscripts)
    return x.as_list() if hasattr(x, "as_list") else as_vector(x)  # type: ignore[no-any-return]


def r_result(raw: object) -> RObject:
    """What one of rstyle's own functions gave, as an R value under R's names."""
    if hasattr(type(raw), "to_r_value"):
        return raw.to_r_value()  # type: ignore[attr-defined]
    if fit := as_fit(raw):
        return fit
    if type(raw) is int:
        return integer([raw])
    if isinstance(raw, Mapping) and not hasattr(raw, "tocsc"):
        return List(map(r_result, raw.values()), map(str, raw))
    if isinstance(raw, list | tuple) and not all(isinstance(item, str | int | float) for item in raw):
        return List(map(r_result, raw))
    is_axes = isinstance(raw, np.ndarray) and raw.dtype == object and raw.size and hasattr(raw.flat[0], "figure")
    return raw if is_axes else as_value(raw)


def python_argument(given: object) -> object:
    """An argument as rstyle's own functions take it. Vectors, matrices, data frames and formulas stay as they are."""
    if type(given) in _PLAIN_TYPES:
        return _PLAIN_TYPES[type(given)](given)
    if isinstance(given, Wrapper):
        return given.result
    if isinstance(given, Mask):
        return given if given.size > 1 else bool(given)
    if isinstance(given, Vector):
        return _from_vector(given)
    if isinstance(given, pd.DataFrame) and given.index.equals(pd.RangeIndex(len(given))):
        # R counts from 1 the rows that pandas counts from 0.
        return given.set_axis(positional_labels(len(given)))
    if type(given) is dict:
        return {name: python_argument(item) for name, item in given.items()}
    if callable(given) and not isinstance(given, type | Language):
        return _python_function(given)
    return given


def _from_vector(x: Vector) -> object:
    for name in x.classes:
        if name in FROM_R_CLASS:
            return FROM_R_CLASS[name](x)
    if x.type == "list" and not isinstance(x, DataFrame):
        items = [python_argument(simplify(item)) for item in x.data]
        return items if x.names is None else dict(zip(x.names.tolist(), items, strict=True))
    plain = simplify(x)
    return x if isinstance(plain, Vector) else python_argument(plain)


def _python_function(function: Callable[..., object]) -> object:
    """A family as rstyle's own, and an ``na.action`` or a coding by its name.

    Any other function, such as a ``cost``, is given R values and may give them.
    """
    entry = getattr(function, "r_function", None)
    if entry is not None and entry.name.startswith(("na.", "contr.")):
        return entry.name
    if hasattr(entry, "original"):
        return entry.original  # type: ignore[union-attr]
    if entry is None and str(getattr(function, "__module__", "")).startswith("rstyle."):
        return function

    def call(*args: object, **kwargs: object) -> object:
        named = {name: simplify(r_result(value)) for name, value in kwargs.items()}
        return python_argument(function(*(simplify(r_result(value)) for value in args), **named))

    return call


def call_with_r_values(
    function: Callable[..., object], args: Iterable[object], kwargs: Mapping[str, object]
) -> RObject:
    """Call one of rstyle's own functions or methods across the boundary."""
    named = {python_name(name): python_argument(value) for name, value in kwargs.items()}
    if len(named) < len(kwargs):
        raise ArgumentError(f"{function.__name__}() is given an argument twice")
    return r_result(function(*map(python_argument, args), **named))

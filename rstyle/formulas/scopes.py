"""Where a formula's names are looked up: in training, and again for new data."""

from __future__ import annotations

import math
import string
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rstyle.design.evaluation.coercion import coded, days, describe, vector
from rstyle.errors import InputError, listing, suggestion
from rstyle.formulas.caller_names import ABSENT, caller_function, caller_variable, caller_variable_names
from rstyle.values.coded import Coded
from rstyle.values.columns import Matrix, Value, copied, logical, missing_rows, text
from rstyle.values.dates import Dates, Durations
from rstyle.values.labels import labels_of
from rstyle.values.tables import Table, WatchedTable, read_value
from rstyle.values.variables import Variables

_MONTHS = "January February March April May June July August September October November December"
_CONSTANTS: dict[str, Callable[[], Any]] = {
    "pi": lambda: np.array([math.pi]),
    "T": lambda: logical(np.array([True])),
    "F": lambda: logical(np.array([False])),
    "letters": lambda: text(string.ascii_lowercase),
    "LETTERS": lambda: text(string.ascii_uppercase),
    "month.name": lambda: text(_MONTHS.split()),
    "month.abb": lambda: text([month[:3] for month in _MONTHS.split()]),
}
_PYTHON_CONSTANTS = {"True": "TRUE", "False": "FALSE", "None": "NULL", "np.pi": "pi", "np.nan": "NA", "np.inf": "Inf"}
_NO_ROWS = np.empty(0, np.intp)


@dataclass(frozen=True, eq=False)
class Captured:
    """A copy of one of the caller's variables."""

    value: Any
    labels: pd.Index | None
    is_cut: bool = False
    """Whether a pickle left out some or all of its rows."""

    def on_held_rows(self) -> Captured:
        """The variable for use beside data that was cut to the same rows."""
        if self.value is None or not self.is_cut:
            return self
        if isinstance(self.value, Table):
            return Captured(Table(self.value.names, self.value.fetch, None), None)
        return Captured(self.value, None)

    @property
    def length(self) -> int | None:
        if isinstance(self.value, Table):
            return None if self.value.labels is None else len(self.value.labels)
        return None if self.value is None else len(self.value)


class Scope(ABC):
    training: bool
    table: Table | None
    reads = 0
    """How many times rows have been read, from which the evaluator knows what depends on them."""

    @abstractmethod
    def lookup(self, name: str, any_type: bool = False) -> Any:
        """The variable's value. With `any_type`, new data need not have the type that training had."""

    @abstractmethod
    def numeric_columns(self, names: Sequence[str | None]) -> Variables:
        """What `lookup` would give for those of the names that are plain numeric columns, by position."""

    @abstractmethod
    def function(self, name: str) -> Callable[..., Any] | None:
        """The caller's own function of that name."""

    @abstractmethod
    def defines(self, name: str) -> bool: ...


class TrainingScope(Scope):
    """The data, then what an earlier fit captured, then the caller's variables, then R's constants."""

    training = True

    def __init__(self, table: Table | None, earlier: Mapping[str, Any] | None) -> None:
        self.table = table
        self.earlier = earlier or {}
        self.captured: dict[str, Any] = {}
        """`Captured` variables, and functions under ``name()``."""
        self.inputs: dict[str, Any] = {}
        """Each name that `lookup` read, with its type as an empty value; None for numbers."""

    def lookup(self, name: str, any_type: bool = False) -> Any:
        if self.table is not None and name in self.table.places:
            value = self.table.value(name)
        elif (captured := self._capture(name)) is not None:
            value = captured.value
        elif name in _CONSTANTS:
            return _CONSTANTS[name]()
        else:
            raise self._not_found(name)
        self.reads += 1
        self.inputs[name] = None if type(value) in (np.ndarray, Durations) else _type_of(value)
        return value

    def numeric_columns(self, names: Sequence[str | None]) -> Variables:
        return Variables({}, {}) if self.table is None else self.table.numeric_columns(names)

    def defines(self, name: str) -> bool:
        return (self.table is not None and name in self.table.places) or self._capture(name) is not None

    def function(self, name: str) -> Callable[..., Any] | None:
        key = f"{name}()"
        found = self.earlier.get(key) or caller_function(name)
        if found is not None:
            self.captured[key] = found
        return found

    def _capture(self, name: str) -> Captured | None:
        if name not in self.captured:
            raw = self.earlier[name] if name in self.earlier else caller_variable(name)
            if raw is ABSENT:
                return None
            kept = raw if isinstance(raw, Captured) else _copy_of(raw, name)
            if kept.is_cut:
                raise InputError(f"a pickled fit keeps only what it used of {name!r}; fit the model anew")
            self.captured[name] = (
                replace(kept, value=WatchedTable(kept.value)) if isinstance(kept.value, Table) else kept
            )
        found = self.captured[name]
        return found if isinstance(found, Captured) else None

    def _not_found(self, name: str) -> InputError:
        columns = () if self.table is None else self.table.names
        where = "among the caller's variables" if self.table is None else "in data, nor a variable of that name"
        if name in _PYTHON_CONSTANTS:
            hint = f"; a formula is R, not Python, so write {_PYTHON_CONSTANTS[name]}"
        elif name == ".":
            hint = "; '.' can stand only among the terms"
        else:
            hint = suggestion(name, columns) or suggestion(name, caller_variable_names())
            hint = hint or (f"; the columns are {listing(columns)}" if columns else "; is data= missing?")
        return InputError(f"no {'variable' if self.table is None else 'column'} {name!r} {where}{hint}")


def _copy_of(raw: Any, name: str) -> Captured:
    if raw is None:
        return Captured(None, None)
    if not (np.isscalar(raw) or hasattr(raw, "__len__") or hasattr(raw, "isoformat") or hasattr(raw, "shape")):
        raise InputError(f"the variable {name!r} is a {type(raw).__name__}, not a vector, a matrix or a data frame")
    value = read_value(raw, name)
    return Captured(value.snapshot() if isinstance(value, Table) else copied(value), labels_of(raw))


def _type_of(value: Any) -> Any:
    if isinstance(value, Coded):
        return Coded(_NO_ROWS, value.levels if value.is_factor else (), value.kind)
    return value[:0].copy() if isinstance(value, Dates) else describe(value)


class ReplayScope(Scope):
    """New data, then the constants captured in training. What held a value for each training row must be new."""

    training = False
    table: Table

    def __init__(self, table: Table, owner: str, inputs: Mapping[str, Any], constants: Mapping[str, Any]) -> None:
        self.table, self.owner, self.inputs, self.constants = table, owner, inputs, constants

    def lookup(self, name: str, any_type: bool = False) -> Any:
        if name not in self.inputs and name in _CONSTANTS:
            return _CONSTANTS[name]()
        if name not in self.table.places and name in self.constants:
            return self.constants[name].value
        value = read_value(self.table.require(name, self.owner), name)
        self.reads += 1
        trained = self.inputs.get(name)
        if isinstance(trained, Dates) and isinstance(value, Dates):
            return value.in_unit(trained.unit)
        if any_type or (trained is None and type(value) is np.ndarray) or name in self.constants:
            return value
        return self._conformed(value, trained, name)

    def numeric_columns(self, names: Sequence[str | None]) -> Variables:
        if others := {name for name, trained in self.inputs.items() if trained is not None}:
            names = [None if name in others else name for name in names]
        return self.table.numeric_columns(names)

    def defines(self, name: str) -> bool:
        return name in self.inputs

    def function(self, name: str) -> Callable[..., Any] | None:
        return self.constants.get(f"{name}()")

    def _conformed(self, value: Any, trained: Any, name: str) -> Any:
        """The new column in the type that it had in training, where nothing is lost by converting it."""
        if isinstance(trained, Dates):
            if isinstance(value, Coded) and value.kind != "logical":
                return days(value, "ISO8601", trained.zone).in_unit(trained.unit)
            if isinstance(value, Value) and missing_rows(value).all():
                return trained.like(np.full(len(value), np.nan))
        elif isinstance(trained, str):
            if isinstance(value, Matrix | Table) or (trained == "a matrix" and isinstance(value, np.ndarray)):
                return value
        elif isinstance(value, np.ndarray | Coded) or (isinstance(value, Matrix) and value.width == 1):
            value = vector(value)
            if missing_rows(value).all():
                return _all_missing(trained, len(value))
            if trained is not None and trained.is_factor:
                return _over_levels(coded(value), trained)
            if describe(value) == describe(np.empty(0) if trained is None else trained):
                return value
            if trained is not None and trained.kind == "text":
                return Coded(coded(value).codes, coded(value).levels, "text")
        was = trained if isinstance(trained, str) else "numeric" if trained is None else describe(trained)
        raise InputError(
            f"variable {name!r} was {was} when the model was fitted, but is {describe(value)} in {self.owner}"
        )


def _all_missing(trained: Coded | None, length: int) -> Any:
    if trained is None:
        return np.full(length, np.nan)
    if trained.kind == "logical":
        return logical(np.zeros(length, bool), np.ones(length, bool))
    return Coded(np.full(length, -1), trained.levels, trained.kind)


def _over_levels(value: Coded, trained: Coded) -> Coded:
    """Unseen labels are kept as further levels: they are an error only where a term needs a column for them."""
    unseen = value.outside(trained.levels)
    if unseen and trained.kind == "ordered":
        raise InputError(
            f"the ordered factor has new level {listing(unseen)}; it was fitted on {listing(trained.levels)}"
        )
    levels = (*trained.levels, *unseen)
    return Coded(value.with_levels(levels).codes, levels, trained.kind)

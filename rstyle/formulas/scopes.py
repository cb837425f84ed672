"""Where a formula's names are looked up: in training, and again for new data."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rstyle.base.registry import Function
from rstyle.errors import InputError, listing, suggestion
from rstyle.formulas.caller_names import (
    ABSENT,
    Home,
    Remembered,
    caller_function,
    caller_variable_names,
    variable_and_home,
)
from rstyle.formulas.column_types import ColumnType, conformed, type_of
from rstyle.formulas.operations import constant
from rstyle.formulas.own_functions import OwnFunction
from rstyle.formulas.table_parts import read_variable
from rstyle.values import Language, Mask, RObject, Vector, as_value
from rstyle.values.columns import copied
from rstyle.values.labels import labels_of, labels_of_value
from rstyle.values.protocols import Indexable
from rstyle.values.tables import Table, WatchedTable
from rstyle.values.variables import Variables

_PYTHON_CONSTANTS = {"True": "TRUE", "False": "FALSE", "None": "NULL", "np.pi": "pi", "np.nan": "NA", "np.inf": "Inf"}


@dataclass(frozen=True, eq=False)
class Captured:
    """A copy of one of the caller's variables: an R value, a `Table` or a fit."""

    value: RObject
    labels: pd.Index | None
    is_cut: bool = False
    """Whether a pickle left out some or all of its rows."""
    home: Home | None = None
    """The call whose variable it was, if it was no global."""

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
        return len(self.value) if isinstance(self.value, Vector) else None

    @property
    def is_fit(self) -> bool:
        return not isinstance(self.value, Vector | Table | None)


class Scope(ABC):
    training: bool
    table: Table | None
    reads = 0
    """How many times rows have been read, from which the evaluator knows what depends on them."""

    @abstractmethod
    def lookup(self, name: str, any_type: bool = False) -> RObject:
        """The variable's value. With `any_type`, new data need not have the type that training had."""

    @abstractmethod
    def numeric_columns(self, names: Sequence[str | None]) -> Variables:
        """Those of the names that are plain numeric columns, by position."""

    @abstractmethod
    def function(self, name: str) -> OwnFunction | None:
        """The caller's own function of that name."""

    @abstractmethod
    def defines(self, name: str) -> bool: ...


class TrainingScope(Scope):
    """The data, what an earlier fit captured, what the formula carries, the caller's variables, then R's constants."""

    training = True

    def __init__(
        self, table: Table | None, earlier: Mapping[str, object] | None, carried: Mapping[str, object] | None = None
    ) -> None:
        self.table = table
        self.earlier = earlier or {}
        self.carried = carried or {}
        self.captured: dict[str, Captured | OwnFunction] = {}
        """The variables that were used, and the functions under ``name()``."""
        self.inputs: dict[str, ColumnType] = {}
        """The type of each name that `lookup` read."""

    def lookup(self, name: str, any_type: bool = False) -> RObject:
        value: RObject
        if self.table is not None and name in self.table.places:
            value = read_variable(self.table.require(name), name)
        elif (captured := self.capture(name)) is not None:
            value = captured.value
        elif (value := constant(name)) is not None:
            return value
        else:
            raise self._not_found(name)
        self.reads += 1
        self.inputs[name] = type_of(value)
        return value

    def numeric_columns(self, names: Sequence[str | None]) -> Variables:
        return Variables({}, {}) if self.table is None else self.table.numeric_columns(names)

    def defines(self, name: str) -> bool:
        return (self.table is not None and name in self.table.places) or self.capture(name) is not None

    def function(self, name: str) -> OwnFunction | None:
        key = f"{name}()"
        found = self.earlier.get(key)
        if isinstance(self.carried.get(name), Function):
            found = OwnFunction(self.carried[name], takes_r_values=True)  # type: ignore[arg-type]
        elif found is None and callable(carried := self.carried.get(name)):
            found = OwnFunction(carried, takes_r_values=True)
        elif found is None and (own := caller_function(name)) is not None:
            found = OwnFunction(own, takes_r_values=False)
        if not isinstance(found, OwnFunction):
            return None
        self.captured[key] = found
        return found

    def capture(self, name: str) -> Captured | None:
        """The variable of that name from outside the data, which is kept from now on."""
        if name not in self.captured:
            raw, home = self._outside(name)
            if raw is ABSENT:
                return None
            kept = raw if isinstance(raw, Captured) else _copy_of(raw, name)
            if home is not None:
                kept = Captured(kept.value, kept.labels, kept.is_cut, home)
            if kept.is_cut:
                raise InputError(f"a pickled fit keeps only what it used of {name!r}; fit the model anew")
            is_table = isinstance(kept.value, Table)
            self.captured[name] = replace(kept, value=WatchedTable(kept.value)) if is_table else kept  # type: ignore[arg-type]
        found = self.captured[name]
        return found if isinstance(found, Captured) else None

    def _outside(self, name: str) -> tuple[object, Home | None]:
        if name in self.earlier:
            return self.earlier[name], None
        if name in self.carried and not callable(self.carried[name]):
            return self.carried[name], None
        return variable_and_home(name)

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


class _RememberedTable(Remembered):
    def __reduce__(self) -> tuple[type[Remembered], tuple[Captured, Home]]:
        """A pickle of a fit's formula must not hold the columns that the fit left alone."""
        return Remembered, (Captured(None, None, is_cut=True), self.home)


def remembered_locals(variables: Mapping[str, object]) -> dict[str, object]:
    """Of a fit's variables, those of the function that made it, for its formula to carry."""
    return {
        name: _RememberedTable(kept, kept.home) if isinstance(kept.value, Table) else Remembered(kept.value, kept.home)
        for name, kept in variables.items()
        if isinstance(kept, Captured) and kept.home is not None
    }


def _copy_of(raw: object, name: str) -> Captured:
    if isinstance(raw, Indexable | Mask):
        raw = as_value(raw)
    is_fit = hasattr(type(raw), "keys") and type(raw).__module__.startswith("rstyle.") and not hasattr(raw, "__len__")
    if raw is None or is_fit:
        return Captured(raw, None)
    is_data = np.isscalar(raw) or any(hasattr(raw, sign) for sign in ("__len__", "isoformat", "shape"))
    if not is_data or isinstance(raw, Language):
        raise InputError(f"the variable {name!r} is a {type(raw).__name__}, not a vector, a matrix or a data frame")
    value = read_variable(raw, name)
    if isinstance(value, Table):
        return Captured(value.snapshot(), value.labels)
    if isinstance(raw, Vector):
        return Captured(value.copy(), labels_of_value(raw))
    return Captured(copied(value), labels_of(raw))


class ReplayScope(Scope):
    """New data, then the constants captured in training. What held a value for each training row must be new."""

    training = False
    table: Table

    def __init__(
        self, table: Table, owner: str, inputs: Mapping[str, ColumnType], constants: Mapping[str, object]
    ) -> None:
        self.table, self.owner, self.inputs, self.constants = table, owner, inputs, constants

    def lookup(self, name: str, any_type: bool = False) -> RObject:
        if name not in self.inputs and (fixed := constant(name)) is not None:
            return fixed
        kept = self.constants.get(name)
        if name not in self.table.places and isinstance(kept, Captured):
            return kept.value
        value = read_variable(self.table.require(name, self.owner), name)
        self.reads += 1
        return conformed(value, self.inputs.get(name), name, self.owner, any_type or kept is not None)

    def numeric_columns(self, names: Sequence[str | None]) -> Variables:
        if others := {name for name, trained in self.inputs.items() if trained is not None}:
            names = [None if name in others else name for name in names]
        return self.table.numeric_columns(names)

    def defines(self, name: str) -> bool:
        return name in self.inputs

    def function(self, name: str) -> OwnFunction | None:
        found = self.constants.get(f"{name}()")
        return found if isinstance(found, OwnFunction) else None

"""The type that a variable had in training, and bringing new data to that type."""

from __future__ import annotations

import numpy as np

from rstyle.errors import InputError, listing
from rstyle.values import Coded, Factor, Matrix, RObject, Vector, character, describe, double, missing_values
from rstyle.values.columns import value_of
from rstyle.values.dates import Dates, read_dates
from rstyle.values.operators import is_labelled
from rstyle.values.tables import Table

ColumnType = Coded | Dates | str | None
"""An empty column of the type; the words for a matrix, a data frame or the like; or None for numbers."""
_NO_ROWS = np.empty(0, np.intp)


def type_of(value: RObject) -> ColumnType:
    if not isinstance(value, Vector) or value.ndim > 1 or value.type == "list":
        return _words(value)
    if isinstance(value, Factor):
        return Coded(_NO_ROWS, value.levels, value.coded().kind)
    if value.type in ("logical", "character"):
        return Coded(_NO_ROWS, (), "logical" if value.type == "logical" else "text")
    return dates.like(np.empty(0)) if isinstance(dates := value.timed, Dates) else None


def _words(value: RObject) -> str:
    return "a data frame" if isinstance(value, Table) else describe(value)


def conformed(value: Vector | Table, trained: ColumnType, name: str, owner: str, any_type: bool) -> Vector | Table:
    """The new column in the type that it had in training, where nothing is lost by converting it."""
    if isinstance(value, Vector) and isinstance(trained, Dates) and isinstance(dates := value.timed, Dates):
        return double(dates.in_unit(trained.unit))
    if any_type:
        return value
    if isinstance(trained, str):
        if isinstance(value, Matrix | Table) or (trained == "a matrix" and value.is_number):
            return value
    elif isinstance(value, Vector) and value.length == len(value):
        converted = _converted(value if value.dim is None else value.bare(), trained)
        if converted is not None:
            return converted
    was = trained if isinstance(trained, str) else "numeric" if trained is None else describe(value_of(trained))
    raise InputError(f"variable {name!r} was {was} when the model was fitted, but is {_words(value)} in {owner}")


def _converted(x: Vector, trained: Coded | Dates | None) -> Vector | None:
    given = type_of(x)
    if given is None and trained is None:
        return x
    if isinstance(trained, Dates) and is_labelled(x):
        return double(read_dates(x.coded(), "ISO8601", trained.zone).in_unit(trained.unit))
    if x.is_na().all():
        if trained is None:
            return missing_values("double", x.length)
        return value_of(trained).pick(np.full(x.length, -1), any_missing=True)
    if not isinstance(trained, Coded):
        return None
    if trained.is_factor:
        return _over_levels(x.coded(), trained)
    if trained.kind == "text":
        return character(x.coded())
    return x if x.type == "logical" else None


def _over_levels(value: Coded, trained: Coded) -> Factor:
    """Unseen labels are kept as further levels: they are an error only where a term needs a column for them."""
    unseen = value.outside(trained.levels)
    if unseen and trained.kind == "ordered":
        raise InputError(
            f"the ordered factor has new level {listing(unseen)}; it was fitted on {listing(trained.levels)}"
        )
    levels = (*trained.levels, *unseen)
    return Factor(Coded(value.with_levels(levels).codes, levels, trained.kind))

"""R values, and the types of variables, to and from their records."""

from __future__ import annotations

import math
from datetime import timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np

from rstyle.errors import InputError
from rstyle.formulas.column_types import ColumnType
from rstyle.storage import design_schema as schema
from rstyle.storage.checks import distinct, number, require, written
from rstyle.values import NA_REAL, Coded, Factor, Vector, character, double, integer, logical
from rstyle.values.dates import DAY, SECOND, Dates, Durations, zone_name

UNITS: dict[schema.Unit, int] = {"days": DAY, "seconds": SECOND}
_NO_ROWS = np.empty(0, np.intp)
_MOST_DIMENSIONS = 32


def unit_name(unit: int) -> schema.Unit:
    return "days" if unit == DAY else "seconds"


def _zone(name: str | int | None) -> tzinfo | None:
    if name is None:
        return None
    if isinstance(name, int):
        return timezone(timedelta(seconds=name))
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f"the time zone {name!r} is unknown") from None


def type_record(name: str, kind: ColumnType) -> schema.Variable:
    if kind is None:
        return schema.Variable("number")
    if isinstance(kind, Coded):
        return schema.Variable(kind.kind, list(kind.levels))
    if isinstance(kind, Dates):
        return schema.Variable("date", unit=unit_name(kind.unit), zone=zone_name(kind.zone))
    require(kind in ("a matrix", "a data frame"), f"the variable {name!r} is {kind}, which a saved model cannot take")
    return schema.Variable("matrix" if kind == "a matrix" else "data frame")


def type_from(name: str, record: schema.Variable) -> ColumnType:
    match record.type:
        case "number":
            return None
        case "matrix" | "data frame":
            return f"a {record.type}"
        case "date":
            return Dates.of(np.empty(0), _zone(record.zone), _unit(record.unit))
        case kind:
            return Coded(_NO_ROWS, distinct(record.levels, name), kind)


def _unit(name: schema.Unit | None) -> int:
    if name is None:
        raise InputError("a date or a duration has no unit")
    return UNITS[name]


def value_record(value: Vector) -> schema.Value:
    record = _cells_record(value)
    record.names = None if value.names is None else value.names.tolist()
    record.dim = None if value.dim is None else list(value.dim)
    if value.dimnames is not None:
        record.dimnames = [None if names is None else names.tolist() for names in value.dimnames]
    return record


def _cells_record(value: Vector) -> schema.Value:
    if isinstance(value, Factor):
        kind = value.coded().kind
        return schema.Value("ordered" if kind == "ordered" else "factor", value.strings().tolist(), list(value.levels))
    if value.type == "character":
        return schema.Value("character", value.strings().tolist())
    if value.type == "logical":
        return schema.Value("logical", [None if math.isnan(cell) else bool(cell) for cell in value.numbers().tolist()])
    cells: list[bool | float | str | None] = [
        None if (cell := written(item)) == "NA" else cell for item in value.numbers().tolist()
    ]
    if (timed := value.timed) is not None:
        unit, zone = unit_name(timed.unit), zone_name(timed.zone)
        return schema.Value("date" if isinstance(timed, Dates) else "duration", cells, unit=unit, zone=zone)
    return schema.Value("integer" if value.type == "integer" else "double", cells)


def value_from(record: schema.Value) -> Vector:
    value = _cells_from(record)
    if record.dim is None:
        require(record.names is None or len(record.names) == value.length, "a constant has the wrong count of names")
        return value.with_names(record.names)
    is_sound = 0 < len(record.dim) <= _MOST_DIMENSIONS and math.prod(record.dim) == value.length
    require(is_sound and max(record.dim) <= max(value.length, 1), "a constant's cells do not fill its dim")
    if record.dimnames is not None:
        pairs = zip(record.dimnames, record.dim, strict=False)
        are_whole = all(names is None or len(names) == count for names, count in pairs)
        require(are_whole and len(record.dimnames) == len(record.dim), "a constant's dimnames do not match its dim")
    return value.with_dim(record.dim, record.dimnames)


def _cells_from(record: schema.Value) -> Vector:
    if record.type in ("character", "factor", "ordered"):
        texts = [cell for cell in record.cells if cell is None or isinstance(cell, str)]
        require(len(texts) == len(record.cells), f"a {record.type} constant has a cell that is not text")
        text = character(texts)
        if record.type == "character":
            return text
        levels = distinct(record.levels, "a constant")
        require(not text.coded().outside(levels), "a constant has a cell that is not among its levels")
        return Factor(Coded(text.coded().with_levels(levels).codes, levels, record.type))
    cells = np.array([NA_REAL if cell is None else number(cell) for cell in record.cells], np.float64)
    if record.type == "logical":
        return logical(cells == 1, np.isnan(cells))
    if record.type == "integer":
        known = cells[~np.isnan(cells)]
        require((np.abs(known) < 2**63).all() and not (known % 1).any(), "an integer constant has another number")
        return integer(cells)
    if record.type == "double":
        return double(cells)
    return double((Dates if record.type == "date" else Durations).of(cells, _zone(record.zone), _unit(record.unit)))

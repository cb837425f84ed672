"""Attributes, to read and to set. Setting a class can turn a list into a data frame, or codes into a factor."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from rstyle.base.arguments import Dots, Learn
from rstyle.base.fitted_objects import is_fit, parts_of
from rstyle.base.objects import naming
from rstyle.base.objects.classes import class_attribute, old_class
from rstyle.base.objects.conversions import as_character, as_mode, learnt_codes
from rstyle.base.objects.dimensions import dim, set_dim
from rstyle.base.registry import r_function
from rstyle.errors import InputError
from rstyle.values import (
    Array,
    Coded,
    DataFrame,
    Factor,
    Language,
    List,
    RObject,
    Vector,
    as_numbers,
    as_text,
    as_vector,
    character,
    describe,
    double,
    from_storage,
    integer,
)
from rstyle.values.dates import DAY, SECOND, Dates
from rstyle.values.strictness import IN_FORMULA

_OLD_SPELLINGS = {".Names": "names", ".Dim": "dim", ".Dimnames": "dimnames", ".Label": "levels"}
_MODES = ("numeric", "double", "integer", "logical", "character", "list")


def attributes_of(x: RObject) -> dict[str, RObject]:
    """All of a value's attributes, with those that it holds in other ways, such as a factor's levels."""
    found: dict[str, RObject] = {}
    if isinstance(x, Array):
        found |= {"dim": dim(x), "dimnames": naming.dimnames(x)}
    if not isinstance(x, Array) or len(x.dim) > 1:
        found["names"] = naming.names(x)
    if isinstance(x, Factor):
        found |= {"levels": character(x.coded().level_names()), "class": None} | x.contrast_attribute()
    if isinstance(x, Vector | Language):
        found |= getattr(x, "attributes", {})
    found["class"] = old_class(x)
    if isinstance(x, DataFrame):
        found["row.names"] = from_storage(np.asarray(x.row_names)) if x.nrow else integer([])
    return {name: value for name, value in found.items() if value is not None}


@r_function("attributes")
def _attributes(x: RObject) -> List | None:
    found = attributes_of(x)
    return List(found.values(), found) if found else None


@r_function("attr")
def _attr(x: RObject, which: str, exact: bool = False) -> RObject:
    """One attribute, or None. Its name may be abbreviated."""
    if which == "names":
        return naming.names(x)
    found = attributes_of(x)
    if which in found or exact:
        return found.get(which)
    completions = [name for name in found if name.startswith(which)]
    return found[completions[0]] if len(completions) == 1 else None


@r_function("attr<-")
def set_attribute(x: Vector, which: str, value: RObject) -> Vector:
    if which == "names":
        return naming.set_names(x, value)
    if which == "dim":
        return set_dim(x, None if value is None else as_numbers(value))
    if which == "dimnames":
        return naming.set_dimnames(x, None if value is None else as_vector(value))
    if which == "class":
        return _with_classes(x, tuple(as_character(value).data))
    if which == "row.names" and isinstance(x, DataFrame):
        return _as_frame(x, value)
    if which == "levels" and isinstance(x, Factor):
        plain = _without_class(x).with_attributes({"levels": value})
        return plain if value is None else _with_classes(plain, class_attribute(x))
    if x.type == "NULL" and value is not None:
        raise InputError("attempt to set an attribute on NULL")
    return x.with_attributes({which: value})


def _with_attributes(x: Vector, given: Iterable[tuple[str, RObject]]) -> Vector:
    # Dimensions come before their names, and a class after the levels or row names that it needs.
    for name, value in sorted(given, key=lambda pair: {"dim": -1, "class": 1}.get(pair[0], 0)):
        if not name:
            raise InputError("attributes must be named")
        x = set_attribute(x, name, value)
    return x


@r_function("attributes<-")
def _set_attributes(x: Vector, value: Vector) -> Vector:
    if value.length and (value.type != "list" or value.names is None):
        raise InputError("attributes must be a list with names, or NULL")
    given = [] if value.names is None else zip(value.names, value.data, strict=True)
    return _with_attributes(_without_class(x).bare(), given)


@r_function("structure")
def _structure(_Data: Vector, dots: Dots) -> Vector:
    """The value with these attributes."""
    return _with_attributes(_Data, ((_attribute_name(part.name), part.value) for part in dots))


def _attribute_name(given: str) -> str:
    return {"class_": "class", "row_names": "row.names", **_OLD_SPELLINGS}.get(given, given)


def _without_class(x: Vector) -> Vector:
    kept = {name: value for name, value in attributes_of(x).items() if name in ("levels", "row.names")}
    if isinstance(x, Factor | DataFrame) or x.timed is not None:
        cells = List(x.data) if x.type == "list" else Vector(np.asarray(x.data), x.type)
        x = Vector.like(x, cells)
    return x.with_attributes({**kept, "class": None})


@r_function("unclass", reach="row")
def _unclass(learn: Learn, x: RObject) -> RObject:
    """The value without its class: a factor's codes, a date's days, or a data frame's list of columns."""
    if isinstance(x, Factor):
        x = learnt_codes(learn, x)
    if is_fit(x):
        return parts_of(x)
    return _without_class(x) if isinstance(x, Vector) else x


def _with_classes(x: Vector, classes: tuple[str, ...]) -> Vector:
    if x.type == "NULL" and classes:
        raise InputError("attempt to set an attribute on NULL")
    zone = None if x.timed is None else x.timed.zone
    x = x.with_attributes({"class": None}) if "difftime" in classes else _without_class(x)
    if "factor" in classes:
        x = _as_factor(x, "ordered" in classes)
    elif "data.frame" in classes:
        x = _as_frame(x, x.attributes.get("row.names"))
    elif "Date" in classes or "POSIXct" in classes:
        x = x.like(double(Dates.of(as_numbers(x), zone, DAY if "Date" in classes else SECOND)))
    return x if classes == class_attribute(x) else x.with_attributes({"class": character(classes)})


def _as_factor(x: Vector, ordered: bool) -> Vector:
    levels = tuple(as_text(as_vector(x.attributes.get("levels"))).data)
    codes = as_numbers(x)
    if ((codes < 1) | (codes > len(levels))).any() or len(set(levels) - {None}) < len(levels):
        raise InputError("a factor needs distinct levels, and codes from 1 to their number")
    cells = Coded(np.nan_to_num(codes).astype(np.intp) - 1, levels, "ordered" if ordered else "factor")
    return x.like(Factor(cells)).with_attributes({"levels": None})


def _as_frame(x: Vector, row_names: RObject) -> Vector:
    if x.type != "list" or x.names is None:
        raise InputError(f"a data frame is made from a list with names, not from what is {describe(x)}")
    frame = DataFrame(map(as_vector, x.data), x.names)
    if any(len(column) != frame.nrow for column in frame.column_values()):
        raise InputError("the columns of a data frame must be equally long")
    given = as_vector(row_names)
    # R's dput() writes automatic row names as c(NA, -n).
    if given.length and not (given.length == 2 and given.is_number and given.is_na()[0]):
        frame.row_names = naming.frame_row_names(given, frame.nrow)
    return frame.with_attributes({**x.attributes, "row.names": None})


@r_function("class<-")
def _set_class(x: Vector, value: RObject) -> Vector:
    """x with these classes. The name of a type, such as "numeric", converts it."""
    classes = tuple(as_character(value).data)
    if classes in (("matrix",), ("array",), ("matrix", "array")):
        if not isinstance(x, Array) or ("matrix" in classes and len(x.dim) != 2):
            raise InputError(f"the class {classes[0]!r} needs dimensions to match; set dim() instead")
        return _without_class(x)
    if classes == ("numeric",) and x.type == "integer":
        return _without_class(x)
    if len(classes) == 1 and classes[0] in _MODES:
        return _set_mode(_without_class(x), classes[0])
    return _with_classes(x, classes)


@r_function("mode<-", "storage.mode<-")
def _set_mode(x: Vector, value: str) -> Vector:
    """x in another type, with its names and dimensions."""
    if isinstance(x, Factor):
        raise InputError("invalid to change the storage mode of a factor")
    return x.like(as_mode(x, value))


@r_function("identity", reach="row")
def _identity(x: RObject) -> RObject:
    return x


@r_function("I", reach="row")
def _as_is(x: RObject) -> RObject:
    """x, marked to be kept as it is: ``data.frame`` takes a matrix or a list so marked as one column."""
    if IN_FORMULA.get() or not isinstance(x, Vector):
        return x
    return x.with_attributes({"class": character(dict.fromkeys(("AsIs", *class_attribute(x))))})

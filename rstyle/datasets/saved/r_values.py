"""From a tree of saved objects to R values, which keep R's types, its NA apart from NaN, and all attributes."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from rstyle import values
from rstyle.base.modelling.contrast_codings import CONTRASTS, ContrastChoice
from rstyle.base.objects.classes import class_attribute
from rstyle.datasets.saved.frames import column_names, row_count
from rstyle.datasets.saved.placeholders import Placeholder, check_depth, kind_of, value_or_placeholder
from rstyle.datasets.saved.times import known_zone
from rstyle.datasets.saved.tree import NA_INTEGER, Container, RObject, Vector
from rstyle.datasets.saved.vectors import clock_times_of, factor_codes, flat_values, numbers_of, shape_of
from rstyle.errors import InputError, listing, warn
from rstyle.values import NA_REAL, Coded, is_na_real, nan_as_na
from rstyle.values.coded import MISSING_LEVEL
from rstyle.values.dates import DAY, SECOND, Dates, Durations

_TYPES: dict[str, values.Type] = {
    "logical": "logical",
    "integer": "integer",
    "double": "double",
    "character": "character",
}
_SECONDS_IN = {"secs": SECOND, "mins": 60, "hours": 3600, "days": DAY, "weeks": 7 * DAY}
# An R value holds these in its own form, and not among its attributes.
_SHAPE = ("names", "dim", "dimnames")
_HELD_BY_CLASS = {
    "factor": ("levels", "contrasts"),
    "data.frame": ("row.names",),
    "POSIXct": ("tzone",),
    "difftime": ("units",),
}


def r_value(source: RObject | None, depth: int = 0) -> values.RObject:
    """The object as an R value, or a placeholder if it is of a type that R values lack, such as a function."""
    if source is None:
        return None
    check_depth(depth)
    classes = source.text_attribute("class")
    if isinstance(source, Vector) and source.type in _TYPES:
        value = _cells(source, classes)
        if "integer64" in classes:
            return _shaped(value, source)
    elif not (isinstance(source, Container) and source.type in ("list", "pairlist")):
        return Placeholder(kind_of(source), "rstyle has no R value of its type")
    elif "POSIXlt" in classes:
        return values.as_value(clock_times_of(source))
    elif "data.frame" in classes:
        return _with_attributes(_data_frame(source, depth), source, depth)
    else:
        value = _list(source, depth)
    return _with_attributes(_shaped(value, source), source, depth) if source.attributes else value


def r_variables(variables: Mapping[str, RObject | None]) -> values.List:
    """A workspace as a named list. A variable that cannot be converted does not keep the others from loading."""
    return values.List((value_or_placeholder(r_value, name, source) for name, source in variables.items()), variables)


def _cells(source: Vector, classes: list[str | None]) -> values.Vector:
    if "factor" in classes or "ordered" in classes:
        return _factor(source, is_ordered="ordered" in classes)
    if "integer64" in classes and source.type == "double":
        numbers = np.asarray(flat_values(source), np.float64)
        if (np.abs(numbers) > 2**53).any():
            warn("64-bit integers beyond 2^53 lose their last digits as doubles; rstyle.readRDS keeps them")
        return values.double(nan_as_na(numbers))
    plain = _plain(source)
    if source.type == "character" or not classes:
        return plain
    if "Date" in classes:
        return values.double(Dates.of(plain.numbers()))
    if "POSIXct" in classes:
        return values.double(Dates.of(plain.numbers(), known_zone(source.first_text("tzone")), SECOND))
    if "difftime" in classes and (unit := source.first_text("units")) in _SECONDS_IN:
        return values.double(Durations.of(plain.numbers(), None, _SECONDS_IN[unit]))
    return plain


def _plain(source: Vector) -> values.Vector:
    cells = source.values
    if source.type == "double":
        # R's own NA can be a signalling NaN, at which numpy warns in every calculation.
        if (gaps := np.isnan(cells)).any():
            cells = np.where(gaps, np.where(is_na_real(cells), NA_REAL, np.nan), cells)
    elif source.type != "character":
        gaps = cells == NA_INTEGER
        cells = cells != 0 if source.type == "logical" else cells.astype(np.int64)
        if gaps.any():
            cells = np.where(gaps, NA_REAL, cells)
    return values.Vector(cells, _TYPES[source.type])


def _texts(source: RObject | None, count: int | None = None) -> np.ndarray | None:
    """Names or levels as text, if there are any. There must be `count` of them, where that is given."""
    if not (isinstance(source, Vector) and source.type in _TYPES) or len(source.values) == 0:
        return None
    if count not in (None, len(source.values)):
        raise InputError(f"there are {len(source.values)} names for {count} values")
    return _plain(source).strings()


def _factor(source: Vector, is_ordered: bool) -> values.Factor:
    stored = _texts(source.attributes.get("levels"))
    levels = [] if stored is None else stored.tolist()
    if None in levels and "NA" in levels:
        raise InputError("a factor has both NA and 'NA' among its levels")
    # A level that is NA is not a missing value: a fit keeps its rows, and names its coefficient as if it were "NA".
    coded = values.relabelled(
        factor_codes(source, len(levels)), [MISSING_LEVEL if level is None else level for level in levels]
    )
    contrast = _contrast(source.attributes.get("contrasts"), coded.levels)
    return values.Factor(Coded(coded.codes, coded.levels, "ordered" if is_ordered else "factor", contrast))


def _contrast(source: RObject | None, levels: tuple[str, ...]) -> ContrastChoice | None:
    if source is None:
        return None
    if isinstance(source, Vector) and source.type in _TYPES:
        given = _shaped(_plain(source), source)
        if given.type == "character" and given.length == 1 and given.data[0] in CONTRASTS:
            return ContrastChoice(given.data[0])
        if given.is_number and isinstance(given, values.Matrix):
            return ContrastChoice(given, how_many=given.ncol)
    warn(f"the factor of levels {listing(levels)} loses its saved contrasts, which are not among R's own")
    return None


def _list(source: Container, depth: int) -> values.List:
    convert = partial(r_value, depth=depth + 1)
    if "class" not in source.attributes:
        return values.List(map(convert, source.items))
    # The user did not choose the parts of a fit or the like, so one that cannot be loaded must not stop the rest.
    names = dict(enumerate(source.text_attribute("names")))
    items = enumerate(source.items)
    return values.List(value_or_placeholder(convert, names.get(place, place + 1), item) for place, item in items)


def _data_frame(source: Container, depth: int) -> values.DataFrame:
    names, columns = column_names(source), []
    for name, item in zip(names, source.items, strict=True):
        column = r_value(item, depth + 1)
        if not isinstance(column, values.Vector):
            raise InputError(f"column {name!r} of a data frame is {kind_of(item)}, which an R value cannot hold")
        columns.append(column)
    row_names = _row_names(source, len(columns[0]) if columns else 0)
    for name, column in zip(names, columns, strict=True):
        if len(column) != len(row_names):
            raise InputError(f"column {name!r} of a data frame has {len(column)} values for {len(row_names)} rows")
    return values.DataFrame(columns, names, row_names)


def _row_names(frame: Container, rows: int) -> range | np.ndarray:
    stored = frame.attributes.get("row.names")
    if (count := row_count(stored)) is not None:
        # A positive count marks row names that were set to 1, ..., n. Unlike automatic ones, rowSums() shows them.
        is_set = isinstance(stored, Vector) and stored.values[1] > 0
        return np.arange(1, count + 1) if is_set else range(1, count + 1)
    if isinstance(stored, Vector) and stored.type == "integer" and len(stored.values):
        return numbers_of(stored, "row names")
    texts = _texts(stored)
    return range(1, rows + 1) if texts is None else texts


def _shaped(cells: values.Vector, source: RObject) -> values.Vector:
    if "dim" not in source.attributes:
        cells.names = _texts(source.attributes.get("names"), cells.length)
        return cells
    shape = shape_of(source, cells.length)
    dimnames = source.attributes.get("dimnames")
    labels, titles = None, None
    if isinstance(dimnames, Container) and len(dimnames.items) == len(shape):
        labels = list(map(_texts, dimnames.items, shape))
        titles = _texts(dimnames.attributes.get("names"), len(shape))
    # A factor with one dimension, as tapply and sapply can leave it, is still a factor.
    if isinstance(cells, values.Factor) and shape[0] == cells.length:
        return cells
    return cells.with_dim(shape, labels, None if titles is None else [title or "" for title in titles])


def _with_attributes(value: values.Vector, source: RObject, depth: int) -> values.Vector:
    implied = class_attribute(value)
    held = [*_SHAPE, "class", *(name for kind in implied for name in _HELD_BY_CLASS.get(kind, ()))]
    convert = partial(r_value, depth=depth + 1)
    others = {
        name: value_or_placeholder(convert, name, part) for name, part in source.attributes.items() if name not in held
    }
    classes = tuple(filter(None, source.text_attribute("class")))
    if classes and classes != implied:
        others["class"] = values.character(classes)
    value.attributes = others
    return value

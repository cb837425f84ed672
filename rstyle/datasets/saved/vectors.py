"""R's atomic vectors as numpy's and pandas' own: numbers, text, factors, matrices and time series."""

import math

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from rstyle.datasets.saved.times import CLOCK_FIELDS, clock_times, dates, instants
from rstyle.datasets.saved.tree import NA_INTEGER, Container, RObject, Vector
from rstyle.errors import InputError, listing, warn

Values = np.ndarray | ExtensionArray

_MOST_AXES = 32


def plain_values(vector: Vector) -> np.ndarray:
    """The values without regard to class. Integers and logicals with a missing value become floats."""
    values = vector.values
    if vector.type == "double":
        # R's NA can be a signalling NaN, at which numpy warns in every calculation.
        missing = np.isnan(values)
        return np.where(missing, np.nan, values) if missing.any() else values
    if vector.type not in ("integer", "logical"):
        return values
    missing = values == NA_INTEGER
    known = values != 0 if vector.type == "logical" else values.astype(np.int64)
    return np.where(missing, np.nan, known) if missing.any() else known


def numbers_of(value: RObject | None, role: str) -> np.ndarray:
    """The values of a part that must be numeric, such as the attribute ``dim``."""
    if not (isinstance(value, Vector) and value.type in ("logical", "integer", "double")):
        raise InputError(f"{role} must be numbers, but the file has something else")
    return plain_values(value)


def flat_values(vector: Vector) -> Values:
    """The values as their class gives them meaning, without names or shape."""
    classes = vector.text_attribute("class")
    if "factor" in classes or "ordered" in classes:
        return _factor(vector, is_ordered="ordered" in classes)
    if "Date" in classes and vector.type != "character":
        return dates(numbers_of(vector, "dates"))
    if "POSIXct" in classes:
        return instants(numbers_of(vector, "times"), zone=vector.first_text("tzone"))
    if "integer64" in classes and vector.type == "double":
        # data.table and database drivers keep 64-bit integers in the bits of doubles, with the least for NA.
        integers = vector.values.view(np.int64)
        missing = integers == np.iinfo(np.int64).min
        return np.where(missing, np.nan, integers) if missing.any() else integers
    return plain_values(vector)


def _factor(vector: Vector, is_ordered: bool) -> pd.Categorical:
    """A level that is NA becomes a missing value, which is all that pandas allows."""
    stored = vector.attributes.get("levels")
    levels = plain_values(stored) if isinstance(stored, Vector) else np.array([], dtype=object)
    if "contrasts" in vector.attributes:
        warn(f"the factor of levels {listing(levels)} loses its saved contrasts; r.data and r.load keep them")
    codes, distinct = pd.factorize(levels)
    recoded = np.append(codes, -1)[factor_codes(vector, len(levels))]
    return pd.Categorical.from_codes(recoded, pd.Index(distinct.tolist()), is_ordered, validate=False)


def factor_codes(vector: Vector, level_count: int) -> np.ndarray:
    """Each value's place among the levels from 0, or -1 for NA."""
    numbers = numbers_of(vector, "the codes of a factor")
    if numbers.dtype.kind == "f":
        numbers = np.nan_to_num(numbers)
    if numbers.min(initial=0) < 0 or numbers.max(initial=0) > level_count:
        raise InputError(f"a factor has codes beyond its {level_count} levels")
    return numbers.astype(np.intp, copy=False) - 1


def clock_times_of(source: Container) -> ExtensionArray:
    """A ``POSIXlt``, whose fields are in a fixed order where they have no names."""
    fields = dict(zip(source.text_attribute("names") or CLOCK_FIELDS[::-1], source.items, strict=False))
    return clock_times({name: numbers_of(fields.get(name), f"a time's {name}") for name in CLOCK_FIELDS})


def shape_of(value: RObject, length: int) -> tuple[int, ...]:
    if "dim" not in value.attributes:
        return (length,)
    sizes = numbers_of(value.attributes["dim"], "dim")
    if sizes.dtype.kind == "i" and 0 < len(sizes) <= _MOST_AXES and sizes.min() >= 0:
        shape = tuple(sizes.tolist())
        # Even an array without values must have axes whose product numpy can count.
        if math.prod(shape) == length and math.prod(filter(None, shape)) < 2**56:
            return shape
    raise InputError(f"an array of {length} values cannot have the dimensions {listing(sizes)}")


def axis_names(value: RObject, shape: tuple[int, ...]) -> list[pd.Index | None]:
    """The names along each axis, from ``dimnames`` or, for a vector, ``names``."""
    dimnames = value.attributes.get("dimnames")
    stored: list[RObject | None] = [None] * len(shape)
    if isinstance(dimnames, Container) and len(dimnames.items) == len(shape):
        stored = dimnames.items
    elif len(shape) == 1:
        stored = [value.attributes.get("names")]
    return [labels_of(names, size) for names, size in zip(stored, shape, strict=True)]


def labels_of(names: RObject | None, size: int) -> pd.Index | None:
    if not isinstance(names, Vector) or len(names.values) == 0:
        return None
    if len(names.values) != size:
        raise InputError(f"there are {len(names.values)} names for {size} values")
    return pd.Index(plain_values(names))


def vector_value(vector: Vector) -> object:
    """A vector that stands alone: a scalar, an array, or a Series or DataFrame if it has names or times."""
    # A long list is mostly of single values, for which the steps below would take ten times as long.
    if len(vector.values) == 1 and not vector.attributes and vector.type != "raw":
        return _scalar(vector)
    values = flat_values(vector)
    if not isinstance(values, np.ndarray):
        return values
    shape = shape_of(vector, len(values))
    values = values.reshape(shape, order="F")
    if len(shape) > 2:
        return values
    axes = axis_names(vector, shape)
    if "ts" in vector.text_attribute("class") and "tsp" in vector.attributes:
        axes[0] = _series_times(vector, shape[0])
    if any(axis is not None for axis in axes):
        labels = [pd.RangeIndex(1, size + 1) if axis is None else axis for axis, size in zip(axes, shape, strict=True)]
        if len(shape) == 1:
            return pd.Series(values, labels[0])
        if len(values) or axes[1] is not None:
            return pd.DataFrame(values, labels[0], labels[1])
    if shape == (1,) and vector.type != "raw":
        return values.item()
    return values.tobytes() if vector.type == "raw" and len(shape) == 1 else values


def _scalar(vector: Vector) -> object:
    value = vector.values.item()
    if vector.type in ("character", "complex"):
        return value
    is_missing = math.isnan(value) if vector.type == "double" else value == NA_INTEGER
    if is_missing:
        return math.nan
    return bool(value) if vector.type == "logical" else value


def _series_times(series: Vector, count: int) -> pd.Index | None:
    """What R's ``time`` gives, as integers where all are whole."""
    span = numbers_of(series.attributes["tsp"], "the start, end and frequency of a time series")
    if len(span) != 3 or not np.all(np.abs(span) < 2**53) or span[2] < 2**-53:
        raise InputError("a time series has no valid start, end and frequency")
    if count == 0:
        return None
    start, _, frequency = span.tolist()
    # Counting in periods makes each new year a whole number exactly, so that it can be looked up.
    first_period = start * frequency
    if abs(first_period - round(first_period)) < 1e-6 * min(frequency, 1):
        first_period = round(first_period)
    times = (float(first_period) + np.arange(count)) / frequency
    is_whole = np.all(times % 1 == 0) and abs(times[-1]) < 2**53
    return pd.Index(times.astype(np.int64) if is_whole else times)

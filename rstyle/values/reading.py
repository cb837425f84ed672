"""One column of any dtype or library, as the storage of an R value."""

from __future__ import annotations

from collections.abc import Set, ValuesView
from numbers import Real

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from rstyle.errors import InputError
from rstyle.values.coded import Coded, label_of, relabelled
from rstyle.values.columns import column_of
from rstyle.values.dates import DAY, Dates, Durations, Timed
from rstyle.values.making import logical
from rstyle.values.scalars import Position
from rstyle.values.vectors import Matrix, Vector

_NUMBERS = frozenset({"floating", "integer", "mixed-integer-float", "decimal"})
_TEXT = frozenset({"string", "bytes", "mixed", "mixed-integer", "interval", "time"})
_DATES = frozenset({"datetime64", "datetime", "date"})
_DURATIONS = frozenset({"timedelta64", "timedelta"})
_DAY = np.timedelta64(1, "D")


def read_cells(raw: object, name: str) -> np.ndarray | Coded:
    """A vector, or a matrix as a 2-D array of float64, without a copy where the dtype allows. Durations count days."""
    if type(raw) is np.ndarray and raw.ndim == 1 and raw.dtype.kind in "fiu":
        return raw
    if isinstance(raw, Timed):
        return raw
    if isinstance(raw, Vector):
        column = column_of(raw)
        return column.grid() if isinstance(column, Matrix) else column
    if isinstance(raw, Position):
        return np.array([raw.number])
    if isinstance(raw, pd.Series | pd.Index):
        raw = raw.to_numpy() if isinstance(raw.dtype, np.dtype) else raw.array
    if isinstance(raw, pd.Categorical):
        return _factor(raw)
    if isinstance(raw, ExtensionArray):
        return _extension(raw, name)
    if hasattr(raw, "tocsc"):
        raise InputError(f"{name!r} is a sparse matrix; give it as x in the (x, y) form, or make it dense")
    if type(raw).__module__.startswith(("polars", "pyarrow", "narwhals")):
        return read_cells(_foreign(raw, name), name)
    array = _as_array(raw, name)
    if array.ndim == 1:
        return _vector(array, name)
    cells = _vector(array.ravel(), name) if array.dtype.kind not in "fiub" else array
    if array.ndim > 2 or isinstance(cells, Coded):
        raise InputError(f"{name!r} must be a vector or a matrix of numbers, not {array.dtype} of shape {array.shape}")
    # A matrix keeps no unit for new data to follow, so its times always count days.
    cells = cells.in_unit(DAY) if isinstance(cells, Dates) else cells
    return np.asarray(cells, dtype=np.float64).reshape(array.shape)


def _as_array(raw: object, name: str) -> np.ndarray:
    if isinstance(raw, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(raw), None, raw.data.astype(object))  # type: ignore[call-overload]
    try:
        array = np.atleast_1d(np.asarray(list(raw) if isinstance(raw, Set | ValuesView) else raw))
    except (ValueError, TypeError):
        raise InputError(f"{name!r} must be a vector or a matrix, but its parts differ in length") from None
    # numpy would turn a NaN among strings into the text "nan".
    return np.array(raw, dtype=object) if array.dtype.kind == "U" and isinstance(raw, list | tuple) else array


def _vector(array: np.ndarray, name: str) -> np.ndarray | Coded:
    match array.dtype.kind:
        case "f" | "i" | "u":
            return array
        case "b":
            return logical(array).coded()
        case "M":
            return Dates.read(array)
        case "m":
            return Durations.of(array / _DAY)
    return _objects(array.astype(object, copy=False), name)


def _objects(array: np.ndarray, name: str) -> np.ndarray | Coded:
    held = pd.api.types.infer_dtype(array, skipna=True)
    if held.startswith("mixed") and all(isinstance(item, Real | np.bool_) for item in array[pd.notna(array)]):
        held = "floating"
    if held in _TEXT:
        return _text(array, name)
    missing = pd.isna(array)
    if held == "boolean":
        return logical(np.where(missing, False, array).astype(bool), missing).coded()
    if held in _NUMBERS or missing.all():
        return np.asarray(np.where(missing, np.nan, array), dtype=np.float64)
    if held in _DATES:
        zone = getattr(array[~missing][0], "tzinfo", None)
        return _extension(pd.to_datetime(array, utc=True).tz_convert(zone).array, name)  # type: ignore[return-value]
    if held in _DURATIONS:
        return _vector(pd.to_timedelta(array).to_numpy(), name)
    raise InputError(f"{name!r} holds {held} values; a model needs numbers, logicals, text, categories or dates")


def _text(array: np.ndarray | ExtensionArray, name: str) -> Coded:
    try:
        codes, distinct = pd.factorize(array)  # type: ignore[arg-type]  # The stubs leave out extension arrays.
    except TypeError:
        raise InputError(f"{name!r} holds lists or other containers, not single values") from None
    labels = np.asarray(distinct, dtype=object).tolist()
    return relabelled(codes, [label if type(label) is str else label_of(label) for label in labels])


def _factor(raw: pd.Categorical) -> Coded:
    categories = raw.categories
    labels = np.asarray(categories, dtype=object).tolist()
    if isinstance(categories.dtype, pd.StringDtype):
        return Coded(raw.codes, tuple(labels), "ordered" if raw.ordered else "factor")
    dates = read_cells(categories, "the levels") if isinstance(categories, pd.DatetimeIndex) else None
    value = relabelled(raw.codes, dates.labels() if isinstance(dates, Dates) else list(map(label_of, labels)))
    return Coded(value.codes, value.levels, "ordered" if raw.ordered else "factor")


def _extension(raw: ExtensionArray, name: str) -> np.ndarray | Coded:
    dtype = raw.dtype
    if isinstance(dtype, pd.StringDtype):
        return _text(raw, name)
    if isinstance(raw, pd.arrays.ArrowExtensionArray):
        return read_cells(raw.__arrow_array__(), name)
    if dtype.kind in "fiu":
        whole = dtype.kind != "f" and not raw.isna().any()
        return (
            np.asarray(raw, dtype=np.uint64 if dtype.kind == "u" else np.int64)
            if whole
            else raw.to_numpy(dtype=np.float64, na_value=np.nan)
        )
    if isinstance(dtype, pd.PeriodDtype):
        return Dates.read(pd.PeriodIndex(raw).to_timestamp().to_numpy())
    if isinstance(dtype, pd.DatetimeTZDtype):
        return Dates.read(pd.DatetimeIndex(raw).tz_convert(None).to_numpy(), dtype.tz)
    return _vector(np.asarray(raw), name)


def _foreign(raw: object, name: str) -> np.ndarray | pd.Index | pd.Series | ExtensionArray:
    """A polars or pyarrow column in a form that numpy or pandas holds."""
    import narwhals as nw

    if type(raw).__module__.startswith("pyarrow") and not hasattr(raw, "chunks"):
        import pyarrow

        raw = pyarrow.chunked_array([raw])
    series = nw.from_native(raw, series_only=True, pass_through=True)
    if not isinstance(series, nw.Series):
        raise InputError(f"{name!r} must be a column, not a {type(raw).__name__}")
    if series.dtype == nw.Datetime and (zone := series.dtype.time_zone):  # type: ignore[attr-defined]
        return pd.to_datetime(series.dt.convert_time_zone("UTC").to_numpy(), utc=True).tz_convert(zone)
    if series.dtype in (nw.Decimal, nw.Int128, nw.UInt128):
        return series.cast(nw.Float64).to_numpy()
    if series.dtype not in (nw.Categorical, nw.Enum):
        return series.to_numpy()
    if not series.implementation.is_polars():
        return series.to_native().to_pandas()  # narwhals' own conversion loses the levels and the nulls.
    cells = series.cast(nw.String).to_numpy()
    if series.dtype == nw.Enum:
        return pd.Categorical(cells, series.dtype.categories)  # type: ignore[attr-defined]
    # The categories of a polars Categorical are shared between columns, in no order.
    return pd.Categorical(cells, _text(cells, name).used_levels())

"""R's own binary files, read by the rdata library and given the types that the rest of rstyle uses."""

import warnings
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rstyle.datasets.columns import narrowed
from rstyle.errors import InputError, listing, warn
from rstyle.runtime.arguments import public

_GZIP = b"\x1f\x8b"


@public
def readRDS(file: str | PathLike[str]) -> Any:
    """Read the object that R's ``saveRDS`` wrote.

    Mirrors R's ``base::readRDS``.

    Parameters
    ----------
    file : str or path
        The ``.rds`` file.

    Returns
    -------
    object
        A DataFrame for a data frame or a matrix with names, a Series for a named vector, a Categorical for a factor,
        a dict or a list for a list, a scalar for a single value, and else an array. A matrix that is a column of a
        data frame becomes the columns ``name.1``, ``name.2``, ... An object of another class is given as its parts.

    Examples
    --------
    >>> from rstyle import readRDS
    >>> from rdata import TESTDATA_PATH
    >>> readRDS(TESTDATA_PATH / "test_dataframe.rds").shape
    (3, 2)
    """
    return _read(file, several=False)


@public
def load(file: str | PathLike[str]) -> dict[str, Any]:
    """Read the objects that R's ``save`` wrote.

    Mirrors R's ``base::load``, but returns the objects instead of assigning them.

    Parameters
    ----------
    file : str or path
        The ``.RData`` or ``.rda`` file.

    Returns
    -------
    dict
        The objects by name, each as `readRDS` would give it.

    Examples
    --------
    >>> from rstyle import load
    >>> from rdata import TESTDATA_PATH
    >>> list(load(TESTDATA_PATH / "test_dataframe.rda"))
    ['test_dataframe']
    """
    return dict(_read(file, several=True))


def _read(file: Any, several: bool) -> Any:
    import rdata
    from isal import igzip, isal_zlib

    from rstyle.datasets.saved_conversion import Converter

    content = Path(file).read_bytes()
    with warnings.catch_warnings():
        # rdata remarks on each class that it gives as plain parts, and on each file name that it did not expect.
        warnings.filterwarnings("ignore", "Missing constructor|Unknown file type|Wrong extension")
        try:
            # Inflating is most of the work, and rdata's own takes twice as long.
            content = igzip.decompress(content) if content.startswith(_GZIP) else content
            parsed = rdata.parser.parse_data(content, extension=".rda" if several else ".rds")
        except (NotImplementedError, EOFError, ValueError, OSError, isal_zlib.error) as error:  # type: ignore[misc]
            raise InputError(f"{file} cannot be read as a file from R's save or saveRDS: {error}") from None
        # save writes a pairlist of the objects.
        if (parsed.object.info.type is rdata.parser.RObjectType.LIST) != several:
            writer, reader = ("saveRDS", "readRDS") if several else ("save", "load")
            raise InputError(f"{file} was written by R's {writer}; read it with {reader}")
        constructors: Any = {**rdata.conversion.DEFAULT_CLASS_MAP, **_CONSTRUCTORS}
        return _native(Converter(constructors, default_encoding="utf-8").convert(parsed.object))


def _native(value: Any, scalars: bool = True) -> Any:
    if isinstance(value, dict):
        return {str(name): _native(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_native(item) for item in value]
    if hasattr(value, "coords"):
        return _labelled(value)
    if isinstance(value, np.ma.MaskedArray):
        return np.ma.filled(value.astype(np.float64), np.nan)
    if not isinstance(value, np.ndarray):
        return value
    if scalars and value.shape == (1,):
        return value.item()
    return value.astype(np.int64) if value.dtype.kind == "i" else value


def _labelled(array: Any) -> Any:
    """An xarray as a Series or DataFrame; an axis without names counts from 1."""
    values = _native(array.to_numpy(), scalars=False)
    axes = [
        _index(array.coords[axis].to_numpy()) if axis in array.coords else pd.RangeIndex(1, size + 1)
        for axis, size in array.sizes.items()
    ]
    return values if len(axes) > 2 else (pd.Series if len(axes) == 1 else pd.DataFrame)(values, *axes)


def _frame(columns: Mapping[str, Any], attributes: Mapping[str, Any]) -> pd.DataFrame:
    flat: dict[str, Any] = {}
    for name, column in columns.items():
        if getattr(column, "ndim", 1) == 2:
            block = pd.DataFrame(_native(column))
            parts = range(1, block.shape[1] + 1) if isinstance(block.columns, pd.RangeIndex) else block.columns
            names = [name] if block.shape[1] == 1 else [f"{name}.{part}" for part in parts]
            flat |= {str(label): values.array for label, (_, values) in zip(names, block.items(), strict=True)}
        elif isinstance(column, np.ma.MaskedArray) and column.dtype == bool:
            flat[str(name)] = narrowed(pd.Series(pd.arrays.BooleanArray(column.data, np.ma.getmaskarray(column)))).array
        elif isinstance(column, dict):  # pandas would align a list's names with the row labels.
            flat[str(name)] = _native(list(column.values()))
        else:
            flat[str(name)] = _native(column.to_numpy() if hasattr(column, "coords") else column, scalars=False)
    labels = attributes["row.names"]
    # R stores the labels 1, ..., n as the pair NA, -n.
    index = pd.RangeIndex(1, abs(labels[1]) + 1) if np.ma.is_masked(labels) else _index(np.asarray(labels))
    return pd.DataFrame(flat, index=index, copy=False)


def _index(labels: np.ndarray) -> pd.Index:
    return pd.Index(labels.astype(np.int64) if labels.dtype.kind == "i" else labels.tolist())


def _factor(numbers: Any, attributes: Mapping[str, Any]) -> pd.Categorical:
    """A level that is NA becomes a missing value, which is all that pandas allows."""
    if "contrasts" in attributes:
        warn(f"the factor of levels {listing(attributes['levels'])} loses its saved contrasts; fit with contrasts=")
    codes, levels = pd.factorize(np.asarray(attributes["levels"]))
    recoded = np.append(-1, codes)[np.ma.filled(numbers, 0)]
    return pd.Categorical.from_codes(recoded, pd.Index(levels.tolist()), "ordered" in attributes["class"])


def _dates(days: Any, attributes: Mapping[str, Any]) -> Any:
    return pd.to_datetime(_native(days, scalars=False), unit="D").array


def _times(seconds: Any, attributes: Mapping[str, Any]) -> Any:
    zone = str(attributes.get("tzone", [""])[0]) or "UTC"
    return pd.to_datetime(_native(seconds, scalars=False), unit="s", utc=True).tz_convert(zone).array


def _clock_times(parts: Mapping[str, Any], attributes: Mapping[str, Any]) -> Any:
    """What ``strptime`` gives: the fields of a calendar and a clock. They are read without a time zone."""
    year, month, day, hour, minute, second = (
        _native(parts[name], scalars=False) for name in ("year", "mon", "mday", "hour", "min", "sec")
    )
    days = pd.to_datetime(pd.DataFrame({"year": year + 1900, "month": month + 1, "day": day}))
    with np.errstate(invalid="ignore"):
        return (days + pd.to_timedelta(3600 * hour + 60 * minute + second, unit="s")).array


def _long_integers(bits: Any, attributes: Mapping[str, Any]) -> Any:
    """data.table and database drivers keep 64-bit integers in the bits of doubles, with the least for NA."""
    values = np.asarray(bits, np.float64).view(np.int64)
    missing = values == np.iinfo(np.int64).min
    return np.where(missing, np.nan, values) if missing.any() else values


def _sparse(slots: Any, attributes: Mapping[str, Any]) -> Any:
    from scipy.sparse import csc_array

    return csc_array((slots.x, slots.i, slots.p), shape=tuple(slots.Dim))


_CONSTRUCTORS: dict[str, Callable[[Any, Mapping[str, Any]], Any]] = {
    "data.frame": _frame,
    "factor": _factor,
    "ordered": _factor,
    "Date": _dates,
    "POSIXct": _times,
    "POSIXlt": _clock_times,
    "integer64": _long_integers,
    "dgCMatrix": _sparse,
}

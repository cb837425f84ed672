"""``data``: the data sets that ship with rstyle, and those of installed packages."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from rstyle import values
from rstyle.datasets import index
from rstyle.datasets.contents import r_objects, text_request
from rstyle.datasets.saved.conversion import Converter
from rstyle.datasets.saved_objects import Loaded, read_workspace
from rstyle.datasets.text_tables import read
from rstyle.errors import ArgumentError, InputError, listing, suggestion
from rstyle.runtime.arguments import public
from rstyle.values.printing import without_class

# A name is looked up in these packages first, so it needs no package= even if another package has it too.
_PREFERRED = ("ISLR2", "datasets")
_WHOLE_NUMBERS = re.compile(r"(?:(?:0|[1-9][0-9]{0,8})(?:,|\Z))++")


@public
def data(name: str | None = None, package: str | None = None) -> Loaded:
    """Load a data set, with R's columns, level order and row names; or list the data sets.

    Mirrors R's ``utils::data``, but returns the object instead of assigning it. Each call gives a new copy. The data
    of R's own datasets, MASS, ISLR, ISLR2, carData and faraway is bundled, all but the largest. `install_packages`
    adds any other package's.

    Parameters
    ----------
    name : str, optional
        The data set, such as "Auto", "mtcars" or "Prestige". Without it, the data sets are listed.
    package : str, optional
        The R package that has it. Without it, ISLR2 and R's own datasets come first, then the other bundled packages,
        then the installed ones. If two packages in one of the last two groups both have the name, you must choose.

    Returns
    -------
    DataFrame or object
        A table is a DataFrame, in which factors are categorical and an integer column with missing values is float.
        Anything else is as `readRDS` gives it. A name under which R loads several objects, such as "state", gives a
        dict of them. The list has the columns Package, Item, Class and Size.

    Examples
    --------
    >>> from rstyle import data
    >>> data("Auto").shape
    (392, 9)
    >>> data("Boston").shape, data("Boston", package="MASS").shape
    ((506, 13), (506, 14))
    >>> data(package="ISLR").head(2)
      Package     Item       Class       Size
    1    ISLR     Auto  data.frame    392 x 9
    2    ISLR  Caravan  data.frame  5822 x 86
    """
    if name is None:
        return data_listing(package)
    path = _find_file(name, package)
    if (request := text_request(path)) is not None:
        return read(request)
    saved = read_workspace(path)
    if name not in saved:
        return {key: _with_row_numbers(value) for key, value in Converter().variables(saved).items()}
    return _with_row_numbers(Converter().value(saved[name]))


def r_data(name: str, package: str | None) -> values.RObject:
    """What `data` gives, as an R value."""
    objects = r_objects(_find_file(name, package))
    objects = values.List(map(_without_times, objects.data), objects.names)
    return objects.get(name) if objects.names is not None and name in objects.names else objects


def data_listing(package: str | None) -> pd.DataFrame:
    rows = [
        (holder, name, entry.kind, " x ".join(map(str, entry.shape)))
        for holder in (index.packages() if package is None else [package])
        for name, entry in _entries_of(holder).items()
    ]
    return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1), ["Package", "Item", "Class", "Size"])


def _entries_of(package: str) -> Mapping[str, index.Entry]:
    if not isinstance(package, str):
        raise ArgumentError(f"package must be a string such as 'MASS', not a {type(package).__name__}")
    if not (entries := index.entries(package)):
        hint = suggestion(package, index.packages())
        raise InputError(f"there is no package {package!r}; install_packages({package!r}) fetches its data{hint}")
    return entries


def _file_in(entries: Mapping[str, index.Entry], name: str) -> Path | None:
    """The file with the object of that name, or else the file of that name."""
    entry = entries.get(name) or next((entry for entry in entries.values() if entry.topic == name), None)
    return None if entry is None else entry.folder / entry.file


def _find_file(name: str, package: str | None) -> Path:
    if not isinstance(name, str):
        raise ArgumentError(f"name must be a string such as 'Auto', not a {type(name).__name__}")
    path = _search(name) if package is None else _file_in(_entries_of(package), name)
    if path is None:
        raise InputError(_not_found(name, package))
    return path


def _search(name: str) -> Path | None:
    """The file of a data set in any package.

    Bundled data comes before installed, so that no installation changes what a working program loads.
    """
    for package in _PREFERRED:
        if path := _file_in(index.bundled_entries(package), name):
            return path
    for entries_of in (index.bundled_entries, index.entries):
        found = {package: path for package in index.packages() if (path := _file_in(entries_of(package), name))}
        if len(found) > 1:
            raise InputError(f"the packages {listing(found)} each have a data set {name!r}; choose with package=")
        if found:
            return found.popitem()[1]
    return None


def _not_found(name: str, package: str | None) -> str:
    if package is None:
        known = [item for holder in index.packages() for item in index.names_in(holder)]
        advice = "; data() lists them, and install_packages('its package') fetches any other package's data"
        return f"no data set {name!r}{advice}{suggestion(name, known)}"
    if holders := index.packages_with(name):
        advice = f"; it is in {listing(holders)}"
    elif package in index.installed_packages() or package == "datasets":
        advice = f"; data(package={package!r}) lists them"
    else:
        advice = f"; the largest are not bundled, and install_packages({package!r}) fetches them"
    return f"no data set {name!r} in {package}{advice}{suggestion(name, index.names_in(package))}"


def _with_row_numbers(table: object) -> object:
    """Row names that are all whole numbers become integers, whether R holds them so or as text."""
    if not isinstance(table, pd.DataFrame):
        return table
    labels = table.index
    if labels.dtype.kind == "O":
        texts = list(map(str, labels.tolist()))
        if _WHOLE_NUMBERS.fullmatch(",".join(texts)) and all(map(str.isdecimal, texts)):
            labels = pd.Index(np.array(texts, np.int64))
    automatic = pd.RangeIndex(1, len(labels) + 1)
    table.index = automatic if labels.dtype.kind == "i" and automatic.equals(labels) else labels
    return table


def _without_times(value: values.RObject) -> values.RObject:
    """A time series as its numbers, also where it is a column, since rstyle has none of R's methods for one."""
    if isinstance(value, values.DataFrame) and any("ts" in column.classes for column in value.column_values()):
        return values.DataFrame(map(_without_times, value.data), value.names, value.row_names)  # type: ignore[arg-type]
    if isinstance(value, values.Vector) and "ts" in value.classes:
        return without_class(value, *value.classes).with_attributes({"tsp": None})
    return value

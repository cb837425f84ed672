"""``data``: the data sets that ship with rstyle, and those of installed packages."""

from pathlib import Path
from typing import Any

import pandas as pd

from rstyle.datasets import index
from rstyle.datasets.saved_objects import load
from rstyle.errors import ArgumentError, InputError, suggestion
from rstyle.runtime.arguments import public


@public
def data(name: str, package: str | None = None) -> Any:
    """Load a bundled data set, with R's columns, level order and row names.

    Mirrors R's ``utils::data``, but returns the table instead of assigning it. Each call gives a new copy.

    Parameters
    ----------
    name : str
        From ISLR2: Auto, Bikeshare, Boston, BrainCancer, Caravan, Carseats, College, Credit, Default, Hitters, OJ,
        Portfolio, Publication, Smarket, Wage, Weekly. From base R: airquality, iris, longley, mtcars, swiss,
        ToothGrowth, trees, warpbreaks. From carData: Duncan, Prestige.

    Returns
    -------
    DataFrame
        Factors are categorical. An integer column with missing values is float.

    Examples
    --------
    >>> from rstyle import data
    >>> data("Auto").shape
    (392, 9)
    """
    table = load(find_file(name, package))[name]
    if isinstance(table, pd.DataFrame) and not isinstance(table.index, pd.RangeIndex):
        table.index = _numbered(table.index)
    return table


def _numbered(labels: pd.Index) -> pd.Index:
    """Row names that are all whole numbers as integers, whether R holds them so or as text."""
    texts = list(map(str, labels.tolist()))
    if not all(text.isdecimal() and len(text) < 10 and text == str(int(text)) for text in texts):
        return labels
    numbers = pd.Index(list(map(int, texts)))
    automatic = pd.RangeIndex(1, len(labels) + 1)
    return automatic if automatic.equals(numbers) else numbers


def find_file(name: str, package: str | None) -> Path:
    if not isinstance(name, str):
        raise ArgumentError(f"name must be a string such as 'Auto', not a {type(name).__name__}")
    holders = [holder for holder in index.packages_with(name) if package in (None, holder)]
    if not holders:
        known = [known for holder in index.packages() for known in index.names_in(holder)]
        raise InputError(f"no data set {name!r}{suggestion(name, known)}")
    return index.folder_of(holders[0]) / index.entries(holders[0])[name].file

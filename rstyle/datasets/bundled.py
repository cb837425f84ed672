"""The data sets that ship with rstyle.

Each is a gzip file: one line of JSON that describes the row names and then each column, followed by the
columns' bytes in that order. Doubles are stored as R holds them, so no decimal conversion can change a bit.
"""

import gzip
import io
import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rstyle.errors import ArgumentError, InputError, listing, suggestion
from rstyle.runtime.arguments import public

_FOLDER = Path(__file__).with_name("tables")


@public
def data(name: str) -> pd.DataFrame:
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
    if not isinstance(name, str):
        raise ArgumentError(f"name must be a string such as 'Auto', not a {type(name).__name__}")
    paths = {path.stem: path for path in _FOLDER.glob("*.gz")}
    if name not in paths:
        hint = suggestion(name, paths) or f"; there are {listing(sorted(paths, key=str.casefold), len(paths))}"
        raise InputError(f"no data set {name!r}{hint}")
    content = io.BytesIO(gzip.decompress(paths[name].read_bytes()))
    header = json.loads(content.readline())
    labels, *columns = (_read_column(content, about, header["rows"]) for about in header["columns"])
    automatic = pd.RangeIndex(1, header["rows"] + 1)
    index = automatic if automatic.equals(pd.Index(labels)) else pd.Index(labels)
    return pd.DataFrame(dict(zip(header["names"], columns, strict=True)), index=index)


def _read_column(content: io.BytesIO, about: dict[str, Any], length: int) -> Any:
    if about["type"] == "character":
        return about["values"]
    storage = np.dtype(about["storage"])
    values = np.frombuffer(content.read(length * storage.itemsize), storage)
    if about["type"] == "factor":
        return pd.Categorical.from_codes(values.copy(), about["levels"], about["ordered"])
    return values.astype(np.int64 if about["type"] == "integer" else np.float64)

"""R values as the paragraphs and tables of a report."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import pandas as pd

from rstyle.errors import ArgumentError
from rstyle.rtext.reports import Part, Reportable
from rstyle.runtime.arguments import unwrapped
from rstyle.values.to_python import to_numpy, to_pandas
from rstyle.values.vectors import DataFrame, Matrix, Vector

FROM_R_CLASS: dict[str, Callable[[Vector], object]] = {}
"""For an R class such as "anova", what turns a value of that class back into the result that has the methods."""


def parts_of(x: Vector) -> list[Part]:
    for name in x.classes:
        if name in FROM_R_CLASS:
            return _item_parts(FROM_R_CLASS[name](x))
    if x.type == "list" and x.dim is None and not isinstance(x, DataFrame):
        return _list_parts(x)
    if x.ndim > 2:
        return [_cell_by_cell(x)]
    table = to_pandas(x)
    assert isinstance(table, pd.Series | pd.DataFrame)
    if isinstance(x, Matrix) and x.labels(1) is None:
        return [table.set_axis(pd.RangeIndex(1, x.shape[1] + 1), axis=1)]  # type: ignore[arg-type]
    return [table]


def _list_parts(x: Vector) -> list[Part]:
    """Each item under its name."""
    names = [""] * x.length if x.names is None else x.names.tolist()
    parts: list[Part] = []
    for name, item in zip(names, x.data, strict=True):
        if name:
            parts.append(name)
        parts += _item_parts(unwrapped(item))
    return parts


def _item_parts(item: object) -> list[Part]:
    if isinstance(item, Reportable):
        return item.report_parts()
    if item is None or isinstance(item, str):
        return [item or "NULL"]
    raise ArgumentError(f"this list holds a {type(item).__name__}, which cannot go in a report")


def _cell_by_cell(x: Vector) -> pd.DataFrame:
    """An array with a row for each cell, and a column of labels for each dimension."""
    places = np.unravel_index(np.arange(x.length), x.shape, order="F")
    names = x.dimnames or [None] * x.ndim
    columns = [place + 1 if labels is None else labels[place] for place, labels in zip(places, names, strict=True)]
    table = pd.DataFrame(dict(enumerate([*columns, to_numpy(x).ravel("F")])))
    return table.set_axis([*(x.titles or [""] * x.ndim), ""], axis=1)

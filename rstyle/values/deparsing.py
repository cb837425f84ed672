"""An R value as the R code that would make it."""

from __future__ import annotations

import numpy as np

from rstyle.rtext.identifiers import backticked
from rstyle.rtext.layout import quoted
from rstyle.values.coercion import as_text
from rstyle.values.making import character
from rstyle.values.vectors import Factor, RObject, Vector


def deparse(x: RObject, exact: bool = True) -> str:
    """The code for the cells and their names. Unless it is to be `exact`, integers go without their ``L``."""
    if not isinstance(x, Vector) or x.type == "NULL":
        return "NULL" if x is None or isinstance(x, Vector) else str(x)
    if isinstance(x, Factor) or x.timed is not None:
        x = Vector(np.asarray(x.data), x.type, x.names)
    if x.type == "list":
        return f"list({_named(x, [deparse(item, exact) for item in x.data])})"
    if x.length == 0:
        return f"{'numeric' if x.type == 'double' else x.type}(0)"
    if x.type == "integer" and x.length > 1 and x.names is None and (np.diff(x.data) == 1).all():
        return f"{int(x.data[0])}:{int(x.data[-1])}"
    suffix = "L" if exact and x.type == "integer" else ""
    write = quoted if x.type == "character" else lambda text: text + suffix
    cells = ["NA" if text is None else write(text) for text in as_text(x).data]
    return cells[0] if x.length == 1 and x.names is None else f"c({_named(x, cells)})"


def item_texts(x: Vector) -> Vector:
    """R's ``as.character`` of a list: one string stays as it is, and any other item becomes R code."""
    return character(
        item.data[0]
        if isinstance(item, Vector) and item.type == "character" and item.length == 1
        else deparse(item, exact=False)
        for item in x.data
    )


def _named(x: Vector, cells: list[str]) -> str:
    names = [""] * x.length if x.names is None else x.names
    return ", ".join(f"{backticked(name)} = {cell}" if name else cell for name, cell in zip(names, cells, strict=True))

"""R's ``print`` of its values."""

from __future__ import annotations

import numpy as np

from rstyle.rtext.identifiers import backticked
from rstyle.rtext.layout import matrix_text, vector_text
from rstyle.values.vectors import DataFrame, Factor, Matrix, RObject, Vector


def _cells(x: Vector) -> np.ndarray:
    if isinstance(x, Factor) or x.type == "character":
        return x.strings()
    if x.type == "logical" and x.is_na().any():
        return np.where(x.is_na(), None, (x.data == 1).astype(object))
    return np.asarray(x).ravel("F") if not x.counts_from_one else x.data


def print_text(x: RObject, prefix: str = "") -> str:
    """What R's ``print`` writes, without the last newline."""
    if not isinstance(x, Vector) or x.type == "NULL":
        return "NULL" if x is None or isinstance(x, Vector) else repr(x)
    if isinstance(x, DataFrame):
        return matrix_text([_cells(part) for part in x.data], x.row_labels(), x.names, quote=False, right=True)
    if x.type == "list":
        names = [""] * x.length if x.names is None else x.names
        tags = [f"{prefix}${backticked(name)}" if name else f"{prefix}[[{i}]]" for i, name in enumerate(names, 1)]
        return "\n".join(f"{tag}\n{print_text(item, tag)}\n" for tag, item in zip(tags, x.data, strict=True))
    if isinstance(x, Matrix):
        return matrix_text(list(_cells(x).reshape(x.ncol, x.nrow)), x.labels(0), x.labels(1))
    if isinstance(x, Factor):
        return f"{vector_text(_cells(x), x.names, quote=False)}\nLevels: {(' < ' if x.ordered else ' ').join(x.levels)}"
    return vector_text(_cells(x), x.names)

"""Dropping what is incomplete: ``na.omit``."""

from __future__ import annotations

import numpy as np

from rstyle.base.registry import r_function
from rstyle.values import DataFrame, Matrix, Vector, character, objects, take_rows


def incomplete_rows(x: Vector) -> np.ndarray:
    """Which rows of a data frame or a matrix, or elements of a vector, hold NA."""
    if isinstance(x, DataFrame):
        gaps = np.zeros(x.nrow, bool)
        for column in x.column_values():
            gaps |= incomplete_rows(column)
        return gaps
    if x.type == "list":
        return np.zeros(len(x), bool)
    return np.asarray(x.is_na().reshape(x.ncol, x.nrow).any(axis=0)) if isinstance(x, Matrix) else x.is_na()


@r_function("na.omit")
def na_omit(object: Vector) -> Vector:
    """The complete rows or elements. The attribute ``na.action`` has the places of the others."""
    x = object
    if len(x.dim or ()) > 2 or not (gaps := incomplete_rows(x)).any():
        return x
    dropped = np.flatnonzero(gaps)
    names = x.labels(0) if isinstance(x, Matrix) else x.names
    if isinstance(x, DataFrame):
        names = objects(map(str, (dropped + 1 if isinstance(x.row_names, range) else x.row_names[dropped]).tolist()))
    else:
        if isinstance(x, Matrix):
            # R lists a matrix's rows in the order in which their gaps come, column by column.
            dropped = np.fromiter(dict.fromkeys((np.flatnonzero(x.is_na()) % x.nrow).tolist()), np.intp)
        names = None if names is None else names[dropped]
    omitted = Vector(dropped + 1, "integer", names).with_attributes({"class": character(["omit"])})
    return take_rows(x, np.flatnonzero(~gaps)).with_attributes({"na.action": omitted})

"""Dropping what is incomplete: ``na.omit``."""

from __future__ import annotations

import numpy as np

from rstyle.base.objects.dimensions import incomplete_rows
from rstyle.base.registry import r_function
from rstyle.values import DataFrame, Matrix, Vector, character, objects, take_rows


@r_function("na.omit")
def na_omit(object: Vector) -> Vector:
    """The complete rows or elements. The attribute ``na.action`` has the places of the others."""
    x = object
    is_plain_list = x.type == "list" and not isinstance(x, DataFrame)
    if is_plain_list or len(x.dim or ()) > 2 or not (gaps := np.logical_or.reduce(incomplete_rows(x))).any():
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

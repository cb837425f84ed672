"""The ways to treat incomplete rows beside ``na.omit``, which are mostly given to a fit as its ``na.action``."""

from __future__ import annotations

import numpy as np

from rstyle.base.modelling.omitting import na_omit
from rstyle.base.objects.dimensions import incomplete_rows
from rstyle.base.registry import r_function
from rstyle.errors import InputError
from rstyle.values import Vector, character


@r_function("na.exclude")
def _na_exclude(object: Vector) -> Vector:
    """As ``na.omit``. A fit that is given it pads its residuals and predictions with NA for the incomplete rows."""
    complete = na_omit(object)
    omitted = complete.attributes.get("na.action")
    if not isinstance(omitted, Vector):
        return complete
    return complete.with_attributes({"na.action": omitted.with_attributes({"class": character(["exclude"])})})


@r_function("na.fail")
def _na_fail(object: Vector) -> Vector:
    """The object, or an error if it has a missing value."""
    if np.any(incomplete_rows(object)):
        raise InputError("missing values in object")
    return object


@r_function("na.pass")
def _na_pass(object: Vector) -> Vector:
    """The object, with whatever is missing in it."""
    return object

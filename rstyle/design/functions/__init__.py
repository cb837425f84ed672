"""The R functions that a formula can call. To add one, write it in the fitting module under ``@r_function``."""

from rstyle.design.functions import (
    aggregates,
    bases,
    calendar,
    categorical,
    elementwise,
    intervals,
    splines,
    strings,
    vectors,
)
from rstyle.design.functions.registry import find_function

__all__ = [
    "aggregates",
    "bases",
    "calendar",
    "categorical",
    "elementwise",
    "find_function",
    "intervals",
    "splines",
    "strings",
    "vectors",
]

"""R's constants."""

import math
import string

from rstyle.base.registry import CONSTANTS
from rstyle.values import character, double, logical, missing_values

_MONTHS = "January February March April May June July August September October November December"

CONSTANTS.update(
    {
        "pi": lambda: double([math.pi]),
        "TRUE": lambda: logical([True]),
        "FALSE": lambda: logical([False]),
        "T": lambda: logical([True]),
        "F": lambda: logical([False]),
        "Inf": lambda: double([math.inf]),
        "NaN": lambda: double([math.nan]),
        "NA": lambda: missing_values("logical"),
        "NA_integer_": lambda: missing_values("integer"),
        "NA_real_": lambda: missing_values("double"),
        "NA_character_": lambda: missing_values("character"),
        "letters": lambda: character(string.ascii_lowercase),
        "LETTERS": lambda: character(string.ascii_uppercase),
        "month.name": lambda: character(_MONTHS.split()),
        "month.abb": lambda: character(month[:3] for month in _MONTHS.split()),
    }
)

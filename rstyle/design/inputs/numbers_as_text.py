"""Recognising a column of numbers that was read as text, which R would turn into a dummy for each value."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rstyle.errors import listing

_CLEAN = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")
# Decimal commas, thousands marks, currency and percent signs, detection limits, accountants' brackets.
# A leading zero marks a code such as 01234.
_NUMBER_LIKE = re.compile(r"\s*[-+−$€£<>(]{0,2} ?(?!0\d)(\d{1,3}(,\d\d)*([ ,.'’\u00a0\u202f]\d{3})+|\d*)([.,]\d+)?"
                          r"(?<=\d)([eE][-+]?\d+)?\s*[%€)]?\s*")  # fmt: skip
MANY = 10
_MANY_WHOLE = 31
"""Months, hours and days of the month are often kept as text on purpose."""
_SHARE = 0.8
_GAPS = frozenset({"n/a", "#n/a", "nan", "null", "?", ".", "#div/0!", "#value!"})


def sign_of_numbers(labels: Sequence[str], is_response: bool = False) -> str | None:
    """Words that say why these distinct values look like numbers read as text, or None if they may be levels."""
    if is_response and 2 < len(labels) <= MANY + 1:
        # Among 0 and 1, a mark for a missing value would be counted as a success.
        strays = not_numbers(labels)
        if 0 < len(strays) < len(labels) - 1 and all(stray.strip().lower() in _GAPS for stray in strays):
            return f"its values are numbers, but for {listing(strays)}"
    if len(labels) <= MANY:
        return None
    numeric = sum(_NUMBER_LIKE.fullmatch(label) is not None for label in labels)
    if numeric <= MANY or numeric < _SHARE * len(labels):
        return None
    if strays := not_numbers(labels):
        return f"{len(labels)} distinct values look like numbers, but for {listing(strays)}"
    if len(labels) <= _MANY_WHOLE and all(label.isdigit() for label in labels):
        return None
    return f"its {len(labels)} distinct values are all numbers, such as {listing(labels, 3)}"


def not_numbers(labels: Sequence[str]) -> list[str]:
    """The labels that R could not read as numbers. Those that look least like numbers come first."""
    strays = [label for label in labels if not _CLEAN.fullmatch(label)]
    return sorted(strays, key=lambda label: _NUMBER_LIKE.fullmatch(label) is not None)

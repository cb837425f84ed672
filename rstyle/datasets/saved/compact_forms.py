"""The short forms (ALTREP) in which R saves sequences, numbers turned to text, and vectors known to be sorted."""

import math
from dataclasses import replace

import numpy as np

from rstyle.datasets.saved.tree import NA_INTEGER, Container, FormatError, RObject, Symbol, Vector
from rstyle.rtext.numbers import format_numbers
from rstyle.values import is_na_real

# The bytes that a value takes once it has become a Python result.
_NUMBER_SIZE, _STRING_SIZE = 8, 64
# R itself accepts no wider range for the option scipen.
_SCIPEN_RANGE = (-9, 9999)
_NUMERIC = ("integer", "double")
_DAMAGED = "it is damaged: a vector in one of R's compact forms has the wrong parts"


class Expander:
    """Writes compact forms out in full. A few bytes can stand for any length, so they share a limit on their size."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._used = 0

    def expand(self, description: RObject | None, state: RObject | None) -> RObject:
        """The object without its attributes. ``description`` holds the names of the form and of its package."""
        form = description.items[0] if isinstance(description, Container) and description.items else None
        if not isinstance(form, Symbol):
            raise FormatError(_DAMAGED)
        if form.name in ("compact_intseq", "compact_realseq"):
            return self._sequence(state, is_integer=form.name == "compact_intseq")
        if form.name == "deferred_string":
            return self._text(*_pair(state))
        if form.name.startswith("wrap_"):
            return replace(_pair(state)[0], attributes={})
        return RObject(f"vector in the compact form {form.name}")

    def _reserve(self, size: int) -> None:
        self._used += size
        if self._used > self._limit:
            raise FormatError(f"its sequences unpack to more than {self._limit:,} bytes; save it with version = 2")

    def _sequence(self, state: RObject | None, is_integer: bool) -> Vector:
        if not (isinstance(state, Vector) and state.type in _NUMERIC and len(state.values) == 3):
            raise FormatError(_DAMAGED)
        length, first, step = state.values.tolist()
        if not (math.isfinite(length + first) and length >= 0 and step in (1, -1)):
            raise FormatError(_DAMAGED)
        self._reserve(int(length) * _NUMBER_SIZE)
        if not is_integer:
            return Vector("double", first + step * np.arange(int(length), dtype=np.float64))
        if max(abs(first), abs(first + step * (length - 1))) >= -NA_INTEGER:
            raise FormatError(_DAMAGED)
        return Vector("integer", int(first) + int(step) * np.arange(int(length), dtype=np.int32))

    def _text(self, numbers: RObject, options: RObject) -> Vector:
        """What ``as.character`` gives, under the options scipen and OutDec as they were when it was called."""
        if not (isinstance(numbers, Vector) and numbers.type in _NUMERIC):
            raise FormatError(_DAMAGED)
        if not (isinstance(options, Vector) and options.type == "integer" and len(options.values) == 1):
            raise FormatError(_DAMAGED)
        self._reserve(len(numbers.values) * _STRING_SIZE)
        distinct, places = np.unique(numbers.values, return_inverse=True)
        if numbers.type == "integer":
            written = list(map(str, distinct.tolist()))
            missing = numbers.values == NA_INTEGER
        else:
            scipen = int(np.clip(options.values[0], *_SCIPEN_RANGE))
            point = (options.first_text("OutDec") or ".")[0]
            written = [_as_character(value, scipen).replace(".", point) for value in distinct.tolist()]
            missing = is_na_real(numbers.values)
        texts = np.array(written, dtype=object)[places]
        texts[missing] = None
        return Vector("character", texts)


def _pair(state: RObject | None) -> tuple[RObject, RObject]:
    if isinstance(state, Container) and len(state.items) == 2:
        first, second = state.items
        if first is not None and second is not None:
            return first, second
    raise FormatError(_DAMAGED)


def _as_character(value: float, scipen: int) -> str:
    # Most numbers are no longer in fixed notation than in scientific, and for those C's format is R's.
    text = f"{value:.15g}"
    if scipen >= 0 and 1e-3 <= abs(value) < 1e14 and not text.endswith("00000"):
        return text
    return format_numbers([value], digits=15, na="NaN", scipen=scipen)[0].lstrip()

"""The errors and warnings that rstyle raises, and the phrases that their messages share."""

import difflib
import warnings
from collections.abc import Iterable
from itertools import islice

from rstyle.runtime.callers import frames_to_caller


class InputError(ValueError):
    """An argument or the data cannot be used as given."""


class FormulaError(InputError):
    """A formula cannot be parsed or evaluated."""


class ArgumentError(TypeError):
    """An argument has an unknown name or the wrong type."""


class NotPorted(NotImplementedError):
    """A script has reached a statement that was not translated from R. ``try`` and ``tryCatch`` never catch this."""


class RWarning(UserWarning):
    """A result was computed, but may not be what was meant."""


def warn(message: str) -> None:
    """Issue a warning that points at the user's line."""
    warnings.warn(message, RWarning, stacklevel=frames_to_caller())


def suggestion(word: object, candidates: Iterable[object]) -> str:
    """The clause ``; did you mean 'x'?`` for the nearest candidate, or nothing if none is near."""
    by_folded = {str(candidate).casefold(): str(candidate) for candidate in candidates}
    nearest = difflib.get_close_matches(str(word).casefold(), by_folded, n=1)
    return f"; did you mean {by_folded[nearest[0]]!r}?" if nearest else ""


def listing(values: Iterable[object], most: int = 6) -> str:
    """The first few values, quoted and separated by commas."""
    first = [repr(str(value)) for value in islice(values, most + 1)]
    return ", ".join([*first[:most], "..."] if len(first) > most else first)

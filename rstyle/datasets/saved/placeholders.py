"""What stands in for a saved object that cannot be loaded, so that the rest of the file can be."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from rstyle.datasets.saved.tree import RObject
from rstyle.errors import InputError, warn

Convert: TypeAlias = Callable[[RObject | None], object]

# Python cannot print, copy or compare lists that are nested much deeper.
DEPTH_LIMIT = 100

_KINDS = {
    "closure": "function",
    "builtin": "function",
    "special": "function",
    "language": "call",
    "externalptr": "external pointer",
    "weakref": "weak reference",
}


@dataclass(frozen=True, repr=False)
class Placeholder:
    """Stands for an R object that has no Python form. ``kind`` says what it was, such as "function" or "formula"."""

    kind: str
    reason: str = "it has no Python form"

    def __repr__(self) -> str:
        return f"<R {self.kind}, not loaded: {self.reason}>"


def kind_of(source: RObject | None) -> str:
    if source is None:
        return "NULL"
    return source.first_text("class") or _KINDS.get(source.type, source.type)


def value_or_placeholder(convert: Convert, name: object, source: RObject | None) -> object:
    try:
        return convert(source)
    except InputError as error:
        warn(f"{name!r} is not loaded: {error}")
        return Placeholder(kind_of(source), str(error))


def check_depth(depth: int) -> None:
    if depth >= DEPTH_LIMIT:
        raise InputError(f"lists are nested more than {DEPTH_LIMIT} deep")

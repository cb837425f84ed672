"""The objects of a saved file as R holds them, with their types, missing values and attributes. NULL is ``None``."""

from dataclasses import dataclass, field

import numpy as np

NA_INTEGER = np.iinfo(np.int32).min


class FormatError(Exception):
    """The bytes are not what R writes, or they pass one of the reader's limits."""


@dataclass(eq=False, repr=False, slots=True)
class RObject:
    """An object of R's ``typeof``. Types with nothing to keep (S4, bytecode, pointers) are of this class itself."""

    type: str
    attributes: dict[str, "RObject | None"] = field(default_factory=dict, kw_only=True)

    def text_attribute(self, name: str) -> list[str | None]:
        """The strings of an attribute, or none if it is absent or not text."""
        attribute = self.attributes.get(name)
        if isinstance(attribute, Vector) and attribute.type == "character":
            return list(attribute.values.tolist())
        return []

    def first_text(self, name: str) -> str | None:
        """The first string of an attribute, if it has one."""
        attribute = self.attributes.get(name)
        if isinstance(attribute, Vector) and attribute.type == "character" and len(attribute.values):
            return attribute.values[0]
        return None


@dataclass(eq=False, repr=False, slots=True)
class Vector(RObject):
    """An atomic vector, always flat: a matrix is in column order and has the attribute ``dim``.

    "logical" and "integer" are int32 with ``NA_INTEGER``, "double" and "complex" keep the bits that tell NA from NaN,
    "raw" is uint8, and "character" is an object array with ``None`` for NA.
    """

    values: np.ndarray


@dataclass(eq=False, repr=False, slots=True)
class Container(RObject):
    """A "list", "expression", "pairlist", "language" or "...". The tags of the last three are in ``names`` too."""

    items: list[RObject | None]


@dataclass(eq=False, repr=False, slots=True)
class Symbol(RObject):
    """A "symbol", or the name of a "builtin" or "special" function. A missing argument has an empty name."""

    name: str


@dataclass(eq=False, repr=False, slots=True)
class Closure(RObject):
    """A function written in R."""

    environment: RObject | None
    formals: RObject | None
    body: RObject | None


@dataclass(eq=False, repr=False, slots=True)
class Promise(RObject):
    """An argument of a call, which has a value only if it was used before the file was saved."""

    environment: RObject | None
    value: RObject | None
    expression: RObject | None


@dataclass(eq=False, repr=False, slots=True)
class Environment(RObject):
    """The one kind of container that several objects can share, and that can hold itself.

    R saves the global environment, packages and namespaces by ``name`` alone, without their variables.
    """

    name: str | None = None
    variables: dict[str, RObject | None] = field(default_factory=dict)
    parent: RObject | None = None

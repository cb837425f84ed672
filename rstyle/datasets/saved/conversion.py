"""From a tree of R objects to Python's values. What has no Python form becomes a placeholder."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import SimpleNamespace

from rstyle.datasets.saved.frames import data_frame, refuse_repeats
from rstyle.datasets.saved.times import CLOCK_FIELDS, clock_times
from rstyle.datasets.saved.tree import Container, Environment, Promise, RObject, Symbol, Vector
from rstyle.datasets.saved.vectors import numbers_of, vector_value
from rstyle.errors import InputError, warn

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
# An attribute cannot be NULL, so R puts this symbol in an S4 slot that is.
_NULL_SLOT = "\x01NULL\x01"


@dataclass(frozen=True, repr=False)
class Placeholder:
    """Stands for an R object that has no Python form. ``kind`` says what it was, such as "function" or "formula"."""

    kind: str
    reason: str = "it has no Python form"

    def __repr__(self) -> str:
        return f"<R {self.kind}, not loaded: {self.reason}>"


class Converter:
    def __init__(self) -> None:
        self._depth = 0
        self._environments: dict[Environment, dict[str, object]] = {}

    def value(self, source: RObject | None) -> object:
        if source is None:
            return None
        if isinstance(source, Vector):
            return vector_value(source)
        if self._depth >= DEPTH_LIMIT:
            raise InputError(f"lists are nested more than {DEPTH_LIMIT} deep")
        self._depth += 1
        try:
            return self._composite(source)
        finally:
            self._depth -= 1

    def variables(self, variables: Mapping[str, RObject | None]) -> dict[str, object]:
        """The value of each variable. One that cannot be converted does not keep the others from loading."""
        return {name: self._value_or_placeholder(name, source) for name, source in variables.items()}

    def _value_or_placeholder(self, name: str | int, source: RObject | None) -> object:
        try:
            return self.value(source)
        except InputError as error:
            warn(f"{name!r} is not loaded: {error}")
            return Placeholder(_kind(source), str(error))

    def _composite(self, source: RObject) -> object:
        if isinstance(source, Container) and source.type in ("list", "pairlist"):
            classes = source.text_attribute("class")
            if "data.frame" in classes:
                return data_frame(source, self.value)
            if "POSIXlt" in classes:
                fields = dict(zip(source.text_attribute("names") or CLOCK_FIELDS[::-1], source.items, strict=False))
                return clock_times({name: numbers_of(fields.get(name), f"a time's {name}") for name in CLOCK_FIELDS})
            return self._list(source)
        if isinstance(source, Environment):
            return self._environment(source)
        if isinstance(source, Symbol) and source.type == "symbol":
            return None if source.name == _NULL_SLOT else source.name
        if isinstance(source, Promise) and (source.value is None or source.value.type != "unbound"):
            return self.value(source.value)
        if source.type == "S4":
            if source.first_text("class") == "dgCMatrix":
                return _sparse(source)
            return SimpleNamespace(**self.variables(source.attributes))
        return Placeholder(_kind(source))

    def _list(self, source: Container) -> object:
        """A dict if any item has a name, in which the others go by their position from 1. Otherwise a list."""
        names = source.text_attribute("names")
        if not any(names):
            return [self.value(item) for item in source.items]
        if len(names) != len(source.items):
            raise InputError(f"a list has {len(names)} names for {len(source.items)} items")
        keys: list[str | int] = [name or place for place, name in enumerate(names, start=1)]
        refuse_repeats(keys)
        items = zip(keys, source.items, strict=True)
        # The user did not choose the parts of a fit or the like, so an odd one must not cost them the rest.
        if "class" in source.attributes:
            return {key: self._value_or_placeholder(key, item) for key, item in items}
        return {key: self.value(item) for key, item in items}

    def _environment(self, source: Environment) -> object:
        """A dict of the variables, which is shared wherever the environment was."""
        if source.name is not None:
            return Placeholder(f"environment {source.name}", "R saves only its name")
        if source not in self._environments:
            self._environments[source] = {}
            self._environments[source].update(self.variables(source.variables))
        return self._environments[source]


def _kind(source: RObject | None) -> str:
    if source is None:
        return "NULL"
    return source.first_text("class") or _KINDS.get(source.type, source.type)


def _sparse(source: RObject) -> object:
    from scipy.sparse import csc_array

    values, rows, starts, shape = (
        numbers_of(source.attributes.get(slot), f"slot {slot} of a sparse matrix") for slot in ("x", "i", "p", "Dim")
    )
    # scipy's compiled routines trust these numbers, so they are checked in full.
    if any(part.dtype.kind != "i" for part in (rows, starts, shape)) or (starts[1:] < starts[:-1]).any():
        raise InputError("a sparse matrix has invalid positions or dimensions")
    try:
        matrix = csc_array((values, rows, starts), shape=tuple(shape.tolist()))
        matrix.check_format(full_check=True)
    except ValueError as error:
        raise InputError(f"a sparse matrix is damaged ({error})") from None
    return matrix

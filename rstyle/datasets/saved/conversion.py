"""From a tree of R objects to Python's values. What has no Python form becomes a placeholder."""

from collections.abc import Mapping
from types import SimpleNamespace

from rstyle.datasets.saved.frames import data_frame, has_matrix_column, refuse_repeats
from rstyle.datasets.saved.placeholders import Placeholder, check_depth, kind_of, value_or_placeholder
from rstyle.datasets.saved.r_values import r_value
from rstyle.datasets.saved.tree import Container, Environment, Promise, RObject, Symbol, Vector
from rstyle.datasets.saved.vectors import clock_times_of, numbers_of, vector_value
from rstyle.errors import InputError

# An attribute cannot be NULL, so R puts this symbol in an S4 slot that is.
_NULL_SLOT = "\x01NULL\x01"


class Converter:
    def __init__(self) -> None:
        self._depth = 0
        self._environments: dict[Environment, dict[str, object]] = {}

    def value(self, source: RObject | None) -> object:
        if source is None:
            return None
        if isinstance(source, Vector):
            return vector_value(source)
        check_depth(self._depth)
        self._depth += 1
        try:
            return self._composite(source)
        finally:
            self._depth -= 1

    def variables(self, variables: Mapping[str, RObject | None]) -> dict[str, object]:
        """The value of each variable. One that cannot be converted does not keep the others from loading."""
        return {name: value_or_placeholder(self.value, name, source) for name, source in variables.items()}

    def _composite(self, source: RObject) -> object:
        if isinstance(source, Container) and source.type in ("list", "pairlist"):
            classes = source.text_attribute("class")
            if "data.frame" in classes:
                return r_value(source, self._depth) if has_matrix_column(source) else data_frame(source, self.value)
            if "POSIXlt" in classes:
                return clock_times_of(source)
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
        return Placeholder(kind_of(source))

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
        # The user did not choose the parts of a fit or the like, so one that cannot be loaded must not stop the rest.
        if "class" in source.attributes:
            return {key: value_or_placeholder(self.value, key, item) for key, item in items}
        return {key: self.value(item) for key, item in items}

    def _environment(self, source: Environment) -> object:
        """A dict of the variables, which is shared wherever the environment was."""
        if source.name is not None:
            return Placeholder(f"environment {source.name}", "R saves only its name")
        if source not in self._environments:
            self._environments[source] = {}
            self._environments[source].update(self.variables(source.variables))
        return self._environments[source]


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

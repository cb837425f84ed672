"""Finding a value by its name, among a table's columns, the attached tables and the caller's variables."""

from __future__ import annotations

from types import ModuleType

from rstyle.base.registry import CONSTANTS, r_function
from rstyle.base.search_path import attached_column
from rstyle.errors import InputError
from rstyle.r.catalogue import find, helper, member
from rstyle.r.helpers import value
from rstyle.r.language import MISSING
from rstyle.runtime.arguments import python_name
from rstyle.runtime.callers import caller_frame
from rstyle.values import List, as_value


@helper
def attached(name: str, otherwise: object = MISSING) -> object:
    """The column of that name in the latest attached table that has one, or else `otherwise`, or R's function."""
    found = attached_column(name, MISSING)
    if found is not MISSING:
        return value(found)
    if otherwise is not MISSING:
        return otherwise
    if function := find(name):
        return member(function.python_name)
    raise InputError(f"object {name!r} not found; no attached table has such a column")


@helper
def column(table: object, name: str, otherwise: object = MISSING) -> object:
    """What a name means inside R's ``with``: the table's column, or else `otherwise`, or an attached column."""
    columns = as_value(table)
    if isinstance(columns, List) and columns.names is not None and name in columns.names:
        return value(columns.get(name))
    return attached(name) if otherwise is MISSING else value(otherwise)


@helper
def load_into(variables: dict[str, object], file: object) -> None:
    """R's ``load``: make each object of an .RData file a variable, as in ``r.load_into(globals(), "fits.RData")``."""
    objects = as_value(member("load")(file))  # type: ignore[operator]
    assert isinstance(objects, List) and objects.names is not None
    for name, saved in zip(objects.names, objects.data, strict=True):
        # No file may replace the namespace that the script runs on, or Python's own entries.
        variables[f"{name}_" if name == "r" or name.startswith("__") else python_name(name)] = value(saved)


@r_function("exists")
def exists(x: str) -> bool:
    """Whether a name is a variable of the caller's, an attached column, or one of R's functions or constants."""
    frame = caller_frame()
    for variables in (frame.f_locals, frame.f_globals):
        found = variables.get(python_name(x), MISSING)
        if found is not MISSING and not isinstance(found, ModuleType):
            return True
    return attached_column(x, MISSING) is not MISSING or find(x) is not None or x in CONSTANTS

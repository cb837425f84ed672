"""The tables that ``attach`` has put on R's search path, where a name is looked for when no variable has it."""

from __future__ import annotations

from rstyle.base.registry import r_function
from rstyle.errors import InputError, listing
from rstyle.values import List, RObject, Vector, describe

ATTACHED: list[tuple[str, dict[str, RObject]]] = []
"""Each attached table's name and columns, the latest first."""


def columns_of(table: RObject) -> dict[str, RObject]:
    """A copy of each column, by name. Of two with one name, R finds the first."""
    if not isinstance(table, List) or table.names is None:
        raise InputError(f"a data frame or a named list is needed, not {describe(table)}")
    pairs = zip(table.names[::-1], table.data[::-1], strict=True)
    return {name: column.copy() if isinstance(column, Vector) else column for name, column in pairs}


def attached_column(name: str, otherwise: object) -> object:
    return next((columns[name] for _, columns in ATTACHED if name in columns), otherwise)


@r_function("attach", invisible=True)
def attach(what: RObject, *, name: str = "") -> None:
    """Make a table's columns, as they are now, known to formulas and to ``r.attached``."""
    ATTACHED.insert(0, (name, columns_of(what)))


@r_function("detach", invisible=True)
def detach(name: str | None = None) -> None:
    """Undo the latest ``attach``, or the latest of that name."""
    names = [known for known, _ in ATTACHED]
    if not names or (name is not None and name not in names):
        raise InputError(f"there is no such table to detach; attached are: {listing(names) or 'none'}")
    del ATTACHED[0 if name is None else names.index(name)]

"""R's nested replacements, such as ``names(d)[2] <- "manual"``: a path into a value, which writes back in place."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from rstyle.base.arguments import Argument
from rstyle.base.registry import Function
from rstyle.errors import ArgumentError, InputError
from rstyle.r.catalogue import helper, member
from rstyle.values import (
    DataFrame,
    RObject,
    Subscript,
    Vector,
    as_value,
    as_vector,
    assign,
    assign2,
    brackets,
    character,
    extract,
    extract2,
)

Change: TypeAlias = Callable[[Vector], None]
"""Changes a value in place."""
Edit: TypeAlias = Callable[[Change], None]
"""Makes a change to the value at some place, and sees that it reaches the outermost holder."""


@helper
def into(x: object) -> Place:
    """A way into x for R's nested replacements, which change x in place.

    Each step is ``["name"]`` for R's ``$``, ``.r[...]``, ``.rr[...]``, or the name of a function that has a
    replacement form. A function's further arguments go in a call, and `set` assigns to such a last step:
    ``r.into(x)["a"].attr("unit").set("kg")``.

    Examples
    --------
    >>> from rstyle import r
    >>> x = r.list(size=r.c(a=1, b=2))
    >>> r.into(x)["size"].names.r[2] = "z"
    >>> r.into(x)["size"].r["z"] = 7
    >>> x["size"]
    a z
    1 7
    """
    if not isinstance(x, Vector):
        raise ArgumentError("only an R vector, list or data frame can be assigned into; first write x = r.copy(x)")
    return Place(lambda change: change(x))


class Place:
    """A part of a value, to assign to or to go further into."""

    __slots__ = ("_edit",)
    _edit: Edit

    def __init__(self, edit: Edit) -> None:
        object.__setattr__(self, "_edit", edit)

    @property
    def r(self) -> Brackets:
        return Brackets(self._edit, is_double=False)

    @property
    def rr(self) -> Brackets:
        return Brackets(self._edit, is_double=True)

    def __getitem__(self, name: str) -> Place:
        _require_name(name)
        return Place(lambda change: self._edit(lambda holder: _change_named(holder, name, change)))

    def __setitem__(self, name: str, value: object) -> None:
        _require_name(name)
        self._edit(lambda holder: brackets.write_plain(holder, name, value))

    def __getattr__(self, name: str) -> FunctionPlace:
        return FunctionPlace(self._edit, name, [])

    def __setattr__(self, name: str, value: object) -> None:
        if name in ("r", "rr"):
            raise ArgumentError(f"write .{name}[...] = value")
        FunctionPlace(self._edit, name, []).set(value)

    # Without this, Python would iterate by asking for parts 0, 1, ... without end.
    __iter__ = None


class FunctionPlace(Place):
    """What a function such as ``names`` gives, written back by its replacement form."""

    __slots__ = ("_call", "_replace")
    _call: Callable[[list[Argument]], FunctionPlace]
    _replace: Callable[[RObject], None]

    def __init__(self, edit: Edit, name: str, further: list[Argument]) -> None:
        setter = _entry(f"set_{name.rstrip('_')}")

        def write(holder: Vector, value: RObject) -> None:
            result = setter.call([Argument("", holder), *further, Argument("value", value)])
            holder.become(as_vector(as_value(result)).copy())

        def change_part(holder: Vector, change: Change) -> None:
            part = _changed(as_value(_entry(name).call([Argument("", holder), *further])), change)
            write(holder, part)

        super().__init__(lambda change: edit(lambda holder: change_part(holder, change)))
        object.__setattr__(self, "_replace", lambda value: edit(lambda holder: write(holder, value)))
        object.__setattr__(self, "_call", lambda arguments: FunctionPlace(edit, name, arguments))

    def __call__(self, *args: object, **kwargs: object) -> FunctionPlace:
        return self._call([*(Argument("", value) for value in args), *map(Argument, kwargs, kwargs.values())])

    def set(self, value: object) -> None:
        """Assign to this place, where Python's ``=`` cannot stand because it ends in a call."""
        self._replace(value)


class Brackets:
    """R's ``[`` or ``[[`` on a place."""

    __slots__ = ("edit", "is_double")

    def __init__(self, edit: Edit, is_double: bool) -> None:
        self.edit, self.is_double = edit, is_double

    def __getitem__(self, key: object) -> Place:
        subscripts, drop = brackets.subscripts_of(key)

        def change_part(holder: Vector, change: Change) -> None:
            if self.is_double:
                _change_item(holder, subscripts, change)
            else:
                assign(holder, subscripts, _changed(extract(holder, subscripts, drop), change))

        return Place(lambda change: self.edit(lambda holder: change_part(holder, change)))

    def __setitem__(self, key: object, value: object) -> None:
        self.edit(lambda holder: brackets.write(holder, key, value, self.is_double))

    __iter__ = None


def _require_name(name: object) -> None:
    if not isinstance(name, str):
        raise ArgumentError("after r.into(x), plain brackets take a name; for R's indexing write .r[...] or .rr[...]")


def _entry(python_name: str) -> Function:
    return member(python_name).r_function  # type: ignore[attr-defined, no-any-return]


def _changed(part: RObject, change: Change) -> RObject:
    own = as_vector(part).copy()
    change(own)
    return as_value(own)


def _change_named(holder: Vector, name: str, change: Change) -> None:
    if holder.type not in ("list", "NULL"):
        raise InputError("$ needs a data frame or a list; for an element or a column write .r[...]")
    names = [] if holder.names is None else holder.names.tolist()
    if name in names and isinstance(item := holder.data[names.index(name)], Vector):
        _change_in_place(holder, item, change)
    else:
        _change_item(holder, [character([name])], change)


def _change_item(holder: Vector, subscripts: list[Subscript], change: Change) -> None:
    item = extract2(holder, subscripts)
    if holder.type == "list" and len(subscripts) == 1 and isinstance(item, Vector):
        _change_in_place(holder, item, change)
    else:
        assign2(holder, subscripts, _changed(item, change))


def _change_in_place(holder: Vector, item: Vector, change: Change) -> None:
    """A list's item is its own, so it is changed where it is and nothing is copied."""
    if not isinstance(holder, DataFrame):
        change(item)
        return
    # Growing moves a column to new cells, so this second holder of the old ones is enough to undo it.
    room, before = item.room, item.copy()
    item.room = room if room is not None and len(room) == item.length else None
    change(item)
    if (rows := len(item)) != holder.nrow:
        item.become(before)
        raise InputError(f"replacement has {rows} rows, data has {holder.nrow}")

"""What kind of thing a value is: its class, its type, and R's ``is.*``."""

from __future__ import annotations

from collections.abc import Callable

from rstyle.base.fitted_objects import is_fit
from rstyle.base.registry import r_function
from rstyle.errors import InputError
from rstyle.values import (
    Array,
    DataFrame,
    Factor,
    Language,
    Matrix,
    RObject,
    Vector,
    character,
    describe,
    integer,
    logical,
)
from rstyle.values.dates import DAY, Dates


def class_attribute(x: RObject) -> tuple[str, ...]:
    """R's ``oldClass``: the classes that a value carries, as opposed to those that its type and shape imply."""
    if classes := tuple(getattr(x, "classes", ())):
        return classes
    if isinstance(x, Factor):
        return ("ordered", "factor") if x.ordered else ("factor",)
    if isinstance(x, DataFrame):
        return ("data.frame",)
    if isinstance(x, Vector) and (timed := x.timed) is not None:
        if not isinstance(timed, Dates):
            return ("difftime",)
        return ("Date",) if timed.unit == DAY else ("POSIXct", "POSIXt")
    return ("formula",) if isinstance(x, Language) else ()


def class_of(x: RObject) -> tuple[str, ...]:
    if classes := class_attribute(x):
        return classes
    if isinstance(x, Array):
        return ("matrix", "array") if isinstance(x, Matrix) else ("array",)
    return ("integer",) if type_of(x) == "integer" else (mode_of(x),)


@r_function("class")
def _class(x: RObject) -> Vector:
    return character(class_of(x))


@r_function("oldClass")
def old_class(x: RObject) -> Vector | None:
    return character(classes) if (classes := class_attribute(x)) else None


@r_function("inherits")
def _inherits(x: RObject, what: Vector, which: bool = False) -> Vector:
    if what.type != "character":
        raise InputError(f"'what' must be the names of classes, not {describe(what)}")
    classes = class_of(x)
    places = [classes.index(name) + 1 if name in classes else 0 for name in what.data]
    return integer(places) if which else logical([any(places)])


@r_function("typeof")
def type_of(x: RObject) -> str:
    if isinstance(x, Vector):
        return x.type
    if x is None or isinstance(x, Language):
        return "NULL" if x is None else "language"
    return "closure" if callable(x) and not is_fit(x) else "list"


@r_function("mode")
def mode_of(x: RObject) -> str:
    type = type_of(x)
    return {"integer": "numeric", "double": "numeric", "closure": "function", "language": "call"}.get(type, type)


@r_function("storage.mode")
def _storage_mode(x: RObject) -> str:
    return "function" if type_of(x) == "closure" else type_of(x)


def _is_plain(x: RObject) -> bool:
    """Whether its cells mean what its type says, as those of a factor, a date and a sparse matrix do not."""
    return isinstance(x, Vector) and not isinstance(x, Factor) and x.timed is None and "dgCMatrix" not in x.classes


@r_function("is.vector")
def _is_vector(x: RObject, mode: str = "any") -> bool:
    """Whether x is a vector or a list with no attribute but names."""
    if not isinstance(x, Vector) or x.dim is not None or x.attributes or class_attribute(x):
        return False
    return mode in ("any", x.type, mode_of(x))


_TESTS: dict[str, Callable[[RObject], bool]] = {
    "null": lambda x: x is None,
    "numeric": lambda x: mode_of(x) == "numeric" and _is_plain(x),
    "double": lambda x: type_of(x) == "double",
    "integer": lambda x: type_of(x) == "integer" and _is_plain(x),
    "logical": lambda x: type_of(x) == "logical",
    "character": lambda x: type_of(x) == "character",
    "complex": lambda x: False,
    "list": lambda x: type_of(x) == "list",
    "atomic": lambda x: isinstance(x, Vector) and x.type != "list",
    "recursive": lambda x: type_of(x) in ("list", "closure", "language"),
    "function": lambda x: type_of(x) == "closure",
    "call": lambda x: isinstance(x, Language),
    "language": lambda x: isinstance(x, Language),
    "object": lambda x: bool(class_attribute(x)),
    "factor": lambda x: isinstance(x, Factor),
    "ordered": lambda x: isinstance(x, Factor) and x.ordered,
    "data.frame": lambda x: isinstance(x, DataFrame),
    "matrix": lambda x: isinstance(x, Matrix) and "dgCMatrix" not in x.classes,
    "array": lambda x: isinstance(x, Array) and "dgCMatrix" not in x.classes,
    "table": lambda x: "table" in class_attribute(x),
}


def _enter_test(kind: str, test: Callable[[RObject], bool]) -> None:
    @r_function(f"is.{kind}", reach="summary")
    def is_kind(x: RObject) -> bool:
        return test(x)


for _kind, _test in _TESTS.items():
    _enter_test(_kind, _test)


@r_function("isTRUE", reach="summary")
def _is_true(x: RObject) -> bool:
    return isinstance(x, Vector) and x.type == "logical" and x.length == 1 and bool(x.data[0] == 1)


@r_function("isFALSE", reach="summary")
def _is_false(x: RObject) -> bool:
    return isinstance(x, Vector) and x.type == "logical" and x.length == 1 and bool(x.data[0] == 0)

"""One step of evaluation: what a literal, an operator or a pair of brackets makes of its operands."""

from __future__ import annotations

from collections.abc import Sequence

from rstyle.base.arguments import DOTS, Argument
from rstyle.base.registry import CONSTANTS, Function, find_function
from rstyle.errors import InputError
from rstyle.syntax.deparsing import remembered_text
from rstyle.syntax.nodes import Node
from rstyle.values import (
    ALL,
    Factor,
    RObject,
    Subscript,
    Vector,
    as_bool,
    as_float,
    as_value,
    as_vector,
    binary,
    character,
    dollar,
    double,
    extract,
    extract2,
    integer,
    sequence,
    unary,
)
from rstyle.values.operators import ARITHMETIC, COMPARISONS
from rstyle.values.subscripts import Empty

_ELEMENTWISE = frozenset({*ARITHMETIC, *COMPARISONS, "&", "|", "%*%"})


def constant(name: str) -> RObject:
    """One of R's constants, such as ``pi``; None if there is none of that name."""
    import rstyle.base.constants  # noqa: F401 - it fills the table

    return CONSTANTS[name]() if name in CONSTANTS else None


def literal(node: Node) -> RObject:
    if node.kind == "number":
        return integer([node.value]) if node.source[node.end - 1] == "L" else double([node.value])
    if node.kind == "text":
        return character([node.value])
    return ALL if node.kind == "empty" else constant(node.value)


def operated(node: Node, operands: Sequence[RObject]) -> RObject:
    """The value of a unary or binary operator."""
    operator = node.value
    if operator == "~":
        raise InputError("a formula cannot stand inside an expression")
    sides = [as_vector(operand) for operand in operands]
    if len(sides) == 1:
        return unary(operator, sides[0])
    if operator in _ELEMENTWISE:
        return binary(operator, *sides)
    if operator in ("&&", "||"):
        if any(side.length != 1 for side in sides):
            raise InputError(f"{operator} takes single values; for vectors, use {operator[0]}")
        return binary(operator[0], *sides)
    if operator == ":" and not all(isinstance(side, Factor) for side in sides):
        return sequence(as_float(sides[0]), as_float(sides[1]))
    arguments = [Argument("", side) for side in sides]
    if operator == ":":
        operator = "interaction"
        arguments += [Argument("sep", ":"), Argument("lex.order", True)]
    function = find_function(operator)
    if function is None:
        raise InputError(f"the operator {operator} is not available in a formula")
    return as_value(function.call(arguments))


def subscripts_in(node: Node, operands: Sequence[RObject]) -> tuple[list[Subscript], bool | None]:
    """What stands in the brackets of an index, and ``drop`` if it is given."""
    pairs = list(zip(node.names[1:], operands, strict=True))
    subscripts = [part if isinstance(part, Empty) else as_vector(part) for name, part in pairs if name != "drop"]
    return subscripts, next((as_bool(part) for name, part in pairs if name == "drop"), None)


def indexed(x: RObject, bracket: str, subscripts: Sequence[Subscript], drop: bool | None) -> RObject:
    if bracket == "[":
        return extract(as_vector(x), subscripts, drop)
    if isinstance(x, Vector | None):
        return extract2(as_vector(x), subscripts)
    return member(x, str(as_vector(subscripts[0]).strings()[0]))


def member(x: RObject, name: str) -> RObject:
    """``x$name``, of a list or of a fit."""
    if isinstance(x, Vector | None):
        return dollar(as_vector(x), name)
    function = find_function("$")
    assert function is not None
    return as_value(function.call([Argument("", x), Argument("", name)]))


def call_arguments(function: Function, node: Node, operands: Sequence[RObject]) -> list[Argument]:
    """The call's arguments. Those of a function such as ``cbind`` come with their code, from which it makes names."""
    takes_dots = DOTS in function.parameters
    return [
        Argument(name or "", value, remembered_text(child) if takes_dots and not name else "")
        for name, value, child in zip(node.names, operands, node.children, strict=True)
    ]

"""The tree of an R expression, and ways to walk it without recursion, so that it may be of any depth."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from rstyle.errors import FormulaError

T = TypeVar("T")
Steps = Generator[Any, Any, T]
"""A recursive function written as a generator: it yields each recursive call and is sent the result. See `unwind`."""

Kind = Literal[
    "name", "number", "text", "constant", "empty", "group", "unary", "binary", "call", "index", "member",
    "complex", "slot", "apply", "block", "if", "for", "while", "repeat", "jump", "function",
]  # fmt: skip
"""A formula holds only the kinds of the first row. Of the others:

- ``slot`` is ``x@name``, and ``jump`` is ``break`` or ``next``.
- ``apply`` calls something other than a name, which is its first child.
- ``for`` has its variable as its value, and the sequence and the body as its children.
- ``function`` has each parameter's default (or an ``empty``) under the parameter's name, and then the body.
"""

COMPARISONS = ("==", "!=", "<", ">", "<=", ">=")
RIGHT_TO_LEFT = frozenset({"^", "=", "<-", "<<-", ":="})
_BINARY = {"?": 1, "=": 2, "<-": 3, "<<-": 3, ":=": 3, "->": 4, "->>": 4, "~": 5, "|": 6, "||": 6, "&": 7, "&&": 7}
_BINARY |= dict.fromkeys(COMPARISONS, 9) | {"+": 10, "-": 10, "*": 11, "/": 11, "|>": 12, ":": 13, "^": 15}
PREFIX = {"?": 1, "~": 5, "!": 8, "+": 14, "-": 14}
_SPECIAL, _TIGHTEST = 12, 16
_SHOWN = 60
PYTHON_CALL = ".python"
"""The call that stands for a factor of a ``formulaic.Formula``. Its first argument is that factor's own text."""


@dataclass(slots=True, eq=False, repr=False)
class Node:
    """One piece of an expression, with its place in the source. Trees are cached and shared: never change one."""

    kind: Kind
    value: Any
    """A float for the kinds ``number`` and ``complex``, and a string for all the others.

    The string is the name, text or constant itself, the operator, the name of the function that is called, the ``[``
    or ``[[`` of an index, or the name after ``$``.
    """
    source: str
    start: int
    end: int
    children: tuple[Node, ...] = ()
    names: tuple[str | None, ...] = ()
    """For a call or an index, the name given to each child."""

    def error(self, message: str) -> FormulaError:
        return error_at(self.source, self.start, self.end, message)

    @property
    def is_dot(self) -> bool:
        return self.kind == "name" and self.value == "."

    @property
    def precedence(self) -> int:
        if self.kind == "binary":
            return binding_power(self.value)
        return PREFIX[self.value] if self.kind == "unary" else _TIGHTEST


def binding_power(operator: str) -> int:
    """How tightly a binary operator binds; 0 for anything else."""
    return _SPECIAL if operator.startswith("%") else _BINARY.get(operator, 0)


def error_at(source: str, start: int, end: int, message: str) -> FormulaError:
    """A formula's error, which shows the place."""
    return FormulaError(f"{message}\n{underlined(source, start, end)}")


def underlined(source: str, start: int, end: int) -> str:
    """The source, or the nearby part of a long one, with the place underlined."""
    end = min(end, start + 2 * _SHOWN)
    first, last = max(start - _SHOWN, 0), end + _SHOWN
    lead = "..." if first else ""
    shown = "".join(character if character.isprintable() else " " for character in source[first:last])
    underline = " " * (len(lead) + start - first) + "^" * max(end - start, 1)
    return f"    {lead}{shown}{'...' if last < len(source) else ''}\n    {underline}"


def unwind(steps: Steps[T]) -> T:
    """Run a recursive generator on a stack of our own; a sum of 5,000 terms is a tree 5,000 deep."""
    stack: list[Steps[object]] = [steps]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as finished:
            stack.pop()
            result = finished.value
    return result


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, from left to right."""
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(reversed(node.children))


def names_in(node: Node) -> list[str]:
    """R's ``all.vars``, without the names after ``$``."""
    return [part.value for part in walk(node) if part.kind == "name"]

"""All that the writing of one script shares."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from rstyle.base.registry import Function
from rstyle.porter.analysis import library
from rstyle.porter.analysis.facts import Facts
from rstyle.porter.analysis.kinds import Kinds
from rstyle.porter.analysis.scopes import Scope, Variable
from rstyle.porter.report import Finding, Note
from rstyle.porter.writing.comments import Comments
from rstyle.syntax.nodes import Node


class Unsupported(Exception):
    """The statement that is being written cannot be ported."""

    def __init__(self, reason: str, library: str | None = None) -> None:
        super().__init__(reason)
        self.reason, self.library = reason, library


@dataclass(frozen=True)
class Destination:
    """What becomes of a statement's value."""

    use: Literal["drop", "print", "return", "assign"]
    name: str = ""
    variable: Variable | None = None
    """The script's variable that is assigned, unless `name` is one that the porter made."""


DROP, PRINT, RETURN = Destination("drop"), Destination("print"), Destination("return")


@dataclass
class Place:
    """Where in the Python the writing is: each ``def`` and ``lambda`` starts a new one."""

    scope: Scope
    is_in_loop: bool = False
    may_return: bool = False
    is_delayed: bool = False
    """Whether this is an argument that runs later, in the scope of the code around it."""
    marks_invisible: bool = True
    """Whether a NULL that does not print must be marked, since the function's other values do print."""


@dataclass
class Context:
    facts: Facts
    comments: Comments
    place: Place
    # R's grammar is recursive, so the writers of its parts reach these two through here.
    write_expression: Callable[[Context, Node], ast.expr]
    write_statement: Callable[[Context, Node, Destination], list[ast.stmt]]
    findings: list[Finding] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)
    """The packages that have been loaded, in order."""
    datasets: dict[str, str] = field(default_factory=dict)
    """The package of each data set that a variable of its name now holds."""
    attached: int = 0
    tables: list[tuple[Node, Scope]] = field(default_factory=list)
    """The tables of the calls of ``with`` that are open."""
    preamble: list[ast.stmt] = field(default_factory=list)
    """What must run before the top-level statement."""
    hoisted: list[ast.stmt] = field(default_factory=list)
    """What must run before the innermost statement."""
    root: Node | None = None
    """The expression of the innermost statement."""
    returned: Node | None = None
    """The expression whose value the function is about to return."""
    allows_unknown_names: bool = False
    """Whether a name that the script never assigns may be a variable that Python already has."""
    missing: dict[str, Node] | None = None
    """The variables that this top-level statement needs and nothing has made, or None if it may not need them all."""
    marked_missing: set[str] = field(default_factory=set)
    """The variables of that kind that a mark above already stands for."""

    def expression(self, node: Node) -> ast.expr:
        return self.write_expression(self, node)

    def statement(self, node: Node, destination: Destination) -> list[ast.stmt]:
        return self.write_statement(self, node, destination)

    def line_of(self, node: Node) -> int:
        return self.comments.script.line_of(node.start)

    def kinds(self, node: Node) -> Kinds:
        return self.facts.inference.of(node)

    @property
    def visible_packages(self) -> list[str]:
        """A function may be called after packages that are loaded below its definition."""
        if self.place.scope.parent is None:
            return self.packages
        return [*(package for package in self.facts.packages if package not in self.packages), *self.packages]

    @property
    def may_be_attached(self) -> bool:
        return self.attached > 0 or (self.place.scope.parent is not None and self.facts.attaches)

    def r_function(self, name: str) -> Function | None:
        return library.find_function(name, self.visible_packages)

    def is_r_call(self, node: Node, *names: str) -> bool:
        """Whether the node calls one of R's functions of these names, and not the script's own."""
        return self.facts.is_r_call(node, *names)

    @contextmanager
    def collecting(self, root: Node) -> Iterator[list[ast.stmt]]:
        """Gather the statements that must run just before an expression."""
        outer = self.hoisted, self.root
        self.hoisted, self.root = [], root
        try:
            yield self.hoisted
        finally:
            self.hoisted, self.root = outer

    @contextmanager
    def at(self, place: Place) -> Iterator[None]:
        outer, self.place = self.place, place
        try:
            yield
        finally:
            self.place = outer

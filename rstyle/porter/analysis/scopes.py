"""The scopes of a script, and their variables."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from rstyle.porter.analysis.trees import (
    assigned_name,
    is_assignment,
    made,
    own_nodes,
    parameters_of,
)
from rstyle.syntax.nodes import Node


@dataclass(eq=False)
class Variable:
    name: str
    scope: Scope
    python_name: str = ""
    values: list[Node] = field(default_factory=list)
    """What is assigned to it, or the ``for`` loop whose variable it is."""
    is_parameter: bool = False
    is_declared: bool = False
    """Its own scope assigns it somewhere."""
    is_changed: bool = False
    """A part of it is assigned into, as in ``x[1] <- 0``."""
    is_indexed: bool = False
    is_in_loop: bool = False
    is_shared: bool = False
    """An inner function assigns it with ``<<-``."""
    is_captured: bool = False
    """An inner function reads it."""
    hides_another: bool = False
    """Its function also uses an outer variable of the same name, so in Python it needs a name of its own."""
    inherits: Node | None = None
    """The outer name whose value it has until it is first assigned."""
    bound_at: int | None = None
    """The step at which it was first assigned, or None while it has not been."""
    last_assigned: int = 0

    @property
    def varies(self) -> bool:
        """Whether it has more than one value in its time."""
        return self.is_changed or self.is_shared or self.is_in_loop or len(self.values) + self.is_parameter > 1

    @property
    def is_assigned(self) -> bool:
        return bool(self.values) or self.is_parameter or self.is_changed


@dataclass(eq=False)
class Scope:
    function: Node | None
    parent: Scope | None
    variables: dict[str, Variable] = field(default_factory=dict)
    outer_assigned: list[Variable] = field(default_factory=list)

    def variable(self, name: str) -> Variable:
        if name not in self.variables:
            self.variables[name] = Variable(name, self)
        return self.variables[name]

    def chain(self, name: str) -> list[Variable]:
        """The variables of that name from here outwards. The last is the global one, which may never be assigned."""
        if self.parent is None:
            return [self.variable(name)]
        outer = self.parent.chain(name)
        return [self.variables[name], *outer] if name in self.variables else outer


class Bindings:
    """The variables of a script, and the one that each name stands for, which `flow` fills in."""

    def __init__(self, statements: Iterable[Node]) -> None:
        self.top = Scope(None, None)
        self.scopes: dict[Node, Scope] = {}
        self.variable_of: dict[Node, Variable] = {}
        self.callees: dict[Node, list[Variable]] = {}
        """For a call, or a name that may be meant as a function, the script's variables of that name."""
        self.scope_of: dict[Node, Scope] = {}
        self.step_of: dict[Node, int] = {}
        self.unbound: set[Node] = set()
        """Names whose variable has not been assigned where they stand."""
        self.carried: set[Node] = set()
        """Those of `unbound` that a later line of the same loop assigns."""
        self.uncertain: set[Node] = set()
        """Names whose variable may still have the value that it inherits."""
        self.columns: set[Node] = set()
        """Names inside ``with``, which may be columns."""
        self.provided: set[Variable] = set()
        """Global variables that are read before they are assigned, so that R or an attached table must have them."""
        self.latest_value: dict[Node, Node] = {}
        """For a name or a call at the top level, the value that its variable is sure to have there."""
        self.in_order = [self.top]
        for statement in statements:
            self._declare(statement, self.top)

    def inherits_late(self, variable: Variable) -> bool:
        """Whether the outer value may change while the function runs, so that it cannot be taken at the start."""
        return variable.inherits is not None and self.variable_of[variable.inherits].is_shared

    def _declare(self, body: Node, scope: Scope) -> None:
        nodes = list(own_nodes(body))
        for node in nodes:
            if node.kind == "for":
                scope.variable(node.value).is_declared = True
            elif is_assignment(node) and node.value == "<-" and (name := assigned_name(node.children[0])):
                scope.variable(name.value).is_declared = True
        for node in nodes:
            if node.kind == "function":
                inner = self.scopes[node] = Scope(node, scope)
                self.in_order.append(inner)
                for parameter in parameters_of(node):
                    inner.variable(parameter).is_parameter = True
                self._declare(made(node, "block", "{", *node.children), inner)
            elif is_assignment(node) and node.value == "<<-" and (name := assigned_name(node.children[0])):
                (scope.parent or scope).chain(name.value)[0].is_shared = True

"""Which variable each name means. R decides as it runs, so the script is followed in the order that it runs."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from rstyle.porter.analysis.trees import (
    LOOPS,
    assigned_name,
    bare,
    is_assignment,
    is_call,
    is_formula,
    made,
    named_argument,
    own_nodes,
    parameters_of,
    unqualified,
)
from rstyle.syntax.nodes import Node, walk

_TAKE_WORDS = frozenset({"library", "require", "data", "detach", "expression", "quote", "help"})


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
    """The variables of a script, and the one that each name stands for.

    `is_provided` says whether R itself has a value of a given name, such as a data set.
    """

    def __init__(self, statements: Iterable[Node], is_provided: Callable[[str], bool]) -> None:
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
        self.columns: set[Node] = set()
        """Names inside ``with``, which may be columns."""
        self.provided: set[Variable] = set()
        """Global variables that are read before they are assigned, so that R or an attached table must have them."""
        self.latest_value: dict[Node, Node] = {}
        """For a name or a call at the top level, the value that its variable is sure to have there."""
        self.in_order = [self.top]
        statements = list(statements)
        for statement in statements:
            self._declare(statement, self.top)
        _Flow(self, is_provided).follow(statements)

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


class _Flow:
    """Follows each scope from its first line to its last, and a function right after the statement that has it."""

    def __init__(self, bindings: Bindings, is_provided: Callable[[str], bool]) -> None:
        self.bindings = bindings
        self.is_provided = is_provided
        self.scope = bindings.top
        self.step = 0
        self.waiting: deque[tuple[Node, bool]] = deque()
        self.certain: dict[Variable, None] = {}
        """The variables that are assigned on every way to this place, in the order of their assignment."""
        self.loop_names: set[str] = set()
        self.in_table = False
        self.latest: dict[str, Node] = {}
        """The global functions whose last assignment is a statement of its own, by name."""

    def follow(self, statements: list[Node]) -> None:
        for statement in statements:
            self.scope, self.in_table = self.bindings.top, False
            self._visit(statement)
            if is_assignment(statement) and statement.children[1].kind == "function":
                self.latest[statement.children[0].value] = statement.children[1]
            while self.waiting:
                self._enter(*self.waiting.popleft())

    def _enter(self, function: Node, in_table: bool) -> None:
        self.scope, self.in_table = self.bindings.scopes[function], in_table
        for name in parameters_of(function):
            self._bind(self.scope.variables[name])
        # A default runs when it is first needed, so it sees the variables of the body.
        for part in (function.children[-1], *function.children[:-1]):
            self._visit(part)

    def _visit(self, node: Node) -> None:
        self.step += 1
        if node.kind == "name":
            self._read(node)
        elif node.kind == "function":
            self.waiting.append((node, self.in_table))
        elif is_formula(node):
            self._formula(node)
        elif is_assignment(node):
            self._assignment(node)
        elif node.kind in LOOPS:
            self._loop(node)
        elif node.kind == "if" or is_call(node, "switch"):
            self._choice(node)
        elif node.kind == "call":
            self._call(node)
        else:
            for child in node.children:
                self._visit(child)
            if node.kind == "index" and (variable := self.bindings.variable_of.get(bare(node.children[0]))):
                variable.is_indexed = True

    def _formula(self, formula: Node) -> None:
        self.bindings.step_of[formula] = self.step
        for node in walk(formula):
            if node.kind == "name":
                self._read(node, may_be_column=True)
            elif node.kind == "call":
                self._note_callees(node)

    def _call(self, node: Node) -> None:
        self._note_callees(node)
        self.bindings.step_of[node] = self.step
        name = unqualified(node.value)
        was_in_table = self.in_table
        for label, child in zip(node.names, node.children, strict=True):
            if name not in _TAKE_WORDS or self.bindings.callees[node] or label == "package":
                self._visit(child)
            self.in_table = was_in_table or name == "with"
        self.in_table = was_in_table
        if name in ("rm", "remove"):
            self._remove(node)
        elif name == "data" and not self.bindings.callees[node]:
            for label, child in zip(node.names, node.children, strict=True):
                if label is None and child.kind in ("name", "text"):
                    variable = self.bindings.variable_of[child] = self.bindings.top.variable(child.value)
                    self._assign(variable, node)

    def _remove(self, node: Node) -> None:
        names = [child.value for child in node.children if child.kind in ("name", "text")]
        listed = named_argument(node, "list")
        if listed is not None and is_call(listed, "ls"):
            names = [variable.name for variable in self.certain if variable.scope is self.scope]
        for name in names:
            if variable := self.scope.variables.get(name):
                variable.bound_at = None
                self.certain.pop(variable, None)

    def _choice(self, node: Node) -> None:
        if node.kind == "call":
            self._note_callees(node)
        for child in node.children[:1]:
            self._visit(child)
        assigned = [self._perhaps(branch) for branch in node.children[1:]]
        if node.kind == "if" and len(assigned) == 2:
            self.certain.update(dict.fromkeys(assigned[0] & assigned[1]))

    def _perhaps(self, node: Node) -> set[Variable]:
        """Follow code that may not run, and give the variables that it is sure to assign if it does."""
        count = len(self.certain)
        self._visit(node)
        return {self.certain.popitem()[0] for _ in range(len(self.certain) - count)}

    def _loop(self, node: Node) -> None:
        if node.kind == "for":
            self._visit(node.children[0])
            variable = self.bindings.variable_of[node] = self.scope.variables[node.value]
            self._assign(variable, node)
        outer_names = self.loop_names
        targets = [assigned_name(part.children[0]) for part in own_nodes(node) if is_assignment(part)]
        self.loop_names = outer_names | {target.value for target in targets if target}
        if node.kind == "while":
            self._visit(node.children[0])
        self._perhaps(node.children[-1])
        self.loop_names = outer_names

    def _assignment(self, node: Node) -> None:
        target, value = node.children
        self._visit(value)
        name = assigned_name(target)
        if name is None:
            return
        is_outer = node.value == "<<-" and self.scope.parent is not None
        variable = (self.scope.parent if is_outer and self.scope.parent else self.scope).chain(name.value)[0]
        if name is not target:
            self._visit(target)
            # A replacement such as names(x) <- ... makes a new value, and leaves the old one as it was.
            makes_new = target.kind == "call" and target.children[0] is name
            variable.is_changed |= not makes_new
            variable.is_indexed = True
            if not is_outer and variable.bound_at is None and self.scope.parent:
                self._inherit(variable, name)
        self.bindings.variable_of[name] = variable
        if is_outer:
            self.scope.outer_assigned.append(variable)
            variable.values += [value] if name is target else []
            if name.value in self.scope.variables:
                self.scope.variables[name.value].hides_another = True
        elif name is target:
            self._assign(variable, value)
        else:
            self._bind(variable)

    def _assign(self, variable: Variable, value: Node) -> None:
        variable.values.append(value)
        if variable.scope.parent is None:
            self.latest.pop(variable.name, None)
        self._bind(variable)

    def _bind(self, variable: Variable) -> None:
        variable.bound_at = variable.bound_at or self.step
        variable.last_assigned = self.step + 1
        self.certain[variable] = None

    def _note_callees(self, node: Node) -> None:
        self.bindings.scope_of[node] = self.scope
        if self.scope.parent is None and node.value in self.latest and node.value not in self.loop_names:
            self.bindings.latest_value[node] = self.latest[node.value]
        self.bindings.callees[node] = [
            variable
            for variable in self.scope.chain(node.value)
            if variable.bound_at is not None
            or variable.is_shared
            or (variable.scope is not self.scope and variable.is_declared)
        ]

    def _read(self, node: Node, may_be_column: bool = False) -> None:
        self._note_callees(node)
        variable, *outer = self.scope.chain(node.value)
        if variable.scope is self.scope and outer and variable not in self.certain:
            has_outer = outer[0].bound_at is not None or self.is_provided(node.value)
            may_be_assigned = variable.bound_at is not None or node.value in self.loop_names
            if may_be_assigned and has_outer:
                self._inherit(variable, node)
            elif not may_be_assigned and (has_outer or not may_be_column):
                variable.hides_another = True
                variable = outer[0]
        self.bindings.variable_of[node] = variable
        variable.is_captured |= variable.scope is not self.scope
        if variable.bound_at is None and not variable.is_shared:
            self.bindings.unbound.add(node)
            is_later_global = variable.scope is not self.scope and variable.is_declared
            if variable.scope.parent is None and not may_be_column and not is_later_global:
                self.bindings.provided.add(variable)
            if variable.scope is self.scope and node.value in self.loop_names:
                self.bindings.carried.add(node)
        if self.in_table:
            self.bindings.columns.add(node)

    def _inherit(self, variable: Variable, place: Node) -> None:
        if variable.inherits is None:
            outer = self.scope.chain(variable.name)[1]
            variable.inherits = made(place, "name", variable.name)
            variable.hides_another = True
            self.bindings.variable_of[variable.inherits] = outer
            self.bindings.scope_of[variable.inherits] = self.scope
            self.bindings.callees[variable.inherits] = [outer]
            if outer.bound_at is None:
                self.bindings.unbound.add(variable.inherits)
        variable.bound_at = variable.bound_at or self.step

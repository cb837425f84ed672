"""Which variable each name means. R decides as it runs, so the script is followed in the order that it runs."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence

from rstyle.porter.analysis.scopes import Bindings, Variable
from rstyle.porter.analysis.trees import (
    LOOPS,
    assigned_name,
    bare,
    first_use,
    is_assignment,
    is_call,
    is_formula,
    is_list_of_words,
    made,
    named_argument,
    own_nodes,
    parameters_of,
    statements_of,
    unqualified,
)
from rstyle.syntax.nodes import Node, walk

_TAKE_WORDS = frozenset({"library", "require", "data", "detach", "expression", "quote", "help"})


def bind(statements: Sequence[Node], is_provided: Callable[[str], bool]) -> Bindings:
    """The script's variables. `is_provided` says whether R itself has a value of a name, such as a data set."""
    bindings = Bindings(statements)
    _Flow(bindings, is_provided).follow(statements)
    return bindings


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
        """The values of the global variables whose last assignment is a statement of its own, by name."""

    def follow(self, statements: Sequence[Node]) -> None:
        for statement in statements:
            self.scope, self.in_table = self.bindings.top, False
            self._visit(statement)
            if is_assignment(statement) and statement.children[0].kind == "name":
                self.latest[statement.children[0].value] = statement.children[1]
            while self.waiting:
                self._enter(*self.waiting.popleft())

    def _enter(self, function: Node, in_table: bool) -> None:
        self.scope, self.in_table = self.bindings.scopes[function], in_table
        for name in parameters_of(function):
            self._bind(self.scope.variables[name])
        # A default runs when it is first needed, so it sees the variables that the body has by then.
        defaults = [
            (first_use(function, name), node) for name, node in parameters_of(function).items() if node.kind != "empty"
        ]
        for place, statement in enumerate(statements_of(function.children[-1])):
            for default in (node for first, node in defaults if first == place):
                self._inherit_for_later(default)
            self._visit(statement)
        for _, default in defaults:
            self._visit(default)

    def _inherit_for_later(self, code: Node) -> None:
        """For code that runs at some later time, a local that is not yet assigned may still mean the outer variable."""
        own = parameters_of(code) if code.kind == "function" else {}
        for node in walk(code) if self.scope.parent else ():
            variable = self.scope.variables.get(node.value) if node.kind == "name" and node.value not in own else None
            if variable and variable not in self.certain and self._has_outer(node.value):
                self._inherit(variable, node)
                self.bindings.uncertain.add(node)

    def _has_outer(self, name: str) -> bool:
        return self.scope.chain(name)[1].bound_at is not None or self.is_provided(name)

    def _visit(self, node: Node) -> None:
        self.step += 1
        if node.kind == "name":
            self._read(node)
        elif node.kind == "function":
            self._inherit_for_later(node)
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
        if listed is not None and is_list_of_words(listed):
            names += [word.value for word in listed.children]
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
        self.loop_names |= {part.value for part in own_nodes(node) if part.kind == "for"}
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
                self.bindings.uncertain.add(name)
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
        variable.is_in_loop |= value.kind == "for" or variable.name in self.loop_names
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
            or (variable.is_shared and (bool(variable.values) or variable.scope is not self.scope))
            or (variable.scope is not self.scope and variable.is_declared)
        ]

    def _read(self, node: Node, may_be_column: bool = False) -> None:
        self._note_callees(node)
        variable, *outer = self.scope.chain(node.value)
        if variable.scope is self.scope and outer and variable not in self.certain:
            has_outer = self._has_outer(node.value)
            may_be_assigned = variable.bound_at is not None or node.value in self.loop_names
            if may_be_assigned and has_outer:
                self._inherit(variable, node)
                self.bindings.uncertain.add(node)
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

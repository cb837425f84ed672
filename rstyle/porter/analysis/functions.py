"""The script's own functions: which one a call means, who passes what to each, and what running one does."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from rstyle.porter.analysis.library import find_function
from rstyle.porter.analysis.results import result_kinds
from rstyle.porter.analysis.scopes import Bindings, Variable
from rstyle.porter.analysis.trees import (
    ACCESSORS,
    bare,
    is_assignment,
    is_call,
    last_values,
    match_parameters,
    parameters_of,
    results_of,
    unqualified,
)
from rstyle.syntax.nodes import Node, walk

Effects = frozenset[str]
DRAWS: Effects = frozenset({"draws"})
"""It uses the random stream."""
ACTS: Effects = frozenset({"acts"})
"""It prints or stops."""
CHANGES: Effects = frozenset({"changes"})
"""It assigns a variable outside itself."""

_ACTING = frozenset({"print", "cat", "stop", "message", "warning", "str", "writeLines", "stopifnot"})
_GENERICS = frozenset(
    {"print", "summary", "predict", "plot", "format", "toString", "coef", "residuals", "fitted", "mean", "length"}
    | {"as.character", "update", "anova", "confint", "logLik", "vcov", "nobs", "lines", "points", "t", "rev", "sort"}
)
_KEEP_FUNCTIONS = frozenset({"list", "c", "structure", "return", "invisible", "switch", "identity", "tryCatch"})


class Functions:
    def __init__(self, statements: Sequence[Node], bindings: Bindings) -> None:
        self.bindings = bindings
        self._kinds_assigned: dict[Variable, set[str]] = {}
        nodes = [node for statement in statements for node in walk(statement)]
        self.own_generics = {call.children[0].value for call in nodes if is_call(call, "UseMethod") and call.children}
        self.generics = {method[0] for name in bindings.top.variables if (method := self._own_method(name))}
        """The generics for which the script has a method."""
        self.are_stored = any(map(self._stores_function, nodes))
        """Whether an item of a list may be a function."""
        shares = any(is_assignment(node) and node.value == "<<-" for node in nodes)
        self._of_unknown_function: Effects = CHANGES if shares else frozenset()
        self.passed: dict[Node, dict[str, list[Node]]] = defaultdict(lambda: defaultdict(list))
        """For each function, the arguments that direct calls give to each parameter."""
        self.omitted: set[tuple[Node, str]] = set()
        self.called_by_r: set[Node] = set()
        """Functions handed to one of R's, which calls them with R values."""
        self.escaping: set[Node] = set()
        """Functions that may be called from anywhere, with anything."""
        self._definitions: dict[Variable, list[Node]] = {}
        self._holders = self._find_holders()
        self._effects: dict[Node, Effects] = {}
        for node in nodes:
            self._note_uses(node)

    def method_named(self, name: str) -> tuple[str, str] | None:
        """The generic and the class, if a function of that name is a method."""
        for place, letter in enumerate(name[:-1]):
            if letter == "." and (name[:place] in _GENERICS or name[:place] in self.own_generics):
                return name[:place], name[place + 1 :]
        return None

    def _own_method(self, name: str) -> tuple[str, str] | None:
        is_function = any(value.kind == "function" for value in self.bindings.top.variables[name].values)
        return self.method_named(name) if is_function else None

    def _stores_function(self, node: Node) -> bool:
        if is_assignment(node):
            return node.children[0].kind != "name" and self._is_function(node.children[1])
        if node.kind == "function":
            return any(result and self._is_function(result) for result in results_of(node))
        return is_call(node, "list", "c") and any(map(self._is_function, node.children))

    def _is_function(self, node: Node) -> bool:
        variable = self.bindings.variable_of.get(node)
        if node.kind != "name" or variable is None:
            return node.kind == "function"
        if variable.is_assigned:
            return self._is_assigned("function", variable)
        return find_function(node.value) is not None

    def _is_assigned(self, kind: str, variable: Variable) -> bool:
        """Whether one of a variable's values is of that kind. A long script may give it thousands, so they are kept."""
        if variable not in self._kinds_assigned:
            self._kinds_assigned[variable] = {value.kind for value in variable.values}
        return kind in self._kinds_assigned[variable]

    def may_hold_function(self, variable: Variable) -> bool:
        return variable in self._holders

    def _find_holders(self) -> set[Variable]:
        """The variables that may hold a function, by way of other variables too."""
        waiting: list[Variable] = []
        assigned_to: dict[Variable, list[Variable]] = defaultdict(list)
        for variable in (variable for scope in self.bindings.in_order for variable in scope.variables.values()):
            values = [bare(last) for value in variable.values for last in last_values(value) if last]
            loops = [value for value in variable.values if value.kind == "for"]
            if variable.is_parameter or any(map(self._may_give_function, (*values, *loops))):
                waiting.append(variable)
            for value in values:
                if value.kind == "name" and value in self.bindings.variable_of:
                    assigned_to[self.bindings.variable_of[value]].append(variable)
        holders = set()
        while waiting:
            holders.add(variable := waiting.pop())
            waiting += assigned_to.pop(variable, [])
        return holders

    def _may_give_function(self, value: Node) -> bool:
        if value.kind == "call" and find_function(value.value):
            return "function" in result_kinds(value)
        if value.kind in (*ACCESSORS, "call", "apply", "for"):
            return self.are_stored
        return self._is_function(value) or is_assignment(value)

    def holder(self, node: Node) -> Variable | None:
        """The script's variable that a call means. R passes over the variables that hold no function."""
        variables = self.bindings.callees.get(node, [])
        holder = next(filter(self.may_hold_function, variables), None)
        if holder is None and variables and find_function(node.value) is None and node.kind == "call":
            # A function that is made by code which is not ported, or by another of the script's.
            return variables[0] if self._is_assigned("call", variables[0]) else None
        return holder

    def may_be_own(self, node: Node) -> bool:
        return self.holder(node) is not None

    def definitions(self, node: Node) -> list[Node]:
        """The definitions that a call or a name may mean, or none if they are not all known."""
        variable = self.holder(node)
        return [] if variable is None else self._definitions_of(variable)

    def _definitions_of(self, variable: Variable) -> list[Node]:
        if variable not in self._definitions:
            is_known = not variable.is_parameter and all(value.kind == "function" for value in variable.values)
            self._definitions[variable] = variable.values if is_known else []
        return self._definitions[variable]

    def current_definitions(self, node: Node) -> list[Node]:
        """Like `definitions`, but only the latest where the top level defines a function again and again."""
        definitions = self.definitions(node)
        latest = self.bindings.latest_value.get(node)
        return [latest] if latest is not None and latest in definitions else definitions

    def _note_uses(self, node: Node) -> None:
        if node.kind == "call":
            for function in self.current_definitions(node):
                self._note_call(node, function)
        goes_to_r = node.kind == "call" and not self.may_be_own(node) and unqualified(node.value) not in _KEEP_FUNCTIONS
        for place, child in enumerate(node.children):
            if is_assignment(node) and node.children[0].kind == "name" and (place == 0 or child.kind == "function"):
                variable = self.bindings.variable_of.get(node.children[0])
                if place and variable and (not self._definitions_of(variable) or self.method_named(variable.name)):
                    self.escaping.add(child)
            elif child.kind in ("function", "name"):
                variable = self.bindings.variable_of.get(child)
                meant = self._definitions_of(variable) if variable else [child] * (child.kind == "function")
                (self.called_by_r if goes_to_r else self.escaping).update(meant)

    def _note_call(self, call: Node, function: Node) -> None:
        parameters = list(parameters_of(function))
        matched = match_parameters(parameters, call.names)
        if matched is None or any(child.kind == "name" and child.value == "..." for child in call.children):
            self.escaping.add(function)
            return
        given = {name: child for name, child in zip(matched, call.children, strict=True) if child.kind != "empty"}
        for name in parameters:
            if name in given:
                self.passed[function][name].append(given[name])
            else:
                self.omitted.add((function, name))

    def effects(self, node: Node) -> Effects:
        """What running an expression may do, beside giving a value."""
        # A function's effects are kept, so that its body is searched once however often it is called.
        for part in () if node in self._effects else walk(node):
            for function in self.current_definitions(part):
                self._search_effects(function)
        return self._search_effects(node)

    def _search_effects(self, node: Node) -> Effects:
        if node not in self._effects:
            found: Effects = frozenset()
            seen, waiting = set(), [node]
            while waiting:
                part = waiting.pop()
                if part in self._effects:
                    found |= self._effects[part]
                elif part not in seen:
                    seen.add(part)
                    found |= self.direct_effects(part)
                    waiting += [*part.children, *self.current_definitions(part)]
            self._effects[node] = found
        return self._effects[node]

    def direct_effects(self, node: Node) -> Effects:
        if is_assignment(node) and node.value == "<<-":
            return CHANGES
        if node.kind == "apply":
            return self._of_unknown_function
        if node.kind not in ("call", "name") or (node.kind == "name" and self.bindings.callees.get(node)):
            return frozenset()
        if self.may_be_own(node):
            return frozenset() if self.definitions(node) else self._of_unknown_function
        function = find_function(node.value)
        if (function and function.draws) or node.value == "set.seed":
            return DRAWS
        return ACTS if node.value in _ACTING else frozenset()

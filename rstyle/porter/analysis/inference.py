"""The kinds of every variable and expression, found by going over the script until nothing more is learnt."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from rstyle.porter.analysis import kinds as k
from rstyle.porter.analysis.functions import Functions
from rstyle.porter.analysis.library import datasets_named, find_function, is_constant
from rstyle.porter.analysis.packages import is_drawing
from rstyle.porter.analysis.results import KEEP_THEIR_KIND, PARTS, result_kinds
from rstyle.porter.analysis.scopes import Bindings, Variable
from rstyle.porter.analysis.trees import (
    arguments,
    is_assignment,
    is_formula,
    is_integer_literal,
    is_list_of_words,
    is_true,
    last_values,
    named_argument,
    parameters_of,
    results_of,
    unqualified,
)
from rstyle.syntax.nodes import Node

# A script that needs more rounds than this has all its variables taken for anything, which keeps the time linear.
_ROUNDS = 12
_PASS_THROUGH = frozenset({"invisible", "force", "suppressWarnings", "suppressMessages"})
_GIVE_ANYTHING = frozenset({"try", "tryCatch", "UseMethod"})


class Inference:
    def __init__(self, bindings: Bindings, functions: Functions, packages: Sequence[str]) -> None:
        self.packages = packages
        self.bindings = bindings
        self.functions = functions
        self.assigned: dict[Variable, k.Kinds] = defaultdict(frozenset)
        """All that is assigned or passed to a variable, before any ``r.value`` or ``r.copy``."""
        self.results: dict[Node, k.Kinds] = defaultdict(frozenset)
        self.cache: dict[Node, k.Kinds] = {}
        variables = [variable for scope in bindings.in_order for variable in scope.variables.values()]
        for _ in range(_ROUNDS):
            self.cache = {}
            if not self._learn(variables):
                return
        self.cache = {}
        self.assigned = defaultdict(lambda: k.ANYTHING)
        self.results = defaultdict(lambda: k.ANYTHING - k.LIVE)

    def _learn(self, variables: list[Variable]) -> bool:
        has_learnt = False
        for variable in variables:
            found = self.assigned[variable].union(*map(self._of_assigned, variable.values)) - k.LIVE
            if variable.is_parameter:
                found |= self._of_parameter(variable)
            if variable.inherits:
                found |= self.of(variable.inherits) - k.LIVE
            if variable in self.bindings.provided:
                found |= self._of_provided(variable.name)
            has_learnt |= found != self.assigned[variable]
            self.assigned[variable] = found
            for value in variable.values:
                has_learnt |= value.kind == "function" and self._learn_result(value)
        return has_learnt

    def _learn_result(self, function: Node) -> bool:
        before = self.results[function]
        self.results[function] = before | (self._of_any(results_of(function)) - k.LIVE)
        return self.results[function] != before

    def _of_any(self, nodes: list[Node | None]) -> k.Kinds:
        return k.NOTHING.union(*(k.NONE if node is None else self.of(node) for node in nodes))

    def _of_assigned(self, value: Node) -> k.Kinds:
        if value.kind != "for":
            return self.of(value)
        if is_list_of_words(value.children[0]):
            return k.STR
        sequence = self.of(value.children[0])
        is_range = value.children[0].value in (":", "seq", "seq_len", "seq_along")
        return k.VECTOR | k.INTEGERS if is_range else self._of_item(sequence)

    def _of_parameter(self, variable: Variable) -> k.Kinds:
        function = variable.scope.function
        assert function is not None
        if function in self.functions.escaping:
            return k.ANYTHING
        default = parameters_of(function)[variable.name]
        given = [*self.functions.passed[function].get(variable.name, ()), default]
        found = k.NOTHING.union(*(self.of(node) for node in given if node.kind != "empty"))
        if function in self.functions.called_by_r:
            found |= k.R_VALUE | k.FUNCTION
        return found if len(given) > 1 or function in self.functions.called_by_r else found | k.R_VALUE

    def _of_provided(self, name: str) -> k.Kinds:
        if name in ("T", "F"):
            return k.BOOL
        if is_constant(name):
            return k.VECTOR
        classes = {entry.kind for entry in datasets_named(name, self.packages)}
        return k.FRAME | k.INTEGERS if classes == {"data.frame"} else k.R_VALUE

    def _of_item(self, holder: k.Kinds) -> k.Kinds:
        return k.R_VALUE | (holder & k.LIVE) | (k.FUNCTION if self.functions.are_stored else k.NOTHING)

    def of_variable(self, variable: Variable) -> k.Kinds:
        kinds = self.assigned[variable]
        if not variable.is_indexed:
            return kinds
        # It is made an R value when it is assigned, even from NULL. Assigning into it may then change its type.
        held = (k.as_r_value(kinds) - k.NONE) | (k.OTHER if kinds & k.NONE else k.NOTHING)
        return held | k.INTEGERS | k.LIVE if variable.is_changed else held

    def of(self, node: Node) -> k.Kinds:
        if node not in self.cache:
            self.cache[node] = self._of(node)
        return self.cache[node]

    def _of(self, node: Node) -> k.Kinds:
        if is_formula(node):
            return k.OTHER
        if is_assignment(node):
            return self.of(node.children[1]) | self._of_target(node.children[0])
        match node.kind:
            case "number" | "text" | "constant":
                return k.VECTOR | k.INTEGERS if is_integer_literal(node) else k.literal_kinds(node)
            case "name":
                return self._of_name(node)
            case "group":
                return self.of(node.children[0])
            case "unary":
                return self._of_unary(node)
            case "binary":
                return self._of_binary(node)
            case "index" if node.value == "[":
                return self._of_part(node)
            case "index" | "member" | "slot":
                holder = self.of(node.children[0])
                is_column = k.is_only(holder, k.FRAME) and node.kind == "member"
                return k.VECTOR | k.INTEGERS | (holder & k.LIVE) if is_column else self._of_item(holder)
            case "call":
                return self._of_call(node)
            case "block" | "if" | "for" | "while" | "repeat":
                return self._of_any(last_values(node))
            case "function":
                return k.FUNCTION
        return k.ANYTHING - k.LIVE

    def _of_target(self, target: Node) -> k.Kinds:
        variable = self.bindings.variable_of.get(target)
        return k.LIVE if variable and variable.is_changed else k.NOTHING

    def _of_name(self, node: Node) -> k.Kinds:
        variable = self.bindings.variable_of.get(node)
        kinds = self.of_variable(variable) if variable else k.R_VALUE
        if variable and variable.inherits and node in self.bindings.uncertain and self.bindings.inherits_late(variable):
            kinds |= self.of(variable.inherits)
        return kinds | k.R_VALUE | k.LIVE if node in self.bindings.columns else kinds

    def _of_unary(self, node: Node) -> k.Kinds:
        operand = self.of(node.children[0]) - k.LIVE
        if node.value == "!":
            return k.BOOL if k.is_only(operand, k.BOOL) else k.as_r_value(operand) | k.INTEGERS
        return k.as_r_value(operand) | k.INTEGERS if operand & (k.BOOL | k.STR) else operand

    def _of_binary(self, node: Node) -> k.Kinds:
        left, right = map(self.of, node.children)
        if node.value in ("&&", "||") and k.is_only(left | right, k.BOOL):
            return k.BOOL
        if node.value in (":", "&&", "||", "%in%"):
            return k.VECTOR | k.INTEGERS
        return k.operator_kinds(node, left, right) | ((left | right) & k.DRAWING)

    def _of_part(self, node: Node) -> k.Kinds:
        whole = k.as_r_value(self.of(node.children[0])) - k.LIVE
        if k.is_only(whole, k.VECTOR) or not whole:
            return whole
        takes_rows = len(node.children) == 2 or (len(node.children) == 3 and node.children[2].kind == "empty")
        return whole if k.is_only(whole, k.FRAME) and takes_rows else k.OTHER | (whole & k.INTEGERS)

    def _of_call(self, node: Node) -> k.Kinds:
        if self.functions.may_be_own(node):
            definitions = self.functions.current_definitions(node)
            if not definitions:
                return k.ANYTHING - k.LIVE
            return k.NOTHING.union(*(self.results[function] for function in definitions))
        name = unqualified(node.value)
        first = self.of(node.children[0]) if node.children else k.NONE
        if is_drawing(node.value) and find_function(node.value) is None:
            return k.DRAWING
        if name == "switch":
            return self._of_any(last_values(node))
        if name == "with":
            return self.of(node.children[-1]) if node.children else k.NONE
        if name in self.functions.generics and name not in self.functions.own_generics:
            return k.R_VALUE
        if name in _GIVE_ANYTHING:
            return k.ANYTHING - k.LIVE
        if name in _PASS_THROUGH:
            return first if name in ("invisible", "force") else first - k.LIVE
        if name in KEEP_THEIR_KIND and arguments(node)[:1] == [(None, *node.children[:1])]:
            return first - k.LIVE if k.is_only(first, k.FRAME | k.VECTOR) or not first else k.R_VALUE
        if name in ("rbind", "cbind") and any(k.is_only(self.of(child), k.FRAME) for child in node.children):
            return k.FRAME | k.INTEGERS
        if name == "predict" and any(is_true(named_argument(node, label)) for label in ("se", "se.fit")):
            return k.made_by("predict with errors")
        if name == "summary" and (not first or f"summary of {k.maker(first)}" in PARTS):
            return k.made_by(f"summary of {k.maker(first)}") if first else k.NOTHING
        if name == "data" and node.children:
            return self._of_provided(str(node.children[0].value))
        return result_kinds(node)

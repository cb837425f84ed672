"""Everything that is learnt about a script, in one place."""

from __future__ import annotations

from collections.abc import Sequence

from rstyle.porter.analysis import laziness, library
from rstyle.porter.analysis.flow import bind
from rstyle.porter.analysis.functions import Functions
from rstyle.porter.analysis.inference import Inference
from rstyle.porter.analysis.naming import Namer
from rstyle.porter.analysis.packages import ADD_TO_A_PLOT
from rstyle.porter.analysis.parts import PartNames
from rstyle.porter.analysis.scopes import Variable
from rstyle.porter.analysis.trees import (
    is_assignment,
    is_call,
    is_false,
    made_call,
    named_argument,
    parameters_of,
    results_of,
    unqualified,
)
from rstyle.r.calling import SILENT_WHEN_NULL
from rstyle.syntax.nodes import Node, walk
from rstyle.syntax.scripts import Script

_NEVER_PRINT = frozenset({"invisible", "library", "require", "rm", "data", "attach", "detach", "source", "load"})
_PRINT_OR_NOT = frozenset({"do.call", "try", "tryCatch", "UseMethod"}) | SILENT_WHEN_NULL
_DRAWS_UNLESS = {"hist": "plot", "boxplot": "plot", "barplot": "plot", "boxcox": "plotit"}


def _only_asks(call: Node) -> bool:
    """Whether a function that usually sets or draws something is called just for its value, which then prints."""
    name = unqualified(call.value)
    if name in ("par", "options"):
        return not any(call.names) and all(part.kind == "text" for part in call.children)
    if name in _DRAWS_UNLESS:
        return is_false(named_argument(call, _DRAWS_UNLESS[name]))
    return name in ("palette", "RNGkind") and not call.children


class Facts:
    def __init__(self, statements: Sequence[Node], namer: Namer, sourced: dict[Node, Script]) -> None:
        self.namer = namer
        self.sourced = sourced
        """The file that each block stands for, where the script calls ``source``."""
        self.nodes = [node for statement in statements for node in walk(statement)]
        loads = [node for node in self.nodes if is_call(node, "library", "require") and node.children]
        named = dict.fromkeys(str(load.children[0].value) for load in loads)
        self.packages = [package for name in named for package in library.packages_loaded_by(name)]
        self.bindings = bind(statements, lambda name: library.is_constant(name) or self.is_dataset(name))
        self.functions = Functions(statements, self.bindings)
        readers = [named_argument(node, "package") for node in self.nodes if is_call(node, "data")]
        data_packages = [*self.packages, *dict.fromkeys(str(package.value) for package in readers if package)]
        self.inference = Inference(self.bindings, self.functions, data_packages)
        self.parts = PartNames(self.nodes, data_packages)
        self.else_ifs = {node.children[-1] for node in self.nodes if node.kind == "if" and len(node.children) == 3}
        """What follows each ``else``."""
        self.detaches = any(is_call(node, "detach") for node in self.nodes)
        self.attaches = any(is_call(node, "attach") for node in self.nodes)
        self.closes_devices = any(is_call(node, "dev.off") for node in self.nodes)
        self.adds_to_plots = any(is_call(node, *ADD_TO_A_PLOT) for node in self.nodes)
        self.delayed: set[Variable] = set()
        """Parameters whose argument may not have run yet."""
        self._visibility: dict[Node, bool | None] = {}
        changed = [part for scope in self.bindings.in_order for part in scope.variables.values() if part.is_changed]
        self._changes_any = bool(changed)
        self._changes_outer = any(variable.is_shared for variable in changed)
        self._find_delayed()
        self._name_variables()

    def is_dataset(self, name: str) -> bool:
        return library.dataset_package(name, self.packages) is not None

    def is_r_call(self, node: Node, *names: str) -> bool:
        return is_call(node, *names) and not self.functions.may_be_own(node)

    def changes_shared(self, parameter: Variable) -> bool:
        """Whether what is passed to a parameter may be assigned into while the parameter is still in use."""
        return self._changes_outer or (parameter.is_captured and self.functions.are_stored and self._changes_any)

    def _find_delayed(self) -> None:
        for node in self.nodes:
            for function in self.functions.current_definitions(node) if node.kind == "call" else ():
                effects = laziness.active_arguments(self.functions, node, function)
                if effects and laziness.order_of_use(self.functions, function, effects) is None:
                    self.delayed.update(self.bindings.scopes[function].variables[name] for name in effects)
        for function, scope in self.bindings.scopes.items():
            for name in parameters_of(function):
                if laziness.default_must_wait(self.functions, function, name):
                    self.delayed.add(scope.variables[name])

    def _name_variables(self) -> None:
        for node, variables in self.bindings.callees.items():
            holder = self.functions.holder(node) if node.kind == "call" else None
            for passed_over in variables[: variables.index(holder)] if holder else ():
                passed_over.hides_another = True
            if holder and (local := self.bindings.scope_of[node].variables.get(node.value)):
                local.hides_another |= local is not holder
        local_names: dict[tuple[str, int], str] = {}
        for scope in self.bindings.in_order:
            for variable in scope.variables.values():
                variable.python_name = self.namer.python_name(variable.name)
                if variable.hides_another:
                    key = variable.name, len(scope.chain(variable.name))
                    local_names[key] = local_names.get(key) or self.namer.unused(
                        f"{variable.python_name.rstrip('_')}_local"
                    )
                    variable.python_name = local_names[key]

    def prints(self, node: Node | None) -> bool | None:
        """Whether R prints the value at the top level, or None if that is known only as it runs."""
        if node is None or is_assignment(node):
            return False
        if node.kind == "apply":
            return None
        if node.kind in ("block", "if") or is_call(node, "switch"):
            return None
        if node.kind != "call":
            return node.kind not in ("for", "while", "repeat")
        if self.functions.may_be_own(node):
            answers = {self.function_prints(function) for function in self.functions.current_definitions(node)}
            return answers.pop() if len(answers) == 1 else None
        name = unqualified(node.value)
        if name in ("with", "suppressWarnings", "suppressMessages") and node.children:
            return self.prints(node.children[-1 if name == "with" else 0])
        if _only_asks(node):
            return True
        if name == "do.call" and node.children and self._is_r_function(node.children[0]):
            return self.prints(made_call(node, node.children[0].value, []))
        if name in _PRINT_OR_NOT or (name in self.functions.generics and name != "print"):
            return None
        function = library.find_function(node.value)
        return name not in _NEVER_PRINT and not (function and function.invisible)

    def _is_r_function(self, node: Node) -> bool:
        variable = self.bindings.top.variables.get(node.value) if node.kind in ("name", "text") else None
        is_own = self.bindings.callees.get(node) or (variable and variable.is_assigned)
        return node.kind in ("name", "text") and not is_own and library.find_function(node.value) is not None

    def function_prints(self, function: Node) -> bool | None:
        if function not in self._visibility:
            self._visibility[function] = None
            results = results_of(function)
            recursive = [node for node in results if node and self.functions.definitions(node) == [function]]
            answers = {self.prints(node) for node in results if node not in recursive}
            self._visibility[function] = answers.pop() if len(answers) == 1 else None
        return self._visibility[function]

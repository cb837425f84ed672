"""Running a few statements over a table's columns, as ``with`` and ``within`` do."""

from __future__ import annotations

from rstyle.base.arguments import Argument
from rstyle.base.frames.making import names_or_blanks
from rstyle.base.registry import RFunction
from rstyle.formulas import evaluate
from rstyle.formulas.code import carried_variables
from rstyle.syntax.nodes import Node
from rstyle.syntax.scripts import parse_script
from rstyle.values import ALL, List, RObject, Subscript, Vector, as_vector, assign, assign2, assign_name, character


class Workspace:
    """The columns and the variables that the statements have made, by name, in the order of their making."""

    def __init__(self, columns: Vector, code: str) -> None:
        self.values: dict[str, RObject] = {}
        for name, value in zip(names_or_blanks(columns), columns.data, strict=True):
            self.values.setdefault(name, value)
        self.code = code

    def run(self) -> RObject:
        """Run the statements, which may stand in braces, and give the value of the last."""
        statements = parse_script(str(self.code)).statements
        if len(statements) == 1 and statements[0].kind == "block":
            statements = statements[0].children
        result = None
        for statement in statements:
            result = self._step(statement)
        return result

    def _step(self, node: Node) -> RObject:
        if node.kind == "binary" and node.value in ("<-", "="):
            value = self._value(node.children[1])
            self._store(node.children[0], value)
            return value
        if node.kind == "call" and node.value == "rm":
            for child in node.children:
                if child.kind not in ("name", "text") or child.value not in self.values:
                    raise child.error("rm() takes the names of columns")
                del self.values[child.value]
            return None
        return self._value(node)

    def _value(self, node: Node) -> RObject:
        # As text, so that it passes the checks that any code over columns does.
        text = node.source[node.start : node.end]
        return evaluate(text, List(self.values.values(), self.values), carried_variables(self.code))

    def _store(self, target: Node, value: RObject) -> None:
        """Assign to a name, or to a part of one, as in ``x[x < 0] <- NA`` and ``levels(f)[1] <- "low"``."""
        while target.kind not in ("name", "text"):
            if target.kind not in ("index", "member", "call") or not target.children:
                raise target.error("this cannot be assigned to")
            value = self._replaced(target, value)
            target = target.children[0]
        self.values[target.value] = value

    def _replaced(self, target: Node, value: RObject) -> RObject:
        whole, *others = target.children
        x = as_vector(self._value(whole)).copy()
        if target.kind == "call":
            pairs = zip(target.names[1:], others, strict=True)
            options = [Argument(name or "", self._value(child)) for name, child in pairs]
            return RFunction(character([f"{target.value}<-"]))(x, dots=[*options, Argument("value", value)])
        if target.kind == "member":
            assign_name(x, target.value, value)
        else:
            subscripts: list[Subscript] = [
                ALL if child.kind == "empty" else as_vector(self._value(child)) for child in others
            ]
            (assign if target.value == "[" else assign2)(x, subscripts or [ALL], value)
        return x

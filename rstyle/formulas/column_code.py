"""Evaluating R code over a table's columns, as ``subset``, ``transform`` and ``with`` do.

Unlike a model's variables, this follows base R in everything, and remembers nothing for new data.
"""

from __future__ import annotations

from collections.abc import Mapping

from rstyle.base.arguments import Argument
from rstyle.base.registry import RFunction
from rstyle.errors import ArgumentError, FormulaError, InputError, suggestion
from rstyle.formulas import operations
from rstyle.formulas.allowed_functions import base_function
from rstyle.formulas.caller_names import ABSENT, caller_function, caller_variable
from rstyle.formulas.code import carried_variables
from rstyle.syntax.nodes import Node, Steps, unwind
from rstyle.syntax.parsing import parse_expression
from rstyle.values import List, RObject, as_value, character
from rstyle.values.strictness import IN_CODE


def evaluate(code: str | Node, columns: List, variables: Mapping[str, object] | None = None) -> RObject:
    """The value of the code. A name is a column, one of the `variables` or the code's own, or else the caller's."""
    node = code if isinstance(code, Node) else parse_expression(str(code))
    walk = _Walk(columns, {**carried_variables(code), **(variables or {})})
    token = IN_CODE.set(True)
    try:
        return unwind(walk.value(node))
    except FormulaError:
        raise
    except (InputError, ArgumentError) as error:
        raise walk.node.error(str(error)) from None
    finally:
        IN_CODE.reset(token)


class _Walk:
    def __init__(self, columns: List, variables: Mapping[str, object]) -> None:
        names = [] if columns.names is None else columns.names.tolist()
        # Of two columns with one name, R finds the first.
        self.columns = dict(zip(names[::-1], columns.data[::-1], strict=False))
        self.variables = variables
        self.node: Node

    def value(self, node: Node) -> Steps[RObject]:
        parts = []
        for child in node.children:
            parts.append((yield self.value(child)))
        self.node = node
        match node.kind:
            case "name":
                return self._lookup(node.value)
            case "group":
                return parts[0]
            case "unary" | "binary":
                return operations.operated(node, parts)
            case "member":
                return operations.member(parts[0], node.value)
            case "index":
                return operations.indexed(parts[0], node.value, *operations.subscripts_in(node, parts[1:]))
            case "call":
                return self._call(node, parts)
        return operations.literal(node)

    def _lookup(self, name: str) -> RObject:
        if name in self.columns:
            return self.columns[name]
        found = self.variables[name] if name in self.variables else caller_variable(name)
        if found is not ABSENT:
            return as_value(found)
        if (found := operations.constant(name) if name != "NULL" else None) is not None:
            return found
        # A function may be an argument, as in tapply(y, g, mean).
        if (own := caller_function(name)) is not None:
            return own
        if base_function(name) is not None:
            return character([name])
        raise InputError(f"object {name!r} not found{suggestion(name, self.columns)}")

    def _call(self, node: Node, parts: list[RObject]) -> RObject:
        own = self.variables.get(node.value)
        own = own if callable(own) else caller_function(node.value)
        function = RFunction(own or character([node.value.rpartition("::")[2]]))
        if function.entry is not None:
            return function.call(operations.call_arguments(function.entry, node, parts))
        return function.call([Argument(name or "", part) for name, part in zip(node.names, parts, strict=True)])

"""The walk over an expression's tree."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from rstyle.design.evaluation import indexing, operators
from rstyle.design.evaluation.coercion import as_matrix, flag
from rstyle.design.evaluation.scopes import Scope
from rstyle.design.functions import find_function
from rstyle.design.functions.categorical import crossed_factors
from rstyle.design.functions.registry import Function
from rstyle.design.inputs.tables import Table, read_value
from rstyle.design.syntax.deparsing import deparse
from rstyle.design.syntax.nodes import Node, Steps, unwind
from rstyle.design.values import Coded, Matrix, copied, logical, text, to_pandas
from rstyle.errors import FormulaError, InputError
from rstyle.runtime.arguments import python_name

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Learnt:
    """What one call took from all the training rows."""

    state: Any
    mergeable: bool
    """True for the levels of ``factor(x)`` and the like, which parts of the data can find apart and then pool."""


class Evaluator:
    """Evaluates expressions in a scope. In training it fills `learnt`; on new data it reads from it."""

    def __init__(self, scope: Scope, learnt: dict[str, Learnt]) -> None:
        self.scope = scope
        self.learnt = learnt
        self.node: Node
        """The node being applied, where an error is shown."""

    def evaluate(self, node: Node) -> Any:
        try:
            if node.kind == "name":
                self.node = node
                return self.scope.lookup(node.value)
            with np.errstate(all="ignore"):
                return unwind(self._value(node))
        except FormulaError:
            raise
        except InputError as error:
            raise self.node.error(str(error)) from None

    @property
    def training(self) -> bool:
        return self.scope.training

    def learn(self, compute: Callable[[], T], mergeable: bool = False) -> T:
        """What `compute` gave for this call in training. Functions call this at most once."""
        key = deparse(self.node)
        if self.training:
            self.learnt[key] = Learnt(compute(), mergeable)
        return self.learnt[key].state if key in self.learnt else compute()  # type: ignore[no-any-return]

    def _value(self, node: Node, any_type: bool = False) -> Steps[Any]:
        if node.kind == "call":
            return (yield from self._call(node))
        parts = []
        for child in node.children:
            parts.append((yield self._value(child)))
        self.node = node
        match node.kind:
            case "name":
                return self.scope.lookup(node.value, any_type)
            case "group":
                return parts[0]
            case "unary":
                return operators.unary(node.value, parts[0])
            case "binary" if node.value == ":" and all(isinstance(part, Coded) and part.is_factor for part in parts):
                return crossed_factors(parts[::-1], ":", reverse=True)
            case "binary":
                return operators.binary(node.value, *parts)
            case "member":
                return indexing.member(parts[0], node.value)
            case "index":
                return _indexed(node, parts)
        return _literal(node)

    def _call(self, node: Node) -> Steps[Any]:
        self.node = node
        own = self.scope.function(node.value)
        if own is None:
            return (yield from self._call_r(node, find_function(node.value)))
        arguments = []
        for child in node.children:
            arguments.append(_for_python((yield self._value(child)), child))
        self.node = node
        return _call_own(own, node, arguments)

    def _call_r(self, node: Node, function: Function) -> Steps[Any]:
        if function.reach == "summary" and not self.training and (known := self.learnt.get(deparse(node))):
            return known.state
        parameters, reads = function.bind(node), self.scope.reads
        arguments = []
        for child, parameter in zip(node.children, parameters, strict=True):
            if parameter in function.words and child.kind == "name" and not self.scope.defines(child.value):
                arguments.append(text([child.value]))
            else:
                arguments.append((yield self._value(child, any_type=function.any_type and parameter == "x")))
        self.node = node
        result = function.apply(self, node, parameters, arguments)
        if function.reach == "row" or self.scope.reads == reads:
            return result
        if function.reach == "ranks" and not self.training:
            raise InputError(f"{node.value}() depends on all the training rows, so new rows have no value for it")
        if self.training:
            self.learnt[deparse(node)] = Learnt(copied(result) if function.reach == "summary" else None, False)
        return result


def _literal(node: Node) -> Any:
    if node.kind == "number":
        return np.array([node.value])
    if node.kind == "text":
        return text([node.value])
    match node.value:
        case "":
            return ...
        case "NULL":
            return None
        case "TRUE" | "FALSE" | "NA":
            return logical(np.array([node.value == "TRUE"]), np.array([node.value == "NA"]))
        case "NA_character_":
            return Coded(np.array([-1]), (), "text")
    return np.array([np.inf if node.value == "Inf" else np.nan])


def _indexed(node: Node, parts: list[Any]) -> Any:
    subscripts = [part for part, name in zip(parts[1:], node.names[1:], strict=True) if name != "drop"]
    drop = flag(parts[node.names.index("drop")]) if "drop" in node.names else True
    return indexing.index(parts[0], node.value, subscripts, drop)


def _for_python(value: Any, node: Node) -> Any:
    """A copy of an argument for the caller's own function; a literal arrives as a Python scalar."""
    if node.kind in ("number", "text"):
        return int(node.value) if node.kind == "number" and node.value.is_integer() else node.value
    if value is None:
        return None
    if isinstance(value, Matrix | Table):
        return as_matrix(value).values.copy()
    if node.kind == "constant" and node.value in ("TRUE", "FALSE"):
        return node.value == "TRUE"
    return value.astype(np.float64) if isinstance(value, np.ndarray) else to_pandas(copied(value))


def _call_own(function: Callable[..., Any], node: Node, arguments: list[Any]) -> Any:
    pairs = list(zip(node.names, arguments, strict=True))
    named = {python_name(name): value for name, value in pairs if name}
    result = function(*[value for name, value in pairs if not name], **named)
    if result is None:
        raise InputError(f"your own function {node.value}() was called, and returned None")
    return read_value(result, f"{node.value}()")

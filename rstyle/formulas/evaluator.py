"""The walk over an expression's tree."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from rstyle.design.evaluation import indexing, operators
from rstyle.design.evaluation.coercion import flag
from rstyle.design.functions import find_function
from rstyle.design.functions.categorical import crossed_factors
from rstyle.design.functions.registry import Function
from rstyle.errors import FormulaError, InputError
from rstyle.formulas.other_rows import TrainingCall
from rstyle.formulas.own_functions import call_own
from rstyle.formulas.scopes import Scope
from rstyle.syntax.deparsing import deparse
from rstyle.syntax.nodes import Node, Steps, unwind, walk
from rstyle.values.coded import Coded
from rstyle.values.columns import Value, copied, logical, text
from rstyle.values.dates import Dates, in_common_unit

T = TypeVar("T")


class _Summary(NamedTuple):
    """The value of a call such as ``mean(x)``, which new data reuses."""

    value: Value


class Evaluator:
    """Evaluates expressions in a scope. In training it fills `learnt`; on new data it reads from it."""

    def __init__(self, scope: Scope, learnt: dict[str, Any]) -> None:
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

    def learn(self, compute: Callable[[], T]) -> T:
        """What `compute` gave for this call in training. Functions call this at most once."""
        key = deparse(self.node)
        if self.training:
            self.learnt[key] = compute()
        return self.learnt[key] if key in self.learnt else compute()  # type: ignore[no-any-return]

    def noted(self, topic: str, fact: T) -> T:
        """A small fact about this call, as it was in training."""
        key = f"{topic} in {deparse(self.node)}"
        if self.training:
            self.learnt[key] = fact
        return self.learnt.get(key, fact)  # type: ignore[no-any-return]

    def _value(self, node: Node, any_type: bool = False) -> Steps[Any]:
        if node.kind == "call":
            return (yield from self._call(node))
        if node.kind == "index":
            return (yield from self._index(node))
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
                return self._in_trained_unit(indexing.member(parts[0], node.value))
        return _literal(node)

    def _in_trained_unit(self, value: Any) -> Any:
        """Times that were read just now count days or seconds as training's did."""
        return value.in_unit(self.noted("the unit", value.unit)) if isinstance(value, Dates) else value

    def _check_beside_training(self, node: Node, call: Callable[..., Any], arguments: list[Any], result: Any) -> None:
        trained = self.learnt.get(deparse(node))
        if trained is None or not trained.admits(call, arguments, result):
            whose = "your own function " if self.scope.function(node.value) else ""
            raise InputError(
                f"{whose}{node.value}() gives a row a value that depends on the other rows, so new rows would not be "
                "coded as training's were; pass it what it needs, as in f(x, mean(x)), or make a column"
            )

    def _summary(self, node: Node) -> Any:
        """On new data, the value that training kept for this node, if it was a summary of the rows."""
        kept = None if self.training else self.learnt.get(deparse(node))
        return kept.value if isinstance(kept, _Summary) else None

    def _index(self, node: Node) -> Steps[Any]:
        if (known := self._summary(node)) is not None:
            return known
        reads = self.scope.reads
        parts = [(yield self._value(node.children[0]))]
        of_rows = self.scope.reads > reads
        for child in node.children[1:]:
            parts.append((yield self._value(child)))
        self.node = node
        if of_rows and len(parts) == 2 and not self.training and self._counts_old_rows(node.children[1]):
            raise InputError("this index counts the training rows, so it has no meaning for new ones")
        result = self._in_trained_unit(_indexed(node, parts))
        if of_rows and self.training and _reduces(parts[:1], result):
            self.learnt[deparse(node)] = _Summary(copied(result))
        return result

    def _counts_old_rows(self, subscript: Node) -> bool:
        counts = (part for part in walk(subscript) if part.kind == "call" and part.value in ("length", "nrow", "NROW"))
        return any(self._summary(count) is not None for count in counts)

    def _call(self, node: Node) -> Steps[Any]:
        self.node = node
        if (known := self._summary(node)) is not None:
            return known
        own = self.scope.function(node.value)
        if own is None:
            return (yield from self._call_r(node, find_function(node.value)))
        arguments, reads = [], self.scope.reads
        for child in node.children:
            arguments.append((yield self._value(child)))
        self.node = node

        def call(values: list[Any]) -> Any:
            return self._in_trained_unit(call_own(own, node, values))

        result = call(arguments)
        if self.scope.reads == reads:
            return result
        if self.training:
            reduces = _reduces(arguments, result)
            self.learnt[deparse(node)] = _Summary(copied(result)) if reduces else TrainingCall.of(arguments, result)
        elif deparse(node) in self.learnt:
            self._check_beside_training(node, call, arguments, result)
        return result

    def _call_r(self, node: Node, function: Function) -> Steps[Any]:
        parameters, reads = function.bind(node), self.scope.reads
        arguments = []
        for child, parameter in zip(node.children, parameters, strict=True):
            if parameter in function.words and child.kind == "name" and not self.scope.defines(child.value):
                arguments.append(text([child.value]))
            else:
                arguments.append((yield self._value(child, any_type=function.any_type and parameter == "x")))
        self.node = node
        call, arguments = partial(function.apply, self, node, parameters), in_common_unit(arguments)
        result = call(arguments)
        if function.reach == "row" or self.scope.reads == reads:
            return result
        if function.reach == "ranks" and not self.training:
            raise InputError(f"{node.value}() depends on all the training rows, so new rows have no value for it")
        if self.training:
            is_summary = function.reach == "summary" or _reduces(arguments, result)
            record = TrainingCall.of(arguments, result) if function.reach == "neighbours" else None
            self.learnt[deparse(node)] = _Summary(copied(result)) if is_summary else record
        elif function.reach == "neighbours" and deparse(node) in self.learnt:
            self._check_beside_training(node, call, arguments, result)
        return result


def _reduces(arguments: list[Any], result: Any) -> bool:
    """Whether many values gave a single one, as in ``x[1]``."""
    is_single = isinstance(result, np.ndarray | Coded) and len(result) == 1
    return is_single and any(isinstance(part, Value) and len(part) > 1 for part in arguments)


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

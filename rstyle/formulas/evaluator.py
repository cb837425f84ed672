"""Evaluating a model's variables, and remembering what new data will need."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar, cast

import numpy as np

from rstyle.base.arguments import Learn
from rstyle.base.learnt import UNIT_NOTE, Summary, note_key
from rstyle.base.registry import ArgumentFault, Function
from rstyle.errors import ArgumentError, FormulaError, InputError
from rstyle.formulas import operations
from rstyle.formulas.allowed_functions import formula_function
from rstyle.formulas.other_rows import TrainingCall
from rstyle.formulas.own_functions import call_own
from rstyle.formulas.scopes import Scope
from rstyle.formulas.table_parts import table_member, table_part, without_tables
from rstyle.syntax.deparsing import remembered_text
from rstyle.syntax.nodes import Node, Steps, unwind, walk
from rstyle.values import RObject, Vector, as_value, character, double
from rstyle.values.columns import copied
from rstyle.values.dates import Dates, in_common_unit
from rstyle.values.strictness import IN_FORMULA
from rstyle.values.tables import Table

T = TypeVar("T")


class Evaluator(Learn):
    """Evaluates expressions in a scope. In training it fills `learnt`; on new data it reads from it."""

    def __init__(self, scope: Scope, learnt: dict[str, object]) -> None:
        self.scope = scope
        self.learnt = learnt
        self.node: Node
        """The node being applied, where an error is shown."""

    def evaluate(self, node: Node) -> RObject:
        """The expression's R value. A data frame of the caller's comes as a `Table`, whose columns are read lazily."""
        token = IN_FORMULA.set(True)
        try:
            if node.kind == "name":
                self.node = node
                return self.scope.lookup(node.value)
            with np.errstate(all="ignore"):
                return unwind(self._value(node))
        except FormulaError:
            raise
        except (InputError, ArgumentError) as error:
            raise self.node.error(str(error)) from None
        finally:
            IN_FORMULA.reset(token)

    @property
    def training(self) -> bool:
        return self.scope.training

    def __call__(self, compute: Callable[[], T]) -> T:
        key = remembered_text(self.node)
        if self.training:
            self.learnt[key] = compute()
        return cast(T, self.learnt[key]) if key in self.learnt else compute()

    def note(self, topic: str, fact: T) -> T:
        key = note_key(topic, remembered_text(self.node))
        if self.training:
            self.learnt[key] = fact
        return cast(T, self.learnt.get(key, fact))

    def _value(self, node: Node, any_type: bool = False) -> Steps[RObject]:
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
            case "unary" | "binary":
                return operations.operated(node, without_tables(parts))
            case "member" if isinstance(parts[0], Table):
                return self._in_trained_unit(table_member(parts[0], node.value))
            case "member":
                return operations.member(parts[0], node.value)
        return operations.literal(node)

    def _in_trained_unit(self, value: RObject) -> RObject:
        """Times that were read just now count days or seconds as training's did."""
        if isinstance(value, Vector) and isinstance(dates := value.timed, Dates):
            return double(dates.in_unit(self.note(UNIT_NOTE, dates.unit)))
        return value

    def _summary(self, node: Node) -> Vector | None:
        """On new data, the value that training kept for this node, if it was a summary of the rows."""
        kept = None if self.training else self.learnt.get(remembered_text(node))
        return kept.value if isinstance(kept, Summary) else None

    def _index(self, node: Node) -> Steps[RObject]:
        if (known := self._summary(node)) is not None:
            return known
        reads = self.scope.reads
        whole = yield self._value(node.children[0])
        of_rows = self.scope.reads > reads
        parts = []
        for child in node.children[1:]:
            parts.append((yield self._value(child)))
        self.node = node
        if of_rows and len(parts) == 1 and not self.training and self._counts_old_rows(node.children[1]):
            raise InputError("this index counts the training rows, so it has no meaning for new ones")
        subscripts, drop = operations.subscripts_in(node, without_tables(parts))
        if isinstance(whole, Table):
            result = table_part(whole, node.value, subscripts, drop)
        else:
            result = operations.indexed(whole, node.value, subscripts, drop)
        result = self._in_trained_unit(result)
        if of_rows and self.training and isinstance(result, Vector) and _reduces([whole], result):
            self.learnt[remembered_text(node)] = Summary(copied(result))
        return result

    def _counts_old_rows(self, subscript: Node) -> bool:
        counts = (part for part in walk(subscript) if part.kind == "call" and part.value in ("length", "nrow", "NROW"))
        return any(self._summary(count) is not None for count in counts)

    def _call(self, node: Node) -> Steps[RObject]:
        self.node = node
        if (known := self._summary(node)) is not None:
            return known
        own = self.scope.function(node.value)
        if own is None:
            return (yield from self._call_r(node, formula_function(node.value)))
        if isinstance(own.run, Function):
            return (yield from self._call_r(node, own.run))
        arguments, reads = [], self.scope.reads
        for child in node.children:
            arguments.append((yield self._value(child)))
        self.node = node

        def call(values: Sequence[RObject]) -> RObject:
            return self._in_trained_unit(call_own(own, node, values))

        arguments = without_tables(arguments)
        result = call(arguments)
        if self.scope.reads > reads:
            self._compare_with_training(node, call, arguments, result)
        return result

    def _call_r(self, node: Node, function: Function) -> Steps[RObject]:
        parameters, reads = function.bind([name or "" for name in node.names]), self.scope.reads
        arguments: list[RObject] = []
        for child, parameter in zip(node.children, parameters, strict=True):
            if parameter in function.words and child.kind == "name" and not self.scope.defines(child.value):
                arguments.append(character([child.value]))
            else:
                arguments.append((yield self._value(child, any_type=function.any_type and parameter == "x")))
        self.node = node

        def call(values: Sequence[RObject]) -> RObject:
            try:
                return as_value(function.call(operations.call_arguments(function, node, values), self))
            except ArgumentFault as fault:
                raise node.children[fault.place].error(str(fault)) from None

        arguments = _in_common_unit(without_tables(arguments, node.value))
        result = call(arguments)
        if function.reach == "row" or self.scope.reads == reads:
            return result
        if function.reach == "neighbours":
            self._compare_with_training(node, call, arguments, result)
        elif self.training:
            is_summary = isinstance(result, Vector) and (function.reach == "summary" or _reduces(arguments, result))
            self.learnt[remembered_text(node)] = Summary(copied(cast(Vector, result))) if is_summary else None
        elif function.reach == "ranks":
            raise InputError(f"{node.value}() depends on all the training rows, so new rows have no value for it")
        return result

    def _compare_with_training(
        self, node: Node, call: Callable[[Sequence[RObject]], RObject], arguments: list[RObject], result: RObject
    ) -> None:
        """For a function that may look at other rows: record it in training, and check new rows beside that record."""
        key = remembered_text(node)
        if self.training and isinstance(result, Vector):
            is_summary = _reduces(arguments, result)
            self.learnt[key] = Summary(copied(result)) if is_summary else TrainingCall.of(arguments, result)
        elif not self.training and key in self.learnt:
            trained = self.learnt[key]
            if not (isinstance(trained, TrainingCall) and trained.admits(call, arguments, result)):
                whose = "your own function " if self.scope.function(node.value) else ""
                raise InputError(
                    f"{whose}{node.value}() gives a row a value that depends on the other rows, so new rows would not "
                    "be coded as training's were; pass it what it needs, as in f(x, mean(x)), or make a column"
                )


def _reduces(arguments: Sequence[RObject], result: Vector) -> bool:
    """Whether many values gave a single one, as in ``x[1]``."""
    is_single = result.length == 1 and result.ndim == 1
    return is_single and any(isinstance(part, Vector) and len(part) > 1 for part in arguments)


def _in_common_unit(arguments: list[RObject]) -> list[RObject]:
    """Where days meet seconds, all count seconds."""
    timed = [part.timed if isinstance(part, Vector) else None for part in arguments]
    pairs = zip(arguments, timed, in_common_unit(timed), strict=True)
    return [part if new is None or new is old else double(new) for part, old, new in pairs]

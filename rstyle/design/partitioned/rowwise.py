"""Evaluating a formula on one partition, which is right only if each row's values depend on that row alone."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

import pandas as pd

from rstyle.base.factors.making import LEVEL_FINDERS
from rstyle.design.frames import CapturedVariables, Frame, frame_of
from rstyle.errors import FormulaError
from rstyle.formulas.allowed_functions import base_function
from rstyle.formulas.caller_names import caller_function
from rstyle.formulas.evaluator import Evaluator
from rstyle.formulas.scopes import Captured, TrainingScope
from rstyle.formulas.terms import Terms
from rstyle.syntax.deparsing import deparse
from rstyle.syntax.nodes import Node, walk
from rstyle.syntax.parsing import parse_expression
from rstyle.values import RObject, Vector, double
from rstyle.values.dates import Dates
from rstyle.values.tables import read_table

T = TypeVar("T")

_REARRANGERS = frozenset({"c", "rep", "rep_len", "seq", "seq_len"})
_LOOKUPS = frozenset({"%in%", "match", "is.element"})


def _needs_all_rows(node: Node) -> FormulaError:
    return node.error(
        f"{deparse(node)} needs all the rows at once, which a Dask DataFrame does not hold in memory. "
        "Compute it as a column first, or state what it would learn, as in poly(x, 2, raw = TRUE) or scale(x, 5, 2)"
    )


class _PartitionScope(TrainingScope):
    """Looks names up in a partition's columns and in the variables captured earlier, since a worker has no caller."""

    units: Mapping[str, int]

    def lookup(self, name: str, any_type: bool = False) -> RObject:
        value = super().lookup(name, any_type)
        if name in self.units and isinstance(value, Vector) and isinstance(dates := value.timed, Dates):
            return double(dates.in_unit(self.units[name]))
        return value

    def capture(self, name: str) -> Captured | None:
        found = self.earlier.get(name)
        return found if isinstance(found, Captured) else None

    def function(self, name: str) -> None:
        return None


class _RowwiseEvaluator(Evaluator):
    """An evaluator that refuses any call which learns from the rows, unless it only finds levels."""

    def __call__(self, compute: Callable[[], T]) -> T:
        if self.node.value.rpartition("::")[2] not in LEVEL_FINDERS:
            raise _needs_all_rows(self.node)
        return super().__call__(compute)


@dataclass(frozen=True, eq=False)
class Recipe:
    """All that a worker needs to evaluate the formula on its partition."""

    terms: Terms
    given: Mapping[str, str | None]  # subset, weights and offset, as R expressions
    na_action: str
    columns: frozenset[str]  # of the data
    variables: CapturedVariables = field(default_factory=dict)
    learnt: dict[str, object] | None = None  # the levels that factor() and similar calls found in all the rows
    units: Mapping[str, int] = field(default_factory=dict)  # whether each column of times counts days or seconds

    @property
    def expressions(self) -> list[Node]:
        return [*self.terms.expressions, *(parse_expression(text) for text in self.given.values() if text is not None)]

    def names(self) -> set[str]:
        return {part.value for node in self.expressions for part in walk(node) if part.kind == "name"}

    def reads_rows(self, node: Node) -> bool:
        return any(part.kind == "name" and part.value in self.columns for part in walk(node))

    def evaluator(self, rows: pd.DataFrame) -> Evaluator:
        """An evaluator on these rows, which learns levels from them unless that has been done."""
        scope = _PartitionScope(read_table(rows, "data"), self.variables)
        scope.training, scope.units = self.learnt is None, self.units
        return _RowwiseEvaluator(scope, {} if self.learnt is None else self.learnt)

    def frame(self, rows: pd.DataFrame) -> Frame:
        return frame_of(self.terms, self.evaluator(rows), self.given, self.na_action, False)

    def refuse_other_rows(self) -> None:
        """Refuse whatever may read other rows than its own: a summary, an index or a function of the caller's."""
        for node in (part for expression in self.expressions for part in walk(expression)):
            if any(map(self.reads_rows, _read_whole(node))):
                raise _needs_all_rows(node)
            if node.kind == "call" and (known := base_function(node.value)) and known.draws:
                raise _needs_all_rows(node)
            if node.kind == "call" and (caller_function(node.value) or f"{node.value}()" in self.variables):
                raise node.error(f"your own function {node.value}() would see one partition at a time; make a column")


def _read_whole(node: Node) -> Iterator[Node]:
    """The arguments of which the node's value for one row may depend on every row."""
    name = node.value.rpartition("::")[2] if node.kind in ("call", "binary") else None
    if name in _LOOKUPS:
        yield from node.children[1:]
    elif node.kind == "index":
        yield from node.children[:1]
    elif name in _REARRANGERS or (
        node.kind == "call" and (known := base_function(node.value)) and known.reach != "row"
    ):
        yield from node.children

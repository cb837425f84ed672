"""What a formula's design keeps when it is pickled: no column, row or level that the fit did not use."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from typing import TYPE_CHECKING

import numpy as np

from rstyle.base.factors.making import LEVEL_FINDERS
from rstyle.design.coding import FactorShape
from rstyle.design.trimming import nameless_levels, trimmed_value
from rstyle.formulas.column_types import ColumnType
from rstyle.formulas.other_rows import TrainingCall
from rstyle.formulas.scopes import Captured
from rstyle.syntax.deparsing import deparse
from rstyle.syntax.nodes import Node, names_in, walk
from rstyle.syntax.parsing import parse_expression
from rstyle.values import Matrix, Vector
from rstyle.values.coded import Coded
from rstyle.values.columns import Column, column_of, take, value_of

if TYPE_CHECKING:
    from rstyle.design.formula_design import FormulaDesign

_BY_LABEL = ("==", "!=", "%in%")
_GONE = Captured(None, None, is_cut=True)


def pickled_state(design: FormulaDesign) -> dict[str, object]:
    state = {field.name: getattr(design, field.name) for field in fields(design)}
    ranked = ranked_names(design)
    variables = {
        name: _trimmed_variable(design, name, kept, name in ranked) if isinstance(kept, Captured) else kept
        for name, kept in design.variables.items()
    }
    inputs = {
        name: kind if name in ranked else trimmed_type(design, name, kind) for name, kind in design.inputs.items()
    }
    return state | {"variables": variables, "inputs": inputs, "state": _trimmed_learning(design), "kept_rows": None}


def plain_factor_calls(node: Node) -> list[Node] | None:
    """The calls in a variable that depends only on a factor's labels, such as ``relevel(factor(g), "b")``.

    For any other variable, such as ``as.numeric(factor(g))``, it gives None.
    """
    calls, waiting = [], [node]
    while waiting:
        part = waiting.pop()
        if part.kind in ("name", "member"):
            continue
        name = part.value.rpartition("::")[2] if part.kind == "call" else ""
        factors = part.children if name == "interaction" and not any(part.names) else part.children[:1]
        options = [child.kind for child in part.children[len(factors) :]]
        if name not in LEVEL_FINDERS or (options and (name, *options) not in (("relevel", "text"), ("C", "name"))):
            return None
        calls.append(part)
        waiting += factors
    return calls


def _used_expressions(design: FormulaDesign) -> Iterator[Node]:
    terms = design.terms
    for i, node in enumerate(terms.expressions):
        if i not in terms.unused or (i == 0 and terms.has_response):
            yield node
    if design.offset_expression is not None:
        yield parse_expression(design.offset_expression)


def ranked_names(design: FormulaDesign) -> set[str]:
    """The variables whose levels may count by their positions, as in ``as.numeric(g)``. They need all their levels."""
    names = set()
    for node in _used_expressions(design):
        if plain_factor_calls(node) is not None:
            continue
        for part in walk(node):
            if not (part.kind == "binary" and part.value in _BY_LABEL):
                names |= {child.value for child in part.children if child.kind == "name"}
    return names


def trimmed_type(design: FormulaDesign, name: str, kind: ColumnType) -> ColumnType:
    """The type of a variable in training, without the names of levels that the model does not need."""
    if not (isinstance(kind, Coded) and kind.is_factor):
        return kind
    if design.terms.has_response and name in names_in(design.terms.expressions[0]):
        return kind if design.response_levels is None else replace(kind, levels=design.response_levels)
    # New data is matched to the model's columns by label.
    return Coded(kind.codes, (), "factor")


def _trimmed_variable(design: FormulaDesign, name: str, kept: Captured, is_ranked: bool) -> Captured:
    """One of the caller's variables, cut down to the rows that the fit used. If those are unknown, it is left out."""
    mentions = [node for node in _used_expressions(design) if name in names_in(node)]
    beside_data = any(
        other not in design.variables and other in design.inputs for node in mentions for other in names_in(node)
    )
    is_picked_from = any(
        part.kind == "index" and name in names_in(part.children[0]) for node in mentions for part in walk(node)
    )
    is_taken_away = not mentions and name in design.terms.bare_names
    lengths: list[int] = []

    def cut(value: Column | Vector) -> Column | Vector:
        lengths.append(len(value))
        if isinstance(value, Vector) and value.ndim == 1 and value.type != "list":
            column = column_of(value)
            return value_of(cut(column)).with_names(None if len(value) == design.data_rows else value.names)
        value = take(value, design.kept_rows) if len(value) == design.data_rows else value
        return nameless_levels(value) if isinstance(value, Coded) and not is_ranked else value

    if kept.is_fit:
        return _GONE
    value = trimmed_value(kept.value, cut)
    has_rows = design.data_rows in lengths
    # For `x[train]` or `X[, 1]`, we cannot tell afterwards which cells were used.
    has_more_rows = bool(mentions) and not beside_data and max(lengths, default=0) > design.data_rows
    has_more_columns = has_rows and is_picked_from and isinstance(value, Matrix)
    if is_taken_away or has_more_rows or has_more_columns:
        return _GONE
    if not has_rows:
        return Captured(trimmed_value(kept.value, lambda whole: whole), None, kept.is_cut)
    if design.kept_rows is None:
        return Captured(value, None, kept.is_cut)
    return Captured(value, None, is_cut=True)


def _trimmed_learning(design: FormulaDesign) -> dict[str, object]:
    state, count = dict(design.state), design.data_rows
    for key, record in design.state.items():
        if isinstance(record, TrainingCall) and (design.kept_rows is not None or len(record.result) > count):
            state[key] = record.on_rows(np.arange(count) if design.kept_rows is None else design.kept_rows, count)
    return without_unused_levels(design, state)


def without_unused_levels(design: FormulaDesign, learnt: dict[str, object]) -> dict[str, object]:
    """What the calls learnt, without the factor levels that occur only in rows which the fit left out."""
    state = dict(learnt)
    others = [node for node in _used_expressions(design) if plain_factor_calls(node) is None]
    counted = {deparse(part) for node in others for part in walk(node) if part.kind == "call"}
    used: dict[str, set[str]] = {}
    for i, node in enumerate(design.terms.expressions):
        shape = design.shapes.get(i)
        if isinstance(shape, FactorShape):
            levels = shape.levels
        elif i > 0:
            levels = ()
        elif design.response_levels is not None:
            levels = design.response_levels
        else:
            continue
        calls = plain_factor_calls(node) or []
        for call in calls:
            # Inside an interaction the labels are parts of the model's, and so are all kept.
            if call is node or not any(part.value.endswith("interaction") for part in calls):
                named = {part.value for part in walk(node) if part.kind == "text"}
                used.setdefault(deparse(call), set()).update(levels, named)
    for key in used.keys() & state.keys() - counted:
        found = state[key]
        assert isinstance(found, Iterable)
        state[key] = tuple(level for level in found if level in used[key])
    return state

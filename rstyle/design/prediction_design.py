"""Cutting a formula's design down to what new rows need, so that it can be saved without any of the data."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from rstyle.base.learnt import SPELT_NA_NOTE, UNIT_NOTE, GroupValues, Summary, note_key
from rstyle.design.formula_design import FormulaDesign
from rstyle.design.pickled_design import ranked_names, trimmed_type, without_unused_levels
from rstyle.formulas.allowed_functions import base_function
from rstyle.formulas.operations import constant
from rstyle.formulas.other_rows import TrainingCall
from rstyle.formulas.scopes import Captured
from rstyle.formulas.table_parts import read_variable
from rstyle.syntax.deparsing import deparse
from rstyle.syntax.nodes import Node, walk
from rstyle.syntax.parsing import parse_expression
from rstyle.values import Vector
from rstyle.values.tables import Table

NO_ROWS = -1
"""The `data_rows` of a design that has been cut down. No variable has this length, so all count as constants."""
_CANNOT_SAVE = "so the model cannot be saved or written as R"


def scored_expressions(design: FormulaDesign) -> list[Node]:
    """What is evaluated for new rows: the terms' variables and the offsets, but not the response."""
    terms = design.terms
    nodes = [terms.expressions[i] for i in (*terms.predictors, *terms.offset_positions)]
    return nodes if design.offset_expression is None else [*nodes, parse_expression(design.offset_expression)]


def evaluated_parts(design: FormulaDesign, node: Node) -> Iterator[Node]:
    """The node and those below it, except within a summary such as ``mean(x)``, whose value is known."""
    waiting = [node]
    while waiting:
        part = waiting.pop()
        yield part
        if part.children and not (part.kind in ("call", "index") and _is_summary(design, part)):
            waiting.extend(reversed(part.children))


def _is_summary(design: FormulaDesign, node: Node) -> bool:
    return isinstance(design.state.get(deparse(node)), Summary)


def for_prediction(design: FormulaDesign) -> FormulaDesign:
    """The design without whatever only the response, a subset or the weights used.

    A formula that needs the training rows in order to encode new ones is refused.
    """
    if design.data_rows == NO_ROWS:
        return design
    expressions = scored_expressions(design)
    _refuse_own_functions(design, [*design.terms.expressions, *expressions])
    parts = [part for node in expressions for part in evaluated_parts(design, node)]
    names = {part.value: part for part in parts if part.kind == "name"}
    constants = {name: _constant(design, node, parts) for name, node in names.items() if _is_constant(design, name)}
    for node in expressions:
        if not _reads_rows(design, node):
            raise node.error(f"this uses no column of new data, {_CANNOT_SAVE}; fit it with data=")
    ranked = ranked_names(design)
    types = {name: design.inputs[name] for name in names if name in design.inputs}
    types |= {name: None for name, kept in constants.items() if kept.value is None}
    return replace(
        design,
        state=_needed_state(design, parts),
        inputs={name: kind if name in ranked else trimmed_type(design, name, kind) for name, kind in types.items()},
        variables=constants,
        data_rows=NO_ROWS,
        kept_rows=None,
        response_levels=None,
    )


def _refuse_own_functions(design: FormulaDesign, expressions: list[Node]) -> None:
    for part in (part for node in expressions for part in walk(node)):
        if part.kind == "call" and f"{part.value}()" in design.variables:
            raise part.error(f"{part.value}() is a function of your own, {_CANNOT_SAVE}; make a column of its values")


def _is_constant(design: FormulaDesign, name: str) -> bool:
    """Whether the name is a variable of the caller's that new data need not have."""
    kept = design.variables.get(name)
    return isinstance(kept, Captured) and not (kept.is_cut or kept.is_fit or kept.length == design.data_rows)


def _reads_rows(design: FormulaDesign, node: Node) -> bool:
    if node.kind == "name":
        return not _is_constant(design, node.value)
    names = [part.value for part in evaluated_parts(design, node) if part.kind == "name"]
    # A name that is not among the inputs may be one of R's constants, such as pi.
    return any((name in design.inputs or constant(name) is None) and not _is_constant(design, name) for name in names)


def _constant(design: FormulaDesign, name: Node, parts: list[Node]) -> Captured:
    """The variable's value; of a table, only the columns that the formula names."""
    variable = design.variables[name.value]
    assert isinstance(variable, Captured)
    value = variable.value
    if not isinstance(value, Table):
        return Captured(None if value is None else _short_vector(design, value, name), None)
    columns = {}
    for part in parts:
        if any(child.kind == "name" and child.value == name.value for child in part.children):
            column = column_named(part)
            if column is None:
                raise part.error(f"this may read a whole table, {_CANNOT_SAVE}; name its columns with $")
            columns[column] = _short_vector(design, read_variable(value.require(column), column), part)
    return Captured(Table.of_columns(columns, columns.values(), None), None)


def column_named(node: Node) -> str | None:
    """The ``a`` of ``d$a``, ``d[["a"]]`` or ``d[, "a"]``; None for any other expression."""
    if node.kind == "member":
        return str(node.value)
    if node.kind != "index":
        return None
    form = (node.value, *(child.kind for child in node.children[1:]))
    return str(node.children[-1].value) if form in (("[[", "text"), ("[", "empty", "text")) else None


def _short_vector(design: FormulaDesign, value: object, node: Node) -> Vector:
    if not isinstance(value, Vector) or value.type == "list":
        raise node.error(f"this is not a vector or a matrix, {_CANNOT_SAVE}")
    _refuse_one_for_each_row(design, len(value), node)
    return value


def _refuse_one_for_each_row(design: FormulaDesign, count: int, node: Node) -> None:
    if count >= max(design.data_rows, 2):
        raise node.error(f"this keeps a value for every row of the data, {_CANNOT_SAVE}; make a column of it")


def _needed_state(design: FormulaDesign, parts: list[Node]) -> dict[str, object]:
    """What the calls among these parts learnt in training. A call that depends on the other rows is refused."""
    learnt = without_unused_levels(design, design.state)
    needed: dict[str, object] = {}
    for part in parts:
        if part.kind not in ("call", "index", "member"):
            continue
        call = deparse(part)
        notes = (note_key(topic, call) for topic in (UNIT_NOTE, SPELT_NA_NOTE))
        needed |= {key: learnt[key] for key in notes if key in learnt}
        record = learnt.get(call)
        if isinstance(record, Summary):
            _short_vector(design, record.value, part)
        elif isinstance(record, GroupValues):
            _refuse_one_for_each_row(design, len(record.groups), part)
        elif part.kind == "call" and looks_at_other_rows(design, part):
            raise part.error(f"{part.value}() depends on the other rows, {_CANNOT_SAVE}; make a column of its values")
        if record is not None and not isinstance(record, TrainingCall):
            needed[call] = record
    return needed


def looks_at_other_rows(design: FormulaDesign, call: Node) -> bool:
    """Whether a call's value for one new row would depend on which rows came with it."""
    function = base_function(call.value)
    if _is_summary(design, call) or (function is not None and function.reach == "row"):
        return False
    return _reads_rows(design, call)

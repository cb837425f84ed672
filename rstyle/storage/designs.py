"""A design to and from its record. Opening one parses its formula, and evaluates nothing."""

from __future__ import annotations

import math
from dataclasses import replace

from rstyle.base.modelling.contrast_codings import LevelCoding, named_contrast
from rstyle.design import Design
from rstyle.design.chosen_design import ChosenColumns
from rstyle.design.coding import FactorShape, MatrixShape, Shapes, lay_out
from rstyle.design.formula_design import FormulaDesign
from rstyle.design.matrix_input import MatrixDesign
from rstyle.design.prediction_design import (
    NO_ROWS,
    evaluated_parts,
    for_prediction,
    looks_at_other_rows,
    scored_expressions,
)
from rstyle.formulas.allowed_functions import formula_function
from rstyle.formulas.scopes import Captured
from rstyle.formulas.terms import Terms, terms_of
from rstyle.storage import design_schema as schema
from rstyle.storage.checks import distinct, finite_array, places, require
from rstyle.storage.constants import type_from, type_record, value_from, value_record
from rstyle.storage.learning import learnt_records, state_entry
from rstyle.syntax.deparsing import deparse
from rstyle.syntax.nodes import Node, walk
from rstyle.syntax.parsing import parse_expression
from rstyle.values import Vector
from rstyle.values.tables import Table


def design_record(design: Design) -> schema.Design:
    if not isinstance(design, ChosenColumns):
        return _whole_record(design)
    own = _whole_record(design.own)
    assert isinstance(own, schema.FormulaDesign)
    return schema.ChosenDesign(_whole_record(design.parent), [column + 1 for column in design.columns], own)


def _whole_record(design: Design) -> schema.FormulaDesign | schema.MatrixDesign:
    columns = list(design.column_names)
    if isinstance(design, MatrixDesign):
        matched_by = "name" if design.labelled else "position"
        return schema.MatrixDesign(columns, matched_by, design.intercept, design.needs_offset)  # type: ignore[arg-type]
    assert isinstance(design, FormulaDesign)
    design = for_prediction(design)
    terms = design.terms
    record = schema.FormulaDesign(
        formula=terms.source,
        columns=columns,
        dot=None if terms.columns is None else list(terms.columns),
        offset=design.offset_expression,
        needs_offset=design.needs_offset,
        sparse=design.sparse,
        variables={name: type_record(name, kind) for name, kind in design.inputs.items()},
        learnt=[one for call in _calls(design) for one in learnt_records(call, design.state)],
    )
    for i, shape in design.shapes.items():
        if isinstance(shape, FactorShape):
            record.factors[terms.variables[i]] = _factor_record(shape)
        else:
            names = None if shape.names is None else list(shape.names)
            record.matrices[terms.variables[i]] = schema.Matrix(list(shape.labels), names)
    for name, kept in design.variables.items():
        assert isinstance(kept, Captured)  # A design that calls the caller's functions has been refused.
        if isinstance(table := kept.value, Table):
            record.constant_tables[name] = {column: _column_record(table, column) for column in table.names}
        else:
            record.constants[name] = value_record(kept.value) if isinstance(kept.value, Vector) else None
    return record


def _column_record(table: Table, name: str) -> schema.Value:
    column = table.require(name)
    assert isinstance(column, Vector)
    return value_record(column)


def _calls(design: FormulaDesign) -> dict[str, Node]:
    """The parts of the formula that can have learnt something, by their text."""
    parts = (part for node in scored_expressions(design) for part in evaluated_parts(design, node))
    return {deparse(part): part for part in parts if part.kind in ("call", "index", "member")}


def _factor_record(shape: FactorShape) -> schema.Factor:
    coding, record = shape.contrast, schema.Factor(list(shape.levels), logical=shape.is_logical)
    if isinstance(shape.description, str):
        record.contrast = shape.description  # type: ignore[assignment]
    if coding.column_of_level is None:
        record.matrix, record.labels = coding.dense().tolist(), list(coding.labels)
    else:
        record.reference = shape.levels[int(coding.column_of_level.argmin())]
    return record


def design_from(record: schema.Design) -> Design:
    if isinstance(record, schema.ChosenDesign):
        own, parent = design_from(record.own), design_from(record.parent)
        chosen = places(record.chosen, len(parent.column_names), "the chosen columns").tolist()
        require(len(chosen) == len(own.column_names), "the chosen columns are not those of the model's own formula")
        return ChosenColumns(own, parent, chosen)
    columns = tuple(record.columns)
    if isinstance(record, schema.MatrixDesign):
        require(columns, "the design has no columns")
        return MatrixDesign(columns, record.matched_by == "name", record.intercept, record.needs_offset)
    terms = terms_of(record.formula, record.dot)
    shapes = _shapes(record, terms)
    _require_few_columns(terms, shapes, len(columns))
    layout = lay_out(terms, shapes, dense_rows=int(not record.sparse))
    require(layout.names == columns, "the formula, its levels and its matrices do not give the columns listed")
    design = FormulaDesign(
        terms=terms,
        shapes=shapes,
        layout=layout,
        state={},
        inputs={name: type_from(name, kind) for name, kind in record.variables.items()},
        variables=_constants(record),
        data_rows=NO_ROWS,
        offset_expression=record.offset,
        needs_offset=record.needs_offset,
        sparse=record.sparse,
    )
    design = replace(design, state=_state(record, design))
    for call, node in _calls(design).items():
        if node.kind == "call":
            formula_function(node.value)
            require(not looks_at_other_rows(design, node), f"{call} depends on rows, and has no value in the file")
    return design


def _constants(record: schema.FormulaDesign) -> dict[str, Captured]:
    values: dict[str, object] = {
        name: None if value is None else value_from(value) for name, value in record.constants.items()
    }
    for name, columns in record.constant_tables.items():
        values[name] = Table.of_columns(columns, map(value_from, columns.values()), None)
    return {name: Captured(value, None) for name, value in values.items()}


def _state(record: schema.FormulaDesign, design: FormulaDesign) -> dict[str, object]:
    parts = (part for node in scored_expressions(design) for part in walk(node))
    nodes = {deparse(part): part for part in parts if part.kind in ("call", "index", "member")}
    state = {}
    for one in record.learnt:
        call = deparse(parse_expression(one.call))
        require(call in nodes, f"{call} is not in the formula")
        key, known = state_entry(one, call, nodes[call])
        state[key] = known
    return state


def _shapes(record: schema.FormulaDesign, terms: Terms) -> Shapes:
    places = {terms.variables[i]: i for i in terms.predictors}
    for name in (*record.factors, *record.matrices):
        require(name in places, f"{name} is not a variable of the formula")
    shapes: dict[int, FactorShape | MatrixShape] = {}
    for name, factor in record.factors.items():
        shapes[places[name]] = _factor_from(name, factor)
    for name, matrix in record.matrices.items():
        is_sound = matrix.labels and (matrix.names is None or len(matrix.names) == len(matrix.labels))
        require(is_sound, f"{name} has the wrong count of labels")
        shapes[places[name]] = MatrixShape(tuple(matrix.labels), None if matrix.names is None else tuple(matrix.names))
    return dict(sorted(shapes.items()))


def _factor_from(name: str, record: schema.Factor) -> FactorShape:
    levels = distinct(record.levels, name)
    require(len(levels) > 1, f"{name} has fewer than two levels")
    if record.matrix is None:
        require(record.reference in levels and record.contrast, f"{name} has neither a reference level nor a matrix")
        coding = named_contrast("contr.treatment", levels, record.reference)
    else:
        require(record.labels, f"the contrasts of {name} have no labels")
        matrix = finite_array(record.matrix, (len(levels), len(record.labels)), f"the contrasts of {name}")
        coding = LevelCoding(tuple(record.labels), matrix=matrix)
    return FactorShape(levels, record.logical, coding, record.contrast or coding.dense())


def _require_few_columns(terms: Terms, shapes: Shapes, count: int) -> None:
    """A short formula can stand for billions of columns, so they are counted, at the least, before they are named."""
    widths = {
        i: len((shape.contrast if isinstance(shape, FactorShape) else shape).labels) for i, shape in shapes.items()
    }
    least = sum(math.prod(widths.get(i, 1) for i in term) for term in terms.members)
    require(least <= count, f"the formula gives more than the {count} columns listed")

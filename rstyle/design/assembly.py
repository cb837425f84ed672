"""From an evaluated frame to a model: learning its design, filling its matrix and gathering its response."""

from __future__ import annotations

import numpy as np

from rstyle.design.coding import FactorShape, Run, lay_out, learn_shapes, refuse_numbers_as_text
from rstyle.design.filling import borrow_dense
from rstyle.design.formula_design import FormulaDesign, total_offset
from rstyle.design.frames import OFFSET, WEIGHTS, Frame
from rstyle.design.inputs.arguments import as_response, check_weights
from rstyle.design.lazy_matrix import MOST_EAGER_CELLS
from rstyle.design.model_data import InMatrix, ModelData
from rstyle.errors import InputError, warn
from rstyle.formulas.scopes import Captured
from rstyle.runtime.argument_types import ContrastsLike, OffsetLike
from rstyle.values import Matrix, Vector
from rstyle.values.coded import Coded
from rstyle.values.columns import (
    Column,
    copied,
    numbers_of,
    take,
)
from rstyle.values.variables import Variables, outside


def assemble(
    frame: Frame, design: FormulaDesign, drop_unused_levels: bool = True, pads: bool = False, borrow: bool = False
) -> ModelData:
    """Check the frame's kept rows, fill the matrix, and gather what goes with it."""
    terms, rows, n = frame.terms, frame.selection.kept, frame.selection.count
    _refuse_infinite(frame)
    if terms.has_response:
        refuse_numbers_as_text(frame.values[0], frame.names[0], is_response=True)
    values = over_learnt_levels(frame, design)
    if borrow and not design.sparse and n * len(design.column_names) > MOST_EAGER_CELLS:
        x = borrow_dense(design.layout, values, rows, n)
    else:
        x = design.fill(values, rows, n, complete=True)
    evaluated = _kept_values(frame, design)
    kept = {name: value for name, value in evaluated.items() if not isinstance(value, InMatrix)}
    offsets = [take(frame.values[i], rows) for i in terms.offset_positions]
    if OFFSET in kept:
        offsets.append(kept[OFFSET])
    response = as_response(kept[frame.names[0]], drop_unused_levels) if terms.has_response else None
    return ModelData(
        design=design,
        stored_x=x,
        response=response,
        response_name=frame.names[0] if terms.has_response else "",
        weights=check_weights(np.array(kept[WEIGHTS], np.float64)) if WEIGHTS in kept else None,
        offset=total_offset(offsets, n),
        selection=frame.selection,
        pads=pads,
        evaluated=evaluated,
        source=frame.scope.table,
    )


def freeze(
    frame: Frame, contrasts: ContrastsLike | None, drop_unused_levels: bool, offset: OffsetLike | None, sparse: bool
) -> FormulaDesign:
    """Learn the levels from the kept rows, lay out the columns, and record all that new data will need."""
    terms = frame.terms
    if terms.response_dropped:
        warn("the response appeared on the right-hand side and was dropped")
    shapes = learn_shapes(terms, frame.values, frame.selection.kept, contrasts, drop_unused_levels)
    response = frame.values[0] if terms.has_response else None
    response_levels = None
    if drop_unused_levels and isinstance(response, Coded) and response.is_factor:
        response_levels = take(response, frame.selection.kept).used_levels()
    return FormulaDesign(
        terms=terms,
        shapes=shapes,
        layout=lay_out(terms, shapes, 0 if sparse else frame.selection.count),
        state=frame.learnt,
        inputs=frame.scope.inputs,
        variables=frame.scope.captured,
        data_rows=len(frame.selection.labels),
        offset_expression=str(offset) if isinstance(offset, str) else None,
        needs_offset=offset is not None and not isinstance(offset, str),
        sparse=sparse,
        kept_rows=frame.selection.kept,
        response_levels=response_levels,
    )


def over_learnt_levels(frame: Frame, design: FormulaDesign) -> Variables:
    """The frame's values, with each factor recoded to the levels of the design."""
    factors = {i: shape for i, shape in design.shapes.items() if isinstance(shape, FactorShape)}
    return frame.values.changed({i: frame.values[i].with_levels(shape.levels) for i, shape in factors.items()})


def _refuse_infinite(frame: Frame) -> None:
    terms = frame.terms
    for i in frame.not_finite:
        if isinstance(frame.values[i], Coded):
            continue
        infinite = np.nonzero(np.isinf(numbers_of(take(frame.values[i], frame.selection.kept))))[0]
        is_response = terms.has_response and i == 0
        if len(infinite) and (is_response or i not in terms.unused):
            label = frame.selection.kept_labels[infinite[0]]
            raise InputError(
                f"{frame.names[i]!r} has an infinite value, first in row {str(label)!r}; "
                "drop such rows with subset=, or change the variable"
            )


def _kept_values(frame: Frame, design: FormulaDesign) -> dict[str, Column | InMatrix]:
    """The frame's columns on the kept rows, safe from later edits. One that is a column of x is not stored twice."""
    runs = [step for step in design.layout.steps if isinstance(step, Run) and not (step.multipliers or design.sparse)]
    kept: dict[int, Column | InMatrix] = {
        run.variables.start: InMatrix(frame.names[run.variables.start : run.variables.stop], run.start) for run in runs
    }
    in_matrix = sorted((run.variables for run in runs), key=lambda span: span.start)
    rows = frame.selection.kept
    captured = [variable.value for variable in design.variables.values() if isinstance(variable, Captured)]
    already_copied = {id(value.storage) for value in captured if isinstance(value, Vector)}
    for i in outside(in_matrix, len(frame.names)):
        value = frame.values[i]
        storage = value.storage if isinstance(value, Matrix) else value
        if rows is None and id(storage) not in already_copied:
            kept[i] = copied(value)
        else:
            kept[i] = take(value, rows)
    return {frame.names[i]: kept[i] for i in sorted(kept)}

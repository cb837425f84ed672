"""Running the stages: evaluate the variables, drop rows, learn levels, freeze the design, fill the matrix."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from rstyle.design.coding import FactorShape, Run, lay_out, learn_shapes, refuse_spoilt_numbers
from rstyle.design.filling import borrow_dense
from rstyle.design.formula_design import FormulaDesign, total_offset
from rstyle.design.frames import OFFSET, WEIGHTS, Frame, evaluate_frame
from rstyle.design.inputs.arguments import as_response, check_weights
from rstyle.design.model_data import InMatrix, ModelData
from rstyle.design.selection import read_na_action
from rstyle.design.unfilled import WORTH_DEFERRING
from rstyle.errors import InputError, warn
from rstyle.formulas.scopes import Captured
from rstyle.values import Matrix, Vector
from rstyle.values.coded import Coded
from rstyle.values.columns import (
    copied,
    numbers_of,
    take,
)
from rstyle.values.variables import Variables, outside


def model_in_memory(
    formula: str,
    data: Any = None,
    *,
    subset: Any = None,
    weights: Any = None,
    offset: Any = None,
    na_action: Any = "na.omit",
    contrasts: Mapping[str, Any] | None = None,
    drop_unused_levels: bool = True,
    variables: Mapping[str, Any] | None = None,
    sparse: bool = False,
    borrow: bool = False,
) -> ModelData:
    """`build_model` for data that is in memory."""
    action = read_na_action(na_action)
    frame = evaluate_frame(
        formula,
        data,
        subset=subset,
        weights=weights,
        offset=offset,
        na_action="na.fail" if action == "na.pass" else action,
        variables=variables,
        fitted=True,
    )
    design = freeze(frame, contrasts, drop_unused_levels, offset, sparse)
    return assemble(frame, design, drop_unused_levels, pads=action == "na.exclude", borrow=borrow)


def assemble(
    frame: Frame, design: FormulaDesign, drop_unused_levels: bool = True, pads: bool = False, borrow: bool = False
) -> ModelData:
    """Check the frame's kept rows, fill the matrix, and gather what goes with it."""
    terms, rows, n = frame.terms, frame.selection.kept, frame.selection.count
    _refuse_infinite(frame)
    if terms.has_response:
        refuse_spoilt_numbers(frame.values[0], frame.names[0], is_response=True)
    values = over_learnt_levels(frame, design)
    if borrow and not design.sparse and n * len(design.column_names) > WORTH_DEFERRING:
        x = borrow_dense(design.layout, values, rows, n)
    else:
        x = design.fill(values, rows, n, complete=True)
    kept = _kept_values(frame, design)
    offsets = [take(frame.values[i], rows) for i in terms.offset_positions] + ([kept[OFFSET]] if OFFSET in kept else [])
    return ModelData(
        design=design,
        x=x,
        response=as_response(kept[frame.names[0]], drop_unused_levels) if terms.has_response else None,
        response_name=frame.names[0] if terms.has_response else "",
        weights=check_weights(kept[WEIGHTS].astype(np.float64)) if WEIGHTS in kept else None,
        offset=total_offset(offsets, n),
        selection=frame.selection,
        pads=pads,
        evaluated=kept,
        source=frame.scope.table,
    )


def freeze(frame: Frame, contrasts: Any, drop_unused_levels: bool, offset: Any, sparse: bool) -> FormulaDesign:
    """Learn the levels from the kept rows, lay out the columns, and record all that new data will need."""
    terms = frame.terms
    if terms.response_dropped:
        warn("the response appeared on the right-hand side and was dropped")
    shapes = learn_shapes(terms, frame.values, frame.selection.kept, contrasts, drop_unused_levels)
    response: Any = frame.values[0] if terms.has_response else None
    drops_levels = drop_unused_levels and isinstance(response, Coded) and response.is_factor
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
        response_levels=take(response, frame.selection.kept).used_levels() if drops_levels else None,
    )


def over_learnt_levels(frame: Frame, design: FormulaDesign) -> Variables:
    factors = {i: shape for i, shape in design.shapes.items() if isinstance(shape, FactorShape)}
    return frame.values.changed({i: frame.values[i].with_levels(shape.levels) for i, shape in factors.items()})


def _refuse_infinite(frame: Frame) -> None:
    terms = frame.terms
    for i in frame.suspects:
        if isinstance(frame.values[i], Coded):
            continue
        infinite = np.nonzero(np.isinf(numbers_of(take(frame.values[i], frame.selection.kept))))[0]
        if len(infinite) and (i not in terms.unused or i < terms.has_response):
            label = frame.selection.kept_labels[infinite[0]]
            raise InputError(
                f"{frame.names[i]!r} has an infinite value, first in row {str(label)!r}; "
                "drop such rows with subset=, or change the variable"
            )


def _kept_values(frame: Frame, design: FormulaDesign) -> dict[str, Any]:
    """The frame's columns on the kept rows, safe from later edits. One that is a column of x is not stored twice."""
    runs = [step for step in design.layout.steps if isinstance(step, Run) and not (step.multipliers or design.sparse)]
    kept: dict[int, Any] = {
        run.variables.start: InMatrix(frame.names[run.variables.start : run.variables.stop], run.start) for run in runs
    }
    rows = frame.selection.kept
    captured = [kept.value for kept in design.variables.values() if isinstance(kept, Captured)]
    ours = {id(value.storage) for value in captured if isinstance(value, Vector)}
    for i in outside(sorted((run.variables for run in runs), key=lambda span: span.start), len(frame.names)):
        value = frame.values[i]
        kept[i] = (
            take(value, rows)
            if rows is not None or id(value.storage if isinstance(value, Matrix) else value) in ours
            else copied(value)
        )
    return {frame.names[i]: kept[i] for i in sorted(kept)}

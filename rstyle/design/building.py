"""From a formula and its data to `ModelData`, in memory or on Dask."""

from __future__ import annotations

from rstyle.design.assembly import assemble, freeze
from rstyle.design.frames import CapturedVariables, evaluate_frame
from rstyle.design.model_data import ModelData
from rstyle.design.selection import read_na_action
from rstyle.runtime.argument_types import ContrastsLike, FormulaLike, NaActionLike, OffsetLike, PerRowLike, RowsLike


def build_model(
    formula: FormulaLike,
    data: object = None,
    *,
    subset: RowsLike | None = None,
    weights: PerRowLike | None = None,
    offset: OffsetLike | None = None,
    na_action: NaActionLike = "na.omit",
    contrasts: ContrastsLike | None = None,
    drop_unused_levels: bool = True,
    variables: CapturedVariables | None = None,
    sparse: bool = False,
    borrow: bool = False,
) -> ModelData:
    """The rows and design of a model given by a formula.

    `data` is checked here, and may be any `TableLike`. Incomplete rows are dropped, and so are those with a missing
    weight or offset. An infinite value in a kept row is an error. `variables` is the `Design.variables` of an earlier
    fit, and is searched after the data but before the caller's own variables. For `borrow`, see `ModelData.stored_x`.
    """
    action = read_na_action(na_action)
    if type(data).__module__.startswith("dask"):
        from rstyle.design.partitioned import partitioned_model

        given = {"subset": subset, "weights": weights, "offset": offset}
        return partitioned_model(formula, data, given, action, contrasts, drop_unused_levels, variables)
    frame = evaluate_frame(
        formula,
        data,
        subset=subset,
        weights=weights,
        offset=offset,
        na_action="na.fail" if action == "na.pass" else action,
        variables=variables,
        needs_rows=True,
    )
    design = freeze(frame, contrasts, drop_unused_levels, offset, sparse)
    return assemble(frame, design, drop_unused_levels, pads=action == "na.exclude", borrow=borrow)

"""A path keeps none of its rows, so whatever needs them is given them again."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from rstyle.design import ModelData
from rstyle.errors import ArgumentError, InputError, listing
from rstyle.penalized.inputs.checked_problem import read_model
from rstyle.penalized.inputs.signatures import DataArguments
from rstyle.runtime.argument_types import MatrixLike, OffsetLike, PerRowLike, ResponseLike, RowsLike, TableLike

if TYPE_CHECKING:
    from rstyle.penalized.result import GlmnetFit


class Rows(NamedTuple):
    """The arguments of ``glmnet`` that give the data."""

    x: MatrixLike | None = None
    y: ResponseLike | None = None
    data: TableLike | None = None
    subset: RowsLike | None = None
    weights: PerRowLike | None = None
    offset: OffsetLike | None = None


def model_again(fit: GlmnetFit, given: Rows, user: str) -> ModelData:
    """The given rows, checked to have the fit's columns. `user` is the function that needs them, for messages."""
    design = fit.design
    needed = []
    if not design.from_formula:
        needed = ["x", "y"]
    elif not design.variables.keys() >= design.terms.names_read:
        needed = ["data"]
    needed += fit.row_arguments
    if missing := [name for name in needed if getattr(given, name) is None]:
        raise ArgumentError(f"a glmnet fit keeps no rows, so {user} needs the original {listing(missing)} again")
    if design.from_formula and not (given.x is None and given.y is None):
        raise ArgumentError(f"this fit is from a formula, so {user} takes its rows as data=, and not as x and y")
    if given.offset is not None and "offset" not in fit.row_arguments:
        raise ArgumentError(f"{user} was given offset=, but the fit was not")
    arguments = DataArguments(
        x=given.x,
        y=given.y,
        formula=design.formula if design.from_formula else None,
        data=given.data,
        subset=given.subset,
        weights=given.weights,
        offset=given.offset,
        na_action="na.omit",
        contrasts=dict(design.contrasts) or None,
        sparse=getattr(design, "sparse", False),
    )
    model = read_model(arguments, design.variables)
    labelled = all(getattr(one, "labelled", True) for one in (design, model.design))
    if len(model.column_names) != fit.dim[0] or (labelled and model.column_names != design.column_names):
        raise InputError(f"{user} needs data with the fit's columns, {listing(design.column_names)}, in that order")
    return model

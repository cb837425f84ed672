"""The arguments that a fit keeps, so that ``update``, ``step`` and their like can fit other models to its data."""

import copy
from collections.abc import Mapping
from dataclasses import Field, fields, replace
from typing import ClassVar, Self, cast

import numpy as np
import pandas as pd

from rstyle.design import ModelData, build_model
from rstyle.design.edits import EditWatch, is_large, needs_watching
from rstyle.design.frames import CapturedVariables
from rstyle.errors import FormulaError, InputError
from rstyle.formulas.caller_names import ABSENT, caller_variable
from rstyle.formulas.code import carried_variables
from rstyle.linear.pickled_arguments import (
    COLUMN_NAMES,
    EXPRESSIONS,
    for_pickling,
    on_held_rows,
    on_old_rows,
    refuse,
    require_columns,
)
from rstyle.linear.signatures import FitArguments, KeptRows
from rstyle.runtime.argument_types import TableLike
from rstyle.syntax.nodes import names_in
from rstyle.syntax.parsing import parse_expression, parse_formula
from rstyle.values import Vector
from rstyle.values.tables import Table

_IMMUTABLE = frozenset({type(None), bool, float, str})


class KeepsArguments:
    """A base for results that can be refitted. Their pickles have only the columns and rows that the model used."""

    __dataclass_fields__: ClassVar[dict[str, Field[object]]]

    model_data: ModelData
    arguments: FitArguments

    def __getstate__(self) -> dict[str, object]:
        state = self._fields()
        if self.arguments:
            arguments = self.arguments.copy()
            arguments.pop("edit_watch", None)
            state["arguments"] = for_pickling(arguments, self.model_data, not _is_edited(self.arguments))
        return state

    # Python would make copies through `__getstate__`, and so lose the other columns.
    def __copy__(self) -> Self:
        return replace(self)

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return replace(self, **copy.deepcopy(self._fields(), memo))

    def _fields(self) -> dict[str, object]:
        return {field.name: getattr(self, field.name) for field in fields(self)}


def snapshot(arguments: Mapping[str, object]) -> FitArguments:
    """Copies of some arguments of `lm` or `glm`, so that refitting does not see the caller's later edits."""
    copies = {name: value if type(value) in _IMMUTABLE else frozen(value) for name, value in arguments.items()}
    kept = cast(FitArguments, copies)
    data = kept.get("data")
    if needs_watching(data):
        kept["edit_watch"] = EditWatch(data)
    return kept


def _is_edited(arguments: FitArguments) -> bool:
    watch, data = arguments.get("edit_watch"), arguments.get("data")
    return watch is not None and needs_watching(data) and watch.sees_edit(data)


def frozen(value: object) -> object:
    """A copy of the value, or the value itself if it cannot be changed."""
    if isinstance(value, pd.DataFrame):
        # From version 3, a shallow copy is enough against writes to the frame, because pandas then copies the column.
        # A write to the numpy array from which the frame was made would still reach us. So a small frame is copied
        # in full, and a large one gets an `EditWatch`.
        return value.copy(deep=not is_large(value) or pd.__version__.startswith("2."))
    if isinstance(value, pd.Series | Vector):
        return value.copy()
    if isinstance(value, dict):
        return {name: frozen(part) for name, part in value.items()}
    if type(value).__module__.startswith("polars.") and hasattr(value, "clone"):
        return value.clone()
    return copy.copy(value) if isinstance(value, np.ndarray | pd.Categorical | list) else value


def changed_arguments(arguments: FitArguments, changes: Mapping[str, object]) -> FitArguments:
    """A fit's arguments with some of them replaced."""
    changed = arguments.copy()
    if "data" in changes:
        changed.pop("losses", None)
        changed.pop("edit_watch", None)
    elif "losses" in arguments and arguments["losses"].selection is not None:
        has_row_values = any(not isinstance(changes.get(name), str | None) for name in ("weights", "offset"))
        if has_row_values or "subset" in changes:
            refuse("the other rows")
    changed.update(snapshot(changes))
    return changed


def inherited_variables(variables: CapturedVariables, changes: Mapping[str, object]) -> CapturedVariables:
    """The copies of the caller's variables that a refit takes over from the fit.

    A variable that the changes mention is read again. So after ``update(fit, "~ . + z")``, ``z`` has the value that
    it has at that call, while the formula's other variables keep the values that they had at the first fit.
    """
    renewed = _names_read(changes) if variables else set()
    carried = carried_variables(*changes.values())
    return {
        name: kept
        for name, kept in variables.items()
        if name not in renewed or (name not in carried and caller_variable(name) is ABSENT)
    }


def model_from(
    arguments: FitArguments,
    variables: CapturedVariables | None = None,
    same_rows: bool = False,
    table: Table | None = None,
) -> ModelData:
    """The model data that the arguments of `lm` or `glm` describe, with an earlier fit's ``variables``.

    An unpickled fit lacks the rows that were incomplete, so it refuses a formula that would have used some of them,
    unless ``same_rows`` says that the fit's own rows are wanted. ``table`` is the `ModelData.source` of an earlier
    model of the same data, whose columns then need not be read again.
    """
    if variables is not None and _is_edited(arguments):
        raise InputError(
            "the data has been edited since the fit, through an array whose memory it shares; fit the model again, "
            "or use update(fit, data=...)"
        )
    data = arguments.get("data")
    if "losses" in arguments:
        return _unpickled_model(arguments, variables, same_rows)
    if lost := [name for name in EXPRESSIONS if isinstance(arguments.get(name), KeptRows)]:
        raise InputError(f"a pickled fit keeps its {lost[0]} only for the rows that it used; give {lost[0]}= again")
    model = _build(arguments, data if table is None else table, variables)
    if "edit_watch" in arguments and needs_watching(data):
        arguments["edit_watch"].add(model, data)
    return model


def _unpickled_model(arguments: FitArguments, variables: CapturedVariables | None, same_rows: bool) -> ModelData:
    require_columns(arguments)
    data, selection = arguments.get("data"), arguments["losses"].selection
    if selection is None:
        return _build(arguments, data, variables)
    # The pickle holds only the rows that were used, so the subset has been applied already.
    model = _build({**arguments, "subset": None}, data, on_held_rows(variables or {}))
    return on_old_rows(model, selection, arguments, variables or {}, same_rows)


def _build(arguments: FitArguments, data: TableLike | Table | None, variables: CapturedVariables | None) -> ModelData:
    weights, offset = arguments.get("weights"), arguments.get("offset")
    try:
        return build_model(
            arguments["formula"],
            data,
            subset=arguments.get("subset"),
            weights=weights.values if isinstance(weights, KeptRows) else weights,
            offset=offset.values if isinstance(offset, KeptRows) else offset,
            na_action=arguments.get("na_action", "na.omit"),
            contrasts=arguments.get("contrasts"),
            variables=variables,
        )
    except FormulaError as error:
        if variables is None or not str(error).startswith("no column"):
            raise
        hint = "A fit keeps the data as it was then; for a column added since, use update(fit, ..., data=...)."
        raise FormulaError(f"{error}\n{hint}") from None


def _names_read(arguments: Mapping[str, object]) -> set[str]:
    """The names in the formula and in the arguments that are given as text."""
    texts = {name: value for name, value in arguments.items() if isinstance(value, str)}
    trees = [parse_expression(texts[name]) for name in EXPRESSIONS if name in texts]
    if "formula" in texts:
        parsed = parse_formula(texts["formula"])
        trees += [side for side in (parsed.left, parsed.right) if side is not None]
    return {name for tree in trees for name in names_in(tree)} | {texts[name] for name in COLUMN_NAMES if name in texts}

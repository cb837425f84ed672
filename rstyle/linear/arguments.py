"""The arguments that a fit keeps, so that ``update``, ``step`` and their like can fit other models to its data."""

import copy
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np
import pandas as pd

from rstyle.design import ModelData, build_model
from rstyle.design.edits import EditWatch, is_large, needs_watching
from rstyle.errors import FormulaError, InputError
from rstyle.formulas.caller_names import ABSENT, caller_variable
from rstyle.formulas.code import carried_variables
from rstyle.linear.pickled_arguments import (
    COLUMN_NAMES,
    EXPRESSIONS,
    LOSSES,
    KeptRows,
    narrowed,
    on_old_rows,
    refuse,
    restored,
)
from rstyle.syntax.nodes import names_in
from rstyle.syntax.parsing import parse_expression, parse_formula
from rstyle.values import Vector
from rstyle.values.tables import Table

_MODEL_ARGUMENTS = ("subset", "weights", "offset", "na_action", "contrasts")
_UNCHANGING = frozenset({type(None), bool, float, str})
_WATCH = "watch on the data"


class KeepsArguments:
    """For a result dataclass with these two fields. Its pickle has only the columns and rows that the model used."""

    model_data: ModelData
    arguments: Mapping[str, Any]

    def __getstate__(self: Any) -> dict[str, Any]:
        state = {field.name: getattr(self, field.name) for field in fields(self)}
        if self.arguments:
            arguments = {name: value for name, value in self.arguments.items() if name != _WATCH}
            state["arguments"] = narrowed(arguments, self.model_data, not _is_edited(self.arguments))
        return state

    # Python would make copies through `__getstate__`, and so lose the other columns.
    def __copy__(self: Any) -> Any:
        return replace(self)

    def __deepcopy__(self: Any, memo: dict[int, Any]) -> Any:
        return replace(self, **{f.name: copy.deepcopy(getattr(self, f.name), memo) for f in fields(self)})


def snapshot(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments as they are now, so that refitting does not see the caller's later edits."""
    kept = {name: value if type(value) in _UNCHANGING else frozen(value) for name, value in arguments.items()}
    if needs_watching(kept.get("data")):
        kept[_WATCH] = EditWatch(kept["data"])
    return kept


def _is_edited(arguments: Mapping[str, Any]) -> bool:
    return _WATCH in arguments and arguments[_WATCH].sees_edit(arguments["data"])


def frozen(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        # From version 3, pandas copies the columns by itself, and only once either side writes to them.
        # That misses a write to an array that the frame was made from, so a frame is copied if small, and else watched.
        return value.copy(deep=not is_large(value) or pd.__version__.startswith("2."))
    if isinstance(value, pd.Series | Vector):
        return value.copy()
    if isinstance(value, dict):
        return {name: frozen(part) for name, part in value.items()}
    if type(value).__module__.startswith("polars.") and hasattr(value, "clone"):
        return value.clone()
    return copy.copy(value) if isinstance(value, np.ndarray | pd.Categorical | list) else value


def changed_arguments(arguments: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    if "data" in changes:
        arguments = {name: value for name, value in arguments.items() if name not in (LOSSES, _WATCH)}
    elif LOSSES in arguments and arguments[LOSSES].selection is not None:
        by_row = [name for name in ("weights", "offset") if not isinstance(changes.get(name), str | None)]
        if by_row or "subset" in changes:
            refuse("the other rows")
    return {**arguments, **snapshot(changes)}


def inherited_variables(variables: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A fit's copies of the caller's variables, less those that the changes mention, which mean the present values."""
    renewed = _names_read(changes) if variables else set()
    carried = carried_variables(*changes.values())
    return {
        name: kept
        for name, kept in variables.items()
        if name not in renewed or (name not in carried and caller_variable(name) is ABSENT)
    }


def model_from(
    arguments: Mapping[str, Any],
    variables: Mapping[str, Any] | None = None,
    same_rows: bool = False,
    table: Table | None = None,
) -> ModelData:
    """The model data that the arguments of `lm` or `glm` describe, with an earlier fit's ``variables``.

    With ``same_rows``, an unpickled fit's rows will do even if the new formula would have had more. ``table`` is the
    `ModelData.source` of an earlier model of the same data, whose columns need not be read again.
    """
    if variables is not None and _is_edited(arguments):
        raise InputError(
            "the data has been edited since the fit, through an array whose memory it shares; fit the model again, "
            "or use update(fit, data=...)"
        )
    if LOSSES in arguments:
        model = _built(*restored(arguments, variables))
        return (
            model if arguments[LOSSES].selection is None else on_old_rows(model, arguments, variables or {}, same_rows)
        )
    if lost := [name for name in EXPRESSIONS if isinstance(arguments.get(name), KeptRows)]:
        raise InputError(f"a pickled fit keeps its {lost[0]} only for the rows that it used; give {lost[0]}= again")
    model = _built(arguments if table is None else {**arguments, "data": table}, variables)
    if _WATCH in arguments:
        arguments[_WATCH].add(model, arguments["data"])
    return model


def _built(arguments: Mapping[str, Any], variables: Mapping[str, Any] | None) -> ModelData:
    options = {name: arguments[name] for name in _MODEL_ARGUMENTS if name in arguments}
    try:
        return build_model(arguments["formula"], arguments.get("data"), variables=variables, **options)
    except FormulaError as error:
        if variables is None or not str(error).startswith("no column"):
            raise
        hint = "A fit keeps the data as it was then; for a column added since, use update(fit, ..., data=...)."
        raise FormulaError(f"{error}\n{hint}") from None


def _names_read(arguments: Mapping[str, Any]) -> set[str]:
    """The names in the formula and in the arguments that are given as text."""
    texts = {name: value for name, value in arguments.items() if isinstance(value, str)}
    trees = [parse_expression(texts[name]) for name in EXPRESSIONS if name in texts]
    if "formula" in texts:
        parsed = parse_formula(texts["formula"])
        trees += [side for side in (parsed.left, parsed.right) if side is not None]
    return {name for tree in trees for name in names_in(tree)} | {texts[name] for name in COLUMN_NAMES if name in texts}

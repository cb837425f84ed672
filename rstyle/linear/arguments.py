"""The arguments that a fit keeps, so that ``update``, ``step`` and their like can fit other models to its data."""

import copy
from collections.abc import Collection, Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np
import pandas as pd

from rstyle.design import ModelData, build_model
from rstyle.design.evaluation.caller_names import ABSENT, caller_variable
from rstyle.errors import FormulaError, InputError, listing
from rstyle.syntax.nodes import names_in
from rstyle.syntax.parsing import parse_expression, parse_formula

_MODEL_ARGUMENTS = ("subset", "weights", "offset", "na_action", "contrasts")
_EXPRESSIONS, _COLUMN_NAMES = ("subset", "weights", "offset"), ("etastart", "mustart")
# Beside the arguments of an unpickled fit, the names of the columns that its data has lost.
_LEFT_OUT = "columns left out"


class KeepsArguments:
    """For a result dataclass with these two fields. Its pickle has only the data's columns that the model reads."""

    model_data: ModelData
    arguments: Mapping[str, Any]

    def __getstate__(self: Any) -> dict[str, Any]:
        state = {field.name: getattr(self, field.name) for field in fields(self)}
        if self.arguments.get("data") is not None:
            state["arguments"] = _narrowed(self.arguments, self.model_data.design.formula)
        return state

    # Python would make copies through `__getstate__`, and so lose the other columns.
    def __copy__(self: Any) -> Any:
        return replace(self)

    def __deepcopy__(self: Any, memo: dict[int, Any]) -> Any:
        return replace(self, **{f.name: copy.deepcopy(getattr(self, f.name), memo) for f in fields(self)})


def snapshot(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments as they are now, so that refitting does not see the caller's later edits."""
    return {name: frozen(value) for name, value in arguments.items()}


def frozen(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        # From version 3, pandas copies the columns by itself, and only once either side writes to them.
        return value.copy(deep=pd.__version__.startswith("2."))
    if isinstance(value, dict):
        return snapshot(value)
    if type(value).__module__.startswith("polars.") and hasattr(value, "clone"):
        return value.clone()
    return copy.copy(value) if isinstance(value, np.ndarray | pd.Series | pd.Categorical | list) else value


def changed_arguments(arguments: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    changed = {**arguments, **snapshot(changes)}
    if "data" in changes:
        changed.pop(_LEFT_OUT, None)
    return changed


def inherited_variables(variables: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A fit's copies of the caller's variables, less those that the changes mention, which mean the present values."""
    renewed = _names_read(changes) if variables else set()
    return {name: kept for name, kept in variables.items() if name not in renewed or caller_variable(name) is ABSENT}


def model_from(arguments: Mapping[str, Any], variables: Mapping[str, Any] | None = None) -> ModelData:
    """The model data that the arguments of `lm` or `glm` describe, with an earlier fit's ``variables``."""
    # Checked first, since a variable of the caller's could otherwise stand in for the column.
    if _LEFT_OUT in arguments and (lost := sorted(_names_read(arguments) & arguments[_LEFT_OUT])):
        raise InputError(
            f"a pickled fit keeps only the columns that it uses, so this one lacks {listing(lost)}; give it the data "
            "again with update(fit, data=...)"
        )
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
    trees = [parse_expression(texts[name]) for name in _EXPRESSIONS if name in texts]
    if "formula" in texts:
        parsed = parse_formula(texts["formula"])
        trees += [side for side in (parsed.left, parsed.right) if side is not None]
    return {name for tree in trees for name in names_in(tree)} | {
        texts[name] for name in _COLUMN_NAMES if name in texts
    }


def _narrowed(arguments: Mapping[str, Any], formula: str) -> dict[str, Any]:
    data, left_out = _with_columns(arguments["data"], _names_read({**arguments, "formula": formula}))
    return {**arguments, "data": data, _LEFT_OUT: frozenset(map(str, left_out)) | arguments.get(_LEFT_OUT, frozenset())}


def _with_columns(data: Any, wanted: Collection[str]) -> tuple[Any, list[Any]]:
    """The data with only the wanted columns, and the names of its others."""
    if hasattr(data, "loc"):  # pandas or Dask
        others = [name for name in data.columns if str(name) not in wanted]
        return data.drop(columns=others), others
    if isinstance(data, np.ndarray):
        data = {name: data[name] for name in data.dtype.names or ()}
    if isinstance(data, Mapping):
        return {k: data[k] for k in data if str(k) in wanted}, [k for k in data if str(k) not in wanted]
    import narwhals as nw

    frame = nw.from_native(data)
    others = [name for name in frame.columns if name not in wanted]
    return frame.drop(others).to_native(), others

"""The arguments that a pickled fit keeps, and the refits that can still be made from them."""

from collections.abc import Mapping, Sized
from dataclasses import dataclass, replace
from typing import Any, NoReturn, cast

import numpy as np
import pandas as pd

from rstyle.design import ModelData, terms_of
from rstyle.design.formula_design import FormulaDesign
from rstyle.design.inputs.arguments import read_rows
from rstyle.design.pickled_design import ranked_names
from rstyle.design.selection import Selection
from rstyle.design.trimming import trimmed_data
from rstyle.errors import InputError, listing
from rstyle.formulas.scopes import Captured
from rstyle.syntax.nodes import names_in
from rstyle.syntax.parsing import parse_expression
from rstyle.values.columns import take
from rstyle.values.tables import read_table

EXPRESSIONS, COLUMN_NAMES = ("subset", "weights", "offset"), ("etastart", "mustart")
LOSSES = "what the pickle left out"


@dataclass(frozen=True, eq=False)
class Losses:
    """Stands among the arguments of an unpickled fit, until it is given data again."""

    columns: frozenset[str] = frozenset()
    selection: Selection | None = None
    """If rows were left out, where those of the data stood."""
    has_data: bool = True


@dataclass(frozen=True, eq=False)
class KeptRows:
    """Weights or an offset on only the rows that were used."""

    values: Any


def refuse(lack: str) -> NoReturn:
    raise InputError(
        f"a pickled fit keeps only the columns and rows that it uses, so this one lacks {lack}; give it the data "
        "again with update(fit, data=...)"
    )


def names_used(arguments: Mapping[str, Any], formula: str, columns: tuple[str, ...] | None = None) -> set[str]:
    """The names whose values enter the model: not those that the formula takes away, nor those of a subset."""
    terms = terms_of(formula, columns)
    trees = [node for i, node in enumerate(terms.expressions) if i not in terms.unused or i < terms.has_response]
    texts = {name: value for name, value in arguments.items() if isinstance(value, str)}
    trees += [parse_expression(texts[name]) for name in ("weights", "offset") if name in texts]
    return {name for tree in trees for name in names_in(tree)} | {texts[name] for name in COLUMN_NAMES if name in texts}


def narrowed(arguments: Mapping[str, Any], model: ModelData, is_intact: bool) -> dict[str, Any]:
    """The arguments with only what the model used. Data that is on Dask, or is not intact, is left out whole."""
    design, data, held = (
        cast(FormulaDesign, getattr(model.design, "own", model.design)),
        arguments.get("data"),
        # As plain strings, without the variables that a formula may carry.
        {name: str(value) if isinstance(value, str) else value for name, value in arguments.items()},
    )
    earlier = arguments.get(LOSSES, Losses())
    if not (model.in_memory and earlier.has_data):
        return held | {"data": None, LOSSES: Losses(has_data=False)}
    selection = model.selection
    is_cut = earlier.selection is not None
    count = model.n_rows if is_cut else len(selection.labels)
    rows = np.arange(count) if is_cut else model.positions
    for name in (*EXPRESSIONS, *COLUMN_NAMES):
        if not isinstance(given := arguments.get(name), str | KeptRows | None):
            held[name] = _held_argument(name, given, rows, count, selection.kept is not None)
    if not is_intact or (data is not None and _has_more_rows(data, count)):
        return held | {"data": None, LOSSES: Losses(has_data=False)}
    lost = earlier.columns
    if data is not None:
        used = names_used(arguments, design.terms.source, design.terms.columns)
        if selection.kept is None and isinstance(subset := arguments.get("subset"), str):
            used |= set(names_in(parse_expression(subset)))
        taken_away = {name for node in design.terms.expressions for name in names_in(node)} - used
        held["data"] = trimmed_data(data, used, taken_away, ranked_names(design), rows, count)
        lost |= set(read_table(data, "data").names) - used
    return held | {LOSSES: Losses(frozenset(lost), None if selection.kept is None else selection)}


def _has_more_rows(data: Any, count: int) -> bool:
    """Whether the formula picked rows itself, as in ``y[train] ~ x[train]``; there is no telling which."""
    table = read_table(data, "data")
    if table.labels is not None:
        return len(table.labels) != count
    columns = map(table.fetch, range(len(table.names)))
    return any(isinstance(column, Sized) and not isinstance(column, str) and len(column) > count for column in columns)


def _held_argument(name: str, given: Any, rows: np.ndarray, count: int, lacks_rows: bool) -> Any:
    if name == "subset":
        return given.to_numpy() if isinstance(given, pd.Series) else given
    value = read_rows(given, name)
    value = take(value, rows) if len(value) == count else value
    return KeptRows(value) if lacks_rows and name in EXPRESSIONS else value


def restored(arguments: Mapping[str, Any], variables: Mapping[str, Any] | None) -> tuple[dict[str, Any], Any]:
    """The arguments and variables from which to build a model on what the pickle held, or else a refusal."""
    losses, data = arguments[LOSSES], arguments.get("data")
    if not losses.has_data:
        refuse("its data")
    used = names_used(arguments, arguments["formula"], None if data is None else read_table(data, "data").names)
    if losses.selection is None and isinstance(subset := arguments.get("subset"), str):
        used |= set(names_in(parse_expression(subset)))
    # Checked first, since a variable of the caller's could otherwise stand in for the column.
    if lost := sorted(used & losses.columns):
        refuse(listing(lost))
    if losses.selection is None:
        return dict(arguments), variables
    plain = {name: value.values if isinstance(value, KeptRows) else value for name, value in arguments.items()}
    usable = {
        name: kept.on_held_rows() if isinstance(kept, Captured) else kept for name, kept in (variables or {}).items()
    }
    return plain | {"subset": None}, usable


def on_old_rows(
    model: ModelData, arguments: Mapping[str, Any], variables: Mapping[str, Any], same_rows: bool
) -> ModelData:
    """The model with its rows back in their places, if the rows that were left out would have made no difference."""
    selection, design = arguments[LOSSES].selection, cast(FormulaDesign, model.design)
    given = [parse_expression(text) for name in ("weights", "offset") if isinstance(text := arguments.get(name), str)]
    if learners := [node for node in (*design.terms.expressions, *given) if design.needs_all_rows(node)]:
        refuse(f"the other rows, from which {learners[0].source[learners[0].start : learners[0].end]} learns")
    if not same_rows and (freed := set(selection.incomplete) - {*design.terms.frame_names, *model.evaluated}):
        refuse(f"the rows in which {listing(sorted(freed))} is missing")
    new = [kept for name, kept in design.variables.items() if isinstance(kept, Captured) and name not in variables]
    if model.n_rows != selection.count or any(kept.length == model.n_rows for kept in new):
        refuse("the other rows")
    return replace(model, selection=selection)

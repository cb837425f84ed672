"""The arguments that a pickled fit keeps, and the refits that can still be made from them."""

from collections.abc import Sized
from dataclasses import replace
from typing import NoReturn, cast

import numpy as np
import pandas as pd

from rstyle.design import ModelData, terms_of
from rstyle.design.formula_design import FormulaDesign
from rstyle.design.frames import CapturedVariables
from rstyle.design.inputs.arguments import read_rows
from rstyle.design.pickled_design import ranked_names
from rstyle.design.selection import Selection
from rstyle.design.trimming import trimmed_data
from rstyle.errors import InputError, listing
from rstyle.formulas.scopes import Captured
from rstyle.linear.signatures import FitArguments, KeptRows, Losses
from rstyle.runtime.argument_types import TableLike
from rstyle.syntax.nodes import names_in
from rstyle.syntax.parsing import parse_expression
from rstyle.values.columns import take
from rstyle.values.tables import read_table

# When one of these arguments is a string, it is an R expression over the data's columns.
EXPRESSIONS = ("subset", "weights", "offset")
# When one of these is a string, it is the name of a column.
COLUMN_NAMES = ("etastart", "mustart")


def refuse(lack: str) -> NoReturn:
    raise InputError(
        f"a pickled fit keeps only the columns and rows that it uses, so this one lacks {lack}; give it the data "
        "again with update(fit, data=...)"
    )


def _names_used(arguments: FitArguments, formula: str, columns: tuple[str, ...] | None, with_subset: bool) -> set[str]:
    """The names whose values are needed to build the model. In ``y ~ . - id``, those of ``id`` are not."""
    terms = terms_of(formula, columns)
    trees = [node for i, node in enumerate(terms.expressions) if i not in terms.unused or i < terms.has_response]
    texts = {name: value for name, value in arguments.items() if isinstance(value, str)}
    expressions = EXPRESSIONS if with_subset else ("weights", "offset")
    trees += [parse_expression(texts[name]) for name in expressions if name in texts]
    return {name for tree in trees for name in names_in(tree)} | {texts[name] for name in COLUMN_NAMES if name in texts}


def for_pickling(arguments: FitArguments, model: ModelData, is_intact: bool) -> dict[str, object]:
    """The arguments with only the columns and rows that the model used.

    The data is left out altogether if it is on Dask, or if it has been edited since the fit and so is not intact.
    """
    # A formula may carry the caller's variables, and as a plain string it does not.
    held = {name: str(value) if isinstance(value, str) else value for name, value in arguments.items()}
    without_data = {"data": None, "losses": Losses(has_data=False)}
    earlier = arguments.get("losses", Losses())
    if not (model.in_memory and earlier.has_data):
        return held | without_data
    selection, data = model.selection, arguments.get("data")
    lacks_rows = selection.kept is not None
    if earlier.selection is None:
        count, rows = len(selection.labels), model.positions
    else:
        # An earlier pickle has cut the data down to the model's rows.
        count, rows = model.n_rows, np.arange(model.n_rows)
    for name in (*EXPRESSIONS, *COLUMN_NAMES):
        if not isinstance(given := arguments.get(name), str | KeptRows | None):
            held[name] = _held_argument(name, given, rows, count, lacks_rows)
    if not is_intact or (data is not None and _has_more_rows(data, count)):
        return held | without_data
    lost = earlier.columns
    if data is not None:
        design = cast(FormulaDesign, getattr(model.design, "own", model.design))
        used = _names_used(arguments, design.terms.source, design.terms.columns, with_subset=not lacks_rows)
        taken_away = {name for node in design.terms.expressions for name in names_in(node)} - used
        held["data"] = trimmed_data(data, used, taken_away, ranked_names(design), rows, count)
        lost |= set(read_table(data, "data").names) - used
    return held | {"losses": Losses(frozenset(lost), selection if lacks_rows else None)}


def _has_more_rows(data: TableLike, count: int) -> bool:
    """Whether the formula picked rows itself, as ``y[train] ~ x[train]`` does. We cannot tell which rows those were."""
    table = read_table(data, "data")
    if table.labels is not None:
        return len(table.labels) != count
    columns = map(table.fetch, range(len(table.names)))
    return any(isinstance(column, Sized) and not isinstance(column, str) and len(column) > count for column in columns)


def _held_argument(name: str, given: object, rows: np.ndarray, count: int, lacks_rows: bool) -> object:
    if name == "subset":
        return given.to_numpy() if isinstance(given, pd.Series) else given
    value = read_rows(given, name)
    value = take(value, rows) if len(value) == count else value
    return KeptRows(np.asarray(value)) if lacks_rows and name in EXPRESSIONS else value


def require_columns(arguments: FitArguments) -> None:
    """Refuse a model that needs a column which the pickle left out.

    This must come before the model is built, or a variable of the caller's could be taken for the column.
    """
    losses, data = arguments["losses"], arguments.get("data")
    if not losses.has_data:
        refuse("its data")
    columns = None if data is None else read_table(data, "data").names
    used = _names_used(arguments, arguments["formula"], columns, with_subset=losses.selection is None)
    if lost := sorted(used & losses.columns):
        refuse(listing(lost))


def on_held_rows(variables: CapturedVariables) -> CapturedVariables:
    """The caller's variables, each on only the rows that the pickle holds."""
    return {name: kept.on_held_rows() if isinstance(kept, Captured) else kept for name, kept in variables.items()}


def on_old_rows(
    model: ModelData, selection: Selection, arguments: FitArguments, variables: CapturedVariables, same_rows: bool
) -> ModelData:
    """The model with its rows at their positions in the original data.

    It is refused if the rows that the pickle left out could have changed it, as they would change ``scale(x)``.
    """
    design = cast(FormulaDesign, model.design)
    given = [parse_expression(text) for name in ("weights", "offset") if isinstance(text := arguments.get(name), str)]
    if learners := [node for node in (*design.terms.expressions, *given) if design.needs_all_rows(node)]:
        refuse(f"the other rows, from which {learners[0].source[learners[0].start : learners[0].end]} learns")
    if not same_rows and (freed := set(selection.incomplete) - {*design.terms.frame_names, *model.evaluated}):
        refuse(f"the rows in which {listing(sorted(freed))} is missing")
    new = [kept for name, kept in design.variables.items() if isinstance(kept, Captured) and name not in variables]
    if model.n_rows != selection.count or any(kept.length == model.n_rows for kept in new):
        refuse("the other rows")
    return replace(model, selection=selection)

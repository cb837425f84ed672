"""Learning a design from all the partitions.

A row-wise formula learns only which levels occur. So each partition gives one example row for each level. From these
few rows, the in-memory stages learn the same levels, in the same order, as they would from all the rows.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import dask.dataframe as dd
import numpy as np
import pandas as pd
from dask.dataframe.dispatch import concat

from rstyle.base.factors.making import LEVEL_FINDERS
from rstyle.design.assembly import assemble, freeze
from rstyle.design.coding import refuse_numbers_as_text
from rstyle.design.frames import CapturedVariables, RowArguments, evaluate_frame
from rstyle.design.partitioned.model import PartitionedModel
from rstyle.design.partitioned.passes import reduce_partitions
from rstyle.design.partitioned.rowwise import Recipe
from rstyle.errors import ArgumentError, InputError
from rstyle.formulas.code import carried_variables
from rstyle.formulas.evaluator import Evaluator
from rstyle.formulas.scopes import TrainingScope
from rstyle.formulas.terms import terms_of
from rstyle.runtime.argument_types import ContrastsLike
from rstyle.syntax.deparsing import deparse
from rstyle.syntax.nodes import Node, walk
from rstyle.syntax.parsing import parse_expression
from rstyle.values import as_vector
from rstyle.values.coded import Coded
from rstyle.values.dates import Dates
from rstyle.values.tables import read_table

# The moments of this many dummies take 800 MB for each partition that is being worked on.
MOST_LEVELS = 10_000


def partitioned_model(
    formula: str,
    data: object,
    given: RowArguments,
    na_action: str,
    contrasts: ContrastsLike | None,
    drop_unused_levels: bool,
    variables: CapturedVariables | None,
) -> PartitionedModel:
    """`build_model` for a Dask DataFrame. Plain numeric columns need no pass over the data here, but others do."""
    if not isinstance(data, dd.DataFrame):
        raise ArgumentError(f"of Dask's collections, data must be a DataFrame, not a {type(data).__name__}")
    recipe = _recipe(formula, data, given, na_action, variables)
    seen = []
    dtypes = [dtype for name, dtype in data.dtypes.items() if name in recipe.names()]
    if any(dtype.kind == "M" or dtype == np.dtype(object) for dtype in dtypes):
        seen.append(_example_rows(data, recipe, _time_examples))
        recipe = replace(recipe, units={name: dates.unit for name, dates in _dates(recipe, seen[0]).items()})
    if any(map(_finds_levels, recipe.expressions)):
        seen.append(_example_rows(data, recipe, _value_examples))
        recipe = replace(recipe, learnt=recipe.frame(seen[-1]).learnt)
    if _is_plain(recipe, data):
        kept = pd.DataFrame(1.0, index=[0], columns=data.columns)
    else:
        kept = _example_rows(data, recipe, _level_examples)
    # The columns that were not read still belong in the frame, for the sake of `.` and of messages.
    rows = _stacked([kept, *seen]).reset_index(drop=True).reindex(columns=data.columns)
    chosen = np.arange(len(rows)) < len(kept)
    # The weights have no part in the design, and those of these few rows may all be zero.
    frame = evaluate_frame(
        formula, rows, subset=chosen, offset=given["offset"], variables=recipe.variables, needs_rows=True
    )
    design = freeze(frame, contrasts, drop_unused_levels, given["offset"], sparse=False)
    response_name = assemble(frame, design, drop_unused_levels).response_name
    # No variable of the caller's has a value for each row, whatever its length.
    design = replace(design, data_rows=-1, kept_rows=None, variables=recipe.variables)
    return PartitionedModel(design, response_name, recipe, data)


def _recipe(
    formula: str, data: dd.DataFrame, given: RowArguments, na_action: str, earlier: CapturedVariables | None
) -> Recipe:

    for name, value in given.items():
        if not isinstance(value, str | None):
            raise ArgumentError(f"with a Dask DataFrame, {name} must be a column's name or an R expression in a string")
    carried = carried_variables(formula, *given.values())
    table = read_table(pd.DataFrame(columns=data.columns), "data")
    scope = TrainingScope(table, earlier, carried)
    expressions = {name: None if code is None else str(code) for name, code in given.items()}
    recipe = Recipe(terms_of(formula, table.names), expressions, na_action, frozenset(table.names))
    recipe.refuse_other_rows()
    for node in recipe.terms.expressions:
        if not recipe.reads_rows(node):
            Evaluator(scope, {}).evaluate(node)  # A misspelt column gets its usual message.
            raise node.error(f"{deparse(node)!r} uses no column of the Dask DataFrame; add it as one")
    for name in recipe.names():
        scope.defines(name)
    return replace(recipe, variables=scope.captured)


def _is_plain(recipe: Recipe, data: dd.DataFrame) -> bool:
    """Whether the model uses only numeric columns as they are, on all the rows."""
    numeric = {str(name) for name, dtype in data.dtypes.items() if dtype.kind in "fiu"}
    return recipe.given["subset"] is None and all(n.kind == "name" and n.value in numeric for n in recipe.expressions)


def _check_subset(recipe: Recipe, rows: pd.DataFrame) -> None:
    if (text := recipe.given["subset"]) is not None:
        node = parse_expression(text)
        if not recipe.reads_rows(node) or getattr(recipe.evaluator(rows).evaluate(node), "type", None) != "logical":
            raise InputError("with a Dask DataFrame, subset must be a condition on its columns, not positions")


def _example_rows(
    data: dd.DataFrame, recipe: Recipe, choose: Callable[[Recipe, pd.DataFrame], list[np.ndarray]]
) -> pd.DataFrame:
    """The rows that `choose` picks from each partition. Picking again after each merge keeps them few."""
    examples_in = partial(_examples_in, choose, recipe)
    rows = reduce_partitions(data, recipe.names(), examples_in, partial(_merged_examples, examples_in))
    if rows.empty:
        raise InputError("there are no rows to fit: none is complete, or subset chooses none")
    return rows


def _examples_in(choose: Callable[..., list[np.ndarray]], recipe: Recipe, rows: pd.DataFrame) -> pd.DataFrame:
    if len(rows) == 0:
        return rows.iloc[[]]
    return rows.iloc[np.unique(np.concatenate(choose(recipe, rows)))]


def _merged_examples(examples_in: Callable[[pd.DataFrame], pd.DataFrame], parts: list[pd.DataFrame]) -> pd.DataFrame:
    return examples_in(_stacked(parts))


def _stacked(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """Unlike pandas' own, Dask's concatenation unites categories that differ between the parts."""
    return concat(parts, uniform=True, ignore_index=True)


def _first_of_each(columns: list[np.ndarray], name: str) -> np.ndarray:
    """The first row that has each combination of the columns' values."""
    firsts = np.flatnonzero(~pd.DataFrame(dict(enumerate(columns))).duplicated())
    if len(firsts) > MOST_LEVELS:
        raise InputError(f"{name!r} has more than {MOST_LEVELS:,} levels, the most for a Dask DataFrame; leave it out")
    return firsts


def _dates(recipe: Recipe, rows: pd.DataFrame) -> dict[str, Dates]:
    table = read_table(rows, "data")
    values = {name: table.value(name) for name in recipe.names() & recipe.columns}
    return {name: value for name, value in values.items() if isinstance(value, Dates)}


def _time_examples(recipe: Recipe, rows: pd.DataFrame) -> list[np.ndarray]:
    """The first row, and for each column of times one that shows a time of day."""
    with_time_of_day = [np.flatnonzero(dates.past_midnight())[:1] for dates in _dates(recipe, rows).values()]
    return [np.zeros(1, np.intp), *with_time_of_day]


def _value_examples(recipe: Recipe, rows: pd.DataFrame) -> list[np.ndarray]:
    """For each variable such as ``factor(g)``, a row for each combination of the values that give its levels."""
    evaluate, firsts = recipe.evaluator(rows).evaluate, [np.zeros(1, np.intp)]
    for node in filter(_finds_levels, recipe.expressions):
        if sources := [as_vector(evaluate(part)).coded().codes for part in _sources(node) if recipe.reads_rows(part)]:
            firsts.append(_first_of_each(sources, deparse(node)))
    return firsts


def _level_examples(recipe: Recipe, rows: pd.DataFrame) -> list[np.ndarray]:
    """Among the rows that the model keeps, the first, and one for each level of each factor."""
    _check_subset(recipe, rows)
    frame = recipe.frame(rows)
    kept = np.arange(len(rows)) if frame.selection.kept is None else frame.selection.kept
    firsts = [kept[:1]]
    for i in recipe.terms.predictors:
        if isinstance(value := frame.values[i], Coded):
            refuse_numbers_as_text(value, frame.names[i])
            firsts.append(kept[_first_of_each([value.codes[kept]], frame.names[i])])
    return firsts


def _is_finder(node: Node) -> bool:
    return node.kind == "call" and node.value.rpartition("::")[2] in LEVEL_FINDERS


def _finds_levels(node: Node) -> bool:
    return any(map(_is_finder, walk(node)))


def _sources(node: Node) -> list[Node]:
    """The arguments of the node's calls that find levels, leaving out arguments that have such calls themselves."""
    return [child for part in walk(node) if _is_finder(part) for child in part.children if not _finds_levels(child)]

"""The model frame: a formula's variables evaluated on all rows, and the choice of rows."""

from __future__ import annotations

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

import numpy as np
import pandas as pd

from rstyle.design.inputs.arguments import as_offset, one_number_per_row, read_rows
from rstyle.design.selection import Selection, select_rows
from rstyle.errors import InputError
from rstyle.formulas.code import carried_variables
from rstyle.formulas.evaluator import Evaluator
from rstyle.formulas.own_functions import OwnFunction
from rstyle.formulas.scopes import Captured, TrainingScope
from rstyle.formulas.terms import Terms, terms_of
from rstyle.results import RFrame
from rstyle.runtime.argument_types import OffsetLike, PerRowLike, RowsLike
from rstyle.syntax.nodes import Node
from rstyle.syntax.parsing import parse_expression
from rstyle.values import Matrix, RObject, Vector, describe
from rstyle.values.coded import Coded
from rstyle.values.columns import (
    Column,
    column_labels,
    column_of,
    copied,
    take,
    to_pandas,
)
from rstyle.values.labels import are_identities, common_labels, labels_of, positional_labels, refuse_labels_as_positions
from rstyle.values.tables import Table, read_table
from rstyle.values.variables import Variables, outside, spans

K = TypeVar("K")
WEIGHTS, OFFSET = "(weights)", "(offset)"

RowArguments: TypeAlias = Mapping[str, OffsetLike | None]
"""A call's ``subset``, ``weights`` and ``offset``, by name."""

CapturedVariables: TypeAlias = Mapping[str, Captured | OwnFunction]
"""Copies of the caller's variables that a formula used. The caller's functions are under keys such as ``"f()"``."""


@dataclass(frozen=True, eq=False)
class Frame:
    """A formula's evaluated variables. The `values` keep all the rows, and `selection` says which of them count."""

    terms: Terms
    names: tuple[str, ...]
    """R's names for the frame's columns: the variables, then ``(weights)`` and ``(offset)`` if they were given."""
    values: Variables
    selection: Selection
    not_finite: list[int]
    """The positions of the values that may not be finite."""
    scope: TrainingScope
    learnt: dict[str, object]


def evaluate_frame(
    formula: str,
    data: object,
    *,
    subset: RowsLike | None = None,
    weights: PerRowLike | None = None,
    offset: OffsetLike | None = None,
    na_action: str = "na.omit",
    variables: CapturedVariables | None = None,
    needs_rows: bool = False,
) -> Frame:
    """Evaluate everything on all rows, as R does, and only then choose among them."""
    table = None if data is None else read_table(data, "data")
    terms = terms_of(formula, None if table is None else table.names)
    given = {"subset": subset, "weights": weights, "offset": offset}
    scope = TrainingScope(table, variables, carried_variables(formula, *given.values()))
    return frame_of(terms, Evaluator(scope, {}), given, na_action, needs_rows)


def frame_of(terms: Terms, evaluator: Evaluator, given: RowArguments, na_action: str, needs_rows: bool) -> Frame:
    """Evaluate the frame on the evaluator's table. With `needs_rows`, it is an error if no row is left."""
    scope = evaluator.scope
    assert isinstance(scope, TrainingScope)
    values = evaluate_variables(terms, evaluator)
    n = _row_count(terms, values, scope.table)
    extras = {name: _argument(raw, name, evaluator) for name, raw in given.items() if raw is not None}
    names = terms.frame_names
    for name, column, convert in (("weights", WEIGHTS, one_number_per_row), ("offset", OFFSET, as_offset)):
        if name in extras:
            values = values.changed({len(names): convert(extras[name], n, name, "the data")})
            names = (*names, column)
    # A subset of positions is not paired with the rows, so its own labels need not agree with theirs.
    by_position = isinstance(extras.get("subset"), np.ndarray)
    labels = _row_labels(terms, n, scope, {**given, "subset": None} if by_position else given)
    refuse_labels_as_positions(given.get("subset"), labels, "subset")
    selection, not_finite = select_rows(labels, names, values, extras.get("subset"), na_action, needs_rows)
    return Frame(terms, names, values, selection, not_finite, scope, evaluator.learnt)


def evaluate_variables(terms: Terms, evaluator: Evaluator, unwanted: Container[int] = ()) -> Variables:
    """Plain numeric columns are fetched together, since wide data has thousands; the rest are evaluated one by one."""
    scope = evaluator.scope
    names = terms.bare_names
    if 0 in unwanted:
        names = (None, *names[1:])
    plain, others = scope.numeric_columns(names), {}
    for i in outside(spans(plain.blocks), len(terms.variables)):
        if i not in plain.singles and i not in unwanted:
            reads = scope.reads
            others[i] = _as_variable(evaluator.evaluate(terms.expressions[i]), terms, i)
            _refuse_random_effect(terms.expressions[i], evaluator)
            if scope.reads == reads and not scope.training:
                raise terms.expressions[i].error(f"{terms.variables[i]!r} uses no column of the new data")
    return plain.changed(others)


def _refuse_random_effect(node: Node, evaluator: Evaluator) -> None:
    """Refuse ``(x | subject)``. If the subjects are numbered, R would silently read it as a logical 'or'."""
    if node.kind == "binary" and node.value == "|" and node.children[1].kind == "name" and evaluator.training:
        groups = evaluator.evaluate(node.children[1])
        if isinstance(groups, Vector) and groups.is_number and (np.abs(groups.numbers() - 0.5) > 0.5).any():
            raise node.error("random effects are not available; if 'or' is meant, write it inside I(...)")


def _as_variable(value: RObject, terms: Terms, position: int) -> Column:
    node, name = terms.expressions[position], terms.variables[position]
    if not isinstance(value, Vector | Table) or (isinstance(value, Vector) and value.type == "NULL"):
        raise node.error(f"the variable {name!r} is {describe(value)}")
    try:
        column = value.as_matrix(name) if isinstance(value, Table) else column_of(value)
    except InputError as error:
        raise node.error(str(error)) from None
    return np.asarray(column) if isinstance(column, np.ndarray) else column


def _row_count(terms: Terms, values: Variables, table: Table | None) -> int:
    """The number of rows, which all the variables must share."""
    labels = None if table is None else table.labels
    if not values.singles:
        if labels is None:
            raise InputError(f"the formula {terms.source!r} has no variables, so it needs a data frame as data=")
        return len(labels)
    lengths = set(map(len, values.singles.values()))
    n = len(labels) if labels is not None and len(labels) in lengths else len(values[0])
    if len(lengths) > 1:
        odd = min(i for i in values.singles if len(values[i]) != n)
        usual = min(i for i in values.singles if len(values[i]) == n)
        raise terms.expressions[odd].error(
            f"variable lengths differ: {terms.variables[odd]!r} has {len(values[odd])} values, "
            f"but {terms.variables[usual]!r} has {n}"
        )
    return n


def _argument(raw: OffsetLike, name: str, evaluator: Evaluator) -> Column:
    """The values of ``subset``, ``weights`` or ``offset``, which may be given as an R expression in a string."""
    value = evaluator.evaluate(parse_expression(raw)) if isinstance(raw, str) else raw
    if value is None:
        raise InputError(f"{name} is NULL; leave it out instead")
    return read_rows(value, name)


def _row_labels(terms: Terms, n: int, scope: TrainingScope, given: RowArguments) -> pd.Index:
    """The labels of the data's rows, or else those of a labelled variable. All full sets of labels must agree."""
    found = {"the data": None if scope.table is None else scope.table.labels}
    for name, kept in scope.captured.items():
        # pandas' labels always count. As in R, the names of an R value do only if it is the response.
        is_response = terms.has_response and name == terms.bare_names[0]
        if isinstance(kept, Captured) and kept.labels is not None and (is_response or are_identities(kept.labels)):
            found[repr(name)] = kept.labels
    found |= {name: labels_of(raw) for name, raw in given.items() if raw is not None}
    labels = common_labels({name: index for name, index in found.items() if index is not None and len(index) == n})
    return positional_labels(n) if labels is None else labels


def as_frame(data: object, name: str) -> pd.DataFrame:
    """Any accepted form of data as a pandas frame, with the rows and labels that `Design.encode` gives."""
    if isinstance(data, pd.DataFrame):
        return data
    table = read_table(data, name)
    values = {column: read_rows(table.require(column, name), column) for column in table.names}
    values, labels = at_one_length(values, table, name)
    return frame_table(values, labels)


def at_one_length(values: dict[K, Column], table: Table, name: str) -> tuple[dict[K, Column], pd.Index]:
    """Bring new data's values to one length by repeating single values, and give the labels of those rows too."""
    lengths = set(map(len, values.values()))
    longer = lengths - {1}
    if len(longer) > 1:
        raise InputError(f"variable lengths differ in {name}: {' and '.join(map(str, sorted(longer)))}")
    n = max(longer, default=1) if values else _length(table)
    if len(lengths) > 1:
        values = {key: part if len(part) == n else take(part, np.zeros(n, np.intp)) for key, part in values.items()}
    if table.labels is not None and len(table.labels) == n:
        return values, table.labels
    return values, positional_labels(n)


def _length(table: Table) -> int:
    if table.labels is not None:
        return len(table.labels)
    return max((len(read_rows(table.fetch(j), name)) for j, name in enumerate(table.names)), default=0)


def frame_table(values: Mapping[str, Column], labels: pd.Index, rows: np.ndarray | None = None) -> pd.DataFrame:
    """The variables as a data frame, in which a matrix becomes several columns."""
    columns: dict[str, object] = {}
    for name, value in values.items():
        value = copied(value) if rows is None else take(value, rows)
        if isinstance(value, Coded) and value.kind == "text":
            columns[name] = pd.Index(value.levels, dtype=str).array.take(value.codes, allow_fill=True)
        elif not isinstance(value, Matrix):
            columns[name] = to_pandas(value)
        elif value.ncol == 1:
            columns[name] = value.grid()[:, 0]
        else:
            heads = column_labels(value)
            for j, (head, column) in enumerate(zip(heads, value.grid().T, strict=True), 1):
                suffix = head if head and heads.count(head) == 1 else j
                columns[f"{name}.{suffix}"] = column
    return RFrame(columns, index=labels, copy=False)

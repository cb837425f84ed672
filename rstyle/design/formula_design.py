"""What training learnt from a formula's data, frozen, and the encoding of new data with it."""

from __future__ import annotations

from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rstyle.base.factors.making import LEVEL_FINDERS
from rstyle.design.base import Design, NewRows
from rstyle.design.coding import FactorShape, Layout, MatrixShape, Shapes
from rstyle.design.filling import fill_dense, fill_sparse
from rstyle.design.frames import CapturedVariables, at_one_length, evaluate_variables
from rstyle.design.inputs.arguments import as_response, read_rows
from rstyle.design.lazy_matrix import DenseOrSparse, is_sparse
from rstyle.design.numeric_matrices import columns_by_name, dimensions_of
from rstyle.design.one_record import encode_record
from rstyle.design.pickled_design import pickled_state, plain_factor_calls
from rstyle.errors import ArgumentError, InputError, listing
from rstyle.formulas.column_types import ColumnType
from rstyle.formulas.evaluator import Evaluator
from rstyle.formulas.own_functions import OwnFunction
from rstyle.formulas.scopes import Captured, ReplayScope
from rstyle.formulas.terms import Terms
from rstyle.runtime.argument_types import MatrixLike
from rstyle.syntax.deparsing import deparse
from rstyle.syntax.nodes import Node, walk
from rstyle.syntax.parsing import parse_expression
from rstyle.values import Matrix, describe, matrix_of
from rstyle.values.coded import Coded
from rstyle.values.columns import (
    Column,
    as_coded,
    as_flat,
    column_names,
    missing_rows,
    numbers_of,
    value_of,
)
from rstyle.values.tables import Table, is_table, read_table
from rstyle.values.variables import Variables


@dataclass(frozen=True, eq=False)
class FormulaDesign(Design):
    """The design of a model that was given by a formula."""

    terms: Terms
    shapes: Shapes
    layout: Layout
    state: dict[str, object]
    """What each call such as ``poly(x, 2)``, ``mean(x)`` or ``factor(g)`` took from all the rows, by its text."""
    inputs: Mapping[str, ColumnType]
    """The type of each name that was read; a plain numeric column may be absent."""
    variables: CapturedVariables
    data_rows: int
    """The number of rows in the training data. A variable of the caller's with another length counts as a constant."""
    offset_expression: str | None
    needs_offset: bool
    sparse: bool
    kept_rows: np.ndarray | None = None
    """The rows that the fit used, or None for all. A pickle may hold no others."""
    response_levels: tuple[str, ...] | None = None
    """The levels of a factor response, if its unused ones were dropped."""

    from_formula = True

    def __getstate__(self) -> dict[str, object]:
        return pickled_state(self)

    def __deepcopy__(self, memo: dict[int, object]) -> FormulaDesign:
        """A design never changes, so it can be shared. A copy made through `__getstate__` would lose rows."""
        return self

    @property
    def column_names(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.layout.names

    @property
    def intercept(self) -> bool:  # type: ignore[override]
        return self.terms.intercept

    @property
    def assign(self) -> np.ndarray:  # type: ignore[override]
        return self.layout.assign

    @cached_property
    def _factors(self) -> dict[str, FactorShape]:
        names = self.terms.frame_names
        return {names[i]: shape for i, shape in self.shapes.items() if isinstance(shape, FactorShape)}

    @property
    def levels(self) -> Mapping[str, tuple[str, ...]]:  # type: ignore[override]
        return {name: shape.levels for name, shape in self._factors.items() if not shape.is_logical}

    @property
    def contrasts(self) -> Mapping[str, str | np.ndarray]:  # type: ignore[override]
        return {name: shape.description for name, shape in self._factors.items()}

    @cached_property
    def learnt(self) -> frozenset[str]:  # type: ignore[override]
        pairs = zip(self.terms.variables, self.terms.expressions, strict=True)
        return frozenset(name for name, node in pairs if any(map(self._learns, walk(node))))

    def _learns(self, node: Node) -> bool:
        """Whether the node is a call that took something other than a factor's levels from the training rows."""
        if node.kind == "call" and f"{node.value}()" in self.variables:
            return True
        is_step = node.kind in ("call", "index") and node.value.rpartition("::")[2] not in LEVEL_FINDERS
        return is_step and deparse(node) in self.state

    def needs_all_rows(self, node: Node) -> bool:
        """Whether the expression's value may depend on rows that the fit left out.

        That is so for ``x - mean(x)``, and also for ``as.numeric(factor(g))``, where such a row can add a level.
        """
        if plain_factor_calls(node) is not None:
            return False
        for part in walk(node):
            if part.kind == "index" and part.value == "[" and part.children[1].kind not in ("empty", "text"):
                return True
        return any(self._learns(part) or (part.kind == "call" and deparse(part) in self.state) for part in walk(node))

    def encode(self, newdata: MatrixLike, *, name: str = "newdata", response: bool = False) -> NewRows:
        if not response and (record := encode_record(self, newdata)) is not None:
            return record
        if isinstance(newdata, pd.Series):
            newdata = _series_as_frame(newdata, self._types)
        table = read_table(newdata, name) if is_table(newdata) else None
        if not response and (ready := self._ready_columns(newdata, table, name)) is not None:
            return ready
        if table is None:
            raise ArgumentError(f"{name} must be a data frame or a dict of columns, not a {type(newdata).__name__}")
        evaluator = self.evaluator(table, name)
        terms = self.terms
        unwanted = terms.unused - {0} if response and terms.has_response else terms.unused
        found = evaluate_variables(terms, evaluator, unwanted)
        wanted = {i: value for i, value in found.singles.items() if i not in unwanted or i in found.blocks}
        singles, labels = at_one_length(wanted, table, name)
        values = found.changed(singles)
        offsets = [values[i] for i in terms.offset_positions]
        if self.offset_expression is not None:
            offsets.append(read_rows(evaluator.evaluate(parse_expression(self.offset_expression)), "offset"))
        observed = as_response(values[0], False) if response and terms.has_response else None
        x = self.fill(self.conformed(values), None, len(labels), complete=False)
        return NewRows(x, total_offset(offsets, len(labels)), labels, observed)

    def evaluator(self, table: Table, name: str) -> Evaluator:
        """An evaluator for new data. `name` is what messages call that data."""
        return Evaluator(ReplayScope(table, name, self._types, self._constants), self.state)

    def fill(
        self, values: Variables, rows: np.ndarray | None, n: int, complete: bool, intercept: bool = False
    ) -> DenseOrSparse:
        return (fill_sparse if self.sparse else fill_dense)(self.layout, values, rows, n, complete, intercept)

    @cached_property
    def _types(self) -> dict[str, ColumnType]:
        return dict.fromkeys(filter(None, self.terms.bare_names)) | dict(self.inputs)

    @cached_property
    def _constants(self) -> CapturedVariables:
        """The caller's variables and functions that new data need not give again."""

        def per_row(kept: Captured | OwnFunction) -> bool:
            return isinstance(kept, Captured) and (kept.is_cut or kept.is_fit or kept.length == self.data_rows)

        return {name: kept for name, kept in self.variables.items() if not per_row(kept)}

    def _ready_columns(self, newdata: MatrixLike, table: Table | None, name: str) -> NewRows | None:
        """The rows of new data that already holds the model's columns, as ``model_matrix`` gives them; else None."""
        terms = self.terms
        if terms.offset_positions or self.offset_expression:
            return None
        if table is not None and not terms.names_read.difference(table.places, self._constants):
            return None
        bare = [i for i in terms.predictors if terms.bare_names[i]]
        if table is None:
            # Unlabelled numbers could be x or log(x), so they are taken only where the formula transforms nothing.
            plain = len(bare) == len(terms.predictors) and (dimensions_of(newdata) == 2 or is_sparse(newdata))
            return self.encode_columns(newdata, name=name) if plain else None
        if table.places.keys() >= set(self.column_names):
            return self.encode_columns(newdata, name=name)
        shape = self.shapes.get(terms.predictors[0]) if len(terms.members) == len(bare) == 1 else None
        if isinstance(shape, MatrixShape) and table.places.keys() >= set(shape.names or [None]):
            x, labels = columns_by_name(newdata, shape.names or (), name)
            return NewRows(x, None, labels)
        return None

    def conformed(self, values: Variables) -> Variables:
        """The new values, with the factor levels and matrix columns that they had in training."""
        conformed = {}
        for i in sorted((values.shaped().keys() & self.terms.predictors) | self.shapes.keys()):
            try:
                conformed[i] = _conformed(values[i], self.shapes.get(i), self.terms.variables[i])
            except InputError as error:
                raise self.terms.expressions[i].error(str(error)) from None
        return values.changed(conformed)


def _series_as_frame(series: pd.Series, inputs: Container[object]) -> pd.DataFrame:
    """A Series that is named after a variable is one column. Any other is one row."""
    return series.to_frame() if series.name in inputs else series.to_frame().T.infer_objects()


def _conformed(value: Column, shape: FactorShape | MatrixShape | None, name: str) -> Column:
    if isinstance(shape, FactorShape):
        labelled = as_coded(value)
        if unseen := labelled.outside(shape.levels):
            raise InputError(f"factor {name} has new level {listing(unseen)}; it was fitted on {listing(shape.levels)}")
        return labelled.with_levels(shape.levels)
    if isinstance(value, Coded):
        if value.kind != "logical" and not missing_rows(value).all():
            raise InputError(f"{name} was numeric when the model was fitted, but is now {describe(value_of(value))}")
        # ifelse() gives logicals where every new row takes a branch that is NA or logical.
        value = value.spread(np.arange(len(value.levels)), np.nan)
    if shape is None:
        return as_flat(value)
    matrix = value if isinstance(value, Matrix) else matrix_of(numbers_of(value)[:, None])
    if shape.names and column_names(matrix) and column_names(matrix) != shape.names:
        return matrix_of(columns_by_name(matrix, shape.names, name)[0])
    if matrix.ncol != len(shape.labels):
        raise InputError(f"{name} had {len(shape.labels)} columns when the model was fitted, but has {matrix.ncol}")
    return matrix


def total_offset(offsets: list[Column], n: int) -> np.ndarray | None:
    """The sum of the offsets, as an array of our own; it is 2-D if any of them is."""
    if not offsets:
        return None
    parts = [numbers_of(offset) for offset in offsets]
    lengths = {len(part) for part in parts}
    widths = {part.shape[1] for part in parts if part.ndim == 2}
    if not lengths <= {1, n} or len(widths) > 1:
        raise InputError(f"the offsets must each have {n} rows, and as matrices the same columns")
    return np.asarray(sum((part.T for part in parts), np.zeros(n))).T

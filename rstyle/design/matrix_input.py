"""The (x, y) form of a model: checking it, and matching new rows to it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NoReturn

import numpy as np

from rstyle.design.base import Design, NewRows
from rstyle.design.inputs.arguments import check_weights, given_offset, given_response, given_vector
from rstyle.design.model_data import ModelData
from rstyle.design.numeric_matrices import borrow_matrix, columns_by_name, read_matrix
from rstyle.design.selection import Selection
from rstyle.errors import InputError
from rstyle.formulas.terms import Terms, terms_of
from rstyle.rtext.identifiers import backticked
from rstyle.runtime.argument_types import MatrixLike, ResponseLike, VectorLike
from rstyle.values.labels import common_labels, labels_of, positional_labels, row_labels_of

_NONE: Mapping[str, NoReturn] = {}


def numbered_names(count: int) -> tuple[str, ...]:
    """V1, V2, ...: glmnet's names for unlabelled columns."""
    return tuple([f"V{j}" for j in range(1, count + 1)])


@dataclass(frozen=True, eq=False)
class MatrixDesign(Design):
    """The design of the (x, y) form."""

    column_names: tuple[str, ...]
    labelled: bool
    """Whether the names are the caller's, so that new columns can be matched to them."""
    intercept: bool
    needs_offset: bool

    from_formula = False
    learnt = frozenset()
    levels = contrasts = variables = _NONE

    @cached_property
    def terms(self) -> Terms:  # type: ignore[override]
        distinct = set(self.column_names)
        can_be_terms = len(distinct) == len(self.column_names) and distinct.isdisjoint({"y", ".", ""})
        names = self.column_names if can_be_terms else numbered_names(len(self.column_names))
        return terms_of("y ~ " + " + ".join(map(backticked, names)) + ("" if self.intercept else " - 1"))

    @cached_property
    def assign(self) -> np.ndarray:  # type: ignore[override]
        return np.arange(1, len(self.column_names) + 1)

    def encode(self, newdata: MatrixLike, *, name: str = "newx", response: bool = False) -> NewRows:
        return self.encode_columns(newdata, name=name)

    def encode_columns(self, newx: MatrixLike, *, name: str = "newx") -> NewRows:
        x, labels = columns_by_name(newx, self.column_names, name, by_position=not self.labelled)
        return NewRows(x, None, labels)


def matrix_model(
    x: MatrixLike,
    y: ResponseLike | None,
    *,
    weights: VectorLike | None = None,
    offset: MatrixLike | VectorLike | None = None,
    intercept: bool = True,
    default_names: Callable[[int], tuple[str, ...]] = numbered_names,
    borrow: bool = False,
) -> ModelData:
    """Check (x, y) input and wrap it, without copying or reading a float64 x.

    NaN and infinity in x are not refused here. `ModelData.moments` and similar methods refuse them, and a caller that
    works on the rows must call `ModelData.check_finite`. A DataFrame y of several columns keeps its class and dtypes.
    `default_names` names the columns of an x that has no names. For `borrow`, see `ModelData.stored_x`.
    """
    matrix, names = (borrow_matrix if borrow else read_matrix)(x, "x")
    n, p = matrix.shape
    if n == 0 or p == 0:
        raise InputError(f"x has {n} rows and {p} columns; it needs at least one of each")
    response = given_response(y, n)
    kept_weights = None if weights is None else check_weights(given_vector(weights, n, "weights", "x"))
    kept_offset = None if offset is None else given_offset(offset, n)
    given = {"x": x, "y": y, "weights": weights, "offset": offset}
    common_labels({name: labels for name, value in given.items() if (labels := labels_of(value)) is not None})
    labels = row_labels_of(x)
    return ModelData(
        design=MatrixDesign(names or default_names(p), names is not None, intercept, offset is not None),
        stored_x=matrix,
        response=response,
        response_name="y",
        weights=kept_weights,
        offset=kept_offset,
        selection=Selection(positional_labels(n) if labels is None else labels),
    )

"""The arguments of ``glmnet`` as the caller gave them. The records are dicts, so the ``Call:`` line can read them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeAlias, TypedDict

from rstyle.numerics.families import FamilyLike
from rstyle.runtime.argument_types import (
    ContrastsLike,
    FormulaLike,
    MatrixLike,
    NumbersLike,
    OffsetLike,
    PerRowLike,
    ResponseLike,
    RowsLike,
    SelectionLike,
    TableLike,
)

ByColumnLike: TypeAlias = NumbersLike | Mapping[str, float] | Mapping[int, float]
"""A number for each column, or a dict that sets some of them by name, by term or by position from 1."""

ExcludeLike: TypeAlias = SelectionLike | Callable[..., SelectionLike | None]
"""The columns to leave out, or a function of ``x``, ``y`` and ``weights`` that picks them."""

LambdasLike: TypeAlias = NumbersLike | Mapping[str, float] | str
"""An ``s``: lambdas, which a dict may name, or after cross-validation ``"lambda.min"`` or ``"lambda.1se"``."""


class DataArguments(TypedDict):
    """The data, in either call form: ``(x, y)``, or a formula and its table."""

    x: MatrixLike | FormulaLike | None
    y: ResponseLike | None
    formula: str | None
    data: TableLike | None
    subset: RowsLike | None
    weights: PerRowLike | None
    offset: OffsetLike | None
    na_action: str
    contrasts: ContrastsLike | None
    sparse: bool


class ColumnArguments(TypedDict):
    """The arguments that have a value for each column."""

    penalty_factor: ByColumnLike | None
    lower_limits: ByColumnLike | None
    upper_limits: ByColumnLike | None


class GlmnetArguments(DataArguments, ColumnArguments):
    """All the arguments that determine a path."""

    family: FamilyLike
    alpha: float
    nlambda: int
    lambda_min_ratio: float | None
    lambda_: NumbersLike | None
    standardize: bool
    intercept: bool
    thresh: float | None
    dfmax: int | None
    pmax: int | None
    exclude: ExcludeLike | None
    maxit: int | None
    type_gaussian: str | None
    type_logistic: str
    standardize_response: bool
    type_multinomial: str
    relax: bool
    trace_it: int
    cox_ties: str
    control: Mapping[str, float] | None
    maxp: int | None
    path: bool

"""The arguments of ``glmnet`` as records, as the caller gave them. They are dicts, which the ``Call:`` line reads."""

from collections.abc import Mapping
from typing import TypedDict


class DataArguments(TypedDict):
    """The data, in either call form: ``(x, y)``, or a formula and its table."""

    x: object
    y: object
    formula: str | None
    data: object
    subset: object
    weights: object
    offset: object
    na_action: str
    contrasts: Mapping[str, object] | None
    sparse: bool


class ColumnArguments(TypedDict):
    """What is set for each column."""

    penalty_factor: object
    lower_limits: object
    upper_limits: object


class GlmnetArguments(DataArguments, ColumnArguments):
    """All that states a path."""

    family: object
    alpha: float
    nlambda: int
    lambda_min_ratio: float | None
    lambda_: object
    standardize: bool
    intercept: bool
    thresh: float | None
    dfmax: int | None
    pmax: int | None
    exclude: object
    maxit: int | None
    type_gaussian: str | None
    type_logistic: str
    standardize_response: bool
    type_multinomial: str
    relax: bool
    trace_it: int
    cox_ties: str
    control: Mapping[str, object] | None
    maxp: int | None
    path: bool

"""The arguments that ``regsubsets`` and ``cv_regsubsets`` share, checked and turned into a model and a plan."""

from __future__ import annotations

import math
import string
import sys
from dataclasses import replace
from typing import TypedDict

import numpy as np

from rstyle.design import Design, ModelData, build_model, matrix_model
from rstyle.design.named_columns import chosen_columns
from rstyle.errors import ArgumentError, InputError, listing
from rstyle.runtime.argument_types import (
    FormulaLike,
    MatrixLike,
    NaActionLike,
    PerRowLike,
    ResponseLike,
    RowsLike,
    SelectionLike,
    TableLike,
)
from rstyle.runtime.arguments import flag, match_option, positions, real_number, whole_number
from rstyle.subsets.search import METHODS, Plan

# As in leaps, an exhaustive search needs really_big=True if the full model has more coefficients than this.
_MOST_UNCONFIRMED = 50
# The most subsets that a search may be asked to keep, over all sizes.
_MOST_SUBSETS = 1_000_000
# An exhaustive search holds one or two square matrices of the free columns for each size.
_MOST_CELLS = 500_000_000


class SearchArguments(TypedDict):
    """The arguments of ``regsubsets``, as the caller gave them."""

    x: MatrixLike | FormulaLike
    y: ResponseLike | None
    weights: PerRowLike | None
    nbest: int
    nvmax: int | None
    force_in: SelectionLike | None
    force_out: SelectionLike | None
    intercept: bool
    method: str
    really_big: bool
    nested: bool | None
    data: TableLike | None
    subset: RowsLike | None
    na_action: NaActionLike


def formula_data(arguments: SearchArguments) -> ResponseLike | None:
    """The data of the formula form, which R takes as the second argument or by name."""
    if arguments["y"] is not None and arguments["data"] is not None:
        raise ArgumentError("with a formula, the second argument is the data; give it once, and no y")
    return arguments["y"] if arguments["data"] is None else arguments["data"]


def model_of(arguments: SearchArguments) -> ModelData:
    """The model data of the formula form or of the (x, y) form. It shares no memory with the caller's."""
    x, weights, subset = arguments["x"], arguments["weights"], arguments["subset"]
    intercept = flag(arguments["intercept"], "intercept")
    if isinstance(x, str):
        return build_model(x, formula_data(arguments), subset=subset, weights=weights, na_action=arguments["na_action"])
    if arguments["y"] is None or arguments["data"] is not None:
        raise ArgumentError("give a formula and its data, or a matrix x and a response y")
    model = matrix_model(x, arguments["y"], weights=weights, intercept=intercept, default_names=_default_names)
    if subset is not None:
        model = model.take(positions(subset, model.n_rows, "subset", model.row_labels))
    return replace(model, stored_x=model.x.copy(order="K") if isinstance(model.x, np.ndarray) else model.x.toarray())


def has_intercept(model: ModelData, arguments: SearchArguments) -> bool:
    """Whether the models have an intercept: both the formula and the argument can remove it."""
    return model.intercept and bool(arguments["intercept"])


def plan_of(model: ModelData, arguments: SearchArguments) -> Plan:
    """The search that the arguments ask for."""
    names = model.column_names
    forced_in = _columns(arguments["force_in"], "force_in", model.design)
    forced_out = _columns(arguments["force_out"], "force_out", model.design)
    if both := sorted({*forced_in} & {*forced_out}):
        raise InputError(f"force_in and force_out both hold {listing(names[column] for column in both)}")
    free = len(names) - len(forced_in) - len(forced_out)
    if free == 0:
        cause = "force_in and force_out leave" if names else "the formula has"
        raise InputError(f"{cause} no column to choose")
    method = match_option(arguments["method"], METHODS, "method")
    confirmed = flag(arguments["really_big"], "really_big")
    if method == "exhaustive" and not confirmed and len(names) + has_intercept(model, arguments) > _MOST_UNCONFIRMED:
        raise InputError(
            f"an exhaustive search among {len(names)} columns may be slow; "
            "pass really_big=True to run it, or use method='forward'"
        )
    nvmax = min(_largest_size(arguments["nvmax"], len(forced_in)), len(names))
    nbest = whole_number(arguments["nbest"], "nbest", 1)
    nested = nbest == 1 if arguments["nested"] is None else flag(arguments["nested"], "nested")
    if method == "exhaustive":
        _check_memory(free, min(free, nvmax - len(forced_in)), nbest)
    return Plan(names, forced_in, forced_out, method, nbest, nvmax, nested)


def labels_of(value: object, name: str, count: int, meaning: str) -> list[str]:
    """The argument as ``count`` strings. For the error message, ``meaning`` says what they label."""
    labels = [str(label) for label in value] if np.iterable(value) and not isinstance(value, str) else [str(value)]
    if len(labels) != count:
        raise InputError(f"{name} must have {count} values, one for each of {meaning}, not {len(labels)}")
    return labels


def _default_names(count: int) -> tuple[str, ...]:
    """leaps' names for unlabelled columns: a, b, ... or, if the alphabet is too short, 1, 2, ..."""
    letters = string.ascii_lowercase
    return tuple(letters[:count] if count <= len(letters) else map(str, range(1, count + 1)))


def _columns(value: SelectionLike | None, name: str, design: Design) -> list[int]:
    return [] if value is None else chosen_columns(design, value, name).tolist()


def _largest_size(nvmax: int | None, forced: int) -> int:
    if nvmax is None or real_number(nvmax, "nvmax") == math.inf:
        return sys.maxsize
    size = whole_number(nvmax, "nvmax", 1)
    if size <= forced:
        raise InputError(f"nvmax counts the {forced} columns of force_in, so it must be above {forced}, not {size}")
    return size


def _check_memory(free: int, largest: int, nbest: int) -> None:
    if (cells := (largest + 1) * free**2) > _MOST_CELLS:
        raise InputError(
            f"an exhaustive search for {largest} of {free:,} columns needs {8e-9 * cells:.0f} GB of memory or more; "
            "lower nvmax, drop columns, or use method='forward'"
        )
    if nbest * largest > _MOST_SUBSETS:
        count = sum(min(nbest, math.comb(free, size)) for size in range(1, largest + 1))
        if count > _MOST_SUBSETS:
            raise InputError(f"nbest={nbest} would keep {count:,} subsets; the most is {_MOST_SUBSETS:,}")

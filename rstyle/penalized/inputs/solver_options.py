"""From the arguments of ``glmnet`` to the solver's checked options."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, TypedDict

import numpy as np
import pandas as pd

from rstyle.design import Design
from rstyle.design.named_columns import chosen_columns, columns_named, names_a_column
from rstyle.errors import ArgumentError, InputError, listing, suggestion, warn
from rstyle.penalized.inputs.signatures import ByColumnLike, ColumnArguments, GlmnetArguments
from rstyle.penalized.solver import Options
from rstyle.runtime.argument_types import NumbersLike, SelectionLike
from rstyle.runtime.arguments import flag, match_option, positions, real_number, whole_number

_share = partial(real_number, low=0, high=1)
_size = partial(real_number, low=0)


def count_limit(value: float, name: str, low: int = 1) -> int:
    """A limit on a count. Infinity and other huge values are cut to the largest 32-bit integer."""
    return whole_number(min(real_number(value, name, low), 2**31 - 1), name)


_CONTROLS: dict[str, Callable[[float, str], float]] = {
    **dict.fromkeys(("thresh", "fdev", "big", "exmx", "epsnr"), _size),
    **dict.fromkeys(("devmax", "eps", "pmin"), _share),
    **dict.fromkeys(("maxit", "pmax", "mnlam"), count_limit),
    "dfmax": partial(count_limit, low=0),
}
# These are accepted and ignored. They are R's progress flags, and limits on inner loops that always converge here.
_IGNORED_CONTROLS = ("trace_it", "itrace", "prec", "mxit", "mxitnr")
_GAUSSIAN_TYPES = ("covariance", "naive")


class ColumnOptions(TypedDict, total=False):
    """Those of the solver's options that have a value for each column."""

    penalty_factor: np.ndarray
    lower_limits: np.ndarray
    upper_limits: np.ndarray


def read_options(arguments: GlmnetArguments, design: Design, intercept: bool) -> Options:
    """The options for the design's columns. An ``exclude`` that is a function is left for the caller to apply."""
    exclude, gaussian = arguments["exclude"], arguments["type_gaussian"]
    type_gaussian: Literal["covariance", "naive"] | None = None
    if gaussian is not None:
        is_naive = match_option(gaussian, _GAUSSIAN_TYPES, "type_gaussian") == "naive"
        type_gaussian = "naive" if is_naive else "covariance"
    logistic = match_option(arguments["type_logistic"], ("Newton", "modified.Newton"), "type_logistic")
    grouping = match_option(arguments["type_multinomial"], ("ungrouped", "grouped"), "type_multinomial")
    return Options(
        alpha=_alpha(arguments["alpha"]),
        lambdas=_lambdas(arguments["lambda_"]),
        nlambda=whole_number(arguments["nlambda"], "nlambda", 1, 1e6),
        lambda_min_ratio=_lambda_min_ratio(arguments["lambda_min_ratio"]),
        standardize=flag(arguments["standardize"], "standardize"),
        intercept=intercept,
        exclude=None if callable(exclude) else excluded_columns(exclude, design),
        grouped=grouping == "grouped",
        standardize_response=flag(arguments["standardize_response"], "standardize_response"),
        type_gaussian=type_gaussian,
        type_logistic="Newton" if logistic == "Newton" else "modified.Newton",
        **column_options(arguments, design),
        **_controls(arguments),
    )


def column_options(arguments: ColumnArguments, design: Design) -> ColumnOptions:
    """The penalty factors and limits that the arguments set."""
    options = ColumnOptions()
    factors, lower, upper = arguments["penalty_factor"], arguments["lower_limits"], arguments["upper_limits"]
    if factors is not None:
        options["penalty_factor"] = _by_column(factors, "penalty_factor", design, 1.0)
    if lower is not None and not (isinstance(lower, float) and lower == -math.inf):
        options["lower_limits"] = _by_column(lower, "lower_limits", design, -math.inf)
        if (options["lower_limits"] > 0).any():
            raise InputError("lower_limits must not be positive, since every path starts from zero")
    if upper is not None and not (isinstance(upper, float) and upper == math.inf):
        options["upper_limits"] = _by_column(upper, "upper_limits", design, math.inf)
        if (options["upper_limits"] < 0).any():
            raise InputError("upper_limits must not be negative, since every path starts from zero")
    return options


def excluded_columns(exclude: SelectionLike | None, design: Design) -> np.ndarray | None:
    return None if exclude is None else chosen_columns(design, exclude, "exclude")


def number_vector(value: object, name: str) -> np.ndarray:
    """One number or several, with none missing, as a new array."""
    try:
        values = np.array(value, dtype=float, ndmin=1)
    except (TypeError, ValueError):
        raise ArgumentError(f"{name} must be a number or a vector of numbers, not {value!r:.60}") from None
    if values.size == 0 or values.size != max(values.shape):
        raise InputError(f"{name} must be a number or a vector of numbers, but its shape is {values.shape}")
    if np.isnan(values).any():
        raise InputError(f"{name} has a missing value")
    return values.ravel()


def named_values(value: object) -> pd.Series | None:
    """A dict, or a Series with text for labels, as a Series. They stand for R's named vector; for others it is None."""
    if isinstance(value, Mapping):
        return pd.Series(dict(value))
    return value if isinstance(value, pd.Series) and value.index.inferred_type == "string" else None


def _by_column(value: ByColumnLike, name: str, design: Design, default: float) -> np.ndarray:
    """A value for each column, from one for all, one for each in order, or some by the names of columns or terms."""
    names = design.column_names
    if isinstance(value, pd.DataFrame) and value.shape[1] == 1:
        value = value.iloc[:, 0]
    named = named_values(value)
    if named is not None:
        keys = named.index.tolist()
        # A Series that has none of the columns' names, as when x is a bare array, goes by position.
        if keys != list(names) and (isinstance(value, Mapping) or names_a_column(design, keys)):
            values = np.full(len(names), default)
            if keys:
                _set_by_key(values, keys, number_vector(named, name), name, design)
            return values
    values = number_vector(value if named is None else named, name)
    if len(values) == 1 and name != "penalty_factor":
        return np.full(len(names), values[0])
    if len(values) != len(names):
        raise InputError(f"{name} has {len(values)} values, but there are {len(names)} columns: {listing(names)}")
    return values


def _set_by_key(values: np.ndarray, keys: Sequence[str | int], numbers: np.ndarray, name: str, design: Design) -> None:
    words = [key for key in keys if isinstance(key, str)]
    if len(words) < len(keys):
        values[positions(keys, len(values), name, design.column_names)] = numbers
        return
    # A column's own value prevails over that of its term.
    pairs = zip(columns_named(design, words, name), numbers, strict=True)
    for columns, number in sorted(pairs, key=lambda pair: -len(pair[0])):
        values[columns] = number


def _alpha(value: float) -> float:
    alpha = real_number(value, "alpha")
    if not 0 <= alpha <= 1:
        warn("alpha > 1; set to 1" if alpha > 1 else "alpha < 0; set to 0")
    return min(max(alpha, 0.0), 1.0)


def _lambdas(value: NumbersLike | None) -> np.ndarray | None:
    if value is None:
        return None
    lambdas = -np.sort(-number_vector(value, "lambda_"))
    if lambdas[-1] < 0 or lambdas[0] == math.inf:
        raise InputError(f"lambda_ must be non-negative and finite, but runs from {lambdas[-1]:g} to {lambdas[0]:g}")
    return lambdas


def _lambda_min_ratio(value: float | None) -> float | None:
    ratio = None if value is None else _size(value, "lambda_min_ratio")
    if ratio is not None and ratio >= 1:
        raise InputError(f"lambda_min_ratio must be less than 1, not {value}")
    return ratio


def _controls(arguments: GlmnetArguments) -> dict[str, Any]:
    """The settings in ``control``, as keyword arguments of `Options`. As in R, those given directly take precedence."""
    control = {} if arguments["control"] is None else arguments["control"]
    if not isinstance(control, Mapping):
        raise ArgumentError(f"control must be a dict, such as dict(thresh=1e-10), not a {type(control).__name__}")
    given = {str(key).replace(".", "_"): value for key, value in control.items()}
    for key in given.keys() - _CONTROLS.keys() - set(_IGNORED_CONTROLS):
        hint = suggestion(key, _CONTROLS) or f"; it takes {listing(_CONTROLS, len(_CONTROLS))}"
        raise InputError(f"control has no setting {key!r}{hint}")
    direct = {
        "thresh": arguments["thresh"],
        "maxit": arguments["maxit"],
        "dfmax": arguments["dfmax"],
        "pmax": arguments["pmax"],
    }
    given |= {key: value for key, value in direct.items() if value is not None}
    read = {key: _CONTROLS[key](value, key) for key, value in given.items() if key in _CONTROLS and value is not None}
    return read | {"thresh_given": "thresh" in read}

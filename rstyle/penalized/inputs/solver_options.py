"""From the arguments of ``glmnet`` to the solver's checked options."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rstyle.design import Design
from rstyle.design.named_columns import chosen_columns, columns_named, names_a_column
from rstyle.errors import ArgumentError, InputError, listing, suggestion, warn
from rstyle.penalized.inputs.signatures import ColumnArguments, GlmnetArguments
from rstyle.penalized.solver import Options
from rstyle.runtime.arguments import flag, match_option, positions, real_number, whole_number

_share = partial(real_number, low=0, high=1)
_size = partial(real_number, low=0)


def count_limit(value: Any, name: str, low: int = 1) -> int:
    """A limit on a count; infinity and the like are cut to what a compiled integer holds."""
    return whole_number(min(real_number(value, name, low), 2**31 - 1), name)


_CONTROLS: dict[str, Callable[[Any, str], float]] = {
    **dict.fromkeys(("thresh", "fdev", "big", "exmx", "epsnr"), _size),
    **dict.fromkeys(("devmax", "eps", "pmin"), _share),
    **dict.fromkeys(("maxit", "pmax", "mnlam"), count_limit),
    "dfmax": partial(count_limit, low=0),
}
# R's progress flags, and the budgets of inner loops that here always converge, change no result here.
_IDLE_CONTROLS = ("trace_it", "itrace", "prec", "mxit", "mxitnr")
_GAUSSIAN_TYPES = ("covariance", "naive")
_DIRECT_CONTROLS = ("thresh", "maxit", "dfmax", "pmax")


def read_options(arguments: GlmnetArguments, design: Design, intercept: bool) -> Options:
    """The options for the design's columns. An ``exclude`` that is a function is left for the caller to apply."""
    exclude, gaussian = arguments["exclude"], arguments["type_gaussian"]
    kinds: dict[str, Any] = {
        "type_gaussian": None if gaussian is None else match_option(gaussian, _GAUSSIAN_TYPES, "type_gaussian"),
        "type_logistic": match_option(arguments["type_logistic"], ("Newton", "modified.Newton"), "type_logistic"),
    }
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
        **kinds,
        **column_options(arguments, design),
        **_controls(arguments),
    )


def column_options(arguments: ColumnArguments, design: Design) -> dict[str, Any]:
    """The penalty factors and limits among the arguments."""
    options: dict[str, Any] = {}
    if arguments["penalty_factor"] is not None:
        options["penalty_factor"] = _by_column(arguments["penalty_factor"], "penalty_factor", design, 1.0)
    lower = ("lower_limits", arguments["lower_limits"], -1, "positive")
    upper = ("upper_limits", arguments["upper_limits"], 1, "negative")
    for name, value, sign, rule in (lower, upper):
        if value is None or (isinstance(value, float) and value == sign * math.inf):
            continue
        options[name] = _by_column(value, name, design, sign * math.inf)
        if (sign * options[name] < 0).any():
            raise InputError(f"{name} must not be {rule}, since every path starts from zero")
    return options


def excluded_columns(exclude: Any, design: Design) -> np.ndarray | None:
    return None if exclude is None else chosen_columns(design, exclude, "exclude")


def number_vector(value: Any, name: str) -> np.ndarray:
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


def has_names(value: Any) -> bool:
    """Whether the value stands for a named vector of R."""
    return isinstance(value, Mapping) or (isinstance(value, pd.Series) and value.index.inferred_type == "string")


def _by_column(value: Any, name: str, design: Design, default: float) -> np.ndarray:
    """A value for each column: one for all, one each in order, or some by their names or their terms'."""
    names = design.column_names
    if isinstance(value, pd.DataFrame) and value.shape[1] == 1:
        value = value.iloc[:, 0]
    given = list(value.keys()) if has_names(value) else None
    # A Series that has none of the columns' names, as when x is a bare array, goes by position.
    if given is not None and given != list(names) and (isinstance(value, Mapping) or names_a_column(design, given)):
        values = np.full(len(names), default)
        if given:
            _set_by_key(values, given, number_vector(pd.Series(value), name), name, design)
        return values
    values = number_vector(pd.Series(value) if isinstance(value, Mapping) else value, name)
    if len(values) == 1 and name != "penalty_factor":
        return np.full(len(names), values[0])
    if len(values) != len(names):
        raise InputError(f"{name} has {len(values)} values, but there are {len(names)} columns: {listing(names)}")
    return values


def _set_by_key(values: np.ndarray, keys: list[Any], numbers: np.ndarray, name: str, design: Design) -> None:
    if not all(isinstance(key, str) for key in keys):
        values[positions(keys, len(values), name, design.column_names)] = numbers
        return
    # A column's own value prevails over that of its term.
    pairs = zip(columns_named(design, keys, name), numbers, strict=True)
    for columns, number in sorted(pairs, key=lambda pair: -len(pair[0])):
        values[columns] = number


def _alpha(value: Any) -> float:
    alpha = real_number(value, "alpha")
    if not 0 <= alpha <= 1:
        warn("alpha > 1; set to 1" if alpha > 1 else "alpha < 0; set to 0")
    return min(max(alpha, 0.0), 1.0)


def _lambdas(value: Any) -> np.ndarray | None:
    if value is None:
        return None
    lambdas = -np.sort(-number_vector(value, "lambda_"))
    if lambdas[-1] < 0 or lambdas[0] == math.inf:
        raise InputError(f"lambda_ must be non-negative and finite, but runs from {lambdas[-1]:g} to {lambdas[0]:g}")
    return lambdas


def _lambda_min_ratio(value: Any) -> float | None:
    ratio = None if value is None else _size(value, "lambda_min_ratio")
    if ratio is not None and ratio >= 1:
        raise InputError(f"lambda_min_ratio must be less than 1, not {value}")
    return ratio


def _controls(arguments: GlmnetArguments) -> dict[str, Any]:
    """The settings in ``control``, over which those given directly prevail, as in R."""
    control = {} if arguments["control"] is None else arguments["control"]
    if not isinstance(control, Mapping):
        raise ArgumentError(f"control must be a dict, such as dict(thresh=1e-10), not a {type(control).__name__}")
    given = {str(key).replace(".", "_"): value for key, value in control.items()}
    for key in given.keys() - _CONTROLS.keys() - set(_IDLE_CONTROLS):
        hint = suggestion(key, _CONTROLS) or f"; it takes {listing(_CONTROLS, len(_CONTROLS))}"
        raise InputError(f"control has no setting {key!r}{hint}")
    given |= {key: arguments.get(key) for key in _DIRECT_CONTROLS if arguments.get(key) is not None}
    read = {key: _CONTROLS[key](value, key) for key, value in given.items() if key in _CONTROLS and value is not None}
    return read | {"thresh_given": "thresh" in read}

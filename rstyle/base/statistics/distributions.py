"""R's d, p and q functions: the density, the probability and the quantile of each distribution."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from inspect import Parameter, Signature
from typing import TYPE_CHECKING

import numpy as np

from rstyle.base.cellwise import mapped
from rstyle.base.registry import r_function
from rstyle.errors import InputError
from rstyle.values import Vector, as_numbers, double

if TYPE_CHECKING:
    from rstyle.numerics.probability_laws import Law

_NEEDED = Parameter.empty
# Each distribution's parameters in R's order, with their defaults. One whose default is None may be left out.
_PARAMETERS: dict[str, dict[str, object]] = {
    "norm": {"mean": 0.0, "sd": 1.0},
    "logis": {"location": 0.0, "scale": 1.0},
    "t": {"df": _NEEDED, "ncp": None},
    "f": {"df1": _NEEDED, "df2": _NEEDED, "ncp": None},
    "chisq": {"df": _NEEDED, "ncp": None},
    "binom": {"size": _NEEDED, "prob": _NEEDED},
    "pois": {"lambda_": _NEEDED},
    "exp": {"rate": 1.0},
    "gamma": {"shape": _NEEDED, "rate": 1.0, "scale": None},
    "unif": {"min": 0.0, "max": 1.0},
    "beta": {"shape1": _NEEDED, "shape2": _NEEDED, "ncp": None},
}


def _density(law: Law, x: np.ndarray, given: tuple[np.ndarray, ...], log: bool = False) -> np.ndarray:
    if law.log_density is None:
        raise InputError("the density of a non-central distribution is not supported")
    logs = law.log_density(x, *given)
    return logs if log else np.exp(logs)


def _probability(
    law: Law, q: np.ndarray, given: tuple[np.ndarray, ...], lower_tail: bool = True, log_p: bool = False
) -> np.ndarray:
    wanted, other = (law.lower, law.upper) if lower_tail else (law.upper, law.lower)
    if not log_p:
        return wanted(q, *given)
    if law.log_tail is not None:
        return law.log_tail(lower_tail, q, *given)
    # A probability near 1 has its digits in the other tail.
    tail = wanted(q, *given)
    return np.where(tail < 0.5, np.log(tail), np.log1p(-other(q, *given)))


def _quantile(
    law: Law, p: np.ndarray, given: tuple[np.ndarray, ...], lower_tail: bool = True, log_p: bool = False
) -> np.ndarray:
    wanted, other = (law.lower_quantile, law.upper_quantile)[:: 1 if lower_tail else -1]
    if not log_p:
        is_outside = (p < 0) | (p > 1)
        return wanted(np.where(is_outside, np.nan, p) if is_outside.any() else p, *given)
    if law.log_quantile is not None:
        return law.log_quantile(lower_tail, p, *given)
    return np.where(p > 0, np.nan, np.where(p < -1, wanted(np.exp(p), *given), other(-np.expm1(p), *given)))


def _law_of(name: str, given: dict[str, Vector]) -> tuple[Law, list[Vector | float]]:
    """The law that these arguments ask for, and its parameters."""
    from rstyle.numerics.probability_laws import LAWS, NONCENTRAL

    if name == "gamma" and "scale" in given:
        if "rate" in given:
            raise InputError("specify rate or scale, but not both")
        given["rate"] = double(1 / as_numbers(given.pop("scale")))
    if "ncp" in given and not as_numbers(given["ncp"]).any():
        del given["ncp"]
    if "ncp" in given and name not in NONCENTRAL:
        raise InputError(f"the non-central {name} distribution is not supported")
    values = (given.get(parameter, default) for parameter, default in _PARAMETERS[name].items())
    law = (NONCENTRAL if "ncp" in given else LAWS)[name]
    return law, [value for value in values if isinstance(value, Vector | float)]


def _where_valid(
    compute: Callable[..., np.ndarray], law: Law, options: dict[str, bool], x: np.ndarray, *given: np.ndarray
) -> np.ndarray:
    """NaN where a parameter is out of range or anything is missing, whatever the law's formula would give there."""
    result = compute(law, x, given, **options)
    for is_bad in (~law.is_valid(*given), *map(np.isnan, (x, *given))):
        if is_bad.any():
            result = np.where(is_bad, np.nan, result)
    return result


def _enter(prefix: str, name: str, first: str, compute: Callable[..., np.ndarray], flags: dict[str, bool]) -> None:
    def run(**arguments: Vector | bool | None) -> Vector:
        given = {key: value for key, value in arguments.items() if isinstance(value, Vector)}
        options = {key: bool(arguments[key]) for key in flags if key in arguments}
        law, parameters = _law_of(name, given)
        return mapped(partial(_where_valid, compute, law, options), given[first], *parameters)

    # The table of functions reads R's signature from Python's, and converts each argument by its annotation.
    kinds = {first: "Vector", **dict.fromkeys(_PARAMETERS[name], "Vector"), **dict.fromkeys(flags, "bool")}
    defaults = {first: _NEEDED, **_PARAMETERS[name], **flags}
    run.__signature__ = Signature(  # type: ignore[attr-defined]
        [Parameter(key, Parameter.POSITIONAL_OR_KEYWORD, default=defaults[key], annotation=kinds[key]) for key in kinds]
    )
    r_function(prefix + name, reach="row")(run)


for _name in _PARAMETERS:
    _enter("d", _name, "x", _density, {"log": False})
    _enter("p", _name, "q", _probability, {"lower_tail": True, "log_p": False})
    _enter("q", _name, "p", _quantile, {"lower_tail": True, "log_p": False})

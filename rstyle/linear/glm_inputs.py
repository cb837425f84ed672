"""The arguments of ``glm``, checked and turned into what the iteration takes."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from rstyle.design import ModelData
from rstyle.errors import ArgumentError, InputError, listing, warn
from rstyle.linear.signatures import FitArguments
from rstyle.numerics.distributions import Binomial, Family
from rstyle.numerics.irls import Control, GlmProblem
from rstyle.runtime.arguments import flag, real_number, refuse_unknown, whole_number

_CONTROLS = ("epsilon", "maxit", "trace")
# A count this close to a whole number is taken to be one, and draws no warning.
_COUNT_SLACK = 1e-3


def glm_control(arguments: FitArguments) -> Control:
    """The settings given in ``control=`` or directly."""
    control = arguments.get("control")
    if control is None:
        control = {}
    if not isinstance(control, Mapping):
        raise ArgumentError(f"control must be a dict such as dict(maxit=50), not {control!r}")
    refuse_unknown("control", control, _CONTROLS)
    beside = {"epsilon": arguments.get("epsilon"), "maxit": arguments.get("maxit"), "trace": arguments.get("trace")}
    direct = {name: value for name, value in beside.items() if value is not None}
    for name, value in direct.items():
        if name in control and not np.array_equal(control[name], value):
            raise ArgumentError(f"{name} is {control[name]!r} in control= but {value!r} beside it; give it once")
    given = {**control, **direct}
    epsilon = real_number(given.get("epsilon", Control.epsilon), "epsilon")
    if epsilon <= 0:
        raise InputError(f"epsilon must be above 0, not {epsilon:g}")
    maxit = whole_number(given.get("maxit", Control.maxit), "maxit", 1)
    return Control(epsilon, maxit, flag(given.get("trace", Control.trace), "trace"))


def glm_problem(model: ModelData, family: Family, control: Control) -> GlmProblem:
    """The model's response, weights and offset as the family takes them; a response out of its range is refused."""
    weights = np.ones(len(model.x)) if model.weights is None else model.weights
    trials = None
    if not isinstance(family, Binomial):
        y = model.y
    elif isinstance(model.response, pd.DataFrame):
        y, trials = _proportions(model.response, model.response_name, family)
        weights = weights * trials
    else:
        observed = model.response.codes > 0 if isinstance(model.response, pd.Categorical) else model.y
        y = np.where(weights > 0, observed, 0.0)
    family.initialize(y, weights, model.response_name)
    if family.family == Binomial.family and trials is None and _is_fractional(weights * y):
        warn("non-integer #successes in a binomial glm!")
    return GlmProblem(family, y, weights, np.zeros(len(y)) if model.offset is None else model.offset, trials, control)


def starting_point(
    model: ModelData, family: Family, arguments: FitArguments
) -> tuple[np.ndarray | None, np.ndarray | None]:
    """The starting coefficients and linear predictor, either or both of which may be None."""
    start, eta = None, None
    if arguments.get("start") is not None:
        start, names = _finite(arguments["start"], "start"), model.design.coefficient_names
        if start.shape != (len(names),):
            raise InputError(f"start has {start.size} values, but must have {len(names)}: for {listing(names)}")
    if arguments.get("etastart") is not None:
        eta = _finite(model.align(arguments["etastart"], "etastart"), "etastart")
    elif start is None and arguments.get("mustart") is not None:
        with np.errstate(all="ignore"):
            eta = family.linkfun(_finite(model.align(arguments["mustart"], "mustart"), "mustart"))
    return start, eta


def _proportions(response: pd.DataFrame, name: str, family: Family) -> tuple[np.ndarray, np.ndarray]:
    """The share of successes and the number of trials in each row of ``cbind(successes, failures)``."""
    counts = response.to_numpy(dtype=float)
    if counts.shape[1] != 2:
        raise InputError(f"the response {name!r} has {counts.shape[1]} columns; give two: successes and failures")
    if counts.min() < 0:
        raise InputError(f"the response {name!r} has the negative count {counts.min():g}")
    if family.family == Binomial.family and _is_fractional(counts):
        warn("non-integer counts in a binomial glm!")
    trials = counts.sum(axis=1)
    return counts[:, 0] / np.where(trials > 0, trials, 1.0), trials


def _is_fractional(counts: np.ndarray) -> bool:
    return bool((np.abs(counts - np.rint(counts)) > _COUNT_SLACK).any())


def _finite(values: object, name: str) -> np.ndarray:
    array = np.atleast_1d(np.asarray(values))
    if array.dtype.kind not in "biuf" or array.ndim > 1 or not np.isfinite(array).all():
        raise InputError(f"{name} must be a vector of finite numbers")
    return array.astype(float)

"""The ``Call:`` line of a function that takes either ``(x, y)`` or, in their places, a formula and its data."""

import functools
import inspect
from collections.abc import Callable, Mapping

from rstyle.results import Call


def capture_call(function: Callable[..., object], arguments: Mapping[str, object]) -> Call:
    """The running call, with a formula and its data under those names."""
    formula = arguments["x"] if arguments["formula"] is None else arguments["formula"]
    if not isinstance(formula, str):
        return Call.capture(function, arguments)
    data = arguments["data"] if arguments["y"] is None else arguments["y"]
    return Call.capture(_formula_form(function), {**arguments, "formula": formula, "data": data})


@functools.cache
def _formula_form(function: Callable[..., object]) -> Callable[..., object]:
    """A stand-in for the function, whose signature begins with ``formula`` and ``data``."""
    x, y, *others = inspect.signature(function).parameters.values()
    rest = [parameter for parameter in others if parameter.name not in ("formula", "data")]
    form = functools.update_wrapper(functools.partial(function), function)
    vars(form)["__signature__"] = inspect.Signature([x.replace(name="formula"), y.replace(name="data"), *rest])
    return form

"""What R's syntax does by itself, and Python code must ask for."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from rstyle.base.arguments import Argument
from rstyle.base.registry import METHODS
from rstyle.base.text.output import use_as_printer
from rstyle.r.calling import VISIBILITY
from rstyle.r.catalogue import helper, member
from rstyle.values import RObject, Vector, as_value, as_vector, null, simplify
from rstyle.values import each as each_element


@helper
def value(x: object) -> RObject:
    """Any Python value as an R value, so that R's operators apply: ``1 / r.value(0)`` is Inf."""
    return simplify(copy(x))


@helper
def copy(x: object) -> RObject:
    """A copy that can be assigned into without changing x. The data is shared until one of the two is changed.

    A single value, the result of a comparison, and None become vectors that can grow.
    """
    converted = as_value(x)
    if converted is None:
        return null()
    return converted.copy() if isinstance(converted, Vector) else converted


@helper
def each(x: object) -> Iterator[RObject]:
    """The elements that R's ``for`` visits: also those of a single value, and the columns of a data frame."""
    return each_element(as_vector(as_value(x)))


@helper
def named(name: str, value: object) -> Argument:
    """A named argument in a positional place: R's ``c(a = 1, 2)`` is ``r.c(r.named("a", 1), 2)``."""
    return Argument(str(name), value)


@helper
def labelled(source: str, value: object) -> Argument:
    """An unnamed argument with its R code, from which ``data_frame``, ``cbind`` and ``table`` make a name."""
    return Argument("", value, str(source))


@helper
def invisible(x: object = None) -> object:
    """x, marked so that `show` does not print it."""
    VISIBILITY.hidden = x
    return x


@helper
def show(x: object) -> None:
    """Print x as R does at the top level: not if it came from `invisible`, or from a function such as ``print``."""
    if x is not VISIBILITY.hidden:
        member("print")(x)  # type: ignore[operator]
    VISIBILITY.hidden = object()


@helper
def method(generic: str, class_: str) -> Callable[[Callable[..., object]], Callable[..., object]]:
    """Make a function the method of a generic for a class, as naming it ``print.score`` does in R."""

    def enter(function: Callable[..., object]) -> Callable[..., object]:
        METHODS.setdefault(generic, {})[class_] = function
        if generic == "print":
            use_as_printer(class_, function)
        return function

    return enter

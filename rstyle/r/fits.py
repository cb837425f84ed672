"""rstyle's own fitting functions, entered under R's names. Each family is loaded when it is first used."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from functools import cached_property

import rstyle
from rstyle.base.arguments import DOTS, Argument, Learn
from rstyle.base.fits import call_with_r_values
from rstyle.base.registry import FUNCTIONS, Function, load_package
from rstyle.graphics import on_device
from rstyle.values import RObject

_ENTERED_ELSEWHERE = frozenset(
    {"r", "port", "formula", "update", "factor", "relevel", "sample", "set_seed", "which_min", "which_max", "na_omit"}
    | {
        "data",
        "names",
        "summary",
        "plot",
        "boot",
        "runif",
        "rnorm",
        "rbinom",
        "rpois",
        "rexp",
        "rgamma",
        "rchisq",
        "rt",
    }
    | {"load", "readRDS", "read_csv", "read_csv2", "read_delim", "read_table"}
)
_DRAWING = frozenset(
    {"cv_glm", "cv_glmnet", "relax_glmnet", "cv_regsubsets", "pcr", "plsr", "durbinWatsonTest", "qqPlot"}
)
_INVISIBLE = frozenset(
    {"boxcox", "validationplot", "install_packages", "save_model"}
    | {"compareCoefs", "avPlot", "avPlots", "crPlot", "crPlots", "residualPlot", "residualPlots"}
)


class _Lazy:
    """One of rstyle's public functions, by its name."""

    def __init__(self, name: str) -> None:
        self.name = name

    @cached_property
    def function(self) -> Callable[..., object]:
        # A plot that gives Python its Axes may have another form, which gives what R's function does.
        public = getattr(rstyle, self.name)
        return getattr(public, "r_form", public)  # type: ignore[no-any-return]

    @property
    def __doc__(self) -> str:  # type: ignore[override]
        return f"R's form of ``rstyle.{self.name}``, whose help describes the arguments."

    def __call__(self, *args: object, **kwargs: object) -> RObject:
        with on_device():
            return call_with_r_values(self.function, args, kwargs)


class Packaged(Function):
    """The record of a function that is written on Python's values. Its parameters are those of its signature."""

    run: _Lazy

    @property
    def original(self) -> Callable[..., object]:
        return self.run.function

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.original)

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        parts = self.signature.parameters.values()
        is_open = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
        return tuple(dict.fromkeys(DOTS if part.kind in is_open else part.name for part in parts))

    def call(self, arguments: Sequence[Argument], learn: Learn | None = None) -> object:
        bound = self.bind([argument.name for argument in arguments])
        unnamed = [argument.value for argument in arguments if not argument.name]
        named = {
            argument.name if parameter == DOTS else parameter: argument.value
            for parameter, argument in zip(bound, arguments, strict=True)
            if argument.name
        }
        return self.run(*unnamed, **named)


def _enter_all() -> None:
    load_package("rstyle.base")
    taken = _ENTERED_ELSEWHERE | {function.python_name for function in FUNCTIONS.values()}
    for name in rstyle.__all__:  # type: ignore[attr-defined]
        if name not in taken:
            r_name = name.replace("_", ".")
            FUNCTIONS[r_name] = Packaged(r_name, _Lazy(name), invisible=name in _INVISIBLE, draws=name in _DRAWING)


_enter_all()

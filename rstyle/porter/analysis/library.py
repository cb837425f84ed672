"""What R and its packages provide, as far as ``r`` has it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache

from rstyle.base.registry import CONSTANTS, Function
from rstyle.datasets import index
from rstyle.porter.analysis.trees import unqualified
from rstyle.r import catalogue

_ALWAYS_LOADED = ("base", "stats", "utils", "graphics", "grDevices", "methods", "datasets")
KNOWN_PACKAGES = frozenset(
    {*_ALWAYS_LOADED, "leaps", "glmnet", "car", "carData", "pls", "MASS", "boot", "lmtest", "faraway", "ISLR", "ISLR2"}
    | {"splines", "caTools", "knitr", "magrittr", "Matrix", "broom", "survival"}
)
_LOADS_TOO = {"car": ("carData",), "glmnet": ("Matrix",), "tidyverse": ("ggplot2", "dplyr"), "caret": ("ggplot2",)}
# Names that two packages have. The one that was loaded last wins.
_CLASHES = {
    "vif": ("car", "faraway", "DAAG", "rms", "HH", "usdm", "VIF"),
    "select": ("MASS", "dplyr"),
    "filter": ("dplyr",),
    "R2": ("pls", "caret"),
    "recode": ("car", "dplyr"),
    "logit": ("car", "boot", "faraway", "psych"),
    "boxcox": ("MASS", "EnvStats"),
    "qqPlot": ("car", "EnvStats"),
    "extract": ("magrittr", "tidyr"),
}
# Methods that scripts call by their full names, and that take only what their generic sends them.
_METHODS = {
    f"{generic}.{kind}": generic
    for generic in ("predict", "coef", "summary", "plot", "residuals")
    for kind in ("glm", "glmnet", "cv.glmnet")
}
# These names in ``r`` are for Python's sake, and R's packages use them for other things.
_NOT_R = frozenset({"extract", "extract2", "dollar"})


def packages_loaded_by(package: str) -> tuple[str, ...]:
    return (*_LOADS_TOO.get(package, ()), package)


def package_of(name: str, loaded: Sequence[str]) -> str | None:
    """The package that a function's name means, where that is written or more than one has it."""
    if "::" in name:
        return name.partition("::")[0]
    return next((package for package in reversed(loaded) if package in _CLASHES.get(name, ())), None)


def find_function(name: str, loaded: Sequence[str] = ()) -> Function | None:
    """The function of ``r`` that a name means, after the packages `loaded` in that order."""
    package, plain = package_of(name, loaded), unqualified(name)
    plain = "print" if plain == "show" else _METHODS.get(plain, plain)
    if plain in _NOT_R or (package is not None and package not in KNOWN_PACKAGES):
        return None
    if function := package and catalogue.find(f"{package}::{plain}"):
        return function
    # The first package of a clash owns the plain name.
    return None if package in _CLASHES.get(plain, ())[1:] else catalogue.find(plain)


def is_constant(name: str) -> bool:
    catalogue.find("c")
    return name in CONSTANTS


def dataset_package(name: str, loaded: Sequence[str]) -> str | None:
    """The package whose data set a name means, after the packages `loaded` in that order."""
    searched = [name.partition("::")[0]] if "::" in name else [*reversed(loaded), "datasets"]
    return next((package for package in searched if unqualified(name) in _datasets_of(package)), None)


@cache
def _datasets_of(package: str) -> Mapping[str, index.Entry]:
    return index.entries(package)


def datasets_named(name: str, loaded: Sequence[str]) -> list[index.Entry]:
    """All the data sets that a name may mean at some place in a script that loads these packages."""
    searched = [name.partition("::")[0]] if "::" in name else [*loaded, "datasets"]
    found = (_datasets_of(package).get(unqualified(name)) for package in searched)
    return [entry for entry in found if entry is not None]


def made_by_data(topic: str, loaded: Sequence[str]) -> tuple[str, list[str]] | None:
    """The package that R's ``data(topic)`` reads, and the variables that it makes."""
    for package in (*reversed(loaded), "datasets"):
        if names := index.names_loaded_by(topic, package) or [topic] * (topic in _datasets_of(package)):
            return package, names
    return None

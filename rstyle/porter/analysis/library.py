"""What R and its packages provide, as far as ``r`` has it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from rstyle.base.registry import CONSTANTS, Function
from rstyle.datasets import bundled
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
    if plain in _NOT_R or (package is not None and package not in KNOWN_PACKAGES):
        return None
    return (catalogue.find(f"{package}::{plain}") if package else None) or catalogue.find(plain)


def is_constant(name: str) -> bool:
    catalogue.find("c")
    return name in CONSTANTS


def dataset_package(name: str, loaded: Sequence[str]) -> str | None:
    """The package whose data set a name means, after the packages `loaded` in that order."""
    if "::" in name:
        loaded = [name.partition("::")[0]]
    packages = _datasets().get(unqualified(name), ())
    return next((package for package in (*reversed(loaded), "datasets") if package in packages), None)


def is_dataset(name: str) -> bool:
    return unqualified(name) in _datasets()


def is_provided(name: str) -> bool:
    return is_constant(name) or is_dataset(name)


@cache
def _datasets() -> dict[str, tuple[str, ...]]:
    base = ["airquality", "iris", "longley", "mtcars", "swiss", "ToothGrowth", "trees", "warpbreaks"]
    return {
        p.stem: ("datasets",) if p.stem in base else ("ISLR2", "ISLR", "carData") for p in bundled._FOLDER.glob("*.gz")
    }


@cache
def dataset_columns(name: str) -> frozenset[str]:
    """The columns of the data sets of that name."""
    return frozenset(bundled.data(name).columns)

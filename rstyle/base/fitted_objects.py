"""What R's general functions know of a fit: its classes, and that it is a list of named parts."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol, TypeGuard

from rstyle.values import List, RObject, Vector, as_value


class Fit(Protocol):
    @property
    def classes(self) -> tuple[str, ...]: ...

    def keys(self) -> Iterable[str]: ...

    def __getitem__(self, name: str) -> RObject: ...


def is_fit(x: RObject) -> TypeGuard[Fit]:
    return not isinstance(x, Vector) and hasattr(x, "classes") and hasattr(x, "keys")


def parts_of(fit: Fit) -> List:
    names = list(fit.keys())
    return List((as_value(fit[name]) for name in names), names)

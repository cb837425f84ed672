"""The arguments of ``lm`` and ``glm`` as records. They are dicts, since ``update`` changes them by name."""

from collections.abc import Mapping
from typing import TypedDict

from rstyle.numerics.families import FamilyLike


class RegressionArguments(TypedDict):
    """Those that both functions take."""

    formula: str
    data: object
    subset: object
    weights: object
    na_action: str
    model: bool
    x: bool
    y: bool
    singular_ok: bool
    contrasts: Mapping[str, object] | None
    offset: object


class LmArguments(RegressionArguments):
    tol: float


class GlmArguments(RegressionArguments):
    family: FamilyLike
    start: object
    etastart: object
    mustart: object
    control: Mapping[str, object] | None
    epsilon: float | None
    maxit: int | None
    trace: bool | None

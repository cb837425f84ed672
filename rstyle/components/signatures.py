"""The arguments of ``pcr`` and ``plsr`` as a record."""

from typing import TypedDict

from numpy.typing import ArrayLike


class ComponentArguments(TypedDict):
    """As the caller gave them, before any check."""

    formula: str
    ncomp: int | None
    data: object
    subset: object
    na_action: str
    method: str
    scale: ArrayLike
    center: bool
    validation: str
    segments: object
    segment_type: str
    length_seg: int | None

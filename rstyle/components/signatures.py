"""The types of the arguments of ``pcr``, ``plsr`` and their results."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias, TypedDict

import numpy as np

from rstyle.runtime.argument_types import FormulaLike, NaActionLike, NumbersLike, RowsLike, SelectionLike, TableLike

SizesLike: TypeAlias = int | Sequence[int] | np.ndarray
"""One or more numbers of components, counted from 1."""

SegmentsLike: TypeAlias = int | Sequence[SelectionLike] | Mapping[str, SelectionLike] | np.ndarray
"""The number of segments for cross-validation, or the rows in each of them."""


class ComponentArguments(TypedDict):
    """The arguments of ``pcr`` or ``plsr`` as the caller gave them, before any check."""

    formula: FormulaLike
    ncomp: int | None
    data: TableLike | None
    subset: RowsLike | None
    na_action: NaActionLike
    method: str
    scale: bool | NumbersLike
    center: bool
    validation: str
    segments: SegmentsLike
    segment_type: str
    length_seg: int | None

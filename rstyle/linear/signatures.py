"""The arguments of ``lm`` and ``glm`` as a fit keeps them. They form a dict, since ``update`` changes them by name."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from rstyle.design.edits import EditWatch
from rstyle.design.selection import Selection
from rstyle.numerics.families import FamilyLike
from rstyle.runtime.argument_types import (
    ContrastsLike,
    FormulaLike,
    NaActionLike,
    NumbersLike,
    OffsetLike,
    PerRowLike,
    RowsLike,
    TableLike,
)


@dataclass(frozen=True, eq=False)
class Losses:
    """What a pickle left out of the data. An unpickled fit has this record until it is given data again."""

    columns: frozenset[str] = frozenset()
    selection: Selection | None = None
    """Which of the data's rows were kept, or None if all of them were."""
    has_data: bool = True


@dataclass(frozen=True, eq=False)
class KeptRows:
    """The weights or the offset of an unpickled fit, which has values only for the rows that were used."""

    values: np.ndarray


class FitArguments(TypedDict, total=False):
    """An argument that is absent has its default value. Only ``formula``, and the family of a ``glm``, are needed."""

    formula: FormulaLike
    data: TableLike | None
    subset: RowsLike | None
    weights: PerRowLike | KeptRows | None
    offset: OffsetLike | KeptRows | None
    na_action: NaActionLike
    contrasts: ContrastsLike | None
    model: bool
    x: bool
    y: bool
    singular_ok: bool

    # Only lm takes this one.
    tol: float

    # Only glm takes these.
    family: FamilyLike
    start: NumbersLike | None
    etastart: PerRowLike | None
    mustart: PerRowLike | None
    control: Mapping[str, float] | None
    epsilon: float | None
    maxit: int | None
    trace: bool | None

    # These two are not the caller's. They describe the state of `data`, and are dropped when it is replaced.
    edit_watch: EditWatch
    losses: Losses


LM_ONLY = ("tol",)
GLM_ONLY = ("family", "start", "etastart", "mustart", "control", "epsilon", "maxit", "trace")

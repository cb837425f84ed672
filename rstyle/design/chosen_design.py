"""The design of a model that keeps some of another's columns, such as a few of a factor's dummies."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from rstyle.design.base import Design, NewRows
from rstyle.design.frames import CapturedVariables
from rstyle.design.lazy_matrix import DenseOrSparse
from rstyle.formulas.terms import Terms
from rstyle.runtime.argument_types import MatrixLike
from rstyle.values.tables import is_table, read_table


@dataclass(frozen=True, eq=False)
class ChosenColumns(Design):
    """The design of a model whose variables are columns of another. New data may hold either's variables."""

    own: Design
    parent: Design
    columns: list[int]
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    contrasts: Mapping[str, str | np.ndarray] = field(default_factory=dict)
    variables: CapturedVariables = field(default_factory=dict)

    from_formula = True
    learnt = frozenset()

    @property
    def needs_offset(self) -> bool:  # type: ignore[override]
        return self.parent.needs_offset

    @property
    def terms(self) -> Terms:  # type: ignore[override]
        return self.own.terms

    @property
    def assign(self) -> np.ndarray:  # type: ignore[override]
        return self.own.assign

    @property
    def intercept(self) -> bool:  # type: ignore[override]
        return self.own.intercept

    @property
    def column_names(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(self.parent.column_names[column] for column in self.columns)

    def encode(self, newdata: MatrixLike, *, name: str = "newdata", response: bool = False) -> NewRows:
        plain = is_table(newdata) and not response and not self.terms.offsets
        if plain and self.terms.names_read <= read_table(newdata, name).places.keys():
            return self.own.encode(newdata, name=name)
        rows = self.parent.encode(newdata, name=name, response=response)
        return replace(rows, x=dense_columns(rows.x, self.columns))


def dense_columns(x: DenseOrSparse, columns: list[int]) -> np.ndarray:
    """Some columns of a model's matrix, as an array."""
    chosen = x[:, columns]
    return np.asarray(chosen if isinstance(chosen, np.ndarray) else chosen.toarray(), dtype=float)

"""The design of a model that keeps some of another's columns, such as a few of a factor's dummies."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from rstyle.design.base import Design, NewRows
from rstyle.design.unfilled import UnfilledMatrix
from rstyle.formulas.terms import Terms
from rstyle.values.tables import is_table, read_table


@dataclass(frozen=True, eq=False)
class ChosenColumns(Design):
    """The design of a model whose variables are columns of another. New data may hold either's variables."""

    own: Design
    parent: Design
    columns: list[int]
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    contrasts: Mapping[str, Any] = field(default_factory=dict)
    variables: Mapping[str, Any] = field(default_factory=dict)

    from_formula, learnt = True, frozenset()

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

    def encode(self, newdata: Any, *, name: str = "newdata", response: bool = False) -> NewRows:
        plain = is_table(newdata) and not response and not self.terms.offsets
        if plain and self.terms.names_read <= read_table(newdata, name).places.keys():
            return self.own.encode(newdata, name=name)
        rows = self.parent.encode(newdata, name=name, response=response)
        return replace(rows, x=dense_columns(rows.x, self.columns))


def dense_columns(x: Any, columns: list[int]) -> np.ndarray:
    """Some columns of a model's matrix, which may be sparse or not yet filled."""
    chosen = (x[:] if isinstance(x, UnfilledMatrix) else x)[:, columns]
    return np.asarray(chosen.toarray() if hasattr(chosen, "toarray") else chosen, dtype=float)

"""The result of ``alias``: how the aliased columns are made from the others."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from rstyle.design import formula_lines
from rstyle.results import Part, Result, RMatrix
from rstyle.rtext.layout import justify, matrix_text, widest

if TYPE_CHECKING:
    from rstyle.linear.base import Regression


# A column takes part in a dependence if it supplies at least this share of the aliased column's length.
_NEGLIGIBLE = 1e-9
# R shows each multiplier as a continued fraction, cut after ten terms or before a large one.
_FRACTION_TERMS, _LARGEST_TERM = 10, 2000


@dataclass(frozen=True, eq=False, repr=False)
class Aliasing(Result):
    """``Complete`` has a row for each aliased column, which holds the multiples of the other columns that add up to it.

    It is None if no column is aliased.
    """

    r_classes = ("listof",)

    Model: str
    Complete: RMatrix | None

    @classmethod
    def of(cls, fit: Regression) -> Aliasing:
        solution = fit.solution
        aliased, kept = solution.aliased, solution.kept
        if not aliased.any():
            return cls(fit.model_formula(), None)
        multipliers, lengths = solution.dependence().T, np.linalg.norm(solution.factor, axis=0)
        multipliers[np.abs(multipliers) * lengths[kept] < _NEGLIGIBLE * lengths[aliased, None]] = 0.0
        return cls(
            fit.model_formula(),
            RMatrix(multipliers, index=fit.coefficient_labels[aliased], columns=fit.coefficient_labels[kept]),
        )

    def keys(self) -> list[str]:
        return ["Model"] if self.Complete is None else ["Model", "Complete"]

    def _text(self) -> str:
        model = "\n".join(["Model :", *formula_lines(self.Model), ""])
        if self.Complete is None:
            return model
        cells = [_fraction(value) for value in self.Complete.to_numpy().T.flat]
        columns = np.reshape(justify(cells, widest(cells)), self.Complete.shape[::-1])
        table = matrix_text(list(columns), self.Complete.index, self.Complete.columns, quote=False)
        return f"{model}\nComplete :\n{table}\n"

    def _tables(self) -> list[Part]:
        return [f"Model: {self.Model}", *([] if self.Complete is None else [self.Complete])]


def _fraction(value: float) -> str:
    terms = [math.floor(value)]
    rest = value - terms[0]
    while len(terms) <= _FRACTION_TERMS and rest > 1 / _LARGEST_TERM:
        terms.append(math.floor(1 / rest))
        rest = 1 / rest - terms[-1]
    fraction = Fraction(terms.pop())
    for term in reversed(terms):
        fraction = term + 1 / fraction
    return str(fraction)

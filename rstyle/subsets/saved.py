"""The subsets that a search found, without its rows."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from rstyle.design import Design
from rstyle.design.base import INTERCEPT
from rstyle.design.from_formula import FromFormula
from rstyle.results import Part, RMatrix, RVector
from rstyle.results.by_row import ByRow, ByRows
from rstyle.results.lists import PlainList
from rstyle.results.saved import SavedModel, refuse_without_rows
from rstyle.runtime.argument_types import MatrixLike, SelectionLike
from rstyle.runtime.arguments import flag, match_option, public, whole_number
from rstyle.subsets.estimates import Estimates
from rstyle.subsets.prediction import chosen_positions, given_rows, labelled, predictions, subset_source

T = TypeVar("T")


class SubsetModel(NamedTuple):
    columns: Sequence[int]
    estimates: np.ndarray  # after the intercept's, if there is one
    covariance: np.ndarray


@dataclass(frozen=True, eq=False, repr=False)
class SavedSubsets(FromFormula, SavedModel):
    """The regressions on the best subsets. An ``id`` is a row of the fit's summary, from 1."""

    design: Design
    nobs: int
    intercept: bool
    models: Sequence[SubsetModel]

    @public
    def coef(self, id: SelectionLike | None = None, vcov: bool = False) -> RVector | PlainList[RVector]:
        """The coefficients of a subset, or a list of them for several. With `vcov`, they carry their covariance."""
        if flag(vcov, "vcov"):
            return self._for_each(id, lambda model: Estimates.of(self._coefficients(model), self._covariance(model)))
        return self._for_each(id, self._coefficients)

    @public
    def vcov(self, id: SelectionLike | None = None) -> RMatrix | PlainList[RMatrix]:
        """The covariance matrix of a subset's coefficients, which makes no allowance for the selection."""
        return self._for_each(id, self._covariance)

    @public
    def predict(
        self, newdata: MatrixLike | None = None, id: SelectionLike | None = None, *, newx: MatrixLike | None = None
    ) -> ByRow | ByRows:
        """Predict new rows, with the arguments and the results of the fit's own ``predict``."""
        given = given_rows(newdata, newx)
        if given is None:
            refuse_without_rows("predict() without newdata")
        places = chosen_positions(id, len(self.models))
        rows = self.design.encode(given, name="newdata")
        fits = [(self.models[place].columns, self.models[place].estimates) for place in places]
        return labelled(predictions(rows, fits, self.intercept), rows.row_labels, given, places)

    @public
    def to_r(self, id: SelectionLike | None = None) -> str:
        """The source of an R function of a data frame, which gives one subset's predictions."""
        model = self.models[chosen_positions(id, len(self.models), only_one="to_r()")[0]]
        return subset_source(self.design, model.columns, model.estimates, self.intercept)

    def _for_each(self, id: SelectionLike | None, compute: Callable[[SubsetModel], T]) -> T | PlainList[T]:
        values = [compute(self.models[place]) for place in chosen_positions(id, len(self.models))]
        return values[0] if len(values) == 1 else PlainList(values)

    def _names(self, model: SubsetModel) -> pd.Index:
        names = [self.design.column_names[column] for column in model.columns]
        return pd.Index([INTERCEPT] * self.intercept + names, dtype=object)

    def _coefficients(self, model: SubsetModel) -> RVector:
        return RVector(model.estimates, index=self._names(model), copy=True)

    def _covariance(self, model: SubsetModel) -> RMatrix:
        return RMatrix(model.covariance, self._names(model), self._names(model), copy=True)

    def _heading(self) -> str:
        return f"Saved regsubsets: {self.formula()}" if self.design.from_formula else "Saved regsubsets"

    def _coefficient_tables(self) -> list[Part]:
        numbered = enumerate(self.models, 1)
        return [part for id, model in numbered for part in (f"id {id}:", self._coefficients(model))]


@dataclass(frozen=True, eq=False, repr=False)
class SavedChosenSubsets(FromFormula, SavedModel):
    """The best subset of each size, and the sizes that cross-validation chose."""

    fit: SavedSubsets
    size_min: int
    size_1se: int

    _components = ("fit", "size.min", "size.1se")

    @public
    def coef(self, s: str | int = "size.1se") -> RVector:
        """The coefficients of the best subset of a size: "size.1se", "size.min" or a number."""
        coefficients = self.fit.coef(self._id(s))
        assert isinstance(coefficients, RVector)
        return coefficients

    @public
    def predict(
        self, newdata: MatrixLike | None = None, s: str | int = "size.1se", *, newx: MatrixLike | None = None
    ) -> ByRow | ByRows:
        """Predict new rows, with the arguments and the results of the fit's own ``predict``."""
        return self.fit.predict(newdata, self._id(s), newx=newx)

    @public
    def to_r(self, s: str | int = "size.1se") -> str:
        """The source of an R function of a data frame, which gives the predictions of the best subset of a size."""
        return self.fit.to_r(self._id(s))

    @property
    def design(self) -> Design:  # type: ignore[override]
        return self.fit.design

    def nobs(self) -> int:
        """The number of rows of positive weight that were fitted."""
        return self.fit.nobs

    def _id(self, s: str | int) -> int:
        sizes = [len(model.columns) for model in self.fit.models]
        return id_of_size(s, sizes, {"size.min": self.size_min, "size.1se": self.size_1se})

    def _heading(self) -> str:
        return f"Saved cv_regsubsets: {self.formula()}" if self.fit.design.from_formula else "Saved cv_regsubsets"

    def _coefficient_tables(self) -> list[Part]:
        return [f"Coefficients at size.1se = {self.size_1se} (size.min = {self.size_min}):", self.coef()]


def id_of_size(s: str | int, sizes: Sequence[int], by_rule: Mapping[str, int]) -> int:
    """The row of the summary that has the best subset of a size, which is a number or the name of a rule."""
    size = by_rule[match_option(s, tuple(by_rule), "s")] if isinstance(s, str) else s
    return int(whole_number(size, "s", sizes[0], sizes[-1]) - sizes[0] + 1)

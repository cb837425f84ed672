"""The result of ``cv_regsubsets``, and its summary."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from rstyle.design import Design, ModelData
from rstyle.design.from_formula import FromFormula
from rstyle.graphics import graphical
from rstyle.linear import LinearModel
from rstyle.resampling import choose_simplest
from rstyle.results import Call, Part, PlainVector, Result, RFrame, RVector
from rstyle.results.by_row import ByRow, ByRows, by_row
from rstyle.runtime.argument_types import MatrixLike
from rstyle.runtime.arguments import public
from rstyle.subsets import text
from rstyle.subsets.result import SubsetSelection
from rstyle.subsets.saved import SavedChosenSubsets, id_of_size

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_RULES = ("size.min", "size.1se")


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidatedSubsets(FromFormula, Result):
    """The cross-validated error of each size, in vectors that are labelled by size.

    The component ``fit`` is the search on all the rows.
    """

    r_classes = ("cv.regsubsets",)

    fit: SubsetSelection
    mean: np.ndarray
    standard_error: np.ndarray
    folds: np.ndarray | str  # on Dask, this may be the name of the column that holds them

    name: ClassVar[str] = "Mean-Squared Error"
    _components: ClassVar = ("size", "cvm", "cvsd", "cvup", "cvlo", "call", "name", "fit", *_RULES, "foldid")

    @property
    def _sizes(self) -> np.ndarray:
        return np.array([len(subset.columns) for subset in self.fit.subsets])

    @property
    def size(self) -> PlainVector:
        return PlainVector(self._sizes, index=self._sizes)

    @property
    def cvm(self) -> RVector:
        return RVector(self.mean, index=self._sizes, copy=True)

    @property
    def cvsd(self) -> RVector:
        return RVector(self.standard_error, index=self._sizes, copy=True)

    @property
    def cvup(self) -> RVector:
        return RVector(self.mean + self.standard_error, index=self._sizes)

    @property
    def cvlo(self) -> RVector:
        return RVector(self.mean - self.standard_error, index=self._sizes)

    @property
    def size_min(self) -> int:
        """The size with the least error."""
        return int(self._sizes[choose_simplest(self.mean, self.standard_error)[0]])

    @property
    def size_1se(self) -> int:
        """The smallest size whose error is within one standard error of the least."""
        return int(self._sizes[choose_simplest(self.mean, self.standard_error)[1]])

    @property
    def foldid(self) -> ByRow | str:
        if isinstance(self.folds, str):
            return self.folds
        model = self.fit.model_data
        return by_row(self.folds, model.row_labels if model.in_memory else None, named=False)

    @property
    def call(self) -> Call:
        return self.fit.call

    @property
    def design(self) -> Design:  # type: ignore[override]
        return self.fit.design

    def _own_rows(self) -> ModelData:
        return self.fit.model_data

    def nobs(self) -> int:
        """The number of rows of positive weight."""
        return self.fit.nn

    @public
    def coef(self, s: str | int = "size.1se") -> RVector:
        """The coefficients of the best subset of a size, chosen and fitted on all the rows.

        Parameters
        ----------
        s : {"size.1se", "size.min"} or int
            The size.
        """
        coefficients = self.fit.coef(self._id(s))
        assert isinstance(coefficients, RVector)
        return coefficients

    @public
    def predict(
        self, newdata: MatrixLike | None = None, s: str | int = "size.1se", *, newx: MatrixLike | None = None
    ) -> ByRow | ByRows:
        """The predictions of the best subset of a size.

        Parameters
        ----------
        newdata : DataFrame, dict or array, optional
            The new rows; by default those that were fitted.
        s : {"size.1se", "size.min"} or int
            The size.
        newx : array or DataFrame, optional
            Another name for ``newdata``.
        """
        return self.fit.predict(newdata, self._id(s), newx=newx)

    @public
    def refit(self, s: str | int = "size.1se") -> LinearModel:
        """The ``lm`` on the best subset of a size.

        Parameters
        ----------
        s : {"size.1se", "size.min"} or int
            The size.
        """
        return self.fit.refit(self._id(s))

    @public
    def to_r(self, s: str | int = "size.1se") -> str:
        """The source of an R function of a data frame, which gives the predictions of the best subset of a size.

        Parameters
        ----------
        s : {"size.1se", "size.min"} or int
            The size.
        """
        return self.fit.to_r(self._id(s))

    def summary(self) -> CrossValidationSummary:
        """The error at every size, and the columns at the two chosen ones."""
        errors = RFrame({"Size": self._sizes, "Measure": self.mean, "SE": self.standard_error})
        selected = {rule: list(self.coef(rule).index[int(self.fit.intercept) :]) for rule in _RULES}
        return CrossValidationSummary(self, errors, selected)

    def tidy(self) -> RFrame:
        """A row for each ``size``, with its error as ``estimate``, ``std.error``, ``conf.low`` and ``conf.high``."""
        mean, spread = self.mean, self.standard_error
        bounds = {"conf.low": mean - spread, "conf.high": mean + spread}
        return RFrame({"size": self._sizes, "estimate": mean, "std.error": spread, **bounds})

    def glance(self) -> RFrame:
        """One row, of ``size.min``, ``size.1se`` and ``nobs``."""
        return RFrame({"size.min": [self.size_min], "size.1se": [self.size_1se], "nobs": [self.nobs()]})

    @graphical
    def plot(self, *, ax: Axes | None = None) -> Axes:
        """The error against size, with bars of one standard error and a dotted line at each chosen size.

        Parameters
        ----------
        ax : Axes, optional
            Where to draw.
        """
        from rstyle.subsets.plots import plot_cross_validation

        return plot_cross_validation(self, ax)

    def _id(self, s: str | int) -> int:
        return id_of_size(s, self._sizes.tolist(), {"size.min": self.size_min, "size.1se": self.size_1se})

    def without_rows(self) -> SavedChosenSubsets:
        return SavedChosenSubsets(self.fit.without_rows(), self.size_min, self.size_1se)

    def _text(self) -> str:
        return text.cv_text(self)

    def _tables(self) -> list[Part]:
        return text.cv_tables(self)


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidationSummary(Result):
    """``errors``, a table by size, and ``selected``, the columns at ``size.min`` and at ``size.1se``."""

    cv: CrossValidatedSubsets
    errors: RFrame
    selected: dict[str, list[str]]

    _components: ClassVar = ("errors", "selected")

    def _text(self) -> str:
        return text.cv_summary_text(self)

    def _tables(self) -> list[Part]:
        return text.cv_summary_tables(self)

"""The result of ``regsubsets``."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, TypeVar, cast

import numpy as np
import pandas as pd

from rstyle.design import ModelData
from rstyle.design.base import INTERCEPT, Design
from rstyle.design.from_formula import FromFormula
from rstyle.errors import NotPorted
from rstyle.graphics import graphical
from rstyle.linear import KeepsArguments, LinearModel
from rstyle.linear.chosen_columns import Refitting
from rstyle.linear.signatures import FitArguments
from rstyle.results import Call, Part, PlainVector, Result, RFrame, RMatrix, RVector
from rstyle.results.by_row import ByRow, ByRows
from rstyle.results.lists import PlainList
from rstyle.runtime.argument_types import MatrixLike, SelectionLike
from rstyle.runtime.arguments import flag, public, real_number
from rstyle.subsets import text
from rstyle.subsets.estimates import Estimates
from rstyle.subsets.prediction import chosen_positions, given_rows, labelled, predictions, subset_source
from rstyle.subsets.saved import SavedSubsets, SubsetModel
from rstyle.subsets.search import Plan, Regressions, Subset
from rstyle.subsets.summaries import SubsetSummary

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.typing import ColorType

T = TypeVar("T")


@dataclass(frozen=True, eq=False, repr=False)
class SubsetSelection(KeepsArguments, FromFormula, Result):
    """The best subsets of each size.

    The methods pick a subset by its ``id``, which is its row in the summary, counted from 1. If ``nbest`` is 1 and no
    column is forced in, that is also its size.
    """

    r_classes = ("regsubsets",)
    r_internals: ClassVar = {
        "nvmax": ("np", "nrbar", "d", "rbar", "thetab", "first", "last", "vorder", "tol", "rss", "bound"),
        "nbest": ("ress", "ir"),
        "xnames": ("lopt", "il", "ier"),
    }

    model_data: ModelData
    call: Call
    arguments: FitArguments  # the formula form's data, weights, subset and na_action, for refitting
    plan: Plan
    regressions: Regressions
    subsets: list[Subset]

    _components: ClassVar = (
        *("nvmax", "nbest", "xnames", "method", "force.in", "force.out"),
        *("sserr", "intercept", "lindep", "nullrss", "nn", "call"),
    )

    @property
    def design(self) -> Design:  # type: ignore[override]
        return self.model_data.design

    def _own_rows(self) -> ModelData:
        return self.model_data

    @cached_property
    def column_order(self) -> list[int]:
        """The columns of x as they are reported: those forced in, the free ones, and those forced out."""
        return [*self.plan.forced_in, *self.plan.free, *self.plan.forced_out]

    @property
    def xnames(self) -> list[str]:
        return self._names(self.column_order).tolist()

    @property
    def nvmax(self) -> int:
        """The largest size, which is at most the rank of the columns. As in R, it counts the intercept."""
        return min(self.plan.nvmax, self.regressions.problem.solution.rank) + self.intercept

    @property
    def nbest(self) -> int:
        return self.plan.nbest

    @property
    def method(self) -> str:
        return self.plan.method

    @property
    def intercept(self) -> bool:
        return self.regressions.intercept

    @property
    def force_in(self) -> RVector:
        return self._flags(self.plan.forced_in, intercept=True)

    @property
    def force_out(self) -> RVector:
        return self._flags(self.plan.forced_out)

    @property
    def lindep(self) -> RVector:
        """Whether each column is constant or depends on earlier ones."""
        return self._flags(self.regressions.dependent)

    @property
    def sserr(self) -> float:
        """The RSS of the model with every column."""
        return self.regressions.problem.solution.rss * self.nullrss

    @property
    def nullrss(self) -> float:
        return self.regressions.null_rss

    @property
    def rss(self) -> PlainVector:
        """The RSS along the whole path of a forward or backward search, starting from the intercept alone."""
        plan = self.plan
        if plan.method not in ("forward", "backward") or plan.nbest > 1 or len(plan.free) < len(plan.names):
            raise NotPorted("R's rss of this search depends on its working order of columns; use summary(fit)$rss")
        path = replace(plan, nvmax=len(plan.names)).run(self.regressions)
        return PlainVector.of(np.array([self.nullrss] * self.intercept + [subset.rss for subset in path]))

    @property
    def nn(self) -> int:
        return self.regressions.triangle.rows

    def nobs(self) -> int:
        """The number of rows of positive weight."""
        return self.nn

    @public
    def summary(
        self, all_best: bool = True, matrix: bool = True, matrix_logical: bool = False, df: float | None = None
    ) -> SubsetSummary:
        """Each subset's columns, RSS and selection criteria.

        Parameters
        ----------
        all_best : bool
            Whether to list all the subsets that were kept, or only the best of each size.
        matrix : bool
            Whether to print the table of the subsets' columns.
        matrix_logical : bool
            Whether that table holds TRUE and FALSE, or stars.
        df : float, optional
            The total degrees of freedom for the criteria; by default the rows, less one for an intercept.
        """
        subsets = self.subsets
        if not flag(all_best, "all_best"):
            subsets = list({len(subset.columns): subset for subset in reversed(subsets)}.values())[::-1]
        rows = self.nn if df is None else real_number(df, "df", 1) + self.intercept
        return SubsetSummary(self, subsets, rows, flag(matrix, "matrix"), flag(matrix_logical, "matrix_logical"))

    @public
    def coef(self, id: SelectionLike | None = None, vcov: bool = False) -> RVector | PlainList[RVector]:
        """The least-squares coefficients of a subset, or a list of them for several.

        Parameters
        ----------
        id : int or list of int
            Rows of the summary, from 1.
        vcov : bool
            Whether each vector carries its covariance matrix, as its attribute ``vcov``.
        """
        compute: Callable[[Subset], RVector] = self._estimates if flag(vcov, "vcov") else self._coefficients
        return self._for_each(id, compute)

    @public
    def vcov(self, id: SelectionLike | None = None) -> RMatrix | PlainList[RMatrix]:
        """The covariance matrix of a subset's coefficients, which makes no allowance for the selection.

        Parameters
        ----------
        id : int or list of int
            Rows of the summary, from 1. Several give a list.
        """
        return self._for_each(id, self._covariance)

    @public
    def predict(
        self, newdata: MatrixLike | None = None, id: SelectionLike | None = None, *, newx: MatrixLike | None = None
    ) -> ByRow | ByRows:
        """A subset's predictions. R has no such method.

        Parameters
        ----------
        newdata : DataFrame, dict or array, optional
            The new rows; by default those that were fitted. They may have NaN in columns outside the subset.
        id : int or list of int
            Rows of the summary, from 1. Several give a table with a column for each.
        newx : array or DataFrame, optional
            Another name for ``newdata``.
        """
        given, places, model = given_rows(newdata, newx), self._positions(id), self.model_data
        subsets = [self.subsets[place].columns for place in places]
        fits = [(columns, self.regressions.estimates(columns)) for columns in subsets]
        if given is None:
            return labelled(model.pad(predictions(model, fits, self.intercept)), model.padded_labels, None, places)
        rows = model.design.encode(given, name="newdata")
        return labelled(predictions(rows, fits, self.intercept), rows.row_labels, given, places)

    @public
    def to_r(self, id: int | None = None) -> str:
        """The source of an R function of a data frame, which gives one subset's predictions.

        It holds the coefficients, levels, contrasts and knots, and needs only the packages that come with R.

        Parameters
        ----------
        id : int
            A row of the summary, from 1.

        Examples
        --------
        >>> from rstyle import data, regsubsets
        >>> regsubsets("mpg ~ .", data("mtcars")).to_r(id=3).splitlines()[0]
        'function(newdata) {'
        """
        columns = self.subsets[self._positions(id, only_one="to_r()")[0]].columns
        return subset_source(self.model_data.design, columns, self.regressions.estimates(columns), self.intercept)

    def without_rows(self) -> SavedSubsets:
        found = self.regressions
        models = [SubsetModel(s.columns, found.estimates(s.columns), found.covariance(s.columns)) for s in self.subsets]
        return SavedSubsets(self.model_data.design, self.nn, self.intercept, models)

    @public
    def refit(self, id: SelectionLike | None = None) -> LinearModel:
        """The ``lm`` on a subset's columns and the same rows. Its tests make no allowance for the selection.

        Parameters
        ----------
        id : int
            A row of the summary, from 1.
        """
        places = self._positions(id, only_one="refit()")
        columns = sorted(self.subsets[places[0]].columns)
        refitting = Refitting(self.intercept, independent=True)
        return cast(LinearModel, refitting.fit(self.model_data, columns, self.arguments, self.call))

    def tidy(self) -> RFrame:
        """A row for each subset: its columns, ``r.squared``, ``adj.r.squared``, ``BIC`` and ``mallows_cp``."""
        return self.summary().tidy()

    @graphical
    def plot(
        self,
        labels: Sequence[str] | None = None,
        main: str | None = None,
        scale: str = "bic",
        col: str | Sequence[ColorType] | None = None,
        *,
        ax: Axes | None = None,
    ) -> Axes:
        """A row for each subset, the best at the top, shaded under the columns that it holds.

        Parameters
        ----------
        labels : list of str, optional
            A label for each of ``xnames``.
        main : str, optional
            The title.
        scale : {"bic", "Cp", "adjr2", "r2"}
            The criterion that orders and shades the rows.
        col : list of colours, optional
            The shades, from the best to the worst; by default black to light grey.
        ax : Axes, optional
            Where to draw.
        """
        from rstyle.subsets.plots import plot_subsets

        return plot_subsets(self.summary(), labels, main, scale, col, ax)

    def _positions(self, id: SelectionLike | None, only_one: str = "") -> np.ndarray:
        return chosen_positions(id, len(self.subsets), only_one)

    def _for_each(self, id: SelectionLike | None, compute: Callable[[Subset], T]) -> T | PlainList[T]:
        values = PlainList(compute(self.subsets[place]) for place in self._positions(id))
        return values[0] if len(values) == 1 else values

    @cached_property
    def _all_names(self) -> pd.Index:
        return pd.Index([INTERCEPT, *self.plan.names], dtype=object)

    def _names(self, columns: Sequence[int]) -> pd.Index:
        """The names of the columns, after the intercept's if there is one."""
        with_intercept = [-1, *columns] if self.intercept else columns
        return self._all_names[np.array(with_intercept) + 1]

    def _flags(self, columns: list[int] | np.ndarray, intercept: bool = False) -> RVector:
        """For each of ``xnames``, whether it is one of the columns. The intercept gets the value `intercept`."""
        flags = np.append(np.full(int(self.intercept), intercept), np.isin(self.column_order, columns))
        return RVector(flags, index=self._names(self.column_order))

    def _coefficients(self, subset: Subset) -> RVector:
        return RVector(self.regressions.estimates(subset.columns), index=self._names(subset.columns), copy=False)

    def _covariance(self, subset: Subset) -> RMatrix:
        names = self._names(subset.columns)
        return RMatrix(self.regressions.covariance(subset.columns), names, names)

    def _estimates(self, subset: Subset) -> Estimates:
        return Estimates.of(self._coefficients(subset), self._covariance(subset))

    def _text(self) -> str:
        return text.selection_text(self)

    def _tables(self) -> list[Part]:
        return text.selection_tables(self)

"""The result of ``regsubsets``."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd

from rstyle.design import ModelData
from rstyle.design.base import INTERCEPT
from rstyle.errors import ArgumentError, InputError
from rstyle.graphics import graphical
from rstyle.linear import KeepsArguments, LinearModel
from rstyle.results import Call, Part, Result, RFrame, RMatrix, RVector
from rstyle.results.lists import PlainList
from rstyle.results.rows import by_row, matrix_by_row
from rstyle.runtime.arguments import flag, positions, public, real_number
from rstyle.subsets import text
from rstyle.subsets.estimates import Estimates
from rstyle.subsets.prediction import predictions
from rstyle.subsets.refitting import linear_model
from rstyle.subsets.search import Plan, Regressions, Subset
from rstyle.subsets.summaries import SubsetSummary
from rstyle.values import Vector
from rstyle.values.tables import is_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class SubsetSelection(KeepsArguments, Result):
    """The best subsets of each size. An ``id`` is a row of the summary, from 1: the size, if ``nbest`` is 1."""

    r_classes = ("regsubsets",)

    model_data: ModelData
    call: Call
    arguments: Mapping[str, Any]  # the formula form's data, weights, subset and na_action, for refitting
    plan: Plan
    regressions: Regressions
    subsets: list[Subset]

    _components: ClassVar = (
        *("nvmax", "nbest", "xnames", "method", "force.in", "force.out"),
        *("sserr", "intercept", "lindep", "nullrss", "nn", "call"),
    )

    @cached_property
    def column_order(self) -> list[int]:
        """The columns of x as they are reported: those forced in, the free ones, and those forced out."""
        return [*self.plan.forced_in, *self.plan.free, *self.plan.forced_out]

    @property
    def xnames(self) -> list[str]:
        return self._names(self.column_order).tolist()

    @property
    def nvmax(self) -> int:
        """The limit on the size, no more than the columns' rank; as in R, the intercept counts here."""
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
    def coef(self, id: Any = None, vcov: bool = False) -> Any:
        """The least-squares coefficients of a subset, or a list of them for several.

        Parameters
        ----------
        id : int or list of int
            Rows of the summary, from 1.
        vcov : bool
            Whether each vector carries its covariance matrix, as its attribute ``vcov``.
        """
        return self._for_each(id, self._estimates if flag(vcov, "vcov") else self._coefficients)

    @public
    def vcov(self, id: Any = None) -> Any:
        """The covariance matrix of a subset's coefficients, which makes no allowance for the selection.

        Parameters
        ----------
        id : int or list of int
            Rows of the summary, from 1. Several give a list.
        """
        return self._for_each(id, self._covariance)

    @public
    def predict(self, newdata: Any = None, id: Any = None, *, newx: Any = None) -> Any:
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
        if newdata is not None and newx is not None:
            raise ArgumentError("give the new rows as newdata or as newx, not both")
        places = self._places(id)
        subsets = [self.subsets[place] for place in places]
        rows = newx if newdata is None else newdata
        values, labels = predictions(self.model_data, self.regressions, subsets, rows)
        is_bare = rows is not None and not is_table(rows) and not isinstance(rows, Vector)
        names = None if is_bare else labels
        return matrix_by_row(values, names, pd.Index(places + 1)) if len(places) > 1 else by_row(values[:, 0], names)

    @public
    def refit(self, id: Any = None) -> LinearModel:
        """The ``lm`` on a subset's columns and the same rows. Its tests make no allowance for the selection.

        Parameters
        ----------
        id : int
            A row of the summary, from 1.
        """
        places = self._places(id)
        if len(places) != 1:
            raise InputError(f"refit() takes one id, not {len(places)}")
        columns = sorted(self.subsets[places[0]].columns)
        return linear_model(self.model_data, columns, self.intercept, self.arguments, self.call)

    def tidy(self) -> RFrame:
        """A row for each subset: its columns, ``r.squared``, ``adj.r.squared``, ``BIC`` and ``mallows_cp``."""
        return self.summary().tidy()

    @graphical
    def plot(
        self,
        labels: Sequence[str] | None = None,
        main: str | None = None,
        scale: str = "bic",
        col: Any = None,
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

    def _places(self, id: Any) -> np.ndarray:
        places = positions([] if id is None else id, len(self.subsets), "id")
        if len(places) == 0:
            raise ArgumentError(f"id must say which subset: a row of the summary, from 1 to {len(self.subsets)}")
        return places

    def _for_each(self, id: Any, compute: Callable[[Subset], Any]) -> Any:
        values = PlainList(compute(self.subsets[place]) for place in self._places(id))
        return values[0] if len(values) == 1 else values

    @cached_property
    def _all_names(self) -> pd.Index:
        return pd.Index([INTERCEPT, *self.plan.names], dtype=object)

    def _names(self, columns: Sequence[int]) -> pd.Index:
        return self._all_names[np.array([-1] * self.intercept + [*columns]) + 1]

    def _flags(self, columns: Any, intercept: bool = False) -> RVector:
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

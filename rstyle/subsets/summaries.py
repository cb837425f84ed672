"""The subsets that a search kept, with the criteria for choosing among them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import pandas as pd

from rstyle.graphics import graphical
from rstyle.results import Part, PlainVector, Result, RFrame, RMatrix
from rstyle.results.numbering import numbered
from rstyle.rtext.layout import missingness_lines
from rstyle.runtime.arguments import public, real_number
from rstyle.subsets import text
from rstyle.subsets.search import Subset

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from rstyle.subsets.result import SubsetSelection


@dataclass(frozen=True, eq=False, repr=False)
class SubsetSummary(Result):
    """A row for each subset. Its vectors count from 1, so ``bic.idxmin()`` is the ``id`` of the best by BIC.

    As in leaps, ``bic`` is measured from the model without predictors: n log(RSS / TSS) + q log n, for q coefficients.
    ``aic`` and `gic` are on the same scale. ``cp`` is NaN where the full model leaves no error variance to estimate.
    """

    r_classes = ("summary.regsubsets",)

    obj: SubsetSelection
    subsets: list[Subset]
    rows: float
    shows_matrix: bool
    logical: bool

    _components: ClassVar = ("which", "rsq", "rss", "adjr2", "cp", "bic", "outmat", "obj")

    @cached_property
    def sizes(self) -> np.ndarray:
        """Each subset's number of columns, without the intercept."""
        return np.array([len(subset.columns) for subset in self.subsets])

    @cached_property
    def ranks(self) -> np.ndarray:
        """Each subset's place among those of its size, from 1."""
        return np.arange(1, len(self.sizes) + 1) - np.searchsorted(self.sizes, self.sizes)

    @cached_property
    def _rss(self) -> np.ndarray:
        return np.array([subset.rss for subset in self.subsets])

    @cached_property
    def _membership(self) -> np.ndarray:
        """Whether each subset holds each of the fit's ``xnames``."""
        held = np.zeros((len(self.subsets), len(self.obj.column_order)), bool)
        columns = [column for subset in self.subsets for column in subset.columns]
        held[np.repeat(np.arange(len(held)), self.sizes), columns] = True
        return np.hstack([np.ones((len(held), int(self.obj.intercept)), bool), held[:, self.obj.column_order]])

    @property
    def _coefficient_counts(self) -> np.ndarray:
        return self.sizes + self.obj.intercept

    @property
    def which(self) -> RMatrix:
        return RMatrix(self._membership, numbered("id", map(str, self.sizes)), self.obj.xnames, copy=True)

    @property
    def outmat(self) -> RMatrix | None:
        if not self.shows_matrix:
            return None
        cells, labels, names = self.table()
        return RMatrix(cells, numbered("id", labels), names, dtype=None if self.logical else object, copy=True)

    def table(self) -> tuple[np.ndarray, list[str], list[str]]:
        """The cells, row labels and column names of ``outmat``."""
        first = int(self.obj.intercept)
        held = self._membership[:, first:]
        labels = [f"{size}  ( {rank} )" for size, rank in zip(self.sizes, self.ranks, strict=True)]
        return held if self.logical else np.where(held, "*", " "), labels, self.obj.xnames[first:]

    @property
    def rss(self) -> PlainVector:
        return PlainVector.of(self._rss.copy())

    @property
    def rsq(self) -> PlainVector:
        return PlainVector.of(1 - self._rss / self.obj.nullrss)

    @property
    def adjr2(self) -> PlainVector:
        df = self.rows - self._coefficient_counts
        inflation = (self.rows - self.obj.intercept) / np.where(df > 0, df, np.nan)
        return PlainVector.of(1 - inflation * self._rss / self.obj.nullrss)

    @property
    def cp(self) -> PlainVector:
        rank = self.obj.regressions.problem.solution.rank + self.obj.intercept
        estimable = rank < min(self.rows, self.obj.nn) and self.obj.sserr > 0
        variance = self.obj.sserr / (self.rows - rank) if estimable else np.nan
        return PlainVector.of(self._rss / variance - self.rows + 2 * self._coefficient_counts)

    @property
    def bic(self) -> PlainVector:
        return self.gic(np.log(self.rows))

    @property
    def aic(self) -> PlainVector:
        return self.gic(2)

    @public
    def gic(self, k: float) -> PlainVector:
        """The information criterion n log(RSS / TSS) + k q. R has no such method.

        It is NaN for a subset that has as many coefficients as there are rows.

        Parameters
        ----------
        k : float
            The penalty for each coefficient: 2 gives ``aic``, and log n gives ``bic``.
        """
        counts = self._coefficient_counts
        with np.errstate(divide="ignore"):
            values = self.rows * np.log(self._rss / self.obj.nullrss) + real_number(k, "k", 0) * counts
        return PlainVector.of(np.where(counts < self.obj.nn, values, np.nan))

    def criteria(self) -> pd.DataFrame:
        """The criteria under broom's names, a row for each subset."""
        named = {"r.squared": self.rsq, "adj.r.squared": self.adjr2, "BIC": self.bic, "mallows_cp": self.cp}
        return pd.DataFrame({name: values.to_numpy() for name, values in named.items()})

    def tidy(self) -> RFrame:
        """A row for each subset: its columns, ``r.squared``, ``adj.r.squared``, ``BIC`` and ``mallows_cp``."""
        return RFrame(pd.concat([pd.DataFrame(self._membership, columns=self.obj.xnames), self.criteria()], axis=1))

    @graphical
    def plot(self, *, ax: Sequence[Axes] | np.ndarray | None = None) -> np.ndarray:
        """RSS, adjusted R-squared, Cp and BIC against size, each with its optimum marked. R has no such plot.

        Parameters
        ----------
        ax : four Axes, optional
            Where to draw.
        """
        from rstyle.subsets.plots import plot_criteria

        return plot_criteria(self, ax)

    def r_text(self) -> str:
        """The printout of leaps, which does not count the incomplete rows."""
        return text.summary_text(self)

    def _text(self) -> str:
        return "\n".join([self.r_text(), *missingness_lines(self.obj.model_data.n_omitted)])

    def _tables(self) -> list[Part]:
        return text.summary_tables(self)

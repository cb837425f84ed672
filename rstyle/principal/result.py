"""The result of ``prcomp``, and its summary."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import pandas as pd

from rstyle.design import Design
from rstyle.design.matrix_input import MatrixDesign, numbered_names
from rstyle.errors import InputError
from rstyle.graphics import axes_for, graphical
from rstyle.principal.saved import SavedRotation, component_names
from rstyle.results import Part, PlainVector, Result, RFrame, RMatrix, RVector
from rstyle.results.by_row import ByRows, matrix_by_row
from rstyle.results.values import r_names
from rstyle.rtext.layout import matrix_text, vector_text
from rstyle.rtext.numbers import round_decimals
from rstyle.rtext.options import OPTIONS, fewer_digits
from rstyle.runtime.argument_types import MatrixLike
from rstyle.runtime.arguments import match_option, public, whole_number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TABLES = {"u": "scores", "samples": "scores", "scores": "scores", "x": "scores"}
_TABLES |= {"v": "loadings", "rotation": "loadings", "variables": "loadings", "loadings": "loadings"}
_TABLES |= {"d": "eigenvalues", "pcs": "eigenvalues", "eigenvalues": "eigenvalues"}

_COMPONENTS = ("sdev", "rotation", "center", "scale", "x")


@dataclass(frozen=True, eq=False, repr=False)
class PrincipalComponents(Result):
    """The components' standard deviations ``sdev``, their loadings ``rotation``, and the rows' scores ``x``."""

    deviations: np.ndarray  # of all the components, whether they are kept or not
    directions: np.ndarray  # (variables, kept)
    variables: list[str] | None
    centres: np.ndarray | None
    scales: np.ndarray | None
    scores: np.ndarray | None
    labels: pd.Index | None
    design: Design | None  # if the variables came from a formula
    n_rows: int

    r_classes = ("prcomp",)
    _components: ClassVar[tuple[str, ...]] = _COMPONENTS

    def keys(self) -> list[str]:
        return [name for name in self._components if name != "x" or self.scores is not None]

    @property
    def _count(self) -> int:
        return int(self.directions.shape[1])

    @property
    def sdev(self) -> PlainVector:
        return PlainVector.of(self.deviations.copy())

    @property
    def rotation(self) -> RMatrix:
        return RMatrix(self.directions, index=self.variables, columns=component_names(self._count), copy=True)

    def _by_variable(self, values: np.ndarray | None) -> RVector | bool:
        if values is None:
            return False
        return RVector(values, index=self.variables, copy=True) if self.variables else PlainVector.of(values.copy())

    @property
    def center(self) -> RVector | bool:
        return self._by_variable(self.centres)

    @property
    def scale(self) -> RVector | bool:
        return self._by_variable(self.scales)

    @property
    def x(self) -> ByRows | None:
        heads = component_names(self._count)
        return None if self.scores is None else matrix_by_row(self.scores.copy(), self.labels, heads)

    def _text(self) -> str:
        return self.print_text(OPTIONS.digits)

    def print_text(self, digits: int) -> str:
        lines = [f"Standard deviations (1, .., p={len(self.deviations)}):", vector_text(self.deviations, None, digits)]
        lines += ["", f"Rotation (n x k) = ({len(self.directions)} x {self._count}):"]
        rotation = matrix_text(list(self.directions.T), self.variables, component_names(self._count), digits=digits)
        return "\n".join([*lines, rotation])

    def _tables(self) -> list[Part]:
        return [self.summary().importance, self.rotation]

    def summary(self) -> ComponentsSummary:
        """The same result, with each component's share of the variance in ``importance``."""
        return ComponentsSummary(*(getattr(self, field.name) for field in fields(self)))

    @public
    def predict(self, newdata: MatrixLike | None = None) -> ByRows:
        """The scores of new rows.

        Parameters
        ----------
        newdata : DataFrame or matrix, optional
            The rows, whose columns are matched by name if they have names; by default those that were analysed.
        """
        if newdata is None:
            if (scores := self.x) is None:
                raise InputError("no scores are available: give newdata, or fit with retx=True")
            return scores
        return self.without_rows().predict(newdata)

    def without_rows(self) -> SavedRotation:
        names = tuple(self.variables or numbered_names(len(self.directions)))
        design = self.design or MatrixDesign(names, bool(self.variables), intercept=False, needs_offset=False)
        return SavedRotation(design, self.n_rows, self.centres, self.scales, self.directions)

    @public
    def to_r(self) -> str:
        """The source of an R function of a data frame, which gives its rows' scores."""
        return self.without_rows().to_r()

    @public
    def tidy(self, matrix: str = "u") -> RFrame:
        """One of the three tables in long form, with broom's columns.

        Parameters
        ----------
        matrix : str
            ``"u"`` or ``"scores"``; ``"v"``, ``"rotation"`` or ``"loadings"``; ``"d"``, ``"pcs"`` or ``"eigenvalues"``.
        """
        kind = _TABLES[match_option(matrix, tuple(_TABLES), "matrix")]
        if kind == "eigenvalues":
            table = RFrame(self.summary().importance.to_numpy().T, columns=["std.dev", "percent", "cumulative"])
            table.insert(0, "PC", np.arange(1, len(table) + 1))
            return table
        if kind == "loadings":
            head, values, names = (
                "column",
                self.directions,
                None if self.variables is None else np.array(self.variables),
            )
        else:
            head, values = "row", np.asarray(self.predict())
            names = None if self.labels is None else r_names(self.labels, counts_rows=True)
        rows = np.repeat(np.arange(1, len(values) + 1) if names is None else names, self._count)
        return RFrame({head: rows, "PC": np.tile(np.arange(1, self._count + 1), len(values)), "value": values.ravel()})

    @graphical
    def plot(self, npcs: int | None = None, type: str = "barplot", *, ax: Axes | None = None) -> Axes:
        """Draw the scree plot: the variances of the first components.

        Parameters
        ----------
        npcs : int, optional
            How many components; by default at most 10.
        type : {"barplot", "lines"}
            Whether to draw bars, or points joined by lines.
        ax : Axes, optional
            Where to draw.
        """
        count = 10 if npcs is None else whole_number(npcs, "npcs", 1, len(self.deviations))
        has_bars = match_option(type, ("barplot", "lines"), "type") == "barplot"
        variances, ax = self.deviations[:count] ** 2, axes_for(ax)
        numbers = np.arange(1, len(variances) + 1)
        # The bars stand where R's do, so that what is added to the plot falls in the same places.
        places = 1.2 * numbers - 0.5 if has_bars else numbers
        if has_bars:
            ax.bar(places, variances, width=1, facecolor="#BEBEBE", edgecolor="black", linewidth=0.75)
        else:
            ax.plot(places, variances, "o-", color="black", markerfacecolor="white", linewidth=1)
        ax.set_xticks(places, [str(number) for number in numbers])
        ax.set_ylabel("Variances")
        return ax


@dataclass(frozen=True, eq=False, repr=False)
class ComponentsSummary(PrincipalComponents):
    """Principal components with the table ``importance``, which is what it prints."""

    r_classes = ("summary.prcomp",)
    _components = (*_COMPONENTS, "importance")

    @property
    def importance(self) -> RMatrix:
        shares = self.deviations**2 / np.sum(self.deviations**2)
        rows = [self.deviations, round_decimals(shares, 5), round_decimals(np.cumsum(shares), 5)]
        names = ["Standard deviation", "Proportion of Variance", "Cumulative Proportion"]
        return RMatrix(np.array(rows), index=names, columns=component_names(len(shares)))

    def _text(self) -> str:
        return self.print_text(fewer_digits())

    def print_text(self, digits: int) -> str:
        total, table = len(self.deviations), self.importance.iloc[:, : self._count]
        which = f"first k={self._count} (out of {total}) " if self._count < total else ""
        body = matrix_text(list(table.to_numpy().T), table.index, table.columns, digits=digits)
        return f"Importance of {which}components:\n{body}"

    def _tables(self) -> list[Part]:
        return [self.importance]

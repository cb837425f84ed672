"""The table of ``influence.measures``, and its summary."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special

from rstyle.influence.abbreviations import abbreviated
from rstyle.influence.deletion import Deletion
from rstyle.results import Call, Part, Result, RFrame
from rstyle.results.by_row import ByRows, matrix_by_row
from rstyle.results.values import r_cells, r_names
from rstyle.rtext.identifiers import make_names
from rstyle.rtext.layout import frame_text, matrix_text
from rstyle.rtext.numbers import format_numbers, round_decimals
from rstyle.rtext.options import OPTIONS, fewer_digits
from rstyle.runtime.arguments import public, whole_number
from rstyle.values import Matrix, Vector, as_int, as_str, as_vector, character, integer, objects
from rstyle.values.printing import Style, printer

_OF_THE_FIT = ("dffit", "cov.r", "cook.d", "hat")


@dataclass(frozen=True, eq=False, repr=False)
class InfluenceMeasures(Result):
    """Every row's measures (``infmat``), and which of them are unusually large (``is_inf``)."""

    values: np.ndarray
    labels: pd.Index
    heads: tuple[str, ...]
    observations: int
    call: Call

    r_classes = ("infl",)
    _components = ("infmat", "is.inf", "call")

    @classmethod
    def of(cls, deletion: Deletion) -> InfluenceMeasures:
        fit = deletion.fit
        values = deletion.changes(standardised=True, spare_columns=len(_OF_THE_FIT))
        of_the_fit = [deletion.dffits(), deletion.covratio(), np.asarray(fit.cooks_distance()), deletion.hat]
        values[:, fit.rank :] = np.column_stack(of_the_fit)
        names = abbreviated(["1_" if name == "(Intercept)" else name for name in deletion.names])
        heads = (*(f"dfb.{name}" for name in names), *_OF_THE_FIT)
        return cls(values, deletion.labels, heads, int(np.count_nonzero(deletion.hat)), fit.call)

    @cached_property
    def flags(self) -> np.ndarray:
        """Which measures pass R's cut-offs."""
        n, k = self.observations, len(self.heads) - len(_OF_THE_FIT)
        flags = self.values > 1
        flags |= self.values < -1
        dffit, ratio, cook, hat = self.values[:, k:].T
        flags[:, k] = np.abs(dffit) > 3 * np.sqrt(k / (n - k))
        flags[:, k + 1] = np.abs(1 - ratio) > 3 * k / (n - k)
        flags[:, k + 2] = cook > special.fdtri(k, n - k, 0.5)
        flags[:, k + 3] = hat > 3 * k / n
        return flags

    @property
    def _is_flagged(self) -> np.ndarray:
        return np.asarray(self.flags.any(axis=1))

    @property
    def infmat(self) -> ByRows:
        return matrix_by_row(self.values.copy(), self.labels, self.heads)

    @property
    def is_inf(self) -> ByRows:
        return matrix_by_row(self.flags.copy(), self.labels, self.heads)

    def row_names(self) -> np.ndarray:
        return np.asarray(r_names(self.labels, counts_rows=True))

    def _table(self) -> pd.DataFrame:
        table = pd.DataFrame(self.values, index=self.row_names(), columns=list(self.heads))
        return table.assign(inf=np.where(self._is_flagged, "*", " "))

    def _text(self) -> str:
        return self.print_text(fewer_digits(4))

    def print_text(self, digits: int) -> str:
        table = self._table().set_axis(make_names([*self.heads, "inf"]), axis=1)
        return f"Influence measures of\n\t {self.call} :\n\n{frame_text(table, digits)}"

    def _tables(self) -> list[Part]:
        return [f"Influence measures of {self.call}", self._table()]

    def tidy(self) -> RFrame:
        """The measures of each row, with its name in ``row``, and in ``inf`` whether any of them is flagged."""
        table = RFrame(self.values, columns=list(self.heads), copy=True)
        table.insert(0, "row", self.row_names())
        return table.assign(inf=self._is_flagged)

    @public
    def summary(self, digits: int | None = None) -> InfluentialRows:
        """The rows that have a flagged measure.

        Parameters
        ----------
        digits : int, default 2
            The decimal places to print.
        """
        places = max(2, OPTIONS.digits - 5) if digits is None else whole_number(digits, "digits", 0, 22)
        chosen = self._is_flagged
        labels, names, call = self.labels[chosen], self.row_names()[chosen], str(self.call)
        return InfluentialRows(self.values[chosen], self.flags[chosen], labels, names, self.heads, call, places)


@dataclass(frozen=True, eq=False, repr=False)
class InfluentialRows(Result):
    """The measures of the rows that have a flagged one."""

    values: np.ndarray
    flags: np.ndarray
    labels: pd.Index | None
    row_names: np.ndarray
    heads: tuple[str, ...]
    call: str
    places: int

    _components = ("infmat",)

    @property
    def infmat(self) -> ByRows:
        return matrix_by_row(self.values.copy(), self.labels, self.heads)

    def _cells(self) -> np.ndarray:
        numbers = format_numbers(round_decimals(self.values, self.places).ravel())
        return np.char.add(np.array(numbers, str).reshape(self.values.shape), np.where(self.flags, "_*", ""))

    def _text(self) -> str:
        title = f"Potentially influential observations of\n\t {self.call} :\n"
        if not len(self.values):
            return f"{title}NONE\nnumeric(0)"
        return f"{title}\n{matrix_text(list(self._cells().T), self.row_names, self.heads, quote=False)}"

    def _tables(self) -> list[Part]:
        table = pd.DataFrame(self._cells(), index=self.row_names, columns=list(self.heads))
        return [f"Potentially influential observations of {self.call}", table if len(table) else "None."]

    def tidy(self) -> RFrame:
        """The measures of each flagged row, with its name in ``row``."""
        table = RFrame(self.values, columns=list(self.heads), copy=True)
        table.insert(0, "row", self.row_names)
        return table

    def to_r_value(self) -> Vector:
        """As in R, the matrix of those rows. Its attributes hold what else the printout needs."""
        matrix = r_cells(self.values).with_dim(self.values.shape, [objects(self.row_names), objects(self.heads)])
        attributes = {"class": character(["summary.infl", "matrix", "array"]), "flags": r_cells(self.flags)}
        return matrix.with_attributes(attributes | {"call": character([self.call]), "places": integer([self.places])})


@printer("summary.infl")
def _summary_lines(x: Vector, style: Style) -> list[str]:
    assert isinstance(x, Matrix)
    values, flags = (as_vector(part).numbers().reshape(x.dim or -1, order="F") for part in (x, x.attributes["flags"]))
    names, heads = ([] if labels is None else list(labels) for labels in (x.labels(0), x.labels(1)))
    call, places = as_str(x.attributes["call"]), as_int(x.attributes["places"])
    return repr(InfluentialRows(values, flags > 0, None, np.array(names), tuple(heads), call, places)).split("\n")

"""Leverage, standardised residuals and the other measures of each row's influence."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from rstyle.graphics import graphical
from rstyle.linear.base import Regression
from rstyle.results.by_row import ByRow, by_row
from rstyle.runtime.argument_types import NumbersLike, PerRowLike
from rstyle.runtime.arguments import match_option, public

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# A leverage above this differs from 1 only by rounding. Its row is fitted exactly, and has no standardised residual.
_FULL_LEVERAGE = 1 - 1e-12


class InfluenceMethods(Regression):
    """The influence measures and the diagnostic plot, which ``lm`` and ``glm`` fits share."""

    @cached_property
    def leverages(self) -> np.ndarray:
        hat = self.working_weights * self.solution.leverage(self.model_data.x)
        hat[hat > _FULL_LEVERAGE] = 1.0
        return hat

    @property
    def one_minus_leverages(self) -> np.ndarray:
        """One minus the leverage, or NaN where that is zero."""
        return np.where(self.leverages < 1, 1 - self.leverages, np.nan)

    def standardised_values(self, kind: str) -> np.ndarray:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.residual_values(kind) / np.sqrt(self.dispersion * self.one_minus_leverages)

    def deleted_sigma(self) -> np.ndarray:
        """The residual standard deviation without each row."""
        squares = self.residual_values("deviance") ** 2
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.sqrt((squares.sum() - np.nan_to_num(squares / self.one_minus_leverages)) / (self.df_residual - 1))

    def cooks_values(self) -> np.ndarray:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.standardised_values("pearson") ** 2 * self.leverages / (self.one_minus_leverages * self.rank)

    def _observed(self, values: np.ndarray, fill: float = np.nan) -> ByRow:
        """The values without the rows of weight zero, and with ``fill`` for incomplete rows under ``na.exclude``."""
        model = self.model_data
        used = slice(None) if self.nobs() == model.n_rows else model.pad(self.working_weights) != 0
        return by_row(model.pad(values, fill)[used], model.padded_labels[used])

    def hatvalues(self) -> ByRow:
        """The leverage of each row. Like the other influence measures, it leaves out rows of weight zero."""
        return self._observed(self.leverages, fill=0.0)

    @public
    def rstandard(self, type: str | None = None) -> ByRow:
        """The residuals, each divided by its standard deviation.

        Parameters
        ----------
        type : str, optional
            For ``lm``, ``"sd.1"`` (the default), or ``"predictive"`` for the leave-one-out errors. For ``glm``,
            ``"deviance"`` (the default) or ``"pearson"``.
        """
        kinds = ("deviance", "pearson") if self.call.name == "glm" else ("sd.1", "predictive")
        kind = kinds[0] if type is None else match_option(type, kinds, "type")
        if kind == "predictive":
            return self._observed(self.residual_values("deviance") / self.one_minus_leverages)
        return self._observed(self.standardised_values("pearson" if kind == "pearson" else "deviance"))

    def rstudent(self) -> ByRow:
        """The residuals, each scaled by a fit without its row. For a ``glm`` this is Williams's approximation."""
        deviance, pearson = self.residual_values("deviance"), self.residual_values("pearson")
        values = np.sign(deviance) * np.sqrt(deviance**2 + self.leverages * pearson**2 / self.one_minus_leverages)
        with np.errstate(divide="ignore", invalid="ignore"):
            return self._observed(values if self.dispersion_df == np.inf else values / self.deleted_sigma())

    def cooks_distance(self) -> ByRow:
        """Cook's distance: how far leaving out each row moves the coefficients."""
        return self._observed(self.cooks_values())

    @graphical
    def plot(
        self,
        which: int | Sequence[int] | np.ndarray = (1, 2, 3, 5),
        *,
        caption: str | Sequence[str] | None = None,
        sub_caption: str | None = None,
        main: str = "",
        id_n: int | None = 3,
        labels_id: PerRowLike | None = None,
        qqline: bool = True,
        cook_levels: NumbersLike | None = (0.5, 1.0),
        add_smooth: bool = True,
        iter_smooth: int | None = None,
        ax: Axes | Sequence[Axes] | np.ndarray | None = None,
    ) -> Axes | np.ndarray:
        """Draw R's diagnostic panels.

        Parameters
        ----------
        which : int or sequence of int
            1: residuals against fitted values. 2: their Q-Q plot. 3: their size against fitted values. 4: Cook's
            distances. 5: residuals against leverage. 6: Cook's distances against leverage.
        caption : sequence of str, optional
            Titles for the six panels, in place of R's.
        sub_caption : str, optional
            The line that names the model; by default its call.
        main : str
            A further title above each panel.
        id_n : int or None
            How many of the most extreme rows to label.
        labels_id : sequence, optional
            A label for each row, in place of the data's.
        qqline : bool
            Whether the Q-Q plot has a line through the quartiles.
        cook_levels : sequence of float
            The Cook's distances whose contours panel 5 shows.
        add_smooth : bool
            Whether to add lowess curves.
        iter_smooth : int, optional
            The number of robustness iterations for those curves. By default it is 3 for ``lm`` and none for ``glm``.
        ax : Axes or array of Axes, optional
            Where to draw, one for each panel.

        Returns
        -------
        Axes or array of Axes
        """
        from rstyle.linear import plots

        style = plots.Style.checked(self, id_n, qqline, cook_levels, add_smooth, iter_smooth)
        return plots.diagnostic_panels(self, which, style, labels_id, (caption, sub_caption, main), ax)

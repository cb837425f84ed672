"""R's six diagnostic panels for ``lm`` and ``glm`` fits."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from scipy.special import ndtri

from rstyle.errors import InputError, listing, warn
from rstyle.graphics import panels
from rstyle.linear import markings
from rstyle.numerics.tails import probability_points
from rstyle.results.plotting import literal
from rstyle.runtime.argument_types import NumbersLike, PerRowLike
from rstyle.runtime.arguments import flag, real_number, whole_number

if TYPE_CHECKING:
    from rstyle.linear.influence import InfluenceMethods


CAPTIONS = (
    "Residuals vs Fitted",
    "Q-Q Residuals",
    "Scale-Location",
    "Cook's distance",
    "Residuals vs Leverage",
    "Cook's dist vs Leverage* $h_{ii}/(1-h_{ii})$",
)
_LONGEST_CALL = 60


@dataclass(frozen=True)
class Style:
    """The options of ``plot`` that all panels share."""

    labelled: int  # how many of the most extreme rows get a label
    qqline: bool
    cook_levels: tuple[float, ...]
    smoothing: int | None  # lowess' robustness iterations; None for no curve

    @classmethod
    def checked(
        cls,
        fit: InfluenceMethods,
        id_n: int | None,
        qqline: bool,
        cook_levels: NumbersLike | None,
        add_smooth: bool,
        iter_smooth: int | None,
    ) -> Style:
        default = 0 if fit.call.name == "glm" else 3
        iterations = default if iter_smooth is None else whole_number(iter_smooth, "iter_smooth", 0)
        levels = [] if cook_levels is None else np.ravel(cook_levels).tolist()
        return cls(
            whole_number(id_n or 0, "id_n", 0),
            flag(qqline, "qqline"),
            tuple(real_number(level, "cook_levels", 0) for level in levels),
            iterations if flag(add_smooth, "add_smooth") else None,
        )


@dataclass(frozen=True, eq=False)
class Panels:
    """Draws the panels from the rows that have weight."""

    fit: InfluenceMethods
    style: Style
    labels: np.ndarray | pd.Index
    used: np.ndarray

    @property
    def is_glm(self) -> bool:
        return self.fit.call.name == "glm"

    @property
    def fitted_label(self) -> str:
        return "Predicted values" if self.is_glm else "Fitted values"

    @property
    def standardised_label(self) -> str:
        return "Std. Pearson resid." if self.is_glm else "Standardized residuals"

    def scatter(self, ax: Axes, x: np.ndarray, y: np.ndarray, extremity: np.ndarray, smooth: bool = True) -> None:
        shown = self.used & np.isfinite(x) & np.isfinite(y)
        markings.points(ax, x[shown], y[shown])
        if smooth and self.style.smoothing is not None:
            markings.lowess_curve(ax, x[shown], y[shown], self.style.smoothing)
        self.label(ax, x, y, extremity)

    def label(self, ax: Axes, x: np.ndarray, y: np.ndarray, extremity: np.ndarray) -> None:
        shown = np.flatnonzero(self.used & np.isfinite(x) & np.isfinite(y))
        chosen = shown[np.argsort(-extremity[shown], kind="stable")[: self.style.labelled]]
        markings.label_points(ax, x[chosen], y[chosen], self.labels[chosen])

    def residuals_vs_fitted(self, ax: Axes) -> None:
        residuals = self.fit.residual_values("pearson" if self.is_glm else "response")
        markings.horizontal_guide(ax, 0)
        self.scatter(ax, self.fit.eta, residuals, np.abs(residuals))
        ax.set(xlabel=self.fitted_label, ylabel="Pearson Residuals" if self.is_glm else "Residuals")

    def quantiles(self, ax: Axes) -> None:
        """The normal Q-Q plot. For a ``glm``, the absolute residuals are set against the half-normal distribution."""
        values = np.where(self.used, self.fit.standardised_values("deviance"), np.nan)
        values = np.abs(values) if self.is_glm else values
        finite = np.flatnonzero(np.isfinite(values))
        count, shares = len(finite), np.full(len(values), np.nan)
        shares[finite[np.argsort(values[finite])]] = probability_points(count)

        def theory(share: np.ndarray) -> np.ndarray:
            return np.asarray(ndtri((1 + share) / 2 if self.is_glm else share))

        if self.style.qqline and count > 1:
            quartiles = np.array([0.25, 0.75])
            ends = np.column_stack([theory(quartiles), np.nanquantile(values, quartiles)])
            markings.sloping_guide(ax, ends[0], ends[1])
        self.scatter(ax, theory(shares), values, np.abs(values), smooth=False)
        ylabel = "|Std. Deviance resid.|" if self.is_glm else self.standardised_label
        ax.set(xlabel="Theoretical Quantiles", ylabel=ylabel)

    def scale_location(self, ax: Axes) -> None:
        roots = np.sqrt(np.abs(self.fit.standardised_values("pearson")))
        ax.update_datalim([(0, 0)], updatex=False)
        self.scatter(ax, self.fit.eta, roots, roots)
        words = self.standardised_label.replace(" ", r"\ ")
        ax.set(xlabel=self.fitted_label, ylabel=rf"$\sqrt{{|\mathrm{{{words}}}|}}$")

    def cooks_distances(self, ax: Axes) -> None:
        distances, numbers = self.fit.cooks_values(), np.cumsum(self.used).astype(float)
        markings.spikes(ax, numbers[self.used], distances[self.used])
        self.label(ax, numbers, distances, distances)
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        ax.set(xlabel="Obs. number", ylabel="Cook's distance")

    def residuals_vs_leverage(self, ax: Axes) -> None:
        hat, values = self.fit.leverages, self.fit.standardised_values("pearson")
        markings.horizontal_guide(ax, 0)
        ax.set_ylabel(self.standardised_label)
        if self.fit.xlevels and np.ptp(hat[self.used]) < 1e-10 * hat.max():
            self._residuals_vs_levels(ax, values)
            return
        markings.vertical_guide(ax, 0)
        self.scatter(ax, hat, values, self.fit.cooks_values())
        ax.set_xlabel("Leverage")
        if self.style.cook_levels and self.fit.rank:
            markings.cook_contours(ax, self.style.cook_levels, self.fit.rank)

    def _residuals_vs_levels(self, ax: Axes, values: np.ndarray) -> None:
        """In a balanced design every leverage is the same, so the combinations of levels take its place."""
        frame, levels = self.fit.model_data.frame(), self.fit.xlevels
        places, cells = np.zeros(len(frame)), 1.0
        for name, names in levels.items():
            places = places * len(names) + pd.Categorical(frame[name].astype(str), names).codes
            cells *= len(names)
        name, names = next(iter(levels.items()))
        width = cells / len(names)
        self.scatter(ax, places, values, np.abs(values))
        for edge in width * np.arange(len(names) + 1) - 0.5:
            markings.vertical_guide(ax, edge, "--")
        crowded = len(names) * max(map(len, names)) > 45
        ticks = width * np.arange(len(names)) + (width - 1) / 2
        ax.set_xticks(ticks, [literal(level) for level in names], rotation=90 if crowded else 0)
        ax.set_xlabel(f"Factor Level Combinations ({literal(name)})")
        ax.set_title("Constant Leverage:\nResiduals vs Factor Levels")

    def cooks_vs_leverage(self, ax: Axes) -> None:
        odds, distances = self.fit.leverages / self.fit.one_minus_leverages, self.fit.cooks_values()
        ax.update_datalim([(0, 0)])
        self.scatter(ax, odds, distances, distances)
        if self.fit.rank:
            markings.residual_rays(ax, np.abs(self.fit.standardised_values("pearson")), self.fit.rank)
        right = ax.get_xlim()[1]
        leverages = np.asarray(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, right / (1 + right)))
        leverages = leverages[leverages <= right / (1 + right)]
        ax.set_xticks(leverages / (1 - leverages), [f"{value:g}" for value in leverages])
        ax.set(xlabel="Leverage $h_{ii}$", ylabel="Cook's distance")


_DRAWERS: tuple[Callable[[Panels, Axes], None], ...] = (
    Panels.residuals_vs_fitted,
    Panels.quantiles,
    Panels.scale_location,
    Panels.cooks_distances,
    Panels.residuals_vs_leverage,
    Panels.cooks_vs_leverage,
)


def diagnostic_panels(
    fit: InfluenceMethods,
    which: int | Sequence[int] | np.ndarray,
    style: Style,
    labels_id: PerRowLike | None,
    titles: tuple[str | Sequence[str] | None, str | None, str],
    ax: Axes | Sequence[Axes] | np.ndarray | None,
) -> Axes | np.ndarray:
    numbers = sorted({whole_number(number, "which", 1, len(_DRAWERS)) for number in np.atleast_1d(which)})
    if not numbers:
        raise InputError("which must name at least one of the panels 1 to 6")
    caption, sub_caption, main = titles
    captions = CAPTIONS if caption is None else [literal(text) for text in np.atleast_1d(caption)] + [""] * 6
    model = fit.model_data
    labels = model.row_labels if labels_id is None else model.align(labels_id, "labels_id")
    drawer = Panels(fit, style, labels, fit.working_weights > 0)
    if numbers != [1] and (exact := fit.leverages == 1).any():
        warn(f"not plotting observations with leverage one: {listing(labels[exact])}")
    axes = panels(ax, len(numbers))
    for number, each in zip(numbers, axes, strict=True):
        each.set_title(captions[number - 1], wrap=True)
        each.margins(0.05, 0.1)
        _DRAWERS[number - 1](drawer, each)
        if main:
            each.set_title(f"{literal(main)}\n{each.get_title()}")
    if name := literal(_model_name(fit) if sub_caption is None else sub_caption):
        _name_the_model(axes, name, are_given=ax is not None)
    return axes[0] if len(axes) == 1 else axes


def _name_the_model(axes: np.ndarray, name: str, are_given: bool) -> None:
    """The name goes under a panel that stands alone, or above a grid of ours. A grid of the caller's gets none."""
    if len(axes) == 1 or (not are_given and axes[0].figure is not axes[1].figure):
        for each in axes:
            each.set_xlabel(f"{each.get_xlabel()}\n{name}", wrap=True)
    elif not are_given and axes[0].get_gridspec() is not None:
        axes[0].figure.suptitle(name, wrap=True)


def _model_name(fit: InfluenceMethods) -> str:
    formula = fit.call.arguments.get("formula", fit.model_formula())
    return f"{fit.call.name}({textwrap.shorten(formula, _LONGEST_CALL, placeholder=' ...')})"

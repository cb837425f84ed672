"""The influence plot: studentised residuals against leverages, in circles whose areas are Cook's distances."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.diagnostics.observations import (
    Observations,
    require_residual_df,
)
from rstyle.diagnostics.regression_plots.drawn import Drawn, plot_giving
from rstyle.diagnostics.regression_plots.identification import Identification, IdLike
from rstyle.errors import InputError
from rstyle.graphics import axes_for
from rstyle.graphics.colours import colour_of
from rstyle.linear.estimates import LinearFit, linear_fit
from rstyle.results import RFrame
from rstyle.results.by_row import frame_by_row
from rstyle.rtext.layout import frame_text
from rstyle.rtext.numbers import format_number
from rstyle.runtime.arguments import flag, real_number
from rstyle.values.labels import are_identities

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_POINTS_PER_SCALE = 3.6
_MANY_POINTS = 5_000


class InfluentialRows(RFrame):
    """The rows that an influence plot labels. It prints as R's data frame."""

    def __repr__(self) -> str:
        return frame_text(self)

    def tidy(self) -> RFrame:
        """The table with its labels in the column ``row``."""
        return RFrame(pd.DataFrame(self).reset_index(names="row"))


@plot_giving("value")
def influencePlot(
    model: LinearFit,
    scale: float = 10,
    *,
    id: IdLike = True,
    fill: bool = True,
    fill_col: str = "blue",
    fill_alpha: float = 0.5,
    ax: Axes | None = None,
) -> Drawn:
    """Plot each row's studentised residual against its leverage, in a circle whose area is its Cook's distance.

    Mirrors R's ``car::influencePlot``. The guides are at residuals of -2, 0 and 2, and at twice and three times the
    mean leverage.

    Parameters
    ----------
    model : lm or glm fit
        The model.
    scale : float
        The size of the largest circle.
    id : bool or dict
        Whether to label the most extreme points. A dict such as ``dict(n=3, method="x")`` gives their number, and may
        give ``labels``. Method ``"x"`` or ``"y"`` takes the points farthest from the mean along that axis, and ``"r"``
        takes those farthest from zero vertically.
    fill : bool
        Whether to fill the circles, more deeply for a larger distance.
    fill_col, fill_alpha : optional
        The colour of the filling, and its greatest opacity.
    ax : Axes, optional
        Where to draw.

    Returns
    -------
    DataFrame or None
        ``StudRes``, ``Hat`` and ``CookD`` of the labelled rows: by default the two most extreme by each.

    Examples
    --------
    >>> from rstyle import data, influencePlot, lm
    >>> list(influencePlot(lm("mpg ~ wt", data("mtcars")), id={"n": 1}).index)
    ['Lincoln Continental', 'Chrysler Imperial', 'Fiat 128']
    """
    from rstyle.diagnostics.regression_plots.drawing import label_rows

    fit = linear_fit(model, "influencePlot")
    require_residual_df(fit, "influencePlot", 2)
    rows, labelling = Observations(fit), Identification.of(id)
    residuals, hat, cook = rows.residuals("rstudent"), rows.measure(fit.hatvalues()), rows.measure(fit.cooks_distance())
    if np.isnan(cook).all():
        raise InputError("the model fits every row exactly, so no residual can be studentised")
    scale, opacity = real_number(scale, "scale", 0, 100), real_number(fill_alpha, "fill_alpha", 0, 1)
    colour, ax = colour_of(str(fill_col)), axes_for(ax)
    _draw(ax, hat, residuals, cook, scale, (colour, opacity) if flag(fill, "fill") else None)
    labels = labelling.row_labels(rows)
    chosen = np.sort(labelling.chosen(hat, residuals, [np.abs(residuals), hat, cook]))
    label_rows(ax, hat, residuals, labels, chosen)
    if not len(chosen):
        return Drawn([ax], None)
    columns = {"StudRes": residuals[chosen], "Hat": hat[chosen], "CookD": cook[chosen]}
    table = InfluentialRows(columns, index=labels[chosen])
    return Drawn([ax], table if are_identities(labels) else frame_by_row(table))


def _draw(
    ax: Axes, hat: np.ndarray, residuals: np.ndarray, cook: np.ndarray, scale: float, filling: tuple[str, float] | None
) -> None:
    from matplotlib.colors import LinearSegmentedColormap, to_rgba

    shares = np.nan_to_num(cook / np.nanmax(cook))
    colour, opacity = filling or ("white", 0.0)
    shades = LinearSegmentedColormap.from_list("", [to_rgba(colour, 0), to_rgba(colour, opacity)])
    areas, is_crowd = shares * (_POINTS_PER_SCALE * scale) ** 2, len(hat) > _MANY_POINTS
    ax.scatter(hat, residuals, areas, shades(shares), edgecolors="black", linewidths=0.7, rasterized=is_crowd)
    ax.margins(0.08, 0.1)
    ax.set(xlabel="Hat-Values", ylabel="Studentized Residuals", xlim=ax.get_xlim(), ylim=ax.get_ylim())
    for height in (-2, 0, 2):
        ax.axhline(height, color="black", linestyle="--", linewidth=0.8)
    for multiple in (2, 3):
        ax.axvline(multiple * hat.mean(), color="black", linestyle="--", linewidth=0.8)
    if filling:
        key = ax.inset_axes((0.3, 1.015, 0.45, 0.035), xticks=[], yticks=[])
        key.imshow(np.linspace(0, 1, 64)[None], cmap=shades, aspect="auto")
        key.text(-0.02, 0.5, "Cook's D: 0", transform=key.transAxes, ha="right", va="center", size=8)
        key.text(1.02, 0.5, format_number(np.nanmax(cook), 3), transform=key.transAxes, va="center", size=8)
        ax.set_title("", y=1.05)

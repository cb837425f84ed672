"""The cross-validation curve."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from rstyle.graphics import axes_for
from rstyle.graphics.fitting import counts_on_top
from rstyle.results.plotting import literal


def plot_error_curve(
    places: np.ndarray,
    mean: np.ndarray,
    standard_error: np.ndarray,
    chosen: Sequence[float],
    *,
    xlabel: str,
    ylabel: str,
    counts: np.ndarray | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The mean error with its error bars, a dotted line at each chosen place, and the models' sizes along the top."""
    ax = axes_for(ax)
    ax.errorbar(
        places, mean, standard_error, fmt="o", color="red", markersize=3.5, ecolor="darkgrey", elinewidth=1, capsize=2
    )
    for place in chosen:
        ax.axvline(place, color="black", linestyle=":", linewidth=1)
    ax.set(xlabel=xlabel, ylabel=literal(ylabel))
    if counts is not None:
        counts_on_top(ax, places, counts)
    return ax

"""The half-normal plot, on which unusually large leverages or distances stand out."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from scipy import special

from rstyle.errors import InputError
from rstyle.graphics import axes_for, graphical
from rstyle.results.plotting import literal


@graphical
def half_normal_plot(values: np.ndarray, count: int, labels: list[str], *, ax: Axes | None = None) -> Axes:
    """The `count` largest values are shown by their labels, in place of points."""
    sizes = np.abs(values)
    order = np.argsort(sizes, kind="stable")[: np.count_nonzero(~np.isnan(sizes))]
    n = len(order)
    if not 0 <= count <= n or not n:
        raise InputError(f"nlab must be between 0 and the number of values, {n}, not {count}")
    quantiles, ax = special.ndtri((n + np.arange(1, n + 1)) / (2 * n + 1)), axes_for(ax)
    plain = n - count
    ax.plot(quantiles[:plain], sizes[order[:plain]], "o", color="black", markerfacecolor="none", markeredgewidth=0.75)
    for quantile, row in zip(quantiles[plain:], order[plain:], strict=True):
        ax.text(quantile, sizes[row], literal(labels[row]), ha="center", va="center", in_layout=False)
    ax.update_datalim([(quantiles[0], 0), (quantiles[-1], sizes[order[-1]])])
    ax.autoscale_view()
    ax.set_xlabel("Half-normal quantiles")
    return ax

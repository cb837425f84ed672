"""The plots of a Box-Cox profile and of a ridge trace."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from scipy import special

from rstyle.graphics import axes_for
from rstyle.graphics.colours import DEFAULT_PALETTE

_LINE_TYPES = ("-", "--", ":", "-.", (0, (7, 3)))


def profile_plot(powers: np.ndarray, likelihoods: np.ndarray, ax: Axes | None) -> Axes:
    ax, order = axes_for(ax), np.argsort(powers)
    x, y = powers[order], likelihoods[order]
    best, limit = int(y.argmax()), y.max() - special.chdtri(1, 0.05) / 2
    ax.plot(x, y, color="black", linewidth=1)
    ax.axhline(limit, color="black", linestyle=":", linewidth=1)
    ax.annotate("95%", (x[0], limit), xytext=(0, 3), textcoords="offset points")
    marks = [(x[best], y[best])] if 0 < best < len(x) - 1 else []
    # The interval ends where the profile, on its way down from the peak, crosses the limit.
    for side in (np.s_[: best + 1], np.s_[len(x) - 1 : best - len(x) - 1 : -1]):
        if y[side][0] < limit:
            marks.append((np.interp(limit, y[side], x[side]), limit))
    bottom, top = ax.get_ylim()
    ax.vlines([at for at, _ in marks], bottom, [height for _, height in marks], "black", ":", linewidth=1)
    ax.set(xlabel="λ", ylabel="log-Likelihood", ylim=(bottom, top))
    return ax


def ridge_trace(penalties: np.ndarray, coefficients: np.ndarray, ax: Axes | None) -> Axes:
    """`coefficients` has a row for each predictor. The curves take R's colours and line types in turn."""
    ax = axes_for(ax)
    for place, curve in enumerate(coefficients):
        colour, line_type = DEFAULT_PALETTE[place % 6], _LINE_TYPES[place % len(_LINE_TYPES)]
        ax.plot(penalties, curve, color=colour, linestyle=line_type, linewidth=1, marker="o" * (len(curve) == 1))
    ax.set(xlabel="λ", ylabel="Scaled coefficients")
    return ax

"""The bar chart of variance inflation factors."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from rstyle.graphics import axes_for
from rstyle.graphics.fitting import NameFitter
from rstyle.graphics.pages import make_room
from rstyle.results.plotting import literal

_GUIDES = {5: "--", 10: ":"}
# Past this value a linear axis would squeeze the guides against its start.
_MOST_LINEAR = 100
_INCHES_PER_BAR, _INCHES_PER_LETTER, _MOST_INCHES = 0.24, 0.085, 100


def inflation_bars(labels: Iterable[object], heights: np.ndarray, title: str, ax: Axes | None) -> Axes:
    """A horizontal bar for each term, the first at the top, with its value at its end."""
    names = [literal(label) for label in labels]
    width = 5.5 + _INCHES_PER_LETTER * max(map(len, names), default=0)
    ax = axes_for(ax, (width, min(max(3.0, 1.2 + _INCHES_PER_BAR * len(names)), _MOST_INCHES)))
    make_room(ax, left=max(map(len, names), default=0) - 2)
    bars = ax.barh(np.arange(len(names)), heights, color="0.72", edgecolor="0.25", linewidth=0.6, tick_label=names)
    for guide, style in _GUIDES.items():
        ax.axvline(guide, color="black", linestyle=style, linewidth=1)
        ax.annotate(
            str(guide), (guide, 1), (0, 3), xycoords=("data", "axes fraction"), textcoords="offset points", ha="center"
        )
    values = [f"{height:,.0f}" if height >= 100 else f"{height:.3g}" for height in heights]
    backing = {"facecolor": "white", "linewidth": 0, "pad": 0.5}
    NameFitter(ax, "y", ax.bar_label(bars, values, padding=3, fontsize="small", bbox=backing))
    longest = float(heights.max(initial=max(_GUIDES)))
    if longest > _MOST_LINEAR:
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
        ax.xaxis.set_minor_formatter(NullFormatter())
        ax.set_xlim(0.8, longest**1.2)
    else:
        ax.set_xlim(0, 1.12 * longest)
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.set_xlabel(title, wrap=True)
    return ax

"""What the plots of results share. `rstyle.graphics` gives them their Axes."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DIGITS_ALONG_TOP = 44
_DIGIT_WIDTH = 0.7
"""As a share of the size of the font."""


def literal(text: object) -> str:
    """A user's text for a label, so that matplotlib does not read what lies between dollar signs as mathematics."""
    return str(text).replace("$", r"\$")


def plot_values(values: pd.Series | pd.DataFrame) -> Axes:
    """pandas' own plot of a vector or table, with its labels kept as text."""

    def escaped(label: Hashable) -> Hashable:
        return literal(label) if isinstance(label, str) else label

    if isinstance(values, pd.Series):
        return pd.Series(values).rename(index=escaped).rename_axis(index=escaped).plot()
    table = pd.DataFrame(values).rename(index=escaped, columns=escaped)
    return table.rename_axis(index=escaped, columns=escaped).plot()


def counts_on_top(ax: Axes, places: np.ndarray, counts: np.ndarray) -> None:
    """Write the models' sizes along the top, at some of their places, spaced so that none overlap."""
    places, counts = np.asarray(places, dtype=float), np.asarray(counts)
    points = float(ax.xaxis.label.get_fontsize())
    digits = min(_DIGITS_ALONG_TOP, ax.bbox.width * 72 / ax.figure.dpi / (_DIGIT_WIDTH * points))
    most = min(14, max(1, digits // (len(str(counts.max(initial=0))) + 1)))
    gap = np.ptp(places) / most if len(places) else 0.0
    chosen: list[int] = []
    for index in np.argsort(places, kind="stable"):
        if not chosen or places[index] - places[chosen[-1]] > gap * 0.999:
            chosen.append(index)
    top = ax.secondary_xaxis("top")
    top.set_xticks(places[chosen], [str(count) for count in counts[chosen]], fontsize=points)

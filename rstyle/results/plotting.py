"""What all plots share. Importing this module loads matplotlib."""

import math
from collections.abc import Hashable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rstyle.errors import InputError

_PANEL_INCHES = (5.2, 4.0)
_DIGITS_ALONG_TOP = 44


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


def axes_for(ax: Axes | None, size: tuple[float, float] | None = None) -> Axes:
    """The given Axes, or those of a new figure of that size in inches."""
    return plt.subplots(figsize=size, layout="constrained")[1] if ax is None else ax


def panels(ax: Any, count: int) -> np.ndarray:
    """A flat array of ``count`` Axes: the given ones, or a grid on a new figure."""
    if ax is not None:
        given = np.array(ax, dtype=object).ravel()
        if len(given) < count:
            raise InputError(f"this plot has {count} panels, so ax must hold {count} Axes, not {len(given)}")
        return given[:count]
    columns = math.ceil(math.sqrt(count))
    rows = math.ceil(count / columns)
    size = None if count == 1 else (_PANEL_INCHES[0] * columns, _PANEL_INCHES[1] * rows)
    figure = plt.figure(figsize=size, layout="constrained")
    return np.array([figure.add_subplot(rows, columns, place + 1) for place in range(count)], dtype=object)


def counts_on_top(ax: Axes, places: np.ndarray, counts: np.ndarray) -> None:
    """Write the models' sizes along the top, at some of their places, spaced so that none overlap."""
    places, counts = np.asarray(places, dtype=float), np.asarray(counts)
    most = min(14, _DIGITS_ALONG_TOP // (len(str(counts.max(initial=0))) + 1))
    gap = np.ptp(places) / most if len(places) else 0.0
    chosen: list[int] = []
    for index in np.argsort(places, kind="stable"):
        if not chosen or places[index] - places[chosen[-1]] > gap * 0.999:
            chosen.append(index)
    top = ax.secondary_xaxis("top")
    top.set_xticks(places[chosen], [str(count) for count in counts[chosen]])

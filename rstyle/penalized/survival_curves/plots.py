"""The plot of survival curves."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rstyle.graphics import axes_for
from rstyle.results.plotting import literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from rstyle.penalized.survival_curves.result import SurvivalCurves

_SCALES = {
    "S": ("Survival probability", lambda hazard: np.exp(-hazard)),
    "event": ("Probability of the event", lambda hazard: -np.expm1(-hazard)),
    "cumhaz": ("Cumulative hazard", lambda hazard: hazard),
}
# Curves differ in both colour and dash, so that they can be told apart in grey.
_DASHES = ("-", "--", "-.", ":")
_MOST_IN_LEGEND = 10


def plot_curves(curves: SurvivalCurves, mark_time: bool, fun: str, ax: Axes | None) -> Axes:
    ax = axes_for(ax)
    ylabel, transform = _SCALES[fun]
    lines = []
    for part in curves.parts:
        time = np.append(min(0.0, part.time[0]), part.time)
        heights = transform(np.pad(part.hazard, [(1, 0), (0, 0)]))
        marked = (np.flatnonzero(part.censored) + 1).tolist()
        lines += ax.step(time, heights, where="post", linewidth=1.2, marker="+" if mark_time else "", markevery=marked)
    for number, line in enumerate(lines):
        line.set(linestyle=_DASHES[number % len(_DASHES)])
    if curves.names is not None and 1 < len(lines) <= _MOST_IN_LEGEND:
        ax.legend(lines, [literal(name) for name in curves.names], frameon=False)
    ax.set(xlabel="Time", ylabel=ylabel)
    if fun != "cumhaz":
        ax.set_ylim(-0.04, 1.04)
    return ax

"""The plot of a bootstrap's replicates."""

from __future__ import annotations

import numpy as np
from scipy import special

from rstyle.bootstrap.draws import Draws
from rstyle.errors import InputError
from rstyle.graphics import panels
from rstyle.runtime.arguments import positions


def replicate_panels(bootstrap: Draws, index: int | str, ax: np.ndarray | None) -> np.ndarray:
    original = bootstrap.original
    column = positions(index, original.length, "index", original.names)[0]
    t = np.sort(bootstrap.replicates[:, column])
    t = t[np.isfinite(t)]
    if len(t) < 2:
        raise InputError("there are too few finite replicates to plot")
    histogram, quantiles = axes = panels(ax, 2)
    histogram.hist(t, bins=int(np.clip(np.ceil(len(t) / 25), 10, 100)), density=True, fc="lightgray", ec="black")
    histogram.axvline(original.numbers()[column], color="black", linestyle="--", linewidth=1)
    histogram.set(title="Histogram of t", xlabel="t*", ylabel="Density")
    normal = special.ndtri(np.arange(1, len(t) + 1) / (len(t) + 1))
    quantiles.plot(normal, t, "o", color="black", markerfacecolor="none", markeredgewidth=0.75)
    quantiles.axline((0, t.mean()), slope=t.std(ddof=1), color="black", linestyle="--", linewidth=1)
    quantiles.set(xlabel="Quantiles of Standard Normal", ylabel="t*")
    return axes

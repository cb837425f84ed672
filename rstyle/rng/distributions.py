"""Draws from R's distributions."""

from statistics import NormalDist
from typing import Any

import numpy as np

from rstyle.rng.parameters import draw_count, recycled
from rstyle.rng.stream import current_stream


def runif(n: Any, min: Any = 0, max: Any = 1) -> np.ndarray:
    """Uniform draws. Mirrors R's ``stats::runif``."""
    count = draw_count(n)
    low, high = (np.broadcast_to(v, count) for v in recycled(count, min=min, max=max))
    values, live = low.copy(), low < high
    values[live] += (high - low)[live] * current_stream().uniforms(int(live.sum()))
    return values


def rnorm(n: Any, mean: Any = 0, sd: Any = 1) -> np.ndarray:
    """Normal draws. Mirrors R's ``stats::rnorm``."""
    count = draw_count(n)
    centre, spread = (np.broadcast_to(v, count) for v in recycled(count, mean=mean, sd=sd))
    values, live = centre.copy(), spread > 0
    coarse, fine = current_stream().uniforms(2 * int(live.sum())).reshape(-1, 2).T
    levels = (np.floor(2**27 * coarse) + fine) / 2**27
    values[live] += spread[live] * np.fromiter(map(NormalDist().inv_cdf, levels.tolist()), float)
    return values

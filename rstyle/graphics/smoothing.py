"""The numbers of two smooth curves: a kernel density estimate, and Cleveland's (1979) LOWESS."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rstyle.errors import InputError

# For each kernel, its shape between -1 and 1, and how many standard deviations that reach is.
_KERNELS: dict[str, tuple[Callable[[np.ndarray], np.ndarray], float]] = {
    "epanechnikov": (lambda u: 0.75 * (1 - u**2), np.sqrt(5)),
    "rectangular": (lambda u: np.full(len(u), 0.5), np.sqrt(3)),
    "triangular": (lambda u: 1 - u, np.sqrt(6)),
    "biweight": (lambda u: 15 / 16 * (1 - u**2) ** 2, np.sqrt(7)),
    "cosine": (lambda u: (1 + np.cos(np.pi * u)) / 2, 1 / np.sqrt(1 / 3 - 2 / np.pi**2)),
    "optcosine": (lambda u: np.pi / 4 * np.cos(np.pi * u / 2), 1 / np.sqrt(1 - 8 / np.pi**2)),
}
KERNELS = ("gaussian", *_KERNELS)


def bandwidth(x: np.ndarray, rule: str) -> float:
    """Silverman's rule of thumb, "nrd0", or Scott's, "nrd"."""
    if len(x) < 2:
        raise InputError("need at least 2 points to select a bandwidth automatically")
    deviation = x.std(ddof=1)
    spread = min(deviation, np.ptp(np.quantile(x, [0.25, 0.75])) / 1.34)
    if rule == "nrd":
        return float(1.06 * spread * len(x) ** -0.2)
    return float(0.9 * (spread or deviation or abs(x[0]) or 1) * len(x) ** -0.2)


def kernel_density(x: np.ndarray, weights: np.ndarray, bw: float, kernel: str, at: np.ndarray) -> np.ndarray:
    """The estimate at evenly spaced places. As in R, the data are first shared out over a grid, which is quick."""
    count = max(512, 1 << (len(at) - 1).bit_length())
    grid, step = np.linspace(at[0] - 4 * bw, at[-1] + 4 * bw, count, retstep=True)
    # The grid gets one more cell at each end, for the share of a point that lies just beyond it.
    places = (x - grid[0]) / step + 1
    near = (places >= 0) & (places < count + 1)
    cells, weights = places[near].astype(int), weights[near]
    shares = places[near] - cells
    mass = np.bincount(cells, weights * (1 - shares), count + 2) + np.bincount(cells + 1, weights * shares, count + 2)
    distances = step * np.minimum(np.arange(2 * count), np.arange(2 * count, 0, -1))
    if kernel == "gaussian":
        heights = np.exp(-0.5 * (distances / bw) ** 2) / (bw * np.sqrt(2 * np.pi))
    else:
        shape, reach = _KERNELS[kernel][0], _KERNELS[kernel][1] * bw
        heights = np.where(distances < reach, shape(distances / reach) / reach, 0)
    smooth = np.fft.irfft(np.fft.rfft(mass[1:-1], 2 * count) * np.fft.rfft(heights))[:count]
    return np.asarray(np.interp(at, grid, smooth.clip(0)))


def lowess(x: np.ndarray, y: np.ndarray, share: float, iterations: int, delta: float) -> np.ndarray:
    """The smooth at each of the sorted x. Lines are fitted only about `delta` apart, and joined."""
    if len(x) < 2:
        return y
    size = max(2, min(len(x), int(share * len(x) + 1e-7)))
    anchors = _anchors(x, delta)
    # The window of the nearest points starts at the first whose far end would be no gain.
    starts = np.searchsorted(x[:-size] / 2 + x[size:] / 2, x[anchors])
    robustness = np.ones(len(x))
    for iteration in range(iterations + 1):
        heights = [_local_line(x, y, robustness, *place, size) for place in zip(anchors, starts, strict=True)]
        smooth = np.interp(x, x[anchors], heights)
        misses = np.abs(y - smooth)
        cutoff = 6 * np.median(misses)
        if iteration == iterations or cutoff <= 1e-7 * misses.mean():
            break
        robustness = _taper(misses / cutoff, 2)
    return np.asarray(smooth)


def _anchors(x: np.ndarray, delta: float) -> list[int]:
    """The points at which a line is fitted: from each, the furthest within `delta`, or else the next."""
    anchors = [0]
    while x[anchors[-1]] < x[-1]:
        after, beyond = np.searchsorted(x, [x[anchors[-1]], x[anchors[-1]] + delta], "right")
        anchors.append(int(max(after, beyond - 1)))
    return anchors


def _taper(distances: np.ndarray, power: int) -> np.ndarray:
    """The bisquare or tricube weight, which is exactly 1 near the centre and 0 near the edge."""
    inner = 1 - (distances * distances * distances if power == 3 else distances * distances)
    weights = inner * inner * inner if power == 3 else inner * inner
    weights[distances <= 0.001] = 1
    weights[distances > 0.999] = 0
    return weights


def _local_line(x: np.ndarray, y: np.ndarray, robustness: np.ndarray, anchor: int, start: int, size: int) -> float:
    centre = x[anchor]
    reach = max(centre - x[start], x[start + size - 1] - centre)
    window = slice(start, max(start + size, int(np.searchsorted(x, centre, "right"))))
    offsets = x[window] - centre
    weights = robustness[window] * (_taper(np.abs(offsets) / reach, 3) if reach > 0 else 1)
    if weights.sum() <= 0:
        return float(y[anchor])
    weights = weights / weights.sum()
    mean = weights @ offsets
    variance = weights @ (offsets - mean) ** 2
    if np.sqrt(variance) > 0.001 * (x[-1] - x[0]):
        weights *= 1 - mean * (offsets - mean) / variance
    return float(weights @ y[window])

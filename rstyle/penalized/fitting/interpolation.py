"""Reading a path between its points, and mixing it with its relaxed fits."""

from dataclasses import replace

import numpy as np

from rstyle.penalized.solver import Path

# R uses this value in place of gamma = 0, so a little of the penalised fit always stays in the mix.
_SMALLEST_GAMMA = 1e-5
_FINEST_SHARE = 1e-14


def at_lambdas(path: Path, lambdas: np.ndarray) -> Path:
    """The path at other lambdas: linear in lambda between its points, and constant beyond its ends."""
    table = np.concatenate([path.coefficients, path.intercepts[:, :, None]], axis=2)
    values = interpolated(table, path.lambdas, lambdas)
    dev_ratio = np.interp(-lambdas, -path.lambdas, path.dev_ratio)
    return replace(
        path, lambdas=lambdas, intercepts=values[:, :, -1], coefficients=values[:, :, :-1], dev_ratio=dev_ratio
    )


def interpolated(values: np.ndarray, known: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Interpolate a three-way array, whose first axis is the known lambdas, at the wanted lambdas."""
    places = _places(known, wanted)
    left = places.astype(np.intp)
    near, change = values.take(left, axis=0), values.take(left + 1, axis=0, mode="clip")
    change -= near
    change *= (places - left)[:, None, None]
    near += change
    return near


def _places(known: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Where the wanted lambdas lie among the known ones, in fractional steps from 0.

    R first turns each lambda into its share of the way down the path. On a grid as long as the textbook's, from 1e10 to
    1e-2, the rounding of that share shows in the printed digits. So we do the same, unless it would make the last two
    points indistinguishable.
    """
    steps, span = np.arange(len(known), dtype=float), known[0] - known[-1]
    if span > 0 and known[-2] - known[-1] > _FINEST_SHARE * span:
        return np.asarray(np.interp((known[0] - wanted) / span, (known[0] - known) / span, steps))
    return np.asarray(np.interp(-wanted, -known, steps))


def at_steps(path: Path, steps: np.ndarray) -> Path:
    """Some points of the path, counted from 0; a step past its end repeats the last."""
    steps = np.minimum(steps, len(path.lambdas) - 1)
    return replace(
        path,
        lambdas=path.lambdas[steps],
        intercepts=path.intercepts[steps],
        coefficients=path.coefficients[steps],
        dev_ratio=path.dev_ratio[steps],
    )


def blend(path: Path, relaxed: Path | None, gamma: float) -> Path:
    """The mix ``gamma * path + (1 - gamma) * relaxed``.

    A point that had too many variables to be relaxed takes its relaxed fit from its neighbours.
    """
    if relaxed is None or gamma == 1:
        return path
    if len(relaxed.lambdas) < len(path.lambdas):
        relaxed = at_lambdas(relaxed, path.lambdas)
    gamma = max(gamma, _SMALLEST_GAMMA)
    return replace(
        path,
        intercepts=gamma * path.intercepts + (1 - gamma) * relaxed.intercepts,
        coefficients=gamma * path.coefficients + (1 - gamma) * relaxed.coefficients,
        dev_ratio=gamma * path.dev_ratio + (1 - gamma) * relaxed.dev_ratio,
    )


def in_use(path: Path) -> np.ndarray:
    """Whether each of the path's columns has a non-zero coefficient in any predictor, as (lambdas, columns)."""
    return np.asarray(path.coefficients.any(axis=1))

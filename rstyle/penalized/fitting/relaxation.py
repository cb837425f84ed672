"""The relaxed fit: each set of columns on the path, refitted without a penalty (Hastie et al., 2020)."""

from dataclasses import dataclass, replace

import numpy as np

from rstyle.errors import InputError
from rstyle.penalized.fitting.fitted_rows import Advance, Sample
from rstyle.penalized.fitting.interpolation import at_steps, in_use
from rstyle.penalized.solver import Options, Path, Status
from rstyle.runtime.threads import check_interrupt

# From this many columns on, glmnet's default type_gaussian is "naive" and not "covariance".
_NAIVE_FROM_COLUMNS = 500


@dataclass(frozen=True)
class Relaxation:
    maxp: int | None  # the most columns that are refitted; by default three fewer than the rows
    along_path: bool  # whether a refit follows the path's lambdas down to zero, or starts at zero


def relax_path(sample: Sample, path: Path, options: Options, relaxation: Relaxation, advance: Advance = None) -> Path:
    """The refits of those points that have few enough columns. Where one fails, the point keeps its penalised fit."""
    used = in_use(path)
    most = sample.n_rows - 3 if relaxation.maxp is None else relaxation.maxp
    steps = np.flatnonzero(used.sum(axis=1) <= most)
    if len(steps) == 0:
        raise InputError(f"no point of the path has at most maxp={most} variables to relax; give a larger lambda_")
    relaxed, status = at_steps(path, steps), Status.COMPLETE
    lambdas = np.append(path.lambdas if relaxation.along_path else [], 0.0)
    points_by_set: dict[bytes, list[int]] = {}
    for point, step in enumerate(steps):
        if used[step].any():
            points_by_set.setdefault(used[step].tobytes(), []).append(point)
    for points in points_by_set.values():
        check_interrupt()
        places = np.flatnonzero(used[steps[points[0]]])
        columns = path.columns[places]
        refit = sample.only(columns).solve(_refit_options(options, columns, lambdas, sample.n_columns))
        if len(refit.lambdas) < len(lambdas):
            status = refit.status
            continue
        coefficients = np.zeros(path.coefficients.shape[1:])
        coefficients[:, places[refit.columns]] = refit.coefficients[-1]
        relaxed.coefficients[points] = coefficients
        relaxed.intercepts[points], relaxed.dev_ratio[points] = refit.intercepts[-1], refit.dev_ratio[-1]
        if advance is not None:
            advance(len(points))
    return replace(relaxed, status=status)


def _refit_options(options: Options, columns: np.ndarray, lambdas: np.ndarray, n_columns: int) -> Options:
    """The options for refitting some columns. ``type_gaussian`` stays as it was for all of them."""
    lower, upper = (
        limit[columns] if isinstance(limit, np.ndarray) else limit
        for limit in (options.lower_limits, options.upper_limits)
    )
    return replace(
        options,
        lambdas=lambdas,
        penalty_factor=None,
        exclude=None,
        lower_limits=lower,
        upper_limits=upper,
        dfmax=None,
        pmax=None,
        type_gaussian=options.type_gaussian or ("covariance" if n_columns < _NAIVE_FROM_COLUMNS else "naive"),
    )

"""The plots of a path and of its cross-validation."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib import colormaps, rcParams
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from rstyle.errors import InputError
from rstyle.graphics import axes_for, panels
from rstyle.graphics.fitting import counts_on_top
from rstyle.penalized.predictor import checked_gamma
from rstyle.penalized.reports.curve_labels import CurveLabels
from rstyle.penalized.solver import Path
from rstyle.resampling.plots import plot_error_curve
from rstyle.results.plotting import literal
from rstyle.runtime.arguments import match_option, real_number

if TYPE_CHECKING:
    from rstyle.penalized.cross_validation.result import CvGlmnet
    from rstyle.penalized.result import GlmnetFit

# Curves differ in both colour and dash, so that they can be told apart in grey.
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 2)), (0, (2, 2)))
# More curves than this cannot be told apart, and a line of its own for each takes most of the time.
_MOST_LINES = 100
_INCHES_PER_LABEL = 0.125


def plot_path(
    fit: "GlmnetFit",
    xvar: str,
    label: bool,
    sign_lambda: int,
    type_coef: str,
    gamma: float | None,
    ax: Axes | Sequence[Axes] | np.ndarray | None,
) -> Axes | np.ndarray:
    path = fit.mixed_path(checked_gamma(fit, gamma))
    places, xlabel = _horizontal(path, match_option(xvar, ("lambda", "norm", "dev"), "xvar"), sign_lambda)
    drawn = _panel_curves(fit, path, match_option(type_coef, ("coef", "2norm"), "type_coef"))
    shown = np.isfinite(places)
    if not shown.any():
        raise InputError('a lambda of 0 has no logarithm to plot against; use xvar="norm" or "dev"')
    axes = panels(ax, len(drawn))
    if label and ax is None and axes[0].get_gridspec() is not None:
        most = max(curves.any(axis=0).sum() for curves in drawn.values())
        rows, columns = axes[0].get_gridspec().get_geometry()
        axes[0].figure.set_size_inches(7.5 * columns, np.clip(1.2 + _INCHES_PER_LABEL * most, 4.8, 9) * rows)
    for panel, (ylabel, curves) in zip(axes, drawn.items(), strict=True):
        panel.set(xlabel=xlabel, ylabel=literal(ylabel))
        names = [fit.design.column_names[j] for j in path.columns]
        _draw_curves(panel, places[shown], curves[shown], names, label)
    return axes if len(drawn) > 1 else axes[0]


def _panel_curves(fit: "GlmnetFit", path: Path, type_coef: str) -> dict[str, np.ndarray]:
    """Each panel's label and its curves (lambdas, columns)."""
    if not fit.path_family.has_several_predictors:
        return {"Coefficients": path.coefficients[:, 0]}
    if type_coef == "2norm":
        return {"Coefficient 2Norms": np.linalg.norm(path.coefficients, axis=1)}
    return {f"Coefficients: Response {name}": path.coefficients[:, k] for k, name in enumerate(fit.predictor_names)}


def _draw_curves(ax: Axes, places: np.ndarray, curves: np.ndarray, names: list[str], label: bool) -> None:
    entered = np.flatnonzero(curves.any(axis=0))
    if len(entered) > _MOST_LINES and len(places) > 1 and not label:
        _draw_crowd(ax, places, curves[:, entered])
        lines = []
    else:
        lines = ax.plot(places, curves[:, entered], linewidth=1.2, marker="o" if len(places) == 1 else "")
    for number, line in enumerate(lines):
        line.set_label(literal(names[entered[number]]))
        line.set(linestyle=_DASHES[number % len(_DASHES)])
    if len(entered) == 0:
        ax.plot(places, np.zeros(len(places)), color="black", linewidth=1.2)
    if label and lines:
        CurveLabels(ax, lines, on_right=places[-1] >= places[0])
    counts_on_top(ax, places, np.count_nonzero(curves, axis=1))


def _draw_crowd(ax: Axes, places: np.ndarray, curves: np.ndarray) -> None:
    """Draw the curves as one artist. Only the last to enter is drawn along zero, where it hides all the others."""
    points = np.stack(np.broadcast_arrays(places, curves.T), axis=-1)
    starts = np.maximum((curves != 0).argmax(axis=0) - 1, 0)
    starts[starts.argmax()] = 0
    colours = rcParams["axes.prop_cycle"].by_key().get("color", "black")
    crowd = LineCollection(
        [line[start:] for line, start in zip(points, starts, strict=True)], colors=colours, linewidths=1.0
    )
    crowd.set_in_layout(False)
    ax.add_collection(crowd, autolim=False)
    ax.update_datalim([(places.min(), curves.min()), (places.max(), curves.max())])
    ax.autoscale_view()


def _horizontal(path: Path, xvar: str, sign_lambda: int) -> tuple[np.ndarray, str]:
    if xvar == "norm":
        return np.abs(path.coefficients).sum(axis=(1, 2)), "L1 Norm"
    if xvar == "dev":
        return path.dev_ratio, "Fraction Deviance Explained"
    return _log_scale(path.lambdas, sign_lambda)


def _log_scale(lambdas: np.ndarray, sign_lambda: int) -> tuple[np.ndarray, str]:
    if real_number(sign_lambda, "sign_lambda") not in (-1, 1):
        raise InputError(f"sign_lambda must be -1 or 1, not {sign_lambda!r}")
    with np.errstate(divide="ignore"):
        return sign_lambda * np.log(lambdas), "−Log(λ)" if sign_lambda < 0 else "Log(λ)"


def plot_cv(cv: "CvGlmnet", sign_lambda: int, se_bands: bool, ax: Axes | None) -> Axes:
    places, xlabel = _log_scale(cv.lambda_values, sign_lambda)
    chosen = [places[choice.place] for choice in cv.choices.values() if choice.lambda_ > 0]
    shown = np.isfinite(places)
    places, counts = places[shown], cv.nonzero_counts[shown]
    if not cv.gamma_grid:
        mean, spread = (values[shown] for values in cv.error_curves[1])
        return plot_error_curve(
            places, mean, spread, chosen, xlabel=xlabel, ylabel=cv.measure_label, counts=counts, ax=ax
        )
    ax = axes_for(ax)
    for number, gamma in enumerate(reversed(cv.gamma_grid)):
        mean, spread = (values[shown] for values in cv.error_curves[gamma])
        colour = colormaps["viridis"](0.85 * (1 - gamma))
        ax.plot(places, mean, color=colour, linestyle=_DASHES[number % len(_DASHES)], label=f"{gamma:g}")
        if se_bands:
            ax.fill_between(places, mean - spread, mean + spread, color="0.92", linewidth=0, zorder=0)
    for place in chosen:
        ax.axvline(place, color="black", linestyle=":", linewidth=1)
    ax.set(xlabel=xlabel, ylabel=cv.measure_label)
    ax.legend(title="γ", loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    counts_on_top(ax, places, counts)
    return ax

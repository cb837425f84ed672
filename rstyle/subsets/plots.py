"""Plots of the subsets that a search kept."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, is_color_like
from matplotlib.ticker import MaxNLocator

from rstyle.errors import InputError
from rstyle.graphics import axes_for, panels
from rstyle.graphics.colours import colours_of
from rstyle.graphics.fitting import NameFitter, label_rows
from rstyle.graphics.pages import make_room
from rstyle.resampling.plots import plot_error_curve
from rstyle.results.plotting import literal
from rstyle.rtext.numbers import as_character, signif
from rstyle.runtime.arguments import match_option
from rstyle.subsets.inputs import labels_of
from rstyle.values import as_value, as_vector

if TYPE_CHECKING:
    from matplotlib.typing import ColorType

    from rstyle.subsets.cv_result import CrossValidatedSubsets
    from rstyle.subsets.summaries import SubsetSummary


# Each scale's component of the summary, and the sign that makes a lower value the better one.
_SCALES = {"bic": ("bic", 1), "Cp": ("cp", 1), "adjr2": ("adjr2", -1), "r2": ("rsq", -1)}
_PANELS = (("rss", 1, "RSS"), ("adjr2", -1, "Adjusted R²"), ("cp", 1, "Cp"), ("bic", 1, "BIC"))
_SIZE_LABEL = "Number of variables"
_GREYS = [str(level) for level in np.linspace(0, 0.9, 10)]
_INCHES_PER_LABEL, _INCHES_PER_LETTER = 0.17, 0.08
_MOST_ROW_LABELS, _MOST_COLUMNS = 50, 120


def plot_subsets(
    summary: SubsetSummary,
    labels: Sequence[str] | None,
    main: str | None,
    scale: str,
    col: str | Sequence[ColorType] | None,
    ax: Axes | None,
) -> Axes:
    """The table of the subsets' columns, ordered and shaded by a criterion."""
    scale = match_option(scale, list(_SCALES), "scale")
    component, sign = _SCALES[scale]
    values = np.asarray(summary[component])
    known = np.flatnonzero(~np.isnan(values))
    if len(known) == 0:
        raise InputError(f"scale={scale!r} needs an error variance, and these rows leave none; use another scale")
    order = known[np.argsort(-sign * values[known], kind="stable")]
    held, names = _shown_columns(summary, labels)
    colours = _colour_map(_GREYS if col is None else col)
    ax = axes_for(ax, _figure_size(len(order), names))
    shades = np.where(held[order], _shades(sign * values[order])[:, None], np.nan)
    # As in R, the cells are centred on 1, 2, ...
    extent = (0.5, len(names) + 0.5, 0.5, len(order) + 0.5)
    ax.imshow(shades, colours, vmin=0, vmax=1, aspect="auto", origin="lower", interpolation="nearest", extent=extent)
    ax.set_xticks(range(1, len(names) + 1), [literal(name) for name in names], rotation=90)
    NameFitter(ax, "x")
    row_labels = _row_labels(values[order])
    label_rows(ax, row_labels)
    make_room(ax, left=max(map(len, row_labels)), below=max(map(len, names)))
    ax.set(ylabel=scale, title=literal(main or ""))
    return ax


def plot_criteria(summary: SubsetSummary, ax: Sequence[Axes] | np.ndarray | None) -> np.ndarray:
    """Four criteria against size: a dot for each subset, a line through the best, and a ring at the optimum."""
    axes, sizes, best = panels(ax, len(_PANELS)), summary.sizes, summary.ranks == 1
    for panel, (component, sign, label) in zip(axes, _PANELS, strict=True):
        values = np.asarray(summary[component])
        panel.set(xlabel=_SIZE_LABEL, ylabel=label)
        if not np.isfinite(values).any():
            panel.text(0.5, 0.5, "Not defined for these data", ha="center", transform=panel.transAxes)
            panel.set(xticks=[], yticks=[])
            continue
        panel.plot(sizes[~best], values[~best], ".", color="darkgrey")
        panel.plot(sizes[best], values[best], ".-", color="black", linewidth=1)
        place = np.nanargmin(sign * values)
        name = f"Best: size {sizes[place]}"
        panel.plot(sizes[place], values[place], "o", color="red", fillstyle="none", markersize=11, mew=1.5, label=name)
        panel.legend(loc="best", handlelength=1, frameon=False, borderpad=0.2, handletextpad=0.4)
        _tick_whole_sizes(panel)
    return axes


def plot_cross_validation(cv: CrossValidatedSubsets, ax: Axes | None) -> Axes:
    """The cross-validated error against size."""
    sizes, chosen = cv.size.to_numpy(), (cv.size_min, cv.size_1se)
    ax = plot_error_curve(sizes, cv.mean, cv.standard_error, chosen, xlabel=_SIZE_LABEL, ylabel=cv.name, ax=ax)
    _tick_whole_sizes(ax)
    return ax


def _tick_whole_sizes(ax: Axes) -> None:
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))


def _shown_columns(summary: SubsetSummary, labels: Sequence[str] | None) -> tuple[np.ndarray, list[str]]:
    """Which subset holds which column, and the columns' labels. Of very many, those in no subset are left out."""
    held = summary.which.to_numpy()
    names = summary.obj.xnames if labels is None else labels_of(labels, "labels", held.shape[1], "xnames")
    shown = np.flatnonzero(held.any(axis=0) | (len(names) <= _MOST_COLUMNS))
    return held[:, shown], [names[column] for column in shown]


def _colour_map(col: str | Sequence[ColorType]) -> ListedColormap:
    colours: list[ColorType] = [col] if isinstance(col, str) or not np.iterable(col) else list(col)
    if not all(map(is_color_like, colours)):
        with suppress(InputError):
            colours = colours_of(as_vector(as_value(col))).tolist()
    if not colours or not all(map(is_color_like, colours)):
        raise InputError(f"col must be one or more of R's or matplotlib's colours, such as 'red' or '0.5', not {col!r}")
    return ListedColormap(colours)


def _figure_size(rows: int, names: list[str]) -> tuple[float, float]:
    height = max(3.6, _INCHES_PER_LABEL * min(rows, _MOST_ROW_LABELS))
    return max(6.4, 1 + _INCHES_PER_LABEL * len(names)), height + 0.6 + _INCHES_PER_LETTER * max(map(len, names))


def _shades(losses: np.ndarray) -> np.ndarray:
    """From 0 for the least loss to 1 for the greatest; a perfect fit's infinite BIC counts as the least."""
    finite = losses[np.isfinite(losses)]
    if len(finite) == 0 or finite.min() == finite.max():
        return np.zeros(len(losses))
    return np.asarray(np.clip((losses - finite.min()) / np.ptp(finite), 0, 1))


def _row_labels(values: np.ndarray) -> list[str]:
    """The values to two significant digits, as in R, or to as many as four if that is needed to tell them apart."""
    for digits in (2, 3, 4):
        rounded = signif(values, digits)
        if len(set(rounded)) == len(values):
            break
    return [as_character(value) for value in rounded]

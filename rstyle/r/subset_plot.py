"""car's ``subsets``: each subset of a ``regsubsets`` fit, written at its size and the value of a criterion."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from rstyle.base.arguments import Dots
from rstyle.base.fits import as_fit, python_argument
from rstyle.base.registry import r_function
from rstyle.errors import ArgumentError, InputError
from rstyle.graphics.devices import look_of
from rstyle.results.plotting import literal
from rstyle.runtime.arguments import match_option, whole_number
from rstyle.values import DataFrame, Vector, character, objects

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PLACES = {
    "interactive": "best",
    "topright": "upper right",
    "topleft": "upper left",
    "bottomright": "lower right",
    "bottomleft": "lower left",
    "top": "upper center",
    "bottom": "lower center",
    "left": "center left",
    "right": "center right",
    "center": "center",
}


@r_function("subsets")
def _subsets(
    object: object,
    names: Vector | None = None,
    abbrev: int = 1,
    min_size: int = 1,
    max_size: int | None = None,
    legend: object = "interactive",
    statistic: str = "bic",
    cex_subsets: float = 1,
    dots: Dots = Dots(),  # noqa: B008
) -> DataFrame | None:
    """Plot a criterion against the subsets' sizes. Without a legend, the result is the table of abbreviations."""
    from rstyle.graphics.frames import finish_plot, new_plot

    fit = as_fit(object)
    if fit is None or "regsubsets" not in fit.classes:
        raise ArgumentError("subsets() takes a fit of regsubsets")
    first, summary = int(fit.result.intercept), fit.result.summary()
    predictors = fit.result.xnames[first:]
    short = abbreviations(predictors, whole_number(abbrev, "abbrev", 1)) if names is None else list(names.strings())
    if len(short) != len(predictors):
        raise InputError(f"names has {len(short)} items, but there are {len(predictors)} predictors")
    statistic = match_option(statistic, ("bic", "cp", "adjr2", "rsq", "rss"), "statistic")
    members, heights = np.asarray(summary.which)[:, first:], np.asarray(summary[statistic], dtype=float)
    sizes = members.sum(axis=1)
    shown = (sizes >= min_size) & (sizes <= (len(short) if max_size is None else max_size)) & np.isfinite(heights)
    if not shown.any():
        raise InputError(f"no subset between min_size and max_size has a value of {statistic}")

    look = look_of("subsets", dots).or_else(xlab="Subset Size", ylab=f"Statistic: {statistic}")
    ax = new_plot(sizes[shown].astype(float), heights[shown], look)
    sides = {sizes[shown].max(): "right", sizes[shown].min(): "left"}
    points = cex_subsets * look.font("lab")["fontsize"]  # type: ignore[operator]
    for size, height, held in zip(sizes[shown], heights[shown], members[shown], strict=True):
        label = literal("-".join(np.array(short)[held]))
        ax.text(size, height, label, ha=sides.get(size, "center"), va="center", size=points)
    finish_plot(ax, look)
    place = python_argument(legend)
    if place is False:
        return DataFrame([character(short)], objects(["Abbreviation"]), objects(predictors))
    _draw_key(ax, [f"{brief}: {name}" for brief, name in zip(short, predictors, strict=True)], place, points)
    return None


def _draw_key(ax: Axes, lines: list[str], place: object, points: float) -> None:
    """The place is one of R's keywords, or the coordinates of the key's upper left corner."""
    from matplotlib.lines import Line2D

    blanks, labels = [Line2D([], [], linestyle="none")] * len(lines), [literal(line) for line in lines]
    if place is True or isinstance(place, str):
        corner, word = None, "interactive" if place is True else match_option(place, tuple(_PLACES), "legend")
    else:
        coordinates = list(place.values()) if isinstance(place, dict) else place
        corner, word = tuple(np.ravel(np.asarray(coordinates))), "topleft"
        if len(corner) != 2:
            raise InputError('legend must be FALSE, a place such as "topright", or two coordinates')
    ax.legend(  # type: ignore[call-overload]
        blanks,
        labels,
        loc=_PLACES[word],
        bbox_to_anchor=corner,
        bbox_transform=None if corner is None else ax.transData,
        handlelength=0,
        handletextpad=0,
        fontsize=points,
    )


def abbreviations(names: Sequence[str], length: int) -> list[str]:
    """R's ``abbreviate``: names that would come out the same get a further character, until they differ."""
    short = {name: _abbreviated(name, length) for name in names}
    for longer in range(length + 1, max(map(len, names), default=0) + 1):
        counts = Counter(short.values())
        short |= {name: _abbreviated(name, longer) for name, brief in short.items() if counts[brief] > 1}
    return [short[name] for name in names]


def _abbreviated(name: str, length: int) -> str:
    """Lower-case vowels go first, then other lower-case letters, then the rest; from the end, and never an initial."""
    if len(name) <= length:
        return name
    letters = [(letter, place, len(word)) for word in name.split() for place, letter in enumerate(word)]

    def turn(index: int) -> tuple[int, bool, int]:
        letter, place, size = letters[index]
        kind = 0 if letter in "aeiou" else 1 if letter.islower() else 2
        return kind, kind == 2 or place < size - 1, -index

    spare = sorted((index for index, (_, place, _) in enumerate(letters) if place > 0), key=turn)
    dropped = set(spare[: max(len(letters) - length, 0)])
    return "".join(letter for index, (letter, _, _) in enumerate(letters) if index not in dropped)

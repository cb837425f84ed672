"""A page, and where R's margins put the panels on it."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias
from weakref import WeakSet

import numpy as np

from rstyle.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from rstyle.graphics.parameters import Look

Region: TypeAlias = tuple[float, float, float, float]
"""Left, bottom, width and height."""

_LETTER_WIDTH = 0.62
_LETTERS_LEFT, _LETTERS_BELOW = 3, 8
"""How long a tick label the usual margins hold."""

PANELS: WeakSet[Axes] = WeakSet()
"""The Axes that have R's margins. matplotlib lays out any other."""


def grid_regions(cells: np.ndarray, widths: np.ndarray, heights: np.ndarray) -> list[Region]:
    """The regions of the panels 1, 2, ..., given a matrix of the panel that covers each cell, with row 1 on top."""
    lefts = np.append(0, np.cumsum(widths)) / widths.sum()
    tops = 1 - np.append(0, np.cumsum(heights)) / heights.sum()
    regions = []
    for number in range(1, int(cells.max()) + 1):
        rows, columns = np.nonzero(cells == number)
        if not len(rows):
            raise InputError(f"the layout has no panel {number}")
        left, bottom = lefts[columns.min()], tops[rows.max() + 1]
        regions.append((left, bottom, lefts[columns.max() + 1] - left, tops[rows.min()] - bottom))
    return regions


def inside(region: Region, lines: np.ndarray, look: Look, figure: Figure) -> Region:
    """What margins of so many lines, below, left, above and right, leave of a region of the page."""
    across, up = look.line / (72 * figure.get_size_inches())
    left, bottom, width, height = region
    width, height = width - across * (lines[1] + lines[3]), height - up * (lines[0] + lines[2])
    if width <= 0 or height <= 0:
        raise InputError("figure margins too large; use fewer panels, a larger device or a smaller par(mar=)")
    return left + across * lines[1], bottom + up * lines[0], width, height


def add_panel(figure: Figure, region: Region) -> Axes:
    ax = figure.add_axes(region, facecolor="none")
    PANELS.add(ax)
    return ax


def make_room(ax: Axes, left: int = 0, below: int = 0) -> None:
    """Widen R's margins, if the Axes has them, for tick labels that stick out by so many letters."""
    if ax not in PANELS:
        return
    box, letter = ax.get_position(), _LETTER_WIDTH * float(ax.xaxis.label.get_fontsize())
    extra = np.array([left - _LETTERS_LEFT, below - _LETTERS_BELOW]).clip(0) * letter
    across, up = np.minimum(extra / 72 * ax.figure.dpi / ax.figure.bbox.size, [box.width / 2, box.height / 2])
    ax.set_position((box.x0 + across, box.y0 + up, box.width - across, box.height - up))


class Page:
    def __init__(self, figure: Figure, grid: list[Region]) -> None:
        self.figure, self.grid = figure, grid
        self.used = 0

    @property
    def current(self) -> Axes | None:
        return self.figure.gca() if self.figure.axes else None

    def is_full(self, grid: list[Region]) -> bool:
        """Whether the next plot needs a new page, as it does once the device is given another grid."""
        return grid is not self.grid or self.used >= len(grid)

    def step_back(self) -> None:
        """Have the next plot drawn over the last."""
        self.used = max(self.used - 1, 0)

    def next_axes(self, look: Look) -> Axes:
        left, bottom, width, height = inside((0, 0, 1, 1), look.numbers("oma"), look, self.figure)
        x, y, across, up = self.grid[self.used]
        cell = (left + x * width, bottom + y * height, across * width, up * height)
        ax = add_panel(self.figure, inside(cell, look.numbers("mar"), look, self.figure))
        if look.word("pty") == "s":
            ax.set_box_aspect(1)
        self.used += 1
        return ax

"""An axis as R draws it. Importing this module loads matplotlib."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Bbox, IdentityTransform

from rstyle.graphics.marks import POINTS_PER_LWD
from rstyle.graphics.parameters import Look
from rstyle.graphics.ticks import axis_ticks
from rstyle.rtext.numbers import format_numbers


def side_ticks(ax: Axes, side: int) -> np.ndarray:
    """R's ticks for a side of the plot, which is 1 below, 2 left, 3 above or 4 right."""
    limits, scale = (ax.get_xlim(), ax.get_xscale()) if side % 2 else (ax.get_ylim(), ax.get_yscale())
    return axis_ticks(limits, scale == "log")


def margin_alignment(side: int, las: float) -> dict[str, object]:
    """How text in a margin is turned, and which of its edges faces the plot."""
    is_upright = las in (2, 3) if side % 2 else las in (0, 3)
    if is_upright == bool(side % 2):
        across = {"ha": "right" if side < 3 else "left", "va": "center_baseline"}
    else:
        across = {"ha": "center", "va": "top" if side in (1, 4) else "baseline"}
    return {"rotation": 90 * is_upright, "rotation_mode": "anchor", **across}


class Ruler(Artist):
    """A line, its ticks and those of their labels that have room.

    matplotlib's own axis cannot leave out crowded labels or be drawn twice on a side, and takes most of the time that a
    simple plot needs.
    """

    def __init__(self, side: int, look: Look, at: np.ndarray | None, labels: Sequence[str] | None) -> None:
        super().__init__()
        self.side, self.at, self.labels = side, at, labels
        self.colour, self.width = look.colour("fg"), POINTS_PER_LWD * look.number("lwd")
        _, text_line, axis_line = look.numbers("mgp")
        self.start, self.tick = look.line * axis_line, -look.line * look.number("tcl")
        alignment = margin_alignment(side, look.number("las"))
        self.text_start = look.line * (text_line + 0.2 * (alignment["ha"] == "center"))
        self.gap = look.points * (0.7 if alignment["ha"] == "center" else 0)
        self.text = Text(transform=IdentityTransform())
        self.text.set(**look.font("axis"), **alignment)
        self.set_clip_on(False)
        self.set_zorder(2.5)

    def ticks(self) -> tuple[np.ndarray, list[str]]:
        """The ticks that lie within the plot, in order, and their labels."""
        at = side_ticks(self.axes, self.side) if self.at is None else self.at  # type: ignore[arg-type]
        labels = [label.strip() for label in format_numbers(at, 7)] if self.labels is None else self.labels
        low, high = sorted(self.axes.get_xlim() if self.side % 2 else self.axes.get_ylim())  # type: ignore[union-attr]
        slack = 1e-10 * (high - low)
        shown = [place for place in np.argsort(at) if low - slack <= at[place] <= high + slack]
        return at[shown], [labels[place] for place in shown]

    def _pixels(self, at: np.ndarray, points_out: float) -> np.ndarray:
        """Where these values lie along the side, so many points out from the plot."""
        ax: Axes = self.axes  # type: ignore[assignment]
        edge = np.full(len(at), float(self.side > 2))
        if self.side % 2:
            pixels = ax.get_xaxis_transform().transform(np.column_stack([at, edge]))
        else:
            pixels = ax.get_yaxis_transform().transform(np.column_stack([edge, at]))
        pixels[:, self.side % 2] += points_out * ax.figure.dpi / 72 * (1 if self.side > 2 else -1)
        return pixels

    def _placed_labels(self, at: np.ndarray, labels: list[str], renderer: RendererBase | None) -> Iterator[Bbox]:
        """Set the text to each label that has room in turn, and give its box."""
        self.text.set_figure(self.figure)
        last = None
        for place, label in zip(self._pixels(at, self.text_start), labels, strict=True):
            if not label:
                continue
            self.text.set_text(label)
            self.text.set_position(place)
            box = self.text.get_window_extent(renderer)
            if last is None or not last.overlaps(box):
                last = box.padded(self.gap * self.figure.dpi / 72)
                yield box

    def draw(self, renderer: RendererBase) -> None:
        at, labels = self.ticks()
        if not self.get_visible() or not len(at):
            return
        inner, outer = self._pixels(at, self.start), self._pixels(at, self.start + self.tick)
        ends = np.vstack([inner[[0, -1]], np.stack([inner, outer], axis=1).reshape(-1, 2)])
        pen = renderer.new_gc()
        pen.set_foreground(self.colour)
        pen.set_linewidth(self.width)
        pen.set_capstyle("projecting")
        renderer.draw_path(pen, Path(ends, np.resize([Path.MOVETO, Path.LINETO], len(ends))), IdentityTransform())
        pen.restore()
        for _ in self._placed_labels(at, labels, renderer):
            self.text.draw(renderer)

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        """A notebook crops the figure to this."""
        return Bbox.union([self.axes.bbox, *self._placed_labels(*self.ticks(), renderer)])  # type: ignore[union-attr]

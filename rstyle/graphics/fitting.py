"""Text that keeps apart at whatever size a figure is drawn. Importing this module loads matplotlib.

A plot's size is known only when it is drawn: the layout moves its edges, and a figure is often made smaller afterwards,
to a journal's column. So these measure the room each time.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.text import Annotation, Text
from matplotlib.ticker import Locator
from matplotlib.transforms import Bbox

SMALLEST_POINTS = 5.0
_DIGIT_WIDTH, _LINE_HEIGHT = 0.64, 1.1  # as shares of the size of the font
_LABEL_POINTS_PER_INCH = 3.4  # the largest font at which a panel's title and labels fit it
_SMALLEST_LABEL_POINTS = 6.0


def size_in_points(ax: Axes) -> tuple[float, float]:
    return ax.bbox.width * 72 / ax.figure.dpi, ax.bbox.height * 72 / ax.figure.dpi


def _tick_points(axis: Axis) -> float:
    return float(axis.get_major_ticks(1)[0].label1.get_fontsize())


class SpacedTicks(Locator):
    """Those of the places whose labels have room, going from the first place to the last."""

    axis: Axis

    def __init__(self, places: Sequence[float] | np.ndarray, room: float) -> None:
        self.places, self.room = np.asarray(places, dtype=float), room  # The room is in units of the font's size.

    def __call__(self) -> Sequence[float]:
        ax = self.axis.axes
        side = 0 if self.axis is ax.xaxis else 1
        scale = self.axis.get_transform()
        low, high = scale.transform(self.axis.get_view_interval())
        points = (scale.transform(self.places) - low) / (high - low) * size_in_points(ax)[side]
        gap = self.room * _tick_points(self.axis)
        chosen: list[int] = []
        for index, point in enumerate(points):
            if not chosen or abs(point - points[chosen[-1]]) >= gap:
                chosen.append(index)
        return sorted(self.places[chosen])


def counts_on_top(ax: Axes, places: np.ndarray, counts: np.ndarray) -> None:
    """Write the models' sizes along the top, at as many of their places as have room."""
    places, first = np.unique(np.asarray(places, dtype=float), return_index=True)
    labels = [str(count) for count in np.asarray(counts)[first]]
    top = ax.secondary_xaxis("top")
    top.tick_params(labelsize=_tick_points(ax.xaxis))
    _label_some(top.xaxis, places, labels, _DIGIT_WIDTH * (max(map(len, labels), default=0) + 1.5))


def label_rows(ax: Axes, labels: Sequence[str]) -> None:
    """Label the rows 1, 2, ..., or as many as have room, from the top one down."""
    _label_some(ax.yaxis, np.arange(len(labels), 0, -1), labels[::-1], _LINE_HEIGHT)


def _label_some(axis: Axis, places: np.ndarray, labels: Sequence[str], room: float) -> None:
    axis.set_major_locator(SpacedTicks(places, room))
    axis.set_major_formatter(_LabelAt(dict(zip(places.tolist(), labels, strict=True))))


class _LabelAt:
    """A tick's label. Unlike a closure, it lets the figure be pickled."""

    def __init__(self, labels: dict[float, str]) -> None:
        self.labels = labels

    def __call__(self, place: float, position: float) -> str:
        return self.labels.get(place, "")


class Fitter(Artist):
    """An artist that draws nothing, but calls `fit` before its Axes are measured or drawn."""

    zorder = -np.inf

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self.ax = ax
        ax.add_artist(self)
        # A layout does not measure an artist that is clipped to its Axes.
        self.set_clip_on(False)

    def fit(self) -> None:
        raise NotImplementedError

    def get_tightbbox(self, renderer: RendererBase | None = None) -> Bbox | None:
        self.fit()
        return None

    def draw(self, renderer: RendererBase) -> None:
        self.fit()


class NameFitter(Fitter):
    """Makes the names along an axis smaller where they would touch, and the texts that go with them."""

    def __init__(self, ax: Axes, side: Literal["x", "y"], texts: Sequence[Text] = ()) -> None:
        super().__init__(ax)
        self.side, self.texts = side, texts
        self.axis = ax.xaxis if side == "x" else ax.yaxis
        self.usual = self.fitted = _tick_points(self.axis)

    def fit(self) -> None:
        current = _tick_points(self.axis)
        if current != self.fitted:
            self.usual = current  # The user has chosen another size.
        width, height = size_in_points(self.ax)
        room = (width if self.side == "x" else height) / np.ptp(self.axis.get_view_interval())
        self.fitted = min(self.usual, max(SMALLEST_POINTS, room / _LINE_HEIGHT))
        if self.fitted != current:
            self.ax.tick_params(self.side, labelsize=self.fitted)
            for text in self.texts:
                text.set_fontsize(float(text.get_fontsize()) * self.fitted / current)


class PanelFitter(Fitter):
    """Scales down the text and points of one of several panels, once it is too small for them."""

    def __init__(self, ax: Axes) -> None:
        super().__init__(ax)
        self.scale = 1.0

    def fit(self) -> None:
        ax, place = self.ax, self.ax.get_subplotspec()
        if place is None:
            return
        rows, columns = place.get_gridspec().get_geometry()
        width = ax.figure.bbox.width * len(place.colspan) / columns
        height = ax.figure.bbox.height * len(place.rowspan) / rows
        inches = min(width, 1.25 * height) / ax.figure.dpi
        largest = max(_SMALLEST_LABEL_POINTS, _LABEL_POINTS_PER_INCH * inches)
        scale = min(1.0, largest * self.scale / float(ax.xaxis.label.get_fontsize()))
        if not np.isclose(scale, self.scale):
            self._rescale(scale / self.scale)
            self.scale = scale

    def _rescale(self, ratio: float) -> None:
        ax, legend = self.ax, self.ax.get_legend()
        texts = [ax.title, *ax.texts]
        lines: list[Line2D] = list(ax.lines)
        for each in (ax, *ax.child_axes):
            for side, axis in (("x", each.xaxis), ("y", each.yaxis)):
                each.tick_params(side, labelsize=ratio * _tick_points(axis))  # type: ignore[arg-type]
                texts += [axis.label, axis.get_offset_text()]
        if legend is not None:
            texts += legend.get_texts()
            lines += legend.get_lines()
        if ax is ax.figure.axes[0]:
            texts += ax.figure.texts
        for text in texts:
            text.set_fontsize(ratio * float(text.get_fontsize()))
            if isinstance(text, Annotation) and text.anncoords == "offset points":
                text.xyann = (ratio * text.xyann[0], ratio * text.xyann[1])
        for line in lines:
            line.set(markersize=ratio * line.get_markersize(), markeredgewidth=ratio * line.get_markeredgewidth())

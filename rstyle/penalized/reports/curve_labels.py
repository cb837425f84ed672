"""Names at the ends of curves, moved apart just enough that none overlap."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.text import Annotation
from matplotlib.textpath import text_to_path
from matplotlib.ticker import Locator, MaxNLocator
from scipy.optimize import isotonic_regression

from rstyle.graphics.fitting import Fitter, size_in_points

_LARGEST_POINTS, _SMALLEST_POINTS = 9.0, 6.0
_LINE_SPACING = 1.2
_LETTERS_ACROSS = 28  # In a narrow plot, smaller names leave more room to the curves.
_LEADER_POINTS = 22.0
_MOST_CHARACTERS = 40
_POINTS_PER_TICK = 32.0


class CurveLabels(Fitter):
    """Writes each line's label beside its last point, inside the Axes, with a thin line between the two.

    Where the names cannot all fit at a legible size, the curves that end farthest from zero are named. They are set
    out again if the Axes become smaller.
    """

    def __init__(self, ax: Axes, lines: list[Line2D], on_right: bool) -> None:
        super().__init__(ax)
        self.on_right, self.count = on_right, len(lines)
        width, height = size_in_points(ax)
        # A reserve is left for what an automatic layout may yet take.
        self.first_size = self.size = (0.95 * width, 0.95 * height)
        self.curve_limits = self.limits = ax.get_xlim()
        named = sorted(lines, key=lambda line: -abs(_end(line)[1]))[: self._font_and_room()[1]]
        self.labels = [self._annotation(line) for line in named]
        ax.xaxis.set_major_locator(_TicksUnderCurves(*self.curve_limits))
        self._set_out()

    def fit(self) -> None:
        (width, height), (first_width, first_height) = size_in_points(self.ax), self.first_size
        size = (min(width, first_width), min(height, first_height))
        if size != self.size:
            self.size = size
            self._set_out()

    def _font_and_room(self) -> tuple[float, int]:
        """The size of the font, and how many names fit one above another."""
        width, height = self.size
        fitting = min(height / (_LINE_SPACING * self.count), width / _LETTERS_ACROSS)
        font = float(np.clip(fitting, _SMALLEST_POINTS, _LARGEST_POINTS))
        return font, max(1, int(height / (_LINE_SPACING * font) + 1e-6))

    def _annotation(self, line: Line2D) -> Annotation:
        leader = {"arrowstyle": "-", "color": line.get_color(), "linewidth": 0.4, "alpha": 0.7, "patchA": None}
        label = self.ax.annotate(
            _shortened(str(line.get_label())),
            _end(line),
            (0, 0),
            textcoords="axes fraction",
            ha="left" if self.on_right else "right",
            va="center",
            arrowprops=leader | {"relpos": (0 if self.on_right else 1, 0.5)},
        )
        label.set_in_layout(False)
        return label

    def _set_out(self) -> None:
        (width, height), (size, room) = self.size, self._font_and_room()
        for rank, label in enumerate(self.labels):
            label.set(visible=rank < room, fontsize=size)
        shown = sorted(self.labels[:room], key=lambda label: label.xy[1])
        font = FontProperties(size=size)
        longest = max(text_to_path.get_text_width_height_descent(each.get_text(), font, False)[0] for each in shown)
        margin = min(0.6, (1.1 * longest + _LEADER_POINTS + 4) / width)
        self._widen(shown[0].xy[0], margin)
        bottom, top = self.ax.get_ylim()
        wanted = np.array([(label.xy[1] - bottom) / (top - bottom) for label in shown])
        start = 1 - margin + _LEADER_POINTS / width
        for label, level in zip(shown, _spread(wanted, _LINE_SPACING * size / height), strict=True):
            label.xyann = (start if self.on_right else 1 - start, level)

    def _widen(self, end: float, margin: float) -> None:
        """Leave this share of the width free beyond the ends of the curves, unless the user has set the limits."""
        if self.ax.get_xlim() != self.limits:
            return
        left, right = self.curve_limits
        if self.on_right:
            self.limits = self.ax.set_xlim(left, max(right, left + (end - left) / (1 - margin)))
        else:
            self.limits = self.ax.set_xlim(min(left, right - (right - end) / (1 - margin)), right)


class _TicksUnderCurves(Locator):
    """Round numbers between two limits, so that there are none under the names."""

    axis: Axis

    def __init__(self, left: float, right: float) -> None:
        self.left, self.right = left, right

    def __call__(self) -> list[float]:
        share = (self.right - self.left) / np.ptp(self.axis.get_view_interval())
        points = share * size_in_points(self.axis.axes)[0]
        locator = MaxNLocator(max(2, int(points / _POINTS_PER_TICK)), steps=[1, 2, 5, 10])
        return [tick for tick in locator.tick_values(self.left, self.right) if self.left <= tick <= self.right]


def _end(line: Line2D) -> tuple[float, float]:
    x, y = np.asarray(line.get_xydata())[-1]
    return float(x), float(y)


def _shortened(name: str) -> str:
    half = _MOST_CHARACTERS // 2
    # A cut must not part a dollar sign from the backslash that keeps it literal.
    return name if len(name) <= _MOST_CHARACTERS else f"{name[:half]}…{name[-half:].lstrip('$')}"


def _spread(wanted: np.ndarray, gap: float) -> np.ndarray:
    """The levels in [0, 1] nearest to the increasing ``wanted`` ones that lie at least ``gap`` apart.

    With the gaps taken off, the levels need only not decrease, which makes this an isotonic regression.
    """
    stacked = gap * np.arange(len(wanted))
    return np.asarray(np.clip(isotonic_regression(wanted - stacked).x, gap / 2, 1 - gap / 2 - stacked[-1]) + stacked)

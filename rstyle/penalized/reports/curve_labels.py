"""Names at the ends of curves, moved apart just enough that none overlap."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator
from scipy.optimize import isotonic_regression

_LARGEST_POINTS, _SMALLEST_POINTS = 9.0, 6.0
_LINE_SPACING = 1.2
_LEADER_POINTS = 22.0
_MOST_CHARACTERS = 40
_POINTS_PER_TICK = 32.0


def label_curves(ax: Axes, lines: list[Line2D], on_right: bool) -> float:
    """Write each line's label beside its last point, inside the Axes, with a thin line between the two.

    Where the names cannot all fit at a legible size, the curves that end farthest from zero are named. Returns the
    width, in points, that is left to the curves.
    """
    width, height = _size_in_points(ax)
    size = float(np.clip(height / (_LINE_SPACING * len(lines)), _SMALLEST_POINTS, _LARGEST_POINTS))
    room = max(1, int(height / (_LINE_SPACING * size) + 1e-6))
    lines = sorted(lines, key=lambda line: -abs(_end(line)[1]))[:room]
    lines.sort(key=lambda line: _end(line)[1])
    names = [_shortened(str(line.get_label())) for line in lines]
    font = FontProperties(size=size)
    longest = max(text_to_path.get_text_width_height_descent(name, font, False)[0] for name in names)
    margin = min(0.6, (1.1 * longest + _LEADER_POINTS + 4) / width)
    _widen(ax, _end(lines[0])[0], margin, on_right, (1 - margin) * width)
    bottom, top = ax.get_ylim()
    wanted = np.array([(_end(line)[1] - bottom) / (top - bottom) for line in lines])
    start = 1 - margin + _LEADER_POINTS / width
    for line, name, level in zip(lines, names, _spread(wanted, _LINE_SPACING * size / height), strict=True):
        leader = {"arrowstyle": "-", "color": line.get_color(), "linewidth": 0.4, "alpha": 0.7, "patchA": None}
        ax.annotate(
            name,
            _end(line),
            (start if on_right else 1 - start, level),
            textcoords="axes fraction",
            ha="left" if on_right else "right",
            va="center",
            fontsize=size,
            arrowprops=leader | {"relpos": (0 if on_right else 1, 0.5)},
        ).set_in_layout(False)
    return (1 - margin) * width


def _end(line: Line2D) -> tuple[float, float]:
    x, y = np.asarray(line.get_xydata())[-1]
    return float(x), float(y)


def _shortened(name: str) -> str:
    half = _MOST_CHARACTERS // 2
    # A cut must not part a dollar sign from the backslash that keeps it literal.
    return name if len(name) <= _MOST_CHARACTERS else f"{name[:half]}…{name[-half:].lstrip('$')}"


def _size_in_points(ax: Axes) -> tuple[float, float]:
    """The size of the Axes, less a reserve for what an automatic layout may yet take."""
    box = ax.get_window_extent()
    return 0.95 * box.width * 72 / ax.figure.dpi, 0.95 * box.height * 72 / ax.figure.dpi


def _widen(ax: Axes, end: float, margin: float, on_right: bool, points_left: float) -> None:
    """Leave this share of the width free beyond the ends of the curves, with no ticks under it."""
    left, right = ax.get_xlim()
    locator = MaxNLocator(max(2, int(points_left / _POINTS_PER_TICK)), steps=[1, 2, 5, 10])
    ax.set_xticks([tick for tick in locator.tick_values(left, right) if left <= tick <= right])
    if on_right:
        ax.set_xlim(left, max(right, left + (end - left) / (1 - margin)))
    else:
        ax.set_xlim(min(left, right - (right - end) / (1 - margin)), right)


def _spread(wanted: np.ndarray, gap: float) -> np.ndarray:
    """The levels in [0, 1] nearest to the increasing ``wanted`` ones that lie at least ``gap`` apart.

    With the gaps taken off, the levels need only not decrease, which makes this an isotonic regression.
    """
    stacked = gap * np.arange(len(wanted))
    return np.asarray(np.clip(isotonic_regression(wanted - stacked).x, gap / 2, 1 - gap / 2 - stacked[-1]) + stacked)

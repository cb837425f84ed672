"""What the diagnostic panels are drawn with: points, smoothers, labels that keep apart, and contours."""

from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Annotation
from matplotlib.ticker import MaxNLocator

from rstyle.graphics.fitting import Fitter, size_in_points
from rstyle.graphics.smoothing import lowess
from rstyle.results.plotting import literal

_GREY, _THIN = "0.45", 0.8
_FONT_POINTS = 8
_LONGEST_LABEL = 28
_MANY_POINTS = 5_000
# Past this many rows the smoother takes an even sample of them by rank, which barely moves the curve.
_MOST_SMOOTHED = 20_000


def points(ax: Axes, x: np.ndarray, y: np.ndarray) -> None:
    many = len(x) > _MANY_POINTS
    size, width = (2.5, 0.4) if many else (4.5, 0.8)
    ax.plot(x, y, "o", markersize=size, markeredgewidth=width, color="black", markerfacecolor="none", rasterized=many)


def horizontal_guide(ax: Axes, y: float) -> None:
    ax.axhline(y, color=_GREY, linewidth=_THIN, linestyle=":")


def vertical_guide(ax: Axes, x: float, linestyle: str = ":") -> None:
    ax.axvline(x, color=_GREY, linewidth=_THIN, linestyle=linestyle)


def sloping_guide(ax: Axes, first: np.ndarray, second: np.ndarray) -> None:
    """The line through two points."""
    ax.axline(tuple(first), tuple(second), color=_GREY, linewidth=_THIN, linestyle=":")


def spikes(ax: Axes, x: np.ndarray, heights: np.ndarray) -> None:
    """A vertical line up to each height, all drawn as one broken line."""
    ends = np.column_stack([np.zeros(len(x)), heights, np.full(len(x), np.nan)]).ravel()
    ax.plot(np.repeat(x, 3), ends, color="black", linewidth=0.9, rasterized=len(x) > _MANY_POINTS)


def lowess_curve(ax: Axes, x: np.ndarray, y: np.ndarray, iterations: int) -> None:
    """Cleveland's smoother with R's settings: two thirds of the rows at a time, and steps of 1% of the range."""
    if len(x) < 3 or np.ptp(x) <= 1e-10 * np.abs(x).max():
        return
    order = np.argsort(x)
    if len(x) > _MOST_SMOOTHED:
        order = order[np.linspace(0, len(x) - 1, _MOST_SMOOTHED).astype(int)]
    smooth = lowess(x[order], y[order], 2 / 3, iterations, 0.01 * np.ptp(x))
    ax.plot(x[order], smooth, color="tab:red", linewidth=1.4, label="_lowess")


def label_points(ax: Axes, x: np.ndarray, y: np.ndarray, labels: Iterable[object]) -> None:
    """Name the points on their inward side. A label that would cover another moves, and gets a line to its point."""
    annotations = [
        ax.annotate(
            literal(_shortened(str(label))),
            point,
            xytext=(0, 0),
            textcoords="offset points",
            va="center",
            fontsize=_FONT_POINTS,
            arrowprops={"arrowstyle": "-", "linewidth": 0.5, "shrinkA": 0, "shrinkB": 2},
            bbox={"facecolor": "white", "edgecolor": "none", "alpha": 0.7, "pad": 0.5},
            in_layout=False,
        )
        for point, label in zip(zip(x, y, strict=True), labels, strict=True)
    ]
    if annotations:
        _PointLabels(ax, annotations).fit()


class _PointLabels(Fitter):
    """Moves each label up or down by whole lines until it covers no point or earlier label. Lengths are in points."""

    def __init__(self, ax: Axes, labels: list[Annotation]) -> None:
        super().__init__(ax)
        self.labels = labels
        self.places = np.empty(0)

    def fit(self) -> None:
        ax, font = self.ax, float(self.labels[0].get_fontsize())
        width, height = size_in_points(ax)
        ax.get_xlim()  # This brings automatic limits up to date.
        shares = (ax.transScale + ax.transLimits).transform([label.xy for label in self.labels])
        places = shares * (width, height)
        if np.array_equal(places, self.places):
            return
        self.places = places
        line, gap = 1.3 * font, 0.625 * font
        shifts = [step * sign * line for step in range(len(places) + 1) for sign in (1, -1)]
        # Each entry is the left end, the right end and the height of something that must not be covered.
        taken = [(across - 2, across + 2, up) for across, up in places]
        for label, (across, up) in zip(self.labels, places, strict=True):
            side = 1 if across < width / 2 else -1
            start, end = sorted([across + gap * side, across + (gap + 0.65 * font * len(label.get_text())) * side])
            levels = [level for low, high, level in taken if low < end and start < high]
            free = (
                shift
                for shift in shifts
                if line / 2 < up + shift < height - line / 2
                and all(abs(level - up - shift) >= 0.99 * line for level in levels)
            )
            shift = next(free, 0.0)
            taken.append((start, end, up + shift))
            label.set(position=(gap * side, shift), ha="left" if side > 0 else "right")
            if label.arrow_patch is not None and label.arrowprops is not None:
                label.arrow_patch.set_visible(bool(shift))
                label.arrowprops["relpos"] = ((1 - side) / 2, 0.5)


def _shortened(label: str) -> str:
    """A long label loses its middle, since rows are as often told apart by the end as by the start."""
    half = _LONGEST_LABEL // 2
    return label if len(label) <= _LONGEST_LABEL else f"{label[:half]}…{label[1 - half :]}"


def cook_contours(ax: Axes, levels: Sequence[float], rank: int) -> None:
    """Curves of equal Cook's distance on a plot of standardised residuals against leverage."""
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    edge = min(ax.get_xlim()[1], 1.0)
    hat = np.linspace(edge / 100, edge, 100)
    for level in levels:
        curve = np.sqrt(level * rank * (1 - hat) / hat)
        for sign in (1, -1):
            (contour,) = ax.plot(hat, sign * curve, color=_GREY, linewidth=_THIN, linestyle="--")
            if edge < 1 and ax.get_ylim()[0] < sign * curve[-1] < ax.get_ylim()[1]:
                _mark(ax, level, (edge, sign * curve[-1]), (3, 0), "left", "center")
    backing = {"framealpha": 0.7, "edgecolor": "none", "borderpad": 0.1, "borderaxespad": 0.2}
    ax.legend([contour], ["Cook's distance"], loc="lower right", fontsize=_FONT_POINTS, **backing)


def residual_rays(ax: Axes, sizes: np.ndarray, rank: int) -> None:
    """Lines of equal standardised residual on a plot of Cook's distance against h / (1 - h)."""
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    right, top = ax.get_xlim()[1], ax.get_ylim()[1]
    last = np.array([np.inf, np.inf])
    for size in MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, np.nanmax(sizes, initial=1.0)):
        slope = size**2 / rank
        leaves_by_side = slope * right <= top
        end = (right, slope * right) if leaves_by_side else (top / slope, top)
        ax.plot([0, end[0]], [0, end[1]], color=_GREY, linewidth=_THIN, linestyle="--")
        place = np.divide(end, (right, top))
        # A line gets no label if that would be too close to the last one.
        if np.abs(place - last).max() > 0.12:
            if leaves_by_side:
                _mark(ax, size, end, (3, 0), "left", "center")
            else:
                _mark(ax, size, end, (3, -2), "left", "top")
            last = place


def _mark(ax: Axes, value: float, point: tuple[float, float], offset: tuple[int, int], ha: str, va: str) -> None:
    ax.annotate(
        f"{value:g}",
        point,
        xytext=offset,
        textcoords="offset points",
        ha=ha,
        va=va,
        fontsize=_FONT_POINTS,
        color="0.3",
        annotation_clip=False,
    )

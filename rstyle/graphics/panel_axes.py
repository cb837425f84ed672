"""Where a plot goes, and which one is added to."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from rstyle.errors import InputError
from rstyle.graphics.devices import DEVICES, Screen, look_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PanelsLike: TypeAlias = "Axes | Sequence[Axes] | np.ndarray | None"
"""The ``ax`` of a plot that may have several panels: an Axes for each, or None for new ones."""
Panels: TypeAlias = "Axes | np.ndarray"
"""What such a plot returns: its one Axes, or an array of them."""

_PANEL_INCHES = (5.2, 4.0)
_IS_CALLED_AS_IN_R: ContextVar[bool] = ContextVar("is_called_as_in_r", default=False)


@contextmanager
def on_device() -> Iterator[None]:
    """Within this, `panels` and `axes_for` give the current device's next panels, whatever its grid."""
    token = _IS_CALLED_AS_IN_R.set(True)
    try:
        yield
    finally:
        _IS_CALLED_AS_IN_R.reset(token)


def next_axes(count: int = 1) -> list[Axes]:
    """The current device's next panels, as empty Axes within R's margins."""
    DEVICES.finish_at_exit()
    return DEVICES.current.next_axes(count)


def current_axes(function: str) -> Axes:
    """The plot that `function` adds to. As in R, what is added does not move its limits."""
    ax = DEVICES.current.current_axes()
    if ax is None:
        raise InputError(f"{function}() adds to a plot, but there is none yet; call plot() first")
    if ax.get_autoscalex_on() or ax.get_autoscaley_on():
        ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    return ax


def _goes_on_device() -> bool:
    if _IS_CALLED_AS_IN_R.get():
        return True
    return bool(DEVICES.open) and (not isinstance(DEVICES.current, Screen) or len(DEVICES.current.grid) > 1)


def axes_for(ax: Axes | None, size: tuple[float, float] | None = None) -> Axes:
    """The given Axes, the device's next panel, or the Axes of a new figure of that size in inches."""
    return panels(None, 1, size)[0] if ax is None else ax  # type: ignore[no-any-return]


def panels(ax: object, count: int, size: tuple[float, float] | None = None) -> np.ndarray:
    """A flat array of ``count`` Axes: the given ones, the device's next panels, or a grid on a new figure."""
    if ax is not None:
        given = np.array(ax, dtype=object).ravel()
        if len(given) < count:
            raise InputError(f"this plot has {count} panels, so ax must hold {count} Axes, not {len(given)}")
        return _fitted(given[:count])
    if _goes_on_device():
        axes, look = next_axes(count), look_of("plot")
        for each in axes:
            each.tick_params(labelsize=look.font("axis")["fontsize"])
            each.xaxis.label.set(**look.font("lab"))
            each.yaxis.label.set(**look.font("lab"))
        return np.array(axes, dtype=object)
    import matplotlib.pyplot as plt

    columns = math.ceil(math.sqrt(count))
    rows = math.ceil(count / columns)
    size = size if count == 1 else (_PANEL_INCHES[0] * columns, _PANEL_INCHES[1] * rows)
    figure = plt.figure(figsize=size, layout="constrained")
    return _fitted(np.array([figure.add_subplot(rows, columns, place + 1) for place in range(count)], dtype=object))


def _fitted(axes: np.ndarray) -> np.ndarray:
    """Several panels in a small figure get smaller text."""
    from rstyle.graphics.fitting import PanelFitter

    if len(axes) > 1:
        for each in axes:
            PanelFitter(each)
    return axes

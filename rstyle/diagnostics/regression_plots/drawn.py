"""What a plot gives back: its Axes or its numbers in Python, and always its numbers through ``r``, as in R."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from rstyle.graphics import graphical
from rstyle.graphics.devices import DEVICES

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class Drawn:
    axes: Sequence[Axes]
    value: object
    """What R's function returns."""

    def __array__(self, dtype: object = None, copy: object = None) -> np.ndarray:
        """The Axes, which is how `graphical` finds them."""
        return np.array(list(self.axes), dtype=object)


def plot_giving(part: Literal["axes", "value"]) -> Callable[[Callable[..., Drawn]], Callable[..., object]]:
    """Turn a function that returns a `Drawn` into a public plot, which also takes R's graphical parameters.

    The plot returns the given part of the `Drawn`. Its ``r_form``, which ``r`` calls, always returns the value.
    """

    def decorate(draw: Callable[..., Drawn]) -> Callable[..., object]:
        styled = graphical(draw)

        @functools.wraps(styled)
        def plot(*args: object, **kwargs: object) -> object:
            drawn = styled(*args, **kwargs)
            if part == "value":
                return drawn.value
            return drawn.axes[0] if len(drawn.axes) == 1 else np.array(drawn)

        @functools.wraps(styled)
        def r_form(*args: object, **kwargs: object) -> object:
            # Asking for the device opens one, on which a plot of several panels then takes a page.
            _ = DEVICES.current
            return styled(*args, **kwargs).value

        plot.r_form = r_form  # type: ignore[attr-defined]
        return plot

    return decorate

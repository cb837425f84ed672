"""R's graphical parameters for rstyle's own plots, which are drawn first and then changed to suit."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from rstyle.graphics.devices import DEVICES
from rstyle.graphics.labels import label_of
from rstyle.graphics.pages import PANELS
from rstyle.graphics.parameters import NAMES, Look, default_settings
from rstyle.runtime.arguments import public, refuse_unknown
from rstyle.values import Language, as_value, recycle

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

T = TypeVar("T")
_OF_MARKS = ("col", "pch", "cex", "bg", "lty", "lwd")
_TITLES = ("main", "xlab", "ylab")


def graphical(draw: Callable[..., T]) -> Callable[..., T]:
    """Give a function that returns its Axes, or an array of them, R's graphical parameters as keyword arguments.

    ``main``, ``sub``, ``xlab``, ``ylab``, ``xlim``, ``ylim`` and ``log`` apply to each panel, and ``col``, ``pch``,
    ``cex``, ``lty`` and ``lwd`` to its points or else its curves. A parameter that the function names is left to it.
    This takes the place of `public`.
    """
    signature = inspect.signature(draw)
    own = [part for part in signature.parameters.values() if part.kind != part.VAR_KEYWORD]
    checked = public(draw)
    takes_any = len(own) < len(signature.parameters)

    @functools.wraps(draw)
    def drawn(*args: object, **kwargs: object) -> T:
        if not takes_any:
            refuse_unknown(draw.__name__, kwargs, [*signature.parameters, *sorted(NAMES)])
        names = [name for name in kwargs if name in NAMES and name not in signature.parameters]
        names += [name for name in _TITLES if name not in names and isinstance(kwargs.get(name), Language)]
        given = {name: as_value(kwargs.pop(name)) for name in names}
        axes = checked(*args, **kwargs)
        for ax in np.array(axes, dtype=object).ravel():
            if given or ax in PANELS:
                settings = DEVICES.current.settings if ax in PANELS else default_settings()
                _restyle(ax, Look(settings, {name: value for name, value in given.items() if value is not None}))
        return axes

    rest = inspect.Parameter("graphical", inspect.Parameter.VAR_KEYWORD)
    drawn.__signature__ = signature if takes_any else signature.replace(parameters=[*own, rest])  # type: ignore[attr-defined]
    return drawn


def _restyle(ax: Axes, look: Look) -> None:
    from rstyle.graphics.frames import draw_box, draw_titles, limits_of

    for name, axis in (("x", ax.xaxis), ("y", ax.yaxis)):
        if name in look.word("log"):
            ax.set(**{f"{name}scale": "log"})
        if f"{name}lim" in look.given:
            ax.set(**{f"{name}lim": limits_of(name, np.empty(0), look)})
        if f"{name}lab" in look.given:
            axis.set_label_text(label_of(look.given[f"{name}lab"]))
        if look.word(f"{name}axt") == "n" or not look.flag("axes", True):
            axis.set_ticks([])
        if "cex_lab" in look.given or "col_lab" in look.given:
            axis.label.set(**look.font("lab"))
    if "cex_axis" in look.given:
        ax.tick_params(labelsize=look.font("axis")["fontsize"])
    if "las" in look.given and look.number("las") >= 2:
        ax.tick_params("x", labelrotation=90)
    if "bty" in look.given:
        draw_box(ax, look)
    if ax in PANELS:
        ax.title.set_fontsize(look.font("lab")["fontsize"])  # type: ignore[arg-type]
    if "main" in look.given:
        ax.title.set_text("")
    draw_titles(ax, look.but(xlab=None, ylab=None))
    if "cex_main" in look.given or "col_main" in look.given:
        ax.title.set(**look.font("main"))
    if any(name in look.given for name in _OF_MARKS):
        _restyle_marks(ax, look)


def _restyle_marks(ax: Axes, look: Look) -> None:
    from rstyle.graphics.marks import draw_points

    # Guides have no length, or are not in the data's coordinates, and the caps of error bars are dashes.
    lines = [line for line in ax.lines if line.get_transform() is ax.transData and len(line.get_xydata())]  # type: ignore[arg-type]
    points = [line for line in lines if line.get_marker() in ("o", ".") and line.get_linestyle() == "None"]
    for line in points:
        is_hollow = line.get_markerfacecolor() == "none"
        usual = look.or_else(pch=1 if is_hollow else 20, col=_hexadecimal(line))
        line.set_visible(False)
        draw_points(ax, *np.asarray(line.get_xydata()).T, usual)  # type: ignore[call-arg]
    if not points:
        _restyle_curves(lines, look)
        if (legend := ax.get_legend()) is not None:
            _restyle_curves(legend.get_lines(), look)


def _hexadecimal(line: Line2D) -> str:
    from matplotlib.colors import to_hex

    return to_hex(line.get_color())


def _restyle_curves(lines: list[Line2D], look: Look) -> None:
    from rstyle.graphics.marks import POINTS_PER_LWD
    from rstyle.graphics.symbols import line_types

    for place, line in enumerate(lines):
        if "col" in look.given:
            line.set_color(np.resize(look.colours(), len(lines))[place])
        if "lwd" in look.given:
            line.set_linewidth(POINTS_PER_LWD * np.resize(look.numbers("lwd"), len(lines))[place])
        if "lty" in look.given:
            line.set_linestyle(line_types(recycle(look.vector("lty"), len(lines)))[place])  # type: ignore[arg-type]

"""What is drawn within a plot: points, lines, segments, polygons and text. Importing this module loads matplotlib."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform, Transform, offset_copy

from rstyle.errors import InputError
from rstyle.graphics.colours import CLEAR, channels_of
from rstyle.graphics.parameters import Look
from rstyle.graphics.symbols import Symbol, line_types, symbol_codes, symbol_of

POINTS_PER_LWD = 0.75
# Everything is on one level, above the lines of rstyle's own plots, so that what is drawn later lies on top.
_LEVEL = 2.4
_CROWD = 20_000
"""More points than this are kept as a picture within a PDF."""
_BATCHES, _MOST_STYLES = 8, 16


def add(ax: Axes, artist: Artist | None, look: Look) -> None:
    """Put an artist on the plot. It is cut off at the plot's edge unless ``xpd`` is set."""
    if artist is None:
        return
    artist.set_zorder(_LEVEL)
    artist.set_clip_on(look.number("xpd") == 0)
    ax.add_artist(artist)


def shifted(ax: Axes, transform: Transform, right: float, up: float) -> Transform:
    """The transform, moved by so many points."""
    return offset_copy(transform, ax.figure, right, up, units="points")  # type: ignore[arg-type]


def draw_xy(ax: Axes, x: np.ndarray, y: np.ndarray, look: Look) -> None:
    """Points, lines or both, as ``type`` asks."""
    kind = look.word("type", "p")[:1]
    if not kind or kind not in "plbcohsSn":
        raise InputError(f"invalid plot type {look.word('type')!r}; use p, l, b, c, o, h, s, S or n")
    if kind in "lo":
        draw_line(ax, x, y, look)
    elif kind in "sS":
        draw_line(ax, x, y, look, "steps-post" if kind == "s" else "steps-pre")
    elif kind in "bc":
        _draw_links(ax, x, y, look)
    elif kind == "h":
        base = np.full(len(x), min(ax.get_ylim()) if ax.get_yscale() == "log" else 0.0)
        draw_segments(ax, np.column_stack([x, base, x, y]), look)
    if kind in "pbo":
        draw_points(ax, x, y, look)


def line_of(x: np.ndarray, y: np.ndarray, look: Look, steps: str = "default") -> Line2D | None:
    """One line, broken where a value is missing; None if it is blank."""
    dashes, width = line_types(look.vector("lty"))[0], POINTS_PER_LWD * look.number("lwd")
    if not dashes or not width > 0:
        return None
    line = Line2D(x, y, linewidth=width, linestyle=dashes, color=look.colour(), drawstyle=steps)  # type: ignore[arg-type]
    line.set_solid_capstyle("round" if look.word("lend") in ("round", "0") else "butt")
    return line


def draw_line(ax: Axes, x: np.ndarray, y: np.ndarray, look: Look, steps: str = "default") -> None:
    add(ax, line_of(x, y, look, steps), look)


def _draw_links(ax: Axes, x: np.ndarray, y: np.ndarray, look: Look) -> None:
    """Lines from each point to the next, which stop short of both."""
    pixels = ax.transData.transform(np.column_stack([x, y]))
    steps = np.diff(pixels, axis=0)
    lengths = np.hypot(*steps.T)[:, None]
    gap = look.line / 2 * ax.figure.dpi / 72
    with np.errstate(all="ignore"):
        inset = np.where(lengths > 2 * gap, gap * steps / lengths, np.nan)
    ends = np.stack([pixels[:-1] + inset, pixels[1:] - inset, np.full_like(inset, np.nan)], axis=1).reshape(-1, 2)
    draw_line(ax, *ax.transData.inverted().transform(ends).T, look)  # type: ignore[call-arg]


def draw_segments(ax: Axes, ends: np.ndarray, look: Look) -> None:
    """A line for each row of x0, y0, x1 and y1."""
    colours, widths, dashes = look.colours(), POINTS_PER_LWD * look.numbers("lwd"), line_types(look.vector("lty"))
    if len(colours) == len(widths) == len(dashes) == 1:
        broken = np.column_stack([ends, np.full((len(ends), 2), np.nan)]).reshape(-1, 2)
        draw_line(ax, broken[:, 0], broken[:, 1], look)
        return
    count = len(ends)
    styles = [dashes[place % len(dashes)] for place in range(count)]
    widths = np.where([bool(style) for style in styles], np.nan_to_num(np.resize(widths, count)), 0)
    styles = [style if width > 0 else "-" for style, width in zip(styles, widths, strict=True)]
    if count:
        lines = LineCollection(
            list(ends.reshape(-1, 2, 2)), colors=_rgba(colours), linewidths=widths, linestyles=styles
        )
        add(ax, lines, look)


def _rgba(colours: np.ndarray) -> np.ndarray:
    return channels_of(colours) / 255


def _point_styles(look: Look) -> list[np.ndarray]:
    """The symbols' codes, colours, fills, sizes and line widths."""
    fills = look.colours("bg") if "bg" in look.given else np.array([CLEAR])
    sizes, widths = look.points * look.expansion, POINTS_PER_LWD * look.numbers("lwd")
    return [symbol_codes(look.vector("pch")), look.colours(), fills, np.nan_to_num(sizes), np.nan_to_num(widths)]


def points_of(look: Look) -> Line2D | None:
    """The look's first symbol, for a legend."""
    return _alike(np.empty(0), np.empty(0), [style[0] for style in _point_styles(look)], False)


def draw_points(ax: Axes, x: np.ndarray, y: np.ndarray, look: Look) -> None:
    """A symbol at each point. ``pch``, ``col``, ``bg``, ``cex`` and ``lwd`` are recycled."""
    styles = _point_styles(look)
    if all(len(style) == 1 for style in styles):
        add(ax, _alike(x, y, [style[0] for style in styles], len(x) > _CROWD), look)
        return
    styles = [np.resize(style, len(x)) for style in styles]
    if len(x) > _CROWD // 10:
        kinds = np.column_stack([np.unique(style, return_inverse=True)[1] for style in styles])
        kinds = np.unique(kinds @ np.cumprod([1, *kinds.max(axis=0)[:-1] + 1.0]), return_inverse=True)[1]
        if kinds.max() < _MOST_STYLES:
            # Points that look alike are drawn far faster together. Taking turns keeps one kind from hiding the rest.
            for batch in np.array_split(np.arange(len(x)), _BATCHES):
                for kind in np.unique(kinds[batch]):
                    rows = batch[kinds[batch] == kind]
                    add(ax, _alike(x[rows], y[rows], [style[rows[0]] for style in styles], len(x) > _CROWD), look)
            return
    for code in np.unique(styles[0]):
        if (symbol := symbol_of(int(code))) is not None:
            rows = styles[0] == code
            _draw_varied(ax, np.column_stack([x[rows], y[rows]]), symbol, [style[rows] for style in styles[1:]], look)


def _alike(x: np.ndarray, y: np.ndarray, style: Sequence[np.generic], crowd: bool) -> Line2D | None:
    code, colour, fill, size, width = (part.item() for part in style)
    symbol = symbol_of(code)
    if symbol is None:
        return None
    return Line2D(
        x,
        y,
        linestyle="",
        color=colour,
        marker=MarkerStyle(symbol.path, joinstyle="round"),
        markersize=symbol.width * size,
        markerfacecolor={"col": colour, "bg": fill}.get(symbol.fill, "none"),
        markeredgecolor=colour,
        markeredgewidth=width * symbol.has_edge,
        rasterized=crowd,
    )


def _draw_varied(ax: Axes, places: np.ndarray, symbol: Symbol, styles: Sequence[np.ndarray], look: Look) -> None:
    colours, fills, sizes, widths = styles
    marker = MarkerStyle(symbol.path)
    points = PathCollection(
        [marker.get_path().transformed(marker.get_transform())],
        (symbol.width * sizes) ** 2,
        offsets=places,
        offset_transform=ax.transData,
        transform=IdentityTransform(),
        facecolors=_rgba(colours if symbol.fill == "col" else fills) if symbol.fill else "none",
        edgecolors=_rgba(colours),
        linewidths=widths * symbol.has_edge,
        rasterized=len(places) > _CROWD,
    )
    add(ax, points, look)


def draw_polygons(ax: Axes, polygons: Sequence[np.ndarray] | np.ndarray, look: Look) -> None:
    """Polygons, each with a row for every corner, filled with ``col`` if it is given and edged with ``border``."""
    fills = look.colours() if "col" in look.given else np.array([CLEAR])
    border = look.given.get("border")
    edges = look.colours("fg" if border is None else "border")
    dashes = line_types(look.vector("lty"))[0]
    width = POINTS_PER_LWD * look.number("lwd") * bool(dashes)
    shapes = PolyCollection(
        polygons,  # type: ignore[arg-type]
        facecolors=_rgba(fills),
        edgecolors=_rgba(edges),
        linewidths=width,
        linestyles=[dashes if width else "-"],
    )
    add(ax, shapes, look)


def draw_rectangles(ax: Axes, edges: Sequence[np.ndarray], look: Look) -> None:
    """Rectangles, given their left, bottom, right and top. One with a missing side is left out."""
    sides = np.array(np.broadcast_arrays(*edges))
    left, bottom, right, top = np.where(np.isnan(sides).any(axis=0), np.nan, sides)
    draw_polygons(ax, np.column_stack([left, bottom, right, bottom, right, top, left, top]).reshape(-1, 4, 2), look)


def draw_text(ax: Axes, place: tuple[float, float], label: str, look: Look, **options: object) -> None:
    """A label that is ready for matplotlib, in the look's font."""
    text = Text(*place, label, rotation_mode="anchor")
    text.set(**{**look.font(), **options})
    add(ax, text, look)

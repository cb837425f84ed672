"""Making colours, and the palette."""

from __future__ import annotations

import colorsys
from collections.abc import Callable

import numpy as np

from rstyle.base.registry import Numbers, r_function
from rstyle.errors import InputError
from rstyle.graphics.colours import DEFAULT_PALETTE, PALETTE, channels_of, colours_of, named_colours
from rstyle.graphics.coordinates import recycled_together, table_variables
from rstyle.values import LABEL_BYTES, Vector, as_int, as_numbers, as_value, character, matrix_of, require_memory


def _written(shares: list[np.ndarray], alpha: np.ndarray | None = None) -> Vector:
    """Colours from their shares of red, green and blue, and their opacity if it is given."""
    channels = np.column_stack(recycled_together(*shares, *([] if alpha is None else [alpha])))
    if not (inside := (channels >= 0) & (channels <= 1)).all():
        raise InputError(f"color intensity {channels[~inside][0]:g}, not in [0,1]")
    return character("#" + row.tobytes().hex().upper() for row in (255 * channels + 0.5).astype(np.uint8))


def _steps(start: float, end: float, count: int) -> np.ndarray:
    require_memory(LABEL_BYTES * count, f"{count:,} colours")
    return np.linspace(start, end, max(count, 0))


@r_function("rgb")
def _rgb(
    red: Vector,
    green: Numbers | None = None,
    blue: Numbers | None = None,
    alpha: Numbers | None = None,
    names: Vector | None = None,
    maxColorValue: float = 1,
) -> Vector:
    """Colours from their amounts of red, green and blue, or from a matrix with those three columns."""
    parts = [column.numbers for column in table_variables(red)][:3] if green is None else [as_numbers(red), green, blue]
    if len(parts) < 3 or parts[2] is None:
        raise InputError("rgb() needs red, green and blue, or a matrix of three columns")
    shares = [(np.trunc(p) if maxColorValue == 255 else p) / maxColorValue for p in [*parts, alpha] if p is not None]
    return _written(shares).with_names(None if names is None else names.strings())


@r_function("hsv")
def _hsv(
    h: Numbers | None = None, s: Numbers | None = None, v: Numbers | None = None, alpha: Numbers | None = None
) -> Vector:
    parts = np.column_stack(recycled_together(*(np.ones(1) if part is None else part for part in (h, s, v))))
    if not ((parts >= 0) & (parts <= 1)).all():
        raise InputError("hsv() needs numbers from 0 to 1")
    return _written(list(np.reshape([colorsys.hsv_to_rgb(*row) for row in parts], (-1, 3)).T), alpha)


@r_function("gray", "grey")
def _gray(level: Numbers, alpha: Numbers | None = None) -> Vector:
    return _written([level] * 3, alpha)


@r_function("gray.colors", "grey.colors")
def gray_colours(
    n: int, start: float = 0.3, end: float = 0.9, gamma: float = 2.2, alpha: Numbers | None = None
) -> Vector:
    return _gray(_steps(start**gamma, end**gamma, n) ** (1 / gamma), alpha)


@r_function("rainbow")
def _rainbow(
    n: int,
    s: Numbers | None = None,
    v: Numbers | None = None,
    start: float = 0,
    end: float | None = None,
    alpha: Numbers | None = None,
) -> Vector:
    end = max(1, n - 1) / max(n, 1) if end is None else end
    return _hsv(_steps(start, end + (start > end), n) % 1, s, v, alpha)


@r_function("heat.colors")
def _heat_colours(n: int, alpha: Numbers | None = None) -> Vector:
    """From red to yellow, and for the last quarter on towards white."""
    pale = n // 4
    edge = 1 / (2 * max(pale, 1))
    hues = np.append(_steps(0, 1 / 6, n - pale), np.full(max(pale, 0), 1 / 6))
    return _hsv(hues, np.append(_steps(1, 1, n - pale), _steps(1 - edge, edge, pale)), None, alpha)


@r_function("adjustcolor")
def _adjust(col: Vector, alpha_f: float = 1, red_f: float = 1, green_f: float = 1, blue_f: float = 1) -> Vector:
    """The colours with each channel multiplied by a factor; ``alpha_f=0.5`` makes them half transparent."""
    return _written(list((channels_of(colours_of(col)) / 255 * [red_f, green_f, blue_f, alpha_f]).clip(0, 1).T))


@r_function("col2rgb")
def _col2rgb(col: Vector, alpha: bool = False) -> Vector:
    rows = ["red", "green", "blue", "alpha"][: 3 + alpha]
    return matrix_of(channels_of(colours_of(col)).T[: len(rows)], rows, col.names)


@r_function("colorRampPalette")
def _ramp(colors: Vector) -> Callable[[object], Vector]:
    """A function of n that gives so many colours, blending from each of these to the next."""
    stops = channels_of(colours_of(colors))[:, :3] / 255
    if not len(stops):
        raise InputError("colorRampPalette() needs at least one colour")

    def ramp(n: object) -> Vector:
        places = _steps(0, 1, as_int(as_value(n)))
        blends = [np.interp(places, _steps(0, 1, len(stops)), channel) for channel in stops.T]
        return _written([np.trunc(255 * blend) / 255 for blend in blends])

    return ramp


@r_function("colors", "colours")
def _colours() -> Vector:
    return character(named_colours())


@r_function("palette", invisible=True)
def _palette(value: Vector | None = None) -> Vector:
    """The colours that numbers stand for. Given others, or "default", it takes those and gives the old ones."""
    old = character(PALETTE)
    if value is not None:
        labels = value.strings().tolist()
        if labels in (["default"], ["R4"]):
            PALETTE[:] = DEFAULT_PALETTE
        elif len(labels) < 2 or value.type != "character":
            raise InputError('palette() takes two or more colours, or "default"')
        else:
            # R writes a colour by its first name, if it has one.
            names = {code: name for name, code in reversed(named_colours().items())}
            PALETTE[:] = [
                names.get(code[:7], code[:7]) if code[7:] == "FF" else code for code in colours_of(value).tolist()
            ]
    return old

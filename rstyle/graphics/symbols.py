"""R's plotting symbols and line types, as matplotlib takes them. Importing this module loads matplotlib."""

from __future__ import annotations

import functools
import re
from typing import NamedTuple, TypeAlias

import numpy as np
from matplotlib.path import Path
from matplotlib.textpath import TextPath

from rstyle.errors import InputError
from rstyle.results.plotting import literal
from rstyle.values import Factor, Vector

Dashes: TypeAlias = str | tuple[float, tuple[float, ...]]
NO_SYMBOL = 26

_LINE_TYPES = {"blank": "", "solid": "-", "dashed": "44", "dotted": "13", "dotdash": "1343", "longdash": "73"}
_LINE_TYPES["twodash"] = "2262"
_DASH_CODE = re.compile("([1-9A-Fa-f]{2}){1,4}")
_RADIUS = 0.225
"""That of the circle, as a share of the size of text. The other symbols are measured in it."""


class Symbol(NamedTuple):
    path: Path
    width: float
    """As a share of the size of text."""
    fill: str
    """The parameter that colours its inside: "col", "bg" or none."""
    has_edge: bool


def _outline(*corners: tuple[float, float]) -> Path:
    return Path([*corners, corners[0]], closed=True)


def _square(half: float) -> Path:
    return _outline((-half, -half), (half, -half), (half, half), (-half, half))


def _diamond(half: float) -> Path:
    return _outline((-half, 0), (0, -half), (half, 0), (0, half))


def _strokes(*ends: tuple[float, float]) -> Path:
    """Lines through the centre, each from an end to its opposite."""
    return Path.make_compound_path(*(Path([(x, y), (-x, -y)]) for x, y in ends))


@functools.cache
def _shapes() -> list[list[Path]]:
    circle, square, root = Path.unit_circle(), _square(1), np.sqrt(2)
    up, down = (_outline((0, 1.555 * sign), (1.347, -0.778 * sign), (-1.347, -0.778 * sign)) for sign in (1, -1))
    plus, long_plus, cross = _strokes((1, 0), (0, 1)), _strokes((root, 0), (0, root)), _strokes((1, 1), (1, -1))
    return [
        [square], [circle], [up], [long_plus], [cross], [_diamond(root)], [down], [square, cross], [cross, long_plus],
        [_diamond(root), long_plus], [circle, plus], [up, down], [square, plus], [circle, cross],
        [square, _outline((0, 1), (1, -1), (-1, -1))], [square], [circle], [up], [_diamond(1)], [circle],
        [Path.circle(radius=2 / 3)], [circle], [_square(0.886)], [_diamond(1.253)], [up], [down],
    ]  # fmt: skip


@functools.cache
def symbol_of(code: int) -> Symbol | None:
    """The symbol for a ``pch``: R's own up to 25, and from 33 the character of that code."""
    if code == ord("."):
        return Symbol(_square(1), 1 / 12, "col", False)
    if 0 <= code < NO_SYMBOL:
        path = Path.make_compound_path(*_shapes()[code])
        fill = "" if code < 15 else "col" if code < 21 else "bg"
        return Symbol(path, 2 * _RADIUS * np.abs(path.vertices).max(), fill, not 15 <= code <= 18)
    if abs(code) > 0x10FFFF or not chr(abs(code)).strip() or not chr(abs(code)).isprintable():
        return None
    letter = TextPath((0, 0), literal(chr(abs(code))), size=0.88)
    box = letter.get_extents()
    centred = Path(letter.vertices - box.get_points().mean(axis=0), letter.codes)
    return Symbol(centred, 2 * np.abs(centred.vertices).max(), "col", False)


def symbol_codes(pch: Vector) -> np.ndarray:
    """A code for each element. Text gives that of its first character."""
    if pch.type == "character":
        coded = pch.coded()
        return coded.spread(np.array([ord(label[:1] or " ") for label in coded.levels], int), NO_SYMBOL)
    if pch.type == "list":
        raise InputError("pch must be numbers or characters")
    numbers = np.asarray(pch.data, float) if isinstance(pch, Factor) else pch.numbers()
    return np.where(np.abs(numbers) < 2**31, numbers, NO_SYMBOL).astype(int)


def line_types(lty: Vector) -> list[Dashes]:
    """The dashes for each number, name or code such as "44". Those of a blank line are empty."""
    labels = lty.strings() if lty.type == "character" else [None if n != n else int(n) for n in lty.data.tolist()]
    return [_dashes(label) for label in labels]


def _dashes(label: str | int | None) -> Dashes:
    names = list(_LINE_TYPES)
    if label is None or label in (0, "0"):
        return ""
    if isinstance(label, int) or (len(label) == 1 and label.isdecimal()):
        label = names[1 + (int(label) - 1) % 6]
    if label not in _LINE_TYPES and not _DASH_CODE.fullmatch(label):
        raise InputError(f"invalid line type {label!r}; use a number, or one of {', '.join(names)}")
    code = _LINE_TYPES.get(label, label)
    return code if len(code) < 2 else (0, tuple(float(int(digit, 16)) for digit in code))

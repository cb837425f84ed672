"""R's colours, by name, by number in the palette or in hexadecimal, as the ``#RRGGBBAA`` that matplotlib reads."""

from __future__ import annotations

import functools
import re
from importlib import resources

import numpy as np

from rstyle.errors import InputError, suggestion
from rstyle.values import Factor, Vector, describe

CLEAR = "#FFFFFF00"
DEFAULT_PALETTE = ("black", "#DF536B", "#61D04F", "#2297E6", "#28E2E5", "#CD0BBC", "#F5C710", "gray62")
PALETTE = list(DEFAULT_PALETTE)
"""The colours that the numbers 1, 2, ... stand for."""

_HEXADECIMAL = re.compile(r"#([0-9A-Fa-f]{3,4}|[0-9A-Fa-f]{6}|[0-9A-Fa-f]{8})")


@functools.cache
def named_colours() -> dict[str, str]:
    lines = resources.files("rstyle.graphics").joinpath("colours.txt").read_text("ascii").splitlines()
    return dict(line.split() for line in lines[1:])


def colour_of(label: str) -> str:
    """One colour. Case and spaces in a name do not matter, and 0 is the background."""
    if _HEXADECIMAL.fullmatch(label):
        digits = label[1:] if len(label) > 5 else "".join(2 * digit for digit in label[1:])
        return f"#{digits.upper():F<8}"
    name = label.lower().replace(" ", "")
    if name in ("na", "transparent", "0"):
        return CLEAR
    if name.isdecimal():
        return colour_of(PALETTE[(int(name) - 1) % len(PALETTE)])
    if name not in named_colours():
        raise InputError(f"invalid color name {label!r}{suggestion(name, named_colours())}")
    return named_colours()[name] + "FF"


def colours_of(value: Vector) -> np.ndarray:
    """A colour for each element. A factor gives its codes, and NA is transparent."""
    if value.type == "list":
        raise InputError(f"colours are names or numbers, not {describe(value)}")
    if value.type == "character":
        coded = value.coded()
        return coded.spread(np.array(coded.for_used(colour_of, CLEAR), "U9"), CLEAR)
    numbers = np.nan_to_num(np.asarray(value.data, float) if isinstance(value, Factor) else value.numbers(), posinf=0)
    if (numbers < 0).any():
        raise InputError("numerical color values must be >= 0")
    choices = np.array([CLEAR, *map(colour_of, PALETTE)])
    return choices[np.where(numbers < 1, 0, (numbers - 1) % len(PALETTE) + 1).astype(int)]


def channels_of(colours: np.ndarray) -> np.ndarray:
    """A row of red, green, blue and alpha, from 0 to 255, for each colour."""
    digits = "".join(colours.tolist()).replace("#", "")
    return np.frombuffer(bytes.fromhex(digits), np.uint8).reshape(-1, 4).astype(np.int64)

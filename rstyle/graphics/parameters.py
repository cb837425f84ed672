"""The graphical parameters: those that ``par`` keeps for a device, and those that one call gives."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TypeAlias, TypedDict

import numpy as np

from rstyle.base.arguments import Argument
from rstyle.errors import ArgumentError, InputError, suggestion, warn
from rstyle.graphics.colours import colours_of
from rstyle.runtime.arguments import python_name
from rstyle.values import RObject, Vector, as_bool, as_numbers, as_str, as_value, as_vector, integer

Settings: TypeAlias = dict[str, RObject]
"""Parameters under their Python names, as R values."""

_DEFAULTS: dict[str, object] = {
    "adj": 0.5, "ann": True, "ask": False, "bg": "transparent", "bty": "o", "cex": 1, "cex_axis": 1, "cex_lab": 1,
    "cex_main": 1.2, "cex_sub": 1, "col": "black", "col_axis": "black", "col_lab": "black", "col_main": "black",
    "col_sub": "black", "family": "", "fg": "black", "lend": "round", "lheight": 1, "ljoin": "round", "lmitre": 10,
    "lty": "solid", "lwd": 1, "mar": [5.1, 4.1, 4.1, 2.1], "mex": 1, "mgp": [3, 1, 0], "new": False,
    "oma": [0, 0, 0, 0], "pty": "m", "srt": 0, "tck": np.nan, "tcl": -0.5, "xaxs": "r", "xaxt": "s", "xpd": False,
    "yaxs": "r", "yaxt": "s",
}  # fmt: skip
_WHOLE_DEFAULTS = {
    "font": [1], "font_axis": [1], "font_lab": [1], "font_main": [2], "font_sub": [1], "lab": [5, 5, 7], "las": [0],
    "mfcol": [1, 1], "mfrow": [1, 1], "pch": [1], "ps": [12],
}  # fmt: skip
_OF_ONE_CALL = ("main", "sub", "xlab", "ylab", "xlim", "ylim", "log", "asp", "axes", "frame_plot", "frame", "type")
_IGNORED = ("xaxp", "yaxp", "crt", "mkh", "xgap_axis", "ygap_axis", "density", "angle", "vfont", "padj", "hadj")
NAMES = frozenset({*_DEFAULTS, *_WHOLE_DEFAULTS, *_OF_ONE_CALL, *_IGNORED})
"""What a drawing function takes in its ``...``. Those that it has no use for change only the look, and are ignored."""

# matplotlib's font is wider than R's, so it is set smaller to take the same room.
_FONT_SCALE = 0.95
_LINE_SPACING = 1.2


class Font(TypedDict):
    fontsize: float
    color: str
    fontweight: str
    fontstyle: str


def default_settings() -> Settings:
    settings = {name: as_value(value) for name, value in _DEFAULTS.items()}
    settings |= {name: integer(value) for name, value in _WHOLE_DEFAULTS.items()}
    return dict(sorted(settings.items()))


def given_parameters(function: str, arguments: Iterable[Argument], extra: Iterable[str] = ()) -> Settings:
    """The graphical parameters in a call's ``...``. As in R, another name there gets only a warning."""
    known = NAMES.union(extra)
    given = {}
    for argument in arguments:
        name = python_name(argument.name)
        if not name:
            raise ArgumentError(f"{function}() is given too many arguments without names")
        if name not in known:
            warn(f"{function}() ignores {argument.name!r}, which is not a graphical parameter{suggestion(name, known)}")
        elif argument.value is not None:
            given[name] = argument.value
    return given


class Look:
    """The parameters in force for one call: its own, and behind them the device's."""

    def __init__(self, settings: Settings, given: Mapping[str, RObject]) -> None:
        self.settings, self.given = settings, given

    def but(self, **changes: object) -> Look:
        """The same with some parameters replaced. None puts the device's back."""
        given = {**self.given, **{name: as_value(value) for name, value in changes.items()}}
        return Look(self.settings, {name: value for name, value in given.items() if value is not None})

    def or_else(self, **defaults: object) -> Look:
        """The same with values for the parameters that the call did not give."""
        return self.but(**{name: value for name, value in defaults.items() if name not in self.given})

    def get(self, name: str) -> RObject:
        return self.given.get(name, self.settings.get(name))

    def vector(self, name: str) -> Vector:
        """A parameter that is recycled over points or lines, and so may not be empty."""
        value = as_vector(self.get(name))
        return value if value.length else as_vector(self.settings.get(name, as_value(np.nan)))

    def numbers(self, name: str) -> np.ndarray:
        try:
            return as_numbers(self.vector(name))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None

    def number(self, name: str) -> float:
        return float(self.numbers(name)[0])

    def flag(self, name: str, default: bool) -> bool:
        return default if self.get(name) is None else as_bool(self.get(name))

    def word(self, name: str, default: str = "") -> str:
        return default if self.get(name) is None else as_str(self.get(name))

    def colours(self, name: str = "col") -> np.ndarray:
        return colours_of(self.vector(name))

    def colour(self, name: str = "col") -> str:
        return str(self.colours(name)[0])

    @property
    def points(self) -> float:
        """The device's size of text in points, which ``par(cex=)`` and a grid of panels change."""
        return float(as_numbers(self.settings["ps"])[0] * as_numbers(self.settings["cex"])[0])

    @property
    def line(self) -> float:
        """The height of a line of the margins, in points."""
        return _LINE_SPACING * self.points

    @property
    def expansion(self) -> np.ndarray:
        """The call's own ``cex``, which multiplies the device's."""
        return self.numbers("cex") if "cex" in self.given else np.ones(1)

    def font(self, role: str = "") -> Font:
        """matplotlib's options for plain text, or for that of the "main" title, a "sub" title, a "lab" or an "axis"."""
        suffix = f"_{role}" if role else ""
        size = self.number(f"cex{suffix}") if role else self.expansion[0]
        face = self.number(f"font{suffix}")
        return {
            "fontsize": _FONT_SCALE * self.points * size,
            "color": self.colour(f"col{suffix}"),
            "fontweight": "bold" if face in (2, 4) else "normal",
            "fontstyle": "italic" if face in (3, 4) else "normal",
        }

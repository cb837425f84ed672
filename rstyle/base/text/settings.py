"""R's ``options`` and ``getOption``."""

from __future__ import annotations

from rstyle.base.arguments import Dots
from rstyle.base.registry import r_function
from rstyle.errors import InputError
from rstyle.rtext.options import OPTIONS
from rstyle.values import List, RObject, Vector, as_bool, as_int, as_str, as_vector, character, integer, logical
from rstyle.values.deparsing import deparse

# For each option that the text follows, its field in OPTIONS and the numbers that it may be.
_COUNTS = {
    "digits": ("digits", range(23)),
    "scipen": ("scipen", range(-(2**31), 2**31)),
    "width": ("width", range(10, 10_001)),
    "max.print": ("max_print", range(1, 2**31)),
}
_SWITCHES = {"show.signif.stars": "show_signif_stars", "useFancyQuotes": "use_fancy_quotes"}
# These would change a result, so they can only be what they are. Each has the way to get the same effect.
_FIXED: dict[str, tuple[Vector | None, str]] = {
    "contrasts": (
        character(["contr.treatment", "contr.poly"], ["unordered", "ordered"]),
        "give the fit contrasts=, or write C(g, sum) in its formula",
    ),
    "na.action": (character(["na.omit"]), "give the fit na_action="),
    "stringsAsFactors": (logical([False]), "give it to the function that reads or makes the data frame"),
    "OutDec": (character(["."]), "give format() decimal_mark="),
    "show.coef.Pvalues": (logical([True]), "print the columns that you want"),
    "encoding": (character(["native.enc"]), "give the encoding to the function that reads the file"),
    "digits.secs": (None, "give format() a layout"),
    "str": (None, "give str() its arguments"),
}
_DEFAULTS = {"warn": integer([0])}


def option(name: str) -> RObject:
    if name in _COUNTS:
        return integer([getattr(OPTIONS, _COUNTS[name][0])])
    if name in _SWITCHES:
        return logical([getattr(OPTIONS, _SWITCHES[name])])
    return _FIXED[name][0] if name in _FIXED else OPTIONS.others.get(name, _DEFAULTS.get(name))


def _checked(name: str, value: RObject) -> object:
    if name in _COUNTS:
        allowed, count = _COUNTS[name][1], as_int(value)
        if count not in allowed:
            raise InputError(f"the option {name} must be from {allowed[0]} to {allowed[-1]}, not {count}")
        return count
    if name in _FIXED:
        fixed, advice = _FIXED[name]
        if not isinstance(value, Vector | None) or deparse(as_vector(value).bare()) != deparse(as_vector(fixed).bare()):
            raise InputError(f"options({name} = ...) is not supported, and would change results; {advice}")
    return as_bool(value) if name in _SWITCHES else value.copy() if isinstance(value, Vector) else value


def _in_r(name: str) -> str:
    """Python has an underscore where R has a dot."""
    return name.replace("_", ".")


@r_function("options", invisible=True)
def _options(dots: Dots) -> Vector:
    """Set options such as ``digits``, ``scipen`` and ``width``. It gives their old values, which can be set again."""
    wanted: dict[str, RObject] = {}
    asked = [] if dots else sorted([*_COUNTS, *_SWITCHES, *OPTIONS.others])
    for name, value, _ in dots:
        if name:
            wanted[_in_r(name)] = value
        elif isinstance(value, List) and value.names is not None:
            wanted.update(zip(map(_in_r, value.names), value.data, strict=True))
        else:
            asked.append(_in_r(as_str(value)))
    names = [*asked, *wanted]
    old = List(map(option, names), names)
    # Nothing is changed unless all can be.
    for name, value in {name: _checked(name, value) for name, value in wanted.items()}.items():
        if name in _COUNTS or name in _SWITCHES:
            setattr(OPTIONS, _SWITCHES.get(name) or _COUNTS[name][0], value)
        elif name not in _FIXED:
            OPTIONS.others[name] = value
    return old


@r_function("getOption")
def _get_option(x: str, default: RObject = None) -> RObject:
    value = option(_in_r(x))
    return default if value is None else value

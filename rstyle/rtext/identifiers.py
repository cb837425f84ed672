"""R's rules for names."""

import re
import unicodedata
from collections.abc import Iterable

RESERVED = frozenset(
    {"if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE", "NULL", "Inf", "NaN"}
    | {"NA", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_"}
)
_START = re.compile(r"[A-Za-z]|\.(?![0-9])")
_FOREIGN = re.compile(r"[^\w.]", re.ASCII)
# Python lacks Unicode's property Alphabetic. A combining mark with one of these words in its name is not a letter.
_NO_VOWELS = ("COMBINING", "VIRAMA", "NUKTA", "TONE", "ACCENT", "THAI CHARACTER MAI EK", "THAI CHARACTER MAI T")


def is_letter(character: str) -> bool:
    """Whether R takes a character beyond ASCII for a letter. Unlike Python, it counts vowel signs but not ² or ½."""
    category = unicodedata.category(character)
    if category == "Mn":
        return not any(word in unicodedata.name(character) for word in _NO_VOWELS)
    return category[0] == "L" or category in ("Mc", "Nd", "Nl")


def _outline(name: str) -> str:
    """The name in ASCII: each other character becomes "a" if R takes it for a letter, and "?" if not."""
    if name.isascii():
        return name
    return "".join(character if character.isascii() else _stand_in(character) for character in name)


def _stand_in(character: str) -> str:
    return "a" if is_letter(character) else "?"


def is_syntactic(name: str) -> bool:
    """Whether R reads the name without backticks."""
    outline = _outline(name)
    return bool(_START.match(outline)) and not _FOREIGN.search(outline) and name not in RESERVED


def backticked(name: str) -> str:
    """The name as R code, in backticks only where it needs them."""
    return name if is_syntactic(name) else "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def make_unique(names: Iterable[str], sep: str = ".") -> list[str]:
    """R's ``make.unique``: a repeated name gets ``.1``, ``.2`` and so on."""
    given = list(names)
    taken = set(given)
    counts: dict[str, int] = {}
    for place, name in enumerate(given):
        if name not in counts:
            counts[name] = 0
            continue
        while given[place] in taken:
            counts[name] += 1
            given[place] = f"{name}{sep}{counts[name]}"
        taken.add(given[place])
    return given


def mended_name(name: str) -> str:
    """R's ``make.names`` of one name."""
    if is_syntactic(name):
        return name
    name = name if _START.match(_outline(name)) else f"X{name}"
    name = "".join("." if _FOREIGN.match(_outline(character)) else character for character in name)
    return f"{name}." if name in RESERVED else name


def make_names(names: Iterable[str]) -> list[str]:
    """R's ``make.names(unique = TRUE)``.

    A name that was valid as given keeps its spelling, so ``["a b", "a.b"]`` becomes ``["a.b.1", "a.b"]``.
    """
    given = list(names)
    mended = list(map(mended_name, given))
    order = sorted(range(len(given)), key=lambda place: mended[place] != given[place])
    unique = dict(zip(order, make_unique(mended[place] for place in order), strict=True))
    return [unique[place] for place in range(len(given))]

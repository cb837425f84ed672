"""A Python name for each of the script's names, as like it as can be, and never the same for two."""

from __future__ import annotations

import keyword
import re
import unicodedata
from collections.abc import Iterable
from itertools import count

# The last three of the first row look like digits, which linters refuse.
_RESERVED = frozenset({"r", "_", "__debug__", "l", "I", "O", "args", "kwargs", "globals", "slice"})


def is_plain_name(name: str) -> bool:
    """Whether Python takes the name as it is. Python would merge names that differ only in their Unicode form."""
    is_stable = name.isascii() or unicodedata.normalize("NFKC", name) == name
    return name.isidentifier() and is_stable and not keyword.iskeyword(name) and not name.startswith("__")


class Namer:
    def __init__(self, names: Iterable[str]) -> None:
        self.r_names = dict.fromkeys(names)
        self.spellings = {name: name for name in self.r_names if is_plain_name(name) and name not in _RESERVED}
        self.taken = set(self.spellings) | _RESERVED
        self.counts: dict[str, count[int]] = {}

    def python_name(self, name: str) -> str:
        if name not in self.spellings:
            self.spellings[name] = self.unused(_spelt(name))
        return self.spellings[name]

    def unused(self, wish: str) -> str:
        """A Python name that nothing else has."""
        name = f"{wish}_" if keyword.iskeyword(wish) or wish in _RESERVED else wish
        while name in self.taken:
            name = f"{wish.rstrip('_')}_{next(self.counts.setdefault(wish, count(2)))}"
        self.taken.add(name)
        return name

    def fresh(self, wish: str) -> str:
        """A name for a new variable, which is the same in R and in Python."""
        name = self.unused(wish)
        self.spellings[name] = name
        return name


def _spelt(name: str) -> str:
    if name.startswith("%"):
        return "operator_" + re.sub(r"[^A-Za-z0-9]", "", name) if re.search("[A-Za-z]", name) else "operator"
    if name.endswith("<-"):
        name = f"set_{name[:-2]}"
    letters = [letter if f"a{letter}".isidentifier() else "_" for letter in unicodedata.normalize("NFKC", name)]
    spelt = re.sub("^__+", "_", "".join(letters))
    return spelt if spelt.isidentifier() and spelt != "_" else f"x{spelt}"

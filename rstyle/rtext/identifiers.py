"""R's rules for names."""

import re
from collections import Counter
from collections.abc import Iterable

RESERVED = frozenset(
    {"if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE", "NULL", "Inf", "NaN"}
    | {"NA", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_"}
)
_START = re.compile(r"[^\W\d_]|\.(?!\d)")
_FOREIGN = re.compile(r"[^\w.]")


def is_syntactic(name: str) -> bool:
    """Whether R reads the name without backticks."""
    return bool(_START.match(name)) and not _FOREIGN.search(name) and name not in RESERVED


def backticked(name: str) -> str:
    """The name as R code, in backticks only where it needs them."""
    return name if is_syntactic(name) else "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def make_unique(names: Iterable[str]) -> list[str]:
    """R's ``make.unique``: a repeated name gets ``.1``, ``.2`` and so on."""
    given = list(names)
    taken, seen, unique = set(given), set(), []
    counts: Counter[str] = Counter()
    for name in given:
        candidate = name
        while name in seen and candidate in taken:
            counts[name] += 1
            candidate = f"{name}.{counts[name]}"
        seen.add(name)
        taken.add(candidate)
        unique.append(candidate)
    return unique


def make_names(names: Iterable[str]) -> list[str]:
    """R's ``make.names(unique = TRUE)``. A name that was valid as given keeps its spelling before a mended one."""
    given = list(names)
    mended = [_FOREIGN.sub(".", name if _START.match(name) else f"X{name}") for name in given]
    mended = [f"{name}." if name in RESERVED else name for name in mended]
    order = sorted(range(len(given)), key=lambda place: mended[place] != given[place])
    unique = dict(zip(order, make_unique(mended[place] for place in order), strict=True))
    return [unique[place] for place in range(len(given))]

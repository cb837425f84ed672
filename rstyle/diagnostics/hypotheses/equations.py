"""Linear equations in a model's coefficients, read from text and written back as R writes them."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from rstyle.errors import InputError, listing, suggestion
from rstyle.rtext.numbers import as_character

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_END = r"(?=\s*(?:[-+=]|$))"


def read_equations(texts: Sequence[str], names: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The matrix L and the vector c of L b = c, from equations such as ``"2 * x - z = 1"``. A missing side is 0."""
    # Names may hold signs and spaces of their own, so they are looked for whole, and the longest first.
    longest_first = sorted(names, key=len, reverse=True)
    choices = "|".join(re.escape(name).replace(r"\ ", r"\s*") for name in longest_first)
    term = re.compile(
        rf"\s*(?P<sign>[-+]?)\s*(?:(?:(?P<factor>{_NUMBER})\s*(?:\*\s*)?)?(?P<name>{choices})|(?P<constant>{_NUMBER})){_END}\s*"
    )
    rows = np.array([_read_equation(text, term, list(names)) for text in texts])
    return rows[:, :-1], 0 - rows[:, -1]


def _read_equation(text: str, term: re.Pattern[str], names: list[str]) -> np.ndarray:
    """Each coefficient's multiplier, and then the constant, with everything moved to the left side."""
    row, position, side = np.zeros(len(names) + 1), 0, 1
    while True:
        found = term.match(text, position)
        if found is None:
            raise InputError(_complaint(text, position, names))
        sign = -side if found["sign"] == "-" else side
        if found["constant"]:
            row[-1] += sign * float(found["constant"])
        else:
            row[_place(found["name"], names)] += sign * float(found["factor"] or 1)
        position = found.end()
        if position == len(text):
            return row
        if text[position] == "=" and side == 1:
            position, side = position + 1, -1


def _place(written: str, names: list[str]) -> int:
    if written in names:
        return names.index(written)
    return ["".join(name.split()) for name in names].index("".join(written.split()))


def _complaint(text: str, position: int, names: list[str]) -> str:
    rest = text[position:].strip()
    word = re.split(r"[-+=]", rest.lstrip("+- "))[0].strip()
    place = f"at {rest!r}" if rest else "at its end"
    hint = suggestion(word, names) or f"; it may add up multiples of {listing(names)}"
    return f"the hypothesis {text!r} is not well formed {place}{hint}"


def left_side(multipliers: np.ndarray, names: Sequence[str]) -> str:
    """The combination of coefficients, such as ``2 x - z``."""
    terms = []
    for multiplier, name in zip(multipliers, names, strict=True):
        if multiplier != 0:
            size = "" if abs(multiplier) == 1 else f"{as_character(abs(multiplier))} "
            terms.append(f"{'-' if multiplier < 0 else '+'} {size}{name}")
    return " ".join(terms).removeprefix("+ ")


def equation_text(multipliers: np.ndarray, constant: float, names: Sequence[str], written: str | None) -> str:
    """The equation with R's spacing, which doubles the space before a plus, and spaces the sign of an exponent."""
    # Where a name holds an operator of its own, R echoes the equation as it was written.
    if written and any(re.search(r"[-+*/]", name) for name, size in zip(names, multipliers, strict=True) if size):
        return re.sub(r"\s*=\s*", " = ", written) if "=" in written else f"{written} = {as_character(constant)}"
    left = re.sub(r" ?- ?", " - ", left_side(multipliers, names))
    left = re.sub(r" ?\+ ?", "  + ", left)
    right = as_character(constant).replace("-", " - ").replace("+", " + ")
    return f"{left.strip()} = {right.strip()}"

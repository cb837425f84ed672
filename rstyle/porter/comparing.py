"""Whether two printouts say the same: all but their spacing, their echoes of the source, and the last digit."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import zip_longest

_NUMBER = re.compile(r"(-?\d+(?:\.\d*)?(?:e[-+]\d{1,3})?)")
_ECHOED_PARAGRAPHS = ("Calls:", "CALL :", "Influence measures of", "Potentially influential observations of")
_ROUNDING_NOISE = Decimal("1e-9")
_SIX_FIGURES = Decimal("1e-6")


@dataclass(frozen=True)
class Printed:
    """A printed line, and the source line of the statement that began it."""

    text: str
    line: int


@dataclass(frozen=True)
class Difference:
    """Where two printouts part. One of the two is None if that printout has ended."""

    in_r: Printed | None
    in_python: Printed | None

    @property
    def line(self) -> int:
        """The earlier of the two statements, since it printed a line that the other side lacks."""
        return min(printed.line for printed in (self.in_r, self.in_python) if printed is not None)


def printed_lines(output: str, mark: str) -> list[Printed]:
    """The lines of an output in which each statement's line stands, between two marks, before what it printed."""
    pieces = ["0", *output.split(mark)]
    lines: list[Printed] = []
    unfinished = None
    for number, text in zip(pieces[::2], pieces[1::2], strict=False):
        for part in re.findall(r"[^\n]*\n|[^\n]+", text):
            begun = unfinished or Printed("", int(number))
            unfinished = Printed(begun.text + part.removesuffix("\n"), begun.line)
            if part.endswith("\n"):
                lines.append(unfinished)
                unfinished = None
    return lines if unfinished is None else [*lines, unfinished]


def significant(lines: list[Printed]) -> Iterator[Printed]:
    """The lines that are neither blank nor an echo of the code, which is spelt differently in Python."""
    rest = iter(lines)
    for printed in rest:
        if printed.text.startswith(_ECHOED_PARAGRAPHS):
            next((later for later in rest if not later.text.strip()), None)
        elif printed.text.lstrip().startswith("Call:"):
            _skip_call(printed.text, rest)
        elif printed.text.strip() and not printed.text.startswith("data: "):
            yield printed


def _skip_call(text: str, rest: Iterator[Printed]) -> None:
    depth = text.count("(") - text.count(")")
    while (depth > 0 or ")" not in text) and (later := next(rest, None)):
        text = later.text
        depth += text.count("(") - text.count(")")


def first_difference(in_r: list[Printed], in_python: list[Printed]) -> Difference | None:
    for theirs, ours in zip_longest(significant(in_r), significant(in_python)):
        if theirs is None or ours is None or not says_the_same(theirs.text, ours.text):
            return Difference(theirs, ours)
    return None


def says_the_same(in_r: str, in_python: str) -> bool:
    theirs, ours = (_NUMBER.split(" ".join(text.split())) for text in (in_r, in_python))
    return theirs[::2] == ours[::2] and all(map(_is_close, theirs[1::2], ours[1::2]))


def _is_close(in_r: str, in_python: str) -> bool:
    """Equal to six figures, or one apart in the last of four or more figures, or both no more than rounding noise."""
    theirs, ours = Decimal(in_r), Decimal(in_python)
    gap, size = abs(theirs - ours), max(abs(theirs), abs(ours))
    if gap <= _SIX_FIGURES * size or size < _ROUNDING_NOISE:
        return True
    _, figures, exponent = theirs.as_tuple()
    return len(figures) >= 4 and "." in in_r and gap <= Decimal(1).scaleb(int(exponent))

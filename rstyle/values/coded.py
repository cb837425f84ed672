"""R's values as the evaluator holds them.

Numbers are a 1-D array with NaN for NA (a column may keep its narrow or integer dtype until arithmetic needs it).
Logicals, text and factors are all `Coded`, so that work on text is done once for each distinct value.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from rstyle.rtext.collation import sort_levels
from rstyle.rtext.numbers import as_character

_SCIENTIFIC_WHOLE = re.compile(r"-?\d(\.\d+)?e\+[01]\d")

T = TypeVar("T")


class MissingLevel(str):
    """The level that stands for missing values. It is "NA" in the names of coefficients, and NA to R's functions."""

    __slots__ = ()


MISSING_LEVEL = MissingLevel("NA")


@dataclass(slots=True, eq=False)
class Coded:
    """A vector of positions among `levels`, with -1 for NA. The levels of text are in no order, and may be unused."""

    codes: np.ndarray
    levels: tuple[str, ...]
    kind: Literal["logical", "text", "factor", "ordered"]
    contrast: Any = None
    """What ``C()`` asked for."""

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def is_factor(self) -> bool:
        return self.kind in ("factor", "ordered")

    @property
    def has_missing_level(self) -> bool:
        return self.is_factor and MissingLevel in map(type, self.levels)

    def with_codes(self, codes: np.ndarray) -> Coded:
        return Coded(codes, self.levels, self.kind, self.contrast)

    def level_names(self) -> list[str | None]:
        """R's ``levels``, with None for the one that stands for missing values."""
        return [None if type(level) is MissingLevel else level for level in self.levels]

    def spread(self, per_level: ArrayLike, missing: float | str | None) -> np.ndarray:
        """For each element, its level's entry in `per_level`, or `missing`."""
        return np.concatenate([per_level, np.array([missing])]).take(self.codes)

    def used(self) -> np.ndarray:
        """Which levels occur."""
        seen = np.zeros(len(self.levels) + 1, bool)
        seen[self.codes] = True
        return seen[:-1]

    def for_used(self, convert: Callable[[str], T], unused: T) -> list[T]:
        """An entry for each level. A level that does not occur may be anything, so it is not converted."""
        return [convert(level) if seen else unused for level, seen in zip(self.levels, self.used(), strict=True)]

    def used_levels(self) -> tuple[str, ...]:
        """The levels that occur, in the order that R's ``factor`` gives them."""
        levels = [level for level, seen in zip(self.levels, self.used().tolist(), strict=True) if seen]
        return tuple(sort_levels(levels) if self.kind == "text" else levels)

    def with_levels(self, levels: tuple[str, ...]) -> Coded:
        """The same labels as a factor over other levels; one that is not among them becomes NA."""
        codes = self.codes if levels == self.levels else self.spread(level_positions(self.levels, levels), -1)
        return Coded(codes, levels, self.kind if self.is_factor else "factor", self.contrast)

    def outside(self, levels: tuple[str, ...]) -> list[str]:
        """The labels that occur but are not among `levels`."""
        if levels == self.levels:
            return []
        return [self.levels[i] for i in np.flatnonzero(self.used() & (level_positions(self.levels, levels) < 0))]


def relabelled(codes: np.ndarray, labels: Sequence[str]) -> Coded:
    """Text from codes and their labels, of which some may be equal."""
    distinct = tuple(dict.fromkeys(labels))
    if len(distinct) < len(labels):
        codes = np.append(level_positions(labels, distinct), -1).take(codes)
    return Coded(codes, distinct, "text")


def level_positions(labels: Sequence[str], levels: Sequence[str]) -> np.ndarray:
    """Where each label is among the levels, or -1. 100000 and 1e+05, R's integer and double, are one level."""
    places = {level: place for place, level in enumerate(levels)}
    if any(label not in places for label in labels):
        places = {_spelt_out(level): place for level, place in places.items()} | places
        labels = [label if label in places else _spelt_out(label) for label in labels]
    return np.array([places.get(label, -1) for label in labels], np.intp)


def _spelt_out(label: str) -> str:
    return f"{float(label):.0f}" if _SCIENTIFIC_WHOLE.fullmatch(label) else label


def label_of(item: object) -> str:
    """R's ``as.character`` of one Python value."""
    if isinstance(item, bool | np.bool_):
        return "TRUE" if item else "FALSE"
    if isinstance(item, float | np.floating):
        # Through str, so that a float32 0.1 is "0.1". Most numbers need no choice between notations.
        number = float(item if isinstance(item, float) else str(item))
        fixed = f"{number:.15g}"
        return fixed if 1e-3 <= abs(number) < 1e14 and not fixed.endswith("00000") else as_character(number)
    return item.decode(errors="replace") if isinstance(item, bytes) else str(item)

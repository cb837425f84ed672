"""The order in which R sorts text in an English locale, whatever the machine's own."""

import functools
import unicodedata
from collections.abc import Iterable

# The Unicode Collation Algorithm's default order for spaces, punctuation and symbols; digits and letters follow.
_MARKS = "\t\n\v\f\r _-‐–—,;:!¡?¿.…·'‘’\"“”«»()[]{}§¶@*/\\&#%‰`´¨^¯°©®+±÷×<=>¬|¦~−≤≥¤¢$£¥€"
# Acute, grave, breve, circumflex, caron, ring, diaeresis, double acute, tilde, dot, stroke, cedilla, ogonek, macron.
_ACCENTS = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304"
# Letters that sort as variants of others, though Unicode does not decompose them.
_VARIANTS = {"ø": "o\u0338", "ł": "l\u0335", "đ": "d\u0335", "ð": "d\u0336", "æ": "a\u0336e", "œ": "o\u0336e"}
_VARIANTS |= {"ß": "s\u0336s", "ħ": "h\u0335", "ґ": "г\u0336"}
# Some letters do not sort by their code. In each string, the later letters sort just after the first.
_RUNS = ("iı", "nŋ", "zþ", "дђ", "еє", "зѕ", "иійј", "лљ", "нњ", "тћ", "чџ")
_PLACES = {letter: ord(run[0]) + step / len(run) for run in _RUNS for step, letter in enumerate(run)}

Key = tuple[list[float], list[int], list[bool], str]


@functools.cache
def _weights(character: str) -> tuple[list[float], list[int], list[bool]]:
    """What a character adds to each of the three levels of comparison: base letters, accents and case."""
    bases, accents, lower = [], [], character.lower()
    is_whole = lower in _MARKS or lower in _PLACES
    parts = lower if is_whole else _VARIANTS.get(lower) or unicodedata.normalize("NFKD", lower)
    for part in parts:
        if unicodedata.combining(part):
            accents.append(_ACCENTS.find(part) + 1 or ord(part))
        elif unicodedata.category(part) != "Cf":  # Soft hyphens and zero-width spaces are passed over.
            accents.append(0)
            rank, place = _MARKS.find(part), _PLACES.get(part, ord(part))
            bases.append(rank if rank >= 0 else len(_MARKS) + place + (0x110000 if part.isalnum() else 0))
    return bases, accents, [character != lower] * len(bases)


def collation_key(text: str) -> Key:
    """A sort key: punctuation, then digits, then letters; ties go by accent, then lower case first."""
    key: Key = ([], [], [], text)
    for character in text:
        bases, accents, cases = _weights(character)
        key[0].extend(bases)
        key[1].extend(accents)
        key[2].extend(cases)
    return key


def sort_levels(texts: Iterable[str]) -> list[str]:
    """The texts in R's order for the levels of a factor."""
    given = list(texts)
    if not "".join(given).isascii():
        return sorted(given, key=collation_key)
    # ASCII has no accents, and one character to each weight, so two translations give the same order far sooner.
    ranks = _ascii_ranks()
    return sorted(given, key=lambda text: (text.encode().translate(ranks), text.swapcase()))


@functools.cache
def _ascii_ranks() -> bytes:
    weights = [_weights(chr(code))[0][0] for code in range(128)]
    return bytes(map(sorted(weights).index, weights)).ljust(256)

"""Finding, replacing and splitting by regular expressions."""

from __future__ import annotations

import re

import numpy as np

from rstyle.base.registry import r_function
from rstyle.base.text.each import edited, tested, texts
from rstyle.base.text.patterns import compiled, matches, replacer
from rstyle.errors import InputError
from rstyle.values import List, Positions, Vector, as_str, as_vector, character, integer, logical


@r_function("grepl", reach="row", mask=True)
def _grepl(pattern: str, x: Vector, ignore_case: bool = False, perl: bool = False, fixed: bool = False) -> Vector:
    return tested(x, compiled(pattern, ignore_case, perl, fixed).search, missing=0)


@r_function("grep")
def _grep(
    pattern: str,
    x: Vector,
    ignore_case: bool = False,
    perl: bool = False,
    value: bool = False,
    fixed: bool = False,
    *,
    invert: bool = False,
) -> Vector:
    """The positions of the elements that match, or with ``value`` the elements."""
    search = compiled(pattern, ignore_case, perl, fixed).search
    places = np.flatnonzero(tested(x, lambda text: bool(search(text)) != invert, missing=int(invert)).data)
    return character(texts(x), x.names).pick(places) if value else Positions(places + 1)


def _enter_replacing(name: str, replaces_all: bool) -> None:
    @r_function(name, reach="row")
    def replacing(
        pattern: str, replacement: Vector, x: Vector, ignore_case: bool = False, perl: bool = False, fixed: bool = False
    ) -> Vector:
        regex = compiled(pattern, ignore_case, perl, fixed)
        if replacement.length == 1 and replacement.is_na()[0]:
            return edited(x, lambda text: None if regex.search(text) else text)
        replace = replacer(as_str(replacement), regex, perl, fixed)
        if not replaces_all or regex.match("") is None:
            return edited(x, lambda text: regex.sub(replace, text, 0 if replaces_all else 1))

        def edit(text: str) -> str:
            # Python finds more empty matches than R does.
            kept = {match.span() for match in matches(regex, text)}
            return regex.sub(lambda match: replace(match) if match.span() in kept else "", text)

        return edited(x, edit)


_enter_replacing("sub", replaces_all=False)
_enter_replacing("gsub", replaces_all=True)


def _located(spans: list[tuple[float, float]], is_ascii: bool) -> Vector:
    """Where matches start and how long they are, with the attributes that R gives them."""
    starts, lengths = np.array(spans, float).reshape(-1, 2).T
    facts = {"match.length": integer(lengths)}
    if is_ascii:
        facts |= {"index.type": character(["chars"]), "useBytes": logical([True])}
    return integer(starts).with_attributes(facts)


def _span(text: str | None, match: re.Match[str] | None) -> tuple[float, float]:
    if text is None:
        return np.nan, np.nan
    return (-1, -1) if match is None else (match.start() + 1, match.end() - match.start())


def _is_ascii(pattern: str, x: Vector) -> bool:
    return (pattern + "".join(texts(x).levels)).isascii()


def _strings(x: Vector) -> list[str | None]:
    return list(character(texts(x)).data)


@r_function("regexpr", scalar=False)
def _regexpr(pattern: str, text: Vector, ignore_case: bool = False, perl: bool = False, fixed: bool = False) -> Vector:
    """Where the first match in each element starts, or -1."""
    regex = compiled(pattern, ignore_case, perl, fixed)
    return _located([_span(one, regex.search(one or "")) for one in _strings(text)], _is_ascii(pattern, text))


@r_function("gregexpr")
def _gregexpr(pattern: str, text: Vector, ignore_case: bool = False, perl: bool = False, fixed: bool = False) -> Vector:
    """For each element, where all its matches start, or -1."""
    regex = compiled(pattern, ignore_case, perl, fixed)
    found = [[_span(one, match) for match in matches(regex, one or "")] or [_span(one, None)] for one in _strings(text)]
    is_ascii = _is_ascii(pattern, text)
    return List(_located(spans, is_ascii) for spans in found)


def _matched(text: str | None, start: float, length: float) -> list[str]:
    return [text[int(start) - 1 : int(start + length) - 1]] if text is not None and start > 0 else []


def _spans(located: Vector) -> list[tuple[float, float]]:
    if "match.length" not in located.attributes:
        raise InputError("regmatches() needs what regexpr() or gregexpr() gave")
    return list(zip(located.numbers(), as_vector(located.attributes["match.length"]).numbers(), strict=True))


@r_function("regmatches")
def _regmatches(x: Vector, m: Vector) -> Vector:
    """The text that ``regexpr`` or ``gregexpr`` found."""
    if x.length != m.length:
        raise InputError("regmatches(): x and m must have the same length")
    if m.type == "list":
        pairs = zip(_strings(x), m.data, strict=True)
        found = [[piece for span in _spans(located) for piece in _matched(text, *span)] for text, located in pairs]
        return List(map(character, found), x.names)
    found = [_matched(text, *span) for text, span in zip(_strings(x), _spans(m), strict=True)]
    names = None if x.names is None else x.names[m.numbers() > 0]
    return character([pieces[0] for pieces in found if pieces], names)


@r_function("strsplit")
def _strsplit(x: Vector, split: Vector, fixed: bool = False, perl: bool = False) -> Vector:
    """A list of the pieces of each element."""
    if x.type != "character":
        raise InputError("strsplit() needs text; convert it with as.character()")
    patterns = [compiled(text, False, perl, fixed) if text else None for text in _strings(split)] or [None]
    pieces = [_pieces(text, patterns[place % len(patterns)]) for place, text in enumerate(x.data)]
    return List(map(character, pieces), x.names)


def _pieces(text: str | None, pattern: re.Pattern[str] | None) -> list[str | None]:
    if text is None or pattern is None:
        return [None] if text is None else list(text)
    pieces: list[str | None] = []
    # R searches what is left as if it were a new text, which matters only to patterns that look behind them.
    looks_behind = any(mark in pattern.pattern.replace("[^", "") for mark in ("^", "(?<", r"\b", r"\B", r"\A"))
    place = 0
    while place < len(text) and (match := pattern.search(text, place)):
        is_empty = match.end() == place
        pieces.append(text[place] if is_empty else text[place : match.start()])
        place = match.end() + is_empty
        if looks_behind:
            text, place = text[place:], 0
    return [*pieces, text[place:]] if place < len(text) else pieces

"""Cutting R source into tokens."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from rstyle.rtext.identifiers import RESERVED, is_letter

NESTING_LIMIT = 200
KEYWORDS = frozenset({"if", "else", "repeat", "while", "function", "for", "in", "next", "break"})

ErrorMaker = Callable[[str, int, int, str], Exception]
"""Makes the error for a place in the source, from the source, the start, the end and the message."""

_NAME = r"(?:[^\W\d_]|\.(?![0-9]))[\w.]*"
_HEXADECIMAL = r"0[xX][0-9a-fA-F]{1,16}(?:(?:\.[0-9a-fA-F]*)?[pP][-+]?[0-9]{1,2})?"
_DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_TOKEN = re.compile(
    rf"""[^\S\n]*+(?:(?P<line>\n|\Z)
    |(?P<raw>[rR](?P<quote>["'])(?P<dashes>-*+)
        (?:\(.*?(?:\)(?P=dashes)(?P=quote)|\Z)
        |\[.*?(?:\](?P=dashes)(?P=quote)|\Z)
        |\{{.*?(?:\}}(?P=dashes)(?P=quote)|\Z)))
    |(?P<name>{_NAME}(?::::?{_NAME})?)
    |(?P<number>(?:{_HEXADECIMAL}|{_DECIMAL})(?:L|i(?!\w))?)
    |(?P<mark>%[^%\n]*%|\*\*|\[\[|&&|\|\||\|>|<<?-|->>?|:::?|[=!<>:]=|/(?!/)|[-+*^:~()\[\]{{}},;$@?&|!<>=\\])
    |(?P<comment>\#[^\n]*)
    |(?P<text>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')
    |(?P<quoted>`(?:[^`\\]|\\.)++`)
    |(?P<stray>//|``|_[\w.]*|.))""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(
    r"\\(x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8}|[uU]\{[0-9a-fA-F]{1,8}\}|[0-7]{1,3}|.)", re.DOTALL
)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v"}
_DEPTH = {"(": 1, "[": 1, "[[": 2, "{": 1, ")": -1, "]": -1, "}": -1}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    kind: str
    """name, number, complex, text, constant, mark (an operator, a bracket or a keyword), stray, comment, or end."""
    value: Any
    """A float for the kinds ``number`` and ``complex``, and a string for all the others."""
    start: int
    end: int
    starts_line: bool = False


def tokenize(source: str, make_error: ErrorMaker) -> tuple[list[Token], list[Token]]:
    """The tokens, with a last one of kind ``end``, and the comments. Nothing is read past a stray token."""
    tokens: list[Token] = []
    comments: list[Token] = []
    depth, starts_line = 0, False
    # R and Python disagree on which characters beyond ASCII are letters. So the pattern is matched against a copy that
    # has "z" for each of R's, which is a letter that cannot be part of a number.
    outline = source if source.isascii() else "".join("z" if not c.isascii() and is_letter(c) else c for c in source)
    for match in _TOKEN.finditer(outline):
        kind = match.lastgroup or ""
        if kind == "line":
            starts_line = True
            continue
        start, end = match.span(kind)
        written = source[start:end]
        value: str | float = written
        if kind == "mark":
            depth += _DEPTH.get(written, 0)
            if depth > NESTING_LIMIT:
                raise make_error(source, start, end, f"brackets are nested more than {NESTING_LIMIT} deep, the limit")
            value = "^" if value == "**" else value
        elif kind == "name":
            if value in RESERVED:
                kind = "mark" if value in KEYWORDS else "constant"
        elif kind == "comment":
            comments.append(Token(kind, value, start, end))
            continue
        else:
            kind, value = _literal(kind, written)
        tokens.append(Token(kind, value, start, end, starts_line))
        starts_line = False
        if kind == "stray":
            break
    tokens.append(Token("end", "", len(source), len(source), True))
    return tokens, comments


def unknown_escape(written: str) -> str | None:
    """The first escape in a quoted string that R does not have."""
    for match in _ESCAPE.finditer(written):
        code = match.group(1)
        number = _code_point(code)
        if number is None and code not in _ESCAPED and code not in "\\\"'` \n":
            return match.group()
        if number is not None and not 0 < number <= sys.maxunicode:
            return match.group()
    return None


def _literal(kind: str, written: str) -> tuple[str, str | float]:
    """The kind and the value of a number, a string or a quoted name."""
    if kind == "number":
        digits = written.rstrip("Li")
        number = float.fromhex(digits) if "x" in digits.lower() else float(digits)
        return "complex" if written.endswith("i") else kind, number
    if kind in ("text", "quoted"):
        return "text" if kind == "text" else "name", _ESCAPE.sub(_unescape, written[1:-1])
    if kind == "raw":
        quote, body = written[1], written[2:].lstrip("-")
        closer = _CLOSERS[body[0]] + "-" * (len(written) - len(body) - 2) + quote
        return ("text", body[1 : -len(closer)]) if body.endswith(closer) else ("stray", quote)
    return ("name", written) if written == "_" else (kind, written)


def _code_point(code: str) -> int | None:
    if code[0] in "01234567":
        return int(code, 8)
    return int(code[1:].strip("{}"), 16) if len(code) > 1 else None


def _unescape(match: re.Match[str]) -> str:
    code = match.group(1)
    number = _code_point(code)
    if number is None or number > sys.maxunicode:
        return _ESCAPED.get(code, code)
    return chr(number)

"""Cutting R source into tokens."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from rstyle.rtext.identifiers import RESERVED, is_letter
from rstyle.syntax.nodes import error_at

NESTING_LIMIT = 200

_NAME = r"(?:[^\W\d_]|\.(?![0-9]))[\w.]*"
_TOKEN = re.compile(
    rf"""(?P<space>\s+|\#[^\n]*)
    |(?P<name>{_NAME}(?:::{_NAME})?)
    |(?P<number>(?:0[xX][0-9a-fA-F]{{1,16}}|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)L?)
    |(?P<text>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')
    |(?P<quoted>`(?:[^`\\]|\\.)*+`)
    |(?P<refused><-|->|\|>|//|_[\w.]*)
    |(?P<mark>%[^%\s]*%|\*\*|\[\[|&&|\|\||[=!<>]=|[-+*/^:~()\[\],$&|!<>=])
    |(?P<stray>.)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v"}
_KEYWORDS = frozenset({"if", "else", "repeat", "while", "function", "for", "in", "next", "break"})
_DEPTH = {"(": 1, "[": 1, "[[": 2, ")": -1, "]": -1}
_ADVICE = {
    "<-": "a formula cannot assign; to compare with a negative number, write '< -'",
    "|>": "the pipe is not available in a formula; write f(x)",
    "//": "'//' is Python; R's integer division is %/%",
    "%": "'%' alone is Python; R's remainder is %%",
    "{": "braces are not allowed in a formula; protect arithmetic with I(...)",
    **{quote: f"this {quote} is never closed" for quote in "\"'`"},
}


class Token(NamedTuple):
    kind: str
    """name, number, text, constant, mark (an operator or a bracket), or end."""
    value: Any
    start: int
    end: int


def tokenize(source: str) -> list[Token]:
    """The tokens, and a last one of kind ``end``."""
    tokens, depth = [], 0
    # The stand-in for R's other letters is one that no number can hold.
    outline = source if source.isascii() else "".join("z" if not c.isascii() and is_letter(c) else c for c in source)
    for match in _TOKEN.finditer(outline):
        kind, (start, end) = match.lastgroup, match.span()
        if kind == "space":
            continue
        text = source[start:end]
        if kind == "mark":
            depth += _DEPTH.get(text, 0)
            if depth > NESTING_LIMIT:
                raise error_at(source, start, end, f"brackets are nested more than {NESTING_LIMIT} deep, the limit")
            tokens.append(Token(kind, "^" if text == "**" else text, start, end))
        elif kind == "name" and text not in _KEYWORDS:
            tokens.append(Token("constant" if text in RESERVED else kind, text, start, end))
        elif kind == "number":
            digits = text.removesuffix("L")
            tokens.append(Token(kind, float(int(digits, 16) if "x" in digits.lower() else digits), start, end))
        elif kind == "text" or (kind == "quoted" and len(text) > 2):
            tokens.append(Token(kind if kind == "text" else "name", _ESCAPE.sub(_unescape, text[1:-1]), start, end))
        else:
            raise error_at(source, start, end, _complaint(text))
    return [*tokens, Token("end", "", len(source), len(source))]


def _unescape(match: re.Match[str]) -> str:
    code = match.group(1)
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, code)


def _complaint(text: str) -> str:
    if text.startswith("_"):
        return f"{text!r} is not an R name; a formula is R, not Python, and such a column's name needs `backticks`"
    if text in _KEYWORDS:
        advice = "use ifelse(test, yes, no), or " if text in ("if", "else") else ""
        return f"{text!r} is a reserved word in R; {advice}write a column of that name as `{text}`"
    return _ADVICE.get(text, f"unexpected {text!r}; a name with such characters needs `backticks`")

"""Parsing a formula, or an expression over a table's columns, and refusing the parts of R that have no place there."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from rstyle.errors import ArgumentError
from rstyle.syntax.grammar import Parser
from rstyle.syntax.nodes import Node, error_at, walk
from rstyle.syntax.tokens import KEYWORDS, Token, tokenize

_REFUSED_MARKS = KEYWORDS | {"<-", "<<-", "->", "->>", ":=", "|>", "{", "}", ";", "@", "?", "\\"}
_ASSIGNMENT_ADVICE = "a formula cannot assign; to compare with a negative number, write '< -'"
_ADVICE = {
    "<-": _ASSIGNMENT_ADVICE,
    "<<-": _ASSIGNMENT_ADVICE,
    "|>": "the pipe is not available in a formula; write f(x)",
    "//": "'//' is Python; R's integer division is %/%",
    "%": "'%' alone is Python; R's remainder is %%",
    "{": "braces are not allowed in a formula; protect arithmetic with I(...)",
    **{quote: f"this {quote} is never closed" for quote in "\"'`"},
}


class Formula(NamedTuple):
    tree: Node
    left: Node | None
    right: Node
    has_dot: bool


def parse_formula(source: object) -> Formula:
    if not isinstance(source, str):
        raise ArgumentError(f"the formula must be a string such as 'y ~ x + z', not a {type(source).__name__}")
    return _parse_formula(str(source))


@lru_cache(maxsize=128)
def _parse_formula(source: str) -> Formula:
    tree, nodes = _parse(source)
    while tree.kind == "group":
        tree = tree.children[0]
    if tree.kind not in ("unary", "binary") or tree.value != "~":
        raise tree.error("a formula needs a ~ between its two sides, as in 'y ~ x + z' or '~ x + z'")
    if any(node.value == "~" and node.children and node is not tree for node in nodes):
        raise tree.error("a formula can have only one ~")
    has_dot = any(node.value == "." and node.is_dot for node in nodes)
    return Formula(tree, tree.children[0] if tree.kind == "binary" else None, tree.children[-1], has_dot)


def parse_expression(source: str) -> Node:
    # A subclass of str may carry the caller's variables, which the cache must not keep alive.
    return _parse_expression(str(source))


@lru_cache(maxsize=128)
def _parse_expression(source: str) -> Node:
    return _parse(source)[0]


def _parse(source: str) -> tuple[Node, list[Node]]:
    """The tree, and all its nodes."""
    tokens, _ = tokenize(source, error_at)
    for token in tokens:
        if token.kind != "name" or token.value == "_":
            _check_token(source, token)
    tree = Parser(source, tokens, error_at).expression()
    nodes = list(walk(tree))
    for node in nodes:
        if node.children:
            _check_node(node)
    return tree, nodes


def _check_token(source: str, token: Token) -> None:
    if token.kind == "mark" and token.value[0] == "%" and " " in token.value:
        raise error_at(source, token.start, token.start + 1, _ADVICE["%"])
    is_refused = token.value in _REFUSED_MARKS if token.kind == "mark" else token.kind in ("stray", "complex")
    if is_refused or source[token.start : token.end] == "_":
        raise error_at(source, token.start, token.end, _advice_for(source[token.start : token.end]))


def _check_node(node: Node) -> None:
    source = node.source
    if node.kind == "apply":
        place = source.index("(", node.children[0].end)
        raise error_at(source, place, place + 1, "only a function's name can be called; to multiply, write *")
    if node.value == "=" and node.kind == "binary":
        place = source.index("=", node.children[0].end)
        raise error_at(source, place, place + 1, "unexpected '='; to compare, write ==")
    if node.kind == "call":
        for child in node.children:
            if child.kind == "empty":
                raise error_at(source, child.start, child.start + 1, f"unexpected {source[child.start]!r}")


def _advice_for(text: str) -> str:
    if text.startswith("_"):
        return f"{text!r} is not an R name; a formula is R, not Python, and such a column's name needs `backticks`"
    if text in KEYWORDS:
        advice = "use ifelse(test, yes, no), or " if text in ("if", "else") else ""
        return f"{text!r} is a reserved word in R; {advice}write a column of that name as `{text}`"
    return _ADVICE.get(text, f"unexpected {text!r}; a name with such characters needs `backticks`")

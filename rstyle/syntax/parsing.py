"""Parsing R expressions by precedence climbing. One grammar serves the formula and what stands inside it."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

from rstyle.errors import ArgumentError, FormulaError
from rstyle.syntax.nodes import COMPARISONS, PREFIX, Node, Steps, binding_power, error_at, unwind, walk
from rstyle.syntax.tokens import Token, tokenize

_ATOMS = ("name", "number", "text", "constant")
_PYTHON_WORDS = {"and": "&", "or": "|", "not": "!"}


class Formula(NamedTuple):
    tree: Node
    left: Node | None
    right: Node
    has_dot: bool


def parse_formula(source: Any) -> Formula:
    if not isinstance(source, str):
        raise ArgumentError(f"the formula must be a string such as 'y ~ x + z', not a {type(source).__name__}")
    return _parse_formula(source)


@lru_cache(maxsize=128)
def _parse_formula(source: str) -> Formula:
    tree = _Parser(source).whole()
    while tree.kind == "group":
        tree = tree.children[0]
    if tree.kind not in ("unary", "binary") or tree.value != "~":
        raise tree.error("a formula needs a ~ between its two sides, as in 'y ~ x + z' or '~ x + z'")
    has_dot = False
    for node in walk(tree):
        has_dot = has_dot or node.is_dot
        if node.value == "~" and node.children and node is not tree:
            raise tree.error("a formula can have only one ~")
    return Formula(tree, tree.children[0] if tree.kind == "binary" else None, tree.children[-1], has_dot)


@lru_cache(maxsize=128)
def parse_expression(source: str) -> Node:
    return _Parser(source).whole()


class _Parser:
    def __init__(self, source: str) -> None:
        self.source = source
        self.tokens = tokenize(source)
        self.place = 0

    def whole(self) -> Node:
        tree = unwind(self._expression(1))
        if self.tokens[self.place].kind != "end":
            raise self._unexpected()
        return tree

    def _mark(self, ahead: int = 0) -> str:
        token = self.tokens[self.place + ahead]
        return token.value if token.kind == "mark" else ""

    def _advance(self) -> Token:
        self.place += 1
        return self.tokens[self.place - 1]

    def _expression(self, loosest: int) -> Steps[Node]:
        left: Node = yield from self._operand()
        while (power := binding_power(operator := self._mark())) >= loosest:
            if operator in COMPARISONS and left.kind == "binary" and left.value in COMPARISONS:
                raise self._error(self.tokens[self.place], "comparisons cannot be chained; join them with &")
            self.place += 1
            right = yield self._expression(power if operator == "^" else power + 1)
            left = Node("binary", operator, self.source, left.start, right.end, (left, right))
        return left

    def _operand(self) -> Steps[Node]:
        token, mark = self.tokens[self.place], self._mark()
        if not (token.kind in _ATOMS or mark in PREFIX or mark == "("):
            raise self._unexpected()
        self.place += 1
        if mark in PREFIX:
            inner = yield self._expression(PREFIX[mark] + 1)
            return Node("unary", mark, self.source, token.start, inner.end, (inner,))
        if mark == "(":
            inner = yield self._expression(1)
            node = Node("group", mark, self.source, token.start, self._close(token, ")"), (inner,))
        else:
            node = Node(token.kind, token.value, self.source, token.start, token.end)  # type: ignore[arg-type]
        while self._mark() in ("(", "[", "[[", "$"):
            node = yield from self._suffixed(node)
        return node

    def _suffixed(self, node: Node) -> Steps[Node]:
        opener = self._advance()
        if opener.value == "$":
            if self.tokens[self.place].kind not in ("name", "text"):
                raise self._error(opener, "$ must be followed by a column's name")
            member = self._advance()
            return Node("member", member.value, self.source, node.start, member.end, (node,))
        if opener.value == "(" and node.kind != "name":
            raise self._error(opener, "only a function's name can be called; to multiply, write *")
        closer = ")" if opener.value == "(" else "]"
        children, names = yield from self._arguments(closer)
        for _ in opener.value:
            end = self._close(opener, closer)
        if opener.value == "(":
            return Node("call", node.value, self.source, node.start, end, children, names)
        return Node("index", opener.value, self.source, node.start, end, (node, *children), (None, *names))

    def _arguments(self, closer: str) -> Steps[tuple[tuple[Node, ...], tuple[str | None, ...]]]:
        children: list[Node] = []
        names: list[str | None] = []
        more = self._mark() != ")"
        while more:
            token = self.tokens[self.place]
            named = token.kind in ("name", "text") and self._mark(1) == "="
            self.place += 2 * named
            names.append(token.value if named else None)
            if closer == "]" and self._mark() in (",", "]"):
                children.append(Node("empty", "", self.source, token.start, token.start))
            else:
                children.append((yield self._expression(1)))
            more = self._mark() == ","
            self.place += more
        return tuple(children), tuple(names)

    def _close(self, opener: Token, closer: str) -> int:
        if self._mark() == closer:
            return self._advance().end
        if self.tokens[self.place].kind == "end":
            raise self._error(opener, f"this {opener.value} is never closed; a {closer} is missing")
        raise self._unexpected()

    def _unexpected(self) -> FormulaError:
        token, before = self.tokens[self.place], self.tokens[self.place - 1]
        if token.kind == "end":
            return self._error(before, f"something must follow {before.value!r}" if self.place else "the text is empty")
        message = f"unexpected {self.source[token.start : token.end][:40]!r}"
        if words := [word for word in (token.value, before.value) if word in _PYTHON_WORDS]:
            message += f"; {words[0]!r} is Python, and R writes {_PYTHON_WORDS[words[0]]}"
        elif token.kind in _ATOMS:
            message += "; an operator is missing before it, or a name with spaces or a leading digit needs `backticks`"
        elif token.value == "=":
            message += "; to compare, write =="
        return self._error(token, message)

    def _error(self, token: Token, message: str) -> FormulaError:
        return error_at(self.source, token.start, token.end, message)

"""R's whole grammar, parsed by precedence climbing. It serves scripts, formulas and what stands inside them."""

from __future__ import annotations

from rstyle.syntax.nodes import COMPARISONS, PREFIX, RIGHT_TO_LEFT, Kind, Node, Steps, binding_power, unwind
from rstyle.syntax.tokens import ErrorMaker, Token

_ATOMS = ("name", "number", "text", "constant", "complex")
_SUFFIXES = frozenset({"(", "[", "[[", "$", "@", "::", ":::"})
_PYTHON_WORDS = {"and": "&", "or": "|", "not": "!"}
# The loosest operator that an expression may hold: any at all, or in an argument, any that binds tighter than "=".
_ANYTHING = 1
_ARGUMENT = binding_power("=") + 1

Arguments = tuple[tuple[Node, ...], tuple[str | None, ...]]


class Parser:
    """Reads one run of tokens. Each method that recurses is a generator, run by `unwind`."""

    def __init__(self, source: str, tokens: list[Token], make_error: ErrorMaker) -> None:
        self.source = source
        self.tokens = tokens
        # Each token's text if it is an operator, a bracket or a keyword, and otherwise "".
        self.marks = [token.value if token.kind == "mark" else "" for token in tokens]
        self.make_error = make_error
        self.place = 0
        # The brackets that are open. A line's end can end an expression only at the top level or just inside braces.
        self.brackets = [""]

    def expression(self) -> Node:
        """All the tokens as one expression, over any number of lines."""
        self.brackets = ["("]
        tree = unwind(self._expression(_ANYTHING))
        if self.tokens[self.place].kind != "end":
            raise self._unexpected()
        return tree

    def statements(self) -> tuple[Node, ...]:
        """All the tokens as a script."""
        statements = unwind(self._statements())
        if self.tokens[self.place].kind != "end":
            raise self._unexpected()
        return statements

    def _advance(self) -> Token:
        self.place += 1
        return self.tokens[self.place - 1]

    def _line_has_ended(self) -> bool:
        return self.tokens[self.place].starts_line and self.brackets[-1] != "("

    def _statements(self) -> Steps[tuple[Node, ...]]:
        statements = []
        while self.tokens[self.place].kind != "end" and self.marks[self.place] != "}":
            if self.marks[self.place] == ";":
                self.place += 1
                continue
            statements.append((yield self._expression(_ANYTHING)))
            if self.marks[self.place] not in (";", "}") and not self._line_has_ended():
                raise self._unexpected()
        return tuple(statements)

    def _expression(self, loosest: int) -> Steps[Node]:
        token = self.tokens[self.place]
        if token.kind in _ATOMS:
            self.place += 1
            left = Node(token.kind, token.value, self.source, token.start, token.end)  # type: ignore[arg-type]
        else:
            left = yield from self._operand()
        while self.marks[self.place] in _SUFFIXES and not self._line_has_ended():
            left = yield from self._suffixed(left)
        while (power := binding_power(operator := self.marks[self.place])) >= loosest and not self._line_has_ended():
            if operator in COMPARISONS and left.kind == "binary" and left.value in COMPARISONS:
                raise self._error(self.tokens[self.place], "comparisons cannot be chained; join them with &")
            self.place += 1
            right = yield self._expression(power if operator in RIGHT_TO_LEFT else power + 1)
            left = Node("binary", operator, self.source, left.start, right.end, (left, right))
        return left

    def _operand(self) -> Steps[Node]:
        token, mark = self.tokens[self.place], self.marks[self.place]
        if mark in PREFIX:
            self.place += 1
            inner = yield self._expression(PREFIX[mark] + 1)
            return Node("unary", mark, self.source, token.start, inner.end, (inner,))
        if mark == "(":
            self._open("(")
            inner = yield self._expression(_ANYTHING)
            return Node("group", mark, self.source, token.start, self._close(token, ")"), (inner,))
        if mark == "{":
            self._open("{")
            statements = yield self._statements()
            return Node("block", mark, self.source, token.start, self._close(token, "}"), statements)
        if mark in ("break", "next"):
            self.place += 1
            return Node("jump", mark, self.source, token.start, token.end)
        if mark in ("function", "\\"):
            return (yield from self._function())
        if mark in ("if", "for", "while", "repeat"):
            return (yield from self._control())
        raise self._unexpected()

    def _control(self) -> Steps[Node]:
        keyword = self._advance()
        value, children = keyword.value, []
        if keyword.value != "repeat":
            opener = self._open("(")
            if keyword.value == "for":
                value = self._name().value
                self._expect("in")
            children.append((yield self._expression(_ARGUMENT)))
            self._close(opener, ")")
        children.append((yield self._expression(_ANYTHING)))
        # At the top level, R has already run an `if` when its line ends.
        has_ended = self.tokens[self.place].starts_line and len(self.brackets) == 1
        if keyword.value == "if" and self.marks[self.place] == "else" and not has_ended:
            self.place += 1
            children.append((yield self._expression(_ANYTHING)))
        return Node(keyword.value, value, self.source, keyword.start, children[-1].end, tuple(children))

    def _function(self) -> Steps[Node]:
        keyword = self._advance()
        opener = self._open("(")
        defaults: dict[str, Node] = {}
        while self.marks[self.place] != ")" and self.tokens[self.place].kind != "end":
            if defaults:
                self._expect(",")
            name = self._name()
            if name.value in defaults:
                raise self._error(name, f"the parameter {name.value!r} is repeated")
            defaults[name.value] = Node("empty", "", self.source, name.end, name.end)
            if self.marks[self.place] == "=":
                self.place += 1
                defaults[name.value] = yield self._expression(_ARGUMENT)
        self._close(opener, ")")
        body = yield self._expression(_ANYTHING)
        children = (*defaults.values(), body)
        return Node("function", "function", self.source, keyword.start, body.end, children, (*defaults, None))

    def _suffixed(self, node: Node) -> Steps[Node]:
        opener = self.tokens[self.place]
        if opener.value in ("$", "@", "::", ":::"):
            return self._qualified(node)
        closer = ")" if opener.value == "(" else "]"
        self._open(opener.value)
        children, names = yield from self._arguments(closer)
        if opener.value == "[[":
            self.brackets.append("(")
            self._close(opener, closer)
        end = self._close(opener, closer)
        if opener.value == "(" and node.kind == "name":
            return Node("call", node.value, self.source, node.start, end, children, names)
        kind: Kind = "apply" if opener.value == "(" else "index"
        return Node(kind, opener.value, self.source, node.start, end, (node, *children), (None, *names))

    def _qualified(self, node: Node) -> Node:
        """``x$name``, ``x@name``, or a ``package::name`` that has spaces or quotes in it."""
        mark = self._advance()
        if self.tokens[self.place].kind not in ("name", "text"):
            raise self._error(mark, f"{mark.value} must be followed by a column's name")
        name = self._advance()
        if mark.value in ("$", "@"):
            kind: Kind = "member" if mark.value == "$" else "slot"
            return Node(kind, name.value, self.source, node.start, name.end, (node,))
        if node.kind not in ("name", "text"):
            raise self._error(mark, f"{mark.value} must follow a package's name")
        return Node("name", node.value + mark.value + name.value, self.source, node.start, name.end)

    def _arguments(self, closer: str) -> Steps[Arguments]:
        children: list[Node] = []
        names: list[str | None] = []
        more = self.marks[self.place] != ")"
        while more:
            token = self.tokens[self.place]
            named = (token.kind in ("name", "text") or token.value == "NULL") and self.marks[self.place + 1] == "="
            if named:
                self.place += 2
            names.append(token.value if named else None)
            if self.marks[self.place] in (",", closer):
                start = self.tokens[self.place].start
                children.append(Node("empty", "", self.source, start, start))
            else:
                children.append((yield self._expression(_ARGUMENT)))
            more = self.marks[self.place] == ","
            if more:
                self.place += 1
        return tuple(children), tuple(names)

    def _name(self) -> Token:
        if self.tokens[self.place].kind != "name":
            raise self._unexpected()
        return self._advance()

    def _expect(self, mark: str) -> Token:
        if self.marks[self.place] != mark:
            raise self._unexpected()
        return self._advance()

    def _open(self, mark: str) -> Token:
        self.brackets.append("{" if mark == "{" else "(")
        return self._expect(mark)

    def _close(self, opener: Token, closer: str) -> int:
        if self.tokens[self.place].kind == "end":
            raise self._error(opener, f"this {opener.value} is never closed; a {closer} is missing")
        self.brackets.pop()
        return self._expect(closer).end

    def _unexpected(self) -> Exception:
        token, before = self.tokens[self.place], self.tokens[self.place - 1]
        if token.kind == "end":
            written = self.source[before.start : before.end][:40]
            return self._error(before, f"something must follow {written!r}" if self.place else "the text is empty")
        message = f"unexpected {self.source[token.start : token.end][:40]!r}"
        if words := [word for word in (token.value, before.value) if word in _PYTHON_WORDS]:
            message += f"; {words[0]!r} is Python, and R writes {_PYTHON_WORDS[words[0]]}"
        elif token.kind in _ATOMS:
            message += "; an operator is missing before it, or a name with spaces or a leading digit needs `backticks`"
        elif token.value == "=":
            message += "; to compare, write =="
        elif token.kind == "stray" and token.value in "\"'`":
            message = f"this {token.value} is never closed"
        return self._error(token, message)

    def _error(self, token: Token, message: str) -> Exception:
        return self.make_error(self.source, token.start, token.end, message)

"""Writing a tree as R writes it. Column names are made this way, so ``I(x ^ 2)`` is named ``I(x^2)``."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache

from rstyle.rtext.identifiers import backticked
from rstyle.rtext.numbers import as_character
from rstyle.syntax.nodes import PYTHON_CALL, Node, binding_power

_UNSPACED = frozenset({"/", "^", ":", "%%", "%/%"})
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t", "\r": "\\r"})


class _Break:
    """A place where a long line may end. All those of one call or operator share one step of indentation."""


class _Open:
    """The start of a call or operator."""


class _Close:
    """The end of a call or operator."""


Piece = Node | str | type


def deparse(node: Node, keep_integers: bool = False) -> str:
    """The expression on one line. R keeps the L of ``1L`` in a formula, but not in a column's name."""
    if node.kind == "name":
        return backticked(node.value)
    return "".join([piece for piece in _flatten(node, keep_integers) if isinstance(piece, str)])


@lru_cache(maxsize=1024)
def remembered_text(node: Node) -> str:
    """The text of a node that is evaluated again and again, where writing it out would be much of the work."""
    return deparse(node)


def deparse_lines(node: Node, width: int) -> list[str]:
    """The expression with a new line at the first chance after `width` bytes, as R's ``deparse`` gives it."""
    lines, indent = [""], 0
    broken: list[bool] = []  # For each open call or operator, whether a line has ended inside it.
    for piece in _flatten(node, keep_integers=True):
        if isinstance(piece, str):
            lines[-1] += piece
        elif piece is _Open:
            broken.append(False)
        elif piece is _Close:
            if broken.pop():
                indent -= 1
        elif len(lines[-1].encode(errors="replace")) > width:
            if not broken[-1]:
                indent += 1
            broken[-1] = True
            lines.append("    " * min(indent, 4) + "  " * max(indent - 4, 0))
    return lines


def operand_text(node: Node, text: str) -> str:
    """A variable's text as part of a formula. One such as ``x > 0`` gets brackets, so that it stays one variable."""
    return f"({text})" if node.precedence <= binding_power(":") else text


def _flatten(node: Node, keep_integers: bool) -> Iterator[Piece]:
    stack: list[Piece] = [node]
    while stack:
        piece = stack.pop()
        if not isinstance(piece, Node):
            yield piece
        elif keep_integers and piece.kind == "number" and piece.source[piece.end - 1] == "L":
            yield f"{piece.value:.15g}L"
        else:
            stack.extend(reversed(_pieces(piece)))


def _pieces(node: Node) -> list[Piece]:
    match node.kind:
        case "name":
            return [backticked(node.value)]
        case "binary":
            left, right = node.children
            if node.value in _UNSPACED:
                return [left, node.value, right]
            return [left, f" {node.value} ", _Open, _Break, right, _Close]
        case "number":
            return ["Inf" if math.isinf(node.value) else as_character(node.value)]
        case "text":
            return [f'"{node.value.translate(_ESCAPES)}"']
        case "unary":
            return [node.value, *node.children]
        case "group":
            return ["(", *node.children, ")"]
        case "member":
            return [*node.children, "$" + backticked(node.value)]
        case "call":
            function = "::".join(map(backticked, node.value.split("::", 1)))
            return [function + "(", *_arguments(node, 0), ")"]
        case "index":
            return [node.children[0], node.value, *_arguments(node, 1), "]" * len(node.value)]
        case "constant" | "empty" | "jump":
            return [node.value]
    return _script_pieces(node)


def _script_pieces(node: Node) -> list[Piece]:
    """The kinds that only a script holds."""
    match node.kind:
        case "complex":
            return [f"0+{as_character(node.value)}i"]
        case "slot":
            return [*node.children, "@" + backticked(node.value)]
        case "apply":
            return [node.children[0], "(", *_arguments(node, 1), ")"]
        case "block":
            return ["{ ", *_separated([[child] for child in node.children], "; "), " }"]
        case "if":
            return ["if (", node.children[0], ") ", *_separated([[child] for child in node.children[1:]], " else ")]
        case "for":
            return [f"for ({backticked(node.value)} in ", node.children[0], ") ", node.children[1]]
        case "while":
            return ["while (", node.children[0], ") ", node.children[1]]
        case "repeat":
            return ["repeat ", *node.children]
    parameters: list[list[Piece]] = [
        [backticked(name)] if default.kind == "empty" else [f"{backticked(name)} = ", default]
        for name, default in zip(node.names, node.children, strict=True)
        if name is not None
    ]
    return ["function(", *_separated(parameters, ", "), ") ", node.children[-1]]


def _separated(groups: list[list[Piece]], separator: str) -> list[Piece]:
    return [piece for group in groups for piece in (separator, *group)][1:]


def _arguments(node: Node, first: int) -> list[Piece]:
    pieces: list[Piece] = []
    for name, child in zip(node.names[first:], node.children[first:], strict=True):
        if pieces:
            pieces += [", ", _Break]
        pieces += [f"{backticked(name)} = ", child] if name else [child]
    return [_Open, *pieces, _Close]


def variable_name(node: Node) -> str:
    """What a model calls the variable: its R code, or for a factor of a ``formulaic.Formula`` its Python code."""
    is_python = node.kind == "call" and node.value == PYTHON_CALL and len(node.children) > 0
    return str(node.children[0].value) if is_python else deparse(node)

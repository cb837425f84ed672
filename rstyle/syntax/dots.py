"""Putting an expression in the place of a formula's ``.``."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rstyle.syntax.nodes import Node, Steps, unwind


def substitute(tree: Node, filling: Node) -> Node:
    """The tree with each ``.`` replaced, in brackets wherever R shows them."""
    return unwind(_substituted(tree, filling))


def _substituted(node: Node, filling: Node) -> Steps[Node]:
    if not node.children:
        return filling if node.is_dot else node
    children = []
    for place, child in enumerate(node.children):
        if child.is_dot and _needs_brackets(node, place, filling):
            children.append(Node("group", "(", child.source, child.start, child.end, (filling,)))
        else:
            children.append((yield _substituted(child, filling)))
    return replace(node, children=tuple(children))


def _needs_brackets(parent: Node, place: int, filling: Node) -> bool:
    if parent.kind in ("index", "member"):
        return place == 0 and filling.precedence < parent.precedence
    if parent.kind == "binary" and parent.value == "+" and place == 0:
        return filling.precedence < parent.precedence
    return parent.kind in ("unary", "binary") and filling.precedence <= parent.precedence


def sum_of(parts: Sequence[Node], dot: Node) -> Node:
    """``a + b + ...`` for one or more parts, at the place of the `dot`."""
    total = parts[0]
    for part in parts[1:]:
        total = Node("binary", "+", dot.source, dot.start, dot.end, (total, part))
    return total

"""Putting an expression in the place of a formula's ``.``."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rstyle.syntax.nodes import Node, Steps, unwind


def substitute(tree: Node, replacement: Node) -> Node:
    """The tree with each ``.`` replaced, in brackets wherever R shows them."""
    return unwind(_substituted(tree, replacement))


def _substituted(node: Node, replacement: Node) -> Steps[Node]:
    if not node.children:
        return replacement if node.is_dot else node
    children = []
    for place, child in enumerate(node.children):
        if child.is_dot and _needs_brackets(node, place, replacement):
            children.append(Node("group", "(", child.source, child.start, child.end, (replacement,)))
        else:
            children.append((yield _substituted(child, replacement)))
    return replace(node, children=tuple(children))


def _needs_brackets(parent: Node, place: int, replacement: Node) -> bool:
    if parent.kind in ("index", "member"):
        return place == 0 and replacement.precedence < parent.precedence
    if parent.kind == "binary" and parent.value == "+" and place == 0:
        return replacement.precedence < parent.precedence
    return parent.kind in ("unary", "binary") and replacement.precedence <= parent.precedence


def sum_of(parts: Sequence[Node], dot: Node) -> Node:
    """``a + b + ...`` for one or more parts, at the place of the `dot`."""
    total = parts[0]
    for part in parts[1:]:
        total = Node("binary", "+", dot.source, dot.start, dot.end, (total, part))
    return total

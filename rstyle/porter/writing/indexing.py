"""Reading ``x[i]``, ``x[[i]]``, ``x$name`` and ``x@name``."""

from __future__ import annotations

import ast

from rstyle.porter.analysis import kinds as k
from rstyle.porter.analysis.results import OPTIONAL_PARTS, PARTS
from rstyle.porter.analysis.trees import arguments, bare, is_false, named_argument
from rstyle.porter.writing import operators, variables
from rstyle.porter.writing import python as py
from rstyle.porter.writing.context import Context, Unsupported
from rstyle.syntax.nodes import Node


def index(context: Context, node: Node) -> ast.expr:
    holder = node.children[0]
    value = _holder(context, holder, is_table=len(node.children) > 2)
    kinds, drop = context.kinds(holder), named_argument(node, "drop")
    if kinds & k.NONE or (drop is not None and not is_false(drop)):
        everything = py.call(py.name("slice"), py.constant(None))
        parts = [everything if part.kind == "empty" else context.expression(part) for part in _subscripts(node)]
        keywords = [] if drop is None else [("drop", context.expression(drop))]
        return py.r_call("extract" if node.value == "[" else "extract2", value, *parts, keywords=keywords)
    return subscripted(context, py.r_call("value", value) if kinds & k.PLAIN else value, node)


def subscripted(context: Context, value: ast.expr, node: Node) -> ast.expr:
    """The value with the brackets of an index node."""
    parts = [_subscript(context, part) for part in _subscripts(node)]
    if is_false(named_argument(node, "drop")):
        parts.append(py.r("keep_dims"))
    indexer = ast.Attribute(value, "r" if node.value == "[" else "rr")
    return ast.Subscript(indexer, parts[0] if len(parts) == 1 else ast.Tuple(parts))


def _subscripts(node: Node) -> list[Node]:
    given = [(label, part) for label, part in arguments(node) if label != "drop"]
    if not given or any(label == "exact" or part.value == ":=" for label, part in given):
        raise Unsupported("this kind of indexing is not ported", "pandas")
    return [part for _, part in given]


def _subscript(context: Context, node: Node) -> ast.expr:
    node = bare(node)
    if node.kind == "empty":
        return ast.Slice()
    if node.kind == "binary" and node.value == ":":
        ends = [_position(context, end) for end in node.children]
        if not any(map(py.binds_a_name, ends)):
            return ast.Slice(*ends)
        return py.r_call("seq", *ends)
    return _position(context, node)


def _position(context: Context, node: Node) -> ast.expr:
    return operators.number(node) if node.kind == "number" else context.expression(node)


def _holder(context: Context, node: Node, is_table: bool) -> ast.expr:
    return variables.read(context, node, "table") if node.kind == "name" and is_table else context.expression(node)


def member(context: Context, node: Node) -> ast.expr:
    value = _holder(context, node.children[0], is_table=True)
    if node.kind == "slot":
        return py.r_call("slot", value, py.constant(node.value))
    whole_name = _whole_name(context, node)
    return py.r_call("dollar", value, py.constant(node.value)) if whole_name is None else py.item(value, whole_name)


def _whole_name(context: Context, node: Node) -> str | None:
    """The exact name after a ``$``, or None if it may be an abbreviation or absent, which only ``r.dollar`` allows."""
    name, holder, facts = node.value, bare(node.children[0]), context.facts
    kinds = context.kinds(holder)
    variable = facts.bindings.variable_of.get(holder)
    may_be_null = kinds & k.NONE or (variable and facts.inference.assigned[variable] & k.NONE)
    if may_be_null or name in facts.parts.optional:
        return None
    parts = PARTS.get(k.maker(kinds) or "", frozenset())
    if k.maker(kinds) == "list" and variable and (always := facts.parts.always_in(variable)) is not None:
        return name if name in always else None
    if name in parts:
        return name
    longer = [part for part in parts if part.startswith(name)]
    if len(longer) == 1 and not any(part.startswith(name) for part in OPTIONAL_PARTS - parts):
        return longer[0]
    if k.maker(kinds) == "list":
        return name if name in facts.parts.own and name not in facts.parts.own_abbreviations else None
    if k.is_only(kinds, k.FRAME):
        return name if name in facts.parts.own or name not in facts.parts.own_abbreviations else None
    is_sure = name in facts.parts.known and name not in facts.parts.abbreviations and not parts
    return name if is_sure else None

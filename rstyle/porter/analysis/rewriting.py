"""Rewriting R as plainer R: one assignment arrow, no pipes, and a function wherever R delays an expression."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from rstyle.porter.analysis.trees import (
    arguments,
    bare,
    is_assignment,
    is_formula,
    made,
    made_call,
    match_parameters,
    named_argument,
    own_nodes,
    statements_of,
    unqualified,
)
from rstyle.syntax.nodes import Node, Steps, names_in, unwind

DEPTH_LIMIT = 100
TOO_DEEP = "too deep"
"""The value of the childless ``jump`` node that replaces a statement too deep for Python's own parser."""

_OPERATORS = frozenset({"%%", "%/%", "%*%", "%in%"})
_FAMILIES = frozenset({"binomial", "quasibinomial", "poisson", "quasipoisson", "gaussian", "Gamma", "inverse.gaussian"})
_LINKS = frozenset({"logit", "probit", "cauchit", "cloglog", "log", "identity", "sqrt", "inverse"})
FreshName = Callable[[str], str]


def rewrite(statement: Node, fresh_name: FreshName) -> Node:
    """The statement in plainer R. `fresh_name` gives a name that the script does not use."""
    plainer = unwind(_rewritten(statement, fresh_name))
    return made(statement, "jump", TOO_DEEP) if depth_of(plainer) > DEPTH_LIMIT else plainer


def depth_of(node: Node) -> int:
    """How many levels a tree has. A formula counts as one, since it stays text."""
    depth, level = 0, [node]
    while level:
        depth += 1
        level = [child for parent in level if not is_formula(parent) for child in parent.children]
    return depth


def _rewritten(node: Node, fresh_name: FreshName) -> Steps[Node]:
    if not node.children or is_formula(node):
        return node
    children = []
    for child in node.children:
        children.append((yield _rewritten(child, fresh_name)) if child.children else child)
    if any(new is not old for new, old in zip(children, node.children, strict=True)):
        node = replace(node, children=tuple(children))
    if node.kind in ("group", "block") and len(children) == 1 and children[0].kind == node.kind:
        return children[0]
    if node.kind == "apply" and children[0].kind == "text":
        node = made_call(node, children[0].value, arguments(node))
    if node.kind == "binary":
        node = _plain_binary(node, fresh_name)
    return _delayed(node, fresh_name) if node.kind == "call" else node


def _plain_binary(node: Node, fresh_name: FreshName) -> Node:
    left, right = node.children
    if node.value in ("->", "->>"):
        left, right = right, left
    if node.value in ("=", "<-", "<<-", "->", "->>"):
        target = made(left, "name", left.value) if left.kind == "text" else left
        return made(node, "binary", "<<-" if node.value in ("<<-", "->>") else "<-", target, right)
    if node.value in ("|>", "%>%"):
        return _unpiped(node, fresh_name)
    if node.value == "%o%":
        return made(node, "call", "base::outer", left, right)
    if node.value.startswith("%") and node.value not in _OPERATORS:
        return made(node, "call", node.value, left, right)
    return node


def _unpiped(node: Node, fresh_name: FreshName) -> Node:
    left, right = node.children
    placeholder = "_" if node.value == "|>" else "."
    if node.value == "%>%" and right.kind == "name":
        return made(node, "call", right.value, left)
    if bare(right).kind == "function":
        return made(node, "apply", "(", right, left)
    uses = _count(right, placeholder)
    is_direct = any(child.kind == "name" and child.value == placeholder for child in right.children)
    takes_first = right.kind in ("call", "apply") and not is_direct
    if not takes_first and not uses:
        return node
    # The left side runs once, so a second use of it needs a name.
    needs_name = left.kind != "name" and (uses + takes_first > 1 or right.kind == "block")
    value = made(left, "name", fresh_name("piped")) if needs_name else left
    piped = unwind(_filled(right, placeholder, value))
    if takes_first:
        first = 0 if piped.kind == "call" else 1
        children = (*piped.children[:first], replace(value), *piped.children[first:])
        piped = replace(piped, children=children, names=(None, *piped.names))
    piped = replace(piped, start=node.start, end=node.end)
    if needs_name:
        piped = _delayed(piped, fresh_name) if piped.kind == "call" else piped
        return made(node, "block", "{", made(left, "binary", "<-", value, left), *statements_of(piped))
    return piped


def _count(node: Node, placeholder: str) -> int:
    count, stack = 0, [node]
    while stack:
        node = stack.pop()
        count += node.kind == "name" and node.value == placeholder
        stack.extend(() if is_formula(node) else node.children)
    return count


def _filled(node: Node, placeholder: str, value: Node) -> Steps[Node]:
    if node.kind == "name" and node.value == placeholder:
        return replace(value)
    if is_formula(node):
        return node
    children = []
    for child in node.children:
        children.append((yield _filled(child, placeholder, value)))
    return replace(node, children=tuple(children))


def _delayed(call: Node, fresh_name: FreshName) -> Node:
    """A call whose argument R runs later, with that argument as a function, or that it runs among a table's columns."""
    name = unqualified(call.value)
    if name == "local" and call.names == (None,):
        return _in_own_scope(call, call.children[0])
    if name == "p_load" and call.children and not any(call.names):
        return made(call, "block", "{", *(made(package, "call", "library", package) for package in call.children))
    if name == "system.time" and call.names in ((None,), ("expr",)):
        return _timed(call, fresh_name)
    if name in _FAMILIES and len(call.children) == 1 and call.children[0].value in _LINKS:
        # R takes the name of a link as it is written, without looking for a variable.
        return replace(call, children=(made(call.children[0], "text", call.children[0].value),))
    if name in ("plot", "points", "lines", "text") and any(map(is_formula, call.children[:1])):
        return _with_looks_from_columns(call)
    if name not in ("replicate", "curve", "with", "within"):
        return call
    first = {"replicate": ["n"], "curve": []}.get(name, ["data"])
    matched = match_parameters([*first, "expr", "..."], call.names) or []
    if not {*first, "expr"} <= set(matched):
        return call
    given = arguments(call)
    place = matched.index("expr")
    body = given[place][1]
    if body.kind == "function":
        return call
    if name == "with":
        table = given[matched.index("data")][1]
        body = _in_own_scope(body, body) if any(map(is_assignment, own_nodes(body))) else body
        if table.kind == "name":
            return made(call, "call", call.value, table, body)
        held = made(table, "name", fresh_name("table"))
        inner = made(call, "call", call.value, replace(held), body)
        return made(call, "block", "{", made(table, "binary", "<-", held, table), inner)
    if name == "replicate":
        body = made(body, "function", "function", body)
    elif name == "curve" and body.kind != "name":
        body = _function_of("x", body)
    elif name == "within":
        # Its statements stay text, as a formula does.
        body = made(body, "unary", "~", body)
    given[place] = (given[place][0], body)
    return made_call(call, call.value, given)


def _timed(call: Node, fresh_name: FreshName) -> Node:
    """``system.time(work)`` reads the clock before and after the work, which runs among the script's variables."""
    started, work = made(call, "name", fresh_name("started")), call.children[0]
    before = made(call, "binary", "<-", started, made(call, "call", "base::proc.time"))
    taken = made(call, "binary", "-", made(call, "call", "base::proc.time"), replace(started))
    return made(call, "block", "{", before, *statements_of(work), taken)


def _with_looks_from_columns(call: Node) -> Node:
    """In ``plot(y ~ x, data = d, col = group)``, the colours and the like may be columns too."""
    table = named_argument(call, "data") or (call.children[1] if call.names[1:2] == (None,) else None)
    if table is None or table.kind != "name":
        return call
    given = arguments(call)
    for place, (label, child) in enumerate(given):
        if label in ("col", "pch", "cex", "bg", "labels") and names_in(child):
            given[place] = (label, made(child, "call", "base::with", replace(table), child))
    return made_call(call, call.value, given)


def _in_own_scope(place: Node, body: Node) -> Node:
    return made(place, "apply", "(", made(body, "function", "function", body))


def _function_of(parameter: str, body: Node) -> Node:
    return replace(made(body, "function", "function", made(body, "empty", ""), body), names=(parameter, None))

"""Expressions. In R every statement is one, so those that Python has only as statements go on a line before."""

from __future__ import annotations

import ast
from dataclasses import replace

from rstyle.porter.analysis.kinds import maker
from rstyle.porter.analysis.trees import (
    LOOPS,
    assigned_name,
    bare,
    is_assignment,
    is_formula,
    own_nodes,
    unqualified,
)
from rstyle.porter.writing import assignments, calls, functions, indexing, operators, quoting, statements, variables
from rstyle.porter.writing import python as py
from rstyle.porter.writing.context import Context, Destination, Unsupported
from rstyle.porter.writing.forms import FORMS
from rstyle.porter.writing.own_calls import own_call
from rstyle.syntax.nodes import Node, walk

_METHODS_OF_LM = frozenset({"predict.lm", "summary.lm", "anova.lm", "residuals.lm", "confint.lm"})


def expression(context: Context, node: Node) -> ast.expr:
    if is_formula(node):
        return quoting.formula(context, node)
    if is_assignment(node):
        return assignments.as_expression(context, node) or _on_lines_before(context, node)
    match node.kind:
        case "number" | "text" | "constant" | "complex":
            return operators.literal(node)
        case "name":
            return variables.read(context, node)
        case "group":
            return expression(context, node.children[0])
        case "unary":
            return operators.unary(context, node)
        case "binary":
            return operators.binary(context, node)
        case "index":
            return indexing.index(context, node)
        case "member" | "slot":
            return indexing.member(context, node)
        case "function":
            return functions.anonymous(context, node)
        case "call" | "apply":
            return _call(context, node)
        case "empty" | "jump":
            raise Unsupported("a value is missing, or a jump stands where a value should")
    return _on_lines_before(context, node)


def _call(context: Context, node: Node) -> ast.expr:
    if node.kind == "apply" or context.facts.functions.may_be_own(node):
        return own_call(context, node)
    name = unqualified(node.value)
    if name in _METHODS_OF_LM and node.children and maker(context.kinds(node.children[0])) == "lm":
        return calls.r_call(context, replace(node, value=name.removesuffix(".lm")))
    if name == "switch" and not statements.is_table_lookup(node):
        return _on_lines_before(context, node)
    if name in ("return", "library", "require", "data", "attach", "detach", "rm", "load", "source"):
        raise Unsupported(f"{name}() is ported only as a statement of its own")
    return FORMS.get(name, calls.r_call)(context, node)


def _on_lines_before(context: Context, node: Node) -> ast.expr:
    # The name is settled last, so that none is spent on a choice that turns out to fit in an expression.
    lines = context.statement(node, Destination("assign", "\0"))
    short = statements.as_conditional(lines[0]) if len(lines) == 1 else None
    if isinstance(short, ast.Assign):
        return short.value
    _refuse_if_too_early(context, node)
    last = lines[-1] if lines else None
    if isinstance(last, ast.Assign) and ast.unparse(last.targets[0]) == "\0":
        context.hoisted += lines[:-1]
        return last.value
    name = context.facts.namer.unused("value" if node.kind in ("block", *LOOPS) else "chosen")
    for part in (part for line in lines for part in ast.walk(line)):
        if isinstance(part, ast.Name) and part.id == "\0":
            part.id = name
    context.hoisted += lines
    return py.name(name)


def _refuse_if_too_early(context: Context, node: Node) -> None:
    """The lines would run before the rest of their statement, so nothing to their left may be affected by them."""
    root = context.root
    if root is not None and is_assignment(root) and bare(root.children[1]) is node:
        # R too runs the right side of an assignment before anything on its left.
        return
    targets = [assigned_name(part.children[0]) for part in own_nodes(node) if is_assignment(part)]
    assigned = {target.value for target in targets if target}
    functions = context.facts.functions
    effects = functions.effects(node)
    for part in walk(root or node):
        if part is node:
            return
        if part.end <= node.start or part.start >= node.end:
            is_affected = part.kind == "name" and part.value in assigned
            if is_affected or (effects and part.kind == "call" and functions.effects(part) & effects):
                raise Unsupported("statements inside an expression would run in another order in Python")

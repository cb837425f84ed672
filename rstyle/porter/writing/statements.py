"""Statements: choices, loops, jumps, and expressions whose value goes somewhere."""

from __future__ import annotations

import ast
from dataclasses import replace

from rstyle.porter.analysis import kinds as k
from rstyle.porter.analysis.rewriting import DEPTH_LIMIT, TOO_DEEP
from rstyle.porter.analysis.trees import (
    LOOPS,
    arguments,
    bare,
    is_assignment,
    is_list_of_words,
    is_literal,
    made,
    statements_of,
)
from rstyle.porter.writing import assignments, blocks, operators, workspace
from rstyle.porter.writing import python as py
from rstyle.porter.writing.comments import Comments
from rstyle.porter.writing.context import DROP, RETURN, Context, Destination, Unsupported
from rstyle.syntax.deparsing import deparse
from rstyle.syntax.nodes import Node, walk

_LONGEST_UNBROKEN = 60


def statement(context: Context, node: Node, destination: Destination) -> list[ast.stmt]:
    if node.kind == "group":
        return _group(context, node, destination)
    if is_assignment(node):
        return assignments.assignment(context, node, destination)
    if (lines := workspace.statement(context, node)) is not None:
        return [*lines, *blocks.nothing(context, destination)]
    if node in context.facts.sourced:
        return _sourced(context, node)
    if node.kind == "block":
        return blocks.block(context, node, destination)
    if node.kind == "if":
        return _if(context, node, destination)
    if node.kind in LOOPS:
        return [*_loop(context, node), *blocks.nothing(context, destination)]
    if node.kind == "jump":
        return [_jump(context, node)]
    if context.is_r_call(node, "return"):
        return _return(context, node)
    if context.is_r_call(node, "switch") and not (is_table_lookup(node) and destination.use in ("assign", "return")):
        return _switch(context, node, destination)
    if context.is_r_call(node, "invisible") and len(node.children) == 1 and destination.use in ("drop", "print"):
        return statement(context, node.children[0], DROP)
    if destination.use == "print" and node.kind == "name" and k.is_only(context.kinds(node), k.FUNCTION):
        return [ast.Expr(py.r_call("writeLines", py.constant(_code_of_function(context, node))))]
    with context.collecting(node) as lines:
        context.returned = node if destination.use == "return" else None
        value = context.expression(node)
    is_null = context.is_r_call(node, "cat", "message") and not context.place.marks_invisible
    has_no_value = context.is_r_call(node, "stop") or (is_null and destination.use == "return")
    return [*lines, *blocks.deliver(context, value, node, DROP if has_no_value else destination)]


def _code_of_function(context: Context, name: Node) -> str:
    """What R prints for a function of the script's, if it is made of short statements that hold no others."""
    values = context.facts.bindings.variable_of[name].values
    if len(values) != 1 or values[0].kind != "function":
        raise Unsupported("R prints a function's code here, and it is not known which function that is")
    function, body = values[0], values[0].children[-1]
    head = deparse(replace(function, children=(*function.children[:-1], made(body, "empty", ""))))
    steps = statements_of(body)
    lines = [head.replace("function(", "function (", 1), *(deparse(step, keep_integers=True) for step in steps)]
    is_nested = any(part.kind in ("block", "if", "function", *LOOPS) for step in steps for part in walk(step))
    if is_nested or max(map(len, lines)) > _LONGEST_UNBROKEN:
        raise Unsupported("R prints a function's code here, in a layout that is not ported")
    if body.kind == "block":
        lines = [lines[0], "{", *(f"    {line}" for line in lines[1:]), "}"]
    return "\n".join(lines)


def _group(context: Context, node: Node, destination: Destination) -> list[ast.stmt]:
    """Brackets make any value print, even that of an assignment."""
    inner = bare(node)
    if destination.use in ("drop", "assign"):
        return statement(context, inner, destination)
    if is_assignment(inner) and inner.children[0].kind == "name":
        name = py.name(assignments.assigned_variable(context, inner).python_name)
        return [*statement(context, inner, DROP), *blocks.deliver(context, name, node, destination)]
    with context.collecting(node) as lines:
        value = context.expression(inner)
    return [*lines, *blocks.deliver(context, value, node, destination)]


def _sourced(context: Context, node: Node) -> list[ast.stmt]:
    """The statements of another file, in the place of the ``source`` that reads it."""
    outer, count, line = context.comments, len(context.findings), context.line_of(node)
    context.comments = Comments(context.facts.sourced[node])
    whole = replace(node, value="{", end=len(context.comments.script.source))
    lines = blocks.block(context, whole, DROP)
    context.comments = outer
    context.findings[count:] = [replace(finding, line=line) for finding in context.findings[count:]]
    return [py.remark(f"# From {node.value}:"), *lines, py.remark(f"# The end of {node.value}.")]


def _if(context: Context, node: Node, destination: Destination) -> list[ast.stmt]:
    with context.collecting(node.children[0]) as lines:
        test = operators.condition(context, node.children[0])
    body = blocks.block(context, node.children[1], destination)
    if len(node.children) == 2:
        otherwise = blocks.nothing(context, destination)
    elif node.children[2].kind == "if":
        body += context.comments.up_to(node.children[2].start)
        otherwise = blocks.commented(context, node.children[2], destination)
    else:
        otherwise = blocks.block(context, node.children[2], destination)
    choice = ast.If(test, py.suite(body), py.suite(otherwise) if otherwise else [])
    is_short = node not in context.facts.else_ifs and all(
        part.kind not in ("block", "if") for part in node.children[1:]
    )
    return [*lines, (is_short and as_conditional(choice)) or choice]


def as_conditional(choice: ast.stmt) -> ast.Assign | ast.Return | None:
    """``x = a if test else b``, for an ``if`` whose branches do no more than that."""
    if not isinstance(choice, ast.If):
        return choice if isinstance(choice, ast.Assign) else None
    if len(choice.body) != 1 or len(choice.orelse) != 1:
        return None
    yes, no = choice.body[0], choice.orelse[0]
    yes, no = as_conditional(yes) or yes, as_conditional(no) or no
    if isinstance(yes, ast.Return) and isinstance(no, ast.Return) and yes.value and no.value:
        return ast.Return(ast.IfExp(choice.test, yes.value, no.value))
    if isinstance(yes, ast.Assign) and isinstance(no, ast.Assign):
        first, second = yes.targets[0], no.targets[0]
        if isinstance(first, ast.Name) and isinstance(second, ast.Name) and first.id == second.id:
            return ast.Assign([first], ast.IfExp(choice.test, yes.value, no.value), lineno=0)
    return None


def _loop(context: Context, node: Node) -> list[ast.stmt]:
    header = node.children[0]
    with context.collecting(header) as before:
        if node.kind == "for":
            head = _sequence(context, header)
        else:
            head = operators.condition(context, header) if node.kind == "while" else py.constant(True)
    with context.at(replace(context.place, is_in_loop=True)):
        body = blocks.block(context, node.children[-1], DROP)
    if node.kind != "for":
        if before:
            leave = ast.If(ast.UnaryOp(ast.Not(), head), [ast.Break()], [])
            head, body = py.constant(True), [*before, leave, *body]
        return [ast.While(head, py.suite(body), [])]
    variable = context.facts.bindings.variable_of[node]
    name = py.name(variable.python_name)
    if variable.is_changed:
        place = 1 if body and py.is_trailing(body[0]) else 0
        body.insert(place, py.assign(name, py.r_call("copy", name)))
    return [*before, ast.For(name, head, py.suite(body), [], lineno=0)]


def _sequence(context: Context, node: Node) -> ast.expr:
    if is_list_of_words(node):
        return ast.Tuple([py.constant(word.value) for word in node.children])
    node = bare(node)
    is_range = (node.kind == "binary" and node.value == ":") or context.is_r_call(node, "seq", "seq_len", "seq_along")
    return context.expression(node) if is_range else py.r_call("each", context.expression(node))


def _jump(context: Context, node: Node) -> ast.stmt:
    if node.value == TOO_DEEP:
        raise Unsupported(f"it is nested more than {DEPTH_LIMIT} deep, which Python cannot read")
    if not context.place.is_in_loop:
        raise Unsupported(f"this {node.value} is not directly inside a loop")
    return ast.Break() if node.value == "break" else ast.Continue()


def _return(context: Context, node: Node) -> list[ast.stmt]:
    if not context.place.may_return or len(node.children) > 1:
        raise Unsupported("this return() is not directly inside a function, or has several values")
    lines = statement(context, node.children[0] if node.children else made(node, "constant", "NULL"), RETURN)
    return lines if lines and isinstance(lines[-1], ast.Return) else [*lines, ast.Return(None)]


def is_table_lookup(switch: Node) -> bool:
    """Whether a ``switch`` only chooses among constants, so that it does not matter that Python runs them all."""
    return bool(switch.children) and all(map(is_literal, switch.children[1:]))


def _switch(context: Context, node: Node, destination: Destination) -> list[ast.stmt]:
    if not node.children or node.names[0] not in (None, "EXPR") or any(child.value == "..." for child in node.children):
        raise Unsupported("this form of switch() is not ported")
    subject, arms = node.children[0], arguments(node)[1:]
    is_by_position = not any(node.names[1:]) or k.is_only(context.kinds(subject), k.INT | k.FLOAT)
    with context.collecting(subject) as lines:
        key = context.expression(subject)
    if context.kinds(subject) != (k.INT if is_by_position else k.STR):
        key = py.r_call("one_position" if is_by_position else "one_string", key)
    cases, defaults, patterns = [], [], []
    for place, (label, arm) in enumerate(arms, start=1):
        if label is not None or is_by_position:
            patterns.append(ast.MatchValue(py.constant(place if is_by_position else label)))
        if arm.kind == "empty":
            continue
        body = py.suite(blocks.block(context, arm, destination))
        if label is None and not is_by_position:
            defaults.append(body)
        else:
            cases.append(ast.match_case(ast.MatchOr(list(patterns)) if len(patterns) > 1 else patterns[0], None, body))
        patterns = []
    if len(defaults) > 1 or not (cases or defaults):
        raise Unsupported("a switch() needs an alternative, and can have only one default")
    if otherwise := defaults[0] if defaults else blocks.nothing(context, destination):
        cases.append(ast.match_case(ast.MatchAs(), None, otherwise))
    return [*lines, ast.Match(key, cases)]

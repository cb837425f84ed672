"""Calls of the R functions that do not simply run their arguments."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import replace

from rstyle.porter.analysis.functions import DRAWS
from rstyle.porter.analysis.trees import arguments, is_formula, made, match_parameters, parameters_of, unqualified
from rstyle.porter.writing import blocks, calls, functions, quoting, variables
from rstyle.porter.writing import python as py
from rstyle.porter.writing.context import Context, Unsupported
from rstyle.runtime.arguments import python_name
from rstyle.syntax.deparsing import deparse
from rstyle.syntax.nodes import Node


def _with(context: Context, node: Node) -> ast.expr:
    """``with(d, mean(x))`` is ``r.mean(d["x"])``."""
    if len(node.children) != 2 or node.children[0].kind != "name" or any(node.names):
        raise Unsupported("with() is ported only with a table and an expression")
    context.tables.append((node.children[0], context.place.scope))
    try:
        return context.expression(node.children[1])
    finally:
        context.tables.pop()


def _within(context: Context, node: Node) -> ast.expr:
    if len(node.children) != 2 or not is_formula(node.children[1]):
        raise Unsupported("within() is ported only with a table and an expression")
    table = context.expression(node.children[0])
    return py.r_call("within", table, quoting.column_changes(context, node.children[1].children[0]))


def _delaying(context: Context, node: Node) -> ast.expr:
    """``try``, ``tryCatch`` and the like, which take their expression as a function."""
    name = unqualified(node.value)
    matched = match_parameters(["expr", "..."], node.names)
    if matched is None or "expr" not in matched:
        raise Unsupported(f"{name}() needs an expression")
    labels = [label for label in node.names if label]
    if len(set(labels)) < len(labels):
        raise Unsupported(f"{name}() is given an argument twice")
    may_return = context.returned is node and context.place.may_return
    positional: list[ast.expr] = []
    keywords: list[py.Keyword] = []
    for (label, child), parameter in zip(arguments(node), matched, strict=True):
        if parameter == "expr":
            positional.insert(0, functions.delayed(context, child, "attempt", may_return))
        elif label is None:
            positional.append(context.expression(child))
        elif label == "finally":
            keywords.append(("finally_", functions.delayed(context, child, "finish")))
        elif child.kind == "function":
            keywords.append(
                (
                    label,
                    functions.anonymous(context, child, f"on_{python_name(label)}" if label.isalpha() else "handle"),
                )
            )
        else:
            keywords.append((label, context.expression(child)))
    return py.r_call(python_name(name), *positional, keywords=keywords)


def _missing(context: Context, node: Node) -> ast.expr:
    variable = context.facts.bindings.variable_of.get(node.children[0]) if len(node.children) == 1 else None
    if variable is None or not variable.is_parameter or variable.scope is not context.place.scope:
        raise Unsupported("missing() needs a parameter of the function that calls it")
    assert variable.scope.function is not None
    if variable.values or parameters_of(variable.scope.function)[variable.name].kind != "empty":
        return py.name(functions.missing_flag(context, variable))
    return py.r_call("missing", py.name(variable.python_name))


def _invisible(context: Context, node: Node) -> ast.expr:
    values = [blocks.returned(context, context.expression(child), child) for child in node.children[:1]]
    return py.r_call("invisible", *values)


def _force(context: Context, node: Node) -> ast.expr:
    if len(node.children) != 1:
        raise Unsupported("force() takes one argument")
    return context.expression(node.children[0])


def _ifelse(context: Context, node: Node) -> ast.expr:
    """R runs ``yes`` and ``no`` only if the test chooses them somewhere."""
    effects = [child.kind != "name" and context.facts.functions.effects(child) for child in node.children[1:]]
    if not any(effects):
        return calls.r_call(context, node)
    if match_parameters(["test", "yes", "no"], node.names) != ["test", "yes", "no"]:
        raise Unsupported("the arguments of this ifelse() draw or print, and are not in their usual order")
    test = context.expression(node.children[0])
    return py.r_call("lazy_ifelse", test, *(functions.delayed(context, child) for child in node.children[1:]))


def _exists(context: Context, node: Node) -> ast.expr:
    if len(node.children) != 1:
        raise Unsupported("exists() is ported only with a name alone")
    name = node.children[0]
    if name.kind != "text":
        return py.r_call("exists", context.expression(name))
    known = [variable for variable in context.place.scope.chain(name.value) if variable.is_assigned]
    return py.r_call("exists", py.constant(known[0].python_name if known else name.value))


def _use_method(context: Context, node: Node) -> ast.expr:
    function = context.place.scope.function
    if function is None or len(node.children) != 1 or context.returned is not node:
        raise Unsupported("UseMethod() is ported only as the last line of a generic, with its name alone")
    positional: list[ast.expr] = []
    keywords: list[py.Keyword] = []
    for place, (name, default) in enumerate(parameters_of(function).items()):
        if name == "...":
            positional.append(ast.Starred(py.name("args")))
            keywords.append(("**", py.name("kwargs")))
        elif default.kind != "empty" or (keywords and place):
            raise Unsupported("a generic with defaults, or with parameters after ..., is not ported")
        else:
            positional.append(variables.value_of(context, context.place.scope.variables[name]))
    return py.r_call("use_method", context.expression(node.children[0]), *positional, keywords=keywords)


def _match_arg(context: Context, node: Node) -> ast.expr:
    function = context.place.scope.function
    if len(node.children) != 1:
        return calls.r_call(context, node)
    choices = parameters_of(function).get(node.children[0].value) if function else None
    if choices is None or choices.kind == "empty":
        raise Unsupported("match.arg() needs a parameter that has its choices as its default")
    return py.r_call("match_arg", context.expression(node.children[0]), context.expression(choices))


def _stopifnot(context: Context, node: Node) -> ast.expr:
    """Each test goes with its text, which the error shows."""
    if any(context.facts.functions.effects(child) - DRAWS for child in node.children[1:]):
        raise Unsupported("a stopifnot() whose tests print or assign is not ported")
    tests = [
        py.r_call("named" if label else "labelled", py.constant(label or deparse(child)), context.expression(child))
        for label, child in arguments(node)
    ]
    return py.r_call("stopifnot", *tests)


def _expression(context: Context, node: Node) -> ast.expr:
    """Mathematics in a plot's label stays text."""
    parts = [py.r_call("expression", py.constant(deparse(_without_braces(child)))) for child in node.children]
    return parts[0] if len(parts) == 1 else py.r_call("list", *parts)


def _without_braces(label: Node) -> Node:
    """Braces group a label's parts unseen. R text cannot hold them, but ``displaystyle`` does the same."""
    children = tuple(map(_without_braces, label.children))
    if label.kind == "block" and len(children) == 1:
        return made(label, "call", "displaystyle", *children)
    return replace(label, children=children)


FORMS: dict[str, Callable[[Context, Node], ast.expr]] = {
    "with": _with,
    "within": _within,
    "missing": _missing,
    "invisible": _invisible,
    "ifelse": _ifelse,
    "force": _force,
    "exists": _exists,
    "UseMethod": _use_method,
    "match.arg": _match_arg,
    "stopifnot": _stopifnot,
    "expression": _expression,
    **dict.fromkeys(("try", "tryCatch", "suppressWarnings", "suppressMessages"), _delaying),
}

"""Assignment to a name, and to a part of a value."""

from __future__ import annotations

import ast

from rstyle.porter.analysis import kinds as k
from rstyle.porter.analysis.scopes import Variable
from rstyle.porter.analysis.trees import arguments, assigned_name, bare, is_literal, unqualified
from rstyle.porter.writing import blocks, functions, indexing, variables
from rstyle.porter.writing import python as py
from rstyle.porter.writing.context import Context, Destination, Unsupported
from rstyle.runtime.arguments import python_name
from rstyle.syntax.nodes import Node

_OPERATOR_METHODS = ("Ops.", "Math.", "Summary.", "+.", "-.", "*.", "/.", "==.", "<.", ">.", "[.", "[[.", "$.", "[<-.")


def assignment(context: Context, node: Node, destination: Destination) -> list[ast.stmt]:
    target, value = node.children
    variable = assigned_variable(context, node)
    result: ast.expr
    if target.kind == "name":
        lines = _to_name(context, variable, value)
        result, kept = py.name(variable.python_name), target
    else:
        with context.collecting(node) as lines:
            result, kept = context.expression(value), value
            if destination.use in ("return", "assign") and not is_literal(value) and not isinstance(result, ast.Name):
                lines.append(py.assign(name := context.facts.namer.unused("assigned"), result))
                result = py.name(name)
            lines += _to_part(context, variable, target, result)
    if destination.use == "return":
        return [*lines, ast.Return(py.r_call("invisible", blocks.returned(context, result, kept)))]
    return [*lines, *blocks.deliver(context, result, kept, destination)] if destination.use == "assign" else lines


def assigned_variable(context: Context, node: Node) -> Variable:
    name = assigned_name(node.children[0])
    variable = context.facts.bindings.variable_of.get(name) if name else None
    if variable is None or variable.name == "..." or "::" in variable.name:
        raise Unsupported("the left side of the assignment is no variable")
    if context.tables and context.tables[-1][1] is context.place.scope:
        raise Unsupported("an assignment inside with() is not ported")
    return variable


def _to_name(context: Context, variable: Variable, value: Node) -> list[ast.stmt]:
    if bare(value).kind != "function":
        return context.statement(value, Destination("assign", variable.python_name, variable))
    if variable.name.startswith(_OPERATOR_METHODS) or variable.name in ("+", "-", "*", "/", "[", "(", "{"):
        raise Unsupported("a method for an operator is not ported")
    function = functions.definition(context, bare(value), variable.python_name)
    if method := context.facts.functions.method_named(variable.name):
        function.decorator_list.append(py.r_call("method", *map(py.constant, method)))
    return [function]


def _to_part(context: Context, variable: Variable, target: Node, value: ast.expr) -> list[ast.stmt]:
    name = assigned_name(target)
    assert name is not None
    holder = variables.value_of(context, variable)
    lines = []
    if not variables.is_bound(context, name):
        first = variables.read(context, name, "table" if target.kind == "member" else "value")
        lines = [] if isinstance(first, ast.Name) else [py.assign(variable.python_name, py.r_call("copy", first))]
    elif variables.may_still_inherit(context, name, variable):
        lines = [py.assign(variable.python_name, py.r_call("copy", variables.read(context, name)))]
    if target.kind == "call" and target.children[0] is name:
        return [*lines, py.assign(variable.python_name, _replaced(context, target, holder, value))]
    inner = target.children[0]
    if context.facts.functions.effects(inner):
        raise Unsupported("R runs the inner subscripts of a nested replacement twice, and these draw or print")
    is_column = inner.kind == "member" and inner.children[0] is name and k.is_only(context.kinds(name), k.FRAME)
    is_there = inner.value in context.facts.parts.own
    is_direct = inner is name or (is_column and target.kind == "index" and is_there)
    place = _path(context, target, holder if is_direct else py.r_call("into", holder))
    if isinstance(place, ast.Call):
        return [*lines, ast.Expr(py.call(ast.Attribute(place, "set"), value))]
    return [*lines, py.assign(place, value)]


def _path(context: Context, target: Node, holder: ast.expr) -> ast.expr:
    if target.kind == "name":
        return holder
    inner = _path(context, target.children[0], holder)
    if target.kind == "index":
        return indexing.subscripted(context, inner, target)
    if target.kind == "member":
        return py.item(inner, target.value)
    if target.kind != "call":
        raise Unsupported("this kind of nested replacement is not ported")
    if context.r_function(f"{target.value}<-") is None:
        raise variables.unknown_function(context, f"{target.value}<-")
    function = ast.Attribute(inner, python_name(unqualified(target.value)))
    if not function.attr.isidentifier():
        raise Unsupported("this kind of nested replacement is not ported")
    return function if len(target.children) == 1 else _call_with(context, function, [], target, [])


def _call_with(
    context: Context, function: ast.expr, first: list[ast.expr], target: Node, last: list[py.Keyword]
) -> ast.expr:
    """A call with the further arguments that a replacement such as ``attr(x, "unit") <- ...`` has."""
    others = [(label, context.expression(child)) for label, child in arguments(target)[1:]]
    keywords = [(python_name(label), given) for label, given in others if label]
    if len(dict([*keywords, *last])) < len(keywords) + len(last):
        raise Unsupported("an argument is given twice")
    return py.call(function, *first, *(given for label, given in others if not label), keywords=[*keywords, *last])


def _replaced(context: Context, target: Node, holder: ast.expr, value: ast.expr) -> ast.expr:
    """The new value of x after ``f(x, ...) <- value``."""
    name = f"{target.value}<-"
    own = next((variable for variable in context.place.scope.chain(name) if variable.values), None)
    function = py.name(own.python_name) if own else variables.r_function(context, name)
    if len(target.children) == 1:
        return py.call(function, holder, value)
    return _call_with(context, function, [holder], target, [("value", value)])


def as_expression(context: Context, node: Node) -> ast.expr | None:
    """An assignment inside an expression as Python's ``:=``, if it is a simple one."""
    target, value = node.children
    if target.kind != "name" or bare(value).kind == "function":
        return None
    variable = assigned_variable(context, node)
    return ast.NamedExpr(
        py.name(variable.python_name), blocks.held(context, context.expression(value), value, variable)
    )

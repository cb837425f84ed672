"""Defining functions, as a ``lambda`` where one expression is all that there is, and as a ``def`` otherwise."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from rstyle.base.arguments import DOTS
from rstyle.porter.analysis import kinds as k
from rstyle.porter.analysis.functions import CHANGES
from rstyle.porter.analysis.scopes import Scope, Variable
from rstyle.porter.analysis.trees import (
    first_use,
    is_call,
    is_integer_literal,
    is_literal,
    own_nodes,
    parameters_of,
    statements_of,
)
from rstyle.porter.writing import blocks, variables
from rstyle.porter.writing import python as py
from rstyle.porter.writing.context import RETURN, Context, Place, Unsupported
from rstyle.syntax.nodes import Node, names_in


def anonymous(context: Context, node: Node, wish: str = "function") -> ast.expr:
    """A function inside an expression."""
    return _as_value(context, definition(context, node, ""), wish)


def delayed(context: Context, node: Node, wish: str = "compute", may_return: bool = False) -> ast.expr:
    """An argument that runs later, as a function with no parameters. What it assigns belongs to the scope around it."""
    scope, is_nested = context.place.scope, context.place.is_delayed
    with context.at(Place(scope, may_return=may_return, is_delayed=True)):
        body = blocks.block(context, node, RETURN)
    assigned = set(_assigned_names(body))
    shared = [variable for variable in _variables_in(context, node) if variable.python_name in assigned]
    if scope.parent is not None and not is_nested:
        # Python's nonlocal needs the name to be a local of the function around it.
        only_here = [variable for variable in shared if variable.scope is scope and not variable.is_parameter]
        context.hoisted += [ast.AnnAssign(py.name(part.python_name), py.name("object"), None, 1) for part in only_here]
    return _as_value(context, py.define("", py.no_parameters(), [*_declarations(shared), *body]), wish)


def _variables_in(context: Context, node: Node) -> list[Variable]:
    found = (context.facts.bindings.variable_of.get(part) for part in own_nodes(node))
    return list(dict.fromkeys(variable for variable in found if variable))


def _as_value(context: Context, function: ast.FunctionDef, wish: str) -> ast.expr:
    last = function.body[-1]
    if len(function.body) == 1 and isinstance(last, ast.Return) and last.value and not py.binds_a_name(last):
        return ast.Lambda(function.args, last.value)
    function.name = context.facts.namer.unused(wish)
    context.hoisted.append(function)
    return py.name(function.name)


def definition(context: Context, node: Node, name: str) -> ast.FunctionDef:
    scope = context.facts.bindings.scopes[node]
    is_mixed = bool(name) and context.facts.function_prints(node) is None
    marks_invisible = is_mixed or node in context.facts.functions.escaping
    with context.at(Place(scope, may_return=True, marks_invisible=marks_invisible)):
        tested = _tested_with_missing(node)
        parameters = _parameters(context, node, tested)
        opening = _opening(context, node, scope, tested)
        preludes = _defaults(context, node, scope, tested)
        body = blocks.block(context, node.children[-1], RETURN, preludes)
    # A comment after the opening brace stays on the line of the def.
    header = body[:1] if body and py.is_trailing(body[0]) else []
    assigned = set(_assigned_names(body))
    outer = [variable for variable in dict.fromkeys(scope.outer_assigned) if variable.python_name in assigned]
    return py.define(name, parameters, [*header, *_declarations(outer), *opening, *body[len(header) :]])


def _declarations(shared: list[Variable]) -> list[ast.stmt]:
    at_top = [variable.python_name for variable in shared if variable.scope.parent is None]
    nested = [variable.python_name for variable in shared if variable.scope.parent is not None]
    return [*([ast.Global(at_top)] if at_top else []), *([ast.Nonlocal(nested)] if nested else [])]


def _assigned_names(body: list[ast.stmt]) -> Iterator[str]:
    waiting: list[ast.AST] = list(body)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.FunctionDef):
            yield node.name
            yield from (name for part in node.body if isinstance(part, ast.Nonlocal) for name in part.names)
            continue
        targets = node.targets if isinstance(node, ast.Assign | ast.Delete) else [getattr(node, "target", None)]
        yield from (target.id for target in targets if isinstance(target, ast.Name))
        waiting.extend(ast.iter_child_nodes(node))


def _tested_with_missing(function: Node) -> set[str]:
    calls = [node for node in own_nodes(function.children[-1]) if is_call(node, "missing")]
    return {name for call in calls for name in names_in(call)}


def _is_constant(context: Context, default: Node) -> bool:
    is_truth = default.kind == "name" and default.value in ("T", "F") and not variables.is_bound(context, default)
    return is_truth or (is_literal(default) and not is_integer_literal(default)) or default.value == "NULL"


def _parameters(context: Context, function: Node, tested: set[str]) -> ast.arguments:
    parameters = py.no_parameters()
    for name, default in parameters_of(function).items():
        if name == DOTS:
            parameters.vararg, parameters.kwarg = ast.arg("args"), ast.arg("kwargs")
            continue
        may_be_omitted = name in tested or (function, name) in context.facts.functions.omitted
        value: ast.expr | None = None
        if name not in tested and _is_constant(context, default):
            value = context.expression(default)
        elif default.kind != "empty" or may_be_omitted or (parameters.defaults and not parameters.vararg):
            value = py.r("MISSING")
        parameter = ast.arg(context.place.scope.variables[name].python_name)
        if parameters.vararg:
            parameters.kwonlyargs.append(parameter)
            parameters.kw_defaults.append(value)
        else:
            parameters.args.append(parameter)
            parameters.defaults += [] if value is None else [value]
    return parameters


def _opening(context: Context, function: Node, scope: Scope, tested: set[str]) -> list[ast.stmt]:
    """The lines that give a function its own copies, and the values that its locals have until it assigns them."""
    lines: list[ast.stmt] = []
    for variable in scope.variables.values():
        name = py.name(variable.python_name)
        if context.facts.bindings.inherits_late(variable):
            lines.append(py.assign(name, py.r("MISSING")))
        elif variable.inherits is not None:
            value = variables.read(context, variable.inherits)
            lines.append(py.assign(name, blocks.held(context, value, variable.inherits, variable)))
        elif variable.is_parameter and variable.name != DOTS:
            if variable.name in tested and (variable.values or parameters_of(function)[variable.name].kind != "empty"):
                lines.append(py.assign(missing_flag(context, variable), py.r_call("missing", name)))
            kinds = context.facts.inference.assigned[variable]
            if variable in context.facts.delayed:
                lines += _delayed_copy(variable)
                continue
            may_be_outlived = variable.is_captured or context.facts.functions.effects(function) & CHANGES
            if variable.is_changed or (kinds & k.LIVE and may_be_outlived and context.facts.changes_shared(variable)):
                lines.append(py.assign(name, py.r_call("copy", variables.value_of(context, variable))))
            elif variable.is_indexed and kinds & k.PLAIN:
                lines.append(py.assign(name, py.r_call("copy" if kinds & k.NONE else "value", name)))
    return lines


def _delayed_copy(variable: Variable) -> list[ast.stmt]:
    """The function's own copy of an argument that may not have run yet, and must not run now."""
    if not (variable.is_changed or variable.is_indexed):
        return []
    return [py.assign(variable.python_name, py.r_call("delayed_copy", py.name(variable.python_name)))]


def missing_flag(context: Context, variable: Variable) -> str:
    """The variable that remembers whether a parameter was missing before its default was filled in."""
    return context.facts.namer.python_name(f"{variable.name} is missing")


def _defaults(context: Context, function: Node, scope: Scope, tested: set[str]) -> dict[Node, list[ast.stmt]]:
    """The lines that fill in defaults, under the statement that they go before. R runs a default when it is needed."""
    given = parameters_of(function)
    computed = {name: node for name, node in given.items() if node.kind != "empty"}
    computed = {name: node for name, node in computed.items() if name in tested or not _is_constant(context, node)}
    try:
        needs = {name: set(names_in(node)) & set(computed) for name, node in computed.items()}
        order = list(TopologicalSorter(needs).static_order())
    except CycleError:
        raise Unsupported("defaults that depend on each other are not ported") from None
    statements = statements_of(function.children[-1])
    preludes: dict[Node, list[ast.stmt]] = {}
    for name in order:
        place, variable = first_use(function, name), scope.variables[name]
        if place is None:
            continue
        with context.collecting(computed[name]) as filling:
            if variable in context.facts.delayed:
                value = py.r_call("delay", delayed(context, computed[name]))
                value = py.r_call("delayed_copy", value) if variable.is_changed or variable.is_indexed else value
            else:
                value = blocks.held(context, context.expression(computed[name]), computed[name], variable)
        filling.append(py.assign(variable.python_name, value))
        test = py.r_call("missing", py.name(variable.python_name))
        if name in tested:
            test = py.name(missing_flag(context, variable))
        preludes.setdefault(statements[place], []).append(ast.If(test, filling, []))
    return preludes

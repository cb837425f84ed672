"""Calls of the script's own functions."""

from __future__ import annotations

import ast
from itertools import combinations

from rstyle.base.arguments import DOTS
from rstyle.porter.analysis import laziness
from rstyle.porter.analysis.trees import arguments, is_call, match_parameters, parameters_of
from rstyle.porter.writing import functions, variables
from rstyle.porter.writing import python as py
from rstyle.porter.writing.calls import Given, arranged, draws, is_dots, r_call
from rstyle.porter.writing.context import Context, Unsupported
from rstyle.runtime.arguments import python_name
from rstyle.syntax.nodes import Node, walk

_TAKE_OPTIONS = ("mean", "sd", "var", "median", "sum", "min", "max", "range", "quantile", "plot", "predict", "print")


def own_call(context: Context, node: Node) -> ast.expr:
    if node.kind == "apply":
        return _call_of_unknown(context, context.expression(node.children[0]), node)
    callee = variables.read_function(context, node)
    if isinstance(callee, ast.Attribute):
        return r_call(context, node)
    definitions = context.facts.functions.current_definitions(node)
    signatures = {tuple(parameters_of(function)) for function in definitions}
    if len(signatures) != 1:
        return _call_of_unknown(context, callee, node)
    return _call_of_known(context, callee, node, definitions[-1])


def _call_of_unknown(context: Context, callee: ast.expr, node: Node) -> ast.expr:
    """A call whose arguments are matched only as it runs."""
    if sum(draws(context, child) for _, child in arguments(node)) > 1:
        raise Unsupported("two arguments draw random numbers, in an order that only the function knows")
    given = []
    for label, child in arguments(node):
        if child.kind == "empty":
            raise Unsupported("an argument is left empty in a call of a function that is not known here")
        keyword = None if label is None else context.facts.namer.python_name(label)
        given.append(Given(child, "", keyword, py.name("args") if is_dots(child) else context.expression(child)))
    if len({part.keyword for part in given if part.keyword}) < sum(part.keyword is not None for part in given):
        raise Unsupported("an argument is given twice")
    return arranged(context, callee, given, [])


def _call_of_known(context: Context, callee: ast.expr, node: Node, function: Node) -> ast.expr:
    parameters = list(parameters_of(function))
    if any(map(is_dots, node.children)):
        return _call_of_unknown(context, callee, node)
    matched = match_parameters(parameters, node.names)
    if matched is None:
        raise Unsupported(f"the arguments do not fit the parameters of {node.value}()")
    scope = context.facts.bindings.scopes[function]
    effects = laziness.active_arguments(context.facts.functions, node, function)
    order = laziness.order_of_use(context.facts.functions, function, effects) if effects else []
    given = []
    for (label, child), parameter in zip(arguments(node), matched, strict=True):
        if child.kind == "empty":
            continue
        if parameter == DOTS and order is None and DOTS in effects and len(effects) > 1:
            raise Unsupported("arguments that draw random numbers or print are passed both by name and in ...")
        is_delayed = order is None and parameter in effects and parameter != DOTS
        value = py.r_call("delay", functions.delayed(context, child)) if is_delayed else context.expression(child)
        keyword = label if parameter == DOTS or label is None else scope.variables[parameter].python_name
        if parameter == DOTS and keyword and not _keeps_names(function):
            keyword = python_name(keyword)
        given.append(Given(child, parameter, keyword, value))
    positional = [scope.variables[name] for name in parameters[: [*parameters, DOTS].index(DOTS)]]
    names = {variable.name: variable.python_name for variable in scope.variables.values()}
    if any(part.parameter == DOTS and part.keyword is None for part in given):
        given = _by_position(given, [variable.name for variable in positional])
    else:
        given = _by_name(given, [variable.name for variable in positional], names, order or [])
    written = [part.parameter for part in given]
    if any(written.index(first) > written.index(second) for first, second in combinations(order or [], 2)):
        raise Unsupported("the arguments draw random numbers or print in another order than they are passed")
    return arranged(context, callee, given, [])


def _keeps_names(function: Node) -> bool:
    """Whether the names in a function's ``...`` may become the names of a value, and so must keep R's spelling."""
    takers = [node for node in walk(function) if any(map(is_dots, node.children))]
    return not all(is_call(node, *_TAKE_OPTIONS) for node in takers)


def _by_position(given: list[Given], positional: list[str]) -> list[Given]:
    """Python reaches ``*args`` only once every parameter before it is filled by position."""
    filled = {part.parameter: part for part in given}
    leading = []
    for name in positional:
        part = filled.get(name)
        leading.append(Given(part.node if part else given[0].node, name, None, part.value if part else py.r("MISSING")))
    return [*leading, *(part for part in given if part.parameter not in positional)]


def _by_name(given: list[Given], positional: list[str], names: dict[str, str], order: list[str]) -> list[Given]:
    """The arguments by position as far as the script had them so, in the `order` in which they must run."""
    in_order = iter(
        sorted((part for part in given if part.parameter in order), key=lambda part: order.index(part.parameter))
    )
    given = [next(in_order) if part.parameter in order else part for part in given]
    keeps_position = True
    for place, part in enumerate(given):
        keeps_position = keeps_position and part.keyword is None and positional[place : place + 1] == [part.parameter]
        if not keeps_position and part.parameter != DOTS:
            part.keyword = names[part.parameter]
    return given

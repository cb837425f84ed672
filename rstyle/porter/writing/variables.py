"""Reading a name: a variable, a column, a data set, a constant or a function."""

from __future__ import annotations

import ast
import re
from typing import Literal

from rstyle.porter.analysis import kinds as k
from rstyle.porter.analysis import library
from rstyle.porter.analysis.functions import CHANGES
from rstyle.porter.analysis.packages import COMPUTES_ON_CODE, nearest_library
from rstyle.porter.analysis.scopes import Scope, Variable
from rstyle.porter.analysis.trees import unqualified
from rstyle.porter.writing import python as py
from rstyle.porter.writing.context import Context, Unsupported
from rstyle.runtime.arguments import python_name
from rstyle.syntax.nodes import Node, walk


def read(context: Context, node: Node, role: Literal["value", "table"] = "value") -> ast.expr:
    """A name. With the role ``table`` it stands where a column would make no sense."""
    if re.fullmatch(r"\.\.(\.|[0-9]+)", node.value):
        raise Unsupported(f"{node.value} can only be passed on whole")
    variable = context.facts.bindings.variable_of.get(node)
    if variable is None or "::" in node.value:
        return _provided(context, node, role)
    value = _among_columns(context, node, variable, role, len(context.tables))
    return py.r_call("copy", value) if _is_changed_later(context, node, variable) else value


def _is_changed_later(context: Context, node: Node, variable: Variable) -> bool:
    """Whether a call further on in the same statement may assign into the variable, as ``f`` may in ``x + f()``."""
    if not (variable.is_shared and variable.is_changed and context.root):
        return False
    later = (part for part in walk(context.root) if part.kind in ("call", "apply") and part.start >= node.end)
    return any(context.facts.functions.effects(part) & CHANGES for part in later)


def is_bound(context: Context, node: Node) -> bool:
    """Whether the name is one of the script's variables where it stands."""
    variable = context.facts.bindings.variable_of.get(node)
    if variable is None:
        return False
    if node not in context.facts.bindings.unbound or variable.scope.parent is not None:
        return True
    # A function runs later than it is defined, when the variables below it have been assigned.
    return context.place.scope.parent is not None and variable.is_declared and not context.facts.is_dataset(node.value)


def value_of(context: Context, variable: Variable) -> ast.expr:
    name = py.name(variable.python_name)
    return py.r_call("force", name) if variable in context.facts.delayed else name


def _among_columns(context: Context, node: Node, variable: Variable, role: str, depth: int) -> ast.expr:
    """The name inside the first `depth` open calls of ``with``."""
    bound = is_bound(context, node)
    is_provided = library.is_constant(node.value) or (role == "table" and context.facts.is_dataset(node.value))
    if not depth or _is_inside(variable.scope, context.tables[depth - 1][1]) or (is_provided and not bound):
        return _own_or_inherited(context, node, variable) if bound else _provided(context, node, role)
    table_name = context.tables[depth - 1][0]
    table = _among_columns(context, table_name, context.facts.bindings.variable_of[table_name], "table", depth - 1)
    if bound or library.dataset_package(node.value, context.visible_packages):
        otherwise = _among_columns(context, node, variable, role, depth - 1)
        return py.r_call("column", table, py.constant(node.value), otherwise)
    return py.r_call("column", table, py.constant(node.value)) if context.attached else py.item(table, node.value)


def _own_or_inherited(context: Context, node: Node, variable: Variable) -> ast.expr:
    value = value_of(context, variable)
    if not may_still_inherit(context, node, variable):
        return value
    assert variable.inherits is not None
    return ast.IfExp(py.r_call("missing", value), read(context, variable.inherits), value)


def may_still_inherit(context: Context, node: Node, variable: Variable) -> bool:
    return node in context.facts.bindings.uncertain and context.facts.bindings.inherits_late(variable)


def _is_inside(scope: Scope, outer: Scope) -> bool:
    return scope.parent is not None and (scope.parent is outer or _is_inside(scope.parent, outer))


def _provided(context: Context, node: Node, role: str) -> ast.expr:
    """A name that no variable of the script has."""
    name = node.value
    is_carried = node in context.facts.bindings.carried
    package = library.dataset_package(name, context.visible_packages)
    if package and "::" in name:
        return load_dataset(unqualified(name), package)
    identifier = context.facts.namer.python_name(name)
    is_surely_dataset = package and (role == "table" or name[0].isupper() or name in context.datasets)
    if library.is_constant(unqualified(name)):
        value = py.constant(name == "T") if name in ("T", "F") else py.r(python_name(unqualified(name)))
    elif context.may_be_attached and not is_surely_dataset and "::" not in name:
        otherwise = [load_dataset(name, package)] if package else [py.constant(None)] if is_carried else []
        value = py.r_call("attached", py.constant(name), *otherwise)
    elif package:
        if context.datasets.get(name) != package:
            context.datasets[name] = package
            context.preamble.append(py.assign(identifier, load_dataset(name, package)))
        return py.name(identifier)
    elif is_carried:
        return py.name(identifier)
    elif context.r_function(name) and not context.allows_unknown_names:
        return r_function(context, name)
    elif context.allows_unknown_names and "::" not in name:
        return py.name(identifier)
    else:
        return _missing_variable(context, node)
    if not is_carried:
        return value
    # A loop reads it and then assigns it, so its first value goes before the loop.
    context.preamble.append(py.assign(identifier, py.r_call("copy", value)))
    return py.name(identifier)


def _missing_variable(context: Context, node: Node) -> ast.expr:
    """A variable that the script expects to be there already. One mark stands for it, so its uses can be ported."""
    if node.value not in context.marked_missing:
        if context.missing is None or context.place.scope.parent is not None or "::" in node.value:
            raise missing_problem(node)
        context.missing.setdefault(node.value, node)
    return py.name(context.facts.namer.python_name(node.value))


def missing_problem(name: Node) -> Unsupported:
    return Unsupported(f"{name.value} is not assigned above, and is no data set that rstyle has")


def load_dataset(name: str, package: str) -> ast.expr:
    keywords = [] if package == "datasets" else [("package", py.constant(package))]
    return py.r_call("data", py.constant(name), keywords=keywords)


def read_function(context: Context, node: Node) -> ast.expr:
    """The function that a call, a name or a string means."""
    holder = context.facts.functions.holder(node)
    if node.kind == "text":
        holder = next(filter(context.facts.functions.may_hold_function, context.place.scope.chain(node.value)), None)
    if holder is None:
        return r_function(context, node.value)
    kinds = context.facts.inference.of_variable(holder)
    function = context.r_function(node.value)
    if function is None or k.is_only(kinds, k.FUNCTION):
        return value_of(context, holder)
    if not kinds & k.FUNCTION:
        return r_function(context, node.value)
    return py.r_call("function_or", value_of(context, holder), r_function(context, node.value))


def r_function(context: Context, name: str) -> ast.expr:
    function = context.r_function(name)
    if function is None:
        raise unknown_function(context, name)
    return py.r(function.python_name) if function.python_name.isidentifier() else py.constant(function.name)


def unknown_function(context: Context, name: str) -> Unsupported:
    if name in COMPUTES_ON_CODE:
        return Unsupported(f"{name}() computes on R's own code or environments")
    package = library.package_of(name, context.visible_packages)
    return Unsupported(
        f"rstyle has no {name}()", nearest_library(f"{package}::{unqualified(name)}" if package else name)
    )

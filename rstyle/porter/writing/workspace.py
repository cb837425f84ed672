"""Statements about R's workspace: packages, data sets, attached tables, and what only an R console needs."""

from __future__ import annotations

import ast

from rstyle.porter.analysis import library
from rstyle.porter.analysis.trees import (
    arguments,
    is_call,
    is_list_of_words,
    made,
    named_argument,
    statements_of,
    written,
)
from rstyle.porter.writing import python as py
from rstyle.porter.writing import variables
from rstyle.porter.writing.context import Context, Unsupported
from rstyle.syntax.deparsing import deparse
from rstyle.syntax.nodes import Node, walk

_CONSOLE_ONLY = ("install.packages", "View", "fix", "help", "setwd", "update.packages", "install_github", "view")
_QUIET = ("suppressPackageStartupMessages", "suppressMessages", "suppressWarnings")
_PACKAGE_TESTS = ("require", "requireNamespace", "installed.packages")


def statement(context: Context, node: Node) -> list[ast.stmt] | None:
    """The Python for a statement of this kind, or None if it is of another."""
    if _is_console_only(context, node):
        return [py.remark(f"# Not needed in Python: {' '.join(written(node).split())}")]
    if context.is_r_call(node, *_QUIET) and len(node.children) == 1:
        loads = statements_of(node.children[0])
        if all(is_call(load, "library", "require", *_QUIET) for load in loads):
            return [line for load in loads for line in statement(context, load) or []]
    if node.kind != "call" or context.facts.functions.may_be_own(node):
        return None
    writer = _WRITERS.get(node.value.removeprefix("base::").removeprefix("utils::"))
    return None if writer is None else writer(context, node)


def _is_console_only(context: Context, node: Node) -> bool:
    if node.kind in ("unary", "binary"):
        return bool(node.value == "?")
    if node.kind == "apply":
        return written(node.children[0]).removeprefix("knitr::") in ("opts_chunk$set", "opts_knit$set")
    if node.kind == "if" and len(node.children) == 2:
        tests = [part for part in walk(node.children[0]) if is_call(part, *_PACKAGE_TESTS)]
        steps = statements_of(node.children[1])
        if not tests or not all(is_call(step, "install.packages", "library", "require") for step in steps):
            return False
        for load in (*tests, *steps):
            if is_call(load, "library", "require") and not named_argument(load, "character.only"):
                _library(context, load)
        return True
    if context.is_r_call(node, "rm", "remove") and (listed := named_argument(node, "list")) and is_call(listed, "ls"):
        context.datasets.clear()
        return True
    return context.is_r_call(node, *_CONSOLE_ONLY)


def _words(node: Node) -> list[str]:
    """The unnamed arguments of a function that takes bare words."""
    unnamed = [child for label, child in arguments(node) if label is None]
    if any(child.kind not in ("name", "text") for child in unnamed) or {"list", "character.only"} & set(node.names):
        raise Unsupported(f"{node.value}() is ported only with its names written out")
    return [child.value for child in unnamed]


def _library(context: Context, node: Node) -> list[ast.stmt]:
    named = named_argument(node, "package")
    for name in [str(named.value)] if named else _words(node)[:1]:
        context.packages += [package for package in library.packages_loaded_by(name) if package not in context.packages]
    return []


def _data(context: Context, node: Node) -> list[ast.stmt]:
    named = named_argument(node, "package")
    if named is not None and named.kind != "text":
        raise Unsupported("data() is ported only with its package written out")
    lines = []
    for name in _words(node):
        found = library.made_by_data(name, [named.value] if named else context.visible_packages)
        if found is None:
            raise Unsupported(f"rstyle has no data set {name}; rstyle.install_packages() can fetch its package")
        if context.place.scope.parent is not None:
            raise Unsupported("data() inside a function is not ported")
        for table in found[1]:
            context.datasets[table] = found[0]
            lines.append(py.assign(context.facts.namer.python_name(table), variables.load_dataset(table, found[0])))
    return lines


def _remove(context: Context, node: Node) -> list[ast.stmt]:
    listed = named_argument(node, "list")
    if listed is not None and len(node.children) == 1 and (listed.kind == "text" or is_list_of_words(listed)):
        node = made(node, "call", node.value, *(listed.children or [listed]))
    _words(node)
    held = [child for child in node.children if child.kind == "name" and variables.is_bound(context, child)]
    own = [context.facts.bindings.variable_of[child] for child in held]
    names = [py.name(variable.python_name) for variable in own if variable.scope is context.place.scope]
    for child in node.children:
        context.datasets.pop(child.value, None)
        variable = context.place.scope.variables.get(child.value)
        if child.kind == "text" and variable and variable.is_assigned:
            names.append(py.name(variable.python_name))
    return [ast.Delete(list(names))] if names else []


def _attach(context: Context, node: Node) -> list[ast.stmt]:
    given = [child for label, child in arguments(node) if label != "warn.conflicts"]
    if len(given) != 1:
        raise Unsupported("attach() is ported only with a table alone")
    with context.collecting(node) as lines:
        table = variables.read(context, given[0], "table") if given[0].kind == "name" else context.expression(given[0])
    context.attached += 1
    keywords = [("name", py.constant(deparse(given[0])))] if context.facts.detaches else []
    return [*lines, ast.Expr(py.r_call("attach", table, keywords=keywords))]


def _detach(context: Context, node: Node) -> list[ast.stmt]:
    name = (
        ""
        if not node.children
        else node.children[0].value
        if node.children[0].kind == "text"
        else deparse(node.children[0])
    )
    if name.startswith("package:"):
        context.packages[:] = [package for package in context.packages if f"package:{package}" != name]
        return []
    context.attached = max(context.attached - 1, 0)
    return [ast.Expr(py.r_call("detach", *([py.constant(name)] if name else [])))]


def _load(context: Context, node: Node) -> list[ast.stmt]:
    """The file's variables become the script's, under the Python names that the script has for them."""
    if len(node.children) != 1:
        raise Unsupported("load() is ported only with a file alone")
    with context.collecting(node) as lines:
        file = context.expression(node.children[0])
    context.allows_unknown_names = True
    return [*lines, ast.Expr(py.r_call("load_into", py.call(py.name("globals")), file))]


def _source(context: Context, node: Node) -> list[ast.stmt]:
    raise Unsupported("source() is ported only as a statement of its own, with the name of a file that is there")


_WRITERS = {
    "library": _library,
    "require": _library,
    "data": _data,
    "rm": _remove,
    "remove": _remove,
    "attach": _attach,
    "detach": _detach,
    "load": _load,
    "source": _source,
}

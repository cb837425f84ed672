"""The R that stays text: formulas, and other expressions over a table's columns."""

from __future__ import annotations

import ast

from rstyle.errors import FormulaError
from rstyle.porter.analysis import library
from rstyle.porter.analysis.scopes import Variable
from rstyle.porter.analysis.trees import is_call, statements_of
from rstyle.porter.writing import python as py
from rstyle.porter.writing import variables
from rstyle.porter.writing.context import Context, Unsupported
from rstyle.syntax.deparsing import deparse
from rstyle.syntax.nodes import Node, walk
from rstyle.syntax.parsing import parse_expression

_FORMULA_WORDS = frozenset({"I", "offset", "strata", "Surv", "C"})


def formula(context: Context, node: Node, may_be_text: bool = False, is_used_now: bool = False) -> ast.expr:
    """A formula, with the variables that it reads. It is a plain string if it `may_be_text` and has none."""
    text, bound = py.constant(_checked_text(context, node)), _bound_variables(context, node, is_used_now)
    return text if may_be_text and not bound else py.r_call("formula", text, keywords=bound)


def over_columns(context: Context, node: Node) -> ast.expr:
    """An argument such as ``subset``, whose names are columns first and variables otherwise."""
    text, bound = py.constant(_checked_text(context, node)), _bound_variables(context, node, is_used_now=True)
    return py.r_call("expression", text, keywords=bound) if bound else text


def column_changes(context: Context, body: Node) -> ast.expr:
    """The statements of ``within``."""
    lines = []
    for statement in statements_of(body):
        if statement.kind == "binary" and statement.value in ("<-", "="):
            lines.append(" <- ".join(_checked_text(context, side) for side in statement.children))
        elif is_call(statement, "rm"):
            lines.append(deparse(statement))
        else:
            raise Unsupported("within() is ported only where all that it does is to assign")
    text, bound = py.constant("; ".join(lines)), _bound_variables(context, body, is_used_now=True)
    return py.r_call("expression", text, keywords=bound) if bound else text


def may_name_columns(node: Node) -> bool:
    holders = _tables_in(node)
    return any(
        part.kind == "name" and part not in holders and not library.is_constant(part.value) for part in walk(node)
    )


def _tables_in(node: Node) -> set[Node]:
    """The names that stand where no column could."""
    return {part.children[0] for part in walk(node) if part.children and _takes_table(part)}


def _takes_table(node: Node) -> bool:
    return node.kind == "member" or node.value in ("[[", "nrow") or (node.kind == "index" and len(node.children) > 2)


def _checked_text(context: Context, node: Node) -> str:
    text = deparse(node, keep_integers=True)
    try:
        parse_expression(text)
    except FormulaError as error:
        raise Unsupported(str(error).partition("\n")[0]) from None
    for call in walk(node):
        is_r_call = call.kind == "call" and not context.facts.functions.may_be_own(call)
        if is_r_call and call.value not in _FORMULA_WORDS and context.r_function(call.value) is None:
            raise variables.unknown_function(context, call.value)
    return text


def _bound_variables(context: Context, node: Node, is_used_now: bool) -> list[py.Keyword]:
    """The variables to hand over. A global that has kept its name needs none of that: it is found, as it is in R."""
    bindings, tables = context.facts.bindings, _tables_in(node)
    is_nested = context.place.scope.parent is not None or context.place.is_in_loop
    bound: dict[str, ast.expr] = {}
    for part in walk(node):
        if part.kind not in ("name", "call") or part.value in bound or part.is_dot:
            continue
        variable = context.facts.functions.holder(part) if part.kind == "call" else bindings.variable_of.get(part)
        if variable is None:
            continue
        is_found = variable.scope.parent is None and variable.python_name == variable.name
        if part.kind == "call":
            if not is_found:
                bound[part.value] = variables.value_of(context, variable)
        elif context.tables and not library.is_constant(part.value):
            bound[part.value] = variables.read(context, part)
        elif not variables.is_bound(context, part):
            if part in tables and library.dataset_package(part.value, context.visible_packages):
                # Reading a data set's name has it loaded.
                dataset = variables.read(context, part, "table")
                bound |= {} if is_found else {part.value: dataset}
        elif not is_found or (part not in bindings.unbound and is_used_now and is_nested):
            _refuse_if_stale(context, node, variable, is_used_now)
            bound[part.value] = variables.value_of(context, variable)
    return list(bound.items())


def _refuse_if_stale(context: Context, node: Node, variable: Variable, is_used_now: bool) -> None:
    """R's formula reads a variable when it is fitted, and ours keeps the value that it had when it was made."""
    if not is_used_now and variable.last_assigned > context.facts.bindings.step_of.get(node, 0) + 1:
        raise Unsupported(f"the formula reads {variable.name}, which is assigned again after the formula is made")

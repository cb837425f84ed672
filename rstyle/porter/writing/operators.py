"""Literals and operators, in plain Python wherever that means what R does."""

from __future__ import annotations

import ast
import math
import re

from rstyle.porter.analysis import kinds as k
from rstyle.porter.analysis.packages import nearest_library
from rstyle.porter.analysis.trees import bare, is_call, is_false, is_integer_literal, is_true, written
from rstyle.porter.writing import python as py
from rstyle.porter.writing.context import Context, Unsupported
from rstyle.syntax.nodes import Node, walk

_ARITHMETIC: dict[str, ast.operator] = {
    "+": ast.Add(), "-": ast.Sub(), "*": ast.Mult(), "/": ast.Div(), "^": ast.Pow(), "%%": ast.Mod(),
    "%/%": ast.FloorDiv(), "%*%": ast.MatMult(), "&": ast.BitAnd(), "|": ast.BitOr(),
}  # fmt: skip
_COMPARISONS: dict[str, ast.cmpop] = {
    "==": ast.Eq(), "!=": ast.NotEq(), "<": ast.Lt(), "<=": ast.LtE(), ">": ast.Gt(), ">=": ast.GtE(),
}  # fmt: skip
_PYTHON_CONSTANTS = {"TRUE": True, "FALSE": False, "NULL": None}


def literal(node: Node) -> ast.expr:
    if node.kind == "complex" or (node.kind == "constant" and node.value == "NA_complex_"):
        raise Unsupported("rstyle has no complex numbers", "numpy")
    if node.kind == "text":
        return py.constant(node.value)
    if node.kind == "constant":
        return py.constant(_PYTHON_CONSTANTS[node.value]) if node.value in _PYTHON_CONSTANTS else py.r(node.value)
    return py.r_call("as_integer", number(node)) if is_integer_literal(node) else number(node)


def number(node: Node) -> ast.expr:
    if k.literal_kinds(node) == k.INT:
        return py.constant(int(node.value))
    if math.isinf(node.value):
        return py.r("Inf")
    # 1e5 stays as it was written, and does not become 100000.0.
    has_exponent = re.fullmatch(r"[0-9.]+[eE][-+]?[0-9]+", written(node))
    return py.name(written(node)) if has_exponent else py.constant(node.value)


def as_r_value(context: Context, node: Node) -> ast.expr:
    """The expression, sure to be an R value that has R's operators."""
    kinds, value = context.kinds(node), context.expression(node)
    if isinstance(value, ast.Constant) and isinstance(value.value, bool):
        return py.r("TRUE" if value.value else "FALSE")
    if kinds & k.PLAIN:
        return py.r_call("copy" if kinds & k.NONE else "value", value)
    return value


def unary(context: Context, node: Node) -> ast.expr:
    operand = node.children[0]
    kinds = context.kinds(operand)
    if node.value == "!" and k.is_only(kinds, k.BOOL):
        return ast.UnaryOp(ast.Not(), context.expression(operand))
    if node.value == "!":
        return ast.UnaryOp(ast.Invert(), as_r_value(context, operand))
    if node.value == "?":
        raise Unsupported("R's help is not a value")
    if node.value == "-" and operand.kind == "number" and operand.value == 0 and not is_integer_literal(operand):
        # Python's integers have no negative zero.
        return ast.UnaryOp(ast.USub(), py.constant(0.0))
    is_number = not k.is_only(kinds, k.BOOL | k.STR)
    value = context.expression(operand) if is_number else as_r_value(context, operand)
    return ast.UnaryOp(ast.USub() if node.value == "-" else ast.UAdd(), value)


def binary(context: Context, node: Node) -> ast.expr:
    left, right = node.children
    if node.value in (":", "%in%"):
        return py.r_call("seq" if node.value == ":" else "is_in", context.expression(left), context.expression(right))
    if node.value in ("&&", "||"):
        return _short_circuit(context, node)
    if node.value not in _ARITHMETIC and node.value not in _COMPARISONS:
        raise Unsupported(f"this use of {node.value} is not ported", nearest_library(node.value))
    must_convert = k.needs_r_operand(node, context.kinds(left), context.kinds(right))
    first = as_r_value(context, left) if must_convert else context.expression(left)
    if node.value in _ARITHMETIC:
        return ast.BinOp(first, _ARITHMETIC[node.value], context.expression(right))
    second = as_r_value(context, right) if is_true(right) or is_false(right) else context.expression(right)
    return ast.Compare(first, [_COMPARISONS[node.value]], [second])


def _short_circuit(context: Context, node: Node) -> ast.expr:
    if k.is_only(context.kinds(node), k.BOOL):
        return _joined(context, node)
    left = context.expression(node.children[0])
    right = _perhaps_run(context, node.children[1], is_test=False)
    if py.binds_a_name(right):
        raise Unsupported(f"an assignment after {node.value} is not ported")
    return py.r_call("and_" if node.value == "&&" else "or_", left, py.delayed(right))


def condition(context: Context, node: Node) -> ast.expr:
    """The test of an ``if`` or a ``while``, where Python's ``and``, ``or`` and ``not`` serve."""
    node = bare(node)
    if node.kind == "unary" and node.value == "!":
        operand = condition(context, node.children[0])
        is_equality = isinstance(operand, ast.Compare) and isinstance(operand.ops[0], ast.Eq)
        if isinstance(operand, ast.Compare) and is_equality:
            return ast.Compare(operand.left, [ast.NotEq()], operand.comparators)
        return ast.UnaryOp(ast.Not(), operand)
    if node.kind == "binary" and node.value in ("&&", "||") and not _expects_missing(node):
        return _joined(context, node)
    is_no_test = context.kinds(node) & k.NONE or k.is_only(context.kinds(node), k.STR)
    return py.r_call("copy", context.expression(node)) if is_no_test else context.expression(node)


def _expects_missing(node: Node) -> bool:
    """Whether the left side may well be NA. R lets the right side decide then, where Python's ``and`` would raise."""
    left, right = node.children
    tests_later = any(is_call(part, "is.na", "is.finite", "is.nan") for part in walk(right))
    tests_first = any(is_call(part, "is.na", "is.finite", "is.null") for part in walk(left))
    has_missing = any(part.kind == "constant" and part.value.startswith("NA") for part in walk(left))
    return has_missing or (tests_later and not tests_first) or is_true(right) or is_false(right)


def _joined(context: Context, node: Node) -> ast.expr:
    operator = ast.And() if node.value == "&&" else ast.Or()
    left, right = condition(context, node.children[0]), _perhaps_run(context, node.children[1], is_test=True)
    is_same = isinstance(left, ast.BoolOp) and type(left.op) is type(operator)
    return ast.BoolOp(operator, [*left.values, right] if isinstance(left, ast.BoolOp) and is_same else [left, right])


def _perhaps_run(context: Context, node: Node, is_test: bool) -> ast.expr:
    with context.collecting(node) as before:
        value = condition(context, node) if is_test else context.expression(node)
    if not all(isinstance(statement, ast.FunctionDef) for statement in before):
        raise Unsupported("statements after && or || are not ported")
    context.hoisted += before
    return value

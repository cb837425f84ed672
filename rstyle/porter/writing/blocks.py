"""Runs of statements with their comments, and handing a value to where it goes."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from copy import copy

from rstyle.porter.analysis import kinds as k
from rstyle.porter.analysis.functions import DRAWS
from rstyle.porter.analysis.packages import ADD_TO_A_PLOT, CURVES, DRAW_THEIR_VALUE, nearest_library
from rstyle.porter.analysis.results import is_never_single
from rstyle.porter.analysis.scopes import Variable
from rstyle.porter.analysis.trees import assigned_name, bare, is_assignment, is_call, statements_of, written
from rstyle.porter.report import Finding
from rstyle.porter.writing import python as py
from rstyle.porter.writing.context import DROP, PRINT, Context, Destination, Unsupported
from rstyle.syntax.nodes import Node, walk


def block(
    context: Context, node: Node, destination: Destination, preludes: Mapping[Node, list[ast.stmt]] | None = None
) -> list[ast.stmt]:
    """The statements of a body. The last one gives its value, and `preludes` has lines to go before some of them."""
    statements = statements_of(node)
    lines: list[ast.stmt] = []
    for statement in statements:
        lines += context.comments.before(statement.start)
        lines += (preludes or {}).get(statement, [])
        lines += commented(context, statement, destination if statement is statements[-1] else DROP)
    lines += context.comments.up_to(node.end)
    return lines if statements else [*lines, *nothing(context, destination, prints=True)]


def commented(context: Context, node: Node, destination: Destination) -> list[ast.stmt]:
    """One statement, or the mark that it is not ported, with the comments inside it and at its end."""
    count, missing = len(context.findings), copy(context.missing)
    try:
        is_skipped = _only_draws(context, node) or (destination in (DROP, PRINT) and _draws_its_value(context, node))
        lines = _skipped(context, node) if is_skipped else context.statement(node, destination)
    except Unsupported as problem:
        del context.findings[count:]
        context.missing = missing
        lines = not_ported(context, node, problem)
    inside = context.comments.up_to(node.end, may_trail=False)
    has_code = bool(lines) and not py.is_remark(lines[-1])
    return [*inside, *lines, *context.comments.after(node.end, may_trail=has_code)]


def not_ported(context: Context, node: Node, problem: Unsupported) -> list[ast.stmt]:
    context.findings.append(Finding(context.line_of(node), written(node), problem.reason, problem.library))
    reason = problem.reason if problem.library is None else f"{problem.reason}; in Python, use {problem.library}"
    return _in_place_of(context, node, py.r_call("not_ported", py.constant(written(node)), py.constant(reason)))


def _only_draws(context: Context, node: Node) -> bool:
    if _adds_unknown_curve(context, node):
        return True
    value = node.children[1] if is_assignment(node) and node.children[0].kind == "name" else node
    value = bare(value.children[0] if is_call(value, "print", "plot") and value.children else value)
    if (
        value.kind not in ("call", "binary", "name")
        or is_assignment(value)
        or context.facts.functions.may_be_own(value)
    ):
        return False
    kinds = context.kinds(value)
    is_plot = bool(kinds & k.DRAWING) if value.kind == "binary" else k.is_only(kinds, k.DRAWING)
    return is_plot and not is_call(value, "with", "switch") and not context.facts.functions.effects(value) & DRAWS


def _adds_unknown_curve(context: Context, node: Node) -> bool:
    """Whether the statement is like ``lines(smooth.spline(x, y))``."""
    if not (context.is_r_call(node, "lines", "points") and node.children):
        return False
    return context.is_r_call(node.children[0], *CURVES) and _is_harmless(context, node)


def _draws_its_value(context: Context, node: Node) -> bool:
    if not context.is_r_call(node, *DRAW_THEIR_VALUE):
        return False
    return not {"plot", "plotit"} & set(node.names) and _is_harmless(context, node)


def _is_harmless(context: Context, node: Node) -> bool:
    """Whether the lines that follow are the same without this one."""
    return not any(map(is_assignment, walk(node))) and not context.facts.functions.effects(node) & DRAWS


def _skipped(context: Context, node: Node) -> list[ast.stmt]:
    calls = (part for part in walk(node) if part.kind == "call")
    unknown = (call for call in calls if context.kinds(call) & k.DRAWING or is_call(call, *CURVES, *DRAW_THEIR_VALUE))
    library = next((nearest_library(call.value) for call in unknown), "plotnine")
    reason = "it only draws, in a way that rstyle does not"
    context.findings.append(Finding(context.line_of(node), written(node), reason, library, True))
    lines = _in_place_of(context, node, py.r_call("skip_drawing", py.constant(written(node))))
    return [*lines, ast.Expr(py.r_call("plot_new"))] if _needs_empty_plot(context, node, library) else lines


def _needs_empty_plot(context: Context, skipped: Node, library: str | None) -> bool:
    """Whether later lines may add to the skipped plot, or close the device that it would have opened."""
    if is_assignment(skipped) or is_call(skipped, "ggsave", "theme_set", *ADD_TO_A_PLOT):
        return False
    return context.facts.closes_devices or (library != "plotnine" and context.facts.adds_to_plots)


def _in_place_of(context: Context, node: Node, mark: ast.expr) -> list[ast.stmt]:
    """The mark, assigned to the statement's variable if it has one, so that the lines below can be read."""
    variable = context.facts.bindings.variable_of.get(node.children[0]) if is_assignment(node) else None
    if is_call(node, "data") and node.children:
        variable = context.facts.bindings.variable_of.get(node.children[0])
    return [py.assign(variable.python_name, mark) if variable else ast.Expr(mark)]


def deliver(context: Context, value: ast.expr, node: Node, destination: Destination) -> list[ast.stmt]:
    """The line that does with the value of `node` what the destination asks."""
    if destination.use == "assign":
        if isinstance(value, ast.BinOp) and _is_counting(context, value, destination):
            return [ast.AugAssign(py.name(destination.name), value.op, value.right)]
        return [py.assign(destination.name, held(context, value, node, destination.variable))]
    if destination.use == "return":
        value = value if is_call(node, "invisible") else returned(context, value, node)
        return [ast.Return(py.r_call("visible", value) if _may_seem_invisible(context, node) else value)]
    prints = destination.use == "print" and context.facts.prints(node)
    if prints is False:
        return [] if isinstance(value, ast.Name | ast.Constant) else [ast.Expr(value)]
    return [ast.Expr(py.r_call("print" if prints else "show", value))]


def _may_seem_invisible(context: Context, node: Node) -> bool:
    """Whether a returned value may be the very object that ``r.show`` was last told not to print."""
    function = context.place.scope.function
    if not context.place.marks_invisible or bare(node).kind not in ("name", "constant", "binary"):
        return False
    if node.value == "NULL" or is_assignment(bare(node)):
        return True
    variable = context.facts.bindings.variable_of.get(bare(node))
    if variable is None or function is None:
        return False
    return variable.is_shared or context.facts.function_prints(function) is None


def _is_counting(context: Context, value: ast.BinOp, destination: Destination) -> bool:
    """Whether ``k = k + 1`` is surely the same as ``k += 1``, as it is for Python's own numbers."""
    is_own = isinstance(value.left, ast.Name) and value.left.id == destination.name
    variable = destination.variable
    return is_own and variable is not None and context.facts.inference.of_variable(variable) <= k.INT | k.FLOAT


def nothing(context: Context, destination: Destination, prints: bool = False) -> list[ast.stmt]:
    """What a destination gets from a statement whose value is NULL."""
    if destination.use == "assign":
        is_indexed = destination.variable is not None and destination.variable.is_indexed
        return [py.assign(destination.name, py.r_call("copy", py.constant(None)) if is_indexed else py.constant(None))]
    if destination.use == "return" and context.place.marks_invisible and not prints:
        return [ast.Return(py.r_call("invisible"))]
    return [ast.Expr(py.r_call("print", py.constant(None)))] if prints and destination.use == "print" else []


def held(context: Context, value: ast.expr, node: Node, variable: Variable | None) -> ast.expr:
    """The value as a variable must hold it. R copies on assignment, which shows once either side is assigned into."""
    if variable is None:
        return value
    node, kinds = bare(node), context.kinds(node)
    if variable.is_changed:
        is_r_call = node.kind == "call" and not context.facts.functions.may_be_own(node)
        is_new_frame = k.is_only(kinds, k.FRAME) and (is_r_call or (node.kind == "index" and node.value == "["))
        is_own = not kinds & k.LIVE and (is_new_frame or (is_r_call and is_never_single(node)))
        return value if is_own else py.r_call("copy", value)
    if kinds & k.LIVE or (variable.is_indexed and kinds & k.NONE):
        return py.r_call("copy", value)
    return py.r_call("value", value) if variable.is_indexed and kinds & k.PLAIN else value


def returned(context: Context, value: ast.expr, node: Node) -> ast.expr:
    """The value as a function must return it: never the very object that its caller may yet assign into."""
    variable = context.facts.bindings.variable_of.get(assigned_name(node) or node)
    is_own = variable is not None and variable.scope is context.place.scope and not context.place.is_delayed
    if variable is not None and is_own and variable.is_changed and not variable.is_shared:
        return value
    return py.r_call("copy", value) if context.kinds(node) & k.LIVE else value
